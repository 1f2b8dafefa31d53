"""What `narratives styles` does."""

from narratives.comparison.styles import Styles
from narratives.plots.style import check_format
from narratives.results.study import Study
from narratives.results.study_folder import check_finished, fit_folder, write_report
from narratives.storage.files import File


def styles(
    folder: File, by: str = "narrative", *, seed: int = 0, figures: str | None = None
) -> Styles:
    """`Study.styles` on a saved fit, whose folder gains `styles.csv` and a section of the report.

    `figures` is "pdf", "svg" or "png", to write the report's figures as files too.

    Examples:
        >>> from narratives.study import fit
        >>> study = fit("examples/coded.csv", "results/styled", states="code")
        >>> styles("results/styled", by="speaker").by
        'speaker'
    """
    check_format(figures)
    results = fit_folder(folder)
    check_finished(results.path)
    with results.locked():
        study = Study.load(folder)
        found = study.styles(by, seed=seed)
        write_report(results, study, study.comparisons, (), figures, new_styles=True)
    return found
