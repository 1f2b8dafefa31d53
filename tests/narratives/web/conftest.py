from threading import Thread

import pytest

from narratives.grouping.session import Session
from narratives.options import GroupOptions
from narratives.web.server import listening
from tests.narratives.two_way_index import copy_of_index


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The folder of an index, and the address of a server that this fixture starts on it."""
    folder = copy_of_index(tmp_path_factory)
    with listening(Session(folder, GroupOptions()), 0) as (server, address):
        (thread := Thread(target=server.serve_forever, args=[0.05])).start()
        yield folder, address
        server.shutdown()
        thread.join()
