"""`narratives topics`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from narratives import study
from narratives.cli.options import USUAL_READING, Format, Reading, Tokens
from narratives.cli.printing import note, say, show
from narratives.options import TokenOptions, TopicOptions

Model = Annotated[TopicOptions, Parameter(name="*", group=Group("Model", sort_key=0))]
_MOST_SHOWN = 30


def topics(
    input: Path,
    /,
    *,
    out: Path,
    figures: Format = None,
    model: Model = TopicOptions(),
    tokens: Tokens = TokenOptions(),
    reading: Reading = USUAL_READING,
) -> None:
    """Find what the narratives talk about, and cluster them by it.

    Args:
        input: A file or a folder of transcripts.
        out: The folder for the results.
        figures: Also save each figure as a file.
    """
    note(f"Finding topics in {input}.")
    found = study.topics(
        input, out, figures=figures, modelling=model, tokenizing=tokens, reading=reading
    )
    table = found.topics.assign(
        share=found.topics["share"].map("{:5.1%}".format),
        terms=found.topics["terms"].str.split(", ").str[:6].str.join(", "),
    )
    if not table["level"].any():
        table = table.drop(columns="level")
    show(table.head(_MOST_SHOWN).astype("string").fillna(""))
    if len(table) > _MOST_SHOWN:
        say(f"The other {len(table) - _MOST_SHOWN:,} are in topics.csv.")
    if found.prediction is not None:
        check = found.prediction.iloc[0]
        say(
            f"\nWith a whole {check.held_out} left out of the fit, balanced accuracy for "
            f"{check.target} is {check.balanced_accuracy:.2f}; guessing gives {check.chance:.2f}."
        )
    if found.scores is not None:
        say("\nThe clusters against the cases:")
        show(found.scores.set_index("method").map("{:z.3f}".format).reset_index())
        if found.settings["target"] or found.settings["over"] == "speaker":
            say("The model was given labels or cases, and the baselines were not.")
    note(f"Open {out / 'report.html'}.")
