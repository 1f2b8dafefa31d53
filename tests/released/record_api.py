"""Writes api.json and commands.json. Run it with the released code alone: see README.md."""

import dataclasses
import inspect
import json
from importlib import import_module
from pathlib import Path
from typing import get_args

from samples import results
from surface import arguments_of, parameters_of, parser, resolve, spelled

HERE = Path(__file__).parent
PACKAGES = ["ihmm"] + [
    f"narratives.{name}"
    for name in ("agreement", "classify", "readers", "study", "tokens", "topics")
]
DOCUMENTED = [
    "narratives.cli.main",  # The installed command imports it.
    "narratives.corpus.Corpus",
    "narratives.errors.InputError",
    "narratives.errors.InputWarning",
    "narratives.options.FitOptions",  # `feature_set` takes one.
    "narratives.study.simulation.simulate_study",
]
NEVER_BUILT_BY_USERS = {"Agreement", "Classification", "Classifier", "Study", "Topics"}
NOT_OFFERED = {"Classification.of"}  # Its arguments were not to be had from any offered function.
COMMANDS = "demo fit compare match classify predict topics agreement concepts".split()  # noqa: SIM905


def options_by_function():
    def of(*classes):
        fields = [field for name in classes for field in dataclasses.fields(resolve(name))]
        return {field.name: spelled(field.default) for field in fields}

    reading = of("narratives.readers.ReadOptions")
    text = of("narratives.options.TokenOptions") | reading
    fitting = of("narratives.options.FitOptions") | text
    demo = {name: default for name, default in fitting.items() if name != "seed"}
    return {
        "narratives.readers.read_corpus": reading,
        "narratives.study.agreement": text,
        "narratives.study.classify": of("narratives.options.FoldOptions") | text,
        "narratives.study.concepts": text,
        "narratives.study.demo": demo | {"resume": "False", "progress": "None"},
        "narratives.study.fit": fitting,
        "narratives.study.predict": reading,
        "narratives.study.topics": of("narratives.study.topic_options.TopicOptions") | text,
    }


def is_ours(thing):
    return (getattr(thing, "__module__", None) or "").split(".")[0] in ("ihmm", "narratives")


def members(kind, sample):
    """Our methods with their parameters; other members, a library's methods too, by name."""
    owner = kind if sample is None else sample
    names = set(dir(kind)) | set(getattr(sample, "__dict__", ()))
    names |= set(getattr(kind, "__dataclass_fields__", ()))
    names -= {*dir(tuple), *dir(Exception)}
    methods, attributes = {}, []
    for name in sorted(names | {"__len__"} & set(vars(kind))):
        private = name.startswith("_") and name != "__len__"
        if private or name.endswith("_request") or f"{kind.__name__}.{name}" in NOT_OFFERED:
            continue
        member = getattr(kind, name, None)
        if inspect.isroutine(member) and is_ours(member) and callable(member):
            methods[name] = parameters_of(getattr(owner, name))
        elif sample is None or isinstance(member, property) or hasattr(sample, name):
            attributes.append(name)
    return {"methods": methods, "attributes": attributes}


def api():
    samples, options = results(), options_by_function()
    exported = [
        f"{package}.{name}" for package in PACKAGES for name in import_module(package).__all__
    ]
    record = {}
    for path in sorted(exported + DOCUMENTED):
        thing, entry = resolve(path), record.setdefault(path, {"importable": True})
        entry["exported"] = path in exported
        if inspect.isclass(thing) and issubclass(thing, Exception):
            entry["bases"] = [base.__name__ for base in thing.__mro__[1:-2]]
            continue
        if thing.__name__ not in NEVER_BUILT_BY_USERS:
            entry["parameters"] = parameters_of(thing)
        if path in options:
            entry["options"] = options[path]
        if inspect.isclass(thing):
            entry |= members(thing, samples.get(path))
            if issubclass(thing, tuple):
                entry["tuple"] = thing._fields
    for way, sample in samples.items():
        record.setdefault(way, {"importable": False} | members(type(sample), sample))
    return record


def commands():
    app, record = parser(), {}
    for command in COMMANDS:
        entry = record[command] = {"positional": [], "flags": {}}
        for argument in arguments_of(app, command):
            if argument.field_info.is_positional_only:
                entry["positional"].append(argument.field_info.name)
                continue
            count, repeats = argument.token_count()
            kinds = {argument.hint, *get_args(argument.hint)}
            takes = "float" if float in kinds else "int" if int in kinds else "text"
            flag = {"takes": takes if count else "nothing", "repeats": repeats}
            flag["choices"] = list(argument.get_choices() or ()) if count else []
            if not argument.field_info.required:
                flag["default"] = spelled(argument.field_info.default)
            entry["flags"] |= dict.fromkeys(argument.names, flag)
    return record


def write(name, record):
    """A line for each member, so that the file can be read and searched."""

    def text(value, depth):
        if not isinstance(value, dict) or not value or depth == 3:
            return json.dumps(value)
        lines = [f'{" " * (depth + 1)}"{k}": {text(v, depth + 1)}' for k, v in value.items()]
        return "{\n" + ",\n".join(lines) + "\n" + " " * depth + "}"

    (HERE / name).write_text(text(record, 0) + "\n")


if __name__ == "__main__":
    write("commands.json", commands())
    write("api.json", api())
