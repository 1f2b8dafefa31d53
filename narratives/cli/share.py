"""`narratives share`."""

from pathlib import Path

from narratives import study
from narratives.cli.options import Format
from narratives.cli.printing import note, working


@working("Making the copy.")
def share(folder: Path, /, *, out: Path, keep_labels: str = "", figures: Format = None) -> None:
    """Copy a fit's report and tables without passages, ids or speakers' names.

    Args:
        folder: The folder that fit wrote.
        out: A new folder, which will hold nothing else.
        keep_labels: Labels to keep, with commas between them, besides those that were compared.
        figures: Also write each figure as a file of this kind.
    """
    study.share(folder, out, keep_labels=keep_labels, figures=figures)
    note(f"The copy is in {out}. Open {out / 'report.html'}.")
