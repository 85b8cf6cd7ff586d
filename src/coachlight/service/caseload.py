"""Who needs a coach's time this week."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from coachlight.cohort.settings import OUTCOMES, Outcome
from coachlight.features.feature import name_topics
from coachlight.risk.signs import SIGNS
from coachlight.service.budget import Budget, Light, budget_in_use, caseload_sizes
from coachlight.service.desk import Desk
from coachlight.service.entries import resting
from coachlight.service.inbox.state import OpenFlags, open_flags, open_items
from coachlight.service.remembering import remembered
from coachlight.service.results import Results
from coachlight.service.topic_names import topic_names
from coachlight.spreadsheet import to_csv

_URGENT_AT_ONCE = 100
LISTS = ("To contact", "Others", "Lost", "Contacted or snoozed", "Paused")


@dataclass(frozen=True)
class Risk:
    """One outcome for one patient today. Without a risk, `why_not` says why."""

    outcome: Outcome
    why_not: str = ""
    risk: float = np.nan
    light: Light | None = None
    change: float = np.nan
    is_weak: bool = False
    history: tuple[float, ...] = ()


@dataclass(frozen=True)
class Row:
    patient_id: str
    coach: str
    programme: str
    day: int | None
    risks: tuple[Risk, ...]
    reasons: tuple[str, ...]
    explained: Outcome | None
    """The reasons are for the outcome that is furthest towards its threshold."""
    signs: tuple[str, ...]
    remark: str
    flags: OpenFlags


@dataclass(frozen=True)
class Caseload:
    table: pd.DataFrame
    """By patient_id, those with an open urgent item and then each coach's in order of need; `list` is one of LISTS."""
    places: pd.Series
    coaches: list[str]
    programmes: list[str]
    budget: Budget
    why_no_risks: dict[Outcome, str]

    def only(self, coaches: Collection[str] = (), programmes: Collection[str] = ()) -> "Caseload":
        """The lists are cut already, so a filter never changes who is above the line."""
        table = _among(self.table, "coach", coaches) if coaches else self.table
        return replace(self, table=_among(table, "programme", programmes) if programmes else table)

    def pages(self, name: str, size: int) -> list[pd.Index]:
        """One list's patients. The first page holds the urgent ones on top of its size, up to a hundred."""
        is_listed = (self.table["list"] == name).to_numpy()
        listed, urgent = self.table.index[is_listed], int(self.table.is_urgent.to_numpy()[is_listed].sum())
        ends = range(min(urgent, _URGENT_AT_ONCE) + size, len(listed), size)
        return [listed[start:end] for start, end in pairwise([0, *ends, None])]

    @property
    def red_below_the_line(self) -> int:
        return int((self.table.is_red & (self.table["list"] == "Others")).sum())


def _among(table: pd.DataFrame, column: str, values: Collection[str]) -> pd.DataFrame:
    is_among = table[column].isin(values).to_numpy()
    return table if is_among.all() else table[is_among]


def caseload(desk: Desk) -> Caseload:
    results = desk.results("coach", "lead")
    budget, waiting = budget_in_use(desk, results), open_items(desk.workspace, results)
    urgent = waiting.patient[waiting.urgent].unique().tolist()
    table, places = _everyone(results, budget, urgent, resting(desk))
    coaches = [coach for coach in sorted(table.coach.unique()) if desk.looks_after(coach)]
    table = _among(table, "coach", coaches)
    return Caseload(
        table=table,
        places=places[places.index.isin(coaches)],
        coaches=coaches,
        programmes=sorted(table.programme.unique()),
        budget=budget,
        why_no_risks={outcome: why for outcome in OUTCOMES if (why := results.model.why_no_risks(outcome))},
    )


@remembered
def _everyone(
    results: Results, budget: Budget, urgent: list[int], remarks: dict[str, str]
) -> tuple[pd.DataFrame, pd.Series]:
    """Every coach's lists and places. No coach's depend on who is looking."""
    table = _in_order(results, budget, results.cohort.patients.index[urgent])
    table["remark"] = pd.Series(remarks, dtype="str").reindex(table.index).fillna("")
    # The first that applies. Urgent patients are on the list before any place is given out.
    apart = {
        "To contact": table.is_urgent,
        "Paused": table.status == "paused",
        "Contacted or snoozed": table.remark != "",
        "Lost": table.lost,
    }
    table["list"] = np.select(list(apart.values()), list(apart), "Others")

    places = budget.places_per_coach(caseload_sizes(results))
    waiting = table[table["list"] == "Others"]
    table.loc[waiting.index[waiting.groupby("coach").cumcount() < waiting.coach.map(places).astype(float)], "list"] = (
        "To contact"
    )
    return table, places


