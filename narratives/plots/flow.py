"""The strong transitions as a graph."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon

from narratives.plots.canvas import NAME_SIZE, Canvas, short_name
from narratives.plots.style import GREY, ink_on, pattern_colour, styled, text_width

_BEND = 0.1  # of an arrow's length; it parts the two directions between one pair
_INWARD = 0.6  # of its length, at most; it keeps an arrow clear of the circles that it passes
_THICKEST = 7.0  # points, for a share of 1
_SHORT = 90  # points; a shorter arrow bends twice as much
_TURN = np.array([[0, 1], [-1, 0]])


@styled
def draw_flow(
    edges: pd.DataFrame, names: dict[int, str], sizes: np.ndarray, note: str, ax: Axes | None = None
) -> Figure:
    """Patterns clockwise in the order of `names`, with their shares of the tokens as `sizes`.

    `edges` has `from`, `to` and `share`.
    """
    n, per_side = len(names), (len(names) + 1) // 2
    step = max(300 / max(per_side, 2), 28) if n > 2 else 50
    # Evenly spaced from top to bottom on either side, so that no two names can meet.
    places = np.arange(n)
    right = places < per_side
    rows = np.where(right, places, n - 1 - places + (n % 2) / 2)
    heights = (rows + 0.5) / per_side * 2 - 1
    radius = max(0.5 * per_side * step, 70)
    reach = max(text_width(short_name(name), NAME_SIZE) for name in names.values()) + 24
    title = "Where a change of pattern leads"
    width = max(2 * (radius + reach), text_width(note, 7.5))
    canvas = Canvas(ax, width, per_side * step + 62)
    canvas.text(0, 5, title, 9)
    canvas.text(0, 18, note, 7.5, color=GREY)
    xs = width / 2 + np.where(right, 1, -1) * radius * np.sqrt(1 - heights**2)
    centres = dict(zip(names, np.c_[xs, 32 + (rows + 0.5) * step], strict=True))
    largest = min(0.46 * step, 17)
    radii = dict(zip(names, np.maximum(largest * np.sqrt(sizes / sizes.max()), 6.5), strict=True))

    for a, b, share in edges.sort_values("share")[["from", "to", "share"]].itertuples(index=False):
        inward = np.array([width / 2, 32 + per_side * step / 2]) - (centres[a] + centres[b]) / 2
        curve = _curve(centres[a], centres[b], inward / radius)
        _arrow(canvas, curve, radii[a], radii[b], share, pattern_colour(a))
    for (pattern, name), on_right in zip(names.items(), right, strict=True):
        (x, y), colour = centres[pattern], pattern_colour(pattern)
        canvas.ax.add_artist(
            Circle((x, y), radii[pattern], fc=colour, ec="white", lw=0.8, zorder=2)
        )
        canvas.text(x, y, str(pattern), 7.5, ha="center", color=ink_on(colour))
        x += (radii[pattern] + 4) * (1 if on_right else -1)
        canvas.text(x, y, short_name(name), NAME_SIZE, ha="left" if on_right else "right")
    y = per_side * step + 54
    for place, share in enumerate((0.2, 0.5, 1.0)):
        canvas.boxes([(58 * place, y - share * _THICKEST / 2, 22, share * _THICKEST)], GREY)
        canvas.text(58 * place + 26, y, f"{share:.0%}", 7.5, color=GREY)
    canvas.text(176, y, "of the changes out of a pattern", 7.5, color=GREY)
    return canvas.figure


def _curve(start: np.ndarray, end: np.ndarray, inward: np.ndarray) -> np.ndarray:
    """Points along an arrow. `inward` leads from its middle to the graph's, in radii."""
    sideways = _BEND * (end - start) @ _TURN
    bend = (start + end) / 2 + sideways + _INWARD * np.linalg.norm(end - start) * inward
    bend += sideways * (np.linalg.norm(end - start) < _SHORT)
    t = np.linspace(0, 1, 200)[:, None]
    return (1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end


def _arrow(
    canvas: Canvas,
    curve: np.ndarray,
    start_radius: float,
    end_radius: float,
    share: float,
    colour: str,
) -> None:
    """A curved band in data units, so that it scales with the canvas."""
    thickness, end = _THICKEST * share, curve[-1]
    head = 5 + 1.2 * thickness
    gaps = np.linalg.norm(curve - end, axis=1) - end_radius - 1.5
    head = min(head, gaps[0] - start_radius)
    tip, line = curve[np.abs(gaps).argmin()], curve[: max(np.abs(gaps - head).argmin(), 1) + 1]
    line = line[np.linspace(0, len(line) - 1, min(len(line), 24)).astype(int)]
    across = np.gradient(line, axis=0) @ _TURN
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    wing, half = across[-1] * (2.2 + 0.8 * thickness), across * thickness / 2
    outline = np.vstack([line + half, line[-1] + wing, tip, line[-1] - wing, (line - half)[::-1]])
    canvas.ax.add_artist(Polygon(outline, fc=colour, lw=0, alpha=0.85, zorder=1))
