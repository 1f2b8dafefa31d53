"""The kinds of token by name. A new one is a `TokenKind` in a module of its own, listed here."""

from narratives.errors import OptionError
from narratives.tokens.concepts import Concepts
from narratives.tokens.kind import TokenKind
from narratives.tokens.utterances.kind import Utterances
from narratives.tokens.words import Words

KINDS: dict[str, type[TokenKind]] = {kind.name: kind for kind in (Concepts, Words, Utterances)}


def kind_named(name: str) -> type[TokenKind]:
    if not isinstance(name, str) or name not in KINDS:
        raise OptionError("tokens", f"is {name!r}. Choose {' or '.join(map(repr, KINDS))}.")
    return KINDS[name]
