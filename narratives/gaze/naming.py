"""The names of cases and trials."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import pandas as pd

from narratives.gaze.record import UNNAMED
from narratives.gaze.trial import Reading, Trial
from narratives.messages import option
from narratives.tables.joining import loosely

_IMAGE = re.compile(r"(?:.*[/\\])?(.+)\.(?:jpe?g|png|bmp|gif|tiff?|webp|dcm|pcx)", re.IGNORECASE)


def case_name(written: str) -> str:
    """An image's file less its folders and ending; any other name as it is."""
    match = _IMAGE.fullmatch(written)
    return match[1] if match else written


def name_cases(
    trials: list[Trial], known: Collection[str], source: str, reading: Reading
) -> list[Trial]:
    """One file's trials with cases spelt as the `known` ones, less those between the images."""
    if any(trial.case for trial in trials) and not all(trial.case for trial in trials):
        reading.note("Gaze that is on no named image was left out in {some}.", [source])
        trials = [trial for trial in trials if trial.case]
    alike = Counter(map(loosely, known))
    spelt = {loosely(name): name for name in known if alike[loosely(name)] == 1}
    for trial in trials:
        name = case_name(trial.case)
        trial.case = name if name in known else spelt.get(loosely(name), name)
        if not trial.case:
            trial.case = UNNAMED
            reading.note(
                f"No image is named in {{some}}, so all its trials count as views of one, called "
                f"'{UNNAMED}'. If they are not, give {option('case_column')} or "
                f"{option('name_pattern')}.",
                [source] * (len(known) != 1),
            )
    return trials


def trial_ids(trials: Sequence[Trial]) -> tuple[list[str], list[str]]:
    """Each trial's id, and what tells it from other views of that case by that observer."""
    pairs = [(trial.observer, trial.case) for trial in trials]
    repeats = len(set(pairs)) < len(pairs)
    names = [trial.name for trial in trials]
    if repeats and (not all(names) or len(set(zip(pairs, names, strict=True))) < len(pairs)):
        seen: Counter[tuple[str, str]] = Counter()
        for place, pair in enumerate(pairs):
            seen[pair] += 1
            names[place] = str(seen[pair])
    own = [trial.id for trial in trials]
    if all(own) and len(set(own)) == len(own):
        return own, names
    parts = zip(pairs, names, strict=True)
    return ["/".join((*pair, name) if repeats else pair) for pair, name in parts], names


def note_near_names(trials: pd.DataFrame, reading: Reading) -> None:
    """Report observers or cases that are probably one, spelt in two ways."""
    for role in ("observer", "case"):
        names = pd.Series(trials[role].unique())
        spellings = names.groupby(names.map(lambda name: loosely(name.strip(". ")))).agg(list)
        reading.note(
            f"Each {role} is as it is spelt, so these count as different ones: {{some}}. If they "
            "are the same, spell them alike.",
            [" and ".join(alike) for alike in spellings if len(alike) > 1],
        )
