"""The file of actions. It only ever grows, so a crash can harm no more than its last line."""

import json
import os
import warnings
from datetime import datetime
from pathlib import Path

from narratives.errors import InputError, InputWarning
from narratives.grouping.actions import Action, parse_line
from narratives.storage.files import writing_explained

LOG = "actions.jsonl"
LARGEST = 64 * 2**20


def read_actions(path: Path) -> list[Action]:
    """Every action in the file, undos too. A last line that breaks off is left out, with a word."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    if len(content) > LARGEST:
        raise InputError(f"{path} is over {LARGEST >> 20} MB, too large for a list of actions.")
    whole = content[: _whole_length(content)]
    try:
        lines = whole.decode(json.detect_encoding(whole)).split("\n")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as that.") from error
    if len(whole) < len(content):
        message = f"{path}, line {len(lines)} breaks off, as after a crash, and is left out."
        warnings.warn(message, InputWarning, stacklevel=2)
    return [
        parse_line(line, f"{path}, line {number}")
        for number, line in enumerate(lines, 1)
        if line.strip()
    ]


def append_action(path: Path, action: Action) -> None:
    """Return once the action is on the disk. The caller holds the folder's lock."""
    time = datetime.now().astimezone().isoformat(timespec="seconds")
    line = json.dumps(action.record() | {"time": time}) + "\n"
    with writing_explained(path), path.open("a+b") as file:
        file.seek(0)
        content = file.read()
        whole = content[: _whole_length(content)]
        file.truncate(len(whole))
        encoding = json.detect_encoding(whole)  # An editor may have saved it as UTF-16.
        text = whole.decode(encoding)
        start = "\n" if text and not text.endswith("\n") else ""
        file.write((start + line).encode(encoding)[len("".encode(encoding)) :])
        file.flush()
        os.fsync(file.fileno())


def _whole_length(content: bytes) -> int:
    """The length without a last line that was begun as an action and never finished."""
    start = content.rfind(b"\n") + 1
    if json.detect_encoding(content[:start]) not in ("utf-8", "utf-8-sig"):
        return len(content)
    last = content[start:].strip(b"\0 \r")  # After a power cut, a file can end in zeros.
    torn = last.startswith(b"{") and not last.endswith(b"}")
    return start if torn or not last else len(content)
