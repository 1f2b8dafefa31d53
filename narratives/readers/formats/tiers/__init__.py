"""Speech and its codes on tiers, as Praat and ELAN keep them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from narratives.data.segments import Speech, are_tokens
from narratives.errors import InputError
from narratives.messages import option
from narratives.readers.formats.tiers.choosing import code_tiers, codes_of, speech_tiers
from narratives.readers.formats.tiers.steps import read_steps
from narratives.readers.formats.tiers.tier import SILENCE, Span, Tier
from narratives.tables.context import Context

__all__ = ["Span", "Tier", "read_tiers"]

MAX_TIERS = 300


def read_tiers(tiers: list[Tier], source: str, context: Context, elan: bool) -> list[Speech]:
    """The speech in order of time, with units from the tiers of codes.

    `elan` says that the file may name participants, and that a tier called codes holds units.
    """
    if len(tiers) > MAX_TIERS:
        raise InputError(
            f"{source} has {len(tiers):,} tiers, and the limit is {MAX_TIERS}. Export only those "
            "that you need. If it is a table, give it a header, such as id, start, end, text."
        )
    if context.codes:
        return read_steps(tiers, source, context, elan)
    codes = code_tiers(tiers, source, context, elan)
    chosen = speech_tiers(tiers, codes, source, context, elan)
    rest = [
        t for t in tiers if t.may_be_speech and not (t.points or t.coded or t in chosen + codes)
    ]
    asked = (context.options.only_speaker or "").strip().casefold()
    speech = []
    for tier in chosen:
        speaker = tier.voice if len(chosen) > 1 else tier.participant
        speaker = next((n for n in (tier.name, tier.owner) if n and n.casefold() == asked), speaker)
        own = codes_of(tier, codes, tiers)
        tokens = tier.kind == "words" or are_tokens([text for *_, text in tier.spans])
        others = [other for other in rest if other.voice != tier.voice]
        breaks = _interruptions(tier, others) if tokens and not tier.points else set()
        for place, (start, end, text) in enumerate(tier.spans):
            unit = _unit((start, end, text), own, source, context)
            speech.append(Speech(text, speaker, unit, start, end, not tokens or place in breaks))
    return sorted(speech, key=lambda part: part.start)


def _interruptions(tier: Tier, others: Sequence[Tier]) -> set[int]:
    """The places of the words after which somebody else speaks before the next."""
    words = [(n, span) for n, span in enumerate(tier.spans) if not SILENCE.fullmatch(span[2])]
    middles = []
    for other in others:
        spans = [span for span in other.spans if not SILENCE.fullmatch(span[2])]
        # A tier that covers most of these words is another view of them, not another speaker.
        if 2 * sum(_covers(spans, (start + end) / 2) for _, (start, end, _) in words) <= len(words):
            middles += [(start + end) / 2 for start, end, _ in spans]
    middles.sort()
    return {
        place
        for (place, before), (_, after) in pairwise(words)
        if bisect_right(middles, before[1]) < bisect_left(middles, after[0])
    }


def _covers(spans: Sequence[Span], time: float) -> bool:
    place = bisect_right(spans, time, key=lambda span: span[0])
    return place > 0 and time < spans[place - 1][1]


def _unit(span: Span, codes: Sequence[Tier], source: str, context: Context) -> str:
    """The code at the middle of a span."""
    start, end, text = span
    fifth = 0.2 * (end - start)
    found, several = [], 0
    for tier in codes:
        first = max(bisect_right(tier.spans, start, key=lambda code: code[0]) - 1, 0)
        stop = bisect_right(tier.spans, end, key=lambda code: code[0])
        for since, until, code in tier.spans[first:stop]:
            several += min(end, until) - max(start, since) > fifth
            if since <= (start + end) / 2 < until:
                found.append(code)
    if several > 1 and " " in text:
        context.note(
            "Intervals that span several thought units ({n}) got the one at their middle: "
            f"{{some}}. A {option('tier')} of single words keeps every unit.",
            [f"{start:g} s in {source}"],
        )
    return found[0] if found else ""
