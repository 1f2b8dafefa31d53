"""Cross-validation: every block is fitted once a fold, and shared by the sets that use it."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, parallel_config
from sklearn.utils import parallel
from tqdm import tqdm

from ihmm.errors import DisagreementWarning
from narratives.classify.classifier import MODELS
from narratives.classify.features import CODES, UTTERANCES, Features, with_measures
from narratives.classify.forest import Forest
from narratives.classify.lasso import Lasso
from narratives.classify.measures import MEASURES
from narratives.classify.planning import ClassifyPlan
from narratives.classify.scores import SHARED_TRAINING, score_table
from narratives.classify.sets import blocks_of, new_block, seed_for, side_by_side
from narratives.messages.progress import bar
from narratives.scheduler import using_scheduler

Row: TypeAlias = tuple[str, str]  # a feature set and a classifier

ALL = -1  # the "fold" that holds nothing out, and gives the classifier that is saved


class FittedBlock(NamedTuple):
    """A fitted transformer, with its features of the training and the held-out narratives."""

    transformer: Features
    training: Any
    held_out: Any


class Validation:
    """The fits of a plan, each made once and only when it is asked for.

    Attributes:
        blocks: By (block, fold).
        trained: By (feature set, classifier, fold): the held-out probabilities or, for `ALL`, the
            model and its importances.
    """

    def __init__(
        self, plan: ClassifyPlan, patterns: dict[int, Features], new_bar: Callable[[int], tqdm]
    ) -> None:
        self._plan, self._patterns, self._new_bar = plan, patterns, new_bar
        self._bar: Any = None
        self.folds = range(plan.task.folds.max() + 1)
        self.blocks: dict[tuple[str, int], FittedBlock] = {}
        self.trained: dict[tuple[str, str, int], Any] = {}

    def scores(self, also_on_all: Sequence[Row] = ()) -> pd.DataFrame:
        """Score every row. Those that are to be trained on all narratives share the threads."""
        plan, task = self._plan, self._plan.task
        held_out = [(*row, fold) for fold in self.folds for row in plan.rows]
        self._fit([*held_out, *((*row, ALL) for row in also_on_all)])
        rng = np.random.default_rng(seed_for(plan.fitting.seed, "bootstrap"))
        chances = {row: self.chances(row) for row in plan.rows}
        scores = score_table(chances, task.levels, task.groups, rng, SHARED_TRAINING)
        where = "once, on all narratives" if plan.fit_once else "inside each fold"
        with_patterns = scores["features"].str.contains("ihmm") & (CODES not in plan.table)
        return scores.assign(patterns_fitted=np.where(with_patterns, where, "never"))

    def chances(self, row: Row) -> np.ndarray:
        """Each narrative's probability of the high class, from the other folds."""
        folds = self._plan.task.folds
        chances = np.empty(len(folds))
        for fold in self.folds:
            chances[folds == fold] = self.trained[*row, fold]
        return chances

    def on_all(self, row: Row) -> tuple[dict[str, Features], Lasso | Forest, np.ndarray]:
        """A row's blocks, its model and the columns' importances, from all the narratives."""
        self._fit([(*row, ALL)])
        model, importances = self.trained[*row, ALL]
        blocks = {name: self.blocks[name, ALL].transformer for name in row[0].split("+")}
        return blocks, model, importances

    def _fit(self, wanted: list[tuple[str, str, int]]) -> None:
        task, seed = self._plan.task, self._plan.fitting.seed
        wanted = [key for key in wanted if key not in self.trained]
        blocks = [
            (name, fold)
            for name in blocks_of(features for features, _, _ in wanted)
            for fold in dict.fromkeys(f for used, _, f in wanted if name in used.split("+"))
            if (name, fold) not in self.blocks
        ]
        if self._bar is None:
            self._bar = self._new_bar(len(blocks) + len(wanted))
        else:
            self._bar.total += len(blocks) + len(wanted)
        self.blocks |= self._run({key: self._block_call(*key) for key in blocks}, "Features")
        trainings = {
            (features, model, fold): delayed(_train)(
                model,
                [self.blocks[name, fold] for name in features.split("+")],
                task.levels[task.folds != fold],
                task.groups[task.folds != fold],
                seed_for(seed, model, fold),
            )
            for features, model, fold in wanted
        }
        self.trained |= self._run(trainings, "Classifiers")

    def _block_call(self, name: str, fold: int) -> Any:
        plan = self._plan
        # No label. Measures and whole utterances go only to the block that uses them.
        columns = ["tokens", "n_words", "n_utterances", "speaker", "group"]
        table = plan.task.narratives.filter(columns + [UTTERANCES, CODES] * (name == "ihmm"))
        if name == MEASURES:
            table = with_measures(table, plan.task.measures)
        ready = self._patterns.get(fold) if name == "ihmm" else None
        seed = seed_for(plan.fitting.seed, name, fold)
        block = ready or new_block(name, plan.tokenizer.tokens, plan.fitting, seed)
        return delayed(_fit_block)(block, table, plan.task.folds == fold, not ready)

    def _run(self, calls: dict[Any, Any], stage: str) -> dict[Any, Any]:
        """Run a dict of joblib's calls, and count them on the bar."""
        if not calls:
            return {}
        self._bar.set_description(stage, refresh=False)
        run = Parallel(
            self._plan.fitting.jobs, prefer="threads", batch_size=1, return_as="generator"
        )
        done = []
        for result in run(calls.values()):
            done.append(result)
            self._bar.update()
        return dict(zip(calls, done, strict=True))


@contextmanager
def validating(plan: ClassifyPlan, progress: bool | None = None) -> Iterator[Validation]:
    """Yield a `Validation`, with its cluster and its bar; by default a bar only if it is seen."""
    bars = ExitStack()

    def new_bar(total: int) -> tqdm:
        return bars.enter_context(bar(None, "Features", "fits", progress, total=total, even=False))

    with using_scheduler(plan.fitting.scheduler):
        patterns = _ready_patterns(plan)
        with bars, _each_warning_once():
            yield Validation(plan, patterns, new_bar)


def _ready_patterns(plan: ClassifyPlan) -> dict[int, Features]:
    """Patterns that are fitted beforehand, by the fold that is to use them."""
    if not plan.fit_once:
        return {ALL: plan.earlier} if plan.earlier else {}
    seed = seed_for(plan.fitting.seed, "ihmm")
    once = plan.earlier or new_block("ihmm", plan.tokenizer.tokens, plan.fitting, seed).fit(
        plan.table
    )
    return dict.fromkeys(range(ALL, plan.task.folds.max() + 1), once)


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
def _each_warning_once() -> Iterator[None]:
    """Pass on the first warning from each place, but none that chains disagree: that is summed up.

    Filters will not do, since scikit-learn resets them from every thread. For the same reason its
    own check of them can misfire. Leaving the block puts them back as they were.
    """
    seen, show = set(), warnings.showwarning

    def once(message: Any, category: Any, filename: str, lineno: int, *rest: Any) -> None:
        is_noise = issubclass(category, DisagreementWarning) or filename == parallel.__file__
        if not is_noise and (filename, lineno) not in seen:
            seen.add((filename, lineno))
            show(message, category, filename, lineno, *rest)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DisagreementWarning)
        warnings.showwarning = once  # type: ignore[assignment]
        yield
