"""Any table with its numbers as numbers, at the speed that an eye tracker's files need."""

from dataclasses import replace

import pandas as pd

from narratives.tables import delimited
from narratives.tables.context import Context
from narratives.tables.files import read_text, suffix_of
from narratives.tables.long import TextColumns, read_long
from narratives.tables.numbers import to_label
from narratives.tables.opening import DELIMITED, Source, existing, read_table
from narratives.tables.table import Table, to_table


def read_typed(source: Source, context: Context, as_text: TextColumns = lambda _: ()) -> Table:
    """Read a file or a DataFrame as a table whose `cells` are a typed DataFrame.

    A column of numbers is int64 or float64, and any other is text; both are NaN where missing.
    Codes such as 007, and whole numbers too long for a float, are text. In a long file, it is the
    first 100,000 characters that show whether a column holds such codes.

    Args:
        source: The table, in any format.
        context: The options, the names that the header is `expected` to have, and a place for
            the warnings, which the caller issues.
        as_text: Picks from the header the columns that stay as they are written, such as ids.
    """
    if isinstance(source, pd.DataFrame) or suffix_of(path := existing(source)) not in DELIMITED:
        table = read_table(source, context)
    else:
        text = read_text(path, context.options.encoding)
        if long := read_long(text, str(path), as_text, context):
            return long
        table = to_table(
            delimited.parse(text, str(path), context.options, context.expected), context
        )
    kept = as_text(list(table.cells))
    columns = {
        name: cells if name in kept else to_label(table, cells, context)
        for name, cells in table.cells.items()
    }
    return replace(table, cells=pd.DataFrame(columns, table.cells.index))
