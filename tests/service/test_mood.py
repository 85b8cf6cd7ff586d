import shutil
import sys
import time
from functools import partial
from types import SimpleNamespace

import pandas as pd
import pytest

from coachlight.errors import AccessDenied, InputError
from coachlight.mood import activities as rules
from coachlight.service import importing, jobs
from coachlight.service.desk import Desk, Viewer
from coachlight.service.mood import coding as mood_coding
from coachlight.service.mood import jobs as mood_jobs
from coachlight.service.mood import mood
from coachlight.service.mood import patient as mood_patient
from coachlight.service.mood import work as mood_work
from coachlight.service.mood.work import COACHES_FIT, READING, STUDY
from coachlight.service.refresh import refresh
from coachlight.workspace.workspace import Workspace
from tests.service.diarists import SECRET, bring_in, entries, planted_fit

ANN, RESEARCHER = Viewer("ann", "coach", "Ann"), Viewer("rae", "researcher")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diarists")
    desk = bring_in(Desk(Workspace.open(folder / "workspace")), folder / "export", entries())
    mood_work.read_diaries(desk.workspace)
    return desk.workspace.folder


@pytest.fixture
def desk(original, tmp_path, monkeypatch):
    monkeypatch.delenv("COACHLIGHT_AUTOMATIC_MOOD_FIT", raising=False)
    return Desk(Workspace.open(shutil.copytree(original, tmp_path / "workspace")))


@pytest.fixture
def sampler(monkeypatch):
    monkeypatch.setitem(sys.modules, "coachlight.mood.fit", stand_in := SimpleNamespace(fit_form=planted_fit))
    return stand_in


@pytest.fixture
def started(monkeypatch):
    """The kinds of job that were started. They stay running, with no process behind them."""
    kinds = []

    def start(workspace, kind, **_):
        is_new = workspace.jobs.start(kind) is not None
        kinds.extend([kind] * is_new)
        return is_new

    monkeypatch.setattr(jobs, "start", start)
    return kinds


def end(desk, kind, error=None):
    desk.workspace.jobs.finish(desk.workspace.jobs.latest(kind).id, error)


def listed(desk, coder=None):
    return mood_coding.phrases(desk, coder).set_index("phrase")


def days_of(desk, patient_id="P1"):
    return mood_patient.what_goes_with_better_days(Desk(desk.workspace, ANN), patient_id)


def test_activities_and_phrases_are_counted(desk):
    found = mood.activities(desk)
    assert found.table.loc["exercise"].to_dict() == {"entries": 36, "share": 0.5, "patients": 6}
    assert found.table.loc[SECRET, ["entries", "patients"]].tolist() == [4, 1]
    assert found.numbers == ("coffees",)
    assert listed(desk).loc[["zumble", "zebedee"], ["uses", "patients"]].to_numpy().tolist() == [[24, 6], [12, 1]]
    assert mood_jobs.standing(desk, READING).is_current
    assert f"\n'{SECRET},4," in mood.as_csv(desk, found.table, "activities")


def test_few_patients_words_need_the_right_to_passages(desk, sampler):
    mood_coding.assign(desk, "A", "en", "zebedee", "social")
    mood_work.fit_study(desk.workspace, forms=[4])

    def all_seen_by(viewer):
        own = Desk(desk.workspace, viewer)
        fit = (found := mood.findings(own)).fits[4]
        tables = [mood.activities(own).table, listed(own), found.comparison, fit.proportional_odds]
        tables += [fit.effects.cohort, fit.effects.by_threshold, fit.effects.patients]
        return "".join([*(table.to_csv() for table in tables), *fit.notes, mood_coding.phrases_csv(own, None)])

    hidden, granted = all_seen_by(RESEARCHER), all_seen_by(Viewer("rae", "researcher", passages=True))
    for words in ("zebedee", SECRET, "ida's flat"):
        assert words in granted
        assert words not in hidden
    assert "zumble" in hidden
    assert "Rare activity 2." in hidden
    assert "P0" not in hidden + granted
    with pytest.raises(InputError, match="no longer on the list"):
        mood_coding.assign(Desk(desk.workspace, RESEARCHER), "B", "en", "zebedee", "social")


def test_a_coach_has_no_part_in_the_study(desk):
    coach = Desk(desk.workspace, ANN)
    for query in (mood.findings, mood.activities, listed, partial(mood_jobs.start_study, forms=[1])):
        with pytest.raises(AccessDenied):
            query(coach)


