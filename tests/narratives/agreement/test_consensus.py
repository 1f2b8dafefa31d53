from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.agreement import lexical_consensus
from narratives.errors import InputError, InputWarning


@pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    rows=st.lists(
        st.tuples(st.sampled_from("AB"), st.text("wxyz", max_size=5), st.sampled_from("pqr")),
        min_size=1,
        max_size=8,
    ),
    between=st.booleans(),
)
def test_consensus_is_the_mean_cosine_over_the_pairs(study, rows, between):
    frames = study(*[row[:2] for row in rows], speaker=[row[2] for row in rows])
    for result in lexical_consensus(*frames, between_speakers=between).itertuples():
        members = [
            (np.array([text.count(letter) for letter in "wxyz"]), speaker)
            for case, text, speaker in rows
            if case == result.case and text
        ]
        cosines = [
            a @ b / np.sqrt((a @ a) * (b @ b))
            for (a, first), (b, second) in combinations(members, 2)
            if not between or first != second
        ]
        assert (result.pairs, result.narratives - result.empty) == (len(cosines), len(members))
        expected = np.mean(cosines) if cosines else np.nan
        assert result.consensus == pytest.approx(expected, nan_ok=True, abs=1e-11)


def test_identical_disjoint_and_lone_narratives_give_one_zero_and_nothing(study):
    frames = study(("z", "abc"), ("z", "cba"), ("y", "abc"), ("y", "de"), ("x", "a"), ("", "a"))
    table = lexical_consensus(*frames)
    assert table.columns[:3].tolist() == ["case", "narratives", "consensus"]
    assert table["case"].tolist() == ["z", "y", "x"]
    np.testing.assert_array_equal(table["consensus"], [1, 0, np.nan])
    divided = lexical_consensus(*frames, per_vocabulary=True)
    np.testing.assert_array_equal(divided["consensus"], [1 / 3, 0, np.nan])


def test_empty_narratives_and_repeated_speakers_are_reported(study):
    with pytest.warns(InputWarning, match=r"without tokens \(1 of 3\).*n2"):
        lexical_consensus(*study(("A", "a"), ("A", "a"), ("A", ""), speaker=["", "", ""]))
    with pytest.warns(InputWarning, match="`between_speakers=True`"):
        lexical_consensus(*study(("A", "a"), ("A", "a"), speaker=["p", "p"]))


def test_faulty_tables_are_refused(study):
    tokens, narratives = study(("A", "a"), ("A", "b"))
    for arguments, message in [
        ((tokens, narratives.assign(case="")), "`case_column`"),
        ((tokens, narratives.reset_index()), "not in the index"),
        ((tokens[["id"]], narratives), "columns id, token"),
    ]:
        with pytest.raises(InputError, match=message):
            lexical_consensus(*arguments)
    with pytest.raises(InputError, match="`speaker_column`"):
        lexical_consensus(tokens, narratives, between_speakers=True)
