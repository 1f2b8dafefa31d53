"""What a user can say about a classifier."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class ClassifyOptions:
    """What is compared, and in which folds.

    Attributes:
        features: Some of tfidf, lda, hmm, ihmm, tfidf+ihmm, tfidf+lda+ihmm, length and speaker,
            with commas between. By default all. A further table adds measures, alone or as in
            tfidf+measures.
        classifiers: lasso or forest. By default both.
        group: What is held out together. By default the case, if there are several.
        folds: The number of folds.
        low: The low class is at most this; by default the lower quartile. For text, a value.
        high: The high class is at least this; by default the upper quartile. For text, a value.
        with_: A table of other measures of each narrative, such as gaze, with an id column or
            with speaker and case columns. Its columns of numbers are the features "measures".
        patterns: A folder that fit wrote. Its tokens and priors are used, and the ranking and the
            saved classifier use its patterns, with their numbers and names.
        fit_once: Let all folds share one fit of the patterns. That is quicker, but the fit has
            seen the held-out text, and the results say so.
    """

    features: str | None = None
    classifiers: str | None = None
    group: Literal["case", "speaker", "none"] | None = None
    folds: int = 5
    low: str | None = None
    high: str | None = None
    with_: Path | None = None
    patterns: Path | None = None
    fit_once: bool = False
