"""The rows to be coded: which narrative each is in, who says it, and what stands around it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

# What leads to a row: no move at all, or a move within one speaker's talk or to another's.
NO_MOVE, SAME_SPEAKER, NEW_SPEAKER = -1, 0, 1
_A_ROLE = 0.9  # A speaker in this share of the narratives is a role, such as "doctor".


@dataclass(frozen=True, eq=False)
class Layout:
    """Each array has an entry for a row, but `ids`, which has one for a narrative."""

    ids: np.ndarray
    owners: np.ndarray  # the narrative's number, which never falls
    texts: list[str]
    speakers: np.ndarray
    cases: np.ndarray
    codes: np.ndarray  # -1 where empty
    moves: np.ndarray

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Self:
        """From the table that `infer_codes` takes."""
        words = rows.reindex(columns=["id", "text", "speaker", "case"]).astype(object)
        ids, texts, speakers, cases = words.fillna("").astype(str).to_numpy(object).T
        opens = np.r_[True, ids[1:] != ids[:-1]]
        moves = np.where(np.r_[False, speakers[1:] != speakers[:-1]], NEW_SPEAKER, SAME_SPEAKER)
        moves[opens | np.asarray(rows.get("after_gap", False), bool)] = NO_MOVE
        codes = rows["code"].to_numpy(np.int64)
        return cls(ids[opens], opens.cumsum() - 1, texts.tolist(), speakers, cases, codes, moves)

    @cached_property
    def given(self) -> np.ndarray:
        return self.codes >= 0

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.bincount(self.owners)

    @cached_property
    def n_given(self) -> np.ndarray:
        """How many of each narrative's rows have a code."""
        return self.sums(self.given).astype(np.int64)

    @cached_property
    def positions(self) -> np.ndarray:
        return np.arange(len(self.owners)) - (self.lengths.cumsum() - self.lengths)[self.owners]

    @cached_property
    def places(self) -> np.ndarray:
        """How far through its narrative each row is, from 0 to 1."""
        return (self.positions + 0.5) / self.lengths[self.owners]

    @cached_property
    def voices(self) -> np.ndarray:
        """A number for each speaker in each narrative."""
        return pd.MultiIndex.from_arrays([self.owners, self.speakers]).factorize()[0]

    @cached_property
    def in_dialogue(self) -> np.ndarray:
        """Whether the row's narrative has several speakers."""
        firsts = np.unique(self.voices, return_index=True)[1]
        return (np.bincount(self.owners[firsts]) > 1)[self.owners]

    @cached_property
    def sources(self) -> dict[str, np.ndarray]:
        """Each narrative's case and speaker, or "". A dialogue's is the one who is in the most."""
        cases = self.cases[self.positions == 0]
        heard = pd.DataFrame({"owner": self.owners, "name": self.speakers}).drop_duplicates()
        heard["n"] = heard["name"].map(heard["name"].value_counts())
        heard = heard[(heard["name"] != "") & (heard["n"] <= _A_ROLE * len(self.ids))]
        usual = heard.sort_values("n", kind="stable").groupby("owner")["name"].last()
        speakers = usual.reindex(range(len(self.ids)), fill_value="").to_numpy(object)
        return {"case": cases, "speaker": speakers}

    def sums(self, values: np.ndarray) -> np.ndarray:
        """The rows' values, added up for each narrative."""
        return np.bincount(self.owners, values, len(self.ids))

    def neighbours(self, step: int) -> tuple[np.ndarray, np.ndarray]:
        """The row `step` rows on, and whether that is in the same narrative."""
        there = self.positions + step
        inside = (there >= 0) & (there < self.lengths[self.owners])
        return np.arange(len(there)) + step * inside, inside
