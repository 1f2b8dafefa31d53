import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives import study
from narratives.errors import InputError, InputWarning
from narratives.readers import read_corpus
from narratives.tokens import Tokenizer
from narratives.topic_analysis.documents import documents_of, over_position, over_speakers
from narratives.topic_analysis.labels import Target, held_out
from narratives.topics import clustering_scores

WORDS = np.array([f"q{a}{b}x" for a in "bcdfgh" for b in "aeiou"]).reshape(6, 5)

pytestmark = pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")


def narrate(say, n_cases=4, n_speakers=6, seed=0):
    """`say(case, speaker)` lists rows of WORDS, and a narrative has six words from each."""
    rng = np.random.default_rng(seed)
    rows = [
        {
            "id": f"c{case}s{speaker}",
            "case": f"c{case}",
            "speaker": f"s{speaker}",
            "text": ". ".join(w for row in say(case, speaker) for w in rng.choice(WORDS[row], 6)),
        }
        for case, speaker in np.ndindex(n_cases, n_speakers)
    ]
    return pd.DataFrame(rows)


def find(frame, **options):
    return study.topics(frame, tokens="words", **options)


def topic_of(found, row, level=0):
    """The one topic whose leading term is in that row of WORDS."""
    first = found.terms[found.terms["level"] == level].groupby("topic")["term"].first()
    (topic,) = first.index[first.isin(WORDS[row])]
    return topic


@pytest.fixture(scope="module")
def by_case():
    return narrate(lambda case, _: [case, case])


def test_planted_cases_are_recovered_and_the_tables_agree(by_case):
    found = find(by_case.drop(index=[0, 1, 6]))
    scores = found.scores.set_index("method")
    assert list(scores.index) == [
        *("anchor concepts", "k-means", "spectral clustering", "LSA", "chance")
    ]
    assert scores["accuracy"].iloc[:4].tolist() == [1, 1, 1, 1]
    assert abs(scores.loc["chance", "ami"]) < 0.15
    assert np.diag(found.confusion).tolist() == [4, 5, 6, 6]
    assert found.cluster_terms["narratives"].tolist() == [6, 6, 5, 4]
    assert found.topics["share"].tolist() == pytest.approx(np.array([6, 6, 5, 4]) / 21, abs=0.01)
    assert found.matrix.index.get_level_values("cluster").is_monotonic_increasing
    for case, rows in found.clusters.groupby("case"):
        assert set(rows["topic"]) == {topic_of(found, int(case[1]))}
        (cluster,) = set(rows["cluster"])
        assert set(found.cluster_terms["terms"][cluster].split(", ")) == set(WORDS[int(case[1])])


def test_a_narrative_without_shared_terms_is_kept_in_no_cluster_and_counts_as_wrong(by_case):
    with pytest.warns(InputWarning, match="get cluster -1: c0s2"):
        found = find(by_case.assign(text=by_case["text"].mask(by_case.index == 2, "zebra")))
    assert found.clusters["id"].tolist() == by_case["id"].tolist()
    assert found.clusters.loc[2, ["cluster", "topic"]].tolist() == [-1, -1]
    assert found.scores["accuracy"][:4].tolist() == pytest.approx([23 / 24] * 4)
    assert found.confusion.columns[-1] == -1
    assert "c0s2" in found.warnings[0]


def test_without_cases_the_number_of_clusters_is_called_a_guess_and_nothing_is_scored(by_case):
    with pytest.warns(InputWarning, match="no cases .* 3 are made"):
        found = find(by_case[["id", "text"]])
    assert found.scores is None
    assert set(found.figures()) == {"terms", "matrix"}


@pytest.mark.parametrize("options", [{}, {"over": "speaker"}, {"over": "position"}])
def test_cases_that_say_the_same_are_not_recovered(options):
    found = find(narrate(lambda *_: range(6), n_speakers=16), **options)
    assert found.scores["ami"].max() < 0.2


