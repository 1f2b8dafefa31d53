"""The kind of token that is a whole utterance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.data.speakers import speakers_of
from narratives.errors import OptionError
from narratives.options import TokenOptions
from narratives.tokens.kind import ModelInput, TokenKind, in_sequences
from narratives.tokens.languages import code_of, find_language
from narratives.tokens.offsets import segment_texts
from narratives.tokens.table import token_table
from narratives.tokens.utterances.bags import Said, words_of
from narratives.tokens.utterances.design import design_for
from narratives.tokens.utterances.embedding import embed, load_model
from narratives.tokens.utterances.splitting import SPLITS, choose_split, utterances


@dataclass(frozen=True)
class Utterances(TokenKind):
    """Sentences, rows or stretches between pauses, with the name of a model to embed them."""

    name = "utterances"
    quotable = True
    split: str | None = None
    embed: str | None = None
    language: str | None = None

    def __post_init__(self) -> None:
        if self.split not in (None, *SPLITS):
            raise OptionError("split", f"is {self.split!r}. Choose {', '.join(SPLITS)}.")

    @classmethod
    def from_options(cls, options: TokenOptions) -> Self:
        if options.stop_words is not None:
            raise OptionError("stop_words", "does not go with utterances, where every word counts.")
        embed = None if options.embed is None else str(options.embed)
        kind = cls(options.split, embed, code_of(options.language))
        if kind.embed is not None:
            load_model(kind.embed)
        return kind

    def tokenize(self, corpus: Corpus) -> pd.DataFrame:
        segments = corpus.segments.assign(text=segment_texts(corpus.segments), concept="")
        split = choose_split(segments, self.split)
        found = list(utterances(segments, split, find_language(self.language)))
        return token_table(replace(corpus, segments=segments), found, {}).assign(split=split)

    def sequences(self, tokens: pd.DataFrame, corpus: Corpus) -> list[list[Any]]:
        texts, ids = tokens["token"].tolist(), tokens["id"]
        cases = ids.map(corpus.narratives["case"]).replace("", None).fillna("narrative " + ids)
        columns = [texts, ids.tolist(), cases.tolist(), speakers_of(tokens, corpus).tolist()]
        columns += [embed(self.embed, texts)] if self.embed and texts else []
        return in_sequences(map(Said, *columns), tokens, corpus.narratives.index)

    @classmethod
    def design(cls, sequences: Sequence[Sequence[Any]], detail: str) -> ModelInput:
        return design_for(sequences, detail)

    @classmethod
    def terms(cls, tokens: pd.DataFrame) -> pd.DataFrame:
        words = tokens.assign(token=[list(words_of(text)) for text in tokens["token"].tolist()])
        words = words.explode("token", ignore_index=True).dropna(subset="token")
        return words.assign(position=words.groupby("id", sort=False).cumcount())

    @property
    def method(self) -> str:
        embedded = f", and as its embedding by {self.embed}, less the directions of the cases"
        return (
            "each taken as a bag of its words, function words included, in which a word counted "
            "less if it kept to few cases or to a speaker" + embedded * bool(self.embed)
        )

    @property
    def format(self) -> int:
        return 2

    def to_record(self) -> dict[str, Any]:
        return {"split": self.split, "embed": self.embed, "language": self.language}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(record["split"], record["embed"], record["language"])
