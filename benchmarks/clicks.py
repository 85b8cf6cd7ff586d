"""The dashboard in Chromium: its clicks beside explainerdashboard's, its pages, ten users at once, and the demo."""

import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice, repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
from playwright.sync_api import Locator, Page, expect

from benchmarks import floor, peer
from benchmarks.cohorts import HERE, workspace
from benchmarks.commands import Figures
from benchmarks.stopwatch import chromium, chromiums, record_requests, replay, until_drawn
from coachlight.service import retraining
from coachlight.service.desk import Desk
from coachlight.service.stored import discard_candidate
from coachlight.workspace.workspace import Workspace
from tests.browser.driving import free_port, running, serving, settle, visit

Seconds = Iterator[float]
Times = TypeVar("Times", float, tuple[float, ...])
CLICKS = 12
"""Of each kind, after one more that loads the browser's code and is not counted."""
USERS, THINKING_SECONDS = 10, (1, 2)


@dataclass(frozen=True)
class Parts:
    """Where a Streamlit app has its links to patients, and what must be new before each clock stops."""

    links: str
    rows: tuple[str, ...]
    patient: tuple[str, ...]
    budget: tuple[str, ...]


_OURS = Parts(
    # Of patients with both risks, so that both charts are drawn.
    links=".stElementContainer:has(+ * div:nth-child(2) > .light):has(+ * div:nth-child(3) > .light) a",
    rows=("[class*=st-key-patients-]",),
    patient=(".plot .area", ".plot table"),
    budget=(".plots > :first-child", ".plots > :last-child"),
)
_FLOOR = Parts("a[href*='patient?']", (".line",), (".line",), (".line",))


def _open_from_caseload(page: Page, address: str, times: int, parts: Parts = _OURS) -> Seconds:
    visit(page, f"{address}/caseload")
    links = page.locator(parts.links)
    for number in range(times):
        yield until_drawn(page, links.nth(number % links.count()).click, *parts.patient)
        page.get_by_role("link", name="Caseload").click()
        expect(links.first).to_be_visible()
        settle(page)


def _switch_patient(page: Page, address: str, times: int, parts: Parts = _OURS) -> Seconds:
    visit(page, f"{address}/caseload")
    patients = cycle(page.locator(parts.links).all_inner_texts())
    visit(page, f"{address}/patient?patient={next(patients)}")
    for patient in islice(patients, times):
        page.get_by_role("combobox", name="Patient").fill(patient)
        yield until_drawn(page, page.get_by_role("option", name=patient).first.click, *parts.patient)


def _move_threshold(page: Page, address: str, times: int, parts: Parts = _OURS) -> Seconds:
    visit(page, f"{address}/budget")
    for click in _along(page.get_by_test_id("stSlider").first.get_by_role("group"), times):
        yield until_drawn(page, click, *parts.budget)


def _filter_caseload(page: Page, address: str, times: int, parts: Parts = _OURS) -> Seconds:
    """Choose the last coach, then everyone again."""
    visit(page, f"{address}/caseload")
    box = page.get_by_test_id("stMultiSelect").first
    for number in range(times):
        if number % 2:
            yield until_drawn(page, box.get_by_role("button", name="Clear all").click, *parts.rows)
        else:
            box.get_by_role("combobox").click()
            yield until_drawn(page, page.get_by_role("option").last.click, *parts.rows)
        page.keyboard.press("Escape")


def _along(slider: Locator, times: int) -> Iterator[Callable[[], None]]:
    """Clicks on a slider's track, each well away from the one before."""
    box = slider.bounding_box()
    assert box
    for number in range(times):
        share = (0.15 if number % 2 else 0.4) + 0.1 * number / times
        yield partial(slider.click, position={"x": share * box["width"], "y": box["height"] / 2})


def _peer_tab(page: Page, address: str, name: str) -> None:
    page.goto(address)
    page.locator(".tab", has_text=name).click()
    _peer_settle(page)


