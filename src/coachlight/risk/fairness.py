"""Whether the model serves some groups of patients worse than others. Quick enough for a click."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.cohort.giveaways import find_giveaways
from coachlight.cohort.variables import spelled, variable, variables
from coachlight.errors import InputError
from coachlight.learning.proportions import Z, mean_and_error, share_of_rows
from coachlight.learning.within import as_is_and_resampled, aucs_within, with_interval

SMALLEST_GROUP = 10
MEASURES = {
    "auc": "AUC",
    "calibration": "observed less predicted rate",
    "flag_rate": "share flagged",
    "recall": "recall",
}
NOT_GIVEN = "Not given"
_PER_CLASS, _RESAMPLES, _LEVELS = 5, 300, 8
_AGE = re.compile(r"(age|alter|leeftijd|ålder|alder)(_(years|at_\w+))?")
_AGE_BANDS = {"Under 25": 25, "25 to 34": 35, "35 to 49": 50, "50 to 64": 65, "65 and over": np.inf}
_ENDS, _UNKNOWN = ("", "_low", "_high"), (np.nan,) * 3
_COLUMNS = ["group", "patients", "rows", "predicted", "observed"]
_COLUMNS += [f"{measure}{end}" for measure in ("auc", "calibration") for end in _ENDS]
_BY_THRESHOLD = [f"{measure}{end}" for measure in ("flag_rate", "recall") for end in _ENDS]


@dataclass(frozen=True)
class Fairness:
    by: str
    threshold: float
    groups: pd.DataFrame
    """A row per group: patients, rows, the mean predicted and observed rate, and each of `MEASURES` with its `_low`
    and `_high`. AUC and recall are NaN where fewer than 5 patients are there to tell."""
    hidden: int
    """How many groups are too small to show."""

    def at(self, cases: pd.DataFrame, groups: pd.Series, threshold: float) -> "Fairness":
        """The same cases and groups under another threshold, without the AUC's bootstrap, which takes the time."""
        if not 0 <= threshold <= 1:
            raise InputError(f"A threshold lies between 0 and 1, such as 0.4; {threshold} does not.")
        (patient, ids), label, flagged = pd.factorize(cases.patient_id), cases.label, cases.risk >= threshold
        rows, events, flags, caught = (np.bincount(patient, each) for each in (None, label, flagged, flagged * label))
        places = {str(name): own for name, own in ids.to_series().groupby(groups.reindex(ids).array).indices.items()}
        shares = []
        for own in (places[name] for name in self.groups.group):
            can_tell = np.count_nonzero(events[own]) >= _PER_CLASS
            recall = share_of_rows(caught[own], events[own]) if can_tell else _UNKNOWN
            shares.append([*share_of_rows(flags[own], rows[own]), *recall])
        table = self.groups.assign(**pd.DataFrame(shares, columns=_BY_THRESHOLD))
        return replace(self, threshold=threshold, groups=table)

    @property
    def differences(self) -> list[str]:
        """Those whose intervals do not overlap. A different flag rate is no fault: the outcome may differ too."""
        groups, found = self.groups.set_index("group"), []
        for measure, spell in (("auc", "{:.2f}".format), ("recall", "{:.0%}".format)):
            known = groups.dropna(subset=measure)
            if len(known) and known[f"{measure}_high"].min() < known[f"{measure}_low"].max():
                worst, best = known[f"{measure}_high"].idxmin(), known[f"{measure}_low"].idxmax()
                found.append(
                    f"The {MEASURES[measure]} is lower for {worst} ({spell(known[measure][worst])}) "
                    f"than for {best} ({spell(known[measure][best])})."
                )
        for name, own in groups[(groups.calibration_low > 0) | (groups.calibration_high < 0)].iterrows():
            found.append(
                f"Risks run too {'low' if own.calibration > 0 else 'high'} for {name}: "
                f"{own.predicted:.1%} predicted, {own.observed:.1%} observed."
            )
        return found if len(groups) > 1 else []

    @property
    def sentences(self) -> tuple[str, ...]:
        found = self.differences or ["No clear difference in AUC, calibration or recall. Wide intervals can hide one."]
        if len(self.groups) < 2:
            found = [f"There are not two groups of {SMALLEST_GROUP} or more patients to compare."]
        if self.hidden:
            some = "1 group" if self.hidden == 1 else f"{self.hidden:,} groups"
            found.append(f"Not shown: {some} of fewer than {SMALLEST_GROUP} patients.")
        return tuple(found)

    def for_reading(self) -> pd.DataFrame:
        """Each measure with its interval, as text."""
        table = self.groups[["group", "patients"]].rename(columns=str.title)
        for (measure, name), form in zip(MEASURES.items(), (".2f", "+.1%", ".0%", ".0%"), strict=True):
            table[name[0].upper() + name[1:]] = [
                "–" if np.isnan(value) else f"{value:{form}} ({low:{form}} to {high:{form}})"
                for value, low, high in self.groups[[measure, f"{measure}_low", f"{measure}_high"]].to_numpy()
            ]
        return table


