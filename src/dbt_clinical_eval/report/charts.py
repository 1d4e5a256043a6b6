"""One Altair specification per kind of chart. The page feeds each figure's rows to its kind.

Users' text reaches a chart only as data, never inside an expression.
"""

from functools import cache
from typing import Any

import altair as alt
import vl_convert

_VEGA_LITE = alt.SCHEMA_VERSION.rpartition(".")[0]
ROWS = alt.NamedData(name="rows")
# Okabe and Ito (2008): distinct under colour blindness.
_PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4c9a", "#000000"]
_GUIDE = "#8a939c"
_WIDTH, _HEIGHT = 280, 220
_UNIT = alt.Scale(domain=[0, 1])
# A long label keeps its end, which names the stratum, so no limit in pixels may cut it again.
# The axis has one more tick than labels.
_END_OF_LABEL = "truncate(datum.value || '', 40, 'left')"
_SIGNALS = {"series": [], "drawn": [], "range": [0, 1], "joining": "linear"}  # each figure can set these
_CONFIG = {
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 11,
        "titleFontSize": 11,
        "titleFontWeight": "normal",
        "gridColor": "#eceff2",
        "domainColor": "#b8c0c8",
        "tickColor": "#b8c0c8",
        "labelLimit": 240,
    },
    "legend": {"orient": "bottom", "labelFontSize": 11, "columns": 3, "symbolOpacity": 1},
}


def _colour(**legend: Any) -> alt.Color:
    """`series` is set per figure, so that a model keeps its colour from one figure to the next."""
    scale = alt.Scale(domain=alt.ExprRef("series"), range=_PALETTE)
    return alt.Color("series:N", title=None, scale=scale).legend(values=alt.ExprRef("drawn"), **legend)


def _part(name: str) -> Any:
    return alt.Chart(ROWS).transform_filter(alt.datum.part == name)


def _limits_tooltip() -> list[alt.Tooltip]:
    return [alt.Tooltip("series:N", title="series"), alt.Tooltip("text:N", title="estimate")]


def _diagonal() -> Any:
    ends = alt.InlineData(values=[{"x": 0, "y": 0}, {"x": 1, "y": 1}])
    return alt.Chart(ends).mark_line(color=_GUIDE, strokeDash=[4, 3], strokeWidth=1).encode(x="x:Q", y="y:Q")


def _confusion() -> Any:
    cells = alt.Chart(ROWS).encode(
        x=alt.X("predicted:N", sort=None, title="Model").axis(orient="top", labelAngle=0, labelLimit=82),
        y=alt.Y("reference:N", sort=None, title="Reference"),
    )
    shade = alt.Color("shade:Q", legend=None).scale(
        domain=[0, 1], range=["#f3f7fa", "#0b5c91"], interpolate="rgb"
    )
    ink = alt.when(alt.datum.shade > 0.55).then(alt.value("white")).otherwise(alt.value("#1c2630"))
    return alt.layer(
        cells.mark_rect(stroke="white", strokeWidth=2).encode(color=shade),
        cells.mark_text(fontSize=12).encode(text="text:N", color=ink),
    ).properties(width=alt.Step(84), height=alt.Step(34))


def _forest() -> Any:
    rows = alt.Chart(ROWS).encode(
        y=alt.Y("label:N", sort=None, title=None).axis(
            ticks=False, domain=False, grid=True, tickBand="extent", labelExpr=_END_OF_LABEL, labelLimit=0
        ),
        yOffset=alt.YOffset("series:N", sort=None),
    )
    x = alt.X("estimate:Q", title=None).scale(zero=False, padding=6).axis(tickCount=4)
    return alt.layer(
        rows.mark_rule(strokeWidth=1.5).encode(x="lower:Q", x2="upper:Q", color=_colour()),
        rows.mark_point(filled=True, opacity=1, size=36).encode(
            x=x, color=_colour(), tooltip=_limits_tooltip()
        ),
        rows.mark_text(align="left", fontSize=10, color="#44505c").encode(x=alt.value(176), text="text:N"),
    ).properties(width=170, height=alt.Step(13))


def _curve(x_title: str, y_title: str, **line: Any) -> Any:
    return (
        _part("curve")
        .mark_line(strokeWidth=1.8, **line)
        .encode(
            x=alt.X("x:Q", title=x_title, scale=_UNIT).axis(tickCount=5),
            y=alt.Y("y:Q", title=y_title, scale=_UNIT).axis(tickCount=5),
            color=_colour(),
            order="order:Q",
        )
        .properties(width=_WIDTH, height=_HEIGHT)
    )


def _band(**area: Any) -> Any:
    band = _part("curve").mark_area(opacity=0.12, clip=True, **area)
    return band.encode(x="x:Q", y="lower:Q", y2="upper:Q", color=_colour())


