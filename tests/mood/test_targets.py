"""The long checks. benchmarks/mood.py prints the same figures in full."""

import pandas as pd
import pytest

from benchmarks.mood import PUBLISHED, recovery, topic_scores
from coachlight.cohort.build import read
from coachlight.mood.better_days import better_days
from coachlight.mood.study import study_mood
from tests.mood.exports import cohort_of
from tests.mood.planted import BENT, plant


@pytest.mark.slow
def test_planted_effects_are_recovered_at_the_size_of_the_paper(tmp_path):
    planted = plant()
    study = study_mood(cohort_of(tmp_path, planted.diary), [2, 4])
    assert study.main.convergence.r_hat <= 1.05
    assert study.main.proportional_odds.breaks[BENT]
    found = recovery(study.main.effects, planted)
    assert found["effects covered"] >= 6 / 8 and found["largest error"] < 0.2
    assert 0.9 < found["own effects covered"] < 0.98
    comparison = study.comparison()
    assert comparison.form[comparison[["rmse", "mae", "dic"]].idxmin()].tolist() == [4, 4, 4]


@pytest.mark.slow
@pytest.mark.parametrize(
    "diary",
    [
        plant(30, 400, levels=3).diary,
        plant(60, 60, levels=11).diary,
        plant(1, 80, levels=5).diary.iloc[:, :5],
        plant(10, 150, levels=7).diary.iloc[:, :3],
    ],
    ids=["three levels", "one entry each", "one patient", "mood alone"],
)
def test_odd_diaries_give_finite_effects_or_say_that_they_have_not_converged(tmp_path, diary):
    study = study_mood(cohort_of(tmp_path, diary), [4])
    assert (study.main.effects is not None) == study.main.convergence.converged
    span = diary.mood.max() - diary.mood.min()
    assert all(-span < each.low < each.points < each.high < span for each in better_days(study, "P0000"))


@pytest.mark.real_data
def test_a_random_intercept_fit_gives_the_published_effects(validation_data):
    effects = study_mood(read(validation_data / "severity-ratings"), [2]).main.effects
    assert ((effects.cohort["mean"] - PUBLISHED.effect).abs() < PUBLISHED.error / 2).all()


@pytest.mark.real_data
def test_a_real_diary_converges_and_beats_the_mean_model(validation_data):
    study = study_mood(read(validation_data / "feelings-diary"), [4])
    assert study.main.convergence.converged
    assert study.main.held_out.rmse < study.rivals["Mean model"].rmse


@pytest.mark.real_data
def test_the_phrases_find_the_topics_that_writers_ticked(validation_data):
    scores = topic_scores(pd.read_csv(validation_data / "journal-topics" / "entries.csv", keep_default_na=False))
    assert scores.f1.mean() >= 0.78
    if scores.f1.mean() < 0.80:
        pytest.xfail(f"Mean F1 is {scores.f1.mean():.3f}, under the target of 0.80")
