"""The files of a fit's folder: what is written, and how it is read back."""

import warnings
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import ihmm
from narratives.comparison.outcome import Comparison
from narratives.comparison.styles import Styles
from narratives.data.corpus import Corpus
from narratives.errors import DamagedFileError, Notice, StorageError
from narratives.messages import option
from narratives.patterns.editing import fields_of
from narratives.patterns.refusals import refusals_as_input_errors
from narratives.patterns.results import Results
from narratives.plots.style import FORMATS
from narratives.report.figures import draw_all, file_stem
from narratives.report.page import REPORT
from narratives.report.patterns import study_page
from narratives.results.saving import FIGURES, result_files
from narratives.results.study_record import mixed_files, read_results, write_results
from narratives.results.study_tables import (
    EXPORTS,
    PER_NARRATIVE,
    SPSS,
    STYLE_TABLES,
    WORKBOOK,
    comparison_tables,
    table_files,
)
from narratives.storage.contents import own_files, read_contents
from narratives.storage.folder import Files, ResultsFolder
from narratives.storage.records import reading_explained, reading_record, write_record
from narratives.tokens import Tokenizer
from narratives.tokens.cells import Rows

MODEL, CHECKPOINT = "model.nc", "checkpoint.nc"
CORPUS, TOKENIZER, STUDY = "corpus.json", "tokenizer.json", "study.json"
COMPARISONS, STYLES = "comparisons.json", "styles.json"
SHARE = "share"  # the command whose folders hold no text
TRANSCRIPTS = "simulated.csv"  # The demo's input, which outlives any one fit of it.
TABLES = ("patterns", "transitions", "tokens")
FILES = (MODEL, REPORT, CORPUS, TOKENIZER, STUDY, *(f"{table}.csv" for table in TABLES), *EXPORTS)

Comparisons = Mapping[str, Comparison]


def fit_folder(path: Any) -> ResultsFolder:
    return ResultsFolder(Path(path), "fit")


def write_study(
    folder: ResultsFolder,
    results: Results,
    comparisons: Comparisons,
    figures: str | None,
    *,
    sampled_here: bool = False,
) -> None:
    """Save the whole study in place of any earlier one.

    Unless it was `sampled_here` just now, a checkpoint is another fit's, and is set aside.
    """
    older = folder.check(FILES)
    files = {
        **({MODEL: partial(_save_model, results.model)} if results.model else {}),
        CORPUS: results.corpus.save,
        TOKENIZER: results.tokenizer.save,
        **_pattern_files(results, comparisons, figures, older),
    }
    folder.save(files, kept=[TRANSCRIPTS], expendable=[CHECKPOINT] * sampled_here + _derived(older))


def rewrite_study(folder: ResultsFolder, results: Results, comparisons: Comparisons) -> None:
    """Make a saved study follow its codebook. That can be undone, so nothing is lost."""
    older = folder.check(FILES)
    kept = [MODEL, CORPUS, TOKENIZER, CHECKPOINT, TRANSCRIPTS]
    folder.save(
        _pattern_files(results, comparisons, None, older), kept=kept, expendable=list(older)
    )


def write_report(
    folder: ResultsFolder,
    results: Results,
    comparisons: Comparisons,
    new: Collection[str],
    figures: str | None,
    *,
    new_styles: bool = False,
) -> None:
    """Bring a saved study's report and workbook up to date, and write the tables of what is new."""
    older = folder.check()
    with warnings.catch_warnings(action="ignore", category=Notice):  # They were given with the fit.
        tables = table_files(results, comparisons.values())
    changed = [*comparison_tables(results, [comparisons[by] for by in new]), WORKBOOK]
    changed += [*STYLE_TABLES, PER_NARRATIVE, SPSS] * new_styles
    changed += [name for name in EXPORTS if name in tables and not (folder.path / name).exists()]
    files = {
        **{name: tables[name] for name in changed},
        **report_files(results, comparisons, figures, older),
        **_records(results, comparisons),
    }
    stale = {f"pairs-{file_stem(by, results.corpus.narratives)}.csv" for by in new}
    kept = [name for name in older if not name.startswith(FIGURES) and name not in stale]
    folder.save(files, kept=kept, expendable=[COMPARISONS, STYLES, *_derived(older)])


