"""Decide what a table's rows are, and which narrative each belongs to."""

from typing import NamedTuple

import pandas as pd

from narratives.data.segments import PREFILLED
from narratives.errors import InputError
from narratives.messages import option, some
from narratives.tables.columns import (
    NAMES,
    TOKEN_NAMES,
    chosen_columns,
    column_named,
    person_column,
    plain,
)
from narratives.tables.context import Context
from narratives.tables.numbers import to_seconds
from narratives.tables.opening import read_table
from narratives.tables.redcap import layout_columns, record_column
from narratives.tables.table import NotATable, Table, column_name

_RESERVED = {*NAMES, "ends_sentence", PREFILLED} - {"rater"}


class Roles(NamedTuple):
    """The columns that make up the id, and the column for each other role that has one."""

    id: list[str]
    columns: dict[str, str]


def find_roles(table: Table, context: Context) -> Roles:
    """Match the columns of a table of narratives to their roles."""
    header, options = list(table.cells), context.options
    wanted = {
        role: chosen_columns(role, header, options) for role in ("text", "id", "case", "speaker")
    }
    coded = _code_column(table, context)
    # A column can be both the id and the case, but has no second role by its name alone.
    free = [name for name in header if not any(name in wanted[role] for role in wanted)]
    found, roles = {}, (*wanted, "concept", "negated", "unit", "start", "end", "position")
    if context.codes and coded:
        found, free = {"unit": coded}, [name for name in free if name != coded]
        roles = (*wanted, "start", "end", "position")
        roles = ("id", "case", "speaker") if context.codes.wide else roles
    for role in roles:
        if wanted.get(role):
            found[role] = wanted[role][0]
        elif (choice := getattr(options, f"{role}_column", None)) and not _in_labels(role, context):
            raise (NotATable if role == "text" else InputError)(
                f"{table.source} has no column '{choice}'. "
                f"Give {option(role + '_column')} one of {some(header, 20)}."
            )
        elif name := column_named(
            role, header if role in ("case", "speaker") else free, table.source
        ):
            found[role] = name
        if role == "concept" and not found.keys() & {"text", "concept"}:
            raise NotATable(
                f"{table.source} has no column called text, token or concept. Name the one with "
                f"the speech with {option('text_column')}; the header seems to be "
                f"{some(header, 20)}."
            )
    if wanted["text"]:
        found.pop("concept", None)
    if "concept" not in found:
        found.pop("negated", None)
    if table.cells.empty:
        raise NotATable(f"{table.source} has no rows below its header.")
    if "text" in found and not wanted["text"]:
        _check_text(table, found)
    named_id = found.pop("id", None)
    return Roles(wanted["id"] or ([named_id] if named_id else []), found)


def _code_column(table: Table, context: Context) -> str | None:
    if context.codes is None:
        return None
    header, name = list(table.cells), context.codes.name
    found = [c for c in header if c == column_name(name)] or [
        c for c in header if plain(c) == plain(name)
    ]
    if not found:
        raise NotATable(
            f"{table.source} has no column '{name}' of codes; the header seems to be "
            f"{some(header, 20)}. If each of its rows is a sequence, add {option('wide', True)}."
        )
    return found[0]


def label_name(name: str) -> str:
    """The name under which a column is kept: never one that our own tables give a meaning."""
    return f"{name}_label" if name in _RESERVED else name


def offer_speaker(table: Table, found: dict[str, str], context: Context) -> None:
    """Point out a column such as "physician" in a table that has no speaker."""
    options = context.options
    person = person_column(name for name in table.cells if name not in found.values())
    if not person or "speaker" in found or "<speaker>" in (options.name_pattern or ""):
        return
    offer = f"If '{person}' names who spoke, give {option('speaker_column', person)}"
    if options.only_speaker is not None and not context.in_folder:
        raise InputError(
            f"{table.source} has no speaker column. {offer}.", parameter="speaker_column"
        )
    context.note(
        f"There is no speaker column in {{some}}. {offer}, so that one person's narratives are not "
        "taken to be independent.",
        [table.source],
    )


