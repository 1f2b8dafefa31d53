"""Between the user's units and those where the Gaussian prior has mean 0 and scale 1."""

import numpy as np

from ihmm.emissions.gaussian import Gaussian


class Units:
    """`prior` has every argument set, for the `columns` of the user's vectors that are modelled."""

    def __init__(self, prior: Gaussian, columns: np.ndarray) -> None:
        assert prior.mean_weight is not None
        assert prior.dof is not None
        self.prior, self.columns = prior, columns
        self.mean_weight, self.dof, self.weight = prior.mean_weight, prior.dof, prior.weight
        self.d = len(columns) if prior.covariance == "full" else 1
        self.n_blocks = len(columns) // self.d
        self.mean = np.reshape(prior.mean, len(columns))
        self.roots = np.linalg.cholesky(np.reshape(prior.scale, (self.n_blocks, self.d, self.d)))
        self.log_jacobian = -float(np.log(np.diagonal(self.roots, axis1=1, axis2=2)).sum())

    def from_users(self, values: np.ndarray) -> np.ndarray:
        """(step, column) as (step, block, d)."""
        gaps = (values[:, self.columns] - self.mean).reshape(len(values), self.n_blocks, self.d)
        # Dividing first keeps columns of very different sizes from spoiling the inverse.
        sizes = np.diagonal(self.roots, axis1=1, axis2=2)
        inverses = np.tril(np.linalg.inv(self.roots / sizes[..., None]))
        points = (gaps / sizes).swapaxes(0, 1) @ inverses.swapaxes(1, 2)
        return np.ascontiguousarray(points.swapaxes(0, 1))

    def to_users(self, points: np.ndarray, example: np.ndarray) -> np.ndarray:
        """The way back. Constant columns are copied from the `example`."""
        values = np.tile(example, (len(points), 1))
        gaps = (self.roots @ points[..., None]).reshape(len(points), len(self.columns))
        values[:, self.columns] = self.mean + gaps
        return values

    def covariances(self, spreads: np.ndarray, n_columns: int) -> np.ndarray:
        """(K, block, d, d) as (K, column, column); 0 for constant columns."""
        blocks = self.columns.reshape(self.n_blocks, self.d)
        result = np.zeros((len(spreads), n_columns, n_columns))
        result[:, blocks[:, :, None], blocks[:, None, :]] = (
            self.roots @ spreads @ self.roots.swapaxes(1, 2)
        )
        return result
