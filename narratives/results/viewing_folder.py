"""The files of a gaze folder: what is written, and how it is read back."""

import base64
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from narratives.errors import StorageError
from narratives.patterns.results import Results
from narratives.plots.gaze.gallery import GazePlots
from narratives.plots.style import save_figure
from narratives.report.figures import file_stem
from narratives.report.gaze import draw_shared, gaze_page
from narratives.report.page import REPORT
from narratives.results.kinds import VIEWING, holds_gaze
from narratives.results.saving import FIGURES, result_files
from narratives.storage.columns import from_columns, to_columns
from narratives.storage.folder import Files, ResultsFolder
from narratives.storage.records import reading_record, write_record
from narratives.viewing.comparing import GazeComparison
from narratives.viewing.tables import ViewingTables, with_labels

_KIND = "viewing"
_ALWAYS = ("regions", "transitions", "visits", "sequences", "styles", "features", "maps")
_TABLES = (*_ALWAYS, "components", "criteria", "scores")
FILES = (VIEWING, REPORT, "fixations.csv", *(f"{name}.csv" for name in _ALWAYS))

Comparisons = Mapping[str, GazeComparison]


def gaze_folder(path: Any) -> ResultsFolder:
    return ResultsFolder(Path(path), "gaze")


def write_viewing(
    folder: ResultsFolder,
    found: ViewingTables,
    sequences: Results,
    comparisons: Comparisons,
    figures: str | None,
) -> None:
    """Save everything, in place of any earlier results."""
    tables = {name: getattr(found, name) for name in _TABLES} | {
        "fixations": with_labels(found.fixations, found.trials),
        "alignment": found.speech.get("alignment"),
    }
    folder.save(
        {
            **{f"{name}.csv": table for name, table in tables.items() if table is not None},
            **_report_files(found, sequences, comparisons, comparisons, figures),
            **(_image_files(found, figures) if figures else {}),
        }
    )


def write_comparison(
    folder: ResultsFolder,
    found: ViewingTables,
    sequences: Results,
    comparisons: Comparisons,
    new: str,
    figures: str | None,
) -> None:
    """Add one comparison's tables to a saved folder, and bring its report up to date."""
    older, stem = folder.check(), file_stem(new, sequences.corpus.narratives)
    files = _report_files(found, sequences, comparisons, [new], figures)
    own = re.compile(rf"({FIGURES})?[a-z]+-{re.escape(stem)}\.(csv|pdf|svg|png)")
    stale = [name for name in older if own.fullmatch(name)]
    derived = [name for name in older if name.startswith(FIGURES)]
    kept = [name for name in older if name not in stale]
    folder.save(files, kept=kept, expendable=[VIEWING, REPORT, *derived])


def read_viewing(folder: Path) -> dict[str, Any]:
    """The fields of a `Viewing`."""
    if not holds_gaze(folder):
        raise StorageError(folder, "holds no gaze. Give the folder that `narratives gaze` wrote.")
    with reading_record(folder / VIEWING, _KIND) as record:
        comparisons = map(GazeComparison.from_record, record["comparisons"])
        read = {each.name: _decoded(record[each.name]) for each in fields(ViewingTables)}
        return read | {"comparisons": {each.groups.column: each for each in comparisons}}


def _report_files(
    found: ViewingTables,
    sequences: Results,
    comparisons: Comparisons,
    tabled: Iterable[str],
    figures: str | None,
) -> Files:
    stems = {by: file_stem(by, sequences.corpus.narratives) for by in comparisons}
    tables = {
        f"{prefix}-{stems[by]}": table
        for by in tabled
        for prefix, table in comparisons[by].tables.items()
    }
    named = {stems[by]: comparison for by, comparison in comparisons.items()}
    drawn = draw_shared(found, sequences, named)
    record = {each.name: _encoded(getattr(found, each.name)) for each in fields(ViewingTables)}
    compared = {"comparisons": [comparison.to_record() for comparison in comparisons.values()]}
    files = result_files(tables, gaze_page(found, named, drawn), drawn, [figures])
    return {**files, VIEWING: partial(write_record, kind=_KIND, content=record | compared)}


def _image_files(found: ViewingTables, format: str) -> Files:
    """Each is drawn only when it is written, since there may be hundreds."""

    def write(draw: Callable[[str], Figure], case: str, path: Path) -> None:
        save_figure(draw(case), path, format)

    plots, names = GazePlots(found), pd.DataFrame(columns=found.images.index)
    mixed = [] if found.components is None else found.components["case"].unique()
    kinds = {"overview": (plots.overview, names), "mixture": (plots.mixture, mixed)}
    return {
        f"{FIGURES}{kind}/{file_stem(case, names)}.{format}": partial(write, draw, case)
        for kind, (draw, cases) in kinds.items()
        for case in cases
    }


def _encoded(value: Any) -> dict[str, Any]:
    """JSON for a field, under a key that says what it is."""
    if isinstance(value, pd.DataFrame):
        index = value.index.name
        return {"table": to_columns(value.reset_index(drop=index is None)), "index": index}
    if isinstance(value, bytes):
        return {"bytes": base64.b64encode(value).decode()}
    if isinstance(value, dict):
        return {"items": {name: _encoded(item) for name, item in value.items()}}
    return {"value": value}


def _decoded(saved: dict[str, Any]) -> Any:
    if "table" in saved:
        table = from_columns(saved["table"])
        return table if saved["index"] is None else table.set_index(saved["index"])
    if "bytes" in saved:
        return base64.b64decode(saved["bytes"])
    if "items" in saved:
        return {name: _decoded(item) for name, item in saved["items"].items()}
    return saved["value"]
