"""`narratives agreement`."""

from collections.abc import Sequence
from pathlib import Path

from narratives import study
from narratives.cli.options import Format, Reading, Tokens, keywords
from narratives.cli.printing import emit_csv, note


def agreement(
    input: Path,
    /,
    *,
    target: str | None = None,
    against: str | None = None,
    relatedness: Path | None = None,
    definitions: Path | None = None,
    per_vocabulary: bool = False,
    between_speakers: bool = False,
    out: Path | None = None,
    case: Sequence[str] = (),
    figures: Format = None,
    tokens: Tokens = None,
    reading: Reading = None,
) -> None:
    """Score how far the narratives of each case agree, as CSV.

    Args:
        input: A file or a folder of transcripts.
        target: The column with each case's target concept, such as the true diagnosis.
        against: A column of numbers. Its mean in each case is correlated with each score.
        relatedness: Your own table of concepts, with the columns first, second and relatedness.
        definitions: A table with the columns concept and definition, to add to the lexicon.
        per_vocabulary: Divide the consensus by the number of distinct terms in the case.
        between_speakers: Leave out the pairs of narratives that have the same speaker.
        out: A folder for all the tables, and a report with relatedness matrices.
        case: A case whose relatedness matrix the report should draw. Repeat it for several.
        figures: Also save each figure as a file.
    """
    found = study.agreement(
        input,
        out,
        target=target,
        against=against,
        relatedness=relatedness,
        definitions=definitions,
        per_vocabulary=per_vocabulary,
        between_speakers=between_speakers,
        cases=case,
        figures=figures,
        **keywords(tokens, reading),
    )
    emit_csv(found.cases)
    # Standard output stays one table, so that a program can read it.
    if found.correlations is not None:
        for row in found.correlations.dropna().itertuples():
            note(
                f"{row.score} against {row.against}, {row.cases:,} cases: Spearman "
                f"{row.spearman:.3f} (p = {row.spearman_p:.2g}), Kendall {row.kendall:.3f} "
                f"(p = {row.kendall_p:.2g})"
            )
    if out is not None:
        note(f"Open {out / 'report.html'}.")
