"""The intervals of a tier of codes as the rows of a narrative, each with what was said in it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from narratives.data.segments import Speech, are_tokens
from narratives.errors import InputError
from narratives.messages import option
from narratives.readers.formats.tiers.choosing import code_tiers, codes_of, speech_tiers
from narratives.readers.formats.tiers.tier import SILENCE, Span, Tier
from narratives.tables.context import Context

_PAUSE = 0.5  # seconds; it ends a row of uncoded words

Said = dict[int, list[tuple[Span, str]]]  # for each code, the speech in it and whose that is


def read_steps(tiers: list[Tier], source: str, context: Context, elan: bool) -> list[Speech]:
    """Speech that no code covers is a row without a code. A code needs no speech."""
    codes = _code_tiers(tiers, source, context, elan)
    spoken = _speech_tiers(tiers, codes, source, context, elan)
    steps = [(tier, span) for tier in codes for span in tier.spans]
    starts, ends = (np.array([span[end] for _, span in steps]) for end in (0, 1))
    said: Said = defaultdict(list)
    rows = []
    for tier in spoken:
        speaker = tier.voice if len(spoken) > 1 else tier.participant
        own = codes_of(tier, codes, tiers)
        about = np.array([of in own for of, _ in steps], bool)
        spans = [span for span in tier.spans if not SILENCE.fullmatch(span[2])]
        homes = [_home(span, starts, ends, about) for span in spans]
        if steps and max(homes, default=0) < 0:
            context.note(
                "Speech on a tier that has no code at all is left out: {some}.",
                [f"'{tier.name}' in {source}"],
            )
            continue
        for span, home in zip(spans, homes, strict=True):
            said[home].append((span, speaker))
        words = tier.kind == "words" or are_tokens([text for *_, text in spans])
        rows += _uncoded(spans, homes, speaker, words)
    _note_overlaps([span for _, span in steps], source, context)
    rows += _coded(steps, said, several=len(codes) > 1)
    return sorted(rows, key=lambda row: (row.start, row.end))


def _coded(steps: list[tuple[Tier, Span]], said: Said, *, several: bool) -> Iterator[Speech]:
    """A row is the speaker's who says the most in it, or else the tier's owner's."""
    on_span: dict[tuple[float, float, str], list[int]] = defaultdict(list)
    for place, (tier, (start, end, _)) in enumerate(steps):
        on_span[start, end, tier.owner if several else tier.participant].append(place)
    for (start, end, owner), places in on_span.items():
        parts = sorted(part for place in places for part in said[place])
        letters: Counter[str] = Counter()
        for (*_, text), speaker in parts:
            letters[speaker] += len(text)
        text = " ".join(text for (*_, text), _ in parts)
        code = " + ".join(sorted({steps[place][1][2] for place in places}))
        yield Speech(
            text, max(letters, key=letters.__getitem__, default="") or owner, code, start, end
        )


def _code_tiers(tiers: list[Tier], source: str, context: Context, elan: bool) -> list[Tier]:
    """In a folder, a file that lacks the tier is one that has not been coded yet."""
    try:
        return code_tiers(tiers, source, context, elan)
    except InputError:
        asked = str(context.options.code_tier).strip().casefold()
        usual = [tier for tier in tiers if tier.kind in ("codes", "units")]
        if asked == "code" and usual:
            return usual
        if not context.in_folder or any(tier.name.strip().casefold() == asked for tier in tiers):
            raise
    context.note(
        "Files with no such tier of codes ({n}) are read as not coded: {some}.",
        [f"{source} (which has {', '.join(tier.name for tier in tiers[:5])})"],
    )
    return []


def _speech_tiers(
    tiers: list[Tier], codes: list[Tier], source: str, context: Context, elan: bool
) -> list[Tier]:
    if context.options.tier is not None:
        return speech_tiers(tiers, codes, source, context, elan)
    possible = [t for t in tiers if t in codes or (t.may_be_speech and not (t.coded or t.points))]
    try:
        return speech_tiers(possible, codes, source, context, elan)
    except InputError:
        context.note(
            "Several tiers may hold the speech in {some}, so the codes were read without text. "
            f"Choose with {option('tier')}.",
            [source],
        )
        return []


def _home(span: Span, starts: np.ndarray, ends: np.ndarray, about: np.ndarray) -> int:
    """The code that shares the most time with a span, and half of the shorter's; or -1."""
    shared = np.minimum(ends, span[1]) - np.maximum(starts, span[0])
    shorter = np.minimum(ends - starts, span[1] - span[0])
    fits = (
        about & (2 * shared >= shorter) & ((shared > 0) | (starts < span[1]) | (starts == span[0]))
    )
    if not fits.any():
        return -1
    # Of two codes that both hold the span, the shorter takes it.
    return int(np.argmax(np.where(fits, shared - 1e-9 * (ends - starts), -np.inf)))


def _uncoded(spans: Sequence[Span], homes: list[int], speaker: str, words: bool) -> list[Speech]:
    rows: list[Speech] = []
    before = 0
    for (start, end, text), home in zip(spans, homes, strict=True):
        if home < 0 and words and before < 0 and start - rows[-1].end < _PAUSE:
            rows[-1] = rows[-1]._replace(text=f"{rows[-1].text} {text}", end=end)
        elif home < 0:
            rows.append(Speech(text, speaker, "", start, end))
        before = home
    return rows


def _note_overlaps(spans: list[Span], source: str, context: Context) -> None:
    reached = -np.inf
    for start, end, _ in sorted(spans):
        if min(reached, end) - start > (end - start) / 2:
            context.note(
                "Codes overlap at {some}. Those on the very same interval are one code, such as "
                "'ask + plan'; others follow in the order in which they start.",
                [f"{start:g} s in {source}"],
            )
        reached = max(reached, end)
