"""What an expert can do, as lines of JSON."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from narratives.errors import InputError
from narratives.messages import some

LONGEST_NAME = 80
EXAMPLES = {
    "together": '{"action": "together", "cases": ["a", "b"]}',
    "apart": '{"action": "apart", "cases": ["a", "b"]}',
    "remove": '{"action": "remove", "cases": ["a"], "topic": 3}',
    "terms": '{"action": "terms", "topic": 3, "terms": ["plaque", "scale"]}',
    "name": '{"action": "name", "group": 2, "name": "psoriasis"}',
    "undo": '{"action": "undo"}',
}


@dataclass(frozen=True)
class Action:
    """One action, checked for its form but not yet against an index.

    Topics and groups count from 1. Their numbers change when images are added, so the log also
    has a topic's leading images in `like`, and a named group's images in `cases`.
    """

    kind: str
    cases: tuple[str, ...] = ()
    topic: int = 0
    like: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    group: int = 0
    name: str = ""
    place: str = field(default="The action", compare=False)  # such as "log.jsonl, line 3"

    def record(self) -> dict[str, Any]:
        """What `parse_action` takes."""
        given = {key: value for key, value in vars(self).items() if value and key != "place"}
        return {"action": given.pop("kind"), **given}

    def fault(self, problem: str) -> InputError:
        return InputError(f"{self.place} {problem}")


def parse_line(line: str | bytes, place: str) -> Action:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{place} is not JSON. Each line is one action, such as {EXAMPLES['together']}."
        ) from error
    return parse_action(record, place)


def parse_action(record: Any, place: str) -> Action:
    """Keys that an action has no use for, such as the log's `time`, are passed over."""
    kind = record.get("action") if isinstance(record, Mapping) else None
    if not isinstance(kind, str) or (kind := kind.strip().lower()) not in EXAMPLES:
        fault = f'the unknown action "{some([kind])}"' if isinstance(kind, str) else 'no "action"'
        raise InputError(f"{place} has {fault}. The actions are {', '.join(EXAMPLES)}.")

    def needs(what: str) -> InputError:
        return InputError(f"{place} needs {what}, as in {EXAMPLES[kind]}.")

    def texts(key: str, least: int) -> tuple[str, ...]:
        values = record.get(key, [])
        if not isinstance(values, list | tuple) or any(
            isinstance(value, bool) or not isinstance(value, str | int) for value in values
        ):
            raise needs(f'a list of names under "{key}"')
        if len(found := tuple(dict.fromkeys(map(str, values)))) < least:
            raise needs(f'at least {"two different names" if least > 1 else "one name"} in "{key}"')
        return found

    def number(key: str) -> int:
        if type(record.get(key)) is not int or record[key] < 1:
            raise needs(f'a number from 1 up under "{key}"')
        return record[key]

    found: dict[str, Any] = {}
    if kind in ("together", "apart"):
        found = {"cases": texts("cases", 2)}
    elif kind in ("remove", "terms"):
        key = "cases" if kind == "remove" else "terms"
        found = {key: texts(key, 1), "topic": number("topic"), "like": texts("like", 0)}
    elif kind == "name":
        name = " ".join(record["name"].split()) if isinstance(record.get("name"), str) else ""
        if not 0 < len(name) <= LONGEST_NAME or any(map(_is_unwritable, name)):
            raise needs(f'a "name" of 1 to {LONGEST_NAME} characters')
        cases = texts("cases", 0)
        found = {"name": name, "cases": cases, "group": 0 if cases else number("group")}
    return Action(kind, place=place, **found)


def _is_unwritable(character: str) -> bool:
    return character < " " or "\ud800" <= character <= "\udfff"


def in_force(actions: Iterable[Action]) -> list[Action]:
    """The actions that no undo took back, in order."""
    kept: list[Action] = []
    for action in actions:
        if action.kind != "undo":
            kept.append(action)
        elif kept:
            kept.pop()
        else:
            raise action.fault("is an undo, but there is nothing to undo.")
    return kept
