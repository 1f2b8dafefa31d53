"""Simulated prose in which every sentence is one of four acts, and names its case's subject."""

import numpy as np
import pandas as pd

ACTS = (
    ("I can see a {} on the arm.", "There is a {} with a red edge.", "I see that the {} is flat."),
    ("It could be {} or not.", "This is most likely {}.", "Perhaps it might be {} after all."),
    ("Have you had {} before?", "Do you know when {} began?", "Did you notice any {} today?"),
    ("Please treat {} twice daily.", "Try to keep {} dry for 2 weeks.", "Please keep {} covered."),
)


def prose(rng, n_cases=20, n_speakers=4):
    """One row a sentence, with its `act`. The acts come in order, each once to three times."""
    rows = []
    for case, speaker in np.ndindex(n_cases, n_speakers):
        subject = "".join(chr(ord("a") + int(digit)) for digit in f"{case:03}") + "itis"
        for act in np.repeat(range(len(ACTS)), rng.integers(1, 4, len(ACTS))):
            text = ACTS[act][rng.integers(3)].format(f"{subject} {subject}osis")
            rows.append((f"c{case}s{speaker}", f"c{case}", f"s{speaker}", text, act))
    return pd.DataFrame(rows, columns=["id", "case", "speaker", "text", "act"])
