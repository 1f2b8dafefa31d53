"""What `narratives classify` does."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ihmm.priors import Priors
from narratives.classify.classifier import KEPT_READING, MODELS
from narratives.classify.features import narrative_table
from narratives.classify.infinite import PatternFeatures, with_effort
from narratives.classify.sets import SETS, blocks_of, pick, seed_for
from narratives.classify.task import Task, set_task
from narratives.classify.validation import ALL, cross_validate
from narratives.data.corpus import Corpus
from narratives.data.groups import Cut, two_groups
from narratives.data.provenance import is_simulated
from narratives.errors import InputError, InputWarning, OptionError
from narratives.messages import option
from narratives.options import FitOptions, FoldOptions, ReadOptions, TokenOptions
from narratives.options.checks import check_whole
from narratives.options.fitting import take
from narratives.patterns.model import make_model
from narratives.results.classification import Classification, check_destination
from narratives.results.study import Study
from narratives.scheduler import using_scheduler
from narratives.storage.files import File
from narratives.study.inputs import Source, prepare, read_source
from narratives.tokens import Tokenizer


def classify(
    source: Source,
    target: str,
    out: File | None = None,
    *,
    features: str | Sequence[str] | None = None,
    classifiers: str | Sequence[str] | None = None,
    group: str | None = None,
    folds: int = 5,
    low: Cut = None,
    high: Cut = None,
    patterns: Study | File | None = None,
    fit_once: bool = False,
    figures: str | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Classification:
    """Cross-validate how well words, topics and narration patterns predict a label.

    Args:
        source: A file, a folder, a DataFrame or a Corpus.
        target: The label to predict.
        out: The folder for the tables, the report and the classifier.
        features: Some of tfidf, lda, hmm, ihmm, tfidf+ihmm, tfidf+lda+ihmm, length and speaker.
        classifiers: One or both of lasso and forest.
        group: What is held out together: "case" (if there are several), "speaker" or "none".
        folds: The number of folds.
        low: With `high`, the inclusive cuts of a number, by default its quartiles; or for text
            the two values to tell apart.
        high: See `low`.
        patterns: An earlier fit or its folder. Its tokens and priors are used, and the ranking
            and the saved classifier use its patterns, with their numbers and names.
        fit_once: Let all folds share one fit of the patterns, which has seen the held-out text.
        figures: Also save each figure in `out`, as "pdf", "svg" or "png".
        progress: Show a bar on standard error; by default only in a terminal or a notebook.
        **options: The fields of `FoldOptions`, `TokenOptions` and `ReadOptions`.

    Raises:
        InputError: The input, the target, an option or the folder is faulty.

    Warns:
        InputWarning: Narratives are left out, or the scores may be inflated.
    """
    sets = pick(SETS if features is None else features, SETS, "features")
    models = pick([*MODELS] if classifiers is None else classifiers, [*MODELS], "classifiers")
    settings = take(FoldOptions, options)
    _check_options(settings, folds, sets, needs_patterns=fit_once or patterns is not None)
    if out is not None:
        check_destination(out, figures)
    elif figures:
        raise InputError("figures needs out, the folder to save them in.")

    reading = {name: options[name] for name in KEPT_READING if options.get(name) is not None}
    study = patterns if isinstance(patterns, Study | None) else Study.load(patterns)
    corpus, tokenizer = (
        _prepare_as(study, source, options)
        if study
        else prepare(source, take(TokenOptions, rest := dict(options)), ReadOptions(**rest))
    )
    classes = two_groups(corpus.narratives, target, low, high)
    table = narrative_table(corpus, tokenizer.tokenize(corpus))
    settings = _with_priors_of(study, settings) if study else settings
    fitting = with_effort(settings, table["tokens"].map(len).sum())
    make_model(list(table["tokens"]), tokenizer.tokens, fitting)  # for its refusals
    task = set_task(corpus, table, classes, group, folds, fitting.seed)
    sets = _possible(sets, task, asked=features is not None)
    for message in (*task.left_out, *task.leaks):
        warnings.warn(message, InputWarning, stacklevel=2)

    with using_scheduler(fitting.scheduler):
        ready = {ALL: _patterns_of(study, table)} if study else {}
        if fit_once:
            once = PatternFeatures(tokenizer.tokens, fitting, seed_for(fitting.seed, "ihmm"))
            ready = dict.fromkeys(range(ALL, folds), ready.get(ALL) or once.fit(table))
        validation = cross_validate(
            task,
            [(name, model) for name in sets for model in models],
            tokens=tokenizer.tokens,
            options=fitting,
            patterns=ready,
            progress=progress,
        )
    result = Classification.of(
        task,
        validation,
        tokenizer=tokenizer,
        options=fitting,
        reading=reading,
        simulated=is_simulated(corpus),
        fit_once=fit_once,
        from_study=study is not None,
    )
    if out is not None:
        result.save(out, figures=figures)
    return result


def _check_options(
    settings: FitOptions, folds: int, sets: list[str], *, needs_patterns: bool
) -> None:
    check_whole("folds", folds, 2)
    check_whole("seed", settings.seed, 0)
    if settings.jobs != -1:
        check_whole("jobs", settings.jobs, 1)
    if needs_patterns and "ihmm" not in blocks_of(sets):
        raise OptionError(
            "patterns",
            f"and {option('fit_once', True)} are about the ihmm features, which "
            f"{option('features')} leaves out.",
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
        warnings.warn(f"The speaker baseline is left out, since {why}.", InputWarning, stacklevel=3)
    return [name for name in sets if name != "speaker"]


def _prepare_as(study: Study, source: Source, options: dict[str, Any]) -> tuple[Corpus, Tokenizer]:
    """The corpus, with the tokenizer of an earlier fit. Options may not ask for another."""
    ours, named = study.tokenizer, options.get("tokens")
    given = take(TokenOptions, options)
    lexicons = [given.lexicon] if isinstance(given.lexicon, str | Path) else list(given.lexicon)
    names = tuple(Path(lexicon).absolute().name for lexicon in lexicons)
    if named not in (None, ours.tokens) or names not in (TokenOptions.lexicon, ours.lexicon):
        raise InputError(
            f"The fit of {option('patterns')} has its own tokens: "
            f"{', '.join([ours.tokens, *ours.lexicon])}. Leave out {option('tokens')} and "
            f"{option('lexicon')}.",
            parameter="patterns",
        )
    return read_source(source, ReadOptions(**options)), ours


def _with_priors_of(study: Study, settings: FoldOptions) -> FoldOptions:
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


def _patterns_of(study: Study, table: pd.DataFrame) -> PatternFeatures:
    known = set(study.model.vocabulary_)
    if (share := table["tokens"].explode().dropna().isin(known).mean()) < 0.5:
        raise InputError(
            f"The fit of {option('patterns')} knows only {share:.0%} of these narratives' tokens. "
            "Give a fit of the same narratives.",
            parameter="patterns",
        )
    return PatternFeatures.of(study.model, study.names)
