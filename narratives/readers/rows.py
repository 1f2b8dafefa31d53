"""Turn a table with a row for each narrative, utterance, token or concept into a corpus."""

from dataclasses import replace

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus
from narratives.data.segments import are_tokens, segment_frame
from narratives.messages import option
from narratives.readers.audited import is_audited, split_audited
from narratives.readers.order import is_order, spoken_order
from narratives.readers.roles import find_ids, find_roles, label_name, offer_speaker
from narratives.readers.times import read_times
from narratives.tables.cells import NO, YES
from narratives.tables.columns import TOKEN_NAMES, plain
from narratives.tables.context import Context
from narratives.tables.missing import MISSING, blanked
from narratives.tables.numbers import to_label
from narratives.tables.redcap import rows_with
from narratives.tables.table import Table

_YES, _NO = (*YES, "x", "negated"), (*NO, "", "na", "affirmed")


def to_corpus(table: Table, name: str, context: Context) -> tuple[Corpus, bool]:
    """The narratives in a table, and whether their ids are merely row numbers."""
    further: dict[str, np.ndarray] = {}
    if is_audited(table.cells) and not (context.options.text_column or context.codes):
        table, further = split_audited(table)
    roles = find_roles(table, context)
    found = dict(roles.columns)
    offer_speaker(table, found, context)
    table = _less_missing(table, roles.id, found, context)
    words = found.get("concept") or found.get("text")
    if words and not context.codes:
        table = rows_with(table, words, context)
    cells = table.cells
    ids = find_ids(table, roles, name, context)
    numbered = ids is None
    if ids is None:
        prefix = f"{name}-" if context.in_folder else ""
        ids = pd.Series([f"{prefix}{n + 1}" for n in range(len(cells))], cells.index, dtype=object)
    codes, names = pd.factorize(ids)
    if "position" in found and "concept" not in found:
        positions = cells[found["position"]]
        if not is_order(positions) or not _first_values(positions, codes)[1].any():
            del found["position"]

    segments = _segments(table, found, ids, codes, context)
    for column_name, values in further.items():
        segments[column_name] = pd.Series(values, dtype=str)
    narratives = pd.DataFrame(index=pd.Index(names, name="id", dtype=str))
    for role in ("case", "speaker"):
        if role not in found:
            narratives[role] = pd.Series("", narratives.index, dtype=str)
            continue
        column = cells[found[role]]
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

    if words and not context.codes:
        _note_doubts(table, found, codes, narratives.index, context)
        said = _said(table, words, codes)
    else:  # Every row is a step, with or without words.
        said = np.ones(len(codes), bool)
    order = spoken_order(table, found, codes, said, segments["start"].to_numpy(), context)
    return Corpus(narratives, segments.iloc[order[said[order]]]), numbered


def _less_missing(table: Table, ids: list[str], found: dict[str, str], context: Context) -> Table:
    """The table with the user's missing values blank, but for ids and single spoken words."""
    if not context.options.missing_values:
        return table
    spared = [*ids, found.get("concept")]
    if "text" in found and _has_tokens(table.cells[found["text"]]):
        spared.append(found["text"])
    columns = {
        name: blanked(cells, context, counts_too=name not in found.values())
        for name, cells in table.cells.items()
        if name not in spared
    }
    return replace(table, cells=table.cells.assign(**columns))


def _has_tokens(texts: pd.Series, ids_repeat: bool = True) -> bool:
    return plain(str(texts.name)) in TOKEN_NAMES or (ids_repeat and are_tokens(texts.tolist()))


def _said(table: Table, column: str, codes: np.ndarray) -> np.ndarray:
    """Which rows hold speech. Text that is merged over rows of one narrative was said once."""
    copies = table.cells.index.isin(table.copies.get(column, []))
    return (table.cells[column].to_numpy() != "") & ~(copies & (np.diff(codes, prepend=-1) == 0))


def _segments(
    table: Table, found: dict[str, str], ids: pd.Series, codes: np.ndarray, context: Context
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
    # In our own table, a concept from a timed utterance lasts as long as the utterance.
    words = None if is_audited(cells) else found.get("concept") or found.get("text")
    columns |= read_times(table, found, codes, words, context)
    tokens = not (context.codes or "concept" in found) and _has_tokens(
        cells[found["text"]], codes.max() + 1 < len(ids)
    )
    if tokens and any(broken := ["\n" in text for text in columns["text"]]):
        raise table.error(
            cells.index[broken.index(True)],
            'a token runs over several lines, as after a stray ". Delete the quote, or write """".',
        )
    return segment_frame(len(cells), id=ids.to_numpy(), ends_sentence=not tokens, **columns)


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
