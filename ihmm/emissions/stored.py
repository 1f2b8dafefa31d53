"""Steps and their parameters as the arrays and JSON values of a model file."""

from dataclasses import asdict
from typing import Any

import numpy as np

from ihmm import vocabulary
from ihmm.emissions.bags import Bags, BagSteps
from ihmm.emissions.gaussian import Gaussian
from ihmm.emissions.product import Parameters, Steps
from ihmm.emissions.units import Units
from ihmm.emissions.wishart import Bells, VectorSteps

Variables = dict[str, tuple[tuple[str, ...], np.ndarray]]  # by name: the axes and the values


def describe(data: Steps) -> dict[str, Any]:
    """What is not an array."""
    is_tuple = isinstance(data.emissions, tuple)
    given = data.emissions if isinstance(data.emissions, tuple) else (data.emissions,)
    families: list[dict[str, Any]] = []
    for family, part in zip(given, data.parts, strict=True):
        if isinstance(part, BagSteps):
            words = [vocabulary.encode(word) for word in part.vocabulary]
            families.append({"family": "bags", "vocabulary": words})
        else:
            priors = {"given": asdict(family), "prior": asdict(part.units.prior)}
            families.append({"family": "gaussian", "columns": part.units.columns.tolist()} | priors)
    return {"is_tuple": is_tuple, "families": families}


def observations(data: Steps) -> Variables:
    variables: Variables = {}
    for f, part in enumerate(data.parts):
        if isinstance(part, BagSteps):
            variables[f"bounds_{f}"] = ("step_bound",), part.bounds
            variables[f"words_{f}"] = (f"entry_{f}",), part.words
            variables[f"amounts_{f}"] = (f"entry_{f}",), part.amounts
        else:
            variables[f"values_{f}"] = ("token", f"column_{f}"), part.values
    return variables


def parameters(emissions: Parameters) -> Variables:
    variables: Variables = {}
    for f, own in enumerate(emissions):
        if isinstance(own, Bells):
            axes = "state", f"block_{f}", f"row_{f}"
            variables[f"means_{f}"] = axes, own.means
            variables[f"spreads_{f}"] = (*axes, f"column_{f}"), own.spreads
        else:
            variables[f"emissions_{f}"] = (f"word_{f}", "state"), own
    return variables


def rebuild(record: dict[str, Any], arrays: dict[str, np.ndarray], offsets: np.ndarray) -> Steps:
    """The kernels do not check their indices, so everything that becomes one is checked here."""
    families: list[Bags | Gaussian] = []
    parts: list[BagSteps | VectorSteps] = []
    for f, about in enumerate(record["families"]):
        if about["family"] == "bags":
            known = [vocabulary.decode(word) for word in about["vocabulary"]]
            bounds, words = arrays[f"bounds_{f}"].astype(np.int64), arrays[f"words_{f}"]
            amounts = arrays[f"amounts_{f}"].astype(float)
            require(bounds.shape == (offsets[-1] + 1,) and np.diff(bounds).min() >= bounds[0] == 0)
            require(words.shape == amounts.shape == (bounds[-1],) and np.isfinite(amounts).all())
            require(0 <= words.min() <= words.max() < len(known) and amounts.min() > 0)
            families.append(Bags())
            parts.append(BagSteps(known, bounds, words.astype(np.int32), amounts))
        else:
            require(None not in about["prior"].values())
            units = Units(Gaussian(**about["prior"]), np.array(about["columns"], int))
            part = VectorSteps(units, arrays[f"values_{f}"].astype(float))
            require(len(part.points) == offsets[-1])
            families.append(Gaussian(**about["given"]))
            parts.append(part)
    require(len(parts) == 1 or (parts and record["is_tuple"]))
    return Steps(tuple(families) if record["is_tuple"] else families[0], tuple(parts), offsets)


def rebuild_parameters(data: Steps, arrays: dict[str, np.ndarray], n_states: int) -> Parameters:
    found: list[Any] = []
    for f, part in enumerate(data.parts):
        if isinstance(part, BagSteps):
            found.append(arrays[f"emissions_{f}"])
            require(found[-1].shape == (part.n_rows, n_states))
        else:
            found.append(bells := Bells(arrays[f"means_{f}"], arrays[f"spreads_{f}"]))
            shape = n_states, part.units.n_blocks, part.units.d
            require(bells.means.shape == shape and bells.spreads.shape == (*shape, shape[2]))
    return tuple(found)


def require(condition: Any) -> None:
    if not condition:
        raise ValueError("the arrays do not belong together")
