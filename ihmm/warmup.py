"""The warm-up, which takes a chain from random states to the bulk of the posterior.

Moves of single tokens and paths sharpen states quickly, but can take tens of thousands of sweeps
to join two copies of a state or to part two states that share a number. So the warm-up starts
from too many states, and splits and merges them a few times while eta and gamma are held. Its
last part uses only exact moves and the user's priors. None of its sweeps is kept.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from numpy.random import Generator

from ihmm import chain
from ihmm.emissions import Data, Sequences, Steps
from ihmm.priors import Gamma, Priors
from ihmm.regroup import (
    lift_brief,
    merge_duplicates,
    merge_leaving,
    pick_best,
    pick_best_run,
    split_states,
)
from ihmm.splitting import split_or_merge
from ihmm.state import ChainState

# When things happen, as shares of the warm-up.
SPLITS = (0.24, 0.36, 0.48)
SPARE_SPELLS = ((0.24, 0.44), (0.48, 0.56))  # when the splits leave many spare states by design
LAST_MERGE = 0.6
RELEASE = 0.64
BOLD_SHARE = 0.4  # of a start, for which tempered bags count for more
EXTRA_MERGE = 0.72  # not for tokens; once free, the eta of bags rises and allows fewer states
FEWEST_TO_SETTLE = 20  # With fewer sweeps than this after a split, it would do only harm.
BEAM_EVERY = 8
IN_ONE_GO = 4  # sweeps, where they are many and each changes little
LONG, VERY_FEW = 400, 1500  # sweeps of a warm-up, and tokens
RESTART_TOKENS = 8000  # Restarts are added while, together, they sweep no more tokens than this.
MOST_RESTARTS = 3
RESTART_SWEEPS = 240
# With few tokens one draw is too noisy to tell a duplicate from a real state, and a state merged
# by mistake does not come back. So merges stop short, and the last one tries several stops.
FEW_TOKENS = 4000  # Past this the trials gain little, and the chains agree less often.
TRIAL_SPARES = (0, 1, 2, 4)
TRIAL_SWEEPS = 160


class Pace(NamedTuple):
    """How the moves take turns."""

    in_one_go: int  # collapsed sweeps after one draw of the hyperparameters
    beam_every: int  # a multiple of that
    passes: int = 1  # of a collapsed sweep


def default_n_states(data: Data, moves: str) -> int:
    """How many states to start from. The beam sampler alone sheds spare states too slowly."""
    return min(64 if moves == "all" else 10, 1 + data.n_steps // 4)


def start(data: Data, priors: Priors, n_states: int, rng: Generator) -> ChainState:
    """A chain at random states."""
    values = priors.means()
    if isinstance(priors.eta, Gamma) and data.uses_eta:
        values = values._replace(eta=data.search_eta())
    return chain.init(data, n_states, values, rng)


def can_split(n_sweeps: int) -> bool:
    """Whether a warm-up is long enough to try splits, which are most of its search."""
    return int(SPLITS[1] * n_sweeps) - int(SPLITS[0] * n_sweeps) >= FEWEST_TO_SETTLE


def step(
    state: ChainState, data: Data, priors: Priors, sweep: int, n_sweeps: int, rng: Generator
) -> ChainState:
    """Sweep number `sweep`, from 0, of a warm-up of `n_sweeps`."""
    splits = [int(share * n_sweeps) for share in SPLITS]
    can_settle = can_split(n_sweeps)
    is_careful = can_settle and data.size <= FEW_TOKENS
    merges_again = can_settle and not is_careful and isinstance(data, Steps)
    last_merge, extra_merge = int(LAST_MERGE * n_sweeps), int(EXTRA_MERGE * n_sweeps)
    pace = _pace(data, priors, n_sweeps)
    if sweep < splits[0]:
        return _form(state, data, priors, sweep, splits[0], pace, rng)
    if can_settle and sweep in splits:
        if sweep == splits[0]:
            state = _best_start(state, data, priors, min(sweep, RESTART_SWEEPS), pace, rng)
        [state] = merge_leaving(state, data, [max(TRIAL_SPARES) * is_careful])
        if isinstance(data, Sequences):
            state = lift_brief(state, data)
        state = split_states(state, data, rng)
    if is_careful and sweep == last_merge:
        state = _best_stop(state, data, priors, min(splits[0], TRIAL_SWEEPS), pace, rng)
    elif sweep == last_merge >= FEWEST_TO_SETTLE or (merges_again and sweep == extra_merge):
        state = merge_duplicates(state, data)
    if sweep < (last_merge if is_careful else int(RELEASE * n_sweeps)):
        return _search(state, data, priors, sweep, pace, rng)
    stands_in = not can_settle and isinstance(data, Sequences) and data.size <= chain.AMPLE
    if stands_in or chain.is_time_to_split(sweep, data):  # for the splits that there is no time for
        state = split_or_merge(state, data, rng)
    pace = pace._replace(passes=math.ceil(chain.n_passes(data) / 4))
    return _sweep(state, data, priors, sweep, pace, rng)


def _pace(data: Data, priors: Priors, n_sweeps: int) -> Pace:
    """Among many tokens, or among vectors, one sweep hardly moves the hyperparameters and beta.

    Among very few tokens, drawing those takes longer than the sweep does. Beam sweeps move whole
    runs at once, which matters most where states are sticky.
    """
    of_tokens = isinstance(data, Sequences)
    if n_sweeps < LONG or (VERY_FEW < data.size <= chain.AMPLE if of_tokens else data.uses_eta):
        return Pace(1, BEAM_EVERY)
    if of_tokens and data.size <= VERY_FEW:
        return Pace(IN_ONE_GO, 2 * BEAM_EVERY)
    return Pace(IN_ONE_GO, BEAM_EVERY * (1 if priors.kappa else IN_ONE_GO))


def _best_start(
    state: ChainState, data: Data, priors: Priors, n_sweeps: int, pace: Pace, rng: Generator
) -> ChainState:
    """In a small corpus, states can die out before any takes shape; but restarts are cheap."""
    rivals = []
    for _ in range(min(RESTART_TOKENS // data.size, MOST_RESTARTS)):
        rival = start(data, priors, default_n_states(data, "all"), rng)
        for sweep in range(n_sweeps):
            rival = _form(rival, data, priors, sweep, n_sweeps, pace, rng)
        rivals.append(rival)
    return pick_best([state, *rivals], data) if rivals else state


def _best_stop(
    state: ChainState, data: Data, priors: Priors, n_sweeps: int, pace: Pace, rng: Generator
) -> ChainState:
    """Merge to several numbers of states, let each settle, and go on from the best."""
    runs = []
    for trial in merge_leaving(state, data, TRIAL_SPARES):
        run = []
        for sweep in range(n_sweeps):
            move = _search if sweep < n_sweeps // 4 else _sweep
            trial = move(trial, data, priors, sweep, pace, rng)
            run.append(trial)
        runs.append(run[n_sweeps // 2 :: BEAM_EVERY])
    return pick_best_run(runs, data)


def _form(
    state: ChainState,
    data: Data,
    priors: Priors,
    sweep: int,
    n_sweeps: int,
    pace: Pace,
    rng: Generator,
) -> ChainState:
    """A sweep of a start of `n_sweeps`.

    Tempered bags say so little that states would form by neighbours alone, into long runs, even
    where speakers take turns. So at first they count for more, and eta with them.
    """
    if isinstance(data, Sequences) or data.boldness == 1 or sweep >= BOLD_SHARE * n_sweeps:
        return _search(state, data, priors, sweep, pace, rng)
    eta = state.hyperparameters.eta
    state = _search(_with_eta(state, eta * data.boldness), data.bolder, priors, sweep, pace, rng)
    return _with_eta(state, eta)


def _with_eta(state: ChainState, eta: float) -> ChainState:
    return replace(state, hyperparameters=state.hyperparameters._replace(eta=eta))


def _search(
    state: ChainState, data: Data, priors: Priors, sweep: int, pace: Pace, rng: Generator
) -> ChainState:
    """A sweep with gamma and eta held where `start` put them."""
    _, gamma, _, eta = state.hyperparameters
    return _sweep(state, data, priors._replace(gamma=gamma, eta=eta), sweep, pace, rng)


def _sweep(
    state: ChainState, data: Data, priors: Priors, sweep: int, pace: Pace, rng: Generator
) -> ChainState:
    if (sweep + 1) % pace.in_one_go == 0:
        state = chain.draw_hyperparameters(state, data, priors, rng)
        state = chain.collapsed_sweep(state, data, rng, pace.passes * pace.in_one_go)
    return chain.beam_sweep(state, data, rng) if (sweep + 1) % pace.beam_every == 0 else state
