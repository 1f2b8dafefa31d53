"""A made-up study with images, gaze and timed speech, in which the answers are known.

An observer goes from one part of the image to another, and remarks on each. The eyes get there a
fixed time before the remark's first term. Steady observers stay on the part that they speak of, and
roving ones keep glancing at the others. Correct viewings tend to go round the parts in one
order and wrong ones in the reverse, and wrong ones glance away a little more. The order is faint:
it shows once `areas` says which part is which, and seldom in each image's own regions.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from PIL import Image

from narratives.data.provenance import SIMULATED, SOURCE
from narratives.options.checks import check_whole
from narratives.simulation import skin
from narratives.storage.files import File
from narratives.storage.spreadsheets import write_csv

PIXELS_PER_DEGREE = 20.0
_LESION = skin.PARTS.index("lesion")
_SPREAD = 0.75 * PIXELS_PER_DEGREE  # of the fixations about a part
_GLANCES = {"steady": 0.03, "roving": 0.4}  # the chance that a fixation is on another part
_WRONG_GLANCES = 0.1  # more of it in a wrong viewing
_PLANTED_ODDS = 3.5  # for the next part in the round, against each of the others
_REMARKS = 5, 7  # the fewest and the most, before the diagnosis
_SACCADE = 0.035
_COMMON = (  # what may be said of each part, whatever the kind of lesion
    "raised, firm, papules, erythematous, smooth",
    "scale, induration, atrophy, inflammation, scarring",
    "scattered, localized, symmetric, grouped, discrete",
    "trunk, forearm, chest, thigh",
)
_FRAMES = (("these are", "they are"), ("there is", "I see"), ("they look",), ("this is the",))


@dataclass(frozen=True)
class MultimodalStudy:
    """A simulated study as a user would have it, and what was planted in it.

    Attributes:
        images: Each case's picture, 480 by 360 pixels.
        fixations: `observer, case, order, x, y, start, end, pupil, correct`. Times count from the
            start of the trial, as those of the speech do.
        transcripts: A row a word: `id, speaker, case, word, start, end, correct`.
        cases: `case, kind, diagnosis`.
        regions: The planted regions: `case, part, x, y, sd`.
        parts: The part on which each row of `fixations` was planted.
        styles: Each observer's planted style, "steady" or "roving".
        lead: The seconds by which the eyes reach a part before its first term is spoken.
        pixels_per_degree: In the images.

    Examples:
        >>> made = simulate_multimodal(np.random.default_rng(0), observers=2, cases=1)
        >>> made.styles.to_dict(), made.lead
        ({'P01': 'steady', 'P02': 'roving'}, 1.2)
    """

    images: dict[str, Image.Image]
    fixations: pd.DataFrame
    transcripts: pd.DataFrame
    cases: pd.DataFrame
    regions: pd.DataFrame
    parts: pd.Series
    styles: pd.Series
    lead: float
    pixels_per_degree: float = PIXELS_PER_DEGREE

    @property
    def areas(self) -> pd.DataFrame:
        """A square around each planted region, named after its part, as `gaze` takes areas."""
        regions = self.regions.rename(columns={"part": "area"})
        x, y, reach = regions["x"], regions["y"], 3.5 * regions["sd"]
        edges = {"left": x - reach, "top": y - reach, "right": x + reach, "bottom": y + reach}
        return regions[["case", "area"]].assign(**edges).round()

    def write(self, folder: File) -> None:
        """Write `images/`, `fixations.csv`, `transcripts.csv`, `cases.csv` and `areas.csv`."""
        Path(folder, "images").mkdir(parents=True, exist_ok=True)
        for case, image in self.images.items():
            image.save(Path(folder, "images", f"{case}.png"), compress_level=1)
        for name in ("fixations", "transcripts", "cases", "areas"):
            write_csv(getattr(self, name), Path(folder, f"{name}.csv"))


class _Word(NamedTuple):
    word: str
    start: float
    end: float


def simulate_multimodal(
    rng: Generator, observers: int = 12, cases: int = 12, lead: float = 1.2
) -> MultimodalStudy:
    """Simulate observers who look at pictures of four kinds of lesion, and describe them aloud.

    Args:
        rng: The source of randomness.
        observers: How many look at every picture. They take turns at the two styles.
        cases: How many pictures there are. They take turns at the four kinds.
        lead: The seconds by which the eyes lead the voice.

    Examples:
        >>> made = simulate_multimodal(np.random.default_rng(0), observers=2, cases=2)
        >>> made.cases["diagnosis"].tolist()
        ['psoriasis', 'melanoma']
    """
    check_whole("observers", observers, 1)
    check_whole("cases", cases, 1)
    names = [f"P{number + 1:02}" for number in range(observers)]
    styles = pd.Series(np.resize(list(_GLANCES), observers), names, name="style")
    images, regions, looks, words, listed = {}, [], [], [], []
    for number in range(cases):
        case, name = f"I{number + 1:02}", list(skin.KINDS)[number % len(skin.KINDS)]
        kind = skin.KINDS[name]
        images[case], places = skin.draw(kind, rng)
        listed.append((case, name, kind.diagnoses[0]))
        regions += [(case, p, *xy, _SPREAD) for p, xy in zip(skin.PARTS, places, strict=True)]
        own = zip((*kind.terms, ""), _COMMON, strict=True)
        terms = [f"{special}, {common}".strip(", ").split(", ") for special, common in own]
        for observer in names:
            correct = int(rng.random() < 0.55)
            answer = kind.diagnoses[0 if correct else rng.integers(1, len(kind.diagnoses))]
            path = _path(bool(correct), rng)
            said, onsets = _speech(path, terms, answer, max(lead, 0), rng)
            glances = _GLANCES[styles[observer]] + _WRONG_GLANCES * (not correct)
            arrivals = onsets - lead + rng.normal(0, 0.12, len(onsets))
            seen = _gaze([*path, _LESION], arrivals, said[-1].end, places, glances, rng)
            looks += [(observer, case, n + 1, *row, correct) for n, row in enumerate(seen)]
            words += [(f"{observer}_{case}", observer, case, *word, correct) for word in said]
    columns = ["observer", "case", "order", "part", "x", "y", "start", "end", "pupil", "correct"]
    fixations = pd.DataFrame(looks, columns=columns).assign(**{SOURCE: SIMULATED})
    spoken = pd.DataFrame(words, columns=["id", "speaker", "case", *_Word._fields, "correct"])
    return MultimodalStudy(
        images,
        fixations.drop(columns="part").round({"x": 1, "y": 1, "start": 3, "end": 3, "pupil": 2}),
        spoken.round(3).assign(**{SOURCE: SIMULATED}),
        pd.DataFrame(listed, columns=["case", "kind", "diagnosis"]),
        pd.DataFrame(regions, columns=["case", "part", "x", "y", "sd"]),
        fixations["part"].map(dict(enumerate(skin.PARTS))),
        styles,
        lead,
    )


def _path(correct: bool, rng: Generator) -> list[int]:
    """The parts in the order in which they are spoken of. The skin tends to come first."""
    onwards = np.roll(np.eye(4), 1 if correct else -1, axis=1)
    weights = 1 - np.eye(4) + (_PLANTED_ODDS - 1) * onwards
    path = [int(rng.choice(4, p=[0.2, 0.15, 0.15, 0.5]))]
    for _ in range(rng.integers(*_REMARKS, endpoint=True) - 1):
        path.append(int(rng.choice(4, p=weights[path[-1]] / weights[path[-1]].sum())))
    return path


def _speech(
    path: list[int], terms: list[list[str]], answer: str, wait: float, rng: Generator
) -> tuple[list[_Word], np.ndarray]:
    """The timed words, and when each remark's first term begins. The last is the diagnosis."""
    remarks = [
        (rng.choice(_FRAMES[part]), rng.permutation(terms[part])[: rng.integers(2, 4)].tolist())
        for part in path
    ]
    words, onsets, now = [], [], wait + rng.uniform(0.6, 1.6)
    for frame, chosen in [*remarks, ("so this is", [answer])]:
        sentence = f"{frame[0].upper()}{frame[1:]} {', '.join(chosen)}.".split()
        for place, word in enumerate(sentence):
            if place == len(frame.split()):
                onsets.append(now)
            length = (0.08 + 0.04 * len(word)) * rng.lognormal(0, 0.15)
            words.append(_Word(word, now, now + length))
            now += length
        now += 0.3 + rng.exponential(0.7)
    return words, np.array(onsets)


def _gaze(
    path: list[int],
    arrivals: np.ndarray,
    end: float,
    places: np.ndarray,
    glances: float,
    rng: Generator,
) -> list[tuple[float, ...]]:
    """Each fixation's part, x, y, start, end and pupil. Before the first remark, the eyes roam."""
    bounds = np.maximum.accumulate([0, *arrivals, max(end, arrivals[-1] + 1)])
    rows: list[tuple[float, ...]] = []
    for part, begin, finish in zip([None, *path], bounds[:-1], bounds[1:], strict=True):
        if finish - begin < 3 * _SACCADE:
            continue
        shares = rng.gamma(6, size=max(1, round((finish - begin) / 0.42)))
        lengths = (finish - begin - len(shares) * _SACCADE) * shares / shares.sum()
        starts = begin + np.cumsum(lengths + _SACCADE) - lengths - _SACCADE
        for place, (start, length) in enumerate(zip(starts, lengths, strict=True)):
            at = int(rng.integers(4)) if part is None else part
            if place and rng.random() < glances:
                at = (at + int(rng.integers(1, 4))) % 4
            x, y = rng.normal(places[at], _SPREAD)
            rows.append((at, x, y, start, start + length, rng.normal(3.6, 0.15)))
    return rows
