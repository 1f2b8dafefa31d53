import pytest


def spoken(*parts):
    """One segment a word, each half a second long; a number is a silence of that many seconds."""
    segments, now = [], 0.0
    for part in parts:
        text, length = (part, 0.5) if isinstance(part, str) else (None, part)
        if isinstance(part, tuple):
            text, length = part
        if text:
            segments.append({"text": text, "start": now, "end": now + length})
        now += length
    return [segment | {"ends_sentence": False} for segment in segments]


@pytest.mark.parametrize(
    ("parts", "tokens"),
    [
        (("plaque", 1.5, "psoriasis"), ["plaque psoriasis"]),
        (("plaque", 2.5, "psoriasis"), ["plaque", "psoriasis"]),
        (("plaque", ("sp", 2.5), "psoriasis"), ["plaque", "psoriasis"]),
        (("plaque", ("<sil>", 2.5), "psoriasis"), ["plaque", "psoriasis"]),
        (("plaque", 2.5, "um", "psoriasis"), ["plaque", "psoriasis"]),
        (("plaque", 1, ("um", 1), 1, "psoriasis"), ["plaque psoriasis"]),
        (("there", "is", "no", 3, "scale"), ["no scale"]),
        (("well", "no", 6, "psoriasis"), ["psoriasis"]),
    ],
)
def test_a_long_silence_ends_a_term_and_a_longer_one_a_denial(tokens_of, parts, tokens):
    assert tokens_of(*spoken(*parts)) == tokens
