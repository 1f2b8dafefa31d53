"""What `narratives agreement` does."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from narratives import agreement as scores
from narratives.agreement.matrix import CaseMatrix, case_matrix
from narratives.data.labels import label_values
from narratives.data.provenance import is_simulated
from narratives.errors import InputError, InputWarning, OptionError
from narratives.messages import option, some
from narratives.options import ReadOptions, TokenOptions
from narratives.options.fitting import take
from narratives.remarks import remarks
from narratives.storage.files import File
from narratives.storage.folder import ResultsFolder
from narratives.study.inputs import Source, prepare
from narratives.tokens import Tokenizer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FILES = ("cases.csv", "report.html")
_FIRST = ["case", "narratives", "consensus"]


@dataclass(frozen=True, eq=False)
class Agreement:
    """How far the narratives of each case agree.

    Attributes:
        cases: `case`, `narratives` and `consensus`; with a target `top_1`, `top_3`, `top_5`,
            `top_10` and `target`; with `against` that column's mean.
        narratives: With a target, each narrative's own scores.
        correlations: With `against`, Spearman's and Kendall's coefficients for each score.
        settings: What was asked for, for a methods section.
        warnings: What was warned of on the way.
    """

    cases: pd.DataFrame
    narratives: pd.DataFrame | None
    correlations: pd.DataFrame | None
    settings: dict[str, Any]
    warnings: list[str]
    _tokens: Callable[[], pd.DataFrame] = field(repr=False)
    _relatedness: Callable[[], scores.Relatedness] = field(repr=False)

    def relatedness_matrix(self, case: str) -> pd.DataFrame:
        """The relatedness of the 30 concepts that most narratives of a case affirm."""
        return self._matrix(case).scores

    def plot_relatedness(self, case: str) -> "Figure":
        """Draw that matrix."""
        from narratives.plots.relatedness import draw_relatedness  # Matplotlib is slow to import.

        return draw_relatedness(self._matrix(case), str(case))

    def save(self, folder: File, cases: Sequence[str] = (), figures: str | None = None) -> None:
        """Write the tables and `report.html`, and the figures as "pdf", "svg" or "png".

        The report draws `cases`: by default those with the most and the least consensus.
        """
        from narratives.plots.relatedness import draw_against
        from narratives.report.page import render
        from narratives.results.saving import result_files

        affirming = self._tokens().query("~negated")["case"]
        ranked = self.cases[self.cases["case"].isin(affirming)].sort_values("consensus")
        ranked = ranked.dropna(subset="consensus") if ranked["consensus"].notna().any() else ranked
        extremes = [*ranked["case"].tail(1), *ranked["case"].head(1)]
        asked = [cases] if isinstance(cases, str) else list(cases)
        matrices = {case: self.plot_relatedness(case) for case in dict.fromkeys(asked or extremes)}
        # Files are numbered, since a case's name may be no name for a file.
        drawn = {f"relatedness-{n + 1}": figure for n, figure in enumerate(matrices.values())}
        if self.correlations is not None:
            drawn["against"] = draw_against(self.cases, self.correlations)
        page = render(
            "agreement.html",
            found=self,
            drawn=drawn,
            matrices=matrices,
            asked=asked,
            **self.settings,
        )
        tables = {name: getattr(self, name) for name in ("cases", "narratives", "correlations")}
        ResultsFolder(Path(folder), "agreement").save(result_files(tables, page, drawn, [figures]))

    def _matrix(self, case: str) -> CaseMatrix:
        row = self.cases[self.cases["case"] == str(case)]
        if row.empty:
            raise InputError(f"There is no case {case!r}. They are {some(self.cases['case'])}.")
        target = row["target"].iloc[0] if "target" in row else None
        known = isinstance(target, str) and self._relatedness().knows(target)
        tokens = self._tokens()[self._tokens()["case"] == str(case)]
        if tokens["negated"].all():
            raise InputError(f"No narrative of case {case!r} affirms a concept. Choose another.")
        return case_matrix(tokens, self._relatedness(), target if known else None)


def agreement(
    source: Source,
    out: File | None = None,
    *,
    target: str | None = None,
    against: str | None = None,
    relatedness: File | pd.DataFrame | None = None,
    definitions: File | pd.DataFrame | None = None,
    per_vocabulary: bool = False,
    between_speakers: bool = False,
    cases: Sequence[str] = (),
    figures: str | None = None,
    **options: Any,
) -> Agreement:
    """Score how far the narratives of each case agree with each other, and with a target.

    Args:
        source: A file, a folder, a DataFrame or a Corpus.
        out: A folder for the tables and a report.
        target: The column with each case's target concept, such as the true diagnosis.
        against: A column of numbers, whose mean in each case is correlated with each score.
        relatedness: A table with the columns `first`, `second` and `relatedness`.
        definitions: A table with the columns `concept` and `definition`, to add to the lexicon.
        per_vocabulary: Divide the consensus by the number of distinct terms in the case.
        between_speakers: Leave out the pairs of narratives that have the same speaker.
        cases: The cases whose relatedness matrices the report draws.
        figures: Also save each figure in `out`, as "pdf", "svg" or "png".
        **options: The fields of `TokenOptions` and `ReadOptions`.

    Raises:
        InputError: The input, an option or the folder is faulty.
    """
    if out is not None:
        ResultsFolder(Path(out), "agreement").check(FILES)
    elif cases or figures:
        raise OptionError(
            "case", f"and {option('figures')} draw into a folder. Name it with {option('out')}."
        )
    advice = f", or use {option('tokens', 'words')}."
    instead = ". Consensus is of words, and does not depend on it."
    words = options.get("tokens") == "words"
    with remarks(lambda text: text.replace(advice, instead) if words else text) as said:
        corpus, tokenizer = prepare(
            source, take(TokenOptions, rest := dict(options)), ReadOptions(**rest)
        )
        tokens, narratives = tokenizer.tokenize(corpus), corpus.narratives
        table = scores.lexical_consensus(
            tokens, narratives, per_vocabulary=per_vocabulary, between_speakers=between_speakers
        )[_FIRST]
        # Made when it is first needed, since a large lexicon takes seconds.
        related = cache(
            partial(relatedness_of, options, table=relatedness, definitions=definitions)
        )
        if relatedness is not None or definitions is not None:
            related()
        # No one word is "lichen planus", and none is negated: a lexicon relates concepts only.
        if relatedness is None and tokenizer.tokens == "words":
            chosen = take(TokenOptions, dict(options))
            reader = Tokenizer("concepts", chosen.lexicon, semantic_types=chosen.semantic_type)
            terms = cache(partial(reader.tokenize, corpus))
        else:
            reader, terms = tokenizer, cache(tokens.copy)
        if out is not None:
            terms()  # so that the report repeats its warnings
        by_narrative = correlations = None
        if target is not None:
            by_narrative = scores.narrative_relatedness(terms(), narratives, target, related())
            table = table.merge(scores.case_relatedness(by_narrative), on="case")
            table["target"] = table.pop("target")
            _warn_of_few_related(by_narrative)
        if against is not None:
            measured = list(table.filter(regex=r"^(consensus|top_\d+)$"))
            means = _case_means(narratives, against)
            table = table.join(means, on="case")
            correlations = scores.rank_correlations(table, measured, str(means.name))
    settings = {
        "tokens": tokenizer.tokens,
        "lexicon": reader.lexicon,
        "own_table": relatedness is not None,
        "per_vocabulary": per_vocabulary,
        "between_speakers": between_speakers,
        "simulated": is_simulated(corpus),
    }
    by_case = cache(lambda: terms().join(narratives["case"], on="id"))
    found = Agreement(table, by_narrative, correlations, settings, said, by_case, related)
    if out is not None:
        found.save(out, cases, figures)
    return found


def relatedness_of(options: dict[str, Any], **tables: Any) -> scores.Relatedness:
    """By the lexicon among a command's options. A table of words is taken as it is spelt."""
    chosen = take(TokenOptions, dict(options))
    as_spelt = chosen.tokens == "words" and tables["table"] is not None
    lexicon = () if as_spelt else chosen.lexicon
    return scores.Relatedness(lexicon, semantic_types=chosen.semantic_type, **tables)


