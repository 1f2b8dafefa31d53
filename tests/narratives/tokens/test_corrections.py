"""A table of concepts, corrected or not, given back as input."""

from pathlib import Path

import pandas as pd
import pytest

from narratives.data.corpus import Corpus
from narratives.errors import InputWarning
from narratives.readers import read_corpus
from narratives.storage.spreadsheets import write_csv
from narratives.tokens import Tokenizer
from narratives.tokens.offsets import OFFSETS

pytestmark = pytest.mark.filterwarnings("error::narratives.errors.InputWarning")

EXAMPLES = Path(__file__).parents[3] / "examples" / "narratives.csv"
PRINTED = ["id", "position", "text", "concept", "unit", "negated", "start", "end", "context"]


@pytest.fixture
def read_back(tmp_path):
    def read(table, **options):
        write_csv(table, tmp_path / "concepts.csv")
        return read_corpus(tmp_path / "concepts.csv", **options)

    return read


def test_an_unchanged_table_gives_the_same_tokens_units_and_labels(dermatology, read_back):
    corpus = read_corpus(EXAMPLES)
    table = dermatology.tokenize(corpus)
    again = read_back(table[PRINTED].join(corpus.narratives, on="id"))
    pd.testing.assert_frame_equal(again.narratives, corpus.narratives)
    pd.testing.assert_frame_equal(
        dermatology.tokenize(again).drop(columns=["segment", *OFFSETS]),
        table.drop(columns=["segment", *OFFSETS]),
    )


def test_a_corrected_context_is_kept_and_a_label_of_that_name_stays_a_label(
    table_of, dermatology, read_back
):
    table = table_of("Her mother had melanoma. A papule.")[PRINTED]
    again = read_back(table.assign(context=["relative", "past"]))
    assert dermatology.tokenize(again)["context"].tolist() == ["relative", "past"]
    assert read_back(table.assign(context="clinic")).narratives["context"].tolist() == ["clinic"]
    assert dermatology.tokenize(read_back(table.drop(columns="context")))["context"].eq("").all()


def test_only_a_changed_unit_is_an_annotation(table_of, dermatology, read_back, tmp_path):
    table = table_of("a papule, psoriasis or eczema")[PRINTED].assign(unit=["PRI", "DIF", ""])
    read_back(table).save(tmp_path / "corpus.json")
    again = dermatology.tokenize(Corpus.load(tmp_path / "corpus.json"))
    assert again["unit"].tolist() == ["PRI", "DIF", "DX"]
    assert again["unit_source"].tolist() == ["lexicon", "annotation", "lexicon"]


def test_units_in_another_tools_table_are_annotations_even_if_they_agree(dermatology, read_back):
    corpus = read_back(pd.DataFrame({"id": "a", "concept": ["papule", "arm"], "unit": "PRI"}))
    assert dermatology.tokenize(corpus)["unit_source"].tolist() == ["annotation"] * 2


def test_the_whole_token_table_reads_back_with_its_annotations(table_of, dermatology, read_back):
    table = table_of({"text": "papule", "unit": "PRI"}, "no scale")
    assert table["unit_source"].tolist() == ["annotation", "lexicon"]
    for corpus in (read_back(table), read_corpus(table)):
        pd.testing.assert_frame_equal(
            dermatology.tokenize(corpus).drop(columns=OFFSETS), table.drop(columns=OFFSETS)
        )
        assert list(corpus.narratives) == ["case", "speaker"]


def test_times_of_long_utterances_are_not_taken_for_milliseconds(table_of, read_back):
    table = table_of({"text": "a red papule", "start": 2.0, "end": 14.5})
    assert read_back(table[PRINTED]).segments["end"].tolist() == [14.5, 14.5]


def test_a_synonym_typed_as_a_concept_is_kept_and_reported(table_of, dermatology, read_back):
    typed = ["BCC", "Papule", "frog spawn"]
    corpus = read_back(table_of("scale, crust, ulcer")[PRINTED].assign(concept=typed))
    with pytest.warns(InputWarning, match="'BCC' for 'basal cell carcinoma'.*'Papule' for 'pap"):
        assert dermatology.tokenize(corpus)["token"].tolist() == typed


def test_without_a_lexicon_the_units_are_said_to_count_as_annotations(table_of, read_back):
    corpus = read_back(table_of("a papule")[PRINTED])
    with pytest.warns(InputWarning, match="counts as an annotation"):
        Tokenizer("words").tokenize(corpus)
