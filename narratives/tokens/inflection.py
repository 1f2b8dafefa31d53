"""The base form of a word, and the inflection that it carries.

Only plurals, possessives and regular participles are undone. A lemmatiser alone would also take
"lower" to "low" and "worse" to "bad", which are other concepts.
"""

from functools import lru_cache

import simplemma

from narratives.tokens.english import FUNCTION_WORDS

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
_PLURAL_ENDINGS = ("s", "i", "a", "men", "children", "feet", "teeth", "lice")


def in_dictionary(form: str) -> bool:
    """Whether a lower-case form is a word of English."""
    return simplemma.is_known(form, lang="en")


@lru_cache(maxsize=2**18)
def uninflect(form: str) -> tuple[str, int]:
    """The base of a lower-case form, and which inflection was taken off."""
    if form in FUNCTION_WORDS or len(form) < 3:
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
        base = simplemma.lemmatize(form, lang="en").lower()
    elif form.endswith("ies"):
        base = form[:-3] + "y"
    else:
        base = form.removesuffix("s")
    return base, BASE if base == form else inflection
