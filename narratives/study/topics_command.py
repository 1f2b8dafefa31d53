"""What `narratives topics` does."""

from dataclasses import replace

from narratives.messages.progress import showing, stage
from narratives.options import ReadOptions, TokenOptions, TopicOptions
from narratives.options.keywords import with_keywords
from narratives.options.topics import check_options
from narratives.plots.style import check_format
from narratives.remarks import remarks
from narratives.results.topics import Topics, check_destination
from narratives.storage.files import File
from narratives.study.inputs import Source, prepare_terms
from narratives.topic_analysis.analysis import find_topics


@with_keywords
def topics(
    source: Source,
    out: File | None = None,
    *,
    figures: str | None = None,
    progress: bool | None = None,
    modelling: TopicOptions = TopicOptions(),
    tokenizing: TokenOptions = TokenOptions(),
    reading: ReadOptions = ReadOptions(),
) -> Topics:
    """Find what the narratives talk about, and cluster them by it.

    `ranks` and each set of `seed_words` may be lists, and `with_` and `relatedness` DataFrames.

    Args:
        source: A file, a folder, a DataFrame or a Corpus.
        out: The folder for the tables and the report.
        figures: Also save each figure there, as "pdf", "svg" or "png".
        progress: Show stages and bars on standard error; by default in a terminal or a notebook.

    Raises:
        InputError: The input, an option or the folder is faulty.

    Examples:
        >>> topics("examples/narratives.csv", topics=3, clusters=4)
        <3 topics and 4 clusters of 48 narratives, by anchor concepts>
    """
    check_options(modelling)
    check_format(figures)
    if out is not None:
        check_destination(out)
    with remarks() as said, showing(progress):
        corpus, tokenizer = prepare_terms(source, tokenizing, reading)
        tables = find_topics(corpus, tokenizer, modelling, tokenizing, reading)
    found = Topics(**vars(replace(tables, warnings=said)))
    if out is not None:
        with showing(progress):
            stage("Writing the tables and the report.")
        found.save(out, figures)
    return found
