"""What every report is made with.

A report is a template in `templates/` that extends `base.html`. Everything is escaped, and a user's
text only ever enters as a value, so neither `<script>` nor `{{ x }}` in it means anything.
"""

import base64
import io
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from narratives.data.provenance import versions as versions
from narratives.messages import option
from narratives.plots.style import save_figure
from narratives.report.fit.references import references_for, software_citation
from narratives.report.joining import joined
from narratives.report.terms import explained

REPORT = "report.html"
_LARGEST_SVG = 600_000  # bytes; a figure with more marks than that is smaller as pixels
_PIXELS_AN_INCH = 105
_UNSAFE_IN_SCRIPT = re.compile("[<\ud800-\udfff]")


@dataclass(frozen=True)
class Stated:
    """A cell of a `table` that is a number, and reads as `text`."""

    value: float
    text: str


def render(template: str, /, **values: Any) -> str:
    """Fill in a template, which can call what `_environment` lists.

    "package:name.html" is a template in another package's `templates/`.
    """
    package, _, name = template.rpartition(":")
    return _environment(package or "narratives.report").get_template(name).render(values)


def figure(drawn: Figure, caption: str, alt: str | None = None, name: str = "figure") -> Markup:
    """A figure held in the page itself, which its buttons save under `name`.

    Without `alt`, the caption also describes it.
    """
    save_figure(drawn, image := io.BytesIO(), "svg", dpi=150)
    kind = "svg+xml"
    if image.tell() > _LARGEST_SVG:
        save_figure(drawn, image := io.BytesIO(), kind := "png", dpi=150)
    source = f"data:image/{kind};base64,{base64.b64encode(image.getvalue()).decode()}"
    width, height = (round(inches * _PIXELS_AN_INCH) for inches in drawn.get_size_inches())
    shown = {"source": source, "width": width, "height": height, "name": name}
    return Markup(render("figure.html", caption=caption, alt=alt or caption, **shown))


def table(
    frame: pd.DataFrame,
    formats: Mapping[str, str | Callable[[Any], str]] | None = None,
    most: int | None = None,
    name: str = "table",
    meanings: Mapping[str, str] | None = None,
) -> Markup:
    """A table less its index, cut to `most` rows with a note that says so.

    `formats` gives a column a format such as "{:.1%}", or a function. Other floats get three
    significant digits, and what is missing is a dash. `meanings` explain headings. Its button
    saves the rows shown as `name`.csv, with their numbers unrounded.
    """
    shown, meanings = frame if most is None else frame.head(most), meanings or {}
    columns = [
        [(_cell(value, (formats or {}).get(heading)), _saved(value)) for value in column.tolist()]
        for heading, column in shown.items()
    ]
    return Markup(
        render(
            "table.html",
            headings=[explained(h, meanings[h]) if h in meanings else h for h in frame.columns],
            numeric=[_is_numeric(column) for _, column in frame.items()],
            rows=list(zip(*columns, strict=True)),
            n_rows=len(frame),
            name=name,
        )
    )


def folded(summary: str, caller: Callable[[], str], id: str | None = None) -> Markup:
    """For `{% call folded("Details") %}`: a part that stays shut, also on paper, until opened."""
    opening = Markup('<details id="{}">').format(id) if id else Markup("<details>")
    return opening + Markup("<summary>{}</summary>\n{}</details>").format(summary, caller())


def copyable(what: str, caller: Callable[[], str]) -> Markup:
    """For `{% call copyable("the methods") %}`: text with a button that copies it."""
    return Markup('<div data-copy="{}">\n{}</div>').format(what, caller())


def data(id: str, value: Any) -> Markup:
    """JSON for `readData(id)` in a script. Give None for what is missing: NaN is refused."""
    text = json.dumps(
        value,
        ensure_ascii=False,
        allow_nan=False,
        separators=(",", ":"),
        default=lambda array: array.tolist(),
    )
    safe = _UNSAFE_IN_SCRIPT.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return Markup('<script type="application/json" id="{}">{}</script>').format(id, Markup(safe))


def counted(number: int, noun: str) -> str:
    """Such as "1 pattern" and "1,200 patterns"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _option(name: str, value: object = None) -> str:
    return option(name, value).strip("`")  # A template sets it as code.


def _is_numeric(column: pd.Series) -> bool:
    is_stated = any(isinstance(value, Stated) for value in column.head(1))
    return is_stated or pd.api.types.is_numeric_dtype(column)


def _cell(value: Any, form: str | Callable[[Any], str] | None) -> str:
    if isinstance(value, Stated):
        return value.text
    if pd.isna(value):
        return "\u2013"
    if form is not None:
        return form.format(value) if isinstance(form, str) else form(value)
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return value if isinstance(value, str) else str(value)


def _saved(value: Any) -> str | None:
    """What a saved table has for a cell, or None if that is the cell's text."""
    if isinstance(value, Stated):
        value = float(value.value)
    if pd.isna(value):
        return ""
    return f"{value:.10g}" if isinstance(value, int | float) and type(value) is not bool else None


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("narratives.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    parts: list[Callable[..., Any]] = [figure, table, folded, copyable, explained, data, joined]
    environment.globals.update({part.__name__: part for part in parts})
    environment.globals.update(option=_option, versions=versions)
    environment.globals.update(references_for=references_for, software_citation=software_citation)
    environment.filters["counted"] = counted
    return environment
