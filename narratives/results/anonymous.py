"""Results without passages, ids or speakers' names, for the ordinary writers to take.

Tables are built from lists of what may stay, so a column that is added later is left out.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from narratives.comparison.outcome import Comparison
from narratives.data.corpus import Corpus
from narratives.data.labels import label_values
from narratives.data.provenance import SIMULATED, SOURCE, is_simulated
from narratives.errors import OptionError
from narratives.patterns.results import Edit, Results
from narratives.results.aliases import Aliases
from narratives.tokens.cells import CODE
from narratives.tokens.offsets import OFFSETS
from narratives.tokens.pasted import GAP

TOKEN_COLUMNS = ["id", "position", "pattern", "probability", "support", "unit", "unit_source"]
TOKEN_COLUMNS += [CODE, "source", "split", GAP]
_BLANKS = {"text": "", "concept": "", "negated": False, "start": np.nan, "end": np.nan}
_OTHER = "(other)"
_MOST_VALUES = 20  # of a label of text; with more it may be free text
_FEWEST_NARRATIVES, _LONGEST_UNIT = 5, 40  # of an annotated unit, which may be a remark

Renaming = Mapping[str, str]


def anonymous(
    results: Results, comparisons: Iterable[Comparison], keep_labels: Sequence[str] = ()
) -> tuple[Results, list[Comparison]]:
    """The same numbers. Of the labels, just those that were compared or are named here stay."""
    aliases, comparisons = Aliases(results.corpus), list(comparisons)
    labels, renamings = _labels(results.corpus, comparisons, keep_labels, aliases)
    corpus = _corpus(results.corpus, labels, aliases)
    hidden = _results(results, corpus, aliases)
    return hidden, [
        _comparison(each, aliases, renamings.get(each.groups.column, {})).named(hidden.names)
        for each in comparisons
    ]


def _labels(
    corpus: Corpus, comparisons: list[Comparison], keep: Sequence[str], aliases: Aliases
) -> tuple[dict[str, pd.Series], dict[str, Renaming]]:
    """The labels that stay, and for those of text what stands for each value."""
    compared = {comparison.groups.column: comparison.groups for comparison in comparisons}
    asked = [str(label_values(corpus.narratives, name, "keep_labels").name) for name in keep]
    labels = {}
    renamings: dict[str, Renaming] = {}
    for column in dict.fromkeys([*compared, *asked]):
        values = label_values(corpus.narratives, column)
        if not pd.api.types.is_numeric_dtype(values):
            texts = values.dropna().astype(str)
            whole = column in asked and column not in ("speaker", "case")
            if whole and texts.nunique() > _MOST_VALUES:
                raise OptionError(
                    "keep_labels",
                    f"names {column!r}, which has {texts.nunique():,} different texts, and may "
                    f"identify someone. A label of text can stay if it has {_MOST_VALUES} at most.",
                )
            renaming = renamings[column] = aliases.of_label(texts)
            shown = texts.isin(compared[column].cuts) if column not in asked else texts.notna()
            values = texts.map(renaming).where(shown, _OTHER).reindex(values.index)
        labels[column] = values
    return labels, renamings


def _corpus(corpus: Corpus, labels: dict[str, pd.Series], aliases: Aliases) -> Corpus:
    old, segments = corpus.narratives, corpus.segments
    roles = {
        "case": old["case"].map(aliases.cases),
        "speaker": old["speaker"].map(aliases.speakers),
    }
    narratives = pd.DataFrame(roles | labels | roles)
    if is_simulated(corpus):
        narratives[SOURCE] = SIMULATED
    narratives.index = old.index.map(aliases.ids)
    said = segments[["ends_sentence"]].assign(
        id=segments["id"].map(aliases.ids),
        speaker=segments["speaker"].map(aliases.speakers),
        unit="",
        **_BLANKS,
    )
    # The methods paragraph says how many concepts came with the input.
    return Corpus(narratives, said.assign(concept=np.where(segments["concept"] != "", "given", "")))


def _results(results: Results, corpus: Corpus, aliases: Aliases) -> Results:
    names, edit, styles = _names(results, aliases), results.edit, results.found_styles
    tokens = results.tokens.filter(TOKEN_COLUMNS).assign(
        id=results.tokens["id"].map(aliases.ids),
        unit=_units(results.tokens, aliases),
        segment=results.tokens["segment"],
        token="",
        **_BLANKS | dict.fromkeys(OFFSETS, 0),
    )
    if CODE in tokens:
        tokens[CODE] = np.array([*names, ""], object)[tokens["pattern"]]
    tokenizer, coding = copy(results.tokenizer), results.coding
    if (embed := getattr(tokenizer.kind, "embed", None)) and not _is_public_name(embed):
        tokenizer.kind = replace(tokenizer.kind, embed=Path(embed).name)  # type: ignore[type-var]
    if coding:
        coding = replace(
            coding,
            kappas=coding.kappas.assign(code=coding.kappas["code"].map(aliases.scrubbed)),
            next_to_code=coding.next_to_code.iloc[:0],
            cautions=tuple(map(aliases.scrubbed, coding.cautions)),
        )
    if styles:
        styles = replace(styles, table=styles.table.assign(id=corpus.narratives.index))
    hidden = Results(
        results.model,  # for its settings and traces; it is never saved
        corpus,
        tokenizer,
        tokens,
        names,
        results.detail,
        results.software,
        learnt=results.learnt and {"evidence": results.learnt.get("evidence")},
        assignment=replace(results.assignment, emissions=np.empty((len(names), 0)), vocabulary=[]),
        coding=coding,
        edit=edit and Edit(_results(edit.before, corpus, aliases), edit.shown_as),
        found_styles=styles,
        anonymous=True,
    )
    # What rests on pasted text cannot be worked out again without the text.
    pasted = results.pasted_stretches
    bare = pasted._replace(stretches=pasted.stretches.iloc[:0], passages=pasted.passages.iloc[:0])
    vars(hidden)["pasted_stretches"] = bare
    if results.tokens["pattern"].min() >= 0:
        vars(hidden)["origins"] = hidden.origins.assign(pasted=results.origins["pasted"])
    return hidden


def _is_public_name(model: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", model)) and not Path(model).exists()


def _names(results: Results, aliases: Aliases) -> list[str]:
    """An automatic name is made of what was said, unless it is made of a lexicon's concepts."""
    listed = (
        results.tokenizer.tokens == "concepts" and results.corpus.segments["concept"].eq("").all()
    )
    quoting = results.original.names if results.assignment.origin == "model" and not listed else []
    names = [
        f"pattern {k}"
        if name in quoting or name.removesuffix(f" ({k})") in quoting
        else aliases.scrubbed(name)
        for k, name in enumerate(results.names)
    ]
    uses = Counter(names)
    return [f"{name} ({k})" if uses[name] > 1 else name for k, name in enumerate(names)]


