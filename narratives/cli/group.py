"""`narratives group`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from narratives import study
from narratives.cli.printing import note, working
from narratives.errors import OptionError
from narratives.messages import option
from narratives.options import GroupOptions
from narratives.options.checks import check_whole


def group(
    folder: Path,
    /,
    *,
    actions: Path | None = None,
    port: int | None = None,
    no_browser: bool = False,
    grouping: Annotated[GroupOptions, Parameter(name="*")] = GroupOptions(),
) -> None:
    """Let an expert regroup the images of an index, on a page that stays on this computer.

    The folder gets groups.csv and neighbours.csv, and the page's actions in actions.jsonl.

    Args:
        folder: An index, as made by `narratives index`.
        actions: Replay this file of actions from the first grouping, and start no page.
        port: The page's port. By default it is any free one.
        no_browser: Only print the page's address.
    """
    if actions is None:
        from narratives.web.server import serve

        check_whole("port", port or 0, 0, 65535)
        found = serve(folder.expanduser(), grouping, port or 0, browser=not no_browser)
    elif port is not None:
        raise OptionError("port", f"is for the page, and {option('actions')} starts none.")
    else:
        with working("Grouping the images."):
            found = study.group(folder, actions, progress=True, grouping=grouping)
    for number, _, _, status, conflicts in found.actions.itertuples():
        if status not in ("met", "replaced"):
            why = f": it conflicts with {', '.join(map(str, conflicts))}" if conflicts else ""
            note(f"Warning: Action {number} is {status}{why}.")
    met = f"{found.actions['status'].eq('met').sum()} of {len(found.actions)}"
    note(
        f"{len(found.groups):,} images are in {found.groups['group'].nunique()} groups"
        f"{f'; actions met: {met}' if len(found.actions) else ''}. See {folder / 'groups.csv'} "
        f"and {folder / 'neighbours.csv'}."
    )
