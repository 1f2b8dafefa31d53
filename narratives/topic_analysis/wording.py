"""What the estimators refuse or warn of, in the words of those who analyse narratives."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from narratives.errors import InputError, InputWarning
from narratives.messages import option
from narratives.topics import errors


@contextmanager
def in_plain_words() -> Iterator[None]:
    """Give the estimators' errors and warnings our types, our nouns and our options' names."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            # The tables are made from other weights than the fit's own, and tell for themselves.
            warnings.simplefilter("ignore", errors.UnusedTopicsWarning)
            yield
    except errors.RankError as error:
        raise _too_many_topics(error) from error
    except errors.ClusterCountError as error:
        raise InputError(
            f"{option('clusters')} {error.n_clusters} is more than the {error.placed} narratives "
            "that can be placed.",
            parameter="clusters",
        ) from error
    finally:
        for one in caught:
            warnings.warn_explicit(_ours(one.message), None, one.filename, one.lineno)  # type: ignore[arg-type]


def _too_many_topics(error: errors.RankError) -> InputError:
    one_level = error.parameter == "n_components"
    size = "the tensor has shape {}".format(" x ".join(map(str, error.shape)))
    if len(error.shape) == 2:
        size = "there are {} narratives and {} terms".format(*error.shape)
    return InputError(
        f"{option('topics') if one_level else 'The rank'} {error.rank} is more than the data can "
        f"hold: {size}. Ask for at most {error.most}.",
        parameter="topics" if one_level else "ranks",
    )


def _ours(warning: Warning | str) -> Warning | str:
    match warning:
        case errors.CutShortWarning(max_iter):
            return InputWarning(
                f"The fit was still improving after {max_iter} iterations. See if another "
                f"{option('seed')} agrees."
            )
        case errors.SharedTopicWarning():
            return InputWarning(
                f"Some seed sets share a topic. Raise {option('topics')}, or join those sets."
            )
        case errors.UnconnectedGraphWarning():
            return InputWarning(
                "The spectral baseline is unreliable here, since the narratives fall into more "
                "unconnected groups than there are clusters."
            )
        case errors.FewerClustersWarning(formed):
            return InputWarning(
                "The narratives are too alike for that many clusters: the number formed is "
                f"{formed}."
            )
    return warning
