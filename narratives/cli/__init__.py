"""The `narratives` command. Each subcommand imports what it needs only when it runs."""

import atexit
import gc
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from cyclopts import App, CycloptsError, Parameter, UnusedCliTokensError

from narratives import __version__
from narratives.cli.agreement import agreement
from narratives.cli.classify import classify, predict
from narratives.cli.codebook import codebook
from narratives.cli.coders import coders, sample
from narratives.cli.compare import compare, match
from narratives.cli.concepts import concepts
from narratives.cli.demo import demo
from narratives.cli.fit import fit
from narratives.cli.fixations import fixations
from narratives.cli.gaze import gaze
from narratives.cli.group import group
from narratives.cli.options import as_flag
from narratives.cli.printing import discard_output, note
from narratives.cli.respelling import respelt
from narratives.cli.search import index, search
from narratives.cli.share import share
from narratives.cli.styles import styles
from narratives.cli.topics import topics
from narratives.errors import InputError, Notice
from narratives.messages import options_spelt, told_to

__all__ = ["main"]

_YOUNG_OBJECTS = 100_000  # between collections; the usual 700 slow down importing and compiling
_COMMANDS: tuple[Callable[..., None], ...] = (
    demo,
    fit,
    codebook,
    coders,
    sample,
    compare,
    styles,
    share,
    match,
    classify,
    predict,
    topics,
    agreement,
    concepts,
    fixations,
    gaze,
    index,
    search,
    group,
)


def make_app() -> App:
    """The parser of every command. The manual's reference is made from it too."""
    app = App(
        name="narratives",
        help="Find the recurring patterns in physicians' spoken reasoning.",
        help_format="markdown",  # Plain text would keep the line breaks of the docstrings.
        version=__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for place, command in enumerate(_COMMANDS):
        app.command(command, sort_key=place)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command. Returns 0, 2 for a user's mistake, or 130 after Ctrl-C.

    Examples:
        >>> main(["compare", "no-such-folder", "--by", "correct"])
        2
    """
    if arguments is None:  # The process is ours, and most of its objects live to its end.
        gc.set_threshold(_YOUNG_OBJECTS)
        atexit.register(gc.freeze)  # Collecting them at exit would take most of a second.
    app = make_app()
    try:
        with warnings.catch_warnings(), options_spelt(as_flag), told_to(cache(_show_note)):
            warnings.showwarning = _show_warning
            app(arguments, exit_on_error=False, print_error=False)
            sys.stdout.flush()
    except UnusedCliTokensError as error:
        note(f"Error: {respelt(error, app)}")
        return 2
    except (CycloptsError, InputError) as error:
        note(" ".join([f"Error: {error}", *getattr(error, "__notes__", ())]))
        return 2
    except KeyboardInterrupt as stop:
        note(" ".join(["Stopped.", *getattr(stop, "__notes__", ())]))
        return 130
    except BrokenPipeError:  # The reader, such as head, has had enough.
        discard_output()
    return 0


def _show_note(text: str) -> None:
    note(f"Note: {text}")


def _show_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    if getattr(message, "advice", None):  # One of ihmm's, which is loaded by now.
        from narratives.patterns.refusals import advised

        message = advised(message)  # type: ignore[arg-type]
    note(f"{'Note' if issubclass(category, Notice) else 'Warning'}: {message}")
