"""The words and numbers of one study's page. Whatever is `Markup` here has escaped users' text."""

from collections.abc import Iterable

from markupsafe import Markup

from narratives.data.groups import Groups
from narratives.patterns.convergence import STABLE
from narratives.patterns.results import Results
from narratives.patterns.units import UNIT_NAMES
from narratives.plots.style import shortened

DASH = "\u2013"
_STEPS = {"concepts": "term", "words": "word", "rows": "row", "cells": "cell"}
_UTTERANCES = {"sentences": "sentence", "segments": "row", "pauses": "phrase"}
_LONGEST_NAME, _MOST_BADGES = 120, 12


class Wording:
    """`pattern` is what the page calls a pattern, `step` a token, and `term` what a token says."""

    def __init__(self, results: Results) -> None:
        self.names = [shortened(name, _LONGEST_NAME) for name in results.names]
        self.pattern = "pattern" if results.assignment.origin == "model" else "code"
        split = results.tokens["split"].iloc[0] if "split" in results.tokens else None
        self.step = _UTTERANCES.get(str(split)) or _STEPS.get(results.tokenizer.tokens, "utterance")
        self.term = "word" if results.tokenizer.kind.quotable else self.step

    def named(self, pattern: int) -> Markup:
        """A pattern's number and name, as a link to its own view."""
        return self._link(pattern, Markup("{}&nbsp;{}").format(badge(pattern), self.names[pattern]))

    def badges(self, patterns: list[int]) -> Markup:
        """The numbers of the first few, as links."""
        links = (self._link(k, badge(k)) for k in patterns[:_MOST_BADGES])
        return Markup(" ").join(links) + " \u2026" * (len(patterns) > _MOST_BADGES)

    def follows(self, origin: int, target: int) -> Markup:
        """Such as "0 Findings is followed by 1 Lesion"."""
        if origin == target:
            return Markup("{} is followed by more of the same").format(self.named(origin))
        return Markup("{} is followed by {}").format(self.named(origin), self.named(target))

    def run(self, patterns: Iterable[int]) -> Markup:
        """Patterns in a row, with arrows."""
        return Markup(" \u2192 ").join(map(self.named, patterns))

    def abbreviations(self, text: str | None = None) -> str:
        """What the thought units in front of the names mean: all, or those that are in `text`."""
        used = {name.partition(": ")[0] for name in self.names}
        units = [
            unit for unit in UNIT_NAMES if unit in used and (text is None or f"{unit}: " in text)
        ]
        meanings = "; ".join(f"{unit} is {UNIT_NAMES[unit]}" for unit in units)
        return f"In the names, {meanings}." * bool(units)

    def _link(self, pattern: int, content: Markup) -> Markup:
        link = Markup('<a class="named" href="#pattern?number={}">{}</a>')
        return link.format(pattern, content)


def badge(pattern: int) -> Markup:
    return Markup('<b class="badge p{0}">{0}</b>').format(pattern)


def transition_link(origin: int, target: int, text: str) -> Markup:
    """A link to a transition's figures and passages."""
    return Markup('<a href="#transition?from={}&amp;to={}">{}</a>').format(origin, target, text)


def column_of(groups: Groups) -> str:
    return f"\u201c{shortened(groups.column, 60)}\u201d"


def percent(share: float) -> str:
    """Whole, unless that would hide a small share or make one look like all."""
    if share != share:
        return DASH
    is_round = share == 0 or 0.095 <= share < 0.995 or share >= 0.9995
    return f"{share:.0%}" if is_round else f"{share:.1%}"


def whole(number: float) -> str:
    return f"{number:,.0f}"


def p_value(p: float) -> str:
    """With enough digits that none above 0.05 reads as 0.05."""
    digits = 3
    while p > 0.05 and round(p, digits) <= 0.05 and digits < 8:
        digits += 1
    return f"{p:.{digits}f}" if p >= 0.001 else f"{p:.6f}".rstrip("0")


def stability(value: float) -> str:
    """Two decimals, but one that falls short of stable is never rounded up to that."""
    return f"{min(value, STABLE - 0.01) if value < STABLE else value:.2f}"


def signed(number: float) -> str:
    return f"{number:+z.1f}".replace("-", "\u2212") if number == number else DASH


def listed(items: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *others, last = [*items] or [""]
    return " and ".join(filter(None, [", ".join(others), last]))
