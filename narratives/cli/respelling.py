"""The right spelling for a command line that had words left over, as in `--ranks 9 4 2`."""

import re
import shlex
from os.path import exists

from cyclopts import App, Argument, UnusedCliTokensError

_WITH_COMMAS = ("--ranks", "--features", "--classifiers", "--seed-words")
_FLAG = re.compile(r"--?[a-z]")


def respelt(error: UnusedCliTokensError, app: App) -> str:
    """What to type instead."""
    name, *words = error.root_input_tokens or [""]
    unused = error.unused_tokens or []
    arguments = {n: a for a in app[name].assemble_argument_collection() for n in a.names}
    runs = [(flag, values) for flag, values in _runs(words) if flag in arguments]
    spare = [
        (values, value)
        for flag, values in runs
        for value in values[0 if arguments[flag].is_flag() else 1 :]
    ]
    # The parser took the first spare words for INPUT, but a file that exists is likelier meant.
    for _ in range(len(spare) - len(unused)):
        values, value = next((pair for pair in spare[::-1] if exists(pair[1])), spare[-1])  # noqa: PTH110
        spare.remove((values, value))
        values.remove(value)
    advice = [
        _advice(flag, values, arguments[flag])
        for flag, values in runs
        if any(values is own for own, _ in spare)
    ]
    return " ".join(advice) or (
        f"`narratives {name}` has no use for {shlex.join(unused)}. Put a name that has spaces in "
        "quotes, and several files of transcripts in one folder."
    )


def _runs(words: list[str]) -> list[tuple[str, list[str]]]:
    """Each flag, with the words up to the next."""
    runs: list[tuple[str, list[str]]] = []
    for word in words:
        if _FLAG.match(word):
            flag, *value = word.split("=", 1)
            runs.append((flag, value))
        elif runs:
            runs[-1][1].append(word)
    return runs


def _advice(flag: str, values: list[str], argument: Argument) -> str:
    if argument.is_flag():
        return f"{flag} takes no value. Give it alone to turn it on, or leave it out."
    items = [item for value in values for item in value.split(",") if item]
    repeated = " ".join(f"{flag} {shlex.quote(item)}" for item in items)
    repeatable = argument.token_count()[1]
    if flag in _WITH_COMMAS:
        joined = f"{flag} takes commas and no spaces: {flag} {shlex.quote(','.join(items))}"
        return joined + (f" for one set, or {repeated} for several." if repeatable else "")
    quoted = f"{flag} {shlex.quote(' '.join(values))}"
    if repeatable:
        return f"Repeat {flag} for each value: {repeated}. One value with spaces is {quoted}"
    if flag == "--id-column":
        plus = shlex.quote("+".join(item for item in items if item != "+"))
        return f"Join columns with a plus: {flag} {plus}. One name with spaces is {quoted}"
    if argument.hint in (int, float) or argument.get_choices():
        return f"{flag} takes one value, and was given {len(values)}: {shlex.join(values)}."
    return f"{flag} takes one value. Put one that has spaces in quotes: {quoted}"
