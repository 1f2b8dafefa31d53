"""Whether groups of trials look differently: in what the images share, and within each image."""

import re
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np
import pandas as pd

from narratives.comparison import wording
from narratives.comparison.outcome import LEVEL, Comparison
from narratives.comparison.pooled import compare_within_cases
from narratives.comparison.sequences import Sequences
from narratives.storage.columns import from_columns, to_columns
from narratives.viewing.tables import ViewingTables

_IN_GAZE = {"narrative": "trial", "speaker": "observer", "case": "image", "pattern": "code"}
_QUESTIONS = {"order": "in the order of their looks", "use": "in how their looks are shared out"}
_PARTS = {
    "p_shared": {"order": "the order of the kinds of move", "use": "how often each kind is made"},
    "p_within": {"order": "the order of each image's regions", "use": "which regions they look at"},
}


@dataclass(frozen=True, eq=False, repr=False)
class GazeComparison(Comparison):
    """A comparison of the sequences that all images share, and of each image's own regions.

    Attributes:
        within: A row for each region of each image and each move between two, the strongest
            first. It is empty unless the sequences are kinds of move.
    """

    within: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def differs(self) -> bool:
        """Whether order or use differs, allowing for there being two tests."""
        return bool((self.overall["p_adjusted"] <= LEVEL).any())

    @property
    def answer(self) -> str:
        """The outcome in one sentence."""
        column = _IN_GAZE.get(self.groups.column, self.groups.column)
        if self.method.obstacle:
            return f"Nothing could be tested for {column}: {_for_gaze(self.method.obstacle)}."
        if not self.differs:
            return (
                f"Trials were not found to differ by {column} in where or in what order they look."
            )
        found = self.overall.loc[self.overall["p_adjusted"] <= LEVEL, "test"]
        return f"Trials differ by {column} {' and '.join(_QUESTIONS[test] for test in found)}."

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return super().tables | ({"within": self.within} if len(self.within) else {})

    @property
    def sentences(self) -> dict[str, str]:
        said = {name: _for_gaze(text) for name, text in wording.sentences(self).items()}
        if self.method.obstacle:
            return {"answer": self.answer} | said | {"transitions": ""}
        tests = {row["test"]: self._tested(row) for row in self.overall.to_dict("records")}
        if self.differs:
            said["power"] = ""
        return {"answer": self.answer} | said | tests

    @property
    def cautions(self) -> list[str]:
        said = [_for_gaze(text) for text in wording.cautions(self)]
        singles = self.significant, self.significant_use, self.significant_motifs
        if not self.differs and any(map(len, singles)):
            said.append("No overall test bears out the single differences, so take them as leads.")
        return said

    def to_record(self) -> dict[str, Any]:
        return super().to_record() | {"within": to_columns(self.within)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        within = from_columns(record["within"]) if record["within"] else pd.DataFrame()
        return cls(**_fields(Comparison.from_record(record)), within=within)

    def _tested(self, row: dict[Any, Any]) -> str:
        test, p = row["test"], row["p_adjusted"]
        verdict = "differ" if p <= LEVEL else "were not found to differ"
        said = f"They {verdict} {_QUESTIONS[test]} (adjusted p = {wording._p(p)})"
        if p > LEVEL or "p_within" not in row:
            return f"{said}."
        return f"{said}, most clearly in {_PARTS[min(_PARTS, key=row.__getitem__)][test]}."


def with_images(shared: Comparison, found: ViewingTables) -> GazeComparison:
    """Add to a comparison of `found.sequences` what kinds of move cannot show: where they lead."""
    overall, within = shared.overall, pd.DataFrame()
    if found.basis == "moves" and not shared.method.obstacle:
        p_values, within = _within_images(shared, found)
    if len(within):
        overall = overall.assign(p_shared=overall["p"], p_within=overall["test"].map(p_values))
        overall["p"] = (2 * overall[list(_PARTS)].min(axis=1)).clip(upper=1)
    p = overall["p"]  # Holm's adjustment, for two tests
    adjusted = np.minimum(np.maximum(p, 2 * p.min()), 1)
    return GazeComparison(
        **_fields(shared) | {"overall": overall.assign(p_adjusted=adjusted)}, within=within
    )


def _within_images(
    shared: Comparison, found: ViewingTables
) -> tuple[dict[str, float], pd.DataFrame]:
    """Nothing, if the label belongs to whole images, which then have no groups to compare."""
    groups, rows = shared.groups, found.fixations
    on = rows["region"].notna()
    moving = rows["id"][on & on.shift(fill_value=False) & rows["id"].duplicated()]
    rows = rows[rows["id"].isin(moving) & rows["id"].isin(groups.levels.index)]
    trials = found.trials.loc[rows["id"].unique()]
    levels = groups.tested.loc[trials.index]
    if not (levels.groupby(trials["case"]).nunique() > 1).any():
        return {}, pd.DataFrame()
    regions = rows["region"].fillna(-1).to_numpy(int)
    lengths = rows.groupby("id", sort=False).size().to_numpy()
    # When observers are compared, their habits are the question and must not be taken out.
    observers = trials["observer"].mask(np.full(len(trials), groups.column == "speaker"), "")
    pooled = compare_within_cases(
        Sequences(regions[None], lengths, regions.max() + 1),
        levels.to_numpy(),
        trials["case"].to_numpy(str),
        observers.to_numpy(str),
        shared.method.permutations,
        np.random.default_rng(shared.method.seed),
        trend=shared.kind == "trend",
    )
    if pooled.design.obstacle:
        return {}, pd.DataFrame()
    cells = pooled.cells.iloc[np.lexsort([-pooled.cells["z"].abs(), pooled.cells["p_adjusted"]])]
    return {"order": pooled.order.overall, "use": pooled.use.overall}, cells.reset_index(drop=True)


def _fields(comparison: Comparison) -> dict[str, Any]:
    return {each.name: getattr(comparison, each.name) for each in fields(Comparison)}


def _for_gaze(text: str) -> str:
    text = re.sub(rf"\b({'|'.join(_IN_GAZE)})(?=s?\b)", lambda word: _IN_GAZE[word[1]], text)
    return re.sub(r"\b([Aa]) (?=image|observer)", r"\1n ", text)
