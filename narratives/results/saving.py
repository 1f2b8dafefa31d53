"""The files that every kind of result has: tables, a report and its figures."""

from collections.abc import Iterable, Mapping
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from narratives.plots.style import save_figure
from narratives.report.page import REPORT
from narratives.storage.folder import Files

FIGURES = "figures/"


def result_files(
    tables: Mapping[str, pd.DataFrame | None],
    page: str,
    drawn: Mapping[str, Figure],
    formats: Iterable[str | None],
) -> Files:
    """What `ResultsFolder.save` takes. Each figure is a file in each of `formats` but None."""
    return {
        **{f"{name}.csv": table for name, table in tables.items() if table is not None},
        REPORT: page,
        **{
            f"{FIGURES}{name}.{format}": partial(save_figure, figure, format=format)
            for format in filter(None, formats)
            for name, figure in drawn.items()
        },
    }
