"""One tier, and what its name says of it."""

import re
from dataclasses import dataclass
from functools import cached_property

from narratives.readers.formats.turns.words import is_role
from narratives.tables.columns import NAMES, plain

Span = tuple[float, float, str]

SILENCE = re.compile(r"sil|sp|spn|<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|\W+", re.IGNORECASE)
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
_KIND_OF = {name: kind for kind, names in reversed(_KINDS.items()) for name in names}
_JOINT = re.compile(r"[ _@-]+")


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

    @property
    def may_be_speech(self) -> bool:
        """Whether its name leaves open that it holds speech."""
        return self.kind in ("", "words", "speech")

    @property
    def voice(self) -> str:
        """Whose speech it would be."""
        return self.owner or self.name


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
