"""Fits of whole utterances."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score, normalized_mutual_info_score

from narratives import InputError, read_corpus
from narratives.cli import main
from narratives.errors import OptionError
from narratives.study import Study, fit, match, topics
from tests.checks.prose import prose

QUICK = {"tokens": "utterances", "chains": 2, "warmup": 200, "draws": 20, "jobs": 1}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def table():
    table = prose(np.random.default_rng(0))
    table.loc[3, ["text", "act"]] = "Xyzzy plugh.", 0
    return table.assign(late=table["case"].str[1:].astype(int) % 2)


@pytest.fixture(scope="module")
def folder(table, tmp_path_factory):
    out = tmp_path_factory.mktemp("utterances")
    with warnings.catch_warnings(action="ignore"):
        fit(table.drop(columns="act"), out, detail="coarse", **QUICK)
    return out


@pytest.fixture(scope="module")
def study(folder):
    return Study.load(folder)


def test_patterns_are_the_acts_and_not_the_subjects(study, table):
    patterns = study.tokens["pattern"]
    assert normalized_mutual_info_score(table["act"], patterns) > 0.9
    assert adjusted_mutual_info_score(table["case"], patterns) < 0.02
    assert not any("itis" in name for name in study.names)
    assert (study.patterns["rests_on"] == "").all()


def test_every_utterance_has_a_row_even_with_no_known_word(folder, table):
    tokens = pd.read_csv(folder / "tokens.csv")
    assert tokens["text"].tolist() == table["text"].tolist()
    assert tokens["pattern"].notna().all()


def test_a_pattern_is_shown_by_its_own_utterances_from_different_cases_and_speakers(study, folder):
    page = (folder / "report.html").read_text("utf-8")
    for pattern, examples in study.examples.groupby("pattern"):
        own = study.tokens[study.tokens["pattern"] == pattern]
        assert examples["text"].isin(own["text"]).all()
        assert examples["case"].is_unique
        assert examples["speaker"].nunique() >= 3
        assert f"<blockquote>{examples['text'].iloc[0]}" in page
        first = study.names[pattern].split(", ")[0].lower().replace("#", "2")
        assert own["text"].str.lower().str.contains(first, regex=False).mean() > 0.25


def test_comparisons_and_matches_work(study):
    assert study.compare("late", permutations=99).significant.empty
    assert match(study, study)["shared"].all()


def test_a_finished_fit_is_resumed_unchanged_and_other_text_is_refused(folder, table):
    before, given = (folder / "model.nc").stat().st_mtime_ns, table.drop(columns="act")
    fit(given, folder, resume=True, detail="coarse", **QUICK)
    assert (folder / "model.nc").stat().st_mtime_ns == before
    other = given.assign(text=given["text"].str.replace("Please", "Now"))
    with pytest.raises(InputError, match="other narratives"):
        fit(other, folder, resume=True, detail="coarse", **QUICK)


def test_words_in_random_order_make_one_pattern(table, rng):
    words = rng.permutation(" ".join(table["text"]).replace(".", "").replace("?", "").split())
    texts = [" ".join(part) for part in np.array_split(words, len(table))]
    shuffled = table.drop(columns="act").assign(text=texts)
    assert len(fit(shuffled, split="segments", **QUICK).names) == 1


def test_narratives_with_nothing_in_common_are_refused():
    with pytest.raises(InputError, match="nothing in common"):
        fit(pd.DataFrame({"text": ["One.", "Two.", "Three."]}), **QUICK)


def test_commands_that_count_terms_say_to_use_words(table):
    with pytest.raises(OptionError, match="words"):
        topics(table, tokens="utterances")


@pytest.mark.slow
def test_the_sections_of_real_notes_are_found(shared_data):
    table = pd.read_csv(shared_data / "aci_sections" / "segments.csv")
    tokens = fit(table[["id", "text"]], **QUICK | {"chains": 1}).tokens
    truth = table["unit"].to_numpy()[tokens["segment"]]
    assert normalized_mutual_info_score(truth, tokens["pattern"]) >= 0.58


@pytest.mark.slow
def test_real_answers_are_not_grouped_by_their_case(shared_data):
    study = fit(read_corpus(shared_data / "dermavqa" / "narratives.csv"), **QUICK)
    assert len(study.names) >= 5
    assert adjusted_mutual_info_score(study.origins["case"], study.tokens["pattern"]) <= 0.1


@pytest.mark.slow
@pytest.mark.models
def test_embeddings_are_added_and_a_saved_folder_of_the_model_works(table, tmp_path, capsys):
    models = pytest.importorskip("sentence_transformers")
    models.SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").save(str(tmp_path / "m"))
    table.drop(columns="act").to_csv(tmp_path / "prose.csv", index=False)
    command = ["fit", str(tmp_path / "prose.csv"), "--out", str(tmp_path / "out")]
    command += ["--tokens", "utterances", "--detail", "coarse", "--chains", "1", "--warmup", "200"]
    for more in ([], ["--resume"]):
        assert main([*command, "--draws", "20", "--embed", str(tmp_path / "m"), *more]) == 0
    study = Study.load(tmp_path / "out")
    assert study.model.means_.shape[1] > 1
    assert normalized_mutual_info_score(table["act"], study.tokens["pattern"]) > 0.6
    assert adjusted_mutual_info_score(table["case"], study.tokens["pattern"]) < 0.05
    assert main([*command, "--embed", str(tmp_path / "no" / "such" / "model")]) == 2
    assert "neither a model's folder" in capsys.readouterr().err
