"""Small pieces that many pages use."""

import mimetypes
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from coachlight.charts.theme import CONFIG
from coachlight.cohort.settings import OUTCOMES, Outcome


def chart(figure: go.Figure, key: str, **options: Any) -> Any:
    """With a key, the browser redraws a chart in place instead of building it anew."""
    return st.plotly_chart(figure, key=key, config=CONFIG, alt=figure.layout.title.text, **options)


def caption(html: str) -> str:
    """Looks like `st.caption`, as a part of one `st.html`. Each element of its own costs the browser time."""
    return f'<p class="caption">{html}</p>'


def side_by_side(kind: str, parts: Iterable[str]) -> str:
    """HTML in columns. `kind` is a class in style.css."""
    return f'<div class="{kind}">{"".join(f"<div>{part}</div>" for part in parts)}</div>'


def clickable_chart(figure: go.Figure, key: str, on_click: Callable[[Any], None]) -> None:
    """Calls `on_click` with the `customdata` of the point that was clicked."""

    def clicked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            if "customdata" in point:
                on_click(point["customdata"])

    chart(figure, key, on_select=clicked, selection_mode="points")


def choose_outcome(first: Outcome = "dropout", key: str = "outcome", **options: Any) -> Outcome:
    chosen = st.segmented_control(
        "Outcome",
        OUTCOMES,
        default=first,
        required=True,
        format_func=str.title,
        key=key,
        bind="query-params",
        **options,
    )
    return chosen or first


def download(label: str, content: str | Callable[[], str | bytes], file: str, **options: Any) -> None:
    """A function's content is made only when someone clicks, and the page does not run again for it."""
    mime = mimetypes.guess_type(file)[0]
    st.download_button(label, content, file, mime, icon=":material/download:", on_click="ignore", **options)


def page_of(items: Sequence[Any], size: int, key: str) -> Sequence[Any]:
    """Draws the page buttons if there is more than one page, and returns the chosen page's items."""
    pages = -(-len(items) // size)
    page = st.pagination(pages, key=f"{key} of {pages}") if pages > 1 else 1
    return items[(page - 1) * size : page * size]


def open_tab(parts: dict[str, Callable[[], None]], key: str) -> None:
    """Tabs of which only the open one is worked out. Its name is kept in the address."""
    for tab, show in zip(
        st.tabs(list(parts), key=key, on_change="rerun", bind="query-params"), parts.values(), strict=True
    ):
        if tab.open:
            with tab:
                show()


def table(rows: pd.DataFrame, **options: Any) -> None:
    """A few rows of figures, rounded for reading."""
    decimals = {name: st.column_config.NumberColumn(format="%.2f") for name in rows.select_dtypes("float")}
    st.dataframe(rows, column_config=decimals, placeholder="–", **options)
