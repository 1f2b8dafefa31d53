"""Class labels of which some may be unknown, and predictions from a model's class scores."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import assert_all_finite, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from narratives.topics import nnls
from narratives.topics.descent import Block, topic_term
from narratives.topics.errors import UnplacedDocumentsWarning
from narratives.topics.matrices import Array, divide


class Labels(NamedTuple):
    """The classes, and one one-hot row a document: all zeros where its label is unknown."""

    classes: Array
    one_hot: Array

    @property
    def known(self) -> Array:
        return np.asarray(self.one_hot.any(axis=1))

    def block(self, weight: float) -> Block:
        return Block(self.one_hot, weight * self.known)


def encode_labels(y: Any, n_documents: int) -> Labels:
    """Read labels in which -1 means unknown, as in scikit-learn's semi-supervised models."""
    if y is None:
        raise ValueError("This model requires y to be passed, but the target y is None.")
    y = column_or_1d(y, warn=True)
    if len(y) != n_documents:
        raise ValueError(f"y has {len(y)} labels, but there are {n_documents} documents.")
    if any(label is None or label != label for label in y.tolist()):
        raise ValueError("Input y contains NaN or None. Mark an unknown label with -1.")
    assert_all_finite(y, input_name="y")
    # NumPy turns the -1 of a list of strings into "-1".
    known = np.array([label not in (-1, "-1") for label in y.tolist()])
    if set(y.tolist()) == {-1, 1}:
        warnings.warn(
            "y holds only -1 and 1, which are taken as two classes, not as unknown labels and "
            "one class. Use 0 and 1 for two classes.",
            stacklevel=3,
        )
        known[:] = True
    check_classification_targets(y[known].tolist())
    classes, codes = np.unique(y[known], return_inverse=True)
    if len(classes) < 2:
        raise ValueError(
            f"The known labels hold {len(classes)} class(es). Label documents of at least two."
        )
    one_hot = np.zeros((n_documents, len(classes)))
    one_hot[known, codes] = 1
    return Labels(classes, one_hot)


def label_topics(labels: Block, weights: Array) -> Array:
    """The B >= 0, (topics, classes), that best gives the known labels from the weights."""
    gram, cross, _ = topic_term(labels, weights)
    return nnls.solve_gram(gram, cross).T


def class_shares(scores: Array) -> Array:
    """Scores scaled to sum to 1 in each row; equal shares, and a warning, where all are zero."""
    totals = scores.sum(axis=1, keepdims=True)
    shares = divide(scores, totals)
    blank = totals[:, 0] == 0
    if blank.any():
        shares[blank] = 1 / scores.shape[1]
        warnings.warn(UnplacedDocumentsWarning(int(blank.sum()), len(blank)), stacklevel=3)
    return shares
