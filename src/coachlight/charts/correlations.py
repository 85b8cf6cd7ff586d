"""The correlation study's figures."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from coachlight.charts.marks import DIVERGING, beside, error_bars, labelled, look, margins
from coachlight.charts.theme import RED, SERIES, figure, plain, reference_line
from coachlight.studies.correlations.distributions import BIN_COLUMNS, BINS
from coachlight.studies.result import StudyResult

_STRONGEST, _LEVEL = 20, 0.05
_BELOW = {"y": -0.25, "yanchor": "top"}


def figures(result: StudyResult) -> dict[str, go.Figure]:
    if not result.tables:
        return {}
    table = result.tables["correlations"]
    charts = {f"volcano_{when.replace(' ', '_')}": volcano(result, when) for when in table.when.unique()}
    charts |= {"strongest": strongest(result), "heat_map": heat_map(result)}
    return charts | {"distribution": distribution(result, table.feature[0], table.when[0])}


def volcano(result: StudyResult, when: str, shown: Collection[str] | None = None, ringed: str = "") -> go.Figure:
    """Each point's `customdata` is its feature's name, for a click. Showing fewer features moves no line."""
    table = result.tables["correlations"]
    families = sorted(table.family.unique())
    rows = table[table.when == when].assign(height=lambda own: -np.log10(own.p.clip(lower=1e-300)))
    traces: list[dict] = [
        {
            "name": family,
            "mode": "markers",
            "x": own.r.tolist(),
            "y": own.height.tolist(),
            "marker": look(families.index(family)) | {"size": 6, "opacity": 0.8},
            "customdata": own.feature.tolist(),
            "hovertext": [f"{plain(row.label)}<br>r = {row.r:.2f}, q = {row.q:.2g}" for row in own.itertuples()],
            "hoverinfo": "text",
        }
        for family, own in (rows if shown is None else rows[rows.feature.isin(shown)]).groupby("family")
    ]
    if len(own := rows[rows.feature == ringed]):
        ring = {"symbol": "circle-open", "size": 16, "color": RED, "line": {"width": 2}}
        traces.append(
            {"x": own.r.tolist(), "y": own.height.tolist(), "mode": "markers", "marker": ring, "hoverinfo": "skip"}
        )
    # Benjamini and Hochberg's bar for p rises with the number of features that pass it.
    bar = -np.log10(_LEVEL * max((rows.q < _LEVEL).sum(), 1) / len(rows))
    reach = 1.05 * rows.r.abs().max()
    traces.append(reference_line([-reach, reach], [bar, bar], f"Above this line, q is below {_LEVEL}"))
    question = f"Which features go with {_target(result)} {when}?"
    # With room for the legend in two columns.
    margin = margins() | {"t": 44, "b": 80 + 20 * (len(families) // 2 + 1)}
    return figure(
        question, _axis(result), "Evidence (−log10 of p)", traces, 300 + margin["b"], legend=_BELOW, margin=margin
    )


def strongest(result: StudyResult) -> go.Figure:
    table = result.tables["correlations"]
    top, times = table.sort_values("p", kind="stable").drop_duplicates("feature").head(_STRONGEST), table.when.unique()
    traces = []
    for number, when in enumerate(times):
        own = table[table.when == when].set_index("feature").reindex(top.feature)
        traces.append(
            {
                "name": when.capitalize(),
                "mode": "markers",
                "x": own.r.tolist(),
                "y": (np.arange(len(top)) + beside(number, len(times))).tolist(),
                "error_x": error_bars(own.r, own.low, own.high, SERIES[number]),
                "marker": look(number),
                "customdata": top.feature.tolist(),
                "hovertemplate": "r = %{x:.2f}",
            }
        )
    traces.append(reference_line([0, 0], [-0.5, len(top) - 0.5], "No correlation"))
    question, axis = f"Which go with {_target(result)} most clearly?", f"{_axis(result)}, with 95% interval"
    return figure(question, axis, "", traces, 170 + 24 * len(top), yaxis=labelled(top.label, top_down=True))


def heat_map(result: StudyResult) -> go.Figure:
    table = result.tables["between"]
    cells = table[[f"r with {name}" for name in table.feature]].to_numpy().tolist()
    trace = {"type": "heatmap", "z": cells, "zmin": -1, "zmax": 1, "colorscale": DIVERGING}
    trace |= {"colorbar": {"title": {"text": "r"}}, "hovertemplate": "%{y} with %{x}: r = %{z:.2f}<extra></extra>"}
    numbers = range(1, len(table) + 1)
    return figure(
        f"Which of the clearest features {table.when.iloc[0]} tell the same story?",
        "Feature, by its number",
        "",
        [trace],
        140 + 22 * len(table),
        xaxis=labelled(numbers),
        yaxis=labelled((f"{number}. {label}" for number, label in zip(numbers, table.label, strict=True)), True),
    )


def distribution(result: StudyResult, feature: str, when: str) -> go.Figure:
    """What a click on a feature shows. `when` is as in the tables, such as "at week 4"."""
    table, correlations = result.tables["distributions"], result.tables["correlations"]
    rows = table[(table.feature == feature) & (table.when == when)]
    label = plain(correlations.label[correlations.feature == feature].iloc[0])
    used = 1 + np.flatnonzero(rows[BIN_COLUMNS].sum()).max()
    traces = [_bars(own, number, used) for number, (_, own) in enumerate(rows.iterrows())]
    question = f"{label}: how do the two groups differ {when}?"
    x, y = f"{label} (the outer bars include outliers)", "Share of the group"
    return figure(question, x, y, traces, barmode="group", yaxis={"tickformat": ".0%"}, margin=margins())


def _bars(group: pd.Series, number: int, used: int) -> dict:
    edges = np.linspace(group.first_edge, group.last_edge, BINS + 1)
    return {
        "type": "bar",
        "name": f"{plain(group.group[:1].upper() + group.group[1:])} (n = {group.n:,})",
        "x": ((edges[:-1] + edges[1:]) / 2)[:used].tolist(),
        "y": group[BIN_COLUMNS[:used]].tolist(),
        "marker": {"color": SERIES[number], "pattern": {"shape": "/" if number else ""}},
    }


def _target(result: StudyResult) -> str:
    return plain(result.tables["chance"].target[0])


def _axis(result: StudyResult) -> str:
    return f"{result.settings['method'].title()}'s {'partial ' if result.settings['control'] else ''}correlation"
