"""Notice text that is plainly not English, by the grammar words that it is made of."""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable

from narratives.errors import InputWarning
from narratives.messages import option
from narratives.tokens.english import FUNCTION_WORDS
from narratives.tokens.languages import NAMES, find_language, listed_stop_words
from narratives.tokens.speech import Word

_SAMPLE = 200  # words of each narrative
# English prose has about 45% of grammar words, and clinical notes about 25%.
_SURELY_ENGLISH = 0.4
_LEAST_SHARE, _LEAST_WORDS = 0.15, 3
_UNKNOWN = "?"


def sample_of(words: list[Word]) -> list[str]:
    """As much of a narrative as it takes to tell its language."""
    return [word.form for word in words[:_SAMPLE]]


def warn_of_language(named: str | None, samples: Iterable[list[str]]) -> None:
    """Warn if no language is named and the text is not English, or if its negations are unknown."""
    if named is None:
        doubt = _doubt(samples)
    elif (language := find_language(named)).is_supported:
        return
    else:
        doubt = (
            f"There are no rules for negation in {language.name}, so a concept that is denied "
            "counts as present. No stop words are left out either, since the lists for "
            f"{language.name} would drop its negations: give your own as {option('stop_words')}."
        )
    if doubt:
        warnings.warn(doubt, InputWarning, stacklevel=4)


def _guess(forms: list[str]) -> str | None:
    """The code of the language that some words are plainly in, "?" for another script, or None."""
    forms = [form for form in forms if form[0].isalpha()]
    english = sum(map(FUNCTION_WORDS.__contains__, forms))
    if english >= _SURELY_ENGLISH * len(forms) and len({*forms} & FUNCTION_WORDS) != 1:
        return None
    counts = Counter(form for form in forms if len(form) > 1 or not form.isascii())
    shared = {code: counts.keys() & listed_stop_words(code) for code in NAMES if code != "en"}
    best = max(shared, key=lambda code: sum(counts[form] for form in shared[code]))
    own = shared[best] - FUNCTION_WORDS
    count = sum(counts[form] for form in shared[best])
    if len(own) >= _LEAST_WORDS and count >= max(_LEAST_SHARE * len(forms), 1.5 * english):
        return best
    other_script = sum(not unicodedata.name(form[0], "").startswith("LATIN") for form in forms)
    return _UNKNOWN if 2 * other_script > len(forms) else None


def _doubt(narratives: Iterable[list[str]]) -> str:
    guesses: Counter[str | None] = Counter()
    together: list[str] = []
    for forms in narratives:
        guesses[_guess(forms)] += 1
        together += forms[: _SAMPLE - len(together)]
    total = guesses.total()
    del guesses[None]
    # Narratives of a few words each show their language only together.
    code = guesses.most_common(1)[0][0] if guesses else _guess(together)
    if code is None:
        return ""
    is_part = 0 < 2 * guesses.total() < total
    which = f"Of the {total:,} narratives, {guesses.total():,}" if is_part else "The narratives"
    seem = "seems" if is_part and guesses.total() == 1 else "seem"
    if code == _UNKNOWN:
        what, remedy = "not to be in English", option("language")
    else:
        what, remedy = f"to be in {find_language(code).name}, not English", option("language", code)
    return (
        f"{which} {seem} {what}. The rules for English miss another language's negations and keep "
        f"its stop words. Give {remedy}, or {option('language', 'en')} if English is right."
    )
