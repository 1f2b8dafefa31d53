"""Tell from their names what the columns of a plain table of gaze hold."""

import re
from collections.abc import Sequence

from narratives.errors import InputError, OptionError
from narratives.messages import option, some
from narratives.options import GazeOptions
from narratives.tables.columns import plain

PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}
TEXT = ("observer", "case", "trial", "id")
_SPELT = {
    "s": "s|secs?|seconds",
    "ms": "ms|msecs?|millis|milliseconds",
    "us": "us|\u03bcs|usecs?|micros|microseconds",
    "ns": "ns|nanoseconds",
}
_UNIT = f"(?:(?:in)?(?P<unit>{'|'.join(_SPELT.values())}))?"
_TAG = "(id|name|code|number|no|nr|num|index|label)?"
CASE_NAMES = tuple(
    f"({what})(file|filename)?{_TAG}"
    for what in ("case", "image", "stimulus", "stim|stimuli|img|picture|media")
)
_FIX = "(fix|fixation)?"
_PLACE = "(gaze|eye|fix|fixation|pos|position|loc|location|coord|point|por|mean|avg|screen|pixel)*"
_PIXELS = "(px|pix|pixels?|deg|degrees|dva|norm)?"
_PUPIL = "(mean|avg)?pupil(size|diameter|diam|area)?"


def _axis(axis: str, eye: str) -> tuple[str, ...]:
    place = f"{_PLACE}{axis}{_PLACE}"
    forms = (f"{_PLACE}{eye}{place}", f"{place}{eye}") if eye else (axis, place)
    return tuple(form + _PIXELS for form in forms)


# For each role, patterns of names less case and punctuation. An earlier one wins over a later.
_ROLES = {
    "observer": tuple(
        f"({who}){_TAG}"
        for who in ("observer", "participant", "subject|subj|sub|sbj|ppt", "speaker|physician")
    ),
    "case": CASE_NAMES,
    "trial": ("trial", f"trial{_TAG}"),
    "id": ("id",),
    "order": ("order", "(fix|fixation)(id|number|no|nr|num|index|idx|order)"),
    **{axis: _axis(axis, "") for axis in "xy"},
    **{f"{eye} {a}": _axis(a, f"({eye}|{eye[0]})") for eye in ("left", "right") for a in "xy"},
    "start": (f"{_FIX}(start|onset|begin)(time|timestamp)?{_UNIT}", f"t(ime)?start{_UNIT}"),
    "end": (f"{_FIX}(end|offset|stop)(time|timestamp)?{_UNIT}", f"t(ime)?end{_UNIT}"),
    "duration": (f"{_FIX}(duration|dur){_UNIT}", "fixd"),
    "time": (f"(time|timestamp){_UNIT}", f"(t|(sample|recording|gaze)time(stamp)?){_UNIT}"),
    "pupil": ("pupil", f"{_PUPIL}(mm|px)?"),
    **{
        f"{e} pupil": (f"({e}|{e[0]}){_PUPIL}(mm)?|{_PUPIL}({e}|{e[0]})(mm)?",)
        for e in ("left", "right")
    },
    "pupil width": ("pupil(size|diameter)?(x|width)",),
    "pupil height": ("pupil(size|diameter)?(y|height)",),
    "eye": ("eye",),
    "valid": ("(is|gaze)?valid(ity)?",),
    "blink": ("(is|in)?blink|lost|trackloss",),
    "event": ("event(type)?|(eye)?movement(type)?",),
}
_CHOSEN = ("observer", "case", "trial", "x", "y", "time", "pupil")
_USUAL = ("x", "y", "observer", "participant", "subject", "image", "stimulus", "trial", "order")
_MORE = ("time", "time_ms", "timestamp", "duration", "duration_ms", "gaze_x", "gaze_y", "pupil")


def expected(options: GazeOptions) -> tuple[str, ...]:
    """Names that mark a row as the header."""
    chosen = [getattr(options, f"{role}_column") for role in _CHOSEN]
    return (*_USUAL, *_MORE, *filter(None, chosen))


def roles_of(header: Sequence[str], source: str, options: GazeOptions) -> dict[str, str]:
    """The column for each role that the header has."""
    roles = {role: name for role in _CHOSEN if (name := chosen(role, header, source, options))}
    for role, patterns in _ROLES.items():
        if role in roles or (role == "start" and options.time_column):
            continue
        free = [name for name in header if name not in roles.values()]
        matches = ([name for name in free if re.fullmatch(p, plain(name))] for p in patterns)
        found = next(filter(None, matches), [])
        if len(found) > 1 and role in (*TEXT, "x", "y"):
            found = [n for n in found if re.search("(name|px|pix|pixels?)$", plain(n))] or found
        if len(found) > 1 and role in ("start", "end", "duration", "time", "trial"):
            found = [name for name in found if unit_of(name)][:1] or found[:1]
        if len(found) > 1 and role in _CHOSEN:
            raise InputError(
                f"{source}: the {role} column could be any of {some(found)}. Choose with "
                f"{option(f'{role}_column')}.",
                parameter=f"{role}_column",
            )
        roles |= {role: found[0]} if found else {}
    return roles


def chosen(role: str, header: Sequence[str], source: str, options: GazeOptions) -> str | None:
    """The column that the user's option names for a role, which must be there."""
    choice = getattr(options, f"{role}_column")
    if choice is None:
        return None
    by_name = {plain(name): name for name in header} | {name.lower(): name for name in header}
    if found := by_name.get(choice.strip().lower()) or by_name.get(plain(choice)):
        return found
    raise OptionError(
        f"{role}_column", f"is '{choice}', which {source} lacks. It has {some(header, 30)}."
    )


def unit_of(name: str) -> str | None:
    """The unit of time in which a column's name ends."""
    words = re.findall(r"[^\W_]+", name.casefold())
    patterns = [p for role in ("start", "end", "duration", "time") for p in _ROLES[role]]
    known = next(filter(None, (re.fullmatch(p, plain(name)) for p in patterns)), None)
    ending = known.groupdict().get("unit") if known else words[-1] if len(words) > 1 else None
    return next((u for u, spelt in _SPELT.items() if re.fullmatch(spelt, ending or "")), None)
