"""What all figures share: colours, type, and how they are made and saved.

A function that draws is decorated with `styled` and takes its figure from `new_figure` or `panel`.
Neither pyplot nor the user's own rcParams are touched.
"""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from pathlib import Path
from typing import IO, Any, Literal, ParamSpec, TypeVar

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.rcsetup import cycler
from matplotlib.textpath import text_to_path

from narratives.errors import InputWarning, OptionError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

FORMATS = ("pdf", "svg", "png")
INK, GREY, PALE = "#1f2328", "#6e7781", "#d8dee4"
GROUP_COLOURS = ("#b35806", "#2166ac")  # low, high
# Petroff's ten colours, chosen to stay apart under the common colour-vision deficiencies.
PALETTE = (
    *("#3f90da", "#ffa90e", "#bd1f01", "#94a4a2", "#832db6"),
    *("#a96b59", "#e76300", "#b9ac70", "#717581", "#92dadd"),
)
SEQUENTIAL = LinearSegmentedColormap.from_list("shares", ["#ffffff", "#8c9bab", "#14202e"])
DIVERGING = LinearSegmentedColormap.from_list(
    "differences", [GROUP_COLOURS[0], "#ffffff", GROUP_COLOURS[1]]
)

_TINTS = (0.0, 0.55, -0.45, 0.3, -0.25, 0.75, -0.65)  # towards white, or if negative black
_WIDER_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")
_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # "$5 or $6" is not a formula. Log axes need a plain formatter.
    "text.usetex": False,
    "text.hinting": "none",  # Text is then as wide as `text_width` says, at any resolution.
    "axes.formatter.use_mathtext": False,
    "axes.formatter.useoffset": False,
    "font.size": 9,
    "text.color": INK,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.labelsize": 9,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.grid": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=PALETTE),
    "figure.titlesize": 10,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
    "svg.hashsalt": "narratives",  # The same figure gives the same file.
}


class _ShownFigure(Figure):
    """A notebook shows it although pyplot has never heard of it."""

    def _repr_png_(self) -> bytes:
        save_figure(self, image := io.BytesIO(), "png", dpi=110)
        return image.getvalue()


def styled(draw: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Run a function that draws under the shared settings, and restore the user's afterwards."""

    @wraps(draw)
    def drawing(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with mpl.rc_context(_SETTINGS | {"font.family": _fonts()}):
            return draw(*arguments, **keywords)

    return drawing


def new_figure(
    width: float, height: float, layout: Literal["constrained"] | None = "constrained"
) -> Figure:
    """An empty figure, in inches. It needs no closing."""
    figure = _ShownFigure(figsize=(width, height), facecolor="white")
    figure.set_layout_engine(layout or "none")
    FigureCanvasAgg(figure)
    return figure


def panel(ax: Axes | None, width: float, height: float) -> tuple[Figure, Axes]:
    """The user's axes with their figure, or else a new figure of one panel."""
    ax = new_figure(width, height).add_subplot() if ax is None else ax
    figure = ax.figure.figure  # The axes may lie in a subfigure.
    assert isinstance(figure, Figure)
    return figure, ax


def check_format(format: str | None) -> None:
    """Refuse, before any long work, a format that `save_figure` does not write."""
    if format is not None and format not in FORMATS:
        raise OptionError("figures", f"is {format!r}. Choose pdf, svg or png.")


@styled
def save_figure(figure: Figure, target: Path | IO[bytes], format: str, dpi: int = 300) -> None:
    """Write pdf, svg or png, with no date in it."""
    check_format(format)
    undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}[format]
    with _one_warning_for_glyphs():
        figure.savefig(target, format=format, dpi=dpi, metadata=undated)


def pattern_colour(pattern: int) -> str:
    """The colour of a pattern, or of a topic, everywhere.

    Past ten they are tints of the first ten, so a figure must also give the number.
    """
    round_, place = divmod(pattern, len(PALETTE))
    return tinted(PALETTE[place], _TINTS[round_ % len(_TINTS)])


def tinted(colour: str, amount: float) -> str:
    """The colour moved towards white by a share of the way, or towards black if that is below 0."""
    red, green, blue = np.array(to_rgb(colour)) * (1 - abs(amount)) + max(amount, 0)
    return to_hex((red, green, blue))


def ink_on(colour: Any) -> str:
    """Black or white, whichever is easier to read on the colour."""
    luminance = ((np.array(to_rgb(colour)) + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]
    return "#000000" if luminance > 0.179 else "#ffffff"  # There both have a contrast of 4.58.


def darkened(colour: str) -> str:
    """The colour, made dark enough for thin lines or text on white."""
    while ink_on(colour) != "#ffffff":
        colour = tinted(colour, -0.15)
    return colour


def shortened(text: object, most: int) -> str:
    """A user's text on one line of at most `most` characters."""
    line = _UNPRINTABLE.sub(" ", str(text)).strip()
    return line if len(line) <= most else line[: most - 1].rstrip(" ,:") + "\u2026"


def text_width(text: str, size: float) -> float:
    """How wide one line is at a font size, both in points."""
    return size * sum(map(_advance, text))


@cache
def _advance(character: str) -> float:
    font = FontProperties(family=_fonts(), size=100)
    with warnings.catch_warnings(action="ignore"):  # A missing glyph is reported on saving.
        padded, bare = (
            text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
            for text in (f"|{character}|", "||")
        )
    return (padded - bare) / 100


@cache
def _fonts() -> list[str]:
    """Matplotlib's own font, then any that are installed for the scripts that it lacks."""
    installed = {font.name for font in fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _WIDER_FONTS if name in installed)]


@contextmanager
def _one_warning_for_glyphs() -> Iterator[None]:
    with warnings.catch_warnings(record=True) as caught:
        yield
    others = [w for w in caught if not re.search("missing from|does not support", str(w.message))]
    for other in others:
        warnings.warn_explicit(other.message, other.category, other.filename, other.lineno)
    if len(others) < len(caught):
        _warn_of_glyphs()


@cache  # Once is enough.
def _warn_of_glyphs() -> None:
    message = (
        "No installed font has all the characters in the figures, so some show as boxes. For "
        "Chinese, Japanese or Korean, install Noto Sans CJK."
    )
    warnings.warn(message, InputWarning, stacklevel=1)
