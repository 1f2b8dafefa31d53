"""`narratives styles`."""

from pathlib import Path
from typing import Literal

from narratives import study
from narratives.cli.options import Format
from narratives.cli.printing import note, say, working


@working("Looking for styles.")
def styles(
    folder: Path,
    /,
    *,
    by: Literal["narrative", "speaker"] = "narrative",
    seed: int = 0,
    figures: Format = None,
) -> None:
    """Cluster narratives or speakers by the order of their patterns. One style is an answer too.

    Args:
        folder: The folder that fit wrote.
        by: What is clustered.
        seed: The same seed gives the same result.
        figures: Also write each figure as a file of this kind.
    """
    say("\n".join(study.styles(folder, by, seed=seed, figures=figures).summary))
    note(f"Each narrative's style is in {folder / 'styles.csv'}, and the report shows the styles.")
