"""`narratives fit`."""

from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from narratives import study
from narratives.cli.options import USUAL_READING, Codes, Fitting, Format, Reading, Tokens
from narratives.cli.printing import note, say, show
from narratives.errors import StorageError
from narratives.options import CodeOptions, FitOptions, TokenOptions

if TYPE_CHECKING:
    from narratives.study import Study


def fit(
    input: Path,
    /,
    *,
    out: Path,
    resume: bool = False,
    figures: Format = None,
    no_text: bool = False,
    coding: Codes = CodeOptions(),
    tokens: Tokens = TokenOptions(),
    fitting: Fitting = FitOptions(),
    reading: Reading = USUAL_READING,
) -> None:
    """Find the narration patterns in transcripts, or analyse your own codes.

    Args:
        input: A file or a folder of transcripts or codes.
        out: The folder for the results.
        resume: Go on with the fit in that folder: finish it, or bring it up to --draws.
        figures: Also write each figure as a file of this kind.
        no_text: Write just a report and tables without passages, ids or speakers' names, for
            sharing. To compare groups or name patterns first, fit without it and then use share.
    """
    note(f"{'Reading the codes' if coding.states else 'Finding patterns'} in {input}.")
    try:
        fitted = study.fit(
            input,
            out,
            resume=resume,
            figures=figures,
            no_text=no_text,
            coding=coding,
            tokenizing=tokens,
            fitting=fitting,
            reading=reading,
        )
    except KeyboardInterrupt as stop:
        if not no_text:
            stop.add_note("Repeat the command with --resume to go on from here.")
        raise
    except StorageError as error:
        if isinstance(error.__cause__, OSError | StorageError) and (out / "checkpoint.nc").exists():
            error.add_note("The work so far is kept: add --resume when you repeat the command.")
        raise
    (_show_codes if fitted.model is None else show_patterns)(fitted)
    note(f"The results are in {out}. Open {out / 'report.html'}.")


def show_patterns(fitted: "Study") -> None:
    """Each pattern's share, stability, and most telling words or most typical utterances."""
    table = fitted.patterns
    shown = table[["pattern"]].assign(
        share=table["share"].map("{:5.1%}".format),
        stability=table["stability"].map("{:.2f}".format),
    )
    if (table["rests_on"] != "").any():
        shown["rests on"] = table["rests_on"]
    if len(fitted.examples):
        first = (
            fitted.examples.groupby("pattern")["text"].first().reindex(table.index, fill_value="")
        )
        show(shown.assign(name=table["name"], example=[shorten(text, 70) for text in first]))
    else:
        show(shown.assign(words=table["words"].str.split(", ").str[:7].str.join(", ")))
    leftover = fitted.assignment.leftover
    say(f"{leftover:.1%} of the tokens lie in short-lived states and in no pattern.")
    say(fitted.convergence.headline)


def _show_codes(coded: "Study") -> None:
    table = coded.patterns
    shown = table[["pattern", "name", "tokens", "narratives"]].rename(columns={"tokens": "rows"})
    show(shown.assign(share=table["share"].map("{:5.1%}".format)))
    say(f"{coded.counts().sum():,.0f} moves were counted in {len(coded.corpus):,} narratives.")
    if coding := coded.coding:
        say(
            f"The codes of {(~coding.given).sum():,} rows were inferred. Expect a kappa of about "
            f"{coding.kappa:.2f} with your own coding of them. Most worth coding next: "
            f"{', '.join(coding.next_to_code['id'].head(5))}."
        )
