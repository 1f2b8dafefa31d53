"""What the feature transformers share: their input, and a fitted state of plain values."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from narratives.data.corpus import Corpus
from narratives.errors import InputError, OptionError
from narratives.messages import option
from narratives.tokens.cells import CODE
from narratives.tokens.kind import in_sequences
from narratives.tokens.pasted import GAP
from narratives.tokens.utterances.bags import Said
from narratives.tokens.utterances.kind import Utterances

Narratives: TypeAlias = pd.DataFrame | Sequence[Sequence[str]]
UTTERANCES = Utterances.name  # also the column that holds them
CODES = "codes"  # the column with the codes of a narrative's rows; "" breaks the sequence
_MEASURE = "measure "  # before a measure's name, which could be that of another column


def narrative_table(
    corpus: Corpus,
    tokens: pd.DataFrame,
    measures: pd.DataFrame | None = None,
    *,
    embed: str | None = None,
) -> pd.DataFrame:
    """The transformers' input: one row a narrative, with its `tokens`, `n_words` and `speaker`.

    `tokens` is from `Tokenizer.tokenize`. `measures` are further columns of numbers, indexed by
    id. A column `group` may be added, to say which narratives are of one case.

    If the tokens are utterances, the column `tokens` has all their words, and `utterances` and
    `n_utterances` are added. `embed` names the model whose embeddings the patterns are to use.

    Examples:
        >>> from narratives.readers import read_corpus
        >>> from narratives.tokens import Tokenizer
        >>> corpus = read_corpus(pd.DataFrame({"id": ["a"], "text": ["A pink plaque."]}))
        >>> narrative_table(corpus, Tokenizer("words").tokenize(corpus)).loc["a", "tokens"]
        ['pink', 'plaque']
    """
    ids, spoken = corpus.narratives.index, "split" in tokens
    if embed is not None and not spoken:
        raise OptionError("embed", f"needs {option('tokens', UTTERANCES)}.")
    terms = Utterances.terms(tokens[["id", "token"]]) if spoken or CODE in tokens else tokens
    if CODE in tokens and terms.empty:  # Without text, the codes stand in for the words.
        terms = tokens.assign(token=tokens[CODE])[tokens[CODE] != ""]
    table = pd.DataFrame(
        {
            "tokens": pd.Series(
                in_sequences(terms["token"].tolist(), terms[["id"]], ids), ids, dtype=object
            ),
            "n_words": texts_of(corpus).map(lambda text: len(text.split())),
            "speaker": corpus.narratives["speaker"],
        }
    )
    if CODE in tokens:
        coded: dict[str, list[str]] = {narrative: [] for narrative in ids}
        gaps = tokens.get(GAP, np.zeros(len(tokens), bool))
        for narrative, code, gap in zip(tokens["id"], tokens[CODE], gaps, strict=True):
            coded[narrative] += [""] * bool(gap) + [code]
        table[CODES] = pd.Series(list(coded.values()), ids, dtype=object)
        table["n_utterances"] = table[CODES].map(len)
    if spoken:
        runs: dict[str, list[list[Said]]] = {narrative: [] for narrative in ids}
        for run in filter(None, Utterances(embed=embed).sequences(tokens, corpus)):
            runs[run[0].narrative].append(run)
        table[UTTERANCES] = pd.Series(list(runs.values()), ids, dtype=object)
        table["n_utterances"] = [sum(map(len, own)) for own in runs.values()]
    return table if measures is None else with_measures(table, measures)


def split_of(tokens: pd.DataFrame) -> str | None:
    """How a tokenizer's table of utterances was cut; None for other tokens."""
    return next(iter(tokens.get("split", ())), None)


def with_measures(table: pd.DataFrame, measures: pd.DataFrame) -> pd.DataFrame:
    """The table with these columns added, where `measures_in` finds them."""
    if not (measures.index.is_unique and table.index.isin(measures.index).any()):
        raise InputError("The measures need one row a narrative, indexed by its id as text.")
    return table.join(measures.astype(float).add_prefix(_MEASURE))


def measures_in(narratives: Narratives) -> pd.DataFrame:
    """The measures under their own names; no columns if there are none."""
    if not isinstance(narratives, pd.DataFrame):
        return pd.DataFrame()
    names = {c: c.removeprefix(_MEASURE) for c in map(str, narratives) if c.startswith(_MEASURE)}
    return narratives[list(names)].rename(columns=names)


def texts_of(corpus: Corpus) -> pd.Series:
    """What was said in each narrative, by id."""
    texts = corpus.segments.groupby("id", sort=False)["text"].agg(" ".join)
    return texts.reindex(corpus.narratives.index, fill_value="")


def sequences_in(narratives: Narratives) -> list[list[str]]:
    """The tokens of each narrative."""
    rows = list(narratives["tokens"] if isinstance(narratives, pd.DataFrame) else narratives)
    if any(isinstance(row, str) for row in rows):
        raise InputError(
            "Features are made from lists of tokens, not from texts. Split the texts, or pass "
            "narrative_table(corpus, tokenizer.tokenize(corpus))."
        )
    return [list(row) for row in rows]


def has_utterances(narratives: Narratives) -> bool:
    return isinstance(narratives, pd.DataFrame) and UTTERANCES in narratives


def utterances_in(narratives: Any) -> list[list[list[Said]]]:
    """Each narrative's utterances: one run of them, or several where pasted text was left out."""
    if not has_utterances(narratives):
        raise InputError(
            "Patterns of utterances need narrative_table(corpus, tokenizer.tokenize(corpus)), "
            f"with the tokenizer Tokenizer({UTTERANCES!r})."
        )
    return list(narratives[UTTERANCES])


def groups_in(narratives: Narratives) -> np.ndarray:
    """Each narrative's group, numbered from 0. Without a column `group`, each is alone."""
    if isinstance(narratives, pd.DataFrame) and "group" in narratives:
        return pd.factorize(narratives["group"], use_na_sentinel=False)[0]
    return np.arange(len(narratives))


def recurring_tokens(sequences: list[list[str]], groups: Iterable[Hashable]) -> list[str]:
    """The tokens of more than one group, or all if there are none such.

    A token of one group can only give away the case, which new narratives do not share.
    """
    said = {(g, token) for g, tokens in zip(groups, sequences, strict=True) for token in tokens}
    counts = Counter(token for _, token in said)
    return sorted([token for token, count in counts.items() if count > 1] or counts)


class Features(TransformerMixin, BaseEstimator):
    """One kind of feature. The attributes in `_arrays` and `_texts` are all that a fit leaves.

    They are saved as they are, so that a file does not depend on scikit-learn's version.
    """

    _arrays: ClassVar[tuple[str, ...]] = ()
    _texts: ClassVar[tuple[str, ...]] = ()

    def describe(self) -> list[tuple[str, str]]:
        """The kind and the readable name of each column."""
        raise NotImplementedError

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array([name for _, name in self.describe()], dtype=object)

    def to_record(self) -> dict[str, Any]:
        """The fitted state as JSON values."""
        arrays = {name: getattr(self, name).tolist() for name in self._arrays}
        return arrays | {name: getattr(self, name) for name in self._texts}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """A transformer that transforms as the one that gave `record` did."""
        features = cls()
        for name in cls._arrays:
            setattr(features, name, np.array(record[name], float))
        for name in cls._texts:
            setattr(features, name, [*map(str, record[name])])
        return features
