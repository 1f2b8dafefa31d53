"""A study's figures by name: what `study.plot` is."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ihmm.diagnostics import traces_of
from narratives.comparison.outcome import Comparison
from narratives.data.labels import label_values
from narratives.errors import InputError
from narratives.patterns.distributions import label_counts, token_spans
from narratives.patterns.naming import grammar_words, telling_tokens
from narratives.patterns.tables import frequent_tokens
from narratives.patterns.units import largest_units, source_table, sources_in_words
from narratives.plots.canvas import cut_to, short_name
from narratives.plots.choosing import MOST_PATTERNS, OBSERVED, Pattern, Patterns
from narratives.plots.cloud import draw_cloud
from narratives.plots.compared import difference_matrix, sets_of
from narratives.plots.histogram import draw_histogram
from narratives.plots.matrix import draw_matrices
from narratives.plots.narrative import draw_narrative, draw_timeline
from narratives.plots.overviews import Overviews
from narratives.plots.positions import draw_positions
from narratives.plots.style import INK, shortened
from narratives.plots.traces import draw_traces
from narratives.plots.units import draw_units

_MOST_GROUPS = 8  # that get a matrix each


class Plots(Overviews):
    """Each method returns a Matplotlib figure, and draws into `ax` if it is given one.

    A pattern is given by its number or its name. `patterns` chooses some; by default a figure has
    the 48 largest. `by` is a label, a comparison, or "style" after `Study.styles`.

    Examples:
        >>> from narratives.study import fit
        >>> study = fit("examples/narratives.csv", chains=1, warmup=50, draws=10)
        >>> study.plot.positions().savefig("positions.pdf")
    """

    def transitions(
        self, *, self_transitions: bool = True, patterns: Patterns = None, ax: Axes | None = None
    ) -> Figure:
        """The transition matrix: the observed share of each pattern's moves that go to each."""
        names, counts = self._names(patterns), self._results.counts()
        title = "Transitions between patterns"
        if not self_transitions:
            title, counts = "Changes of pattern", counts * (1 - np.eye(len(counts)))
        return draw_matrices([self._matrix(title, counts, names)], names, OBSERVED, ax)

    def pattern(self, pattern: Pattern, *, top: int = 20, ax: Axes | None = None) -> Figure:
        """A cloud of the pattern's `top` tokens, sized by frequency, over its thought units."""
        results, number = self._results, self._results.number(pattern)
        own = results.tokens[results.tokens["pattern"] == number]
        note = sources_in_words(source_table(own, number + 1).iloc[number])
        counts = frequent_tokens(results.tokenizer.kind.terms(own), number, None)
        if results.tokenizer.kind.quotable:  # Else every cloud would be "the", "and" and "to".
            telling = telling_tokens(results.assignment, top, grammar_words(results))[number]
            counts = counts[counts.index.isin(telling)]
        counts = counts.head(top)
        return draw_cloud(number, results.names[number], counts, largest_units(own), note, ax)

    def units(self, *, patterns: Patterns = None, ax: Axes | None = None) -> Figure:
        """Patterns by thought units, with their agreement if there are annotations."""
        results, names = self._results, self._names(patterns)
        sources = source_table(results.tokens.assign(pattern=0), 1).iloc[0]
        notes = [sources_in_words(sources) + self._part(names)]
        if (scores := results.unit_agreement) is not None:
            notes.append(
                f"Agreement with {scores['tokens']:,.0f} annotated tokens: purity "
                f"{scores['purity']:.2f} (one pattern would have {scores['baseline']:.2f})"
                + f", NMI {scores['nmi']:.2f}, ARI {scores['ari']:.2f}"
                * pd.notna(scores["nmi"])
            )
        return draw_units(results.units.loc[list(names)], names, notes, ax)

    def positions(self, *, patterns: Patterns = None, ax: Axes | None = None) -> Figure:
        """Where in a narrative each pattern falls, the earliest first."""
        names = self._by_position(self._names(patterns))
        return draw_positions(self._positions().loc[list(names)], names, ax)

    def comparison(
        self, comparison: Comparison, *, patterns: Patterns = None, ax: Axes | None = None
    ) -> Figure:
        """The groups' matrices and their difference, with the significant cells boxed.

        For several groups it is the largest difference; for a trend, that between its halves.
        """
        names, groups = self._names(patterns), comparison.groups
        self._check(comparison)
        column = shortened(groups.column, 24)
        panels = [
            self._matrix(f"{column}: {name}", counts, names, size)
            for counts, name, size in zip(
                comparison.counts(), groups.names, groups.sizes, strict=True
            )
        ]
        panels = panels if len(panels) <= _MOST_GROUPS else []
        return draw_matrices([*panels, difference_matrix(comparison, names)], names, OBSERVED, ax)

    def label(self, column: str | Comparison, *, ax: Axes | None = None) -> Figure:
        """A label's histogram. Given a comparison, it shows who is in which group."""
        groups = column.groups if isinstance(column, Comparison) else None
        name = column.groups.column if isinstance(column, Comparison) else column
        values = label_values(self._results.corpus.narratives, name)
        sets, colours = sets_of(groups, values)
        title = f"{values.count():,} narratives"
        title += f", and {values.isna().sum():,} without a value" * bool(values.isna().any())
        table = label_counts(values, sets)
        return draw_histogram(table, name, title, colours, stacked=True, ax=ax)

    def label_by_transition(
        self, column: str, origin: Pattern, target: Pattern, *, ax: Axes | None = None
    ) -> Figure:
        """A label's distribution in the narratives with and without a move.

        A narrative has the move if its count over the posterior is at least one half. Longer
        narratives have more of every move, so the legend gives each set's mean length.
        """
        results = self._results
        i, j = results.number(origin), results.number(target)
        values = label_values(results.corpus.narratives, column)
        counts = results.narrative_counts[:, [i * len(results.names) + j]].toarray()[:, 0]
        has, known = counts >= 0.5, values.notna().to_numpy()
        legend = []
        for word, members in (("without", ~has & known), ("with", has & known)):
            length = (
                f", {results.lengths[members].mean():.0f} tokens on average" if any(members) else ""
            )
            legend.append(f"{word} it: {members.sum():,} narratives{length}")
        sets = pd.Series(pd.Categorical.from_codes(has.astype(int), legend), values.index)
        table = label_counts(values, sets)
        ends = (f"{k} ({cut_to(results.names[k], 215, 9)})" for k in (i, j))
        shares, title = table / table.sum().clip(lower=1), "The move from {}\nto {}".format(*ends)
        return draw_histogram(shares, column, title, ("#aab4bf", INK), stacked=False, ax=ax)

    def timeline(self, id: str, *, ax: Axes | None = None) -> Figure:
        """One narrative's patterns along its time, or along its tokens if it has no times."""
        spans, timed = self._spans(id)
        lanes = self._names(spans["pattern"].unique().tolist())
        return draw_timeline(spans, lanes, f"Narrative {shortened(id, 50)}", timed, ax)

    def narrative(self, id: str) -> Figure:
        """One narrative's tokens coloured by pattern, its timeline, and its own matrix."""
        spans, timed = self._spans(id)
        named = spans["pattern"].map(dict(enumerate(map(short_name, self._results.names))))
        spans = spans.assign(token=spans["token"].mask(spans["token"] == "", named))
        used = spans["pattern"].unique().tolist()
        lanes, names = self._names(used), self._names(sorted(used))
        matrix = self._matrix(f"Narrative {id}", self._results.counts(id), names)
        return draw_narrative(spans, lanes, timed, matrix, names, OBSERVED)

    def narratives(
        self, ids: Sequence[str], *, patterns: Patterns = None, ax: Axes | None = None
    ) -> Figure:
        """The shared matrix, then each narrative's own; by default in the patterns they use."""
        ids = [ids] if isinstance(ids, str) else list(ids)
        used = {k for narrative in ids for k in self._spans(narrative)[0]["pattern"].tolist()}
        names = self._names(sorted(used)[:MOST_PATTERNS] or None if patterns is None else patterns)
        panels = [self._matrix("Shared by all narratives", self._results.counts(), names)]
        panels += [self._matrix(str(each), self._results.counts(each), names) for each in ids]
        return draw_matrices(panels, names, OBSERVED, ax)

    def traces(self) -> Figure:
        """Each chain's draws of the quantities that do not depend on state numbers."""
        traces = traces_of(self._results.fitted)
        return draw_traces(traces, self._results.convergence.r_hat)

    def _spans(self, id: str) -> tuple[pd.DataFrame, bool]:
        self._results.rows(id)
        tokens = self._results.tokens
        if (own := tokens[tokens["id"] == str(id)]).empty:
            kind = self._results.tokenizer.tokens
            raise InputError(f"The narrative {id!r} has no {kind}, so there is nothing to draw.")
        return token_spans(own)
