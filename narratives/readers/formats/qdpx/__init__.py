"""REFI-QDA projects, as NVivo, MAXQDA, ATLAS.ti and QualCoder export them: a narrative a source."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

from narratives.data.codes import code_key
from narratives.errors import InputError
from narratives.messages import option, some
from narratives.readers.formats.qdpx.archive import Archive
from narratives.readers.formats.qdpx.offsets import placed
from narratives.readers.formats.qdpx.passages import Passage, Text, flattened, within
from narratives.readers.formats.qdpx.project import Source, sources
from narratives.tables.columns import NAMES, plain
from narratives.tables.context import Context
from narratives.tables.files import tidy
from narratives.tables.table import Sheet

__all__ = ["read"]

_MOSTLY = 0.8
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ElementTree.ParseError)


def read(path: Path, context: Context) -> Sheet:
    """A row for each coded passage if codes were asked for, and otherwise all the text."""
    found = _chosen(_open(path, context), path, context)
    texts = [Text(source.text) for source in found]
    passages = []
    for source in found:
        flat, overlap = flattened(source.codings)
        passages.append(flat)
        context.note(
            "Codes overlap in {some}. Codes on the very same words are one code, such as 'ask + "
            "plan'; elsewhere the shorter passage keeps the shared words. To read one branch of "
            f"the code system, name its top code with {_choosing(context)}.",
            [source.name] * overlap,
        )
    rows: list[Iterable[Passage]] = (
        _steps(found, texts, passages, context)
        if context.codes
        else [text.whole(flat) for text, flat in zip(texts, passages, strict=True)]
    )
    return _sheet(path, found, texts, rows, context.codes.name if context.codes else "unit")


def _open(path: Path, context: Context) -> list[Source]:
    try:
        with zipfile.ZipFile(path) as opened:
            archive = Archive(path, opened)
            root = archive.project()
            found = sources(root, archive, context)
        if not found:
            raise InputError(f"{path} has no sources with text. Export it with its sources inside.")
        return placed(found, root.get("origin", ""), context)
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError(f"{path} has a source that is not in UTF-8. Export it again.") from error
    except (*_DAMAGE, LookupError, OverflowError, ValueError) as error:
        raise InputError(
            f"{path} is damaged, has a password, or is not a REFI-QDA project. Export the whole "
            "project again as .qdpx."
        ) from error
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error


def _choosing(context: Context) -> str:
    return option("states" if context.codes else "code_tier")


def _chosen(found: list[Source], path: Path, context: Context) -> list[Source]:
    """The codings under the code or by the coder that was named, and one coder's in a source."""
    every = [coding for source in found for coding in source.codings]
    parents = dict.fromkeys(name for coding in every for name in coding.code.path[:-1])
    coders = dict.fromkeys(coding.coder for coding in every if coding.coder)
    asked = str(context.options.code_tier or "code")
    known = {*map(code_key, [*parents, *coders])}
    wanted = {code_key(asked)} if code_key(asked) in known else {*map(code_key, asked.split("+"))}
    if wanted - known - {"code", "codes", "unit"}:
        raise InputError(
            f"{path} has no coder and no branch of codes called '{asked}'. Give "
            f"{_choosing(context)} one of {some(['code', *parents, *coders], 20)}."
        )
    people = wanted & {*map(code_key, coders)}
    branches = wanted & known - people
    kept = []
    for source in found:
        codings = [
            coding
            for coding in source.codings
            if (not people or code_key(coding.coder) in people)
            and (not branches or branches & {*map(code_key, coding.code.path[:-1])})
        ]
        counts = Counter(coding.coder for coding in codings)
        ranked = sorted(codings)
        # Coders who shared the work add up. Two codings of the same words would not.
        reached: dict[str, int] = {}
        twice = 0
        for start, end, _, coder in ranked:
            twice += any(start < edge for other, edge in reached.items() if other != coder)
            reached[coder] = max(end, reached.get(coder, 0))
        if twice and 2 * twice >= min(counts.values()):
            main = counts.most_common(1)[0][0]
            codings = [coding for coding in codings if coding.coder == main]
            context.note(
                "Where several people coded the same text, the one with the most codings was "
                f"read: {{some}}. Name a coder with {_choosing(context)}.",
                [f"{main or 'the unnamed coder'} in {source.name}"],
            )
        kept.append(source._replace(codings=codings))
    return kept


def _steps(
    found: list[Source], texts: list[Text], passages: list[list[Passage]], context: Context
) -> list[Iterable[Passage]]:
    """The coded passages; or, where other sources are to be inferred, pieces of one kind in all."""
    coded = [(text, flat) for text, flat in zip(texts, passages, strict=True) if flat]
    if not coded:
        raise InputError(f"No text in {some(source.name for source in found)} has a code.")
    bare = [source.name for source, flat in zip(found, passages, strict=True) if not flat]
    covered = sum(text.size(passage) for text, flat in coded for passage in flat)
    share = covered / max(sum(text.size(line) for text, _ in coded for line in text.lines), 1)
    infer = context.codes is not None and context.codes.infer
    if not (bare and infer and share >= _MOSTLY):
        context.note(
            "Codes cover {some} of the coded sources' text. The rest is left out, and each coded "
            "passage counts as following the one before.",
            [f"{share:.0%}"] * (share < 0.99),
        )
        why = f" They are inferred only if codes cover {_MOSTLY:.0%} of the others." * infer
        context.note(f"Sources with no codes ({{n}}) are left out: {{some}}.{why}", bare)
        return list(passages)
    # If given rows were passages and inferred ones sentences, their transitions would differ.
    sizes = [
        (text.size(line), max((text.size(part) for part in within(flat, line)), default=0))
        for text, flat in coded
        for line in text.lines
    ]
    by_line = sum(size for size, part in sizes if part >= _MOSTLY * size) >= _MOSTLY * covered
    context.note(
        "Sources with no codes ({n}) are inferred: {some}. So that all are cut alike, each "
        f"{'paragraph' if by_line else 'sentence'} of every source is a row, with the code that "
        f"covers most of it. For the coded passages alone, add {option('uncoded', 'skip')}.",
        bare,
    )
    return [
        text.coded(text.lines if by_line else text.sentences(), flat)
        for text, flat in zip(texts, passages, strict=True)
    ]


def _sheet(
    path: Path, found: list[Source], texts: list[Text], rows: list[Iterable[Passage]], codes: str
) -> Sheet:
    taken = {
        name for role, names in NAMES.items() if role not in ("case", "speaker") for name in names
    }
    taken |= {plain(codes)}
    columns: dict[str, str] = {}
    cells = []
    for source, text, passages in zip(found, texts, rows, strict=True):
        labels = {}
        for name, value in source.labels.items():
            column = f"{name}_label" if plain(name) in taken else name
            labels[columns.setdefault(plain(column), column.lower())] = value
        for passage in passages:
            if text.size(passage) or (passage.code and codes == "unit" and text.said(passage)):
                row = {"id": source.name, "text": text.said(passage), codes: passage.code}
                speaker = text.speaker(passage)
                cells.append(labels | row | ({"speaker": speaker} if speaker else {}))
    header = list(dict.fromkeys(["id", "text", codes, *(name for row in cells for name in row)]))
    if codes == "unit" and not any(row[codes] for row in cells):
        header.remove(codes)
    table = [header, *([tidy(row.get(name, "")) for name in header] for row in cells)]
    return Sheet(str(path), table, typed=True)
