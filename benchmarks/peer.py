"""explainerdashboard, the nearest open tool, on as many rows and features as Coachlight has.

It gets its best case: SHAP values worked out beforehand, a production server, and none of the tabs that we do not time.
Its tabs have more charts than our pages, which can hold up the timed ones. So it can also be `trimmed` to those.
This file also runs in the peer's own environment, which has no Coachlight.
"""

import logging
import subprocess
import sys
import warnings
from pathlib import Path

REQUIREMENTS = ("explainerdashboard==0.5.8", "setuptools<80", "dash<4", "plotly<7", "pandas<3")
_UNTIMED = (
    *("pdp", "contributiontable", "shapsummary"),
    *("modelsummary", "confusionmatrix", "precision", "prauc", "liftcurve", "cumprecision"),
)


def command(folder: Path, rows: int, features: int, port: int, trimmed: bool = False) -> list[str]:
    """Starts the peer. The first call installs it in this folder."""
    environment = folder / "peer-environment"
    python, installed = str(environment / "bin" / "python"), environment / "installed"
    if not installed.exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", environment], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *REQUIREMENTS], check=True)
        installed.touch()
    return [python, "-P", "-W", "ignore", __file__, str(rows), str(features), str(port), str(int(trimmed))]


def row_name(number: int) -> str:
    return f"P-{number:06}"


def serve(rows: int, features: int, port: int, trimmed: int) -> None:
    import numpy as np
    import pandas as pd
    from explainerdashboard import ClassifierExplainer, ExplainerDashboard
    from sklearn.ensemble import RandomForestClassifier
    from waitress import serve

    logging.getLogger("waitress").setLevel(logging.ERROR)
    warnings.showwarning = lambda *_: None  # scikit-learn resets the filters
    random = np.random.default_rng(0)
    names = [f"feature {number}" for number in range(features)]
    table = pd.DataFrame(random.normal(size=(rows, features)), list(map(row_name, range(rows))), names)
    label = (table.iloc[:, :8].sum(axis=1) + random.normal(0, 3, rows) > 2).astype(int)
    model = RandomForestClassifier(30, max_depth=4, random_state=0).fit(table, label)
    unused = dict.fromkeys(("importances", "whatif", "shap_interaction", "decision_trees"), False)
    unused |= {f"hide_{part}": bool(trimmed) for part in _UNTIMED}
    # A box to type a row's name in: with over 1,000 rows and Dash 3, its list of rows loses the choice.
    dashboard = ExplainerDashboard(ClassifierExplainer(model, table, label), depth=10, index_dropdown=False, **unused)
    serve(dashboard.flask_server(), host="127.0.0.1", port=port)


if __name__ == "__main__":
    serve(*map(int, sys.argv[1:]))
