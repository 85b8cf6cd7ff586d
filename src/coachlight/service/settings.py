"""Read the workspace's settings, try others on its patients, and save them."""

from dataclasses import dataclass, replace

import pandas as pd

from coachlight.cohort.export import COLUMNS
from coachlight.cohort.presets import Preset
from coachlight.cohort.reading.delimited import decode
from coachlight.cohort.reconcile import differences
from coachlight.cohort.settings import OUTCOMES, SETTINGS_FILE, Outcome, Settings
from coachlight.cohort.summary import Summary
from coachlight.errors import InputError
from coachlight.service import checking, counting
from coachlight.service.desk import Desk
from coachlight.service.results import Results
from coachlight.service.stored import RESULTS, stored
from coachlight.text.word_lists import read_word_list


@dataclass(frozen=True)
class Saved:
    """The settings in use, and the names in the data that a setting can refer to."""

    settings: Settings
    word_lists: dict[str, str]
    programmes: tuple[str, ...]
    measures: tuple[str, ...]
    occasions: tuple[str, ...]
    numeric_columns: tuple[str, ...]
    stated: dict[Outcome, int]
    """How many patients' outcomes the export states, so that no rule decides them."""


@dataclass(frozen=True)
class Trial:
    """What saving would do."""

    count: counting.Count
    by_programme: pd.DataFrame
    moved: dict[Outcome, int]
    """How many finished patients get another label than they have now."""
    warnings: tuple[str, ...]
    """Such as a rule that matches nothing. What reading the files had to say is not among them."""
    changed: tuple[str, ...]
    retrains: bool


def saved(desk: Desk) -> Saved:
    export = counting.without_text(desk.workspace.folder, _snapshot(desk))
    patients, scores = export.table("patients"), export.table("scores")
    baseline = patients.drop(columns=list(COLUMNS["patients"]))
    return Saved(
        settings=export.settings,
        word_lists=export.word_lists,
        programmes=_names(patients.programme),
        measures=_names(scores.measure),
        occasions=_names(scores.occasion),
        numeric_columns=tuple(baseline.select_dtypes("number")),
        stated={outcome: int(patients[outcome].count()) for outcome in OUTCOMES},
    )


def in_use(desk: Desk) -> Settings:
    return desk.workspace.imports.settings(_snapshot(desk))


def summary(desk: Desk) -> Summary:
    """Of what the workspace holds now, also while its results are still being worked out."""
    return _summary(desk, _snapshot(desk), in_use(desk))


def giveaways(desk: Desk, settings: Settings) -> dict[str, str]:
    """Column -> why the model would leave it out, had nobody let it back in."""
    return _summary(desk, _snapshot(desk), settings.changed(allow_columns=())).excluded_columns


def try_out(desk: Desk, settings: Settings, word_lists: dict[str, str]) -> Trial:
    folder, snapshot = desk.workspace.folder, _snapshot(desk)
    before = counting.without_text(folder, snapshot)
    after = replace(before, settings=settings, word_lists=_named_lists(settings, word_lists))
    now, then = (_count(desk, snapshot, export.settings) for export in (before, after))
    old, new = (count.labels[list(OUTCOMES)] for count in (now, then))
    old, new = (labels.fillna(-1) for labels in old.align(new))
    changed = differences(before.settings, settings)
    return Trial(
        count=then,
        by_programme=_by_programme(then.labels),
        moved={outcome: int((old[outcome] != new[outcome]).sum()) for outcome in OUTCOMES},
        warnings=tuple(note for note in then.notes if note not in before.notes),
        changed=tuple(dict.fromkeys(changed + ["word_lists"] * (before.word_lists != after.word_lists))),
        retrains=checking.retrains(before, after),
    )


def save(desk: Desk, seen: Saved, settings: Settings, word_lists: dict[str, str]) -> None:
    """A new snapshot, which can be undone. `seen` is what the person started from."""
    desk.require("lead")
    imports, settings = desk.workspace.imports, checking.as_stored(settings)
    with desk.workspace.writing():
        before = counting.without_text(desk.workspace.folder, snapshot := _snapshot(desk))
        if (before.settings, before.word_lists) != (seen.settings, seen.word_lists):
            raise InputError("The settings were changed elsewhere in the meantime. Look at them again before saving.")
        named = _named_lists(settings, word_lists)
        checking.check_text_settings(replace(before, settings=settings, word_lists=named))
        if changed := try_out(desk, settings, word_lists).changed:
            after = replace(imports.load(snapshot), settings=settings, word_lists=named)
            imports.commit(after, [f"Settings changed: {', '.join(changed)}."], desk.viewer.name)
            desk.record("change settings", detail=", ".join(changed))


def with_preset(settings: Settings, preset: Preset, measure: str, programme: str | None = None) -> Settings:
    if programme is None:
        return preset.applied(settings, measure)
    rules = settings.rules(programme)
    applied = preset.applied(settings.changed(weeks=rules.weeks, failure=rules.failure), measure)
    own = settings.programmes.get(programme, {}) | applied.model_dump(include={"failure"}, exclude_none=True)
    return settings.changed(measures=applied.measures, programmes=settings.programmes | {programme: own})


def read_settings_file(content: bytes, in_use: Settings) -> Settings:
    """A file that says nothing of the mapping leaves it alone: next week's export still needs it."""
    settings = Settings.from_toml(decode(content, SETTINGS_FILE))
    return settings if "mapping" in settings.model_fields_set else settings.changed(mapping=in_use.mapping)


def read_word_list_file(name: str, content: bytes) -> str:
    read_word_list(name, text := decode(content, name))
    return text


def _summary(desk: Desk, snapshot: str, settings: Settings) -> Summary:
    results = _results_under(desk, snapshot, settings)
    return results.summary if results else counting.summary(desk.workspace.folder, snapshot, settings)


def _count(desk: Desk, snapshot: str, settings: Settings) -> counting.Count:
    if results := _results_under(desk, snapshot, settings):
        return counting.Count.of(results.cohort, results.summary)
    return counting.count(desk.workspace.folder, snapshot, settings)


def _results_under(desk: Desk, snapshot: str, settings: Settings) -> Results | None:
    """The stored results, if they have counted this already."""
    results = stored(desk.workspace, RESULTS)
    fit = results and results.snapshot == snapshot and counting.count_alike(results.cohort.settings, settings)
    return results if fit else None


def _snapshot(desk: Desk) -> str:
    desk.require("lead")
    if (snapshot := desk.workspace.imports.current()) is None:
        raise InputError("There are no data yet. Settings belong to an export, so upload one first.")
    return snapshot.id


def _names(column: pd.Series) -> tuple[str, ...]:
    return tuple(sorted(column.dropna().unique()))


def _named_lists(settings: Settings, word_lists: dict[str, str]) -> dict[str, str]:
    if missing := [name for name in settings.word_lists if name not in word_lists]:
        raise InputError(f"The word list '{missing[0]}' is not in the workspace. Upload it under Text, or remove it.")
    return {name: word_lists[name] for name in settings.word_lists}


def _by_programme(labels: pd.DataFrame) -> pd.DataFrame:
    groups = labels[list(OUTCOMES)].groupby(labels.programme.rename("Programme"))
    had, known = groups.sum(), groups.count()
    said = {name.title(): list(map("{:,.0f} of {:,}".format, had[name], known[name])) for name in OUTCOMES}
    return pd.DataFrame(said, had.index)
