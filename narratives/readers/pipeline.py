"""From a path to a corpus."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd

from narratives.data.codes import CodeColumn
from narratives.data.corpus import NUMBERED, Corpus
from narratives.errors import InputError, OptionError
from narratives.messages import option
from narratives.options import ReadOptions
from narratives.readers.adjustments.labels import join_labels
from narratives.readers.adjustments.spelling import unify
from narratives.readers.adjustments.trimming import cut, keep_speaker
from narratives.readers.folder import Part, combine, read_folder, read_part, table_corpus
from narratives.tables import frame
from narratives.tables.context import Context
from narratives.tables.files import stem_of
from narratives.tables.table import to_table

_FIRST_STEPS = (
    "t1",
    "v1",
    "x1",
    "step1",
    "code1",
    "time1",
)  # They mark the header of a wide table.


def read(
    source: str | PathLike[str] | pd.DataFrame,
    options: ReadOptions,
    codes: CodeColumn | None = None,
) -> Corpus:
    """Read the input, then apply the options in the order: names, speaker, cut, labels."""
    name_pattern, cut_at = _check(options)
    if isinstance(source, pd.DataFrame):
        context = _context(options, codes, in_folder=False)
        table = to_table(frame.read_sheet(source), context)
        parts = [Part("1", table.source, *table_corpus(table, "1", context))]
    elif not isinstance(source, str | PathLike):
        raise InputError(
            f"Give a file, a folder or a DataFrame, not this {type(source).__name__}. "
            'For texts in memory, give pandas.DataFrame({"text": texts}).'
        )
    else:
        path = Path(source).expanduser()
        if source == "" or not path.exists():
            raise InputError(f"There is no file or folder '{source}'.")
        context = _context(options, codes, in_folder=path.is_dir())
        parts = (
            read_folder(path, context)
            if context.in_folder
            else [read_part(path, stem_of(path), context)]
        )
    if name_pattern:
        parts = [_with_names(part, name_pattern, context) for part in parts]
    corpus = _with_speakers(unify(combine(parts, context), context))
    if options.only_speaker is not None:
        corpus = keep_speaker(corpus, options.only_speaker, context)
    if cut_at:
        corpus = cut(corpus, cut_at, context)
    numbered = any(part.numbered for part in parts)
    if options.labels is not None:
        corpus = join_labels(corpus, Path(options.labels).expanduser(), numbered, context)
    if numbered:
        corpus.narratives.attrs[NUMBERED] = True
    _note_gaps(corpus, context)
    context.warn()
    return corpus


def _context(options: ReadOptions, codes: CodeColumn | None, *, in_folder: bool) -> Context:
    """In a file with tiers, the column of codes is a tier."""
    if codes is None:
        return Context(options, in_folder)
    if options.code_tier is None and codes.name != "unit":
        options = replace(options, code_tier=codes.name)
    return Context(options, in_folder, _FIRST_STEPS if codes.wide else (codes.name,), codes=codes)


def _check(options: ReadOptions) -> tuple[re.Pattern[str] | None, re.Pattern[str] | None]:
    """Find mistakes in the options before any file is read, and compile the two patterns."""
    if not isinstance(options.labels, str | PathLike | None):
        raise InputError("labels is the path of a table. Save the labels as CSV, and give that.")
    if not isinstance(options.sheet, str | None):
        raise InputError(f"sheet is the name of a sheet, as text, not {options.sheet!r}.")
    if options.decimal not in (None, "point", "comma"):
        raise OptionError("decimal", f"is point or comma, not '{options.decimal}'.")
    name_pattern = _compile(options.name_pattern, "name_pattern")
    if name_pattern and not {*name_pattern.groupindex} <= {"speaker", "case"}:
        raise OptionError("name_pattern", "can have only groups called speaker and case.")
    if name_pattern and not name_pattern.groupindex:
        raise OptionError(
            "name_pattern",
            "needs a group called speaker or case, as in '(?P<speaker>.+)_(?P<case>.+)'.",
        )
    cut_at = _compile(options.cut_at, "cut_at")
    if cut_at and cut_at.search(""):
        raise OptionError("cut_at", f"'{options.cut_at}' matches empty text, and would cut it all.")
    return name_pattern, cut_at


def _compile(pattern: str | None, parameter: str) -> re.Pattern[str] | None:
    try:
        return None if pattern is None else re.compile(pattern, re.IGNORECASE)
    except re.error as error:
        raise OptionError(
            parameter, f"'{pattern}' is not a regular expression: {error}."
        ) from error


def _with_names(part: Part, pattern: re.Pattern[str], context: Context) -> Part:
    """Give a file's narratives the speaker and the case that its name holds."""
    name = part.name if "/" in pattern.pattern.replace("[^/]", "") else Path(part.name).name
    match = pattern.fullmatch(name)
    if not match:
        raise InputError(
            f"{part.source}: {option('name_pattern')} '{pattern.pattern}' does not match "
            f"'{name}'. It must match the whole name, less the ending.",
            parameter="name_pattern",
        )
    narratives = part.corpus.narratives
    values = {role: value for role, value in match.groupdict().items() if value}
    for role in values:
        if narratives[role].replace("", None).nunique() > 1:
            context.note(
                f"{option('name_pattern')} replaced the several values of {role} in {{some}} with "
                "one.",
                [part.source],
            )
    return part._replace(corpus=Corpus(narratives.assign(**values), part.corpus.segments))


def _with_speakers(corpus: Corpus) -> Corpus:
    """Give a narrative its only speaker, and give its speaker to segments that have none."""
    narratives, segments = corpus.narratives, corpus.segments
    named = segments.loc[segments["speaker"] != "", ["id", "speaker"]].drop_duplicates()
    alone = named.drop_duplicates("id", keep=False).set_index("id")["speaker"]
    own = narratives["speaker"]
    own = own.where(own != "", alone.reindex(own.index, fill_value=""))
    # In a dialogue, a turn without a name could be anybody's.
    monologues = own.drop(named["id"].unique())
    usual = pd.concat([alone, monologues]).reindex(segments["id"], fill_value="").to_numpy()
    speakers = segments["speaker"].where(segments["speaker"] != "", usual)
    return Corpus(narratives.assign(speaker=own), segments.assign(speaker=speakers))


def _note_gaps(corpus: Corpus, context: Context) -> None:
    narratives, segments = corpus.narratives, corpus.segments
    context.note(
        f"Empty narratives ({{n}} of {len(corpus):,}): {{some}}.",
        narratives.index[~narratives.index.isin(segments["id"].unique())],
    )
    voices = segments.loc[segments["speaker"] != "", ["id", "speaker"]].drop_duplicates()
    shared = voices[voices["id"].duplicated(keep=False)]
    context.note(
        f"Narratives with several speakers ({shared['id'].nunique():,}) are read with everyone's "
        f"words: {{some}}. Keep one side with {option('only_speaker')}, or part them with "
        f"{option('id_column')}.",
        shared["speaker"].unique(),
    )
    for role in ("case", "speaker"):
        unknown = (narratives[role] == "") & ~narratives.index.isin(shared["id"])
        if (narratives[role] != "").any():
            context.note(
                f"Some narratives have no {role} ({{n}}): {{some}}.", narratives.index[unknown]
            )
