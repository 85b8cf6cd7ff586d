"""One look for every chart. Backgrounds and type are left to the page, so that light and dark both work."""

from html import escape

import plotly.graph_objects as go

# Mid-tones after Okabe and Ito: they differ for colour-blind eyes and show on white and on black.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = (
    "#1f7fc1",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#cc79a7",
    "#56b4e9",
    "#8a8f98",
)
SERIES = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY, "#9a8b00", "#7b6fd0", "#a0522d", GREY)
BAND = "rgba(138, 143, 152, 0.22)"
CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "toImageButtonOptions": {"format": "svg"},
    # Named one by one, or turning off Streamlit's table downloads would take the picture's download with it.
    "modeBarButtons": [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
}


def plain(text: object) -> str:
    """Plotly renders some HTML and fills in %{...}, so whatever comes from users' data goes through here.

    >>> plain("<b>%{x}</b>")
    '&lt;b&gt;&#37;{x}&lt;/b&gt;'
    """
    return escape(str(text), quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def figure(question: str, x: str, y: str, traces: list[dict], height: int = 340, **layout: object) -> go.Figure:
    """A chart whose title is the question it answers. `layout` takes Plotly's own keys as nested dicts.

    Traces are dicts, and nothing is validated: that takes longer than all the rest of a click.
    """
    base: dict[str, dict] = {
        "title": {
            "text": question,
            "font": {"size": 15},
            "x": 0,
            "xref": "container",
            "y": 1,
            "yref": "container",
            "yanchor": "top",
            "pad": {"t": 8, "l": 2},
        },
        "xaxis": {"title": {"text": x}, "automargin": True},
        "yaxis": {"title": {"text": y}, "automargin": True},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "margin": {"l": 10, "r": 16, "t": 76 if sum("name" in trace for trace in traces) > 1 else 44, "b": 10},
    }
    merged = {key: base.get(key, {}) | value if isinstance(value, dict) else value for key, value in layout.items()}
    defaults = {"height": height, "colorway": list(SERIES), "template": {}}
    traces = [{"type": "scatter", "showlegend": "name" in trace, **trace} for trace in traces]
    defaults["showlegend"] = sum(trace["showlegend"] for trace in traces) > 1
    return go.Figure({"data": traces, "layout": defaults | base | merged}, _validate=False)


def band(x: object, low: object, high: object, name: str, colour: str = BAND) -> list[dict]:
    edge = {"x": x, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
    return [edge | {"y": low}, edge | {"y": high, "fill": "tonexty", "fillcolor": colour, "name": name}]


def reference_line(x: object, y: object, name: str) -> dict:
    return {"x": x, "y": y, "name": name, "mode": "lines", "line": {"color": GREY, "dash": "dot"}, "hoverinfo": "skip"}
