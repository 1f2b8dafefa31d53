"""Show in the reference what `help()` shows, where that is not what the source says."""

import inspect
import re
from textwrap import indent

import griffe


class AsAtRunTime(griffe.Extension):
    def on_function_instance(self, *, func, **_):
        """Give constants their values, and show the arguments that `with_keywords` makes."""
        for parameter in func.parameters:
            if isinstance(name := parameter.default, griffe.ExprName) and name.name.isupper():
                parameter.default = repr(griffe.dynamic_import(name.canonical_path))
        if not any(d.callable_path.endswith(".with_keywords") for d in func.decorators):
            return
        real = griffe.dynamic_import(func.path)
        func.docstring.value = inspect.getdoc(real)
        parameters = inspect.signature(real).parameters.values()
        func.parameters = griffe.Parameters(*(_described(p, func) for p in parameters))

    def on_instance(self, *, obj, **_):
        """An example without a heading would be shown as a quotation."""
        if obj.docstring:
            obj.docstring.value = re.sub(
                r"^>>> .*(\n.+)*",
                lambda example: "Examples:\n" + indent(example[0], "    "),
                obj.docstring.value,
                flags=re.MULTILINE,
            )


def _described(parameter, function):
    if parameter.name in function.parameters:
        return function.parameters[parameter.name]
    annotation = re.sub(r"\b[a-z_.]+\.", "", inspect.formatannotation(parameter.annotation))
    kind = griffe.ParameterKind.keyword_only
    return griffe.Parameter(
        parameter.name, annotation=annotation, kind=kind, default=repr(parameter.default)
    )
