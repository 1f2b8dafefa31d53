"""The page of a search: the pictures found, each with its reasons."""

import base64
from functools import cache
from typing import Any

import numpy as np

from narratives.data.labels import label_values
from narratives.images.attention import Box, Spots
from narratives.report.page import render
from narratives.retrieval.index import ImageIndex
from narratives.retrieval.query import Query
from narratives.retrieval.searching import SearchTables
from narratives.storage.records import reading_explained

MOST_RESULTS, MOST_QUERIES, RESULTS_EACH = 100, 12, 5
_MOST_FIXATIONS = 200


def search_page(
    found: SearchTables,
    index: ImageIndex,
    query: Query | None,
    picture: bytes | None,
    settings: dict[str, Any],
) -> str:
    """`picture` is of the user's own image. Without a query, each stored case was one."""

    @cache
    def thumbnail(case: str) -> str:
        with reading_explained(path := index.thumbnail(case)):
            return _address(path.read_bytes())

    shared = {"found": found, "index": index, "thumbnail": thumbnail, **settings}
    shared["simulated"] = index.record.simulated
    if query is None:
        names = found.results["query"].unique()
        spread = np.linspace(0, len(names) - 1, min(len(names), MOST_QUERIES)).round().astype(int)
        first = found.results[found.results["rank"] <= RESULTS_EACH].groupby("query")["case"]
        examples = {name: first.get_group(name).tolist() for name in names[spread]}
        return render(
            "search-all.html", examples=examples, labels=_labels(index, settings), **shared
        )
    attention = query.looks.attention if query.looks else None
    own = thumbnail(query.case) if query.case else picture and _address(picture)
    return render(
        "search.html",
        query=query,
        own=own,
        marked=attention if isinstance(attention, Box) else None,
        fixations=_some_centres(attention) if isinstance(attention, Spots) else [],
        rows=found.results.head(MOST_RESULTS).fillna({"terms": ""}).to_dict("records"),
        **shared,
    )


def _address(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def _some_centres(spots: Spots) -> list[list[float]]:
    return spots.centres[:: len(spots.centres) // _MOST_FIXATIONS + 1].tolist()


def _labels(index: ImageIndex, settings: dict[str, Any]) -> dict[str, str]:
    """Each case's target, as text."""
    if settings["target"] is None:
        return {}
    values = label_values(index.labels, settings["target"]).dropna()
    return {case: f"{v:g}" if isinstance(v, float) else str(v) for case, v in values.items()}
