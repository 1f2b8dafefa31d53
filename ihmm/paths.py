"""The beam sweep's paths, drawn in blocks of sequences where the corpus is large.

Given pi, phi and the slices, sequences are independent. The blocks and their random streams depend
on the corpus and the chain alone, so the number of threads changes nothing but the time.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar

import numpy as np
from numpy.random import Generator

from ihmm.kernels import beam
from ihmm.kernels.lanes import padded
from ihmm.sequences import Sequences

BLOCK = 25_000  # tokens
PHI_A_TOKEN = 1  # Blocks need all of phi, which pays only up to this many entries a token.
MOST_BELIEFS = 4_000_000  # in memory at once: 32 MB
N_THREADS = ContextVar("n_threads", default=1)  # that the running chain may use


def sample_paths(
    transitions: np.ndarray,
    emissions: beam.Emissions,
    slices: np.ndarray,
    data: Sequences,
    current: np.ndarray,
    rng: Generator,
) -> np.ndarray:
    """Draw every sequence's states."""
    n_tokens, n_states = len(data.tokens), len(emissions.lump)
    stretch = max(MOST_BELIEFS // padded(n_states), math.isqrt(n_tokens))

    def draw(first: int, last: int, stream: Generator) -> np.ndarray:
        offsets = data.offsets[first : last + 1]
        part = slice(offsets[0], offsets[-1])
        own = slices[part], data.tokens[part], offsets - offsets[0], current[part]
        return beam.sample_paths(transitions, emissions, *own, stretch, stream)

    if n_tokens < 2 * BLOCK or data.n_words * n_states > PHI_A_TOKEN * n_tokens:
        return draw(0, len(data.offsets) - 1, rng)
    beam.draw_the_rest(emissions, rng)
    cuts = np.unique(np.searchsorted(data.offsets, np.linspace(0, n_tokens, n_tokens // BLOCK + 1)))
    streams = np.random.default_rng(rng.integers(2**63, size=2)).spawn(len(cuts) - 1)
    with ThreadPoolExecutor(n_threads := N_THREADS.get()) as pool:
        each = pool.map if n_threads > 1 else map  # A pool starts no thread until it is used.
        return np.concatenate(list(each(draw, cuts[:-1], cuts[1:], streams)))
