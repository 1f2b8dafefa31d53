import json
import pickle
import warnings

import pytest
from sklearn.base import clone

from narratives.cli import main
from narratives.errors import InputWarning, OptionError
from narratives.tokens import ConceptExtractor, Tokenizer
from narratives.tokens.languages import NAMES, find_language, lemma
from narratives.tokens.speech import SENTENCE, spoken_words

# A text, its words off the stop list, a lexicon, and the concepts that this finds.
TEXTS = {
    "de": (
        "Ich sehe, ähm, rote Papeln auf dem Arm, aber keine Schuppen. Es könnte ein Ekzem sein.",
        "sehe rote papeln arm aber keine schuppen könnte ekzem",
        "rote Papel,Schuppe,Ekzem",
        "rote Papel,no Schuppe,Ekzem",
    ),
    "es": (
        "Hay unas pápulas rojas en el brazo, pero no hay escamas. Puede ser un eccema.",
        "pápulas rojas brazo pero no escamas puede eccema",
        "pápula roja,escama,eccema",
        "pápula roja,no escama,eccema",
    ),
    "nl": (
        "Ik zie, euh, rode plekken op de arm, maar geen schilfers. Het zou eczeem kunnen zijn.",
        "zie rode plekken arm maar geen schilfers zou eczeem kunnen",
        "rode plek,schilfer,eczeem",
        "rode plek,no schilfer,eczeem",
    ),
    "fr": (
        "Il y a, euh, des papules rouges sur le dos, mais pas d'érosions. Ce serait de l'eczéma.",
        "papules rouges dos mais pas érosions serait eczéma",
        "papule rouge,érosion,eczéma",
        "papule rouge,no érosion,eczéma",
    ),
}


@pytest.fixture
def lexicon_of(tmp_path):
    def write(names):
        (tmp_path / "lexicon.csv").write_text("\n".join(["concept", *names.split(",")]), "utf-8")
        return tmp_path / "lexicon.csv"

    return write


@pytest.mark.parametrize("code", TEXTS)
def test_words_lose_a_languages_stop_words_and_keep_its_negations_and_hedges(tokens_of, code):
    text, words, _, _ = TEXTS[code]
    assert tokens_of(text, using=Tokenizer("words", language=code)) == words.split()


@pytest.mark.parametrize("code", TEXTS)
def test_concepts_match_by_lemma_and_are_negated_also_after_saving(
    corpus_of, lexicon_of, tmp_path, code
):
    text, _, names, tokens = TEXTS[code]
    Tokenizer(lexicon=lexicon_of(names), language=code).save(tmp_path / "tokenizer.json")
    tokenizer = Tokenizer.load(tmp_path / "tokenizer.json")
    assert tokenizer.language == code
    with warnings.catch_warnings(action="error"):
        assert tokenizer.tokenize(corpus_of(text))["token"].tolist() == tokens.split(",")


@pytest.mark.parametrize("code", TEXTS)
@pytest.mark.parametrize("kind", ["words", "concepts"])
def test_text_that_is_plainly_not_english_gets_a_warning(corpus_of, dermatology, kind, code):
    tokenizer = dermatology if kind == "concepts" else Tokenizer(kind)
    with pytest.warns(InputWarning) as caught:
        tokenizer.tokenize(corpus_of(TEXTS[code][0]))
    assert f"`language='{code}'`" in str(caught[0].message)


def test_a_few_narratives_in_another_language_are_counted(corpus_of):
    texts = ["There is a red plaque on the arm."] * 4 + [TEXTS["de"][0]]
    corpus = corpus_of(*({"id": str(n), "text": text} for n, text in enumerate(texts)))
    with pytest.warns(InputWarning, match="Of the 5 narratives, 1 seems to be in German"):
        Tokenizer("words").tokenize(corpus)


def test_another_script_gets_the_warning_too(corpus_of):
    with pytest.warns(InputWarning, match="not to be in English"):
        Tokenizer("words").tokenize(corpus_of("红色 丘疹 没有 鳞屑"))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("scale plaque erythema de novo cafe au lait macules in situ", None),
        ("Pt c/o SOB, hx CHF, DM, MI, PE. Neg ANA. 5 mg po bid.", None),
        (TEXTS["de"][0], "English"),
    ],
)
def test_terse_english_and_a_named_language_get_no_warning(corpus_of, text, language):
    with warnings.catch_warnings(action="error"):
        assert len(Tokenizer("words", language=language).tokenize(corpus_of(text))) > 5


