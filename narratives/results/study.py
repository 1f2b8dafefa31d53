"""A fit with its corpus: what `fit` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from ihmm import InfiniteHMM
from narratives.comparison.method import PERMUTATIONS, Request
from narratives.comparison.outcome import Comparison
from narratives.comparison.styles import Styles, find_styles, find_styles_again
from narratives.comparison.transitions import compare_again, compare_groups
from narratives.data.corpus import Corpus
from narratives.data.groups import Cut
from narratives.errors import InputError, OptionError
from narratives.messages import option
from narratives.patterns.codebook import read_codebook
from narratives.patterns.editing import fields_of, regrouped
from narratives.patterns.naming import automatic_names
from narratives.patterns.results import Results
from narratives.patterns.tables import token_table
from narratives.plots.gallery import Plots
from narratives.plots.style import check_format
from narratives.report.patterns import study_card
from narratives.results.sharing import write_shared
from narratives.results.study_folder import fit_folder, read_study, write_study
from narratives.storage.files import File
from narratives.tokens import Tokenizer


@dataclass(eq=False, repr=False)
class Study(Results):
    """The patterns of one corpus. `fit` and `Study.load` make one.

    Attributes:
        model: The fitted `ihmm.InfiniteHMM`, with one sequence for each of the corpus's narratives.
            None where the patterns are the researcher's own codes.
        corpus: The narratives and their labels.
        tokenizer: What turned them into tokens, and reads new narratives the same way.
        tokens: One row a token: the tokenizer's columns, its most probable `pattern`, that
            pattern's `probability` in the summary, and its `support`, the share of the posterior's
            draws that put the token there.
        names: One for each pattern.
        detail: The level of detail that set the priors which were not given.
        learnt: For utterances, the words' weights and the evidence that the fit chose.
        software: The versions that made the fit.
        coding: Where codes were inferred, the `kappas` to expect and `next_to_code`; else None.
        comparisons: What `compare` found, by column.
        found_styles: What `styles` last found, or None.

    Examples:
        >>> from narratives.study import fit
        >>> study = fit("examples/narratives.csv", chains=1, warmup=50, draws=10)
        >>> study.rename({0: "Describing"}).patterns["name"][0]
        'Describing'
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
        trend: bool = False,
        as_groups: bool = False,
        permutations: int = PERMUTATIONS,
        seed: int = 0,
    ) -> Comparison:
        """Test whether groups differ in order and in use. `save` keeps the latest for a column.

        Args:
            by: A label. Each text is a group; numbers with more than two values are cut in two.
            low: The low group is at most this; by default the lower quartile. For text, a value.
            high: The high group is at least this; by default the upper quartile. For text, a value.
            trend: Test for a change along the label's numbers, and do not cut them.
            as_groups: Make each of the label's numbers a group.
            permutations: How often the labels are permuted.
            seed: The same seed gives the same result.
        """
        request = Request(by, low, high, trend, as_groups, permutations, seed)
        comparison = compare_groups(self, request)
        self.comparisons[comparison.groups.column] = comparison
        return comparison

    def styles(self, by: str = "narrative", *, seed: int = 0) -> Styles:
        """Cluster narratives or speakers by the order of their patterns. `save` keeps the latest.

        Args:
            by: "narrative" or "speaker".
            seed: The same seed gives the same result.
        """
        self.found_styles = find_styles(self, by, seed)
        return self.found_styles

    def rename(self, names: Mapping[int | str, str]) -> Self:
        """Give patterns new names, by number or by present name. `save` keeps them."""
        new = {self.number(pattern): name for pattern, name in names.items()}
        for pattern, name in new.items():
            if not isinstance(name, str) or not name.strip():
                raise InputError(f"The name for pattern {pattern} is {name!r}. Give some text.")
        renamed = [new.get(k, name).strip() for k, name in enumerate(self.names)]
        kept = {"found_styles": self.found_styles}
        vars(self).update(fields_of(regrouped(self, self.shown_as, renamed)) | kept)
        self.comparisons = {by: c.named(self.names) for by, c in self.comparisons.items()}
        return self

    def with_codebook(self, codebook: File | pd.DataFrame | None) -> Self:
        """The study with its original patterns renamed, merged or left out. This one is unchanged.

        Args:
            codebook: The table `codebook` with `name` and `keep` edited, or its file. One name for
                several patterns merges them. None gives the original patterns and names.
        """
        original = self.original
        shown_as, names = np.arange(len(original.names)), original.names
        if codebook is not None:
            shown_as, names = read_codebook(codebook, names, original.assignment.shares)
        study = type(self)(**fields_of(regrouped(self, shown_as, names)))
        same = np.array_equal(shown_as, self.shown_as)
        for by, comparison in self.comparisons.items():
            study.comparisons[by] = (
                comparison.named(names) if same else compare_again(study, comparison)
            )
        styles = self.found_styles
        study.found_styles = styles if same else styles and find_styles_again(study, styles)
        return study

    def save(
        self,
        folder: File,
        *,
        figures: str | None = None,
        no_text: bool = False,
        keep_labels: str | Sequence[str] = (),
    ) -> None:
        """Write the study, its tables and its report. An older fit in the folder is set aside.

        Args:
            folder: With `no_text`, one that holds nothing else.
            figures: "pdf", "svg" or "png", to write the report's figures as files too.
            no_text: Write just the report and the tables, without passages, ids or speakers'
                names, for sharing. Such a folder cannot be loaded.
            keep_labels: With `no_text`, labels to keep besides those that were compared.
        """
        check_format(figures)
        if no_text:
            write_shared(folder, self, self.comparisons.values(), figures, keep_labels)
        elif keep_labels:
            raise OptionError("keep_labels", f"needs {option('no_text', True)}.")
        else:
            write_study(fit_folder(folder), self, self.comparisons, figures)

    @classmethod
    def load(cls, folder: File) -> Self:
        """Read a folder that `fit` or `save` wrote."""
        return cls(**read_study(Path(folder)))

    @classmethod
    def of(
        cls,
        model: InfiniteHMM,
        corpus: Corpus,
        tokenizer: Tokenizer,
        tokens: pd.DataFrame,
        detail: str,
        learnt: dict[str, Any] | None = None,
    ) -> Self:
        """The study of a model that was fitted to the tokenizer's table `tokens`."""
        tokens = token_table(model, tokens)
        study = cls(model, corpus, tokenizer, tokens, [], detail, learnt=learnt)
        study.names = automatic_names(study)
        return study
