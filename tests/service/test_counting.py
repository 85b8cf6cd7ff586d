"""The quick count takes short cuts, so it is held against a cohort that is built in full."""

import pytest

from coachlight.cohort.build import build_cohort
from coachlight.cohort.reading.read import read_export
from coachlight.cohort.settings import Settings
from coachlight.cohort.summary import check
from coachlight.errors import InputError
from coachlight.service import counting
from coachlight.service.demo import app_folder
from coachlight.workspace.workspace import Workspace
from tests.made_up import files

FAILURE = '[failure]\nmeasure = "phq9"\nfrom_week = 8\nreliable_change = 6\n'
BY_MODULE = files(
    patients="patient_id,programme,pre\nA,low,9\nB,low,9\nC,panic,9",
    scores="patient_id,module,measure,value\nA,2,q1,1\nA,2,q2,1\nB,2,q1,5\nB,2,q2,4\nC,1,q1,0",
    diary="patient_id,module,mood,text\nA,1,3,Fine\nB,1,2,",
)
STRAY = files(
    patients="patient_id,start_date,status\nA,2025-01-01,finished\nB,2025-01-01,finished",
    activity="patient_id,time,event\nA,2025-01-02,login\nB,2025-01-03,login\nB,2025-03-01,login",
)
TOTAL = "all_finished = true\nmeasures.total.items = ['q1', 'q2']\n"
BY_TOTAL = TOTAL + "failure = {measure = 'total', from_week = 2, baseline = 'pre', reliable_change = 3}\n"


def stored(folder, source):
    export = read_export(source)
    return export, Workspace.open(folder).imports.commit(export, "", "someone").id


def in_full(export, settings):
    return build_cohort(type(export)(settings, export.tables, notes=export.notes))


@pytest.mark.parametrize(
    ("source", "edits"),
    [
        (
            app_folder() / "sample_data",
            [
                "",
                "dropout.min_modules = 3\n" + FAILURE,
                "dropout = {silent_days = 21, unless_improved = true}\n" + FAILURE,
                "dropout.missing = '8m'\nprogrammes.nowhere.dropout.missing = 'any'",
                "weeks = 9\nlost_after_days = 5\ndropout.missing = 'any'\nmeasures.phq9.higher_is_better = true\n"
                + FAILURE,
                "export_date = 2025-01-15\ndropout.min_modules = 3\nprogrammes.depression.weeks = 6",
            ],
        ),
        (BY_MODULE, [TOTAL, BY_TOTAL, BY_TOTAL + "programmes.panic.dropout.missing = 'any'"]),
        (STRAY, [""]),
    ],
)
def test_a_count_says_what_the_whole_cohort_says(tmp_path, source, edits):
    export, snapshot = stored(tmp_path, source)
    for settings in map(Settings.from_toml, edits):
        cohort, count = in_full(export, settings), counting.count(tmp_path, snapshot, settings)
        summary, finished = check(cohort), cohort.patients.status == "finished"
        assert counting.summary(tmp_path, snapshot, settings) == summary
        assert (count.patients, count.outcomes, count.notes) == (summary.patients, summary.outcomes, summary.notes)
        assert all(count.labels[name].equals(own.label[finished]) for name, own in cohort.outcomes.items())


@pytest.mark.parametrize(
    ("source", "fine", "edit", "cause"),
    [
        (STRAY, "", "dropout.silent_days = 7", "57 days after the date before it"),
        (BY_MODULE, BY_TOTAL, "programmes.panic.failure.measure = 'q1'", "Give it a baseline of its own"),
    ],
)
def test_a_rule_that_the_cohort_would_refuse_is_refused_by_the_count(tmp_path, source, fine, edit, cause):
    _, snapshot = stored(tmp_path, source)
    counting.count(tmp_path, snapshot, Settings.from_toml(fine))
    with pytest.raises(InputError, match=cause):
        counting.count(tmp_path, snapshot, Settings.from_toml(fine + edit))
