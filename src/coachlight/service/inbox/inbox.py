"""The single messages and answers that need a person today, and what a coach says of them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import rows_of
from coachlight.cohort.settings import OUTCOMES
from coachlight.errors import InputError
from coachlight.flags.explanation import Explanation
from coachlight.flags.habit import Habit, habit
from coachlight.flags.review import Misses, estimate_misses, for_review
from coachlight.service.budget import budget_in_use
from coachlight.service.caseload import Risk, risk_today
from coachlight.service.desk import Desk
from coachlight.service.inbox.state import in_order, standing, urgent_reasons
from coachlight.service.remembering import remembered
from coachlight.service.results import Results
from coachlight.workspace.clicks import Click, Source, Verdict

_AROUND = 3  # messages on each side
_BY_SOURCE = {"review": "Found in a review", "report": "Flagged by a coach"}


@dataclass(frozen=True)
class Lists:
    """The keys of the viewer's own patients' items, in the order in which to read them."""

    open: list[int]
    urgent: int
    """So many of the open ones, which come first."""
    older: list[int]
    """Flagged for patients who are still in treatment, never clicked, and no longer new. None is urgent."""
    done: list[int]
    review: list[int]
    misses: Misses


@dataclass(frozen=True)
class Item:
    key: int
    patient_id: str
    is_urgent: bool
    is_raised: bool
    is_open: bool
    explanation: Explanation
    """Of a questionnaire answer, the text says what was answered."""
    click: Click | None


@dataclass(frozen=True)
class Card:
    item: Item
    message: pd.Series
    """Its sender, kind, category, day and date."""
    coach: str
    state: str
    risks: tuple[Risk, ...]
    habit: Habit | None
    before: pd.DataFrame
    after: pd.DataFrame
    """The messages around it, both ways and oldest first."""


def lists(desk: Desk, coaches: tuple[str, ...] = (), only_patient: str | None = None) -> Lists:
    results = desk.results("coach", "lead")
    chosen = desk.own_patients() & (results.cohort.patients.coach.isin(coaches) | (not coaches))
    if only_patient is not None:
        chosen = pd.Series(np.arange(len(chosen)) == desk.open_patient(only_patient)[1])
    items = standing(desk.workspace, results)
    items = items[chosen.to_numpy()[items.patient] & (items.new | items.in_care | (items.click > 0))]
    waiting = in_order(items[items.is_open])
    return Lists(
        open=waiting.index.tolist(),
        urgent=int(waiting.urgent.sum()),
        older=in_order(items[items.is_raised & ~items.new & (items.click == 0)]).index.tolist(),
        done=items.click[items.is_done].sort_values(ascending=False).index.tolist(),
        review=for_review(items[items.new]).index.tolist(),
        misses=estimate_misses(items[items.new | items.reviewed]),
    )


def coaches(desk: Desk) -> list[str]:
    return sorted(desk.results("coach", "lead").cohort.patients.coach[desk.own_patients()].unique())


def cards(desk: Desk, keys: list[int]) -> list[Card]:
    """Some of `lists`, ready to be shown."""
    results = desk.results("coach", "lead")
    cohort, budget, everything = results.cohort, budget_in_use(desk, results), standing(desk.workspace, results)
    chosen = everything.reindex(np.array(keys, np.uint64)).dropna(subset="patient").astype(everything.dtypes)
    chosen = chosen[desk.own_patients().to_numpy()[chosen.patient]]
    theirs = everything[everything.patient.isin(chosen.patient)]
    desk.record("view inbox")
    shown = []
    for item, row in zip(_items(desk, results, chosen), chosen.itertuples(), strict=True):
        about, thread = cohort.patients.iloc[row.patient], rows_of(cohort.messages, row.patient)
        message, before, after = _in_thread(results, row.row, row.is_answer, thread)
        shown.append(
            Card(
                item=item,
                message=message,
                coach=about.coach,
                state="overdue" if about.overdue else "lost" if about.lost else about.status,
                risks=tuple(risk_today(results, budget, outcome, item.patient_id) for outcome in OUTCOMES),
                habit=habit(theirs, row.patient, row.clock) if row.is_message else None,
                before=before.tail(_AROUND),
                after=after.head(_AROUND),
            )
        )
    return shown


def of_messages(desk: Desk, patient_id: str, row_keys: list[int]) -> dict[int, Item]:
    """For those among these rows of `patient.messages` that the patient wrote, by their `_key`."""
    results, position = desk.open_patient(patient_id)
    items = standing(desk.workspace, results)
    own = items[items.patient == position]
    own = own[own["_key"].isin(np.array(row_keys, np.uint64))]
    return dict(zip(own["_key"].tolist(), _items(desk, results, own), strict=True))


def click(desk: Desk, patient_id: str, key: int, verdict: Verdict, *, in_review: bool = False) -> int:
    """Returns the id by which to undo it. Confirming what was not flagged reports a miss."""
    results, position = desk.open_patient(patient_id)
    items = results.flags.items
    own = items[(items.index == np.uint64(key)) & (items.patient == position)]
    if own.empty:
        raise InputError("This message has changed or is no longer in the export. Reload the page.")
    source: Source = "flag" if own.flagged.iloc[0] or own.stated.iloc[0] == 1 else "review" if in_review else "report"
    last = desk.workspace.clicks.last(key)
    if last and last.verdict == verdict:  # a double click, which one undo should take back
        return last.id
    id = desk.workspace.clicks.add(patient_id, key, verdict, last.source if last else source, desk.viewer.name)
    desk.record(f"flag {verdict}", patient_id, f"day {own.day.iloc[0]}")
    return id


def undo(desk: Desk, patient_id: str, click_id: int) -> None:
    desk.open_patient(patient_id)
    if desk.workspace.clicks.remove(patient_id, click_id):
        desk.record("undo flag", patient_id)


def _items(desk: Desk, results: Results, chosen: pd.DataFrame) -> list[Item]:
    # Only what a flag rests on is marked: marks in a review would steer the reader.
    by_row = _explained(results, chosen.row[chosen.flagged & ~chosen.is_answer].tolist())
    written, items = results.writing.rows.text, []
    for row in chosen.itertuples():
        last = desk.workspace.clicks.last(row.Index) if row.click else None
        if row.is_answer:
            said = "".join(urgent_reasons(results, row.row, is_answer=True).values())
            explanation = Explanation(said, (), ("Urgent questionnaire answer",))
        else:
            explanation = by_row.get(row.row, Explanation("", (), ())).within(written.iloc[row.row])
        by_people = ["Marked as a concern in the export"] * bool(row.stated == 1)
        if last and last.verdict != "dismissed" and last.source in _BY_SOURCE:
            by_people.append(_BY_SOURCE[last.source])
        explanation = replace(explanation, reasons=(*explanation.reasons, *by_people))
        patient_id = results.cohort.patients.index[row.patient]
        items.append(Item(int(row.Index), patient_id, row.urgent, row.is_raised, row.is_open, explanation, last))
    return items


def _explained(results: Results, rows: list[int]) -> dict[int, Explanation]:
    """After a click, all but one of the page's texts have been explained already."""
    inbox, known = results.flags.inbox, _explanations(results)
    if new := [row for row in rows if row not in known]:
        known |= zip(new, inbox.flagger.explain_rows(results.writing, new, inbox.texts.line.iloc[new]), strict=True)
    return {row: known[row] for row in rows}


@remembered
def _explanations(results: Results) -> dict[int, Explanation]:
    """Room for each text's once it has been asked for."""
    return {}


def _in_thread(
    results: Results, row: int, is_answer: bool, thread: pd.DataFrame
) -> tuple[pd.Series, pd.DataFrame, pd.DataFrame]:
    """The item, and the patient's messages before and after it: of its own thread, where the export names one."""
    inbox = results.flags.inbox
    own = (inbox.answers if is_answer else inbox.texts).iloc[row]
    thread = thread.fillna({"text": "", "category": ""})
    if is_answer or not own.is_message:
        about = {"sender": "patient", "kind": "questionnaire" if is_answer else "diary", "category": ""}
        message = pd.Series({**about, "day": own.day, "date": own.date})
        return message, thread[thread.clock <= own.clock], thread[thread.clock > own.clock]
    message = thread.loc[own.source_row]
    if not pd.isna(message.thread_id):
        thread = thread[thread.thread_id == message.thread_id]
    at = thread.index.get_loc(own.source_row)
    return message, thread.iloc[:at], thread.iloc[at + 1 :]
