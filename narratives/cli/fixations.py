"""`narratives fixations`."""

from pathlib import Path

from narratives import study
from narratives.cli.options import USUAL_GAZING, Gazing
from narratives.cli.printing import emit_csv, working


@working("Reading the gaze.")
def fixations(
    input: Path,
    /,
    *,
    labels: Path | None = None,
    quality: Path | None = None,
    gazing: Gazing = USUAL_GAZING,
) -> None:
    """List the fixations in an eye tracker's export, in the image's pixels and in seconds, as CSV.

    Args:
        input: A file or a folder: from EyeLink, Tobii, SMI, Gazepoint or Pupil Labs, or a plain
            table of samples or fixations.
        labels: A table of labels to add, by observer, case or both.
        quality: A CSV file to write with each trial's rate, loss and precision.
    """
    emit_csv(study.fixations(input, labels=labels, quality=quality, gazing=gazing))
