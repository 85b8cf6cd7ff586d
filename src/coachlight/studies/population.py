"""Who counts in a study, and what may be known about them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.cohort.giveaways import find_giveaways
from coachlight.cohort.settings import Outcome
from coachlight.cohort.variables import spelled, variable
from coachlight.errors import InputError
from coachlight.features.tables import moments_at
from coachlight.features.timeline import Moments
from coachlight.risk.cases import is_lost, is_open
from coachlight.studies.result import StudyResult
from coachlight.studies.settings import PatientFilter, StudySettings

PER_CLASS = 10
_STILL_OPEN, _MOST = "Still open", 0.75
Own = TypeVar("Own", bound=StudySettings)
More = ParamSpec("More")
Run = Callable[Concatenate[Cohort, Own, More], StudyResult]


class CannotStudy(InputError):
    """The data are in order, but too thin for this study. `or_sentence` makes it the study's result."""


def or_sentence(name: str) -> Callable[[Run[Own, More]], Run[Own, More]]:
    """Decorates a study's `run`, so that `CannotStudy` gives a result with one sentence and no tables."""

    def decorate(run: Run[Own, More]) -> Run[Own, More]:
        @wraps(run)
        def guarded(cohort: Cohort, settings: Own, /, *more: More.args, **named: More.kwargs) -> StudyResult:
            try:
                return run(cohort, settings, *more, **named)
            except CannotStudy as reason:
                return StudyResult(name, settings.model_dump(mode="json"), (str(reason),))

        return guarded

    return decorate


@dataclass(frozen=True)
class Cases:
    """One case per patient, in the order of their ids."""

    cohort: Cohort
    """With only the cases' rows up to their moment, no score that decides the outcome and no giveaway column.
    Patients keep their positions."""
    moments: Moments
    label: np.ndarray
    """1 is the bad outcome. NaN only where unknown outcomes were asked for."""
    lost: np.ndarray
    excluded_columns: dict[str, str]
    flow: pd.DataFrame
    """How many patients are left after each step of the selection."""

    def __len__(self) -> int:
        return len(self.label)

    @property
    def ids(self) -> pd.Index:
        return self.cohort.patients.index[self.moments.patient]

    @property
    def programme(self) -> np.ndarray:
        return self.cohort.patients.programme.to_numpy(dtype=str)[self.moments.patient]

    def describe(self, settings: StudySettings) -> tuple[str, ...]:
        """Sentences on who took part and what was left out."""
        among, known = settings.patients.describe(), np.isfinite(self.label).sum()
        events = f"{np.nansum(self.label):,.0f} of {known:,} with a known outcome had {settings.outcome}"
        return (
            f"{len(self):,} patients {settings.when}{f' ({among})' if among else ''}"
            + (f"; {events}." if known else "."),
            *([f"{self.lost.sum():,} of the {len(self):,} had long been silent by then."] if self.lost.any() else []),
            *self._decided_early(),
            *(f"The column {name} is left out: {why}." for name, why in self.excluded_columns.items()),
        )

    def _decided_early(self) -> list[str]:
        """In a short trial, the usual week leaves few but those who dropped out."""
        before = self.flow.patients.shift()
        return [
            f"{before[step.Index] - step.patients:,.0f} of {before[step.Index]:,.0f} patients are left out, because by "
            "then their outcome was decided or their programme over. An earlier week keeps more."
            for step in self.flow[self.flow.step.str.startswith(_STILL_OPEN)].itertuples()
            if step.patients < _MOST * before[step.Index]
        ]


