"""What `narratives agreement` does."""

from collections.abc import Sequence
from dataclasses import replace

from narratives.agreement.analysis import score_agreement
from narratives.errors import OptionError
from narratives.messages import option
from narratives.options import AgreementOptions, ReadOptions, TokenOptions
from narratives.options.keywords import with_keywords
from narratives.remarks import remarks
from narratives.results.agreement import Agreement, check_destination
from narratives.storage.files import File
from narratives.study.inputs import Source, prepare_terms


@with_keywords
def agreement(
    source: Source,
    out: File | None = None,
    *,
    cases: Sequence[str] = (),
    figures: str | None = None,
    scoring: AgreementOptions = AgreementOptions(),
    tokenizing: TokenOptions = TokenOptions(),
    reading: ReadOptions = ReadOptions(),
) -> Agreement:
    """Score how far the narratives of each case agree with each other, and with a target.

    `relatedness` and `definitions` may be DataFrames.

    Args:
        source: A file, a folder, a DataFrame or a Corpus.
        out: A folder for the tables and a report.
        cases: The cases whose relatedness matrices the report draws.
        figures: Also save each figure in `out`, as "pdf", "svg" or "png".

    Raises:
        InputError: The input, an option or the folder is faulty.

    Examples:
        >>> list(agreement("examples/narratives.csv", against="confidence").cases)
        ['case', 'narratives', 'consensus', 'mean_confidence']
    """
    if out is not None:
        check_destination(out, figures)
    elif cases or figures:
        raise OptionError(
            "cases" if cases else "figures", f"draws into a folder. Name it with {option('out')}."
        )
    with remarks() as said:
        corpus, tokenizer = prepare_terms(source, tokenizing, reading)
        tables = score_agreement(corpus, tokenizer, scoring, tokenizing, for_report=out is not None)
    found = Agreement(**vars(replace(tables, warnings=said)))
    if out is not None:
        found.save(out, cases, figures)
    return found
