"""From a label to groups of narratives, or to a trend."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from narratives.data.labels import label_values
from narratives.errors import InputError, OptionError
from narratives.messages import option

Cut = float | str | None
MOST_GROUPS = 20


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups of one label: the low and the high one, several, or the halves of a trend.

    Attributes:
        column: The label's name.
        levels: 0 (low), 1 (high) and so on, by id, for just the narratives that are in a group.
        names: The groups in words, such as "at most 50" and "at least 85".
        cuts: The inclusive cuts of a numeric label, or the values that are compared.
        n_missing: Narratives without a value.
        n_between: Narratives between the cuts, or with another value than the two.
        numbers: For a trend, the label by id. It is what is tested; the halves are for display.
    """

    column: str
    levels: pd.Series
    names: tuple[Any, ...]  # of str; two of them from `two_groups`
    cuts: tuple[float | str, ...]
    n_missing: int
    n_between: int
    numbers: pd.Series | None = None

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of narratives in each group."""
        return tuple(np.bincount(self.levels, minlength=len(self.names)).tolist())

    @property
    def tested(self) -> pd.Series:
        """What a test takes: a trend's `numbers`, or else the `levels`."""
        return self.levels if self.numbers is None else self.numbers


def make_groups(
    narratives: pd.DataFrame,
    column: str,
    low: Cut = None,
    high: Cut = None,
    *,
    trend: bool = False,
    as_groups: bool = False,
) -> Groups:
    """As `two_groups`, but without cuts each value of a column of text is a group.

    `as_groups` does the same for numbers, and `trend` keeps them as they are.
    """
    cut = low is not None or high is not None
    if trend and as_groups:
        raise OptionError("trend", f"and {option('as_groups')} exclude each other. Give one.")
    if cut and (trend or as_groups):
        leave = f"Leave out {option('low')} and {option('high')}."
        raise OptionError("trend" if trend else "as_groups", f"uses every value. {leave}")
    values = label_values(narratives, column).dropna()
    numeric, n_missing = pd.api.types.is_numeric_dtype(values), len(narratives) - len(values)
    if trend and values.nunique() > 1:
        return _trend(values, n_missing)
    if cut or values.nunique() < 3 or (numeric and not as_groups):
        return two_groups(narratives, column, low, high)
    values = values.astype(float if numeric else str)
    present = sorted(values.unique().tolist()) if numeric else _alphabetical(values)
    names = tuple(map(_written, present))
    _refuse_as_groups(list(names), str(values.name), as_groups)
    levels = values.map({value: k for k, value in enumerate(present)}).astype(np.int64)
    return Groups(str(values.name), levels, names, tuple(present), n_missing, 0)


def halves(numbers: np.ndarray) -> np.ndarray:
    """Whether each number is in the upper half. Equal numbers stay together."""
    return pd.Series(numbers).rank().to_numpy() > (len(numbers) + 1) / 2


def _trend(values: pd.Series, n_missing: int) -> Groups:
    numbers = pd.to_numeric(values, errors="coerce").astype(float)
    if len(words := values[~np.isfinite(numbers)].astype(str)):
        raise OptionError(
            "trend",
            f"needs numbers, but the column {values.name!r} holds "
            f"{_listed(_alphabetical(words), 8)}. Correct or empty those cells, and fit again.",
        )
    upper = pd.Series(halves(numbers.to_numpy()), numbers.index)
    cuts = float(numbers[~upper].max()), float(numbers[upper].min())
    names = _side(numbers, cuts[0], "at most"), _side(numbers, cuts[1], "at least")
    return Groups(str(values.name), upper.astype(np.int64), names, cuts, n_missing, 0, numbers)


def _refuse_as_groups(names: list[str], column: str, asked: bool) -> None:
    """A slip of the keyboard must not become a group."""
    two = f"name the two to compare with {option('low')} and {option('high')}"
    folded = pd.Series([" ".join(name.casefold().split()) for name in names], names)
    words = folded.index[pd.to_numeric(folded, errors="coerce").isna()].tolist()
    if 0 < len(words) < len(names) / 2 and not asked:
        raise InputError(
            f"The column {column!r} holds text among its numbers: {_listed(words, 8)}. Correct or "
            f"empty those cells and fit again, or make each value a group with "
            f"{option('as_groups')}, or {two}."
        )
    if len(names) > MOST_GROUPS:
        raise InputError(
            f"The column {column!r} has {len(names):,} values ({_listed(names, 8)}), and at most "
            f"{MOST_GROUPS} groups can be compared. Choose another column, or "
            + (f"{two}." if words else f"test its {option('trend')}.")
        )
    if len(twins := folded.index[folded.duplicated(keep=False)].tolist()):
        raise InputError(
            f"The column {column!r} has values that differ only in letter case or spacing: "
            f"{_listed(twins, 8)}. Spell each group one way and fit again, or {two}."
        )


