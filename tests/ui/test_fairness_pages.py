from streamlit.testing.v1 import AppTest

from coachlight.ui import fairness


def page(desk):
    from coachlight.service import model
    from coachlight.ui import fairness

    fairness.show(desk, model.version(desk).validations["dropout"], 4)


def test_many_groups_are_shown_page_by_page(desk, monkeypatch):
    monkeypatch.setattr(fairness, "_GROUPS_PER_PAGE", 2)
    app = AppTest.from_function(page, args=(desk,), default_timeout=60)

    def shown():
        table = app.run().get("html")[-1].proto.body
        return [group for group in ("female", "male", "other") if f">{group}<" in table]

    assert shown() == ["female", "male"]
    app.session_state["groups by gender of 2"] = 2
    assert shown() == ["other"]
