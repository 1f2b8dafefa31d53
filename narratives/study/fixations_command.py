"""What `narratives fixations` does."""

from pathlib import Path

import pandas as pd

from narratives.errors import OptionError
from narratives.gaze.quality import summary
from narratives.gaze.reading import read_gaze
from narratives.messages import tell
from narratives.options import GazeOptions
from narratives.options.keywords import with_keywords
from narratives.storage.files import File, writing_explained
from narratives.storage.spreadsheets import write_csv


@with_keywords
def fixations(
    source: File | pd.DataFrame,
    *,
    labels: File | pd.DataFrame | None = None,
    quality: File | None = None,
    gazing: GazeOptions = GazeOptions(),
) -> pd.DataFrame:
    """Fixations in the image's pixels and in seconds, from a tracker's export or a plain table.

    The columns are `observer, case, order, x, y, start, end, pupil`; then `duration` if the onsets
    are unknown; then the trials' labels.

    Args:
        source: A file, a folder or a DataFrame, of samples or of fixations.
        labels: A table of labels to add, by observer, case or both.
        quality: A CSV file to write with each trial's rate, loss and precision.

    Examples:
        >>> x = [100.0] * 20 + [400.0] * 20
        >>> samples = pd.DataFrame({"time_ms": range(0, 400, 10), "x": x, "y": 300.0})
        >>> fixations(samples, pixels_per_degree=35)[["x", "start", "end"]].to_numpy().tolist()
        [[100.0, 0.0, 0.195], [400.0, 0.195, 0.39]]
    """
    if quality is not None:
        _check_target(Path(quality).expanduser())
    gaze = read_gaze(source, gazing, labels=labels, may_be_empty=True)
    if quality is not None:
        with writing_explained(quality):
            write_csv(gaze.quality, Path(quality).expanduser())
    for line in summary(gaze.quality):
        tell(line)
    return gaze.table


def _check_target(path: Path) -> None:
    """Refuse to write over anything but an earlier table of quality."""
    if not path.parent.is_dir():
        raise OptionError("quality", f"is {path}, in a folder that does not exist.")
    if path.exists():
        with writing_explained(path), path.open("rb") as stream:
            start = stream.read(40)
        if start and not start.startswith(b"id,observer,case,format,fixations_by,"):
            raise OptionError("quality", f"is {path}, which holds something else. Name a new file.")
