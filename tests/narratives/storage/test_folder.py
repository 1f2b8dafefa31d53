import json

import pytest

from narratives.errors import InputError
from narratives.storage.folder import CONTENTS, writing


def write(folder, names, text="new", command="fit", afresh=True):
    with writing(folder, command, afresh=afresh) as staged:
        for name in names:
            (staged / name).write_text(text)


def files(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != CONTENTS}


def test_our_older_files_go_and_the_users_stay(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path, ["a.csv", "b.csv"], "old")
    write(tmp_path, ["c.csv"], afresh=False)
    assert files(tmp_path) == {"notes.txt": "mine", "a.csv": "old", "b.csv": "old", "c.csv": "new"}
    write(tmp_path, ["a.csv"])
    assert files(tmp_path) == {"notes.txt": "mine", "a.csv": "new"}


def test_a_users_file_of_the_same_name_stops_all_writing(tmp_path):
    (tmp_path / "b.csv").write_text("mine")
    with pytest.raises(InputError, match=r"b\.csv was not written by this program"):
        write(tmp_path, ["a.csv", "b.csv"])
    assert files(tmp_path) == {"b.csv": "mine"}


def test_a_failure_midway_leaves_the_folder_as_it_was(tmp_path):
    write(tmp_path, ["a.csv"], "old")
    with pytest.raises(InputError, match="cannot be written"):
        write(tmp_path, ["a.csv", "absent/b.csv"])
    assert files(tmp_path) == {"a.csv": "old"}


def test_another_commands_results_are_not_replaced(tmp_path):
    write(tmp_path, ["report.html"])
    with pytest.raises(InputError, match="results of `narratives fit`"):
        write(tmp_path, ["report.html"], command="topics")


def test_an_edited_list_removes_nothing_outside_the_folder(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    write(folder := tmp_path / "out", ["a.csv"])
    record = json.loads((folder / CONTENTS).read_text()) | {"files": ["a.csv", "../thesis.txt"]}
    (folder / CONTENTS).write_text(json.dumps(record))
    write(folder, ["a.csv"])
    assert (tmp_path / "thesis.txt").read_text() == "mine"
