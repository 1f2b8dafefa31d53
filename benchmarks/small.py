"""Whether the default fit of a small simulated study agrees with one that is ten times longer.

Run with `python -m benchmarks.small FIRST_SEED N_SEEDS` from the top of a clone.
"""

import argparse
import warnings

from ihmm import ConvergenceWarning, InfiniteHMM
from tests.checks.planted import planted

LONGER = {"n_warmup": 10 * InfiniteHMM.n_warmup, "n_draws": 10 * InfiniteHMM.n_draws}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("n_seeds", type=int)
    first, n = vars(parser.parse_args()).values()
    warnings.simplefilter("ignore", ConvergenceWarning)
    n_same = n_converged = 0
    print("| seed | states | converged | states, ten times longer |\n| --- | --- | --- | --- |")
    for seed in range(first, first + n):
        train = planted(seed, n_states=6, n_words=300, n_sequences=120, overlap=0.2).train
        default = InfiniteHMM(random_state=seed).fit(train)
        longer = InfiniteHMM(random_state=seed + 1, **LONGER).fit(train)
        cells = seed, default.n_states_, default.converged_, longer.n_states_
        print("|", " | ".join(map(str, cells)), "|", flush=True)
        n_same += (same := default.n_states_ == longer.n_states_)
        n_converged += same and default.converged_
    print(
        f"\n{n_same} of {n} have the same number of states, and {n_converged} of those converged."
    )


if __name__ == "__main__":
    main()