def check_finished(folder: Path) -> None:
    """Refuse a folder without a finished fit."""
    if (folder / STUDY).is_file():
        return
    if (folder / CHECKPOINT).is_file():
        again = f"Repeat its command with {option('resume', True)}."
        raise StorageError(folder, f"holds a fit that is not finished. {again}")
    if (folder / CORPUS).is_file():
        raise DamagedFileError(folder / STUDY, "is missing. Restore it from a copy, or fit again.")
    if own_files(folder) and read_contents(folder).command == SHARE:
        raise StorageError(
            folder,
            "holds results without text, for sharing, and not the fit itself. Fit without "
            f"{option('no_text', True)}, work on that folder, and then copy it with "
            "`narratives share`.",
        )
    raise StorageError(folder, "holds no fit. Give the folder that `narratives fit` wrote.")


def read_study(folder: Path) -> dict[str, Any]:
    """The fields of a `Study`."""
    check_finished(folder)
    corpus, tokenizer = Corpus.load(folder / CORPUS), Tokenizer.load(folder / TOKENIZER)
    model = None if isinstance(tokenizer.kind, Rows) else load_model(folder / MODEL)
    results = read_results(folder / STUDY, model, corpus, tokenizer)
    comparisons = _read_comparisons(folder)
    if any(len(c.table) != len(results.names) ** 2 for c in comparisons.values()):
        raise mixed_files(folder)
    styles = _read_styles(folder, results)
    return fields_of(results) | {"comparisons": comparisons, "found_styles": styles}


def load_model(path: Path) -> ihmm.InfiniteHMM:
    with reading_explained(path), refusals_as_input_errors():
        return ihmm.load(path)


def _save_model(model: ihmm.InfiniteHMM, path: Path) -> None:
    with refusals_as_input_errors():
        model.save(path)


def _pattern_files(
    results: Results, comparisons: Comparisons, figures: str | None, older: Iterable[str]
) -> Files:
    """All the files that a codebook changes."""
    return {
        STUDY: partial(write_results, results),
        **table_files(results, comparisons.values()),
        **report_files(results, comparisons, figures, older),
        **_records(results, comparisons),
    }


def report_files(
    results: Results, comparisons: Comparisons, figures: str | None, older: Iterable[str]
) -> Files:
    """Figures among the `older` files are drawn again in their formats, so that none goes stale."""
    wanted = {figures, *(PurePosixPath(name).suffix[1:] for name in _derived(older))}
    formats = [format for format in FORMATS if format in wanted]
    drawn = draw_all(results, comparisons.values(), bool(formats))
    return result_files(
        {},
        study_page(results, comparisons.values(), drawn),
        {name: one.figure for name, one in drawn.items()},
        formats,
    )


def _records(results: Results, comparisons: Comparisons) -> Files:
    """The comparisons and the styles, for the program to read back."""
    files = {}
    if styles := results.found_styles:
        files[STYLES] = partial(write_record, kind="styles", content=styles.to_record())
    if comparisons:
        record = {"comparisons": [comparison.to_record() for comparison in comparisons.values()]}
        format = 1 + any(comparison.kind != "two" for comparison in comparisons.values())
        kind = "list of comparisons"
        files[COMPARISONS] = partial(write_record, kind=kind, content=record, format=format)
    return files


def _derived(names: Iterable[str]) -> list[str]:
    """The files that only show what the others hold."""
    return [name for name in names if name in (REPORT, *EXPORTS) or name.startswith(FIGURES)]


def _read_comparisons(folder: Path) -> dict[str, Comparison]:
    if not (folder / COMPARISONS).is_file():
        return {}
    with reading_record(folder / COMPARISONS, "list of comparisons") as record:
        comparisons = map(Comparison.from_record, record["comparisons"])
        return {comparison.groups.column: comparison for comparison in comparisons}


def _read_styles(folder: Path, results: Results) -> Styles | None:
    if not (folder / STYLES).is_file():
        return None
    with reading_record(folder / STYLES, "styles") as record:
        styles = Styles.from_record(record)
        same = styles.table["id"].tolist() == results.corpus.narratives.index.tolist()
        if not same or len(styles.transitions) != styles.n * len(results.names) ** 2:
            raise mixed_files(folder)
        return styles
