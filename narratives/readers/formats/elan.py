"""ELAN's annotation files."""

from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree

from narratives.data.segments import Speech
from narratives.errors import InputError
from narratives.readers.formats.tiers import Tier, read_tiers
from narratives.tables.context import Context
from narratives.tables.files import read_bytes, tidy

_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"
_NEEDED = ("TIME_ORDER", "TIER", "LINGUISTIC_TYPE")

Times = dict[str, tuple[float, float]]  # of each annotation, in milliseconds


def read(path: Path, context: Context) -> list[Speech]:
    """The annotations of the tiers with the speech, with units from the tiers of codes."""
    data = read_bytes(path)
    try:
        document = _open(data)
        times = _times(document)
        tiers = [_tier(document, name, times) for name in document.tiers]
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(
            f"{path} is cut short, damaged or not an ELAN file. Open it in ELAN and save it again."
        ) from error
    return read_tiers(tiers, str(path), context, elan=True)


def _open(data: bytes) -> Any:
    from pympi import Eaf

    # pympi opens only a file by its name, and insists on attributes that the format makes optional.
    root = ElementTree.fromstring(data)
    if root.tag != "ANNOTATION_DOCUMENT":
        raise ValueError(root.tag)
    root[:] = [element for element in root if element.tag in _NEEDED]
    root.attrib = {"VERSION": "3.0", _SCHEMA: ""}
    with TemporaryDirectory() as folder:
        ElementTree.ElementTree(root).write(copy := Path(folder, "copy.eaf"), encoding="utf-8")
        return Eaf(str(copy))


def _times(document: Any) -> Times:
    """Where the parts of an annotation have no times, they share its time evenly, as in ELAN."""
    slots = dict(document.timeslots)
    times: Times = {}
    parts: dict[str, dict[str, dict[str | None, str]]] = defaultdict(lambda: defaultdict(dict))
    for name, (aligned, referring, *_) in document.tiers.items():
        for key, (parent, _, previous, _) in referring.items():
            parts[parent][name][previous] = key
        following = {first: last for first, last, *_ in aligned.values()}
        for first in following:
            chain = [first, following[first]]
            while slots[first] is not None and slots[chain[-1]] is None and chain[-1] in following:
                chain.append(following[chain[-1]])
                if len(chain) > len(following) + 1:
                    raise ValueError("a loop of time slots")
            if len(chain) > 2 and slots[chain[-1]] is not None:
                step = (slots[chain[-1]] - slots[first]) / (len(chain) - 1)
                slots.update({slot: slots[first] + n * step for n, slot in enumerate(chain)})
    reached = 0.0
    for slot, time in slots.items():  # in order of time, so one that is still unknown follows on
        slots[slot] = reached = reached if time is None else time
    for aligned, *_ in document.tiers.values():
        times |= {key: (slots[first], slots[last]) for key, (first, last, *_) in aligned.items()}
    waiting = list(times)
    while waiting:
        start, end = times[parent := waiting.pop()]
        for links in parts.pop(parent, {}).values():
            key, step = None, (end - start) / len(links)
            for n in range(len(links)):
                times[key := links[key]] = (start + n * step, start + (n + 1) * step)
                waiting.append(key)
    return times


def _tier(document: Any, name: str, times: Times) -> Tier:
    aligned, referring, attributes, _ = document.tiers[name]
    labels = {key: entry[2] for key, entry in aligned.items()}
    labels |= {key: entry[1] for key, entry in referring.items()}
    spans = [
        (round(times[key][0]) / 1000, round(times[key][1]) / 1000, tidy(label).strip())
        for key, label in labels.items()
        if label.strip()
    ]
    kind = document.linguistic_types.get(attributes.get("LINGUISTIC_TYPE_REF"), {})
    return Tier(
        tidy(name),
        sorted(spans, key=lambda span: span[0]),
        participant=tidy(attributes.get("PARTICIPANT", "")).strip(),
        parent=tidy(attributes.get("PARENT_REF", "")),
        coded="CONTROLLED_VOCABULARY_REF" in kind,
    )
