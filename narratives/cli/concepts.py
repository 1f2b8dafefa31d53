"""`narratives concepts`."""

from pathlib import Path

from narratives import study
from narratives.cli.options import USUAL_READING, Reading, Tokens
from narratives.cli.printing import emit_csv, working
from narratives.options import TokenOptions


@working("Finding the concepts.")
def concepts(
    input: Path,
    /,
    *,
    unmatched: bool = False,
    tokens: Tokens = TokenOptions(),
    reading: Reading = USUAL_READING,
) -> None:
    """List the medical concepts in each narrative, as CSV.

    Args:
        input: A file or a folder of transcripts.
        unmatched: List the frequent terms that the lexicon misses instead, with their context.
    """
    emit_csv(study.concepts(input, unmatched=unmatched, tokenizing=tokens, reading=reading))
