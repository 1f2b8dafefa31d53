import gzip

import pytest

from narratives.errors import InputError, InputWarning
from narratives.tokens import Tokenizer
from narratives.tokens.lexicons import load_lexicons, ontologies

CSV = (
    "concept,unit,parent,synonyms,abbreviations\n"
    "café au lait macule,PRI,macule,coffee spot|milk spot,CALM\n"
    "Bowen's disease,DX,,,\n"
)
OBO = """format-version: 1.2

[Term]
id: X:1
name: café au lait macule
synonym: "coffee spot" EXACT []
synonym: "birthmark" BROAD []
synonym: "blotch" EXACT []
synonym: "CALM" EXACT []
synonym: "calm" EXACT []

[Term]
id: X:2
name: freckle
synonym: "spots" EXACT []
synonym: "blotch" EXACT []

[Term]
id: X:3
name: tache
is_obsolete: true
"""


@pytest.fixture
def file(tmp_path):
    def write(content, name="mine.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize(
    "content",
    [
        CSV.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CSV.replace(",", "\t").encode("utf-16"),
        CSV.encode("utf-8-sig"),
        f"My lexicon,,,,\n,,,,\n{CSV},,,,\n",
        CSV.replace("concept,unit", "Concept , Thought unit").replace("|", " | "),
        CSV.replace("'", "\u2019").replace(" ", "\u00a0"),
        CSV.replace("PRI", "pri.").replace("DX", "\uff24\uff38"),
        CSV.replace("|milk spot", "") + "Café au lait macule,,,milk spot,\n",
    ],
)
def test_a_lexicon_reads_the_same_as_spreadsheets_save_it(file, content):
    def entries(content):
        found = load_lexicons([file(content)], [])
        return [e._replace(terms={term.lower() for term in e.terms}) for e in found]

    assert entries(content) == entries(CSV)
    assert [entry[:2] for entry in entries(content)] == [
        ("café au lait macule", "PRI"),
        ("Bowen's disease", "DX"),
    ]


def test_a_users_terms_match_without_accents_or_apostrophes(file, tokens_of):
    tokenizer = Tokenizer(lexicon=file(CSV))
    assert tokens_of("cafe-au-lait macules and bowen disease, stay calm", using=tokenizer) == [
        "café au lait macule",
        "Bowen's disease",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("term,unit\npapule,PRI\n", "no concept column"),
        ("concept,synonims\npapule,bump\n", "'synonims'"),
        ("concept,synonyms\npapule,\n,bump\n", "row 3: the concept is blank"),
        ('concept,synonyms\npapule,"bump, lump"\n', r"row 2: .*Put \| between"),
        ("concept,synonyms\npapule,bump\nnodule,Bump\n", "row 3: 'Bump' already means 'papule'"),
        ("concept,unit\npapule,PRI\npapule,SEC\n", "row 3: .*one unit"),
        ("concept,unit\n", "no concept"),
    ],
)
def test_a_faulty_lexicon_is_named_with_its_row(file, content, message):
    with pytest.raises(InputError, match=f"mine.csv.*{message}"):
        Tokenizer(lexicon=file(content))


def test_a_term_that_cannot_match_is_reported_and_not_cut_down(file, tokens_of):
    with pytest.warns(InputWarning, match="'SIL lesion' in row 2"):
        tokenizer = Tokenizer(lexicon=file("concept,synonyms\ndysplasia,SIL lesion\n"))
    assert tokens_of("a lesion", using=tokenizer) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"lexicon": "dermatolgy"}, "no lexicon 'dermatolgy'"),
        ({"lexicon": []}, "need a `lexicon`"),
        ({"semantic_types": ["T047"]}, "only to UMLS"),
    ],
)
def test_a_faulty_choice_of_lexicon_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Tokenizer(**arguments)


def test_the_first_lexicon_wins_a_wording_and_the_longest_match_wins_all(file, tokens_of):
    mine = file("concept,synonyms\nflake,scaly\npapule of doom,\n")
    text = "a scaly papule of doom"
    for lexicons, first in (([mine, "dermatology"], "flake"), (["dermatology", mine], "scale")):
        assert tokens_of(text, using=Tokenizer(lexicon=lexicons)) == [first, "papule of doom"]


