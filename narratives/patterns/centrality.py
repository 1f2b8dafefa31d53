"""How central each pattern is in the network of transitions, as the R package tna defines it."""

import networkx as nx
import numpy as np
import pandas as pd

from narratives.patterns.bootstrap import Bootstrap

MEASURES = ("in_strength", "out_strength", "betweenness")
_WORK, _FEWEST_DRAWS = 3e7, 200  # Shortest paths take n^3 steps in each draw.
_AT_ONCE = 100_000  # distances, which then stay in the processor's cache
_JITTER, _ROUNDING = 1e-6, 1e-13


def centrality_table(shares: np.ndarray) -> pd.DataFrame:
    """`MEASURES` by pattern. `shares` are (from, to), and NaN in a row without moves."""
    edges = _edges(shares)
    graph = nx.from_numpy_array(edges, create_using=nx.DiGraph)
    between = nx.betweenness_centrality(
        graph, normalized=False, weight=lambda _, __, edge: 1 / edge["weight"]
    )
    columns = edges.sum(axis=0), edges.sum(axis=1), [between[k] for k in range(len(edges))]
    return pd.DataFrame(dict(zip(MEASURES, columns, strict=True)))


def with_intervals(table: pd.DataFrame, drawn: Bootstrap) -> pd.DataFrame:
    """A `centrality_table` with `_low` and `_high` after each measure."""
    edges, n = _edges(drawn.shares), len(table)
    some, step = edges[: max(int(_WORK / n**3), _FEWEST_DRAWS)], max(_AT_ONCE // n**2, 1)
    rng = np.random.default_rng(0)
    between = [betweenness_of_draws(some[k : k + step], rng) for k in range(0, len(some), step)]
    columns = {}
    for name, values in zip(
        MEASURES, (edges.sum(1), edges.sum(2), np.vstack(between)), strict=True
    ):
        low, high = drawn.interval(values)
        columns[name] = table[name]
        columns[f"{name}_low"] = np.minimum(low, table[name])
        columns[f"{name}_high"] = np.maximum(high, table[name])
    return pd.DataFrame(columns)


def betweenness_of_draws(edges: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """networkx's betweenness for a stack of matrices, as (draw, pattern), many times as fast.

    Of equally short paths, one is taken at random, where networkx gives each a part.
    """
    with np.errstate(divide="ignore"):
        distances = rng.uniform(1, 1 + _JITTER, edges.shape) / edges
    patterns = np.arange(edges.shape[1])
    for k in patterns:  # Floyd and Warshall's algorithm
        np.minimum(distances, distances[:, :, [k]] + distances[:, [k]], out=distances)
    distances[:, patterns, patterns] = np.inf  # No path starts or ends in the pattern between.
    limits = np.where(np.isfinite(distances), distances * (1 + _ROUNDING), 0)
    through = (distances[:, :, [k]] + distances[:, [k]] <= limits for k in patterns)
    return np.column_stack([np.count_nonzero(paths, axis=(1, 2)) for paths in through]) * 1.0


def _edges(shares: np.ndarray) -> np.ndarray:
    return np.nan_to_num(shares) * (1 - np.eye(shares.shape[-1]))
