"""Sampling with a checkpoint in a fit's folder, and going on from what the folder holds."""

import warnings
from typing import Any

import numpy as np

from ihmm import InfiniteHMM
from narratives.data.corpus import Corpus
from narratives.errors import InputError, Notice
from narratives.messages import option
from narratives.patterns.refusals import OPTIONS
from narratives.results.study_folder import CHECKPOINT, MODEL, STUDY, load_model
from narratives.storage.files import writing_explained
from narratives.storage.folder import ResultsFolder

_FREE_TO_DIFFER = ("n_draws", "n_jobs", "progress")


def earlier_fit(folder: ResultsFolder, model: InfiniteHMM, sequences: Any) -> InfiniteHMM | None:
    """The fit to go on with, if there is one. It must be what `model` would have made."""
    saved = [folder.path / name for name in (CHECKPOINT, MODEL) if (folder.path / name).is_file()]
    if not saved:
        return None
    earlier = load_model(saved[0])
    advice = (
        f"Repeat its command to resume it, or leave {option('resume', True)} out to start again."
    )
    if not _same(earlier.sequences_, sequences):
        raise InputError(
            f"The fit in {folder.path} is of other narratives or tokens. {advice}",
            parameter="resume",
        )
    for name, value in earlier.get_params().items():
        wanted, ours = getattr(model, name), OPTIONS.get(name, name)
        if wanted < value if name == "n_draws" else name not in _FREE_TO_DIFFER and wanted != value:
            raise InputError(
                f"The fit in {folder.path} has {option(ours, value)}, not {wanted}. {advice}",
                parameter=ours,
            )
    return earlier.set_params(n_jobs=model.n_jobs, progress=model.progress)


def _same(saved: Any, given: Any) -> bool:
    """Whether two sequences or steps are the same, but for the rounding of their numbers."""
    if isinstance(saved, str):
        return bool(saved == given)
    if isinstance(saved, np.ndarray | float):
        return np.shape(saved) == np.shape(given) and np.allclose(saved, given, atol=1e-4)
    if not saved:  # A missing step comes back empty or as None.
        return isinstance(given, dict | list) and not given
    if isinstance(saved, dict):
        same = isinstance(given, dict) and saved.keys() == given.keys()
        return same and all(abs(saved[term] - given[term]) < 1e-6 for term in saved)
    return len(saved) == len(given) and all(map(_same, saved, given))


def is_finished(folder: ResultsFolder) -> bool:
    """Whether the folder holds a whole fit, and no later one that was stopped."""
    return (folder.path / STUDY).is_file() and not (folder.path / CHECKPOINT).is_file()


def same_corpus(saved: Corpus, given: Corpus) -> bool:
    """Whether they are equal but for `numbered`, which the first release did not save."""
    same = saved.narratives.equals(given.narratives) and saved.segments.equals(given.segments)
    return same and saved.images == given.images


def sample_in(
    folder: ResultsFolder, model: InfiniteHMM, sequences: Any, earlier: InfiniteHMM | None
) -> InfiniteHMM:
    """Fit `model`, or bring `earlier` up to its draws, with checkpoints in the locked folder."""
    if earlier is None and (folder.path / CHECKPOINT).is_file():
        place = folder.set_aside(CHECKPOINT)
        message = (
            f"{folder.path} held an unfinished fit. It is now in {place}, where "
            f"{option('resume', True)} can finish it."
        )
        warnings.warn(message, Notice, stacklevel=4)
    with writing_explained(checkpoint := folder.claim(CHECKPOINT)):
        if earlier is None:
            return model.fit(sequences, checkpoint=checkpoint)
        return earlier.resume(model.n_draws - earlier.n_draws, checkpoint=checkpoint)
