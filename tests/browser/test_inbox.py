"""From an urgent name on the caseload to the message, and back."""

import re

from playwright.sync_api import expect

from tests.browser.driving import serving, settle, visit
from tests.service.inboxes import DARKER, PLAIN, URGENT, clinic


def test_a_coach_handles_an_urgent_message_undoes_it_and_flags_a_missed_one(page, tmp_path):
    patients = [("a", "A", 40, "active"), ("b", "B", 40, "paused")]
    desk = clinic(tmp_path, patients, [("a", 1, DARKER), ("b", 30, f"<b>{URGENT}"), ("b", 2, PLAIN)])
    with serving(desk.workspace.folder) as address:
        visit(page, f"{address}/caseload")
        expect(page.locator(".patient-row").first.locator(".sign.urgent")).to_contain_text("suicide")
        page.get_by_role("link", name="Read").click()
        expect(page.get_by_text("1 open, 1 urgent")).to_be_visible()
        expect(page.get_by_text("crisis procedure")).to_be_visible()
        expect(page.locator("mark.urgent")).to_contain_text("kill myself")
        page.get_by_role("button", name="Handled").click()
        expect(page.get_by_text("Nothing is open")).to_be_visible()
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_text("1 open, 1 urgent")).to_be_visible()

        visit(page, f"{address}/patient?patient=b&tab=Messages")
        page.get_by_role("button", name="Flag", exact=False).first.click()
        expect(page.get_by_text("Flagged by a coach")).to_be_visible()

        visit(page, f"{address}/inbox")
        expect(page.get_by_text("3 open, 1 urgent")).to_be_visible()
        page.get_by_role("radio", name="Sensitivity and learning").click()
        page.get_by_role("button", name="Learn now").click()
        expect(page.get_by_text("since it last learned: 0")).to_be_visible()
        settle(page)


def test_an_urgent_item_has_no_green_light_and_opens_its_thread(page, sample):
    visit(page, f"{sample}/inbox")
    urgent = page.locator("[class*=st-key-item-urgent-]")
    expect(urgent.filter(has_text=re.compile(r"Dropout[^%]* \d+%")).first).to_be_visible()
    expect(urgent.locator(".light.green")).to_have_count(0)
    expect(urgent.first.locator(".this-one")).to_be_hidden()
    urgent.first.get_by_text("Thread").click()
    expect(urgent.first.locator(".this-one")).to_be_visible()
    visit(page, f"{sample}/caseload")
    expect(page.locator(".st-key-patients-urgent .light:not(.red, .amber)").first).to_be_visible()
    expect(page.locator(".st-key-patients-urgent .light.green")).to_have_count(0)
