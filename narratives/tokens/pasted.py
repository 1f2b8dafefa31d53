"""Passages that several narratives have word for word, as when a writer pastes stock advice."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus
from narratives.tokens.offsets import OFFSETS, segment_texts
from narratives.tokens.speech import LETTERS

SHORTEST = 12  # words
GAP = "after_gap"  # A column of tokens: those before this one were left out, so no move leads here.
_WORD = re.compile(LETTERS)


class Pasted(NamedTuple):
    """What narratives have in common.

    Attributes:
        stretches: `id`, `char_start`, `char_end` and `words`, one row a stretch of such text.
        passages: The most widely shared part of each, as `passage`, `words` and `narratives`.
        share: Of all the words, those in the stretches.
    """

    stretches: pd.DataFrame
    passages: pd.DataFrame
    share: float

    def holds(self, tokens: pd.DataFrame) -> np.ndarray:
        """Whether at least half of each token lies in the stretches."""
        inside, spans = np.zeros(len(tokens), bool), tokens[OFFSETS].to_numpy()
        rows_of = tokens.groupby("id", sort=False).indices
        for narrative, own in self.stretches.groupby("id", sort=False):
            if (rows := rows_of.get(narrative)) is not None:
                edges = own[OFFSETS].to_numpy().ravel()
                before = np.cumsum(np.diff(edges, prepend=0) * (np.arange(len(edges)) % 2))
                covered = np.diff(np.interp(spans[rows], edges, before))[:, 0]
                inside[rows] = 2 * covered >= np.maximum(np.diff(spans[rows])[:, 0], 1)
        return inside


def find_pasted(corpus: Corpus, *, copies_only: bool = False) -> Pasted:
    """The stretches in which every run of `SHORTEST` words is in another narrative too.

    With `copies_only`, it must be in an earlier one.
    """
    texts = segment_texts(corpus.segments).groupby(corpus.segments["id"], sort=False).agg(" ".join)
    words = [_WORD.findall(text) for text in texts]
    lengths = np.array([len(own) for own in words], np.int64)
    owners = np.repeat(np.arange(len(words)), lengths)
    hashes = pd.util.hash_array(np.array([w.lower() for own in words for w in own], object))
    starts = np.flatnonzero(owners[SHORTEST - 1 :] == owners[: max(len(owners) - SHORTEST + 1, 0)])
    runs = np.zeros(len(starts), np.uint64)
    for step in range(SHORTEST):
        runs = runs * np.uint64(1_000_003) + hashes[starts + step]
    by_run = pd.Series(owners[starts]).groupby(runs)
    copies = by_run.transform("nunique").to_numpy()
    repeated = by_run.transform("min").to_numpy() < owners[starts] if copies_only else copies > 1

    stretches, passages, firsts = [], [], np.cumsum(lengths) - lengths
    for owner, own in pd.Series(np.flatnonzero(repeated)).groupby(owners[starts[repeated]]):
        text, found = texts.iloc[owner], own.to_numpy()
        spans = np.array([word.span() for word in _WORD.finditer(text)])
        for part in np.split(found, np.flatnonzero(np.diff(starts[found]) > SHORTEST) + 1):
            stretches.append((texts.index[owner], *_extent(starts[part] - firsts[owner], spans)))
            widest = part[copies[part] == copies[part].max()]
            core = widest[widest - widest[0] == np.arange(len(widest))]
            begin, end, size = _extent(starts[core] - firsts[owner], spans)
            passages.append((runs[core[0]], text[begin:end], size, copies[core[0]]))
    table = pd.DataFrame(stretches, columns=["id", *OFFSETS, "words"])
    listed = pd.DataFrame(passages, columns=["run", "passage", "words", "narratives"])
    listed = listed.sort_values(["narratives", "words"], ascending=False).drop_duplicates("run")
    share = float(table["words"].sum() / max(len(owners), 1))
    return Pasted(table, listed.drop(columns="run").reset_index(drop=True), share)


def _extent(runs: np.ndarray, spans: np.ndarray) -> tuple[int, int, int]:
    """The first and last character, and the number of words, of the runs that start at these."""
    last = runs[-1] + SHORTEST - 1
    return spans[runs[0], 0], spans[last, 1], last + 1 - runs[0]


def counted_once(tokens: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """The tokens less those in a copy of an earlier narrative's passage, with the gaps marked."""
    copied = pd.Series(find_pasted(corpus, copies_only=True).holds(tokens), tokens.index)
    return leaving_out(tokens, copied)


def leaving_out(tokens: pd.DataFrame, absent: pd.Series) -> pd.DataFrame:
    """The other tokens, numbered anew, with the gaps marked."""
    broken = absent.shift(fill_value=False) | tokens.get(GAP, False)
    kept = tokens.assign(**{GAP: broken})[~absent].reset_index(drop=True)
    kept["position"] = kept.groupby("id", sort=False).cumcount()
    kept[GAP] &= kept["position"] > 0
    return kept
