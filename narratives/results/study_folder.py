"""The files of a fit's folder: what is written, and how it is read back."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import ihmm
from narratives.comparison.outcome import Comparison
from narratives.data.corpus import Corpus
from narratives.errors import DamagedFileError, StorageError
from narratives.messages import option
from narratives.patterns.editing import fields_of, token_rows
from narratives.patterns.refusals import refusals_as_input_errors
from narratives.patterns.results import Results
from narratives.plots.style import FORMATS
from narratives.report.figures import draw_all, file_stem
from narratives.report.page import REPORT
from narratives.report.patterns import study_page
from narratives.results.saving import FIGURES, result_files
from narratives.results.study_record import mixed_files, read_results, write_results
from narratives.storage.folder import Files, ResultsFolder
from narratives.storage.records import reading_explained, reading_record, write_record
from narratives.tokens import Tokenizer
from narratives.tokens.cells import Rows

MODEL, CHECKPOINT = "model.nc", "checkpoint.nc"
CORPUS, TOKENIZER, STUDY = "corpus.json", "tokenizer.json", "study.json"
COMPARISONS, PASTED = "comparisons.json", "pasted.csv"
CODING, TO_CODE = "coding.csv", "next-to-code.csv"
TRANSCRIPTS = "simulated.csv"  # The demo's input, which outlives any one fit of it.
TABLES = ("patterns", "transitions", "tokens")
FILES = (MODEL, REPORT, CORPUS, TOKENIZER, STUDY, *(f"{table}.csv" for table in TABLES))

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
) -> None:
    """Bring the report of a saved study up to date, and write the tables of `new` comparisons."""
    older = folder.check()
    files = _report_files(results, comparisons, new, figures, older)
    stale = {f"pairs-{file_stem(by, results.corpus.narratives)}.csv" for by in new}
    kept = [name for name in older if not name.startswith(FIGURES) and name not in stale]
    folder.save(files, kept=kept, expendable=[COMPARISONS, *_derived(older)])


def check_finished(folder: Path) -> None:
    """Refuse a folder without a finished fit."""
    if (folder / STUDY).is_file():
        return
    if (folder / CHECKPOINT).is_file():
        again = f"Repeat its command with {option('resume', True)}."
        raise StorageError(folder, f"holds a fit that is not finished. {again}")
    if (folder / CORPUS).is_file():
        raise DamagedFileError(folder / STUDY, "is missing. Restore it from a copy, or fit again.")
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
    return fields_of(results) | {"comparisons": comparisons}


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
        "patterns.csv": results.patterns,
        "transitions.csv": results.transitions,
        "tokens.csv": token_rows(results),
        **({PASTED: pasted} if len(pasted := results.pasted) else {}),
        **(
            {CODING: coding.kappas, TO_CODE: coding.next_to_code}
            if (coding := results.coding)
            else {}
        ),
        **_report_files(results, comparisons, comparisons, figures, older),
    }


def _report_files(
    results: Results,
    comparisons: Comparisons,
    tabled: Iterable[str],
    figures: str | None,
    older: Iterable[str],
) -> Files:
    """Figures among the `older` files are drawn again in their formats, so that none goes stale."""
    labels = results.corpus.narratives
    tables = {
        f"{name}-{file_stem(by, labels)}": table
        for by in tabled
        for name, table in comparisons[by].tables.items()
    }
    drawn = draw_all(results, comparisons.values())
    wanted = {figures, *(PurePosixPath(name).suffix[1:] for name in _derived(older))}
    files = result_files(
        tables,
        study_page(results, comparisons.values(), drawn),
        {name: one.figure for name, one in drawn.items()},
        [format for format in FORMATS if format in wanted],
    )
    if not comparisons:
        return files
    record = {"comparisons": [comparison.to_record() for comparison in comparisons.values()]}
    format = 1 + any(comparison.kind != "two" for comparison in comparisons.values())
    write = partial(write_record, kind="list of comparisons", content=record, format=format)
    return {**files, COMPARISONS: write}


def _derived(names: Iterable[str]) -> list[str]:
    """The files that only show what the others hold."""
    return [name for name in names if name == REPORT or name.startswith(FIGURES)]


def _read_comparisons(folder: Path) -> dict[str, Comparison]:
    if not (folder / COMPARISONS).is_file():
        return {}
    with reading_record(folder / COMPARISONS, "list of comparisons") as record:
        comparisons = map(Comparison.from_record, record["comparisons"])
        return {comparison.groups.column: comparison for comparison in comparisons}
