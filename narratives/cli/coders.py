"""`narratives coders` and `narratives sample`."""

from pathlib import Path

from narratives import study
from narratives.cli.options import USUAL_READING, Reading
from narratives.cli.printing import emit_csv, working


@working("Comparing the coders.")
def coders(
    input: Path,
    /,
    *,
    columns: str,
    fit: Path | None = None,
    seed: int = 0,
    reading: Reading = USUAL_READING,
) -> None:
    """Print how well coders agree, as CSV: Cohen's kappa and Krippendorff's alpha, with intervals.

    Args:
        input: A table with a column for each coder, or TextGrid or ELAN files with a tier each.
        columns: The coders' columns, with commas between them: two or more, or one with --fit.
        fit: The folder of a fit, as the other coder. If it has inferred codes, only those count.
        seed: For the resampling behind the intervals.
    """
    emit_csv(study.coders(input, columns, fit=fit, seed=seed, reading=reading))


@working("Drawing the narratives.")
def sample(
    input: Path, /, *, size: int = 10, seed: int = 0, reading: Reading = USUAL_READING
) -> None:
    """Print a blind sheet for a coder, as CSV: random narratives, with no codes and no labels.

    Args:
        input: The folder of a fit, or a file or a folder of transcripts.
        size: The number of narratives.
        seed: The same seed draws the same sheet.
    """
    emit_csv(study.sample(input, size, seed=seed, reading=reading))
