"""A message, wherever it is shown."""

from collections.abc import Container, Iterable
from html import escape

import pandas as pd

from coachlight.service.topics import Excerpt
from coachlight.ui.text import long_date, marked


def bubble(
    heading: str, text: str, marks: Iterable[tuple[int, int]] = (), sender: str = "patient", urgent: Container[int] = ()
) -> str:
    """HTML for `st.html`."""
    side = "coach" if sender == "coach" else ""
    body = marked(text, marks, urgent)
    return f'<div class="message {side}"><div class="quiet">{escape(heading)}</div><p>{body}</p></div>'


def excerpt_bubbles(excerpts: Iterable[Excerpt]) -> str:
    return "".join(bubble(each.heading, each.passage.text, each.passage.marks) for each in excerpts)


def heading_of(message: pd.Series) -> str:
    date = "" if pd.isna(message.date) else long_date(message.date)
    kind = "" if message.kind == "message" else message.kind
    category = message.category.replace("_", " ")
    return " · ".join(filter(None, [message.sender.title(), kind, category, f"day {message.day}", date]))