def groupings(cohort: Cohort, giveaways: Iterable[str] | None = None) -> list[str]:
    """The variables that split the patients: gender, age and programme first. Known giveaways save looking for them."""
    known = variables(cohort).drop(columns=list(find_giveaways(cohort) if giveaways is None else giveaways))
    names = [name for name in known if _grouped(known[name]).value_counts().ge(SMALLEST_GROUP).sum() > 1]
    return sorted(names, key=lambda name: (name not in ("gender", "sex"), not _AGE.match(name), name != "programme"))


def grouping(cohort: Cohort, name: str) -> pd.Series:
    """Each patient's group, as ordered categories: ages in bands, other numbers in quarters, else as they are."""
    return _grouped(variable(cohort, name))


def is_quartered(cohort: Cohort, name: str) -> bool:
    return _is_continuous(variable(cohort, name)) and not _AGE.fullmatch(name)


def _is_continuous(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values) and values.nunique() > _LEVELS


def _grouped(values: pd.Series) -> pd.Series:
    if not _is_continuous(values):
        groups = values.astype("category").cat.rename_categories(spelled)
    elif _AGE.fullmatch(str(values.name)):
        groups = pd.cut(values, [-np.inf, *_AGE_BANDS.values()], right=False, labels=list(_AGE_BANDS))
    else:
        cuts = values.quantile([0.25, 0.5, 0.75], interpolation="lower").astype(float).unique()
        ends = [f"{cut:g}" for cut in cuts]
        between = [f"Over {low} to {high}" for low, high in pairwise(ends)]
        labels = [f"Up to {ends[0]}", *between, f"Over {ends[-1]}"]
        groups = pd.cut(values, [-np.inf, *cuts, np.inf], labels=labels)
    return groups.cat.set_categories(groups.cat.categories.union([NOT_GIVEN], sort=False)).fillna(NOT_GIVEN)


def fairness(cases: pd.DataFrame, groups: pd.Series, threshold: float) -> Fairness:
    """Takes `Validation.cases()` and a group per patient_id. A patient is flagged from `threshold` up."""
    rows, hidden = [], 0
    for name, own in cases.groupby(groups.reindex(cases.patient_id).array):
        if own.patient_id.nunique() < SMALLEST_GROUP:
            hidden += 1
        else:
            rows.append([str(name), *_figures(own)])
    found = Fairness(str(groups.name), threshold, pd.DataFrame(rows, columns=_COLUMNS), hidden)
    return found.at(cases, groups, threshold)


def _figures(cases: pd.DataFrame) -> list[float]:
    patient, _ = pd.factorize(cases.patient_id)
    label, risk = cases.label.to_numpy(), cases.risk.to_numpy()
    rows, events, expected = (np.bincount(patient, weights) for weights in (None, label, risk))
    with_outcome = np.count_nonzero(events)
    can_rank = min(with_outcome, len(rows) - with_outcome) >= _PER_CLASS
    gap, error = mean_and_error(events - expected, rows)
    # A small group in which nobody had the outcome would otherwise get a very narrow interval.
    _, low, high = share_of_rows(events, rows)
    gaps = (gap - Z * error, gap + Z * error) if can_rank else (low - risk.mean(), high - risk.mean())
    return [
        *(len(rows), len(cases), risk.mean(), label.mean()),
        *(_auc(label, risk, patient, cases.week.to_numpy()) if can_rank else _UNKNOWN),
        *(gap, *gaps),
    ]


def _auc(label: np.ndarray, risk: np.ndarray, patient: np.ndarray, week: np.ndarray) -> tuple[float, ...]:
    """Over pairs from the same week, since knowing the week is no skill. The interval resamples whole patients."""
    weights = as_is_and_resampled(patient.max() + 1, _RESAMPLES)
    return with_interval(aucs_within(label, risk, week, weights[patient]))
