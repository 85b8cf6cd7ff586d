"""Representations against classifiers, on patients, programmes, genders and ages that training has not seen."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from coachlight.cohort.cohort import Cohort
from coachlight.flags.first_day import THRESHOLD
from coachlight.flags.labels import NO_CLICKS, Clicks
from coachlight.flags.training import has_enough, patient_folds
from coachlight.progress import Progress, part_of, silently
from coachlight.studies.flags.corpus import Corpus, groupings, read_corpus
from coachlight.studies.flags.fitting import Cell, Experiment
from coachlight.studies.flags.settings import REPRESENTATIONS, FlagsSettings
from coachlight.studies.flags.tables import named, quality, roc_points, top_features, tree_nodes
from coachlight.studies.population import CannotStudy, or_sentence
from coachlight.studies.result import StudyResult

_NAME = "flags"
_FEWEST_TO_TEST = 5  # messages of each kind


@or_sentence(_NAME)
def run(
    cohort: Cohort, settings: FlagsSettings, progress: Progress = silently, clicks: Clicks = NO_CLICKS
) -> StudyResult:
    progress(0, "Measuring the labelled messages")
    groups, corpus = groupings(cohort, settings), read_corpus(cohort, settings, clicks)
    classifiers, share = dict.fromkeys(settings.classifiers), settings.hybrid_share
    grid = [Cell(representation, each, share) for representation in REPRESENTATIONS for each in classifiers]
    sweep = [Cell("hybrid", settings.classifiers[-1], each) for each in sorted({share, *settings.sweep})]
    # The paper leaves out genders and ages with a tree on the categories; its best model is the hybrid.
    by_person = list(
        dict.fromkeys([Cell("categories", "cart", share), Cell("hybrid", settings.classifiers[-1], share)])
    )

    with threadpool_limits(1):
        cells = list(dict.fromkeys(grid + sweep + by_person))
        margins, seconds = _cross_validate(corpus, cells, settings, part_of(progress, 0.05, 0.6))
        left_out, passed_over = [], []
        for number, (name, level, is_member, is_other) in enumerate(splits := list(_splits(corpus, groups))):
            progress(0.6 + 0.35 * number / len(splits), f"Leaving out one {name.lower()} group")
            can_test = np.bincount(corpus.label[is_member], minlength=2).min() >= _FEWEST_TO_TEST
            if can_test and has_enough(corpus.patient[is_other], corpus.label[is_other]):
                own = {cell: margins[cell] for cell in (grid if name == "Programme" else by_person)}
                rows = _leave_out(corpus, is_member, is_other, own, settings)
                left_out += [{"variable": name, "left_out": level, **row} for row in rows]
            else:
                passed_over.append(f"{name.lower()} {level}")
        progress(0.95, "Ranking features and drawing trees")
        whole = Experiment(corpus, np.ones(len(corpus.label), bool), settings)
        trees = [tree_nodes(corpus, whole, Cell(each, "cart", share)) for each in REPRESENTATIONS]

    def scored(cell: Cell) -> dict[str, float]:
        return {"features": len(whole.columns(cell)), **quality(corpus.label, margins[cell], corpus.patient)}

    curves = [roc_points(corpus.label, margins[cell]).assign(**named(cell)) for cell in grid]
    tables = {
        "performance": pd.DataFrame([named(cell) | scored(cell) for cell in grid]),
        "first_day": pd.DataFrame([quality(corpus.label, corpus.first_day - THRESHOLD, corpus.patient)]),
        "roc": pd.concat(curves, ignore_index=True),
        "training_time": pd.DataFrame([named(cell) | {"seconds": seconds[cell]} for cell in grid]),
        "top_features": top_features(corpus, whole),
        "hybrid_sweep": pd.DataFrame([named(cell) | {"share": cell.share} | scored(cell) for cell in sweep]),
        "trees": pd.concat(trees, ignore_index=True),
    }
    if left_out:
        tables["left_out"] = pd.DataFrame(left_out)
    sentences = _sentences(corpus, tables, passed_over, settings)
    return StudyResult(_NAME, settings.model_dump(mode="json"), tuple(sentences), tables)


def _cross_validate(
    corpus: Corpus, cells: Sequence[Cell], settings: FlagsSettings, progress: Progress
) -> tuple[dict[Cell, np.ndarray], dict[Cell, float]]:
    """Each message's margin from its own fold's model, and the mean seconds of a fit."""
    fold = patient_folds(corpus.patient, corpus.label, settings.folds, settings.seed)
    margins, seconds, used = {cell: np.zeros(len(fold)) for cell in cells}, dict.fromkeys(cells, 0.0), np.unique(fold)
    for number in used:
        test = fold == number
        if len(np.unique(corpus.label[~test])) < 2:
            raise CannotStudy("One fold holds all the messages of one kind. Use more folds, or label more patients.")
        experiment = Experiment(corpus, ~test, settings)
        progress(number / len(used), f"Fold {number + 1} of {len(used)}")
        for cell in cells:
            fitted = experiment.fit(cell)
            margins[cell][test] = experiment.margins(fitted, test)
            seconds[cell] += fitted.seconds / len(used)
    return margins, seconds


def _splits(corpus: Corpus, groups: dict[str, pd.Series]) -> Iterator[tuple[str, str, np.ndarray, np.ndarray]]:
    """A patient whose group is unknown is on neither side."""
    for name, by_patient in groups.items():
        group = by_patient.iloc[corpus.patient].cat.remove_unused_categories()
        for level in group.cat.categories if len(group.cat.categories) > 1 else ():
            yield name, str(level), (group == level).to_numpy(), (group.notna() & (group != level)).to_numpy()


def _leave_out(
    corpus: Corpus, test: np.ndarray, train: np.ndarray, margins: dict[Cell, np.ndarray], settings: FlagsSettings
) -> Iterator[dict[str, object]]:
    """The mixed figures are those of the same messages in the cross-validation, which trains on their group too."""
    experiment, label, patient = Experiment(corpus, train, settings), corpus.label[test], corpus.patient[test]
    for cell, mixed in margins.items():
        usual = quality(label, mixed[test], patient)
        yield {
            **named(cell),
            "messages": len(label),
            "concerns": int(label.sum()),
            **quality(label, experiment.margins(experiment.fit(cell), test), patient),
            "f_score_mixed": usual["f_score"],
            "auc_mixed": usual["auc"],
        }


def _sentences(
    corpus: Corpus, tables: dict[str, pd.DataFrame], passed_over: list[str], settings: FlagsSettings
) -> Iterator[str]:
    among, drawn = settings.patients.describe(), corpus.labelled > len(corpus.label)
    yield (
        f"{len(corpus.label):,} labelled messages{f', drawn from {corpus.labelled:,},' if drawn else ''} "
        f"by {len(np.unique(corpus.patient)):,} patients{f' ({among})' if among else ''}; "
        f"{corpus.label.sum():,} are of concern. Messages count whenever they were written."
    )
    performance, first_day = tables["performance"], tables["first_day"].iloc[0]
    best = performance.loc[performance.f_score.idxmax()]
    yield (
        f"The highest F-score is {best.f_score:.2f} ({best.representation}, {best.classifier}), with sensitivity "
        f"{best.sensitivity:.2f}, specificity {best.specificity:.2f} and AUC {best.auc:.2f} "
        f"({best.auc_low:.2f} to {best.auc_high:.2f}). As the best of {len(performance)}, it is a little flattered."
    )
    if best.auc_low <= 0.5:
        yield "That is no better than chance."
    yield f"The first-day score, which uses no labels, has F-score {first_day.f_score:.2f} and AUC {first_day.auc:.2f}."
    left_out = tables.get("left_out", pd.DataFrame({"variable": []}))
    for name in ("Programme", "Gender", "Age"):
        own = left_out[left_out.variable == name]
        if own.empty:
            yield f"No {name.lower()} group could be left out: that takes two groups with enough labelled messages."
        else:
            yield (
                f"With one {name.lower()} group kept out of training, the F-score on that group is "
                f"{own.f_score.mean():.2f}, against {own.f_score_mixed.mean():.2f} with it in (the mean of all models)."
            )
    if passed_over:
        yield f"Too few labelled messages to leave out: {', '.join(passed_over)}."
