"""What a classification takes from an earlier fit: its tokens, its priors and its patterns."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ihmm.priors import Priors
from narratives.classify.codes import CodeFeatures
from narratives.classify.features import UTTERANCES, split_of
from narratives.classify.infinite import PatternFeatures
from narratives.classify.states import PathFeatures
from narratives.classify.utterances import UtteranceFeatures
from narratives.errors import InputError
from narratives.messages import option
from narratives.options import FoldOptions, TokenOptions
from narratives.options.tokens import Default
from narratives.patterns.regrouping import is_unchanged
from narratives.patterns.results import Results
from narratives.tokens import Tokenizer
from narratives.tokens.languages import code_of
from narratives.tokens.stop_list import read_stop_words


def choose_tokenizer(
    given: TokenOptions | None, of_codes: Tokenizer | None, earlier: Results | None
) -> Tokenizer:
    """That of the earlier fit, if there is one. Options may then not ask for another."""
    if earlier is None:
        return of_codes or Tokenizer.from_options(given or TokenOptions())
    if of_codes and of_codes.tokens != earlier.tokenizer.tokens:
        raise _refusal(
            f"has its own tokens: {earlier.tokenizer.tokens}. Leave out {option('states')} and "
            f"{option('token_column')}."
        )
    if of_codes:
        return of_codes
    if given is not None:
        _check_tokens(given, earlier.tokenizer)
        _check_settings(given, earlier)
    return earlier.tokenizer


def with_priors_of(study: Results, settings: FoldOptions) -> FoldOptions:
    """So that the folds' patterns are of the same kind as those of the earlier fit."""
    if study.model is None:
        return settings
    priors = {name: getattr(study.model, name) for name in Priors._fields}
    given = [name for name in priors if getattr(settings, name) is not None]
    if given or settings.detail not in (None, study.detail):
        raise _refusal(f"has its own priors. Leave out {option([*given, 'detail'][0])}.")
    taken: dict[str, Any] = {"detail": study.detail, **priors}
    return replace(settings, **taken)


def patterns_of(study: Results, table: pd.DataFrame, split: str | None) -> PathFeatures:
    """The fit's patterns, if they suit the narratives in `table`, which were cut by `split`."""
    if study.model is None:
        return CodeFeatures.of_study(study)
    remedy = "Give a fit of the same narratives."
    known = set(study.tokenizer.kind.terms(study.original.tokens[["id", "token"]])["token"])
    if (share := table["tokens"].explode().dropna().isin(known).mean()) < 0.5:
        terms = "words" if split else "tokens"
        raise _refusal(f"knows only {share:.0%} of these narratives' {terms}. {remedy}")
    if study.tokenizer.tokens != UTTERANCES:
        block = PatternFeatures.of(study.model, study.names)
    elif split != (fitted := split_of(study.tokens)):
        raise _refusal(f"was cut by {fitted}, and these narratives by {split}. {remedy}")
    else:
        block = UtteranceFeatures.of_study(study)
    block.shown_as_ = None if is_unchanged(study.shown_as) else study.shown_as
    return block


def _check_tokens(given: TokenOptions, ours: Tokenizer) -> None:
    lexicons = [given.lexicon] if isinstance(given.lexicon, str | Path) else list(given.lexicon)
    names = tuple(Path(lexicon).absolute().name for lexicon in lexicons)
    other_kind = _asked(given.tokens) not in (None, ours.tokens)
    if other_kind or names not in (TokenOptions.lexicon, ours.lexicon):
        raise _refusal(
            f"has its own tokens: {', '.join([ours.tokens, *ours.lexicon])}. Leave out "
            f"{option('tokens')} and {option('lexicon')}."
        )


def _check_settings(given: TokenOptions, study: Results) -> None:
    kind = study.tokenizer.kind
    pairs = {
        "split": (given.split, split_of(study.tokens)),
        "embed": (given.embed, getattr(kind, "embed", None)),
        "pasted": (_asked(given.pasted), study.tokenizer.pasted),
        "language": (code_of(given.language), kind.language or "en"),
    }
    for name, (asked, used) in pairs.items():
        if asked is not None and str(asked) != used:
            how = f"with {option(name, used)}" if used else f"without {option(name)}"
            raise _refusal(
                f"was made {how}. Leave out {option(name, asked)}, or fit again with it."
            )
    if not read_stop_words(given.stop_words) <= getattr(kind, "stop_words", frozenset()):
        raise _refusal(
            f"was made without those stop words. Leave out {option('stop_words')}, or fit again "
            "with it."
        )


def _asked(value: str) -> str | None:
    return None if isinstance(value, Default) else value


def _refusal(problem: str) -> InputError:
    return InputError(f"The fit of {option('patterns')} {problem}", parameter="patterns")
