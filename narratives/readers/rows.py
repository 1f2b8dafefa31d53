"""Turn a table with a row for each narrative, utterance, token or concept into a corpus."""

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus
from narratives.data.segments import PREFILLED, are_tokens, segment_frame
from narratives.messages import option
from narratives.readers.audited import is_audited, split_audited
from narratives.readers.roles import find_ids, find_roles
from narratives.tables.columns import TOKEN_NAMES, label_name, plain
from narratives.tables.context import Context
from narratives.tables.numbers import MISSING, to_label, to_seconds
from narratives.tables.table import Table

_YES = ("1", "1.0", "true", "t", "yes", "y", "x", "negated", "wahr", "vrai", "verdadero")
_NO = ("", "0", "0.0", "false", "f", "no", "n", "na", "affirmed", "falsch", "faux", "falso")


def to_corpus(table: Table, name: str, context: Context) -> tuple[Corpus, bool]:
    """The narratives in a table, and whether their ids are merely row numbers."""
    prefilled = None
    if is_audited(table.cells) and not context.options.text_column:
        table, prefilled = split_audited(table)
    roles = find_roles(table, context)
    found, cells = dict(roles.columns), table.cells
    ids = find_ids(table, roles, name, context)
    numbered = ids is None
    if ids is None:
        prefix = f"{name}-" if context.in_folder else ""
        ids = pd.Series([f"{prefix}{n + 1}" for n in range(len(cells))], cells.index, dtype=object)
    codes, names = pd.factorize(ids)
    if "position" in found and not _is_order(cells[found["position"]], codes, "concept" in found):
        del found["position"]

    segments = _segments(table, found, ids, context)
    if prefilled is not None:
        segments[PREFILLED] = pd.Series(prefilled, dtype=str)
    narratives = pd.DataFrame(index=pd.Index(names, name="id", dtype=str))
    for role in ("case", "speaker"):
        column = cells[found[role]] if role in found else pd.Series("", cells.index, dtype=object)
        first, differs = _first_values(column, codes)
        if role == "case" and differs.any():
            raise _two_cases(table, ids, column, differs)
        values = first.to_numpy(copy=True)
        values[codes[differs]] = ""
        narratives[role] = pd.Series(values, narratives.index, dtype=str)
    for other in cells.columns.difference([*roles.id, *found.values()], sort=False):
        first, differs = _first_values(cells[other], codes, MISSING)
        if differs.any():
            segments[label_name(other)] = pd.Series(cells[other].to_numpy(), dtype=str)
            context.note(
                "Columns that vary within a narrative are kept with its segments, and cannot be "
                "used as labels: {some}.",
                [other],
            )
        else:
            narratives[label_name(other)] = to_label(table, first, context).to_numpy()

    _note_doubts(table, found, codes, narratives.index, context)
    order = _spoken_order(table, found, codes, segments["start"].to_numpy(), context)
    said = (cells[found.get("concept") or found["text"]] != "").to_numpy()
    return Corpus(narratives, segments.iloc[order[said[order]]]), numbered


def _segments(
    table: Table, found: dict[str, str], ids: pd.Series, context: Context
) -> pd.DataFrame:
    """One segment a row, in the order of the file."""
    cells = table.cells
    columns: dict[str, np.ndarray] = {
        role: cells[found[role]].to_numpy()
        for role in ("text", "speaker", "unit", "concept")
        if role in found
    }
    if "unit" in found:
        columns["unit"] = np.where(cells[found["unit"]].isin(MISSING), "", columns["unit"])
    if "negated" in found:
        columns["negated"] = _negated(table, cells[found["negated"]])
    for role in ("start", "end"):
        if role in found:
            per_second = 1000 if plain(found[role]).endswith("ms") else 1
            columns[role] = to_seconds(table, cells[found[role]], context) / per_second
    tokens = "concept" not in found and (
        plain(found["text"]) in TOKEN_NAMES or (not ids.is_unique and are_tokens(columns["text"]))
    )
    if tokens and any(broken := ["\n" in text for text in columns["text"]]):
        raise table.error(
            cells.index[broken.index(True)],
            'a token runs over several lines, as after a stray ". Delete the quote, or write """".',
        )
    segments = segment_frame(len(cells), id=ids.to_numpy(), ends_sentence=not tokens, **columns)
    lengths = segments["end"] - segments["start"]
    if (lengths < 0).any():
        raise table.error(cells.index[(lengths < 0).argmax()], "it ends before it starts.")
    # In our own table, a concept from a timed utterance lasts as long as the utterance.
    brief = tokens or ("concept" in found and not is_audited(cells))
    if brief and lengths.notna().any() and lengths.median() > 4:
        context.note(
            "Read as seconds, the times in {some} make a word last too long. Call the columns "
            "start_ms and end_ms if they are milliseconds, or delete them if they are not times.",
            [table.source],
        )
    return segments