def select_cases(cohort: Cohort, settings: StudySettings, *, needs_outcome: bool = True) -> Cases:
    """The open cases among the filtered patients who had their full time. Raises `CannotStudy` with too few.

    Without `needs_outcome`, everyone still in the programme counts, whether their outcome is unknown or decided.
    """
    outcome, patients = settings.outcome, cohort.patients
    label, chosen = cohort.outcomes[outcome].label.to_numpy(), matching(cohort, settings.patients)
    seen, moments = _at_the_time(cohort, settings)

    def among_all(holds: np.ndarray) -> np.ndarray:
        return np.isin(np.arange(len(cohort)), moments.patient[holds])

    steps = {"In the export": np.ones(len(cohort), bool), "Pass the filter": chosen}
    steps["Had their full time"] = patients.had_full_time.to_numpy()
    if needs_outcome:
        steps[f"With a known {outcome} outcome"] = ~np.isnan(label)
        # The programme's last week can be studied too: its cases are those that were open as the last day began.
        is_last = moments.day == patients.last_day.to_numpy()[moments.patient]
        eve = Moments(moments.patient, moments.day - is_last)
        steps[f"{_STILL_OPEN} {settings.when}"] = among_all(is_open(cohort, outcome, eve))
    else:
        has_left = patients.end_day.to_numpy()[moments.patient] <= moments.day
        steps[f"Still in the programme {settings.when}"] = among_all(~has_left)
    if not settings.with_lost:
        steps["Not lost"] = ~among_all(is_lost(seen, moments))
    left = np.logical_and.accumulate(list(steps.values()))
    flow = pd.DataFrame({"step": list(steps), "patients": left.sum(axis=1)})
    moments = moments[left[-1][moments.patient]]
    _refuse_too_few(label[moments.patient], flow, settings, needs_outcome)

    return _cases(seen, moments, outcome, find_giveaways(cohort), flow)


def follow(cohort: Cohort, cases: Cases, later: StudySettings) -> Cases:
    """The same patients at a later time, open or not. That describes them, but is no ground for a prediction."""
    seen, moments = _at_the_time(cohort, later)
    moments = moments[np.isin(moments.patient, cases.moments.patient)]
    return _cases(seen, moments, later.outcome, cases.excluded_columns, cases.flow)


def _at_the_time(cohort: Cohort, settings: StudySettings) -> tuple[Cohort, Moments]:
    try:
        seen, moments = moments_at(cohort, settings.week if settings.module is None else None, settings.module)
    except InputError as error:
        raise CannotStudy(error.cause) from None
    return seen, moments[cohort.patients.index[moments.patient].argsort()]


def _cases(seen: Cohort, moments: Moments, outcome: Outcome, excluded: dict[str, str], flow: pd.DataFrame) -> Cases:
    label, lost = seen.outcomes[outcome].label.to_numpy()[moments.patient], is_lost(seen, moments)
    seen = seen.withholding(outcome).up_to(moments.patient, moments.day)
    seen = replace(seen, baseline=seen.baseline.drop(columns=list(excluded)))
    return Cases(seen, moments, label, lost, excluded, flow)


def _refuse_too_few(label: np.ndarray, flow: pd.DataFrame, settings: StudySettings, needs_outcome: bool) -> None:
    if len(label) < 2 * PER_CLASS:
        step, count = flow[flow.patients < 2 * PER_CLASS].iloc[0]
        raise CannotStudy(
            f"Too few patients for this study: {count} at the step “{step}”, and it takes at least {2 * PER_CLASS}."
        )
    events = int(np.nansum(label))
    if needs_outcome and min(events, len(label) - events) < PER_CLASS:
        raise CannotStudy(
            f"Too few patients for this study: {settings.when}, {events:,} had {settings.outcome} and "
            f"{len(label) - events:,} did not, and it takes at least {PER_CLASS} of each."
        )


def matching(cohort: Cohort, wanted: PatientFilter) -> np.ndarray:
    """Whether each patient passes the filter."""
    passes = np.ones(len(cohort), bool)
    for name, levels in wanted.keep.items():
        passes &= _is_one_of(variable(cohort, name), levels)
    for name, levels in wanted.drop.items():
        passes &= ~_is_one_of(variable(cohort, name), levels)
    for name, own in wanted.ranges.items():
        values = variable(cohort, name)
        if not pd.api.types.is_numeric_dtype(values):
            raise InputError("The filter gives a range, but this variable holds no numbers.", column=name)
        low, high = -np.inf if own.low is None else own.low, np.inf if own.high is None else own.high
        passes &= values.between(low, high).to_numpy()
    return passes


def _is_one_of(values: pd.Series, levels: tuple[str | float, ...]) -> np.ndarray:
    numeric, found = pd.api.types.is_numeric_dtype(values), np.zeros(len(values), bool)
    for level in levels:
        text = spelled(level)
        own = values == pd.to_numeric(level, errors="coerce") if numeric else values == text
        # A typing slip must not leave a control arm in.
        if not own.any():
            raise InputError(f"The filter names '{text}', which no patient has.", column=str(values.name))
        found |= own.to_numpy()
    return found
