import pandas as pd
import pytest

from coachlight.risk.fairness import fairness, grouping
from coachlight.service.fairness import by_group


@pytest.mark.parametrize("week", [4, None])
def test_a_remembered_view_at_another_threshold_is_what_working_it_out_anew_gives(desk, week):
    results = desk.results("lead")
    for outcome, name in (("dropout", "gender"), ("failure", "gender"), ("failure", "age"), ("dropout", "medication")):
        cases, groups = results.model.validations[outcome].cases(week), grouping(results.cohort, name)
        for threshold in (0.4, 0.25, 0.0, 1.0, 0.4):
            found, anew = by_group(desk, outcome, week, name, threshold), fairness(cases, groups, threshold)
            pd.testing.assert_frame_equal(found.groups, anew.groups, rtol=1e-9)
            assert (found.by, found.threshold, found.hidden) == (name, threshold, anew.hidden)
