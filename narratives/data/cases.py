"""What the narratives are about."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Case:
    """One patient, image or question that narratives describe.

    Attributes:
        name: As in the column `case` of `Corpus.narratives`.
        image: The file of its image, if it has one. Results keep the path, and not the image.

    Examples:
        >>> Case("C01", image=Path("images/C01.jpg")).name
        'C01'
    """

    name: str
    image: Path | None = None
