"""Maps, matrices and neighbours: by the grouping's own likeness, or by one source alone."""

import io
from typing import Any

import numpy as np
from matplotlib import colormaps
from PIL import Image
from scipy.special import ndtr

from narratives.errors import InputError
from narratives.grouping.layout import lay_out
from narratives.grouping.outcome import NEIGHBOURS
from narratives.grouping.session import Session
from narratives.grouping.sources import Collection, all_scores, nearest
from narratives.retrieval.reasons import matching_regions, shared_terms
from narratives.topics.matrices import Array

_LARGEST_MATRIX = 600  # pixels
_UNKNOWN = 9  # the distance from an image that lacks the source: more than any other


def in_order(groups: Array, distances: Array) -> Array:
    """The images by group, and within each the most typical first."""
    own = np.mean(ndtr(distances), axis=1, where=groups[:, None] == groups)
    return np.lexsort((own, groups))


class Views:
    """A view is a heading of the sources, or "" for the grouping's own likeness."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._collection: Collection | None = None
        self._maps: dict[str, dict[str, Any]] = {}

    def map(self, view: str) -> dict[str, Any]:
        """The cell of each image, and those images that lack the source."""
        if self._collection is not (collection := self.session.history.collection):
            self._collection, self._maps = collection, {}
        if view not in self._maps:
            distances, present = self._alone(view)
            cells = lay_out(distances).cells.tolist()
            self._maps[view] = {"cells": cells, "lacking": np.flatnonzero(~present).tolist()}
        return self._maps[view]

    def matrix(self, view: str, before: bool) -> bytes:
        """A PNG, always in the order of the present groups, and darker where two are more alike."""
        history = self.session.history
        now = history.moments[-1]
        order = in_order(now.state.groups, history.distances(now))
        moment = history.moments[-2:][0] if before else now
        distances = self._alone(view)[0] if view else history.distances(moment)
        likeness = ndtr(-distances[np.ix_(order, order)]) ** 3
        np.fill_diagonal(likeness, 1)
        side = min(len(order), _LARGEST_MATRIX)
        small = Image.fromarray(likeness).resize((side, side), Image.Resampling.BOX)
        picture = Image.fromarray(colormaps["Blues"](np.asarray(small), bytes=True))
        picture.save(stream := io.BytesIO(), "png", compress_level=1)
        return stream.getvalue()

    def neighbours(self, case: str, view: str) -> list[dict[str, Any]]:
        history, index = self.session.history, self.session.index
        if (place := history.collection.places.get(case)) is None:
            raise InputError("The index has no such image.")
        distances = self._alone(view)[0] if view else history.distances(history.moments[-1])
        return [
            {
                "image": other,
                "terms": shared_terms(index, case, index.cases[other]),
                "regions": matching_regions(index, case, index.cases[other]),
            }
            for other in nearest(distances, NEIGHBOURS)[place].tolist()
            if not view or distances[place, other] < _UNKNOWN
        ]

    def _alone(self, view: str) -> tuple[Array, Array]:
        sources = [one for one in self.session.history.collection.sources if one.heading == view]
        if not sources:
            raise InputError("The index has no such source.")
        distances = np.mean([all_scores(one.vectors, one.present) for one in sources], axis=0)
        present = sources[0].present
        # The images that lack the source gather in a place of their own.
        distances[present[:, None] != present] = _UNKNOWN + 1
        distances[np.ix_(~present, ~present)] = _UNKNOWN
        return distances, present
