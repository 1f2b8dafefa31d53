"""What `narratives codebook` does."""

import pandas as pd

from narratives.errors import OptionError
from narratives.messages import option
from narratives.results.study import Study
from narratives.results.study_folder import check_finished, fit_folder, rewrite_study
from narratives.storage.files import File


def codebook(
    folder: File, apply: File | pd.DataFrame | None = None, *, reset: bool = False
) -> pd.DataFrame:
    """A saved fit's codebook, after `Study.with_codebook` if an edited one is given.

    The folder's tables, figures, comparisons and report follow. Its model stays as it is.

    Args:
        folder: The folder that `fit` wrote.
        apply: The table that this function gave, with `name` and `keep` edited.
        reset: Go back to the patterns and names of the fit itself.

    Examples:
        >>> from narratives.study import fit
        >>> study = fit("examples/narratives.csv", "results/named", chains=1, warmup=50, draws=10)
        >>> table = codebook("results/named")
        >>> table.loc[[0, 1], "name"] = "Describing"
        >>> codebook("results/named", table)["name"].tolist()[:2]
        ['Describing', 'Describing']
    """
    if apply is not None and reset:
        raise OptionError("reset", f"undoes every codebook. Leave it or {option('apply')} out.")
    if apply is None and not reset:
        return Study.load(folder).codebook
    results = fit_folder(folder)
    check_finished(results.path)
    with results.locked():
        study = Study.load(folder).with_codebook(apply)
        rewrite_study(results, study, study.comparisons)
    return study.codebook