def find_ids(table: Table, roles: Roles, name: str, context: Context) -> pd.Series | None:
    """The id of each row; None if each row is a narrative that has no id."""
    if not roles.id:
        if context.codes and context.codes.wide:
            return None
        if (records := _record_ids(table, context)) is not None:
            return records
        whole_file = _is_one_narrative(table, roles.columns, context)
        return pd.Series(name, index=table.cells.index, dtype=object) if whole_file else None
    for column in roles.id:
        blank = table.cells[column] == ""
        if blank.any():
            raise table.error(
                blank.idxmax(),
                f"the column '{column}' is empty, so the row belongs to no narrative. Fill it in "
                "on every row (merged cells too), delete the row, or give another "
                f"{option('id_column')}.",
            )
    parts = table.cells[roles.id]
    if len(roles.id) == 1:
        return parts[roles.id[0]]
    ids = parts[roles.id[0]].str.cat(parts[roles.id[1:]], sep="_").astype(object)
    clash = ids.duplicated() & ~parts.duplicated()
    if clash.any():
        raise table.error(
            clash.idxmax(),
            f"{option('id_column')} gives '{ids[clash].iloc[0]}' to two narratives. Add a column "
            "of ids.",
        )
    return ids


def _in_labels(role: str, context: Context) -> bool:
    """Whether the column chosen for a role is one of the table of labels."""
    options = context.options
    if role == "text" or options.labels is None:
        return False
    header = list(read_table(options.labels, Context(options)).cells)
    return bool(chosen_columns(role, header, options))


def _record_ids(table: Table, context: Context) -> pd.Series | None:
    """The ids of a REDCap export: the record, with its event and repeat if it has several texts."""
    cells, record = table.cells, record_column(table.cells)
    if not record or (cells[record] == "").any():
        return None
    if cells[record].is_unique:
        return cells[record]
    parts = [cells[name] for name in layout_columns(cells) if cells[name].nunique() > 1]
    joined = ["_".join(filter(None, row)) for row in zip(cells[record], *parts, strict=True)]
    ids = pd.Series(joined, cells.index, dtype=object)
    if not ids.is_unique:
        return None
    context.note(
        "Records with text in several events or repeats have a narrative for each: {some}. To "
        f"join them, give {option('id_column', record)}.",
        ids[cells[record].duplicated(keep=False)],
    )
    return ids


def _check_text(table: Table, found: dict[str, str]) -> None:
    """Refuse a column that has the name of a role but not its content."""
    top = table.cells.head(1000)
    words = {name: len(" ".join(column).split()) / len(top) for name, column in top.items()}
    text = found["text"]
    if "concept" in found:
        if "negated" not in found and words[text] > 6:
            raise InputError(
                f"{table.source} has both running text and a concept column. Give "
                f"{option('text_column')} {text} to read the text, or delete that column to read "
                "the concepts.",
                parameter="text_column",
            )
        return
    longest = max(words, key=words.__getitem__)
    if plain(text) not in ("text", *TOKEN_NAMES) and words[text] <= 2 < words[longest]:
        raise InputError(
            f"{table.source}: the speech may be in the column '{text}' or in '{longest}'. Choose "
            f"with {option('text_column')}.",
            parameter="text_column",
        )


def _is_one_narrative(table: Table, found: dict[str, str], context: Context) -> bool:
    """Whether a table with no ids is one narrative, rather than one a row."""
    cells = table.cells
    cases = cells[found["case"]].nunique() if "case" in found else 0
    tokens = "concept" in found or plain(found.get("text", "")) in TOKEN_NAMES
    pieces = tokens or bool(found.keys() & {"start", "end", "unit"})
    if "start" in found:
        starts = pd.Series(to_seconds(table, cells[found["start"]], context)).dropna()
        continuous = starts.is_monotonic_increasing
    else:
        continuous = context.in_folder
    if cases <= 1 and continuous and (pieces or context.in_folder):
        context.note(
            "With no id column, each of these tables ({n}) is read as one narrative: {some}. "
            f"If they hold several, give {option('id_column')}.",
            [table.source],
        )
        return True
    if pieces:
        raise InputError(
            f"{table.source} has rows that are parts of narratives, and no id column to say which "
            f"belong together. Give {option('id_column')} one of {some(cells, 20)}, or two as in "
            "speaker+case.",
            parameter="id_column",
        )
    keys = [found[role] for role in ("speaker", "case") if role in found]
    distinct = "case" in found and not cells.duplicated(keys).any()
    if not distinct and cells.shape[1] > 1:
        context.note(
            "With no id column, each row of {some} is read as a whole narrative. If rows "
            f"belong together, give {option('id_column')}, as in "
            f"{option('id_column', 'speaker+case')}.",
            [table.source],
        )
    return False
