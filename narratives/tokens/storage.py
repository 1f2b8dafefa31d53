"""A tokenizer as one versioned JSON file."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from narratives.errors import InputError
from narratives.tokens.entries import Entry

FORMAT = 1
_KIND = "ihmm-narratives tokenizer"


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
        "kind": _KIND,
        "format": FORMAT,
        **settings._asdict(),
        "stop_words": sorted(settings.stop_words),
        "entries": [entry._asdict() for entry in settings.entries],
    }
    try:
        path.write_text(json.dumps(content, ensure_ascii=False) + "\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


def read_settings(path: Path) -> Settings:
    """Read a file that `write_settings` wrote."""
    damaged = f"{path} is cut short or damaged. Restore it from a copy, or fit again."
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    except ValueError as error:
        raise InputError(damaged) from error
    if not isinstance(content, dict) or content.get("kind") != _KIND:
        raise InputError(f"{path} is not a saved tokenizer. Give a file from Tokenizer.save.")
    version = content.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{path} was saved by a newer release (format {version}; this one reads format "
            f"{FORMAT}). Upgrade ihmm-narratives."
        )
    if version != FORMAT or content.get("tokens") not in ("concepts", "words"):
        raise InputError(damaged)
    try:
        return Settings(
            content["tokens"],
            _texts(content["lexicon"]),
            _texts(content["semantic_types"]),
            frozenset(_texts(content["stop_words"])),
            [_entry(fields) for fields in content["entries"]],
        )
    except (KeyError, TypeError) as error:
        raise InputError(damaged) from error


def _entry(fields: dict[str, Any]) -> Entry:
    concept, unit, parent = _texts([fields["concept"], fields["unit"], fields["parent"]])
    return Entry(concept, unit, parent, _texts(fields["terms"]), _texts(fields["cased_terms"]))


def _texts(values: Any) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError("expected a list of strings")
    return tuple(values)
