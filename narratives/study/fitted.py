"""A fit with its corpus, and the folder that holds them."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd

import ihmm
from narratives.corpus import Corpus
from narratives.errors import InputError
from narratives.patterns.fitting import refusals_as_input_errors, sequences_of
from narratives.patterns.tables import pattern_table, transition_table
from narratives.records import from_columns, reading_record, to_columns, write_record
from narratives.spreadsheets import write_csv
from narratives.study.folder import check_folder, writing
from narratives.study.inputs import File
from narratives.tokens import Tokenizer

MODEL, CHECKPOINT = "model.nc", "checkpoint.nc"
TRANSCRIPTS = "simulated.csv"  # The demo's input, which outlives any one fit of it.
TABLES = ("patterns", "transitions", "tokens")
FILES = (MODEL, "corpus.json", "tokenizer.json", "study.json", *(f"{t}.csv" for t in TABLES))


@dataclass(eq=False, repr=False)
class Study:
    """The patterns of one corpus. `fit` and `Study.load` make one.

    Attributes:
        model: The fitted `ihmm.InfiniteHMM`, with one sequence for each of the corpus's narratives.
        corpus: The narratives and their labels.
        tokenizer: What turned them into tokens, and reads new narratives the same way.
        tokens: One row a token: the tokenizer's columns, its most probable `pattern`, that
            pattern's `probability` in the summary, and its `support`, the share of the posterior's
            draws that put the token there.
        names: One for each pattern.
        detail: The level of detail that set the priors which were not given.
    """

    model: ihmm.InfiniteHMM
    corpus: Corpus
    tokenizer: Tokenizer
    tokens: pd.DataFrame
    names: list[str]
    detail: str

    def __repr__(self) -> str:
        return (
            f"<Study of {len(self.corpus):,} narratives: {len(self.names)} patterns in "
            f"{len(self.tokens):,} {self.tokenizer.tokens}>"
        )

    @property
    def patterns(self) -> pd.DataFrame:
        """One row a pattern, largest first; docs/files.md explains the columns."""
        return pattern_table(self.model, self.tokens, self.names)

    @property
    def transitions(self) -> pd.DataFrame:
        """One row for each ordered pair of patterns; docs/files.md explains the columns."""
        return transition_table(self.model, self.names)

    def rename(self, names: Mapping[int, str]) -> Self:
        """Give patterns new names, by number. `save` keeps them."""
        for pattern, name in names.items():
            if pattern not in range(len(self.names)):
                last = len(self.names) - 1
                raise InputError(f"There is no pattern {pattern!r}; they go from 0 to {last}.")
            if not isinstance(name, str) or not name.strip():
                raise InputError(f"The name for pattern {pattern} is {name!r}. Give some text.")
        self.names = [names.get(k, name).strip() for k, name in enumerate(self.names)]
        return self

    def save(self, folder: File) -> None:
        """Write the study and its tables. An older fit in the folder is replaced."""
        with writing(Path(folder), "fit", afresh=True) as staged, refusals_as_input_errors():
            if TRANSCRIPTS in check_folder(Path(folder), "fit", ()):
                shutil.copy2(Path(folder, TRANSCRIPTS), staged)
            self.model.save(staged / MODEL)
            self.corpus.save(staged / "corpus.json")
            self.tokenizer.save(staged / "tokenizer.json")
            record = {"detail": self.detail, "names": self.names, "tokens": to_columns(self.tokens)}
            write_record(staged / "study.json", "study", record)
            for table in TABLES:
                write_csv(getattr(self, table), staged / f"{table}.csv")

    @classmethod
    def load(cls, folder: File) -> Self:
        """Read a folder that `fit` or `save` wrote."""
        folder = Path(folder)
        if not (folder / "study.json").is_file():
            unfinished = (folder / CHECKPOINT).is_file()
            raise InputError(
                f"The fit in {folder} is not finished. Repeat its command with --resume."
                if unfinished
                else f"{folder} holds no fit. Give the folder that `narratives fit --out` wrote."
            )
        with refusals_as_input_errors():
            model = ihmm.load(folder / MODEL)
        corpus = Corpus.load(folder / "corpus.json")
        tokenizer = Tokenizer.load(folder / "tokenizer.json")
        with reading_record(folder / "study.json", "study") as record:
            tokens, names = from_columns(record["tokens"]), list(record["names"])
            same = model.sequences_ == sequences_of(tokens, corpus.narratives.index)
            if not same or len(names) != model.n_states_:
                raise InputError(f"The files in {folder} are not all from one fit. Fit again.")
            return cls(model, corpus, tokenizer, tokens, names, record["detail"])
