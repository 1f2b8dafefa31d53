"""One format a module. A tracker's has a `NAME`, and a `read` that gives None for others."""

from pathlib import Path

from narratives.gaze.formats import data_viewer, eyelink, gazepoint, plain, pupil_labs, smi, tobii
from narratives.gaze.formats.export import Export, NotGaze
from narratives.gaze.trial import Reading, Trial
from narratives.messages import option
from narratives.tables.files import TABLES, suffix_of

SUFFIXES = (*TABLES, ".txt", ".asc", ".xls")  # Data Viewer's .xls is text with tabs.
TRACKERS = (eyelink, data_viewer, smi, tobii, gazepoint, pupil_labs)
_BINARY = {
    ".edf": "Convert it to ASC with SR Research's edf2asc",
    ".idf": "Convert it to text with SMI's IDF Converter or BeGaze",
    ".pldata": "Export the recording with Pupil Player",
    ".hdf5": "Save its samples or fixations as a table",
    ".mat": "Save its samples or fixations as a table",
}


def read_file(path: Path, reading: Reading) -> tuple[str, list[Trial]]:
    """The name of a file's format, and its trials. With columns named for x or y, it is a table."""
    if advice := _BINARY.get(suffix_of(path)):
        raise NotGaze(f"{path} is not text. {advice}, and give that.")
    export = Export(path, reading)
    for tracker in () if reading.gaze.x_column or reading.gaze.y_column else TRACKERS:
        if (trials := tracker.read(export)) is not None:
            _note_unused(tracker.NAME, export)
            return tracker.NAME, trials
    return "table", plain.read(export, reading)


def _note_unused(name: str, export: Export) -> None:
    unused = ("units", "origin", "rate", "time_column", "pupil_column")
    export.reading.note(
        f"An export from {name} says for itself what these options say of a plain table, so they "
        "were not used: {some}.",
        [option(one) for one in unused if getattr(export.reading.gaze, one)],
    )
