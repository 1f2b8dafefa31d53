"""What `narratives index` does."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from narratives.data.provenance import is_simulated
from narratives.errors import InputError, OptionError
from narratives.gaze.reading import read_gaze
from narratives.gaze.record import Gaze
from narratives.images.files import list_images
from narratives.images.model import RECOMMENDED
from narratives.messages import option, tell
from narratives.options import GazeOptions, ReadOptions, TokenOptions
from narratives.options.keywords import with_keywords
from narratives.retrieval import building
from narratives.retrieval.index import ImageIndex
from narratives.retrieval.labels import add_labels, read_labels
from narratives.retrieval.looking import experts_gaze
from narratives.retrieval.store import RECORD, SIFT, locked
from narratives.retrieval.terms import experts_terms
from narratives.storage.files import File
from narratives.study.inputs import Source, prepare_terms, read_source

_ALSO_FOR_GAZE = ("case_column", "name_pattern", "sheet", "encoding", "decimal", "missing")


@with_keywords
def index(
    images: File | None,
    out: File,
    *,
    features: str | None = None,
    gaze: File | pd.DataFrame | None = None,
    pixels_per_degree: float | None = None,
    screen: str | None = None,
    image_at: str | None = None,
    speech: Source | None = None,
    progress: bool | None = None,
    tokenizing: TokenOptions = TokenOptions(),
    reading: ReadOptions = ReadOptions(),
) -> ImageIndex:
    """Make an index of images for `search`, or add to the one in `out`.

    Only new and changed images are described, and a run that was stopped goes on where it was.
    Here `labels` has a row for each image, and may be a DataFrame. The other options for reading
    are about `speech` or, in a run without that, about `gaze`.

    Args:
        images: A folder. A case is a file's name without its ending. None adds no images.
        out: The folder of the index.
        features: A pretrained vision model, by name or folder, such as "facebook/dinov2-small",
            which is recommended and needs the extra "models". Or "sift", the published method,
            which needs no download and finds far less. By default those of the index, or "sift".
        gaze: The experts' fixations, or a tracker's files.
        pixels_per_degree: How many of the gaze's pixels make a degree of visual angle.
        screen: For gaze in a screen's pixels: its width and height, such as 1920x1080.
        image_at: Where the image was on that screen: centre, fit, fill, or LEFT,TOP,WIDTH,HEIGHT.
        speech: The experts' narratives: a file, a folder, a DataFrame or a Corpus.
        progress: Show a bar. By default it is shown in a terminal or a notebook.

    Raises:
        InputError: The input, an option or the folder is faulty. The index stays as it was.

    Examples:
        >>> from PIL import Image
        >>> Path("images").mkdir()
        >>> for case in range(1, 9):
        ...     Image.new("RGB", (40, 30), "tan").save(f"images/C0{case}.png")
        >>> index("images", "index", speech="examples/narratives.csv")
        <ImageIndex of 8 images, 8 with speech>
    """
    folder = Path(out).expanduser()
    files = {} if images is None else list_images(Path(images).expanduser())
    labels, reading = reading.labels, replace(reading, labels=None)
    gazing = gaze_options(
        gaze, pixels_per_degree=pixels_per_degree, screen=screen, image_at=image_at
    )
    if speech is None:
        gazing = replace(gazing, **{name: getattr(reading, name) for name in _ALSO_FOR_GAZE})
    if speech is None and tokenizing != TokenOptions():
        raise OptionError("speech", "is missing, and the options for tokens are about it.")
    if not files and not (folder / RECORD).exists():
        raise InputError(f"There is no index in {folder} yet. Give a folder of images.")
    with locked(folder):
        made = building.begin(folder, features) if files or features else ImageIndex.load(folder)
        if not (cases := dict.fromkeys([*made.cases, *files])):
            raise InputError(f"The index in {folder} is not finished. Give the folder of images.")
        # All that can be is read before the long work, so that a mistake shows at once.
        given = None if labels is None else read_labels(labels, cases, reading)
        if speech is not None:
            if made.said is not None and tokenizing == TokenOptions():
                corpus, tokenizer = read_source(speech, reading), made.tokenizer
            else:
                corpus, tokenizer = prepare_terms(speech, tokenizing, reading)
            terms = experts_terms(corpus, tokenizer, cases)
            made = building.with_speech(made, terms, tokenizer, is_simulated(corpus))
        if made.features == SIFT:
            tell(about_sift())
        if files:
            made = building.with_images(made, files, progress)
        if gaze is not None:
            looked = gaze_on(made.sizes, gaze, gazing)
            made = building.with_gaze(made, experts_gaze(looked, made.sizes, made.degrees))
        if given is not None:
            made = replace(made, record=replace(made.record, labels=add_labels(made.labels, given)))
        return building.finish(made)


def about_sift() -> str:
    return (
        "SIFT is the published method, but in our measurements it finds similar cases little or "
        "no better than chance. A pretrained model does far better: make an index with "
        f"{option('features', RECOMMENDED)}."
    )


def gaze_options(gaze: File | pd.DataFrame | None, **given: Any) -> GazeOptions:
    """Checked before any long work."""
    for name, value in given.items():
        if gaze is None and value is not None:
            raise OptionError(name, f"is about fixations. Give {option('gaze')} too.")
    if isinstance(gaze, str | Path) and not Path(gaze).expanduser().exists():
        raise OptionError("gaze", f"is '{gaze}', and there is no such file or folder.")
    (options := GazeOptions(**given)).check()
    return options


def gaze_on(
    sizes: Mapping[str, tuple[int, int]], source: File | pd.DataFrame, options: GazeOptions
) -> Gaze:
    try:
        return read_gaze(source, options, image_sizes=sizes)
    except InputError as error:
        error.add_note(
            "Further options for reading gaze belong to `narratives fixations`, whose output can "
            f"be given as {option('gaze')}."
        )
        raise
