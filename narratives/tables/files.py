"""Open a user's file as bytes or as text."""

import gzip
import io
import re
import unicodedata
import zipfile
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from narratives.errors import InputError, OptionError
from narratives.messages import option

MAX_BYTES = 500_000_000
TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".jsonl", ".ndjson", ".sav", ".zsav", ".dta")
SUFFIXES = (*TABLES, ".textgrid", ".txt", ".docx", ".vtt", ".srt", ".cha", ".eaf", ".json", ".qdpx")
# Beside NULs: UTF-16 or UTF-32 with no byte order mark, or the control codes of a binary file.
_NOT_TEXT = re.compile(r"(?:[^\0]\0{1,3}){4}|[\x01-\x08]")
_HOLE = re.compile(r"\w\0+\w|\0{512}")  # Other NULs pad a field or the file.
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def suffix_of(path: Path) -> str:
    """The ending that tells the format, in lower case: ".csv" for Study.CSV.gz."""
    return _unzipped(path).suffix.lower()


def stem_of(path: Path) -> str:
    """The name less its endings: "Study" for Study.CSV.gz."""
    return unicodedata.normalize("NFC", _unzipped(path).stem)


def read_bytes(path: Path) -> bytes:
    """The content of a file, unpacked if its name ends in .gz."""
    try:
        _check_size(path, path.stat().st_size)
        if path.suffix.lower() != ".gz":
            return path.read_bytes()
        with gzip.open(path) as stream:
            data = stream.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is cut short or is not a gzip file. Pack it again.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
    _check_size(path, len(data))
    return data


def read_text(path: Path, encoding: str | None) -> str:
    """The text of a file, tidied."""
    return decode(read_bytes(path), path, encoding)


def decode(data: bytes, path: Path, encoding: str | None) -> str:
    """The text of a file's bytes, tidied."""
    text = None
    if encoding:
        try:
            text = data.decode(encoding)
        except LookupError as error:
            raise OptionError("encoding", f"{encoding} is unknown. Try, say, cp1250.") from error
        except UnicodeError as error:
            raise InputError(
                f"{path} is not in {option('encoding')} {encoding}: {error}.", parameter="encoding"
            ) from error
    # The library's measure of mess is made for prose. On short tables its default threshold
    # rejects sound files, and its `best` can rank garbled Windows-1252 above valid UTF-8.
    elif matches := from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10.0, preemptive_behaviour=False
    ):
        text = str(min(matches, key=lambda match: match.encoding == "cp1252"))
    if text is None or ("\0" in text and _NOT_TEXT.search(text)):
        raise InputError(
            f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Save it as "
            f"UTF-8, or name its encoding with {option('encoding')}.",
            parameter="encoding",
        )
    if "\0" in text and (hole := _HOLE.search(text.rstrip("\0"))):
        line = tidy(text[: hole.start()]).count("\n") + 1
        raise InputError(
            f"{path}, line {line}: there are NUL characters (bytes of zero) in the text, as a "
            "crash leaves where something was lost. Delete them in an editor, or use another copy."
        )
    return _tidy_decoded(text)


def tidy(text: str) -> str:
    """Even out what a reader cannot see: line ends, padding, and how accents are stored."""
    if not text.isascii() and _SURROGATE.search(text):  # half an emoji, which cannot be saved
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _tidy_decoded(text)


def _tidy_decoded(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\u00a0", " ").replace("\0", "").replace("\ufeff", "")
    return unicodedata.normalize("NFC", text)


def read_office(path: Path) -> io.BytesIO:
    """The content of an XLSX or DOCX file, which is a zip archive."""
    stream = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(stream) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
    except zipfile.BadZipFile as error:
        raise not_office(path) from error
    return stream


def not_office(path: Path) -> InputError:
    """The error for an XLSX or DOCX file that its library cannot open."""
    return InputError(
        f"{path} is damaged, has a password, or is not a {suffix_of(path)} file. "
        f"Open it and save it again as {suffix_of(path)}."
    )


def _unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{path} holds more than {MAX_BYTES // 10**6} MB, the limit for one file. "
            "Split it, and give the folder."
        )
