"""Every feature against one target, as in Tables III to VIII of Hoogendoorn et al."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.progress import Progress, part_of, silently
from coachlight.studies.baseline import population_tables
from coachlight.studies.correlations import targets
from coachlight.studies.correlations.candidates import Candidates, measure_candidates
from coachlight.studies.correlations.distributions import distributions
from coachlight.studies.correlations.settings import CorrelationsSettings
from coachlight.studies.correlations.statistics import LEVEL, correlate
from coachlight.studies.measuring import repeats
from coachlight.studies.population import CannotStudy, Cases, follow, or_sentence, select_cases
from coachlight.studies.result import StudyResult

_IN_HEAT_MAP, _TOP_PER_FAMILY = 20, 3


@dataclass(frozen=True)
class _Time:
    when: str
    cases: Cases
    values: np.ndarray
    target: np.ndarray


@or_sentence("correlations")
def run(cohort: Cohort, settings: CorrelationsSettings, progress: Progress = silently) -> StudyResult:
    progress(0, "Choosing the patients")
    chosen, notes = _choose(cohort, settings)
    first = next(iter(chosen.values()))
    name, candidates, times = _measure(cohort, chosen, settings, part_of(progress, 0.05, 0.8))
    about = candidates.about
    # A word stays even if it is always used with another, so that each can be looked up.
    wanted = (about.word.notna() | ~repeats(np.vstack(candidates.values))) & (about.feature != settings.feature)
    wanted &= about.family.isin(settings.families or about.family) & (
        about.kind.eq(settings.kind) | (settings.kind == "both")
    )

    found = []
    for number, time in enumerate(times):
        progress(0.8 + 0.2 * number / len(times), f"Correlating {time.when}")
        if own := _test(time, about, np.flatnonzero(wanted), name, settings):
            found.append(own)
        else:
            notes.append(
                f"Nothing can be tested {time.when}: too few patients have both {name} and a feature that varies."
            )
    if not found:
        raise CannotStudy(notes[-1])
    tables = {key: pd.concat([own[key] for own in found], ignore_index=True) for key in found[0]}
    tables["top"] = _side_by_side(tables["correlations"])
    tables["between"] = _between(tables["correlations"], about, times, settings)
    if len(candidates.topics):
        tables["topics"] = candidates.topics
    sentences = (*_findings(tables, name, settings), *notes, *first.describe(settings.times()[0]))
    tables |= population_tables(first, settings)
    return StudyResult("correlations", settings.model_dump(mode="json"), sentences, tables)


def _choose(cohort: Cohort, settings: CorrelationsSettings) -> tuple[dict[str, Cases], list[str]]:
    needs_outcome, (earlier, *others) = settings.target == "outcome", settings.times()
    first = select_cases(cohort, earlier, needs_outcome=needs_outcome)
    chosen, notes = {earlier.when: first}, []
    for later in others:
        try:
            second = follow(cohort, first, later)
            if _rows(second) == _rows(first):
                raise CannotStudy("No data were added by then.")
            if not settings.same_patients:
                second = select_cases(cohort, later, needs_outcome=needs_outcome)
        except CannotStudy as reason:
            notes.append(f"Nothing is shown {later.when}. {reason}")
            continue
        chosen[later.when] = second
        if settings.same_patients:
            notes.append(
                f"The patients are the same {later.when}, although some may have left or reached their outcome by "
                "then. Those correlations describe; they do not predict."
            )
    return chosen, notes


def _rows(cases: Cases) -> int:
    return sum(map(len, (cases.cohort.messages, cases.cohort.scores, cases.cohort.activity, cases.cohort.diary)))


def _measure(
    cohort: Cohort, chosen: dict[str, Cases], settings: CorrelationsSettings, progress: Progress
) -> tuple[str, Candidates, list[_Time]]:
    """The target's name, the features, and both of their values at each time."""
    cases = list(chosen.values())
    name, wanted = str(settings.outcome), [own.label for own in cases]
    if settings.target == "change":
        name, change, last_day = targets.symptom_change(cohort, settings)
        # A change that was complete by then would be correlated with its own parts.
        decisive = [cases[0 if settings.same_patients else number].moments for number in range(len(cases))]
        ahead = [moments.patient[last_day[moments.patient] > moments.day] for moments in decisive]
        wanted = [
            np.where(np.isin(own.moments.patient, patients), change[own.moments.patient], np.nan)
            for own, patients in zip(cases, ahead, strict=True)
        ]
        cases = [targets.before_last_score(own, last_day) for own in cases]
    candidates = measure_candidates(cases, settings, progress)
    if settings.feature:
        column = targets.position_of(settings.feature, candidates.about.feature)
        name, wanted = (
            f"“{candidates.about.label[column]}”",
            [own[:, column].astype(float) for own in candidates.values],
        )
    return name, candidates, [_Time(*parts) for parts in zip(chosen, cases, candidates.values, wanted, strict=True)]


