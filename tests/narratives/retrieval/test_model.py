"""Search by the patches of a pretrained model."""

import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageDraw

from narratives.errors import OptionError
from narratives.images.attention import MIDDLE, Box, Spots
from narratives.images.model import RECOMMENDED, load_model
from narratives.images.parts import Parts, unit
from narratives.retrieval.patches import PatchSpace, pooled
from narratives.study import index, search

CORNER = Spots(np.array([[0.9, 0.1]]), np.array([[0.1, 0.2]]), np.ones(1))


@pytest.mark.parametrize("attention", [MIDDLE, CORNER, Box(0.15, 0.5, 0.4, 1)])
def test_a_cell_has_the_weight_of_the_places_in_it(attention):
    down, across = (np.mgrid[:200, :300] + 0.5) / [[[200]], [[300]]]
    density = attention.at(np.column_stack([across.ravel(), down.ravel()]))
    cells = density.reshape(4, 50, 3, 100).sum(axis=(1, 3)) / density.size
    assert np.allclose(attention.over(4, 3), cells, atol=1e-4)


def test_the_contributions_of_the_patches_add_up_to_the_likeness():
    rng, grid = np.random.default_rng(0), np.array([2, 3])
    images = [Parts(rng.integers(-9, 99, (6, 8)), rng.random(6), grid) for _ in range(4)]
    space = PatchSpace(vectors := np.array([pooled(parts, None) for parts in images]))
    expected = (vectors[0] - space.centre) @ (vectors[1] - space.centre)
    assert space.contributions(images[0], None, vectors[1]).sum() == pytest.approx(expected, 1e-3)


@pytest.mark.parametrize("size", [1, 2, 3, 40])
def test_an_image_finds_itself_first_in_a_collection_of_any_size(size):
    vectors = unit(1 + np.random.default_rng(size).normal(size=(size, 16)))
    scores = np.array([PatchSpace(vectors).scores(vector) for vector in vectors])
    assert np.allclose(scores, scores.T)
    assert np.allclose(scores.diagonal(), 1)
    assert scores.argmax(axis=1).tolist() == list(range(size))


def test_without_the_extra_sift_works_and_a_model_is_explained(photos, tmp_path, monkeypatch):
    for module in ("transformers", "huggingface_hub"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(OptionError, match="extra models"):
        index(photos, tmp_path, features="some/model")
    assert index(photos, tmp_path).features == "sift"


def drawing(shape, size):
    image = Image.new("RGB", (160, 160), "wheat")
    if shape == "disc":
        ImageDraw.Draw(image).circle((80, 80), size, "darkred")
    else:
        ImageDraw.Draw(image).regular_polygon((80, 80, size), 3, fill="navy")
    return image


@pytest.mark.models
def test_a_model_finds_what_is_looked_at_also_from_a_folder(tmp_path, looked):
    pytest.importorskip("transformers")
    (photos := tmp_path / "photos").mkdir()
    for shape in ("disc", "triangle"):
        for size in (35, 55):
            drawing(shape, size).save(photos / f"{shape}{size}.png")
    both = np.hstack([drawing("disc", 45), drawing("triangle", 45)])
    Image.fromarray(both).save(photos / "both.png")
    out = tmp_path / "index"
    for shape, x in [("disc", 80), ("triangle", 240)]:
        index(photos, out, features=RECOMMENDED, gaze=looked("both", x, 80))
        stored = search(out, case="both", top=2)
        assert set(stored.results["case"]) == {f"{shape}35", f"{shape}55"}
        assert stored.regions
        assert all(box.left < x / 320 < box.right for box, _ in stored.regions.values())
    marked = search(out, image=photos / "both.png", region="30,30,130,130", top=2)
    assert set(marked.results["case"]) == {"disc35", "disc55"}

    network = load_model(RECOMMENDED)[0].network
    network.save_pretrained(tmp_path / "copy")
    assert index(None, out, features=tmp_path / "copy").features == str(tmp_path / "copy")
    config = type(network.config)(hidden_size=384, num_hidden_layers=1, num_attention_heads=6)
    type(network)(config).save_pretrained(tmp_path / "other")
    with pytest.raises(OptionError, match="cannot be compared"):
        index(photos, out, features=tmp_path / "other")
    with pytest.raises(OptionError, match="One that works"):
        index(photos, tmp_path / "new", features=photos)


@pytest.mark.slow
@pytest.mark.models
@pytest.mark.filterwarnings("ignore::narratives.InputWarning")
def test_a_model_with_gaze_finds_photographs_of_the_same_class(tmp_path, shared_data):
    pytest.importorskip("transformers")
    osie = shared_data / "osie"
    for name in pd.read_csv(osie / "categories.csv")["image"]:
        shutil.copy(osie / "images" / f"{name}.jpg", tmp_path)
    given = {"gaze": osie / "fixations.csv", "labels": osie / "categories.csv"}
    made = index(tmp_path, tmp_path / "index", features=RECOMMENDED, pixels_per_degree=12, **given)
    row = search(made, all=True, target="category").scores.iloc[-1]
    assert row["chance"] == pytest.approx(0.18, abs=0.005)
    assert row["precision"] >= 0.82
