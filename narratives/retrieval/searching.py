"""The tables of a search: for one query, or for each stored case in turn."""

import warnings
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from narratives.data.labels import label_values
from narratives.errors import InputError, InputWarning, OptionError
from narratives.images.attention import Box
from narratives.messages import option, some, tell
from narratives.messages.progress import bar
from narratives.retrieval.index import ImageIndex
from narratives.retrieval.keypoints import weighted
from narratives.retrieval.query import Query, stored_query
from narratives.retrieval.ranking import Ranking, ranker
from narratives.retrieval.reasons import regions_against
from narratives.retrieval.scoring import score_classes, score_rankings
from narratives.retrieval.store import SIFT

KS = (1, 5, 10)
_MOST_TERMS, _DIGITS = 12, 6
_COLUMNS = ["query", "rank", "case", "score"]


@dataclass(frozen=True, eq=False)
class SearchTables:
    """What a search found.

    Attributes:
        results: `query, rank, case, score`. A single query also has the reasons: `looks` and
            `words`, the two scores; `left, top, right, bottom`, the matching region in the case's
            pixels; and `terms`, those that are shared.
        scores: With a target, precision and recall at each k, beside chance.
        classes: With a target, precision for each of its values.
    """

    results: pd.DataFrame
    scores: pd.DataFrame | None = None
    classes: pd.DataFrame | None = None
    regions: dict[str, tuple[Box, Box]] = field(default_factory=dict, repr=False)


def search_one(index: ImageIndex, query: Query, top: int, exclude_same: str | None) -> SearchTables:
    groups = _groups(index, exclude_same)
    if query.looks and index.features == SIFT and not weighted(*query.looks).weights.any():
        raise InputError(
            f"SIFT finds no keypoint in {query.name}, or none where it is marked, so there is "
            "nothing to compare. It needs corners and spots with contrast; a model does not."
        )
    ranking = ranker(index)(query)
    order = ranking.order
    if query.case is not None:
        order = order[groups[order] != groups[index.cases.index(query.case)]]
    if query.looks is None:  # A case that shares no term is no answer.
        order = order[ranking.score[order] > 0]
        if len(order) < top:
            tell(f"Cases whose narratives have any of the terms: {len(order)}.")
    order = order[:top]
    results = _rows(index, query, ranking, order)
    regions = {}
    if query.looks is not None and ranking.looks is not None:
        found = {case: regions_against(index, query.looks, case) for case in results["case"]}
        regions = {case: boxes for case, boxes in found.items() if boxes}
        pixels = {case: np.multiply(b[1], index.sizes[case] * 2) for case, b in regions.items()}
        bounds = pd.DataFrame(list(pixels.values()), list(pixels), Box._fields, float)
        results = results.assign(looks=ranking.looks[order].round(_DIGITS))
        results = results.join(bounds.round().astype("Int64").reindex(found), on="case")
    if query.words is not None and ranking.words is not None and index.word_space is not None:
        shared = (index.word_space.shared(query.words.vector, case) for case in results["case"])
        terms = ["; ".join(one[:_MOST_TERMS]) for one in shared]
        results = results.assign(words=ranking.words[order].round(_DIGITS), terms=terms)
    every = [*_COLUMNS, "looks", "words", *Box._fields, "terms"]
    return SearchTables(results.reindex(columns=every), regions=regions)


def search_all(
    index: ImageIndex,
    top: int,
    only: str | None,
    target: str | None,
    exclude_same: str | None,
    progress: bool | None,
) -> SearchTables:
    """With a target, cases that lack it are neither queries nor results: they cannot be judged."""
    groups, taking_part = _groups(index, exclude_same), np.ones(len(index.cases), bool)
    labels = None if target is None else label_values(index.labels, target, "target")
    if labels is not None:
        taking_part = labels.notna().to_numpy()
        _tell_left_out(index, ~taking_part, f"Cases without a {labels.name}")
    if only == "words" and index.word_space is not None:
        _tell_left_out(index, taking_part & ~index.word_space.spoken_of, "Cases without speech")
        taking_part = taking_part & index.word_space.spoken_of
    if not taking_part.any():
        raise InputError(f"No case has both speech and a {target}.")
    rank, tables, orders = ranker(index), [], {}
    for place in bar(np.flatnonzero(taking_part).tolist(), "Searching", "queries", progress):
        query = stored_query(index, index.cases[place], only)
        ranking = rank(query)
        orders[place] = ranking.order[(taking_part & (groups != groups[place]))[ranking.order]]
        tables.append(_rows(index, query, ranking, orders[place][:top]))
    results = pd.concat(tables, ignore_index=True)
    if labels is None:
        return SearchTables(results)
    classes = pd.factorize(labels)[0]
    scored = {query: order for query, order in orders.items() if classes[query] in classes[order]}
    if not scored:
        apart = f" and differ in {exclude_same}" if exclude_same else ""
        raise OptionError("target", f"cannot be scored: no two cases share a {labels.name}{apart}.")
    if alone := [index.cases[query] for query in orders if query not in scored]:
        tell(f"Not scored, with no other case of their {labels.name} to find: {some(alone)}.")
    scores = score_rankings(scored, classes, groups, sorted({*(k for k in KS if k < top), top}))
    return SearchTables(results, scores, score_classes(scored, labels, top))


def _rows(index: ImageIndex, query: Query, ranking: Ranking, order: np.ndarray) -> pd.DataFrame:
    cases = pd.Series([index.cases[place] for place in order], dtype=str)
    values = query.name, np.arange(1, len(order) + 1), cases, ranking.score[order].round(_DIGITS)
    return pd.DataFrame(dict(zip(_COLUMNS, values, strict=True)))


def _groups(index: ImageIndex, exclude_same: str | None) -> np.ndarray:
    """A number for each case. Those that must not find each other have the same."""
    own = np.arange(len(index.cases))
    if exclude_same is None:
        return own
    values = label_values(index.labels, exclude_same, "exclude_same")
    if len(unknown := values.index[values.isna()]):
        warnings.warn(
            f"{option('exclude_same')} cannot keep out the cases that have no {values.name} "
            f"({len(unknown):,}): {some(unknown)}.",
            InputWarning,
            stacklevel=2,
        )
    codes = pd.factorize(values)[0]
    return pd.factorize(np.where(codes < 0, -1 - own, codes))[0]


def _tell_left_out(index: ImageIndex, chosen: np.ndarray, which: str) -> None:
    if names := [index.cases[place] for place in np.flatnonzero(chosen)]:
        tell(f"{which} are left out, as queries and as results ({len(names):,}): {some(names)}.")
