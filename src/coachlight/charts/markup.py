"""A simple Plotly figure as HTML, which `ui/charts.css` draws.

It is for the charts that most clicks redraw: a browser draws it several times faster, and need not load Plotly.
SVG would not pass `st.html`, and a picture of one would follow neither the theme nor the page's width.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape, unescape
from itertools import pairwise

import numpy as np
import plotly.graph_objects as go

_USUAL_WIDTH, _AROUND_THE_AREA = 400, 110
_MOST_STEPS, _MOST_READINGS = 6, 26


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    form: str = "g"

    def place(self, value: float) -> float:
        """In per cent of the axis."""
        return round(100 * float(value - self.low) / (self.high - self.low), 2)

    def ticks(self, side: str) -> str:
        """Grid lines with their labels, placed from this side."""
        return "".join(
            f'<span class="from-{side}" style="{side}:{self.place(value)}%">{label}</span>'
            for value, label in self.labels().items()
        )

    def labels(self) -> dict[float, str]:
        """
        >>> list(Scale(-0.05, 0.7, ".0%").labels().values()), list(Scale(0, 1.3, "d").labels().values())
        (['0%', '20%', '40%', '60%'], ['0', '1'])
        """
        least = max((self.high - self.low) / _MOST_STEPS, {"d": 1, ".0%": 0.01}.get(self.form, 0))
        unit = 10 ** math.floor(math.log10(least))
        step = next(times * unit for times in (1, 2, 5, 10) if times * unit >= least)
        counts = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return {count * step: format(count * step, self.form.replace("d", ".0f")) for count in counts}


def to_html(chart: go.Figure) -> str:
    """Draws lines, markers and upright bars side by side, on axes that have a `range`. `hovertext` shows on hover."""
    layout, traces = chart.layout.to_plotly_json(), [trace.to_plotly_json() for trace in chart.data]
    across, up = layout["xaxis"], layout["yaxis"]
    x, y = (Scale(axis["range"][0], axis["range"][1], axis.get("tickformat", "g")) for axis in (across, up))
    height, bars = layout["height"] - _AROUND_THE_AREA, [trace for trace in traces if trace["type"] == "bar"]
    marks = [mark for number, trace in enumerate(bars) for mark in _bars(trace, x, y, number, len(bars))]
    marks += [mark for trace in traces if trace["type"] != "bar" for mark in _scatter(trace, x, y, height)]
    title, readings = _text(layout["title"]["text"]), _readings(traces, x)
    return (
        f'<figure class="plot"><figcaption>{title}</figcaption>'
        f'<div class="keys">{"".join(_key(trace) for trace in traces if trace["showlegend"])}</div>'
        f'<div class="y-title">{_text(up["title"]["text"])}</div>'
        f'<div class="area" role="img" aria-label="{". ".join(readings.values())}" style="height:{height}px">'
        f"{y.ticks('bottom')}{x.ticks('left')}{''.join(marks)}{''.join(_strips(readings))}</div>"
        f'<div class="x-title">{_text(across["title"]["text"])}</div></figure>'
    )


def _text(plotly_text: str) -> str:
    return escape(unescape(plotly_text))


def _look(trace: dict, part: str) -> tuple[str, str]:
    """The class and the colour of a trace's bar, line or marker."""
    line, marker = trace.get("line", {}), trace.get("marker", {})
    kinds = {"bar": "hatched" * ("pattern" in marker), "line": line.get("dash", ""), "marker": marker.get("symbol", "")}
    return f"{part} {kinds[part]}".strip(), (marker | line if part == "line" else line | marker)["color"]


def _parts(trace: dict) -> list[str]:
    return [mode.removesuffix("s") for mode in trace.get("mode", trace["type"]).split("+")]


def _mark(trace: dict, part: str, style: str = "") -> str:
    kind, colour = _look(trace, part)
    return f'<i class="{kind}" style="color:{colour};{style}"></i>'


def _key(trace: dict) -> str:
    return f"<span><b>{''.join(_mark(trace, part) for part in _parts(trace))}</b>{_text(trace['name'])}</span>"


def _bars(trace: dict, x: Scale, y: Scale, number: int, of: int) -> Iterator[str]:
    width = 0.9 * (x.place(trace["x"][1]) - x.place(trace["x"][0])) / of
    for middle, top in zip(trace["x"], trace["y"], strict=True):
        left = x.place(middle) + (number - of / 2) * width
        yield _mark(trace, "bar", f"left:{left:.2f}%;width:{width:.2f}%;height:{y.place(top)}%")


def _scatter(trace: dict, x: Scale, y: Scale, height: float) -> Iterator[str]:
    points = [(x.place(across), y.place(up)) for across, up in zip(trace["x"], trace["y"], strict=True)]
    if "line" in _parts(trace) and (corners := ",".join(_outline(points, trace["line"].get("width", 2), height))):
        yield _mark(trace, "line", f"clip-path:polygon({corners})")
    if "marker" in _parts(trace):
        yield from (_mark(trace, "marker", f"left:{left}%;bottom:{bottom}%") for left, bottom in points)


def _outline(points: list[tuple[float, float]], width: float, height: float) -> list[str]:
    """CSS has no strokes, so a line is the shape from one of its edges back along the other."""
    there: list[str] = []
    back: list[str] = []
    for (x0, y0), (x1, y1) in pairwise(points):
        if (x0, y0) == (x1, y1):
            continue
        angle = math.atan2((y1 - y0) * height, (x1 - x0) * _USUAL_WIDTH)
        aside, above = width / 2 * math.sin(angle), width / 2 * math.cos(angle)
        for edge, way in ((there, 1), (back, -1)):
            edge += [
                f"calc({left}% + {way * aside:.1f}px) {(1 - bottom / 100) * height + way * above:.1f}px"
                for left, bottom in ((x0, y0), (x1, y1))
            ]
    return there + back[::-1]


def _readings(traces: list[dict], x: Scale) -> dict[float, str]:
    """What the traces say at each place, from left to right."""
    said = defaultdict(list)
    for trace in traces:
        words = trace.get("hovertext", ())
        for at in np.unique(np.linspace(0, len(words) - 1, min(len(words), _MOST_READINGS)).round().astype(int)):
            said[x.place(trace["x"][at])].append(_text(words[at]))
    return {place: "\n".join(dict.fromkeys(said[place])) for place in sorted(said)}


def _strips(readings: dict[float, str]) -> Iterator[str]:
    """Each reaches halfway to the next, so that a finger finds it too."""
    edges = [0, *((left + right) / 2 for left, right in pairwise(readings)), 100]
    for (place, words), (left, right) in zip(readings.items(), pairwise(edges), strict=False):
        yield f'<u data-says="{words}" style="--at:{place:.0f};left:{left:.2f}%;width:{right - left:.2f}%"></u>'
