"""Bring a workspace's results up to its current import. The model in use stays until someone replaces it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from coachlight.cohort.build import build_cohort
from coachlight.cohort.cohort import Cohort
from coachlight.cohort.export import EVENT_TABLES
from coachlight.cohort.settings import Outcome
from coachlight.cohort.summary import check
from coachlight.features.bands import symptom_bands, usual_active_days
from coachlight.features.content import Content
from coachlight.features.writing import Writing
from coachlight.learning.neural.sources import locate
from coachlight.progress import Progress, part_of, silently
from coachlight.risk.assessment import Assessment, assess, explain_sample
from coachlight.risk.monitoring import find_drift
from coachlight.risk.scoring import Models, fit_both
from coachlight.risk.signs import find_signs
from coachlight.service.basis import Basis
from coachlight.service.encoding import Outdated, with_stored_meaning
from coachlight.service.inbox.building import build_flags
from coachlight.service.measuring import Measured, measure_new
from coachlight.service.results import Flags, Hindsight, ModelVersion, Results
from coachlight.service.stored import CANDIDATE_MODEL, CANDIDATE_RESULTS, MODEL, RESULTS, publish
from coachlight.service.writing.norms import writing_norms
from coachlight.workspace.workspace import Workspace

# Nearly half of the earlier results, which a refresh takes from the new import.
_NOT_REUSED = ("Cohort.messages", "Cohort.activity", "Cohort.diary")


@dataclass(frozen=True)
class StoredModel:
    id: str
    models: Models


def refresh(
    workspace: Workspace, progress: Progress = silently, *, as_candidate: bool = False, built: Mapping[str, Cohort] = {}
) -> None:
    """With `as_candidate`, train anew and store the outcome beside the results in use, for someone to compare.

    `built` holds the cohorts that the caller has at hand, by snapshot.
    """
    while snapshot := workspace.imports.current():
        progress(0, "Reading the import")
        cohort = built.get(snapshot.id) or build_cohort(workspace.imports.load(snapshot.id))
        if cohort.settings.encoder:
            locate(cohort.settings.encoder, progress)
        earlier: Results | None = workspace.derived.load(RESULTS, without=_NOT_REUSED)
        if earlier and earlier.model.basis.text != Basis.of(cohort.settings, cohort.word_lists).text:
            earlier = None
        progress(0.05, "Measuring new text")
        measured = measure_new(cohort, earlier)
        try:
            writing = with_stored_meaning(
                workspace, snapshot.id, cohort, measured.writing, part_of(progress, 0.1, 0.25)
            )
        except Outdated:
            continue
        measured = replace(measured, writing=writing)

        flags = build_flags(workspace, cohort, writing, earlier, measured.known, part_of(progress, 0.25, 0.3))
        stored = None if as_candidate else _model_in_use(workspace, cohort, earlier)
        is_new = stored is None
        if earlier and stored:
            version, hindsight = earlier.model, earlier.hindsight
        else:
            earlier = None  # training needs its room
            stored, version, hindsight = _train(cohort, measured.writing, snapshot.id, part_of(progress, 0.3, 0.9))
        progress(0.9, "Working out today's risks")
        results = _results(snapshot.id, cohort, measured, stored.models, version, hindsight, flags, earlier)

        del earlier  # storing takes a copy of its own
        with workspace.writing():
            # An import or an erasure may have come in meanwhile, and must not be overwritten with older data.
            if workspace.imports.is_current(snapshot.id):
                if is_new:
                    workspace.derived.save(CANDIDATE_MODEL if as_candidate else MODEL, stored)
                if as_candidate:
                    workspace.derived.save(CANDIDATE_RESULTS, results)
                else:
                    publish(workspace, results)
                return


def _model_in_use(workspace: Workspace, cohort: Cohort, earlier: Results | None) -> StoredModel | None:
    """None if it has to be trained: it is gone, shows no risk, means something else now, or its data were undone."""
    if earlier is None or earlier.model.basis != Basis.of(cohort.settings, cohort.word_lists):
        return None
    undone = workspace.imports.was_undone(earlier.model.snapshot)
    shows_risks = any(validation.weeks_with_risks() for validation in earlier.model.validations.values())
    stored: StoredModel | None = workspace.derived.load(MODEL)
    if not shows_risks or undone or stored is None or stored.id != earlier.model.id:
        return None
    return stored if all(model.can_be_loaded() for model in stored.models.by_outcome.values()) else None


def _train(
    cohort: Cohort, writing: Writing, snapshot: str, progress: Progress
) -> tuple[StoredModel, ModelVersion, Hindsight]:
    models, now = fit_both(cohort, writing, part_of(progress, 0, 0.8)), datetime.now(UTC)
    progress(0.8, "Explaining finished patients' risks")
    validations = {outcome: model.validation for outcome, model in models.by_outcome.items()}
    id = f"{now:%Y-%m-%d}-{hashlib.sha256(now.isoformat().encode()).hexdigest()[:4]}"
    finished = np.flatnonzero(cohort.patients.status == "finished")
    hindsight = Hindsight(
        fingerprints=_fingerprints(cohort).iloc[finished],
        assessments={outcome: assess(model, cohort, writing, finished) for outcome, model in models.by_outcome.items()},
        samples={outcome: explain_sample(model, cohort, writing) for outcome, model in models.by_outcome.items()},
    )
    return (
        StoredModel(id, models),
        ModelVersion(id, now, snapshot, Basis.of(cohort.settings, cohort.word_lists), validations, models.why_none),
        hindsight,
    )


def _results(
    snapshot: str,
    cohort: Cohort,
    measured: Measured,
    models: Models,
    version: ModelVersion,
    hindsight: Hindsight,
    flags: Flags,
    earlier: Results | None,
) -> Results:
    writing, content = measured.writing, models.content
    reassessed = _fingerprints(cohort) != hindsight.fingerprints.reindex(cohort.patients.index, fill_value=0)
    assessments, drift = _risks(models, cohort, writing, reassessed.to_numpy())
    shares = _topic_shares(content, measured, earlier)
    return Results(
        snapshot=snapshot,
        cohort=cohort,
        summary=check(cohort),
        model=version,
        hindsight=hindsight,
        assessments=assessments,
        reassessed=reassessed,
        signs=find_signs(cohort),
        drift=drift,
        symptom_bands=symptom_bands(cohort),
        usual_active_days=usual_active_days(cohort),
        writing=replace(writing, themes={}),
        vocabulary=content.vocabulary,
        topics=content.topics,
        topic_shares=shares,
        flags=flags,
        writing_norms=writing_norms(
            cohort, writing, shares, earlier.writing_norms if earlier else None, measured.known
        ),
    )


def _risks(
    models: Models, cohort: Cohort, writing: Writing, chosen: np.ndarray
) -> tuple[dict[Outcome, Assessment], tuple[str, ...]]:
    """The chosen patients' assessments, and the drift. All active patients are among the chosen."""
    if not (first := next(iter(models.by_outcome.values()), None)):
        return {}, ()
    theirs, patients = writing[chosen[writing.rows.patient]], np.flatnonzero(chosen)
    models.content.themes(theirs)  # once for all that follows
    assessments = {outcome: assess(model, cohort, theirs, patients) for outcome, model in models.by_outcome.items()}
    return assessments, tuple(find_drift(first, cohort, theirs))


