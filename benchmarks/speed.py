"""Time all that users call: python -m benchmarks.speed FOLDER

FOLDER keeps the cohorts between runs. They are drawn from real sentences, so set COACHLIGHT_VALIDATION_DATA.
"""

import argparse
import os
from pathlib import Path

from benchmarks import clicks, commands

PARTS = ("start", "score", "imports", "commands", "upkeep", "studies", "clicks", "pages", "users", "demo", "real")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--patients", type=int, nargs="+", default=[600, 6418, 64180])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rivals-up-to", type=int, default=6418, help="The plain pipeline takes hours at 64,180.")
    options = parser.parse_args()
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)

    if "start" in options.parts:
        _print("Sample data", commands.start_up())
    if "demo" in options.parts:
        _print("Sample data", clicks.demo())
    if "real" in options.parts:
        _print("Real data", commands.real_sets(Path(os.environ["COACHLIGHT_VALIDATION_DATA"]), folder))
    for patients in options.patients:
        with_rivals = patients <= options.rivals_up_to
        parts = {
            "score": commands.main_job(folder, patients, with_rivals),
            "imports": commands.imports(folder, patients),
            "commands": commands.other_commands(folder, patients),
            "upkeep": commands.upkeep(folder, patients),
            "studies": commands.studies(folder, patients),
            "clicks": clicks.clicks(folder, patients, with_rivals),
            "pages": clicks.pages(folder, patients),
            "users": clicks.users(folder, patients),
        }
        for name, figures in parts.items():
            if name in options.parts:
                _print(f"{patients:,} patients", figures)


def _print(size: str, figures: commands.Figures) -> None:
    for what, figure in figures:
        print(f"| {size} | {what} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
