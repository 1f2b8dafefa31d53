"""What `narratives predict` does."""

import pandas as pd

from narratives.classify import Classifier
from narratives.classify.applying import measures_for, reading_for
from narratives.data.corpus import Corpus
from narratives.options import ReadOptions
from narratives.options.keywords import with_keywords
from narratives.storage.files import File
from narratives.study.inputs import Source, read_source


@with_keywords
def predict(
    classifier: Classifier | File,
    source: Source,
    *,
    with_: File | pd.DataFrame | None = None,
    reading: ReadOptions = ReadOptions(),
) -> pd.DataFrame:
    """Each narrative's `id`, likelier `level`, that level's `probability`, and `probability_high`.

    `cut_at` is by default as it was in training.

    Args:
        classifier: The folder that `classify` wrote, or its result's `classifier`.
        source: A file, a folder, a DataFrame or a Corpus. It needs no labels.
        with_: These narratives' measures, for a classifier that was trained with some.

    Raises:
        InputError: The classifier or the input is faulty, or measures that it uses are missing.

    Warns:
        InputWarning: The classifier scored poorly, or the narratives are unlike those it knows.

    Examples:
        >>> from narratives.study import classify
        >>> source = "examples/narratives.csv"
        >>> found = classify(source, "correct", features="tfidf", classifiers="lasso")
        >>> list(predict(found.classifier, source))
        ['id', 'level', 'probability', 'probability_high']
    """
    if not isinstance(classifier, Classifier):
        classifier = Classifier.load(classifier)
    reading = reading_for(classifier, reading, read_already=isinstance(source, Corpus))
    corpus = read_source(source, reading, classifier.tokenizer.kind.codes)
    return classifier.predict(corpus, measures_for(classifier, with_, corpus, reading))
