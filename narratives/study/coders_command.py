"""What `narratives coders` and `narratives sample` do."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from narratives.agreement.sheets import MOST_CODERS, agreement_table, blind_sheet, coders_columns
from narratives.data.codes import CodeColumn
from narratives.errors import InputError, InputWarning, OptionError
from narratives.messages import option
from narratives.options import ReadOptions
from narratives.options.checks import check_whole
from narratives.options.keywords import with_keywords
from narratives.patterns.checking import fit_codes, fit_rows, numbered
from narratives.results.study import Study
from narratives.storage.files import File
from narratives.study.inputs import Source, read_source
from narratives.tables.context import Context
from narratives.tables.files import TABLES, suffix_of
from narratives.tables.opening import existing, read_sheet, read_table
from narratives.tables.table import to_table


@with_keywords
def coders(
    source: File | pd.DataFrame,
    columns: str | Sequence[str],
    *,
    fit: File | Study | None = None,
    seed: int = 0,
    reading: ReadOptions = ReadOptions(),
) -> pd.DataFrame:
    """Cohen's kappa and Krippendorff's alpha with 95% intervals, overall and for each code.

    Args:
        source: A table with a column for each coder; or TextGrid or ELAN files, with a tier each.
        columns: The coders' columns: two or more, or one with `fit`.
        fit: A fit or its folder, as the other coder. If it has inferred codes, only those count.
        seed: For the resampling behind the intervals.

    Examples:
        >>> table = pd.DataFrame({"ann": list("aabb"), "ben": list("aaba")})
        >>> coders(table, ["ann", "ben"]).loc[0, ["code", "kappa"]].tolist()
        ['all', np.float64(0.5)]
    """
    check_whole("seed", seed, 0)
    names = columns.split(",") if isinstance(columns, str) else list(map(str, columns))
    names = [name.strip() for name in names if name.strip()]
    if not (len(names) == 1 if fit is not None else 2 <= len(names) <= MOST_CODERS):
        raise OptionError(
            "columns",
            f"takes 2 to {MOST_CODERS} names parted by commas, or one with {option('fit')}.",
        )
    codes, keys = _read_codes(source, names, reading)
    if fit is not None:
        study = fit if isinstance(fit, Study) else Study.load(fit)
        codes = fit_codes(study, keys, codes.iloc[:, 0])
    return agreement_table(codes, keys.get("id"), np.random.default_rng(seed))


@with_keywords
def sample(
    source: Source | Study, size: int = 10, *, seed: int = 0, reading: ReadOptions = ReadOptions()
) -> pd.DataFrame:
    """A blind sheet for a coder: whole narratives drawn at random, with no codes and no labels.

    Args:
        source: A fit or its folder, or transcripts. Of a fit with inferred codes, only narratives
            that have some are drawn.
        size: The number of narratives.
        seed: The same seed draws the same sheet.

    Examples:
        >>> sample("examples/narratives.csv", 2).columns.tolist()
        ['id', 'row', 'text', 'code']
    """
    check_whole("size", size, 1)
    check_whole("seed", seed, 0)
    if isinstance(source, str | Path) and Path(source, "study.json").expanduser().exists():
        source = Study.load(source)
    if isinstance(source, Study):
        rows = fit_rows(source)[0]
        rows = rows[rows.groupby("id")["judged"].transform("any")]
    else:
        rows = numbered(read_source(source, reading).segments)
    return blind_sheet(rows, size, np.random.default_rng(seed))


def _read_codes(
    source: File | pd.DataFrame, names: list[str], reading: ReadOptions
) -> tuple[pd.DataFrame, pd.DataFrame]:
    context = Context(reading, expected=tuple(names))
    if isinstance(source, pd.DataFrame):
        table = read_table(source, context)
    elif suffix_of(Path(source)) in (*TABLES, ".txt"):
        table = to_table(read_sheet(existing(source), context, reading.sheet), context)
    else:
        return _read_apart(source, names, reading)
    found = coders_columns(table, names, context)
    context.warn()
    return found


def _read_apart(
    source: File, names: list[str], reading: ReadOptions
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Tiers, or the coders of a project. A step is matched by its times, or else by its words."""
    if len(set(names)) < len(names):
        raise OptionError("columns", "names one coder twice.")
    columns = {}
    for name in names:
        rows = read_source(source, reading, CodeColumn(name, infer=False)).segments
        rows = rows[rows["unit"] != ""].assign(
            span=rows[["start", "end"]].round(2).astype(str).sum(axis=1)
        )
        rows = rows.assign(key=rows["span"].where(rows["start"].notna(), rows["text"]))
        rows = rows.assign(repeat=rows.groupby(["id", "key"]).cumcount())
        columns[name] = rows.set_index(["id", "key", "repeat"])
    codes = pd.concat({name: rows["unit"] for name, rows in columns.items()}, axis=1).fillna("")
    if len(names) > 1:
        _check_cuts(codes)
    keys = codes.index.to_frame()[["id"]].assign(text=columns[names[0]]["text"])
    return codes.reset_index(drop=True), keys.reset_index(drop=True)


def _check_cuts(codes: pd.DataFrame) -> None:
    several = (codes != "").groupby("id").transform("any").sum(axis=1) > 1
    matched = ((codes != "").sum(axis=1) > 1)[several].mean()
    if not matched >= 0.5:
        raise InputError(
            "Kappa needs the coders to have coded the same stretches, and most of these differ. "
            "Give them one sheet from `narratives sample`."
        )
    if matched < 1:
        warnings.warn(
            f"The coders cut {1 - matched:.0%} of the stretches differently. Those are left out, "
            "which flatters the agreement.",
            InputWarning,
            stacklevel=5,
        )
