"""The files of a fit's folder that follow from its results: comparisons, report and figures."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from narratives.comparison.transitions import Comparison
from narratives.patterns.results import Results
from narratives.plots.style import FORMATS, save_figure
from narratives.report.figures import draw_all, file_stem
from narratives.report.page import write_page
from narratives.report.patterns import study_page
from narratives.storage.records import reading_record, write_record
from narratives.storage.spreadsheets import write_csv

COMPARISONS, FIGURES = "comparisons.json", "figures"


def write_outputs(
    staged: Path,
    results: Results,
    comparisons: Mapping[str, Comparison],
    figures: str | None,
    older: list[str],
) -> None:
    """Write into a folder that `writing` gave.

    Figures among the `older` files are drawn again in their formats, so that none goes stale.
    """
    for column, comparison in comparisons.items():
        stem = file_stem(column, results.corpus.narratives)
        write_csv(comparison.table, staged / f"compare-{stem}.csv")
    if comparisons:
        records = [comparison.to_record() for comparison in comparisons.values()]
        write_record(staged / COMPARISONS, "list of comparisons", {"comparisons": records})
    drawn = draw_all(results, comparisons.values())
    write_page(staged, study_page(results, comparisons.values(), drawn))
    wanted = {figures, *(PurePosixPath(name).suffix[1:] for name in figure_files(older))}
    for format in (format for format in FORMATS if format in wanted):
        (staged / FIGURES).mkdir(exist_ok=True)
        for name, (figure, _) in drawn.items():
            save_figure(figure, staged / FIGURES / f"{name}.{format}", format)


def figure_files(names: list[str]) -> list[str]:
    """Those of a folder's files that are figures."""
    return [name for name in names if name.startswith(f"{FIGURES}/")]


def read_comparisons(folder: Path) -> dict[str, Comparison]:
    """The comparisons that were saved in a folder, by column."""
    if not (folder / COMPARISONS).is_file():
        return {}
    with reading_record(folder / COMPARISONS, "list of comparisons") as record:
        comparisons = map(Comparison.from_record, record["comparisons"])
        return {comparison.groups.column: comparison for comparison in comparisons}
