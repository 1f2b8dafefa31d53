"""The log, the tables, and replaying."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from narratives import InputError, InputWarning, read_corpus
from narratives.cli import main
from narratives.grouping.actions import Action
from narratives.grouping.cache import Cache
from narratives.grouping.factors import leading_terms
from narratives.grouping.log import append_action, read_actions
from narratives.grouping.session import Session, StaleError
from narratives.grouping.steps import leading_images
from narratives.options import GroupOptions
from narratives.study import group, index
from tests.checks.two_ways import draw
from tests.narratives.two_way_index import ODD, copy_of_index

A, B, C = "i0000", "i0001", "i0002"
JOIN, UNDO = Action("together", (A, B)), Action("undo")
LINE = json.dumps(JOIN.record())


@pytest.fixture
def folder(tmp_path_factory):
    return copy_of_index(tmp_path_factory)


def opened(folder):
    return Session(folder, GroupOptions())


def tables(folder):
    return [(folder / name).read_bytes() for name in ("groups.csv", "neighbours.csv")]


def do_each_action(session):
    leader = leading_images(session.history.moments[0].state.topics.codes, 0)[0]
    for action in (
        Action("remove", (session.index.cases[leader],), topic=1),
        JOIN,
        Action("apart", (A, B)),
        UNDO,
        Action("apart", (C, ODD)),
        Action("terms", topic=2, terms=("Elbow", "crust")),
        Action("name", group=1, name="=mine"),
    ):
        session.act(action)


def test_each_action_is_met_and_a_restart_and_a_replay_give_the_same(folder, tmp_path):
    first = tables(folder)
    do_each_action(session := opened(folder))
    found, state = session.result(), session.history.moments[-1].state
    assert found.actions["status"].tolist() == ["met"] * 5
    assert found.neighbours.query("case == @A")["neighbour"].iloc[0] == B
    assert found.neighbours.groupby("case")["rank"].agg(list).tolist() == [[*range(1, 11)]] * 16
    vocabulary = session.history.collection.vocabulary
    assert {vocabulary[one] for one in leading_terms(state.topics, 1, 2)} == {"elbow", "crust"}
    given, log = tables(folder), (folder / "actions.jsonl").read_bytes()
    assert b"'=mine" in given[0]

    (tmp_path / "none.jsonl").touch()
    assert main(["group", str(folder), "--actions", str(tmp_path / "none.jsonl")]) == 0
    assert tables(folder) == first != given
    assert main(["group", str(folder), "--actions", str(folder / "actions.jsonl")]) == 0
    assert tables(folder) == given
    for _ in "from the cache", "without it":
        again = opened(folder).history.moments[-1]
        assert tables(folder) == given
        assert np.array_equal(again.layout.cells, session.history.moments[-1].layout.cells)
        assert np.array_equal(again.state.topics.codes, state.topics.codes)
        Cache(folder).keep_only(["looks"])
    assert (folder / "actions.jsonl").read_bytes() == log
    assert not (folder / "previous").exists()


def test_undo_restores_the_state_before_also_after_a_restart(folder):
    (session := opened(folder)).act(JOIN)
    before, cells = tables(folder), session.history.moments[-1].layout.cells
    session.act(Action("together", (A, C, ODD)))
    assert tables(folder) != before
    (session := opened(folder)).act(UNDO)
    assert tables(folder) == before
    assert np.array_equal(session.history.moments[-1].layout.cells, cells)
    session.act(UNDO)
    with pytest.raises(InputError, match="nothing to undo"):
        session.act(UNDO)


def test_a_conflict_is_named_and_the_later_actions_win(folder):
    actions = [JOIN, Action("together", (B, C)), Action("apart", (A, C))]
    found = group(folder, [action.record() for action in actions])
    assert found.actions["status"].tolist() == ["overruled", "met", "met"]
    assert found.actions["conflicts_with"].tolist() == [[2, 3], [1, 3], [1, 2]]
    groups = found.groups.set_index("case")["group"]
    assert groups[A] != groups[B] == groups[C]


def test_a_log_cut_at_any_byte_loses_only_its_last_line_and_can_go_on(tmp_path):
    log = tmp_path / "actions.jsonl"
    for cut in range(1, len(LINE)):
        log.write_text(f"{LINE}\n{LINE[:cut]}")
        with pytest.warns(InputWarning, match="line 2"):
            assert read_actions(log) == [JOIN]
    append_action(log, UNDO)
    assert read_actions(log) == [JOIN, UNDO]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_log_that_an_editor_saved_is_read_and_added_to(tmp_path, encoding):
    (log := tmp_path / "actions.jsonl").write_text(f"{LINE}\r\n\r\n{LINE}", encoding)
    append_action(log, UNDO)
    assert read_actions(log) == [JOIN, JOIN, UNDO]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("together a b", "not JSON"),
        ('{"action": "merge"}', "merge"),
        ('{"action": "apart", "cases": ["i0000", "i0000"]}', "two different"),
        ('{"action": "apart", "cases": ["i0000", "nobody"]}', "nobody"),
        ('{"action": "remove", "cases": ["i0000"], "topic": 40}', "topic 40"),
        ('{"action": "terms", "topic": 1, "terms": ["zebra"]}', "zebra"),
        ('{"action": "name", "group": 40, "name": "x"}', "group 40"),
        ('{"action": "undo"}', "nothing to undo"),
    ],
)
def test_a_bad_line_is_named_and_changes_nothing(folder, tmp_path, capsys, line, named):
    before = tables(folder)
    (tmp_path / "bad.jsonl").write_text(f"\n{line}")
    assert main(["group", str(folder), "--actions", str(tmp_path / "bad.jsonl")]) == 2
    said = capsys.readouterr().err
    assert "bad.jsonl, line 2" in said
    assert named in said
    assert tables(folder) == before


@pytest.mark.filterwarnings("ignore:Waiting for another")
def test_two_sessions_share_one_log_and_a_stale_action_is_refused(folder):
    sessions = opened(folder), opened(folder)
    stale = sessions[0].revision
    actions = [Action("together", (A, f"i000{n}")) for n in range(1, 5)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(Session.act, sessions * 2, actions))
    with pytest.raises(StaleError):
        sessions[0].act(UNDO, stale)
    assert set(read_actions(folder / "actions.jsonl")) == set(actions)
    given = tables(folder)
    group(folder, folder / "actions.jsonl")
    assert tables(folder) == given


def test_images_added_later_join_and_the_actions_still_hold(folder, tmp_path, rng):
    do_each_action(session := opened(folder))
    draw("figures", tmp_path / "more", rng, each=1, levels=2)
    for path in list((tmp_path / "more").iterdir()):
        path.rename(path.with_stem(f"a-{path.stem}"))
    index(tmp_path / "more", folder)
    session.act(Action("together", ("a-i0000", C)))
    assert len(pd.read_csv(folder / "groups.csv")) == 20
    assert session.result().actions.query("action != 'name'")["status"].eq("met").all()


@pytest.mark.filterwarnings("ignore:Rows of")
def test_the_groups_are_a_table_of_labels(folder):
    groups = group(folder, [JOIN.record()], groups=3).groups.set_index("case")["group"]
    assert groups.nunique() == 3
    assert index(None, folder, labels=folder / "groups.csv").labels["group"].equals(groups)
    spoken = pd.DataFrame({"id": ["x", "y"], "case": [A, C], "text": "a red plaque"})
    corpus = read_corpus(spoken, labels=folder / "groups.csv")
    assert corpus.narratives["group"].tolist() == groups[[A, C]].tolist()