def _in_order(results: Results, budget: Budget, urgent: pd.Index) -> pd.DataFrame:
    """The urgent as given, on the caseload or not.

    Then, coach by coach: red lights; worse symptoms, and any sign in a patient with no risk; amber; the rest.
    """
    listed = results.signs.index.union(urgent, sort=False)
    table = results.cohort.patients.loc[listed, ["coach", "programme", "observed", "status", "lost"]]
    table = table.join(results.signs).fillna({**dict.fromkeys(SIGNS, ""), "weight": 0})
    red = amber = np.zeros(len(table), bool)
    for outcome in OUTCOMES:
        lights, assessment = budget.lights.get(outcome), results.assessments.get(outcome)
        risk = table[outcome] = assessment.today.risk.reindex(table.index) if assessment else np.nan
        table[f"{outcome}_need"] = risk / max(lights.red, 1e-3) if lights else np.nan
        if lights:
            red, amber = red | (risk >= lights.red), amber | (risk >= lights.amber)
    need = table[[f"{outcome}_need" for outcome in OUTCOMES]].max(axis=1)
    by_signs = (table.worsening != "") | (need.isna() & (table.weight > 0))
    tier = np.select([red, by_signs, amber, table.weight > 0], [0, 1, 2, 3], 4)
    urgency, coach = urgent[::-1].get_indexer(table.index), pd.factorize(table.coach, sort=True)[0]
    order = np.lexsort((-need.fillna(0), -table.weight.where(tier % 2 == 1, 0), tier, coach, -urgency))
    return table.assign(is_red=red, is_urgent=urgency >= 0).iloc[order]


def rows(desk: Desk, load: Caseload, patient_ids: Collection[str]) -> list[Row]:
    """Some of a caseload's patients, ready to be shown."""
    results = desk.results("coach", "lead")
    desk.record("view caseload")
    names, shown = topic_names(desk, results), []
    positions = {id: results.cohort.position(id) for id in patient_ids}
    flags = open_flags(desk.workspace, results, positions.values())
    for id, patient in load.table.loc[list(patient_ids)].to_dict("index").items():
        needs = {outcome: patient[f"{outcome}_need"] for outcome in OUTCOMES if not np.isnan(patient[outcome])}
        pressing = max(needs, key=needs.__getitem__, default=None)
        reasons = name_topics(results.assessments[pressing].today.reasons[id], names) if pressing else ""
        shown.append(
            Row(
                patient_id=id,
                coach=patient["coach"],
                programme=patient["programme"],
                day=None if np.isnan(patient["observed"]) else int(patient["observed"]),
                risks=tuple(risk_today(results, load.budget, outcome, id) for outcome in OUTCOMES),
                reasons=tuple(reasons.splitlines()),
                explained=pressing,
                signs=tuple(patient[sign] for sign in SIGNS if patient[sign]),
                remark=patient["remark"],
                flags=flags[positions[id]],
            )
        )
    return shown


def risk_today(results: Results, budget: Budget, outcome: Outcome, patient_id: str) -> Risk:
    if outcome not in results.assessments or outcome not in budget.lights:
        return Risk(outcome, "no model")
    if (today := _risks_today(results)[outcome].get(patient_id)) is None:
        status = results.cohort.patients.status[patient_id]
        if status == "finished" and results.cohort.patients.overdue[patient_id]:
            return Risk(outcome, "past the end of the programme")
        return Risk(outcome, "not started" if status == "waiting" else status)
    return today if today.why_not else replace(today, light=budget.lights[outcome].light(today.risk))


@remembered
def _risks_today(results: Results) -> dict[Outcome, dict[str, Risk]]:
    """Of every active patient, without the light: pandas takes a millisecond to pick out one."""
    found = {}
    for outcome, assessment in results.assessments.items():
        rows, risks = assessment.history.groupby("patient_id").indices, assessment.history.risk.to_numpy()
        found[outcome] = {
            id: Risk(outcome, why_not)
            if why_not
            else Risk(outcome, "", risk, None, change, verdict == "weak", tuple(risks[rows[id]].tolist()))
            for id, why_not, risk, change, verdict in assessment.today[
                ["why_not", "risk", "change", "verdict"]
            ].itertuples()
        }
    return found


def next_patient(desk: Desk, after: str) -> str | None:
    """The first one waiting on the list of this patient's coach."""
    results, position = desk.open_patient(after)
    table = caseload(desk).only([results.cohort.patients.coach.iloc[position]]).table
    return next((id for id in table.index[table["list"] == "To contact"] if id != after), None)


def as_csv(desk: Desk, load: Caseload) -> str:
    results, lines = desk.results("coach", "lead"), []
    for row, listed in zip(rows(desk, load, load.table.index), load.table["list"], strict=True):
        line: dict[str, object] = {
            "patient_id": row.patient_id,
            "coach": row.coach,
            "programme": row.programme,
            "list": listed,
            "day": row.day,
        }
        for own in row.risks:
            figures = {
                "risk": round(own.risk, 4),
                "light": own.light,
                "change": round(own.change, 4),
                "note": own.why_not,
            }
            line |= {f"{own.outcome}_{name}": value for name, value in figures.items()}
        line |= {"reasons": "; ".join(row.reasons), "signs": "; ".join(row.signs)}
        line |= {"urgent": "; ".join(row.flags.urgent), "other_flags": row.flags.others}
        lines.append(line | {"export_date": results.cohort.export_date, "model_version": results.model.id})
    desk.record("download caseload", detail=f"{len(lines)} patients")
    return to_csv(pd.DataFrame(lines))
