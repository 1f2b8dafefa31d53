"""Write coded.csv, a simulated coded study, into the present folder.

Two things are planted. In correct narratives a hypothesis is more often followed by a check. And
half of the speakers describe at length, while the others go back and forth between finding and
hypothesis.
"""

import numpy as np
import pandas as pd

SAID = {
    "Describe": ("I see a red plaque", "There is some scale", "It has a sharp border"),
    "Locate": ("It is on the forearm", "This is the lower leg", "It lies on the trunk"),
    "Hypothesise": ("It could be psoriasis", "Maybe this is eczema", "Tinea comes to mind"),
    "Check": ("But would it itch?", "Does the edge fit that?", "I would expect more scale"),
    "Conclude": ("I will go with that", "That is my diagnosis", "I would treat it so"),
}
START = [0.55, 0.35, 0.1, 0, 0]
# Weights of the next code, by style. A row is the present code, in the order of SAID.
MOVES = np.array(
    [
        [[10, 3, 3, 1, 0], [8, 3, 2, 1, 0], [2, 1, 5, 3, 2], [3, 1, 3, 3, 3], [1, 0, 2, 1, 4]],
        [[3, 2, 8, 1, 0], [3, 1, 7, 1, 0], [6, 2, 1, 3, 2], [6, 1, 2, 1, 3], [1, 0, 2, 1, 4]],
    ],
    float,
)
HYPOTHESISE, CHECK = 2, 3

rng, codes, rows = np.random.default_rng(0), list(SAID), []
for speaker in range(16):
    habits = MOVES[speaker % 2] * rng.gamma(30, 1 / 30, MOVES.shape[1:])
    for case in range(8):
        correct, weights = int(rng.random() < 0.55), habits.copy()
        weights[HYPOTHESISE, CHECK] *= 1 + 1.5 * correct
        labels = {"speaker": f"P{speaker + 1:02}", "case": f"C{case + 1}", "correct": correct}
        labels |= {"confidence": rng.integers(3, 10) * 10, "source": "simulated"}
        steps = [rng.choice(len(codes), p=START)]
        for _ in range(rng.integers(12, 24)):
            steps.append(rng.choice(len(codes), p=weights[steps[-1]] / weights[steps[-1]].sum()))
        for code in (codes[step] for step in steps):
            row = {"id": "{speaker}_{case}".format(**labels), "text": rng.choice(SAID[code])}
            rows.append(row | {"code": code} | labels)
pd.DataFrame(rows).to_csv("coded.csv", mode="x", index=False, lineterminator="\n")
print(f"Wrote {len(rows):,} simulated rows into coded.csv.")
