"""Describes signatures and commands as plain data, and says how two descriptions differ."""

import inspect
from importlib import import_module
from pathlib import PurePath
from unittest import mock

import cyclopts

_POSITIONAL = ("positional_only", "positional_or_keyword")
_VARIADIC = ("var_positional", "var_keyword")


def resolve(path):
    """What `from package import name` gives, for "package.name"."""
    module, name = path.rsplit(".", 1)
    return getattr(import_module(module), name)


def spelled(value):
    """A default as text that is the same on every machine."""
    if isinstance(value, PurePath):
        return repr(value.as_posix())
    return repr(tuple(value) if isinstance(value, list) else value)


def parameters_of(function):
    """Each parameter as [name, kind], or as [name, kind, default]."""
    return [
        [p.name, p.kind.name.lower(), *([] if p.default is p.empty else [spelled(p.default)])]
        for p in inspect.signature(function).parameters.values()
        if p.name != "self"
    ]


def breaks(released, today, options=None):
    """Every way in which a call that suited `released` would fail or mean something else `today`.

    `options` are the keywords, with their defaults, that a released `**options` took. One that has
    become a parameter may have None for its default, which stands for "not given".
    """
    found, now = [], {name: (kind, default) for name, kind, *default in today}
    kinds = {kind for kind, _ in now.values()}
    places = [name for name, kind, *_ in today if kind in _POSITIONAL]
    known = set()
    for place, (name, kind, *default) in enumerate(released):
        if kind in _VARIADIC:
            if kind not in kinds and not (kind == "var_keyword" and options):
                found.append(f"*{name} is gone")
            if kind == "var_positional" and len(places) > place:
                found.append(f"{places[place]} has come before *{name}")
            continue
        if kind == "positional_only" and place < len(places):
            name = places[place]  # No caller could use its name.
        known.add(name)
        if name not in now:
            found.append(f"{name} is gone")
            continue
        if kind in _POSITIONAL and places[place : place + 1] != [name]:
            found.append(f"{name} is no longer argument {place + 1}")
        if kind != "positional_only" and now[name][0] in ("positional_only", *_VARIADIC):
            found.append(f"{name} is no longer a keyword")
        if default and now[name][1] != default:
            found.append(f"the default of {name} is no longer {default[0]}")
    for name, default in (options or {}).items():
        if name not in now and "var_keyword" not in kinds:
            found.append(f"{name} is gone")
        elif name in now and now[name][1] not in ([default], ["None"]):
            found.append(f"the default of {name} is no longer {default}")
    return found + [
        f"{name} is new and has no default"
        for name, (kind, default) in now.items()
        if name not in known and not default and kind not in _VARIADIC
    ]


def parser():
    """The application that the `narratives` command builds, caught before it runs anything."""
    with mock.patch.object(cyclopts.App, "__call__", autospec=True, return_value=None) as run:
        resolve("narratives.cli.main")(["fit"])
    return run.call_args.args[0]


def arguments_of(app, command):
    """The arguments of a command that a user can type."""
    default = app.default_parameter
    collection = app[command].assemble_argument_collection(default_parameter=default)
    return [argument for argument in collection if argument.parse and not argument.children]
