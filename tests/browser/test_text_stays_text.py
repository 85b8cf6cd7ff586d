"""Markup in an export or a note is shown as it was typed, on every page in the menu and in every CSV download."""

import csv
import io
import re
import tomllib
from urllib.parse import quote
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import tomli_w
from playwright.sync_api import expect

from coachlight.service import caseload, entries, importing, people, topic_names
from coachlight.service.demo import app_folder
from coachlight.service.desk import Desk
from coachlight.service.refresh import refresh
from coachlight.workspace.workspace import Workspace
from tests.browser.driving import serving, settle, visit

# q§q is no word to any tokeniser, so an element that holds nothing else has had its markup rendered.
SHORT = "=1+1 *q§q* <b>q§q</b> :red[q§q] $q§q$"
MARKUP = f"{SHORT} :smile: `q§q` [q§q](/bait) ![](/bait) <img src=/bait onerror=wasRun=1> %{{x}}"
LONG = f"{MARKUP} http://localhost/bait\n\n# q§q\n\n- q§q\n\n<script>wasRun=1</script> <style>@import '/bait';</style>"
PATIENTS = 260

FAULTS = r"""() => {
    const all = [...document.body.querySelectorAll("*")];
    const where = element => element.parentElement.closest("[data-testid]")?.dataset.testid;
    const say = what => element => `${what} in ${where(element)}: ${element.parentElement.textContent.slice(0, 90)}`;
    const ownText = element => [...element.childNodes].map(node => node.nodeValue ?? "").join("");
    return [
        ...all.filter(element => element.textContent.trim() === "q§q").map(say("rendered")),
        ...all.filter(element => ownText(element).includes("😄")).map(say("emoji")),
        ...all.filter(element => /\\\*q§q|&lt;b&gt;q§q/.test(ownText(element))).map(say("escaped twice")),
        ...[...document.querySelectorAll("[src$='/bait'], [*|href$='/bait']")].map(say("link or picture")),
        ...(window.wasRun ? ["a script ran"] : []),
    ];
}"""


def marked_up(values):
    return MARKUP + " " + values


def write_export(folder):
    """The sample's latest patients, with markup wherever an export can hold a string."""
    sample = app_folder() / "sample_data"
    tables = {file.stem: pd.read_csv(file, dtype=str) for file in sample.glob("*.csv")}
    ids = tables["patients"].patient_id.tail(PATIENTS)
    tables = {name: table[table.patient_id.isin(ids)].copy() for name, table in tables.items()}
    patients, messages, scores, activity, diary = map(
        tables.get, ("patients", "messages", "scores", "activity", "diary")
    )

    # Columns that tell who stays, so that their names and values come up in reasons and charts.
    visits = patients.patient_id.map(activity.patient_id.value_counts()).fillna(0).rank(pct=True)
    noise = np.random.default_rng(0).normal(0, 0.45, (2, PATIENTS))
    patients[f"{MARKUP} number"] = (visits + noise[0]).round(2)
    patients[f"{MARKUP} kind"] = marked_up((visits + noise[1] > 0.5).map({True: "more", False: "less"}))
    patients["coach"] = marked_up(patients.coach) + " http://localhost/bait"
    patients["programme"] = marked_up(patients.programme)
    messages["category"], scores["measure"] = marked_up(messages.category), marked_up(scores.measure)
    messages["text"], diary["text"] = f"{LONG} " + messages.text, f"{LONG} " + diary.text
    diary["activities"] = marked_up(diary.activities)
    activity["event"] = activity.event.replace("page", MARKUP)
    for name, table in tables.items():
        table.assign(patient_id=marked_up(table.patient_id)).to_csv(folder / f"{name}.csv", index=False)

    settings = tomllib.loads((sample / "programme.toml").read_text())
    for rules in (settings, *settings["programmes"].values()):
        rules["failure"]["measure"] = marked_up(rules["failure"]["measure"])
    for measure in settings["measures"].values():
        measure["label"] = marked_up(measure["label"])
    for key in ("measures", "programmes"):
        settings[key] = {marked_up(name): own for name, own in settings[key].items()}
    (folder / "programme.toml").write_text(tomli_w.dumps(settings), "utf-8")


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    write_export(folder := tmp_path_factory.mktemp("export"))
    return folder


@pytest.fixture(scope="module")
def address(export, tmp_path_factory):
    desk = Desk(Workspace.open(tmp_path_factory.mktemp("workspace")))
    importing.commit(desk, importing.prepare(desk, export))
    refresh(desk.workspace)
    load = caseload.caseload(desk)
    assert "dropout" not in load.why_no_risks
    for patient_id in load.table.index:
        entries.add(desk, patient_id, "note", LONG)
    people.save(desk, "*q§q*@example.org", "coach", load.coaches[0])
    topic_names.rename(desk, desk.results("lead").model.id, 0, SHORT)
    with serving(desk.workspace.folder) as address:
        yield address


