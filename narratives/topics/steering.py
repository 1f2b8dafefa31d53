"""What a caller may hand to a fit to steer it: a mask, topics to stay near, and a start."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from narratives.topics.descent import Block, Quadratic
from narratives.topics.matrices import Array
from narratives.topics.validation import check_index, check_values


def check_flags(flags: Any, shape: tuple[int, int], name: str) -> Array:
    flags = np.asarray(flags)
    if flags.shape != shape or flags.dtype != bool:
        raise ValueError(f"{name} must be a boolean array of shape {shape}.")
    return flags


def _checked_copy(values: Any, shape: tuple[int, ...], name: str) -> Array:
    values = np.array(values, dtype=np.float64, order="F")
    if values.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {values.shape}.")
    check_values(values, name)
    return values


def check_start(
    start: tuple[Any, Sequence[Any]], blocks: Sequence[Block], scales: Sequence[float], rank: int
) -> tuple[Array, list[Array]]:
    """Copies of the weights, and of the transposed topics in the unit of the scaled tables."""
    weights, topics = start
    if len(topics) != len(blocks):
        raise ValueError(f"start must have topics for each of the {len(blocks)} tables.")
    bases = [
        _checked_copy(one, (rank, block.X.shape[1]), "The topics in start").T / scale
        for one, block, scale in zip(topics, blocks, scales, strict=True)
    ]
    return _checked_copy(weights, (blocks[0].X.shape[0], rank), "The weights in start"), bases


def pulled(
    blocks: Sequence[Block], targets: Mapping[tuple[int, int], Any], rank: int
) -> tuple[list[Block], float]:
    """The blocks with s |h - target|^2 for each target, and the constant that this leaves out.

    s is the sum of the block's row weights.
    """
    blocks, constant = list(blocks), 0.0
    for (table, topic), target in targets.items():
        block = blocks[check_index(table, len(blocks), "A table in targets")]
        chosen = np.eye(rank)[check_index(topic, rank, "A topic in targets")]
        target = _checked_copy(target, (block.X.shape[1],), "Each of targets")
        if not target.any():
            raise ValueError("Each of targets needs a feature above zero.")
        strength = float(block.row_weights.sum())
        unit = target / np.linalg.norm(target)
        pull = Quadratic(strength * np.diag(chosen), strength * np.outer(unit, chosen))
        blocks[table] = block._replace(pulls=(*block.pulls, pull))
        constant += strength
    return blocks, constant
