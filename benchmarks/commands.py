"""The commands and the API against the plain pipeline, each in a fresh process."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.cohorts import HERE, Run, coachlight, cohort, split_off_latest, timed

Figures = Iterator[tuple[str, str]]

_API = """
import json, sys, time
import coachlight
figures, start = {}, time.perf_counter()
def lap(name):
    global start
    figures[name], start = time.perf_counter() - start, time.perf_counter()
cohort = coachlight.read(sys.argv[1])
lap("read")
from coachlight.features.writing import measure_writing
writing = measure_writing(cohort)
lap("measuring text")
models = {outcome: coachlight.fit(cohort, outcome, writing) for outcome in ("dropout", "failure")}
lap("fit, both outcomes")
patient = models["dropout"].validation.cases(4).patient_id.iloc[0]
for name in ("explain, first call", "explain"):
    models["dropout"].explain(cohort, patient, day=28)
    lap(name)
models["dropout"].policy(week=4, share=0.2)
lap("policy")
print(json.dumps([figures, {outcome: model.quality(4).auc for outcome, model in models.items()}]))
"""


def _said(run: Run) -> str:
    return f"{run.seconds:.1f} s, {run.gigabytes:.1f} GB"


def start_up() -> Figures:
    for arguments in (["--help"], ["check", HERE.parent / "sample_data"]):
        yield f"`{arguments[0]}`", f"{min(coachlight(*arguments).seconds for _ in range(3)):.2f} s"


def main_job(folder: Path, patients: int, with_plain: bool) -> Figures:
    export, out = cohort(folder, patients), folder / "out.csv"
    score = coachlight("score", export, "--out", out)
    yield "`score`", _said(score)
    api, aucs = json.loads(timed("-c", _API, export).output)
    yield from ((f"API: {name}", f"{seconds:.2f} s") for name, seconds in api.items())
    yield "Week-4 AUC, dropout and failure", f"{aucs['dropout']:.3f}, {aucs['failure']:.3f}"
    if with_plain:
        plain = json.loads(timed(HERE / "plain_pipeline.py", export).output)
        yield "Plain pipeline", f"{plain['total_s']:.0f} s: {plain['total_s'] / score.seconds:.1f} times `score`"
        yield "Plain text", f"{plain['text_s']:.0f} s: {plain['text_s'] / api['measuring text']:.1f} times ours"
        yield "Plain week-4 AUC", f"{plain['dropout_auc']:.3f}, {plain['failure_auc']:.3f}"


def imports(folder: Path, patients: int) -> Figures:
    export = cohort(folder, patients)
    earlier, latest = split_off_latest(export)
    workspace, twin = folder / f"workspace-{patients}", folder / "twin"
    for old in (workspace, twin):
        shutil.rmtree(old, ignore_errors=True)
    first = coachlight("import", earlier, "--workspace", workspace, "--yes")
    yield "First `import`", _said(first)
    shutil.copytree(workspace, twin)
    for name, data, into in (
        ("the new 2% of rows", latest, twin),
        ("a full export with 2% new rows", export, workspace),
    ):
        weekly = coachlight("import", data, "--workspace", into, "--yes")
        yield f"`import` of {name}", f"{_said(weekly)}: {first.seconds / weekly.seconds:.1f} times faster"


def other_commands(folder: Path, patients: int) -> Figures:
    export, out = cohort(folder, patients), ("--out", folder / "out.csv")
    for name, *arguments in (
        ("check",),
        ("evaluate", "--week", 4),
        ("features", "--week", 4, *out),
        ("features", "--per-message", *out),
        ("flag", *out),
        ("report", "--out", folder / "out.html"),
    ):
        variant = f" {arguments[0]}" if name == "features" else ""
        yield f"`{name}{variant}`", _said(coachlight(name, export, *arguments))


def upkeep(folder: Path, patients: int) -> Figures:
    """On a restored copy of the workspace that `imports` leaves behind."""
    archive, copy = folder / "backup.zip", ("--workspace", folder / "twin")
    archive.unlink(missing_ok=True)
    for old in ("twin", "simulated"):
        shutil.rmtree(folder / old, ignore_errors=True)
    patient = pd.read_csv(cohort(folder, patients) / "patients.csv", nrows=1, dtype=str).patient_id[0]
    for name, *arguments in (
        ("backup", archive, "--workspace", folder / f"workspace-{patients}"),
        ("restore", archive, *copy),
        ("undo", *copy),
        ("retrain", *copy),
        ("erase", patient, "--yes", *copy),
        ("simulate", folder / "simulated", "--patients", patients),
    ):
        yield f"`{name}`", _said(coachlight(name, *arguments))


def studies(folder: Path, patients: int) -> Figures:
    """With their default settings. The study of flags needs labelled messages, and runs on a real set."""
    for name in ("correlations", "compare", "pooling", "size", "clusters"):
        yield f"`study {name}`", _said(_study(name, cohort(folder, patients), folder))


def real_sets(data: Path, folder: Path) -> Figures:
    out = ("--out", folder / "out.csv")
    for name in ("worry-panel", "course-dropout", "stress-posts", "feelings-diary"):
        shutil.rmtree(folder / "twin", ignore_errors=True)
        for command, *arguments in (("check",), ("score", *out), ("import", "--workspace", folder / "twin", "--yes")):
            yield f"{name}: `{command}`", _said(coachlight(command, data / name, *arguments))
    yield "stress-posts: `flag`", _said(coachlight("flag", data / "stress-posts", *out))
    yield "stress-posts: `study flags`", _said(_study("flags", data / "stress-posts", folder))
    yield "feelings-diary: `mood`", _said(coachlight("mood", data / "feelings-diary"))


def _study(name: str, export: Path, folder: Path) -> Run:
    shutil.rmtree(folder / "study", ignore_errors=True)
    return coachlight("study", name, export, "--out", folder / "study")