def _topic_shares(content: Content, measured: Measured, earlier: Results | None) -> np.ndarray:
    if not earlier:
        return content.themes(measured.writing)[0]
    known = measured.known >= 0
    shares = np.zeros((len(known), content.topics.number), np.float32)
    shares[known] = earlier.topic_shares[measured.known[known]]
    shares[~known] = content.themes(measured.writing[~known])[0]
    return shares


def _fingerprints(cohort: Cohort) -> pd.Series:
    """A number per patient that changes with anything their risks rest on."""
    about = cohort.patients[["status", "programme", "start_date", "end_day", "language"]]
    about = about.assign(observed=cohort.patients.observed.clip(upper=cohort.patients.last_day))
    sums = pd.util.hash_pandas_object(pd.concat([about, cohort.baseline], axis=1), index=False).to_numpy(copy=True)
    for rows in (getattr(cohort, name) for name in EVENT_TABLES):
        # A key stands for the row's content, unless the export has row ids, under which content can change.
        content = rows[rows.row_id.notna()].drop(columns=["patient", "_file", "_row"])
        np.add.at(sums, rows.patient, rows["_key"].to_numpy())
        np.add.at(sums, rows.patient[rows.row_id.notna()], pd.util.hash_pandas_object(content, index=False).to_numpy())
    return pd.Series(sums, cohort.patients.index)
