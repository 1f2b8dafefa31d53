"""What `narratives topics` does."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus
from narratives.data.provenance import is_simulated
from narratives.errors import InputWarning, OptionError
from narratives.messages import option
from narratives.options import TokenOptions
from narratives.options.fitting import take
from narratives.options.topics import TopicOptions, check_options, ranks_of
from narratives.plots.style import check_format
from narratives.readers import ReadOptions
from narratives.remarks import remarks
from narratives.results.topics import FILES, Topics, describe
from narratives.storage.files import File
from narratives.storage.folder import ResultsFolder
from narratives.study.agreement_command import relatedness_of
from narratives.study.inputs import Source, prepare
from narratives.tables.features import read_features
from narratives.tokens import Tokenizer
from narratives.topic_analysis import documents as data
from narratives.topic_analysis import models
from narratives.topic_analysis.labels import read_target
from narratives.topic_analysis.seeds import read_seed_words
from narratives.topic_analysis.wording import in_plain_words

MOST_TOPICS = 50  # by default, for the models that are slow at hundreds
FEWEST_A_TOPIC = 3  # narratives


def topics(
    source: Source, out: File | None = None, *, figures: str | None = None, **options: Any
) -> Topics:
    """Find what the narratives talk about, and cluster them by it.

    Args:
        source: A file, a folder, a DataFrame or a Corpus.
        out: The folder for the tables and the report.
        figures: Also save each figure there, as "pdf", "svg" or "png".
        **options: The fields of `TopicOptions`, `TokenOptions` and `ReadOptions`. `ranks` and each
            set of `seed_words` may be lists, and `with_` and `relatedness` DataFrames.

    Raises:
        InputError: The input, an option or the folder is faulty.
    """
    chosen = take(TopicOptions, options)
    check_options(chosen)
    check_format(figures)
    if out is not None:
        ResultsFolder(Path(out), "topics").check(FILES)
    with remarks() as said, in_plain_words():
        tokenizing = take(TokenOptions, rest := dict(options))
        corpus, tokenizer = prepare(source, tokenizing, ReadOptions(**rest))
        found = _find(corpus, tokenizer, chosen, options, said)
    if out is not None:
        found.save(out, figures)
    return found


def _find(
    corpus: Corpus,
    tokenizer: Tokenizer,
    chosen: TopicOptions,
    options: dict[str, Any],
    said: list[str],
) -> Topics:
    reading = take(ReadOptions, dict(options))
    tokens = tokenizer.tokenize(corpus)
    sets = read_seed_words(chosen.seed_words, reading) if chosen.seed_words else []
    sets = data.seed_terms(sets, tokens, tokenizer) if sets else []
    documents = data.documents_of(corpus, tokens, {term for terms in sets for term in terms})
    n_clusters, why = _count_clusters(documents, chosen)
    default = min(n_clusters, len(documents.terms))
    ranks = ranks_of(chosen) or [chosen.topics or min(default, MOST_TOPICS)]
    rank, seed = ranks[0], chosen.seed
    target = None if chosen.target is None else read_target(documents.narratives, chosen)
    if target and not chosen.topics and not chosen.ranks:
        rank = max(rank, min(len(target.classes), *documents.X.shape))

    if sets:
        fitted = models.guided(documents, chosen.topics or max(rank, len(sets) + 1), sets, seed)
    elif chosen.with_ is not None:
        fitted = models.fused(documents, rank, read_features(chosen.with_, corpus, reading), seed)
    elif chosen.related or chosen.relatedness is not None:
        relatedness = relatedness_of(options, table=chosen.relatedness)
        fitted = models.related(documents, rank, relatedness, seed)
    elif chosen.over:
        cube = (data.over_speakers if chosen.over == "speaker" else data.over_position)(documents)
        if target:
            fitted = models.tensor_supervised(documents, cube, rank, target, seed)
        else:
            fitted = models.tensor_hierarchy(documents, cube, ranks, chosen.neural, seed)
    elif chosen.ranks is not None:
        fitted = models.hierarchy(documents, ranks, chosen.neural, target, seed)
    elif target:
        fitted = models.supervised(documents, rank, target, seed)
    else:
        fitted = models.anchors(documents, chosen.topics or default, n_clusters, seed)

    _warn_of_many_topics(fitted.levels[0].topics.shape[0], n_clusters, len(documents.narratives))
    settings = {
        "tokens": tokenizer.tokens,
        "lexicon": tokenizer.lexicon,
        "terms": len(documents.terms),
        "clusters": n_clusters,
        "clusters_from": why,
        "over": chosen.over,
        "target": target and target.column,
        "classes": target and target.classes,
        "seed": seed,
        "simulated": is_simulated(corpus),
    }
    return describe(fitted, documents, corpus.narratives, settings, said)


def _count_clusters(documents: data.Documents, chosen: TopicOptions) -> tuple[int, str]:
    """The number of clusters, and where it comes from."""
    if chosen.clusters:
        if chosen.clusters > (most := len(documents.narratives)):
            raise OptionError("clusters", f"{chosen.clusters} is more than the {most} narratives.")
        return chosen.clusters, "as asked"
    cases = documents.narratives["case"]
    sizes: pd.Series = cases[cases != ""].value_counts()
    if len(sizes) >= 2 and sizes.mean() >= 2:
        return len(sizes), "one for each case"
    if (asked := chosen.topics or next(iter(ranks_of(chosen)), 0)) > 1:
        return asked, "one for each topic"
    few = "too few cases" if len(sizes) else "no cases"
    guess = int(np.clip(round(np.sqrt(len(cases) / 2)), 2, MOST_TOPICS))
    warnings.warn(
        f"There are {'too few narratives a case' if len(sizes) > 1 else few} to tell the number "
        f"of clusters, so {guess} are made, by a rule of thumb. Choose with {option('clusters')}.",
        InputWarning,
        stacklevel=2,
    )
    return guess, "the square root of half the number of narratives"


def _warn_of_many_topics(n_topics: int, n_clusters: int, n_narratives: int) -> None:
    if n_topics > max(n_clusters, n_narratives / FEWEST_A_TOPIC):
        warnings.warn(
            f"With {n_topics:,} topics for {n_narratives:,} narratives, many topics are single "
            "narratives, and those that are alike may share none. The clusters are then "
            "unreliable: ask for fewer topics.",
            InputWarning,
            stacklevel=2,
        )