def two_groups(narratives: pd.DataFrame, column: str, low: Cut = None, high: Cut = None) -> Groups:
    """Split `Corpus.narratives` by a column.

    A column of two values needs no cuts: the smaller, or the first in the alphabet, is low. Other
    numbers are cut at `low` and `high`, both inclusive and by default the quartiles. For a column
    of text, `low` and `high` name the two values to compare.

    Raises:
        InputError: The column is unknown or has one value, or the cuts do not give two groups.
    """
    values = label_values(narratives, column).dropna()
    column = str(values.name)
    if values.nunique() < 2:
        raise InputError(
            f"The column {column!r} has only one value, {_written(values.iloc[0])}, so it gives "
            "one group. Choose a column with at least two."
        )
    cuts: tuple[float | str, float | str]
    if pd.api.types.is_numeric_dtype(values):
        values = values.astype(float)
        cuts = _numeric_cuts(values, column, low, high)
        sides = values <= cuts[0], values >= cuts[1]
        names = _side(values, cuts[0], "at most"), _side(values, cuts[1], "at least")
    else:
        values = values.astype(str)
        cuts = names = _two_values(values, column, low, high)
        sides = values == cuts[0], values == cuts[1]
    levels = sides[1][sides[0] | sides[1]].astype(np.int64)
    return Groups(
        column, levels, names, cuts, len(narratives) - len(values), len(values) - len(levels)
    )


def _numeric_cuts(values: pd.Series, column: str, low: Cut, high: Cut) -> tuple[float, float]:
    least, most = values.min(), values.max()
    defaults = (least, most) if values.nunique() == 2 else values.quantile([0.25, 0.75])
    lower, upper = (
        float(default) if given is None else _number(given, parameter, column)
        for given, default, parameter in zip((low, high), defaults, ("low", "high"), strict=True)
    )
    span = f"Its values go from {_written(least)} to {_written(most)}"
    if lower >= upper and low is None and high is None:
        raise InputError(
            f"Both quartiles of {column!r} are {_written(lower)}, so they do not part two groups. "
            f"{span}: choose the cuts with {option('low')} and {option('high')}.",
            parameter="low",
        )
    if lower >= upper:
        unsaid = " (its default)"
        raise InputError(
            f"The groups of {column!r} overlap: {option('low')} is "
            f"{_written(lower)}{unsaid * (low is None)} and {option('high')} is "
            f"{_written(upper)}{unsaid * (high is None)}. Both cuts are inclusive, so "
            f"{option('low')} must be below {option('high')}. {span}.",
            parameter="low",
        )
    if lower < least or upper > most:
        parameter, side, cut = ("low", "most", lower) if lower < least else ("high", "least", upper)
        raise InputError(
            f"No narrative has {column!r} at {side} {_written(cut)}. "
            f"{span}: change {option(parameter)}.",
            parameter=parameter,
        )
    return lower, upper


def _number(given: float | str, parameter: str, column: str) -> float:
    try:
        number = float(given)
    except (TypeError, ValueError):
        number = np.nan
    if not np.isfinite(number):
        raise OptionError(parameter, f"is {given!r}, but {column!r} holds numbers. Give a number.")
    return number


def _two_values(values: pd.Series, column: str, low: Cut, high: Cut) -> tuple[str, str]:
    present = _alphabetical(values)
    given = [None if cut is None else _written(cut) for cut in (low, high)]
    _refuse_cuts_of_text(present, column, given)
    for parameter, value in zip(("low", "high"), given, strict=True):
        if value is not None and value not in present:
            raise OptionError(
                parameter,
                f"is {value!r}, but the column {column!r} holds text, and its values are "
                f"{_listed(present, 8)}. Give one of them.",
            )
    if None in given and len(present) > 2:
        raise InputError(
            f"The column {column!r} holds text with {len(present):,} values "
            f"({_listed(present, 8)}). Name the two to compare with {option('low')} and "
            f"{option('high')}, or choose a column of two values or of numbers.",
            parameter="low",
        )
    others = iter(value for value in present if value not in given)
    first, second = (next(others) if value is None else value for value in given)
    if first == second:
        raise OptionError(
            "low", f"and {option('high')} are both {first!r}. Name two values of {column!r}."
        )
    return first, second


def _refuse_cuts_of_text(present: list[str], column: str, given: list[str | None]) -> None:
    """A stray word makes a column text, and "at most 50" must not then become "just 50"."""
    numbers, cuts = (pd.to_numeric(pd.Series(each), errors="coerce") for each in (present, given))
    words = [value for value, number in zip(present, numbers, strict=True) if pd.isna(number)]
    beyond = (numbers < cuts.min()) | (numbers > cuts.max())
    if words and cuts.notna().all() and beyond.any():
        raise InputError(
            f"The column {column!r} cannot be cut, since it holds text among its numbers: "
            f"{_listed(words, 8)}. Correct or empty those cells, and fit again."
        )


def _alphabetical(values: pd.Series) -> list[str]:
    return sorted(values.unique(), key=lambda value: (value.casefold(), value))


def _side(values: pd.Series, cut: float, words: str) -> str:
    """A group in words. One that is a single value, the cut itself, is called by it."""
    end = values.min() if words == "at most" else values.max()
    return _written(cut) if cut == end else f"{words} {_written(cut)}"


def _written(value: object) -> str:
    return f"{value:.10g}" if isinstance(value, float | np.floating) else str(value)


def _listed(names: list[str], most: int) -> str:
    return ", ".join(map(repr, names[:most])) + ", ..." * (len(names) > most)