def _warn_of_few_related(by_narrative: pd.DataFrame) -> None:
    """Where the five highest scores sum to as much as the ten highest, the sixth is zero."""
    rows = by_narrative[by_narrative["concepts"] > 5].dropna(subset="top_10")
    few = np.isclose(5 * rows["top_5"], rows["concepts"].clip(upper=10) * rows["top_10"])
    if few.sum() > len(rows) / 2:
        warnings.warn(
            f"In {few.sum():,} narratives five concepts or fewer are related to the target at "
            "all, so top_10 tells little that top_5 does not. A finding is related to a "
            "diagnosis only if their definitions say so, and the dermatology lexicon has none: "
            f"add {option('definitions')}, {option('relatedness')} or "
            f"{option('lexicon', 'mondo')} after {option('lexicon', 'dermatology')}.",
            InputWarning,
            stacklevel=2,
        )


def _case_means(narratives: pd.DataFrame, column: str) -> pd.Series:
    values = label_values(narratives, column, "against")
    if not pd.api.types.is_numeric_dtype(values):
        raise OptionError(
            "against",
            f"ranks the cases by numbers, but {column!r} holds text: "
            f"{some(map(str, values.dropna().unique()))}. Choose a column of numbers.",
        )
    return values.groupby(narratives["case"]).mean().rename(f"mean_{values.name}")
