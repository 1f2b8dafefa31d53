"""What `narratives search` does."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import pandas as pd

from narratives.errors import InputError, OptionError
from narratives.images.attention import Attention
from narratives.images.files import case_of
from narratives.images.loading import jpeg_of, load_image
from narratives.messages import option, tell
from narratives.options.checks import check_whole
from narratives.remarks import remarks
from narratives.results.search import Search, check_destination
from narratives.retrieval.describing import LONGEST, THUMBNAIL, describe
from narratives.retrieval.index import ImageIndex
from narratives.retrieval.query import (
    Looks,
    Query,
    marked_box,
    named_case,
    stored_query,
    typed_words,
    users_spots,
)
from narratives.retrieval.searching import search_all, search_one
from narratives.retrieval.store import SIFT
from narratives.storage.files import File
from narratives.study.index_command import about_sift, gaze_on, gaze_options


def search(
    index: File | ImageIndex,
    out: File | None = None,
    *,
    image: File | None = None,
    case: str | None = None,
    gaze: File | pd.DataFrame | None = None,
    region: str | Sequence[float] | None = None,
    text: str | None = None,
    all: bool = False,
    top: int = 10,
    only: Literal["looks", "words"] | None = None,
    target: str | None = None,
    exclude_same: str | None = None,
    pixels_per_degree: float | None = None,
    screen: str | None = None,
    image_at: str | None = None,
    progress: bool | None = None,
) -> Search:
    """Find the cases of an index that are like an image, a part of one, or a description.

    Args:
        index: The folder of an index, or what `index` returned.
        out: A folder for the tables and a page with the pictures.
        image: An image's file.
        case: A stored case, with its experts' gaze and words. It is left out of the results.
        gaze: Your own fixations on the image or the case.
        region: A rectangle on the image or the case: left, top, right and bottom in its pixels.
        text: A description. With `case`, it takes the place of the experts' words.
        all: Make each stored case a query.
        top: The number of results for each query.
        only: Compare stored cases by their looks alone, or by their words alone.
        target: With `all`, a label by which the results are scored.
        exclude_same: Leave out the cases that have the stored query's value of this label, such
            as its patient.
        pixels_per_degree: How many of the gaze's pixels make a degree of visual angle.
        screen: For gaze in a screen's pixels: its width and height, such as 1920x1080.
        image_at: Where the image was on that screen: centre, fit, fill, or LEFT,TOP,WIDTH,HEIGHT.
        progress: With `all`, show a bar. By default it is shown in a terminal or a notebook.

    Raises:
        InputError: The query, an option or a folder is faulty.

    Examples:
        >>> from PIL import Image
        >>> Path("images").mkdir()
        >>> for case in range(1, 9):
        ...     Image.new("RGB", (40, 30), "tan").save(f"images/C0{case}.png")
        >>> collection = index("images", "index", speech="examples/narratives.csv")
        >>> search(collection, text="silvery scale on the elbows").results["case"][0]
        'C01'
    """
    asked = {"image": image, "case": case, "gaze": gaze, "region": region, "text": text}
    asked |= {"all": all or None, "only": only, "target": target, "exclude_same": exclude_same}
    _check({name for name, value in asked.items() if value is not None}, top, only)
    gazing = gaze_options(
        gaze, pixels_per_degree=pixels_per_degree, screen=screen, image_at=image_at
    )
    if out is not None:
        check_destination(out)
    ours = index if isinstance(index, ImageIndex) else ImageIndex.load(index)
    if only == "words" and ours.said is None:
        raise OptionError("only", "words needs narratives, and this index has none.")
    if ours.features == SIFT and only != "words" and (all or image or case is not None):
        tell(about_sift())
    query, picture = None, None
    with remarks() as said:
        if all:
            tables = search_all(ours, top, only, target, exclude_same, progress)
        else:
            query, size, picture = _subject(ours, image, case, text, only)
            attention: Attention | None = None if region is None else marked_box(region, size)
            if gaze is not None:
                looked = gaze_on({query.name: size}, gaze, gazing)
                attention = users_spots(looked, query.name, size, ours.degrees)
            if attention is not None and query.looks is not None:
                query = replace(query, looks=query.looks._replace(attention=attention))
            if text is not None:
                query = replace(query, words=typed_words(ours, text, alone=query.looks is None))
            tables = search_one(ours, query, top, exclude_same)
    settings = {"text": text, "only": only, "target": target, "exclude_same": exclude_same}
    found = Search(
        **vars(tables), index=ours, query=query, picture=picture, settings=settings, warnings=said
    )
    if out is not None:
        found.save(out)
    return found


def _subject(
    index: ImageIndex, image: File | None, case: str | None, text: str | None, only: str | None
) -> tuple[Query, tuple[int, int], bytes | None]:
    """The query before anything is marked or typed, the size of its image, and a thumbnail."""
    if case is not None:
        case = named_case(index, str(case))
        query = stored_query(index, case, only)
        if query.looks is None and query.words is None:
            raise OptionError("case", f"{case} has no narratives, so it has no words to compare.")
        return query, index.sizes[case], None
    if image is not None:
        shown, size = load_image(path := Path(image).expanduser(), LONGEST)
        looks = Looks(describe(shown, index.record), None)
        return Query(case_of(path), looks), size, jpeg_of(shown, THUMBNAIL)
    return Query(" ".join(str(text).split())), (0, 0), None


def _check(given: set[str], top: int, only: str | None) -> None:
    check_whole("top", top, 1)
    if only not in (None, "looks", "words"):
        raise OptionError("only", f"is {only!r}. Choose looks or words.")
    needs = {"gaze": ("image", "case"), "region": ("image", "case"), "target": ("all",)}
    needs |= {"only": ("all", "case"), "exclude_same": ("all", "case")}
    for name, others in needs.items():
        if name in given and given.isdisjoint(others):
            raise OptionError(name, f"needs {' or '.join(map(option, others))}.")
    clashes = [("all", name) for name in ("image", "case", "text")]
    clashes += [("image", "case"), ("gaze", "region"), ("only", "text")]
    clashes += [("only", name) for name in ("gaze", "region") if only == "words"]
    for first, second in clashes:
        if {first, second} <= given:
            raise OptionError(first, f"and {option(second)} do not go together. Give one of them.")
    if not given:
        ways = f"{option('image')}, {option('case')}, {option('text')} or {option('all')}"
        raise InputError(f"Say what to search for, with {ways}.")
