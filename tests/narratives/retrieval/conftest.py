import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import ndimage

from narratives.study import index

SPEECH = {
    "a1": ["Silvery scale on the elbow. Plaque psoriasis.", "A plaque with silvery scale."],
    "a2": ["A plaque on the knee, with scale. Psoriasis."],
    "a3": ["Guttate psoriasis on the back."],
    "b1": ["A pearly papule on the nose, with no scale. Basal cell carcinoma."],
    "b2": ["A pearly papule on the cheek. Basal cell carcinoma."],
}


def texture(kind, shift=0):
    """Blobs that SIFT can tell from those of another kind. A shift is another view of them."""
    noise = ndimage.gaussian_filter(np.random.default_rng(ord(kind)).normal(size=(64, 64)), 1.5)
    return (128 + 400 * noise).clip(0, 255).astype(np.uint8)[shift : shift + 56, shift : shift + 56]


@pytest.fixture(scope="session")
def speech():
    rows = [(case, f"dr{n}", text) for case in SPEECH for n, text in enumerate(SPEECH[case])]
    return pd.DataFrame(rows, columns=["case", "speaker", "text"])


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    """Three views each of the textures a and b; and beside the folder, `both`: a left of b."""
    folder = tmp_path_factory.mktemp("study") / "photos"
    folder.mkdir()
    for kind in "ab":
        for view in (1, 2, 3):
            Image.fromarray(texture(kind, 2 * view)).save(folder / f"{kind}{view}.png")
    Image.fromarray(np.hstack([texture("a"), texture("b")])).save(folder.parent / "both.png")
    return folder


@pytest.fixture(scope="session")
def built(photos, speech):
    labels = pd.DataFrame({"image": ["a1", "a2", "a3", "b1", "b2", "b3"], "kind": list("aaabbb")})
    labels["patient"] = [1, 1, 2, 3, 4, 5]
    return index(photos, photos.parent / "index", speech=speech, labels=labels)


@pytest.fixture
def folder(built, tmp_path):
    """A copy of that index, to change."""
    return shutil.copytree(built.folder, tmp_path / "moved")


@pytest.fixture
def looked():
    def fixations(image, x, y=28, observer="o1"):
        row = {"image": image, "observer": observer, "x": x, "y": y, "duration_ms": 200}
        return pd.DataFrame([row, row | {"x": x + 1}])

    return fixations
