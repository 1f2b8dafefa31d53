"""Cross-validation: every block is fitted once a fold, and shared by the sets that use it."""

import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, parallel_config
from tqdm import tqdm

from narratives.classify.classifier import MODELS
from narratives.classify.features import Features
from narratives.classify.forest import Forest
from narratives.classify.lasso import Lasso
from narratives.classify.sets import blocks_of, new_block, seed_for, side_by_side
from narratives.classify.task import Task
from narratives.options import FitOptions

ALL = -1  # the "fold" that holds nothing out, and gives the classifier that is saved
# The fits differ too much in length to tell the time that is left.
_BAR = "{l_bar}{bar}| {n_fmt}/{total_fmt} fits [{elapsed}]"


class FittedBlock(NamedTuple):
    """A fitted transformer, with its features of the training and the held-out narratives."""

    transformer: Features
    training: Any
    held_out: Any


class Validation(NamedTuple):
    """`chances` and `final` are by (feature set, classifier), and `blocks` by (block, fold)."""

    chances: dict[tuple[str, str], np.ndarray]
    final: dict[tuple[str, str], tuple[Lasso | Forest, np.ndarray]]
    blocks: dict[tuple[str, int], FittedBlock]


def cross_validate(
    task: Task,
    rows: list[tuple[str, str]],
    *,
    tokens: str,
    options: FitOptions,
    patterns: Mapping[int, Features],
    progress: bool | None,
) -> Validation:
    """Predict each narrative from the other folds, and then train on all.

    Args:
        task: The narratives, their classes and their folds.
        rows: The pairs of a feature set and a classifier.
        tokens: "concepts" or "words".
        options: How to fit the patterns, with the seed and the jobs.
        patterns: Patterns that are fitted already, by the fold that is to use them.
        progress: Show a bar; by default only in a terminal or a notebook.
    """
    table = task.narratives[["tokens", "n_words", "speaker", "group"]]  # No label, and no text.
    levels, folds, groups = task.levels, task.folds, task.groups
    parts = [*range(folds.max() + 1), ALL]
    names = blocks_of(features for features, _ in rows)
    with _runner(options.jobs, len(parts) * (len(names) + len(rows)), progress) as run:
        fits = {}
        for name, fold in ((name, fold) for name in names for fold in parts):
            ready = patterns.get(fold) if name == "ihmm" else None
            new = new_block(name, tokens, options, seed_for(options.seed, name, fold))
            fits[name, fold] = delayed(_fit_block)(ready or new, table, folds == fold, not ready)
        blocks = run(fits, "Features")

        trainings = {
            (features, model, fold): delayed(_train)(
                model,
                [blocks[name, fold] for name in features.split("+")],
                levels[folds != fold],
                groups[folds != fold],
                seed_for(options.seed, model, fold),
            )
            for fold in parts
            for features, model in rows
        }
        trained = run(trainings, "Classifiers")
    chances = {row: np.empty(len(levels)) for row in rows}
    for row in rows:
        for fold in parts[:-1]:
            chances[row][folds == fold] = trained[*row, fold]
    return Validation(chances, {row: trained[*row, ALL] for row in rows}, blocks)


def _fit_block(
    transformer: Features, table: pd.DataFrame, held: np.ndarray, fit: bool
) -> FittedBlock:
    with parallel_config(backend="sequential"):  # On a cluster, inner work would be sent out too.
        training = (transformer.fit_transform if fit else transformer.transform)(table[~held])
    return FittedBlock(
        transformer, training, transformer.transform(table[held]) if held.any() else None
    )


def _train(
    name: str, blocks: list[FittedBlock], y: np.ndarray, groups: np.ndarray, seed: int
) -> Any:
    """The held-out probabilities or, if nothing is held out, the model and its importances."""
    kinds = np.array([kind for block in blocks for kind, _ in block.transformer.describe()])
    training = side_by_side(block.training for block in blocks)
    with parallel_config(backend="sequential"):
        model, importances = MODELS[name].fit(training, y, kinds, groups, seed)
    if blocks[0].held_out is None:
        return model, importances
    return model.predict(side_by_side(block.held_out for block in blocks))


@contextmanager
def _runner(jobs: int, total: int, progress: bool | None) -> Iterator[Callable[..., dict]]:
    """Yield a function that runs a dict of joblib's calls, and counts them on one bar."""
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    shown = watched if progress is None else progress
    bar = tqdm(total=total, bar_format=_BAR, disable=not shown, mininterval=0.2 if watched else 10)

    def run(calls: dict[Any, Any], stage: str) -> dict[Any, Any]:
        bar.set_description(stage)
        results = Parallel(jobs, prefer="threads", batch_size=1, return_as="generator")
        done = []
        for result in results(calls.values()):
            done.append(result)
            bar.update()
        return dict(zip(calls, done, strict=True))

    with bar, _each_warning_once():
        yield run


@contextmanager
def _each_warning_once() -> Iterator[None]:
    """Pass on the first warning from each place, but none that chains disagree: that is summed up.

    Filters will not do, since scikit-learn resets them from every thread. For the same reason its
    own check of them can misfire. Leaving the block puts them back as they were.
    """
    seen, show = set(), warnings.showwarning

    def once(message: Any, category: Any, filename: str, lineno: int, *rest: Any) -> None:
        is_noise = " disagree on " in str(message) or "sklearn.utils.parallel" in str(message)
        if not is_noise and (filename, lineno) not in seen:
            seen.add((filename, lineno))
            show(message, category, filename, lineno, *rest)

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* disagree on ")
        warnings.showwarning = once  # type: ignore[assignment]
        yield
