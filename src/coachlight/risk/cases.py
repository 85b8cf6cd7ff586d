"""Which patients count on which days: for training, for validation and today."""

from dataclasses import dataclass

import numpy as np

from coachlight.cohort.cohort import Cohort
from coachlight.cohort.settings import Outcome
from coachlight.errors import InputError
from coachlight.features.timeline import Moments, silence
from coachlight.learning.folds import FOLDS

_SNAPSHOTS = 12
_ENOUGH_SNAPSHOTS = 100_000  # in all; a very large cohort gives fewer per patient
_KNOTS = 7


class NoModel(InputError):
    """The cohort cannot teach a model this outcome."""


class TooFew(NoModel):
    """Nothing is wrong with the data; there are not enough of them yet."""

    def __init__(self, outcome: Outcome, events: int, others: int) -> None:
        self.events, self.others = events, others
        super().__init__(
            f"Too few patients have had their full time to learn {outcome} from: {events} with it and {others} "
            "without. Risks need at least 10 of each, and usually hundreds."
        )


@dataclass(frozen=True)
class Schedule:
    training: Moments
    validation: Moments
    step: np.ndarray
    """The week of each validation moment."""
    knots: np.ndarray
    """The days between which intercepts and slopes run straight. One knot makes a model that ignores the day."""


def is_open(cohort: Cohort, outcome: Outcome, moments: Moments) -> np.ndarray:
    """Still in the programme, with this outcome undecided."""
    patients = cohort.patients
    closed = np.fmin(np.fmin(patients.end_day, patients.last_day), cohort.outcomes[outcome].closed_day)
    return moments.day < closed.to_numpy()[moments.patient]


def is_lost(cohort: Cohort, moments: Moments) -> np.ndarray:
    own_rows = cohort.own_rows
    limit = cohort.patients.lost_after_days.to_numpy()[moments.patient]
    return (silence(own_rows, moments) >= limit) & (not own_rows.empty)


def every_week(cohort: Cohort, patients: np.ndarray) -> Moments:
    days = np.arange(0, cohort.patients.last_day.max(), 7)
    return Moments(np.repeat(patients, len(days)), np.tile(days, len(patients)))


def plan(cohort: Cohort, outcome: Outcome, on_day: np.ndarray | None = None) -> Schedule:
    """Snapshots through the programme, or only `on_day`, which gives each patient's one day or NaN."""
    patients = _trainable(cohort, outcome)
    if on_day is None and _is_static(cohort, patients):
        on_day = np.zeros(len(cohort))
    if on_day is not None:
        patients = patients[~np.isnan(on_day[patients])]
        only = _open(cohort, outcome, Moments(patients, on_day[patients].astype(int)))
        schedule = Schedule(only, only, np.zeros(len(only), int), np.zeros(1))
    else:
        weekly, last = _open(cohort, outcome, every_week(cohort, patients)), cohort.patients.last_day.max() - 1
        # Day 0, then a random day of each stretch: a coach looks on any weekday, not only at whole weeks.
        stretches = min(_SNAPSHOTS, (last + 1) // 7, max(_ENOUGH_SNAPSHOTS // max(len(patients), 1), 2))
        edges = np.linspace(0, last, stretches + 1).round().astype(int)
        days = np.random.default_rng(0).integers([0, *edges[:-1] + 1], edges + 1, size=(len(patients), len(edges)))
        snapshots = _open(cohort, outcome, Moments(np.repeat(patients, len(edges)), days.ravel()))
        schedule = Schedule(snapshots, weekly, weekly.day // 7, np.linspace(0, last, _KNOTS))
    _refuse_too_few(cohort.outcomes[outcome].label.to_numpy()[np.unique(schedule.training.patient)], outcome)
    return schedule


def _trainable(cohort: Cohort, outcome: Outcome) -> np.ndarray:
    """Early leavers finish first, so only those who had their full time give the true rate. In the order of ids."""
    label = cohort.outcomes[outcome].label
    if label.isna().all():
        raise NoModel(
            f"No patient has a known {outcome} outcome. Add a {outcome} column to the patients, or a rule for "
            f"{outcome} to the settings, once some have finished."
        )
    patients = np.flatnonzero(label.notna() & cohort.patients.had_full_time)
    return patients[cohort.patients.index[patients].argsort()]


def _is_static(cohort: Cohort, patients: np.ndarray) -> bool:
    own_rows = cohort.own_rows
    later = np.isin(patients, own_rows.patient[own_rows.day > 0])
    return not later.any() and not (cohort.patients.end_day < cohort.patients.last_day).iloc[patients].any()


def _open(cohort: Cohort, outcome: Outcome, moments: Moments) -> Moments:
    return moments[is_open(cohort, outcome, moments)]


def _refuse_too_few(label: np.ndarray, outcome: Outcome) -> None:
    events, others = int(label.sum()), int((1 - label).sum())
    if len(label) and not (events and others):
        raise NoModel(
            f"There is only one outcome class: all {len(label):,} patients who had their full time have "
            f"{outcome} = {int(events > 0)}. A model needs patients with and without {outcome}."
        )
    if min(events, others) < FOLDS:
        raise TooFew(outcome, events, others)
