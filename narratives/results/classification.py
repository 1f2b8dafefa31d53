"""The result of `classify`, and the folder that holds it."""

from pathlib import Path

from matplotlib.figure import Figure

from narratives.classify.classifier import FILES
from narratives.classify.evaluation import Evaluation
from narratives.plots.style import check_format, save_figure
from narratives.report.classification import FIGURES, classification_page, draw_figures
from narratives.report.page import REPORT, write_page
from narratives.storage.files import File
from narratives.storage.folder import check_folder, writing
from narratives.storage.spreadsheets import write_csv

_COMMAND = "classify"
_TABLES = ("scores", "predictions", "ranking")


class Classification(Evaluation):
    """What `classify` returns: an `Evaluation` that can be drawn and saved."""

    def figures(self) -> dict[str, Figure]:
        """By name: scores, roc, calibration, confusion, ranking-lasso and ranking-forest.

        A classifier that was not asked for, or that kept no feature, has no ranking.
        """
        return draw_figures(self)

    def save(self, folder: File, *, figures: str | None = None) -> None:
        """Write the tables, the report and the classifier. An older result there is replaced.

        With `figures`, "pdf", "svg" or "png", each figure is a file too.
        """
        check_destination(folder, figures)
        drawn = self.figures()
        with writing(Path(folder), _COMMAND, afresh=True) as staged:
            for table in _TABLES:
                write_csv(getattr(self, table), staged / f"{table}.csv")
            self.classifier.save(staged)
            write_page(staged, classification_page(self, drawn))
            if figures:
                (staged / "figures").mkdir()
                for name, figure in drawn.items():
                    save_figure(figure, staged / "figures" / f"{name}.{figures}", figures)


def check_destination(folder: File, figures: str | None) -> None:
    """Refuse, before any long work, what `Classification.save` would."""
    check_format(figures)
    names = [REPORT, *FILES, *(f"{table}.csv" for table in _TABLES)]
    names += [f"figures/{name}.{figures}" for name in FIGURES if figures]
    check_folder(Path(folder), _COMMAND, names)
