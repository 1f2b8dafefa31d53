"""A fit in progress or done: the data, the chains' runs and their summary."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from joblib import Parallel, cpu_count, delayed, effective_n_jobs
from numpy.random import Generator

from ihmm import run, splitting
from ihmm.emissions import Data
from ihmm.run import Plan, Run
from ihmm.state import ChainState, mean_parameters
from ihmm.summary import Summary, decode_draw, summarise

STRETCH_SECONDS = 0.5  # the most work that Ctrl-C or a lost worker can undo in a chain


@dataclass(eq=False)
class Posterior:
    """What a model file holds. `runs` is whole at every moment, whenever the work is stopped."""

    data: Data
    vocabulary: list[Hashable]  # of single tokens; bags carry their own
    plan: Plan
    runs: list[Run]
    summary_seed: int
    summary: Summary | None = None

    @property
    def n_done(self) -> int:
        """Sweeps, over all chains."""
        return sum(each.position.n_done for each in self.runs)

    @property
    def thinned(self) -> list[ChainState]:
        return [draw for each in self.runs for draw in each.thinned.values()]

    @property
    def chains(self) -> np.ndarray:
        """The chain of each thinned draw."""
        return np.repeat(range(len(self.runs)), [len(each.thinned) for each in self.runs])

    @cached_property
    def doubt_of_rest(self) -> float:
        """`splitting.doubt_of_rest`, where the first two chains began to keep their draws."""
        rng = np.random.default_rng(self.summary_seed)
        firsts = (each.thinned[min(each.thinned)].unpacked() for each in self.runs[:2])
        return max(splitting.doubt_of_rest(draw, self.data, rng) for draw in firsts)


def start(data: Data, vocabulary: list[Hashable], plan: Plan, rng: Generator) -> Posterior:
    """Give each chain its own stream. Seeding by a draw serves Generators that cannot spawn."""
    root = np.random.default_rng(rng.integers(2**63, size=4))
    runs = [run.start(data, plan, stream) for stream in root.spawn(plan.n_chains)]
    return Posterior(data, vocabulary, plan, runs, int(root.integers(2**63)))


def finish(posterior: Posterior, n_jobs: int | None, on_progress: Callable[[], None]) -> None:
    """Run the chains to the end of the plan, those furthest behind first, and summarise them."""
    data, plan, runs = posterior.data, posterior.plan, posterior.runs
    with Parallel(n_jobs, prefer="threads", batch_size=1) as parallel:
        while waiting := [c for c, r in enumerate(runs) if r.position.n_done < plan.n_sweeps]:
            chosen = sorted(waiting, key=lambda c: runs[c].position.n_done)
            n_workers = effective_n_jobs(n_jobs)
            chosen = chosen[:n_workers]
            rest = data, plan, STRETCH_SECONDS, max(min(n_workers, cpu_count()) // len(chosen), 1)
            stretches = parallel(delayed(run.advance)(runs[c].position, *rest) for c in chosen)
            for c, stretch in zip(chosen, stretches, strict=True):
                runs[c] = runs[c].followed_by(stretch)
            on_progress()
    thinned = posterior.thinned
    threads = Parallel(n_jobs, backend="threading")  # These are too short to send to a cluster.
    decoded = threads(delayed(decode_draw)(draw, data) for draw in thinned)
    rng = np.random.default_rng(posterior.summary_seed)
    posterior.summary = summarise(thinned, decoded, posterior.chains, data, rng)


def log_predictive(posterior: Posterior, new: Data, n_jobs: int | None) -> np.ndarray:
    """Each new sequence's likelihood, averaged over the thinned draws, as a log."""

    def under(draw: ChainState) -> np.ndarray:
        return mean_parameters(draw.unpacked(), posterior.data).log_likelihoods(new)

    thinned = posterior.thinned
    logs = Parallel(n_jobs, backend="threading", return_as="generator")(
        map(delayed(under), thinned)
    )
    return reduce(np.logaddexp, logs) - np.log(len(thinned))


def next_tokens(posterior: Posterior, new: Data) -> np.ndarray:
    """(sequence, word). Each draw counts as much as it makes the sequence likely."""
    lasts, begun = new.offsets[1:] - 1, np.diff(new.offsets) > 0
    chances, evidence = np.zeros((len(lasts), new.n_rows)), np.full(len(lasts), -np.inf)
    for draw in posterior.thinned:
        hmm = mean_parameters(draw.unpacked(), posterior.data)
        onward = np.tile(hmm.transitions[-1], (len(lasts), 1))
        onward[begun] = hmm.marginals(new)[lasts[begun]] @ hmm.transitions[:-1]
        logs = hmm.log_likelihoods(new)
        evidence = np.logaddexp(evidence, logs)
        chances += np.exp(logs - evidence)[:, None] * (onward @ hmm.emissions.T - chances)
    return chances
