"""What `narratives gaze` does."""

from dataclasses import replace

from narratives.errors import OptionError
from narratives.gaze.areas import read_areas
from narratives.gaze.reading import read_gaze
from narratives.images.files import list_images
from narratives.messages import option
from narratives.options import GazeOptions
from narratives.options.checks import check_whole
from narratives.options.keywords import with_keywords
from narratives.plots.style import check_format
from narratives.remarks import remarks
from narratives.results.study import Study
from narratives.results.viewing import Viewing
from narratives.results.viewing_folder import FILES, gaze_folder
from narratives.storage.files import File
from narratives.tables.opening import Source
from narratives.viewing.analysis import analyse
from narratives.viewing.scenes import load_pictures, pictures_of
from narratives.viewing.speech.alignment import align
from narratives.viewing.speech.mentions import mentions_of


@with_keywords
def gaze(
    source: Source,
    out: File | None = None,
    *,
    images: File | None = None,
    areas: Source | None = None,
    score: Source | None = None,
    speech: File | Study | None = None,
    labels: Source | None = None,
    figures: str | None = None,
    seed: int = 0,
    jobs: int = -1,
    progress: bool | None = None,
    gazing: GazeOptions = GazeOptions(),
) -> Viewing:
    """Find each image's regions, the order in which they are visited, and observers' styles.

    Args:
        source: Fixations or samples: a table, a tracker's export, a folder or a DataFrame.
        out: The folder for the tables and the report.
        images: A folder of the images, each named after its case.
        areas: A table of your own rectangles or polygons, to use as the regions.
        score: Other observers' gaze on these images, to score the models on.
        speech: A fit of timed transcripts, or its folder, to set beside the gaze.
        labels: A table of labels, by observer, case or both.
        figures: Also save each image's figures in `out`, as "pdf", "svg" or "png".
        seed: The same seed gives the same result.
        jobs: Processes; -1 uses every core. It does not change the result.
        progress: Show a bar on standard error; by default only in a terminal.

    Raises:
        InputError: The input, an option or the folder is faulty.

    Warns:
        InputWarning: A size was assumed, or fixations are left out.

    Examples:
        >>> found = gaze("examples/fixations.csv", image_size="480x360", pixels_per_degree=20)
        >>> found.regions.groupby("case").size().tolist()
        [4, 4]
    """
    check_format(figures)
    check_whole("seed", seed, 0, 2**63 - 1)
    if jobs != -1:
        check_whole("jobs", jobs, 1)
    if out is not None:
        gaze_folder(out).check(FILES)
    elif figures:
        raise OptionError("figures", f"needs {option('out')}, the folder to save them in.")
    with remarks() as said:
        pictures, sizes = load_pictures({} if images is None else list_images(images))
        if not isinstance(speech, Study | None):
            speech = Study.load(speech)
        looks = read_gaze(source, gazing, sizes, labels)
        if images is not None:
            looks, pictures = pictures_of(looks, pictures, sizes)
        shapes = [] if areas is None else read_areas(areas, list(looks.trials["case"].unique()))
        other = None if score is None else read_gaze(score, gazing, sizes)
        mentions = None if speech is None else mentions_of(speech, looks)
        tables = analyse(looks, shapes, other, seed, jobs, progress)
        if mentions is not None:
            own = None if tables.basis == "areas" else tables.regions
            tables.speech = align(tables.fixations, own, mentions, seed)
    found = Viewing(**vars(replace(tables, pictures=pictures, warnings=said)))
    if out is not None:
        found.save(out, figures=figures)
    return found
