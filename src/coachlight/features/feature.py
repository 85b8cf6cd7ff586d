"""A feature, and how to say it to someone without statistics."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

Unit = Literal["number", "days", "weeks", "share", "minutes", "change", "answer"]
Block = Literal["core", "tone", "style", "wording", "meaning"]
_SPANS = ("days", "weeks", "minutes")
TEXT_BLOCKS: tuple[Block, ...] = ("tone", "style", "wording", "meaning")


@dataclass(frozen=True)
class Feature:
    name: str
    group: str
    label: str
    above: str
    """What to say when the value is above that of similar patients. `{value}` and `{usual}` are filled in."""
    below: str
    unit: Unit = "number"
    subject: str = ""
    """Features of one subject say much the same, and make one reason together."""
    is_trend: bool = False
    at_intake: bool = False
    block: Block = "core"
    evidence: str = ""
    """Which passages show it: `measure:NAME`, `topic:NUMBER` or `word:WORD`."""

    def say(self, value: float, usual: float) -> str:
        """
        >>> silence = Feature("silence", "Activity", "Silence", "No activity for {value}", "Active lately", "days")
        >>> silence.say(9, usual=2)
        'No activity for 9 days'
        """
        if np.isnan(value):
            return f"{self.label}: not known"
        higher = value > usual
        if self.is_trend and (value == 0 or (value > 0) != higher):
            return f"{self.label}: less change than in others"
        numbers = {
            "value": spell(value, self.unit),
            "usual": spell(usual, "number" if self.unit in _SPANS else self.unit),
        }
        sentence = self.above if higher else self.below
        return re.sub(r"\{(value|usual)\}", lambda slot: numbers[slot[1]], sentence)


def quoted(name: str) -> str:
    """A name from the export, within a sentence.

    >>> quoted("thought_record")
    '“thought record”'
    """
    return f"“{name.replace('_', ' ')}”"


def name_topics(sentence: str, names: Sequence[str]) -> str:
    """
    >>> name_topics("Writes more about {topic 1}", ["work", "sleep"])
    'Writes more about sleep'
    """
    slots = {f"{{topic {number}}}": name for number, name in enumerate(names)}
    return re.sub(r"\{topic \d+\}", lambda slot: slots.get(slot[0], slot[0]), sentence)


Columns = Iterator[tuple[Feature, np.ndarray]]


def spell(value: float, unit: Unit) -> str:
    """
    >>> spell(1, "days"), spell(0.25, "share"), spell(-3, "change"), spell(12345.6, "number")
    ('1 day', '25%', 'down 3', '12,346')
    """
    if unit == "answer":
        return "yes" if value else "no"
    if unit == "share":
        return f"{value:.0%}"
    if unit == "change":
        return "unchanged" if abs(value) < 0.05 else f"{'up' if value > 0 else 'down'} {spell(abs(value), 'number')}"
    number = f"{value:,.0f}" if abs(value) >= 10 or unit != "number" else f"{value:.2g}"
    return number if unit == "number" else f"{number} {unit.removesuffix('s') if number == '1' else unit}"
