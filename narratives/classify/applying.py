"""Read new narratives, and their measures, as a classifier's own were read."""

import warnings
from dataclasses import replace

import pandas as pd

from narratives.classify.classifier import Classifier
from narratives.data.corpus import Corpus
from narratives.errors import InputWarning
from narratives.messages import option
from narratives.options import ReadOptions
from narratives.tables.features import read_features
from narratives.tables.opening import Source


def reading_for(classifier: Classifier, given: ReadOptions, *, read_already: bool) -> ReadOptions:
    """The options given, with the `cut_at` of training if they have none."""
    for name, trained in classifier.reading.items():
        if getattr(given, name) is not None:
            continue
        # Whom to keep is a name in the old files, and need not be one in the new.
        if applies := name == "cut_at" and not read_already:
            given = replace(given, cut_at=trained)
        warnings.warn(
            f"The classifier's narratives were read with {option(name, trained)}, "
            + ("so these are too." if applies else "and these may not have been."),
            InputWarning,
            stacklevel=4,
        )
    return given


def measures_for(
    classifier: Classifier, table: Source | None, corpus: Corpus, reading: ReadOptions
) -> pd.DataFrame | None:
    """The table's measures, if there is one and the classifier uses any."""
    if table is None:
        return None
    if classifier.measures:
        return read_features(table, corpus, reading, amounts=False)
    warnings.warn(
        f"The saved classifier is the {classifier.name} on {classifier.features}, which uses no "
        f"measures, so {option('with_')} changes nothing.",
        InputWarning,
        stacklevel=4,
    )
    return None
