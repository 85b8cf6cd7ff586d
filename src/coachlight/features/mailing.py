"""How much a patient writes, and how they answer their coach (Hoogendoorn et al.)."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.features.feature import Columns, Feature, quoted
from coachlight.features.timeline import Moments, Timeline
from coachlight.features.writing import Writing
from coachlight.text.tokens import ratio

_CATEGORIES = 12
_feature = partial(Feature, group="Messages")


@dataclass(frozen=True)
class Mailing:
    categories: tuple[str, ...]
    """The commonest types of exercise."""

    @classmethod
    def fit(cls, writing: Writing) -> "Mailing":
        writers = writing.rows.groupby("category").patient.nunique()
        return cls(tuple(writers.sort_values(ascending=False, kind="stable").index[:_CATEGORIES]))

    def transform(self, cohort: Cohort, writing: Writing, moments: Moments) -> Columns:
        texts, seen = writing.rows, Timeline(writing.rows, moments)
        about = partial(_feature, subject="amount written")
        said = "Texts written: {value} (others: {usual})"
        yield about("texts", label="Texts written", above=said, below=said), seen.count
        nothing = "Has written nothing yet"
        yield about("wrote_nothing", label=nothing, above=nothing, below="Has begun to write"), seen.count == 0
        written = seen.total(texts.text.str.len())
        more, less = "Writes more than others", "Writes less than others"
        yield about("characters_written", label="Characters written", above=more, below=less), written
        by_coach = cohort.messages[cohort.messages.sender == "coach"]
        received = Timeline(by_coach, moments).total(by_coach.text.str.len())
        more, less = "The coach does most of the writing", "Writes much, compared with the coach"
        feature = about("coach_share", label="The coach's share of the writing", above=more, below=less, unit="share")
        yield feature, ratio(received, written + received)

        about = partial(_feature, subject="length", evidence="measure:words")
        words = np.asarray(writing.measures.get("words", []), dtype=float)
        mean, slope = seen.mean_and_slope(words)
        more, less = "Long messages: {value} words (others: {usual})", "Short messages: {value} words (others: {usual})"
        yield about("words_mean", label="Message length", above=more, below=less), mean
        more, less = "Messages are getting longer", "Messages are getting shorter"
        yield about("words_trend", label="Message length, trend", above=more, below=less, is_trend=True), slope
        for name in self.categories:
            more, less = (f"{how} answers in the {quoted(name)} exercise" for how in ("Long", "Short"))
            feature = about(
                f"words_in_{name}",
                subject="length by exercise",
                label=f"Length of the {quoted(name)} exercise",
                above=more,
                below=less,
            )
            yield feature, seen.mean(np.where(texts.category == name, words, np.nan))
        yield from _responses(cohort.messages, moments)


def correspondence(messages: pd.DataFrame) -> pd.DataFrame:
    """What passes between patient and coach. Exercises and forum posts answer nobody."""
    return messages[(messages.kind == "message") | ((messages.kind == "feedback") & (messages.sender == "coach"))]


def _responses(messages: pd.DataFrame, moments: Moments) -> Columns:
    """A coach's mail is answered when the next mail is the patient's."""
    mails = correspondence(messages)
    from_coach = mails.sender == "coach"
    answers = ~from_coach & from_coach.shift(fill_value=False) & (mails.patient.diff() == 0)
    answers &= mails.day.shift() >= moments.since
    seen, about = Timeline(mails, moments), partial(_feature, subject="answering")

    said = "Answers {value} of the coach's messages (others: {usual})"
    feature = about("response_rate", label="Response rate", above=said, below=said, unit="share")
    yield feature, ratio(seen.total(answers), seen.total(from_coach))
    # A mail's fate is known only with the next one, so that is the day on which it enters the trend.
    settled = from_coach.shift(fill_value=False) & (mails.patient.diff() == 0) & (mails.day.shift() >= moments.since)
    more, less = "Answers the coach more and more often", "Answers the coach less and less often"
    feature = about("response_rate_trend", label="Response rate, trend", above=more, below=less, is_trend=True)
    yield feature, seen.slope(answers.where(settled))

    mean, slope = seen.mean_and_slope(mails.clock.diff().where(answers))
    slow, quick = "Takes {value} to answer (others: {usual})", "Answers the coach quickly"
    yield about("response_days_mean", label="Response time", above=slow, below=quick, unit="days"), mean
    slow, quick = "Answers are getting slower", "Answers are getting quicker"
    yield about("response_days_trend", label="Response time, trend", above=slow, below=quick, is_trend=True), slope
