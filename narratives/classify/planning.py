"""From a corpus and a user's options to all that is to be fitted. Mistakes are refused here."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from ihmm.priors import Priors
from narratives.classify.classifier import KEPT_READING, MODELS
from narratives.classify.features import narrative_table
from narratives.classify.folds import FEWEST_NARRATIVES
from narratives.classify.infinite import PatternFeatures, with_effort
from narratives.classify.sets import blocks_of, chosen_sets, pick
from narratives.classify.task import Task, set_task
from narratives.data.corpus import Corpus
from narratives.data.groups import two_groups
from narratives.data.provenance import is_simulated
from narratives.errors import InputError, InputWarning, OptionError
from narratives.messages import option
from narratives.options import ClassifyOptions, FitOptions, FoldOptions, ReadOptions, TokenOptions
from narratives.options.checks import check_whole
from narratives.patterns.model import design_of, make_model
from narratives.patterns.results import Results
from narratives.tables.features import read_features
from narratives.tokens import Tokenizer


@dataclass(frozen=True, eq=False)
class Plan:
    """What a cross-validation is to fit, and to what.

    Attributes:
        task: The narratives, their classes and their folds.
        rows: The pairs of a feature set and a classifier.
        table: The `narrative_table` of all narratives, with a class or without.
        tokenizer: What gave the tokens.
        fitting: How to fit the patterns, with the seed and the jobs.
        earlier: The patterns of an earlier fit, for the ranking and the saved classifier.
        fit_once: Whether all folds share one fit of the patterns.
        reading: The options of reading that the classifier keeps.
        simulated: Whether the narratives are the demo's.
    """

    task: Task
    rows: list[tuple[str, str]]
    table: pd.DataFrame
    tokenizer: Tokenizer
    fitting: FitOptions
    earlier: PatternFeatures | None
    fit_once: bool
    reading: dict[str, str]
    simulated: bool


def check_options(chosen: ClassifyOptions, fitting: FitOptions) -> None:
    """Refuse what can be refused before any file is read."""
    sets, _ = _sets_and_models(chosen)
    check_whole("folds", chosen.folds, 2)
    check_whole("seed", fitting.seed, 0)
    if fitting.jobs != -1:
        check_whole("jobs", fitting.jobs, 1)
    if (chosen.fit_once or chosen.patterns is not None) and "ihmm" not in blocks_of(sets):
        raise OptionError(
            "patterns",
            f"and {option('fit_once', True)} are about the ihmm features, which "
            f"{option('features')} leaves out.",
        )


def choose_tokenizer(given: TokenOptions | None, earlier: Results | None) -> Tokenizer:
    """That of the earlier fit, if there is one. Options may then not ask for another."""
    if earlier is None:
        return Tokenizer.from_options(given or TokenOptions())
    ours = earlier.tokenizer
    if given is not None:
        lexicons = [given.lexicon] if isinstance(given.lexicon, str | Path) else list(given.lexicon)
        names = tuple(Path(lexicon).absolute().name for lexicon in lexicons)
        if given.tokens != ours.tokens or names not in (TokenOptions.lexicon, ours.lexicon):
            raise InputError(
                f"The fit of {option('patterns')} has its own tokens: "
                f"{', '.join([ours.tokens, *ours.lexicon])}. Leave out {option('tokens')} and "
                f"{option('lexicon')}.",
                parameter="patterns",
            )
    return ours


def make_plan(
    corpus: Corpus,
    tokenizer: Tokenizer,
    target: str,
    chosen: ClassifyOptions,
    fitting: FoldOptions,
    reading: ReadOptions,
    earlier: Results | None = None,
) -> Plan:
    """Cut the label, read the features' input and deal the folds, with any warnings about them."""
    classes = two_groups(corpus.narratives, target, chosen.low, chosen.high)
    measures = None
    if chosen.with_ is not None:
        measures = read_features(chosen.with_, corpus, reading, amounts=False)
    table = narrative_table(corpus, tokenizer.tokenize(corpus), measures)
    fitting = _with_priors_of(earlier, fitting) if earlier else fitting
    effort = with_effort(fitting, table["tokens"].map(len).sum())
    make_model(
        design_of(list(table["tokens"]), tokenizer.tokens, effort.detail), effort
    )  # for its refusals
    task = set_task(corpus, table, classes, chosen.group, chosen.folds, effort.seed)
    sets, models = _sets_and_models(chosen)
    sets = _possible(sets, task, asked=chosen.features is not None)
    if measures is not None:
        _check_measured(task)
    for message in filter(None, (*task.left_out, task.filled_in, *task.leaks)):
        warnings.warn(message, InputWarning, stacklevel=4)
    return Plan(
        task,
        [(name, model) for name in sets for model in models],
        table,
        tokenizer,
        effort,
        _patterns_of(earlier, table) if earlier else None,
        chosen.fit_once,
        {name: value for name in KEPT_READING if (value := getattr(reading, name)) is not None},
        is_simulated(corpus),
    )


def _sets_and_models(chosen: ClassifyOptions) -> tuple[list[str], list[str]]:
    sets = chosen_sets(chosen.features, measured=chosen.with_ is not None)
    models = [*MODELS] if chosen.classifiers is None else chosen.classifiers
    return sets, pick(models, [*MODELS], "classifiers")


def _check_measured(task: Task) -> None:
    """Where one class has no measures, having any would tell the class."""
    measured = task.measures.notna().any(axis=1).to_numpy()
    for level, name in enumerate(task.target.names):
        if (count := measured[task.levels == level].sum()) < FEWEST_NARRATIVES:
            raise OptionError(
                "with_",
                f"has measures of only {count} narratives whose {task.target.column!r} is {name}, "
                f"and each class needs at least {FEWEST_NARRATIVES}. Add their rows.",
            )


def _possible(sets: list[str], task: Task, *, asked: bool) -> list[str]:
    """The sets, less the speaker where that can tell nothing."""
    one_speaker = task.narratives["speaker"].nunique() < 2
    if "speaker" not in sets or not (one_speaker or task.grouping == "speaker"):
        return sets
    why = "there are not two speakers" if one_speaker else "every held-out speaker is new"
    if sets == ["speaker"]:
        raise OptionError("features", f"is speaker, but {why}. Choose other features.")
    if asked:
        warnings.warn(f"The speaker baseline is left out, since {why}.", InputWarning, stacklevel=5)
    return [name for name in sets if name != "speaker"]


def _with_priors_of(study: Results, settings: FoldOptions) -> FoldOptions:
    """So that the folds' patterns are of the same kind as those of the earlier fit."""
    priors = {name: getattr(study.model, name) for name in Priors._fields}
    given = [name for name in priors if getattr(settings, name) is not None]
    if given or settings.detail not in (None, study.detail):
        raise InputError(
            f"The fit of {option('patterns')} has its own priors. Leave out "
            f"{option([*given, 'detail'][0])}.",
            parameter="patterns",
        )
    taken: dict[str, Any] = {"detail": study.detail, **priors}
    return replace(settings, **taken)


def _patterns_of(study: Results, table: pd.DataFrame) -> PatternFeatures:
    known = set(study.model.vocabulary_)
    if (share := table["tokens"].explode().dropna().isin(known).mean()) < 0.5:
        raise InputError(
            f"The fit of {option('patterns')} knows only {share:.0%} of these narratives' tokens. "
            "Give a fit of the same narratives.",
            parameter="patterns",
        )
    return PatternFeatures.of(study.model, study.names)
