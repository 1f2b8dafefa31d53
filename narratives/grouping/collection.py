"""From an index to the sources that the grouping learns from."""

import numpy as np
from scipy import sparse

from narratives.errors import InputError
from narratives.grouping.cache import Cache
from narratives.grouping.looks import QUALITIES, SIDE, measure_looks
from narratives.grouping.sources import Collection, make_source, normal_scores, usual_pairs
from narratives.images.loading import load_image
from narratives.messages.progress import bar
from narratives.retrieval.index import ImageIndex
from narratives.retrieval.store import SIFT
from narratives.topics.matrices import Array

FEWEST, MOST = 3, 5000
FEATURES, WORDS = "image features", "all terms"
UNITS = {
    "lesion terms": ["PRI", "SEC"],
    "body sites": ["LOC", "DIS"],
    "diagnoses": ["DX", "DIF"],
}


def collect(index: ImageIndex, cache: Cache, progress: bool | None = None) -> Collection:
    """Every source that the index has. Its labels are none of them."""
    if not FEWEST <= len(index.cases) <= MOST:
        raise InputError(
            f"Grouping takes {FEWEST} to {MOST:,} images, and the index in {index.folder} has "
            f"{len(index.cases):,}. Make an index within that range."
        )
    everyone = np.ones(len(index.cases), dtype=bool)
    looks = index.looks.to_numpy()
    sources = [make_source(FEATURES, FEATURES, looks, looks.any(axis=1))]
    terms, vocabulary, tables = None, [], {}
    if (words := index.term_vectors) is not None and words.to_numpy().any():
        terms, vocabulary = sparse.csr_array(words.to_numpy(float)), list(words.columns)
        for name, units in UNITS.items():
            tables[name] = words.loc[:, index.units[words.columns].isin(units)].to_numpy()
        tables[WORDS] = words.to_numpy()
    if (gaze := index.gaze_maps) is not None:
        tables["gaze"] = np.sqrt(gaze.to_numpy())
    for name, table in tables.items():
        lengths = np.linalg.norm(table, axis=1, keepdims=True)
        sources.append(make_source(name, name, table / (lengths + 1e-12), lengths[:, 0] > 0))
    for name, table in _qualities(index, cache, progress).items():
        sources.append(make_source(name, QUALITIES[name], table, everyone))
    first = _first_distances(index, tables.get(WORDS))
    return Collection(index.cases, first, [one for one in sources if one], terms, vocabulary)


def _first_distances(index: ImageIndex, words: Array | None) -> Array:
    """As in a search, looks and words count equally. SIFT is compared by its visual words."""
    if index.features == SIFT:
        likeness = index.vectors @ index.vectors.T
    else:
        likeness = np.array([index.patch_space.scores(vector) for vector in index.vectors])
    likeness = _standardised(likeness, index.vectors)
    if words is not None:
        likeness += _standardised(words @ words.T, words)
    distances = likeness.max() - (likeness + likeness.T) / 2
    usual = usual_pairs(np.ones(len(distances), dtype=bool))
    return normal_scores(distances, distances[usual[:, 0], usual[:, 1]])


def _standardised(likeness: Array, table: Array) -> Array:
    """Over the pairs of different images that have the source. The other pairs are average."""
    present = np.count_nonzero(table, axis=1) > 0
    known = np.outer(present, present) & ~np.eye(len(present), dtype=bool)
    if not known.any() or (spread := likeness[known].std()) < 1e-6:
        return np.zeros(likeness.shape, dtype=np.float32)
    return (known * (likeness - likeness[known].mean()) / spread).astype(np.float32)


def _qualities(index: ImageIndex, cache: Cache, progress: bool | None) -> dict[str, Array]:
    """Measured once for each thumbnail, whose name comes from its content."""
    files = {(path := index.thumbnail(case)).stem: path for case in index.cases}
    stored = cache.load("looks") or {"keys": np.zeros(0, dtype=str)}
    known = {
        key: {name: stored[name][row] for name in QUALITIES}
        for row, key in enumerate(stored["keys"].tolist())
    }
    new = [key for key in files if key not in known]
    for key in bar(new, "Colour, shape and texture", "images", progress if new else False):
        known[key] = measure_looks(load_image(files[key], 2 * SIDE).image)
    keys = [index.thumbnail(case).stem for case in index.cases]
    tables = {name: np.array([known[key][name] for key in keys]) for name in QUALITIES}
    if new:
        cache.save("looks", tables | {"keys": np.array(keys)})
    return tables
