"""Two ways to time a click: until it is drawn in Chromium, and until the server has answered it."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from playwright.sync_api import Page, sync_playwright
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.browser.driving import find_chromium

# From the last press to the frame after the last change to the watched parts. Each must have new content, and the clock
# stops only after a quiet spell, so that a chart that is drawn twice counts twice.
_WATCH = """selectors => {
    const any = selectors.join(), QUIET = 400;
    const shape = path => ["d", "transform", "style"].map(name => path.getAttribute(name));
    const content = selector => [...document.querySelectorAll(selector)].map(part =>
        part.textContent + [...part.querySelectorAll("path, .plot i")].map(shape)).join("");
    const before = selectors.map(content);
    let pressed, drawn, changed = 0;
    const press = event => pressed = event.timeStamp;
    for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, press, true);
    const observer = new MutationObserver(changes => {
        if (!changes.some(({target, addedNodes}) => (target.closest ? target : target.parentElement)?.closest(any)
            || [...addedNodes].some(node => node.matches?.(any) || node.querySelector?.(any)))) return;
        changed = performance.now();
        drawn = new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
    });
    const attributeFilter = ["d", "transform"];
    observer.observe(document, {subtree: true, childList: true, characterData: true, attributeFilter});
    window.timeToDrawn = async () => {
        const isNew = (selector, at) => ![before[at], ""].includes(content(selector));
        while (!(drawn && performance.now() - changed > QUIET && selectors.every(isNew))) {
            if (performance.now() - pressed > 20000) throw new Error(`Nothing new was drawn in ${any}`);
            await new Promise(done => setTimeout(done, 100));
        }
        observer.disconnect();
        for (const kind of ["pointerdown", "keydown"]) removeEventListener(kind, press, true);
        return (await drawn - pressed) / 1000;
    };
}"""


@contextmanager
def chromiums(count: int) -> Iterator[list[Page]]:
    """Each page has a browser to itself."""
    with sync_playwright() as playwright:
        this_machine_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"
        launch = partial(playwright.chromium.launch, executable_path=find_chromium(), args=[this_machine_only])
        yield [launch().new_page(viewport={"width": 1280, "height": 900}) for _ in range(count)]


@contextmanager
def chromium() -> Iterator[Page]:
    with chromiums(1) as (page,):
        yield page


def until_drawn(page: Page, click: Callable[[], object], *selectors: str) -> float:
    page.evaluate(_WATCH, selectors)
    click()
    return page.evaluate("timeToDrawn()")


def record_requests(page: Page) -> list[bytes]:
    """A list that grows by each request of the page to run the script."""
    requests: list[bytes] = []

    def keep(frame: bytes) -> None:
        if BackMsg.FromString(frame).HasField("rerun_script"):
            requests.append(frame)

    page.on("websocket", lambda socket: socket.on("framesent", keep))
    return requests


def replay(address: str, requests: Sequence[bytes], pause: Callable[[], float] = float) -> Iterator[tuple[float, int]]:
    """Send a browser's requests again, as a new session that draws nothing. For each, the seconds and errors shown."""
    with connect(f"{address.replace('http', 'ws')}/_stcore/stream", origin=address, max_size=None, proxy=None) as link:
        for request in requests:
            time.sleep(pause())
            start, errors = time.perf_counter(), 0
            link.send(request)
            while not _is_last(answer := ForwardMsg.FromString(link.recv(timeout=60))):
                element = answer.delta.new_element
                errors += element.HasField("exception") or element.alert.format == Alert.ERROR
            yield time.perf_counter() - start, errors


def _is_last(answer: ForwardMsg) -> bool:
    return answer.HasField("script_finished") and answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
