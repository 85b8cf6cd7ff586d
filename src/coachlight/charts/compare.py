"""The model comparison: the grid, and what stands behind one of its cells."""

from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from coachlight.charts.marks import beside, error_bars, labelled, look
from coachlight.charts.theme import BLUE, GREY, RED, SKY, figure, plain, reference_line
from coachlight.charts.tree import tree
from coachlight.errors import InputError
from coachlight.studies.compare.settings import CompareSettings, set_label
from coachlight.studies.result import StudyResult

_PREDICTORS = 20
_LEVELS = (
    ("Low value", -np.inf, -0.5, {"color": BLUE, "symbol": "triangle-down"}),
    ("Usual or unknown", -0.5, 0.5, {"color": GREY, "symbol": "circle"}),
    ("High value", 0.5, np.inf, {"color": RED, "symbol": "triangle-up"}),
)


def figures(result: StudyResult) -> dict[str, go.Figure]:
    """The whole grid, then the details of its best cell and the best CART."""
    if not result.tables:
        return {}
    settings, tables = CompareSettings.model_validate(result.settings), result.tables
    cells, metric, label = tables["grid"], settings.metric, settings.metric_label
    chance = (settings.chance, "Chance")
    charts = {
        "grid": _grid(cells, settings),
        "intervals": _intervals("How sure is each score?", cells, metric, label, chance, settings),
    }
    if len(paired := cells.dropna(subset="difference")):
        question, axis = "What does each set add to its benchmark?", f"Paired difference in {label}"
        charts["differences"] = _intervals(question, paired, "difference", axis, (0, "The benchmark"), settings)
    if "holdout" in tables:
        question = "How does each set's chosen model do on the held-out patients?"
        charts["holdout"] = _intervals(question, tables["holdout"], metric, label, chance, settings)
    if len(tables["demonstration"]):
        charts["demonstration"] = demonstration(tables["demonstration"], settings)
    ranked = cells.sort_values(metric, ascending=False, kind="stable")
    for prefix, best in (("best", ranked), ("best_cart", ranked[ranked.model == "cart"])):
        own = cell_figures(result, best.feature_set.iloc[0], best.model.iloc[0]) if len(best) else {}
        charts |= {f"{prefix}_{name}": chart for name, chart in own.items() if (name == "tree") == (prefix != "best")}
    return charts


def cell_figures(result: StudyResult, feature_set: str, model: str) -> dict[str, go.Figure]:
    """Those of predictors, coefficients, shap and tree that this cell's model has."""
    settings = CompareSettings.model_validate(result.settings)
    own = {
        name: rows
        for name, table in result.tables.items()
        if name in ("grid", "predictors", "shap", "trees")
        and len(rows := table[(table.feature_set == feature_set) & (table.model == model)])
    }
    if "grid" not in own:
        raise InputError(f"The grid has no cell for {model} on {feature_set}.")
    name, charts = plain(settings.cell_label(feature_set, model)), {}
    target = "the final score" if settings.regression else settings.outcome
    if "predictors" in own:
        predictors, unit = own["predictors"], own["predictors"].unit.iloc[0]
        charts["predictors"] = _bars(f"What was given to {name}?", predictors, "r", f"Correlation with {target}")
        if predictors.coefficient.notna().any():
            axis = f"Coefficient ({unit} per SD); above 0 raises {target}"
            charts["coefficients"] = _bars(f"What weighs most in {name}?", predictors, "coefficient", axis)
        if "shap" in own:
            axis = f"SHAP value ({unit}); above 0 raises {target}"
            charts["shap"] = _shap(f"What did {name} use?", own["shap"], axis)
    if "trees" in own:
        nodes, scale = own["trees"].set_index("node"), "SD: from the usual value in the patient's programme"
        charts["tree"] = tree(f"How does {name} decide?", nodes, scale, partial(_leaf_text, settings))
    return charts


def grid_to_click(result: StudyResult, names: list[str], chosen: str) -> go.Figure:
    """`names` has one per row of the grid table, and becomes the `customdata` of unseen marks: tiles take no click."""
    cells = result.tables["grid"]
    chart = _grid(cells, CompareSettings.model_validate(result.settings)).to_dict()
    y, x = np.divmod(np.arange(len(cells)), cells.model.nunique())
    marks = {"type": "scatter", "x": x.tolist(), "y": y.tolist(), "customdata": names, "mode": "markers"}
    chart["data"][0] |= {"hoverinfo": "skip", "hovertemplate": None}
    chart["data"].append(marks | {"marker": {"opacity": 0}, "hoverinfo": "none", "showlegend": False})
    down, across = divmod(names.index(chosen), cells.model.nunique())
    corners = {"x0": across - 0.49, "x1": across + 0.49, "y0": down - 0.47, "y1": down + 0.47}
    frame = {"type": "rect", "line": {"color": RED, "width": 3}, **corners}
    chart["layout"] |= {"shapes": [frame], "hovermode": "closest", "hoverdistance": -1}
    return go.Figure(chart, _validate=False)


