import re
from html import escape
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from coachlight.charts import budget, patient
from coachlight.charts.markup import to_html
from coachlight.charts.theme import figure, plain
from coachlight.risk.explanation import Explanation, Step
from coachlight.risk.policy import Tradeoff

MARKUP = '"><b>bold</b> & $5 %{x}'


def found(html, path):
    return ElementTree.fromstring(html).findall(path)


def share(element, name):
    return float(re.search(rf"(?:^|;){name}:(-?[\d.]+)%", element.get("style"))[1])


def ticks(html, side):
    return {tick.text: share(tick, side) for tick in found(html, f".//span[@class='from-{side}']")}


def explained(usual_rate, *steps):
    risk = usual_rate + sum(step.effect for step in steps)
    return patient.waterfall(Explanation("p", 7, risk, usual_rate, steps, (), ()), steps)


def test_a_risk_lies_where_the_axes_say():
    html = to_html(patient.risk_history(pd.DataFrame({"day": [7, 14], "risk": [0.2, 0.6]}), "dropout", 0.5, 0.3))
    across, up = ticks(html, "left"), ticks(html, "bottom")
    markers = found(html, "div[@role='img']/i[@class='marker']")
    assert [(share(own, "left"), share(own, "bottom")) for own in markers] == [
        (across["1"], up["20%"]),
        (across["2"], up["60%"]),
    ]
    assert across["2"] == pytest.approx(100 * 2 / 2.3, abs=0.01)
    assert [strip.get("data-says") for strip in found(html, ".//u")] == ["20% in week 1.0", "60% in week 2.0"]


def test_a_single_week_has_a_marker_and_no_line():
    html = to_html(patient.risk_history(pd.DataFrame({"day": [0], "risk": [0.2]}), "dropout", 0.5, 0.3))
    assert [mark.get("class") for mark in found(html, "div[@role='img']/i")] == ["marker", "line dash", "line dot"]


def test_the_histograms_bars_stand_side_by_side_in_their_bin():
    tradeoff = Tradeoff(np.array([0, 0, 0, 1]), np.array([0.41, 0.41, 0.43, 0.42]))
    html = to_html(budget.histogram(tradeoff, "dropout", 0.5))
    bars = [bar for bar in found(html, "div[@role='img']/i") if "bar" in bar.get("class") and share(bar, "height")]
    good, bad = ([share(bar, name) for name in ("left", "width", "height")] for bar in bars)
    assert 40 < good[0] < good[0] + good[1] <= bad[0] + 0.01 < bad[0] + bad[1] < 44
    assert (good[2], bad[2]) == pytest.approx(np.array([75, 25]) / 20 * ticks(html, "bottom")["20"], abs=0.05)
    assert "Completed, at 40–44%: 75.0\nDropped out, at 40–44%: 25.0" in html


def test_each_step_of_the_waterfall_starts_where_the_last_one_ended():
    html = explained(0.2, Step("Up", 0.4), Step("Down", -0.2))
    at = ticks(html, "left")
    spans = [(share(bar, "left"), share(bar, "left") + share(bar, "width")) for bar in found(html, ".//td/i")]
    expected = [("0%", "20%"), ("20%", "60%"), ("40%", "60%"), ("0%", "40%")]
    assert np.array(spans) == pytest.approx(np.array([[at[left], at[right]] for left, right in expected]), abs=0.02)
    assert [label.text for label in found(html, ".//td/span")] == ["20.0%", "+40.0", "-20.0", "40.0%"]


def test_steps_that_pass_beyond_the_possible_stay_on_the_chart():
    for bar in found(explained(0.3, Step("Down", -0.5), Step("Up", 1.4), Step("Back", -0.7)), ".//td/i"):
        assert 0 < share(bar, "left") < share(bar, "left") + share(bar, "width") < 100


def test_users_text_stays_text():
    assert found(explained(0.2, Step(MARKUP, 0.1)), ".//th")[1].text == MARKUP
    text, axis = plain(MARKUP), {"range": [0, 1]}
    trace = {"x": [0], "y": [0], "name": text, "mode": "markers", "marker": {"color": "red"}, "hovertext": [text]}
    html = to_html(figure(text, text, text, [trace], xaxis=axis, yaxis=axis))
    # The title, both axes, the key, the hover text and the description.
    assert html.count(escape(MARKUP)) == 6 and "<b>bold" not in html
