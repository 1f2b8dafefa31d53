"""When each pattern and concept was spoken in each trial of gaze."""

import warnings

import numpy as np
import pandas as pd

from narratives.errors import InputError, InputWarning, OptionError
from narratives.gaze.naming import case_name
from narratives.gaze.record import Gaze
from narratives.messages import option, some
from narratives.patterns.results import Results
from narratives.tables.joining import loosely
from narratives.tokens.offsets import segment_offsets, segment_texts

_TERMS = {"concepts": "concept", "words": "word"}
_COARSE, _TOO_COARSE = 2.0, 20.0  # seconds for which one time stamp stands
_PAUSE = 3.0  # seconds of silence after which a pattern counts as begun again
_LONGEST = 4 * 3600  # seconds in a trial
_BRIEF = 0.4  # seconds, for a word whose end is unknown


def mentions_of(speech: Results, gaze: Gaze) -> pd.DataFrame:
    """`id, kind, item, start, end`, by the trials' ids, for what was said during the gaze."""
    if not gaze.has_times or not gaze.has_durations:
        raise OptionError(
            "speech",
            "needs to know when each fixation began and ended, and the gaze does not say. Give it "
            "columns called start and end, or start and duration.",
        )
    tokens = speech.tokens.assign(**_times(speech), follows=speech.follows)
    tokens["id"] = _trials(speech, gaze)
    tokens["follows"] &= tokens["id"].eq(tokens["id"].shift())
    tokens = tokens.dropna(subset=["id", "start"])
    goes_on = tokens["follows"] & tokens["pattern"].eq(tokens["pattern"].shift())
    goes_on &= tokens["start"] - tokens["end"].shift() < _PAUSE
    runs = tokens.groupby((~goes_on).cumsum().to_numpy()).agg(
        id=("id", "first"), item=("pattern", "first"), start=("start", "min"), end=("end", "max")
    )
    names = pd.Series(speech.names)
    names = names.mask(names.duplicated(keep=False), names + names.index.map(" ({})".format))
    parts = [runs.assign(kind="pattern", item=runs["item"].map(names))]
    if kind := _TERMS.get(speech.tokenizer.tokens):
        parts.append(tokens.assign(kind=kind, item=tokens["token"]))
    columns = ["id", "kind", "item", "start", "end"]
    return _during_gaze(pd.concat([part[columns] for part in parts], ignore_index=True), gaze)


def _times(speech: Results) -> dict[str, np.ndarray]:
    """Each token's start and end. Within a longer segment, they go by its place in the text."""
    tokens, segments = speech.tokens, speech.corpus.segments
    if tokens["start"].isna().all():
        raise OptionError(
            "speech",
            "is a fit of transcripts without times, which cannot be set beside gaze. Fit timed "
            "ones: a table with start and end, Whisper's JSON, TextGrid, ELAN or subtitles.",
        )
    if len(untimed := tokens.loc[tokens["start"].isna(), "id"].unique()):
        _warn(f"Speech without times was left out of the alignment in {some(untimed)}.")
    following = segments.groupby("id", sort=False)["start"].shift(-1)
    words = segment_texts(segments).str.count(" ") + 1
    guessed = np.fmin(following, segments["start"] + _BRIEF * words)
    home = tokens["segment"].to_numpy()
    begin = segments["start"].to_numpy(float)[home]
    length = segments["end"].fillna(guessed).to_numpy(float)[home] - begin
    width = segment_texts(segments).str.len().clip(lower=1).to_numpy(float)[home]
    first, last = (
        (tokens[name].to_numpy(float) - segment_offsets(segments)[home]) / width
        for name in ("char_start", "char_end")
    )
    inner = length[(first > 0) & ~np.isnan(length)]
    if len(inner) > len(tokens) / 2 and (usual := float(np.median(inner))) > _COARSE:
        if usual > _TOO_COARSE:
            raise OptionError(
                "speech",
                f"has one time for about {usual:.0f} seconds of speech, which is too coarse to set "
                "beside gaze. Fit transcripts with a time for each word or sentence.",
            )
        _warn(
            f"The transcripts time stretches of about {usual:.0f} seconds, and not words. A word's "
            "time was estimated from its place in its stretch, so the lead is rough."
        )
    start = begin + first.clip(0, 1) * length
    end = np.where(last > 1, tokens["end"].to_numpy(float), begin + last * length)
    return {"start": start, "end": np.where(end > start, end, start + _BRIEF)}


