"""A small index of simulated figures with narratives, for the tests of grouping and of its page."""

import shutil
from functools import cache

import numpy as np
import pandas as pd

from narratives.study import group, index
from tests.checks.two_ways import draw

ODD = "=<img src=x onerror=alert(1)> é&#"  # the name of one image
SAID = ["a red plaque with scale", "a blue papule with crust"], ["on the elbow", "on the face"]


@cache
def _made(root):
    truth = draw("figures", root / "images", np.random.default_rng(0), each=4, levels=2)
    (root / "images" / "i0015.png").rename(root / "images" / f"{ODD}.png")
    spoken = truth[:14]
    texts = [f"{SAID[0][colour]} {SAID[1][shape]}" for colour, shape in spoken.to_numpy()]
    speech = pd.DataFrame({"id": spoken.index, "case": spoken.index, "text": texts})
    group(index(root / "images", root / "index", speech=speech), [])
    return root / "index"


def copy_of_index(tmp_path_factory):
    """16 images, i0000 to i0014 and `ODD`, of which the first 14 have a narrative."""
    made = _made(tmp_path_factory.getbasetemp() / "two-ways")
    return shutil.copytree(made, tmp_path_factory.mktemp("grouping") / "index")
