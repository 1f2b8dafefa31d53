"""Write the tutorial's simulated study into the present folder: transcripts/ and ratings.csv."""

from pathlib import Path

import numpy as np

from narratives.simulation import simulate_study

study = simulate_study(np.random.default_rng(0), n_physicians=12, n_images=24)
Path("transcripts").mkdir()  # It fails, and nothing is written, if you have a folder of that name.
for name, text in zip(study["id"], study["text"], strict=True):
    Path("transcripts", f"{name}.txt").write_text(text + "\n", encoding="utf-8")
study[["speaker", "case", "correct", "confidence", "source"]].to_csv(
    "ratings.csv", mode="x", index=False
)
print(f"Wrote {len(study)} simulated transcripts into transcripts/, and ratings.csv.")
