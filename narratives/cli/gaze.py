"""`narratives gaze`."""

from pathlib import Path

from narratives import study
from narratives.cli.options import Format, Gazing
from narratives.cli.printing import note, say, show
from narratives.options import GazeOptions


def gaze(
    input: Path,
    /,
    *,
    out: Path,
    images: Path | None = None,
    areas: Path | None = None,
    score: Path | None = None,
    speech: Path | None = None,
    labels: Path | None = None,
    figures: Format = None,
    seed: int = 0,
    jobs: int = -1,
    gazing: Gazing = None,
) -> None:
    """Find each image's regions, the order in which they are visited, and observers' styles.

    Args:
        input: Fixations or samples: a table, a tracker's export, or a folder of them.
        out: The folder for the results, which compare and classify also take.
        images: A folder of the images, each named after its case.
        areas: A table of your own rectangles or polygons, to use as the regions.
        score: Other observers' gaze on these images, to score the models on.
        speech: The folder of a fit of timed transcripts, to set beside the gaze.
        labels: A table of labels, by observer, case or both.
        figures: Also save each image's figures as files.
        seed: The same seed gives the same result.
        jobs: Processes; -1 uses every core. It does not change the result.
    """
    note(f"Finding regions in {input}.")
    found = study.gaze(
        input,
        out,
        images=images,
        areas=areas,
        score=score,
        speech=speech,
        labels=labels,
        figures=figures,
        seed=seed,
        jobs=jobs,
        gazing=gazing or GazeOptions(),
    )
    say("\n".join(found.summary))
    if found.scores is not None:
        say("\nThe log density of the other observers' fixations; higher is better:")
        show(found.scores.assign(log_density=found.scores["log_density"].map("{:.3f}".format)))
    note(f"Open {out / 'report.html'}.")