def test_a_seeded_topic_gathers_the_words_that_go_with_its_seed(by_case):
    with pytest.warns(InputWarning, match="left out: zebra"):
        found = find(by_case, seed_words=[[WORDS[2, 0].upper(), "zebra"]], topics=2, seed=2**40)
    (seeded,) = found.topics[found.topics["seed_words"] != ""].itertuples()
    assert seeded.seed_words == WORDS[2, 0]
    assert set(seeded.terms.split(", ")[:5]) == set(WORDS[2])


def test_a_seed_word_stands_for_its_concept():
    texts = ["basal cell carcinoma, pearly", "psoriasis with no scale"] * 3
    frame = pd.DataFrame({"text": texts, "case": list("ababab")})
    found = study.topics(frame, seed_words="BCC; not scaly", topics=2)
    assert set(found.topics["seed_words"]) == {"basal cell carcinoma", "no scale"}
    with pytest.raises(InputError, match="Did you mean psoriasis"):
        study.topics(frame, seed_words="psoriassis")


@pytest.mark.parametrize("options", [{}, {"ranks": (4, 2)}, {"over": "position"}])
def test_a_label_that_the_words_tell_is_predicted_on_hidden_cases(options):
    frame = narrate(lambda _, speaker: [speaker % 2, 2])
    found = find(frame.assign(sure=["no", "yes"] * 12), target="Sure", **options)
    check = found.prediction.iloc[0]
    assert (check.held_out, check.folds, check.chance) == ("case", 4, 0.5)
    assert check.balanced_accuracy > 0.9


def test_a_random_label_is_not_predicted(rng):
    frame = narrate(lambda *_: rng.choice(6, 2), n_cases=10, n_speakers=16)
    found = find(frame.assign(coin=rng.integers(2, size=160)), target="coin")
    assert found.prediction["balanced_accuracy"].item() < 0.62  # three standard errors


def test_the_held_out_check_leaves_out_each_whole_case_once(by_case, rng):
    codes, seen = np.tile([0, 1, -1], 8), []

    def predict(kept):
        seen.append(~kept)
        return np.where(kept, codes, 0)

    check = held_out(predict, Target("y", codes, ["a", "b"]), by_case.set_index("id"), rng)
    assert check["balanced_accuracy"].item() == 0.5
    assert np.sum(seen, axis=0).tolist() == [1] * 24
    assert [by_case["case"][hidden].nunique() for hidden in seen] == [1] * 4


def test_a_label_is_predicted_for_a_new_case_whose_own_words_are_louder():
    frame = narrate(lambda case, speaker: [2 + case] * 3 + [speaker % 2], n_speakers=12)
    found = find(frame.assign(sure=[0, 1] * 24), target="sure", topics=8)
    assert found.prediction["balanced_accuracy"].item() > 0.9


def test_topics_too_many_for_a_fold_or_for_clusters_are_warned_of(by_case):
    found = find(by_case.assign(sure=[0, 1] * 12), target="sure", topics=18)
    assert found.prediction is None
    assert any("too many for the narratives of a fold" in said for said in found.warnings)
    assert any("18 topics for 24 narratives" in said for said in found.warnings)


def test_a_scale_is_cut_at_its_quartiles_and_the_middle_is_unlabelled(by_case):
    found = find(by_case.assign(sure=np.arange(24).reshape(6, 4).T.ravel()), target="sure")
    assert list(found.profiles) == ["at most 5.75", "at least 17.25"]
    assert found.prediction["labelled"].item() == 12


