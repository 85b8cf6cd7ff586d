"""Single-programme against pooled models on the same test patients, as in Figure 3 of Zantvoort et al. 2024."""

import json

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.learning.metrics import weighted_aucs
from coachlight.learning.within import as_is_and_resampled, with_interval
from coachlight.progress import Progress, part_of, silently
from coachlight.risk.quality import USEFUL_BALANCED_ACCURACY
from coachlight.studies.baseline import population_tables
from coachlight.studies.modelling import Patients, Trained, fold_scores, train_all
from coachlight.studies.pooling.samples import ALL, BALANCED, POOLED, SINGLE, Sample, draw_samples
from coachlight.studies.pooling.settings import PoolingSettings
from coachlight.studies.population import Cases, or_sentence, select_cases
from coachlight.studies.result import StudyResult

_RESAMPLES = 1000
_MEASURES = ("balanced_accuracy", "auc")
Resampled = dict[tuple[str, str], dict[str, np.ndarray]]
"""By size and model, then by programme: a row per measure, as it is and in each bootstrap sample."""


@or_sentence("pooling")
def run(cohort: Cohort, settings: PoolingSettings, progress: Progress = silently) -> StudyResult:
    progress(0, "Describing the patients")
    cases = select_cases(cohort, settings)
    samples, notes = draw_samples(cases.label, cases.programme, settings)
    trained = train_all(Patients.of(cases), samples, settings, part_of(progress, 0.05, 0.97))
    runs = list(zip(samples, trained, strict=True))

    scores, folds, resampled = _judge(runs, cases.programme, settings.seed)
    merits = [
        {"size": sample.size, "model": sample.model}
        | {"trained_on": cases.programme[sample.train[0]] if sample.model == SINGLE else "all programmes"}
        | {"algorithm": name, "cv_balanced_accuracy": merit, "picked": name == own.algorithm}
        for sample, own in runs
        for name, merit in own.merits.items()
    ]
    tables = {"scores": scores, "gains": _gains(resampled), "folds": folds, "algorithms": pd.DataFrame(merits)}
    tables |= {"predictions": _predictions(runs, cases), **population_tables(cases, settings)}
    sentences = (*_findings(scores, tables["gains"], resampled), *notes, *cases.describe(settings))
    return StudyResult("pooling", settings.model_dump(mode="json"), sentences, tables)


def _judge(
    runs: list[tuple[Sample, Trained]], programme: np.ndarray, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame, Resampled]:
    """Each model in each programme. All share their bootstrap samples, so that differences are paired."""
    tested = np.unique(np.concatenate([sample.test for sample, _ in runs]))
    weights = as_is_and_resampled(len(tested), _RESAMPLES, seed)
    scores, folds = [], []
    resampled: Resampled = {}
    for sample, own in runs:
        for name, test in own.test.groupby(programme[own.test.index]):
            keys = {"size": sample.size, "programme": name, "model": sample.model}
            cv = fold_scores(own.out_of_fold[programme[own.out_of_fold.index] == name])
            folds += [keys | row for row in cv.to_dict("records")]
            drawn = weights[np.searchsorted(tested, test.index)]
            # The AUC of a yes or no is its balanced accuracy.
            both = [
                weighted_aucs(test.label.to_numpy(), test[by].to_numpy(float), drawn) for by in ("flagged", "score")
            ]
            resampled.setdefault((sample.size, sample.model), {})[name] = np.array(both)
            row = keys | {
                "training_patients": len(sample.train),
                "training_patients_of_programme": (programme[sample.train] == name).sum(),
                "test_patients": len(test),
                "test_events": int(test.label.sum()),
                **_with_intervals(np.array(both)),
                "accuracy": (test.flagged == test.label).mean(),
                "recall": test.flagged[test.label == 1].mean(),
                "specificity": 1 - test.flagged[test.label == 0].mean(),
                "cv_balanced_accuracy": cv.balanced_accuracy.median(),
                "cv_less_test": cv.balanced_accuracy.median() - both[0][0],
            }
            scores.append(row | {"algorithm": own.algorithm, "parameters": json.dumps(own.params)})
    return pd.DataFrame(scores), pd.DataFrame(folds), resampled


def _with_intervals(measures: np.ndarray) -> dict[str, float]:
    return {
        name + end: value
        for name, estimates in zip(_MEASURES, measures, strict=True)
        for end, value in zip(("", "_low", "_high"), with_interval(estimates), strict=True)
    }


def _gains(resampled: Resampled) -> pd.DataFrame:
    """Each pooled model less the single ones, as the mean over the programmes."""
    rows = []
    for (size, model), own in resampled.items():
        if model != SINGLE:
            gains = np.array([own[name] - single for name, single in resampled[size, SINGLE].items()])
            counts = {"programmes": len(gains), "wins": (gains[:, 0, 0] > 0).sum()}
            rows.append({"size": size, "model": model} | counts | _with_intervals(gains.mean(axis=0)))
    return pd.DataFrame(rows)


def _predictions(runs: list[tuple[Sample, Trained]], cases: Cases) -> pd.DataFrame:
    rows = pd.concat(
        table.assign(size=sample.size, model=sample.model, part=part)
        for sample, own in runs
        for part, table in (("test", own.test), ("out of fold", own.out_of_fold))
    )
    rows = rows.assign(patient_id=cases.ids[rows.index], programme=cases.programme[rows.index])
    columns = ["patient_id", "programme", "size", "model", "part", "fold", "label", "score", "flagged"]
    return rows[columns].astype({"fold": "Int64", "label": int, "flagged": int}).reset_index(drop=True)


def _findings(scores: pd.DataFrame, gains: pd.DataFrame, resampled: Resampled) -> list[str]:
    aucs = np.mean([own[1] for model in (SINGLE, POOLED) for own in resampled[ALL, model].values()], axis=0)
    if np.isnan(aucs[1:]).all() or np.nanpercentile(aucs[1:], 0.5) <= 0.5:
        return [
            f"Even with all patients, the models do not predict clearly better than chance (mean AUC {aucs[0]:.2f}), "
            "so differences between them mean little."
        ]
    pooled = gains[gains.model == POOLED]
    sentences = [
        f"The pooled model has a higher balanced accuracy than the programme's own in {pooled.wins.sum()} of "
        f"{pooled.programmes.sum()} comparisons. Pooled in equal parts, it has in "
        f"{gains.wins[gains.model == BALANCED].sum()}."
    ]
    for own in pooled.to_dict("records"):
        who = "all patients" if own["size"] == ALL else f"{own['size']} patients per programme"
        accuracy, auc = (
            f"{own[name]:+.3f} ({own[f'{name}_low']:+.3f} to {own[f'{name}_high']:+.3f})" for name in _MEASURES
        )
        sentences.append(f"With {who}, pooling changes the balanced accuracy by {accuracy} and the AUC by {auc}.")
    is_single, gaps = scores.model == SINGLE, scores.cv_less_test.abs()
    useful = scores.balanced_accuracy >= USEFUL_BALANCED_ACCURACY
    return [
        *sentences,
        f"On the test patients, {useful[is_single].sum()} of {is_single.sum()} single and "
        f"{useful[~is_single].sum()} of {(~is_single).sum()} pooled results reach a balanced "
        f"accuracy of {USEFUL_BALANCED_ACCURACY}.",
        f"Cross-validation misses the test result by {gaps[is_single].mean():.3f} on average for single models, and by "
        f"{gaps[~is_single].mean():.3f} for pooled ones.",
    ]
