"""EyeLink's ASC files, with the messages by which experiments talk to Data Viewer."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from narratives.errors import OptionError
from narratives.gaze.eyes import better_eye
from narratives.gaze.formats import recorded
from narratives.gaze.formats.export import Export
from narratives.gaze.formats.eyelink_lines import SAMPLE, Lines, parse
from narratives.gaze.formats.names import CASE_NAMES
from narratives.gaze.naming import case_name
from narratives.gaze.trial import Box, Fixations, Samples, Size, Trial
from narratives.messages import some
from narratives.tables.columns import plain
from narratives.tables.files import suffix_of

NAME = "EyeLink ASC"
_SIGN = re.compile(r"\*\* (CONVERTED FROM|TYPE: EDF)|(MSG|START|INPUT)\s+\d|[SE]FIX [LR]\s+\d")
_SCREEN = re.compile(r"(?:DISPLAY|GAZE)_COORDS[\s=]+((?:-?[\d.]+[\s,]*){4})")
_VARIABLE = re.compile(r"(?:!V\s+TRIAL_VAR|var)\s+(\S+)\s*(.*)")
_IMAGE = re.compile(r"!V\s+IMGLOAD\s+(FILL|CENTER|TOP_LEFT)\s+(.+?)((?:\s+-?\d+(?:\.\d+)?){0,4})")
_TRIAL = re.compile(r"TRIALID\b\s*(.*)")
_TOGETHER = 0.05  # seconds within which images are parts of one display


@dataclass
class _Span:
    """A trial as the messages mark it. `recorded` is when its first and last recording ran."""

    begin: float
    name: str | None = None
    end: float = np.inf
    recorded: list[float] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    images: list[tuple[float, str, Box | None]] = field(default_factory=list)


def read(export: Export) -> list[Trial] | None:
    bare = suffix_of(export.path) == ".asc" and any(map(SAMPLE.match, export.top))
    if not bare and not any(map(_SIGN.match, export.top)):
        return None
    lines = parse(export)
    screen = next(filter(None, (_screen(text) for _, text in reversed(lines.messages))), None)
    spans = _spans(lines.messages, screen)
    samples = _samples(lines)
    eyes = {eye: Fixations(*np.array(rows).T) for eye, rows in lines.fixations.items()}
    amounts = {eye: float(np.nansum(own.duration)) for eye, own in eyes.items()}
    wanted = bool(eyes) and not (export.reading.gaze.detect and samples)
    best = better_eye(amounts, str(export), export.reading) if wanted else ""
    degree = float(np.median(lines.resolutions)) if lines.resolutions else None
    common = Trial(screen=screen, pixels_per_degree=degree, rate=lines.rate)
    ends = [span.begin for span in spans[1:]] + [np.inf]
    trials = []
    for number, (span, end) in enumerate(zip(spans, ends, strict=True), start=1):
        unnamed = str(number) if all(other.name is None for other in spans) else ""
        described = _described(common, span, span.name or unnamed, export)
        for trial, begin, finish in _displays(described, span, min(end, span.end), export):
            if samples:
                own = samples.at(slice(*np.searchsorted(samples.time, [begin, finish])))
                trial.samples = own if len(own.time) else None
            for eye in sorted(eyes, key=lambda eye: eye != best) if best else ():
                middle = (eyes[eye].start + eyes[eye].end) / 2
                trial.fixations = eyes[eye].at((begin <= middle) & (middle < finish))
                # The eye that is tracked may change from one trial to the next.
                if len(trial.fixations.x) or export.reading.gaze.eye:
                    break
            if trial.samples or (trial.fixations and len(trial.fixations.x)):
                trials.append(trial)
    _check_columns(spans, export)
    if len(spans) == 1 and spans[0].name is None:
        trials = [replace(trial, name="") for trial in trials]
    return recorded.trials_as_cases(trials, export)


def _screen(text: str) -> Size | None:
    if not (match := _SCREEN.match(text)):
        return None
    left, top, right, bottom = map(float, re.findall(r"-?\d+(?:\.\d+)?", match[1])[:4])
    # The corners are inclusive, but many scripts send 0 0 1920 1080.
    width, height = (round(side) + round(side) % 2 for side in (right - left, bottom - top))
    return (width, height) if min(width, height) > 0 else None


def _spans(messages: list[tuple[float, str]], screen: Size | None) -> list[_Span]:
    """The trials: from each TRIALID to its TRIAL_RESULT, or else each recording."""
    spans, running = [_Span(-np.inf)], False
    for time, text in messages:
        span = spans[-1]
        if text == "START":
            if span.end < np.inf or (span.name is None and span.recorded):
                spans.append(span := _Span(max(time, span.begin)))
            span.recorded, running = [*(span.recorded[:1] or [time]), np.inf], True
        elif text == "END":
            span.recorded[1:], running = [time] * bool(span.recorded), False
        elif match := _TRIAL.match(text):
            name = match[1] or str(len(spans))
            if span.name is None and (running or not span.recorded):
                span.name = name  # Some scripts start recording first.
            else:
                span.recorded[1:] = [min(time, end) for end in span.recorded[1:]]
                spans.append(_Span(max(time, span.begin), name, recorded=[time, np.inf] * running))
        elif text.startswith("TRIAL_RESULT"):
            span.end = time
        elif match := _VARIABLE.match(text):
            span.variables[match[1]] = match[2]
        elif match := _IMAGE.fullmatch(text):
            span.images.append((time, match[2].strip('"'), _box(match[1], match[3], screen)))
    return spans


def _box(anchor: str, numbers: str, screen: Size | None) -> Box | None:
    values = list(map(float, numbers.split()))
    if anchor == "FILL":
        return Box(0, 0, screen) if screen else None
    if len(values) < 2:
        centre = anchor == "CENTER" and screen
        return Box(screen[0] / 2, screen[1] / 2, centred=True) if centre and screen else None
    size = (values[2], values[3]) if len(values) == 4 and min(values[2:]) > 0 else None
    return Box(values[0], values[1], size, centred=anchor == "CENTER")


def _samples(lines: Lines) -> Samples | None:
    """All the samples in the order of time. `lines` gives up its own, to save memory."""
    if not lines.samples:
        return None
    samples = Samples(*map(np.concatenate, zip(*lines.samples, strict=True)))
    lines.samples.clear()
    if (np.diff(samples.time) < 0).any():
        samples = samples.at(np.argsort(samples.time, kind="stable"))
    # At 2,000 Hz, a clock of whole milliseconds gives each time twice.
    samples.time[1:][np.diff(samples.time) == 0] += 0.0005
    return samples


def _described(common: Trial, span: _Span, name: str, export: Export) -> Trial:
    """A trial with what its variables say."""
    options, values = export.reading.gaze, {plain(k): v for k, v in span.variables.items()}
    named = [v for pattern in CASE_NAMES for k, v in values.items() if re.fullmatch(pattern, k)]
    files = [value for value in (*values.values(), name) if case_name(value) != value]
    case = "" if span.images else next(iter(named + files), "")
    given = {
        role: values.get(plain(choice), "") if choice else usual
        for role, choice, usual in (
            ("observer", options.observer_column, ""),
            ("case", options.case_column, case),
            ("name", options.trial_column, name),
        )
    }
    labels = {key.lower(): recorded.as_label(value) for key, value in span.variables.items()}
    onset = span.recorded[0] if span.recorded else None
    return replace(common, labels=labels, onset=onset, **given)  # type: ignore[arg-type]


def _displays(
    trial: Trial, span: _Span, end: float, export: Export
) -> list[tuple[Trial, float, float]]:
    """A trial for each image that was shown in turn, with the times between which it was."""
    first, last = span.recorded or (span.begin, end)
    images = [
        one for n, one in enumerate(span.images) if not n or one[1:] != span.images[n - 1][1:]
    ]
    if not images:
        return [(trial, span.begin, end)]
    # A message that comes late, or after the recording, only says what had been shown.
    during = [one for one in images if one[0] < last - _TOGETHER] or images[-1:]
    shown = [
        a
        for a, b in zip(during, [*during[1:], None], strict=True)
        if not b or b[0] - max(a[0], first) > _TOGETHER
    ]
    if trial.case or len(shown) < len(images):
        own = [one for one in images if case_name(one[1]) == case_name(trial.case)]
        shown = (own or shown)[-1:] if trial.case else shown
        export.reading.note(
            "Where several images were on the screen together, the last was used: {some}.",
            [f"trial {trial.name} of {export}"] * (len(images) > 1 and not own),
        )
    begins = [time for time, _, _ in shown]
    if begins[0] <= first + _TOGETHER or (len(shown) == 1 and begins[0] > (first + last) / 2):
        begins[0] = span.begin
    else:
        export.reading.note(
            "Gaze from before the image came on was left out in {some}.", [str(export)]
        )
    return [
        (
            replace(
                trial,
                case=trial.case or file,
                box=box,
                onset=max(begin, first) if span.recorded else None,
            ),
            begin,
            finish,
        )
        for (_, file, box), begin, finish in zip(shown, begins, [*begins[1:], end], strict=True)
    ]


def _check_columns(spans: list[_Span], export: Export) -> None:
    known = {name: None for span in spans for name in span.variables}
    for role in ("observer", "case", "trial"):
        choice = getattr(export.reading.gaze, f"{role}_column")
        if choice and plain(choice) not in map(plain, known):
            raise OptionError(
                f"{role}_column",
                f"is '{choice}', but {export} has no such trial variable. It has "
                f"{some(known, 30) or 'none'}.",
            )
