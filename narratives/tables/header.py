"""Find the header among a table's first rows, and the rows below it that only explain it."""

import re
from collections.abc import Collection, Sequence
from itertools import islice

from narratives.options import ReadOptions
from narratives.tables.columns import chosen_names, header_score, plain
from narratives.tables.numerals import numbers_among
from narratives.tables.qualtrics import are_import_ids, are_questions

HEADER_WITHIN = 30  # rows that are not empty
_UNIT = re.compile(
    r"\(\D{1,12}\)|\[\D{1,12}\]|[%°-]|[mµun]?s|m?sec(ond)?s?|min(ute)?s?|(h+:)?m+:ss"
    r"|px|pixels?|[mc]m|deg(rees)?|years|points",
    re.IGNORECASE,
)


def find_header(
    rows: Sequence[Sequence[str]], options: ReadOptions, expected: Collection[str] = ()
) -> tuple[int, int]:
    """The place and the score of the first row that names the most known or `expected` columns."""
    filled = ((place, row) for place, row in enumerate(rows) if "".join(row).strip())
    top = list(islice(filled, HEADER_WITHIN))
    if not top:
        return 0, 0
    widths = [sum(bool(cell.strip()) for cell in row) for _, row in top]
    # A lone "Transcript" above rows that all have several cells is a title, not a header.
    scores = [
        0
        if widths[n] == 1 < min(widths[n + 1 :], default=0)
        else header_score(row, options, expected)
        for n, (_, row) in enumerate(top)
    ]
    if not max(scores):
        return top[_first_wide([row for _, row in top], widths)][0], 0
    best = scores.index(max(scores))
    if best and are_questions(top[best - 1][1], top[best][1]):
        above, below = ({*map(plain, top[n][1])} & chosen_names(options) for n in (best - 1, best))
        best -= len(above) > len(below)
    elif scores[best : best + 2] == [scores[best]] * 2 and widths[best + 1] > widths[best]:
        # Under a row of group names, "id" is merged over both rows and so stands in both.
        pairs = zip(top[best][1], top[best + 1][1], strict=False)
        same = [upper for upper, lower in pairs if upper == lower]
        best += header_score(same, options, expected) == scores[best]
    return top[best][0], max(scores)


def explaining_rows(header: Sequence[str], below: Sequence[Sequence[str]]) -> tuple[int, bool]:
    """How many of the rows below the header belong to it, and whether that is certain."""
    for place, row in enumerate(below[:2]):
        if are_import_ids(row):
            return place + 1, True
    if below and are_questions(header, below[0]):
        return 1, True
    if len(below) > 1:
        filled = [cell.strip() for cell in below[0] if cell.strip()]
        heads_numbers = any(
            unit.strip() and numbers_among([cell.strip()])
            for unit, cell in zip(below[0], below[1], strict=False)
        )
        if heads_numbers and all(map(_UNIT.fullmatch, filled)):
            return 1, False
    return 0, True


def _first_wide(rows: list[Sequence[str]], widths: list[int]) -> int:
    """The first of the widest rows, or the row above it if only the row numbers lack a heading."""
    best = widths.index(max(widths))
    above = rows[best - 1]
    return best - (best > 0 and 1 < widths[best - 1] == widths[best] - 1 and not above[0].strip())
