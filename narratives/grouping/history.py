"""The grouping and its map after each action in force, so that undo computes nothing."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from narratives.errors import InputError
from narratives.grouping.actions import Action
from narratives.grouping.cache import Cache
from narratives.grouping.factors import Topics
from narratives.grouping.layout import Layout, lay_out
from narratives.grouping.sources import Collection
from narratives.grouping.state import State, advance, distances_of, first_state
from narratives.grouping.steps import Step, resolve
from narratives.options.grouping import GroupOptions
from narratives.topics.matrices import Array


class Moment(NamedTuple):
    """`key` stands for the index, the options and every action up to here."""

    key: str
    state: State
    layout: Layout


class History:
    """`moments` begins with the first grouping, and has one more for each action."""

    def __init__(
        self, collection: Collection, options: GroupOptions, cache: Cache, index_key: str
    ) -> None:
        self.collection, self.options, self.cache = collection, options, cache
        self._distances: dict[str, Array] = {}
        key = _digest(index_key, vars(options))
        self.moments = [self._stored(key, ()) or self._made(key, *first_state(collection, options))]

    def follow(self, actions: Sequence[Action]) -> None:
        """Make these the actions in force. One that no longer fits the index is skipped."""
        for depth, action in enumerate(actions, 1):
            key = _digest(self.moments[depth - 1].key, action.record())
            if depth == len(self.moments) or self.moments[depth].key != key:
                del self.moments[depth:]
                self.moments.append(self.after(self._leniently(action), key))
        del self.moments[len(actions) + 1 :]

    def resolve(self, action: Action) -> Step:
        state = self.moments[-1].state
        return resolve(action, self.collection, state.topics.codes, state.groups)

    def after(self, step: Step, key: str | None = None) -> Moment:
        """The moment that would follow the last. It is not added."""
        last = self.moments[-1]
        key = key or _digest(last.key, step.action.record())
        if stored := self._stored(key, (*last.state.steps, step)):
            return stored
        seen = self.distances(last)
        state, distances = advance(self.collection, self.options, last.state, seen, step)
        if distances is seen:
            return self._kept(Moment(key, state, last.layout), distances)
        return self._made(key, state, distances, last.layout)

    def distances(self, moment: Moment) -> Array:
        if (found := self._distances.get(moment.key)) is None:
            found = distances_of(self.collection, moment.state)
        self._remember(moment.key, found)
        return found

    def _leniently(self, action: Action) -> Step:
        if action.kind == "name" and (
            known := tuple(case for case in action.cases if case in self.collection.places)
        ):
            action = replace(action, cases=known)
        try:
            return self.resolve(replace(action, place="It"))
        except InputError as error:
            return Step(action, skipped=str(error))

    def _remember(self, key: str, distances: Array) -> None:
        """Only the last few, as each is images by images."""
        self._distances.pop(key, None)
        self._distances = dict([*self._distances.items(), (key, distances)][-3:])

    def _made(
        self, key: str, state: State, distances: Array, before: Layout | None = None
    ) -> Moment:
        return self._kept(Moment(key, state, lay_out(distances, before)), distances)

    def _kept(self, moment: Moment, distances: Array) -> Moment:
        key, state, layout = moment
        arrays = {"shares": state.shares, "groups": state.groups}
        if state.steps:
            arrays["pairs"] = state.steps[-1].pairs
        self.cache.save(key, arrays | state.topics._asdict() | layout._asdict())
        self._remember(key, distances)
        return moment

    def _stored(self, key: str, steps: tuple[Step, ...]) -> Moment | None:
        if (saved := self.cache.load(key)) is None:
            return None
        steps = (*steps[:-1], *(replace(step, pairs=saved["pairs"]) for step in steps[-1:]))
        topics = Topics(*(saved[name] for name in Topics._fields))
        state = State(steps, saved["shares"], topics, saved["groups"])
        return Moment(key, state, Layout(saved["points"], saved["cells"]))


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:24]
