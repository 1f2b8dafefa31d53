"""Praat TextGrids, in the long, short and chronological text forms.

Praat reads each as a run of strings and numbers, and passes over all else; so does this. praatio
looks for the long form's labels instead, and so misreads speech that has such words in it.
"""

import re
from collections import deque
from pathlib import Path

from narratives.data.segments import Speech
from narratives.errors import InputError
from narratives.readers.formats.tiers import Span, Tier, read_tiers
from narratives.tables.context import Context
from narratives.tables.files import read_text

_VALUE = re.compile(
    r'"(?P<string>[^"]*+(?:""[^"]*+)*+)"|![^\n]*'
    r"|(?<![^\s=])(?P<number>[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)(?![^\s!])"
)
_HAS_POINTS = {"IntervalTier": False, "TextTier": True}

Values = deque[str | float]


def read(path: Path, context: Context) -> list[Speech]:
    """The entries of the tiers with the speech, with their units if a tier has that name."""
    values: Values = deque(
        float(match["number"]) if match["number"] else match["string"].replace('""', '"')
        for match in _VALUE.finditer(read_text(path, context.options.encoding))
        if match.lastgroup
    )
    try:
        form = _string(values)
        if form.startswith("Praat chronological"):
            tiers = _chronological(values)
        elif form.startswith("ooTextFile") and _string(values).startswith("TextGrid"):
            tiers = _tier_by_tier(values)
        else:
            raise ValueError(form)
    except (IndexError, KeyError, ValueError) as error:
        raise InputError(
            f"{path} is cut short, damaged or not a TextGrid. Open it in Praat and save it as a "
            "text file."
        ) from error
    for tier in tiers:
        tier.spans[:] = sorted((span for span in tier.spans if span[2]), key=lambda span: span[0])
    return read_tiers(tiers, str(path), context, elan=False)


def _tier_by_tier(values: Values) -> list[Tier]:
    _, _, count = (_number(values) for _ in range(3))
    tiers: list[Tier] = []
    while values or len(tiers) < count:
        tier, entries = _empty_tier(values), _number(values)
        while len(tier.spans) < entries or (values and isinstance(values[0], float)):
            tier.spans.append(_span(values, tier))
        tiers.append(tier)
    return tiers


def _chronological(values: Values) -> list[Tier]:
    _, _, count = (_number(values) for _ in range(3))
    tiers: dict[float, Tier] = {}
    while len(tiers) < count:
        tiers[len(tiers) + 1] = _empty_tier(values)
    while values:
        tier = tiers[_number(values)]
        tier.spans.append(_span(values, tier))
    return list(tiers.values())


def _empty_tier(values: Values) -> Tier:
    points, name = _HAS_POINTS[_string(values)], _string(values)
    _number(values), _number(values)  # the times that it covers
    return Tier(name, [], points)


def _span(values: Values, tier: Tier) -> Span:
    """A point starts and ends at its time."""
    start = _number(values)
    return start, start if tier.points else _number(values), _string(values).strip()


def _string(values: Values) -> str:
    if isinstance(value := values.popleft(), str):
        return value
    raise ValueError(value)


def _number(values: Values) -> float:
    if isinstance(value := values.popleft(), float):
        return value + 0.0  # Praat writes some zeros as -0
    raise ValueError(value)
