"""How good the model is, and what it uses."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from coachlight.charts.marks import PERCENT, WEEK, labelled, margins, thinned
from coachlight.charts.theme import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, band, figure, reference_line
from coachlight.learning import metrics
from coachlight.risk.quality import RIVALS
from coachlight.risk.validation import Validation

_IN_PER_CENT: dict = {"xaxis": PERCENT, "yaxis": PERCENT, "margin": margins()}


def auc_by_week(validation: Validation) -> go.Figure:
    qualities = validation.qualities
    weeks, own = list(qualities), pd.DataFrame(vars(quality.without_lost) for quality in qualities.values())
    line = {"x": weeks, "mode": "lines" if len(weeks) > 1 else "markers", "hovertemplate": "%{y:.3f}"}
    styles = zip(RIVALS.items(), (ORANGE, GREEN, PURPLE), ("dash", "dashdot", "dot"), strict=True)
    traces = [
        *band(weeks, own.auc_low.to_numpy(), own.auc_high.to_numpy(), "95% interval"),
        line
        | {"y": own.auc.to_numpy(), "name": "The model", "mode": "lines+markers", "line": {"color": BLUE, "width": 3}},
        *(
            line | {"y": own[f"auc_{key}"].to_numpy(), "name": name, "line": {"color": colour, "dash": dash}}
            for (key, name), colour, dash in styles
        ),
        line
        | {
            "y": [quality.auc for quality in qualities.values()],
            "name": "The model, with lost patients",
            "line": {"color": GREY, "width": 1},
        },
    ]
    question = "From which week can it tell, and does it beat simpler ways?"
    layout = {
        "yaxis": {"range": [0.4, 1.01]},
        "legend": {"traceorder": "normal"},
        "margin": margins() | {"t": 96},
    }
    return figure(question, WEEK, "AUC (0.5 is chance)", traces, height=370, hovermode="x unified", **layout)


def roc(label: np.ndarray, risk: np.ndarray) -> go.Figure:
    curve = thinned(metrics.roc(label, risk))
    model = {
        "x": [0, *curve.false_alarms],
        "y": [0, *curve.recall],
        "name": "The model",
        "mode": "lines",
        "line": {"color": BLUE},
    }
    traces = [model, reference_line([0, 1], [0, 1], "Chance")]
    return figure("How well does it rank? (ROC)", "False alarms", "Caught", traces, **_IN_PER_CENT)


def calibration(label: np.ndarray, risk: np.ndarray) -> go.Figure:
    curve = metrics.calibration_curve(label, risk)
    error = 1.96 * np.sqrt(curve.observed * (1 - curve.observed) / curve.patients)
    top = min(max(curve.predicted.max(), (curve.observed + error).max()) * 1.05, 1)
    groups = {
        "x": curve.predicted.to_numpy(),
        "y": curve.observed.to_numpy(),
        "name": "Groups of patients",
        "mode": "markers",
        "marker": {"color": BLUE, "size": 8},
        "error_y": {"array": error.to_numpy(), "thickness": 1, "width": 0, "color": BLUE},
    }
    traces = [groups, reference_line([0, top], [0, top], "Perfect")]
    return figure("Do risks mean what they say?", "Predicted risk", "Really happened", traces, **_IN_PER_CENT)


def net_benefit(label: np.ndarray, risk: np.ndarray) -> go.Figure:
    curve = metrics.net_benefit(label, risk, np.arange(1, 90) / 100)
    line, top = {"x": curve.threshold.to_numpy(), "mode": "lines"}, 100 * label.mean()
    traces = [
        line | {"y": 100 * curve.model.to_numpy(), "name": "The model", "line": {"color": BLUE}},
        line | {"y": 100 * curve.everyone.to_numpy(), "name": "All", "line": {"color": ORANGE, "dash": "dash"}},
        reference_line([0, 0.9], [0, 0], "None"),
    ]
    return figure(
        "Is it better than contacting all or none?",
        "Threshold",
        "Net benefit per 100 patients",
        traces,
        xaxis=PERCENT,
        margin=margins(),
        yaxis={"range": [-0.15 * top, 1.1 * top]},
    )


def importance(labels: list[str], sizes: np.ndarray, question: str) -> go.Figure:
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": np.arange(len(labels)),
        "x": 100 * sizes,
        "marker": {"color": BLUE},
        "hovertemplate": "%{x:.1f}<extra></extra>",
    }
    return figure(
        question,
        "Mean SHAP value, either way (percentage points)",
        "",
        [bars],
        **_a_row_each(labels),
    )


def beeswarm(labels: list[str], effects: np.ndarray, ranks: np.ndarray) -> go.Figure:
    # Patients with nearly the same effect fan out from the line, above and below in turn.
    slots = pd.DataFrame(np.round(effects / (np.ptp(effects) or 1) * 80))
    nth = np.column_stack([slots.groupby(column).cumcount() for column in slots])
    rows = np.arange(len(labels)) + 0.4 * np.where(nth % 2, 1, -1) * nth / np.maximum(nth.max(axis=0), 8)
    known, dots = ~np.isnan(ranks), {"mode": "markers", "hovertemplate": "%{x:+.1f}<extra></extra>"}
    scale = {"title": {"text": "Value"}, "tickvals": [0.05, 0.95], "ticktext": ["Low", "High"], "thickness": 10}
    colours = {
        "color": ranks[known],
        "colorscale": [[0, BLUE], [1, RED]],
        "cmin": 0,
        "cmax": 1,
        "colorbar": scale,
        "size": 4,
    }
    traces = [
        dots | {"x": 100 * effects[~known], "y": rows[~known], "marker": {"color": GREY, "size": 4, "symbol": "x"}},
        dots | {"x": 100 * effects[known], "y": rows[known], "marker": colours},
    ]
    return figure(
        "Which way do high and low values push the risk?",
        "SHAP value (percentage points)",
        "",
        traces,
        **_a_row_each(labels),
    )


def _a_row_each(labels: list[str]) -> dict:
    """The same for the bars and the swarm, so that their rows line up."""
    names = labelled(labels, top_down=True, width=34)
    return {"height": 120 + 30 * len(labels), "yaxis": names, "margin": margins(names["ticktext"])}
