"""A user's own stop words."""

import re
import unicodedata
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from narratives.errors import OptionError
from narratives.tables.files import read_text

# A word may hold hyphens and apostrophes. Commas, quotes and the like only part the words.
_WORD = re.compile(r"[^\s,;|\"']+(?:'[^\s,;|\"']+)*")


def read_stop_words(source: str | PathLike[str] | Iterable[str] | None) -> frozenset[str]:
    """The words of a text file or a list, in lower case. In a file, # begins a comment."""
    if source is None:
        return frozenset()
    if isinstance(source, str | PathLike):
        path = Path(source).expanduser()
        if not path.is_file():
            raise OptionError("stop_words", f"names no file: {path}. Give a text file of words.")
        text = re.sub("#.*", "", read_text(path, None))
        if not _WORD.search(text):
            raise OptionError("stop_words", f"names a file without words: {path}.")
    else:
        text = " ".join(source)
    plain = unicodedata.normalize("NFC", text).lower().replace("\u2019", "'")
    return frozenset(
        word.replace(".", "") if word[-1] == "." else word for word in _WORD.findall(plain)
    )
