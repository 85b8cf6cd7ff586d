"""How the model in use serves each group of patients."""

from dataclasses import replace

import numpy as np
import pandas as pd

from coachlight.cohort.settings import Outcome
from coachlight.learning.proportions import share_of_rows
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
    return _at(known[view], _cases(results, outcome, week), _groups(results, name), threshold)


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


def _at(found: Fairness, cases: pd.DataFrame, groups: pd.Series, threshold: float) -> Fairness:
    """Only who is flagged depends on the threshold. The AUC's bootstrap, which takes nearly all the time, does not."""
    patient, label, flagged = cases.patient_id.to_numpy(), cases.label.to_numpy(), cases.risk.to_numpy() >= threshold
    rows, events, flags, caught = (
        np.bincount(patient, weights, len(groups)) for weights in (None, label, flagged, flagged * label)
    )
    table, members = found.groups.copy(), groups.groupby(groups.where(rows > 0)).indices
    for measure, hits, among in (("flag_rate", flags, rows), ("recall", caught, events)):
        if (known := table[measure].notna()).any():
            shares = [share_of_rows(hits[members[name]], among[members[name]]) for name in table.group[known]]
            table.loc[known, [measure, f"{measure}_low", f"{measure}_high"]] = shares
    return replace(found, threshold=threshold, groups=table)
