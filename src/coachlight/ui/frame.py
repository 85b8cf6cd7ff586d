"""What surrounds every page: its title, the state of the data, and errors in plain words."""

import logging
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from html import escape
from importlib.resources import files

import streamlit as st
from streamlit.errors import StreamlitAPIException
from streamlit.navigation.page import StreamlitPage

from coachlight.errors import AccessDenied, InputError
from coachlight.service import status
from coachlight.service.demo import load_sample
from coachlight.service.desk import Desk
from coachlight.service.mood import jobs as mood_jobs
from coachlight.ui.navigation import page_file
from coachlight.ui.sign_in import current_desk
from coachlight.ui.text import long_date, verbatim
from coachlight.ui.widgets import caption
from coachlight.workspace.members import Role

_STYLE = "".join(files("coachlight.ui").joinpath(name).read_text("utf-8") for name in ("style.css", "charts.css"))
_STALE_DAYS = 8


def run(page: StreamlitPage) -> None:
    st.html(f"<style>{_STYLE}</style>")
    with showing_errors():
        page.run()


def quick(page: Callable[[], None]) -> None:
    """Draws a whole page, from `begin` on, so that a click on it does not redraw the menu, the theme and the style."""
    viewer = current_desk().viewer

    @st.fragment
    def show() -> None:
        # The gate and the menu must learn of a sign-in that has run out, or of a new role.
        if current_desk().viewer != viewer:
            st.rerun()
        with showing_errors():
            page()

    show()


@contextmanager
def showing_errors() -> Iterator[None]:
    """Also for callbacks and fragments, which run outside their page."""
    try:
        yield
    except (InputError, AccessDenied) as error:
        st.error(verbatim(error))
    except Exception as error:
        # Where it happened but not the message, which could quote a patient. Streamlit's own are about the layout.
        what = repr(error) if isinstance(error, StreamlitAPIException) else type(error).__name__
        logging.getLogger("coachlight").error("%s\n%s", what, "".join(traceback.format_tb(error.__traceback__)))
        st.error("Something went wrong on this page. No data were lost; the server's log says where it happened.")


def show_error(error: Exception) -> bool:
    """For `st.App`: whatever was raised outside `showing_errors`, such as a click by someone who has lost access."""
    with showing_errors():
        raise error
    return True


def begin(title: str, *roles: Role, needs_results: bool = True) -> Desk:
    """Start a page for these roles. If it needs results and there are none, say what to do, and stop."""
    desk = current_desk()
    state = status.status(desk)
    about = caption(_about_the_data(state)) if state.has_results else ""
    st.html(f'<div class="heading"><h1>{escape(title)}</h1>{about}</div>')
    desk.require(*roles)
    # Always there, so that the elements below keep their places when a job comes and goes.
    with st.container():
        if state.job and state.job.state == "running":
            show_job(desk, "refresh")
        elif state.job:
            st.error(verbatim(state.job.error), title="The results could not be brought up to date")
            st.button("Try again", on_click=status.retry, args=(desk,))
        elif not state.has_import and needs_results:
            _welcome(desk)
    if state.is_current:
        mood_jobs.fit_if_due(desk)
    if needs_results and not state.has_results:
        st.stop()
    return desk


@st.fragment(run_every=0.5)
def show_job(desk: Desk, kind: str) -> None:
    """The progress of a running job. The page runs again when it ends."""
    job = status.latest_job(desk, kind)
    if job is None or job.state != "running":
        st.rerun()
    st.progress(min(job.fraction, 1.0), verbatim(job.text or "Starting") + " …")


def show_job_with_cancel(desk: Desk, kind: str, cancel: Callable[[], None]) -> None:
    bar, button = st.columns([6, 1], vertical_alignment="bottom")
    button.button("Cancel", f"cancel {kind}", on_click=showing_errors()(cancel), width="stretch")
    with bar:
        show_job(desk, kind)


def _about_the_data(state: status.Status) -> str:
    if state.is_demo:
        return "Made-up sample data" + (f", as of {long_date(state.export_date)}" if state.export_date else "")
    if state.export_date is None:
        return "The export has no dates"
    age = (date.today() - state.export_date).days
    said = f"Export of {long_date(state.export_date)}, " + (
        "today" if age <= 0 else f"{age:,} day{'s' * (age > 1)} old"
    )
    return f'<span class="old">{said}</span>' if age >= _STALE_DAYS else said


def _welcome(desk: Desk) -> None:
    if desk.viewer.role != "lead":
        st.info("There are no data yet. A programme lead can upload an export.")
        return
    st.info(
        "There are no data yet. Upload your programme's de-identified export, or look around with made-up patients."
    )
    with st.container(horizontal=True):
        if st.button("Upload an export", type="primary"):
            st.switch_page(page_file("data"))
        if st.button("Load the sample data"):
            load_sample(desk)
            st.rerun()
