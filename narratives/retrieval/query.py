"""What is searched for."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from narratives.errors import InputError, InputWarning, OptionError
from narratives.gaze.record import Gaze
from narratives.images.attention import Attention, Box, Spots
from narratives.images.parts import Parts
from narratives.messages import option, some, tell
from narratives.retrieval.index import ImageIndex
from narratives.retrieval.looking import on_images, spots_of
from narratives.retrieval.names import find_cases
from narratives.retrieval.words import Words

_LONGEST_TEXT = 20_000  # characters


class Looks(NamedTuple):
    """An image, and where it counts. Without attention, its features decide that."""

    parts: Parts
    attention: Attention | None


@dataclass(frozen=True)
class Query:
    """`case` is the stored case that it was made from, which is left out of the results."""

    name: str
    looks: Looks | None = None
    words: Words | None = None
    case: str | None = None


def stored_query(index: ImageIndex, case: str, only: str | None = None) -> Query:
    """A case with its experts' gaze and words, or `only` its "looks" or its "words"."""
    looks = None if only == "words" else Looks(index.parts(case), index.spots(case))
    space = None if only == "looks" else index.word_space
    words = space.widened(terms) if space and (terms := space.stored(case)) else None
    return Query(case, looks, words, case)


def named_case(index: ImageIndex, name: str) -> str:
    if (case := find_cases([name], index.sizes).get(name)) is None:
        raise OptionError("case", f"{name!r} is not in the index. It has {some(index.cases)}.")
    return case


def typed_words(index: ImageIndex, text: str, alone: bool) -> Words | None:
    """Words that cannot be used are an error if they are all that was asked for."""
    if len(text) > _LONGEST_TEXT:
        raise OptionError("text", f"has more than {_LONGEST_TEXT:,} characters. Shorten it.")
    if (space := index.word_space) is None:
        raise OptionError(
            "text", f"needs narratives, and this index has none. Add them with {option('speech')}."
        )
    if not (terms := space.typed(text) if text.strip() else {}):
        problem = "has no term that the index's lexicon knows."
        if alone:
            raise OptionError("text", f"{problem} Check the spelling, or use other words.")
        warnings.warn(f"{option('text')} {problem} Only the image counts.", InputWarning, 2)
        return None
    words = space.widened(terms)
    related = f" Related, at half weight: {some(words.added, 10)}." if words.added else ""
    tell(f"Searching for: {some(terms, 20)}.{related}")
    unmet = [t for t in terms if t not in space.vectors and t not in words.added.values()]
    if unmet:
        tell(f"No narrative has: {some(unmet, 20)}.")
    return words


def marked_box(region: str | Sequence[float], size: tuple[int, int]) -> Box:
    """From left, top, right and bottom in pixels. What lies outside the image is cut off."""
    try:
        given = region.replace(",", " ").split() if isinstance(region, str) else region
        left, top, right, bottom = map(float, given)
    except (TypeError, ValueError):
        left = top = right = bottom = math.nan
    width, height = size
    box = Box(
        max(left / width, 0), max(top / height, 0), min(right / width, 1), min(bottom / height, 1)
    )
    if not ((box.right - box.left) * width >= 1 and (box.bottom - box.top) * height >= 1):
        raise OptionError(
            "region",
            f"is {region!r}. Give left,top,right,bottom in pixels of the image, which is {width} "
            f"wide and {height} high, such as 0,0,{width // 2},{height // 2}.",
        )
    return box


def users_spots(gaze: Gaze, name: str, size: tuple[int, int], degrees: float | None) -> Spots:
    """The fixations on the image of that name, or on the only image that the gaze has."""
    fixations, names = gaze.fixations, gaze.fixations["case"].unique()
    if ours := find_cases(names, [name]):
        fixations = fixations[fixations["case"].isin(ours)]
    elif len(names) > 1:
        raise InputError(
            f"{option('gaze')} has fixations on {some(names, 3)}, but none on {name}. Give a file "
            "with the fixations on this image."
        )
    elif gaze.named_cases:
        message = f"The fixations are on {names[0]}, and are taken to be on {name}."
        warnings.warn(message, InputWarning, stacklevel=2)
    placed = on_images(fixations.assign(case=name), {name: size}, gaze.pixels_per_degree, degrees)
    tell(f"Fixations used on {name}: {len(placed):,}.")
    return spots_of(placed, size)
