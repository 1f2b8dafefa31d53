import numpy as np
import pytest

from narratives.cli.printing import working
from narratives.messages import progress
from narratives.topics import HierarchicalNMF


@pytest.mark.parametrize("watched", [True, False])
def test_a_command_shows_stages_and_bars_only_in_a_terminal(watched, monkeypatch, capsys):
    monkeypatch.setattr(progress, "watched", lambda: watched)
    monkeypatch.setattr(progress, "DELAY", 0)
    model = HierarchicalNMF([2], max_iter=3, tol=0, random_state=0)
    with working("Counting."):
        model.fit(np.eye(3) + 1)
    printed = capsys.readouterr()
    assert ("Counting.\n" in printed.err, "iterations" in printed.err) == (watched, watched)
    model.fit(np.eye(3) + 1)  # An estimator on its own is silent.
    assert printed.out == capsys.readouterr().err == ""