def _units(tokens: pd.DataFrame, aliases: Aliases) -> pd.Series:
    annotated = tokens[tokens["unit_source"] == "annotation"]
    doubtful = [
        unit
        for unit, n in annotated.groupby("unit")["id"].nunique().items()
        if n < _FEWEST_NARRATIVES or len(unit) > _LONGEST_UNIT or aliases.scrubbed(unit) != unit
    ]
    return tokens["unit"].mask(tokens["unit"].isin(doubtful), _OTHER)


def _comparison(comparison: Comparison, aliases: Aliases, renaming: Renaming) -> Comparison:
    """`renaming` is of the groups, and empty if they are numbers."""
    groups = comparison.groups
    new = {name: renaming.get(name, name) for name in groups.names}
    columns = {
        f"{start}_{old}": f"{start}_{name}"
        for old, name in new.items()
        for start in ("share", "count_of")
        if comparison.kind == "several"
    }

    def renamed(table: pd.DataFrame) -> pd.DataFrame:
        sides = {side: table[side].map(new) for side in table.filter(["low_group", "high_group"])}
        return table.assign(**sides).rename(columns=columns)

    return replace(
        comparison,
        groups=replace(
            groups,
            levels=groups.levels.rename(aliases.ids),
            names=tuple(new.values()),
            cuts=tuple(new.values()) if renaming else groups.cuts,
            numbers=None if groups.numbers is None else groups.numbers.rename(aliases.ids),
        ),
        examples=comparison.examples.iloc[:0],
        **{
            name: renamed(getattr(comparison, name)) for name in ("table", "use", "motifs", "pairs")
        },
    )
