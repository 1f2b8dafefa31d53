"""A fit with its corpus, and the folder that holds them."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import ihmm
from narratives.comparison.transitions import PERMUTATIONS, Comparison, compare_groups
from narratives.data.corpus import Corpus
from narratives.data.groups import Cut
from narratives.errors import InputError
from narratives.messages import option
from narratives.patterns.model import sequences_of
from narratives.patterns.refusals import refusals_as_input_errors
from narratives.patterns.results import Results
from narratives.plots.gallery import Plots
from narratives.plots.style import check_format
from narratives.report.page import REPORT
from narratives.report.patterns import study_card
from narratives.results.outputs import read_comparisons, write_outputs
from narratives.storage.columns import from_columns, to_columns
from narratives.storage.files import File
from narratives.storage.folder import check_folder, writing
from narratives.storage.records import reading_record, write_record
from narratives.storage.spreadsheets import write_csv
from narratives.tokens import Tokenizer

MODEL, CHECKPOINT = "model.nc", "checkpoint.nc"
TRANSCRIPTS = "simulated.csv"  # The demo's input, which outlives any one fit of it.
TABLES = ("patterns", "transitions", "tokens")
_RECORDS = ("corpus.json", "tokenizer.json", "study.json")
FILES = (MODEL, REPORT, *_RECORDS, *(f"{table}.csv" for table in TABLES))


@dataclass(eq=False, repr=False)
class Study(Results):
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
        software: The versions that made the fit.
        comparisons: What `compare` found, by column.
    """

    comparisons: dict[str, Comparison] = field(default_factory=dict)

    def __repr__(self) -> str:
        return (
            f"<Study of {len(self.corpus):,} narratives: {len(self.names)} patterns in "
            f"{len(self.tokens):,} {self.tokenizer.tokens}>"
        )

    def _repr_html_(self) -> str:
        return study_card(self)

    @property
    def plot(self) -> Plots:
        """The figures, such as `study.plot.transitions()`."""
        return Plots(self)

    def compare(
        self,
        by: str,
        *,
        low: Cut = None,
        high: Cut = None,
        permutations: int = PERMUTATIONS,
        seed: int = 0,
    ) -> Comparison:
        """Test which transitions differ between two groups. `save` keeps the latest for a column.

        Args:
            by: A column of two values, or a numeric one.
            low: The low group is at most this; by default the lower quartile. For text, a value.
            high: The high group is at least this; by default the upper quartile. For text, a value.
            permutations: How often the labels are permuted.
            seed: The same seed gives the same result.
        """
        comparison = compare_groups(self, by, low, high, permutations, seed)
        self.comparisons[comparison.groups.column] = comparison
        return comparison

    def rename(self, names: Mapping[int | str, str]) -> Self:
        """Give patterns new names, by number or by present name. `save` keeps them."""
        new = {self.number(pattern): name for pattern, name in names.items()}
        for pattern, name in new.items():
            if not isinstance(name, str) or not name.strip():
                raise InputError(f"The name for pattern {pattern} is {name!r}. Give some text.")
        self.names = [new.get(k, name).strip() for k, name in enumerate(self.names)]
        self.comparisons = {by: c.named(self.names) for by, c in self.comparisons.items()}
        return self

    def save(self, folder: File, *, figures: str | None = None) -> None:
        """Write the study, its tables and its report. An older fit in the folder is replaced.

        `figures` is "pdf", "svg" or "png", to write the report's figures as files too.
        """
        check_format(figures)
        older = check_folder(Path(folder), "fit", FILES)
        with writing(Path(folder), "fit", afresh=True) as staged:
            if TRANSCRIPTS in older:
                shutil.copy2(Path(folder, TRANSCRIPTS), staged)
            with refusals_as_input_errors():
                self.model.save(staged / MODEL)
            self.corpus.save(staged / "corpus.json")
            self.tokenizer.save(staged / "tokenizer.json")
            record = {"detail": self.detail, "software": self.software, "names": self.names}
            write_record(
                staged / "study.json", "study", record | {"tokens": to_columns(self.tokens)}
            )
            for table in TABLES:
                write_csv(getattr(self, table), staged / f"{table}.csv")
            write_outputs(staged, self, self.comparisons, figures, older)

    @classmethod
    def load(cls, folder: File) -> Self:
        """Read a folder that `fit` or `save` wrote."""
        folder = Path(folder)
        if not (folder / "study.json").is_file():
            unfinished = (folder / CHECKPOINT).is_file()
            raise InputError(
                f"The fit in {folder} is not finished. Repeat its command with "
                f"{option('resume', True)}."
                if unfinished
                else f"{folder} holds no fit. Give the folder that `narratives fit "
                f"{option('out')}` wrote."
            )
        with refusals_as_input_errors():
            model = ihmm.load(folder / MODEL)
        corpus = Corpus.load(folder / "corpus.json")
        tokenizer = Tokenizer.load(folder / "tokenizer.json")
        comparisons = read_comparisons(folder)
        with reading_record(folder / "study.json", "study") as record:
            tokens, names = from_columns(record["tokens"]), list(record["names"])
            same = model.sequences_ == sequences_of(tokens, corpus.narratives.index)
            same &= all(len(c.table) == len(names) ** 2 for c in comparisons.values())
            if not same or len(names) != model.n_states_:
                raise InputError(f"The files in {folder} are not all from one fit. Fit again.")
            settings = record["detail"], record["software"]
            return cls(model, corpus, tokenizer, tokens, names, *settings, comparisons)
