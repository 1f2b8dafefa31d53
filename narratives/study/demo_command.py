"""What `narratives demo` does."""

from pathlib import Path
from typing import Any

import numpy as np

from narratives.classify.infinite import USUAL_EFFORT
from narratives.errors import OptionError
from narratives.results.classification import check_destination
from narratives.results.study import FILES, TRANSCRIPTS, Study
from narratives.simulation import simulate_study
from narratives.storage.files import File
from narratives.storage.folder import check_folder, writing
from narratives.storage.spreadsheets import write_csv
from narratives.study.classify_command import classify
from narratives.study.compare_command import compare
from narratives.study.fit_command import fit

TARGET = "correct"
_FEATURES = ("tfidf", "tfidf+ihmm", "length", "speaker")


def demo(out: File, *, seed: int = 0, figures: str | None = None, **options: Any) -> Study:
    """Simulate 16 physicians on 48 images, write that as a user's file, and analyse the file.

    Correct narratives more often go from findings to the primary lesion.

    Args:
        out: The folder for `simulated.csv` and the results; those of `classify` go in a
            folder of that name inside it.
        seed: It decides the simulated study as well as the analysis.
        figures: "pdf", "svg" or "png", to write the figures as files too.
        **options: As for `fit`.
    """
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise OptionError("seed", f"is {seed!r}. Give a whole number, 0 or more.")
    folder = Path(out)
    check_folder(folder, "fit", (*FILES, TRANSCRIPTS))
    check_destination(folder / "classify", figures)
    with writing(folder, "fit", afresh=False) as staged:
        write_csv(simulate_study(np.random.default_rng(seed)), staged / TRANSCRIPTS)
    study = fit(folder / TRANSCRIPTS, folder, seed=seed, **options)
    study.comparisons[TARGET] = compare(folder, TARGET, seed=seed, figures=figures)
    # The folds fit the patterns five times more, so they take no more sweeps than is usual there.
    shared: dict[str, Any] = {k: min(options.get(k, n), n) for k, n in USUAL_EFFORT.items()}
    shared |= {k: options[k] for k in ("moves", "jobs", "scheduler", "progress") if k in options}
    shared |= {"features": _FEATURES, "patterns": study, "figures": figures, "seed": seed}
    classify(study.corpus, TARGET, folder / "classify", **shared)
    return study
