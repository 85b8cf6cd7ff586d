"""A clinic's weeks: import, import again, retrain."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from coachlight.cohort.build import build_cohort
from coachlight.cohort.export import EVENT_TABLES
from coachlight.errors import InputError
from coachlight.service import entries, importing, measuring, model, patient, retraining, status
from coachlight.service.desk import Desk
from coachlight.service.refresh import refresh
from coachlight.service.stored import MODEL, RESULTS
from coachlight.workspace.workspace import Workspace
from tests.made_up import RULES, drawn, files

SAMPLE = Path(__file__).parents[2] / "sample_data"
LATER = drawn(260, active=0, texts=True)
OBSERVED = np.where(np.arange(260) < 60, 21, 100)
NOW = {
    name: rows[rows.day <= OBSERVED[rows.patient_id.str[1:].astype(int)]]
    for name, rows in LATER.items()
    if name != "patients"
}
NOW["patients"] = LATER["patients"].assign(
    days_observed=OBSERVED, dropout=LATER["patients"].dropout.where(OBSERVED == 100)
)


def bring(desk, tables, settings=RULES):
    importing.commit(desk, importing.prepare(desk, files(settings, **tables)))
    refresh(desk.workspace)
    return desk.results("lead")


@pytest.fixture
def clinic(tmp_path):
    desk = Desk(Workspace.open(tmp_path / "clinic"))
    bring(desk, NOW)
    return desk


@pytest.mark.parametrize(
    "exports",
    [[SAMPLE], [NOW, LATER], [{"patients": NOW["patients"]}]],
    ids=["dates", "days", "no events"],
)
def test_the_cohort_that_an_import_hands_on_is_the_one_in_its_snapshot(tmp_path, exports):
    desk = Desk(Workspace.open(tmp_path))
    for export in exports:
        source = files(RULES, **export) if isinstance(export, dict) else export
        for snapshot, handed in importing.commit(desk, importing.prepare(desk, source)).items():
            stored = build_cohort(desk.workspace.imports.load(snapshot))
            for name in ("patients", "baseline", *EVENT_TABLES):
                pd.testing.assert_frame_equal(getattr(handed, name), getattr(stored, name))
            assert (handed.settings, handed.notes) == (stored.settings, stored.notes)


def test_weeks_later_the_model_is_the_same_and_its_risks_can_be_judged(clinic, monkeypatch):
    first, measured, measure = clinic.results("lead"), [], measuring.measure_rows
    shown = first.assessments["dropout"].today.risk[~first.cohort.patients.lost]
    for id in shown.index[:30]:
        entries.add(clinic, id, "estimate", outcome="dropout", estimate=0.5)
    monkeypatch.setattr(
        measuring, "measure_rows", lambda rows, *rest: measured.extend(rows.text) or measure(rows, *rest)
    )
    new = pd.DataFrame({"patient_id": ["p0001"], "day": 50, "text": "Something never written before."})
    later = bring(clinic, LATER | {"messages": pd.concat([LATER["messages"], new])})

    assert later.model.id == first.model.id
    assert measured == new.text.tolist()
    assert later.reassessed.sum() == retraining.newly_finished(clinic) == 60
    one = shown.index[0]
    assert patient.risk_story(clinic, one, "dropout").times_shown == 1
    assert patient.shown_before(clinic, one, "dropout")[["day", "risk"]].to_numpy().tolist() == [[21, shown[one]]]
    past = model.past_risks(clinic, "dropout")
    record = model.record_by_version(past).loc[first.model.id]
    truth = LATER["patients"].set_index("patient_id").dropout[shown.index]
    assert (record["Mean risk"], record["Really happened"]) == pytest.approx((shown.mean(), truth.mean()))
    given, both = model.coaches_against_model(clinic, "dropout", past)
    assert (given, both.AUC["Coaches"], both["Brier score"]["Coaches"]) == (30, 0.5, 0.25)
    assert both.AUC["Model"] > 0.7

    refresh(clinic.workspace, as_candidate=True)
    assert clinic.results("lead").model.id == first.model.id
    assert retraining.compare(clinic).table.Patients.tolist()[:2] == [200, 260]
    assert retraining.compare(clinic, once=True).sentences == retraining.compare(clinic).sentences
    retraining.adopt(clinic)
    assert clinic.results("lead").model.id != first.model.id
    with pytest.raises(InputError, match="Train it again"):
        retraining.adopt(clinic)

    importing.undo(clinic)
    refresh(clinic.workspace)
    assert len(clinic.results("lead").model.validations["dropout"].cases(0)) == 200, "it learned from undone data"


def test_an_unreadable_model_or_another_outcome_rule_means_a_new_model(clinic):
    entries.add(clinic, "p0001", "note", "Keep me")
    stored = clinic.workspace.derived.load(MODEL)
    dropout = stored.models.by_outcome["dropout"]
    broken = tuple(replace(own, blend=replace(own.blend, trees=b"from another version")) for own in dropout.fitted)
    stored.models.by_outcome["dropout"] = replace(dropout, fitted=broken)
    clinic.workspace.derived.save(MODEL, stored)
    refresh(clinic.workspace)
    refitted = clinic.results("lead").model.id
    assert refitted != stored.id
    assert bring(clinic, NOW, RULES.replace("reliable_change = 5", "reliable_change = 3")).model.id != refitted
    assert entries.of_patient(clinic, "p0001")[0].text == "Keep me"


def test_patients_unlike_the_finished_ones_are_pointed_out(clinic):
    assert clinic.results("lead").drift == ()
    older = NOW["patients"].assign(age=lambda rows: rows.age.mask(OBSERVED == 21, 85))
    assert bring(clinic, NOW | {"patients": older}).drift == ("Age: higher among active patients.",)


def test_missing_results_are_rebuilt_by_a_job_of_their_own(clinic):
    clinic.workspace.derived.remove(RESULTS)
    assert status.status(clinic).job.state == "running"
    while (state := status.status(clinic)).job and state.job.state == "running":
        time.sleep(0.1)
    assert state.is_current


def test_only_a_score_that_decides_is_held_against_the_goal(tmp_path):
    desk = Desk(Workspace.open(tmp_path / "clinic"))
    tables = {
        "patients": "patient_id,days_observed\na,55",
        "scores": "patient_id,day,measure,value\na,0,phq9,20\na,42,phq9,19\na,54,phq9,5",
    }
    bring(desk, tables, RULES + "to_week = 7\n")
    assert "is 19, from 20 at the start. This does not yet meet" in patient.overview(desk, "a").against_the_goal
