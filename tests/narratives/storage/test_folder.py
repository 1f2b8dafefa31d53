import errno
import json
import os
from pathlib import Path

import pytest

from narratives.errors import InputError, Notice, StorageError
from narratives.storage.contents import CONTENTS
from narratives.storage.folder import LOCK, PREVIOUS, ResultsFolder

pytestmark = pytest.mark.filterwarnings("ignore::narratives.errors.Notice")


def write(folder, names, text="new", command="fit", **how):
    ResultsFolder(folder, command).save(dict.fromkeys(names, text), **how)


def files(folder):
    ours = (CONTENTS, LOCK, PREVIOUS)
    return {path.name: path.read_text() for path in folder.iterdir() if path.name not in ours}


def set_aside(folder):
    return [files(place) for place in sorted(folder.glob(f"{PREVIOUS}/*"))]


def test_our_older_files_go_and_the_users_stay(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path, ["a.csv", "b.csv"], "old")
    write(tmp_path, ["c.csv"], kept=["a.csv", "b.csv"])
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
        write(tmp_path, ["a.csv", "a.csv/b.csv"])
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


def test_results_that_would_be_lost_are_set_aside_whole_and_the_place_is_told(tmp_path):
    write(tmp_path, ["a.csv", "b.csv"], "first")
    with pytest.warns(Notice) as said:
        write(tmp_path, ["a.csv"], "second")
    assert str(next(tmp_path.glob(f"{PREVIOUS}/*"))) in str(said[0].message)
    write(tmp_path, ["a.csv"], "third")
    assert set_aside(tmp_path) == [{"a.csv": "first", "b.csv": "first"}, {"a.csv": "second"}]


def test_nothing_is_set_aside_when_nothing_would_be_lost(tmp_path):
    write(tmp_path, ["a.csv", "report.html"])
    write(tmp_path, ["a.csv", "report.html"])
    write(tmp_path, ["report.html"], "newer", kept=["a.csv"], expendable=["report.html"])
    assert not set_aside(tmp_path)


def test_an_edit_is_kept_even_in_a_file_that_can_be_made_again(tmp_path):
    write(tmp_path, ["a.csv", "report.html"])
    (tmp_path / "report.html").write_text("edited")
    write(tmp_path, ["report.html"], kept=["a.csv"], expendable=["report.html"])
    assert set_aside(tmp_path) == [{"a.csv": "new", "report.html": "edited"}]


def test_a_file_that_is_open_elsewhere_is_named_and_the_save_is_undone(tmp_path, monkeypatch):
    write(tmp_path, ["a.csv", "b.csv"], "old")
    listed, replace = (tmp_path / CONTENTS).read_bytes(), os.replace

    def as_on_windows(source, target):
        if Path(target) == tmp_path / "b.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    with pytest.raises(StorageError, match=r"b\.csv cannot be written: .*Excel.*Close it"):
        write(tmp_path, ["a.csv", "added.csv", "b.csv"])
    assert files(tmp_path) == {"a.csv": "old", "b.csv": "old"}
    assert (tmp_path / CONTENTS).read_bytes() == listed
    assert not set_aside(tmp_path)


def test_a_full_disk_is_reported_with_the_file_and_the_remedy(tmp_path):
    def fill(path):
        raise OSError(errno.ENOSPC, "No space left on device")

    write(tmp_path, ["a.csv"], "old")
    with pytest.raises(StorageError, match=r"disk is full\. Free some space") as caught:
        ResultsFolder(tmp_path, "fit").save({"a.csv": "new", "b.csv": fill})
    assert caught.value.path == tmp_path / "b.csv"
    assert files(tmp_path) == {"a.csv": "old"}


def with_checkpoint(path):
    write(path, ["z.csv"], "old")
    ResultsFolder(path, "fit").claim("checkpoint").write_text("hours of work")


def test_a_checkpoint_that_is_not_spent_is_set_aside_with_the_rest(tmp_path):
    with_checkpoint(tmp_path)
    write(tmp_path, ["a.csv"])
    assert set_aside(tmp_path) == [{"z.csv": "old", "checkpoint": "hours of work"}]


def test_a_spent_checkpoint_stays_until_every_stale_file_is_gone(tmp_path, monkeypatch):
    with_checkpoint(tmp_path)
    removed, unlink = [], Path.unlink
    monkeypatch.setattr(Path, "unlink", lambda p, **how: (removed.append(p.name), unlink(p, **how)))
    write(tmp_path, ["a.csv"], expendable=["checkpoint"])
    assert removed.index("z.csv") < removed.index("checkpoint")
    assert set_aside(tmp_path) == [{"z.csv": "old"}]
