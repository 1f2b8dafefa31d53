"""What `narratives demo` does."""

from pathlib import Path
from typing import Any

import numpy as np

from narratives.classify.infinite import USUAL_EFFORT
from narratives.options import FitOptions, ReadOptions, TokenOptions
from narratives.options.checks import check_whole
from narratives.options.keywords import with_keywords
from narratives.results.classification import check_destination
from narratives.results.study import Study
from narratives.results.study_folder import FILES, TRANSCRIPTS, fit_folder
from narratives.simulation import simulate_study
from narratives.storage.files import File
from narratives.storage.spreadsheets import csv_text
from narratives.study.classify_command import classify
from narratives.study.compare_command import compare
from narratives.study.fit_command import fit

TARGET = "correct"
_FEATURES = ("tfidf", "tfidf+ihmm", "length", "speaker")


@with_keywords
def demo(
    out: File,
    *,
    figures: str | None = None,
    resume: bool = False,
    progress: bool | None = None,
    tokenizing: TokenOptions = TokenOptions(),
    fitting: FitOptions = FitOptions(),
    reading: ReadOptions = ReadOptions(),
) -> Study:
    """Simulate 16 physicians on 48 images, write that as a user's file, and analyse the file.

    Correct narratives more often go from findings to the primary lesion. `seed` decides the
    simulated study as well as the analysis.

    Args:
        out: The folder for `simulated.csv` and the results; those of `classify` go in a
            folder of that name inside it.
        figures: "pdf", "svg" or "png", to write the figures as files too.
        resume: Go on with the fit in `out`.
        progress: Show a bar on standard error; by default only in a terminal or a notebook.

    Examples:
        >>> demo("results/demo").comparisons["correct"].significant  # doctest: +SKIP
    """
    check_whole("seed", seed := fitting.seed, 0)
    folder, path = fit_folder(out), Path(out, TRANSCRIPTS)
    older = folder.check((*FILES, TRANSCRIPTS))
    check_destination(Path(out, "classify"), figures)
    simulated = csv_text(simulate_study(np.random.default_rng(seed)))
    if TRANSCRIPTS not in older or path.read_bytes() != simulated.encode():
        folder.save({TRANSCRIPTS: simulated})
    records = {"tokenizing": tokenizing, "fitting": fitting, "reading": reading}
    study = fit(path, out, resume=resume, progress=progress, **records)
    study.comparisons[TARGET] = compare(out, TARGET, seed=seed, figures=figures)
    # The folds fit the patterns five times more, so they take no more sweeps than is usual there.
    shared: dict[str, Any] = {k: min(getattr(fitting, k), n) for k, n in USUAL_EFFORT.items()}
    shared |= {k: getattr(fitting, k) for k in ("moves", "jobs", "scheduler", "seed")}
    shared |= {"features": _FEATURES, "patterns": study, "figures": figures, "progress": progress}
    classify(study.corpus, TARGET, Path(out, "classify"), **shared)
    return study
