"""What the words of a language other than English need: stop words, lemmas and abbreviations.

They come from the libraries stop-words, simplemma and sentencex, none of which downloads anything.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from narratives.errors import OptionError
from narratives.messages import some
from narratives.tokens.english import FUNCTION_WORDS, STOP_WORDS, word_set

# The first name is the English one.
NAMES = {
    "en": "English",
    "de": "German Deutsch",
    "es": "Spanish Español Espanol Castellano",
    "nl": "Dutch Nederlands Flemish",
    "fr": "French Français Francais",
    "bg": "Bulgarian",
    "ca": "Catalan",
    "cs": "Czech",
    "da": "Danish",
    "el": "Greek",
    "fi": "Finnish",
    "hi": "Hindi",
    "hu": "Hungarian",
    "id": "Indonesian",
    "it": "Italian",
    "nb": "Norwegian no",
    "pl": "Polish",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sk": "Slovak",
    "sv": "Swedish",
    "tr": "Turkish",
    "uk": "Ukrainian",
}

# What is taken off a library's stop list: negations, hedges, words of contrast or inference, and
# words that describe a finding, such as the French "dos" (back) and "droite" (right).
_KEPT = {
    "de": """nicht nichts nein kein keine keinem keinen keiner keines ohne weder noch nie kann
        kannst können könnt könnte muss muß müssen musst mußt müßt musste soll sollen sollst sollt
        sollte würde würden aber doch sondern oder ob wenn weil denn daher deshalb darum zwar nur
        sonst etwas weg""",
    "es": """no ni nada nadie ningún ninguna ningunas ninguno ningunos nunca sin tampoco apenas casi
        puede pueden puedo pueda podemos podeis poder podrá podrán podria podría podriais podriamos
        podrian podrían podrias pudo debe deben sería serían parece creo posible tal vez considera
        cierto cierta verdad aproximadamente pero sino aunque embargo porque si o excepto salvo
        solo sólo solamente versus más menos poco poca pocos pocas mejor mayor gran grandes largo
        nuevo nueva nuevos nuevas bien bueno buena buenos buenas igual diferente diferentes lado
        fuerza dos tres cuatro cinco seis siete ocho tiempo""",
    "nl": """niet niets geen zonder kan kon kunnen moet zou maar doch toch of als omdat want dus
        meer""",
    "fr": """ne n n' pas ni sans aucun aucuns personne point plus moins peu peut devrait doit serait
        seraient aurait mais ou si car donc parce malgré sauf excepté hormis seulement versus vs
        dos droite haut grande nouveau nouveaux début force bon bien deux""",
}
_FILLERS = {
    "de": r"[äö]+h*m*(?<=[hm])",
    "es": r"e+m+",
    "nl": r"e+u+h+m*",
    "fr": r"h?e+u+h+m*|heu+|hu+m+|bah|hein",
}
# Short forms that the library lacks, and those of its own that mostly do end a sentence.
_CLINICAL = word_set("pat li bds dr dra mme mevr pt aprox izq dcha")
_ENDING = word_set("no etc usw enz")
_BEFORE_ORDINALS = word_set("am im vom zum zur beim der die das den dem des ab seit")
_ELISION = re.compile(r"(?i)\b(?:[cdjlmnst]|\w{0,5}qu)'(?=\w)")


@dataclass(frozen=True, eq=False)
class Language:
    """The rules of one language. `find_language` makes one of each.

    Attributes:
        stop_words: What word tokens leave out. Negations and hedges are never among them.
        function_words: The words that carry grammar, negations included.
    """

    code: str
    stop_words: frozenset[str]
    function_words: frozenset[str]
    fillers: re.Pattern[str] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return find_language, (self.code,)

    @property
    def name(self) -> str:
        """The language's name in English."""
        return NAMES[self.code].split()[0]

    @property
    def is_supported(self) -> bool:
        """Whether its negations are known. If not, it has no stop list, lest that drop them."""
        return self is ENGLISH or self.code in _KEPT

    def is_filler(self, form: str) -> bool:
        """Whether a word is this language's "um"."""
        return self.fillers is not None and self.fillers.fullmatch(form) is not None

    def shortens(self, earlier: str, word: str, following: str) -> bool:
        """Whether the full stop after `word` only shortens it, and so ends no sentence."""
        if len(word) == 1 and word.isalpha():
            # "H. pylori" and "z. B. Ekzem" go on, and "Hepatitis B. No fever" does not.
            if word.isupper() and following.islower():
                return True
            is_pair = word.islower() or len(earlier) == 1 or len(following) == 1
            return is_pair and self is not ENGLISH
        if self is ENGLISH:
            return False
        if word.isdigit():
            return self.code == "de" and earlier.lower() in _BEFORE_ORDINALS
        return word.lower() in _CLINICAL or _is_abbreviation(word, self.code)

    def without_elisions(self, text: str) -> str:
        """The text with a space for the apostrophe of "d'eczéma", which makes it two words."""
        if self.code in ("fr", "it", "ca") and "'" in text:
            return _ELISION.sub(lambda found: f"{found[0][:-1]} ", text)
        return text


