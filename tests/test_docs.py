"""The examples in the README and the docs run, and their links lead somewhere."""

import os
import re
import runpy
import shlex
import shutil
import tomllib
from contextlib import redirect_stdout
from pathlib import Path

import pandas as pd
import pytest

from narratives.cli import main, make_app
from narratives.storage.formats import NEWEST

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
# These go on in the tutorial's folder.
SEQUELS = [DOCS / "how-to" / f"{name}.md" for name in ("fit", "report", "compare")]
TUTORIAL = DOCS / "tutorial.md"


def named(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(block, *programs):
    """The words of each line that calls one of the programs."""
    for line in block.replace("\\\n", " ").splitlines():
        line = line.removeprefix("uv run ")
        if line.partition(" ")[0] in programs:
            yield shlex.split(line, comments=True)


def redirected(words):
    """A command's own words, and the file that it prints to."""
    return (words[:-2], words[-1]) if words[-2] == ">" else (words, os.devnull)


def examples(page):
    """Each Python block and shell command, but for the demo, which has a test of its own."""
    for language, block in blocks(page):
        if language == "python":
            yield block
        elif language == "sh":
            for words in commands(block, "narratives", "python"):
                if words[1] != "demo" and (
                    words[0] != "python" or words[1].startswith("examples/")
                ):
                    yield words


def run_examples(page):
    names = {}
    elsewhere = [example for other in PAGES[1:] for example in examples(other)]
    for example in examples(page):
        if page == PAGES[0] and example in elsewhere:  # The README repeats it from the manual.
            continue
        if isinstance(example, str):
            exec(compile(example, page.name, "exec"), names)
        elif example[0] == "python":
            runpy.run_path(example[1])
        else:
            words, file = redirected(example)
            with Path(file).open("w", encoding="utf-8") as printed, redirect_stdout(printed):
                assert main(words[1:]) == 0, example


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if any(examples(p)) and p not in (TUTORIAL, *SEQUELS)], ids=named
)
def test_the_examples_run_in_order(page, clone, no_figures):
    run_examples(page)


@pytest.mark.slow
def test_the_tutorial_makes_the_finding_that_it_tells_of_and_its_sequels_run(clone):
    run_examples(TUTORIAL)
    found = pd.read_csv("results/study/compare-correct.csv").query("p_adjusted <= 0.05")
    first = found.iloc[0]
    assert found["from"].tolist() == [0, 0, 0]
    assert (first["from_name"][:3], first["to"], first["to_name"][:3]) == ("SEC", 1, "PRI")
    assert [first["low"], first["high"]] == pytest.approx([0.09, 0.18], abs=0.01)
    assert first["p_adjusted"] < 0.001

    reference = (DOCS / "reference" / "files.md").read_text("utf-8")
    for table in Path("results/study").glob("*.csv"):
        columns = set(pd.read_csv(table)) - set(pd.read_csv("ratings.csv"))
        # Of a numbered series of columns, the reference names the first.
        firsts = {re.sub(r"^T\d+$", "T1", re.sub(r"_\d+", "_0", column)) for column in columns}
        assert not [column for column in firsts if f"`{column}`" not in reference], table
    for page in SEQUELS:
        run_examples(page)


def test_every_command_that_is_shown_has_flags_that_exist():
    pytest.importorskip("pydantic")  # Once a user's program has imported it, cyclopts checks more.
    app = make_app()
    for page in PAGES:
        for block in (block for language, block in blocks(page) if language in ("sh", "text")):
            for words in commands(block, "narratives"):
                assert app.parse_args(redirected(words)[0][1:], exit_on_error=False), words


def test_the_map_has_the_layers_that_are_enforced():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    (layers,) = (
        c["layers"] for c in settings["tool"]["importlinter"]["contracts"] if "layers" in c
    )
    rows = re.findall(r"^\| (`.*?`) \|", (DOCS / "contributing.md").read_text("utf-8"), re.M)
    assert [row.replace("`", "").replace(",", " |") for row in rows] == layers


def test_the_reference_gives_the_newest_formats():
    reference = (DOCS / "reference" / "files.md").read_text("utf-8")
    assert not [kind for kind, n in NEWEST.items() if f"| {kind} | {n} |" not in reference]


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_to_files_and_headings(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text("utf-8")):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-").lower() for h in headings]
