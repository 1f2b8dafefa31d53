"""`narratives classify` and `narratives predict`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Group, Parameter

from narratives import study
from narratives.cli.options import Format, Reading, Tokens, keywords
from narratives.cli.printing import emit_csv, note, say, show
from narratives.options import FoldOptions

if TYPE_CHECKING:
    import pandas as pd

_Fitting = Annotated[FoldOptions | None, Parameter(name="*", group=Group("Fitting", sort_key=2))]


def classify(
    input: Path,
    /,
    *,
    target: str,
    out: Path,
    features: str | None = None,
    classifiers: str | None = None,
    group: Literal["case", "speaker", "none"] | None = None,
    folds: int = 5,
    low: str | None = None,
    high: str | None = None,
    patterns: Path | None = None,
    fit_once: bool = False,
    figures: Format = None,
    tokens: Tokens = None,
    fitting: _Fitting = None,
    reading: Reading = None,
) -> None:
    """Test whether narration patterns predict a label better than the words do.

    Args:
        input: A file or a folder of transcripts.
        target: The column to predict: one of two values, or a numeric one.
        out: The folder for the scores, the report and the classifier.
        features: Some of tfidf, lda, hmm, ihmm, tfidf+ihmm, tfidf+lda+ihmm, length and speaker,
            with commas between. By default all.
        classifiers: lasso or forest. By default both.
        group: What is held out together. By default the case, if there are several.
        folds: The number of folds.
        low: The low class is at most this; by default the lower quartile. For text, a value.
        high: The high class is at least this; by default the upper quartile. For text, a value.
        patterns: A folder that fit wrote. Its tokens and priors are used, and the ranking and the
            saved classifier use its patterns, with their numbers and names.
        fit_once: Let all folds share one fit of the patterns. That is quicker, but the fit has
            seen the held-out text, and the results say so.
        figures: Also write each figure as a file of this kind.
    """
    note(f"Predicting {target} in {input}.")
    result = study.classify(
        input,
        target,
        out,
        features=features,
        classifiers=classifiers,
        group=group,
        folds=folds,
        low=low,
        high=high,
        patterns=patterns,
        fit_once=fit_once,
        figures=figures,
        progress=True,
        **keywords(tokens, fitting, reading),
    )
    say(f"{result.task.summary}\n")
    show_scores(result.scores, result.converged)
    note(f"The results are in {out}. Open {out / 'report.html'}.")


def predict(folder: Path, input: Path, /, *, reading: Reading = None) -> None:
    """Apply a saved classifier to new narratives, as CSV.

    Args:
        folder: The folder that classify wrote.
        input: A file or a folder of transcripts. It needs no labels.
    """
    emit_csv(study.predict(folder, input, **keywords(reading)))


def show_scores(scores: "pd.DataFrame", converged: Sequence[bool] = ()) -> None:
    """The table, and what it allows one to say."""
    from narratives.classify.findings import findings
    from narratives.report.classification import readable_scores

    show(readable_scores(scores))
    for finding in findings(scores, converged):
        say(f"\n{finding.text}")
