"""The result of `narratives agreement`, and the folder that holds it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from narratives.agreement.analysis import AgreementTables
from narratives.agreement.matrix import CaseMatrix, case_matrix
from narratives.errors import InputError
from narratives.messages import some
from narratives.storage.files import File
from narratives.storage.folder import ResultsFolder

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COMMAND = "agreement"


class Agreement(AgreementTables):
    """What `agreement` returns: the tables of each case, which can be drawn and saved.

    Examples:
        >>> from narratives.study import agreement
        >>> found = agreement("examples/narratives.csv")
        >>> matrix = found.relatedness_matrix(found.cases["case"][0])
        >>> list(matrix.index) == list(matrix.columns)
        True
    """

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

        affirming = self._concepts.tokens().query("~negated")["case"]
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
        ResultsFolder(Path(folder), _COMMAND).save(result_files(tables, page, drawn, [figures]))

    def _matrix(self, case: str) -> CaseMatrix:
        row = self.cases[self.cases["case"] == str(case)]
        if row.empty:
            raise InputError(f"There is no case {case!r}. They are {some(self.cases['case'])}.")
        target = row["target"].iloc[0] if "target" in row else None
        known = isinstance(target, str) and self._concepts.relatedness().knows(target)
        tokens = self._concepts.tokens()
        tokens = tokens[tokens["case"] == str(case)]
        if tokens["negated"].all():
            raise InputError(f"No narrative of case {case!r} affirms a concept. Choose another.")
        return case_matrix(tokens, self._concepts.relatedness(), target if known else None)


def check_destination(folder: File, figures: str | None) -> None:
    """Refuse, before any long work, what `Agreement.save` would."""
    from narratives.plots.style import check_format

    check_format(figures)
    ResultsFolder(Path(folder), _COMMAND).check(("cases.csv", "report.html"))
