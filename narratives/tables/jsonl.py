"""JSON Lines: one object a line."""

import json
from pathlib import Path
from typing import Any

from narratives.errors import InputError
from narratives.options import ReadOptions
from narratives.tables.columns import header_score
from narratives.tables.files import read_text, tidy
from narratives.tables.table import Sheet


def read_sheet(path: Path, options: ReadOptions) -> Sheet:
    """Read the objects as rows, numbered by line, under the keys that any of them has."""
    lines = read_text(path, options.encoding).split("\n")
    records = [
        _record(line, f"{path}, line {number}", options) if line.strip() else {}
        for number, line in enumerate(lines, start=1)
    ]
    header = list(dict.fromkeys(key for record in records for key in record))
    rows = [[record.get(key, "") for key in header] for record in records]
    return Sheet(str(path), [header, *rows], first_row=0, typed=True)


def _record(line: str, place: str, options: ReadOptions) -> dict[str, str]:
    try:
        # Numbers stay as they are spelt, so that an id of 1.10 is not 1.1.
        record = json.loads(line, parse_float=str, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: not valid JSON. Write one whole object a line.") from error
    if not isinstance(record, dict):
        raise InputError(f'{place}: not an object such as {{"id": "n1", "text": "..."}}.')
    cells = {tidy(key).strip().lower(): _cell(value) for key, value in record.items()}
    if len(cells) < len(record):
        raise InputError(f"{place}: two keys differ only in letter case. Rename one.")
    for key, value in record.items():
        if isinstance(value, list | dict) and header_score([key], options):
            raise InputError(f"{place}: '{key}' holds several values. Give each its own line.")
    return cells


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return tidy(value)
    return "" if value is None else tidy(json.dumps(value, ensure_ascii=False))
