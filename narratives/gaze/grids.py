"""Each trial as a row of numbers: the published grid, and blurred maps.

`places` are (fixation, 2), as shares of the image's width and height. `trials` numbers each
fixation's trial. Cells go along each row in turn, from the top left.
"""

import numpy as np
from scipy import sparse
from scipy.special import ndtr
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

GRID, MAP = (21, 14), (32, 24)  # columns and rows
BLOCKS = ("count", "duration", "pupil")
BLUR = 0.016  # a standard deviation, as a share of the image's diagonal
NEIGHBOURS = 4


def cell_names(prefix: str, shape: tuple[int, int]) -> list[str]:
    return [f"{prefix}_r{row}c{column}" for row in range(shape[1]) for column in range(shape[0])]


def published_grid(
    places: np.ndarray, durations: np.ndarray, pupils: np.ndarray, trials: np.ndarray, n_trials: int
) -> np.ndarray:
    """Each cell's fixations, then their mean duration, then pupil size; 0 where none is known."""
    columns, rows = np.clip(places * GRID, 0, np.subtract(GRID, 1)).astype(int).T
    n_cells = GRID[0] * GRID[1]
    cells = trials * n_cells + rows * GRID[0] + columns

    def summed(values: np.ndarray) -> np.ndarray:
        return np.bincount(cells, values, n_trials * n_cells).reshape(n_trials, n_cells)

    means = [summed(np.nan_to_num(v)) / summed(~np.isnan(v)).clip(1) for v in (durations, pupils)]
    return np.hstack([summed(np.ones(len(cells))), *means])


def blurred_maps(
    places: np.ndarray, sizes: np.ndarray, trials: np.ndarray, n_trials: int
) -> np.ndarray:
    """The square root of blurred counts, in rows of length 1. `sizes` has each fixation's image's.

    The root keeps one long stay from outweighing the other places, so that the distance between
    two rows is Hellinger's.
    """
    blur = BLUR * np.hypot(*sizes.T)[:, None] / sizes
    across, down = (
        np.diff(ndtr((np.linspace(0, 1, n + 1) - places[:, [axis]]) / blur[:, [axis]]))
        for axis, n in enumerate(MAP)
    )
    owners = sparse.csr_array(
        (np.ones(len(trials)), (trials, np.arange(len(trials)))), (n_trials, len(trials))
    )
    rows = [owners @ (across * down[:, [row]]) for row in range(MAP[1])]
    return normalize(np.sqrt(np.hstack(rows)))


def with_neighbours(maps: np.ndarray) -> np.ndarray:
    """Blend each map with the few that are most like it, by their squared cosines.

    A short viewing misses much of what draws the eye, and the viewings most like it fill that in.
    """
    finder = NearestNeighbors(n_neighbors=min(NEIGHBOURS + 1, len(maps)), metric="cosine")
    graph = finder.fit(maps).kneighbors_graph(maps, mode="distance")
    graph.data = (1 - graph.data) ** 2
    return normalize(graph @ maps)
