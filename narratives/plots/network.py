"""Patterns as circles, with arrows between them: in a ring, or if they are many in a column."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Polygon

from narratives.plots.canvas import NAME_SIZE, Canvas, short_name
from narratives.plots.style import GREY, PALE, ink_on, pattern_colour, text_width

MOST_IN_A_RING = 12
_BEND = 0.1  # of an arrow's length; it parts the two directions between one pair
_INWARD = 0.6  # of its length, at most; it keeps an arrow clear of the circles that it passes
_SHORT = 90  # points; a shorter arrow bends twice as much
_ROW, _ARCS = 19.0, 115.0  # points: a row of the column, and the room for arcs on either side
_BESIDE = 74  # points between a row's two circles, besides the name
_TURN = np.array([[0, 1], [-1, 0]])
_ALONG = np.linspace(0, 1, 200)[:, None]


class Arrow(NamedTuple):
    origin: int
    target: int
    thickness: float  # points
    colour: str
    hollow: bool = False
    label: str = ""


class Network:
    """The patterns in the order of `names`, under a title and notes. Room for a key is at `foot`.

    `sizes` are their shares of the tokens.
    """

    def __init__(
        self,
        names: dict[int, str],
        sizes: np.ndarray,
        title: str,
        notes: Sequence[str],
        ax: Axes | None,
    ) -> None:
        self.ring = len(names) <= MOST_IN_A_RING
        order = (
            "Clockwise from early to late; larger circles hold more tokens"
            if self.ring
            else "From early to late; arrows on the left lead down, and those on the right up"
        )
        notes = [*notes, order]
        top = 21 + 11.0 * len(notes)
        least = max(400, text_width(title, 9), *(text_width(note, 7.5) for note in notes))
        longest = max(text_width(short_name(name), NAME_SIZE) for name in names.values())
        lay_out = self._in_a_ring if self.ring else self._in_a_column
        centres, width, height, largest = lay_out(len(names), longest, least)
        self._middle = np.array([width / 2, top + height / 2])
        self._centres = dict(zip(names, centres + np.array([0, top]), strict=True))
        radii = np.maximum(largest * np.sqrt(sizes / sizes.max()), 6.5)
        self._radii, self._names = dict(zip(names, radii, strict=True)), names
        self._longest, self._height, self._taken = longest, height, list(self._centres.values())
        self.canvas, self.foot = Canvas(ax, width, top + height + 28), top + height + 20
        self.canvas.text(0, 5, title, 9)
        for line, note in enumerate(notes):
            self.canvas.text(0, 18 + 11 * line, note, 7.5, color=GREY)

    def draw(self, arrows: Sequence[Arrow]) -> None:
        """The arrows, the last on top, and then the patterns."""
        for arrow in arrows:
            curve, ends = self._curve(arrow.origin, arrow.target)
            self._arrow(curve, *ends, arrow)
        for place, (pattern, name) in enumerate(self._names.items()):
            (x, y), radius = self._centres[pattern], self._radii[pattern]
            colour, right = pattern_colour(pattern), place < (len(self._names) + 1) // 2
            self._circle(x, y, pattern, colour, f"node-{pattern}")
            if not self.ring:
                self._circle(x + self._across, y, pattern, colour, None)
                self.canvas.boxes([(x, y + _ROW / 2, self._across, 0.4)], PALE, snap=False)
                self.canvas.text(x + 13, y, short_name(name), NAME_SIZE)
                # Among so many arrows, a number is easier to follow than a line.
                own = sorted((a for a in arrows if a.origin == pattern), key=lambda a: -a.thickness)
                to = ", ".join(str(arrow.target) for arrow in own[:2]) + "\u2026" * (len(own) > 2)
                aside = f"to {to}" * bool(own)
                self.canvas.text(x + self._across - 12, y, aside, 7, ha="right", color=GREY)
            else:
                x += (radius + 4) * (1 if right else -1)
                self.canvas.text(x, y, short_name(name), NAME_SIZE, ha="left" if right else "right")

    @property
    def _across(self) -> float:
        """From a pattern's circle on the left of its name to that on the right."""
        return self._longest + _BESIDE

    def _in_a_ring(
        self, n: int, longest: float, least: float
    ) -> tuple[np.ndarray, float, float, float]:
        per_side = (n + 1) // 2
        step = 300 / max(per_side, 2) if n > 2 else 50
        # Evenly spaced from top to bottom on either side, so that no two names can meet.
        places = np.arange(n)
        right = places < per_side
        rows = np.where(right, places, n - 1 - places + (n % 2) / 2)
        heights = (rows + 0.5) / per_side * 2 - 1
        self._radius = max(0.5 * per_side * step, 70)
        width = max(2 * (self._radius + longest + 24), least)
        xs = width / 2 + np.where(right, 1, -1) * self._radius * np.sqrt(1 - heights**2)
        return np.c_[xs, (rows + 0.5) * step], width, per_side * step, 17

    def _in_a_column(
        self, n: int, longest: float, least: float
    ) -> tuple[np.ndarray, float, float, float]:
        width = max(2 * _ARCS + longest + _BESIDE, least)
        return np.c_[np.full(n, _ARCS), (np.arange(n) + 0.5) * _ROW], width, n * _ROW, 9

    def _curve(self, origin: int, target: int) -> tuple[np.ndarray, tuple[float, float]]:
        """Points along an arrow, and the radii of the circles at its ends."""
        start, end, t = self._centres[origin], self._centres[target], _ALONG
        radii, length = (self._radii[origin], self._radii[target]), np.linalg.norm(end - start)
        if origin == target:
            inward = self._middle - start
            side = inward / np.linalg.norm(inward) if self.ring else np.array([-1.0, 0])
            turn, size = 2 * np.pi * t, radii[0] * 0.5 + 11
            loop = (1 - np.cos(turn)) * side + 0.75 * np.sin(turn) * (side @ _TURN)
            return start + size * loop, radii
        if not self.ring:
            down = end[1] > start[1]
            reach = (20 + (_ARCS - 26) * (length / self._height) ** 0.8) * (-1 if down else 1)
            along = start + (1 - np.cos(np.pi * t)) / 2 * (end - start)
            return along + (self._across * (not down) + reach * np.sin(np.pi * t)) * [1, 0], radii
        middle, sideways = (start + end) / 2, _BEND * (end - start) @ _TURN
        bend = middle + _INWARD * length * (self._middle - middle) / self._radius
        bend += sideways * (2 if length < _SHORT else 1)
        return (1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end, radii

    def _circle(self, x: float, y: float, pattern: int, colour: str, gid: str | None) -> None:
        circle = Circle((x, y), self._radii[pattern], fc=colour, ec="white", lw=0.8, zorder=2)
        self.canvas.ax.add_artist(circle).set_gid(gid)
        self.canvas.text(x, y, str(pattern), 7.5, ha="center", color=ink_on(colour))

    def _arrow(self, curve: np.ndarray, start: float, end: float, arrow: Arrow) -> None:
        """A curved band in data units, so that it scales with the canvas."""
        gaps = np.linalg.norm(curve - curve[-1], axis=1) - end - 1.5
        gaps[: gaps.argmax()] = gaps.max()  # A loop starts where it ends.
        head = min(5 + 1.2 * arrow.thickness, max(gaps[0] - start, 5))
        tip, line = curve[np.abs(gaps).argmin()], curve[: np.flatnonzero(gaps >= head).max() + 2]
        line = line[np.linspace(0, len(line) - 1, min(len(line), 24)).astype(int)]
        across = np.gradient(line, axis=0) @ _TURN
        across /= np.linalg.norm(across, axis=1, keepdims=True)
        wing, half = across[-1] * (2.2 + 0.8 * arrow.thickness), across * arrow.thickness / 2
        outline = [line + half, line[-1] + wing, tip, line[-1] - wing, (line - half)[::-1]]
        band = Polygon(
            np.vstack(outline),
            fc="white" if arrow.hollow else arrow.colour,
            ec=arrow.colour,
            lw=0.8 * arrow.hollow,
            alpha=0.85,
            zorder=1,
        )
        self.canvas.ax.add_artist(band).set_gid(f"edge-{arrow.origin}-{arrow.target}")
        if arrow.label:
            self._label(curve, arrow.label)

    def _label(self, curve: np.ndarray, label: str) -> None:
        """On the arrow, as near its middle as other labels and the circles allow."""
        for x, y in curve[[100, 80, 120, 60, 140, 45, 155]]:
            if (np.abs(np.array(self._taken) - (x, y)) >= (22, 12)).any(axis=1).all():
                self._taken.append(np.array([x, y]))
                width = text_width(label, 7) + 3
                self.canvas.boxes([(x - width / 2, y - 4.5, width, 9)], "white", zorder=2)
                self.canvas.text(x, y, label, 7, ha="center")
                return
