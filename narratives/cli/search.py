"""`narratives index` and `narratives search`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Group, Parameter

from narratives import study
from narratives.cli.options import Tokens
from narratives.cli.printing import emit_csv, note, working
from narratives.options import ReadOptions, TokenOptions

if TYPE_CHECKING:
    _OfImages = ReadOptions
else:

    @dataclass(frozen=True, kw_only=True)
    class _OfImages(ReadOptions):
        __doc__ = ReadOptions.__doc__
        labels: Annotated[
            Path | None,
            Parameter(
                help="A table with a row for each image, named in a column case or image.",
                group="Parameters",
            ),
        ] = None
        missing: Annotated[list[str] | None, Parameter(allow_leading_hyphen=True)] = None


_Reading = Annotated[_OfImages | None, Parameter(name="*", group=Group("Reading", sort_key=3))]


@working("Indexing.")
def index(
    images: Path | None = None,
    /,
    *,
    out: Path,
    features: str | None = None,
    gaze: Path | None = None,
    pixels_per_degree: float | None = None,
    screen: str | None = None,
    image_at: str | None = None,
    speech: Path | None = None,
    tokens: Tokens = TokenOptions(),
    reading: _Reading = _OfImages(),
) -> None:
    """Index a folder of images, with the experts' gaze and narratives, for search.

    Run it again to add images, gaze, speech or labels, or to go on after an interruption. The
    options for reading are about the speech or, in a run without speech, about the gaze.

    Args:
        images: A folder. A case is a file's name without its ending. Leave it out to add no images.
        out: The folder of the index.
        features: A pretrained vision model, by name or folder. We recommend facebook/dinov2-small,
            which is downloaded once, runs on this machine and needs the extra "models". Or sift,
            the published method, which needs no download and is little better than chance. By
            default those of the index, or sift.
        gaze: The experts' fixations, or a tracker's files.
        pixels_per_degree: How many of the gaze's pixels make a degree of visual angle.
        screen: For gaze in a screen's pixels: its width and height, such as 1920x1080.
        image_at: Where the image was on that screen: centre, fit, fill, or LEFT,TOP,WIDTH,HEIGHT.
        speech: The experts' narratives, as a file or a folder of transcripts.
    """
    sources = {"gaze": gaze, "speech": speech}
    gazing = {"pixels_per_degree": pixels_per_degree, "screen": screen, "image_at": image_at}
    records = {"tokenizing": tokens, "reading": reading}
    made = study.index(
        images, out, features=features, progress=True, **sources, **gazing, **records
    )
    note(f"The index in {out} has {made.summary}.")


@working("Searching.")
def search(
    index: Path,
    /,
    *,
    image: Path | None = None,
    case: str | None = None,
    gaze: Path | None = None,
    region: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    text: str | None = None,
    all: bool = False,
    top: int = 10,
    only: Literal["looks", "words"] | None = None,
    target: str | None = None,
    exclude_same: str | None = None,
    pixels_per_degree: float | None = None,
    screen: str | None = None,
    image_at: str | None = None,
    out: Path | None = None,
) -> None:
    """Find the cases that are like an image, a part of one, or a description, as CSV.

    Args:
        index: The folder of an index.
        image: An image's file.
        case: A stored case, with its experts' gaze and words. It is left out of the results.
        gaze: Your own fixations on the image or the case.
        region: A rectangle on the image or the case, as left,top,right,bottom in its pixels.
        text: A description. With --case, it takes the place of the experts' words.
        all: Make each stored case a query.
        top: The number of results for each query.
        only: Compare stored cases by their looks alone, or by their words alone.
        target: With --all, a label by which to score the results, beside chance.
        exclude_same: Leave out the cases that have the stored query's value of this label, such
            as its patient.
        pixels_per_degree: How many of the gaze's pixels make a degree of visual angle.
        screen: For gaze in a screen's pixels: its width and height, such as 1920x1080.
        image_at: Where the image was on that screen: centre, fit, fill, or LEFT,TOP,WIDTH,HEIGHT.
        out: A folder for the tables and a page with the pictures.
    """
    found = study.search(
        index,
        out,
        image=image,
        case=case,
        gaze=gaze,
        region=region,
        text=text,
        all=all,
        top=top,
        only=only,
        target=target,
        exclude_same=exclude_same,
        pixels_per_degree=pixels_per_degree,
        screen=screen,
        image_at=image_at,
        progress=True,
    )
    emit_csv(found.results)
    # Standard output stays one table, so that a program can read it.
    if found.scores is not None:
        note(f"Results with the query's {target}, over {found.scores['queries'][0]:,} queries:")
        for row in found.scores.itertuples():
            note(
                f"precision at {row.k}: {row.precision:.3f} (95% interval {row.low:.2f} to "
                f"{row.high:.2f}), chance {row.chance:.3f}; recall {row.recall:.3f}, chance "
                f"{row.recall_chance:.3f}"
            )
    if out is not None:
        note(f"Open {out / 'report.html'}.")
