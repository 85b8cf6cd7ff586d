"""A study's settings: the main ones up front, and all the others behind them."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from coachlight.errors import InputError
from coachlight.service.desk import Desk
from coachlight.service.studies import choices, studies
from coachlight.service.studies.runs import Run
from coachlight.studies.compare.settings import BLOCKS
from coachlight.studies.registry import Study
from coachlight.studies.settings import StudySettings
from coachlight.ui.frame import showing_errors
from coachlight.ui.studies import filters
from coachlight.ui.studies.fields import field, in_words
from coachlight.ui.text import verbatim

_OPEN_RUN, _PER_ROW = "The open run", 4
_TIMES = {"week": "module", "second_week": "second_module"}


@st.fragment
def form(desk: Desk, study: Study, main: Sequence[str], run: Run | None, is_running: bool) -> None:
    with showing_errors():
        starts = ({_OPEN_RUN: study.settings(**run.settings)} if run else {}) | dict(study.presets)
        scope = f"{study.name} {run.id if run else ''}"
        start = st.segmented_control(
            "Start from",
            list(starts),
            default=next(iter(starts)),
            required=True,
            format_func=in_words,
            key=scope,
            persist_state="page",
        )
        if start not in (_OPEN_RUN, "quick"):
            st.caption("A paper's own settings can take hours. The run goes on if you close this page.")
        first = starts[start or "quick"]
        settings = first.changed(**_fields(desk, first, main, f"{scope} {start}"))
        for sentence in studies.time_estimates(desk, settings):
            st.caption(f":material/schedule: {verbatim(sentence)}")
        if st.button("Run the study", type="primary", disabled=is_running):
            studies.start(desk, study.name, settings)
            st.query_params.pop("run", None)
            st.rerun()


def _fields(desk: Desk, first: StudySettings, main: Sequence[str], scope: str) -> dict[str, Any]:
    described, values = type(first).model_fields, dict[str, Any]()
    names = [name for name in described if name not in ("patients", *getattr(first, "unused", ()))]

    def draw(name: str, start: Any) -> None:
        values[name] = field(name, described[name], start, f"{scope} {name}", _suggestions(desk, name))

    if "week" in names:
        outcome, unit, *places = st.columns(_PER_ROW, vertical_alignment="bottom")
        with outcome:
            draw("outcome", first.outcome)
        units = ["At a week", "After a module"]
        when = unit.selectbox("When", units, int(first.module is not None), key=f"{scope} unit", persist_state="page")
        by_module = when == units[1]
        for place, (week, module) in zip(places, _TIMES.items(), strict=True):
            if week in names:
                values[module], name = None, module if by_module else week
                with place:
                    draw(name, 2 if name == "module" and first.module is None else getattr(first, name))
    rest = [name for name in names if name not in ("outcome", *_TIMES, *_TIMES.values())]

    def rows(chosen: Sequence[str]) -> None:
        wide = [name for name in chosen if isinstance(getattr(first, name), tuple)]
        ticks = [name for name in chosen if isinstance(getattr(first, name), bool)]
        for group, per_row in (
            ([name for name in chosen if name not in wide + ticks], _PER_ROW),
            (wide, 2),
            (ticks, 4),
        ):
            for start in range(0, len(group), per_row):
                for column, name in zip(st.columns(per_row), group[start : start + per_row], strict=False):
                    with column:
                        draw(name, getattr(first, name))

    rows([name for name in main if name in rest])
    values["patients"] = filters.choose(desk, first.patients, f"{scope} patients").model_dump()
    if not values.get("networks"):
        rest = [name for name in rest if not name.startswith(("network_", "bert_"))]
    with st.expander("All other settings"):
        rows([name for name in rest if name not in main])
    if "week" in names and by_module and values["module"] is None:
        raise InputError("Give the number of the module.")
    return values


def _suggestions(desk: Desk, name: str) -> list[str]:
    if name in ("feature_sets", "benchmark"):
        return [*BLOCKS, *(f"intake+{block}" for block in BLOCKS if block != "intake")]
    if name == "measure":
        return choices.measure_names(desk)
    if name == "feature":
        return choices.feature_names(desk)
    return choices.variable_names(desk) if name in ("arm", "control", "gender", "age") else []
