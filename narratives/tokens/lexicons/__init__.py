"""Lexicons, one format a file, each read into a list of entries."""

from collections.abc import Sequence
from functools import cache
from os import PathLike
from pathlib import Path

from narratives.errors import InputError, OptionError
from narratives.messages import option
from narratives.tokens.entries import Entry, merge
from narratives.tokens.lexicons.ontologies import ONTOLOGIES, read_obo, read_ontology
from narratives.tokens.lexicons.spreadsheet import read_spreadsheet
from narratives.tokens.lexicons.umls import read_umls

DERMATOLOGY = Path(__file__).parents[1] / "dermatology.csv"
_CHOICES = "dermatology, hpo, mondo, uberon, a CSV or OBO file, or the folder of a UMLS release"


def load_lexicons(
    sources: Sequence[str | PathLike[str]], semantic_types: Sequence[str]
) -> list[Entry]:
    """The entries of all the lexicons, in order of precedence."""
    if not sources:
        raise InputError(
            f"Concepts need a {option('lexicon')}. Give {_CHOICES}.", parameter="lexicon"
        )
    if semantic_types and not any(Path(s).is_dir() for s in sources if not _built_in(s)):
        raise OptionError(
            "semantic_type",
            f"applies only to UMLS. Give its folder as {option('lexicon')}, or leave it out.",
        )
    return merge(_load(source, semantic_types) for source in sources)


def _built_in(source: str | PathLike[str]) -> str | None:
    name = source.lower() if isinstance(source, str) else None
    return name if name in ("dermatology", *ONTOLOGIES) else None


@cache
def _dermatology() -> list[Entry]:
    return read_spreadsheet(DERMATOLOGY)


def _load(source: str | PathLike[str], semantic_types: Sequence[str]) -> list[Entry]:
    if name := _built_in(source):
        return list(_dermatology()) if name == "dermatology" else read_ontology(name)
    path = Path(source).expanduser()
    if not source or not path.exists():
        raise InputError(f"There is no lexicon {str(source)!r}. Give {_CHOICES}.")
    if path.is_dir():
        entries = read_umls(path, semantic_types)
    elif path.suffix.lower() == ".rrf":
        raise InputError(
            f"{path} is one file of a UMLS release. Give its folder as {option('lexicon')}.",
            parameter="lexicon",
        )
    elif path.suffix.lower() == ".obo":
        entries = read_obo(path)
    else:
        entries = read_spreadsheet(path)
    if not entries:
        raise InputError(
            f"{path} holds no concept that can be matched. Give another {option('lexicon')}.",
            parameter="lexicon",
        )
    return entries
