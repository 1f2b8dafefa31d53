"""What `narratives compare` does."""

from narratives.comparison.method import PERMUTATIONS
from narratives.comparison.outcome import Comparison
from narratives.data.groups import Cut
from narratives.plots.style import check_format
from narratives.results.kinds import holds_gaze
from narratives.results.study import Study
from narratives.results.study_folder import check_finished, fit_folder, write_report
from narratives.results.viewing import Viewing
from narratives.results.viewing_folder import gaze_folder, write_comparison
from narratives.storage.files import File


def compare(
    folder: File,
    by: str,
    *,
    low: Cut = None,
    high: Cut = None,
    trend: bool = False,
    as_groups: bool = False,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    figures: str | None = None,
) -> Comparison:
    """`Study.compare` on a saved fit, whose folder gains the tables and a section of the report.

    The folder may also be one that `gaze` wrote.
    `figures` is "pdf", "svg" or "png", to write the report's figures as files too.

    Examples:
        >>> from narratives.study import fit
        >>> study = fit("examples/narratives.csv", "results/study", chains=1, warmup=50, draws=10)
        >>> compare("results/study", "correct").groups.names
        ('0', '1')
    """
    check_format(figures)
    of_gaze = holds_gaze(folder)
    results = gaze_folder(folder) if of_gaze else fit_folder(folder)
    if not of_gaze:
        check_finished(results.path)
    with results.locked():  # from the reading on, or a comparison made meanwhile would be lost
        study = Viewing.load(folder) if of_gaze else Study.load(folder)
        comparison = study.compare(
            by,
            low=low,
            high=high,
            trend=trend,
            as_groups=as_groups,
            permutations=permutations,
            seed=seed,
        )
        column = comparison.groups.column
        if isinstance(study, Viewing):
            write_comparison(results, study, study.study, study.comparisons, column, figures)
        else:
            write_report(results, study, study.comparisons, [column], figures)
    return comparison
