"""The guards, tried on a server that the tests start."""

import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from narratives.cli import main
from narratives.study import ImageIndex
from tests.narratives.two_way_index import copy_of_index

ACTION = '{"action": "together", "cases": ["i0000", "i0001"]}'
JSON = {"Content-Type": "application/json"}
ROUTES = ["", "state", "map?view=colour", "matrix.png", "neighbours?case=i0000"]


def status(address, route, body=None, headers=None, start=None):
    parts = urlsplit(address)
    with closing(HTTPConnection(parts.hostname, parts.port)) as connection:
        path = (start or parts.path) + route
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        return connection.getresponse().status


@pytest.mark.parametrize("route", [*ROUTES, "thumbnail?case=i0000"])
def test_every_route_needs_the_token_the_host_and_the_origin(served, route):
    _, address = served
    assert status(address, route) == 200
    assert {status(address, route, start=start) for start in ("/", "/wrong/", "/%C3%A9/")} == {403}
    for header in {"Host": "other.test"}, {"Origin": "http://other.test"}, {"Origin": "null"}:
        assert status(address, route, headers=header) == 403


def test_a_refused_action_is_not_logged(served):
    folder, address = served
    assert status(address, "actions", ACTION, JSON, start="/") == 403
    assert status(address, "actions", ACTION, JSON | {"Origin": "http://other.test"}) == 403
    assert status(address, "actions", ACTION, {"Content-Type": "text/plain"}) == 415
    assert status(address, "actions", "", JSON | {"Content-Length": str(2**21)}) == 413
    assert status(address, "actions", "[" * 5000, JSON) == 400
    assert status(address, "actions?revision=old", ACTION, JSON) == 409
    assert not (folder / "actions.jsonl").exists()


def test_nothing_but_the_thumbnails_is_served(served, tmp_path):
    folder, address = served
    (tmp_path / "outside.jpg").write_bytes(b"private")
    (linked := ImageIndex.load(folder).thumbnail("i0009")).unlink()
    linked.symlink_to(tmp_path / "outside.jpg")
    for route in "index.json", "../index.json", "thumbnail?case=../index", "thumbnail?case=i0009":
        assert status(address, route) == 404


def test_a_port_in_use_is_a_message(served, capsys):
    folder, address = served
    assert main(["group", str(folder), "--no-browser", "--port", str(urlsplit(address).port)]) == 2
    assert "--port" in capsys.readouterr().err


@pytest.mark.slow
def test_the_command_listens_on_loopback_and_ctrl_c_ends_it_cleanly(tmp_path_factory):
    folder = copy_of_index(tmp_path_factory)
    with subprocess.Popen(
        [sys.executable, "-m", "narratives.cli", "group", folder, "--no-browser"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            assert status(address, "actions", ACTION, JSON) == 200
            assert "together" in (folder / "actions.jsonl").read_text()
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert process.returncode == 0
    assert "actions met: 1 of 1" in said
    assert "Traceback" not in said
