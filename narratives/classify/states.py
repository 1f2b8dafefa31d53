"""Features of the path that a narrative takes through the states of an HMM."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from ihmm.baum_welch import expect
from ihmm.finite import FiniteHMM
from ihmm.sequences import Sequences, pack
from narratives.classify.features import Features, Narratives, groups_in, sequences_in
from narratives.patterns.regrouping import membership

_NEGLIGIBLE = 0.01
_Row: TypeAlias = tuple[np.ndarray, np.ndarray]  # the values that are not negligible, and columns


class PathFeatures(Features):
    """Each state's share, the first and last state, the transitions, and which comes first."""

    _noun = "state"
    names_: list[str]

    def describe(self) -> list[tuple[str, str]]:
        named = self._named()
        return [
            *((f"{self._noun} share", f"share of {name}") for name in named),
            *((f"first {self._noun}", f"opens with {name}") for name in named),
            *((f"last {self._noun}", f"ends with {name}") for name in named),
            *(
                ("transition", f"stays in {a}" if a == b else f"{a} \u2192 {b}")
                for a in named
                for b in named
            ),
            *(("order", f"{a} before {b}") for j, a in enumerate(named) for b in named[j + 1 :]),
        ]

    def _named(self) -> list[str]:
        return [f"{self._noun} {k} ({name})" for k, name in enumerate(self.names_)]


class StateFeatures(PathFeatures):
    """`PathFeatures` for the states of an HMM. `shown_as_` is a codebook's, if there is one.

    A model decodes its training narratives more surely than new ones, since it has counted their
    own words. So `fit_transform` decodes each with the words of its group taken out of the
    emissions, and differs a little from `fit` followed by `transform`.
    """

    _arrays: ClassVar[tuple[str, ...]] = ("transitions_", "emissions_")
    _texts: ClassVar[tuple[str, ...]] = ("vocabulary_", "names_")

    transitions_: np.ndarray
    emissions_: np.ndarray
    vocabulary_: list[str]
    shown_as_: np.ndarray | None = None

    def _fit_hmm(self, narratives: Narratives) -> float:
        """Set the tables, vocabulary and names. Returns the smoothing of each emission count."""
        raise NotImplementedError

    def to_record(self) -> dict[str, Any]:
        merged = {} if self.shown_as_ is None else {"shown_as_": self.shown_as_.tolist()}
        return super().to_record() | merged

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        block = super().from_record(record)
        if "shown_as_" in record:
            block.shown_as_ = np.array(record["shown_as_"], np.int64)
        n = len(record.get("shown_as_", block.names_))
        shapes = block.transitions_.shape, block.emissions_.shape
        if shapes != ((n + 1, n), (len(block.vocabulary_), n)):  # The kernels check no bounds.
            raise ValueError("the tables differ in their states or words")
        return block

    def fit(self, X: Narratives, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Narratives, y: Any = None) -> sparse.csr_matrix:
        smoothing = self._fit_hmm(X)
        data = pack(sequences_in(X), self.vocabulary_)
        chances = data.split(FiniteHMM(self.transitions_, self.emissions_).marginals(data))
        said, groups = data.split(data.tokens), groups_in(X)
        counts = _tally(data.tokens, np.concatenate(chances), data.n_words) + smoothing
        totals, uses = counts.sum(axis=0), np.bincount(data.tokens)
        self.emissions_ = counts / totals

        rows = {}
        for group in range(groups.max() + 1):
            members = np.flatnonzero(groups == group).tolist()
            words, places, own_uses = np.unique(
                np.concatenate([said[i] for i in members]), return_inverse=True, return_counts=True
            )
            own = _tally(places, np.concatenate([chances[i] for i in members]), len(words))
            others = np.maximum(counts[words] - own, smoothing) / (totals - own.sum(axis=0))
            others[own_uses == uses[words]] = 1.0  # as an unseen token would be
            for i in members:
                rows[i] = self._row(others[words.searchsorted(said[i])])
        return stacked([rows[i] for i in range(len(said))], len(self.names_))

    def transform(self, X: Narratives) -> sparse.csr_matrix:
        check_is_fitted(self)
        data = pack(sequences_in(X), self.vocabulary_)
        emissions = np.vstack([self.emissions_, np.ones(self.emissions_.shape[1])])  # UNSEEN is -1.
        rows = [self._row(emissions[s]) for s in data.split(data.tokens)]
        return stacked(rows, len(self.names_))

    def _row(self, likelihoods: np.ndarray, runs: Sequence[int] = ()) -> _Row:
        return path_features(self.transitions_, likelihoods, runs, self.shown_as_)


def _tally(tokens: np.ndarray, chances: np.ndarray, n_words: int) -> np.ndarray:
    counts = np.zeros((n_words, chances.shape[1]))
    np.add.at(counts, tokens, chances)
    return counts


def stacked(rows: list[_Row], n_states: int) -> sparse.csr_matrix:
    """The rows of `path_features` as one matrix."""
    values, columns = (np.concatenate(parts) for parts in zip(*rows, strict=True))
    starts = np.cumsum([0, *(len(own) for own, _ in rows)])
    width = 3 * n_states + n_states**2 + n_states * (n_states - 1) // 2
    return sparse.csr_matrix((values, columns, starts), (len(rows), width))


def path_features(
    transitions: np.ndarray,
    likelihoods: np.ndarray,
    runs: Sequence[int] = (),
    shown_as: np.ndarray | None = None,
) -> _Row:
    """`path_row`, from each token's likelihoods as (token, K).

    `runs` are the lengths of its parts, if text was left out. No move leads from one to the next.
    """
    if not (length := len(likelihoods)):
        return np.zeros(0), np.zeros(0, np.intp)
    # With a word of its own for each token, the expected word counts are the marginals.
    alone = Sequences(
        np.arange(length, dtype=np.int32), np.cumsum([0, *(runs or [length])]), length
    )
    _, moves, chances = expect(FiniteHMM(transitions, likelihoods), alone)
    if shown_as is None:
        return path_row(chances, moves[:-1])
    members = membership(shown_as)
    return path_row(chances @ members, members.T @ moves[:-1] @ members)


def path_row(chances: np.ndarray, moves: np.ndarray) -> _Row:
    """One row in the order of `describe`, from chances as (token, K) and moves as (K, K)."""
    length, n = chances.shape
    if not length:
        return np.zeros(0), np.zeros(0, np.intp)
    # The running maximum stands for having begun: a sum would add up many small chances.
    begun = np.maximum.accumulate(chances, axis=0)
    earlier = np.einsum("tj,tk->jk", np.diff(begun, axis=0, prepend=0), begun[-1] - begun)
    row = np.concatenate(
        [
            chances.mean(axis=0),
            chances[0],
            chances[-1],
            np.sqrt(moves.ravel() / length),
            (earlier - earlier.T)[np.triu_indices(n, 1)],
        ]
    )
    columns = np.flatnonzero(abs(row) >= _NEGLIGIBLE)
    return row[columns], columns
