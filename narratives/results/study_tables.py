"""The tables of a fit's folder, by the names of their files, and copies for other programs."""

from collections.abc import Iterable, Mapping
from functools import partial

import pandas as pd

from narratives.comparison.outcome import Comparison
from narratives.patterns.editing import token_rows
from narratives.patterns.results import Results
from narratives.report.figures import file_stem
from narratives.results.anonymous import TOKEN_COLUMNS
from narratives.results.exports import per_narrative, wide_sequences
from narratives.results.spss import write_sav
from narratives.results.workbook import write_workbook
from narratives.storage.folder import Files

PASTED, CODING, TO_CODE = "pasted.csv", "coding.csv", "next-to-code.csv"
CENTRALITIES, SEQUENCES = "centralities.csv", "wide-sequences.csv"
PER_NARRATIVE, SPSS, WORKBOOK = "per-narrative.csv", "per-narrative.sav", "all-tables.xlsx"
EXPORTS = (CENTRALITIES, PER_NARRATIVE, SPSS, SEQUENCES, WORKBOOK)
STYLE_TABLES = {
    "styles.csv": "table",
    "styles-transitions.csv": "transitions",
    "styles-number.csv": "curve",
}


def table_files(results: Results, comparisons: Iterable[Comparison]) -> Files:
    """Every table as CSV, that of the narratives for SPSS too, and all of them as a workbook."""
    narratives, coding, styles = per_narrative(results), results.coding, results.found_styles
    tokens = token_rows(results)
    wanted: dict[str, pd.DataFrame | None] = {
        "patterns.csv": results.patterns,
        "transitions.csv": results.transitions,
        CENTRALITIES: results.centralities,
        **comparison_tables(results, comparisons),
        **{file: styles and getattr(styles, name) for file, name in STYLE_TABLES.items()},
        CODING: coding and coding.kappas,
        TO_CODE: None if results.anonymous else coding and coding.next_to_code,
        PER_NARRATIVE: narratives.table,
        SEQUENCES: wide_sequences(results),
        "tokens.csv": tokens.filter(TOKEN_COLUMNS) if results.anonymous else tokens,
        PASTED: pasted if len(pasted := results.pasted) else None,
    }
    tables = {file: table for file, table in wanted.items() if table is not None}
    return {
        **tables,
        SPSS: partial(write_sav, *narratives),
        WORKBOOK: partial(write_workbook, tables),
    }


def comparison_tables(
    results: Results, comparisons: Iterable[Comparison]
) -> Mapping[str, pd.DataFrame]:
    return {
        f"{name}-{file_stem(comparison.groups.column, results.corpus.narratives)}.csv": table
        for comparison in comparisons
        for name, table in comparison.tables.items()
    }
