"""Serve the page to this computer alone."""

import secrets
import socket
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any

from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from narratives.errors import OptionError
from narratives.grouping.outcome import Grouping
from narratives.grouping.session import Session
from narratives.options import GroupOptions
from narratives.web.app import make_app
from narratives.web.guard import LOOPBACK


class _Quiet(WSGIRequestHandler):
    timeout = 60

    def log(self, *_: Any) -> None:
        """Each request's address holds the token, and is of no use to the user."""


@contextmanager
def listening(session: Session, port: int) -> Iterator[tuple[BaseWSGIServer, str]]:
    """A server that has yet to be run, and its address with a new token. Port 0 is any free one."""
    # Werkzeug would end the process if the port were taken, so it is given a bound socket.
    try:
        listener = socket.create_server((LOOPBACK, port), backlog=128)
    except OSError as error:
        raise OptionError(
            "port", f"is {port}, which is in use or reserved. Give another, or leave it out."
        ) from error
    with listener:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        app = make_app(session, token, port)
        with make_server(
            LOOPBACK, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
        ) as server:
            yield server, f"http://{LOOPBACK}:{port}/{token}/"


def serve(folder: Path, options: GroupOptions, port: int, browser: bool) -> Grouping:
    """Print the address, and answer until Ctrl-C."""
    session = Session(folder, options, progress=True)
    with listening(session, port) as (server, address), suppress(KeyboardInterrupt):
        print(f"Open {address}\nEvery action is saved at once. Press Ctrl-C to stop.", flush=True)
        if browser:  # In a thread, as a browser in the terminal would block the server.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
    return session.close()
