"""An item of the inbox with all that it takes to judge it, and the buttons that do."""

from collections.abc import Callable
from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from coachlight.service.caseload import Risk
from coachlight.service.desk import Desk
from coachlight.service.inbox import inbox
from coachlight.service.inbox.inbox import Card, Item
from coachlight.ui.frame import showing_errors
from coachlight.ui.messages import bubble, heading_of
from coachlight.ui.patient_rows import light_chip, patient_link, sign_chips
from coachlight.ui.text import long_date, verbatim
from coachlight.workspace.clicks import Verdict

_LAST = "last click in the inbox"
_BUTTONS: dict[Verdict, tuple[str, str]] = {
    "handled": ("Handled", "done_all"),
    "confirmed": ("Confirm", "flag"),
    "dismissed": ("Dismiss", "close"),
}
_IN_REVIEW: dict[Verdict, tuple[str, str]] = {"confirmed": ("Of concern", "flag"), "dismissed": ("No concern", "check")}


def show_cards(desk: Desk, cards: list[Card], *, with_coach: bool, in_review: bool = False) -> None:
    for card in cards:
        item = card.item
        with st.container(
            border=True, key=f"item-{'urgent-' * (item.is_urgent and item.is_open)}{item.key}", gap="xsmall"
        ):
            with st.container(horizontal=True, vertical_alignment="center"):
                patient_link(item.patient_id, tab="Messages")
                st.html(_about(card, with_coach))
            habit = "" if in_review or card.habit is None else _habit(card)
            st.html(explained(item, heading_of(card.message)) + habit + _thread(card))
            with st.container(horizontal=True, vertical_alignment="center"):
                buttons(desk, item, in_review=in_review)


def explained(item: Item, heading: str) -> str:
    """HTML: the text with the words that raised it marked, and the reasons below."""
    marks = item.explanation.marks
    strong = {mark.start for mark in marks if mark.urgent}
    text = bubble(heading, item.explanation.text, [(mark.start, mark.end) for mark in marks], urgent=strong)
    return text + reasons(item)


def reasons(item: Item) -> str:
    return "".join(sign_chips([each], urgent=each.startswith("Urgent")) for each in item.explanation.reasons)


def buttons(desk: Desk, item: Item, *, in_review: bool = False) -> None:
    for verdict, (label, icon) in (_IN_REVIEW if in_review else _BUTTONS).items():
        if item.click is None or (item.is_open and verdict != item.click.verdict):
            st.button(
                label, f"{verdict} {item.key}", icon=f":material/{icon}:", on_click=say(desk, item, verdict, in_review)
            )
    if click := item.click:
        st.caption(
            verbatim(f"{click.verdict.title()} on {long_date(click.created.astimezone())} by {click.by}"),
            width="content",
        )
        _undo_button(desk, item.patient_id, click.id, f"undo {item.key}")


def say(desk: Desk, item: Item, verdict: Verdict, in_review: bool = False) -> Callable[[], None]:
    @showing_errors()
    def record() -> None:
        id = inbox.click(desk, item.patient_id, item.key, verdict, in_review=in_review)
        st.session_state[_LAST] = item.patient_id, id, verdict

    return record


def offer_undo(desk: Desk) -> None:
    """The item itself has left the list by now."""
    if last := st.session_state.get(_LAST):
        patient_id, id, verdict = last
        st.caption(verbatim(f"{patient_id}: {verdict}."), width="content")
        _undo_button(desk, patient_id, id, "undo the last click")


def _undo_button(desk: Desk, patient_id: str, click_id: int, key: str) -> None:
    undo = partial(_undo, desk, patient_id, click_id)
    st.button("Undo", key, type="tertiary", icon=":material/undo:", on_click=undo)


@showing_errors()
def _undo(desk: Desk, patient_id: str, click_id: int) -> None:
    st.session_state.pop(_LAST, None)
    inbox.undo(desk, patient_id, click_id)


def _about(card: Card, with_coach: bool) -> str:
    facts = " · ".join(filter(None, [card.coach * with_coach, "" if card.state == "active" else card.state.title()]))
    risks = [_risk(risk, card.item.is_urgent) for risk in card.risks if risk.light]
    parts = [_quiet(facts)] * bool(facts)
    return _quiet(" · ").join([*parts, *(risks or [_quiet("No estimate of dropout or failure")])])


def _risk(risk: Risk, is_urgent: bool) -> str:
    name = f"{risk.outcome.title()}{' (a hint only)' * risk.is_weak}"
    return f"{_quiet(name)} {light_chip(risk, is_urgent)}"


def _quiet(text: str) -> str:
    return f'<span class="quiet">{escape(text)}</span>'


def _habit(card: Card) -> str:
    assert card.habit
    sentence = escape(card.habit.sentence)
    return (
        f"<div><b>↑ {sentence}</b></div>" if card.habit.kind == "escalating" else f'<div class="quiet">{sentence}</div>'
    )


def _thread(card: Card) -> str:
    if card.before.empty and card.after.empty:
        return ""
    answered = " · the coach has written since" * bool((card.after.sender == "coach").any())
    own = bubble(f"This one · {heading_of(card.message)}", card.item.explanation.text)
    return (
        f'<details><summary class="quiet">Thread{answered}</summary>'
        f'{_bubbles(card.before)}<div class="this-one">{own}</div>{_bubbles(card.after)}</details>'
    )


def _bubbles(messages: pd.DataFrame) -> str:
    return "".join(bubble(heading_of(each), each.text, sender=each.sender) for each in messages.itertuples())
