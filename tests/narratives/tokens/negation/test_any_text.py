"""Whatever is said, the rules neither fail nor look beyond their sentence."""

import numpy as np
import pytest

from narratives.tokens.negation import cues, grammar
from narratives.tokens.negation.wordings import wording_of

MARKS = [",", ",", ";", ":", "(", ")", "/", "-", "(-)", "(+)", "\n", "<scale>", "<red skin>"]
ENGLISH = "or and of history mother if ago think for to suggest any which including however 2"


def words_of(language):
    if language == "en":
        return sorted(cues.FIRST_WORDS | grammar.COPULAS) + ENGLISH.split() * 3
    sets = [part for part in wording_of(language) if isinstance(part, frozenset)]
    return sorted(set().union(*sets) - {"bzw"})  # A full stop after that ends no sentence.


@pytest.mark.parametrize("language", ["en", "de", "es", "nl", "fr"])
def test_a_jumble_of_cues_leaves_the_sentences_around_it_alone(said_of, language):
    rng, words = np.random.default_rng(0), words_of(language)
    pieces = words + MARKS * (len(words) // len(MARKS))
    for _ in range(300):
        jumble = " ".join(rng.choice(pieces, rng.integers(1, 12)))
        said_of(jumble, language)
        said = said_of(f"<Melanoma>. So {jumble}. <Psoriasis>", language)
        assert said[0] == said[-1] == (False, ""), jumble
