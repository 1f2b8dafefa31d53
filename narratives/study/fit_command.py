"""What `narratives fit` does."""

import warnings
from pathlib import Path
from typing import Any

import ihmm
from ihmm.errors import DisagreementWarning
from narratives.errors import InputError, InputWarning
from narratives.messages import option
from narratives.options import FitOptions
from narratives.options.fitting import take
from narratives.patterns.model import make_model, sequences_of
from narratives.patterns.naming import automatic_names
from narratives.patterns.refusals import OPTIONS, refusals_as_input_errors
from narratives.patterns.tables import token_table
from narratives.plots.style import check_format
from narratives.results.study import CHECKPOINT, FILES, MODEL, Study
from narratives.scheduler import using_scheduler
from narratives.storage.files import File
from narratives.storage.folder import check_folder, claim
from narratives.study.concepts_command import warn_of_tokenless
from narratives.study.inputs import Source, prepare

_SET_ASIDE = "checkpoint-previous.nc"
_FREE_TO_DIFFER = ("n_draws", "n_jobs", "progress")


def fit(
    source: Source,
    out: File | None = None,
    *,
    resume: bool = False,
    figures: str | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Study:
    """Find the narration patterns in a corpus.

    Args:
        source: A file, a folder, a DataFrame or a Corpus.
        out: The folder for the results, and for checkpoints on the way.
        resume: Go on with the fit in `out`: finish it, or bring it up to `draws`.
        figures: "pdf", "svg" or "png", to write the report's figures into `out` as files too.
        progress: Show a bar on standard error; by default only in a terminal or a notebook.
        **options: The fields of `FitOptions`, `TokenOptions` and `ReadOptions`.

    Raises:
        InputError: The input, an option or the folder is faulty.
    """
    settings = take(FitOptions, options)
    check_format(figures)
    folder = None if out is None else Path(out)
    if folder:
        check_folder(folder, "fit", (*FILES, CHECKPOINT))
    elif resume:
        raise InputError("resume needs out, the folder of the fit to go on with.")
    elif figures:
        raise InputError("figures needs out, the folder to write them into.")
    corpus, tokenizer = prepare(source, options)
    tokens = tokenizer.tokenize(corpus)
    sequences = sequences_of(tokens, corpus.narratives.index)
    model = make_model(sequences, tokenizer.tokens, settings).set_params(progress=progress)
    warn_of_tokenless(corpus, tokens, tokenizer.tokens)

    with using_scheduler(settings.scheduler), refusals_as_input_errors(), warnings.catch_warnings():
        # The study's verdict says the same below, and names this function's options.
        warnings.simplefilter("ignore", DisagreementWarning)
        model = _fit_in(folder, model, sequences, resume) if folder else model.fit(sequences)
    tokens = token_table(model, tokens)
    study = Study(model, corpus, tokenizer, tokens, automatic_names(model, tokens), settings.detail)
    if (verdict := study.convergence).status == "disagree":
        message = f"{verdict.headline} {verdict.explanation}"
        warnings.warn(message, ihmm.ConvergenceWarning, stacklevel=2)
    if folder:
        study.save(folder, figures=figures)
    return study


def _fit_in(
    folder: Path, model: ihmm.InfiniteHMM, sequences: list[list[str]], resume: bool
) -> ihmm.InfiniteHMM:
    checkpoint = folder / CHECKPOINT
    saved = [path for path in (checkpoint, folder / MODEL) if path.is_file()]
    if checkpoint in saved and not resume:
        claim(folder, "fit", [_SET_ASIDE])
        checkpoint.replace(folder / _SET_ASIDE)
        message = (
            f"{folder} held an unfinished fit. It is kept as {_SET_ASIDE} until this one ends; to "
            f"go back to it, rename it {CHECKPOINT} and use {option('resume', True)}."
        )
        warnings.warn(message, InputWarning, stacklevel=3)
    claim(folder, "fit", [CHECKPOINT])
    if not (resume and saved):
        return model.fit(sequences, checkpoint=checkpoint)
    earlier = ihmm.load(saved[0])
    _check_same(earlier, model, sequences, folder)
    earlier.set_params(n_jobs=model.n_jobs, progress=model.progress)
    return earlier.resume(model.n_draws - earlier.n_draws, checkpoint=checkpoint)


def _check_same(
    earlier: ihmm.InfiniteHMM, model: ihmm.InfiniteHMM, sequences: list[list[str]], folder: Path
) -> None:
    advice = (
        f"Repeat its command to resume it, or leave {option('resume', True)} out to start again."
    )
    if earlier.sequences_ != sequences:
        raise InputError(f"The fit in {folder} is of other narratives or tokens. {advice}")
    for name, value in earlier.get_params().items():
        wanted = getattr(model, name)
        if (name not in _FREE_TO_DIFFER and wanted != value) or (
            name == "n_draws" and wanted < value
        ):
            setting = option(OPTIONS.get(name, name), value)
            raise InputError(f"The fit in {folder} has {setting}, not {wanted}. {advice}")
