"""`narratives demo`."""

from pathlib import Path

from narratives import study
from narratives.cli.classify import show_scores
from narratives.cli.compare import show_comparison
from narratives.cli.fit import show_patterns
from narratives.cli.options import Fitting, Format
from narratives.cli.printing import note, say
from narratives.options import FitOptions


def demo(
    *,
    out: Path = Path("results/demo"),
    multimodal: bool = False,
    figures: Format = None,
    fitting: Fitting = FitOptions(),
) -> None:
    """Simulate a study of 16 physicians and 48 images, and analyse it.

    Args:
        out: The folder for the simulated transcripts and the results.
        multimodal: Simulate a smaller study that has images and gaze too.
        figures: Also write each figure as a file of this kind.
    """
    import pandas as pd

    note("Simulating a study, then analysing it as if it were your own file.")
    if multimodal:
        _multimodal(out, figures, fitting or FitOptions())
        return
    fitted = study.demo(out, figures=figures, fitting=fitting)
    say("This study is simulated: no physician said any of it. What was planted in it is that")
    say("correct narratives more often go from findings to the primary lesion.\n")
    show_patterns(fitted)
    for comparison in fitted.comparisons.values():
        say("")
        show_comparison(comparison)
    say("\nPredicting from a narrative whether it is correct:")
    show_scores(pd.read_csv(out / "classify" / "scores.csv"))
    note(f"Open {out / 'report.html'} and {out / 'classify' / 'report.html'}.")


def _multimodal(out: Path, figures: Format, fitting: FitOptions) -> None:
    found = study.demo_multimodal(out, figures=figures, fitting=fitting)
    say("This study is simulated: the images are drawn, and nobody looked at them or spoke.")
    say("Planted in it are four regions an image, two styles of looking, more glances away in")
    say("wrong viewings, and eyes that lead the voice by 1.2 seconds. What was found:\n")
    say("\n".join([*found.summary, *(each.answer for each in found.comparisons.values())]))
    note(f"Open {out / 'gaze' / 'report.html'} and {out / 'speech' / 'report.html'}.")
    note(f"The files are in {out / 'simulated'}.")
    note(f"{out / 'index'} is for `narratives search` and `narratives group`.")
