"""One chain's run: where it stands, what it has kept, and how it goes on.

A run advances in short stretches, each a pure function of where the last one ended. So the result
does not depend on where the stretches are cut, on which worker ran them, or on a restart between.
"""

import copy
import time
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ihmm import chain, paths, warmup
from ihmm.emissions import Data
from ihmm.kernels import Stream
from ihmm.priors import Hyperparameters, Priors
from ihmm.state import ChainState, log_joint

TRACED = ("log_joint", "n_states", "effective_states", "self_transitions", *Hyperparameters._fields)
MOST_THINNED = 128  # draws that are kept whole, over all chains


class Plan(NamedTuple):
    """The settings that decide a fit's result."""

    priors: Priors
    moves: str
    n_chains: int
    n_warmup: int
    n_draws: int
    n_init_states: int
    keep_states: bool

    @property
    def n_sweeps(self) -> int:
        return self.n_warmup + self.n_draws

    @property
    def spare_spells(self) -> list[range]:
        """The numbers of sweeps done at which a chain has many spare states by design."""
        spells = warmup.SPARE_SPELLS if self.moves == "all" else ()
        return [range(int(a * self.n_warmup), int(b * self.n_warmup) + 1) for a, b in spells]

    def is_thinned(self, draw: int) -> bool:
        """Whether draw number `draw`, from 0, is kept whole.

        The stride is a power of two, so a fit that is given more draws has all that it needs.
        """
        stride = 1 << (self.n_draws // (max(MOST_THINNED // self.n_chains, 4) + 1)).bit_length()
        return (draw + 1) % stride == 0


class Position(NamedTuple):
    """All that the next sweep depends on."""

    state: ChainState
    rng: Generator
    n_done: int


@dataclass(frozen=True, eq=False)
class Run:
    """A position with the draws that led to it."""

    position: Position
    trace: list[tuple[float, ...]] = field(default_factory=list)  # one row of TRACED a draw
    thinned: dict[int, ChainState] = field(default_factory=dict)  # by draw number
    states: list[np.ndarray] = field(default_factory=list)  # one a draw, with keep_states

    def followed_by(self, later: "Run") -> "Run":
        thinned = self.thinned | later.thinned
        return Run(later.position, self.trace + later.trace, thinned, self.states + later.states)

    def thinned_for(self, plan: Plan) -> "Run":
        """The run as it would stand had it followed `plan`, which has more draws, all along."""
        return replace(self, thinned={n: s for n, s in self.thinned.items() if plan.is_thinned(n)})


def start(data: Data, plan: Plan, rng: Generator) -> Run:
    """A chain at random states, before its first sweep."""
    if plan.moves == "all":
        state = warmup.start(data, plan.priors, plan.n_init_states, rng)
    else:
        state = chain.init(data, plan.n_init_states, plan.priors.means(), rng)
    return Run(Position(state, rng, 0))


def advance(position: Position, data: Data, plan: Plan, seconds: float, n_threads: int = 1) -> Run:
    """Sweep once, and on until the plan is done or the time is up. Return just that stretch.

    It also ends with each spell of spare states, so that growth is seen there at any speed.
    """
    paths.N_THREADS.set(n_threads)
    state, sweep = position.state, position.n_done
    rng = Stream(copy.deepcopy(position.rng.bit_generator))
    trace, thinned, states = [], {}, []
    deadline = time.monotonic() + seconds
    stops = {plan.n_sweeps, *(spell.stop for spell in plan.spare_spells)}
    while True:
        draw = sweep - plan.n_warmup
        if draw < 0 and plan.moves == "all":
            state = warmup.step(state, data, plan.priors, sweep, plan.n_warmup, rng)
        else:
            state = chain.step(state, data, plan.priors, plan.moves, sweep, rng)
        if draw >= 0:
            trace.append(measure(state, data))
            if plan.is_thinned(draw):
                thinned[draw] = state.packed()
            if plan.keep_states:
                states.append(state.packed().states)
        sweep += 1
        if sweep in stops or time.monotonic() >= deadline:
            return Run(Position(state, rng, sweep), trace, thinned, states)


def measure(state: ChainState, data: Data) -> tuple[float, ...]:
    """The quantities of TRACED. None depends on how the states are numbered."""
    moves = state.transition_counts(data)
    shares = moves.sum(axis=0) / data.n_steps
    effective_states = float(np.exp(-shares @ np.log(shares)))
    self_transitions = moves.trace() / max(moves[:-1].sum(), 1)
    joint = log_joint(state, data)
    return joint, state.n_states, effective_states, self_transitions, *state.hyperparameters
