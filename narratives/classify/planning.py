"""From a corpus and a user's options to all that is to be fitted. Mistakes are refused here."""

import warnings
from dataclasses import dataclass, replace

import pandas as pd

from narratives.classify.classifier import KEPT_READING, MODELS
from narratives.classify.codes import rows_to_classify
from narratives.classify.earlier import patterns_of, with_priors_of
from narratives.classify.features import UTTERANCES, narrative_table, split_of
from narratives.classify.folds import FEWEST_NARRATIVES
from narratives.classify.infinite import with_effort
from narratives.classify.sets import blocks_of, chosen_sets, pick
from narratives.classify.states import PathFeatures
from narratives.classify.task import Task, set_task
from narratives.data.corpus import Corpus
from narratives.data.groups import two_groups
from narratives.data.provenance import is_simulated
from narratives.errors import InputWarning, OptionError
from narratives.messages import option
from narratives.options import ClassifyOptions, FitOptions, FoldOptions, ReadOptions
from narratives.options.checks import check_whole
from narratives.patterns.given import results_of_codes
from narratives.patterns.model import design_of, make_model
from narratives.patterns.results import Results
from narratives.tables.features import read_features
from narratives.tokens import Tokenizer
from narratives.tokens.cells import CODE, Rows
from narratives.tokens.detail import check_detail
from narratives.tokens.kind import ModelInput


@dataclass(frozen=True, eq=False)
class ClassifyPlan:
    """What a cross-validation is to fit, and to what.

    Attributes:
        task: The narratives, their classes and their folds.
        rows: The pairs of a feature set and a classifier.
        table: The `narrative_table` of all narratives, with a class or without.
        tokenizer: What gave the tokens.
        fitting: How to fit the patterns, with the seed and the jobs.
        earlier: The patterns of an earlier fit, for the ranking and the saved classifier.
        fit_once: Whether all folds share one fit of the patterns, or the given codes.
        reading: The options of reading that the classifier keeps.
        simulated: Whether the narratives are the demo's.
        split: How they were cut, if into utterances.
    """

    task: Task
    rows: list[tuple[str, str]]
    table: pd.DataFrame
    tokenizer: Tokenizer
    fitting: FitOptions
    earlier: PathFeatures | None
    fit_once: bool
    reading: dict[str, str]
    simulated: bool
    split: str | None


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


def make_plan(
    corpus: Corpus,
    tokenizer: Tokenizer,
    target: str,
    chosen: ClassifyOptions,
    fitting: FoldOptions,
    reading: ReadOptions,
    earlier: Results | None = None,
    uncoded: str = "infer",
) -> ClassifyPlan:
    """Cut the label, read the features' input and deal the folds, with any warnings about them."""
    classes = two_groups(corpus.narratives, target, chosen.low, chosen.high)
    measures = None
    if chosen.with_ is not None:
        measures = read_features(chosen.with_, corpus, reading, amounts=False)
    sets, models = _sets_and_models(chosen)
    embed = getattr(tokenizer.kind, "embed", None)
    if embed and "ihmm" not in blocks_of(sets):
        raise OptionError(
            "embed", f"is about the ihmm features, which {option('features')} leaves out."
        )
    if given_codes := isinstance(tokenizer.kind, Rows):
        same = earlier and earlier.corpus.segments.equals(corpus.segments)
        coded = (
            earlier
            if earlier and same
            else results_of_codes(corpus, tokenizer, uncoded, fitting.seed)
        )
        tokens, earlier = rows_to_classify(coded), earlier or coded
        corpus = _without_labels_of_uncoded(corpus, tokens, classes.column)
        classes = two_groups(corpus.narratives, target, chosen.low, chosen.high)
    else:
        tokens = tokenizer.tokenize(corpus)
    table = narrative_table(corpus, tokens, measures, embed=embed)
    fitting = with_priors_of(earlier, fitting) if earlier else fitting
    effort = _effort(fitting, tokenizer.tokens, table, len(tokens))
    task = set_task(corpus, table, classes, chosen.group, chosen.folds, effort.seed)
    sets = _possible(sets, task, asked=chosen.features is not None)
    if measures is not None:
        _check_measured(task)
    for message in filter(None, (*task.left_out, task.filled_in, *task.leaks)):
        warnings.warn(message, InputWarning, stacklevel=4)
    return ClassifyPlan(
        task,
        [(name, model) for name in sets for model in models],
        table,
        tokenizer,
        effort,
        patterns_of(earlier, table, split_of(tokens)) if earlier else None,
        chosen.fit_once or given_codes,
        {name: value for name in KEPT_READING if (value := getattr(reading, name)) is not None},
        is_simulated(corpus),
        split_of(tokens),
    )


def _without_labels_of_uncoded(corpus: Corpus, tokens: pd.DataFrame, column: str) -> Corpus:
    """To have no code at all would tell the class, wherever one class was coded more."""
    labels = corpus.narratives
    coded = labels.index.isin(tokens.loc[tokens[CODE] != "", "id"])
    return replace(corpus, narratives=labels.assign(**{column: labels[column].where(coded)}))


def _effort(fitting: FitOptions, tokens: str, table: pd.DataFrame, n_tokens: int) -> FitOptions:
    """The options filled in, or a refusal of those that no fit could take."""
    effort = with_effort(fitting, n_tokens, tokens)
    # The design of utterances takes trial fits, which only the folds should pay for.
    if tokens in (UTTERANCES, Rows.name):
        check_detail(effort.detail)
        make_model(ModelInput([], {}), effort)
    else:
        make_model(design_of(list(table["tokens"]), tokens, effort.detail), effort)
    return effort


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
