"""Warning signs that need no model, so that a new or small clinic gets a useful list too."""

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort, per_patient
from coachlight.cohort.presets import preset_for
from coachlight.cohort.scores import baseline_scores, measure_label, reliable_change
from coachlight.features.feature import spell
from coachlight.features.mailing import correspondence

SIGNS = ("worsening", "unanswered", "silent")


def on_caseload(cohort: Cohort) -> pd.Series:
    return cohort.patients.status.isin(["active", "paused"]) | cohort.patients.overdue


def find_signs(cohort: Cohort) -> pd.DataFrame:
    """For each patient on the caseload, a sentence per sign or "", and `weight`, which orders them."""
    patients, waiting = cohort.patients, _days_unanswered(cohort)
    unanswered = waiting.where(waiting >= patients.answer_within_days)
    silent = patients.silence.where((patients.silence >= patients.lost_after_days / 2) & (patients.status != "paused"))
    signs = pd.DataFrame({"worsening": _worsening(cohort), "unanswered": unanswered, "silent": silent})[
        on_caseload(cohort)
    ]
    days = signs[["unanswered", "silent"]].max(axis=1).fillna(0)
    return signs.assign(
        weight=4 * (signs.worsening != "") + 2 * signs.unanswered.notna() + signs.silent.notna() + days / (days + 1),
        unanswered=_sentences(signs.unanswered, "Message unanswered for {}"),
        silent=_sentences(signs.silent, "No activity for {}"),
    )


def _sentences(days: pd.Series, sentence: str) -> list[str]:
    return ["" if np.isnan(count) else sentence.format(spell(count, "days")) for count in days]


def _days_unanswered(cohort: Cohort) -> pd.Series:
    """Since the first of the patient's messages after the coach's last. Without any coach's message, unknown."""
    mails = correspondence(cohort.messages[["patient", "day", "kind", "sender"]])
    from_coach = mails.sender == "coach"
    answered = from_coach[::-1].groupby(mails.patient[::-1]).cummax()[::-1]
    first = mails[~answered & from_coach.any()].groupby("patient").day.min()
    return cohort.patients.observed - per_patient(first, len(cohort))


def _worsening(cohort: Cohort) -> pd.Series:
    found = pd.Series("", cohort.patients.index)
    for programme in cohort.patients.programme[on_caseload(cohort)].unique():
        rules, members = cohort.settings.rules(programme), (cohort.patients.programme == programme).to_numpy()
        scores = cohort.scores[members[cohort.scores.patient]]
        for measure, rows in scores[scores.day > 0].groupby("measure"):
            baselines = np.where(members, baseline_scores(scores, measure, rules, cohort.baseline), np.nan)
            preset, about = preset_for(measure), rules.measure(measure)
            bound = reliable_change(measure, rules, baselines) or (preset and preset.measure.reliable_change)
            if not bound or about.kind != "symptom":
                continue
            latest = per_patient(rows.groupby("patient").value.last(), len(cohort))
            worse = (latest - baselines) * (-1 if about.higher_is_better else 1) >= bound - 1e-9
            label = measure_label(measure, cohort.settings)
            for patient in np.flatnonzero(worse):
                said = f"{label} has worsened from {baselines[patient]:g} to {latest[patient]:g}"
                found.iloc[patient] = "; ".join(filter(None, [found.iloc[patient], said]))
    return found
