"""Whose habits a token may show."""

import pandas as pd

from narratives.data.corpus import Corpus


def speakers_of(tokens: pd.DataFrame, corpus: Corpus) -> pd.Series:
    """Each token's speaker, or "" if that is unknown or is a role.

    A role is a name, such as Doctor, that takes part in most of the dialogues. What only the
    doctor does is a finding, and not one person's habit. Someone who mostly speaks alone, in a
    minority of the narratives, does not become a role by being interrupted once.
    """
    segments = corpus.segments
    voices = segments.loc[segments["speaker"] != "", ["id", "speaker"]].drop_duplicates()
    dialogues = voices[voices["id"].duplicated(keep=False)]
    parts = dialogues["speaker"].value_counts()
    spoken = voices["speaker"].value_counts().reindex(parts.index)
    person = (parts <= spoken / 2) & (spoken <= voices["id"].nunique() / 2)
    roles = parts.index[(parts > dialogues["id"].nunique() / 2) & ~person]
    own = pd.Series(segments["speaker"].to_numpy(object)[tokens["segment"]], tokens.index)
    own = own.where(own != "", tokens["id"].map(corpus.narratives["speaker"]))
    return own.mask(own.isin(roles), "")
