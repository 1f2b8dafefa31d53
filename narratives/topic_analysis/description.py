"""From a fitted model to clusters, to their scores against the cases, and to all the tables."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import cosine_similarity

from narratives.errors import InputWarning
from narratives.messages.progress import inner_bar
from narratives.topic_analysis import tables
from narratives.topic_analysis.documents import Documents
from narratives.topic_analysis.models import TopicFit
from narratives.topics import baseline_clusters, clustering_scores
from narratives.topics.chains import Level
from narratives.topics.clustering import NO_CLUSTER, k_means
from narratives.topics.errors import ClusterCountError
from narratives.topics.matrices import Array

BASELINES = {"k-means": "kmeans", "spectral clustering": "spectral", "LSA": "lsa"}
SHUFFLES = 10
SAME = 0.9999  # the cosine above which two topics are one


def describe(
    fitted: TopicFit,
    documents: Documents,
    narratives: pd.DataFrame,
    settings: dict[str, Any],
) -> tables.TopicTables:
    """Cluster the documents by their weights, and tabulate everything for all `narratives`."""
    rng = np.random.default_rng(settings["seed"])
    levels, orders = zip(*map(tables.by_size, fitted.levels), strict=True)
    _warn_of_idle_topics(fitted.levels, levels)
    labels = getattr(fitted.model, "labels_", None)
    if labels is None:
        labels = k_means(levels[0].weights, settings["clusters"], rng)[0]
    labels = tables.numbered_by_size(labels)
    ids = documents.narratives.index
    if (labels == NO_CLUSTER).any():
        warnings.warn(
            f"Narratives that resemble no topic ({np.sum(labels == NO_CLUSTER):,}) get cluster -1.",
            InputWarning,
            stacklevel=2,
        )

    topics, terms = tables.topic_tables(list(levels), documents.terms)
    if fitted.seeds:
        topics["seed_words"] = [", ".join(fitted.seeds.get(topic, [])) for topic in orders[0]]
    shares = pd.DataFrame(tables.shares_of(levels[0].weights), ids)
    shares = shares.reindex(narratives.index, fill_value=0.0)
    clusters = pd.DataFrame(
        {
            "cluster": pd.Series(labels, ids).reindex(narratives.index, fill_value=NO_CLUSTER),
            "topic": shares.idxmax(axis=1).where(shares.any(axis=1), NO_CLUSTER),
        }
    ).join(narratives[["case", "speaker"]])
    profiles = fitted.profiles
    if profiles is not None:
        values = tables.shares_of(profiles.to_numpy()[orders[0]])
        profiles = pd.DataFrame(values, columns=profiles.columns).rename_axis("topic")

    known = clusters[clusters["case"] != ""]
    scores = confusion = None
    if known["case"].nunique() > 1 and known["case"].duplicated().any():
        scores = _scores(fitted.name, known, documents, settings["clusters"], settings["seed"])
        confusion = tables.confusion_table(known["case"], known["cluster"])
    cluster_terms, matrix = tables.cluster_tables(documents.X, labels, ids, documents.terms)
    return tables.TopicTables(
        method=fitted.name,
        model=fitted.model,
        topics=topics,
        terms=terms,
        weights=shares.add_prefix("topic_"),
        clusters=clusters.reset_index(),
        cluster_terms=cluster_terms,
        scores=scores,
        confusion=confusion,
        profiles=profiles,
        prediction=fitted.prediction,
        matrix=matrix,
        settings=settings,
        warnings=[],
    )


def _warn_of_idle_topics(fitted: Sequence[Level], listed: Sequence[Level]) -> None:
    """Judged by the very topics that the tables list, so that the two cannot disagree."""
    total = sum(len(level.topics) for level in fitted)
    n_listed = sum(len(level.topics) for level in listed)
    if n_listed < total:
        warnings.warn(
            f"{total - n_listed} of {total} topics are used by no narrative. They are left out of "
            "the tables.",
            InputWarning,
            stacklevel=3,
        )
    alike = (np.triu(cosine_similarity(level.topics), k=1) > SAME for level in listed)
    if copies := sum(int(pairs.any(axis=0).sum()) for pairs in alike):
        warnings.warn(
            f"{copies} of the {n_listed} topics listed only repeat the terms of another, since the "
            "narratives are too alike for so many.",
            InputWarning,
            stacklevel=3,
        )


def _scores(
    name: str, known: pd.DataFrame, documents: Documents, n_clusters: int, seed: int
) -> pd.DataFrame:
    """The clusters, the baselines' and chance, each against the cases."""

    def score(clusters: Array) -> Array:
        return np.array(clustering_scores(known["case"], clusters))

    ours = known["cluster"].to_numpy()
    rows = {name: score(ours)}
    for baseline, method in inner_bar(BASELINES.items(), "Simpler methods", "done"):
        try:
            found = baseline_clusters(documents.X, n_clusters, method, random_state=seed)
        except ClusterCountError:
            message = f"There is no score for {baseline}: the narratives are too few for it."
            warnings.warn(message, InputWarning, stacklevel=2)
            continue
        by_id = pd.Series(found, documents.narratives.index)
        rows[baseline] = score(by_id.reindex(known.index, fill_value=NO_CLUSTER).to_numpy())
    rng = np.random.default_rng(seed)
    rows["chance"] = np.mean([score(rng.permutation(ours)) for _ in range(SHUFFLES)], axis=0)
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["accuracy", "nmi", "ami"])
    return table.rename_axis("method").reset_index()
