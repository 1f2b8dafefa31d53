import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
DRAWING = (".plot.", ".plot_", "plt.", 'figures["', "figures()[")


def check_figures(notebook):
    for cell in notebook.cells:
        if cell.cell_type == "code" and any(call in cell.source for call in DRAWING):
            assert any("image/png" in output.get("data", {}) for output in cell.outputs), (
                cell.source
            )


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_kept_small_with_the_output_of_one_run(path):
    notebook = nbformat.read(path, 4)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1)), "run docs/refresh.py"
    check_figures(notebook)
    assert path.stat().st_size < 400_000
    assert not re.search(r"[\s\"']/(tmp|home|root|Users)/|site-packages", path.read_text("utf-8"))


@pytest.mark.slow
def test_the_notebooks_run_and_show_their_figures(tmp_path, monkeypatch):
    """They share a kernel, emptied between them, so that the imports are waited for only once."""
    monkeypatch.delenv("MPLBACKEND", raising=False)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (folder := tmp_path / "notebooks").mkdir()
    joined = nbformat.read(NOTEBOOKS[0], 4)
    for path in NOTEBOOKS[1:]:
        joined.cells += [nbformat.v4.new_code_cell("%reset -f"), *nbformat.read(path, 4).cells]
    for cell in joined.cells:
        cell.pop("outputs", None)
    NotebookClient(joined, resources={"metadata": {"path": folder}}).execute()
    check_figures(joined)
