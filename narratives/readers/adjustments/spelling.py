"""Treat "Doctor" and "doctor" as one name."""

import pandas as pd

from narratives.data.codes import code_key
from narratives.data.corpus import Corpus
from narratives.tables.context import Context


def unify(corpus: Corpus, context: Context) -> Corpus:
    """Give each speaker, case, unit and text label one spelling. Ids are only reported."""
    narratives, segments = corpus.narratives.copy(), corpus.segments.copy()
    speakers = pd.concat([narratives["speaker"], segments["speaker"]], ignore_index=True)
    speakers = one_spelling(speakers, context)
    narratives["speaker"] = speakers.array[: len(narratives)]
    segments["speaker"] = speakers.array[len(narratives) :]
    segments["unit"] = one_spelling(segments["unit"], context)
    for name, column in narratives.items():
        if column.dtype.kind == "O":
            narratives[name] = one_spelling(column, context)
    context.note(
        "Ids that differ only in letter case are different narratives: {some}.",
        narratives.index[narratives.index.str.casefold().duplicated(keep=False)],
    )
    return Corpus(narratives, segments)


def one_spelling(values: pd.Series, context: Context) -> pd.Series:
    """Replace values that differ only in letter case, spacing or a full stop by the commonest."""
    commonest: dict[str, str] = {}
    changes = {}
    for value in values.value_counts(sort=False).sort_values(ascending=False, kind="stable").index:
        usual = commonest.setdefault(code_key(value), value)
        if usual != value:
            changes[value] = usual
    context.note(
        "Values that differ only in letter case, spacing or a last full stop were taken to be the "
        "same: {some}.",
        [f"'{value}' as '{usual}'" for value, usual in changes.items()],
    )
    return values.replace(changes) if changes else values
