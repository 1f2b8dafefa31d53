"""`narratives codebook`."""

from pathlib import Path

from narratives import study
from narratives.cli.printing import emit_csv, note, working


@working("Opening the fit.")
def codebook(folder: Path, /, *, apply: Path | None = None, reset: bool = False) -> None:
    """Print a fit's patterns as CSV, or take that table back to rename, merge or leave out some.

    Args:
        folder: The folder that fit wrote.
        apply: The edited table. One name for several patterns merges them, and "no" under keep
            leaves one out.
        reset: Go back to the patterns and names of the fit itself.
    """
    table = study.codebook(folder, apply, reset=reset)
    emit_csv(table)
    if apply or reset:
        kept = table.loc[table["keep"] == "yes", "name"]
        note(
            f"The tables, comparisons and report in {folder} now show {kept.nunique()} of the "
            f"{len(table)} patterns, with {len(kept) - kept.nunique()} merged into others and "
            f"{len(table) - len(kept)} left out. For a classifier's page to follow, run classify "
            "with --patterns."
        )
