"""A program written against the first release keeps working. api.json is never edited."""

import builtins
import json
from ast import literal_eval
from importlib import import_module
from pathlib import Path

import pytest

from tests.released import samples
from tests.released.runs import VALUES_FILE
from tests.released.surface import breaks, parameters_of, resolve

API = json.loads(Path(__file__).with_name("api.json").read_text())
VALUES = json.loads(VALUES_FILE.read_text())


def having(key):
    return [path for path, entry in API.items() if entry.get(key)]


@pytest.fixture(scope="module")
def results():
    return samples.results()


@pytest.mark.parametrize("path", having("importable"))
def test_a_released_name_is_imported_and_called_as_before(path):
    thing, entry = resolve(path), API[path]
    assert callable(thing)
    if entry["exported"]:
        package, name = path.rsplit(".", 1)
        assert name in import_module(package).__all__
    if "parameters" in entry:
        assert breaks(entry["parameters"], parameters_of(thing), entry.get("options")) == []
    for base in entry.get("bases", ()):
        assert issubclass(thing, getattr(builtins, base))
    if "tuple" in entry:
        assert list(thing._fields) == entry["tuple"]


def test_released_objects_keep_their_members(results):
    found = []
    for way in {*having("methods"), *having("attributes")}:
        entry = API[way]
        owner = results[way] if way in results else resolve(way)
        if entry["importable"] and way in results:
            assert isinstance(owner, resolve(way))
        there = {*dir(owner), *getattr(owner, "__dataclass_fields__", ())}
        for name in [*entry["methods"], *entry["attributes"]]:
            if name not in there and not hasattr(owner, name):
                found.append(f"{way}.{name} is gone")
            elif name in entry["methods"]:
                changes = breaks(entry["methods"][name], parameters_of(getattr(owner, name)))
                found += [f"{way}.{name}: {change}" for change in changes]
    assert sorted(found) == []


@pytest.mark.parametrize("path", having("options"))
def test_every_released_option_is_still_taken(path, tmp_path, results):
    """With all of them given, a call gets as far as the missing input or column."""
    missing, name = tmp_path / "absent.csv", path.rsplit(".", 1)[1]
    arguments = {
        "classify": [missing, "correct"],
        "demo": [tmp_path / "demo"],
        "predict": [results["narratives.classify.Classifier"], missing],
    }.get(name, [missing])
    options = {key: literal_eval(default) for key, default in API[path]["options"].items()}
    with pytest.raises(resolve("narratives.errors.InputError"), match="absent"):
        resolve(path)(*arguments, **options | {"text_column": "absent"})


def test_released_data_frames_keep_their_index_and_columns(results):
    today = samples.columns_of_tables(results)
    for name, table in VALUES["columns"].items():
        assert today[name]["index"] == table["index"], name
        assert [c for c in today[name]["columns"] if c in table["columns"]] == table["columns"], (
            name
        )


def test_a_seed_gives_the_demo_its_released_transcripts_and_tokens():
    assert samples.demo_digests() == VALUES["digests"]


def released(a, b=1, *, c=2, **options): ...


@pytest.mark.parametrize(
    ("today", "change"),
    [
        (lambda a, b=1, *, c=2, d=3: 0, None),
        (lambda a, b=1, c=2, *, d=None, e=4: 0, None),
        (lambda a=0, b=1, *, c=2, **more: 0, None),
        (lambda a, *, b=1, c=2, d=3: 0, "b is no longer argument 2"),
        (lambda a, e=4, b=1, *, c=2, d=3: 0, "b is no longer argument 2"),
        (lambda a, /, b=1, *, c=2, d=3: 0, "a is no longer a keyword"),
        (lambda a, b=1, *, see=2, d=3: 0, "c is gone"),
        (lambda a, b=1, *, c=2: 0, "d is gone"),
        (lambda a, b=0, *, c=2, d=3: 0, "the default of b is no longer 1"),
        (lambda a, b=1, *, c, d=3: 0, "the default of c is no longer 2"),
        (lambda a, b=1, *, c=2, d=0: 0, "the default of d is no longer 3"),
        (lambda a, b=1, *, c=2, d=3, e: 0, "e is new and has no default"),
    ],
)
def test_additions_pass_and_breaks_are_named(today, change):
    found = breaks(parameters_of(released), parameters_of(today), {"d": "3"})
    assert found == ([change] if change else [])
