"""The features as tables for people: a row per patient, or a row per message."""

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.cohort.giveaways import find_giveaways
from coachlight.cohort.modules import through_module
from coachlight.errors import InputError
from coachlight.features.activity import Activity
from coachlight.features.content import Content
from coachlight.features.family import Family, tabulate
from coachlight.features.intake import Intake
from coachlight.features.mailing import Mailing
from coachlight.features.meaning import Meaning
from coachlight.features.symptoms import Symptoms
from coachlight.features.timeline import Moments
from coachlight.features.writing import read_writing
from coachlight.progress import Progress, silently
from coachlight.text.measure import FAMILIES

_WORDS = 200


def features_per_patient(
    cohort: Cohort,
    *,
    week: int | None = None,
    module: int | None = None,
    from_week: int | None = None,
    progress: Progress = silently,
) -> pd.DataFrame:
    """A row per patient from their rows up to `week`, or per patient who reached `module` from their rows through it.

    With `from_week`, only rows after that week count. A patient who has not been observed for that long is described
    as of their last observed day, which the column `day` gives.
    """
    intake = Intake.fit(cohort, without=find_giveaways(cohort))
    cohort, moments = moments_at(cohort, week, module, from_week)
    # Vocabulary and topics are part of the result, so they too must not see later rows.
    writing = read_writing(cohort.up_to(moments.patient, moments.day), progress, FAMILIES)
    content = Content.fit(writing, cohort.settings.topics, _WORDS)
    families: list[Family] = [
        intake,
        Symptoms.fit(cohort, pool=False),
        Activity.fit(cohort),
        Mailing.fit(writing),
        content,
        Meaning.fit(writing, content.vocabulary),
    ]
    table = tabulate(families, cohort, writing, moments).to_frame().rename(columns={"day": "intake_day"})
    keys = pd.DataFrame({"patient_id": cohort.patients.index[moments.patient], "day": moments.day})
    return pd.concat([keys, table], axis=1)


def moments_at(
    cohort: Cohort, week: int | None, module: int | None, from_week: int | None = None
) -> tuple[Cohort, Moments]:
    if (week is None) == (module is None):
        raise InputError("Give either a week or a module.")
    if module is not None:
        cohort, day = through_module(cohort, module)
    elif week is not None:
        if week < 0 or (from_week is not None and from_week >= week):
            raise InputError("The week must be 0 or more, and later than the week that the window starts from.")
        # Days that have not happened yet are not silence.
        day = np.fmin(7.0 * week, cohort.patients.observed.where(cohort.patients.status != "finished").clip(lower=0))
    patient = np.flatnonzero(~np.isnan(day))
    window = {} if from_week is None else {"since": 7 * from_week + 1}
    return cohort, Moments(patient, np.asarray(day)[patient].astype(int), **window)


def features_per_message(cohort: Cohort, diaries: bool = False, progress: Progress = silently) -> pd.DataFrame:
    """A row per patient message in the export's order. Diary entries follow if asked for, or if they are all."""
    writing = read_writing(cohort, progress, FAMILIES)
    is_message = (writing.rows.kind != "diary").to_numpy()
    writing = writing[is_message] if is_message.any() and not diaries else writing
    rows, first = writing.rows, ["words", "sentiment"]
    keys = rows[["day", "kind", "language"]].assign(patient_id=cohort.patients.index[rows.patient])
    measures = writing.measures.reindex(columns=[*first, *writing.measures.columns.difference(first, sort=False)])
    table = pd.concat([keys[["patient_id", "day"]], measures, keys[["kind", "language"]]], axis=1)
    return table.iloc[np.lexsort((rows.source_row, rows.kind == "diary"))].reset_index(drop=True)
