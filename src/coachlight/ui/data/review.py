"""From an upload to the button that imports it."""

from datetime import date
from functools import cache, partial
from zoneinfo import available_timezones

import streamlit as st

from coachlight.cohort.reading.cells import Ambiguous
from coachlight.errors import InputError
from coachlight.service import importing
from coachlight.service.importing import Holdings, Pending
from coachlight.ui.bound import bound
from coachlight.ui.data import figures, mapping
from coachlight.ui.data.upload import Upload, clear
from coachlight.ui.text import verbatim

_PREFER = {
    "changes": "Take over only what the export has changed since the last one",
    "workspace": "Keep the workspace's settings",
    "export": "Use the export's settings",
}


def show(upload: Upload, held: Holdings) -> None:
    result, files = st.container(border=True, key="result"), st.container()
    is_further = held.current is not None and not held.is_sample
    with files:
        st.header("How the files are read", anchor=False)
        if upload.proposal.needs_review:
            st.caption("Check the roles below. They are remembered, so next week's upload needs none of this.")
        mapping.files(upload)
        with st.expander("More: weeks, export date, time zone, replacing all rows", icon=":material/tune:"):
            _options(upload, is_further)
    with result:
        if upload.settings_differ:
            label = "The export's programme.toml differs from the workspace's settings."
            options = {"options": list(_PREFER), "format_func": _PREFER.get}
            bound(st.radio, label, "prefer", upload.choices.prefer, upload.prefer, **options)
        checked = upload.checked()
        if isinstance(checked, Ambiguous):
            _ask(upload, checked)
        elif isinstance(checked, InputError):
            _obstacle(upload, checked)
        else:
            _preview(upload, checked)


def _ask(upload: Upload, question: Ambiguous) -> None:
    place = verbatim(f"{question.file}, column '{question.column}', row {question.row}")
    st.info(f"{place}. Your answer holds for all files, and is remembered.", title=verbatim(question.question))
    with st.container(horizontal=True):
        for choice, meaning in question.choices.items():
            st.button(verbatim(meaning), on_click=upload.set_option, args=(question.option, choice))


def _obstacle(upload: Upload, error: InputError) -> None:
    if "closed trial" in error.cause and not upload.settings.all_finished:
        st.info(
            "The files do not show how long each patient has been taking part. A running programme needs that to see "
            "silence: give a column the role *Start date* or *Days observed* below.",
            title="Is this a closed trial, in which everyone has finished?",
        )
        st.button("Yes, everyone has finished", type="primary", on_click=upload.set, kwargs={"all_finished": True})
        with st.expander("Which rows are meant", type="compact"):
            st.caption(verbatim(error))
        return
    st.error(verbatim(error), title="This cannot be imported yet")
    if "export_date" in error.cause:
        _export_date(upload, "cure", "On which day was the export made? Later rows are then not used.")
        st.caption("If the row came with an earlier import, a corrected full export can replace the workspace's rows.")
    else:
        st.caption(
            "Nothing has been stored. Change how the files are read below, or correct the file and upload it again."
        )


def _preview(upload: Upload, pending: Pending) -> None:
    st.header("Preview: nothing is stored yet", anchor=False)
    figures.sentences(pending.sentences)
    figures.overview(pending.summary)
    figures.remarks(pending.summary)
    for question in pending.questions:
        st.warning(verbatim(question), icon=":material/warning:")
    # Agreement is to these very questions, and not to any that a later edit raises.
    agreed = not pending.questions or st.checkbox("I have read this, and want to go ahead", key=str(pending.questions))
    with st.container(horizontal=True, vertical_alignment="center"):
        can_import = agreed and pending.changes_anything
        # Not a callback, which could run before that of a field that was left by this very click.
        wanted = st.button("Import", type="primary", disabled=not can_import)
        st.button("Cancel", on_click=clear)
        if upload.proposal.needs_review:
            st.caption("First check how the files are read, below.", width="content")
    if wanted and can_import:
        importing.commit(upload.desk, pending)
        clear()
        st.toast("Imported.")
        st.rerun()


def _options(upload: Upload, is_further: bool) -> None:
    settings, stated = upload.settings, upload.proposal.mapping
    left, right = st.columns(2, gap="medium")
    with left:
        label, limits = "Weeks that the programme lasts", {"min_value": 1, "max_value": 260}
        bound(st.number_input, label, "upload weeks", settings.weeks, lambda weeks: upload.set(weeks=weeks), **limits)
        _export_date(upload, "option", "Export date (if empty, from programme.toml or the latest date in the data)")
        label = "A closed trial: everyone has finished"
        bound(st.checkbox, label, "upload closed", settings.all_finished, lambda on: upload.set(all_finished=on))
        if is_further:
            label, replaces = "Replace the workspace's rows instead of adding to them", upload.choices.replaces_rows
            bound(
                st.checkbox, label, "upload replaces", replaces, lambda on: upload.choose(replaces_rows=on), wrap=True
            )

    def option(label: str, name: str, labels: dict[str | None, str]) -> None:
        put = partial(upload.set_option, name)
        bound(mapping.one_of(labels), label, f"upload {name}", getattr(stated, name), put)

    with right:
        option("Dates", "date_order", mapping.DATE_ORDERS)
        option("Decimals", "decimal", mapping.DECIMALS)
        option("Turn times with a UTC offset into", "timezone", _zones())


def _export_date(upload: Upload, place: str, label: str) -> None:
    def put(day: date | None) -> None:
        others = {name: value for name, value in upload.choices.settings.items() if name != "export_date"}
        upload.choose(settings=others | ({"export_date": day} if day else {}))

    stated = upload.choices.settings.get("export_date")
    bound(figures.any_date, label, f"export date {place}", stated, put)


@cache
def _zones() -> dict[str | None, str]:
    return {None: "Keep the time as written", **{zone: zone for zone in sorted(available_timezones())}}
