"""Keep one side of a dialogue, and cut off the ends of narratives."""

import re

import numpy as np

from narratives.data.corpus import Corpus
from narratives.errors import OptionError
from narratives.messages import option, some
from narratives.tables.context import Context

_ADDITION = re.compile(r" [(\[|]")


def keep_speaker(corpus: Corpus, name: str, context: Context) -> Corpus:
    """Keep what one speaker says, and drop the narratives in which only others speak."""
    narratives, segments = corpus.narratives, corpus.segments
    everyone = dict.fromkeys([*segments["speaker"].unique(), *narratives["speaker"]])
    found = [speaker for speaker in everyone if speaker.casefold() == name.strip().casefold()]
    # Zoom shows "Kim Poe (she/her)" or "Kim Poe | Ward 4", and guests change it as they go.
    longer = [s for s in everyone if _ADDITION.split(s)[0].casefold() == name.strip().casefold()]
    longer = [speaker for speaker in longer if speaker not in found]
    if longer and not found:
        context.note(f"{option('only_speaker')} kept the turns of {{some}}.", longer)
        found, renamed = [name.strip()], dict.fromkeys(longer, name.strip())
        narratives = narratives.assign(speaker=narratives["speaker"].replace(renamed))
        segments = segments.assign(speaker=segments["speaker"].replace(renamed))
    else:
        context.note(
            f"{option('only_speaker')} left out the turns of {{some}}. If that is the same "
            "person, write the name in one way.",
            longer,
        )
    if not found or not name.strip():
        named = some([speaker for speaker in everyone if speaker], 10)
        raise OptionError(
            "only_speaker",
            f"{name}: the speakers are {named}."
            if named
            else f"{name}: the input names no speakers. Give {option('speaker_column')} or "
            f"{option('name_pattern')}, or choose a TextGrid's {option('tier')}.",
        )
    speaker = found[0]
    own = narratives.index[narratives["speaker"] == speaker]
    mine = segments["speaker"] == speaker
    dialogues = segments["id"].isin(own) & ~segments["id"].isin(segments.loc[mine, "id"])
    if dialogues.any():
        first = segments.loc[dialogues, "id"].iloc[0]
        raise OptionError(
            "only_speaker",
            f"{name}: the narrative '{first}' is this speaker's, but its turns are those of "
            f"{some(segments.loc[segments['id'] == first, 'speaker'].unique())}. Give one of "
            "these.",
        )
    kept = narratives.index.isin(own) | narratives.index.isin(segments.loc[mine, "id"])
    context.note(
        f"Narratives in which {speaker} does not speak ({{n}}) were left out: {{some}}.",
        narratives.index[~kept],
    )
    context.note(
        f"{option('only_speaker')} left out speech that has no speaker's name ({{n}}): {{some}}.",
        segments.loc[
            (segments["speaker"] == "") & segments["id"].isin(narratives.index[kept]), "id"
        ],
    )
    others = segments.loc[~mine & segments["id"].isin(narratives.index[kept]), "speaker"].unique()
    if len(others := [other for other in others if other]) > 1:
        context.note(f"{option('only_speaker')} left out the turns of {{some}}.", others)
    # Words on either side of somebody else's turn must not join into one phrase.
    interrupted = ~mine.shift(-1, fill_value=True) & segments["id"].eq(segments["id"].shift(-1))
    segments = segments.assign(ends_sentence=segments["ends_sentence"] | interrupted)[mine]
    narratives = narratives[kept].copy()
    narratives["speaker"] = narratives["speaker"].replace("", speaker)
    return Corpus(narratives, segments.reset_index(drop=True))


def cut(corpus: Corpus, pattern: re.Pattern[str], context: Context) -> Corpus:
    """Drop each narrative's first match, which may span segments, and all that follows it."""
    segments = corpus.segments
    texts = segments["text"].to_numpy(dtype=object, copy=True)
    concepts = segments["concept"].to_numpy(dtype=object)
    keep = np.ones(len(segments), dtype=bool)
    unmatched, halved = [], []
    groups = segments.groupby("id", sort=False).indices
    for name, rows in groups.items():
        said = [" ".join((texts[row] or concepts[row]).split()) for row in rows]
        whole = " ".join(said)
        match = pattern.search(whole)
        if not match:
            unmatched.append(name)
            continue
        starts = np.cumsum([0, *(len(text) + 1 for text in said)])
        place = int(np.searchsorted(starts, match.start() + 1, side="right")) - 1
        place = min(place, len(rows) - 1)
        rest = said[place][: max(match.start() - starts[place], 0)].rstrip()
        if rest and not concepts[rows[place]]:
            texts[rows[place]] = rest
            place += 1
        keep[rows[place:]] = False
        if match.start() < len(whole) / 2:
            halved.append(name)
    context.note(
        f"{option('cut_at')} matched in {len(groups) - len(unmatched):,} of {len(groups):,} "
        "narratives. The others are kept whole: {some}.",
        unmatched,
    )
    context.note(
        f"{option('cut_at')} dropped more than half of some narratives ({{n}}): {{some}}. It cuts "
        "at the first match.",
        halved,
    )
    segments = segments.assign(text=texts).astype({"text": str})
    return Corpus(corpus.narratives, segments[keep].reset_index(drop=True))
