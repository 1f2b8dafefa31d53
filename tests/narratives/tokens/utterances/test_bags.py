import numpy as np
import pytest

from narratives.tokens.utterances import design
from narratives.tokens.utterances.bags import Said, bag_of, repeat_weights, term_weights
from narratives.tokens.utterances.embedding import find_projection


def test_words_of_few_cases_or_of_one_speaker_count_less():
    said = [
        Said(
            f"well would {'eczema' * (case < 4)} {'basically' * (who == 0)}",
            "",
            str(case),
            str(who),
        )
        for case, who in np.ndindex(30, 4)
    ]
    weights = term_weights(said)
    assert weights["would"] == pytest.approx(1)
    assert weights["eczema"] < 0.1
    assert weights["basically"] < 0.5


def test_a_long_utterance_weighs_as_the_root_of_its_words():
    weights = dict.fromkeys("abcdefghijklmnop", 1.0)
    assert sum(bag_of(" ".join(weights), weights, 1.5).values()) == pytest.approx(6)
    assert bag_of("a zebra", weights, 1.5) == {"a": 1}


def test_only_long_utterances_that_other_narratives_repeat_weigh_less():
    long = "please keep the area clean and dry"
    texts = [(long, str(n)) for n in range(4)] + [("okay", "0"), ("okay", "1")]
    assert repeat_weights([Said(*pair, "", "") for pair in texts]) == [0.5] * 4 + [1, 1]


@pytest.mark.parametrize(("slope", "wanted"), [(2, 2.5), (100, 1.5), (0.1, 4.7)])
def test_the_evidence_is_the_least_that_reaches_the_variety(slope, wanted):
    assert design._evidence_for("medium", lambda evidence: slope * evidence) == wanted


def test_the_projection_keeps_what_varies_inside_a_case_and_drops_the_case(rng):
    cases, acts = np.repeat(np.arange(40), 10), rng.integers(2, size=400)
    vectors = rng.normal(size=(400, 60)) * 0.1
    vectors[:, :10] += 3 * rng.normal(size=(40, 10))[cases]
    vectors[:, 10] += acts
    found = find_projection(vectors, cases)(vectors)

    def explained(values):
        return 1 - np.linalg.lstsq(found, values - values.mean())[1].item() / (400 * values.var())

    assert explained(vectors[:, 0]) < 0.05
    assert explained(acts) > 0.5
