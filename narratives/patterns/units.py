"""How the patterns line up with thought units."""

import numpy as np
import pandas as pd

from narratives.patterns.counts import row_shares

NO_UNIT = "none"
UNIT_NAMES = {
    "DEM": "demographics",
    "LOC": "body location",
    "CON": "configuration",
    "SEC": "secondary morphology",
    "DIS": "distribution",
    "PRI": "primary morphology",
    "DX": "diagnosis",
    "DIF": "differential",
    "REC": "recommendation",
    "CONF": "confidence",
}
SOURCES = {"annotation": "annotations", "lexicon": "the lexicon"}


def unit_table(tokens: pd.DataFrame, n_patterns: int) -> pd.DataFrame:
    """The share of each pattern's tokens (rows) in each unit, and last in none."""
    present = set(tokens["unit"]) - {"", NO_UNIT}
    known = [unit for unit in UNIT_NAMES if unit in present]
    columns = [*known, *sorted(present.difference(known)), NO_UNIT]
    return _shares(tokens["pattern"], tokens["unit"].replace("", NO_UNIT), n_patterns, columns)


def largest_units(tokens: pd.DataFrame, n: int = 5) -> pd.Series:
    """The shares of the `n` commonest units, of the others and of none; empty if all have none."""
    shares = unit_table(tokens.assign(pattern=0), 1).iloc[0]
    named = shares.iloc[:-1].sort_values(ascending=False, kind="stable")
    if named.empty:
        return named
    kept = named[named >= 0.005].head(n)
    others = pd.Series({"others": named.sum() - kept.sum()})
    return pd.concat([kept, others[others >= 0.005], shares.iloc[-1:]])


def source_table(tokens: pd.DataFrame, n_patterns: int) -> pd.DataFrame:
    """The share of each pattern's tokens whose unit is annotated, is the lexicon's, or is none."""
    sources = tokens["unit_source"].replace("", NO_UNIT)
    return _shares(tokens["pattern"], sources, n_patterns, [*SOURCES, NO_UNIT])


def sources_in_words(shares: pd.Series) -> str:
    """Where units come from, given the shares of "annotation", "lexicon" and "none"."""
    used = {words: shares[name] for name, words in SOURCES.items() if shares.get(name, 0) > 0}
    if not used:
        return "No thought units"
    origins = [words + f" ({share:.0%})" * (len(used) > 1) for words, share in used.items()]
    return f"Units from {' and '.join(origins)}; {shares.get(NO_UNIT, 0):.0%} have none"


def unit_agreement(tokens: pd.DataFrame) -> pd.Series | None:
    """How well patterns agree with annotated units, on the tokens that have one; else None.

    `purity` is the share of them in their pattern's commonest unit, and `baseline` is the purity
    that a single pattern would have. `nmi` and `ari` are scikit-learn's.
    """
    annotated = tokens[tokens["unit_source"] == "annotation"]
    if annotated.empty:
        return None
    # Imported late, since it takes a second and most studies have no annotations.
    from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

    units, patterns = pd.factorize(annotated["unit"])[0], annotated["pattern"].to_numpy()
    table = pd.crosstab(patterns, units)
    varied = table.shape[1] > 1  # Any grouping agrees with a single unit, or none does.
    return pd.Series(
        {
            "tokens": len(units),
            "purity": table.max(axis=1).sum() / len(units),
            "baseline": table.sum().max() / len(units),
            "nmi": normalized_mutual_info_score(units, patterns) if varied else np.nan,
            "ari": adjusted_rand_score(units, patterns) if varied else np.nan,
        }
    )


def _shares(patterns: pd.Series, kinds: pd.Series, n: int, columns: list[str]) -> pd.DataFrame:
    counts = np.zeros((n, len(columns)))
    np.add.at(counts, (patterns.to_numpy(), pd.Index(columns).get_indexer(kinds)), 1)
    return pd.DataFrame(row_shares(counts), columns=columns).rename_axis("pattern")
