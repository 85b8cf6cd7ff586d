import json
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from coachlight.progress import silently
from coachlight.service.studies.runs import run_study
from tests.browser.driving import serving, settle, visit


@pytest.fixture(scope="module")
def address(copy_of_sample):
    workspace = copy_of_sample()
    small = {"feature_sets": ["intake", "activity"], "models": ["logistic", "cart"], "folds": 2, "workers": 1}
    run_study(workspace, silently, study="compare", settings=small)
    with serving(workspace.folder) as address:
        yield address


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def click(page, mark):
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_timeout(200)
    page.mouse.down()
    page.mouse.up()


def test_a_filtered_run_from_the_form_to_a_word_and_the_download(page, address):
    visit(page, f"{address}/correlations")
    page.get_by_role("button", name="New filter").click()
    choose(page, "Filter by", "age")
    page.get_by_label("age from").fill("25")
    page.get_by_label("Name of the filter").fill("From 25")
    page.get_by_label("Name of the filter").press("Enter")
    expect(page.get_by_text("patients pass")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Save filter").click()
    expect(page.get_by_text("age is at least 25")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Run the study").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    expect(page.get_by_text("Chance alone would give").first).to_be_visible(timeout=120_000)

    visit(page, f"{address}/correlations?family=Words&kind=Averages")
    before = page.get_by_role("heading", level=2).inner_text()
    click(page, page.locator(".scatterlayer .trace").first.locator(".point").nth(5))
    expect(page.get_by_role("heading", level=2)).not_to_have_text(before)
    assert "feature=word_" in page.url
    expect(page.locator(".message mark").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all").click()
    with ZipFile(download.value.path()) as archive:
        assert json.loads(archive.read("settings.json"))["patients"]["ranges"]["age"]["low"] == 25


def test_a_click_on_a_cell_draws_its_tree(page, address):
    visit(page, f"{address}/compare?cell=activity+logistic")
    expect(page.get_by_text("What weighs most in Logistic regression on Activity?")).to_be_visible()
    click(page, page.locator(".scatterlayer .point").nth(1))
    expect(page.get_by_text("How does CART on Intake decide?")).to_be_visible()
    page.get_by_role("tab", name="Demonstration").click()
    expect(page.get_by_text("A demonstration of a mistake")).to_be_visible()


def test_the_form_keeps_what_was_entered_while_it_is_closed(page, address):
    visit(page, f"{address}/compare")
    form, field = page.get_by_text("Set up a run"), page.get_by_role("spinbutton", name="Top k features")
    form.click()
    field.fill("7")
    field.press("Enter")
    choose(page, "When", "After a module")
    form.click()
    page.get_by_role("tab", name="Tables").click()
    expect(page.get_by_role("button", name="Download CSV")).to_be_visible()
    expect(page.get_by_text("Top k features")).to_have_count(0)
    form.click()
    expect(field).to_have_value("7")
    expect(page.get_by_role("spinbutton", name="Module", exact=True)).to_have_value("2")


def test_fairness_follows_the_threshold_and_the_report_downloads(page, address):
    visit(page, f"{address}/budget?view=Fairness&dropout_red=41")
    expect(page.get_by_text("flagged from 41.0%")).to_be_visible()
    visit(page, f"{address}/model?part=Fairness")
    expect(page.get_by_text("Are the risks right for every group?")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    assert "Ten questions" in download.value.path().read_text("utf-8")
