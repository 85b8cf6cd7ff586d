"""A caseload's patients as rows that can be read at a glance."""

import math
from collections.abc import Iterable
from html import escape
from itertools import count
from urllib.parse import urlencode

import streamlit as st

from coachlight.service.caseload import Caseload, Risk, Row
from coachlight.service.inbox.state import OpenFlags
from coachlight.ui.navigation import page_file
from coachlight.ui.text import percent, verbatim
from coachlight.ui.widgets import caption

_LIGHTS = {"red": "■ High", "amber": "◆ Raised", "green": "● Low"}
_WEEKS_OF_HISTORY = 9
_URGENT_IN_FULL = 20


def show_rows(rows: list[Row], load: Caseload, with_places: bool) -> None:
    """Each of Streamlit's elements costs the browser time, so rows have no containers: style.css lines them up."""
    urgent, coach = sum(bool(row.flags.urgent) for row in rows), None
    # A grid each, so that the browser keeps the rows of one when the other grows.
    with st.container(key="patients-urgent"):
        if urgent:
            in_all = int(load.table.is_urgent.sum())
            how_many = f"<b>{urgent} of {in_all:,} urgent patients are on this page.</b> " * (urgent < in_all)
            rule = "They take no place, and stay here until each urgent item is handled or dismissed in the inbox."
            st.html(f"<h2>Urgent</h2>{caption(how_many + rule)}")
        for row in rows[: min(urgent, _URGENT_IN_FULL)]:
            _show_row(row, with_coach=len(load.coaches) > 1)
        if more := rows[_URGENT_IN_FULL:urgent]:
            # A lead can have hundreds. These links are plain ones, which load the dashboard anew.
            st.html("".join(map(_urgent_line, more)))
    with st.container(key="patients-others"):
        for row in rows[urgent:]:
            if row.coach != coach:
                coach, places = row.coach, int(load.places.get(row.coach, 0))
                heading = coach or ("No coach" if len(load.coaches) > 1 else "All patients")
                heading += f" · {places} place{'s' * (places != 1)}" * with_places
                st.html(f"<h2>{escape(heading)}</h2>")
            _show_row(row, with_coach=False)


def _show_row(row: Row, with_coach: bool) -> None:
    patient_link(row.patient_id)
    st.html(_row(row, with_coach))
    if row.flags.urgent:
        inbox_link(row.patient_id, "Read")


def _urgent_line(row: Row) -> str:
    query = urlencode({"patient": row.patient_id})
    return (
        f'<div class="urgent-line"><a href="patient?{query}">{escape(row.patient_id)}</a>{escape(row.coach)}'
        f'{sign_chips(row.flags.urgent, urgent=True)}<a href="inbox?{query}">Read</a></div>'
    )


def inbox_link(patient_id: str, label: str) -> None:
    st.page_link(page_file("inbox"), label=label, icon=":material/inbox:", query_params={"patient": patient_id})


def patient_link(patient_id: str, **query: str) -> None:
    label, query = verbatim(patient_id), {"patient": patient_id, **query}
    st.page_link(page_file("patient"), label=label, query_params=query)


def _row(row: Row, with_coach: bool) -> str:
    when = "" if row.day is None or row.day < 0 else f"Week {row.day // 7}"
    about = "".join(f'<div class="quiet">{escape(each)}</div>' for each in (row.programme, row.coach * with_coach))
    risks = "".join(f"<div>{_risk_cell(risk, bool(row.flags.urgent))}</div>" for risk in row.risks)
    # Beside an urgent flag, what the model counts "in their favour" would read as reassurance.
    said = () if row.flags.urgent else row.reasons
    reasons = "".join(f"<li>{escape(reason)}</li>" for reason in said if reason not in row.signs)
    reasons = reasons and f'<div class="quiet">Behind the risk of {row.explained}:</div><ul>{reasons}</ul>'
    remark = f'<div class="quiet">{escape(row.remark)}</div>' if row.remark else ""
    return (
        f'<div class="patient-row"><div class="when">{when}{about}</div>'
        f'{risks}<div class="why">{flag_chips(row.flags)}{sign_chips(row.signs)}{reasons}{remark}</div></div>'
    )


def sign_chips(signs: Iterable[str], urgent: bool = False) -> str:
    return "".join(f'<span class="sign{" urgent" * urgent}">{escape(sign)}</span>' for sign in signs)


def flag_chips(flags: OpenFlags) -> str:
    others = [f"⚑ {flags.others} flagged message{'s' * (flags.others > 1)}"] if flags.others else []
    return sign_chips(flags.urgent, urgent=True) + sign_chips(others)


def _risk_cell(risk: Risk, is_urgent: bool) -> str:
    name = risk.outcome.title()
    if risk.light is None:
        return f'<div class="quiet">{name}</div><div class="quiet">{risk.why_not.capitalize()}</div>'
    recent = risk.history[-_WEEKS_OF_HISTORY:]
    bars = ",".join(
        f"{left}px 100%,{left}px {top},{left + 4}px {top},{left + 4}px 100%"
        for left, top in zip(count(0, 5), (f"{min(1 - value, 0.95):.0%}" for value in recent))
    )
    said = escape(f"Week by week: {', '.join(map(percent, recent))}")
    return (
        f'<div class="quiet">{name}{" (a hint only)" * risk.is_weak}</div>{light_chip(risk, is_urgent)}'
        f'<span class="history" role="img" aria-label="{said}" title="{said}"'
        f' style="--bars:polygon({bars});width:{5 * len(recent) - 1}px"></span>'
        f'<div class="quiet">{change_in_words(risk.change)}</div>'
    )


def light_chip(risk: Risk, is_urgent: bool) -> str:
    # Beside words about suicide, a green "Low" would read as a judgement of them.
    if is_urgent and risk.light == "green":
        return f'<span class="light">{escape(percent(risk.risk))}</span>'
    return f'<span class="light {risk.light}">{_LIGHTS[risk.light or ""]} {escape(percent(risk.risk))}</span>'


def change_in_words(change: float) -> str:
    if math.isnan(change):
        return "New this week"
    points = round(100 * change)
    return f"{'↑ Up' if points > 0 else '↓ Down'} {abs(points)} since last week" if points else "Same as last week"
