"""Styles among a study's narratives or speakers, as tables and in sentences."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from narratives.comparison.mixture import FEWEST_UNITS, Mixture, can_hold_out, find_mixture
from narratives.data.clusters import cluster_numbers
from narratives.errors import InputError, Notice, OptionError
from narratives.messages import option, some
from narratives.options.checks import check_whole
from narratives.patterns.counts import indicators, sparse_transition_counts
from narratives.patterns.results import Results
from narratives.storage.columns import from_columns, to_columns

_SURE = 0.8
_GOES_WITH = 0.5  # of the way from chance to perfect agreement
_OF_LENGTH = 0.25  # of the variance in log length
_TABLES = ("table", "transitions", "curve")


@dataclass(frozen=True, eq=False, repr=False)
class Styles:
    """Clusters of narratives or of speakers, by the order of their patterns.

    Attributes:
        by: "narrative" or "speaker".
        table: `id`, `style` and `style_probability` for each narrative, as in `styles.csv`.
            Styles count from 1, the commonest first. By speaker, a narrative has its speaker's.
        transitions: `style`, `from`, `to`, `count` and `share`, observed in each style's members.
        curve: How well each number of styles predicted held-out data, and which was `chosen`.
        sizes: The number of narratives or speakers in each style.
        summary: What was found, in sentences; the first is the answer.
        method: How, in a sentence or two for a paper.
        seed: What the folds and starting points were drawn with.

    Examples:
        >>> from narratives.study import fit
        >>> study = fit("examples/narratives.csv", chains=1, warmup=50, draws=10)
        >>> list(study.styles().table)
        ['id', 'style', 'style_probability']
    """

    by: str
    table: pd.DataFrame
    transitions: pd.DataFrame
    curve: pd.DataFrame
    sizes: pd.Series
    summary: list[str]
    method: str
    seed: int

    @property
    def n(self) -> int:
        """The number of styles."""
        return len(self.sizes)

    def __repr__(self) -> str:
        return f"<Styles: {' '.join(self.summary)}>"

    def to_record(self) -> dict[str, Any]:
        """JSON values for `from_record`."""
        tables = {name: to_columns(getattr(self, name)) for name in _TABLES}
        return vars(self) | tables | {"sizes": self.sizes.tolist()}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """The styles that gave the record."""
        table, transitions, curve = (from_columns(record[name]) for name in _TABLES)
        words = list(record["summary"]), record["method"]
        sizes = _sizes(record["sizes"])
        return cls(record["by"], table, transitions, curve, sizes, *words, record["seed"])


def find_styles(results: Results, by: str, seed: int) -> Styles:
    """What `Study.styles` returns."""
    check_whole("seed", seed, 0)
    narratives, n = results.corpus.narratives, len(results.names)
    owners = _owners(narratives, by)
    # One coding, and not the average of many, whose counts would vary less than counts do.
    coded = results.tokens["pattern"].to_numpy()
    if results.assignment.origin == "inferred":
        coded = results.assignment.tested_draws[-1]
    own = sparse_transition_counts(coded[None], results.lengths, n, results.follows)
    opens = np.flatnonzero((results.tokens["position"] == 0) & (coded >= 0))
    starts = np.zeros((len(narratives), n))
    starts[np.repeat(np.arange(len(narratives)), results.lengths)[opens], coded[opens]] = 1
    members = indicators(owners + 1).T.tocsr()[1:]
    moves = members @ own
    moving = moves.sum(axis=1) > 0
    if moving.sum() < FEWEST_UNITS:
        raise InputError(
            f"Styles need at least {FEWEST_UNITS} {by}s that move from one token to another, and "
            f"this study has {moving.sum()}."
            + f" Try {option('by', 'narrative')}."
            * (by == "speaker")
        )
    roles = ("case", "speaker") if by == "narrative" else ()
    names = {role: narratives[role].to_numpy(object) for role in roles}
    whole = {role: each for role, each in names.items() if can_hold_out(each[moving])}
    rng = np.random.default_rng(seed)
    mixture = find_mixture(members @ starts, moves, rng, clusters=list(whole.values()))

    styles = np.where(owners >= 0, mixture.styles[owners], -1)
    table = pd.DataFrame({"id": narratives.index, "style": pd.array(styles + 1, "Int64")})
    table["style_probability"] = mixture.memberships.max(axis=1)[owners]
    table = table.assign(**{name: table[name].where(styles >= 0) for name in table.columns[1:]})
    sizes = _sizes(np.bincount(mixture.styles[moving]))
    counts = (indicators(styles + 1).T.tocsr()[1:] @ own).toarray()
    places = pd.MultiIndex.from_product([sizes.index, range(n), range(n)])
    transitions = places.to_frame(False, ["style", "from", "to"]).assign(count=counts.ravel())
    totals = transitions.groupby(["style", "from"])["count"].transform("sum")
    transitions["share"] = transitions["count"] / totals
    summary = _outcome(mixture, sizes, by)
    if len(sizes) > 1:
        summary += _cautions(results, styles, by)
    method = _method(by, whole, seed)
    return Styles(by, table, transitions, mixture.curve, sizes, summary, method, seed)


def find_styles_again(results: Results, styles: Styles) -> Styles | None:
    """The same search among other patterns, if they leave enough moves for one."""
    try:
        return find_styles(results, styles.by, styles.seed)
    except InputError as error:
        warnings.warn(f"The styles are dropped. {error}", Notice, stacklevel=3)
        return None


def _owners(narratives: pd.DataFrame, by: str) -> np.ndarray:
    """The unit that each narrative is part of, or -1."""
    if by == "narrative":
        return np.arange(len(narratives))
    if by != "speaker":
        raise OptionError("by", f"is {by!r}. Styles are by narrative or by speaker.")
    if (narratives["speaker"] == "").all():
        raise InputError(
            f"No narrative has a speaker of its own. Fit again with {option('speaker_column')}, "
            f"or use {option('by', 'narrative')}."
        )
    return pd.factorize(narratives["speaker"].replace("", None))[0]


def _sizes(counts: Any) -> pd.Series:
    return pd.Series(counts, pd.RangeIndex(1, len(counts) + 1, name="style"), name="size")


def _outcome(mixture: Mixture, sizes: pd.Series, by: str) -> list[str]:
    among = f"The {sizes.sum():,} {by}s"
    if mixture.ranging:
        return [
            f"{among} have one style, and differ in order by degrees.",
            f"A continuous range predicted held-out {by}s better than separate styles did.",
        ]
    if len(sizes) == 1:
        return [
            f"{among} have one style.",
            f"Dividing them did not clearly predict the order in held-out {by}s better. More or "
            "longer narratives could still show styles that lie close together.",
        ]
    *larger, smallest = (f"{size:,}" for size in sizes)
    sure = np.sum(mixture.memberships.max(axis=1) >= _SURE) / sizes.sum()
    sentences = [
        f"{among} fall into {len(sizes)} styles, of {some(larger, 9)} and {smallest}.",
        f"These predicted the order in held-out {by}s clearly better than fewer styles did, and "
        f"{sure:.0%} of the {by}s have their style with a probability of {_SURE:.0%} or more.",
    ]
    if sure < 0.5:
        sentences.append(f"So the styles overlap much: do not rely on any one {by}'s.")
    if not mixture.distinct:
        sentences.append(
            "A continuous range did nearly as well, so the styles may be stretches of one range "
            "rather than separate kinds."
        )
    return sentences


def _cautions(results: Results, styles: np.ndarray, by: str) -> list[str]:
    """What else the styles may stand for."""
    known = styles >= 0
    table = results.corpus.narratives.loc[known, ["case", "speaker"]].assign(style=styles[known])
    table["length"] = np.log(results.lengths[known] + 1)
    cautions = []
    roles = ("case", "speaker") if by == "narrative" else ("case",)
    pairs = table if by == "narrative" else table.drop_duplicates(["case", "speaker"])
    for role in roles:
        if _agreement(pairs["style"].to_numpy(), pairs[role].to_numpy(object)) > _GOES_WITH:
            cautions.append(
                f"The narratives of one {role} mostly share a style, so the styles may be those "
                f"of the {role}s."
            )
        elif by == "narrative" and 1 < table[role].nunique() < FEWEST_UNITS:
            cautions.append(
                f"The {role}s are too few to hold out, so the styles may be partly their habits."
            )
    if by == "narrative" and (unknown := [role for role in roles if (table[role] == "").all()]):
        cautions.append(
            f"No {' or '.join(unknown)} is known. If narratives share one, its habits can pass "
            "for a style."
        )
    of_style = table.groupby("style")["length"].transform("mean")
    if of_style.var() > max(_OF_LENGTH * table["length"].var(), 1e-9):
        cautions.append("The styles differ much in length, which alone can change the order.")
    return cautions


def _agreement(styles: np.ndarray, names: np.ndarray) -> float:
    """How often two narratives with one name share their style: 0 by chance, and 1 if always."""
    counts = (indicators(cluster_numbers(names)).T @ indicators(styles)).toarray()
    sizes, shares = counts.sum(axis=1), counts.sum(axis=0) / len(styles)
    if (pairs := sizes @ (sizes - 1)) < FEWEST_UNITS * 2:
        return 0.0
    return float((np.sum(counts * (counts - 1)) / pairs - shares @ shares) / (1 - shares @ shares))


def _method(by: str, whole: dict[str, np.ndarray], seed: int) -> str:
    held = " and ".join(f"{role}s" for role in whole or [by])
    return (
        f"Styles were a mixture of Markov chains over {by}s, each of which had its own transitions "
        "drawn from Dirichlet distributions around those of its style. The number was chosen by "
        f"cross-validation with whole {held} held out (seed {seed}): more styles were accepted "
        "only if the 95% interval of their gain in log likelihood lay above zero, and if they "
        "did better than one style with a continuous range."
    )
