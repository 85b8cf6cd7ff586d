"""The grid of feature sets and models, and what stands behind one cell."""

from functools import partial

import pandas as pd
import streamlit as st

from coachlight.charts import compare as charts
from coachlight.service.desk import Desk
from coachlight.service.studies.runs import Run
from coachlight.studies.compare.settings import CompareSettings, set_label
from coachlight.studies.result import StudyResult
from coachlight.ui.bound import bound
from coachlight.ui.studies.fields import in_words
from coachlight.ui.tables import short_table
from coachlight.ui.text import bullets, verbatim
from coachlight.ui.widgets import chart, clickable_chart, table


def grid(desk: Desk, run: Run, result: StudyResult) -> None:
    settings, cells = CompareSettings.model_validate(result.settings), result.tables["grid"]
    cells = cells.set_axis(cells.feature_set + " " + cells.model)
    chosen = st.query_params.get("cell", "")
    chosen = chosen if chosen in cells.index else cells[settings.metric].idxmax()
    cell, put = cells.loc[chosen], partial(st.query_params.__setitem__, "cell")
    clickable_chart(charts.grid_to_click(result, list(cells.index), chosen), f"grid {run.id} {chosen}", put)

    labels = {own.Index: settings.cell_label(own.feature_set, own.model) for own in cells.itertuples()}
    label = "Click a cell, or choose one"
    bound(st.selectbox, label, f"cell {run.id}", chosen, put, options=list(labels), format_func=labels.get)
    st.markdown(bullets(_claims(cell, settings)))
    figures = charts.cell_figures(result, cell.feature_set, cell.model)
    for name in ("tree", "coefficients", "shap", "predictors"):
        if name in figures:
            chart(figures[name], f"cell {name}")
    predictors = result.tables["predictors"]
    if len(own := predictors[(predictors.feature_set == cell.feature_set) & (predictors.model == cell.model)]):
        columns = {"label": "Predictor", "family": "Family", "r": "r", "share_of_folds": "Share of folds"}
        columns |= {"coefficient": "Coefficient", "mean_abs_shap": "Mean |SHAP|"}
        table(own[list(columns)].rename(columns=columns).dropna(axis=1, how="all"), hide_index=True)
        st.caption("These show what the model used, not causes. A predictor that few folds chose is not dependable.")


def _claims(cell: pd.Series, settings: CompareSettings) -> list[str]:
    """By the tests that allow for the number of cells, which are stricter than the intervals."""
    metric, label = settings.metric, settings.metric_label
    beats = {True: "clearly beats", False: "does not clearly beat"}
    claims = [
        f"{label} {cell[metric]:.2f} (95% interval {cell[f'{metric}_low']:.2f} to {cell[f'{metric}_high']:.2f}). "
        f"Allowing for how many cells were tried, it {beats[bool(cell.beats_chance)]} chance."
    ]
    if pd.notna(cell.difference):
        claims.append(
            f"It {beats[bool(cell.beats_benchmark)]} its benchmark,"
            f" {settings.cell_label(cell.benchmark_set, cell.benchmark_model)}: the difference is"
            f" {cell.difference:+.2f} ({cell.difference_low:+.2f} to {cell.difference_high:+.2f})."
        )
    return [*claims, f"On its own training patients it scores {cell[metric] + cell.gap:.2f}."]


def demonstration(desk: Desk, run: Run, result: StudyResult) -> None:
    if (rows := result.tables["demonstration"]).empty:
        st.info("This run selected no features, so there is nothing to demonstrate. Set “Top k features” to see it.")
        return
    st.warning(
        verbatim(
            "Choosing features on all patients and then cross-validating lets the test patients vote, so even shuffled"
            " outcomes seem predictable. The grid selects inside each fold. Report only the grid."
        ),
        title="A demonstration of a mistake, not a result",
    )
    chart(charts.demonstration(rows, CompareSettings.model_validate(result.settings)), "demonstration")
    shown = rows.assign(feature_set=rows.feature_set.map(set_label)).drop(columns="note")
    short_table(shown.rename(columns=in_words))