def _roc() -> Any:
    return _diagonal() + _curve("False positive rate", "Sensitivity")


def _precision_recall() -> Any:
    return _curve("Sensitivity (recall)", "PPV (precision)", point=alt.OverlayMarkDef(size=10))


def _calibration() -> Any:
    bins = _part("bin").encode(x="x:Q", color=_colour())
    return alt.layer(
        _diagonal(),
        _band(),
        _curve("Predicted probability", "Observed share"),
        bins.mark_rule(opacity=0.5).encode(y="lower:Q", y2="upper:Q"),
        bins.mark_point(filled=True, opacity=1, size=28).encode(y="y:Q"),
    )


def _decision() -> Any:
    y = alt.Y("y:Q", title="Net benefit").scale(domain=alt.ExprRef("range"), nice=False).axis(tickCount=5)
    default = _part("default").mark_line(color=_GUIDE, strokeWidth=1.2, clip=True)
    dashes = alt.StrokeDash("series:N", legend=None).scale(range=[[5, 3], [1, 0]])
    return alt.layer(
        _band(),
        default.encode(x="x:Q", y=y, strokeDash=dashes),
        _curve("Threshold probability", "", clip=True, point=alt.OverlayMarkDef(size=12, clip=True)).encode(
            y=y
        ),
    )


def _survival() -> Any:
    months = alt.Scale(domain=alt.ExprRef("range"), nice=False)
    x = alt.X("x:Q", title="Months", scale=months).axis(tickCount=6)
    joining = alt.ExprRef("joining")
    colour = _colour().legend(None)  # the coloured rows of numbers at risk are the legend
    line = _curve("", "Survival", interpolate=joining).encode(x=x, color=colour)
    curves = _band(interpolate=joining).encode(color=colour) + line
    at_risk = (
        _part("at_risk")
        .mark_text(fontSize=10)
        .encode(
            x=alt.X("x:Q", scale=months, axis=None),
            y=alt.Y("series:N", sort=None, title=None).axis(
                ticks=False,
                domain=False,
                labelPadding=22,
                labelColor=alt.ExprRef("scale('color', datum.value)"),
            ),
            text="text:N",
            color=colour,
        )
        .properties(width=_WIDTH, height=alt.Step(14))
        .properties(title=alt.Title("Number at risk", anchor="start", fontSize=11, fontWeight="normal"))
    )
    return alt.vconcat(curves, at_risk, spacing=6)


def _differences() -> Any:
    marks = alt.InlineData(values=[{"smd": -0.1}, {"smd": 0.1}])
    points = alt.Chart(ROWS).mark_point(filled=True, opacity=0.9, size=40)
    return alt.layer(
        alt.Chart(marks).mark_rule(color=_GUIDE, strokeDash=[4, 3]).encode(x="smd:Q"),
        points.encode(
            x=alt.X("smd:Q", title="Standardised mean difference").axis(tickCount=5),
            y=alt.Y("label:N", sort=None, title=None).axis(ticks=False, domain=False, grid=True),
            color=_colour(columns=1, labelLimit=260),
            tooltip=["series:N", "smd:Q"],
        ),
    ).properties(width=220, height=alt.Step(16))


def _trend() -> Any:
    runs = alt.Chart(ROWS).encode(
        x=alt.X("label:O", sort=None, title="Run (UTC)").axis(
            labelAngle=0, labelOverlap=True, labelExpr="split(datum.value, ' ')"
        ),
        xOffset=alt.XOffset("series:N", sort=None),
        color=_colour(),
    )
    y = alt.Y("estimate:Q", title=None).scale(zero=False).axis(tickCount=5)
    return alt.layer(
        runs.mark_rule(opacity=0.5).encode(y="lower:Q", y2="upper:Q"),
        runs.mark_line(point=True, strokeWidth=1.5).encode(y=y, detail="study:N", tooltip=_limits_tooltip()),
    ).properties(width=_WIDTH, height=150)


_KINDS = {
    "confusion": _confusion,
    "forest": _forest,
    "roc": _roc,
    "precision_recall": _precision_recall,
    "calibration": _calibration,
    "decision": _decision,
    "survival": _survival,
    "differences": _differences,
    "trend": _trend,
}


@cache
def specification(kind: str) -> dict[str, Any]:
    """The kind's Vega specification, compiled here so that the browser need not do it for each figure."""
    spec: dict[str, Any] = _KINDS[kind]().to_dict()
    spec["params"] = [{"name": name, "value": value} for name, value in _SIGNALS.items()]
    spec["config"] = _CONFIG
    return vl_convert.vegalite_to_vega(spec, vl_version=_VEGA_LITE)


@cache
def libraries() -> str:
    """Vega and Vega-Lite, in the version that Altair writes for."""
    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;", vl_version=_VEGA_LITE)
