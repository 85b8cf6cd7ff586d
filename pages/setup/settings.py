"""What the programme counts as dropout and failure, and how its data are understood."""

import streamlit as st

from coachlight.service import importing, settings
from coachlight.ui import frame
from coachlight.ui.navigation import page_file
from coachlight.ui.settings import outcomes, panel, sections
from coachlight.ui.settings.draft import Draft
from coachlight.ui.widgets import open_tab

desk = frame.begin("Settings", "lead", needs_results=False)
if importing.holdings(desk).current is None:
    st.info("Settings are tried out on your patients, so upload an export first.")
    st.page_link(page_file("data"), label="Go to Data", icon=":material/arrow_forward:")
    st.stop()

with st.spinner("Reading the export …"):
    draft = Draft.of(settings.saved(desk))
form, count = st.columns([3, 2], gap="medium")


def programme() -> str | None:
    names = list(dict.fromkeys([*draft.saved.programmes, *draft.last_valid.programmes]))
    if len(names) < 2 and not draft.last_valid.programmes:
        return None
    return st.selectbox(
        "For", names, index=None, placeholder="All programmes", key="programme", persist_state="page", width=260
    )


with form:
    open_tab(
        {
            "Outcomes": lambda: outcomes.show(draft, programme()),
            "Programme": lambda: sections.programme(draft, programme()),
            "Measures": lambda: sections.measures(draft, programme()),
            "Intake data": lambda: sections.intake(draft, settings.giveaways(desk, draft.last_valid)),
            "Text": lambda: sections.text(draft),
            "File": lambda: sections.file(draft),
        },
        key="section",
    )
with count, st.container(border=True, key="count"):
    panel.show(desk, draft)
