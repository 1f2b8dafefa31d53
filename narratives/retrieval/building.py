"""Make an index, or add to one."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from narratives.errors import InputError, InputWarning, OptionError
from narratives.images.model import full_name, load_model
from narratives.messages import option, some, tell
from narratives.messages.progress import stage
from narratives.retrieval import keypoints, patches
from narratives.retrieval.describing import describe_all, is_same_model
from narratives.retrieval.index import ImageIndex
from narratives.retrieval.store import (
    RECORD,
    SIFT,
    Record,
    as_arrays,
    commit,
    key_of,
    path_of,
    read_record,
    remove_unused,
    write_arrays,
)
from narratives.storage.files import write_whole
from narratives.tokens import Tokenizer


def begin(folder: Path, features: str | None) -> ImageIndex:
    """The index in the folder, or an empty one, with the features that the user asks for."""
    old = read_record(folder) if (folder / RECORD).exists() else Record(SIFT)
    name = old.features if features is None else full_name(str(features))
    name = SIFT if name.lower() == SIFT else name
    if not old.images:
        fingerprint = [] if name == SIFT else load_model(name)[1].round(4).tolist()
        return ImageIndex(folder, Record(name, fingerprint), np.zeros((0, 0)), None, None)
    if name != old.features and (SIFT in (name, old.features) or not is_same_model(name, old)):
        raise OptionError(
            "features",
            f"is {features}, and the index in {folder} was made with {old.features}. The two "
            f"cannot be compared. Leave it out to add to this index, or give another "
            f"{option('out')}.",
        )
    return replace(ImageIndex.load(folder), record=replace(old, features=name))


def with_images(index: ImageIndex, files: Mapping[str, Path], progress: bool | None) -> ImageIndex:
    """Describe the new and the changed images."""
    old = index.record.images
    if not old:
        # A run that goes on from here takes the same features.
        commit(index.folder, Record(index.features, index.record.fingerprint))
    try:
        found = describe_all(files, index.folder, index.record, progress)
    except KeyboardInterrupt as stop:
        stop.add_note("Run the same command again to go on from here.")
        raise
    if not found:
        raise InputError("None of the images could be read.")
    if changed := [case for case in found if found[case] != old.get(case, found[case])]:
        warnings.warn(
            f"Changed images replaced those of the same name, whose gaze, speech and labels they "
            f"keep ({len(changed):,}): {some(changed)}.",
            InputWarning,
            stacklevel=2,
        )
    if old:
        tell(f"New images: {len(found.keys() - old.keys()):,}. The index had {len(old):,}.")
    return replace(index, record=replace(index.record, images=dict(sorted((old | found).items()))))


def with_gaze(index: ImageIndex, fixations: pd.DataFrame) -> ImageIndex:
    return replace(index, fixations=_joined(index.fixations, fixations, "observer", "gaze")[0])


def with_speech(
    index: ImageIndex, terms: pd.DataFrame, tokenizer: Tokenizer, simulated: bool
) -> ImageIndex:
    """The tokenizer is kept too, so that typed words are read as the narratives were."""
    with TemporaryDirectory() as scratch:
        tokenizer.save(Path(scratch, "tokenizer.json"))
        saved = Path(scratch, "tokenizer.json").read_bytes()
    said, kept = _joined(index.said, terms, "speaker", "speech")
    if kept and key_of(saved) != index.record.tokenizer:
        raise InputError(
            f"The speech in the index was read with other options for tokens ({index.tokenizer}). "
            f"Leave those options out, or give all the speech again in {option('speech')}."
        )
    write_whole(path_of(index.folder, key_of(saved), "json"), saved)
    simulated = simulated or (kept and index.record.simulated)
    record = replace(index.record, tokenizer=key_of(saved), simulated=simulated)
    return replace(index, said=said, record=record)


def finish(index: ImageIndex) -> ImageIndex:
    """Pool each image's descriptors by its gaze, and make all this the folder's index."""
    stage("Pooling the descriptors.")
    if index.features == SIFT:
        readers: list[Callable[[], keypoints.Weighted]]
        readers = [partial(index.keypoints, case) for case in index.cases]
        vectors = keypoints.bags_of_words(readers)
    else:
        vectors = np.array([patches.pooled(index.parts(c), index.spots(c)) for c in index.cases])
    arrays = {"vectors": vectors}
    for name, table in {"fixations": index.fixations, "said": index.said}.items():
        # Speech is read before the images are, and may be about one that was then skipped.
        if table is not None and len(rows := table[table["case"].isin(index.cases)]):
            arrays |= as_arrays(name, rows)
    labels = index.labels.dropna(how="all")
    record = replace(index.record, labels=labels, tables=write_arrays(index.folder, arrays))
    commit(index.folder, record)
    remove_unused(index.folder, record)
    return ImageIndex.load(index.folder)


def _joined(
    old: pd.DataFrame | None, new: pd.DataFrame, person: str, what: str
) -> tuple[pd.DataFrame, bool]:
    """A person's new rows on a case replace their old ones. Also says whether any old are kept."""
    if old is None:
        return new, False
    keys = ["case", person]
    kept = old[~pd.MultiIndex.from_frame(old[keys]).isin(pd.MultiIndex.from_frame(new[keys]))]
    before, after = (len(rows[keys].drop_duplicates()) for rows in (old, kept))
    tell(
        f"Of the earlier {what}, {before - after:,} trials are replaced by those of the same "
        f"{person} and case, and {after:,} are kept."
    )
    return pd.concat([kept, new], ignore_index=True), not kept.empty
