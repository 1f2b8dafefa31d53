"""What `narratives demo --multimodal` does."""

from pathlib import Path

import numpy as np

from narratives.messages import tell
from narratives.options import FitOptions
from narratives.options.checks import check_whole
from narratives.options.keywords import with_keywords
from narratives.plots.style import check_format
from narratives.results.viewing import Viewing
from narratives.simulation import simulate_multimodal
from narratives.storage.files import File
from narratives.storage.folder import ResultsFolder
from narratives.study.compare_command import compare
from narratives.study.fit_command import fit
from narratives.study.gaze_command import gaze
from narratives.study.index_command import index

OBSERVERS, CASES, TARGET = 12, 8, "correct"


@with_keywords
def demo_multimodal(
    out: File,
    *,
    figures: str | None = None,
    progress: bool | None = None,
    fitting: FitOptions = FitOptions(),
) -> Viewing:
    """Simulate 12 observers who look at 8 images and speak, and analyse that as a user's files.

    Each image has four regions; half of the observers rove and half are steady; wrong viewings
    glance away more; and the eyes lead the voice by 1.2 seconds. `seed` decides the study as
    well as the analysis.

    Args:
        out: Gets the folders `simulated`, with the files and what was planted in them, and
            `speech`, `gaze` and `index`, with the results of `fit`, `gaze` and `index`.
        figures: "pdf", "svg" or "png", to write the figures as files too.
        progress: Show a bar on standard error; by default only in a terminal or a notebook.

    Examples:
        >>> demo_multimodal("results/multimodal").speech["lead"]  # doctest: +SKIP
    """
    check_whole("seed", seed := fitting.seed, 0)
    check_format(figures)
    given, speech, looked = (Path(out, name) for name in ("simulated", "speech", "gaze"))
    made = simulate_multimodal(np.random.default_rng(seed), OBSERVERS, CASES)
    ResultsFolder(given, "demo").save(
        {
            **{f"images/{case}.png": image.save for case, image in made.images.items()},
            **{
                f"{name}.csv": getattr(made, name)
                for name in ("fixations", "transcripts", "cases", "areas")
            },
            "planted-regions.csv": made.regions.round(1),
            "planted-styles.csv": made.styles.rename_axis("observer").reset_index(),
        }
    )
    images, fixations, words = given / "images", given / "fixations.csv", given / "transcripts.csv"
    shared = {"pixels_per_degree": made.pixels_per_degree, "progress": progress}
    tell(f"Finding the patterns in {words}.")
    fit(words, speech, figures=figures, progress=progress, fitting=fitting)
    tell(f"Finding the regions in {fixations}, and setting them beside the speech.")
    effort = {"seed": seed, "jobs": fitting.jobs, "figures": figures}
    gaze(fixations, looked, images=images, speech=speech, **effort, **shared)
    compare(looked, TARGET, seed=seed, figures=figures)
    tell(f"Indexing {images}.")
    labels = given / "cases.csv"
    index(images, Path(out, "index"), gaze=fixations, speech=words, labels=labels, **shared)
    return Viewing.load(looked)
