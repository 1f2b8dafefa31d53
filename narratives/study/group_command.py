"""What `narratives group` does."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from narratives.grouping.actions import parse_action
from narratives.grouping.log import LOG, read_actions
from narratives.grouping.outcome import TABLES, Grouping, results_folder, save_tables
from narratives.grouping.session import Session, replay
from narratives.messages import option, tell
from narratives.options import GroupOptions
from narratives.options.keywords import with_keywords
from narratives.retrieval.index import ImageIndex
from narratives.storage.files import File


@with_keywords
def group(
    index: File | ImageIndex,
    actions: File | Iterable[Mapping[str, Any]] | None = None,
    *,
    progress: bool | None = None,
    grouping: GroupOptions = GroupOptions(),
) -> Grouping:
    """Group the images of an index as an expert has directed.

    The index's folder gets groups.csv and neighbours.csv. The page on which the expert works is
    started by the command `narratives group`.

    Args:
        index: An index, or its folder.
        actions: A file of JSON lines, or their dictionaries, to replay from the first grouping.
            The page's own log stays as it is. By default the actions are those of that log.
        progress: Show a bar. By default it is shown in a terminal or a notebook.

    Raises:
        InputError: The index, an action or an option is faulty. Nothing is changed.

    Examples:
        >>> from PIL import Image
        >>> from narratives.study import index
        >>> Path("swatches").mkdir()
        >>> for colour in "red", "maroon", "blue", "navy":
        ...     Image.new("RGB", (40, 30), colour).save(f"swatches/{colour}.png")
        >>> wanted = [{"action": "together", "cases": ["red", "maroon"]}]
        >>> group(index("swatches", "sorted"), wanted).actions["status"].tolist()
        ['met']
    """
    opened = ImageIndex.load(index.folder if isinstance(index, ImageIndex) else index)
    if actions is None:
        return Session(opened.folder, grouping, progress).result()
    if isinstance(actions, str | PathLike):
        given = read_actions(Path(actions).expanduser())
    else:
        given = [parse_action(one, f"Action {number}") for number, one in enumerate(actions, 1)]
    results_folder(opened.folder).check(TABLES)
    found = replay(opened, given, grouping, progress)
    save_tables(found, opened.folder)
    log = opened.folder / LOG
    if log.exists() and not (isinstance(actions, str | PathLike) and log.samefile(actions)):
        tell(
            f"The tables now follow {option('actions')}. The page's own actions are still in "
            f"{log}, and the tables follow those again when the page is next started."
        )
    return found
