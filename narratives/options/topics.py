"""What a user can say about topics."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path
from typing import Literal

from narratives.errors import InputError, OptionError
from narratives.messages import option
from narratives.options.checks import check_whole

_GO_TOGETHER = {"target", "ranks", "over"}


@dataclass(frozen=True, kw_only=True)
class TopicOptions:
    """Which topic model is fitted. Without any of these, it is anchor concepts.

    Attributes:
        topics: The number of topics; by default the number of clusters.
        clusters: The number of clusters; by default the number of cases, if they are known.
        seed_words: Words that one topic should gather, as in "scale, plaque". Repeat it for
            several topics, or give a file with one set a line (guided NMF).
        target: A label that the topics should also explain (semi-supervised NMF).
        low: With a target, the top of the low group, or the first of two values to compare.
        high: With a target, the bottom of the high group, or the second value.
        ranks: The number of topics at each level, such as 9,4,2 (hierarchical NMF).
        neural: With ranks, train the levels together (Neural NMF).
        over: Also find how each topic varies over the speakers, or over the fifths of a
            narrative (NCPD).
        with_: A table of other measures of each narrative, such as gaze, with an id column or
            with speaker and case columns (multimodal graph NMF).
        related: Give related concepts similar weights (knowledge-guided NMF).
        relatedness: The same, by a table of your own with the columns first, second and
            relatedness.
        seed: The same seed gives the same result.
    """

    topics: int | None = None
    clusters: int | None = None
    seed_words: Sequence[str] = ()
    target: str | None = None
    low: str | None = None
    high: str | None = None
    ranks: str | None = None
    neural: bool = False
    over: Literal["speaker", "position"] | None = None
    with_: Path | None = None
    related: bool = False
    relatedness: Path | None = None
    seed: int = 0


def check_options(options: TopicOptions) -> None:
    """Refuse, before any file is read, what no model can do."""
    for name, least in (("topics", 2), ("clusters", 2), ("seed", 0)):
        if (value := getattr(options, name)) is not None:
            check_whole(name, value, least)
    if options.over not in (None, "speaker", "position"):
        raise OptionError("over", f"is {options.over!r}. Choose speaker or position.")
    choices = {
        "seed_words": bool(options.seed_words),
        "target": options.target is not None,
        "ranks": options.ranks is not None,
        "over": options.over is not None,
        "with_": options.with_ is not None,
        "related": options.related or options.relatedness is not None,
    }
    chosen = [name for name, given in choices.items() if given]
    if len(chosen) > 2 or any(not {*pair} <= _GO_TOGETHER for pair in combinations(chosen, 2)):
        raise InputError(
            f"No model takes {' and '.join(map(option, chosen))} together. "
            "Give one of them, or any two of "
            f"{option('target')}, {option('ranks')} and {option('over')}.",
            parameter="target",
        )
    if options.neural and len(ranks_of(options)) < 2:
        raise InputError(
            f"{option('neural', True)} trains several levels together. Give them, as in "
            f"{option('ranks', '9,4,2')}.",
            parameter="neural",
        )
    if options.target is None and (options.low, options.high) != (None, None):
        raise OptionError(
            "low", f"and {option('high')} cut a label in two. Name it with {option('target')}."
        )
    if ranks_of(options) and options.topics is not None:
        raise InputError(
            f"The first of {option('ranks')} is the number of topics. Leave out "
            f"{option('topics')}.",
            parameter="ranks",
        )


def ranks_of(options: TopicOptions) -> list[int]:
    """The ranks, finest first, from a text such as "9,4,2" or from a sequence; or none."""
    if options.ranks is None:
        return []
    parts = re.findall(r"[^\s,()\[\]]+", str(options.ranks))
    ranks = [int(part) for part in parts if part.isdecimal()]
    if not 0 < len(ranks) == len(parts) or any(b >= a for a, b in pairwise([*ranks, 0])):
        raise OptionError(
            "ranks", f"is {options.ranks!r}. Give whole numbers that decrease, such as 9,4,2."
        )
    return ranks
