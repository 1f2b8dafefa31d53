import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import normalized_mutual_info_score

from narratives.errors import InputError
from narratives.study import fit
from narratives.tokens.detail import stock_share
from narratives.tokens.words import Words
from tests.checks.thoughts import brief_thoughts, recovered

pytestmark = pytest.mark.filterwarnings("ignore::ihmm.ConvergenceWarning")

LEVELS = ("coarse", "medium", "fine")

ONE_CHAIN = {"chains": 1, "draws": 40}  # with the whole warm-up, which is what finds the patterns


@pytest.fixture
def phrases(rng):
    """Pairs of words that always go together, in a random order."""
    return (2 * rng.integers(200, size=(100, 20, 1)) + [0, 1]).reshape(100, 40).tolist()


def test_the_stock_share_counts_pairs_that_go_together(phrases, rng):
    assert stock_share(phrases) == pytest.approx(20 / 39, abs=0.04)
    assert stock_share(rng.permutation(np.ravel(phrases)).reshape(100, 40).tolist()) < 0.02
    assert stock_share([["alone"], []]) == 0


def test_stock_phrases_and_size_make_the_priors_stickier(phrases, rng):
    shuffled = rng.permutation(np.ravel(phrases)).reshape(100, 40).tolist()
    kappa = Words.design(phrases, "medium").arguments["kappa"]
    assert kappa > 100 * Words.design(shuffled, "medium").arguments["kappa"]
    assert Words.design(3 * phrases, "medium").arguments["kappa"] == pytest.approx(
        3 * kappa, rel=0.01
    )


def test_a_small_corpus_of_words_gets_a_lower_eta(phrases):
    small, ample, large = (Words.design(n * phrases, "medium").arguments["eta"] for n in (1, 5, 10))
    assert 0.05 < small < ample == large


def test_a_finer_level_has_weaker_priors(phrases):
    for name in ("kappa", "eta"):
        coarse, medium, fine = (Words.design(phrases, level).arguments[name] for level in LEVELS)
        assert coarse > medium > fine
    with pytest.raises(InputError, match="coarse, medium or fine"):
        Words.design(phrases, "finest")


@pytest.mark.parametrize("detail", LEVELS)
def test_a_thought_of_one_token_is_not_swallowed_by_its_neighbours(detail):
    sequences, units = brief_thoughts(LEVELS.index(detail))
    frame = pd.DataFrame({"text": map(" ".join, sequences)})
    study = fit(frame, tokens="words", detail=detail, chains=2)
    assert study.model.sequences_ == sequences
    for unit in (0, 1):
        assert recovered(units, study.tokens["pattern"].to_numpy(), unit) > 0.8


@pytest.mark.slow
@pytest.mark.filterwarnings("error:The number of states keeps growing")
@pytest.mark.parametrize("name", ["dermavqa", "replicats"])
def test_real_words_fall_into_8_to_40_patterns(shared_data, name):
    study = fit(shared_data / name / "narratives.csv", tokens="words", **ONE_CHAIN)
    shares = study.tokens["pattern"].value_counts(normalize=True)
    assert 8 <= (shares.cumsum() < 0.95).sum() + 1 <= 40


@pytest.mark.slow
@pytest.mark.filterwarnings("error:The number of states keeps growing")
def test_the_spare_states_of_the_warm_up_are_not_taken_for_growth(shared_data):
    source = shared_data / "primock57" / "transcripts"
    study = fit(source, tokens="words", detail="fine", **ONE_CHAIN)
    assert study.model.n_states_ < 60


@pytest.mark.slow
def test_patterns_follow_the_sections_of_clinical_notes(shared_data):
    study = fit(shared_data / "aci_sections" / "segments.csv", tokens="words", **ONE_CHAIN)
    assert len(study.corpus) < len(study.corpus.segments)
    assert normalized_mutual_info_score(study.tokens["unit"], study.tokens["pattern"]) >= 0.33
