"""Sort the lines of an EyeLink ASC file into samples, fixations and messages."""

import io
import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from narratives.errors import InputError
from narratives.gaze.eyes import one_gaze
from narratives.gaze.formats.export import Export
from narratives.gaze.formats.recorded import seen
from narratives.gaze.trial import Samples

SAMPLE = re.compile(r"\d+(?:[.,]\d+)?(?:[ \t]+(?:-?\d+[.,]\d+|\.)(?=\s|$)){2}")
_OTHER_LINE = re.compile(r"\n(?!\d)(.*)")
_NO_SAMPLE = re.compile(rf"(?m)^(?!{SAMPLE.pattern}).*")
_MESSAGE = re.compile(r"MSG\s+(\d+(?:[.,]\d+)?)\s+(?:([-+]?\d+)\s+(?=\S))?(.*)")
_EYES = {"L": "left", "R": "right"}


@dataclass
class Lines:
    """What an ASC file holds. Times are seconds.

    Attributes:
        messages: The time and text of each, in the file's order; "START" and "END" among them.
        fixations: For each eye, rows of x, y, start, end, duration and pupil size.
        samples: Runs of samples, with the eyes made one.
        resolutions: Pixels a degree, as each recording's last line gives it.
        rate: Samples a second.
        has_events: Whether the tracker's events were kept in the file.
    """

    messages: list[tuple[float, str]] = field(default_factory=list)
    fixations: dict[str, list[list[float]]] = field(default_factory=lambda: defaultdict(list))
    samples: list[Samples] = field(default_factory=list)
    resolutions: list[float] = field(default_factory=list)
    rate: float | None = None
    has_events: bool = False


class _Parser:
    """Goes through the file once, keeping what the lines so far say of those to come."""

    def __init__(self, export: Export) -> None:
        self.export, self.lines = export, Lines()
        self.eyes: list[str] = []
        self.kinds = {"SAMPLES": "GAZE", "EVENTS": "GAZE"}
        self.prescaler = 1.0
        self.waiting: list[str] = []

    def take(self, piece: str) -> None:
        text, done = f"\n{piece}", 0
        for match in _OTHER_LINE.finditer(text):
            if match.start() > done:
                self.waiting.append(text[done : match.start()])
            done = match.end()
            if words := match[1].split():
                try:
                    self._line(match[1], words)
                except (ValueError, IndexError) as error:
                    if isinstance(error, InputError):
                        raise
                    self.export.reading.note(
                        "Lines that are cut short or damaged ({n}) were left out: {some}.",
                        [f"'{' '.join(words)[:60]}' in {self.export}"],
                    )
        self.waiting.append(text[done:])
        self._flush()

    def _line(self, line: str, words: list[str]) -> None:
        lines, kind = self.lines, words[0]
        if kind == "MSG" and (match := _MESSAGE.match(line.strip())):
            # A number before the text says how long ago the thing happened.
            time = _number(match[1]) - float(match[2] or 0)
            lines.messages.append((time / 1000, match[3].strip()))
        elif kind == "EFIX":
            # With head-referenced events, the gaze comes after the two angles.
            at = 7 if self.kinds["EVENTS"] == "HREF" else 5
            x, y, pupil = (_number(words[at + n]) for n in range(3))
            times = [_number(word) / 1000 for word in words[2:5]]
            row = [x / self.prescaler, y / self.prescaler, *times, pupil or np.nan]
            lines.fixations[_EYES.get(words[1], "left")].append(row)
            lines.has_events = True
        elif kind in ("START", "END"):
            self._flush()
            lines.messages.append((_number(words[1]) / 1000, kind))
            if kind == "START":
                self.eyes = [word.lower() for word in words if word in ("LEFT", "RIGHT")]
            elif "RES" in words and (across := _number(words[words.index("RES") + 1])) > 0:
                lines.resolutions.append(across / self.prescaler)
        elif kind in self.kinds:
            self._flush()
            self.kinds[kind] = words[1]
            self.eyes = [word.lower() for word in words if word in ("LEFT", "RIGHT")] or self.eyes
            lines.rate = _number(words[words.index("RATE") + 1]) if "RATE" in words else lines.rate
        elif kind == "PRESCALER":
            self.prescaler = _number(words[1]) or 1.0

    def _flush(self) -> None:
        """Parse the sample lines that have gathered."""
        text, self.waiting = "".join(self.waiting).replace(",", "."), []
        if not text.strip():
            return
        if self.kinds["SAMPLES"] != "GAZE":
            self.export.reading.note(
                "The samples in {some} are not gaze on the screen, and were left out. To have "
                "them, convert the EDF file with the sample type Gaze.",
                [str(self.export)],
            )
            return
        try:
            table = self._table(text)
        except ValueError:  # A message may run on in a line that begins with a digit.
            text = _NO_SAMPLE.sub("", text)
            if not text.strip():
                return
            table = self._table(text, coerce=True)
        time, eyes = table[:, 0] / 1000, {}
        for place, eye in enumerate(self._eyes(text)):
            x, y, pupil = table[:, 1 + 3 * place : 4 + 3 * place].T
            eyes[eye] = seen(time, x / self.prescaler, y / self.prescaler, pupil, pupil == 0)
        if len(eyes) == 1 and not self.eyes:
            self.lines.samples.append(eyes["left"])
        else:  # Nothing need be said of the mean if only the tracker's fixations will be used.
            silent = self.lines.has_events and not self.export.reading.gaze.detect
            gaze = one_gaze(eyes, str(self.export), self.export.reading, silent)
            self.lines.samples.append(gaze)

    def _eyes(self, text: str) -> list[str]:
        """As the file said; or with no header, two if the flags or the count of numbers show it."""
        words = text[:2000].strip().partition("\n")[0].split()
        flags = next((word for word in words if re.fullmatch(r"[.ICR]{3}|[.ICR]{5}", word)), "")
        both = len(flags) == 5 if flags else len(words) in (7, 8)
        return self.eyes or ["left", "right"][: 1 + both]

    def _table(self, text: str, coerce: bool = False) -> np.ndarray:
        width = 1 + 3 * len(self._eyes(text))
        table = pd.read_csv(
            io.BytesIO(f"{'0 ' * width}\n{text}".encode()),
            sep=r"\s+",
            header=0,
            names=range(width),
            usecols=range(width),
            index_col=False,
            dtype=object if coerce else float,
            na_values=["."],
            quoting=3,
        )
        return (table.apply(pd.to_numeric, errors="coerce") if coerce else table).to_numpy(float)


def parse(export: Export) -> Lines:
    """Read the whole file, a piece at a time."""
    parser = _Parser(export)
    for piece in export.pieces():
        parser.take(piece)
    return parser.lines


def _number(word: str) -> float:
    return np.nan if word == "." else float(word.replace(",", "."))
