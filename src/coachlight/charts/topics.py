"""Topics and words across the cohort."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from coachlight.charts.marks import WEEK, beside, error_bars, labelled, look, margins, whole_weeks
from coachlight.charts.theme import figure, plain

_SHARE = "Mean share of a patient's writing"


def share_by_week(shares: pd.DataFrame) -> go.Figure:
    """A line per group, with 95% intervals."""
    groups = shares.groupby("group", sort=False)
    traces = [
        _group(at, str(name), rows, "y")
        | {"x": rows.week.to_numpy() + beside(at, len(groups), room=0.3), "mode": "lines+markers"}
        for at, (name, rows) in enumerate(groups)
    ]
    axes = {"xaxis": whole_weeks(shares.week), "yaxis": {"tickformat": ".0%", "rangemode": "tozero"}}
    return figure("When do patients write about it?", WEEK, _SHARE, traces, height=360, margin=margins(), **axes)


def share_by_outcome(shares: pd.DataFrame, names: Sequence[str]) -> go.Figure:
    groups = shares.groupby("group", sort=False)
    traces = [
        _group(at, f"{name} ({rows.patients.max():,})", rows, "x")
        | {"y": rows.topic.to_numpy() + beside(at, len(groups), room=0.5), "mode": "markers"}
        for at, (name, rows) in enumerate(groups)
    ]
    axes: dict = {"xaxis": {"tickformat": ".0%", "rangemode": "tozero"}, "yaxis": labelled(names, top_down=True)}
    return figure(
        "Do topics differ by outcome?",
        f"{_SHARE}, allowing for the week",
        "",
        traces,
        height=140 + 36 * len(names),
        margin=margins(axes["yaxis"]["ticktext"]),
        **axes,
    )


def _group(series: int, name: str, rows: pd.DataFrame, axis: str) -> dict:
    return {
        axis: rows.share.to_numpy(),
        f"error_{axis}": error_bars(rows.share, rows.low, rows.high, look(series)["color"]),
        "name": plain(name),
        "marker": look(series),
        "line": {"color": look(series)["color"]},
        "text": [
            f"{row.share:.1%} ({row.low:.1%} to {row.high:.1%}), {row.patients:,} patients" for row in rows.itertuples()
        ],
        "hovertemplate": "%{text}<extra></extra>",
    }


def word_by_week(rates: pd.Series) -> go.Figure:
    line = {"x": rates.index.to_numpy(), "y": rates.to_numpy(), "mode": "lines+markers"}
    axes = {"xaxis": whole_weeks(rates.index.to_numpy()), "yaxis": {"rangemode": "tozero"}}
    return figure("When is it written?", WEEK, "Uses per 100 words", [line], height=300, margin=margins(), **axes)
