"""A table as an SPSS file."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from narratives.errors import StorageError

_RESERVED = frozenset("all and by eq ge gt le lt ne not or to with".split())  # noqa: SIM905
_LONGEST_NAME, _LONGEST_LABEL, _LONGEST_TEXT = 58, 255, 32_767  # bytes; a name may get a number
_DATE_AT, _DATE = 92, b"01 Jan 7000:00:00"


def write_sav(table: pd.DataFrame, meanings: Mapping[str, str], path: Path) -> None:
    """Columns get names that SPSS allows, and as labels their `meanings` or their own names."""
    import pyreadstat

    columns = [str(column) for column in table]
    names = variable_names(columns, meanings)
    labels = [_cut(meanings.get(column, column), _LONGEST_LABEL) for column in columns]
    values = {name: _values(table.iloc[:, place]) for place, name in enumerate(names)}
    whole = [name for name, kind in zip(names, table.dtypes, strict=True) if kind.kind in "iub"]
    try:
        pyreadstat.write_sav(
            pd.DataFrame(values),
            path,
            column_labels=dict(zip(names, labels, strict=True)),
            row_compress=True,
            variable_format=dict.fromkeys(whole, "F8.0"),
        )
    except (pyreadstat.PyreadstatError, pyreadstat.ReadstatError) as error:
        raise StorageError(path, f"cannot be written: {error}.") from error
    with path.open("r+b") as file:  # Without the time of writing, one fit gives one file.
        file.seek(_DATE_AT)
        file.write(_DATE)


def variable_names(columns: list[str], ours: Collection[str] = ()) -> list[str]:
    """Names that SPSS allows, and that differ in more than case. Those of `ours` stay."""
    taken, names = {column.lower() for column in columns if column in ours}, []
    for column in columns:
        if column in ours and column not in names:
            names.append(column)
            continue
        plain = unicodedata.normalize("NFKD", column).encode("ascii", "ignore").decode()
        stem = re.sub(r"\W+", "_", plain)[:_LONGEST_NAME].strip("_") or "label"
        stem = stem if stem[0].isalpha() and stem.lower() not in _RESERVED else f"v_{stem}"
        tried = (stem + f"_{number}" * (number > 1) for number in count(1))
        names.append(next(name for name in tried if name.lower() not in taken))
        taken.add(names[-1].lower())
    return names


def _values(column: pd.Series) -> np.ndarray:
    if pd.api.types.is_numeric_dtype(column):
        numbers = column.to_numpy(float, na_value=np.nan)
        return np.where(np.isfinite(numbers), numbers, np.nan)
    cells = column.astype(object).where(column.notna(), "").tolist()
    return np.array([_cut(str(cell), _LONGEST_TEXT) for cell in cells], object)


def _cut(text: str, most: int) -> str:
    """At most so many bytes of UTF-8."""
    return text.replace("\0", " ").encode(errors="replace")[:most].decode(errors="ignore")
