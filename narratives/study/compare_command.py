"""What `narratives compare` does."""

from pathlib import Path

from narratives.comparison.transitions import PERMUTATIONS, Comparison
from narratives.data.groups import Cut
from narratives.plots.style import check_format
from narratives.results.outputs import figure_files, write_outputs
from narratives.results.study import Study
from narratives.storage.files import File
from narratives.storage.folder import check_folder, writing


def compare(
    folder: File,
    by: str,
    *,
    low: Cut = None,
    high: Cut = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    figures: str | None = None,
) -> Comparison:
    """`Study.compare` on a saved fit, whose folder gains the table and a section of the report.

    `figures` is "pdf", "svg" or "png", to write the report's figures as files too.
    """
    check_format(figures)
    folder = Path(folder)
    study = Study.load(folder)
    comparison = study.compare(by, low=low, high=high, permutations=permutations, seed=seed)
    older = check_folder(folder, "fit", ())
    with writing(folder, "fit", afresh=False) as staged:
        write_outputs(staged, study, study.comparisons, figures, older)
        stale = [name for name in figure_files(older) if not (staged / name).exists()]
    for name in stale:
        (folder / name).unlink(missing_ok=True)
    return comparison