def _peer_settle(page: Page) -> None:
    """So that no click waits for the work of the one before."""
    for _ in range(2):
        page.wait_for_timeout(100)
        expect(page.locator("._dash-loading-callback")).to_have_count(0)


def _peer_charts(*names: str) -> list[str]:
    return [f"[id^={name}-graph-] .main-svg" for name in names]


def _peer_open_row(page: Page, address: str, times: int) -> Seconds:
    _peer_tab(page, address, "Individual Predictions")
    for row in map(peer.row_name, range(times)):
        box = page.locator("input[id^=random-index-clas-index-]")
        box.fill(row)
        yield until_drawn(page, partial(box.press, "Enter"), *_peer_charts("clas-prediction", "contributions"))
        _peer_settle(page)


def _peer_move_cutoff(page: Page, address: str, times: int) -> Seconds:
    """Its tab has more charts than ours, so the clock stops at the two that are most like ours."""
    _peer_tab(page, address, "Classification Stats")
    for click in _along(page.locator("[id^=cutoffconnector-cutoff-] .rc-slider"), times):
        yield until_drawn(page, click, *_peer_charts("classification", "rocauc"))
        _peer_settle(page)


def _peer_filter(page: Page, address: str, times: int) -> Seconds:
    """It has no list of rows. Its one filter on rows takes the outliers off a chart."""
    _peer_tab(page, address, "Feature Dependence")
    for _ in range(times):
        switch = page.locator("[id^=shap-dependence-outliers-] input")
        yield until_drawn(page, switch.click, "[id^=shap-dependence-graph-] .main-svg")


_ACTIONS = {
    "Open a patient from the caseload": (_open_from_caseload, _peer_open_row),
    "Switch patient": (_switch_patient, _peer_open_row),
    "Move the threshold": (_move_threshold, _peer_move_cutoff),
    "Filter the caseload": (_filter_caseload, _peer_filter),
}


def _said(seconds: Sequence[float]) -> str:
    median, slow = 1000 * np.percentile(seconds, [50, 95])
    return f"{median:.0f} ms, 95th percentile {slow:.0f} ms"


def _act(page: Page, clicks: Iterator[Times], requests: list[bytes]) -> tuple[list[Times], list[bytes], list[int]]:
    """The clicks' times, all that the browser asked for on the way, and which of those requests were the clicks."""
    requests.clear()
    drawn, positions = zip(*((seconds, len(requests) - 1) for seconds in clicks), strict=True)
    settle(page)
    return list(drawn[1:]), requests.copy(), list(positions[1:])


def clicks(folder: Path, patients: int, with_peer: bool, names: Iterable[str] = _ACTIONS) -> Figures:
    """The sides take turns click by click, since a machine's speed can drift by a third within minutes."""
    with ExitStack() as stack:
        address = stack.enter_context(serving(workspace(folder, patients)))
        bare = stack.enter_context(running(floor.command(port := free_port()), port, cwd=HERE.parent))
        peers = _start_peers(stack, folder, patients) if with_peer else {}
        page, bare_page, *peer_pages = stack.enter_context(chromiums(2 + len(peers)))
        requests, times = record_requests(page), CLICKS + 1
        for name in names:
            action, like_action = _ACTIONS[name]
            others = [
                action(bare_page, bare, times, _FLOOR),
                *map(like_action, peer_pages, peers.values(), repeat(times)),
            ]
            turns, sent, positions = _act(page, zip(action(page, address, times), *others, strict=True), requests)
            ours, least, *theirs = np.transpose(turns)
            yield name, _said(ours)
            answers = np.array([[seconds for seconds, _ in replay(address, sent)] for _ in range(2)])
            yield f"{name}: server", _said(answers[:, positions].ravel())
            yield f"{name}: Streamlit's floor", _said(least)
            for rival, own in zip(peers, theirs, strict=True):
                yield f"{name}: {rival}", f"{_said(own)}; we take {np.median(ours) / np.median(own):.2f} of it"


