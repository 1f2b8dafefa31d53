"""`narratives agreement`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from narratives import study
from narratives.cli.options import USUAL_READING, Format, Reading, Tokens
from narratives.cli.printing import emit_csv, note, working
from narratives.options import AgreementOptions, TokenOptions

_Scoring = Annotated[AgreementOptions, Parameter(name="*", group=Group("Scores", sort_key=0))]


@working("Scoring the cases.")
def agreement(
    input: Path,
    /,
    *,
    out: Path | None = None,
    case: Sequence[str] = (),
    figures: Format = None,
    scoring: _Scoring = AgreementOptions(),
    tokens: Tokens = TokenOptions(),
    reading: Reading = USUAL_READING,
) -> None:
    """Score how far the narratives of each case agree, as CSV.

    Args:
        input: A file or a folder of transcripts.
        out: A folder for all the tables, and a report with relatedness matrices.
        case: A case whose relatedness matrix the report should draw. Repeat it for several.
        figures: Also save each figure as a file.
    """
    records = {"scoring": scoring, "tokenizing": tokens, "reading": reading}
    found = study.agreement(input, out, cases=case, figures=figures, **records)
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
