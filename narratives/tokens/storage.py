"""A tokenizer as one versioned JSON file."""

from pathlib import Path
from typing import Any, NamedTuple

from narratives.storage.records import reading_record, write_record
from narratives.tokens.entries import Entry

_SAVED = ("concept", "unit", "parent", "terms", "cased_terms")  # all that matching needs


class Settings(NamedTuple):
    """All that a tokenizer knows. `lexicon` only names where the entries came from."""

    tokens: str
    lexicon: tuple[str, ...]
    semantic_types: tuple[str, ...]
    stop_words: frozenset[str]
    entries: list[Entry]


def write_settings(settings: Settings, path: Path) -> None:
    """Write the file; the same settings give the same bytes."""
    content = {
        **settings._asdict(),
        "stop_words": sorted(settings.stop_words),
        "entries": [{name: getattr(entry, name) for name in _SAVED} for entry in settings.entries],
    }
    write_record(path, "tokenizer", content)


def read_settings(path: Path) -> Settings:
    """Read a file that `write_settings` wrote."""
    with reading_record(path, "tokenizer") as content:
        if content["tokens"] not in ("concepts", "words"):
            raise ValueError("unknown tokens")
        return Settings(
            content["tokens"],
            _texts(content["lexicon"]),
            _texts(content["semantic_types"]),
            frozenset(_texts(content["stop_words"])),
            [_entry(fields) for fields in content["entries"]],
        )


def _entry(fields: dict[str, Any]) -> Entry:
    concept, unit, parent = _texts([fields["concept"], fields["unit"], fields["parent"]])
    return Entry(concept, unit, parent, _texts(fields["terms"]), _texts(fields["cased_terms"]))


def _texts(values: Any) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError("expected a list of strings")
    return tuple(values)
