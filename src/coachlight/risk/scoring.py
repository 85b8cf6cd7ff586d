"""The main job: both outcomes' models, and a row per active patient and outcome."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.cohort.settings import OUTCOMES, Outcome
from coachlight.features.content import Content
from coachlight.features.timeline import Moments
from coachlight.features.writing import Writing, read_writing
from coachlight.progress import Progress, part_of, silently
from coachlight.risk.cases import NoModel
from coachlight.risk.model import RiskModel
from coachlight.risk.signs import SIGNS, find_signs
from coachlight.risk.training import fit


@dataclass(frozen=True)
class Models:
    content: Content
    by_outcome: dict[Outcome, RiskModel]
    why_none: dict[Outcome, str]


def fit_both(cohort: Cohort, writing: Writing, progress: Progress = silently) -> Models:
    progress(0, "Finding topics")
    models = Models(Content.fit(writing, cohort.settings.topics), {}, {})
    for done, outcome in enumerate(OUTCOMES):
        progress(0.2 + 0.4 * done, f"Learning and checking the {outcome} model")
        try:
            models.by_outcome[outcome] = fit(cohort, outcome, writing, models.content)
        except NoModel as reason:
            models.why_none[outcome] = str(reason)
    return models


def score(cohort: Cohort, progress: Progress = silently) -> pd.DataFrame:
    """`risk` is NaN wherever the dashboard shows none. Then `note` says why, and `reasons` holds the signs."""
    patient = np.flatnonzero(cohort.patients.status == "active")
    active = cohort.patients.iloc[patient]
    today = Moments(patient, active.observed.to_numpy(dtype=int))
    progress(0, "Measuring the text")
    writing = read_writing(cohort, part_of(progress, 0.05, 0.3))
    models = fit_both(cohort, writing, part_of(progress, 0.3, 0.9))

    progress(0.9, "Explaining each risk")
    signs = ["; ".join(filter(None, own)) for own in find_signs(cohort).loc[active.index, list(SIGNS)].to_numpy()]
    blank = {"day": today.day, "risk": np.nan, "verdict": "none", "lost": active.lost.astype(int), "reasons": signs}
    tables = []
    for outcome in OUTCOMES:
        table = pd.DataFrame({"outcome": outcome, **blank, "signs": signs, "note": models.why_none.get(outcome, "")})
        if model := models.by_outcome.get(outcome):
            table["verdict"] = [model.quality(day // 7).verdict for day in today.day]
            table["note"] = model.why_no_risk(cohort, today)
            shown = (table.note == "").to_numpy()
            if shown.any():
                explained = model.explain_all(cohort, writing, today[shown])
                table.loc[shown, "risk"] = explained.cases.risk.round(4)
                table.loc[shown, "reasons"] = [
                    "; ".join(explained.reasons(id, model.topics)) for id in table.index[shown]
                ]
        tables.append(table.reset_index())
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)
