"""One study on a page: set it up, follow its run, and read a result."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import streamlit as st

from coachlight.charts.downloads import study_figures
from coachlight.service.desk import Desk
from coachlight.service.studies import studies
from coachlight.service.studies.runs import KEPT_RUNS, ROW, Run
from coachlight.studies.registry import find_study
from coachlight.studies.result import StudyResult
from coachlight.ui.bound import bound
from coachlight.ui.frame import show_job_with_cancel
from coachlight.ui.studies.fields import in_words
from coachlight.ui.studies.form import form
from coachlight.ui.text import bullets, date_and_time, verbatim
from coachlight.ui.widgets import chart, download, open_tab
from coachlight.workspace.jobs import CANCELLED

View = Callable[[Desk, Run, StudyResult], None]
_ROWS_SHOWN = 2000


def workbench(desk: Desk, name: str, main: Sequence[str], views: Mapping[str, View] = {}) -> None:
    """`main` names the settings to show up front, and `views` are tabs before those that every study has."""
    study = find_study(name)
    # The job first: one that ends between these two lines would otherwise leave its result unseen.
    job, runs = studies.job(desk, name), {run.id: run for run in studies.runs(desk, name)}
    run = runs.get(st.query_params.get("run", "")) or next(iter(runs.values()), None)
    is_running = bool(job and job.state == "running")
    st.markdown(f"**{study.question}**")
    key = f"set up {name} {run is None}"
    # Drawn only while it is open: its dozens of fields would slow every click on a result.
    part = st.expander("Set up a run", run is None, key=key, icon=":material/tune:", on_change="rerun")
    if part.open:
        with part:
            form(desk, study, main, run, is_running)
    with st.container():
        if is_running:
            show_job_with_cancel(desk, studies.job_kind(name), partial(studies.cancel, desk, name))
        elif job and job.error == CANCELLED:
            st.info("The last run was cancelled.")
        elif job and job.error:
            st.error(verbatim(job.error), title="The last run gave no result")
    if run:
        _show(desk, run, runs, views)
    st.caption(
        ("" if run or is_running else "There is no run to show yet. The quick settings are a good start. ")
        + f"The last {KEPT_RUNS} runs are kept. Erasing a patient deletes them all, so download what you need."
    )


def _show(desk: Desk, run: Run, runs: Mapping[str, Run], views: Mapping[str, View]) -> None:
    labels = {id: _label(own) for id, own in runs.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        put = partial(st.query_params.__setitem__, "run")
        bound(st.selectbox, "Run", f"{run.study} run", run.id, put, options=list(runs), format_func=labels.get)
        download("Download all (zip)", partial(studies.as_zip, desk, run), f"{run.study}-{run.id}.zip")
    if studies.is_outdated(desk, run):
        st.warning(
            f"It used the import of {date_and_time(run.imported)}. To repeat it on today's data, open “Set up a run”.",
            title="The data or their settings have changed since this run",
        )
    result = studies.result(desk, run)
    if not result.tables:
        st.info(verbatim(" ".join(result.sentences)))
        return
    st.markdown(bullets(result.sentences))
    parts = {**views, "Figures": _figures, "Tables": _tables, "Settings": _settings}
    open_tab({name: partial(view, desk, run, result) for name, view in parts.items()}, key=run.study)


def _label(run: Run) -> str:
    settings = find_study(run.study).settings(**run.settings)
    what = "" if "outcome" in getattr(settings, "unused", ()) else f"{settings.outcome} {settings.when}"
    parts = (date_and_time(run.finished), what, settings.patients.describe(), f"seed {settings.seed}", f"run {run.id}")
    return " · ".join(filter(None, parts))


def _figures(desk: Desk, run: Run, result: StudyResult) -> None:
    for name, figure in study_figures(result).items():
        chart(figure, f"{run.study} figure {name}")


def _tables(desk: Desk, run: Run, result: StudyResult) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Table", list(result.tables), format_func=in_words, key="table", bind="query-params")
        download("Download CSV", partial(studies.table_csv, desk, run, name), f"{run.study}-{name}.csv")
    rows = studies.table(desk, run, name)
    digits = {name: st.column_config.NumberColumn(format="%.3g") for name in rows if name in ("p", "q")}
    st.dataframe(rows.head(_ROWS_SHOWN), column_config=digits, hide_index=True, placeholder="–")
    if len(rows) > _ROWS_SHOWN:
        st.caption(f"The first {_ROWS_SHOWN:,} of {len(rows):,} rows. The download has them all.")
    if ROW in rows:
        st.caption("Patients have row numbers in place of ids. They match between this run's tables, and no other's.")


def _settings(desk: Desk, run: Run, result: StudyResult) -> None:
    st.caption(
        f"On the import of {date_and_time(run.imported)}. The zip holds these as `settings.json`, for `--settings`."
    )
    st.code(json.dumps(run.settings, indent=2, ensure_ascii=False), language=None, wrap_lines=True)
