"""How far the narratives of a case agree with each other, and with a target concept."""

from narratives.agreement.consensus import lexical_consensus
from narratives.agreement.correlation import rank_correlations
from narratives.agreement.relatedness import Relatedness
from narratives.agreement.targets import case_relatedness, narrative_relatedness

__all__ = [
    "Relatedness",
    "case_relatedness",
    "lexical_consensus",
    "narrative_relatedness",
    "rank_correlations",
]
