"""`narratives classify` and `narratives predict`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Group, Parameter

from narratives import study
from narratives.cli.options import USUAL_READING, Codes, Format, Reading, Tokens
from narratives.cli.printing import emit_csv, note, say, show, working
from narratives.options import ClassifyOptions, CodeOptions, FoldOptions

if TYPE_CHECKING:
    import pandas as pd

_Comparing = Annotated[ClassifyOptions, Parameter(name="*", group=Group("Comparing", sort_key=0))]
_Fitting = Annotated[FoldOptions, Parameter(name="*", group=Group("Fitting", sort_key=2))]


def classify(
    input: Path,
    /,
    *,
    target: str,
    out: Path,
    figures: Format = None,
    classifying: _Comparing = ClassifyOptions(),
    coding: Codes = CodeOptions(),
    tokens: Tokens = None,
    fitting: _Fitting = FoldOptions(),
    reading: Reading = USUAL_READING,
) -> None:
    """Test whether narration patterns predict a label better than the words do.

    Args:
        input: A file or a folder of transcripts.
        target: The column to predict: one of two values, or a numeric one.
        out: The folder for the scores, the report and the classifier.
        figures: Also write each figure as a file of this kind.
    """
    note(f"Predicting {target} in {input}.")
    result = study.classify(
        input,
        target,
        out,
        figures=figures,
        progress=True,
        classifying=classifying,
        coding=coding,
        tokenizing=tokens,
        fitting=fitting,
        reading=reading,
    )
    say(f"{result.task.summary}\n")
    show_scores(result.scores, result.converged)
    note(f"The results are in {out}. Open {out / 'report.html'}.")


@working("Applying the classifier.")
def predict(
    folder: Path, input: Path, /, *, with_: Path | None = None, reading: Reading = USUAL_READING
) -> None:
    """Apply a saved classifier to new narratives, as CSV.

    Args:
        folder: The folder that classify wrote.
        input: A file or a folder of transcripts. It needs no labels.
        with_: A table of these narratives' measures, if the classifier was trained with some.
    """
    emit_csv(study.predict(folder, input, with_=with_, reading=reading))


def show_scores(scores: "pd.DataFrame", converged: Sequence[bool] = ()) -> None:
    """The table, and what it allows one to say."""
    from narratives.classify.findings import findings
    from narratives.report.classification import readable_scores

    show(readable_scores(scores))
    for finding in findings(scores, converged):
        say(f"\n{finding.text}")