def test_with_two_coders_only_agreed_phrases_count(desk):
    def first_day():
        return set(mood_patient.own_diary(desk, "P0").entries.activities.iloc[-1]) - {SECRET}

    mood_coding.assign(desk, "Al", "en", "zumble", "work")
    mood_coding.assign(desk, " al ", "en", "zebedee", "social")
    assert first_day() == {"exercise", "work", "social"}
    assert listed(desk, "Bo").loc["zumble", ["own", "others", "state"]].tolist() == ["", (), ""]

    mood_coding.assign(desk, "Bo", "en", "zumble", "sleep")
    assert listed(desk, "Bo").loc["zumble", ["own", "others", "state"]].tolist() == ["sleep", ("work",), "disputed"]
    assert listed(desk, "Al").state["zebedee"] == "waiting"
    assert first_day() == {"exercise"}

    mood_coding.assign(desk, "Bo", "en", "zebedee", "social")
    assert first_day() == {"exercise", "social"}
    assert mood_coding.agreement(desk).kappa == pytest.approx((1 / 2 - 1 / 4) / (1 - 1 / 4))
    assert "en,zumble,24,6,,disputed,work,sleep\n" in mood_coding.phrases_csv(desk, None)

    mood_coding.assign(desk, "Bo", "en", "zumble", None)
    assert listed(desk, "Al").state["zumble"] == "waiting"
    assert mood_coding.coders(desk) == ["Al", "Bo"]


def test_a_coder_needs_a_name_and_cannot_sign_as_another(desk):
    with pytest.raises(InputError, match="name"):
        mood_coding.assign(desk, " ", "en", "zumble", "work")
    desk.workspace.members.set("rae@example.org", "researcher")
    mood_coding.assign(Desk.of_member(desk.workspace, "rae@example.org"), "Al", "en", "zumble", "work")
    assert mood_coding.coders(desk) == ["rae@example.org"]


def test_an_erasure_takes_the_fits_and_the_phrases_that_were_the_patient_s_alone(desk, sampler):
    for phrase in ("zumble", "zebedee"):
        mood_coding.assign(desk, "Al", "en", phrase, "work")
    mood_work.fit_for_coaches(desk.workspace)
    importing.erase(desk, "P0")
    assert b"zebedee" not in (desk.workspace.folder / "coachlight.sqlite").read_bytes()
    refresh(desk.workspace)
    assert mood.findings(desk) is None
    mood_work.read_diaries(desk.workspace)
    assert mood.activities(desk).table.entries["work"] == 20
    assert "zebedee" not in listed(desk, "Al").index


def test_a_phrase_that_another_patient_used_once_outlasts_an_erasure(desk, tmp_path):
    mood_coding.assign(desk, "Al", "en", "zebedee", "work")
    diary = entries(days=13)
    diary.loc[diary.index[-1], "text"] = "Zebedee."
    bring_in(desk, tmp_path / "more", diary)
    importing.erase(desk, "P0")
    refresh(desk.workspace)
    mood_work.read_diaries(desk.workspace)
    assert pd.isna(listed(desk, "Al").uses["zebedee"])
    assert mood.activities(desk).table.entries["work"] == 1
    importing.erase(desk, "P5")
    assert mood_work.stored_coding(desk.workspace).assignments == ()


def test_a_fit_is_outdated_once_a_shipped_list_changes(desk, sampler, tmp_path, monkeypatch):
    mood_work.fit_for_coaches(desk.workspace)
    monkeypatch.setattr(rules, "rules_version", rules.rules_version.__wrapped__)
    monkeypatch.setattr(rules, "LANGUAGES_FOLDER", shutil.copytree(rules.LANGUAGES_FOLDER, tmp_path / "lists"))
    assert days_of(desk).fit.is_current
    with (tmp_path / "lists" / "sv" / "activities.txt").open("a") as file:
        file.write("exercise: zumbla\n")
    assert days_of(desk).fit.phrases_changed
    assert days_of(desk).associations


def test_a_fit_that_an_erasure_overtakes_is_made_again_without_the_patient(desk, sampler):
    def erasing(design, *arguments):
        if "P0" in design.patient_ids:
            desk.workspace.erase("P0", "local")
        return planted_fit(design, *arguments)

    sampler.fit_form = erasing
    mood_work.fit_for_coaches(desk.workspace)
    assert set(desk.workspace.derived.load(COACHES_FIT).value.study.diary.entries.patient_id) == {
        f"P{number}" for number in range(1, 6)
    }


def test_a_patient_s_diary_shows_without_any_job(desk):
    desk.workspace.derived.remove(READING)
    own = mood_patient.own_diary(Desk(desk.workspace, ANN), "P0")
    assert own.entries.day.tolist() == list(range(11, -1, -1))
    assert own.entries.activities.tolist()[:2] == [(), ("exercise",)]
    assert own.entries.text.iloc[0] == "No run. Zebedee."
    assert own.scale.tolist() == [2, 3, 4, 5, 6]
    assert mood_patient.own_diary(desk, "quiet") is None
    assert days_of(desk).associations == []


def test_what_only_others_did_is_told_apart(desk, sampler):
    mood_work.fit_for_coaches(desk.workspace)
    own = mood_patient.own_diary(desk, "P1")
    mentioned = {each.name: own.mentions(each) for each in days_of(desk).associations}
    assert mentioned == {"exercise": True, "coffees": True, SECRET: False}


