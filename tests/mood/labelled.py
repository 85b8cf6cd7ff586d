"""Model-labelled diary entries, and how well the rules read them.

The rules were written against `development`. Never mend a rule for an entry in `held_out`: write a new one for that.
"""

from pathlib import Path

import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

from coachlight.mood.activities import read_activities
from coachlight.mood.categories import CATEGORIES

FOLDER = Path(__file__).parent / "entries"
SETS = [(path.parent.name, path.stem) for path in sorted(FOLDER.glob("*/*.csv"))]


def scores(part: str, language: str) -> pd.DataFrame:
    """Precision, recall and F1 by category, and for "all" labels pooled."""
    entries = pd.read_csv(FOLDER / part / f"{language}.csv", keep_default_na=False)
    true = entries.activities.str.get_dummies("|")[list(CATEGORIES)]
    found = read_activities(entries.text.tolist(), [language] * len(entries))[list(CATEGORIES)]
    table = pd.DataFrame(precision_recall_fscore_support(true, found, zero_division=0)[:3], columns=list(CATEGORIES)).T
    table.loc["all"] = precision_recall_fscore_support(true, found, average="micro")[:3]
    return table.set_axis(["precision", "recall", "f1"], axis=1).assign(entries=len(entries))
