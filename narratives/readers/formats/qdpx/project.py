"""What a project's XML says: its sources, with their codings and their labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple
from xml.etree.ElementTree import Element

from narratives.data.codes import code_key
from narratives.readers.formats.qdpx.archive import Archive
from narratives.tables.context import Context
from narratives.tables.files import SUFFIXES, tidy

_ENDINGS = (*SUFFIXES, ".doc", ".rtf", ".odt", ".pdf", ".mp3", ".mp4", ".wav", ".m4a")


class Code(NamedTuple):
    """`path` has the names from the top of the code system down to the code's own."""

    name: str
    path: tuple[str, ...]


class Coded(NamedTuple):
    """One code on the characters from `start` up to `end`."""

    start: int
    end: int
    code: Code
    coder: str


class Source(NamedTuple):
    """One text, as it is stored."""

    name: str
    text: str
    codings: list[Coded]
    labels: dict[str, str]


def sources(root: Element, archive: Archive, context: Context) -> list[Source]:
    """Each document, each PDF's text, and each recording's transcript."""
    codes, coders = _codes(root), _names(root, "Users/User")
    labels = _labels(root)
    found: list[Source] = []
    for source in root.iterfind("Sources/*"):
        name, before = _stem(source.get("name") or _guid(source)), len(found)
        for element in (source, *source.iterfind("Representation"), *source.iterfind("Transcript")):
            if (text := archive.text(element)) is not None:
                codings = list(_codings(element, codes, coders, name, context))
                found.append(Source(name, text, codings, labels[_guid(source)]))
        context.note(
            "Sources with no plain text inside the project ({n}) were passed over: {some}.",
            [name] * (len(found) == before),
        )
        elsewhere = [each for each in source if each.tag.endswith("Selection")]
        if any(e.tag != "PlainTextSelection" and e.find("Coding") is not None for e in elsewhere):
            context.note(
                "Codes on a page, a picture or a recording are not read, only those on text. "
                "There are some in {some}.",
                [name],
            )
    seen: Counter[str] = Counter()
    for place, each in enumerate(found):
        seen[each.name] += 1
        if seen[each.name] > 1:
            found[place] = each._replace(name=f"{each.name} ({seen[each.name]})")
    return found


def _codes(root: Element) -> dict[str, Code]:
    """A name that stands under several parents is written with them, as "Plan > Other"."""
    paths: dict[str, tuple[str, ...]] = {}
    waiting: list[tuple[Element, tuple[str, ...]]]
    waiting = [(code, ()) for code in root.iterfind("CodeBook/Codes/Code")]
    while waiting:
        code, above = waiting.pop()
        paths[_guid(code)] = path = (*above[-20:], tidy(code.get("name", "")).strip())
        waiting += [(child, path) for child in code.iterfind("Code")]
    uses = Counter(code_key(path[-1]) for path in {tuple(map(code_key, p)) for p in paths.values()})
    return {
        guid: Code(path[-1] if uses[code_key(path[-1])] == 1 else " > ".join(path), path)
        for guid, path in paths.items()
    }


def _codings(
    element: Element, codes: dict[str, Code], coders: dict[str, str], name: str, context: Context
) -> Iterator[Coded]:
    points = {_guid(point): point.get("position") for point in element.iterfind("SyncPoint")}
    for selection in element:
        if selection.tag == "TranscriptSelection":
            start, end = (points.get(_guid(selection, f"{e}SyncPoint")) for e in ("from", "to"))
        else:
            start, end = selection.get("startPosition"), selection.get("endPosition")
        in_text = selection.tag in ("TranscriptSelection", "PlainTextSelection")
        for coding in selection.iterfind("Coding") if in_text else ():
            user = _guid(coding, "creatingUser") or _guid(selection, "creatingUser")
            for target in _targets(coding, "CodeRef"):
                if start is None or end is None or target not in codes:
                    context.note(
                        "Codings with no place in the text, or no code in the code system, were "
                        "passed over in {some}.",
                        [name],
                    )
                else:
                    yield Coded(int(start), int(end), codes[target], coders.get(user, ""))


def _labels(root: Element) -> dict[str, dict[str, str]]:
    """By source: its own variables, its cases' and its set, where each has one value."""
    variables = _names(root, "Variables/Variable")

    def values(element: Element) -> Iterator[tuple[str, str]]:
        for value in element.iterfind("VariableValue"):
            text = "".join(each.text or "" for each in value if each.tag.endswith("Value")).strip()
            targets = _targets(value, "VariableRef")
            yield from ((variables[t], text) for t in targets if t in variables and text)

    taken = set(map(code_key, variables.values()))
    role = next((name for name in ("case", "speaker") if name not in taken), "project case")
    shared: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for path, members, column in (
        ("Cases/Case", "SourceRef", role),
        ("Sets/Set", "MemberSource", "project set" if "set" in taken else "set"),
    ):
        for group in root.iterfind(path):
            for target in _targets(group, members):
                for name, text in [(column, group.get("name", "")), *values(group)]:
                    shared[target][name].add(text)
    return {
        _guid(source): {n: min(v) for n, v in shared[_guid(source)].items() if len(v) == 1}
        | dict(values(source))
        for source in root.iterfind("Sources/*")
    }


def _names(root: Element, path: str) -> dict[str, str]:
    return {_guid(each): tidy(each.get("name", "")).strip() for each in root.iterfind(path)}


def _targets(element: Element, tag: str) -> list[str]:
    return [_guid(each, "targetGUID") for each in element.iterfind(tag)]


def _guid(element: Element, attribute: str = "guid") -> str:
    return element.get(attribute, "").strip("{}").casefold()


def _stem(name: str) -> str:
    ending = PurePosixPath(name := tidy(name).strip()).suffix
    return name.removesuffix(ending) if ending.lower() in _ENDINGS else name
