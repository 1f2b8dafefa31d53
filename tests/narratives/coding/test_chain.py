from itertools import product

import numpy as np
import pytest

from narratives.coding.chain import forward, sample, smooth


@pytest.mark.parametrize("seed", range(3))
def test_probabilities_counts_and_draws_match_every_path_written_out(seed):
    rng = np.random.default_rng(seed)
    evidence, steps, moves = rng.random((5, 3)), rng.random((2, 3, 3)), np.array([-1, 0, 1, -1, 1])
    rows, counts, total = np.zeros((5, 3)), np.zeros((2, 3, 3)), 0.0
    for path in product(range(3), repeat=5):
        taken = [(moves[t], path[t - 1], path[t]) for t in range(5) if moves[t] >= 0]
        weight = evidence[range(5), path].prod() * np.prod([steps[step] for step in taken])
        rows[range(5), path] += weight
        total += weight
        for step in taken:
            counts[step] += weight
    found = smooth(evidence, steps, moves)
    assert found[0] == pytest.approx(rows / total)
    assert found[1] == pytest.approx(counts / total)
    assert found[2] == pytest.approx(np.log(total))

    draws = sample(forward(evidence, steps, moves)[0], steps, moves, rng.random((40_000, 5)))
    pairs = np.bincount(draws[:, 0] * 3 + draws[:, 1], minlength=9) / len(draws)
    assert pairs == pytest.approx(counts[0].ravel() / total, abs=0.01)  # four standard errors
