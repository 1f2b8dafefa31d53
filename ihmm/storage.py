"""A fit, finished or not, as one netCDF file. docs/reference/files.md describes the format."""

import io
import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import h5netcdf
import numpy as np

from ihmm import diagnostics, vocabulary
from ihmm.emissions import Data, Sequences, Steps, stored
from ihmm.emissions.stored import require
from ihmm.errors import DamagedModelError, ModelFileError, NewerModelError
from ihmm.files import replacing
from ihmm.posterior import Posterior
from ihmm.priors import Gamma, Hyperparameters, Priors
from ihmm.run import TRACED, Plan, Position, Run
from ihmm.state import ChainState
from ihmm.summary import Summary

KIND = "ihmm model"
FORMAT = 2  # A model of single tokens is still written as format 1, which older releases read.
_SUMMARY = {
    "transitions": ("origin", "state"),
    "interval": ("bound", "origin", "state"),
    "shares": ("state",),
    "overlap": ("thinned", "state"),
    "matched": ("thinned", "token"),
    "agreement": (),
}
# In a group of their own, since the first release refuses a summary with more in it.
_RECURRENCE = {"stability": ("state",), "in_chains": ("chain", "state")}


def check_target(path: Path) -> None:
    """Refuse a path that cannot be written, or that holds anything but an older model."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"{path} cannot be written, since {path.parent} is not a folder.")
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return
    try:
        with h5netcdf.File(path, "r") as file:
            _check_format(dict(file.attrs), path)
    except (OSError, ValueError):
        raise FileExistsError(
            f"{path} exists and is not a model that this release wrote, so it is left as it is. "
            "Choose another name, or remove it."
        ) from None


def write(posterior: Posterior, arguments: dict[str, Any], path: Path) -> None:
    """`arguments` are those of the estimator that the plan does not hold, as JSON values."""
    check_target(path)
    data, plan, runs = posterior.data, posterior.plan, list(posterior.runs)
    priors = [[p.shape, p.rate] if isinstance(p, Gamma) else p for p in plan.priors]
    record = {
        "arguments": arguments,
        "plan": plan._asdict() | {"priors": priors},
        "vocabulary": [vocabulary.encode(word) for word in posterior.vocabulary],
        "summary_seed": posterior.summary_seed,
        "chains": [[run.position.n_done, run.position.rng.bit_generator.state] for run in runs],
    }
    if isinstance(data, Steps):
        record["emissions"], observations = stored.describe(data), stored.observations(data)
    else:
        observations = {"tokens": (("token",), data.tokens)}
    states = [s for run in runs for s in (run.position.state.packed(), *run.thinned.values())]
    kept = [draw for run in runs for draw in run.states]
    sampler = {
        "record": (("byte",), np.frombuffer(json.dumps(record).encode(), np.uint8)),
        **observations,
        "offsets": (("offset",), data.offsets),
        "states": (("whole", "token"), np.array([state.states for state in states])),
        "weights": (("weight",), np.concatenate([state.weights for state in states])),
        "hyperparameters": (("whole", "four"), [state.hyperparameters for state in states]),
        "trace": (
            ("measure",),
            np.ravel([row for run in runs for row in run.trace]),
        ),
    } | ({"kept_states": (("kept", "token"), np.array(kept))} if kept else {})
    number = FORMAT if isinstance(data, Steps) else 1
    about = {"kind": KIND, "format": number, "release": version("ihmm-narratives")}
    groups = {"sampler": sampler}
    if summary := posterior.summary:
        first, *rest = ((name, (axes, getattr(summary, name))) for name, axes in _SUMMARY.items())
        if isinstance(summary.emissions, tuple):
            emissions = stored.parameters(summary.emissions)
        else:
            emissions = {"emissions": (("word", "state"), summary.emissions)}
        groups["summary"] = dict([first, *emissions.items(), *rest])
        groups["recurrence"] = {k: (axes, getattr(summary, k)) for k, axes in _RECURRENCE.items()}
        groups["posterior"] = {
            **{name: (("chain", "draw"), v) for name, v in diagnostics.traces(posterior).items()},
            "chain": (("chain",), np.arange(plan.n_chains)),
            "draw": (("draw",), np.arange(plan.n_draws)),
        }
    # A checkpoint is written on Ctrl-C, and has no time to be compressed.
    content = _netcdf(about, groups, compressed=summary is not None)
    with replacing(path) as partial:
        partial.write_bytes(content)


def _netcdf(about: dict[str, Any], groups: dict[str, dict[str, Any]], compressed: bool) -> bytes:
    """Groups hold (axes, values) by name. HDF5 would crash if a disk filled up under it."""
    options: dict[str, Any] = {"fletcher32": True}
    if compressed:
        options |= {"compression": "gzip", "compression_opts": 1, "shuffle": True}
    with h5netcdf.File(memory := io.BytesIO(), "w") as file:
        file.attrs.update(about)
        for name, arrays in groups.items():
            group = file.create_group(name)
            sizes = (zip(axes, np.shape(values), strict=True) for axes, values in arrays.values())
            group.dimensions = {axis: size for each in sizes for axis, size in each}
            for key, (axes, values) in arrays.items():
                values = np.asarray(values)
                group.create_variable(key, axes, data=values, **options if values.size > 1 else {})
    return memory.getvalue()


def read(path: Path) -> tuple[Posterior, dict[str, Any]]:
    """What `write` was given."""
    path.open("rb").close()  # A missing or locked file gets the usual error.
    damaged = DamagedModelError(
        path, "is cut short, damaged or not a model file. Restore it from a copy, or fit again."
    )
    try:
        with h5netcdf.File(path, "r") as file:
            about = dict(file.attrs)
    except (OSError, KeyError, RuntimeError, ValueError) as error:
        raise damaged from error
    _check_format(about, path)
    try:
        with h5netcdf.File(path, "r") as file:
            groups = {
                name: {key: np.asarray(array[...]) for key, array in group.variables.items()}
                for name, group in file.groups.items()
            }
        return _rebuild(groups)
    except (OSError, LookupError, RuntimeError, StopIteration, TypeError, ValueError) as error:
        raise damaged from error


def _check_format(about: dict[str, Any], path: Path) -> None:
    if about.get("kind") != KIND:
        raise ModelFileError(path, "is not a model file. Give one that InfiniteHMM.save wrote.")
    if about.get("format") not in range(1, FORMAT + 1):
        raise NewerModelError(
            path,
            f"was saved by a newer release (format {about.get('format')}; this one reads "
            f"up to format {FORMAT}). Upgrade ihmm-narratives.",
        )


def _rebuild(groups: dict[str, dict[str, np.ndarray]]) -> tuple[Posterior, dict[str, Any]]:
    """The kernels do not check their indices, so everything that becomes one is checked here."""
    arrays = groups["sampler"]
    record = json.loads(arrays["record"].tobytes())
    words = [vocabulary.decode(word) for word in record["vocabulary"]]
    priors = [Gamma(*p) if isinstance(p, list) else p for p in record["plan"]["priors"]]
    plan = Plan(**record["plan"] | {"priors": Priors(*priors)})
    data = _rebuild_data(record, arrays, len(words))
    require(arrays["states"].min() >= 0 and arrays["states"].shape[1] == data.n_steps)

    ends = np.cumsum(arrays["states"].max(axis=1).astype(np.int64) + 2)
    require(ends[-1] == len(arrays["weights"]))
    values = (Hyperparameters(*row) for row in arrays["hyperparameters"].tolist())
    states = map(ChainState, arrays["states"], np.split(arrays["weights"], ends[:-1]), values)
    trace = map(tuple, arrays["trace"].reshape(-1, len(TRACED)).tolist())
    kept = iter(arrays.get("kept_states", ()))
    runs = []
    for n_done, stream in record["chains"]:
        rng = np.random.Generator(np.random.PCG64())
        rng.bit_generator.state = stream
        position, draws = (
            Position(next(states).unpacked(), rng, n_done),
            range(n_done - plan.n_warmup),
        )
        thinned = {draw: next(states).packed() for draw in draws if plan.is_thinned(draw)}
        kept_here = [next(kept) for _ in draws if plan.keep_states]
        runs.append(Run(position, [next(trace) for _ in draws], thinned, kept_here))
    require(len(runs) == plan.n_chains and next(states, None) is None)

    summary = None
    if found := groups.get("summary"):
        n = len(found["shares"])
        tables: dict[str, Any] = {name: found[name] for name in _SUMMARY}
        if isinstance(data, Steps):
            tables["emissions"] = stored.rebuild_parameters(data, found, n)
        else:
            tables["emissions"] = found["emissions"]
            require(found["emissions"].shape == (len(words), n))
        tables |= groups.get("recurrence") or {  # The first release's figure is from the draws.
            "stability": found["overlap"].mean(axis=0),
            "in_chains": found["overlap"].reshape(len(runs), -1, n).mean(axis=1),
        }
        tables["agreement"] = float(found["agreement"])
        summary = Summary(**tables)
        require(summary.transitions.shape == (n + 1, n))
        require(summary.stability.shape == (n,) and summary.in_chains.shape == (len(runs), n))
        require(summary.matched.shape[1] == data.n_steps)
    return Posterior(data, words, plan, runs, record["summary_seed"], summary), record["arguments"]


def _rebuild_data(record: dict[str, Any], arrays: dict[str, np.ndarray], n_words: int) -> Data:
    offsets = arrays["offsets"].astype(np.int64)
    require(offsets[0] == 0 and np.diff(offsets).min() >= 0)
    if "emissions" in record:
        return stored.rebuild(record["emissions"], arrays, offsets)
    tokens = arrays["tokens"].astype(np.int32)
    require(0 <= tokens.min() <= tokens.max() < n_words and offsets[-1] == len(tokens))
    return Sequences(tokens, offsets, n_words)
