"""Tell from their names what the columns of a table hold."""

import re
from collections.abc import Collection, Iterable, Sequence

from narratives.errors import InputError
from narratives.messages import option, some
from narratives.options import ReadOptions

# How many of each make a second, by the ending of a column's name.
_TIME_UNITS = {
    "": None,
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1),
    **dict.fromkeys(("ms", "msec", "msecs", "millis", "milliseconds"), 1000),
}
_TIMES = {
    role: {
        f"{stem}{time}{unit}": count
        for stem in stems
        for time in ("", "time", "timein")
        for unit, count in _TIME_UNITS.items()
    }
    for role, stems in (("start", ("start", "begin")), ("end", ("end",)))
}
# Spellings less case, spaces and punctuation. The first of each wins over the others.
NAMES = {
    "id": ("id", "narrativeid", "transcriptid"),
    "text": ("text", "transcript", "transcription", "narrative", "utterance", "token", "word"),
    "case": ("case", "caseid"),
    "speaker": ("speaker", "speakerid"),
    "concept": ("concept",),
    "negated": ("negated",),
    "unit": ("unit", "thoughtunit"),
    "start": tuple(_TIMES["start"]),
    "end": tuple(_TIMES["end"]),
    "position": ("position", "segment", "turn"),
    "rater": ("rater", "raterid", "annotator", "coder", "judge", "reviewer"),
}
TOKEN_NAMES = ("token", "word")
_CHOSEN = ("id", "text", "case", "speaker")
_PERSON = re.compile(
    r"(physician|participant|doctor|clinician|subject|respondent|observer|interviewee|provider)"
    r"(id|name|code|number|no|nr)?"
)


def plain(name: str) -> str:
    """A name less its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def header_score(cells: Sequence[str], options: ReadOptions, expected: Collection[str] = ()) -> int:
    """How many kinds of known column a row names, were it the header."""
    names = {plain(cell) for cell in cells if len(cell) < 200} - {""}
    wanted = chosen_names(options) | set(map(plain, expected))
    known = sum(not (names - wanted).isdisjoint(spellings) for spellings in NAMES.values())
    return known + len(names & wanted) + ("recordid" in names - wanted)


def chosen_names(options: ReadOptions) -> set[str]:
    """The plain names of the columns that the user's options choose."""
    chosen = [getattr(options, f"{role}_column") or "" for role in _CHOSEN]
    return {plain(part) for choice in chosen for part in (choice, *choice.split("+"))} - {""}


def names_speech(cells: Sequence[str], options: ReadOptions) -> bool:
    """Whether a row has the name of a column of speech or concepts."""
    names = {*NAMES["text"], "concept", plain(options.text_column or "text")}
    return any(plain(cell) in names and not cell.rstrip().endswith(":") for cell in cells)


def chosen_columns(role: str, header: Sequence[str], options: ReadOptions) -> list[str]:
    """The columns that the user's option names for a role; none if any of them is missing."""
    choice = getattr(options, f"{role}_column") if role in _CHOSEN else None
    if not choice:
        return []
    by_name = {plain(name): name for name in header} | {name: name for name in header}
    for parts in ([choice], choice.split("+")) if role == "id" else ([choice],):
        found = [by_name.get(part.strip().lower()) or by_name.get(plain(part)) for part in parts]
        if all(found):
            return [name for name in found if name]
    return []


def column_named(role: str, header: Sequence[str], source: str) -> str | None:
    """The column whose name gives it a role, if there is one."""
    found = [name for name in header if plain(name) in NAMES[role]]
    if not any(plain(name) in TOKEN_NAMES for name in found):
        found = [name for name in found if plain(name) == NAMES[role][0]] or found
    if role in _TIMES:
        found = [name for name in found if per_second(name)] or found
    if len(found) > 1:
        remedy = (
            f"Choose with {option(role + '_column')}." if role in _CHOSEN else "Rename all but one."
        )
        raise InputError(f"{source}: the {role} column could be any of {some(found)}. {remedy}")
    return found[0] if found else None


def person_column(header: Iterable[str]) -> str | None:
    """A column such as "physician", which may name the speaker, or someone else."""
    return next((name for name in header if _PERSON.fullmatch(plain(name))), None)


def per_second(name: str) -> int | None:
    """How many of the units of a start or end column make a second, if its name says."""
    return (_TIMES["start"] | _TIMES["end"])[plain(name)]
