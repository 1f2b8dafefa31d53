"""Add the commands' help and the notebooks, with their saved output, to the built manual."""

import json
import re
from pathlib import Path

from mkdocs.structure.files import File

from narratives.cli import make_app

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def on_files(files, config):
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        cells = json.loads(path.read_text("utf-8"))["cells"]
        page = "\n\n".join(part for cell in cells for part in _parts(cell))
        files.append(File.generated(config, f"notebooks/{path.stem}.md", content=page))
    return files


def on_page_markdown(markdown, **_):
    if "<!-- commands -->" in markdown:
        commands = make_app().generate_docs()
        commands = re.sub(r" \*\[default: (False|\(\))\]\*", "", commands)
        markdown = markdown.replace("<!-- commands -->", commands[commands.index("* [`") :])
    # Links are written for the repository, where the notebooks lie beside docs/.
    markdown = re.sub(r"\]\(([./]*)\.\./(notebooks/[\w-]+)\.ipynb", r"](\1\2.md", markdown)
    return markdown.replace("](../docs/", "](../")


def _parts(cell):
    source = "".join(cell["source"])
    yield source if cell["cell_type"] == "markdown" else f"```python\n{source}\n```"
    for output in cell.get("outputs", ()):
        data = output.get("data") or {"text/plain": output["text"]}
        shown = {kind: "".join(lines).strip("\n") for kind, lines in data.items()}
        if "image/png" in shown:
            yield f"![The figure that this code draws](data:image/png;base64,{shown['image/png']})"
        elif "text/html" in shown:
            yield f'<div class="shown">{shown["text/html"]}</div>'
        else:
            yield f"```output\n{shown['text/plain']}\n```"
