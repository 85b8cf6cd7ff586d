"""Who needs my time this week, and why."""

from typing import Any

import streamlit as st

from coachlight.service import caseload
from coachlight.ui import frame
from coachlight.ui.patient_rows import show_rows
from coachlight.ui.text import verbatim
from coachlight.ui.widgets import download, page_of

ABOUT = {
    "To contact": "In order of need, cut at each coach's places. A low risk is never a reason to withdraw care.",
    "Others": "Below the line, in the same order. They move up as you record contacts.",
    "Lost": "Silent for so long that they would fill every list. Try to reach them by another way.",
    "Contacted or snoozed": "They return to the list a week after a contact, or when the snooze ends.",
    "Paused": "No risk is estimated during a pause.",
}


def show() -> None:
    desk = frame.begin("Caseload", "coach", "lead")
    everyone = caseload.caseload(desk)
    if everyone.table.empty:
        if desk.viewer.role == "lead":
            st.info("Nobody is in treatment in this export. To study finished patients, open Model or a Research page.")
        else:
            st.info("Nobody is in treatment with you in this export. Finished patients can be looked up under Patient.")
        return

    with st.container(horizontal=True, vertical_alignment="center"):
        names = [name for name in caseload.LISTS if name == "To contact" or name in set(everyone.table["list"])]
        hidden: dict[str, Any] = {"bind": "query-params", "label_visibility": "collapsed"}
        name = st.segmented_control("List", names, default=names[0], required=True, key="list", **hidden)
        coaches, programmes = (
            st.multiselect(by.title(), options, key=by, placeholder=all_of_them, width=200, **hidden)
            if len(options) > 1
            else []
            for by, options, all_of_them in (
                ("coach", everyone.coaches, "All coaches"),
                ("programme", everyone.programmes, "All programmes"),
            )
        )
        load = everyone.only(coaches, programmes)
        st.space("stretch")
        download("Download CSV", lambda: caseload.as_csv(desk, load), "caseload.csv")

    for outcome, why in load.why_no_risks.items():
        st.info(verbatim(why) + " Warning signs still order the list.", title=f"No {outcome} risks")

    counts = load.table["list"].value_counts()
    others = ", ".join(f"{counts[other]} {other.lower()}" for other in names if other != name and other in counts)
    st.caption(f"**{counts.get(name, 0)} {name.lower()}**" + (f" ({others}). " if others else ". ") + ABOUT[name])
    if name == "To contact" and load.red_below_the_line:
        st.warning(
            f"{load.red_below_the_line} more with a high risk did not fit the places. They come first under Others."
        )

    listing = st.container()
    (shown,) = page_of(load.pages(name, 20), 1, key="caseload")
    with listing:
        show_rows(caseload.rows(desk, load, shown), load, with_places=name == "To contact")


frame.quick(show)
