"""What the estimators refuse or warn of, with the facts, for callers that have their own words."""

from dataclasses import dataclass

from sklearn.exceptions import ConvergenceWarning


@dataclass(eq=False)
class RankError(ValueError):
    """More topics than the data can hold. `shape` leaves out empty rows, columns and slices."""

    parameter: str
    rank: int
    shape: tuple[int, ...]
    most: int

    def __str__(self) -> str:
        size = f"slices it has shape {self.shape}"
        if len(self.shape) == 2:
            size = "rows and columns it has n_samples={} and n_features={}".format(*self.shape)
        return (
            f"{self.parameter}={self.rank} is more than the data can hold: without its empty "
            f"{size}. Use a rank of at most {self.most}."
        )


@dataclass(eq=False)
class ClusterCountError(ValueError):
    """More clusters than the `placed` documents allow, which is `most`."""

    n_clusters: int
    placed: int
    most: int

    def __str__(self) -> str:
        return (
            f"n_clusters={self.n_clusters} is more than this method can make of the "
            f"{self.placed} documents that can be placed, which is {self.most}."
        )


@dataclass(eq=False)
class CutShortWarning(ConvergenceWarning):
    """The objective was still falling at the last iteration."""

    max_iter: int

    def __str__(self) -> str:
        return (
            f"The fit was still improving after max_iter={self.max_iter} iterations. "
            "Raise max_iter."
        )


@dataclass(eq=False)
class FewerClustersWarning(ConvergenceWarning):
    """So many documents are the same that some clusters are empty."""

    formed: int
    n_clusters: int

    def __str__(self) -> str:
        return f"The documents are too alike for {self.n_clusters} clusters: {self.formed} formed."


@dataclass(eq=False)
class UnusedTopicsWarning(UserWarning):
    """Some topics had no weight in any document when the fit ended."""

    unused: int
    n_topics: int

    def __str__(self) -> str:
        return (
            f"{self.unused} of {self.n_topics} topics are used by no document. Lower the rank or "
            "the penalties."
        )


@dataclass(eq=False)
class SharedTopicWarning(UserWarning):
    """Several sets of seeds are nearest to one topic."""

    seeded_topics: list[int]

    def __str__(self) -> str:
        return (
            f"Some seed sets share a topic: seeded_topics_ is {self.seeded_topics}. Raise "
            "seed_weight or n_components, or join those sets."
        )


@dataclass(eq=False)
class UnconnectedGraphWarning(UserWarning):
    """The graph of neighbours has more separate pieces than there are clusters."""

    pieces: int
    n_clusters: int

    def __str__(self) -> str:
        return (
            f"Spectral clustering is unreliable here: the graph of neighbours falls into "
            f"{self.pieces} pieces, more than n_clusters={self.n_clusters}."
        )


@dataclass(eq=False)
class UnplacedDocumentsWarning(UserWarning):
    """Some documents have no weight on any class."""

    unplaced: int
    n_documents: int

    def __str__(self) -> str:
        return (
            f"{self.unplaced} of {self.n_documents} documents are empty or share nothing with the "
            "labelled topics. predict_proba gives them equal shares, and their predicted class "
            "is no more than the first one."
        )
