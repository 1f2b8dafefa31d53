"""Join JavaScript modules into the one script of a page.

A page that is a single file cannot import. The modules are nevertheless ordinary ones, so that
`tsc` can check them, and each keeps a scope of its own. They may use two forms only:
`import { a, b } from "./other.js";` and `export` before a `function`, `const` or `class`.
"""

import re
from functools import cache
from pathlib import Path

from markupsafe import Markup

SCRIPTS = Path(__file__).parent / "scripts"
_IMPORT = re.compile(r'^import (\{[\w\s,]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function\*?|const|class) (\w+))", re.MULTILINE)
_UNJOINABLE = re.compile(r"^(?:import|export)\b.*|</script|<!--", re.MULTILINE)


@cache
def joined(*entries: str | Path) -> Markup:
    """The entries and all that they import, each once. A name is a file in `scripts/`."""
    bodies: dict[Path, str] = {}
    for entry in entries:
        _add((SCRIPTS / entry).resolve(), bodies, ())
    return Markup("\n".join(bodies.values()))


def _add(path: Path, bodies: dict[Path, str], importers: tuple[Path, ...]) -> str:
    """Put a module in `bodies` after those that it imports, and give the name of its exports."""
    if path in importers:
        raise ValueError(f"{path.name} imports itself, through {importers[-1].name}.")

    def taken(line: re.Match[str]) -> str:
        other = _add((path.parent / line[2]).resolve(), bodies, (*importers, path))
        return f"const {line[1]} = {other};"

    if path not in bodies:
        source = _IMPORT.sub(taken, path.read_text(encoding="utf-8"))
        exports = ", ".join(name for _, name in _EXPORT.findall(source))
        source = _EXPORT.sub(r"\1", source)
        if wrong := _UNJOINABLE.search(source):
            raise ValueError(f"{path.name} cannot be put in a page: it has {wrong[0]!r}.")
        bodies[path] = f"const ${len(bodies)} = (() => {{\n{source}return {{ {exports} }};\n}})();"
    return f"${list(bodies).index(path)}"