class Inspection:
    def __init__(self, page):
        self.page, self.faults, self.showed_markup, self.downloads = page, set(), set(), set()
        page.on("request", lambda request: request.url.endswith("/bait") and self.faults.add("fetched the bait"))
        page.on("console", lambda line: "Content Security Policy" in line.text and self.faults.add(line.text))

    def look(self, place):
        page = self.page
        for closed in page.locator("details:not([open]) > summary:visible").element_handles():
            closed.evaluate("summary => summary.click()")
        settle(page)
        self.faults |= {f"{place}: {fault}" for fault in page.evaluate(FAULTS)}
        if "<b>q§q</b>" in page.inner_text("body"):
            self.showed_markup.add(place)
        for button in page.locator("[data-testid=stDownloadButton] button:visible:enabled").all():
            if (name := (place.split(" > ")[0], button.inner_text())) not in self.downloads:
                self.downloads.add(name)
                with page.expect_download() as download:
                    button.click()
                self.read(download.value.suggested_filename, download.value.path().read_bytes())

    def read(self, name, content):
        if name.endswith(".zip"):
            with ZipFile(io.BytesIO(content)) as archive:
                for inner in archive.namelist():
                    self.read(inner, archive.read(inner))
        elif name.endswith(".csv"):
            cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
            self.faults |= {f"{name}: a formula" for cell in cells if re.match(r"\s*[=@]|\s*[+-][^\d.]", cell)}
            self.showed_markup |= {name for cell in cells if cell.startswith(f"'{SHORT}")}

    def walk(self, place, depth=0):
        """Every tab, tabs within tabs included, and every segment of the switches that are last on the screen."""
        self.look(place)
        tabs = self.page.get_by_role("tablist").nth(depth).get_by_role("tab")
        for number, name in enumerate(tabs.all_inner_texts()):
            tabs.nth(number).click()
            self.walk(f"{place} > {name}", depth + 1)
        if not tabs.count():
            segments = self.page.locator("[data-testid=stButtonGroup]:visible").last.get_by_role("radio")
            for number, name in list(enumerate(segments.all_inner_texts()))[::-1]:
                if segments.nth(number).get_attribute("aria-checked") != "true" and "Dropout" not in name:
                    segments.nth(number).click()
                    self.look(f"{place} > {name}")


def test_nothing_is_rendered_run_or_fetched(page, address, export):
    inspection = Inspection(page)
    visit(page, address)
    # The menu's Patient opens on anybody; the first on a list has a risk to explain.
    page.get_by_test_id("stPageLink-NavLink").first.click()
    expect(page.locator(".plot table")).to_contain_text("<b>q§q</b>")
    inspection.look("first on the list")

    links = page.get_by_test_id("stSidebarNavLink")
    names = [link.get_attribute("href").rsplit("/", 1)[1] for link in links.all()]
    assert set(names) == {file.stem for file in app_folder().glob("pages/*/*.py")}
    for number, name in enumerate(names):
        links.nth(number).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(re.compile(name, re.IGNORECASE))
        inspection.walk(name)

    links.nth(names.index("data")).click()
    page.locator("input[type=file]").set_input_files(list(export.iterdir()))
    expect(page.get_by_role("tab", name="Erase a patient")).to_have_count(0)
    inspection.walk("upload")
    visit(page, f"{address}/patient?patient={quote(MARKUP)}")
    inspection.look("an id in the address")

    assert sorted(inspection.faults) == []
    seen = {"caseload", "patient > Messages", "patient > Notes", "model > What it uses", "people", "caseload.csv"}
    assert inspection.showed_markup >= seen | {"audit-log.csv"}


def test_the_browser_would_refuse_what_slipped_through(page, address):
    visit(page, f"{address}/people")
    elsewhere = address.replace("localhost", "127.0.0.1")
    refused = page.evaluate(
        """elsewhere => new Promise(done => {
            const refused = [];
            document.onsecuritypolicyviolation = event => refused.push(event.effectiveDirective) > 1 && done(refused);
            setTimeout(done, 10000, refused);
            document.body.insertAdjacentHTML("beforeend", `<img src="${elsewhere}/favicon.png" onerror="wasRun=1">`);
        })""",
        elsewhere,
    )
    assert set(refused) == {"img-src", "script-src-attr"}
    assert not page.evaluate("window.wasRun")
