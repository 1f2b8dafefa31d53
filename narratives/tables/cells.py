"""Take out of cells what a spreadsheet or an export left in them."""

import re

import numpy as np

from narratives.storage.spreadsheets import unescape

# In lower case, with what a spreadsheet writes for TRUE and FALSE in other languages.
YES = ("1", "1.0", "true", "t", "yes", "y", "wahr", "vrai", "verdadero")
NO = ("0", "0.0", "false", "f", "no", "n", "falsch", "faux", "falso")
# Excel's errors in any language, LibreOffice's, and what either shows in too narrow a column.
_ERROR = re.compile(r"#[¡¿]?[A-ZÀ-Þ/_0]+[!?]|#N/?[ABDV]|#GETTING_DATA|#{5,}|Err:5\d\d")
_NO_VALUE = re.compile(r"#NULL!|#N/?[ABDV]")  # how SPSS and Excel write a missing value
_ESCAPED_SPACE = re.compile(r"(_x000D_\n?|_x000A_)|_x00[01][0-9A-F]_", re.IGNORECASE)


def clean(written: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """A column's cells, trimmed and with errors made blank, and the places of those errors."""
    cells = written.tolist()
    joined = "".join(cells)  # One search of this spares most columns a look at each cell.
    if "_x00" in joined:
        cells = [_ESCAPED_SPACE.sub(lambda found: "\n" if found[1] else " ", c) for c in cells]
    cells = list(map(str.strip, cells))
    if "'" in joined:
        cells = list(map(unescape, cells))
    errors = []
    if "#" in joined or "Err:" in joined:
        for place in [place for place, cell in enumerate(cells) if _ERROR.fullmatch(cell)]:
            if not _NO_VALUE.fullmatch(cells[place]):
                errors.append(place)
            cells[place] = ""
    return np.fromiter(cells, object, len(cells)), errors
