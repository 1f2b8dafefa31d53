"""Word documents."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from narratives.data.segments import Speech
from narratives.readers.formats.docx import tables
from narratives.readers.formats.docx.text import Reader, W, within
from narratives.readers.formats.turns import is_header, read_turns
from narratives.tables.context import Context
from narratives.tables.files import not_office, read_office
from narratives.tables.table import Sheet

_NOT_READ = {
    "txbxContent": "Text boxes were left out of {some}.",
    "altChunk": "Embedded text was left out of {some}. Open the file in Word and save it again.",
}


def read(path: Path, context: Context) -> list[Speech] | Sheet:
    """The speech in a document, or the table in it if that has a header such as a CSV file has."""
    import docx

    stream = read_office(path)
    try:
        document = docx.Document(stream)
    except Exception as error:  # whatever the zip and XML parsers raise
        raise not_office(path) from error
    reader = Reader({style.style_id: style.element for style in document.styles})
    body, options = document.element.body, context.options
    for tag, message in _NOT_READ.items():
        if body.find(f".//{W}{tag}") is not None:
            context.note(message, [str(path)])
    lines: list[str] = []
    rows: list[list[str]] = []
    header: list[tables.Cell] = []
    for tag, blocks in groupby(within(body, "p", "tbl"), key=lambda block: block.tag):
        if tag == f"{W}p":
            lines += _lines(blocks, reader, context)
            continue
        for cells in (tables.read_cells(table, reader) for table in blocks):
            if not rows and (turns := tables.dialogue(cells, options)):
                lines += tables.turn_lines(turns)
            elif (place := tables.header_of(cells, options)) is not None:
                header = cells[place]
                rows += tables.aligned(cells, header, options)
            elif rows:  # the same table, carried on after a break, perhaps on a grid of its own
                for row in cells:
                    same = len(row) == len(header)
                    rows += tables.aligned([row], row if same else header, options)
            else:
                lines += tables.turn_lines(cells)
    context.note(
        "Text that is hidden or struck through was left out: {some}.",
        [f"'{text[:40]}' in {path}" for text in reader.left_out],
    )
    speech = [Speech(line.strip()) for line in lines if line.strip()]
    if not rows:
        return read_turns(speech, str(path), context)
    if speech:
        context.note("Text outside the table was left out of {some}.", [str(path)])
    return Sheet(str(path), rows)


def _lines(paragraphs: Iterable[Any], reader: Reader, context: Context) -> Iterator[str]:
    for text, paragraph in reader.paragraphs(paragraphs):
        if not reader.is_heading(paragraph) or is_header(text):
            yield from text.splitlines()
        elif text:
            context.note(
                "Headings are not speech, and were left out: {some}. "
                "Each Word document is read as one narrative.",
                [f"'{text}'"],
            )
