"""The topics: a multimodal graph NMF of the images' likeness and of their terms."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import ndtr

from narratives.grouping.sources import Collection, nearest
from narratives.grouping.steps import Step
from narratives.topics.errors import UnusedTopicsWarning
from narratives.topics.matrices import Array, Matrix, filled_rows
from narratives.topics.multimodal import MultimodalGraphNMF

LANDMARKS = 200
NEIGHBOURS = 5
EDGE = 5.0  # An action's edges weigh as much as all of an image's others.
FIRST_ITERATIONS, LATER_ITERATIONS = 150, 40
SHOWN_TERMS = 8


class Topics(NamedTuple):
    """The codes (images, topics), and the topics over landmarks and over terms."""

    codes: Array
    looks: Array
    terms: Array


def refit(
    collection: Collection,
    distances: Array,
    signs: Array,
    steps: Sequence[Step],
    rank: int,
    before: Topics | None,
) -> Topics:
    """Fit to the learned distances and the steps, going on from `before` if there is one."""
    tables, present = [_likeness(distances, rank)], [np.ones(len(distances), dtype=bool)]
    if collection.vocabulary:
        tables.append(collection.terms)
        present.append(filled_rows(collection.terms))
    mask, targets = np.ones((len(distances), rank), dtype=bool), {}
    for step in steps:
        if step.kind == "remove":
            mask[step.members, step.topic] = False
        elif step.kind == "terms":
            targets[1, step.topic] = np.bincount(step.terms, minlength=len(collection.vocabulary))
    model = MultimodalGraphNMF(
        rank,
        graph_weight=0.05,
        modality_weights=[1.0, 0.5][: len(tables)],
        n_init=3,
        max_iter=FIRST_ITERATIONS if before is None else LATER_ITERATIONS,
        tol=0,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=UnusedTopicsWarning):
        model.fit(
            tables,
            present=np.column_stack(present),
            graph=_graph(distances, signs),
            mask=mask,
            targets=targets,
            start=None if before is None else (before.codes, before[1 : 1 + len(tables)]),
        )
    terms = model.components_[1] if collection.vocabulary else np.zeros((rank, 0))
    return Topics(*map(np.ascontiguousarray, (model.embedding_, model.components_[0], terms)))


def leading_terms(topics: Topics, topic: int, count: int = SHOWN_TERMS) -> Array:
    """The topic's heaviest terms, less those that have under a fifth of the first one's weight."""
    weights = topics.terms[topic]
    order = np.argsort(-weights, kind="stable")[:count]
    return order[weights[order] > weights.max(initial=0) / 5]


def _likeness(distances: Array, rank: int) -> Array:
    """How like each image is to each of some fixed ones. Unlike a model's features, it is >= 0."""
    landmarks = np.random.default_rng(0).permutation(len(distances))[:LANDMARKS]
    table = np.exp(-rank * ndtr(distances[:, landmarks].astype(float)))
    table[landmarks, np.arange(len(landmarks))] = 1
    return table / np.linalg.norm(table, axis=1, keepdims=True)


def _graph(distances: Array, signs: Array) -> Matrix:
    """Edges between neighbours, and the actions' own, which a large set shares among its pairs."""
    near = nearest(np.where(signs < 0, np.inf, distances), NEIGHBOURS)
    starts = np.repeat(np.arange(len(near)), near.shape[1])
    graph = sparse.csr_array((np.ones(near.size), (starts, near.ravel())), distances.shape)
    demands = sparse.coo_array(signs)
    counts = np.count_nonzero(signs, axis=1)
    shares = demands.data / np.maximum(counts[demands.row], counts[demands.col])
    # A negative edge lowers all the codes at its ends, so it is kept weak.
    weights = shares * np.where(shares > 0, EDGE, 1)
    return graph.maximum(graph.T) + sparse.csr_array((weights, demands.coords), signs.shape)
