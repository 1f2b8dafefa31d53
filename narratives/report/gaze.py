"""The page of `narratives gaze`."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from narratives.comparison.outcome import LEVEL
from narratives.gaze import regions
from narratives.patterns.counts import row_shares
from narratives.patterns.results import Results
from narratives.plots.compared import difference_matrix
from narratives.plots.gaze.gallery import GazePlots
from narratives.plots.matrix import Matrix, draw_matrices
from narratives.report.gaze_scenes import scene_data
from narratives.report.page import counted, render
from narratives.viewing.comparing import GazeComparison
from narratives.viewing.tables import STEADY, ViewingTables

_MOST_DRAWN, _MOST_GROUPS = 20, 6  # codes in a matrix, and matrices of groups
_MOST_LISTED = 8  # single differences that are not significant


def draw_shared(
    found: ViewingTables, sequences: Results, comparisons: Mapping[str, GazeComparison]
) -> dict[str, Figure]:
    """The figures that are not of one image. `comparisons` are by their files' stems."""
    names = dict(enumerate(sequences.names[:_MOST_DRAWN]))
    counts, n = sequences.narrative_counts, len(sequences.names)
    observers = found.trials["observer"].loc[sequences.corpus.narratives.index]
    styles = observers.map(found.styles.set_index("observer")["style"]).fillna(0).to_numpy(int)

    def matrices(groups: Mapping[str, np.ndarray], *more: Matrix) -> Figure:
        panels = []
        for title, chosen in groups.items():
            moves = counts[chosen].sum(axis=0).reshape(n, n)
            sizes = counted(int(chosen.sum()), "trial"), counted(int(moves.sum()), "move")
            subtitle = ", ".join(sizes)
            panels.append(Matrix(title, subtitle, row_shares(moves)[: len(names), : len(names)]))
        return draw_matrices([*panels, *more], names, "% of the moves out of the row")

    drawn = {"transitions": matrices({"All trials": styles >= 0})}
    if styles.max() > 1:
        drawn["styles"] = matrices({f"Style {k + 1}": styles == k + 1 for k in range(styles.max())})
    for stem, comparison in comparisons.items():
        groups = comparison.groups
        levels = groups.levels.reindex(observers.index).to_numpy()
        sides = {f"{groups.column}: {name}": levels == k for k, name in enumerate(groups.names)}
        shown = sides if len(sides) <= _MOST_GROUPS else {}
        drawn[f"compare-{stem}"] = matrices(shown, difference_matrix(comparison, names))
    if found.speech.get("curve") is not None:
        drawn["lead"] = GazePlots(found).lead()
    if found.speech:
        drawn["timeline"] = GazePlots(found).timeline()
    return drawn


def gaze_page(
    found: ViewingTables, comparisons: Mapping[str, GazeComparison], drawn: Mapping[str, Figure]
) -> str:
    example = None if found.components is None else found.components["case"].iloc[0]
    return render(
        "gaze.html",
        found=found,
        comparisons=comparisons,
        differences={stem: _differences(each) for stem, each in comparisons.items()},
        drawn=drawn,
        scenes=scene_data(found),
        example=example,
        published=example and GazePlots(found).mixture(example),
        style_use=_style_use(found),
        labels=[
            name
            for name, values in found.trials.items()
            if name not in ("observer", "case", "trial") and values.nunique() > 1
        ],
        priors=regions,
        warmups=sorted({*map(regions.warmup_for, found.fixations["case"].value_counts())}),
        steady=STEADY,
        level=LEVEL,
    )


def _style_use(found: ViewingTables) -> pd.DataFrame:
    """For each code, its share of each style's fixations."""
    styles = found.fixations["observer"].map(found.styles.set_index("observer")["style"])
    shares = pd.crosstab(found.codes, styles, normalize="columns")
    shares = shares.reindex(found.codes.value_counts().index).add_prefix("Style ")
    return shares.rename_axis(index="Code", columns=None).reset_index()


def _differences(comparison: GazeComparison) -> pd.DataFrame:
    """The strongest transitions and uses in one table, with all that are significant."""
    moves, use = comparison.table, comparison.use
    rows = pd.concat(
        [
            moves.assign(
                What=moves["from_name"] + " \u2192 " + moves["to_name"],
                Of="the moves out of " + moves["from_name"],
            ),
            use.assign(What=use["name"], Of="the fixations"),
        ]
    ).sort_values(["p_adjusted", "p"], kind="stable")
    rows = rows.head(max(_MOST_LISTED, (rows["p_adjusted"] <= LEVEL).sum()))
    column, names = comparison.groups.column, comparison.groups.names
    sides = {"low": f"{column}: {names[0]}", "high": f"{column}: {names[-1]}"}
    if comparison.kind == "several":
        sides = {"low_group": "Less in", "low": "Less", "high_group": "More in", "high": "More"}
    headings = {"What": "What", "Of": "As a share of", **sides, "p_adjusted": "Adjusted p"}
    return rows[list(headings)].rename(columns=headings)
