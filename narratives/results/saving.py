"""Write a result that is some tables, a page and its figures."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from narratives.plots.style import save_figure
from narratives.report.page import write_page
from narratives.storage.folder import writing
from narratives.storage.spreadsheets import write_csv


def save_results(
    folder: Path,
    command: str,
    tables: Mapping[str, pd.DataFrame | None],
    page: str,
    drawn: Mapping[str, Figure],
    format: str | None,
) -> None:
    """Replace the command's earlier results. With a format, the figures are files too."""
    with writing(folder, command, afresh=True) as staged:
        for name, table in tables.items():
            if table is not None:
                write_csv(table, staged / f"{name}.csv")
        write_page(staged, page)
        if format is not None:
            (staged / "figures").mkdir()
            for name, figure in drawn.items():
                save_figure(figure, staged / "figures" / f"{name}.{format}", format)
