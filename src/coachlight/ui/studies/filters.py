"""Choosing, making and deleting patient filters."""

from typing import Any

import streamlit as st

from coachlight.service.desk import Desk
from coachlight.service.studies import choices
from coachlight.studies.settings import PatientFilter, StudySettings
from coachlight.ui.frame import showing_errors
from coachlight.ui.text import verbatim


def choose(desk: Desk, first: PatientFilter, key: str) -> PatientFilter:
    saved = choices.saved_filters(desk)
    # An earlier run keeps its conditions after their filter is deleted.
    offered = saved | ({first.describe(): first} if first.describe() and first not in saved.values() else {})
    if key not in st.session_state or st.session_state[key] not in (None, *offered):
        st.session_state[key] = next((name for name, own in offered.items() if own == first), None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Patients", list(offered), None, key=key, placeholder="All patients", width=300, persist_state="page"
        )
        with st.popover("New filter", icon=":material/filter_alt:"), showing_errors():
            _new(desk, key)
        if name in saved:
            st.button("Delete filter", on_click=showing_errors()(choices.delete_filter), args=(desk, name))
        if name:
            st.caption(verbatim(offered[name].describe()))
    return offered[name] if name else PatientFilter()


def _new(desk: Desk, key: str) -> None:
    conditions: dict[str, dict[str, Any]] = {"keep": {}, "drop": {}, "ranges": {}}
    for name in st.multiselect("Filter by", choices.variable_names(desk), key="filter by", width=440):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if (levels := choices.levels(desk, name)) is None:
                ends = {
                    end: st.number_input(
                        f"{verbatim(name)} {word}", value=None, format="%g", key=f"filter {end} {name}"
                    )
                    for end, word in (("low", "from"), ("high", "up to"))
                }
                if any(end is not None for end in ends.values()):
                    conditions["ranges"][name] = ends
            else:
                way = st.selectbox(verbatim(name), ["is", "is not"], key=f"filter way {name}", width=130)
                if chosen := st.multiselect("Any of", levels, key=f"filter levels {name}"):
                    conditions["keep" if way == "is" else "drop"][name] = chosen
    wanted = StudySettings().changed(patients=conditions).patients
    if wanted.describe():
        st.caption("{:,} of {:,} patients pass.".format(*choices.passing(desk, wanted)))
    st.text_input("Name of the filter", key="filter name", max_chars=choices.LONGEST_NAME)
    st.button("Save filter", on_click=_save, args=(desk, wanted, key))


@showing_errors()
def _save(desk: Desk, wanted: PatientFilter, key: str) -> None:
    st.session_state[key] = choices.save_filter(desk, st.session_state["filter name"], wanted)
    st.session_state.update({"filter by": [], "filter name": ""})
