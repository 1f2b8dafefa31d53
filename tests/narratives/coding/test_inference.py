import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import cohen_kappa_score

from narratives.coding.folds import make_folds
from narratives.coding.inference import infer_codes
from narratives.coding.layout import Layout
from narratives.coding.record import Coding
from narratives.coding.ridge import Ridge
from narratives.errors import InputError


def infer(rows, given, n_codes=3):
    coded = rows.assign(code=rows["code"].where(given, -1))
    return infer_codes(coded, n_codes, np.random.default_rng(0), list("abcd")[:n_codes])


@pytest.fixture(scope="module")
def study(simulated):
    rows = simulated(0, n=120)
    return rows, infer(rows, rows["id"] < "n015")


def test_given_codes_stand_in_the_result_and_in_every_draw(study):
    rows, coding = study
    given = rows["code"].to_numpy()[:300]
    assert coding.given.tolist() == [True] * 300 + [False] * 2100
    assert (coding.codes[:300] == given).all()
    assert (coding.draws[:, :300] == given).all()
    assert (coding.probability[:300] == 1).all()
    assert coding.probabilities.sum(axis=1) == pytest.approx(1)


def test_the_order_codes_rows_whose_words_tell_nothing(study):
    rows, coding = study
    silent = rows["text"].map(lambda text: max(map(ord, text)) < 0x4E14) & ~coding.given
    assert (coding.codes == rows["code"])[silent].mean() > 0.65  # A guess gets a third.


def test_the_kappa_and_the_probabilities_are_what_they_claim(study):
    rows, coding = study
    truth, codes = rows["code"][300:], coding.codes[300:]
    overall = coding.kappas.iloc[0]
    assert coding.kappas["code"].tolist() == ["all", "a", "b", "c"]
    assert overall["low"] < cohen_kappa_score(truth, codes) < overall["high"]
    assert coding.kappa == pytest.approx(cohen_kappa_score(truth, codes), abs=0.07)
    assert coding.probability[300:].mean() == pytest.approx((truth == codes).mean(), abs=0.04)


def test_the_tested_draws_blur_coded_and_uncoded_narratives_alike(study):
    rows, coding = study
    right = (coding.tested_draws == rows["code"].to_numpy()).mean(axis=0)
    assert coding.tested_on == "held out"
    assert right[:300].mean() == pytest.approx(right[300:].mean(), abs=0.06)


def test_a_record_gives_the_same_coding_back(study):
    coding = study[1]
    again = Coding.from_record(json.loads(json.dumps(coding.to_record(), allow_nan=False)))
    for name, value in vars(coding).items():
        if isinstance(value, pd.DataFrame):
            pd.testing.assert_frame_equal(value, getattr(again, name))
        else:
            assert np.array_equal(value, getattr(again, name)), name


def test_words_that_only_mark_their_own_narrative_earn_no_kappa():
    rng = np.random.default_rng(0)
    ids = np.repeat(np.arange(60), 6)
    rows = pd.DataFrame({"id": ids, "text": [f"w{i}x" for i in ids]})
    coding = infer(rows.assign(code=rng.integers(3, size=60)[ids]), ids < 40)
    assert coding.kappa < 0.2
    assert coding.probability[~coding.given].mean() < 0.5
    assert any("are weak" in caution for caution in coding.cautions)


def test_with_few_rows_empty_the_tests_keep_the_given_codes(simulated):
    rows = simulated(1, n=6).assign(text="")
    coding = infer(rows, rows.index % 10 != 5)
    assert coding.tested_on == "given"
    assert (coding.tested_draws == rows["code"].where(coding.given, -1).to_numpy()).all()
    assert (coding.codes == rows["code"])[~coding.given].mean() > 0.7
    assert "12 of the 12 rows without a code have no text" in coding.cautions[0]


def test_the_speaker_of_a_turn_tells_its_code():
    rng = np.random.default_rng(0)
    codes = rng.integers(2, size=200)
    speakers = np.where(codes, "Doctor", "Patient")
    rows = pd.DataFrame({"id": np.arange(200) // 20, "speaker": speakers, "code": codes})
    assert (infer(rows.assign(text="yes"), rows["id"] < 4, 2).codes == codes).all()


def test_a_speaker_whom_the_coder_passed_over_is_reported(simulated):
    rows = simulated(0, n=4).assign(speaker=["Doctor", "Patient"] * 40)
    assert "no row of 'Patient'" in infer(rows, rows["speaker"] == "Doctor").cautions[0]


def test_one_empty_row_gets_the_kappa_of_the_held_out_ones(simulated):
    rows = simulated(0, n=6, telling=0.9)
    assert infer(rows, rows.index != 7).kappa > 0.9


def test_a_code_that_is_given_once_stands_and_is_reported(simulated):
    rows = simulated(2, n=8)
    rows.loc[3, "code"] = 3
    coding = infer(rows, rows["id"] < "n004", 4)
    assert coding.codes[3] == 3
    assert any("narratives have 'd'" in caution for caution in coding.cautions)


def test_the_narrative_to_code_next_is_the_one_in_doubt(simulated):
    rows = simulated(3, n=12, telling=0.8)
    rows.loc[rows["id"] == "n009", "text"] = "something else"
    listed = infer(rows, rows["id"] < "n005").next_to_code
    assert listed["id"][0] == "n009"
    assert sorted(listed["id"]) == [f"n{i:03}" for i in range(5, 12)]


def test_too_little_to_learn_from_is_refused(simulated):
    rows = simulated(0, n=6)
    with pytest.raises(InputError, match="only 2 of the 6 narratives have any"):
        infer(rows, rows["id"] < "n002")
    with pytest.raises(InputError, match="all the others have the code 'b'"):
        infer(rows, rows["code"] == 1)


@pytest.mark.parametrize("role", ["case", "speaker"])
def test_cases_and_speakers_are_held_out_whole_if_the_rest_are_new(role):
    def folds(n_coded):
        ids = np.arange(60)
        rows = pd.DataFrame({"id": ids, role: ids // 5, "code": np.where(ids < n_coded, 0, -1)})
        return make_folds(Layout.of(rows), np.random.default_rng(0))

    assert folds(20).together == (role,)
    assert (np.ptp(folds(20).of[:20].reshape(4, 5), axis=1) == 0).all()
    assert folds(10).narrow == (role,)


def test_leaving_folds_out_equals_fitting_without_them():
    rng = np.random.default_rng(0)
    features = sparse.random_array((40, 15), density=0.4, format="csr", rng=rng)
    codes, folds, rows = rng.integers(3, size=40), np.arange(40) % 4, np.arange(40)
    quick = Ridge(features, rows, codes, 3, folds).scores(rows, [1, 2])
    plain = Ridge(features, rows[np.isin(folds, [0, 3])], codes, 3, folds).scores(rows, [])
    assert quick == pytest.approx(plain)


@pytest.mark.slow
def test_fifteen_coded_notes_give_the_sections_of_the_rest(shared_data):
    notes = pd.read_csv(shared_data / "aci_sections" / "segments.csv")
    rows = notes.assign(text=notes["text"].str.split(r"(?<=[.!?])\s+")).explode("text")
    truth, rng = pd.factorize(rows["unit"])[0], np.random.default_rng(7)
    given = rows["id"].isin(rng.permutation(rows["id"].unique())[:15]).to_numpy()
    coding = infer_codes(rows.assign(code=np.where(given, truth, -1)), 8, rng)
    real = cohen_kappa_score(truth[~given], coding.codes[~given])
    assert real >= 0.85
    assert coding.kappa == pytest.approx(real, abs=0.07)
