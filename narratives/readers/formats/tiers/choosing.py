"""Which tiers hold the speech, and which its codes."""

import re
from itertools import pairwise

from narratives.errors import InputError
from narratives.messages import option, some
from narratives.readers.formats.tiers.tier import Tier
from narratives.tables.context import Context


def code_tiers(tiers: list[Tier], source: str, context: Context, elan: bool) -> list[Tier]:
    """The tiers whose labels are thought units."""
    if context.options.code_tier is not None:
        return _named(tiers, str(context.options.code_tier), source, "code_tier")
    # "Doctor - units" has them, and "intonation units" has not.
    voices = {
        "",
        *(name for tier in tiers if tier.may_be_speech for name in (tier.voice, tier.name)),
    }
    codes = [t for t in tiers if t.kind == "units" and t.owner in voices and not t.points]
    if codes or not elan:
        return codes
    listed = [tier for tier in tiers if tier.coded and tier.spans and tier.kind != "other"]
    codes = [tier for tier in tiers if tier.kind == "codes" and tier.spans] or listed
    spoken = [tier for tier in tiers if tier.spans and tier.may_be_speech and tier not in codes]
    clash = any(len(codes_of(tier, codes, tiers)) > 1 for tier in spoken)
    context.note(
        f"Several tiers hold codes, so none was read: {{some}}. Choose with {option('code_tier')}."
        if clash
        else f"Thought units were read from the tier {{some}}. Choose with {option('code_tier')}.",
        [f"'{tier.name}'" for tier in codes],
    )
    return [] if clash else codes


def speech_tiers(
    tiers: list[Tier], codes: list[Tier], source: str, context: Context, elan: bool
) -> list[Tier]:
    """One tier, or one for each speaker; an error if it is in doubt which."""
    if context.options.tier is not None:
        return _named(tiers, str(context.options.tier), source, "tier")
    filled = [tier for tier in tiers if tier.spans and tier not in codes]
    if not filled:
        return []
    named = [tier for tier in filled if tier.kind in ("words", "speech")]
    named = [tier for tier in named if tier.parent not in {other.name for other in named} - {""}]
    # In a TextGrid, notes are not read in place of a tier of words that is empty.
    exact = [t for t in tiers if t.kind in ("words", "speech") and not (elan or t.owner)]
    unnamed = [t for t in filled if not (t.kind or t.parent or t.coded or t.points)]
    people = [tier for tier in unnamed if tier.owner]
    asked = (context.options.only_speaker or "").strip().casefold()
    if asked and any(tier.name.casefold() == asked for tier in unnamed):
        people = unnamed
    # A tier with no owner beside a speaker's may be another speaker, unless speakers are declared.
    if people != unnamed and not all(tier.participant for tier in people):
        people = []
    found = exact or named or people or (unnamed if elan else []) or filled
    owners = {tier.voice if found is people else tier.owner for tier in found} - {""}
    if len(found) > 1 and (found is filled or len(owners) < len(found) or _coincide(found)):
        raise _which(tiers, f"{source} has several tiers that may hold the speech", "tier")
    context.note(
        f"Of several tiers, the one called {{some}} was read. Choose another with {option('tier')}."
        if len(found) == 1
        else f"Tiers read as the speech of one speaker each: {{some}}. Choose others with "
        f"{option('tier')}.",
        [f"'{tier.name}'" for tier in found if len(tiers) - len(codes) > 1],
    )
    return found


def codes_of(speech: Tier, codes: list[Tier], tiers: list[Tier]) -> list[Tier]:
    """The tiers of codes about this speech: all that are not somebody else's."""
    spoken = {tier.name: tier for tier in tiers if tier.may_be_speech and tier not in codes}
    voices = {name for tier in spoken.values() for name in (tier.voice, tier.name)}

    def is_about(tier: Tier) -> bool:
        if tier.parent and tier.parent in spoken:
            return (
                tier.parent in (speech.name, speech.parent)
                or spoken[tier.parent].parent == speech.name
            )
        return tier.owner not in voices or tier.owner in (speech.voice, speech.name)

    return [tier for tier in codes if tier is not speech and is_about(tier)]


def _coincide(tiers: list[Tier]) -> bool:
    """Whether tiers have mostly the same intervals, as a word and its lemma have."""
    times = [{span[:2] for span in tier.spans} for tier in tiers]
    return any(2 * len(one & other) > len(one | other) for one, other in pairwise(times))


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
