"""CHAT transcripts, as TalkBank and CLAN write them."""

import re
from pathlib import Path

import numpy as np

from narratives.data.segments import Speech
from narratives.errors import InputError
from narratives.tables.context import Context
from narratives.tables.files import read_text

_TIER = re.compile(r"([*%][^\s:]+:)[ \t]*")
_BULLET = re.compile(r"[\x15\u2022][^\x15\u2022]{0,200}?(\d{1,9})_(\d{1,9})-?[\x15\u2022]")
_LETTERS = re.compile(r"(?<!\S)[^\W\d_]@l(?: [^\W\d_]@l)+(?!\w)")
_ACRONYM = re.compile(r"(?<!\w)[^\W\d_](?:_[^\W\d_])+(?!\w)")
# How a word was said: a stutter, a drawl, a pause inside it, stress, pitch, pace and voice.
_PROSODY = re.compile(
    r"\u21ab[^\u21ab]*\u21ab|(?<=[^\W\d]):+|\$\w[\w:]*"
    r"|[\^\u02c8\u02cc\u02d0\u00b0\u00a7\u204e\u2047\u2051\u2190-\u22ff\u2308-\u230b\u2580-\u27bf]"
)


def read(path: Path, context: Context) -> list[Speech]:
    """The words of the main tiers, less CHAT's codes and retraced words, by speaker code."""
    import pylangacq

    lines: list[list[str]] = []
    for number, line in enumerate(read_text(path, context.options.encoding).split("\n"), start=1):
        # The format asks for tabs, which editors turn into spaces.
        if tier := _TIER.match(line):
            lines.append([f"{tier[1]}\t{line[tier.end() :]}"])
        elif line.startswith("@"):
            lines.append([line])
        elif line[:1].isspace() and not _TIER.match(line.lstrip()):
            if lines and line.strip():
                lines[-1].append(line.strip())
        elif line:
            raise InputError(
                f"{path}, line {number}: not a line of CHAT, which opens with @, with a tier such "
                "as *DOC: or %com:, or with a tab if it carries on the line above."
            )
    text = "".join(f"{_prepared(' '.join(parts))}\n" for parts in lines)
    try:
        chat = pylangacq.CHAT.from_strs(
            [text], parallel=False, strict=False, mor_tier=None, gra_tier=None
        )
    except ValueError as error:
        raise InputError(f"{path} is not valid CHAT: {error}") from error
    speech = []
    for utterance in chat.utterances():
        if utterance.participant:
            words = " ".join(token.word for token in utterance.tokens or [])
            start, end = utterance.time_marks or (np.nan, np.nan)
            speech.append(
                Speech(_spelt(words), utterance.participant, start=start / 1000, end=end / 1000)
            )
    return speech


def _prepared(line: str) -> str:
    """Give an utterance one time, from its first bullet to its last: the library takes only one."""
    if not line.startswith("*"):
        return line
    times = [int(time) for bullet in _BULLET.findall(line) for time in bullet]
    tier, _, said = _BULLET.sub(" ", line).partition("\t")
    said = _LETTERS.sub(lambda letters: letters[0].replace("@l", "").replace(" ", "_"), said)
    bullet = f" \x15{min(times)}_{max(times)}\x15" if times else ""
    return f"{tier}\t{' '.join(said.split())}{bullet}"


def _spelt(words: str) -> str:
    """Words as they are usually spelt: scale for sca:le, BCC for B_C_C, and compounds apart."""
    words = _PROSODY.sub("", words).replace("\u2021", ",").replace("\u201e", ",")
    words = _ACRONYM.sub(lambda letters: letters[0].replace("_", "").upper(), words)
    return " ".join(re.sub(r"(?<=\w)[_+](?=\w)", " ", words).split())
