"""The model that each option of `narratives topics` stands for, with results of one form."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from narratives import topics
from narratives.agreement import Relatedness
from narratives.errors import InputError, OptionError
from narratives.messages import option
from narratives.topic_analysis.documents import Cube, Documents
from narratives.topic_analysis.labels import UNKNOWN, Target, held_out, labelled_axis
from narratives.topic_analysis.tables import rescaled
from narratives.topics import nnls
from narratives.topics.chains import Level
from narratives.topics.matrices import Array, divide
from narratives.topics.validation import draw_seed

NEIGHBOURS = 5
SEEDED = 0.5  # the least cosine between a set of seed words and its topic
DOUBLINGS = 6
ANCHOR_TOLERANCE = 1e-4  # Going on from there takes most of the time, and clusters no better.


class TopicFit(NamedTuple):
    """A fitted estimator, and for each level X ~ weights @ topics, the finest first."""

    name: str
    model: Any
    levels: list[Level]
    profiles: pd.DataFrame | None = None  # the finest topics' weights on something besides terms
    prediction: pd.DataFrame | None = None
    seeds: dict[int, list[str]] | None = None  # by topic


def anchors(documents: Documents, rank: int, n_clusters: int, seed: int) -> TopicFit:
    model = topics.AnchorConcepts(rank, n_clusters, tol=ANCHOR_TOLERANCE, random_state=seed)
    return _one_level("anchor concepts", model, documents)


def guided(documents: Documents, rank: int, sets: list[list[str]], seed: int) -> TopicFit:
    if len(sets) > rank:
        raise InputError(
            f"{len(sets)} sets of seed words need {option('topics')} {len(sets)} or more.",
            parameter="topics",
        )
    columns = [documents.terms.get_indexer(terms).tolist() for terms in sets]
    # The published weight is for thousands of documents, and in a small study leaves a topic
    # nothing but its seeds. So a set starts as heavy as the smallest topic, and is made heavier
    # until it has a topic of its own.
    start = draw_seed(np.random.default_rng(seed))
    smallest = randomized_svd(documents.X, rank, random_state=start)[1][-1] ** 2
    for doubling in range(DOUBLINGS + 1):
        weight = 2**doubling * max(smallest, 1.0) / np.mean([len(terms) for terms in sets])
        model = topics.GuidedNMF(rank, columns, weight, random_state=seed)
        with warnings.catch_warnings(record=True) as caught:
            fitted = _one_level("guided NMF", model, documents)
        if model.seed_cosines_.min() >= SEEDED and len(set(model.seeded_topics_)) == len(sets):
            break
    for last in caught:
        warnings.warn(last.message, stacklevel=2)
    seeds: dict[int, list[str]] = {}
    for topic, terms in zip(fitted.model.seeded_topics_, sets, strict=True):
        seeds.setdefault(int(topic), []).extend(terms)
    return fitted._replace(seeds=seeds)


def related(documents: Documents, rank: int, relatedness: Relatedness, seed: int) -> TopicFit:
    R = relatedness.sparse_matrix(documents.terms, documents.terms)
    if not sparse.triu(R, k=1).count_nonzero():
        raise InputError(
            "No two terms of these narratives are related in the lexicon or in "
            f"{option('relatedness')}. Give a table of terms that they use, or leave the option "
            "out.",
            parameter="relatedness",
        )
    model = topics.KnowledgeGuidedNMF(rank, R, random_state=seed)
    return _one_level("knowledge-guided NMF", model, documents)


def fused(documents: Documents, rank: int, features: pd.DataFrame, seed: int) -> TopicFit:
    """Each feature is scaled to the same mean square, so that its unit gives it no more say."""
    features = features.loc[documents.narratives.index]
    if not (features > 0).any(axis=None):
        raise OptionError("with_", "has only zeros and blanks for the narratives that have terms.")
    scaled = divide(features.to_numpy(), np.sqrt((features**2).mean().to_numpy()))
    present = np.column_stack([np.ones(len(scaled), dtype=bool), features.notna().all(axis=1)])
    neighbours = min(NEIGHBOURS, len(scaled) - 1)
    model = topics.MultimodalGraphNMF(rank, n_neighbors=neighbours, random_state=seed)
    weights = model.fit_transform([documents.X, scaled], present=present)
    over_terms, over_features = model.components_
    profiles = pd.DataFrame(over_features, columns=features.columns.rename("feature"))
    # Not rescaled, or a topic that lies mostly in the features would have no say in the clusters.
    return TopicFit("multimodal graph NMF", model, [Level(weights, over_terms)], profiles)


def supervised(documents: Documents, rank: int, target: Target, seed: int) -> TopicFit:
    X = documents.X

    def fit(kept: Array) -> topics.SemiSupervisedNMF:
        return topics.SemiSupervisedNMF(rank, random_state=seed).fit(X[kept], target.codes[kept])

    model, rng = fit(np.ones(X.shape[0], dtype=bool)), np.random.default_rng(seed)
    return TopicFit(
        "semi-supervised NMF",
        model,
        [Level(model.transform(X), model.components_)],
        pd.DataFrame(model.label_components_, columns=pd.Index(target.classes, name="class")),
        held_out(lambda kept: fit(kept).predict(X), target, documents.narratives, rng),
    )


def hierarchy(
    documents: Documents, ranks: list[int], neural: bool, target: Target | None, seed: int
) -> TopicFit:
    X, kind = documents.X, topics.NeuralNMF if neural else topics.HierarchicalNMF

    model = kind(ranks, random_state=seed).fit(X, None if target is None else target.codes)
    levels = [
        rescaled(model.transform(X, level), model.topics(level)) for level in range(len(ranks))
    ]
    name = "Neural NMF" if neural else "hierarchical NMF" if len(ranks) > 1 else "NMF"
    if target is None:
        return TopicFit(name, model, levels)

    def predict(kept: Array) -> Array:
        one = kind(ranks, random_state=seed).fit(X[kept], target.codes[kept])
        return one.classes_[(one.transform(X) @ one.label_components_).argmax(axis=1)]

    prediction = held_out(predict, target, documents.narratives, np.random.default_rng(seed))
    return TopicFit(f"{name} with labels", model, levels, prediction=prediction)


def tensor_hierarchy(
    documents: Documents, cube: Cube, ranks: list[int], neural: bool, seed: int
) -> TopicFit:
    model = (topics.NeuralNCPD if neural else topics.HierarchicalNCPD)(ranks, random_state=seed)
    model.fit(cube.T)
    name = "Neural NCPD" if neural else "hierarchical NCPD" if len(ranks) > 1 else "NCPD"
    fitted = _components(name, model, documents, cube)
    coarser = [model.topics(level)[1] for level in range(1, len(ranks))]
    fitted.levels.extend(rescaled(nnls.solve(documents.X, over), over) for over in coarser)
    return fitted


def tensor_supervised(
    documents: Documents, cube: Cube, rank: int, target: Target, seed: int
) -> TopicFit:
    axis, labels = labelled_axis(target, cube.places)
    T, place, rng = cube.T, cube.places[axis], np.random.default_rng(seed)

    def fit(left_out: Array) -> topics.SemiSupervisedNCPD:
        emptied = sparse.coo_array((T.data * ~left_out[T.coords[axis]], T.coords), T.shape)
        model = topics.SemiSupervisedNCPD(rank, axis, random_state=seed)
        return model.fit(emptied, np.where(left_out, UNKNOWN, labels))

    def predict(kept: Array) -> Array:
        return fit(np.isin(range(len(labels)), place[~kept])).predict(T)[place]

    fitted = _components("semi-supervised NCPD", fit(np.zeros_like(labels, bool)), documents, cube)
    # A slice has one label, so all its narratives must be left out together.
    units = ("case", "speaker", "id")
    folds = units if cube.slices.name == "position" else (units[axis // 2],)
    return fitted._replace(prediction=held_out(predict, target, documents.narratives, rng, folds))


def _one_level(name: str, model: Any, documents: Documents) -> TopicFit:
    return TopicFit(name, model, [Level(model.fit_transform(documents.X), model.components_)])


def _components(name: str, model: Any, documents: Documents, cube: Cube) -> TopicFit:
    first, terms, slices = model.factors_
    # Over speakers, the first factor is the cases'. Clusters made from it would be the cases,
    # whatever was said, so each narrative is weighed by its own terms.
    own = cube.slices.name == "position"
    weights = first * slices.sum(axis=0) if own else nnls.solve(documents.X, terms.T)
    profiles = pd.DataFrame(slices.T, columns=cube.slices)
    return TopicFit(name, model, [rescaled(weights, terms.T)], profiles)
