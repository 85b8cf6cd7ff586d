"""The least that Streamlit takes for each of our clicks: the same kind of widget, and one line of text that changes.

It gets its best case: no menu, and fragments, so that only the widget and the line are sent again.
"""

import sys

import streamlit as st

_PATIENTS = [f"{number:06}" for number in range(1000)]
_COACHES = [f"coach-{number}" for number in range(25)]
"""As many of each as the dashboard offers at 6,418 patients."""


def command(port: int) -> list[str]:
    """Run it from the repository's root, so that the dashboard's settings hold."""
    return [sys.executable, "-m", "streamlit", "run", __file__, f"--server.port={port}", "--logger.level=error"]


def _line(text: object) -> None:
    st.html(f'<div class="line">{text}</div>')


def caseload() -> None:
    st.title("Caseload")
    for name in _PATIENTS[:2]:
        st.page_link(pages[patient], label=name, query_params={"patient": name})
    st.fragment(lambda: _line(st.multiselect("Coach", _COACHES)))()


def patient() -> None:
    st.title("Patient")
    st.page_link(pages[caseload], label="Caseload")
    st.fragment(lambda: _line(st.selectbox("Patient", _PATIENTS)))()


def budget() -> None:
    st.title("Budget")
    st.fragment(lambda: _line(st.slider("Threshold", 0.0, 100.0, step=0.1)))()


if __name__ == "__main__":
    pages = {page: st.Page(page) for page in (caseload, patient, budget)}
    # The first page has no address of its own.
    st.navigation([st.Page(st.empty), *pages.values()], position="hidden").run()
