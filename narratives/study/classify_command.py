"""What `narratives classify` does."""

from narratives.classify.earlier import choose_tokenizer
from narratives.classify.planning import check_options, make_plan
from narratives.errors import OptionError
from narratives.messages import option
from narratives.options import ClassifyOptions, CodeOptions, FoldOptions, ReadOptions, TokenOptions
from narratives.options.keywords import with_keywords
from narratives.results.classification import Classification, check_destination
from narratives.results.study import Study
from narratives.storage.files import File
from narratives.study.inputs import Source, read_source, sequences_if_gaze, tokenizer_of_codes


@with_keywords
def classify(
    source: Source,
    target: str,
    out: File | None = None,
    *,
    figures: str | None = None,
    progress: bool | None = None,
    classifying: ClassifyOptions = ClassifyOptions(),
    coding: CodeOptions = CodeOptions(),
    tokenizing: TokenOptions | None = None,
    fitting: FoldOptions = FoldOptions(),
    reading: ReadOptions = ReadOptions(),
) -> Classification:
    """Cross-validate how well words, topics, narration patterns and measures predict a label.

    `features` and `classifiers` may be lists, `low` and `high` numbers, `with_` a DataFrame, and
    `patterns` a `Study`.

    Args:
        source: A file, a folder, a DataFrame or a Corpus; or the folder that `gaze` wrote.
        target: The label to predict.
        out: The folder for the tables, the report and the classifier.
        figures: Also save each figure in `out`, as "pdf", "svg" or "png".
        progress: Show a bar on standard error; by default only in a terminal or a notebook.

    Raises:
        InputError: The input, the target, an option or the folder is faulty.

    Warns:
        InputWarning: Narratives are left out, or the scores may be inflated.

    Examples:
        >>> found = classify(
        ...     "examples/narratives.csv", "correct", features="tfidf,length", classifiers="lasso"
        ... )
        >>> found.scores["features"].tolist()
        ['tfidf', 'length']
    """
    check_options(classifying, fitting)
    if out is not None:
        check_destination(out, figures)
    elif figures:
        raise OptionError("figures", f"needs {option('out')}, the folder to save them in.")
    source, coding = sequences_if_gaze(source, coding)
    given = classifying.patterns
    earlier = given if isinstance(given, Study | None) else Study.load(given)
    tokenizer = choose_tokenizer(tokenizing, tokenizer_of_codes(coding, tokenizing), earlier)
    corpus = read_source(source, reading, tokenizer.kind.codes)
    plan = make_plan(
        corpus, tokenizer, target, classifying, fitting, reading, earlier, coding.uncoded
    )
    result = Classification.of(plan, progress)
    if out is not None:
        result.save(out, figures=figures)
    return result
