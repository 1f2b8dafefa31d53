"""A command line written for the first release is read as before. commands.json is never edited."""

import dataclasses
import json
from pathlib import Path

import pytest

from tests.released.surface import arguments_of, parser, spelled

COMMANDS = json.loads(Path(__file__).with_name("commands.json").read_text())
_NEEDS = {"--neural": ["--ranks", "9,4"]}
_VALUES = {"text": "7001", "int": "7001", "float": "0.125"}


@pytest.fixture(scope="module")
def app():
    return parser()


def leaves(value):
    """Every value that a command is handed, as text, however its options are grouped."""
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [leaf for part in value for leaf in leaves(part)]
    return [str(value)]


def parsed(app, command, flags):
    """What the command is handed, given `flags` and whatever else it cannot do without."""
    entry = COMMANDS[command]
    required = [flag for flag, about in entry["flags"].items() if "default" not in about]
    words = [word for flag in required if flag not in flags for word in (flag, "given")]
    line = [command, *entry["positional"], *words, *flags]
    return leaves(app.parse_args(line, exit_on_error=False, print_error=False)[1].arguments)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_takes_its_released_arguments_in_order(app, command):
    places = COMMANDS[command]["positional"]
    assert parsed(app, command, [])[: len(places)] == places


@pytest.mark.parametrize("command", COMMANDS)
def test_released_flags_keep_their_defaults_and_choices(app, command):
    today = {name: argument for argument in arguments_of(app, command) for name in argument.names}
    for flag, about in COMMANDS[command]["flags"].items():
        assert flag in today
        if "default" in about:
            assert spelled(today[flag].field_info.default) == about["default"], flag
        if choices := about["takes"] != "nothing" and today[flag].get_choices():
            assert about["choices"], f"{flag} took any value"
            assert set(about["choices"]) <= set(choices), flag


@pytest.mark.parametrize("command", COMMANDS)
def test_the_value_of_each_released_flag_reaches_the_command(app, command):
    for flag, about in COMMANDS[command]["flags"].items():
        if about["takes"] == "nothing":
            others = _NEEDS.get(flag, [])
            before, after = parsed(app, command, others), parsed(app, command, [*others, flag])
            assert after.count("True") > before.count("True"), flag
            continue
        values = about["choices"][-1:] or [_VALUES[about["takes"]], *["7002"] * about["repeats"]]
        words = [word for value in values for word in (flag, value)]
        assert set(values) <= set(parsed(app, command, words)), flag


def test_the_program_still_has_help_and_a_version(app):
    assert {"--help", "-h", "--version"} <= {*app.help_flags, *app.version_flags}
