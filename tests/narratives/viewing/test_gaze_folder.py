"""The folder that `narratives gaze` writes, its page, and the commands that take it."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from narratives.cli import main
from narratives.errors import NewerFormatError
from narratives.options import ReadOptions
from narratives.readers import read_corpus
from narratives.study import Viewing, classify, topics
from narratives.tables.features import read_features
from tests.browsing import NARROW, downloaded, opened, overflows, serious_faults

ROOT = Path(__file__).parents[3]
ODD = "<b>{{ 7 }} & co"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("gaze")
    rows = pd.read_csv(ROOT / "examples" / "fixations.csv").query("order <= 12")
    rows.drop(columns="pupil").replace({"case": {"I02": ODD}}).to_csv(home / "in.csv", index=False)
    (home / "images").mkdir()
    Image.new("RGB", (480, 360), "tan").save(home / "images" / "i01.png")
    flags = ["--images", f"{home}/images", "--image-size", "480x360", "--pixels-per-degree", "20"]
    assert main(["gaze", f"{home}/in.csv", "--out", f"{home}/out", *flags]) == 0
    assert main(["compare", f"{home}/out", "--by", "correct", "--permutations", "99"]) == 0
    return home / "out"


@pytest.fixture(scope="module")
def speech(folder):
    trials = Viewing.load(folder).trials.rename(columns={"observer": "speaker"})[::-1]
    words = trials["correct"].map({0: "red scaly plaque", 1: "brown round nodule"})
    return trials.assign(text=words).set_axis(pd.Index([f"n{n}" for n in range(24)], name="id"))


def test_the_reference_names_every_column(folder):
    reference = (ROOT / "docs" / "reference" / "files.md").read_text("utf-8")
    for name in ("regions", "fixations", "transitions", "visits", "styles", "components"):
        columns = set(pd.read_csv(folder / f"{name}.csv")) - {"correct", "source"}
        assert not [column for column in columns if f"`{column}`" not in reference], name
    for name, width in (("features", 882), ("maps", 768)):
        table = pd.read_csv(folder / f"{name}.csv")
        assert (list(table)[:3], table.shape) == (["id", "observer", "case"], (24, 3 + width))


def test_a_loaded_folder_saves_the_same_tables(folder, tmp_path):
    Viewing.load(folder).save(tmp_path)
    assert {"overall-correct.csv", "within-correct.csv"} < {p.name for p in folder.iterdir()}
    for table in folder.glob("*.csv"):
        assert (tmp_path / table.name).read_bytes() == table.read_bytes(), table.name
    assert not (folder / "previous").exists()


def test_a_newer_format_is_refused(folder, tmp_path):
    record = json.loads((folder / "viewing.json").read_text("utf-8"))
    (tmp_path / "viewing.json").write_text(json.dumps(record | {"format": 99}))
    with pytest.raises(NewerFormatError):
        Viewing.load(tmp_path)


def test_features_join_a_corpus_with_other_ids_by_speaker_and_case(folder, speech):
    joined = read_features(
        folder / "features.csv", read_corpus(speech.reset_index()), ReadOptions()
    )
    written = pd.read_csv(folder / "features.csv").iloc[::-1, 3:]
    assert joined.to_numpy().tolist() == written.to_numpy().tolist()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::narratives.InputWarning")
def test_topics_and_classify_take_the_features_and_the_folder(folder, speech):
    source, grid = speech.reset_index(), folder / "features.csv"
    assert topics(source, tokens="words", topics=2, with_=grid).profiles.shape == (2, 882)
    quick = {"classifiers": "lasso", "folds": 2, "group": "speaker"}
    found = classify(source, "correct", tokens="words", with_=grid, features="measures", **quick)
    assert found.scores["features"].tolist() == ["measures"]
    assert classify(folder, "correct", **quick).scores["accuracy"].notna().all()


@pytest.mark.slow
def test_each_images_figures_are_saved_under_safe_names(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "out")
    Viewing.load(folder).save(tmp_path / "out", figures="svg")
    for kind in ("overview", "mixture"):
        names = sorted(path.name for path in (tmp_path / "out" / "figures" / kind).iterdir())
        assert (len(names), "i01.svg" in names, "<" in "".join(names)) == (2, True, False)


@pytest.mark.slow
def test_the_page_shows_any_image_and_group_and_keeps_them_in_its_address(folder, chromium):
    visits = pd.read_csv(folder / "visits.csv")
    own = visits[(visits["case"] == ODD) & (visits["observer"] == "P03")]
    with opened(chromium, folder / "report.html", viewport=NARROW) as page:
        assert "simulated" in page.inner_text("main")
        assert page.locator("#panels image[href^='data:image/jpeg']").count() == 4
        page.get_by_role("button", name="Next").press("Enter")
        page.select_option("#group", "observer P03")
        page.reload()
        assert page.inner_text("#showing").startswith(f"{ODD}, observer P03: 1 of its 12 trials")
        counts = page.locator("#region-table td:nth-child(2)").all_inner_texts()
        assert list(map(int, counts)) == own["fixations"].tolist()
        _, saved = downloaded(page, page.locator("#panels").get_by_text("Save PNG").first)
        assert saved.startswith(b"\x89PNG")
        page.go_back()
        page.wait_for_function("document.querySelector('#group').value === ''")
        assert not overflows(page)
        assert serious_faults(page) == []
