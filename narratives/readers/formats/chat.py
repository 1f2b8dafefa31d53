"""CHAT transcripts, as TalkBank and CLAN write them."""

import re
from pathlib import Path

import numpy as np

from narratives.data.segments import Speech
from narratives.errors import InputError
from narratives.tables.context import Context
from narratives.tables.files import read_text

_TIER = re.compile(r"([*%][^\s:]+:)[ \t]*")


def read_utterances(path: Path, context: Context) -> list[Speech]:
    """The words of the main tiers, less CHAT's codes and retraced words, by speaker code."""
    import pylangacq

    lines = []
    for number, line in enumerate(read_text(path, context.options.encoding).split("\n"), start=1):
        # The format asks for tabs, which editors turn into spaces.
        if tier := _TIER.match(line):
            lines.append(f"{tier[1]}\t{line[tier.end() :]}")
        elif line.startswith("@"):
            lines.append(line)
        elif line[:1].isspace() and not _TIER.match(line.lstrip()):
            lines += [f"\t{line.strip()}"] if line.strip() else []
        elif line:
            raise InputError(
                f"{path}, line {number}: not a line of CHAT, which opens with @, with a tier such "
                "as *DOC: or %com:, or with a tab if it carries on the line above."
            )
    try:
        chat = pylangacq.CHAT.from_strs(
            ["\n".join(lines) + "\n"], parallel=False, strict=False, mor_tier=None, gra_tier=None
        )
    except ValueError as error:
        raise InputError(f"{path} is not valid CHAT: {error}") from error
    speech = []
    for utterance in chat.utterances():
        if utterance.participant:
            words = " ".join(token.word for token in utterance.tokens or [])
            text = re.sub(r"(?<=\w)[_+](?=\w)", " ", words)  # compounds, as in basal_cell
            start, end = utterance.time_marks or (np.nan, np.nan)
            speech.append(Speech(text, utterance.participant, start=start / 1000, end=end / 1000))
    return speech
