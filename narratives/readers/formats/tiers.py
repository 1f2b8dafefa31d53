"""Speech and its codes on tiers, as Praat and ELAN keep them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from narratives.data.segments import Speech, are_tokens
from narratives.errors import InputError
from narratives.messages import option, some
from narratives.readers.formats.turns.words import is_role
from narratives.tables.columns import NAMES, plain
from narratives.tables.context import Context

Span = tuple[float, float, str]

MAX_TIERS = 300
_KINDS = {
    "words": ("word", "token"),
    "speech": (*NAMES["text"], "ortho", "orthography", "speech", "tx", "utt"),
    "units": NAMES["unit"],
    "codes": ("code", "coding"),
    "other": (
        *("comment", "note", "remark", "gesture", "gaze", "action", "event", "noise", "ref"),
        *("translation", "gloss", "phone", "phon", "phoneme", "syllable", "pitch", "tone"),
    ),
}
_SPOKEN = ("", "words", "speech")  # the kinds of tier that may hold speech
_KIND_OF = {name: kind for kind, names in reversed(_KINDS.items()) for name in names}
_JOINT = re.compile(r"[ _@-]+")
_SILENCE = re.compile(r"sil|sp|spn|<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|\W+", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Tier:
    """One tier.

    Attributes:
        name: Its name.
        spans: The start, end and label of each entry that has a label, in order of time.
        points: Whether its entries are instants.
        participant: Whose it is, if the file says.
        parent: The name of the tier on which it depends, if any.
        coded: Whether its labels come from a fixed list.
    """

    name: str
    spans: list[Span]
    points: bool = False
    participant: str = ""
    parent: str = ""
    coded: bool = False

    @cached_property
    def kind(self) -> str:
        """What its name says that it holds, or ""."""
        return _split_name(self.name)[0]

    @cached_property
    def owner(self) -> str:
        """The speaker that the file or the name gives it: Doctor for "Doctor - words"."""
        kind, rest = _split_name(self.name)
        return self.participant or (rest if kind or is_role(rest) else "")


def read_tiers(tiers: list[Tier], source: str, context: Context, elan: bool) -> list[Speech]:
    """The speech in order of time, with units from the tiers of codes.

    `elan` says that the file may name participants, and that a tier called codes holds units.
    """
    if len(tiers) > MAX_TIERS:
        raise InputError(
            f"{source} has {len(tiers):,} tiers, and the limit is {MAX_TIERS}. Export only those "
            "that you need. If it is a table, give it a header, such as id, start, end, text."
        )
    codes = _code_tiers(tiers, source, context, elan)
    if context.options.tier is None:
        chosen = _speech_tiers(tiers, codes, source, context, elan)
    else:
        chosen = _named(tiers, str(context.options.tier), source, "tier")
    asked = (context.options.only_speaker or "").strip().casefold()
    speech = []
    for tier in chosen:
        speaker = (tier.owner or tier.name) if len(chosen) > 1 else tier.participant
        speaker = next((n for n in (tier.name, tier.owner) if n and n.casefold() == asked), speaker)
        own = [other for other in codes if other is not tier and _annotates(other, tier, tiers)]
        tokens = tier.kind == "words" or are_tokens([text for *_, text in tier.spans])
        others = [t for t in tiers if t not in (*chosen, *codes) and _is_other_voice(t, tier)]
        breaks = _interruptions(tier, others) if tokens else set()
        for place, (start, end, text) in enumerate(tier.spans):
            unit = _unit((start, end, text), own, source, context)
            speech.append(Speech(text, speaker, unit, start, end, not tokens or place in breaks))
    return sorted(speech, key=lambda part: part.start)


def _split_name(name: str) -> tuple[str, str]:
    """The kind of tier that a name ends or begins with, and the rest of the name."""
    cuts = [(name, "")]
    for joint in _JOINT.finditer(name[:100]):
        before, after = name[: joint.start()], name[joint.end() :]
        cuts += [(after, before), (before, after)]
    for part, rest in cuts:
        if kind := _KIND_OF.get(plain(part)) or _KIND_OF.get(plain(part).removesuffix("s")):
            return kind, rest
    return "", name


def _named(tiers: list[Tier], wanted: str, source: str, parameter: str) -> list[Tier]:
    """The tiers that an option gives by name or number, several being joined by a plus."""

    def called(name: str) -> list[Tier]:
        found = [tier for tier in tiers if tier.name == name] or [
            tier for tier in tiers if tier.name.strip().casefold() == name.strip().casefold()
        ]
        numbered = name.strip().isdecimal() and 0 < int(name) <= len(tiers)
        return [tiers[int(name) - 1]] if numbered and not found else found

    chosen = []
    for name in [wanted] if called(wanted) else re.split(r"[+,]", wanted):
        if len(found := called(name)) != 1:
            raise _which(
                tiers, f"{source} has {len(found) or 'no'} tiers called '{name}'", parameter
            )
        chosen += found
    return list(dict.fromkeys(chosen))


def _which(tiers: list[Tier], problem: str, parameter: str) -> InputError:
    names = [f"{number} '{tier.name}'" for number, tier in enumerate(tiers, start=1)]
    return InputError(
        f"{problem}. Give {option(parameter)} a name or number: {some(names, 20)}. Join several "
        "with a plus, as in 1+2.",
        parameter=parameter,
    )


def _code_tiers(tiers: list[Tier], source: str, context: Context, elan: bool) -> list[Tier]:
    if context.options.code_tier is not None:
        return _named(tiers, str(context.options.code_tier), source, "code_tier")
    codes = [tier for tier in tiers if tier.kind == "units" and not tier.points]
    if codes or not elan:
        return codes
    listed = [tier for tier in tiers if tier.coded and tier.spans and tier.kind != "other"]
    codes = [tier for tier in tiers if tier.kind == "codes" and tier.spans] or listed
    spoken = [tier for tier in tiers if tier.spans and tier not in codes and tier.kind in _SPOKEN]
    if any(sum(_annotates(code, tier, tiers) for code in codes) > 1 for tier in spoken):
        context.note(
            "Several tiers hold codes, so none was read: {some}. Choose with "
            f"{option('code_tier')}.",
            [f"'{tier.name}'" for tier in codes],
        )
        return []
    context.note(
        f"Thought units were read from the tier {{some}}. Choose with {option('code_tier')}.",
        [f"'{tier.name}'" for tier in codes],
    )
    return codes


def _speech_tiers(
    tiers: list[Tier], codes: list[Tier], source: str, context: Context, elan: bool
) -> list[Tier]:
    """One tier, or one for each speaker; an error if it is in doubt which."""
    filled = [tier for tier in tiers if tier.spans and tier not in codes]
    if not filled:
        return []
    named = [t for t in (filled if elan else tiers) if t.kind in ("words", "speech")]
    named = [t for t in named if t.parent not in {other.name for other in named} - {""}]
    unnamed = [t for t in filled if not (t.kind or t.parent or t.coded or t.points)]
    people = [tier for tier in unnamed if tier.owner]
    asked = (context.options.only_speaker or "").strip().casefold()
    if asked and any(tier.name.casefold() == asked for tier in unnamed):
        people = unnamed
    # A tier with no owner beside a speaker's may be another speaker, unless speakers are declared.
    certain = people == unnamed or all(tier.participant for tier in people)
    for found in (named, people if certain else [], unnamed if elan else [], filled):
        owners = {tier.owner or (tier.name if found is people else "") for tier in found}
        if len(found) == 1 or (found and len(owners - {""}) == len(found) and found is not filled):
            context.note(
                f"Of several tiers, the one called {{some}} was read. Choose another with "
                f"{option('tier')}."
                if len(found) == 1
                else f"Tiers read as the speech of one speaker each: {{some}}. Choose others with "
                f"{option('tier')}.",
                [f"'{tier.name}'" for tier in found if len(tiers) - len(codes) > 1],
            )
            return found
        if found and found is named and elan:
            break
    raise _which(tiers, f"{source} has several tiers that may hold the speech", "tier")


def _annotates(codes: Tier, speech: Tier, tiers: list[Tier]) -> bool:
    """Whether codes are about this tier's speaker: they are unless they are somebody else's."""
    parent = next((tier for tier in tiers if codes.parent and tier.name == codes.parent), None)
    if parent and parent.kind in _SPOKEN:
        return codes.parent in (speech.name, speech.parent) or parent.parent == speech.name
    speakers = {t.owner or t.name for t in tiers if t.kind in _SPOKEN}
    return codes.owner not in speakers or codes.owner == (speech.owner or speech.name)


def _is_other_voice(other: Tier, tier: Tier) -> bool:
    if other.points or other.coded or other.kind not in _SPOKEN:
        return False
    return (other.owner or other.name) != (tier.owner or tier.name)


def _interruptions(tier: Tier, others: Sequence[Tier]) -> set[int]:
    """The places of the words after which somebody else speaks before the next."""
    middles = sorted(
        (start + end) / 2
        for other in others
        for start, end, text in other.spans
        if not _SILENCE.fullmatch(text)
    )
    words = [(n, span) for n, span in enumerate(tier.spans) if not _SILENCE.fullmatch(span[2])]
    return {
        place
        for (place, before), (_, after) in pairwise(words)
        if bisect_right(middles, before[1]) < bisect_left(middles, after[0])
    }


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
