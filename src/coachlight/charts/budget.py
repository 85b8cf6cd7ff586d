"""What a threshold catches and costs."""

from itertools import pairwise

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from coachlight.charts.marks import PERCENT, WEEK
from coachlight.charts.theme import BLUE, ORANGE, RED, SKY, figure, reference_line
from coachlight.risk.policy import Policy, Tradeoff

_OUTCOMES = {"dropout": ("Completed", "Dropped out"), "failure": ("Got better", "Did not")}
_CURVE_STEPS = 50


def histogram(tradeoff: Tradeoff, outcome: str, threshold: float) -> go.Figure:
    """After Figure 2 of Zantvoort et al. 2023."""
    edges = np.linspace(0, 1, 26)
    heights = tradeoff.histogram(edges[1:-1])
    bins = [f"{100 * low:.0f}–{high:.0%}" for low, high in pairwise(edges)]
    markers = [{"color": SKY}, {"color": RED, "pattern": {"shape": "/", "solidity": 0.15, "fillmode": "overlay"}}]
    bars = [
        {
            "type": "bar",
            "x": (edges[:-1] + edges[1:]) / 2,
            "y": height,
            "name": name,
            "marker": marker,
            "hovertext": [f"{name}, at {risks}: {count:.1f}" for risks, count in zip(bins, height, strict=True)],
        }
        for height, name, marker in zip(heights, _OUTCOMES[outcome], markers, strict=True)
    ]
    span = [0, 1.08 * np.max(heights)]
    line = reference_line([threshold] * 2, span, "Threshold")
    line["line"] |= {"dash": "solid", "width": 3}
    return figure(
        "Who lies above the threshold?",
        "Risk",
        "Per 100 patients",
        [*bars, line],
        xaxis=PERCENT | {"range": [0, 1]},
        yaxis={"range": span},
    )


def recall_against_budget(tradeoff: Tradeoff, policy: Policy) -> go.Figure:
    shares = np.linspace(0, 1, _CURVE_STEPS + 1)
    recalls = np.interp(shares, *(np.r_[0, tradeoff.curve[name]] for name in ("share", "recall")))
    traces = [
        {
            "x": shares,
            "y": recalls,
            "name": "By risk",
            "mode": "lines",
            "line": {"color": BLUE},
            "hovertext": list(map(_catches, shares, recalls)),
        },
        reference_line([0, 1], [0, 1], "At random"),
        {
            "x": [policy.share],
            "y": [policy.recall],
            "name": "This threshold",
            "mode": "markers",
            "marker": {"color": RED, "size": 13, "symbol": "diamond"},
            "hovertext": [f"This threshold: {_catches(policy.share, policy.recall)}"],
        },
    ]
    return figure(
        "How many more would a larger budget catch?",
        "Patients contacted",
        "Caught (recall)",
        traces,
        xaxis=PERCENT | {"range": [0, 1.02]},
        yaxis=PERCENT | {"range": [0, 1.02]},
    )


def _catches(share: float, recall: float) -> str:
    return f"{share:.0%} contacted, {recall:.0%} caught"


def replayed_contacts(weeks: pd.DataFrame) -> go.Figure:
    bar = {"type": "bar", "x": weeks.index.to_numpy(), "hovertemplate": "%{y:.1f}"}
    traces = [
        bar | {"y": weeks.first_contacts.to_numpy(), "name": "For the first time", "marker": {"color": BLUE}},
        bar
        | {
            "y": (weeks.contacts - weeks.first_contacts).to_numpy(),
            "name": "Again",
            "marker": {"color": ORANGE, "pattern": {"shape": "/", "solidity": 0.15, "fillmode": "overlay"}},
        },
    ]
    return figure(
        "How many contacts would each week have needed?", WEEK, "Per 100 patients who started", traces, barmode="stack"
    )


def replayed_reach(weeks: pd.DataFrame, outcome: str) -> go.Figure:
    line = {
        "x": weeks.index.to_numpy(),
        "y": weeks.reached.to_numpy(),
        "mode": "lines+markers",
        "line": {"color": BLUE},
    }
    return figure(
        f"How many cases of {outcome} were reached by then?",
        WEEK,
        "Flagged at least once",
        [line],
        yaxis=PERCENT | {"range": [0, 1.02]},
    )
