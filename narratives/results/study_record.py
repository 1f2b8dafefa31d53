"""What `study.json` holds: the tokens and their patterns as they were found, and the codebook."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ihmm import InfiniteHMM
from narratives.coding.record import Coding
from narratives.data.corpus import Corpus
from narratives.errors import DamagedFileError
from narratives.patterns.editing import regrouped
from narratives.patterns.given import assignment_of_codes
from narratives.patterns.regrouping import is_unchanged
from narratives.patterns.results import Results
from narratives.storage.columns import from_columns, to_columns
from narratives.storage.records import reading_record, write_record
from narratives.tokens import Tokenizer
from narratives.tokens.kind import in_sequences
from narratives.tokens.offsets import with_offsets


def write_results(results: Results, path: Path) -> None:
    record = {name: getattr(results, name) for name in ("detail", "software", "names", "learnt")}
    record["tokens"] = to_columns(results.original.tokens)
    if results.model is not None:
        record["shares"] = results.model.state_shares_.tolist()  # to know its model by
    if coding := results.original.coding:
        record["coding"] = coding.to_record()
    if results.edit:
        record |= {"first_names": results.original.names, "shown_as": results.shown_as.tolist()}
    as_ever = results.model is not None and is_unchanged(results.shown_as)
    write_record(path, "study", record, 1 if as_ever else 2)


def read_results(
    path: Path, model: InfiniteHMM | None, corpus: Corpus, tokenizer: Tokenizer
) -> Results:
    """The results, if the record belongs with the other three."""
    with reading_record(path, "study") as record:
        tokens, names = from_columns(record["tokens"]), list(record["names"])
        first_names = list(record.get("first_names", names))
        shown_as = np.array(record.get("shown_as", range(len(names))), np.int64)
        if len(shown_as) != len(first_names) or {*shown_as} - {-1} != {*range(len(names))}:
            raise ValueError("the codebook does not fit the names")
        if not _belongs(record, tokens, len(first_names), model, corpus):
            raise mixed_files(path.parent)
        coding = Coding.from_record(record["coding"]) if "coding" in record else None
        codes = None if model else assignment_of_codes(tokens, len(first_names), coding)
        results = Results(
            model,
            corpus,
            tokenizer,
            with_offsets(tokens, corpus),
            first_names,
            record["detail"],
            record["software"],
            learnt=record.get("learnt"),
            assignment=codes,  # type: ignore[arg-type]
            coding=coding,
        )
        return regrouped(results, shown_as, names) if "shown_as" in record else results


def mixed_files(folder: Path) -> DamagedFileError:
    return DamagedFileError(folder, "holds files that are not all from one fit. Fit again.")


def _belongs(
    record: dict[str, Any], tokens: pd.DataFrame, n: int, model: InfiniteHMM | None, corpus: Corpus
) -> bool:
    if model is None:
        owners = corpus.segments["id"].reindex(tokens["segment"])
        return "source" in tokens and owners.tolist() == tokens["id"].tolist()
    steps = in_sequences(tokens["token"].tolist(), tokens, corpus.narratives.index)
    fitted, shares = model.sequences_, model.state_shares_.tolist()
    # Steps that were made with what was learnt are not the tokens themselves.
    same = [*map(len, steps)] == [*map(len, fitted)] if record.get("learnt") else steps == fitted
    return same and record.get("shares", shares) == shares and n == model.n_states_
