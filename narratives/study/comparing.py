"""What `narratives compare` and `narratives match` do."""

from pathlib import Path

import pandas as pd

from narratives.patterns.comparison import PERMUTATIONS, Comparison
from narratives.patterns.groups import Cut
from narratives.patterns.signatures import match_patterns
from narratives.plots.style import check_format
from narratives.study.fitted import Study
from narratives.study.folder import check_folder, writing
from narratives.study.inputs import File
from narratives.study.outputs import figure_files, write_outputs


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


def match(first: File | Study, second: File | Study, *, threshold: float = 0.5) -> pd.DataFrame:
    """Each pattern of two studies with its closest in the other; the `shared` ones come first.

    Args:
        first: A study, or its folder.
        second: Another, fitted on the same kind of tokens.
        threshold: The least similarity, from 0 to 1, at which two patterns count as shared.
    """
    one, other = (s if isinstance(s, Study) else Study.load(s) for s in (first, second))
    return match_patterns(one, other, threshold)
