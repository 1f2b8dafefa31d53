"""What `narratives fit` does."""

import warnings
from contextlib import nullcontext

from ihmm.errors import ConvergenceWarning, DisagreementWarning
from narratives.errors import InputWarning, Notice, OptionError
from narratives.messages import option
from narratives.options import CodeOptions, FitOptions, ReadOptions, TokenOptions
from narratives.options.keywords import with_keywords
from narratives.patterns.editing import fields_of
from narratives.patterns.findings import doubts
from narratives.patterns.given import results_of_codes
from narratives.patterns.model import design_of, make_model
from narratives.patterns.refusals import refusals_as_input_errors
from narratives.plots.gallery import Plots as Plots
from narratives.plots.style import check_format
from narratives.results.resuming import earlier_fit, is_finished, same_corpus, sample_in
from narratives.results.sharing import shared_folder
from narratives.results.study import Study
from narratives.results.study_folder import CHECKPOINT, FILES, fit_folder, write_report, write_study
from narratives.scheduler import using_scheduler
from narratives.storage.files import File
from narratives.study.inputs import Source, note_unused, read_source, tokenizer_of_codes
from narratives.tokens import Tokenizer
from narratives.tokens.cells import Rows
from narratives.tokens.table import warn_of_tokenless

_NO_CHECKPOINT = "saves no checkpoint, which would hold the text, so there is no fit to resume."


@with_keywords
def fit(
    source: Source,
    out: File | None = None,
    *,
    resume: bool = False,
    figures: str | None = None,
    no_text: bool = False,
    progress: bool | None = None,
    coding: CodeOptions = CodeOptions(),
    tokenizing: TokenOptions = TokenOptions(),
    fitting: FitOptions = FitOptions(),
    reading: ReadOptions = ReadOptions(),
) -> Study:
    """Find the narration patterns in a corpus, or take your own codes as the patterns.

    Args:
        source: A file, a folder, a DataFrame or a Corpus.
        out: The folder for the results, and for checkpoints on the way.
        resume: Go on with the fit in `out`: finish it, or bring it up to `draws`.
        figures: "pdf", "svg" or "png", to write the report's figures into `out` as files too.
        no_text: Write into `out` just a report and tables without passages, ids or speakers' names.
            The fit itself is returned but not saved.
        progress: Show a bar on standard error; by default only in a terminal or a notebook.

    Raises:
        InputError: The input, an option or the folder is faulty.

    Examples:
        >>> study = fit("examples/narratives.csv", chains=1, warmup=50, draws=10)
        >>> list(study.patterns)[:3]
        ['pattern', 'name', 'share']
    """
    check_format(figures)
    if no_text:
        if out is None or resume:
            wrong = f"needs {option('out')}, a folder." if out is None else _NO_CHECKPOINT
            raise OptionError("no_text", wrong)
        shared_folder(out)
        study = fit(
            source,
            progress=progress,
            coding=coding,
            tokenizing=tokenizing,
            fitting=fitting,
            reading=reading,
        )
        study.save(out, figures=figures, no_text=True)
        return study
    if folder := None if out is None else fit_folder(out):
        folder.check((*FILES, CHECKPOINT))
    elif resume or figures:
        raise OptionError("resume" if resume else "figures", f"needs {option('out')}, a folder.")
    tokenizer = tokenizer_of_codes(coding, tokenizing) or Tokenizer.from_options(tokenizing)
    corpus = read_source(source, reading, tokenizer.kind.codes)
    if isinstance(tokenizer.kind, Rows):
        note_unused(fitting, "No model is fitted to given codes", "seed", "jobs")
        study = Study(
            **fields_of(results_of_codes(corpus, tokenizer, coding.uncoded, fitting.seed))
        )
        if folder:
            write_study(folder, study, {}, figures)
        return study
    tokens = tokenizer.tokenize(corpus)
    design = design_of(tokenizer.kind.sequences(tokens, corpus), tokenizer.tokens, fitting.detail)
    model, sequences = make_model(design, fitting).set_params(progress=progress), design.steps
    warn_of_tokenless(corpus, tokens, tokenizer.tokens)

    with folder.locked() if folder else nullcontext():
        earlier = earlier_fit(folder, model, sequences) if folder and resume else None
        if folder and earlier and earlier.n_draws == model.n_draws and is_finished(folder):
            study = Study.load(folder.path)
            if same_corpus(study.corpus, corpus):
                warnings.warn(f"The fit in {out} is finished already.", Notice, stacklevel=3)
                if figures:
                    write_report(folder, study, study.comparisons, (), figures)
                return study
        with using_scheduler(fitting.scheduler), refusals_as_input_errors():  # noqa: SIM117
            # The study's verdict says the same below, and names this function's options.
            with warnings.catch_warnings(action="ignore", category=DisagreementWarning):
                model = (
                    sample_in(folder, model, sequences, earlier) if folder else model.fit(sequences)
                )
        study = Study.of(model, corpus, tokenizer, tokens, fitting.detail, design.learnt)
        for doubt in doubts(study):
            warnings.warn(doubt, InputWarning, stacklevel=3)
        if (verdict := study.convergence).status == "disagree":
            message = f"{verdict.headline} {verdict.explanation}"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        if folder:
            write_study(folder, study, {}, figures, sampled_here=True)
    return study
