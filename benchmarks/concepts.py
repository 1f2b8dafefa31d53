"""Time the extraction of concepts from a million simulated words.

Run with `python benchmarks/concepts.py`. The same words are timed as whole narratives and as timed
tokens. Each time includes reading and indexing the lexicon.
"""

import argparse
import csv
import time
from importlib.resources import files

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus
from narratives.tokens import Tokenizer

FRAMES = [
    "um so I see {} and uh {} over there.",
    "There is no {} or {}, as far as one can tell from this picture.",
    "It doesn't look like {}, but I would want to ask about {} first.",
    "We have {} with some pa- with <UNSURE>{}</UNSURE> around it, and word{n} too.",
    "Then {}, uh, {}, which is what you often get in people who work outdoors.",
]
WORDS_IN_NARRATIVE = 200


def simulate(n_words: int, rng: np.random.Generator) -> list[str]:
    """Sentences that each hold two of the lexicon's concepts, cut off at `n_words`."""
    with files("narratives.tokens").joinpath("dermatology.csv").open(encoding="utf-8") as file:
        terms = [row["concept"] for row in csv.DictReader(file)]
    words: list[str] = []
    while len(words) < n_words:
        first, second = rng.integers(len(terms), size=2)
        frame = FRAMES[rng.integers(len(FRAMES))]
        words += frame.format(terms[first], terms[second], n=rng.integers(20_000)).split()
    return words[:n_words]


def as_corpus(words: list[str], timed: bool) -> Corpus:
    """One segment a word, or one a narrative."""
    step = 1 if timed else WORDS_IN_NARRATIVE
    starts = np.arange(0, len(words), step)
    segments = pd.DataFrame(
        {
            "id": (starts // WORDS_IN_NARRATIVE).astype(str),
            "text": [" ".join(words[start : start + step]) for start in starts],
            "start": starts * 0.4 if timed else np.nan,
            "end": (starts + 1) * 0.4 if timed else np.nan,
        }
    ).assign(speaker="", unit="", concept="", negated=False, ends_sentence=not timed)
    ids = pd.Index(segments["id"].unique(), name="id")
    return Corpus(pd.DataFrame({"case": "", "speaker": ""}, index=ids), segments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=1_000_000)
    words = simulate(parser.parse_args().words, np.random.default_rng(0))
    for layout, timed in (("narratives", False), ("timed tokens", True)):
        corpus = as_corpus(words, timed)
        wall, cpu = time.perf_counter(), time.process_time()
        n_concepts = len(Tokenizer().tokenize(corpus))
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(
            f"{len(words):,} words as {layout}: {n_concepts:,} concepts in {wall:.1f} s "
            f"({cpu:.1f} s of CPU)"
        )


if __name__ == "__main__":
    main()
