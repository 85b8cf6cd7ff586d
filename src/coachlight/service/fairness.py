"""How the model in use serves each group of patients."""

import pandas as pd

from coachlight.cohort.settings import Outcome
from coachlight.risk.fairness import Fairness, fairness, grouping, groupings
from coachlight.service.desk import Desk
from coachlight.service.remembering import remembered
from coachlight.service.results import Results


def variables(desk: Desk) -> list[str]:
    return _variables(desk.results("lead", "researcher"))


def by_group(desk: Desk, outcome: Outcome, week: int | None, name: str, threshold: float) -> Fairness:
    """In one week or, with none, in all that show risks."""
    results, view = desk.results("lead", "researcher"), (outcome, week, name)
    known = _known(results)
    if view not in known:
        known[view] = fairness(_cases(results, outcome, week), _groups(results, name), threshold)
    if known[view].threshold == threshold:
        return known[view]
    return known[view].at(_cases(results, outcome, week), _groups(results, name), threshold)


@remembered
def _variables(results: Results) -> list[str]:
    return groupings(results.cohort, results.summary.excluded_columns)


@remembered
def _known(results: Results) -> dict[tuple[Outcome, int | None, str], Fairness]:
    """Room for each view once it has been asked for."""
    return {}


@remembered
def _cases(results: Results, outcome: Outcome, week: int | None) -> pd.DataFrame:
    """With positions for ids, which are far quicker to group by."""
    cases = results.model.validations[outcome].cases(week)
    number, ids = cases.patient_id.factorize()
    return cases[["week", "label", "risk"]].assign(patient_id=results.cohort.patients.index.get_indexer(ids)[number])


@remembered
def _groups(results: Results, name: str) -> pd.Series:
    return grouping(results.cohort, name).reset_index(drop=True)