def _negated(table: Table, cells: pd.Series) -> np.ndarray:
    answers = cells.str.lower()
    unknown = ~answers.isin(_YES + _NO)
    if unknown.any():
        raise table.error(
            unknown.idxmax(), f"negated is '{cells[unknown].iloc[0]}'. Write TRUE or FALSE."
        )
    return answers.isin(_YES).to_numpy()


def _first_values(
    cells: pd.Series, codes: np.ndarray, blanks: frozenset[str] = frozenset({""})
) -> tuple[pd.Series, np.ndarray]:
    """Each narrative's first value that is not blank, and a mask of the rows that contradict it."""
    given = ~cells.isin(blanks).to_numpy()
    rows = np.unique(codes, return_index=True)[1]
    narratives, places = np.unique(codes[given], return_index=True)
    rows[narratives] = np.flatnonzero(given)[places]
    values = cells.to_numpy()
    return cells.iloc[rows], given & (values != values[rows][codes])


def _two_cases(table: Table, ids: pd.Series, cases: pd.Series, differs: np.ndarray) -> Exception:
    row = cases.index[differs.argmax()]
    return table.error(
        row,
        f"the id '{ids[row]}' is used here for case '{cases[row]}' and above for another case. "
        f"Rows that share an id are one narrative: correct the id, or give {option('id_column')}, "
        f"as in {option('id_column', 'speaker+case')}.",
    )


def _is_order(cells: pd.Series, codes: np.ndarray, concepts: bool) -> bool:
    """Whether a column called position counts rows, rather than naming, say, a job."""
    counts = all(cell in MISSING or not np.isnan(_as_count(cell)) for cell in cells.unique())
    return concepts or (counts and bool(_first_values(cells, codes)[1].any()))


def _as_count(cell: str) -> float:
    """A position, which may be 2.5 for a row put between two others; NaN if it is no number."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return np.nan


def _spoken_order(
    table: Table, found: dict[str, str], codes: np.ndarray, starts: np.ndarray, context: Context
) -> np.ndarray:
    """The rows grouped by narrative, and sorted by position or time where they are out of order."""
    order = np.argsort(codes, kind="stable")
    keys = {}
    if "position" in found:
        keys["position"] = table.cells[found["position"]].map(_as_count).to_numpy(dtype=float)
    keys["start"] = starts
    said = (table.cells[found.get("concept") or found["text"]] != "").to_numpy()
    unsettled = np.ones(codes.max() + 1, dtype=bool)
    faults: dict[int, tuple[int, str]] = {}
    for role, key in keys.items():
        known = order[said[order] & ~np.isnan(key[order])]
        backwards = known[1:][(np.diff(key[known]) < 0) & (np.diff(codes[known]) == 0)]
        # A key can sort a narrative only if every row has one; positions must not repeat either.
        usable = np.ones_like(unsettled)
        usable[codes[said & np.isnan(key)]] = False
        if role == "position":
            repeated = pd.DataFrame({"code": codes[known], "key": key[known]}).duplicated()
            usable[codes[known[repeated.to_numpy()]]] = False
        for row in backwards[(unsettled & ~usable)[codes[backwards]]]:
            faults.setdefault(codes[row], (row, found[role]))
        settled = unsettled & usable
        if settled[codes[backwards]].any():
            order = order[np.lexsort((np.where(settled[codes], key, 0)[order], codes[order]))]
            context.note("Rows were out of order, and were sorted by {some}.", [found[role]])
        unsettled &= ~usable
    for code, (row, column) in faults.items():
        if unsettled[code]:
            raise table.error(
                table.cells.index[row],
                f"the rows of this narrative are not in the order of '{column}', which is blank "
                "or repeats in some of them. Give each row its own value, or put the rows in "
                "spoken order and delete that column.",
            )
    return order


def _note_doubts(
    table: Table, found: dict[str, str], codes: np.ndarray, ids: pd.Index, context: Context
) -> None:
    """Report what suggests that a table with a row for each narrative was misunderstood."""
    if found.keys() & {"concept", "start", "position"}:
        return
    repeated = np.bincount(codes) > 1
    if repeated.mean() <= 0.5:
        context.note(
            "Most ids have one row, but some ({n}) have several, which were joined into one "
            "narrative each: {some}. Change the ids if they are different narratives.",
            ids[repeated],
        )
    if "unit" in found and not repeated.any():
        context.note(
            "The column unit in {some} is read as the thought unit of each whole narrative. "
            "Rename it if it is a label.",
            [table.source],
        )
