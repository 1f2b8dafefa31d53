"""What `narratives predict` does."""

import warnings
from typing import Any

import pandas as pd

from narratives.classify import Classifier
from narratives.data.corpus import Corpus
from narratives.errors import InputWarning
from narratives.messages import option
from narratives.options import ReadOptions
from narratives.storage.files import File
from narratives.study.inputs import Source, read_source


def predict(classifier: Classifier | File, source: Source, **options: Any) -> pd.DataFrame:
    """Each narrative's `id`, likelier `level`, that level's `probability`, and `probability_high`.

    Args:
        classifier: The folder that `classify` wrote, or its result's `classifier`.
        source: A file, a folder, a DataFrame or a Corpus. It needs no labels.
        **options: The fields of `ReadOptions`. `cut_at` is by default as it was in training.

    Warns:
        InputWarning: The classifier scored poorly, or the narratives are unlike those it knows.
    """
    if not isinstance(classifier, Classifier):
        classifier = Classifier.load(classifier)
    for name, trained in classifier.reading.items():
        if options.get(name) is not None:
            continue
        # Whom to keep is a name in the old files, and need not be one in the new.
        applies = name == "cut_at" and not isinstance(source, Corpus)
        options |= {name: trained} if applies else {}
        warnings.warn(
            f"The classifier's narratives were read with {option(name, trained)}, "
            + ("so these are too." if applies else "and these may not have been."),
            InputWarning,
            stacklevel=2,
        )
    return classifier.predict(read_source(source, ReadOptions(**options)))
