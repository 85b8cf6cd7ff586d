import re

from playwright.sync_api import expect

from coachlight.service import importing
from coachlight.service.desk import Desk
from coachlight.workspace.workspace import Workspace
from tests.browser.driving import serving, visit
from tests.browser.test_data import choose, click, upload
from tests.service.test_settings import TRIAL


def test_rules_are_counted_as_they_are_typed_and_count_once_saved(page, tmp_path):
    desk = Desk(Workspace.open(tmp_path))
    importing.commit(desk, importing.prepare(desk, TRIAL))
    imports, count = desk.workspace.imports, page.locator(".st-key-count")
    with serving(tmp_path) as address:
        visit(page, f"{address}/settings")
        choose(page, "A patient dropped out who", "Did not fill in a questionnaire")
        expect(count).to_contain_text("Dropout: 1 of 4 finished patients")

        click(page, "Use a preset")
        expect(page.get_by_text("Source: The manual of NHS Talking Therapies")).to_be_visible()
        click(page, "Apply preset")
        page.keyboard.press("Escape")
        expect(count).to_contain_text("Failure: 1 of 3 finished patients")
        page.get_by_label("Improved by at least (points)").fill("9")
        page.keyboard.press("Enter")
        expect(count).to_contain_text("Failure: 2 of 3 finished patients")
        expect(count).to_contain_text("Saving trains the model anew")

        page.get_by_role("tab", name="Intake data").click()
        page.get_by_text(re.compile("Use phq_post, although")).click()
        expect(count).to_contain_text("columns let back in")
        page.get_by_role("tab", name="Text").click()
        expect(page.get_by_text("Your own word lists")).to_be_visible()
        upload(page, {"mine.csv": "word,category\nwalk*,exercise\n"})
        expect(count).to_contain_text("word lists")
        assert len(imports.history()) == 1

        click(page, "Save")
        expect(page.get_by_text("Saved.")).to_be_visible()
        saved = imports.settings(imports.current().id)
        assert (saved.dropout.missing, saved.failure.reliable_change, saved.failure.remission) == ("any", 9, 10)
        assert (saved.allow_columns, saved.word_lists) == (("phq_post",), ("mine.csv",))

        page.get_by_role("tab", name="File").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download programme.toml").click()
        assert download.value.path().read_text() == saved.to_toml()
        upload(page, {"programme.toml": "all_finished = true\n[dropout]\nmissing = 'pre'"})
        expect(count).to_contain_text("Dropout: 0 of 4 finished patients")
