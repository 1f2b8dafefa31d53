import json
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from narratives.errors import (
    DamagedFileError,
    InputError,
    InputWarning,
    NewerFormatError,
    OptionError,
    StorageError,
)
from narratives.retrieval import building, describing
from narratives.study import ImageIndex, index, search


@pytest.fixture
def described(built, monkeypatch):
    """The sizes of the images that are described from here on."""
    sizes, real = [], describing.keypoints
    monkeypatch.setattr(describing, "keypoints", lambda im: sizes.append(im.size) or real(im))
    return sizes


def test_only_new_and_changed_images_are_described(photos, folder, tmp_path, described):
    more = shutil.copytree(photos, tmp_path / "more")
    (more / "b3.png").unlink()
    shutil.copy(photos.parent / "both.png", more)
    Image.open(photos / "a1.png").resize((40, 40)).save(more / "a1.png")
    (more / "broken.jpg").write_bytes(b"\xff\xd8\xff")
    (folder / "groups.csv").write_text("mine")
    with pytest.warns(InputWarning) as said:
        made = index(more, folder)
    assert "broken.jpg" in str(said[0].message)
    assert str(said[1].message).endswith("(1): a1.")
    assert described == [(40, 40), (112, 56)]
    assert made.summary == "7 images, 5 with speech, 6 with labels"
    assert len(list(folder.glob("index-data/*.jpg"))) == 7
    assert (folder / "groups.csv").read_text() == "mine"


def test_gaze_speech_and_labels_are_added_without_the_images(folder, looked, described):
    gaze = pd.concat([looked("a1.png", 10), looked("a1", 20, observer="o2")])
    index(None, folder, gaze=gaze.rename(columns={"image": "slide"}), case_column="slide")
    speech = pd.DataFrame({"image": ["b3", "a1"], "speaker": "dr1", "text": ["Ulcer.", "Crust."]})
    speech["id"] = ["n1", "n2"]
    labels = pd.DataFrame({"file": ["A1.PNG", "photos/b3.png"], "patient": ["5", "x9"]})
    made = index(None, folder, gaze=looked("a1", 40), speech=speech, labels=labels)
    assert not described
    assert (made.fixations["x"] * 56).round().tolist() == [20, 21, 40, 41]
    assert made.gaze_maps.sum(axis=1).round(6).tolist() == [1, 0, 0, 0, 0, 0]
    assert made.terms.loc["a1", ["silvery scale", "crust", "plaque"]].tolist() == [1, 1, 0]
    assert made.units[["crust", "elbow", "psoriasis"]].tolist() == ["SEC", "LOC", "DX"]
    assert made.labels["patient"].tolist() == ["5", "1", "2", "3", "4", "x9"]
    assert "".join(made.labels["kind"]) == "aaabbb"


@pytest.mark.parametrize("writes", range(4))  # a thumbnail, descriptors, the tables, the record
def test_a_stop_at_any_write_leaves_the_index_and_loses_no_finished_image(
    photos, folder, tmp_path, monkeypatch, described, writes
):
    (more := tmp_path / "more").mkdir()
    shutil.copy(photos.parent / "both.png", more)
    before, allowed = search(folder, case="a1", only="looks").results, iter(range(writes))

    def stopping(file):
        if next(allowed, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", stopping)
        with pytest.raises(KeyboardInterrupt):
            index(more, folder)
    (folder / "index-data" / ".0123456789ab.partial.npz").touch()  # as a kill leaves it
    assert search(folder, case="a1", only="looks").results.equals(before)
    assert "both" in index(more, folder).cases
    assert len(described) == (2 if writes < 2 else 1)
    assert not list(folder.rglob("*partial*"))


def test_a_first_run_that_was_stopped_is_no_index_yet(photos, tmp_path, monkeypatch, described):
    with monkeypatch.context() as patch:
        patch.setattr(building, "finish", lambda made: made)
        index(photos, tmp_path)
    with pytest.raises(StorageError, match="not finished"):
        search(tmp_path, all=True)
    assert len(index(photos, tmp_path).cases) == len(described) == 6


def test_a_refused_first_run_leaves_no_folder(photos, tmp_path):
    with pytest.raises(InputError, match="no file"):
        index(photos, tmp_path / "index", labels=tmp_path / "missing.csv")
    assert not list(tmp_path.iterdir())


def test_an_index_inside_the_images_does_not_index_its_thumbnails(photos, tmp_path):
    shutil.copy(photos / "a1.png", tmp_path)
    assert index(tmp_path, tmp_path).cases == index(tmp_path, tmp_path).cases == ["a1"]


def test_other_features_or_tokens_are_refused(photos, folder, speech):
    before = (folder / "index.json").read_bytes()
    with pytest.raises(OptionError, match="was made with sift"):
        index(photos, folder, features="facebook/dinov2-small")
    with pytest.raises(InputError, match="other options for tokens"):
        index(photos, folder, speech=speech[:1], tokens="words")
    assert (folder / "index.json").read_bytes() == before
    assert "silvery" in index(None, folder, speech=speech, tokens="words").terms
    assert "ulcerated" in index(None, folder, speech=speech.assign(text="Ulcerated.")).terms


def test_damage_is_named_and_mended(photos, folder, built, described):
    path = folder / "index-data" / built.thumbnail("a2").with_suffix(".npz").name
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(DamagedFileError, match="narratives index"):
        search(folder, case="a1", only="looks")
    assert np.array_equal(index(photos, folder).vectors, built.vectors)
    assert len(described) == 1


@pytest.mark.parametrize(
    ("edit", "error"), [({"format": 2}, NewerFormatError), ({"tables": "../x"}, DamagedFileError)]
)
def test_a_record_that_is_not_ours_is_refused(folder, edit, error):
    (record := folder / "index.json").write_text(json.dumps(json.loads(record.read_text()) | edit))
    with pytest.raises(error, match=r"index\.json"):
        ImageIndex.load(folder)


@pytest.mark.parametrize(
    "text",
    [
        "image,kind\n007,x\n12,y\n",
        "Study 4\n\nKind;Image\nx;007.JPG\n\ny;12.jpg\n",
        "id,photo,kind\n900,7,x\n901,12,y\n",
    ],
)
def test_labels_are_read_as_users_save_them(photos, tmp_path, text):
    for name in ("007", "12"):
        shutil.copy(photos / "a1.png", tmp_path / f"{name}.png")
    (tmp_path / "labels.csv").write_text(text)
    made = index(tmp_path, tmp_path / "index", labels=tmp_path / "labels.csv")
    assert made.labels["kind"].to_dict() == {"007": "x", "12": "y"}


@pytest.mark.filterwarnings("ignore::narratives.InputWarning")
def test_input_that_is_not_about_these_images_is_refused(folder, looked):
    faults = {
        "No case in": {"labels": pd.DataFrame({"image": ["zz"], "kind": ["a"]})},
        "earlier row": {"labels": pd.DataFrame({"image": ["a1", "a1.png"], "kind": ["a", "b"]})},
        "which image a narrative": {"speech": pd.DataFrame({"text": ["A papule."]})},
        "which image was looked": {"gaze": looked("a1", 5).drop(columns="image")},
        "No fixation": {"gaze": looked("a1", 500)},
        "about fixations": {"pixels_per_degree": 30},
    }
    for message, given in faults.items():
        with pytest.raises(InputError, match=message):
            index(None, folder, **given)
