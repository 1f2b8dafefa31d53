"""The feature sets by name. Each is one or several blocks, joined with a plus."""

from collections.abc import Iterable, Sequence
from typing import Any
from zlib import crc32

import numpy as np
from scipy import sparse
from sklearn.pipeline import FeatureUnion

from narratives.classify.baselines import LengthFeatures, SpeakerFeatures
from narratives.classify.codes import CodeFeatures
from narratives.classify.features import UTTERANCES, Features
from narratives.classify.finite import FiniteFeatures
from narratives.classify.infinite import PatternFeatures
from narratives.classify.measures import MEASURES, MeasureFeatures
from narratives.classify.utterances import UtteranceFeatures
from narratives.classify.words import TermFeatures, TopicFeatures
from narratives.errors import OptionError
from narratives.messages import option
from narratives.options import FitOptions
from narratives.tokens.cells import Rows
from narratives.tokens.kinds import KINDS

SETS = ("tfidf", "lda", "hmm", "ihmm", "tfidf+ihmm", "tfidf+lda+ihmm", "length", "speaker")
BASELINES = ("length", "speaker")
EVERY_SET = (*SETS, MEASURES, *(f"{name}+{MEASURES}" for name in SETS))
_USUALLY_BESIDE_MEASURES = ("tfidf", "tfidf+ihmm")
BLOCKS: dict[str, type[Features]] = {  # the slowest first
    "ihmm": PatternFeatures,
    "hmm": FiniteFeatures,
    "lda": TopicFeatures,
    "tfidf": TermFeatures,
    "length": LengthFeatures,
    "speaker": SpeakerFeatures,
    MEASURES: MeasureFeatures,
}
_PATTERNS: dict[str, type[Features]] = {UTTERANCES: UtteranceFeatures, Rows.name: CodeFeatures}


def feature_set(
    name: str,
    *,
    tokens: str = "concepts",
    options: FitOptions | None = None,
    random_state: int | None = None,
) -> FeatureUnion:
    """An unfitted scikit-learn transformer for a set such as "tfidf+ihmm".

    It takes lists of tokens, or a `narrative_table`. `tokens` and `options` are for the patterns.
    Those of utterances need the table.

    Examples:
        >>> said = [["pink", "plaque"], ["pink", "papule"], ["scaly", "plaque"]]
        >>> feature_set("tfidf").fit(said).get_feature_names_out().tolist()
        ['tfidf__pink', 'tfidf__plaque']
    """
    _pick_sets([name])
    pick([tokens], [*KINDS], "tokens")
    return FeatureUnion([(b, new_block(b, tokens, options, random_state)) for b in name.split("+")])


def chosen_sets(given: str | Sequence[str] | None, *, measured: bool) -> list[str]:
    """The sets to compare. Measures that no set names are tried alone and beside the others."""
    sets = list(SETS) if given is None else _pick_sets(given)
    named = MEASURES in blocks_of(sets)
    if named and not measured:
        raise OptionError("features", f"has {MEASURES}. Give their table with {option('with_')}.")
    if measured and not named:
        beside = _USUALLY_BESIDE_MEASURES if given is None else sets
        sets += [MEASURES, *(f"{name}+{MEASURES}" for name in beside if name not in BASELINES)]
    return sets


def fullest(sets: Iterable[str]) -> str:
    """The set that is ranked: one with measures, with the most blocks, and with patterns."""
    return max(sets, key=lambda s: (MEASURES in s, s.count("+"), "ihmm" in s, s not in BASELINES))


def block_class(name: str, tokens: str) -> type[Features]:
    """What makes a block from this kind of token."""
    return _PATTERNS.get(tokens, BLOCKS[name]) if name == "ihmm" else BLOCKS[name]


def new_block(name: str, tokens: str, options: FitOptions | None, seed: int | None) -> Features:
    """An unfitted block, given those of the arguments that it takes."""
    block = block_class(name, tokens)()
    offered = {"tokens": tokens, "options": options, "random_state": seed}
    return block.set_params(**{k: v for k, v in offered.items() if k in block.get_params()})


def blocks_of(sets: Iterable[str]) -> list[str]:
    """The blocks that the sets need."""
    needed = {block for name in sets for block in name.split("+")}
    return [block for block in BLOCKS if block in needed]


def side_by_side(matrices: Iterable[Any]) -> sparse.csr_matrix:
    """The columns of several blocks, dense or sparse."""
    return sparse.hstack([sparse.csr_matrix(matrix) for matrix in matrices], "csr")


def pick(
    given: str | Sequence[str], known: Sequence[str], parameter: str, offered: str = ""
) -> list[str]:
    """The names in a list, or in a text with commas, in the order of `known`."""
    listed = given if isinstance(given, str) else ",".join(map(str, given))
    names = [name.strip() for name in listed.split(",") if name.strip()]
    if wrong := [name for name in names or [listed] if name not in known]:
        raise OptionError(
            parameter, f"has {wrong[0]!r}. Choose from {offered or ', '.join(known)}."
        )
    return [name for name in known if name in names]


def _pick_sets(given: str | Sequence[str]) -> list[str]:
    offered = f"{', '.join(SETS)}, and {MEASURES}: alone, or last as in tfidf+{MEASURES}"
    return pick(given, EVERY_SET, "features", offered)


def seed_for(seed: int, step: str, fold: int = -1) -> int:
    """A step's own seed, so that no result depends on what else was asked for."""
    return int(np.random.default_rng([seed, crc32(step.encode()), fold + 1]).integers(2**31))
