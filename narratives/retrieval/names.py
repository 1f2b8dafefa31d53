"""Which image a row of gaze, speech or labels is about."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable

import pandas as pd

from narratives.errors import InputError, InputWarning
from narratives.images.files import ENDINGS, OTHER_ENDINGS
from narratives.messages import some, tell
from narratives.tables.joining import loosely


def find_cases(names: Iterable[str], cases: Collection[str]) -> dict[str, str]:
    """The case of each name that can mean only one.

    A name may have a folder and an ending, or another letter case, or lack leading zeros.
    """
    bare = {name: name if name in cases else _bare(name) for name in dict.fromkeys(names)}
    found = {name: case for name, case in bare.items() if case in cases}
    counts = Counter(map(loosely, cases))
    # If a table has both 7 and 007, they are two things.
    taken = {case for case in found.values() if any(map(str.isdigit, case))}
    free = {loosely(case): case for case in cases if counts[loosely(case)] == 1}
    for name, spelt in bare.items():
        case = free.get(loosely(spelt))
        if name not in found and case and (case not in taken or case.lower() == spelt.lower()):
            found[name] = case
    return found


def cases_of(names: pd.Series, cases: Collection[str], source: str) -> pd.Series:
    """Each row's case, or NaN. `source` says in messages where the names come from."""
    distinct = [name for name in names.unique() if name]
    found = find_cases(distinct, cases)
    if not found:
        raise InputError(
            f"No case in {source} is an image of the index. It has {some(distinct, 3) or 'none'}, "
            f"and the images are {some(cases, 3)}. A case is a file's name without its ending."
        )
    if strangers := [name for name in distinct if name not in found]:
        warnings.warn(
            f"Cases in {source} that are no image of the index were left out "
            f"({len(strangers):,}): {some(strangers)}.",
            InputWarning,
            stacklevel=2,
        )
    if respelt := [f"{name} to {case}" for name, case in found.items() if case not in name]:
        tell(f"Names in {source} were matched in spite of their spelling: {some(respelt, 3)}.")
    return names.map(found)


def _bare(name: str) -> str:
    file = name.replace("\\", "/").rpartition("/")[2]
    stem, _, ending = file.rpartition(".")
    return stem if f".{ending.lower()}" in (*ENDINGS, *OTHER_ENDINGS) and stem else file
