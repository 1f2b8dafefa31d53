"""A folder that holds a fit's report and tables without text, and nothing else."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from narratives.comparison.outcome import Comparison
from narratives.data.labels import label_name
from narratives.data.provenance import SOURCE
from narratives.errors import Notice, StorageError
from narratives.messages import some
from narratives.patterns.results import Results
from narratives.results.anonymous import anonymous
from narratives.results.study_folder import SHARE, report_files
from narratives.results.study_tables import table_files
from narratives.storage.contents import CONTENTS, read_contents
from narratives.storage.files import File, writing_explained
from narratives.storage.folder import LOCK, ResultsFolder

_HARMLESS = (CONTENTS, LOCK, ".DS_Store", "Thumbs.db", "desktop.ini")


def shared_folder(path: File) -> ResultsFolder:
    """The folder, unless it holds something that would be sent along with the results."""
    folder = ResultsFolder(Path(path), SHARE)
    with writing_explained(path):
        command, ours = read_contents(folder.path)
        allowed = {*_HARMLESS, *(ours if command == SHARE else ())}
        files = (file for file in folder.path.rglob("*") if file.is_symlink() or not file.is_dir())
        names = (file.relative_to(folder.path).as_posix() for file in files)
        if other := next((name for name in names if name not in allowed), None):
            raise StorageError(
                path,
                f"holds other files, such as {other}, which would be shared with it. Results "
                "without text need a folder of their own: give a new or an empty one.",
            )
    folder.check()
    return folder


def write_shared(
    path: File,
    results: Results,
    comparisons: Iterable[Comparison],
    figures: str | None,
    keep_labels: str | Sequence[str],
) -> None:
    """Replace any earlier copy, and keep none: it may have had a label that is now left out."""
    folder = shared_folder(path)
    if isinstance(keep_labels, str):
        whole = label_name(results.corpus.narratives, keep_labels)  # A name may hold a comma.
        keep_labels = (
            [whole] if whole else [name for name in keep_labels.split(",") if name.strip()]
        )
    hidden, compared = anonymous(results, comparisons, keep_labels)
    by_column = {comparison.groups.column: comparison for comparison in compared}
    files = {**table_files(hidden, compared), **report_files(hidden, by_column, figures, ())}
    folder.save(files, expendable=list(folder.check()))
    warnings.warn(_what_stays(hidden), Notice, stacklevel=3)


def _what_stays(hidden: Results) -> str:
    labels = hidden.corpus.narratives.drop(columns=["case", "speaker", SOURCE], errors="ignore")
    kept = [
        f"{name}" if pd.api.types.is_numeric_dtype(values) else f"{name} ({_values(values)})"
        for name, values in labels.items()
    ]
    return (
        "Narratives, speakers and cases are numbered, and no passage is written. Before you share, "
        f"check that these identify nobody. The patterns' names: {'; '.join(hidden.names)}. The "
        f"labels: {'; '.join(kept) or 'none is kept'}."
    )


def _values(values: pd.Series) -> str:
    return some(values.dropna().unique(), 21)
