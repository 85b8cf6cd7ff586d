"""How the model serves each group of patients."""

import plotly.graph_objects as go

from coachlight.charts.marks import error_bars, labelled, look, margins
from coachlight.charts.theme import BLUE, figure, reference_line
from coachlight.risk.fairness import Fairness

_CHARTS = {
    "auc": ("Does the model rank every group equally well?", "AUC", ".2f", (0.5, "Chance")),
    "calibration": ("Are the risks right for every group?", "Observed less predicted rate", ".0%", (0, "Just right")),
    "flag_rate": ("How many of each group are flagged?", "Share flagged", ".0%", None),
    "recall": ("How many bad outcomes are caught in each group?", "Share caught", ".0%", None),
}


def figures(fairness: Fairness) -> dict[str, go.Figure]:
    """One per measure that is known for any group."""
    return {measure: _chart(fairness, measure) for measure in _CHARTS if fairness.groups[measure].notna().any()}


def _chart(fairness: Fairness, measure: str) -> go.Figure:
    groups, (question, axis, form, reference) = fairness.groups, _CHARTS[measure]
    trace = {
        "mode": "markers",
        "x": groups[measure].tolist(),
        "y": list(range(len(groups))),
        "error_x": error_bars(groups[measure], groups[f"{measure}_low"], groups[f"{measure}_high"], BLUE),
        "marker": look(0),
        "hovertemplate": f"%{{x:{form}}}<extra></extra>",
    }
    lines = [reference_line([reference[0]] * 2, [-0.5, len(groups) - 0.5], reference[1])] if reference else []
    names = labelled((f"{own.group.replace('_', ' ')} (n = {own.patients:,})" for own in groups.itertuples()), True)
    return figure(
        question,
        f"{axis}, with 95% interval" + (f" (dotted: {reference[1].lower()})" if reference else ""),
        "",
        [trace, *lines],
        130 + 30 * len(groups),
        margin=margins(names["ticktext"]),
        xaxis={"tickformat": form, "rangemode": "normal" if reference else "tozero"},
        yaxis=names,
    )
