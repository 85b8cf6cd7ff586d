"""The pages that redraw only themselves, and draw their charts without Plotly."""

import re
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driving import serving, settle, visit


def middle(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_switcher_changes_the_whole_page_and_a_snooze_is_for_the_new_patient(page, copy_of_sample):
    workspace = copy_of_sample()
    with serving(workspace.folder) as address:
        visit(page, f"{address}/caseload")
        links = page.locator(".st-key-patients-others .stElementContainer:has(+ * .light) a")
        first, second = links.all_inner_texts()[:2]
        lights = page.locator(".st-key-patients-others .patient-row:has(.light)").nth(1).locator(".light")
        listed = lights.all_inner_texts()
        links.first.click()
        expect(page.locator(".plot table")).to_be_visible()
        settle(page)
        before = page.locator(".plot table").inner_text()

        page.get_by_role("combobox", name="Patient").fill(second)
        page.get_by_role("option", name=second).first.click()
        expect(page).to_have_url(re.compile(f"patient={second}"))
        expect(page.locator(".plot table")).not_to_have_text(before, use_inner_text=True)
        expect(page.locator(".standing .light")).to_have_text(listed)
        page.get_by_role("button", name="Snooze").click()
        page.get_by_role("menuitem", name="For a week").click()
        expect(page.get_by_text("Snoozed until")).to_be_visible()

        page.go_back()
        expect(page.get_by_role("combobox", name="Patient")).to_have_value(first)
        expect(page.locator(".plot table")).to_have_text(before, use_inner_text=True)
        expect(page.get_by_text("Snoozed until")).to_have_count(0)


@pytest.mark.parametrize("width", [1280, 820])
def test_the_threshold_is_drawn_at_its_place_on_the_axis(page, sample, width):
    page.set_viewport_size({"width": width, "height": 1600})
    visit(page, f"{sample}/budget?dropout_red=60")
    histogram, curve = page.locator(".plot .area").all()
    across, up = middle(histogram.get_by_text("60%").bounding_box())[0], histogram.bounding_box()["y"] + 3
    picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    assert picture.getpixel((int(across), up)) == (0x8A, 0x8F, 0x98) != picture.getpixel((int(across) + 4, up))

    flagged, caught, missed, _ = map(float, page.locator(".counts b").all_inner_texts())
    across, up = middle(curve.locator(".diamond").bounding_box())
    (left, _), (right, _), (_, bottom), (_, top) = (
        middle(getattr(curve.locator(f".from-{side}"), end).bounding_box())
        for side in ("left", "bottom")
        for end in ("first", "last")
    )
    assert (across - left) / (right - left) == pytest.approx(flagged / 100, abs=0.01)
    assert (up - bottom) / (top - bottom) == pytest.approx(caught / (caught + missed), abs=0.01)

    page.mouse.move(across, up)
    said = curve.locator("u:hover").evaluate("strip => getComputedStyle(strip, '::after').content")
    assert "This threshold" in said
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the histogram").click()
    assert "Who lies above the threshold?" in download.value.path().read_text("utf-8")
