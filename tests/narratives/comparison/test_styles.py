from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from narratives import read_corpus
from narratives.cli import main
from narratives.errors import InputError
from narratives.study import Study, fit

CODED = Path(__file__).parents[3] / "examples" / "coded.csv"


def two_kinds(n=24):
    """Even narratives go round one way, and odd ones the other."""
    rng, rows = np.random.default_rng(0), []
    for k in range(n):
        steps = np.cumsum(rng.choice([0, 1 + k % 2], 30, p=[0.2, 0.8])) % 3
        rows += [(f"n{k}", f"s{k % 2}", "abc"[step]) for step in steps]
    return pd.DataFrame(rows, columns=["id", "speaker", "code"])


def test_the_speakers_planted_styles_are_found_and_given_to_their_narratives():
    study = fit(CODED, states="code")
    styles = study.styles("speaker")
    odd = study.corpus.narratives["speaker"].str[1:].astype(int).to_numpy() % 2
    assert sorted(pd.crosstab(odd, styles.table["style"]).to_numpy().ravel()) == [0, 0, 64, 64]
    assert styles.summary[0] == "The 16 speakers fall into 2 styles, of 8 and 8."
    assert styles.transitions["count"].sum() == study.counts().sum()


def test_styles_that_follow_speakers_too_few_to_hold_out_are_said_to():
    study = fit(two_kinds(), states="code")
    assert "may be those of the speakers" in " ".join(study.styles().summary)
    with pytest.raises(InputError, match="at least 6 speakers"):
        study.styles("speaker")


def test_saved_styles_are_labels_and_follow_the_codebook(tmp_path, no_figures):
    table = pd.concat([two_kinds(), pd.DataFrame({"id": ["short"], "speaker": "s0", "code": "a"})])
    fit(table, tmp_path, states="code")
    assert main(["styles", str(tmp_path)]) == 0
    text = table.rename(columns={"code": "text"})
    labelled = read_corpus(text, labels=tmp_path / "styles.csv").narratives["style"]
    assert labelled.iloc[:24].groupby(np.arange(24) % 2).nunique().tolist() == [1, 1]
    assert pd.isna(labelled["short"])
    assert pd.read_csv(tmp_path / "per-narrative.csv")["style"].nunique() == 2
    study = Study.load(tmp_path)
    assert study.rename({"a": "first"}).found_styles.n == 2
    assert study.with_codebook(study.codebook.assign(name="all")).found_styles.n == 1
