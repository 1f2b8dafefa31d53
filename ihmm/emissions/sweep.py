"""The families of a product, laid end to end for the collapsed sweep's kernel."""

import numpy as np

from ihmm.emissions.bags import BagSteps
from ihmm.emissions.wishart import VectorSteps, invert
from ihmm.kernels.steps import LOG_DET, PackedBags, Vectors

_NO_TABLE = np.empty((0, 0))


def join_bags(parts: list[BagSteps], n_steps: int) -> PackedBags:
    """The record, still without its counts."""
    bounds = np.empty((len(parts), n_steps + 1), np.int64)
    words, amounts, n_entries, n_rows = [np.empty(0, np.int32)], [np.empty(0)], 0, 0
    for row, part in zip(bounds, parts, strict=True):
        row[:] = part.bounds + n_entries
        words.append(part.words + n_rows)
        amounts.append(part.amounts)
        n_entries, n_rows = n_entries + part.size, n_rows + part.n_rows
    n_words = np.array([part.n_rows for part in parts], np.int64)
    return PackedBags(bounds, np.hstack(words), np.hstack(amounts), n_words, _NO_TABLE, _NO_TABLE)


def fill_bags(
    record: PackedBags, parts: list[BagSteps], states: np.ndarray, n_slots: int
) -> PackedBags:
    if not parts:
        return record
    tallies = [part.tally(states, n_slots) for part in parts]
    sums = np.array([tally.sum(axis=0) for tally in tallies])
    return record._replace(counts=np.concatenate(tallies), sums=sums)


def join_vectors(parts: list[VectorSteps], n_steps: int) -> Vectors:
    """The record, still without what depends on the states."""
    shapes, priors = np.empty((len(parts), 4), np.int64), np.empty((len(parts), 3))
    observed, constants = np.empty((len(parts), n_steps), bool), np.empty((len(parts), n_steps + 2))
    points, n_columns, n_rows = [np.empty((n_steps, 0))], 0, 0
    for f, part in enumerate(parts):
        units = part.units
        shapes[f] = n_columns, n_rows, units.n_blocks, units.d
        priors[f] = units.mean_weight, units.dof, units.weight
        observed[f], constants[f] = part.observed, part.constants
        points.append(part.points.reshape(n_steps, -1))
        n_columns, n_rows = n_columns + len(units.columns), n_rows + part.n_rows
    fixed = np.ascontiguousarray(np.hstack(points)), observed, shapes, priors, constants
    return Vectors(*fixed, np.empty((0, 0), np.int64), _NO_TABLE, _NO_TABLE, _NO_TABLE)


def fill_vectors(
    record: Vectors, parts: list[VectorSteps], states: np.ndarray, n_slots: int
) -> Vectors:
    if not parts:
        return record
    sizes, terms = np.empty((len(parts), n_slots), np.int64), np.zeros((4 * len(parts), n_slots))
    means = np.empty((record.points.shape[1], n_slots))
    inverses = np.empty((sum(part.n_rows for part in parts), n_slots))
    for f, (part, (column, row, n_blocks, d)) in enumerate(zip(parts, record.shapes, strict=True)):
        tally = part.tally(states, n_slots)
        _, _, centres, scales = part.posterior(tally)
        inverse, terms[4 * f + LOG_DET] = invert(scales)
        sizes[f] = tally.sizes
        means[column : column + n_blocks * d] = centres.reshape(n_slots, -1).T
        inverses[row : row + part.n_rows] = inverse.reshape(n_slots, -1).T
    return record._replace(sizes=sizes, means=means, inverses=inverses, terms=terms)
