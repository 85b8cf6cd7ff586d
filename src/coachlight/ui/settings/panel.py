"""Who falls where under the draft, and the button that saves it."""

import streamlit as st

from coachlight.cohort.settings import SETTINGS_FILE
from coachlight.errors import InputError
from coachlight.service import settings
from coachlight.service.desk import Desk
from coachlight.ui.data import figures
from coachlight.ui.settings.draft import Draft
from coachlight.ui.tables import short_table
from coachlight.ui.text import verbatim

_NAMES = {
    "dropout": "the dropout rule",
    "failure": "the failure rule",
    "lost_after_days": "days until lost",
    "answer_within_days": "days to answer",
    "all_finished": "closed trial",
    "allow_columns": "columns let back in",
    "topics": "number of topics",
    "target_sensitivity": "share of concerns to catch",
    "urgent_at": "urgent from",
    "encoder": "sentence encoder",
}


def show(desk: Desk, draft: Draft) -> None:
    st.header("Who falls where", anchor=False)
    try:
        with st.spinner("Counting …"):
            trial = settings.try_out(desk, draft.settings(), draft.word_lists)
    except InputError as error:
        st.warning(verbatim(error.cause if error.file == SETTINGS_FILE else error), title="This cannot be saved yet")
        st.button("Discard changes", on_click=Draft.discard)
        return
    figures.states(trial.count)
    figures.outcomes(trial.count)
    if len(trial.by_programme) > 1:
        short_table(trial.by_programme.reset_index())
    for note in trial.warnings:
        st.caption(f":orange[:material/warning:] {verbatim(note)}")
    if trial.changed:
        moved = [
            f"{outcome.title()} changes for {count:,} of the finished."
            for outcome, count in trial.moved.items()
            if count
        ]
        model = (
            "Saving trains the model anew, and risks will change." if trial.retrains else "The model stays as it is."
        )
        changed = ", ".join(dict.fromkeys(map(_in_words, trial.changed)))
        st.info(verbatim(" ".join([f"Changed: {changed}.", *moved, model])), title="Not saved yet")
    with st.container(horizontal=True):
        # Not a callback, which could run before that of a field that was left by this very click.
        wanted = st.button("Save", type="primary", disabled=not trial.changed)
        st.button("Discard changes", disabled=not trial.changed, on_click=Draft.discard)
    if wanted:
        with st.spinner("Saving …"):
            settings.save(desk, draft.saved, draft.settings(), draft.word_lists)
        Draft.discard()
        st.toast("Saved. The Data page can undo it.")
        st.rerun()


def _in_words(setting: str) -> str:
    """
    >>> _in_words("programmes.stress.measures.pss.urgent_at"), _in_words("word_lists")
    ('urgent from (stress, pss)', 'word lists')
    """
    *path, name = setting.split(".")
    if path[:1] == ["mapping"]:
        return "how files are read"
    where = ", ".join(part for part in path if part not in ("programmes", "measures"))
    return _NAMES.get(name, name.replace("_", " ")) + f" ({where})" * bool(where)
