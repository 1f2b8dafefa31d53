"""A fit as one more coder: its rows for a blind sheet, and its code for each row of a table."""

import warnings

import numpy as np
import pandas as pd

from narratives.data.codes import code_key
from narratives.errors import InputError, Notice
from narratives.messages import option, some
from narratives.patterns.results import Results

_SAME_TEXT = 0.9  # of the rows; a spreadsheet or a coder may have changed a few


def numbered(rows: pd.DataFrame) -> pd.DataFrame:
    """With `row`, which counts from 1 in each narrative."""
    return rows.assign(row=rows.groupby("id").cumcount() + 1)


def fit_rows(results: Results) -> list[pd.DataFrame]:
    """The fit's utterances, if it has them, and the rows of its input.

    Each has `id, row, speaker, text`, the `pattern` (-1 for none), and whether it is `judged`.
    """
    tokens, segments = results.original.tokens, results.corpus.segments.reset_index(drop=True)
    patterns = np.append(results.shown_as, -1)[tokens["pattern"].to_numpy()]
    judged = np.full(len(tokens), True) if results.coding is None else ~results.coding.given
    places = tokens["segment"].to_numpy()
    own = pd.DataFrame({"pattern": patterns, "judged": judged, "place": places})
    votes = own.value_counts().reset_index().drop_duplicates("place").set_index("place")
    whole = segments[["id", "speaker", "text"]].assign(
        pattern=votes["pattern"].reindex(segments.index, fill_value=-1),
        judged=votes["judged"].reindex(segments.index, fill_value=False),
    )
    if not results.tokenizer.kind.quotable:
        return [numbered(whole)]
    spoken = own.assign(
        id=tokens["id"].to_numpy(),
        speaker=segments["speaker"].to_numpy()[places],
        text=tokens["text"].to_numpy(),
    )
    return [numbered(spoken), numbered(whole)]


def fit_codes(results: Results, keys: pd.DataFrame, codes: pd.Series) -> pd.DataFrame:
    """The coder's `codes` and the fit's as two columns, in the terms of its codebook."""
    rows = _matched(results, keys)
    patterns = np.where(rows["judged"], rows["pattern"], -1)
    shared = (patterns >= 0) & (codes != "").to_numpy()
    if results.coding is not None:
        if (codes != "").any() and not shared.any():
            raise InputError(
                "The fit was given the codes of all these rows, so they say nothing of the "
                "inferred ones. Draw a sheet of inferred rows with `narratives sample`."
            )
        if n := np.sum(~rows["judged"] & (codes != "").to_numpy()):
            _say(f"Only inferred codes are judged: {n:,} rows whose code was given are left out.")
    names = np.array([*results.names, ""], object)
    if results.model is None:  # A coder may use the names from before a codebook merged them.
        renamed = dict(zip(map(code_key, results.original.names), results.shown_as, strict=True))
        renamed = {key: n for key, n in renamed.items() if key not in map(code_key, names)}
        codes = codes.map(lambda c: names[renamed[code_key(c)]] if code_key(c) in renamed else c)
    theirs = names[patterns]
    named = codes[shared].map(code_key).isin([*map(code_key, results.names)])
    if results.model is not None and shared.any() and named.mean() < 0.5:
        theirs[:] = ""
        theirs[shared] = _nearest(patterns[shared], codes[shared], keys["id"][shared])
    return pd.DataFrame({codes.name: codes.where(rows["judged"].to_numpy(), ""), "the fit": theirs})


def _matched(results: Results, keys: pd.DataFrame) -> pd.DataFrame:
    """The fit's row for each of the table's: by its number, its order or its words."""
    if "id" not in keys:
        raise InputError(
            f"The table has no id column to match it to the fit. Give {option('id_column')}."
        )
    if unknown := keys["id"][~keys["id"].isin(results.corpus.narratives.index)].unique().tolist():
        raise InputError(f"The fit has no narrative called {some(map(repr, unknown))}.")
    keys = _with_words(keys) if "text" in keys and results.has_text else keys
    for rows in map(_with_words, fit_rows(results)):
        rows = rows[rows["id"].isin(keys["id"])]
        tries = [(keys, ["id", "row"])] if "row" in keys else []
        tries += [(numbered(keys), ["id", "row"])] * (len(rows) == len(keys))
        tries += [(keys, ["id", "words", "repeat"])] * ("words" in keys)
        for own, columns in tries:
            found = own[columns].merge(rows, "left", on=columns)
            alike = "words" not in keys or np.mean(found["words"] == keys["words"]) >= _SAME_TEXT
            if alike and found["pattern"].notna().all():
                return found
    raise InputError(
        "The table's rows are not the fit's. Use the table that was fitted, or a sheet from "
        "`narratives sample` with its columns id, row and text as they were."
    )


def _with_words(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(words=["".join(filter(str.isalnum, text)) for text in rows["text"]])
    return rows.assign(repeat=rows.groupby(["id", "words"]).cumcount())


def _nearest(patterns: np.ndarray, codes: pd.Series, ids: pd.Series) -> np.ndarray:
    """For each row, the commonest code of its pattern in the other narratives."""
    numbers, owners = pd.factorize(codes.map(code_key))[0], pd.factorize(ids)[0]
    if owners.max() < 1:
        raise InputError("To match a model's patterns to codes, code at least two narratives.")
    names = codes.groupby(numbers).first().to_numpy(object)
    counts = np.zeros((owners.max() + 1, patterns.max() + 1, len(names)))
    np.add.at(counts, (owners, patterns, numbers), 1)
    others = counts.sum(axis=0) - counts
    others += others.sum(axis=1, keepdims=True) / (2 * len(codes))  # Ties go to the commoner code.
    pairs = [f"{p} = {names[counts[:, p].sum(axis=0).argmax()]!r}" for p in np.unique(patterns)]
    _say(
        "The fit's patterns are not named after these codes. So in each narrative, a pattern "
        f"stands for the code that it most often has in the others: {some(pairs, 30)}."
    )
    return names[others.argmax(axis=2)[owners, patterns]]


def _say(message: str) -> None:
    warnings.warn(message, Notice, stacklevel=5)
