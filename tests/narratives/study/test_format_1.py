"""A small simulated study as format 1 stored it, less its report. It is never made anew."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from narratives.readers import read_corpus
from narratives.study import Study, compare

FOLDER = Path(__file__).with_name("format-1")


@pytest.mark.parametrize("name", ["patterns", "transitions", "tokens", "compare-correct"])
def test_it_gives_the_tables_that_were_saved_with_it(name):
    study = Study.load(FOLDER)
    table = study.comparisons["correct"].table if "compare" in name else getattr(study, name)
    saved = pd.read_csv(FOLDER / f"{name}.csv", dtype={"id": str}).dropna(axis=1, how="all")
    pd.testing.assert_frame_equal(table[list(saved)], saved, check_dtype=False)


def test_it_keeps_its_labels_names_and_lexicon():
    study = Study.load(FOLDER)
    assert study.corpus.narratives.loc["001", ["case", "speaker"]].tolist() == ["C0", "P1"]
    assert study.names[0] == "Renamed"
    new = read_corpus(pd.DataFrame({"text": ["A bump and a macule, without flaking."]}))
    assert study.tokenizer.tokenize(new)["token"].tolist() == ["papule", "no scale"]


@pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
def test_work_on_it_can_go_on(tmp_path):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    assert len(compare(tmp_path, "correct", permutations=200).table) == 25
    assert (tmp_path / "report.html").is_file()
