"""A fit with its corpus, as tables."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ihmm import InfiniteHMM
from narratives.coding.record import Coding
from narratives.data.corpus import Corpus
from narratives.data.provenance import versions
from narratives.errors import InputError
from narratives.patterns.artefacts import spread_table, token_origins
from narratives.patterns.assignment import Assignment
from narratives.patterns.bootstrap import Bootstrap, bootstrap, share_intervals, spaced
from narratives.patterns.centrality import centrality_table, with_intervals
from narratives.patterns.codebook import codebook_table
from narratives.patterns.convergence import Convergence, judge, of_codes
from narratives.patterns.counts import row_shares, sparse_transition_counts
from narratives.patterns.naming import grammar_words, telling_tokens
from narratives.patterns.regrouping import is_unchanged, regrouped_moves
from narratives.patterns.tables import pattern_table, transition_table
from narratives.patterns.typical import EXAMPLE_COLUMNS, typical_utterances
from narratives.patterns.units import unit_agreement, unit_table
from narratives.tokens import Tokenizer
from narratives.tokens.pasted import GAP, Pasted, find_pasted

_EXAMPLES, _QUOTED = 5, 3


class Edit(NamedTuple):
    """The results as they were before a codebook, and each of their patterns' number now, or -1.

    Only there may a token be in no pattern: a row that has no code, and got none.
    """

    before: "Results"
    shown_as: np.ndarray


@dataclass(eq=False, repr=False)
class Results:
    """What comparisons, figures and the report read. `Study` explains the attributes."""

    model: InfiniteHMM | None
    corpus: Corpus
    tokenizer: Tokenizer
    tokens: pd.DataFrame
    names: list[str]
    detail: str
    software: str = field(default_factory=lambda: versions("numpy", "numba", "scipy"))
    learnt: dict[str, Any] | None = field(default=None, kw_only=True)
    assignment: Assignment = field(default=None, kw_only=True)  # type: ignore[assignment]
    coding: Coding | None = field(default=None, kw_only=True)
    edit: Edit | None = field(default=None, kw_only=True)
    found_styles: Any = field(default=None, kw_only=True)  # a `Styles`, of the layer above
    anonymous: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        if self.assignment is None and self.model is not None:
            self.assignment = Assignment.of(self.model)

    @property
    def fitted(self) -> InfiniteHMM:
        """The model, for what cannot do without one."""
        if self.model is None:
            raise InputError("The patterns are given codes, so no model was fitted.")
        return self.model

    @property
    def original(self) -> "Results":
        """These results without their codebook."""
        return self.edit.before if self.edit else self

    @property
    def shown_as(self) -> np.ndarray:
        """The number that each of the original patterns has now; -1 if it is left out."""
        return self.edit.shown_as if self.edit else np.arange(len(self.names))

    @property
    def codebook(self) -> pd.DataFrame:
        """One row for each original pattern, with the `name` that it has now and `keep`."""
        original = self.original
        words = telling_tokens(original.assignment, 10, grammar_words(self))
        return codebook_table(original.assignment, original.names, self.shown_as, self.names, words)

    @property
    def tested(self) -> "Results":
        """What groups are compared on: these results, unless some codes are inferred."""
        if self.assignment.tested_draws is self.assignment.draws:
            return self
        assignment = replace(self.assignment, draws=self.assignment.tested_draws)
        edit = self.edit and self.edit._replace(before=self.edit.before.tested)
        return replace(self, assignment=assignment, edit=edit)

    @cached_property
    def has_text(self) -> bool:
        """Whether there are any words to quote."""
        said = self.corpus.segments[["text", "concept"]]
        return not self.anonymous and bool(said.ne("").any(axis=None))

    @property
    def patterns(self) -> pd.DataFrame:
        """One row a pattern, largest first; docs/reference/files.md explains the columns."""
        table = pattern_table(self.assignment, self.tokens, self.names, grammar_words(self))
        table = table.join(self.pattern_spreads)
        if len(self.examples):
            quoted = self.examples.groupby("pattern").head(_QUOTED).groupby("pattern")["text"]
            table["examples"] = quoted.agg(" | ".join)
        return table.join(centrality_table(row_shares(self.counts())))

    @property
    def transitions(self) -> pd.DataFrame:
        """One row for each ordered pair of patterns, as in `transitions.csv`."""
        table = transition_table(self.assignment, self.names, self.counts())
        table = table.join(self.move_spreads).join(share_intervals(self.resamples, self.counts()))
        if self.assignment.chances is None:  # No model speaks for these patterns.
            table[["probability_low", "probability_high"]] = table[["share_low", "share_high"]]
        return table

    @property
    def centralities(self) -> pd.DataFrame:
        """Each pattern's strengths and betweenness, with 95% bootstrap intervals."""
        named = pd.DataFrame({"pattern": range(len(self.names)), "name": self.names})
        return named.join(self._centralities)

    @cached_property
    def _centralities(self) -> pd.DataFrame:
        return with_intervals(centrality_table(row_shares(self.counts())), self.resamples)

    @cached_property
    def resamples(self) -> Bootstrap:
        return bootstrap(self.readings, self.corpus.narratives["case"], len(self.names))

    @property
    def resampled(self) -> str:
        """What the bootstrap draws: "cases" or "narratives"."""
        return self.resamples.unit

    @cached_property
    def examples(self) -> pd.DataFrame:
        """Each pattern's most typical utterances, from different cases and speakers, if any."""
        if not (self.tokenizer.kind.quotable and self.has_text):
            return pd.DataFrame(columns=EXAMPLE_COLUMNS)
        return typical_utterances(self.tokens, self.origins, _EXAMPLES)

    @property
    def pasted(self) -> pd.DataFrame:
        """The passages that several narratives have word for word, the most often pasted first."""
        return self.pasted_stretches.passages

    @cached_property
    def pasted_stretches(self) -> Pasted:
        return find_pasted(self.corpus)

    @cached_property
    def origins(self) -> pd.DataFrame:
        """Each token's `case` and `speaker`, and whether it is `pasted`."""
        origins = token_origins(self.tokens, self.corpus, self.pasted_stretches)
        return origins.assign(pasted=False) if self.tokenizer.pasted == "once" else origins

    @cached_property
    def pattern_spreads(self) -> pd.DataFrame:
        """`case_spread`, `speaker_spread` and `rests_on`, by pattern."""
        return spread_table(self.tokens["pattern"].to_numpy(), self.origins, len(self.names))

    @cached_property
    def move_spreads(self) -> pd.DataFrame:
        """The same by from * n_patterns + to. A move also rests on what its patterns rest on."""
        patterns, n = self.tokens["pattern"].to_numpy(), len(self.names)
        moves = np.flatnonzero(self.follows)
        origins = self.origins.iloc[moves]
        origins = origins.assign(
            pasted=origins["pasted"] & self.origins["pasted"].shift().iloc[moves]
        )
        table = spread_table(patterns[moves - 1] * n + patterns[moves], origins, n * n)
        of_ends = self.pattern_spreads["rests_on"].to_numpy(object)
        for end in np.divmod(np.arange(n * n), n):
            table["rests_on"] = table["rests_on"].mask(table["rests_on"] == "", of_ends[end])
        return table

    @property
    def follows(self) -> np.ndarray:
        """Whether a move leads to each token: it opens no narrative, and follows no gap."""
        return (
            (self.tokens["position"] > 0) & np.logical_not(self.tokens.get(GAP, False))
        ).to_numpy()

    @property
    def narratives(self) -> pd.DataFrame:
        """The labels by id, then `n_tokens` and each pattern's share of them, as `pattern_0`."""
        ids, patterns = self.corpus.narratives.index, range(len(self.names))
        shares = pd.crosstab(self.tokens["id"], self.tokens["pattern"], normalize="index")
        shares = shares.reindex(columns=patterns, fill_value=0.0).reindex(ids)
        shares = shares.add_prefix("pattern_")
        shares.insert(0, "n_tokens", self.lengths)
        labels = self.corpus.narratives.rename(columns={n: f"{n}_label" for n in shares})
        return labels.join(shares)

    @property
    def units(self) -> pd.DataFrame:
        """The share of each pattern's tokens (rows) in each thought unit, and in `none`."""
        return unit_table(self.tokens, len(self.names))

    @property
    def unit_agreement(self) -> pd.Series | None:
        """Purity, NMI and ARI of the patterns against annotated units; None without any."""
        return unit_agreement(self.tokens)

    @property
    def convergence(self) -> Convergence:
        """Whether the chains agree: a `status`, the same in words, and each quantity's `r_hat`."""
        if self.model is None:
            return of_codes(inferred=self.assignment.origin == "inferred")
        return judge(self.model, self.shown_as)

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each narrative's number of tokens, in the corpus's order."""
        sizes = self.tokens["id"].value_counts()
        return sizes.reindex(self.corpus.narratives.index, fill_value=0).to_numpy()

    @cached_property
    def narrative_counts(self) -> sparse.csr_array:
        """Transitions averaged over the posterior, as (narrative, from * n_patterns + to)."""
        return self._counted(lambda draws: [draws])[0]

    @property
    def readings(self) -> list[sparse.csr_array]:
        """The same in each of a few plausible readings of the tokens."""
        return self._counted(spaced)

    def _counted(self, parts: Callable[[np.ndarray], Iterable[Any]]) -> list[sparse.csr_array]:
        if self.edit and not is_unchanged(self.shown_as):
            # From all the tokens, so that to leave a pattern out changes no count between others.
            moving = sparse.diags_array((self.lengths > 1).astype(float)).tocsr()
            before = self.edit.before._counted(parts)
            return [moving @ regrouped_moves(counts, self.shown_as) for counts in before]
        return [
            sparse_transition_counts(draws, self.lengths, len(self.names), self.follows)
            for draws in parts(self.assignment.draws)
        ]

    def counts(self, *ids: str) -> np.ndarray:
        """The transitions of some narratives, or of all, as (from, to), over the posterior."""
        counts = self.narrative_counts[self.rows(*ids)] if ids else self.narrative_counts
        return counts.sum(axis=0).reshape(len(self.names), -1)

    def rows(self, *ids: str) -> np.ndarray:
        """Where narratives stand in the corpus. An unknown id is an InputError."""
        index = self.corpus.narratives.index
        rows = index.get_indexer(pd.Index([str(narrative) for narrative in ids]))
        if np.any(rows < 0):
            unknown = ids[rows.argmin()]
            raise InputError(f"There is no narrative {unknown!r}. Ids look like {index[0]!r}.")
        return rows

    def number(self, pattern: int | str) -> int:
        """A pattern's number, given that or its name. An unknown one is an InputError."""
        if isinstance(pattern, str) and self.names.count(pattern) == 1:
            return self.names.index(pattern)
        if isinstance(pattern, Integral) and pattern in range(len(self.names)):
            return int(pattern)
        last = len(self.names) - 1
        raise InputError(f"There is no pattern {pattern!r}; they go from 0 to {last}.")