def test_a_concept_that_two_lexicons_know_is_one_token(file, table_of):
    mine = file("concept,synonyms\nPruritus,the prickles\n")
    table = table_of("itchy with the prickles", using=Tokenizer(lexicon=["dermatology", mine]))
    assert table[["token", "unit"]].to_numpy().tolist() == [["itch", "SEC"]] * 2


@pytest.mark.parametrize("content", [OBO, OBO.replace("é au", "é\u00a0au").encode("cp1252")])
def test_an_obo_file_gives_only_exact_unambiguous_and_current_terms(file, tokens_of, content):
    tokenizer = Tokenizer(lexicon=file(content, "mine.obo"))
    assert tokens_of("coffee spots and CALM", using=tokenizer) == ["café au lait macule"] * 2
    assert tokens_of("birthmark blotch calm spots tache", using=tokenizer) == []


def test_a_faulty_obo_file_is_named_with_its_line(file):
    with pytest.raises(InputError, match=r"mine\.obo, line 6"):
        Tokenizer(lexicon=file(OBO.replace('"coffee spot"', "coffee spot"), "mine.obo"))


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(ontologies, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install.*\[ontologies\]"):
        Tokenizer(lexicon="hpo")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("hpo", "mild itching after collecting falls on the left", [["Pruritus", ""]]),
        ("mondo", "let the cold face and arms settle, it is psoriasis", [["psoriasis", "DX"]]),
        ("uberon", "a tip: come back about the spots on the elbows", [["elbow", "LOC"]]),
    ],
)
def test_an_ontology_matches_its_terms_and_no_everyday_words(table_of, name, text, expected):
    pytest.importorskip(ontologies.ONTOLOGIES[name].package)
    table = table_of(text, using=Tokenizer(lexicon=name))
    assert table[["token", "unit"]].to_numpy().tolist() == expected


@pytest.fixture
def umls(tmp_path):
    """A made-up release in the Rich Release Format."""
    atoms = [
        ("C1", "ENG", "S", "N", "Rodent ulcer (disorder)"),
        ("C1", "ENG", "P", "N", "Basal cell carcinoma"),
        ("C1", "ENG", "S", "N", "BCC"),
        ("C1", "ENG", "S", "O", "Basalioma"),
        ("C1", "GER", "P", "N", "Basaliom"),
        ("C2", "ENG", "P", "N", "Elbow"),
        ("C3", "ENG", "P", "N", "Hospital"),
    ]
    names = "".join(
        f"{cui}|{language}|{status}|L1|PF|S1|Y|A1||||SRC|PT|1|{text}|0|{suppress}||\n"
        for cui, language, status, suppress, text in atoms
    )
    (tmp_path / "META").mkdir()
    (tmp_path / "META" / "MRCONSO.RRF").write_text(names)
    (tmp_path / "META" / "MRSTY.RRF.gz").write_bytes(
        gzip.compress(
            b"C1|T191|B2|Neoplastic Process|AT1||\nC2|T029|A2|Body Location or Region|AT2||\n"
            b"C3|T073|A1|Manufactured Object|AT3||\n"
        )
    )
    return tmp_path


def test_umls_gives_english_unsuppressed_names_of_clinical_types(umls, table_of):
    text = "rodent ulcer or bcc of the elbow, basalioma or Basaliom in hospital"
    table = table_of(text, using=Tokenizer(lexicon=umls))
    assert table[["text", "token", "unit"]].to_numpy().tolist() == [
        ["rodent ulcer", "Basal cell carcinoma", "DX"],
        ["bcc", "Basal cell carcinoma", "DX"],
        ["elbow", "Elbow", "LOC"],
    ]


def test_semantic_types_are_chosen_by_code_or_name(umls, tokens_of):
    tokenizer = Tokenizer(lexicon=umls, semantic_types=["t029", "Manufactured Object"])
    assert tokens_of("bcc of the elbow in hospital", using=tokenizer) == ["Elbow", "Hospital"]
    with pytest.raises(InputError, match="no semantic type 'T999'"):
        Tokenizer(lexicon=umls, semantic_types="T999")


def test_an_incomplete_umls_release_is_named_with_its_fault(umls):
    names = umls / "META" / "MRCONSO.RRF"
    names.write_text(names.read_text()[:-15])
    with pytest.raises(InputError, match="line 7, has too few fields"):
        Tokenizer(lexicon=umls)
    names.unlink()
    with pytest.raises(InputError, match=r"has no MRCONSO\.RRF"):
        Tokenizer(lexicon=umls)
