"""Renew all that the manual shows of real runs: python docs/refresh.py [pages] [real] [notebooks]

pages: each `output` block of the README and the tutorial, and the tutorial's pictures.
real: the tutorial's table of DermaVQA, if that is in ../shared/data.
notebooks: their output. The number of one, such as 4, renews it alone.
"""

import base64
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from matplotlib.figure import Figure
from nbclient import NotebookClient
from PIL import Image

from narratives.simulation import simulate_multimodal
from narratives.study import Study, fit, gaze

DOCS = Path(__file__).resolve().parent
ROOT, TUTORIAL = DOCS.parent, DOCS / "tutorial.md"
DERMAVQA = ROOT.parent / "shared" / "data" / "dermavqa" / "narratives.csv"
_ROWS = 6


def renew_output(page: Path, folder: Path, *, notes: bool) -> None:
    """Run the page's commands. An `output` block gets what the block before it printed."""
    printed = ""

    def renewed(block: re.Match[str]) -> str:
        nonlocal printed
        if block[1] == "output":
            return f"```output\n{printed}```"
        if not block[2].startswith("uv "):
            errors = subprocess.STDOUT if notes else None
            printed = subprocess.check_output(
                ["bash", "-ec", block[2]], cwd=folder, stderr=errors, text=True
            )
        return block[0]

    text = re.sub(
        r"^```(sh|output)\n(.*?)^```", renewed, page.read_text("utf-8"), flags=re.M | re.S
    )
    page.write_text(text, "utf-8")


def draw_pictures(study: Study) -> None:
    comparison = study.comparisons["correct"]
    overview = Figure(figsize=(12.5, 8.6))
    study.plot.flow(ax=overview.add_axes((0.0, 0.44, 0.68, 0.56)))
    for bottom, end in ((0.72, "from"), (0.44, "to")):
        pattern = int(comparison.table[end].iloc[0])
        study.plot.pattern(pattern, ax=overview.add_axes((0.7, bottom, 0.3, 0.27)))
    study.plot.comparison(comparison, ax=overview.add_axes((0.0, 0.0, 1.0, 0.43)))
    overview.text(0.005, 0.01, "Simulated data, from the tutorial", color="#6e7781")
    figures = {"flow": study.plot.flow(), "comparison": study.plot.comparison(comparison)}
    for name, figure in (figures | {"overview": overview}).items():
        figure.savefig(png := io.BytesIO(), dpi=130)
        (DOCS / "images" / f"{name}.png").write_bytes(_smaller(png.getvalue()))


def draw_gaze() -> None:
    """The first image of the study in the tutorial on gaze."""
    made = simulate_multimodal(np.random.default_rng(0), observers=12, cases=8)
    with TemporaryDirectory() as folder:
        made.write(folder)
        found = gaze(made.fixations, images=f"{folder}/images", pixels_per_degree=20)
    found.plot.overview().savefig(png := io.BytesIO(), dpi=100)
    (DOCS / "images" / "gaze.png").write_bytes(_smaller(png.getvalue()))


def renew_real_table() -> None:
    """Names and shares only: the data's sentences are not ours to publish."""
    fits = [fit(DERMAVQA, tokens=tokens).patterns for tokens in ("concepts", "utterances")]
    # The name of a pasted passage would quote it.
    shown = [table[~table["rests_on"].str.contains("pasted")].head(_ROWS) for table in fits]
    columns = [list(map(_cells, table.itertuples())) for table in shown]
    rows = [
        "concepts ({} patterns) | share | utterances ({} patterns) | share".format(*map(len, fits)),
        "--- | --- | --- | ---",
        *map(" | ".join, zip(*columns, strict=False)),
    ]
    before, _, after = re.split(r"<!-- /?dermavqa -->", TUTORIAL.read_text("utf-8"))
    table = "".join(f"| {row} |\n" for row in rows)
    TUTORIAL.write_text(f"{before}<!-- dermavqa -->\n\n{table}\n<!-- /dermavqa -->{after}", "utf-8")


def _cells(pattern) -> str:
    mark = f" *({pattern.rests_on})*" if pattern.rests_on else ""
    return f"{pattern.name}{mark} | {pattern.share:.0%}"


def renew_notebook(path: Path, folder: Path) -> None:
    """Progress bars are dropped, and warnings lose the path of the file that gave them."""
    notebook = nbformat.read(path, 4)
    resources = {"metadata": {"path": folder}}
    NotebookClient(
        notebook, resources=resources, record_timing=False, coalesce_streams=True
    ).execute()
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        for output in cell.outputs:
            if output.get("name") == "stderr":
                output.text = "".join(re.findall(r"\b\w*(?:Warning|Notice): .*\n", output.text))
            elif png := output.get("data", {}).get("image/png"):
                output.data["image/png"] = base64.b64encode(
                    _smaller(base64.b64decode(png))
                ).decode()
        cell.outputs = [output for output in cell.outputs if output.get("text") != ""]
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)


def _smaller(png: bytes) -> bytes:
    image = Image.open(io.BytesIO(png)).convert("RGB").quantize(256)
    image.save(smaller := io.BytesIO(), "png", optimize=True)
    return smaller.getvalue()


def main(parts: list[str]) -> None:
    os.environ.pop("MPLBACKEND", None)
    os.environ["PYTHONUNBUFFERED"] = "1"  # so that notes and results keep their order
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(ROOT / "examples", folder / "examples")
        (folder / "notebooks").mkdir()
        if "pages" in parts:
            renew_output(ROOT / "README.md", folder, notes=False)
            renew_output(TUTORIAL, folder, notes=True)
            draw_pictures(Study.load(folder / "results" / "study"))
            draw_gaze()
        if "real" in parts and DERMAVQA.exists():
            renew_real_table()
        elif "real" in parts:
            print(f"{DERMAVQA} is missing, so its table stays as it is.", file=sys.stderr)
        for path in sorted((ROOT / "notebooks").glob("*.ipynb")):
            if "notebooks" in parts or path.name[0] in parts:
                renew_notebook(path, folder / "notebooks")


if __name__ == "__main__":
    main(sys.argv[1:] or ["pages", "real", "notebooks"])
