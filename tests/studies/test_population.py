import numpy as np
import pytest

from coachlight.errors import InputError
from coachlight.studies.baseline import baseline_table
from coachlight.studies.population import CannotStudy, matching, select_cases
from coachlight.studies.settings import PatientFilter, StudySettings
from tests.studies.made_up import SETTINGS, clinic, clinic_tables, cohort_of

PATIENTS = clinic_tables()["patients"]


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        ("{}", "age > 0"),
        ('{"drop": {"Arm": ["control"]}}', "arm != 'control'"),
        ('{"keep": {"programme": ["panic"], "gender": ["f", "m"]}}', "programme == 'panic'"),
        ('{"ranges": {"age": {"low": 30, "high": 40}}}', "30 <= age <= 40"),
        ('{"keep": {"age": [30, "31"]}}', "age in (30, 31)"),
    ],
)
def test_a_saved_filter_picks_its_patients(saved, expected):
    wanted = PatientFilter.model_validate_json(saved)
    assert PatientFilter.model_validate_json(wanted.model_dump_json()) == wanted
    assert matching(clinic(), wanted).tolist() == PATIENTS.eval(expected).tolist()


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"drop": {"arm": ["contrl"]}}, "'contrl', which no patient has"),
        ({"keep": {"ward": ["a"]}}, "no variable 'ward'"),
        ({"ranges": {"arm": {"low": 1}}}, "holds no numbers"),
        ({"ranges": {"age": {"low": 9, "high": 1}}}, "low is above high"),
    ],
)
def test_a_slip_in_the_filter_is_refused(wanted, message):
    with pytest.raises(InputError, match=message):
        select_cases(clinic(), StudySettings().changed(patients=wanted))


def test_only_open_cases_with_their_full_time_and_a_known_outcome_count():
    cohort = cohort_of(
        patients={
            "patient_id": [f"p{number:02}" for number in range(33)],
            "status": "finished",
            "dropout": [1, 1, None, *[0, 1] * 15],
            "days_observed": [30, *[100] * 32],
            "end_day": [None, 20, *[None] * 31],
        }
    )
    cases = select_cases(cohort, StudySettings(week=4))
    assert cases.flow.patients.tolist() == [33, 33, 32, 31, 30]
    assert cases.ids.tolist() == [f"p{number:02}" for number in range(3, 33)]
    assert cases.label.tolist() == [0, 1] * 15
    assert "p01" in select_cases(cohort, StudySettings(week=2)).ids


def test_cases_know_no_later_row_no_deciding_score_and_no_giveaway():
    tables = clinic_tables() | {"patients": PATIENTS.assign(post_score=np.arange(len(PATIENTS)))}
    cohort = cohort_of(SETTINGS, **tables)
    early = select_cases(cohort, StudySettings(week=4))
    assert (early.cohort.activity.day.max(), early.cohort.messages.day.max()) == (28, 17)
    assert "post_score" not in early.cohort.baseline
    assert "post_score" in early.describe(StudySettings())[-1]
    assert select_cases(cohort, StudySettings(outcome="failure", week=12)).cohort.scores.day.max() == 49


def test_the_findings_say_when_the_week_leaves_out_many_whose_outcome_was_decided():
    ids = [f"p{number}" for number in range(100)]
    scores = {"patient_id": ids[:60], "day": [7] * 45 + [42] * 15, "measure": "phq9", "value": 9}
    cohort = cohort_of('all_finished = true\ndropout.missing = "any"', patients={"patient_id": ids}, scores=scores)
    early, late = (
        " ".join(select_cases(cohort, own).describe(own)) for own in (StudySettings(week=0), StudySettings())
    )
    assert "left out" not in early
    assert "45 of 100 patients are left out" in late


def test_after_a_module_only_those_who_reached_it_count_each_on_their_own_day():
    done = {"patient_id": PATIENTS.patient_id[:100], "day": np.arange(100) % 20, "event": "module_done", "module": 2}
    cohort = cohort_of(SETTINGS, patients=PATIENTS, activity=done)
    assert select_cases(cohort, StudySettings(module=2)).moments.day.tolist() == done["day"].tolist()
    with pytest.raises(CannotStudy, match="No patient has reached module 3"):
        select_cases(cohort, StudySettings(module=3))


def test_lost_patients_can_be_left_out():
    logins = {"patient_id": PATIENTS.patient_id[:150], "day": 27, "event": "login"}
    cohort = cohort_of(SETTINGS, patients=PATIENTS, activity=logins)
    assert select_cases(cohort, StudySettings()).lost.sum() == 90
    assert len(select_cases(cohort, StudySettings(with_lost=False))) == 150


def test_the_baseline_table_splits_by_arm_and_outcome():
    table = baseline_table(select_cases(clinic(), StudySettings()), StudySettings())
    column = table.set_index(["variable", "statistic"])["arm guided, dropout"]
    own = PATIENTS.query("arm == 'guided' and dropout == 1")
    first = clinic_tables()["scores"].query("week == 0 and patient_id in @own.patient_id").value
    women = (own.gender == "f").sum()
    assert column["Patients", "n"] == str(len(own))
    assert column["age", "mean (SD)"] == f"{np.mean(own.age):.2f} ({np.std(own.age, ddof=1):.2f})"
    assert column["gender", "f, n (%)"] == f"{women} ({100 * women / len(own):.1f}%)"
    assert column.iloc[-1].startswith(f"{first.mean():.2f}")


def test_the_baseline_table_quotes_no_answer_that_only_one_patient_gave():
    cohort = cohort_of(SETTINGS, patients=PATIENTS.assign(job=[f"job at {name}" for name in PATIENTS.patient_id]))
    table = baseline_table(select_cases(cohort, StudySettings()), StudySettings(arm="gender"))
    assert "job at" not in table.to_csv()
    assert "gender f, no dropout" in table
