"""What people have said about messages: in the export's `concern` column, and by clicking."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort


@dataclass(frozen=True)
class Clicks:
    """By the `_key` of a message. Keys that the cohort does not have are passed over."""

    labels: dict[int, bool] = field(default_factory=dict)
    """Whether it is of concern. This wins over the export."""
    reviewed: frozenset[int] = frozenset()
    """Those among them that `review.for_review` offered."""
    reported: frozenset[int] = frozenset()
    """Those among them that a coach came across and flagged. They teach, but say nothing of how common concerns are."""


NO_CLICKS = Clicks()


def label_texts(cohort: Cohort, rows: pd.DataFrame, clicks: Clicks) -> pd.DataFrame:
    """For each row of `Cohort.writing()`: is_message, label (NaN without one), reviewed and reported."""
    keys = rows["_key"].to_numpy(np.uint64)
    stated = cohort.messages.concern.set_axis(cohort.messages["_key"].to_numpy(np.uint64))
    clicked = pd.Series(list(clicks.labels.values()), np.array(list(clicks.labels), np.uint64), dtype=float)
    is_message = pd.Index(keys).isin(stated.index)
    label = pd.concat([stated, clicked]).dropna().groupby(level=0).last().reindex(keys).to_numpy()
    label = np.where(is_message, label, np.nan)

    def among(chosen: frozenset[int]) -> np.ndarray:
        return np.isin(keys, np.array(list(chosen), np.uint64)) & ~np.isnan(label)

    columns = {"reviewed": among(clicks.reviewed), "reported": among(clicks.reported)}
    return pd.DataFrame({"is_message": is_message, "label": label, **columns}, rows.index)
