import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.agreement import Relatedness, case_relatedness, narrative_relatedness
from narratives.errors import InputError, InputWarning

quiet = pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
SCORES = {"a": 0.9, "b": 0.5, "c": 0.1, "d": 0.0, "t": 1.0}


def pairs(*rows):
    return pd.DataFrame(rows, columns=["first", "second", "relatedness"])


@pytest.fixture(scope="module")
def dermatology():
    return Relatedness()


@pytest.fixture(scope="module")
def letters():
    return Relatedness((), table=pairs(*[("t", name, score) for name, score in SCORES.items()]))


@pytest.fixture
def lexicon(tmp_path):
    path = tmp_path / "lexicon.csv"
    path.write_text("concept,parent,synonyms\nowl,bird,hooter\nwren,bird,\nbarn owl,owl,\ncod,,\n")
    return path


def test_relatedness_falls_from_synonyms_through_relatives_to_strangers(dermatology):
    names = ["BCCs", "nodular basal cell carcinoma", "squamous cell carcinoma", "elbow"]
    scores = dermatology.matrix(names, "basal cell carcinoma").squeeze()
    assert 1 == scores.iloc[0] > scores.iloc[1] > scores.iloc[2] > scores.iloc[3] == 0


def test_a_wording_is_a_synonym_only_as_a_whole(dermatology):
    assert dermatology.name(" Rodent  ulcers") == "basal cell carcinoma"
    assert not any(map(dermatology.knows, ["not melanoma", "melanoma or nevus", "", "1"]))


def test_extended_definitions_match_a_worked_example(lexicon):
    """Wren is 2 wren + bird; cod shares no word; zebra is unknown, and like only itself."""
    matrix = Relatedness(lexicon).matrix(["wren", "barn owl", "owl", "cod", "zebra", "hooter"])
    common, rare = 1 + np.log(6 / 3), 1 + np.log(6 / 2)  # of 5 names, "owl" is in two
    overlap = common**2 / (common**2 + rare**2)
    assert matrix.loc["wren", "owl"] == pytest.approx(1 / np.sqrt(5 * (6 + 4 * overlap)))
    assert matrix.loc["wren", ["barn owl", "cod", "zebra"]].tolist() == [0, 0, 0]
    assert matrix.loc["owl", "hooter"] == 1
    np.testing.assert_allclose(matrix, matrix.T)
    np.testing.assert_array_equal(np.diag(matrix), 1)


def test_definitions_relate_concepts_that_share_no_name(lexicon):
    written = {
        "concept": ["hooter", "cod", "yak"],
        "definition": ["Hunts fish.", "A fish", "An ox"],
    }
    with pytest.warns(InputWarning, match=r"lexicon lacks \(1 of 3\).*yak"):
        related = Relatedness(lexicon, definitions=pd.DataFrame(written))
    assert related.matrix("owl", "cod").squeeze() > 0


def test_a_table_holds_in_both_orders_and_for_synonyms(lexicon, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("first;second;relatedness\nHooter;wren;0,25\n")
    matrix = Relatedness(lexicon, table=path).matrix(["wren", "owl", "barn owl"])
    np.testing.assert_array_equal(matrix, [[1, 0.25, 0], [0.25, 1, 0], [0, 0, 1]])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pairs(("a", "b", 7)), "from 0 to 1"),
        (pairs(("a", "b", "high")), "from 0 to 1"),
        (pairs(("a", "", 0.5)), "blank"),
        (pairs(("a", "b", 0.5), ("B", "A", 0.6)), "one score"),
        (pairs(), "needs the header"),
        ("nowhere.csv", "no file"),
    ],
)
def test_faulty_tables_are_refused(table, message):
    with pytest.raises(InputError, match=message):
        Relatedness((), table=table)


@quiet
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.lists(st.lists(st.sampled_from([*SCORES, "no t"]), max_size=7), min_size=1, max_size=4))
def test_top_n_is_the_mean_of_the_highest_distinct_affirmed_concepts(study, letters, said):
    frames = study(*[("A", tokens) for tokens in said], truth="t")
    table = narrative_relatedness(*frames, "truth", letters)
    ranked = [sorted((SCORES[t] for t in set(tokens) - {"no t"}), reverse=True) for tokens in said]
    for n in (1, 3, 5, 10):
        expected = pd.Series([np.mean(scores[:n]) if scores else np.nan for scores in ranked])
        np.testing.assert_allclose(table[f"top_{n}"], expected)
        np.testing.assert_allclose(case_relatedness(table)[f"top_{n}"], expected.mean())


def test_a_target_holds_for_its_whole_case_and_an_unknown_one_scores_nothing(study, letters):
    frames = study(("A", "a"), ("A", "b"), ("B", "a"), ("C", "a"), truth=["T", None, "zebra", None])
    with pytest.warns(InputWarning) as caught:
        table = case_relatedness(narrative_relatedness(*frames, "Truth", letters, top=[1]))
    np.testing.assert_allclose(table["top_1"], [0.7, np.nan, np.nan])
    assert [str(warning.message).split(": ")[-1] for warning in caught] == ["C.", "zebra."]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"other": 1}, "no column 'truth'"),
        ({"truth": [0, 1]}, "column of concepts"),
        ({"truth": ["a", "b"]}, "several targets"),
        ({"truth": ""}, "is empty"),
    ],
)
def test_faulty_targets_are_refused(study, letters, labels, message):
    with pytest.raises(InputError, match=message):
        narrative_relatedness(*study(("A", "a"), ("A", "b"), **labels), "truth", letters)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mine.csv", "concept,definition\nzorbix,{}\npustule,\n"),
        (
            "mine.obo",
            '[Term]\nid: X:1\nname: zorbix\ndef: "{}" []\n\n[Term]\nid: X:2\nname: pustule\n',
        ),
    ],
)
def test_a_lexicons_own_definitions_relate_a_finding_to_a_diagnosis(tmp_path, name, content):
    scores = []
    for definition in ("A disease with pustules.", "A disease with blisters."):
        (tmp_path / name).write_text(content.format(definition))
        scores.append(Relatedness(tmp_path / name).matrix("zorbix", "pustule").squeeze())
    assert scores[0] > 0.3
    assert scores[1] == 0
