"""The kinds of token by name. A new one is a `TokenKind` in a module of its own, listed here."""

from narratives.errors import OptionError
from narratives.tokens.cells import Cells, Rows
from narratives.tokens.concepts import Concepts
from narratives.tokens.kind import TokenKind
from narratives.tokens.utterances.kind import Utterances
from narratives.tokens.words import Words

_OF_TEXT = (Concepts, Words, Utterances)  # The others are chosen by naming a column.
KINDS: dict[str, type[TokenKind]] = {kind.name: kind for kind in (*_OF_TEXT, Rows, Cells)}


def kind_named(name: str) -> type[TokenKind]:
    if not isinstance(name, str) or name not in KINDS:
        offered = " or ".join(repr(kind.name) for kind in _OF_TEXT)
        raise OptionError("tokens", f"is {name!r}. Choose {offered}.")
    return KINDS[name]
