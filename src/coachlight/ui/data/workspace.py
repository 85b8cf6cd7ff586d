"""What the workspace holds, how it got there, and taking things out again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from html import escape

import streamlit as st

from coachlight.cohort.reading.templates import template_zip
from coachlight.cohort.settings import SETTINGS_FILE
from coachlight.service import importing, settings
from coachlight.service.desk import Desk
from coachlight.service.importing import Holdings
from coachlight.ui.data import figures
from coachlight.ui.frame import showing_errors
from coachlight.ui.navigation import page_file
from coachlight.ui.text import date_and_time, verbatim
from coachlight.ui.widgets import download, page_of
from coachlight.workspace.imports import Snapshot

_HISTORY_PER_PAGE = 10
_QUESTION = "open question"


@dataclass(frozen=True)
class _Question:
    title: str
    markdown: str
    button: str
    act: Callable[[], None]
    done: str


def templates() -> None:
    download("Templates", template_zip, "coachlight-templates.zip")


def contents(desk: Desk, held: Holdings) -> None:
    assert held.current
    # Undo has to stay within reach even if the data can no longer be summed up.
    with showing_errors():
        figures.overview(summary := settings.summary(desk))
        st.markdown(f"**Known at intake:** {verbatim(', '.join(summary.baseline_columns)) or 'nothing'}")
        figures.remarks(summary)
    st.markdown(f"**Last change**, {_when_and_who(held.current)}")
    figures.sentences(held.current.summary)
    with st.container(horizontal=True, vertical_alignment="center"):
        _undo_button(desk, held)
        toml = settings.in_use(desk).to_toml()
        download(SETTINGS_FILE, toml, SETTINGS_FILE)
        templates()
        st.page_link(page_file("settings"), label="Define outcomes in Settings", icon=":material/arrow_forward:")


def history(held: Holdings) -> None:
    rows = st.container()
    for snapshot in page_of(held.history, _HISTORY_PER_PAGE, "history"):
        state = {"current": " · in use", "undone": " · undone"}.get(snapshot.state, "")
        rows.html(
            f'<div class="quiet">{escape(date_and_time(snapshot.created))} ·'
            f" {escape(snapshot.by)}{state}</div>{escape(' '.join(snapshot.summary))}"
        )


def erasing(desk: Desk) -> None:
    st.markdown(
        "Erasing removes a patient from every file of the workspace, with their notes and risks. It cannot be undone, "
        "and later exports do not bring them back."
    )
    with (
        st.form("erase", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        patient_id = st.text_input("Patient id", width=260).strip()
        asked = st.form_submit_button("Erase …")
    if asked and patient_id:
        rows = importing.rows_held(desk, patient_id)
        said = (
            f"**{verbatim(patient_id)}**: {rows}. The model will be trained anew without them.\n\n"
            "Backups, downloads and the export's own files still hold this patient."
        )
        erase = partial(importing.erase, desk, patient_id)
        st.session_state[_QUESTION] = _Question("Erase this patient?", said, "Erase for good", erase, "Erased.")


def confirmation() -> None:
    """The question is kept in the session, so that it stays open when a job ends and the page runs again."""
    if question := st.session_state.get(_QUESTION):
        st.dialog(question.title, on_dismiss=_close)(_confirm)(question)


def _confirm(question: _Question) -> None:
    st.markdown(question.markdown)
    with st.container(horizontal=True), showing_errors():
        if st.button(question.button, type="primary"):
            _close()
            question.act()
            st.toast(question.done)
            st.rerun()
        if st.button("Cancel"):
            _close()
            st.rerun()


def _close() -> None:
    st.session_state.pop(_QUESTION, None)


def _undo_button(desk: Desk, held: Holdings) -> None:
    assert held.current
    why_not = None if held.can_undo else "Only the very last change can be undone."
    if st.button("Undo …", icon=":material/undo:", disabled=not held.can_undo, help=why_not):
        emptied = "This was the first import, so the workspace will be empty again. " * held.undo_empties
        said = f"{verbatim(' '.join(held.current.summary))}\n\n{emptied}To redo it, you would import or save again."
        undo = partial(importing.undo, desk, held.current.id)
        st.session_state[_QUESTION] = _Question("Undo the last change?", said, "Undo it", undo, "Undone.")


def _when_and_who(snapshot: Snapshot) -> str:
    return verbatim(f"{date_and_time(snapshot.created)}, by {snapshot.by}")
