"""The result of `narratives search`, and the folder that holds it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from narratives.retrieval.index import ImageIndex
from narratives.retrieval.query import Query
from narratives.retrieval.searching import SearchTables
from narratives.storage.files import File
from narratives.storage.folder import ResultsFolder

_COMMAND, _REPORT = "search", "report.html"
_TABLES = ("results", "scores", "classes")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Search(SearchTables):
    """What `search` returns: the cases found, with the reasons or with their scores.

    Examples:
        >>> from PIL import Image
        >>> Path("images").mkdir()
        >>> for case in range(1, 4):
        ...     Image.new("RGB", (40, 30), "tan").save(f"images/C0{case}.png")
        >>> list(search(index("images", "index"), all=True).results)
        ['query', 'rank', 'case', 'score']
    """

    index: ImageIndex
    query: Query | None  # None if each stored case was one
    picture: bytes | None  # a thumbnail of the user's own image
    settings: dict[str, Any]
    warnings: list[str]

    def __repr__(self) -> str:
        return f"<Search with {len(self.results):,} results>"

    def save(self, folder: File) -> None:
        """Write the tables, and `report.html` with the pictures."""
        from narratives.report.search import search_page  # Matplotlib would slow every search.

        tables = {f"{name}.csv": getattr(self, name) for name in _TABLES}
        files = {name: table for name, table in tables.items() if table is not None}
        files[_REPORT] = search_page(self, self.index, self.query, self.picture, self.settings)
        ResultsFolder(Path(folder), _COMMAND).save(files, expendable=[*tables, _REPORT])


def check_destination(folder: File) -> None:
    """Refuse, before any long work, what `Search.save` would."""
    ResultsFolder(Path(folder), _COMMAND).check(["results.csv", _REPORT])
