"""One patient over time, and the steps to their risk."""

from collections.abc import Sequence
from html import escape

import pandas as pd
import plotly.graph_objects as go

from coachlight.charts.marks import WEEK
from coachlight.charts.markup import Scale
from coachlight.charts.theme import BLUE, GREEN, GREY, ORANGE, RED, band, figure, plain, reference_line
from coachlight.risk.explanation import Explanation, Step


def risk_history(history: pd.DataFrame, outcome: str, red: float, amber: float) -> go.Figure:
    weeks, risks = history.day.to_numpy() / 7, history.risk.to_numpy()
    span = [0, max(weeks.max(), 1) + 0.3]
    traces = [
        {
            "x": weeks,
            "y": risks,
            "name": "Risk",
            "mode": "lines+markers",
            "line": {"color": BLUE},
            "hovertext": [f"{risk:.0%} in week {week:.1f}" for week, risk in zip(weeks, risks, strict=True)],
        },
        reference_line(span, [red, red], "High from") | {"line": {"color": RED, "dash": "dash"}},
        reference_line(span, [amber, amber], "Raised from") | {"line": {"color": ORANGE, "dash": "dot"}},
    ]
    return figure(
        f"How has the risk of {outcome} moved?",
        WEEK,
        "Risk",
        traces,
        height=300,
        xaxis={"range": span, "tickformat": "d"},
        yaxis={"range": [0, 1.03], "tickformat": ".0%"},
    )


def waterfall(explanation: Explanation, steps: Sequence[Step]) -> str:
    """As HTML for `ui/charts.css`: a table, so that long reasons are shown whole and screen readers read each."""
    reached = explanation.usual_rate
    bars = [("Usual rate", 0.0, reached, GREY, f"{reached:.1%}")]
    for step in steps:
        start, reached = reached, reached + step.effect
        bars.append((step.label, start, reached, RED if step.effect > 0 else GREEN, f"{100 * step.effect:+.1f}"))
    bars.append(("This patient", 0.0, explanation.risk, BLUE, f"{explanation.risk:.1%}"))
    ends = [end for _, _, end, _, _ in bars]
    room = 0.16 * (max(ends) - min(*ends, 0)) + 0.01
    scale = Scale(min(min(ends) - room, 0), max(ends) + room, ".0%")
    return (
        '<figure class="plot"><figcaption>What led the model to this risk?</figcaption>'
        f"<table>{''.join(_step(scale, *bar) for bar in bars)}</table>"
        f'<div class="below-steps">{scale.ticks("left")}'
        '<div class="x-title">Risk (steps in percentage points)</div></div></figure>'
    )


def _step(scale: Scale, label: str, start: float, end: float, colour: str, said: str) -> str:
    left, right = sorted([scale.place(start), scale.place(end)])
    beyond = f"left:{right}%" if end >= start else f"right:{100 - left:.2f}%"
    return (
        f'<tr><th scope="row">{escape(label)}</th><td><span style="{beyond}">{said}</span>'
        f'<i style="color:{colour};left:{left}%;width:{right - left:.2f}%"></i></td></tr>'
    )


def symptom(label: str, scores: pd.DataFrame, usual: pd.DataFrame, higher_is_better: bool) -> go.Figure:
    own = {
        "x": scores.day.to_numpy() / 7,
        "y": scores.value.to_numpy(),
        "name": "This patient",
        "mode": "lines+markers",
        "line": {"color": BLUE},
    }
    well = band(usual.week.to_numpy(), usual.low.to_numpy(), usual.high.to_numpy(), "Middle half of those who did well")
    better = "higher" if higher_is_better else "lower"
    return figure(
        f"How is {plain(label)} going?",
        WEEK,
        f"Score ({better} is better)",
        [*(well if len(usual) else []), own],
        height=300,
    )


def activity(weeks: pd.DataFrame) -> go.Figure:
    x, done = weeks.index.to_numpy(), weeks[weeks.modules > 0]
    traces = [{"type": "bar", "x": x, "y": weeks.days.to_numpy(), "name": "This patient", "marker": {"color": BLUE}}]
    if weeks.usual.notna().any():
        traces.append(reference_line(x, weeks.usual.to_numpy(), "Those who did well"))
    if len(done):
        marker = {"symbol": "star", "size": 11, "color": ORANGE}
        traces.append(
            {
                "x": done.index.to_numpy(),
                "y": done.days.to_numpy() + 0.45,
                "name": "Module finished",
                "mode": "markers",
                "marker": marker,
                "hoverinfo": "skip",
            }
        )
    return figure(
        "On how many days were they active?",
        WEEK,
        "Days",
        traces,
        height=300,
        yaxis={"range": [0, 7.8]},
        xaxis={"tickformat": "d"},
    )
