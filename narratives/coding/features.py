"""What is known of a row before any code is: its words, its form and its surroundings."""

import re
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from narratives.coding.layout import Layout

_WORD = re.compile(r"\w+(?:['\u2019]\w+)*|[?!:\u061f\uff1f]")
_MOST_WORDS, _MOST_LETTERS = 400, 200  # that are read of one row, and of one word
_PLACES = 5  # overlapping stretches of a narrative


def views(layout: Layout) -> list[sparse.csr_array]:
    """Two descriptions as (row, feature): of the row itself, and of the rows on either side."""
    rows = [_WORD.findall(text.casefold())[:_MOST_WORDS] for text in layout.texts]
    vocabulary: dict[str, int] = {}
    columns = [vocabulary.setdefault(word, len(vocabulary)) for row in rows for word in row]
    sizes = np.array([len(row) for row in rows])
    counts = sparse.csr_array(
        (np.ones(len(columns)), (np.repeat(np.arange(len(rows)), sizes), columns)),
        (len(rows), len(vocabulary) + 1),
    )
    words = _weighted(counts)
    spelling = _weighted(counts @ _counted([*map(_pieces, vocabulary), []]))
    pairs = _weighted(_counted([list(map(" ".join, pairwise(row))) for row in rows]))
    form = normalize(_counted([_form(row) for row in rows]))
    echoes = [words.multiply(_beside(words, layout, step)).sum(axis=1) for step in (-1, 1)]
    amounts = np.hstack([_bumps(np.log1p(sizes) / 5, 7), *(_bumps(2 * e, 3) / 2 for e in echoes)])
    # A lone narrator's name is left out: it would carry one person's habits into the inferred rows.
    named = zip(layout.speakers, layout.in_dialogue, strict=True)
    speakers = _counted([[name.casefold()] * bool(talks) for name, talks in named])
    itself = [0.7 * words, 0.7 * pairs, 0.7 * spelling, 0.6 * form, 0.5 * amounts, speakers]
    brief = _joined([0.6 * words, 0.4 * form, 0.4 * amounts[:, :7]])
    return [_joined(itself), _joined([_beside(brief, layout, step) for step in (-1, 1)])]


def settings(layout: Layout) -> np.ndarray:
    """As (row, feature): a constant, the row's place, and its speaker's part in a dialogue."""
    first, last = layout.positions == 0, ~layout.neighbours(1)[1]
    letters = np.array([len(text) for text in layout.texts]) + 1.0
    voices, talks = layout.voices, layout.in_dialogue
    opener = voices == voices[first][layout.owners]
    share = np.bincount(voices, letters)[voices] / layout.sums(letters)[layout.owners]
    columns = [np.full(len(first), 3.0), first, last, talks * (opener - 0.5), talks * (share - 0.5)]
    return np.column_stack([*columns, _bumps(layout.places, _PLACES)])


def _pieces(word: str) -> list[str]:
    padded = f" {word[:_MOST_LETTERS]} "
    return [padded[i : i + n] for n in (2, 3, 4, 5) for i in range(len(padded) - n + 1)]


def _form(words: list[str]) -> list[str]:
    """How the row opens and ends, and the marks that it holds."""
    marks = [f"has {word}" for word in dict.fromkeys(words) if not word[0].isalnum()]
    numbers = ["a number"] * any(word[0].isdigit() for word in words)
    ends = [f"opens {words[:1]}", f"opens with {words[:2]}", f"ends {words[-1:]}"]
    return [*ends, *marks, *numbers]


def _counted(rows: list[list[str]]) -> sparse.csr_array:
    hasher = FeatureHasher(2**22, input_type="string", alternate_sign=False)
    counts = hasher.transform(rows)
    used, columns = np.unique(counts.indices, return_inverse=True)
    return sparse.csr_array((counts.data, columns, counts.indptr), (len(rows), len(used) + 1))


def _weighted(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(counts))


def _bumps(values: np.ndarray, n: int) -> np.ndarray:
    """Each value from 0 to 1 shared between the two nearest of `n` knots, as (value, knot)."""
    return np.maximum(1 - np.abs(np.clip(values, 0, 1)[:, None] * (n - 1) - np.arange(n)), 0)


def _beside(features: sparse.csr_array, layout: Layout, step: int) -> sparse.csr_array:
    rows, inside = layout.neighbours(step)
    return sparse.diags_array(inside.astype(float)) @ features[rows]


def _joined(blocks: list[sparse.csr_array | np.ndarray]) -> sparse.csr_array:
    return sparse.hstack([sparse.csr_array(block) for block in blocks], "csr")
