"""What Tobii's programs call their columns."""

import re
from typing import NamedTuple

from narratives.gaze.formats.export import Header

TIME = "(recording)?timestamp(ms|[\u03bcu]s)?"
_SCREEN = "(dacspx|adcspx)?"
EYES = ("left", "right")
# Patterns of `plain` names for the columns of all three programs, with {} for x or y.
FIXATION = (f"fixationpoint{{}}{_SCREEN}", "fixationpoint{0}mcspx|mappedfixationpoint{0}")
GAZE = (f"gazepoint{{}}{_SCREEN}", "gazepoint{0}mcspx|mappedgazedatapoint{0}")
NUMBERS = {
    "number": "fixationindex|eyemovementtypeindex",
    "duration": "(gazeeventduration|eyemovementeventduration|fixationduration)(ms)?",
    "left": f"(presentedmediapositionx|mediaposx){_SCREEN}",
    "top": f"(presentedmediapositiony|mediaposy){_SCREEN}",
    **{side: f"(presented)?media{side}(px)?" for side in ("width", "height")},
    **{f"own {side}": f"originalmedia{side}(px)?" for side in ("width", "height")},
    **{f"screen {side}": f"recordingresolution{side}(px)?" for side in ("width", "height")},
    **{f"{eye} pupil": f"pupil(diameter)?{eye}(mm)?" for eye in EYES},
    **{f"{e} {a}": f"gazepoint({e}{a}|{a}{e}){_SCREEN}" for e in EYES for a in "xy"},
}
TEXTS = {
    "kind": "eyemovementtype|gazeeventtype",
    "sensor": "sensor",
    "event": "event|studioevent",
    "screen": "recordingresolution",
    **{f"{eye} validity": f"validity{eye}" for eye in EYES},
}


class Points(NamedTuple):
    """The columns of x and y, and whether they count from the image's corner on the screen."""

    x: str | None = None
    y: str | None = None
    from_corner: bool = False


def snapshots_in(header: Header) -> list[str]:
    """The names of the snapshots onto which the gaze was mapped."""
    bare = (re.sub(r"\s*[\[(][A-Z]+ ?px[\])]", "", cell) for cell in header.cells)
    found = (re.fullmatch(r"(?i)mapped (?:fixation|gaze data) x .*\[(.+?)\]", c) for c in bare)
    return list(dict.fromkeys(match[1] for match in found if match))


def points_in(header: Header, patterns: tuple[str, str]) -> Points:
    for from_corner, pattern in enumerate(patterns):
        if (x := header.find(pattern.format("x"))) and (y := header.find(pattern.format("y"))):
            return Points(x, y, bool(from_corner))
    return Points()
