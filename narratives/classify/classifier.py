"""A trained classifier, and its files. They are JSON, so opening them runs no code."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from narratives.classify.codes import CodeFeatures
from narratives.classify.features import (
    CODES,
    UTTERANCES,
    Features,
    measures_in,
    narrative_table,
    split_of,
    with_measures,
)
from narratives.classify.forest import Forest
from narratives.classify.lasso import Lasso
from narratives.classify.measures import MEASURES, MeasureFeatures, needed_measures
from narratives.classify.sets import block_class, side_by_side
from narratives.data.corpus import Corpus
from narratives.errors import InputError, InputWarning
from narratives.messages import option, some
from narratives.storage.records import reading_record, write_record
from narratives.tokens import Tokenizer
from narratives.tokens.utterances.bags import Said

MODELS: dict[str, type[Lasso | Forest]] = {"lasso": Lasso, "forest": Forest}
FILES = CLASSIFIER, TOKENIZER = "classifier.json", "tokenizer.json"
KEPT_READING = ("cut_at", "only_speaker")  # The options of reading that change what was said.
_MOST_UNKNOWN = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """One feature set and one model, fitted on all the narratives that had a class.

    Attributes:
        target: The label that it predicts.
        levels: The low and the high class in words.
        blocks: The fitted transformers, by name, in the order of their columns.
        model: The lasso or the forest.
        tokenizer: What turns narratives into the tokens that it knows.
        reading: The `cut_at` and `only_speaker` that its narratives were read with, if any.
        cautions: What a user of its predictions has to be told.
        split: How its narratives were cut, if into utterances.

    Examples:
        >>> from narratives.readers import read_corpus
        >>> from narratives.study import classify
        >>> corpus = read_corpus("examples/narratives.csv")
        >>> best = classify(corpus, "correct", features="tfidf", classifiers="lasso").classifier
        >>> best, len(best.predict(corpus))
        (<Classifier of 'correct': lasso on tfidf>, 48)
    """

    target: str
    levels: tuple[str, str]
    blocks: dict[str, Features]
    model: Lasso | Forest
    tokenizer: Tokenizer
    reading: dict[str, str]
    cautions: list[str]
    split: str | None = None

    @property
    def features(self) -> str:
        """The name of the feature set."""
        return "+".join(self.blocks)

    @property
    def name(self) -> str:
        """Either "lasso" or "forest"."""
        return type(self.model).__name__.lower()

    @property
    def measures(self) -> list[str]:
        """The names of the further columns that it needs, if any."""
        return list(getattr(self.blocks.get(MEASURES), "names_", ()))

    def __repr__(self) -> str:
        return f"<Classifier of {self.target!r}: {self.name} on {self.features}>"

    def predict(self, corpus: Corpus, measures: pd.DataFrame | None = None) -> pd.DataFrame:
        """Each `id`, its likelier `level`, that level's `probability`, and `probability_high`.

        They are missing for a narrative with no word or concept that the classifier knows, and,
        if it goes by measures alone, for one that has none.

        Args:
            corpus: The narratives.
            measures: Their numbers, indexed by id, if the classifier uses `measures`.
        """
        if self.measures:
            measures = needed_measures(
                pd.DataFrame() if measures is None else measures, self.measures
            )
        tokens = self.tokenizer.tokenize(corpus)
        embed = getattr(self.tokenizer.kind, "embed", None) if "ihmm" in self.blocks else None
        table = narrative_table(corpus, tokens, measures if self.measures else None, embed=embed)
        known = self._count(table, "vocabulary_")
        blank = measures_in(table).isna()
        unmeasured = blank.all(axis=1).to_numpy() & (self.features == MEASURES)
        doubts = [
            *self._doubts(table, known, split_of(tokens)),
            *_doubts_of_blanks(blank, unmeasured),
        ]
        for doubt in (*self.cautions, *doubts):
            warnings.warn(doubt, InputWarning, stacklevel=2)
        verdicts = likelier_levels(self._chances(table), self.levels)
        verdicts.loc[(known == 0) | unmeasured] = np.nan
        return verdicts.set_axis(table.index).reset_index(names="id")

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the two files into a folder that exists."""
        for name, write in self.files().items():
            write(Path(folder) / name)

    def files(self) -> dict[str, Callable[[Path], None]]:
        """By file name, the function that writes it."""
        record: dict[str, Any] = {
            "target": self.target,
            "levels": self.levels,
            "reading": self.reading,
            "cautions": self.cautions,
            "tokens": self.tokenizer.tokens,
            "blocks": {name: block.to_record() for name, block in self.blocks.items()},
            "classifier": self.name,
            "model": {name: array.tolist() for name, array in self.model._asdict().items()},
        }
        format = 2 if self.measures else 1
        if self.tokenizer.tokens == UTTERANCES:
            record, format = record | {"split": self.split}, 3
        if self.tokenizer.kind.codes or "shown_as_" in record["blocks"].get("ihmm", ()):
            format = 4
        write = partial(write_record, kind="classifier", content=record, format=format)
        return {TOKENIZER: self.tokenizer.save, CLASSIFIER: write}

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        """Read the classifier in a folder that `classify` wrote."""
        if not (path := Path(folder) / CLASSIFIER).is_file():
            raise InputError(
                f"{folder} holds no classifier. Give the folder that `narratives classify "
                f"{option('out')}` wrote.",
                parameter="out",
            )
        with reading_record(path, "classifier") as record:
            tokenizer = Tokenizer.load(path.with_name(TOKENIZER))
            if tokenizer.tokens != record["tokens"]:
                raise InputError(f"The files in {folder} are not from one run. Classify again.")
            low, high = map(str, record["levels"])
            arrays = {name: np.array(values) for name, values in record["model"].items()}
            loaded = cls(
                str(record["target"]),
                (low, high),
                {
                    name: block_class(name, tokenizer.tokens).from_record(kept)
                    for name, kept in record["blocks"].items()
                },
                MODELS[record["classifier"]](**arrays),
                tokenizer,
                {k: str(v) for k, v in record["reading"].items() if k in KEPT_READING},
                [*map(str, record["cautions"])],
                record.get("split"),
            )
            # Arrays that do not fit together fail here, as damage, and not in a later prediction.
            if not 0 <= loaded._chances(loaded._trial()).item() <= 1:
                raise ValueError("not a probability")
            return loaded

    def _trial(self) -> pd.DataFrame:
        """A table of one made-up narrative that reaches every block."""
        said = [w for b in self.blocks.values() for w in getattr(b, "vocabulary_", [])[-1:]]
        vector = np.zeros(getattr(self.blocks.get("ihmm"), "n_dimensions", 0))
        runs = [[Said(" ".join(said), "", "", "", vector)]]
        trial = pd.DataFrame({"tokens": [said], UTTERANCES: [runs], CODES: [said]})
        trial = trial.assign(n_words=0, n_utterances=0, speaker="")
        return with_measures(trial, pd.DataFrame(np.nan, trial.index, self.measures))

    def _count(self, table: pd.DataFrame, *lists: str) -> np.ndarray:
        """Each narrative's terms that are in these lists of the blocks; all, if there are none."""
        words = {w for b in self.blocks.values() for name in lists for w in getattr(b, name, ())}
        return np.array([sum(t in words or not words for t in own) for own in table["tokens"]])

    def _chances(self, table: pd.DataFrame) -> np.ndarray:
        return self.model.predict(side_by_side(b.transform(table) for b in self.blocks.values()))

    def _doubts(self, table: pd.DataFrame, known: np.ndarray, split: str | None) -> list[str]:
        kind, doubts = "words" if self.split else self.tokenizer.tokens, []
        if split not in (None, self.split):
            doubts.append(
                f"These narratives were cut by {split}, and the classifier's by {self.split}, so "
                "its scores may not hold for them. Give transcripts of the same kind."
            )
        pasted = ", apart from any text of an earlier narrative" * (self.tokenizer.pasted == "once")
        if len(lost := table.index[known == 0]):
            doubts.append(
                f"{len(lost):,} of {len(table):,} narratives get no prediction, since they have no "
                f"{kind} that the classifier knows{pasted}: {some(lost)}."
            )
        familiar, said = self._count(table, "vocabulary_", "familiar_"), self._count(table)
        if (unknown := 1 - familiar.sum() / max(said.sum(), 1)) > _MOST_UNKNOWN and known.any():
            doubts.append(
                f"{unknown:.0%} of the {kind} said are new to the classifier. These narratives "
                "are unlike those it was trained on, so its scores do not hold for them."
            )
        speakers = getattr(self.blocks.get("speaker"), "speakers_", None)
        if speakers and (n_new := (~table["speaker"].isin(speakers)).sum()):
            doubts.append(f"The classifier goes by the speaker, new in {n_new:,} narratives.")
        if isinstance(block := self.blocks.get("ihmm"), CodeFeatures):
            doubts += block.doubts(table)
        block = self.blocks.get(MEASURES)
        if isinstance(block, MeasureFeatures) and (far := block.far_off(table)):
            doubts.append(
                f"These measures lie far from those of training: {some(far)}. If they are in "
                "another unit, or hold codes for missing values, the predictions are wrong."
            )
        return doubts


def _doubts_of_blanks(blank: pd.DataFrame, unmeasured: np.ndarray) -> list[str]:
    effects = {
        "get no prediction, since they have no measures": unmeasured,
        "lack measures, which are taken as the medians of training": blank.any(axis=1)
        & ~unmeasured,
    }
    return [
        f"{rows.sum():,} of {len(blank):,} narratives {effect}: {some(blank.index[rows])}."
        for effect, rows in effects.items()
        if rows.any()
    ]


def likelier_levels(chances: np.ndarray, levels: tuple[str, str]) -> pd.DataFrame:
    """From the high class's probabilities to the columns that `predict` gives."""
    return pd.DataFrame(
        {
            "level": np.where(chances > 0.5, levels[1], levels[0]),
            "probability": np.maximum(chances, 1 - chances),
            "probability_high": chances,
        }
    )