def _trials(speech: Results, gaze: Gaze) -> pd.Series:
    """The id of each token's trial: that of its speaker on its case. NaN if there is none."""
    tokens, narratives = speech.tokens, speech.corpus.narratives
    own = pd.Series(speech.corpus.segments["speaker"].to_numpy()[tokens["segment"]], tokens.index)
    speakers = own.where(own != "", tokens["id"].map(narratives["speaker"]))
    voices = pd.DataFrame({"narrative": tokens["id"], "observer": speakers})
    spoken = voices.drop_duplicates().join(narratives.filter(["case", "trial"]), on="narrative")
    keys = ["observer", *["case"] * gaze.named_cases]
    keys += ["trial"] * ("trial" in spoken and "trial" in gaze.trials)
    ours, theirs = _keys(gaze.trials[keys]), _keys(spoken[keys])
    single = ours[~ours.duplicated(keep=False)]
    spoken["id"] = theirs.map(pd.Series(single.index, single.to_numpy())).astype(object)
    same_id = spoken["narrative"].isin(gaze.trials.index) & (
        spoken["narrative"].map(ours).eq(theirs) | (spoken["observer"] == "")
    )
    spoken["id"] = spoken["id"].mask(spoken["id"].duplicated(keep=False))
    spoken["id"] = spoken["id"].mask(same_id, spoken["narrative"])
    repeated = theirs.isin(ours) & spoken["id"].isna()
    advice = "Give the gaze and the transcripts a column called trial, or the same ids."
    if spoken["id"].isna().all():
        if repeated.any():
            raise InputError(
                f"Observers saw cases more than once, so speech cannot be matched to gaze. {advice}"
            )
        raise InputError(
            f"No narrative of {option('speech')} matches a trial. An observer is the speaker of "
            f"the same name, on the same case. The speech has {some(_shown(spoken[keys]), 3)}; "
            f"the gaze has {some(_shown(gaze.trials[keys]), 3)}."
        )
    matched = spoken.dropna(subset="id")
    for what, left in (
        (
            f"Narratives of a case that was seen twice were not aligned. {advice} They are",
            spoken.loc[repeated, "narrative"],
        ),
        (
            "Narratives with no trial of gaze",
            spoken.loc[~repeated & ~spoken["narrative"].isin(matched["narrative"]), "narrative"],
        ),
        (
            "Trials of gaze with no narrative",
            gaze.trials.index.difference(matched["id"], sort=False),
        ),
    ):
        if len(names := pd.unique(left)):
            _warn(f"{what} ({len(names):,}): {some(names)}.")
    by = ["narrative", "observer"]
    return voices.join(spoken.set_index(by)["id"], on=by)["id"]


def _keys(names: pd.DataFrame) -> pd.Series:
    rows = names.astype(str).fillna("").itertuples(index=False)
    return pd.Series(["\0".join(loosely(case_name(n)) for n in row) for row in rows], names.index)


def _shown(names: pd.DataFrame) -> list[str]:
    rows = names.astype(str).fillna("").head(4).itertuples(index=False)
    return [" on ".join(name or "(unnamed)" for name in row) for row in rows]


def _during_gaze(mentions: pd.DataFrame, gaze: Gaze) -> pd.DataFrame:
    spans = gaze.fixations.groupby("id").agg(first=("start", "min"), last=("end", "max"))
    if (lengths := spans["last"] - spans["first"]).max() > _LONGEST:
        raise InputError(
            f"The trial {lengths.idxmax()} lasts {lengths.max() / 3600:,.1f} hours, and speech is "
            "aligned for up to 4. Check its times, and their unit."
        )
    own = spans.loc[mentions["id"]].set_axis(mentions.index)
    inside = mentions["start"].between(own["first"], own["last"])
    shares = inside.groupby(mentions["id"]).mean()
    if shares.min() >= 0.5:
        return mentions[inside]
    worst = shares.idxmin()
    said, (first, last) = mentions[mentions["id"] == worst], spans.loc[worst]
    example = (
        f"In {worst} the gaze runs from {first:,.1f} to {last:,.1f} "
        f"seconds, and the speech from {said['start'].min():,.1f} to {said['end'].max():,.1f}. "
        "Both must count from the same moment. If each transcript counts from the start of its "
        f"trial, give {option('clock', 'trial')}."
    )
    if (shares > 0).mean() < 0.25:
        raise InputError(
            f"The gaze and the speech are on different clocks. {example}", parameter="clock"
        )
    _warn(
        f"In {(shares < 0.5).sum():,} of {len(shares):,} trials most of the speech falls outside "
        f"the time of the gaze, and was left out. {example}"
    )
    return mentions[inside]


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)
