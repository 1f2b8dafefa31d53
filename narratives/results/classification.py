"""The result of `classify`, and the folder that holds it."""

from pathlib import Path

from matplotlib.figure import Figure

from narratives.classify.classifier import FILES
from narratives.classify.evaluation import Evaluation
from narratives.plots.style import check_format
from narratives.report.classification import FIGURES, classification_page, draw_figures
from narratives.report.page import REPORT
from narratives.results.saving import result_files
from narratives.storage.files import File
from narratives.storage.folder import ResultsFolder

_COMMAND = "classify"
_TABLES = ("scores", "predictions", "ranking")


class Classification(Evaluation):
    """What `classify` returns: an `Evaluation` that can be drawn and saved.

    Examples:
        >>> from narratives.study import classify
        >>> source = "examples/narratives.csv"
        >>> found = classify(source, "correct", features="tfidf", classifiers="lasso")
        >>> found.chances("tfidf", "lasso").shape
        (48,)
    """

    def figures(self) -> dict[str, Figure]:
        """By name: scores, roc, calibration, confusion, ranking-lasso and ranking-forest.

        A classifier that was not asked for, or that kept no feature, has no ranking.
        """
        return draw_figures(self)

    def save(self, folder: File, *, figures: str | None = None) -> None:
        """Write the tables, the report and the classifier. An older result there is set aside.

        With `figures`, "pdf", "svg" or "png", each figure is a file too.
        """
        check_destination(folder, figures)
        drawn = self.figures()
        tables = {name: getattr(self, name) for name in _TABLES}
        files = result_files(tables, classification_page(self, drawn), drawn, [figures])
        ResultsFolder(Path(folder), _COMMAND).save({**files, **self.classifier.files()})


def check_destination(folder: File, figures: str | None) -> None:
    """Refuse, before any long work, what `Classification.save` would."""
    check_format(figures)
    names = [REPORT, *FILES, *(f"{table}.csv" for table in _TABLES)]
    names += [f"figures/{name}.{figures}" for name in FIGURES if figures]
    ResultsFolder(Path(folder), _COMMAND).check(names)