def test_an_older_fit_serves_newcomers_until_its_import_is_undone(desk, sampler, tmp_path):
    mood_work.fit_for_coaches(desk.workspace)
    bring_in(desk, tmp_path / "same diaries", entries()[::-1], newcomer="another")
    assert days_of(desk).fit.is_current

    bring_in(desk, tmp_path / "more", entries(patients=7, days=14))
    known, new = days_of(desk), days_of(desk, "P6")
    assert (known.fit.diaries_changed, known.new_entries, new.new_entries) == (True, 2, 14)
    assert known.associations[0].points == 2
    assert new.associations[0].high == pytest.approx(1 + (0.3**2 + 0.392**2) ** 0.5)

    mood_work.fit_for_coaches(desk.workspace)
    desk.workspace.imports.undo()
    refresh(desk.workspace)
    assert days_of(desk).associations == []


def test_an_unconverged_fit_gives_no_effects_and_is_not_repeated(desk, sampler, started):
    sampler.fit_form = partial(planted_fit, r_hat=1.2)
    mood_work.fit_for_coaches(desk.workspace)
    mood_jobs.fit_if_due(desk)
    assert (days_of(desk).associations, mood.findings(desk).fits[4].effects, started) == ([], None, [])
    assert "no figures steady enough" in days_of(desk).why_none


def test_a_researcher_s_fit_changes_nothing_for_coaches(desk, sampler):
    mood_work.fit_for_coaches(desk.workspace)
    before = days_of(desk)
    assert mood.findings(desk).kind == COACHES_FIT
    mood_work.fit_study(desk.workspace, forms=[1, 2], learner="logistic", shipped=False)
    found = mood.findings(desk)
    assert (found.kind, list(found.fits), found.held_out) == (STUDY, [1, 2], 11)
    assert "exercise" not in found.fits[2].effects.cohort.index
    assert "did not clearly help" in found.second_step
    assert days_of(desk) == before


@pytest.mark.parametrize("stop", [mood_jobs.cancel, partial(end, error="It broke.")], ids=["cancelled", "failed"])
def test_the_fit_for_coaches_starts_by_itself_once_per_diary(desk, started, tmp_path, stop):
    coach = Desk(desk.workspace, ANN)
    for _ in range(2):
        mood_jobs.fit_if_due(coach)
    assert days_of(desk).fit.is_running
    stop(desk, COACHES_FIT)
    mood_jobs.fit_if_due(coach)
    assert started == [COACHES_FIT]
    assert days_of(desk).fit.failure

    bring_in(desk, tmp_path / "more", entries(days=13))
    assert started == [COACHES_FIT]
    mood_jobs.fit_if_due(coach)
    assert started == [COACHES_FIT] * 2


def test_it_waits_while_coders_are_at_work(desk, sampler, started):
    mood_work.fit_for_coaches(desk.workspace)
    mood_coding.assign(desk, "Al", "en", "zumble", "work")
    mood_jobs.fit_if_due(desk)
    mood_jobs.read_if_due(desk, for_phrases=True)
    assert (days_of(desk).fit.phrases_changed, started) == (True, [])
    desk.workspace.preferences.set(mood_jobs.LAST_ASSIGNED, time.time() - 601)
    mood_jobs.fit_if_due(desk)
    mood_jobs.read_if_due(desk)
    assert started == [COACHES_FIT, READING]


def test_it_does_not_start_when_switched_off_or_with_too_few_entries(desk, started, tmp_path, monkeypatch):
    young = bring_in(Desk(Workspace.open(tmp_path / "young")), tmp_path / "export", entries(patients=1))
    mood_jobs.fit_if_due(young)
    assert "20 entries" in days_of(young, "P0").why_none
    monkeypatch.setenv("COACHLIGHT_AUTOMATIC_MOOD_FIT", "off")
    mood_jobs.fit_if_due(desk)
    assert started == []


def test_a_study_that_cannot_run_is_refused(desk, started):
    for options in ({"forms": []}, {"forms": [5]}, {"forms": [1], "learner": "oracle"}):
        with pytest.raises(InputError):
            mood_jobs.start_study(desk, **options)
    mood_jobs.start_study(desk, [1])
    with pytest.raises(InputError, match="running already"):
        mood_jobs.start_study(desk, [2])
    assert started == [STUDY]


@pytest.mark.slow
def test_the_real_job_finds_the_planted_effect(desk):
    mood_jobs.fit_if_due(Desk(desk.workspace, ANN))
    while days_of(desk).fit.is_running:
        time.sleep(0.5)
    days = days_of(desk)
    assert days.fit.is_current, days.fit.failure
    best = days.associations[0]
    assert best.name == "exercise"
    assert 0 < best.low < 2 < best.high