@pytest.mark.parametrize(
    ("code", "text", "sentences"),
    [
        ("de", "Eine Dermatose, z. B. Ekzem bzw. Psoriasis. Am 3. Tag ggf. Biopsie.", 2),
        ("de", "V. a. Hepatitis B. Kein Fieber.", 2),
        ("es", "Una dermatosis, p. ej. eccema. La Dra. Ruiz dice que no. Hay escamas.", 3),
        ("nl", "Een dermatose, bijv. eczeem. Het zit op de hand. Geen jeuk.", 3),
        ("fr", "Une dermatose, p. ex. un eczéma. Env. trois mois.", 2),
        ("en", "It is H. pylori. Not hepatitis B. No fever.", 3),
    ],
)
def test_an_abbreviation_ends_no_sentence_in_a_text_or_in_timed_words(code, text, sentences):
    for parts in ([text], text.split()):
        segments = [(row, part, "", False) for row, part in enumerate(parts)]
        words = spoken_words(segments, find_language(code))
        assert sum(word.gap >= SENTENCE for word in words) == sentences


def test_a_language_without_rules_for_negation_says_so_and_drops_no_word(corpus_of):
    with pytest.warns(InputWarning, match="no rules for negation in Italian"):
        table = Tokenizer("words", language="it").tokenize(corpus_of("Non ci sono squame"))
    assert table["token"].tolist() == ["non", "ci", "sono", "squame"]


@pytest.mark.slow
@pytest.mark.parametrize("code", NAMES)
def test_the_libraries_have_every_language_that_is_offered(code):
    language = find_language(code)
    assert len(language.function_words) > 30
    assert lemma("Xyzzy", code) == "xyzzy"
    assert not language.shortens("", "xyzzy", "Next")


def test_the_forms_of_a_german_word_share_a_base_and_other_words_do_not():
    pairs = """Wunde Wunden, Blase blasen, Fleck Flecken, Basaliom Basaliome, gerötet gerötete,
        Exkoriation Exkoriationen, erythematös erythematöser, Leber LEBER, Leben Lebens"""
    bases = [{lemma(word, "de") for word in pair.split()} for pair in pairs.split(",")]
    assert [len(base) for base in bases] == [1] * 9
    assert len(set().union(*bases)) == 9


@pytest.mark.parametrize("name", ["de", "DE", "German", "deutsch", "de-CH", "de_DE"])
def test_a_language_goes_by_its_code_or_name(name):
    assert Tokenizer("words", language=name).language == "de"


def test_an_unknown_language_is_refused_with_the_choices():
    with pytest.raises(OptionError, match=r"'klingon'.*de \(German\)") as refusal:
        Tokenizer("words", language="klingon")
    assert refusal.value.parameter == "language"


@pytest.mark.parametrize(
    "content", [b"skin\nLesion\n", b"\xef\xbb\xbfskin, lesion # ours\r\n", b'"skin"\t"lesion"']
)
def test_a_file_adds_stop_words_for_words_and_concepts(tokens_of, tmp_path, content):
    (tmp_path / "stop.txt").write_bytes(content)
    text = "The skin has no lesion or scale. Dry skin."
    for kind, tokens in (("words", "no,or,scale,dry"), ("concepts", "no scale,dry skin")):
        Tokenizer(kind, stop_words=tmp_path / "stop.txt").save(tmp_path / "tokenizer.json")
        saved = Tokenizer.load(tmp_path / "tokenizer.json")
        assert tokens_of(text, using=saved) == tokens.split(",")


def test_a_missing_or_empty_file_of_stop_words_is_refused(tmp_path):
    (tmp_path / "empty.txt").write_text("# none yet\n")
    for name in ("missing.txt", "empty.txt"):
        with pytest.raises(OptionError, match=name):
            Tokenizer("words", stop_words=tmp_path / name)


@pytest.mark.parametrize(
    ("kind", "options", "number"),
    [
        ("words", {"language": "en", "stop_words": ["skin"]}, 1),
        ("words", {"language": "de"}, 2),
        ("concepts", {"language": "en"}, 1),
        ("concepts", {"stop_words": ["skin"]}, 2),
    ],
)
def test_only_a_file_that_the_first_release_would_misread_has_a_new_format(
    lexicon_of, tmp_path, kind, options, number
):
    Tokenizer(kind, lexicon_of("scale"), **options).save(tmp_path / "tokenizer.json")
    assert json.loads((tmp_path / "tokenizer.json").read_text())["format"] == number


def test_the_extractor_takes_both_options_through_cloning_and_pickling():
    extractor = clone(ConceptExtractor("words", language="de", stop_words=["arm"])).fit([])
    again = pickle.loads(pickle.dumps(extractor))
    assert again.transform(["Keine Schuppen auf dem Arm."]) == [["keine", "schuppen"]]


def test_a_command_takes_both_options(lexicon_of, tmp_path, capsys):
    text, _, names, _ = TEXTS["de"]
    (tmp_path / "a.txt").write_text(text, "utf-8")
    (tmp_path / "stop.txt").write_text("Ekzem")
    flags = ["--lexicon", lexicon_of(names), "--stop-words", tmp_path / "stop.txt"]
    assert main(["concepts", *map(str, [tmp_path / "a.txt", *flags]), "--language", "de"]) == 0
    rows = [line.split(",") for line in capsys.readouterr().out.splitlines()[1:]]
    assert [(row[3], row[5]) for row in rows] == [("rote Papel", "False"), ("Schuppe", "True")]
