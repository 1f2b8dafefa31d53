"""The base form of a word, and the inflection that it carries.

Only plurals, possessives and regular participles are undone. A lemmatiser alone would also take
"lower" to "low" and "worse" to "bad", which are other concepts.
"""

from functools import lru_cache

from narratives.tokens.english import FUNCTION_WORDS, word_set

# Bit flags, so that a word of a term can accept several.
BASE, PLURAL, POSSESSIVE, PAST, PRESENT_PARTICIPLE = 1, 2, 4, 8, 16

# Plurals that simplemma does not know, or takes for verbs.
_CLASSICAL = {
    "agnoses": "agnosis",
    "atoses": "atosis",
    "comedones": "comedo",
    "igines": "igo",
    "calves": "calf",
    "ae": "a",
}
# Participles with a sense of their own: a numbing cream is not numbness.
_OWN_WORDS = word_set("reassuring numbing tendered tendering pained drugged scaled marked spotted")
_PLURAL_ENDINGS = ("s", "i", "a", "men", "children", "feet", "teeth", "lice")


def in_dictionary(form: str) -> bool:
    """Whether a lower-case form is a word of English."""
    import simplemma  # Late, since word tokens do without it.

    return simplemma.is_known(form, lang="en")


def _lemma(form: str) -> str:
    import simplemma

    return simplemma.lemmatize(form, lang="en").lower()


@lru_cache(maxsize=2**18)
def uninflect(form: str) -> tuple[str, int]:
    """The base of a lower-case form, and which inflection was taken off."""
    if form in FUNCTION_WORDS or form in _OWN_WORDS or len(form) < 3:
        return form, BASE
    if form.endswith("'s"):
        return uninflect(form[:-2])[0], POSSESSIVE
    for plural, singular in _CLASSICAL.items():
        if form.endswith(plural):
            return form.removesuffix(plural) + singular, PLURAL
    if form.endswith(("ed", "ing")):
        inflection = PAST if form.endswith("ed") else PRESENT_PARTICIPLE
    elif form.endswith(_PLURAL_ENDINGS) and not form.endswith(("ss", "us", "is")):
        inflection = PLURAL
    else:
        return form, BASE
    if in_dictionary(form):
        base = _lemma(form)
    elif form.endswith("ies"):
        base = form[:-3] + "y"
    else:
        base = form.removesuffix("s")
    return base, BASE if base == form else inflection
