"""What happens between the stretches of a fit: the bar, the checkpoints and an early warning."""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ihmm import posterior as fitting
from ihmm.errors import GrowingStatesWarning
from ihmm.limits import FEWER_STATES, FEWER_STATES_ADVICE
from ihmm.posterior import Posterior

CHECKPOINT_SECONDS = 5.0
CHECKPOINT_SHARE = 0.03  # of the time, at most
MANY_STATES = 150


def finish(
    posterior: Posterior, n_jobs: int | None, progress: bool | None, save: Callable[[], None]
) -> None:
    """Run the fit to its end. `save` is called first, now and then, on Ctrl-C, and last."""
    save()  # The first write imports much, which would hold up Ctrl-C and space out the others.
    due = time.monotonic() + CHECKPOINT_SECONDS
    many = max(MANY_STATES, 1.5 * posterior.plan.n_init_states)

    def between_stretches() -> None:
        nonlocal due, many
        show(posterior.n_done)
        if (n_states := _most_states(posterior)) > many:
            many = float("inf")
            message = (
                f"The number of states keeps growing, and has reached {n_states}. Each sweep will "
                f"be slower than the last, and most states may be stock phrases."
            )
            warning = GrowingStatesWarning(message, FEWER_STATES, FEWER_STATES_ADVICE)
            warnings.warn(warning, stacklevel=6)
        if (began := time.monotonic()) >= due:
            save()
            spent = time.monotonic() - began
            due = began + max(CHECKPOINT_SECONDS, spent / CHECKPOINT_SHARE)

    try:
        with _bar(posterior.plan.n_chains * posterior.plan.n_sweeps, progress) as show:
            fitting.finish(posterior, n_jobs, between_stretches)
    except KeyboardInterrupt:
        save()
        raise
    save()


def _most_states(posterior: Posterior) -> int:
    """Among the chains that have had time to shed the spare states of the warm-up's last split."""
    spells = posterior.plan.spare_spells
    counts = (
        position.state.n_states
        for position in (run.position for run in posterior.runs)
        if not any(position.n_done in spell for spell in spells)
    )
    return max(counts, default=0)


@contextmanager
def _bar(total: int, progress: bool | None) -> Iterator[Callable[[int], None]]:
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not progress:
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(total=total, desc="Sampling", unit="sweep") as bar:
        yield lambda done: bar.update(done - bar.n)
