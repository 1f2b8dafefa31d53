"""`narratives demo`."""

from pathlib import Path

from narratives import study
from narratives.cli.fit import show_patterns
from narratives.cli.groups import Fitting, keywords
from narratives.cli.printing import note, say


def demo(*, out: Path = Path("results/demo"), fitting: Fitting = None) -> None:
    """Simulate a study of 16 physicians and 48 images, and analyse it.

    Args:
        out: The folder for the simulated transcripts and the results.
    """
    note("Simulating a study, then analysing it as if it were your own file.")
    fitted = study.demo(out, **keywords(fitting))
    say("This study is simulated: no physician said any of it. What was planted in it is that")
    say("correct narratives more often go from findings to the primary lesion.\n")
    show_patterns(fitted)
    note(f"Open {out / 'report.html'}.")
