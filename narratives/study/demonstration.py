"""What `narratives demo` does."""

from pathlib import Path
from typing import Any

import numpy as np

from narratives.errors import InputError
from narratives.plots.style import check_format
from narratives.spreadsheets import write_csv
from narratives.study.comparing import compare
from narratives.study.fitted import FILES, TRANSCRIPTS, Study
from narratives.study.fitting import fit
from narratives.study.folder import check_folder, writing
from narratives.study.inputs import File
from narratives.study.simulation import simulate_study

TARGET = "correct"


def demo(out: File, *, seed: int = 0, figures: str | None = None, **options: Any) -> Study:
    """Simulate 16 physicians on 48 images, write that as a user's file, and analyse the file.

    Correct narratives more often go from findings to the primary lesion.

    Args:
        out: The folder for `simulated.csv` and the results.
        seed: It decides the simulated study as well as the analysis.
        figures: "pdf", "svg" or "png", to write the figures as files too.
        **options: As for `fit`.
    """
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"--seed is {seed!r}. Give a whole number, 0 or more.")
    check_format(figures)
    folder = Path(out)
    check_folder(folder, "fit", (*FILES, TRANSCRIPTS))
    with writing(folder, "fit", afresh=False) as staged:
        write_csv(simulate_study(np.random.default_rng(seed)), staged / TRANSCRIPTS)
    study = fit(folder / TRANSCRIPTS, folder, seed=seed, **options)
    study.comparisons[TARGET] = compare(folder, TARGET, seed=seed, figures=figures)
    return study
