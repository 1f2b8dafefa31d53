"""How often simulated studies give more than one style, with and without planted styles.

Run `python benchmarks/styles.py [STUDIES] [FIRST ROW, from 0]`.
docs/measurements/styles.md has the results.
"""

import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from narratives.comparison.mixture import find_mixture
from tests.checks.styles import NULLS, PLANTED, simulate


def main(n_studies: int = 200, first: int = 0) -> None:
    print("| study | more than one style | the right number | called distinct | rightly placed |")
    print("| --- | --- | --- | --- | --- |")
    for number, (name, design) in [*enumerate((NULLS | PLANTED).items())][first:]:
        found = []
        for seed in range(n_studies if name in NULLS else n_studies // 4):
            rng = np.random.default_rng([number, seed])
            study = simulate(design, rng)
            mixture = find_mixture(study.starts, study.moves, rng, clusters=study.clusters)
            n = len(mixture.matrices)
            right = n == design.styles
            found.append((n > 1, right, n > 1 and mixture.distinct, study.placed(mixture.styles)))
        several, right, distinct, placed = np.sum(found, axis=0)
        cells = [f"{count:.0f} of {len(found)}" for count in (several, right, distinct)]
        cells.append(f"{placed / len(found):.0%}" if name in PLANTED else "")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print(f"\n{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
