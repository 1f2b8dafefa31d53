"""Praat TextGrids."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from narratives.data.segments import Speech, are_tokens
from narratives.errors import InputError
from narratives.messages import option, some
from narratives.tables.columns import NAMES, plain
from narratives.tables.context import Context
from narratives.tables.files import read_text

_SPEECH_TIERS = (*NAMES["text"], "ortho", "orthography")
# Both forms of the file are a run of strings and numbers; the long one adds words and [1]s.
_VALUE = re.compile(r'"(?:[^"]|"")*"|(?<!\S)-?[\d.]+(?:e[+-]?\d+)?(?!\S)')


def read_tier(path: Path, context: Context) -> list[Speech]:
    """The entries of the tier with the speech, with their units if a tier has that name."""
    tiers = _read_tiers(path, context)
    units = [tier for tier in tiers if _is_named(tier, NAMES["unit"]) and _has_intervals(tier)]
    tier = _choose(path, tiers, units, context)
    if tier is None:
        return []
    entries = sorted(_spans(tier), key=lambda entry: entry[0])
    tokens = _is_named(tier, ("word", "token")) or are_tokens([text for *_, text in entries])
    annotated = [span for other in units if other is not tier for span in _spans(other)]
    starts, ends = (np.array([span[side] for span in annotated]) for side in (0, 1))
    speech = []
    for start, end, text in entries:
        overlaps = np.minimum(end, ends) - np.maximum(start, starts)
        covering = np.flatnonzero((starts <= (start + end) / 2) & ((start + end) / 2 < ends))
        if (overlaps > 0.2 * (end - start)).sum() > 1 and " " in text:
            context.note(
                "Intervals that span several thought units ({n}) got the one at their middle: "
                f"{{some}}. A {option('tier')} of single words keeps every unit.",
                [f"{start:g} s in {path}"],
            )
        unit = annotated[covering[0]][2] if len(covering) else ""
        speech.append(Speech(text, unit=unit, start=start, end=end, ends_sentence=not tokens))
    return speech


def _read_tiers(path: Path, context: Context) -> list[dict[str, Any]]:
    from praatio.utilities.errors import PraatioException
    from praatio.utilities.textgrid_io import parseTextgridStr

    text = read_text(path, context.options.encoding).strip() + "\n"
    fault = InputError(
        f"{path} is cut short, damaged or not a TextGrid. Open it in Praat and save it as a text "
        "file."
    )
    if "ooTextFile" not in text[:100]:
        raise fault
    if early := re.search(r"(?:xmin|number) ?= ?(-0*\.?0*[1-9]\S*)", text):
        raise InputError(  # praatio would drop the sign
            f"{path} has the negative time {early[1]}. Use Praat's Shift times to start at 0."
        )
    try:
        tiers: list[dict[str, Any]] = parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]
        for tier in tiers:
            _spans(tier)
        # praatio stops quietly where a file breaks off, so hold it to the counts the file states.
        values = _VALUE.findall(text)
        place = 5
        for tier in tiers:
            if int(values[place + 4]) > len(tier["entries"]):
                raise fault
            place += 5 + len(tier["entries"]) * (3 if _has_intervals(tier) else 2)
        if int(values[4]) > len(tiers) or place != len(values):
            raise fault
    except (PraatioException, ValueError, IndexError) as error:
        raise fault from error
    return tiers


def _choose(
    path: Path, tiers: list[dict[str, Any]], units: list[dict[str, Any]], context: Context
) -> dict[str, Any] | None:
    if context.options.tier is not None:
        wanted = str(context.options.tier)
        found = [tier for tier in tiers if tier["name"] == wanted] or [
            tier for tier in tiers if tier["name"].strip().casefold() == wanted.strip().casefold()
        ]
        if not found and wanted.isdecimal() and 0 < int(wanted) <= len(tiers):
            found = [tiers[int(wanted) - 1]]
        problem = f"has {len(found) or 'no'} tiers called '{wanted}'"
    else:
        filled = [tier for tier in tiers if _spans(tier) and tier not in units]
        if not filled:
            return None
        named = [tier for tier in tiers if _is_named(tier, _SPEECH_TIERS)]
        found = named if len(named) == 1 else filled
        problem = "has several tiers that may hold the speech"
        context.note(
            "Of several tiers, the one called {some} was read. Choose another with "
            f"{option('tier')}.",
            [f"'{tier['name']}'" for tier in found if len(tiers) - len(units) > 1],
        )
    if len(found) != 1:
        names = [f"{number} '{tier['name']}'" for number, tier in enumerate(tiers, start=1)]
        raise InputError(
            f"{path} {problem}. Give {option('tier')} a name or number: {some(names, 20)}.",
            parameter="tier",
        )
    return found[0]


def _is_named(tier: dict[str, Any], names: tuple[str, ...]) -> bool:
    return plain(tier["name"]).removesuffix("s") in names


def _has_intervals(tier: dict[str, Any]) -> bool:
    return bool(tier["class"] == "IntervalTier")


def _spans(tier: dict[str, Any]) -> list[tuple[float, float, str]]:
    """The entries that have a label. A point starts and ends at its time."""
    return [(float(e[0]), float(e[-2]), e[-1].strip()) for e in tier["entries"] if e[-1].strip()]
