"""Pieces that several charts share."""

import textwrap
from collections.abc import Iterable

import numpy as np
import pandas as pd

from coachlight.charts.theme import BLUE, RED, SERIES, plain

WEEK = "Week of the programme"
PERCENT = {"tickformat": ".0%", "hoverformat": ".0%"}
DIVERGING = [[0, BLUE], [0.5, "#f2f2f2"], [1, RED]]
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "cross")
_LABEL_START, _LABEL_END = 28, 17
_CURVE_POINTS = 200


def look(series: int) -> dict:
    """A marker whose colour comes with a shape."""
    return {"color": SERIES[series % len(SERIES)], "symbol": _SYMBOLS[series % len(_SYMBOLS)], "size": 8}


def error_bars(middle: pd.Series, low: pd.Series, high: pd.Series, colour: str) -> dict:
    above, below = (high - middle).clip(lower=0).tolist(), (middle - low).clip(lower=0).tolist()
    return {"type": "data", "symmetric": False, "array": above, "arrayminus": below, "color": colour, "width": 3}


def labelled(labels: Iterable[object], top_down: bool = False, width: int = 0) -> dict:
    """An axis with these labels at 0, 1, 2 and so on. Unlike categories, they may repeat or look like dates.

    With a `width` in characters, a long label takes several lines.
    """
    texts = [wrapped(str(label), width, lines=3) if width else plain(_short(str(label))) for label in labels]
    ends = [-0.5, len(texts) - 0.5]
    return {
        "tickmode": "array",
        "tickvals": list(range(len(texts))),
        "ticktext": texts,
        "range": ends[::-1] if top_down else ends,
        "ticklabelstandoff": 4,
        "zeroline": False,
        "showgrid": False,
    }


def _short(label: str) -> str:
    """The middle goes, because a label's end tells an average from a trend."""
    return label if len(label) <= _LABEL_START + _LABEL_END + 1 else f"{label[:_LABEL_START]}…{label[-_LABEL_END:]}"


def beside(series: int, of: int, room: float = 0.7) -> float:
    """How far to shift a series, so that several stand side by side at one label."""
    return (series - (of - 1) / 2) * room / of


def wrapped(label: str, width: int = 38, lines: int = 2) -> str:
    return "<br>".join(map(plain, textwrap.wrap(label, width, max_lines=lines, placeholder=" …")))


def margins(labels: Iterable[str] = ()) -> dict:
    """Margins that hold an axis's `ticktext`, or else figures and a title. One that has to grow draws a chart twice."""
    longest = max((len(line) for label in labels for line in label.split("<br>")), default=0)
    return {"l": 24 + 6 * longest if longest else 82, "r": 28, "b": 68}


def thinned(curve: pd.DataFrame) -> pd.DataFrame:
    """Enough points to draw a curve; a browser gains nothing from 50,000."""
    return curve.iloc[np.unique(np.linspace(0, len(curve) - 1, _CURVE_POINTS).astype(int))]


def whole_weeks(weeks: pd.Series | np.ndarray) -> dict:
    """Over a few weeks, Plotly would label half ones."""
    return {"dtick": 1} if np.ptp(weeks) <= 6 else {}
