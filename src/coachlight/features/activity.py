"""How much, when and how lately a patient uses the programme (Zantvoort et al. 2024)."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.cohort.outcomes import modules_done
from coachlight.features.feature import Columns, Feature, Unit, quoted
from coachlight.features.timeline import Moments, Timeline, silence
from coachlight.features.writing import Writing
from coachlight.text.tokens import ratio

SILENCE = "days_silent"
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DAY_PARTS = {"night": "at night", "morning": "in the morning", "day": "in the afternoon", "evening": "in the evening"}
_KNOWN_EVENTS = {"login": "Logins", "page": "Pages opened"}
_OTHER_EVENTS = 10


@dataclass(frozen=True)
class Activity:
    events: tuple[str, ...]

    @classmethod
    def fit(cls, cohort: Cohort) -> "Activity":
        users = cohort.activity.groupby("event").patient.nunique().drop("module_done", errors="ignore")
        commonest = users.sort_values(ascending=False, kind="stable").index[:_OTHER_EVENTS]
        return cls(tuple(sorted({*commonest, *_KNOWN_EVENTS.keys() & set(users.index)})))

    def transform(self, cohort: Cohort, writing: Writing, moments: Moments) -> Columns:
        own, log = cohort.own_rows, cohort.activity
        quiet = Feature(SILENCE, "Activity", "Days of silence", "No activity for {value}", "Active lately", "days")
        yield quiet, silence(own, moments)
        yield _amount("days_in_programme", "Days in the programme"), moments.day

        days = own.drop_duplicates(["patient", "day"])
        yield _amount("days_active", "Days active", subject="use"), Timeline(days, moments).count
        for span in (7, 14):
            lately = Timeline(days, moments, since=moments.last_days(span)).count
            said = f"Active on {{value}} of the last {span} days (others: {{usual}})"
            label = f"Days active in the last {span}"
            yield Feature(f"days_active_last_{span}", "Activity", label, said, said, subject="use lately"), lately

        logged = Timeline(log, moments)
        yield _amount("minutes", "Time spent", "minutes", subject="use"), logged.total(log.seconds) / 60
        for event in self.events:
            label = _KNOWN_EVENTS.get(event, f"Times that {quoted(event)} was logged")
            yield _amount(f"events_{event}", label, subject="use"), logged.total(log.event == event)
        yield from _modules(log, moments)
        yield from _habits(own, cohort.patients.start_date, moments)


def _amount(name: str, label: str, unit: Unit = "number", subject: str = "") -> Feature:
    said = f"{label}: {{value}} (others: {{usual}})"
    return Feature(name, "Activity", label, said, said, unit, subject)


def _modules(log: pd.DataFrame, moments: Moments) -> Columns:
    done = modules_done(log)
    seen = Timeline(done, moments)
    latest, about = seen.last(done.day), partial(_amount, subject="modules")
    yield about("modules_done", "Modules done"), seen.count
    yield about("days_per_module", "Time per module", "days"), ratio(latest - max(moments.since, 0), seen.count)
    stuck, recent = "No module finished for {value}", "Finished a module lately"
    feature = Feature("days_since_module", "Activity", "Days since a module", stuck, recent, "days", "modules")
    yield feature, moments.day - np.fmax(latest, 0)


def _habits(own: pd.DataFrame, start_dates: pd.Series, moments: Moments) -> Columns:
    weekday = (start_dates.dt.day_of_week.to_numpy()[own.patient] + own.day.to_numpy()) % 7
    # Exactly midnight is a date without a time of day.
    day_part = (own.time.dt.hour // 6).where(own.time != own.time.dt.normalize()).to_numpy(dtype=float)
    weekdays = {name.lower(): f"on {name}s" for name in _WEEKDAYS}
    seen = Timeline(own, moments)
    for slot, phrases, subject in ((weekday, weekdays, "weekdays"), (day_part, _DAY_PARTS, "time of day")):
        counts = seen.total(slot[:, None] == np.arange(len(phrases)))
        shares = ratio(counts, counts.sum(axis=1, keepdims=True))
        for (name, when), share in zip(phrases.items(), shares.T, strict=True):
            often, seldom = f"More often active {when} than others", f"Seldom active {when}"
            yield Feature(f"share_{name}", "Habits", f"Activity {when}", often, seldom, "share", subject), share
