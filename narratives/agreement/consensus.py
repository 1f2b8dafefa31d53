"""Lexical consensus: how alike the narratives of one case are in their terms."""

import warnings

import numpy as np
import pandas as pd
from scipy import sparse

from narratives.agreement.cases import known_cases
from narratives.agreement.terms import check_tokens, count_terms
from narratives.errors import InputError, InputWarning
from narratives.messages import option, some
from narratives.topics.matrices import Array, Matrix, divide


def lexical_consensus(
    tokens: pd.DataFrame,
    narratives: pd.DataFrame,
    *,
    per_vocabulary: bool = False,
    between_speakers: bool = False,
) -> pd.DataFrame:
    """Each case's mean cosine between its narratives' term counts, over all pairs.

    Args:
        tokens: `id` and `token`, as from `Tokenizer.tokenize`.
        narratives: `case`, and perhaps `speaker`, indexed by id, as `Corpus.narratives` is.
        per_vocabulary: Divide by the number of distinct terms in the case, as Guo (2017) does.
            Identical narratives then score below 1.
        between_speakers: Leave out the pairs of narratives that have the same speaker.

    Returns:
        One row a case, in order of appearance: `case`; `narratives`; `consensus`, NaN without a
        pair; `empty`, the narratives without tokens, which are in no pair; `pairs`; and
        `vocabulary`, the number of distinct terms.

    Examples:
        >>> tokens = pd.DataFrame({"id": [*"aabb"], "token": ["pink", "scale", "pink", "crust"]})
        >>> narratives = pd.DataFrame({"case": "img1"}, index=["a", "b"])
        >>> lexical_consensus(tokens, narratives)["consensus"].tolist()
        [0.5]
    """
    cases = known_cases(narratives)
    check_tokens(tokens, narratives)
    codes, names = pd.factorize(cases)
    counts = count_terms(tokens, cases.index).counts
    lengths = np.sqrt(counts.power(2).sum(axis=1))
    vectors = sparse.diags_array(divide(np.ones(len(lengths)), lengths)) @ counts
    cosines, pairs = _pair_sums(vectors, codes)

    voices = _voices(narratives.loc[cases.index], between_speakers)
    voice_cases = pd.Series(codes).groupby(voices).first()
    own_cosines, own_pairs = (np.bincount(voice_cases, s) for s in _pair_sums(vectors, voices))
    if between_speakers:
        cosines, pairs = cosines - own_cosines, pairs - own_pairs
    elif own_pairs.any():
        warnings.warn(
            f"In {np.count_nonzero(own_pairs):,} of {len(names):,} cases a speaker has several "
            "narratives, and agreeing with oneself counts towards the consensus. Leave those "
            f"pairs out with {option('between_speakers', True)}.",
            InputWarning,
            stacklevel=2,
        )
    if not lengths.all():
        empty = cases.index[lengths == 0]
        warnings.warn(
            f"Narratives without tokens ({len(empty):,} of {len(cases):,}) are left out of the "
            f"consensus: {some(map(str, empty))}.",
            InputWarning,
            stacklevel=2,
        )
    vocabulary = (_summed(counts, codes) > 0).sum(axis=1)
    # Rounding would otherwise leave narratives with no term in common a little off zero.
    consensus = np.where(pairs > 0, divide(cosines, pairs), np.nan).round(12).clip(0, 1) + 0.0
    return pd.DataFrame(
        {
            "case": names,
            "narratives": np.bincount(codes),
            "consensus": consensus / np.maximum(vocabulary, 1) if per_vocabulary else consensus,
            "empty": np.bincount(codes, lengths == 0).astype(int),
            "pairs": pairs.astype(int),
            "vocabulary": vocabulary,
        }
    )


def _summed(rows: Matrix, groups: Array) -> Matrix:
    members = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    return members @ rows


def _pair_sums(vectors: Matrix, groups: Array) -> tuple[Array, Array]:
    """Each group's summed cosines and number of pairs, for rows of length 1 or 0.

    For n unit vectors the sum over pairs is (|their sum|^2 - n) / 2, so no pair is ever formed.
    """
    sizes = np.bincount(groups, vectors.sum(axis=1) > 0)
    return (_summed(vectors, groups).power(2).sum(axis=1) - sizes) / 2, sizes * (sizes - 1) / 2


def _voices(narratives: pd.DataFrame, needed: bool) -> Array:
    """A number for each speaker within each case. A narrative without a speaker has its own."""
    speakers = narratives.get("speaker", pd.Series("", narratives.index))
    unknown = (speakers.isna() | (speakers == "")).to_numpy()
    if needed and unknown.any():
        raise InputError(
            f"{option('between_speakers', True)} needs every narrative's speaker, and "
            f"{unknown.sum():,} have none. Name their column with {option('speaker_column')}.",
            parameter="between_speakers",
        )
    alone = np.where(unknown, np.arange(len(unknown)), -1)
    keys = [narratives["case"].to_numpy(), speakers.astype(str).to_numpy(), alone]
    return narratives.groupby(keys, dropna=False).ngroup().to_numpy()
