"""Whisper's TSV and whisper.cpp's CSV: start, end and text, in milliseconds, with no ids."""

import re
from dataclasses import replace
from statistics import median

from narratives.data.corpus import Corpus
from narratives.data.segments import Speech
from narratives.readers.formats.whisper import join_syllables
from narratives.tables.context import Context

_HEADER = re.compile(
    r'^ {0,3}"?start"? {0,3}(?P<mark>[\t,;|]) {0,3}"?end"? {0,3}(?P=mark) {0,3}'
    r'(?P<speaker>"?speaker"? {0,3}(?P=mark) {0,3})?"?text"?[ \t,;]{0,9}$',
    re.IGNORECASE | re.MULTILINE,
)
_QUOTED = re.compile(r'"((?:[^"\\]|""|\\.)*+)"')
# Speech has about 400 ms a word, and so 0.4 s: this lies far from both.
_SLOWEST = 15
_NO_PAUSE = 0.5  # seconds


def run_on(corpus: Corpus) -> Corpus:
    """Let sentences cross the rows of such a table after a spreadsheet has changed its form.

    The sign is punctuated text that stops without any, and goes straight on in lower case.
    """
    segments = corpus.segments
    texts = segments["text"]
    meets = (segments["start"].shift(-1) - segments["end"]).abs() < _NO_PAUSE
    if not meets.any() or not texts.str.contains(r"[.?!]$").any():
        return corpus
    goes_on = meets & texts.str[0].str.islower().shift(-1, fill_value=False)
    cut = goes_on & ~texts.str.contains(r"[.?!]$") & (segments["concept"] == "")
    return replace(corpus, segments=segments.assign(ends_sentence=segments["ends_sentence"] & ~cut))


def recognises(top: str) -> bool:
    """Whether a file that begins so may be one of these."""
    return bool(_HEADER.search(top))


def parse(text: str, source: str, context: Context) -> list[Speech] | None:
    """A segment a line, or None if it is an ordinary table, whose times are seconds.

    A CSV reader will not do: Whisper quotes nothing, and whisper.cpp has written \\" for a quote.
    """
    header = _HEADER.search(text)
    if not header:
        return None
    mark, width = header["mark"], 4 if header["speaker"] else 3
    speech = []
    for line in text[header.end() :].split("\n"):
        if not line.strip(f' \t"{mark}') or line == header[0]:
            continue
        *cells, said = line.split(mark, width - 1)
        bare = (re.sub(r'^"(.*)"$', r"\1", cell.strip()).strip() for cell in cells)
        start, end, speaker = [*bare, "", "", ""][:3]
        if len(cells) < width - 1 or not re.fullmatch(r"[0-9]{1,9} [0-9]{1,9}", f"{start} {end}"):
            return None
        if quoted := _QUOTED.fullmatch(said.strip().rstrip(mark)):
            said = re.sub(r'\\(["\\])|"(")', r"\1\2", quoted[1])
        elif mark in said.strip().rstrip(mark):
            return None  # more cells than the header has
        speech.append(Speech(said, speaker, "", int(start) / 1000, int(end) / 1000, False))
    paces = [1000 * (p.end - p.start) / len(p.text.split()) for p in speech if p.text.strip()]
    if not paces or median(paces) < _SLOWEST:
        return None
    return join_syllables(sorted(speech, key=lambda part: part.start))
