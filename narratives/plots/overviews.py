"""The figures of all the narratives, of the network, and of styles: a part of `Plots`."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from narratives.comparison.mixture import RANGE
from narratives.comparison.outcome import LEVEL, Comparison
from narratives.comparison.sequences import Sequences
from narratives.comparison.styles import Styles
from narratives.errors import InputError
from narratives.patterns.bootstrap import spaced, use_intervals
from narratives.patterns.centrality import MEASURES
from narratives.patterns.counts import row_shares
from narratives.patterns.distributions import change_table
from narratives.patterns.sequences import (
    by_position,
    position_shares,
    shown_length,
    sorted_from_start,
)
from narratives.patterns.tables import position_table
from narratives.plots.choosing import OBSERVED, By, Choosing, Patterns
from narratives.plots.difference import draw_difference
from narratives.plots.distribution import draw_distribution
from narratives.plots.flow import draw_flow
from narratives.plots.index import draw_index
from narratives.plots.intervals import draw_intervals
from narratives.plots.network import MOST_IN_A_RING
from narratives.plots.style import shortened
from narratives.plots.styles import draw_styles

_FEWEST_MOVES = 3  # for an arrow
_ARROWS_OF_MANY = 2  # out of each pattern, where the patterns are many
_MOST_DIFFERENCES = 30
_FEWEST_NARRATIVES, _MOST_COLUMNS = 5, 50  # of the stacked plot


class Overviews(Choosing):
    """`Plots` explains the arguments."""

    def flow(
        self, *, least: float = 0.15, patterns: Patterns = None, ax: Axes | None = None
    ) -> Figure:
        """Arrows for the moves that take at least the share `least` of a pattern's changes.

        More than 12 patterns stand in a column, each with its two strongest arrows at most.
        """
        names = self._by_position(self._names(patterns))
        edges = change_table(self._results.counts())
        strong = (edges["share"] >= least) & (edges["count"] >= _FEWEST_MOVES)
        edges = edges[strong & edges["from"].isin(names) & edges["to"].isin(names)]
        note = f"Observed shares of at least {least:.0%} and {_FEWEST_MOVES} moves"
        if len(names) > MOST_IN_A_RING and edges["from"].value_counts().max() > _ARROWS_OF_MANY:
            edges = edges.groupby("from").head(_ARROWS_OF_MANY)
            note += f", and each pattern's {_ARROWS_OF_MANY} largest at most"
        return draw_flow(edges, names, self._sizes(names), note + self._part(names), ax)

    def difference(
        self, comparison: Comparison, *, patterns: Patterns = None, ax: Axes | None = None
    ) -> Figure:
        """The difference network: an arrow for each transition that differs significantly."""
        self._check(comparison)
        names, groups = self._by_position(self._names(patterns)), comparison.groups
        found = comparison.significant
        edges = found[found["from"].isin(names) & found["to"].isin(names)].head(_MOST_DIFFERENCES)
        two = len(groups.names) == 2
        # What was tested: the plain difference can point the other way.
        is_adjusted = two and edges["adjusted_difference"].notna().all()
        if is_adjusted:
            edges = edges.assign(difference=edges["adjusted_difference"])
        points = [f"{100 * size:{'+' * two}.0f}" for size in edges["difference"]]
        edges = edges.assign(label=[text.replace("-", "\u2212") for text in points])
        notes = [f"Adjusted p \u2264 {LEVEL}{self._part(names)}"]
        if len(edges) < len(found):
            notes[0] += f"; {len(edges)} of {len(found)} differences"
        if len(edges):
            between = "second group less first" if two else "between the two clearest extremes"
            points_of = "Adjusted percentage points" if is_adjusted else "Percentage points"
            notes.append(f"{points_of} of the moves out of a pattern, {between}")
        if not len(found):
            notes = ["Not tested" if comparison.method.obstacle else "None differs significantly"]
        title = f"Transitions that differ by {shortened(groups.column, 30)}"
        column = shortened(groups.column, 14)
        sides = [f"more where {column} is {name}" for name in groups.names] if two else []
        return draw_difference(edges, names, self._sizes(names), title, notes, sides, ax)

    def centralities(self, *, patterns: Patterns = None, ax: Axes | None = None) -> Figure:
        """Each pattern's strengths and betweenness, with their intervals."""
        results, names = self._results, self._names(patterns)
        table = results.centralities.loc[list(names)].sort_values("in_strength", ascending=False)
        panels = {
            name.capitalize().replace("_", "-"): table[[name, f"{name}_low", f"{name}_high"]]
            for name in MEASURES
        }
        return draw_intervals(
            {name: values.to_numpy().T[:, None] for name, values in panels.items()},
            {k: names[k] for k in table["pattern"]},
            "How central each pattern is",
            [f"With 95% intervals, from resampling {results.resampled}{self._part(names)}"],
            ax=ax,
        )

    def use(self, by: By = None, *, patterns: Patterns = None, ax: Axes | None = None) -> Figure:
        """Each pattern's share of the tokens in each group, with its interval."""
        results, names, groups = self._results, self._names(patterns), self._groups(by)
        draws, n = results.assignment.draws, len(results.names)
        counts = np.array([Sequences(d, results.lengths, n).use for d in (draws, *spaced(draws))])
        cases = results.corpus.narratives["case"]
        found = (use_intervals(counts[0, i], counts[1:, i], cases[i]) for i in groups.values())
        shares, units = zip(*found, strict=True)
        drawn = " or ".join(sorted(set(units)))
        notes = [f"As observed, with 95% intervals from resampling {drawn}{self._part(names)}"]
        starred: list[int] = []
        if isinstance(by, Comparison) and len(by.significant_use):
            starred = by.significant_use["pattern"].tolist()
            notes.append(f"* differs, at an adjusted p \u2264 {LEVEL}")
        return draw_intervals(
            {"Share of the tokens": np.stack(shares, axis=1)[..., list(names)]},
            names,
            "How much each pattern is used",
            notes,
            groups=list(groups) if by is not None else (),
            form="{:.0%}" if np.nanmax(shares) > 0.05 else "{:.1%}",
            starred=starred,
            ax=ax,
        )

    def index(self, by: By = None, *, patterns: Patterns = None, ax: Axes | None = None) -> Figure:
        """Every narrative as a line of its patterns, sorted from the start.

        Only `patterns` are coloured, so one alone can be followed without telling colours apart.
        """
        results, names = self._results, self._by_position(self._names(patterns))
        n_steps = shown_length(results.lengths)
        table = by_position(results.tokens, results.lengths, n_steps)
        groups = self._groups(by)
        panels = {name: sorted_from_start(table[own], [*names]) for name, own in groups.items()}
        n_cut = np.sum(results.lengths[np.any(list(groups.values()), axis=0)] > n_steps)
        note = "A line for each, sorted from the start"
        note += f"; {n_cut:,} cut off after {n_steps:,} tokens" * bool(n_cut)
        return draw_index(panels, names, note, ax)

    def distribution(
        self,
        by: By = None,
        *,
        relative: bool = False,
        patterns: Patterns = None,
        ax: Axes | None = None,
    ) -> Figure:
        """The patterns' shares at each position, or if `relative` in each twentieth, stacked."""
        results, names = self._results, self._by_position(self._names(patterns))
        n, lengths = len(results.names), results.lengths
        parts = {k: results.tokens[own.repeat(lengths)] for k, own in self._groups(by).items()}
        if relative:
            sizes = {k: np.bincount(own["pattern"], minlength=n) for k, own in parts.items()}
            counts = {k: position_table(parts[k], n, 20).fillna(0).T * sizes[k] for k in parts}
            panels = {k: row_shares(own.to_numpy()).T[list(names)] for k, own in counts.items()}
            return draw_distribution(panels, names, None, "Share of the tokens", ax)
        smallest = min(own["id"].nunique() for own in parts.values())
        fewest = min(max(_FEWEST_NARRATIVES, smallest // 20), smallest)
        longest = min(shown_length(lengths), np.sort(lengths)[-fewest])
        step = -(-longest // _MOST_COLUMNS)
        n_steps = int(-(-longest // step) * step)
        panels = {
            title: position_shares(own, n, n_steps, step, fewest)[list(names)]
            for title, own in parts.items()
        }
        note = f"Share of the narratives that reach it, as far as {fewest:,} or more do"
        return draw_distribution(panels, names, n_steps, note, ax)

    def styles(self, styles: Styles | None = None, *, patterns: Patterns = None) -> Figure:
        """Each style's matrix, and the evidence for their number; by default the latest found."""
        results, names = self._results, self._names(patterns)
        if (styles := styles or results.found_styles) is None:
            raise InputError("No styles were looked for yet. Call the study's styles() first.")
        if len(styles.transitions) != styles.n * len(results.names) ** 2:
            raise InputError("Those styles are of another study. Use this study's styles().")
        counts = styles.transitions["count"].to_numpy().reshape(styles.n, len(results.names), -1)
        matrices = [
            self._matrix(f"Style {style}: {size:,} {styles.by}{'s' * (size != 1)}", own, names)
            for (style, size), own in zip(styles.sizes.items(), counts, strict=True)
        ]
        curve = styles.curve
        models = [f"{n} style{'s' * (n > 1)}" for n in curve["styles"]]
        curve = curve.assign(
            name=np.where(curve["model"] == RANGE, "1 style, with a range", models)
        )
        return draw_styles(matrices * (styles.n > 1), names, OBSERVED, curve)

    def _sizes(self, names: dict[int, str]) -> np.ndarray:
        return self._results.assignment.shares[list(names)]
