"""A short table as plain HTML. Streamlit's grid takes the browser longer than a chart, and cuts its cells off."""

from html import escape

import pandas as pd
import streamlit as st

from coachlight.ui.text import figure_or_dash


def short_table(rows: pd.DataFrame) -> None:
    """Without the index."""
    st.html(as_html(rows))


def as_html(rows: pd.DataFrame) -> str:
    """Numbers are rounded for reading and set to the right.

    >>> as_html(pd.DataFrame({"<a>": [0.256]})).count("&lt;a&gt;</th>"), "0.26<" in as_html(pd.DataFrame([0.256]))
    (1, True)
    """
    sides = ["right" if pd.api.types.is_numeric_dtype(kind) else "left" for kind in rows.dtypes]

    def line(tag: str, cells: tuple) -> str:
        own = zip(sides, map(_spelled, cells), strict=True)
        return "".join(f'<{tag} style="text-align: {side}">{escape(text)}</{tag}>' for side, text in own)

    body = "".join(f"<tr>{line('td', cells)}</tr>" for cells in rows.itertuples(index=False, name=None))
    head = line("th", tuple(rows.columns))
    return f'<div class="short-table" tabindex="0"><table><thead><tr>{head}</tr></thead>{body}</table></div>'


def _spelled(value: object) -> str:
    if isinstance(value, float):
        return figure_or_dash(value)
    return f"{value:,}" if isinstance(value, int) else str(value)
