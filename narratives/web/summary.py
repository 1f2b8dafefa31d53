"""The present grouping as the page takes it: see `Summary` in scripts/store.js."""

from typing import Any

import numpy as np

from narratives.grouping.factors import SHOWN_TERMS, leading_terms
from narratives.grouping.groups import group_names
from narratives.grouping.history import Moment
from narratives.grouping.layout import grid_size
from narratives.grouping.outcome import shares_by_heading
from narratives.grouping.session import Session
from narratives.grouping.sources import Collection
from narratives.grouping.state import State
from narratives.grouping.steps import leading_images
from narratives.grouping.verdicts import judge
from narratives.web.views import in_order


def summary(session: Session) -> dict[str, Any]:
    """An image is its position in `cases`."""
    history = session.history
    collection, now = history.collection, history.moments[-1]
    order = in_order(now.state.groups, history.distances(now))
    return {
        "revision": session.revision,
        "cases": collection.cases,
        "grid": grid_size(len(collection.cases)),
        "views": list(dict.fromkeys(source.heading for source in collection.sources)),
        "vocabulary": collection.vocabulary,
        "now": _moment(collection, now),
        "before": _moment(collection, history.moments[-2]) if now.state.steps else None,
        "order": order.tolist(),
        "topics": _topics(collection, now.state),
        "actions": [
            {
                "kind": step.action.kind,
                "images": step.members.tolist(),
                "topic": step.action.topic,
                "terms": step.action.terms,
                "name": step.action.name,
                "skipped": step.skipped,
                **verdict._asdict(),
            }
            for step, verdict in zip(now.state.steps, judge(now.state), strict=True)
        ],
        "unsaved": session.unsaved,
    }


def _moment(collection: Collection, moment: Moment) -> dict[str, Any]:
    state = moment.state
    return {
        "cells": moment.layout.cells.tolist(),
        "groups": state.groups.tolist(),
        "names": group_names(state.steps, state.groups),
        "shares": list(shares_by_heading(collection, state).items()),
    }


def _topics(collection: Collection, state: State) -> list[dict[str, Any]]:
    edited = {step.topic: len(step.terms) for step in state.steps if step.kind == "terms"}
    return [
        {
            "number": topic + 1,
            "images": leading_images(state.topics.codes, topic).tolist(),
            "terms": [
                collection.vocabulary[term]
                for term in leading_terms(state.topics, topic, edited.get(topic, SHOWN_TERMS))
            ],
        }
        for topic in np.flatnonzero(state.topics.codes.any(axis=0)).tolist()
    ]
