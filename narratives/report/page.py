"""What every report is made with.

A report is a template in `templates/` that extends `base.html`. Everything is escaped, and a user's
text only ever enters as a value, so neither `<script>` nor `{{ x }}` in it means anything.
"""

import base64
import io
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from narratives.data.provenance import versions as versions
from narratives.messages import option
from narratives.plots.style import save_figure

REPORT = "report.html"
_LARGEST_SVG = 600_000  # bytes; a figure with more marks than that is smaller as pixels
_PIXELS_AN_INCH = 105


def render(template: str, **values: Any) -> str:
    """Fill in a template. It can call `figure`, `table`, `option`, `versions`, `|counted`."""
    return _environment().get_template(template).render(values)


def figure(drawn: Figure, caption: str, alt: str | None = None) -> Markup:
    """A figure held in the page itself. Without `alt`, the caption also describes it."""
    save_figure(drawn, image := io.BytesIO(), "svg", dpi=150)
    kind = "svg+xml"
    if image.tell() > _LARGEST_SVG:
        save_figure(drawn, image := io.BytesIO(), kind := "png", dpi=150)
    source = f"data:image/{kind};base64,{base64.b64encode(image.getvalue()).decode()}"
    width, height = (round(inches * _PIXELS_AN_INCH) for inches in drawn.get_size_inches())
    shown = {"source": source, "width": width, "height": height}
    return Markup(render("figure.html", caption=caption, alt=alt or caption, **shown))


def table(
    frame: pd.DataFrame,
    formats: Mapping[str, str | Callable[[Any], str]] | None = None,
    most: int | None = None,
) -> Markup:
    """A table less its index, cut to `most` rows with a note that says so.

    `formats` gives a column a format such as "{:.1%}", or a function. Other floats get three
    significant digits, and what is missing is a dash.
    """
    shown = frame if most is None else frame.head(most)
    columns = [
        [_cell(value, (formats or {}).get(name)) for value in column.tolist()]
        for name, column in shown.items()
    ]
    return Markup(
        render(
            "table.html",
            headings=list(frame.columns),
            numeric=[pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes],
            rows=list(zip(*columns, strict=True)),
            n_rows=len(frame),
        )
    )


def counted(number: int, noun: str) -> str:
    """Such as "1 pattern" and "1,200 patterns"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _option(name: str, value: object = None) -> str:
    return option(name, value).strip("`")  # A template sets it as code.


def _cell(value: Any, form: str | Callable[[Any], str] | None) -> str:
    if pd.isna(value):
        return "\u2013"
    if form is not None:
        return form.format(value) if isinstance(form, str) else form(value)
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return value if isinstance(value, str) else str(value)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("narratives.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(option=_option, figure=figure, table=table, versions=versions)
    environment.filters["counted"] = counted
    return environment
