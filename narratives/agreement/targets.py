"""Top-N relatedness: how near a narrative comes to its case's target, such as the diagnosis."""

import warnings
from collections.abc import Sequence

import pandas as pd

from narratives.agreement.cases import known_cases
from narratives.agreement.relatedness import Relatedness
from narratives.agreement.terms import check_tokens
from narratives.data.labels import label_values
from narratives.errors import InputError, InputWarning, OptionError
from narratives.messages import option, some
from narratives.topics.validation import check_count

TOP = (1, 3, 5, 10)


def narrative_relatedness(
    tokens: pd.DataFrame,
    narratives: pd.DataFrame,
    target: str,
    relatedness: Relatedness,
    top: Sequence[int] = TOP,
) -> pd.DataFrame:
    """The mean of each narrative's N highest relatedness scores to its case's target.

    A concept counts once however often it is said, and not at all where it is negated. A
    narrative with fewer than N concepts gets the mean of those it has.

    Args:
        tokens: `id`, `token` and perhaps `negated`, as from `Tokenizer.tokenize`.
        narratives: `case` and the target column, indexed by id, as `Corpus.narratives` is.
        target: The column that names each case's target concept. One row a case is enough.
        relatedness: Where the scores come from.
        top: The values of N.

    Returns:
        One row for each narrative that has a case: `id`, `case`, `target`, `concepts` (how many
        count), and `top_1`, `top_3`, ... These are NaN without a concept or a known target.

    Examples:
        >>> tokens = pd.DataFrame({"id": ["a"], "token": ["BCC"]})
        >>> narratives = pd.DataFrame({"case": "img1", "truth": "basal cell carcinoma"}, ["a"])
        >>> found = narrative_relatedness(tokens, narratives, "truth", Relatedness(), top=[1])
        >>> found["top_1"].round(2).tolist()
        [1.0]
    """
    cases = known_cases(narratives)
    check_tokens(tokens, narratives)
    sizes = [check_count(n, "Each of top") for n in top]
    targets = _targets(label_values(narratives, target, "target"), cases, relatedness)
    said = affirmed_concepts(tokens[tokens["id"].isin(cases.index)], relatedness)
    counts = said["id"].value_counts().reindex(cases.index, fill_value=0)
    table = pd.DataFrame({"case": cases, "target": targets, "concepts": counts})

    known = [name for name in targets.dropna().unique() if relatedness.knows(name)]
    said = said.assign(target=targets.reindex(said["id"]).to_numpy())
    said = said[said["target"].isin(known)]
    scores = relatedness.matrix(said["concept"].unique(), known)
    places = scores.index.get_indexer(said["concept"]), scores.columns.get_indexer(said["target"])
    ranked = said.assign(score=scores.to_numpy()[places]).sort_values("score", ascending=False)
    for n in sizes:
        table[f"top_{n}"] = ranked.groupby("id").head(n).groupby("id")["score"].mean()
    _warn_of_gaps(table, known, scores.index, relatedness, max(sizes, default=0))
    return table.rename_axis("id").reset_index()


def case_relatedness(by_narrative: pd.DataFrame) -> pd.DataFrame:
    """Each case's mean of the scores from `narrative_relatedness`: `case`, `target`, `top_1`...

    Examples:
        >>> scores = pd.DataFrame({"case": "img1", "target": "acne", "top_1": [1.0, 0.5]})
        >>> case_relatedness(scores)["top_1"].tolist()
        [0.75]
    """
    means = dict.fromkeys(by_narrative.filter(regex=r"^top_\d+$"), "mean")
    return by_narrative.groupby("case", sort=False).agg({"target": "first", **means}).reset_index()


def affirmed_concepts(tokens: pd.DataFrame, relatedness: Relatedness) -> pd.DataFrame:
    """`id` and `concept`, once for each concept that a narrative mentions without denying it."""
    if "negated" in tokens:
        tokens = tokens[~tokens["negated"].astype(bool)]
    names = {token: relatedness.name(str(token)) for token in tokens["token"].unique()}
    said = pd.DataFrame({"id": tokens["id"], "concept": tokens["token"].map(names)})
    return said.drop_duplicates()


def _targets(column: pd.Series, cases: pd.Series, relatedness: Relatedness) -> pd.Series:
    """Each narrative's target: the one concept that any narrative of its case is given."""
    given = column[cases.index].dropna().astype(str)
    names = given.map({wording: relatedness.name(wording) for wording in given.unique()})
    if not any(map(relatedness.knows, names.unique())):
        raise OptionError(
            "target",
            "must name a column of concepts, such as the true diagnosis, but nothing in "
            f"{column.name!r} has a relatedness: {some(names.unique())}. Use the names of the "
            f"lexicon or of {option('relatedness')}, or add yours with {option('lexicon')}.",
        )
    by_case = names.groupby(cases[names.index])
    for case, targets in by_case:
        if targets.str.casefold().nunique() > 1:
            raise InputError(
                f"Case {case!r} has several targets in the column {column.name!r}: "
                f"{some(targets.unique())}. Give a case one target, such as its true diagnosis."
            )
    return cases.map(by_case.first())


def _warn_of_gaps(
    table: pd.DataFrame, known: list[str], said: pd.Index, relatedness: Relatedness, most: int
) -> None:
    scored = table["target"].isin(known)
    gaps = {
        "Cases without a target": (table.loc[table["target"].isna(), "case"], "have no scores"),
        "Targets that the lexicon or the table lacks": (
            table.loc[~scored, "target"].dropna(),
            "give their cases no scores",
        ),
        "Concepts that the lexicon or the table lacks": (
            pd.Series([concept for concept in said if not relatedness.knows(concept)]),
            "count as unrelated",
        ),
        "Narratives without a concept that counts": (
            table.index[scored & (table["concepts"] == 0)],
            "are left out of their case's scores",
        ),
        f"Narratives with fewer than {most} concepts": (
            table.index[scored & table["concepts"].between(1, most - 1)],
            f"get the mean of those they have, which favours them in top_{most}",
        ),
    }
    for subject, (places, effect) in gaps.items():
        if names := [str(place) for place in places.unique()]:
            message = f"{subject} ({len(names):,}) {effect}: {some(names)}."
            warnings.warn(message, InputWarning, stacklevel=3)
