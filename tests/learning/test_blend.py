import numpy as np
import pytest
import shap

from coachlight.learning.blend import Blend, Rows


def test_the_trees_part_of_an_explanation_is_what_shap_finds():
    random = np.random.default_rng(0)
    core, day = random.normal(size=(600, 4)), random.integers(0, 56, 600)
    label = (core[:, 0] * core[:, 1] + core[:, 2] + random.normal(size=600) > 0).astype(float)
    rows = Rows(core, (), day, np.zeros(600, bool))
    blend = Blend.fit(rows, label, np.array([0.0, 55.0]), np.arange(4), rows_per_patient=1)

    expected = shap.TreeExplainer(blend.booster).shap_values(rows.for_trees())[:, :4]
    assert np.abs(expected).max() > 0.5
    assert blend.shap_values(rows, weights=np.array([0, 1])) == pytest.approx(expected, abs=1e-6)
