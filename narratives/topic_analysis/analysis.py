"""From a corpus and a user's options to topics and clusters."""

import warnings

import numpy as np
import pandas as pd

from narratives.agreement.relatedness import relatedness_for
from narratives.data.corpus import Corpus
from narratives.data.provenance import is_simulated
from narratives.errors import InputWarning, OptionError
from narratives.messages import option
from narratives.messages.progress import stage
from narratives.options import ReadOptions, TokenOptions
from narratives.options.topics import TopicOptions, ranks_of
from narratives.tables.features import read_features
from narratives.tokens import Tokenizer
from narratives.topic_analysis import documents as data
from narratives.topic_analysis import models
from narratives.topic_analysis.description import describe
from narratives.topic_analysis.labels import read_target
from narratives.topic_analysis.seeds import read_seed_words
from narratives.topic_analysis.tables import TopicTables
from narratives.topic_analysis.wording import in_plain_words

MOST_TOPICS = 50  # by default, for the models that are slow at hundreds
FEWEST_A_TOPIC = 3  # narratives


@in_plain_words()
def find_topics(
    corpus: Corpus,
    tokenizer: Tokenizer,
    chosen: TopicOptions,
    tokenizing: TokenOptions,
    reading: ReadOptions,
) -> TopicTables:
    """Fit the model that the options stand for, and tabulate its topics and clusters."""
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

    stage(f"Fitting topics to {len(documents.narratives):,} narratives.")
    if sets:
        fitted = models.guided(documents, chosen.topics or max(rank, len(sets) + 1), sets, seed)
    elif chosen.with_ is not None:
        fitted = models.fused(documents, rank, read_features(chosen.with_, corpus, reading), seed)
    elif chosen.related or chosen.relatedness is not None:
        relatedness = relatedness_for(tokenizing, table=chosen.relatedness)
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
    return describe(fitted, documents, corpus.narratives, settings)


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