def _grid(cells: pd.DataFrame, settings: CompareSettings) -> go.Figure:
    """Cell (x, y) is model x and feature set y, counted in the order of the grid table."""
    sets, models, metric = cells.feature_set.unique(), cells.model.unique(), settings.metric
    texts = [
        f"{value:.2f}{' *' if is_clear else ''}<br>{low:.2f} to {high:.2f}"
        for value, low, high, is_clear in cells[[metric, f"{metric}_low", f"{metric}_high", "beats_chance"]].to_numpy()
    ]
    shape = len(sets), len(models)
    trace = {
        "type": "heatmap",
        "x": list(range(len(models))),
        "y": list(range(len(sets))),
        "z": cells[metric].to_numpy().reshape(shape).tolist(),
        "text": np.reshape(texts, shape).tolist(),
        "texttemplate": "%{text}",
        "textfont": {"color": "black"},
        "hovertemplate": "%{text}<extra></extra>",
        "colorscale": [[0, "#f2f2f2"], [1, SKY]],
        "zmin": settings.chance,
        "zmax": max(cells[metric].max(), settings.chance + 0.3),
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    return figure(
        "Which data and which model predict best?",
        f"{settings.metric_label} and its 95% interval; * clearly beats chance",
        "",
        [trace],
        height=150 + 52 * len(sets),
        xaxis=labelled(map(settings.model_label, models), width=11),
        yaxis=labelled(map(set_label, sets), top_down=True, width=24),
    )


def _intervals(
    question: str, cells: pd.DataFrame, column: str, axis: str, line: tuple[float, str], settings: CompareSettings
) -> go.Figure:
    sets, models = pd.Index(cells.feature_set.unique()), cells.model.unique()
    traces = [reference_line([line[0]] * 2, [-0.5, len(sets) - 0.5], line[1])]
    for number, model in enumerate(models):
        own, marker = cells[cells.model == model], look(number)
        shift = beside(number, len(models)) if len(cells) > len(sets) else 0
        traces.append(
            {
                "name": plain(settings.model_label(model)),
                "x": own[column].tolist(),
                "y": (sets.get_indexer(own.feature_set) + shift).tolist(),
                "mode": "markers",
                "marker": marker,
                "error_x": error_bars(own[column], own[f"{column}_low"], own[f"{column}_high"], marker["color"]),
                "hovertemplate": "%{x:.3f}",
            }
        )
    height, rows = 170 + 20 * len(sets) + 11 * len(cells), labelled(map(set_label, sets), top_down=True)
    return figure(question, f"{axis}, with its 95% interval", "Feature set", traces, height, yaxis=rows)


def demonstration(table: pd.DataFrame, settings: CompareSettings) -> go.Figure:
    places = list(range(len(table)))
    traces = [reference_line([settings.chance] * 2, [-0.5, len(table) - 0.5], "Chance")]
    for number, column, name in (
        (0, "selected_inside", "Selected inside each fold (right)"),
        (4, "selected_before", "Selected before the folds (wrong)"),
    ):
        marks = {"mode": "markers", "marker": look(number), "hovertemplate": "%{x:.3f}"}
        traces.append({"name": name, "x": table[column].tolist(), "y": places, **marks})
    labels = [
        set_label(row.feature_set) + (", shuffled" if row.outcomes == "shuffled" else "") for row in table.itertuples()
    ]
    return figure(
        "Not a result: how far would selecting before the folds inflate the score?",
        settings.metric_label,
        "",
        traces,
        190 + 32 * len(table),
        margin={"t": 104},
        yaxis=labelled(labels, top_down=True, width=30),
    )


def _bars(question: str, predictors: pd.DataFrame, column: str, axis: str) -> go.Figure:
    top = predictors.sort_values(column, key=abs, ascending=False, kind="stable").head(_PREDICTORS)
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": top[column].tolist(),
        "y": list(range(len(top))),
        "marker": {"color": [RED if value > 0 else BLUE for value in top[column]]},
        "hovertemplate": "%{x:.3f}<extra></extra>",
    }
    shown = "Predictor" if len(top) == len(predictors) else f"The strongest {len(top)} of {len(predictors):,}"
    return figure(question, axis, shown, [trace], 140 + 22 * len(top), yaxis=labelled(top.label, top_down=True))


def _shap(question: str, points: pd.DataFrame, axis: str) -> go.Figure:
    features = points.drop_duplicates("feature")
    place = pd.Index(features.feature).get_indexer(points.feature)
    place = place + np.random.default_rng(0).uniform(-0.3, 0.3, len(points))
    traces = [
        {
            "name": name,
            "x": points.shap[own].tolist(),
            "y": place[own.to_numpy()].tolist(),
            "mode": "markers",
            "marker": marker | {"size": 6, "opacity": 0.7},
            "hovertemplate": "%{x:.3f}",
        }
        for name, low, high, marker in _LEVELS
        if (own := points.standard_score.between(low, high, inclusive="left")).any()
    ]
    rows = labelled(features.label, top_down=True)
    return figure(question, axis, "Predictor (a mark per patient)", traces, 170 + 30 * len(features), yaxis=rows)


def _leaf_text(settings: CompareSettings, leaf: pd.Series) -> str:
    if not leaf.patients:
        return "Only SMOTE's patients"
    seen = f"mean {leaf.mean_observed:.2f}" if settings.regression else f"{leaf.mean_observed:.0%} {settings.outcome}"
    return f"<b>{seen}</b><br>{leaf.patients:,} patients"