def _test(
    time: _Time, about: pd.DataFrame, columns: np.ndarray, name: str, settings: CorrelationsSettings
) -> dict[str, pd.DataFrame]:
    """One time's rows of the tables, or nothing if no feature can be tested."""
    found = correlate(
        time.values[:, columns],
        time.target,
        targets.controls(settings.control, time.cases, about.feature, time.values),
        ranks=settings.method == "spearman",
        min_patients=settings.min_patients,
        seed=settings.seed,
    )
    if found.table.empty:
        return {}
    table, tested = found.table, columns[found.table.index]
    groups = _groups(time.target, name, settings)
    chance = {
        "target": name,
        "tests": len(table),
        "p_below_05": (table.p < LEVEL).sum(),
        "p_below_05_expected": LEVEL * len(table),
        "p_below_05_shuffled": found.by_chance.p.mean(),
        "q_below_05": (table.q < LEVEL).sum(),
        "q_below_05_shuffled": found.by_chance.q.mean(),
    }
    group = pd.Series(np.select(list(groups.values()), list(groups), "")).replace("", None)
    tables = {
        "correlations": about.iloc[tested].join(table.set_axis(tested)).sort_values("p", kind="stable"),
        "chance": pd.DataFrame([chance]),
        "distributions": distributions(
            pd.DataFrame(time.values[:, tested].astype(float), columns=about.feature[tested]), groups
        ),
        "cases": pd.DataFrame({"patient_id": time.cases.ids, "day": time.cases.moments.day, "group": group}),
    }
    return {key: own.assign(when=time.when)[["when", *own.columns]] for key, own in tables.items()}


def _groups(target: np.ndarray, name: str, settings: CorrelationsSettings) -> dict[str, np.ndarray]:
    if settings.target == "outcome":
        return {f"no {name}": target == 0, name: target == 1}
    # With many ties at the top, the median would leave the upper group empty.
    cut = min(np.nanmedian(target), target[target < np.nanmax(target)].max())
    return {f"{name} up to {cut:.3g}": target <= cut, f"{name} above {cut:.3g}": target > cut}


def _side_by_side(correlations: pd.DataFrame) -> pd.DataFrame:
    """The strongest of each family and kind at either time, with a set of columns per time."""
    keys, statistics = ["family", "kind", "feature", "label"], ["n", "r", "low", "high", "p", "q"]
    strongest = correlations.groupby(["when", "family", "kind"]).head(_TOP_PER_FAMILY)
    table = strongest.sort_values(["family", "kind", "p"], kind="stable")[keys].drop_duplicates()
    for when, rows in correlations.groupby("when", sort=False):
        table = table.join(rows.set_index("feature")[statistics].add_suffix(f" {when}"), on="feature")
    return table.reset_index(drop=True)


def _between(
    correlations: pd.DataFrame, about: pd.DataFrame, times: list[_Time], settings: CorrelationsSettings
) -> pd.DataFrame:
    """The strongest features against each other, to show which of them tell the same story."""
    time = next(time for time in times if time.when == correlations.when[0])
    strongest = correlations[correlations.when == time.when].head(_IN_HEAT_MAP)
    values = pd.DataFrame(time.values, columns=about.feature)[strongest.feature]
    matrix = values.corr(settings.method, min_periods=settings.min_patients).rename_axis(columns=None)
    return strongest[["when", "feature", "label"]].join(matrix.add_prefix("r with "), on="feature")


def _findings(tables: dict[str, pd.DataFrame], name: str, settings: CorrelationsSettings) -> list[str]:
    held = f", holding {' and '.join(settings.control)} constant" if settings.control else ""
    sentences = []
    for own in tables["chance"].itertuples():
        sentences.append(
            f"{own.when.capitalize()}, {own.p_below_05:,} of {own.tests:,} features correlate with {name} at "
            f"p < {LEVEL}{held}. Chance alone would give about {own.p_below_05_expected:,.0f}."
        )
        best = tables["correlations"].loc[tables["correlations"].when == own.when].iloc[0]
        sentences.append(
            f"{own.q_below_05:,} remain at q < {LEVEL}, against {own.q_below_05_shuffled:.1f} on average when the "
            f"target is shuffled. The clearest is {best.label} (r = {best.r:.2f}, {best.low:.2f} to {best.high:.2f})."
            if own.q_below_05
            else f"None remains at q < {LEVEL}{', so any of them may be chance' * bool(own.p_below_05)}."
        )
    if (most := tables["chance"].q_below_05_shuffled.max()) >= 1:
        sentences.append(
            f"Shuffled targets give {most:.1f} hits at q < {LEVEL} on average, so p is too small for rare features "
            "here. Raise min_patients to leave them out."
        )
    return sentences
