"""What the narratives are about."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Case:
    """One patient, image or question that narratives describe.

    Attributes:
        name: As in the column `case` of `Corpus.narratives`.
        image: The file of its image, if it has one. Results keep the path, and not the image.
    """

    name: str
    image: Path | None = None
