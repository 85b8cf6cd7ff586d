"""Check an export's tables against each other and assemble the Cohort."""

from dataclasses import replace

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort, own_rows
from coachlight.cohort.days import DAY, export_day, place_rows, refuse_first
from coachlight.cohort.export import COLUMNS, EVENT_TABLES, Export
from coachlight.cohort.mapping import column_name
from coachlight.cohort.outcomes import Records, derive_outcomes
from coachlight.cohort.reading.read import read_export
from coachlight.cohort.reading.sources import Source
from coachlight.cohort.scores import add_totals, at_occasion
from coachlight.cohort.settings import OUTCOMES, SETTINGS_FILE, Settings
from coachlight.cohort.states import settle_silence, settle_status, stated_finished
from coachlight.errors import InputError

_KEPT = [
    *("programme", "coach", "language", "start_date", "last_day", "lost_after_days", "answer_within_days"),
    *("observed", "end_day", "status", "last_seen", "silence", "lost", "overdue", "had_full_time"),
]


def read(source: Source, settings: Settings | None = None) -> Cohort:
    """A folder, a zip or a workbook as a cohort. `settings` replaces the programme.toml beside the tables."""
    return build_cohort(read_export(source, settings))


def build_cohort(export: Export) -> Cohort:
    return with_outcomes(*without_outcomes(export), export.settings)


def with_outcomes(cohort: Cohort, records: Records, settings: Settings) -> Cohort:
    """The quick half, which a change to an outcome's rule needs alone."""
    _refuse_borrowed_baseline(settings, cohort.baseline)
    notes = (*cohort.notes, *_idle_settings(records, settings))
    return replace(cohort, settings=settings, outcomes=derive_outcomes(records, settings), notes=notes)


def without_outcomes(export: Export) -> tuple[Cohort, Records]:
    """The slow half: each row on its day and each patient in their state. Also gives what the rules look at."""
    if export.table("patients").empty:
        raise InputError("There is no patients table. It needs at least a patient_id column and a row per patient.")
    settings, notes = export.settings, list(export.notes)
    listed = export.table("patients").set_index("patient_id", drop=False)
    patients = _with_rules(listed[list(COLUMNS["patients"])], settings)
    baseline = listed.drop(columns=list(COLUMNS["patients"]))
    tables = {name: place_rows(export.table(name), patients) for name in EVENT_TABLES}

    today = export_day(list(tables.values()), settings, _needs_export_day_until(patients))
    patients = settle_status(patients, today)
    tables = {name: _up_to_export(name, table, patients, today, notes) for name, table in tables.items()}
    for programme in patients.programme.unique():
        members = np.flatnonzero(patients.programme == programme)
        tables["scores"] = add_totals(tables["scores"], settings.rules(programme), members)

    own = own_rows(*tables.values())
    patients = settle_silence(patients, own, has_events=not own.empty)
    latest = pd.concat([table.time for table in tables.values()]).max()
    cohort = Cohort(
        settings=settings,
        patients=patients[_KEPT],
        baseline=baseline,
        outcomes={},
        export_date=None if pd.isna(today) else today.date(),
        word_lists=export.word_lists,
        notes=tuple(notes),
        **tables,
    )
    return cohort, Records(patients, baseline, tables["scores"], tables["activity"], own, latest)


def _with_rules(patients: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    programme = patients.programme.fillna("")
    rules = {name: settings.rules(name) for name in programme.unique()}
    by_programme = pd.DataFrame(
        {
            "last_day": [7 * own.weeks for own in rules.values()],
            "lost_after_days": [own.lost_after_days for own in rules.values()],
            "answer_within_days": [own.answer_within_days for own in rules.values()],
            "all_finished": [own.all_finished for own in rules.values()],
            "derives": [bool(own.dropout or own.failure) for own in rules.values()],
        },
        index=list(rules),
    )
    language = patients.language.fillna(programme.map({name: own.language for name, own in rules.items()}))
    return patients.assign(
        programme=programme,
        coach=patients.coach.fillna(""),
        language=language.astype("str").str.lower(),
        start_date=patients.start_date.dt.normalize(),
        **by_programme.loc[programme].set_axis(patients.index),
    )


def _refuse_borrowed_baseline(settings: Settings, baseline: pd.DataFrame) -> None:
    """One questionnaire's first score is no baseline for another's last."""
    general = settings.failure
    if not (general and general.measure and column_name(general.baseline or "") in baseline):
        return
    for name, overrides in settings.programmes.items():
        own = overrides.get("failure", {})
        if own.get("measure", general.measure) != general.measure and "baseline" not in own:
            raise InputError(
                f"The programme '{name}' measures failure by '{own['measure']}', but would take its baseline from the "
                f"column '{general.baseline}', which is for '{general.measure}'. Give it a baseline of its own.",
                file=SETTINGS_FILE,
            )


def _needs_export_day_until(patients: pd.DataFrame) -> pd.Timestamp:
    derived = patients.derives & patients[list(OUTCOMES)].isna().any(axis=1) & ~patients.all_finished
    depends = patients[patients.days_observed.isna() & (~stated_finished(patients) | derived)]
    ends = depends.start_date + pd.to_timedelta(depends.last_day, unit="D")
    # Someone stated to be active is silent up to the export day, however late that is.
    return ends.mask(depends.status == "active", depends.start_date + 36_500 * DAY).max()


def _up_to_export(
    name: str, table: pd.DataFrame, patients: pd.DataFrame, today: pd.Timestamp, notes: list[str]
) -> pd.DataFrame:
    active = (patients.status == "active").to_numpy()[table.patient]
    refuse_first(
        table[active & table.by_module],
        "module",
        "Patient {id} is active, so this row needs a time, day or week. A module alone does for a closed trial.",
    )
    if table.by_module.any():
        notes.append(f"Rows of {name} with only a module, where module M counts as week M: {table.by_module.sum():,}.")
    late = (table.time.dt.normalize() > today) | (active & (table.day > patients.observed.to_numpy()[table.patient]))
    if late.any():
        notes.append(
            f"Rows of {name} that lie after the export date or days_observed, and are not used: {late.sum():,}."
        )
        return table[~late]
    return table


def _idle_settings(records: Records, settings: Settings) -> list[str]:
    """A setting that matches nothing is usually a typing slip, and leaves an outcome unknown."""
    programmes, scores = list(records.patients.programme.unique()), records.scores
    unused = [name for name in settings.programmes if name not in programmes]
    notes = [f"No patient is in the programme '{name}' of the settings." for name in unused]
    for rules in map(settings.rules, programmes):
        dropout, failure = rules.dropout, rules.failure
        if dropout and dropout.min_modules and not (records.activity.event == "module_done").any():
            notes.append("The dropout rule counts modules, but activity has no module_done event.")
        if failure and failure.measure and not (scores.measure == failure.measure).any():
            notes.append(f"The failure rule needs the measure '{failure.measure}', which is not in scores.")
        occasions = [dropout and dropout.missing != "any" and dropout.missing, failure and failure.occasion]
        occasions.append(failure and column_name(failure.baseline or "") not in records.baseline and failure.baseline)
        notes += [
            f"A rule names the occasion '{occasion}', which no score has."
            for occasion in occasions
            if isinstance(occasion, str) and not at_occasion(scores, occasion).any()
        ]
    return list(dict.fromkeys(notes))
