"""What a user can say about agreement."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class AgreementOptions:
    """What is scored. Without any of these, it is the consensus of each case.

    Attributes:
        target: The column with each case's target concept, such as the true diagnosis.
        against: A column of numbers. Its mean in each case is correlated with each score.
        relatedness: Your own table of concepts, with the columns first, second and relatedness.
        definitions: A table with the columns concept and definition, to add to the lexicon.
        per_vocabulary: Divide the consensus by the number of distinct terms in the case.
        between_speakers: Leave out the pairs of narratives that have the same speaker.
    """

    target: str | None = None
    against: str | None = None
    relatedness: Path | None = None
    definitions: Path | None = None
    per_vocabulary: bool = False
    between_speakers: bool = False
