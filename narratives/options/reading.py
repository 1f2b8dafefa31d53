"""What a user can say about how to read their files."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read the narratives. Most files need none of these.

    Attributes:
        id_column: The column that says which narrative a row belongs to, if it is not called
            "id". Join two with a plus, as in speaker+case.
        text_column: The column with what was said, if it is not called "text".
        case_column: The column with the case or image described, if it is not called "case".
        speaker_column: The column with who spoke, if it is not called "speaker".
        sheet: The sheet to read from an Excel workbook that has several tables.
        tier: The tier with the speech, in Praat or ELAN files that have several. Join several
            speakers' tiers with a plus, as in Doctor+Patient.
        code_tier: The tier of a Praat or ELAN file whose codes are the speech's thought units.
        labels: A table of labels to add, with an id column or with speaker and case columns.
            The numbers of several raters are averaged.
        name_pattern: A regular expression that takes speaker and case from each file's name,
            such as `(?P<speaker>.+)_(?P<case>.+)` for dr01_img07.txt.
        only_speaker: Keep only what this speaker says.
        cut_at: A regular expression, in any letter case. Each narrative is cut off where it
            first matches, and the match is dropped too.
        encoding: The encoding of text files that are not UTF-8, UTF-16 or Windows-1252.
        decimal: The decimal mark, for numbers such as 1,234 that can be read in two ways.
        missing: Further values that mean "missing" in a table, such as -99. Give several with
            commas between them, or repeat the option.
    """

    id_column: str | None = None
    text_column: str | None = None
    case_column: str | None = None
    speaker_column: str | None = None
    sheet: str | None = None
    tier: str | None = None
    code_tier: str | None = None
    labels: Path | None = None
    name_pattern: str | None = None
    only_speaker: str | None = None
    cut_at: str | None = None
    encoding: str | None = None
    decimal: Literal["point", "comma"] | None = None
    missing: list[str] | None = None

    @property
    def missing_values(self) -> list[str]:
        """Each value of `missing`, which from Python may also be one text or hold numbers."""
        given: object = self.missing if self.missing is not None else []
        several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        return [value for one in several for part in str(one).split(",") if (value := part.strip())]
