"""The result of `narratives topics`, and the folder that holds it."""

from pathlib import Path

from matplotlib.figure import Figure

from narratives.plots.clusters import draw_confusion, draw_sorted_matrix
from narratives.plots.topics import draw_profiles, draw_terms
from narratives.report.page import REPORT, render
from narratives.results.saving import result_files
from narratives.storage.files import File
from narratives.storage.folder import ResultsFolder
from narratives.topic_analysis.tables import TopicTables

_COMMAND = "topics"
_ALWAYS = ("topics", "clusters", "terms", "weights")
_TABLES = (*_ALWAYS, "scores", "profiles", "prediction")


class Topics(TopicTables):
    """What `topics` returns: the tables of topics and clusters, which can be drawn and saved.

    Examples:
        >>> from narratives.study import topics
        >>> list(topics("examples/narratives.csv").clusters)
        ['id', 'cluster', 'topic', 'case', 'speaker']
    """

    def figures(self) -> dict[str, Figure]:
        """`terms` and `matrix`; `confusion` and `profiles` if there are those tables."""
        finest = self.topics[self.topics["level"] == 0]
        drawn = {"terms": draw_terms(finest, self.terms[self.terms["level"] == 0])}
        if self.profiles is not None:
            drawn["profiles"] = draw_profiles(self.profiles, finest["terms"].tolist())
        if self.confusion is not None:
            drawn["confusion"] = draw_confusion(self.confusion)
        return drawn | {"matrix": draw_sorted_matrix(self.matrix)}

    def save(self, folder: File, figures: str | None = None) -> None:
        """Write the tables and `report.html`, and the figures as "pdf", "svg" or "png"."""
        drawn = self.figures()
        page = render("topics.html", found=self, drawn=drawn, **self.settings)
        tables = {name: getattr(self, name) for name in _TABLES}
        ResultsFolder(Path(folder), _COMMAND).save(result_files(tables, page, drawn, [figures]))


def check_destination(folder: File) -> None:
    """Refuse, before any long work, what `Topics.save` would."""
    ResultsFolder(Path(folder), _COMMAND).check([*(f"{name}.csv" for name in _ALWAYS), REPORT])
