"""Read transcripts, as researchers keep them, into a corpus."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING, Any

from narratives.options import ReadOptions

if TYPE_CHECKING:
    import pandas as pd

    from narratives.data.corpus import Corpus

__all__ = ["ReadOptions", "read_corpus"]


def read_corpus(path: str | PathLike[str] | pd.DataFrame, **options: Any) -> Corpus:
    """Read the narratives in a file, in a folder and its subfolders, or in a DataFrame.

    Args:
        path: Tables (CSV, TSV, XLSX, JSONL, SPSS, Stata), plain text, DOCX, WebVTT, SRT, Whisper's
            output, Praat TextGrids, ELAN or CHAT. Any of them may be gzipped.
        **options: The fields of `ReadOptions`.

    Raises:
        InputError: The input is faulty or can be read in two ways. Whatever is left out or
            changed without stopping the work is reported as an `InputWarning`.

    Examples:
        >>> list(read_corpus("examples/narratives.csv").narratives)
        ['case', 'speaker', 'correct', 'confidence']
    """
    # Imported late, so that the command's help does not wait for pandas.
    from narratives.readers.pipeline import read

    return read(path, ReadOptions(**options))
