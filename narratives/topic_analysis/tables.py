"""The tables that describe the topics and clusters of a study."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from narratives.topics.chains import Level
from narratives.topics.clustering import NO_CLUSTER
from narratives.topics.matrices import Array, Matrix, divide, unit_rows

TERMS_LISTED = 10
TERMS_KEPT = 30
MATRIX_TERMS = 64
FAINT = 0.001  # of the largest weight; a term below it is rounding, not part of the topic


@dataclass(frozen=True, eq=False, repr=False)
class TopicTables:
    """Topics and clusters, each numbered from 0 by size. Level 0 is the finest.

    Attributes:
        method: The model's name.
        model: The fitted estimator, whose own order of topics is not that of the tables.
        topics: `level`, `topic`, `share`, `terms`, and perhaps `parent` or `seed_words`.
        terms: `level`, `topic`, `term` and `weight`, for each topic's leading terms.
        weights: Each narrative's shares of the finest topics, by id.
        clusters: `id`, `cluster` (-1 for none), `topic` (the strongest), `case` and `speaker`.
        cluster_terms: `cluster`, `narratives` and `terms`.
        scores: With cases, `method`, `accuracy`, `nmi` and `ami`.
        confusion: With cases, how many narratives of each are in each cluster.
        profiles: Each topic's shares of the speakers, positions, classes or features.
        prediction: With a target, how well it is predicted for narratives left out of the fit.
        matrix: Tf-idf of each cluster's leading terms, indexed by `cluster` and `id`.
        settings: What was asked for and what was used, for a methods section.
        warnings: What was warned of on the way.
    """

    method: str
    model: Any
    topics: pd.DataFrame
    terms: pd.DataFrame
    weights: pd.DataFrame
    clusters: pd.DataFrame
    cluster_terms: pd.DataFrame
    scores: pd.DataFrame | None
    confusion: pd.DataFrame | None
    profiles: pd.DataFrame | None
    prediction: pd.DataFrame | None
    matrix: pd.DataFrame
    settings: dict[str, Any]
    warnings: list[str]

    def __repr__(self) -> str:
        sizes = f"{self.weights.shape[1]} topics and {len(self.cluster_terms)} clusters"
        return f"<{sizes} of {len(self.clusters):,} narratives, by {self.method}>"


def by_size(level: Level) -> tuple[Level, Array]:
    """The topics in use, largest first, and their former numbers."""
    weights, topics = level
    sizes = shares_of(weights).sum(axis=0)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return Level(weights[:, order], topics[order]), order


def rescaled(weights: Array, topics: Array) -> Level:
    """The same product with topics of length 1, so that their weights can be compared."""
    topics, lengths = unit_rows(topics)
    return Level(weights * lengths, topics)


def shares_of(weights: Array) -> Array:
    """Each row as shares that sum to 1, or zeros."""
    return divide(weights, weights.sum(axis=1, keepdims=True))


def leading(weights: Array, most: int) -> Array:
    """The places of the largest weights, largest first."""
    order = np.argsort(-weights, kind="stable")[:most]
    return order[weights[order] > FAINT * weights.max()]


def topic_tables(levels: list[Level], terms: pd.Index) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`topics` and `terms`. A topic's parent is the next level's topic with the nearest terms."""
    summaries, listed = [], []
    for depth, (weights, topics) in enumerate(levels):
        sizes = shares_of(weights).sum(axis=0)
        for topic, over_terms in enumerate(topics):
            top = leading(over_terms, TERMS_KEPT)
            listed += [(depth, topic, terms[term], over_terms[term]) for term in top]
            summary = {"level": depth, "topic": topic, "share": sizes[topic] / sizes.sum()}
            if depth + 1 < len(levels):
                cosines = levels[depth + 1].topics @ over_terms
                summary["parent"] = cosines.argmax() if cosines.max() > FAINT else None
            summaries.append(summary | {"terms": ", ".join(terms[top[:TERMS_LISTED]])})
    table = pd.DataFrame(summaries)
    table = table.astype({"parent": "Int64"}) if "parent" in table else table
    return table, pd.DataFrame(listed, columns=["level", "topic", "term", "weight"])


def numbered_by_size(clusters: Array) -> Array:
    """The same clusters, with 0 the largest."""
    order = pd.Series(clusters[clusters != NO_CLUSTER]).value_counts().index
    return order.get_indexer(clusters)


def cluster_tables(
    X: Matrix, clusters: Array, ids: pd.Index, terms: pd.Index
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`cluster_terms` and `matrix`, from the terms that weigh more in a cluster than overall."""
    sizes, overall = np.bincount(clusters[clusters != NO_CLUSTER]), X.mean(axis=0)
    tops = []
    for cluster in range(len(sizes)):
        means = X[clusters == cluster].mean(axis=0)
        tops.append(leading(means - overall if len(sizes) > 1 else means, TERMS_LISTED))
    names = [", ".join(terms[top]) for top in tops]
    summary = pd.DataFrame({"cluster": range(len(sizes)), "narratives": sizes, "terms": names})
    shown = pd.unique(np.concatenate([top[: max(MATRIX_TERMS // len(tops), 1)] for top in tops]))
    rows = np.argsort(clusters, kind="stable")[np.sum(clusters == NO_CLUSTER) :]
    index = pd.MultiIndex.from_arrays([clusters[rows], ids[rows]], names=["cluster", "id"])
    return summary, pd.DataFrame(sparse.csr_array(X[rows][:, shown]).toarray(), index, terms[shown])


def confusion_table(cases: pd.Series, clusters: pd.Series) -> pd.DataFrame:
    """Cases by clusters, with the best one-to-one matching on the diagonal, and -1 last."""
    table = pd.crosstab(cases, clusters).reindex(cases.unique())
    placed = table.drop(columns=NO_CLUSTER, errors="ignore")
    rows, columns = linear_sum_assignment(placed.to_numpy(), maximize=True)
    return table.loc[
        table.index[rows].union(table.index, sort=False),
        placed.columns[columns].append([placed.columns, table.columns]).unique(),
    ]
