"""Word documents."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from narratives.data.segments import Speech
from narratives.readers.formats.turns import with_speakers
from narratives.tables.columns import names_speech
from narratives.tables.context import Context
from narratives.tables.files import not_office, read_office, tidy
from narratives.tables.table import Sheet, find_header

# python-docx's own `paragraph.text` leaves out tracked insertions and content controls.
_BLOCKS = ".//*[(self::w:p or self::w:tbl) and not(ancestor::w:tbl or ancestor::w:p)]"
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"


def read_document(path: Path, context: Context) -> list[Speech] | Sheet:
    """The speech in a document, or the table in it if that has a header such as a CSV file has."""
    import docx

    stream = read_office(path)
    try:
        document = docx.Document(stream)
    except Exception as error:  # whatever the zip and XML parsers raise
        raise not_office(path) from error
    headings = {
        style.style_id
        for style in document.styles
        if (style.name or "").lower().startswith(("heading", "title", "subtitle"))
    }
    body = document.element.body
    if body.xpath(".//w:txbxContent"):
        context.note("Text boxes were left out of {some}.", [str(path)])
    lines: list[str] = []
    rows: list[list[str]] = []
    for block in body.xpath(_BLOCKS):
        if block.tag.endswith("}tbl"):
            cells = [[_cell_text(cell) for cell in row.tc_lst] for row in block.tr_lst]
            if rows or _has_header(cells, context):
                rows += cells
            else:
                lines += _table_lines(cells)
        elif block.style in headings:
            context.note(
                "Headings are not speech, and were left out: {some}. "
                "Each Word document is read as one narrative.",
                [f"'{text}'" for text in [_text(block)] if text],
            )
        else:
            lines += _text(block).splitlines()
    speech = [Speech(line.strip()) for line in lines if line.strip()]
    if not rows:
        return with_speakers(speech, context)
    if speech:
        context.note("Text outside the table was left out of {some}.", [str(path)])
    return Sheet(str(path), rows)


def _has_header(rows: list[list[str]], context: Context) -> bool:
    place, score = find_header(rows, context.options)
    return score > 0 and names_speech(rows[place], context.options)


def _table_lines(rows: list[list[str]]) -> Iterator[str]:
    """A table that only lays out a dialogue, with the speaker's name before each turn."""
    for row in rows:
        *before, last = [cell for cell in row[:-1] if cell] + row[-1:] or [""]
        if before and len(before[-1].split()) <= 3:
            yield from f"{' '.join(before).removesuffix(':')}: {last}".splitlines()
        else:
            yield from "\n".join([*before, last]).splitlines()


def _cell_text(cell: Any) -> str:
    return "\n".join(_text(paragraph) for paragraph in cell.xpath(".//w:p")).strip()


def _text(paragraph: Any) -> str:
    text = "".join(run.text for run in paragraph.xpath(_RUNS))
    return tidy(text).strip()