@pytest.mark.parametrize(
    ("neural", "say"),
    [
        (False, lambda case, speaker: [case, case, case ^ speaker % 2]),
        (True, lambda case, _: [case, case, 4 + case // 2]),
    ],
    ids=["narratives", "words"],
)
def test_topics_with_something_in_common_get_one_parent(neural, say):
    found = find(narrate(say), ranks="4, 2", neural=neural)
    parents = found.topics["parent"][[topic_of(found, case) for case in range(4)]].tolist()
    assert parents in ([0, 0, 1, 1], [1, 1, 0, 0])


def test_over_position_finds_what_is_said_first_and_last():
    found = find(narrate(lambda *_: [0, 1, 1, 1, 2]), over="position", topics=3)
    assert found.profiles.loc[topic_of(found, 0), "first fifth"] > 0.95
    assert found.profiles.loc[topic_of(found, 2), "last fifth"] > 0.95


def test_over_speaker_finds_a_speakers_habit_and_tells_of_missing_pairs():
    frame = narrate(lambda _, speaker: [0, 1] if speaker == 4 else [0]).drop(index=0)
    with pytest.warns(InputWarning, match="1 of 24 pairs"):
        found = find(frame, over="speaker", topics=2)
    assert found.profiles.loc[topic_of(found, 1), "s4"] > 0.9


def test_over_speaker_takes_a_label_of_the_speakers():
    frame = narrate(lambda _, speaker: [speaker % 2, 2]).assign(senior=[0, 1] * 12)
    found = find(frame, over="speaker", target="senior", topics=3)
    assert found.prediction.loc[0, ["held_out", "balanced_accuracy"]].tolist() == ["speaker", 1]


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(list(WORDS[0])), max_size=9), min_size=4, max_size=4))
def test_the_tensors_hold_what_the_matrix_holds(extra):
    texts = [". ".join([*WORDS[1, :2], *words]) for words in extra]
    frame = pd.DataFrame({"text": texts, "case": list("aabb"), "speaker": list("xyxy")})
    corpus, tokenizer = read_corpus(frame), Tokenizer("words")
    documents = documents_of(corpus, tokenizer.tokenize(corpus), set())
    X = documents.X.toarray()
    np.testing.assert_allclose(over_position(documents).T.toarray().sum(axis=2), X)
    np.testing.assert_allclose(np.vstack(over_speakers(documents).T.toarray().swapaxes(1, 2)), X)


def test_gaze_parts_the_cases_that_words_cannot(rng):
    frame = narrate(lambda case, _: [case // 2] * 3, n_speakers=8)
    side = np.repeat([0, 1, 0, 1], 8)
    gaze = pd.DataFrame(np.eye(2)[side] + 0.1 * rng.random((32, 2)), columns=["left", "right"])
    gaze = gaze.assign(left=gaze["left"] * 1e4, id=frame["id"]).sample(frac=1, random_state=0)
    found = find(frame, with_=gaze)
    assert found.scores["accuracy"][0] > 0.9 > 0.75 > found.scores["accuracy"][1:].max()
    assert list(found.profiles) == ["left", "right"]


def test_relatedness_joins_narratives_that_share_no_word():
    frame = narrate(lambda case, speaker: [2 * case + speaker % 2] * 2, n_cases=2, n_speakers=8)
    pairs = [(a, b, 1) for row in (0, 2) for a in WORDS[row] for b in WORDS[row + 1]]
    table = pd.DataFrame(pairs, columns=["first", "second", "relatedness"])
    clusters = find(frame, relatedness=table).clusters
    assert clustering_scores(clusters["case"], clusters["cluster"]).accuracy == 1
    with pytest.raises(InputError, match="No two terms"):
        find(frame, related=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topics": 21}, "`topics` 21 .* 24 narratives and 20 terms"),
        ({"ranks": [30, 2]}, "The rank 30 is more"),
        ({"clusters": 25}, "`clusters` 25 is more"),
        ({"topics": 0}, "at least 2"),
        ({"seed": -1}, "at least 0"),
        ({"ranks": "2,4"}, "decrease"),
        ({"ranks": "4,-2"}, "decrease"),
        ({"ranks": "4,0"}, "decrease"),
        ({"ranks": "4", "neural": True}, "several levels"),
        ({"ranks": "4,2", "topics": 3}, "Leave out `topics`"),
        ({"related": True, "target": "case"}, "`target` and `related` together"),
        ({"low": 3}, "Name it with `target`"),
        ({"target": "nothing"}, "no column 'nothing'"),
        ({"target": "serial"}, "too few of each"),
        ({"target": "odd", "over": "speaker"}, "varies within both"),
        ({"seed_words": "qbax; qcax; qdax", "topics": 2}, "need `topics` 3"),
    ],
)
def test_a_faulty_option_is_explained(by_case, options, message):
    frame = by_case.assign(serial=by_case["id"], odd=np.arange(24) % 5)
    with pytest.raises(InputError, match=message):
        find(frame, **options)