def _start_peers(stack: ExitStack, folder: Path, patients: int) -> dict[str, str]:
    """Their addresses, by name."""
    results = Desk(Workspace.open(workspace(folder, patients))).results("lead")
    features, addresses = len(results.assessments["dropout"].explanations.features), {}
    for trimmed in (False, True):
        command = peer.command(folder, patients, features, port := free_port(), trimmed)
        name = f"explainerdashboard{' with only the timed charts' * trimmed}, {features} features"
        addresses[name] = stack.enter_context(running(command, port))
    return addresses


def pages(folder: Path, patients: int) -> Figures:
    """Each page from the menu and each tab of a patient, on the first visit since the server started, and again."""
    times: dict[str, list[float]] = {}
    with serving(workspace(folder, patients)) as address, chromium() as page:
        visit(page, f"{address}/settings")
        links, tabs = page.get_by_test_id("stSidebarNavLink"), page.get_by_role("tab")
        for _ in range(2):
            for link in links.all():
                name = link.inner_text().split()[-1]
                times.setdefault(f"Page: {name}", []).append(_until_settled(page, link))
                for tab in [*tabs.all()[1:], tabs.first] if name == "Patient" else []:
                    times.setdefault(f"Patient: {tab.inner_text()}", []).append(_until_settled(page, tab))
    for name, (first, again) in times.items():
        yield name, f"{1000 * again:.0f} ms, at first {1000 * first:.0f} ms"


def _until_settled(page: Page, link: Locator) -> float:
    def click() -> None:
        link.click()
        settle(page)

    return until_drawn(page, click, "[data-testid=stMainBlockContainer]")


def users(folder: Path, patients: int) -> Figures:
    """One user has a browser. Ten would fill two cores by themselves, so the others only send what it sent."""
    desk = Desk(Workspace.open(workspace(folder, patients)))
    with serving(desk.workspace.folder) as address, chromium() as page, ThreadPoolExecutor(USERS) as others:
        requests = record_requests(page)
        sessions = [_act(page, action(page, address, 3), requests)[1] for action, _ in _ACTIONS.values()]
        retraining.start(desk)
        try:
            answers = [others.submit(_keep_clicking, address, sessions, seed) for seed in range(USERS - 1)]
            drawn = [_act(page, action(page, address, 5), requests)[0] for action, _ in _ACTIONS.values()]
            seconds, errors = zip(*(answer for user in answers for answer in user.result()), strict=True)
            job = desk.workspace.jobs.latest("retrain")
        finally:
            desk.workspace.jobs.cancel("retrain")
            discard_candidate(desk.workspace)
    training = "throughout" if job and job.state == "running" else "for part of the time"
    yield f"{USERS} users, training {training}: server", f"{_said(seconds)}; {sum(errors)} errors in {len(errors)}"
    yield f"{USERS} users, training {training}: drawn", _said(np.concatenate(drawn))


def _keep_clicking(address: str, sessions: list[list[bytes]], seed: int) -> list[tuple[float, int]]:
    chance = random.Random(seed)
    pause = partial(chance.uniform, *THINKING_SECONDS)
    return [answer for sent in chance.sample(sessions, len(sessions)) for answer in replay(address, sent, pause)]


def demo() -> Figures:
    with TemporaryDirectory() as home, chromium() as page:
        for which in ("first", "later"):
            start, port = time.perf_counter(), free_port()
            command = [sys.executable, "-m", "coachlight", "demo", f"--port={port}"]
            with running(command, port, env={"XDG_DATA_HOME": home}) as address:
                page.goto(address)
                page.locator(".patient-row").first.wait_for(timeout=300_000)
                yield f"`demo` to the caseload, {which} start", f"{time.perf_counter() - start:.1f} s"
