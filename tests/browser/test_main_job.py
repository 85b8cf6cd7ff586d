"""From the caseload to a patient, and from the threshold back to the caseload."""

import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.driving import serving, settle, visit


def test_a_coach_opens_a_patient_and_records_a_contact(page, copy_of_sample):
    with serving(copy_of_sample().folder) as address:
        visit(page, f"{address}/?coach=Coach+B")
        expect(page.get_by_text("Made-up sample data")).to_be_visible()
        expect(page.get_by_role("heading", level=2)).to_have_text(["Urgent", re.compile("Coach B")])
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").click()
        first = pd.read_csv(download.value.path()).query("list == 'To contact' and dropout_risk > 0").iloc[0]

        page.get_by_role("link", name=first.patient_id).click()
        expect(page.get_by_text("What led the model to this risk?")).to_be_visible()
        expect(page.locator(".light").first).to_contain_text(f"{first.dropout_risk:.0%}")
        page.reload()
        for tab, shown in (
            ("Symptoms and activity", "On how many days"),
            ("Messages", "newest first"),
            ("Notes", "Nothing is"),
        ):
            page.get_by_role("tab", name=tab).click()
            expect(page.get_by_text(shown)).to_be_visible()
            settle(page)
        page.get_by_role("textbox", name="Note").fill("Will try module 3 again")
        page.get_by_role("button", name="Save as a contact").click()
        expect(page.get_by_text("Contacted. Will try module 3 again")).to_be_visible()
        expect(page.get_by_text("Next on the list")).to_be_visible()

        visit(page, f"{address}/patient?patient=nobody")
        expect(page.get_by_text("There is no such patient")).to_be_visible()

        visit(page, f"{address}/budget")
        places, slider = page.get_by_role("spinbutton", name="Places"), page.get_by_role("slider", name="Threshold")
        start = int(places.input_value())
        slider.press("Home")
        expect(page.locator(".counts b").first).to_have_text("100.0")
        expect(places).not_to_have_value(str(start))
        page.get_by_role("button", name="Fill the budget").click()
        expect(places).to_have_value(str(start))
        places.fill("1000")
        places.press("Enter")
        expect(page.get_by_text("more than the hours allow")).to_be_visible()
        settle(page)
        page.reload()
        expect(places).to_have_value("1000")
        page.get_by_role("button", name="Save for the caseload").click()
        expect(page.get_by_text("Saved.")).to_be_visible()

        page.get_by_role("link", name="Caseload").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Caseload")
        settle(page)
        dropout_lights = page.locator(".patient-row:not(:has(.urgent)) > div:nth-child(2) .light").all_inner_texts()
        assert len(dropout_lights) > 5
        assert all("High" in light for light in dropout_lights)


def test_a_lead_reads_the_model_and_replays_the_threshold(page, sample):
    for path, tabs in (
        (
            "model",
            {
                "Quality": "Do risks mean what they say?",
                "What it uses": "Which way do high",
                "Track record": "had their full time yet",
                "Retrain": "has been in use",
            },
        ),
        ("budget", {"Replay week by week": "Reached before going quiet", "Places per coach": "Save the places"}),
    ):
        visit(page, f"{sample}/{path}")
        for tab, shown in tabs.items():
            page.get_by_role("tab", name=tab).click()
            expect(page.get_by_text(shown)).to_be_visible()
            settle(page)
