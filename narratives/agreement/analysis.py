"""From a corpus and a user's options to the scores of each case."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from narratives.agreement.concepts import CaseConcepts
from narratives.agreement.consensus import lexical_consensus
from narratives.agreement.correlation import rank_correlations
from narratives.agreement.targets import case_relatedness, narrative_relatedness
from narratives.data.corpus import Corpus
from narratives.data.labels import label_values
from narratives.data.provenance import is_simulated
from narratives.errors import InputWarning, OptionError
from narratives.messages import option, some
from narratives.options import AgreementOptions, TokenOptions
from narratives.tokens import Tokenizer


@dataclass(frozen=True, eq=False)
class AgreementTables:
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
    _concepts: CaseConcepts = field(repr=False)


def score_agreement(
    corpus: Corpus,
    tokenizer: Tokenizer,
    chosen: AgreementOptions,
    tokenizing: TokenOptions,
    *,
    for_report: bool,
) -> AgreementTables:
    """`for_report` also reads the concepts that a report draws, so that their warnings come now."""
    tokens, narratives = tokenizer.tokenize(corpus), corpus.narratives
    pairing = {"per_vocabulary": chosen.per_vocabulary, "between_speakers": chosen.between_speakers}
    table = lexical_consensus(tokens, narratives, **pairing)[["case", "narratives", "consensus"]]
    concepts = CaseConcepts(corpus, tokenizer, tokens, chosen, tokenizing)
    if chosen.relatedness is not None or chosen.definitions is not None:
        concepts.relatedness()  # A faulty table is refused even if no score needs it.
    if for_report:
        concepts.tokens()
    by_narrative = correlations = None
    if chosen.target is not None:
        by_narrative = narrative_relatedness(
            concepts.tokens(), narratives, chosen.target, concepts.relatedness()
        )
        table = table.merge(case_relatedness(by_narrative), on="case")
        table["target"] = table.pop("target")
        _warn_of_few_related(by_narrative)
    if chosen.against is not None:
        measured = list(table.filter(regex=r"^(consensus|top_\d+)$"))
        means = _case_means(narratives, chosen.against)
        table = table.join(means, on="case")
        correlations = rank_correlations(table, measured, str(means.name))
    settings = {
        "tokens": tokenizer.tokens,
        "lexicon": concepts.reader.lexicon,
        "own_table": chosen.relatedness is not None,
        **pairing,
        "simulated": is_simulated(corpus),
    }
    return AgreementTables(table, by_narrative, correlations, settings, [], concepts)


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
