"""The figures in docs/diaries.md. Run from the repository's root:

    python -m benchmarks.mood intervals [--seeds N]
    python -m benchmarks.mood forms
    python -m benchmarks.mood entries
    python -m benchmarks.mood real FOLDER
    python -m benchmarks.mood topics FOLDER

FOLDER holds severity-ratings, feelings-diary and journal-topics.
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

from coachlight.cohort.build import read
from coachlight.mood.activities import read_activities
from coachlight.mood.design import make_design
from coachlight.mood.effects import summarise_effects
from coachlight.mood.fit import posterior
from coachlight.mood.forms import FORMS
from coachlight.mood.results import Effects, MoodStudy, Sampling
from coachlight.mood.second_step import logistic_learner
from coachlight.mood.study import study_mood
from coachlight.mood.verdicts import convergence_verdict, proportional_odds_verdict, second_step_verdict
from tests.mood import labelled
from tests.mood.exports import cohort_of
from tests.mood.planted import ACTIVITIES, Planted, plant

# The random-intercept ordered logit in the vignette of the R package mixor.
PUBLISHED = pd.DataFrame(
    {"effect": [-0.058, -0.766, -1.206], "error": [0.311, 0.120, 0.133]}, ["drug", "sqrt_week", "drug_by_sqrt_week"]
)
TOPICS = {"exercise": ["exercise"], "sleep": ["sleep"], "work": ["work"], "social": ["family", "friends", "love"]}


def topic_scores(entries: pd.DataFrame) -> pd.DataFrame:
    found = read_activities(entries.text.tolist(), ["en"] * len(entries))
    scores = {
        name: precision_recall_fscore_support(entries[ticks].any(axis=1), found[name] == 1, average="binary")[:3]
        for name, ticks in TOPICS.items()
    }
    return pd.DataFrame(scores, ["precision", "recall", "f1"]).T


def recovery(effects: Effects, planted: Planted) -> dict[str, float]:
    cohort, own = effects.cohort.loc[ACTIVITIES.index], effects.patients.set_index(["patient_id", "name"])
    true_points = planted.points.stack().reindex(own.index)
    differs = ACTIVITIES.spread > 0  # no interval of a standard deviation reaches 0
    return {
        "effects covered": ACTIVITIES.effect.between(cohort.low, cohort.high).mean(),
        "largest error": (cohort["mean"] - ACTIVITIES.effect).abs().max(),
        "spreads covered": ACTIVITIES.spread.between(cohort.spread_low, cohort.spread_high)[differs].mean(),
        "own effects covered": true_points.between(own.low, own.high).mean(),
    }


@contextmanager
def timed(title: str) -> Iterator[None]:
    print(f"\n## {title}")
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{time.perf_counter() - wall:.0f} s on the clock, {time.process_time() - cpu:.0f} s of CPU", flush=True)


def show(table: pd.DataFrame) -> None:
    print(table.to_string(float_format="{:.3f}".format))


def show_study(study: MoodStudy) -> None:
    show(study.comparison())
    print(convergence_verdict(study.main.convergence), proportional_odds_verdict(study.main), *study.main.notes)
    print(study.diary.sentences, second_step_verdict(study))
    if study.main.effects:
        show(study.main.effects.cohort)
        print(f"Variance of own levels: {study.main.effects.level_spread**2:.3f}")


def intervals(seeds: int) -> None:
    rows = []
    for seed in range(seeds):
        planted = plant(seed=seed)
        design = make_design(planted.diary.patient_id, planted.diary.mood, planted.diary[ACTIVITIES.index])
        with timed(f"Form 4 on all entries, seed {seed}"):
            fitted = posterior(design, FORMS[4], np.ones(len(design.x), bool), Sampling())
            effects = summarise_effects(fitted.draws, fitted.layout, design)
        rows.append(recovery(effects, planted) | {"r_hat": fitted.convergence.r_hat, "draws": fitted.convergence.draws})
    show(pd.concat([pd.DataFrame(rows), pd.DataFrame(rows).agg(["mean"])]))


def forms() -> None:
    with TemporaryDirectory() as folder:
        cohort = cohort_of(Path(folder), plant().diary)
    with timed("All four forms, each on all entries and on the training entries"):
        show_study(study_mood(cohort))


def entries() -> None:
    scores = pd.concat({each: labelled.scores(*each) for each in labelled.SETS})
    show(scores.xs("all", level=2))
    show(scores.loc["held_out", "en"])


def real(folder: Path) -> None:
    with timed("severity-ratings"):
        show_study(study_mood(read(folder / "severity-ratings"), [2]))
        show(PUBLISHED)
    with timed("feelings-diary"):
        show_study(study_mood(read(folder / "feelings-diary"), learner=logistic_learner))


def topics(folder: Path) -> None:
    scores = topic_scores(pd.read_csv(folder / "journal-topics" / "entries.csv", keep_default_na=False))
    show(pd.concat([scores, scores.agg(["mean"])]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parts = parser.add_subparsers(dest="part", required=True)
    parts.add_parser("intervals").add_argument("--seeds", type=int, default=5)
    parts.add_parser("forms")
    parts.add_parser("entries")
    for part in ("real", "topics"):
        parts.add_parser(part).add_argument("folder", type=Path)
    given = vars(parser.parse_args())
    {"intervals": intervals, "forms": forms, "entries": entries, "real": real, "topics": topics}[given.pop("part")](
        **given
    )


if __name__ == "__main__":
    main()