ENGLISH = Language("en", STOP_WORDS, FUNCTION_WORDS)


def find_language(name: str | None) -> Language:
    """The language with this name or code ("German", "de", "de-CH"); English for None."""
    if name is None:
        return ENGLISH
    wanted = re.split(r"[-_]", str(name).strip().casefold())[0]
    for code, names in NAMES.items():
        if wanted in (code, *names.casefold().split()):
            return ENGLISH if code == "en" else _language(code)
    known = [f"{code} ({names.split()[0]})" for code, names in NAMES.items()]
    raise OptionError("language", f"is {name!r}. Choose one of {some(known, len(known))}.")


def code_of(name: str | None) -> str | None:
    """The code of a language that is named, or None if none is."""
    return None if name is None else find_language(name).code


@cache
def listed_stop_words(code: str) -> frozenset[str]:
    """A language's stop list as the library has it."""
    from stop_words import get_stop_words

    return frozenset(word.lower() for word in get_stop_words(NAMES[code].split()[0].lower()))


@cache
def _language(code: str) -> Language:
    listed = listed_stop_words(code)
    stop_words = listed - word_set(_KEPT[code]) if code in _KEPT else frozenset()
    fillers = re.compile(_FILLERS[code]) if code in _FILLERS else None
    return Language(code, stop_words, listed, fillers)


@lru_cache(maxsize=2**18)
def lemma(text: str, code: str) -> str:
    """What the forms of a word have in common, in lower case: its lemma, or a stem of that."""
    import simplemma

    # Without its capital, a German noun may be read as a verb.
    spelling = text.capitalize() if code == "de" else text.lower()
    is_known = simplemma.is_known(spelling, lang=code)
    base = (simplemma.lemmatize(spelling, lang=code) if is_known else text).lower()
    if code == "de":
        # The dictionary lacks many medical words, and has "Blase" and "Blasen" as two lemmas.
        stem = re.sub(r"(?<=\w{3})" + ("en?$" if is_known else "(?:e[nrs]?|(?<=el)n)$"), "", base)
        is_participle = stem != base and stem.startswith("ge")  # "gerötete" is from "gerötet"
        return lemma(stem, code) if is_participle and stem.endswith("t") else stem
    is_plural = not is_known and code in ("es", "fr", "nl", "pt", "ca") and len(text) > 4
    return base.removesuffix("s") if is_plural else base


@lru_cache(maxsize=2**16)
def _is_abbreviation(text: str, code: str) -> bool:
    import sentencex
    import simplemma

    if len(sentencex.segment(code, f"Aaa bbb {text}. Ccc ddd.")) > 1:
        return False
    # The lists also hold whole words that can be short for others: "hand." in Dutch, "no." in
    # Spanish. In a clinical text they are the words.
    is_word = len(text) > 2 and text.islower() and simplemma.is_known(text, lang=code)
    return text.lower() not in _ENDING and not (is_word and re.search("[aeiou].*[^aeiou]$", text))
