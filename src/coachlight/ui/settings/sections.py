"""The settings besides the outcomes."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from coachlight.cohort.mapping import column_name
from coachlight.cohort.reconcile import DEFAULTS
from coachlight.cohort.settings import SETTINGS_FILE, Measure
from coachlight.learning.neural.sources import HOW_TO_INSTALL, MULTILINGUAL_ENCODER, has_deep_extra
from coachlight.service import settings
from coachlight.text.language import available_languages
from coachlight.ui.bound import bound
from coachlight.ui.data.figures import any_date
from coachlight.ui.frame import showing_errors
from coachlight.ui.settings.draft import Draft, within
from coachlight.ui.tables import short_table
from coachlight.ui.text import verbatim
from coachlight.ui.widgets import download

_KINDS = {"symptom": "Symptoms", "evaluation": "Session evaluation", "closed": "Closed question"}
_SPANS: dict[str, tuple[str, dict[str, Any]]] = {
    "weeks": ("Weeks that the programme lasts", {"min_value": 1, "max_value": 260}),
    "lost_after_days": ("Days of silence after which a patient is listed as lost", {"min_value": 1}),
    "answer_within_days": ("Days within which a coach should answer", {"min_value": 0}),
}


def programme(draft: Draft, name: str | None) -> None:
    path, general, languages = within(name), draft.last_valid, available_languages()
    for setting, (label, limits) in _SPANS.items():
        if name:
            draft.number(label, (*path, setting), getattr(general, setting), **limits)
        else:
            draft.field(st.number_input, label, (setting,), getattr(DEFAULTS, setting), **limits)
    draft.choice(
        "Language, where the export states none",
        (*path, "language"),
        tuple(languages),
        "As in general" if name else "Detect it for each patient",
        format_func=lambda code: languages.get(code, code),
    )
    closed = bool(name) and general.all_finished
    draft.field(st.checkbox, "A closed trial: everyone has finished", (*path, "all_finished"), closed)
    if name is None:
        lapses = "Silence is counted up to this day. It lapses when an export brings later rows."
        draft.field(any_date, "Export date (if empty, the latest date in the data)", ("export_date",), help=lapses)


def measures(draft: Draft, programme: str | None) -> None:
    rules = draft.last_valid.rules(programme or "")
    names = list(dict.fromkeys([*draft.saved.measures, *rules.measures]))
    if not names:
        st.info("The export has no questionnaire scores.")
        return
    adding = "To sum items into a total that the export lacks, type a name for the total."
    name = st.selectbox("Measure", names, accept_new_options=True, key="measure", help=adding)
    path = (*within(programme), "measures", name)
    general = draft.last_valid.measure(name) if programme else Measure()
    left, right = st.columns(2)
    with left:
        draft.field(st.text_input, "Label", (*path, "label"), "", placeholder=general.label or name)
        worsening = "A rise of this many points shows as a sign in the caseload."
        draft.number(
            "Reliable change", (*path, "reliable_change"), general.reliable_change, whole=False, help=worsening
        )
    with right:
        draft.field(st.selectbox, "Kind", (*path, "kind"), general.kind, options=list(_KINDS), format_func=_KINDS.get)
        urgent = "An answer this high is treated like urgent wording in a message."
        draft.number("Urgent from", (*path, "urgent_at"), general.urgent_at, whole=False, help=urgent)
    draft.field(st.checkbox, "Higher is better", (*path, "higher_is_better"), general.higher_is_better)
    items = [item for item in dict.fromkeys([*draft.saved.measures, *rules.measure(name).items]) if item != name]
    draft.field(st.multiselect, "The sum of these items", (*path, "items"), general.items, options=items)
    short_table(pd.DataFrame([_measure_row(name, rules.measure(name)) for name in names]))


def _measure_row(name: str, measure: Measure) -> dict[str, str]:
    return {
        "Measure": name,
        "Label": measure.label or "",
        "Kind": _KINDS[measure.kind],
        "Better": "Higher" if measure.higher_is_better else "Lower",
        "Urgent from": "" if measure.urgent_at is None else f"{measure.urgent_at:g}",
    }


def intake(draft: Draft, giveaways: dict[str, str]) -> None:
    st.markdown(
        "A column that was filled in after the start makes the model look excellent on finished patients, and useless "
        "for active ones. Such columns are left out. Let one back in only if it really is known at intake."
    )
    allowed = [column_name(name) for name in draft.get(("allow_columns",), ())]
    if not giveaways:
        st.info("No column seems to give an outcome away.")
    for name, why in giveaways.items():

        def put(use: bool, name: str = name) -> None:
            draft.set(("allow_columns",), [other for other in allowed if other != name] + [name] * use)

        bound(st.checkbox, f"Use **{verbatim(name)}**, although {verbatim(why)}", f"allow {name}", name in allowed, put)


def text(draft: Draft) -> None:
    draft.field(st.number_input, "Number of topics", ("topics",), DEFAULTS.topics, min_value=2, max_value=100)
    draft.field(
        st.number_input,
        "Share of concerning messages that the inbox should catch",
        ("target_sensitivity",),
        DEFAULTS.target_sensitivity,
        step=0.01,
        format="%g",
        help="The closer to 1, the more messages are flagged.",
    )
    bound(
        st.text_area,
        "Further urgent phrases, one to a line",
        "urgent phrases",
        "\n".join(draft.get(("urgent_phrases",), ())),
        lambda lines: draft.set(("urgent_phrases",), [line.strip() for line in lines.splitlines() if line.strip()]),
        help="A message with one of these is urgent, like one with the built-in wording of self-harm.",
    )
    _encoder(draft)
    _word_lists(draft)


def _encoder(draft: Draft) -> None:
    draft.choice(
        "Sentence encoder",
        ("encoder",),
        (MULTILINGUAL_ENCODER,),
        "None. Choose one, or type a folder or a name on the model hub",
        accept_new_options=True,
        help="It reads what a text means. That improves sentiment and the inbox, and lets Topics search by meaning.",
    )
    st.caption(
        "A name is downloaded once, on saving; no text leaves this machine. Encoding takes up to an hour for"
        " 100,000 messages, in the background."
        if has_deep_extra()
        else verbatim(f"An encoder needs the 'deep' extra. {HOW_TO_INSTALL}")
    )


def _word_lists(draft: Draft) -> None:
    st.header("Your own word lists", anchor=False)
    st.caption("A LIWC dictionary (.dic), or a CSV file with the columns word and category. Each category is counted.")
    names = list(draft.get(("word_lists",), ()))
    for name in names:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(verbatim(name) + ("" if name in draft.word_lists else " :red[(not uploaded)]"), width="content")
            rest = [other for other in names if other != name]
            st.button("Remove", key=f"remove {name}", type="tertiary", on_click=draft.set, args=(("word_lists",), rest))

    def add(name: str, content: bytes) -> None:
        draft.word_lists[name] = settings.read_word_list_file(name, content)
        draft.set(("word_lists",), list(dict.fromkeys([*names, name])))

    _one_upload("Add a word list", ["dic", "csv"], add)


def file(draft: Draft) -> None:
    st.markdown(
        f"The saved settings and the mapping of your files are one text file, `{SETTINGS_FILE}`. Put it beside an"
        " export for the command line, or take it to another workspace."
    )
    toml = draft.saved.settings.to_toml()
    download(f"Download {SETTINGS_FILE}", toml, SETTINGS_FILE)

    def load(name: str, content: bytes) -> None:
        draft.adopt(settings.read_settings_file(content, draft.saved.settings))

    _one_upload("Load settings from a file. They count once you save them.", ["toml"], load)
    st.code(toml or "# All settings are at their defaults.", language=None, wrap_lines=True)


def _one_upload(label: str, endings: list[str], take: Callable[[str, bytes], None]) -> None:
    """A drop zone that hands its file over and is empty again."""
    key = f"{label} {st.session_state.setdefault('files taken', 0)}"

    @showing_errors()
    def taken() -> None:
        st.session_state["files taken"] += 1
        if uploaded := st.session_state[key]:
            take(uploaded.name, uploaded.getvalue())

    st.file_uploader(label, type=endings, key=key, on_change=taken, max_upload_size=20)
