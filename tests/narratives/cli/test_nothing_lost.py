"""No command loses a result, an edit or a comparison."""

import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest

import ihmm
from narratives import Case, Corpus, read_corpus, study
from narratives.cli import main
from narratives.errors import DamagedFileError, Notice, OptionError
from narratives.results.resuming import _same
from narratives.results.study_folder import fit_folder
from narratives.study import Study

pytestmark = pytest.mark.usefixtures("no_figures")

EXAMPLES = Path(__file__).parents[3] / "examples" / "narratives.csv"
QUICK = ["--chains", "1", "--warmup", "30", "--draws", "6", "--kappa", "100", "--eta", "0.3"]
FEW = ["--permutations", "99"]


def fit(out, *options, source=EXAMPLES):
    return main(["fit", str(source), "--out", str(out), *QUICK, *options])


def snapshot(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def original(tmp_path_factory, no_figures):
    out = tmp_path_factory.mktemp("fit")
    assert fit(out) == main(["compare", str(out), "--by", "correct", *FEW]) == 0
    return out


@pytest.fixture
def done(original, tmp_path):
    return shutil.copytree(original, tmp_path / "out")


def test_another_fit_sets_the_old_one_aside_whole_with_its_edits(done, capsys):
    (done / "patterns.csv").write_text("my names")
    before = snapshot(done)
    assert fit(done, "--seed", "1") == 0
    (place,) = (done / "previous").iterdir()
    assert snapshot(place) == before
    assert str(place) in capsys.readouterr().err
    assert list(Study.load(place).comparisons) == ["correct"]
    assert not Study.load(done).comparisons


def test_another_comparison_keeps_an_edited_table_and_sets_aside_one_it_replaces(done):
    (done / "compare-correct.csv").write_text("my notes")
    assert main(["compare", str(done), "--by", "confidence", *FEW]) == 0
    assert (done / "compare-correct.csv").read_text() == "my notes"
    assert not (done / "previous").exists()
    before = snapshot(done)
    assert main(["compare", str(done), "--by", "confidence", "--low", "40", *FEW]) == 0
    assert [snapshot(place) for place in (done / "previous").iterdir()] == [before]


@pytest.mark.parametrize(
    ("command", "table"),
    [
        (["topics", "--topics", "2", "--clusters", "2"], "topics.csv"),
        (["agreement"], "cases.csv"),
        (["classify", "--target", "correct", "--features", "length", "--folds", "2"], "scores.csv"),
    ],
)
@pytest.mark.slow
def test_every_other_command_sets_edited_results_aside(command, table, tmp_path):
    arguments = [command[0], str(EXAMPLES), "--out", str(tmp_path), *command[1:]]
    assert main(arguments) == 0
    (tmp_path / table).write_text("edited")
    before = snapshot(tmp_path)
    assert main(arguments) == 0
    assert [snapshot(place) for place in (tmp_path / "previous").iterdir()] == [before]


@pytest.mark.filterwarnings("ignore::narratives.errors.Notice")
def test_saving_a_study_sets_aside_a_fit_that_was_stopped_in_its_folder(done):
    fit_folder(done).claim("checkpoint.nc").write_text("hours of work")
    Study.load(done).save(done)
    assert [path.read_text() for path in done.glob("previous/*/checkpoint.nc")] == ["hours of work"]


def test_an_empty_narrative_is_not_the_same_as_one_of_utterances():
    assert not _same([[]], [[{"rash": 1.0}]])
    assert _same([[], [None, {"rash": 1.0}]], [[], [{}, {"rash": 1.0}]])


def test_resuming_a_finished_fit_changes_nothing(done):
    before = snapshot(done)
    assert fit(done, "--resume") == 0
    assert snapshot(done) == before


def test_nor_does_it_if_the_saved_corpus_does_not_say_that_it_is_numbered(done):
    corpus = read_corpus(EXAMPLES)
    corpus.narratives.attrs["numbered"] = True
    before = snapshot(done)
    with pytest.warns(Notice, match="finished already"):
        study.fit(corpus, done, resume=True, chains=1, warmup=30, draws=6, kappa=100, eta=0.3)
    assert snapshot(done) == before


def test_resuming_with_corrected_labels_takes_them(done, tmp_path):
    pd.read_csv(EXAMPLES).assign(site="A").to_csv(tmp_path / "more.csv", index=False)
    assert fit(done, "--resume", source=tmp_path / "more.csv") == 0
    assert "site" in Study.load(done).corpus.narratives


@pytest.mark.filterwarnings("ignore::narratives.errors.Notice")
def test_two_comparisons_at_once_are_both_kept(done):
    first, second = pd.read_csv(EXAMPLES)["case"].unique()[:2]
    start = threading.Barrier(2)

    def compare(column, **cuts):
        start.wait()
        study.compare(done, column, permutations=99, **cuts)

    threads = [
        threading.Thread(target=compare, args=["confidence"]),
        threading.Thread(target=compare, args=["case"], kwargs={"low": first, "high": second}),
    ]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    assert set(Study.load(done).comparisons) == {"correct", "confidence", "case"}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_what_a_kill_while_saving_leaves_is_cleaned_up(tmp_path):
    program = (
        "import os, sys, narratives.cli, narratives.tokens\n"
        "narratives.tokens.Tokenizer.save = lambda *_: os.kill(os.getpid(), 9)\n"
        "sys.exit(narratives.cli.main())"
    )
    command = [sys.executable, "-c", program, "fit", EXAMPLES, "--out", tmp_path, *QUICK]
    assert subprocess.run(command, capture_output=True).returncode == -9
    assert list(tmp_path.glob(".*/**/corpus.json"))
    assert fit(tmp_path, "--resume") == 0
    assert [path.name for path in tmp_path.glob(".*")] == [".lock"]


@pytest.mark.parametrize("inside", ["results", "."])
@pytest.mark.filterwarnings("error::narratives.errors.InputWarning")
def test_our_results_inside_the_input_folder_are_skipped(inside, original, tmp_path):
    shutil.copy(EXAMPLES, tmp_path)
    before = read_corpus(tmp_path)
    shutil.copytree(original, tmp_path / inside, dirs_exist_ok=True)
    shutil.copytree(original, tmp_path / inside / "previous" / "1")
    assert read_corpus(tmp_path).equals(before)


def test_a_corpus_is_the_same_after_saving_and_that_needs_no_numba(tmp_path):
    corpus = read_corpus(pd.DataFrame({"text": ["a papule", "a plaque"], "case": ["a", "b"]}))
    corpus = corpus.with_cases([Case("a", Path("images/a.png"))])
    corpus.save(tmp_path / "corpus.json")
    loaded = Corpus.load(tmp_path / "corpus.json")
    assert loaded.numbered
    assert loaded.equals(corpus)
    assert list(loaded.cases.values()) == [Case("a", Path("images/a.png")), Case("b")]
    program = (
        "import sys, narratives as n; n.Corpus.load(p := sys.argv[1]).save(p); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program, tmp_path / "corpus.json"])
    assert b"numba" not in modules.split()


@pytest.mark.parametrize("name", ["model.nc", "corpus.json", "study.json"])
def test_a_missing_file_is_named_with_the_remedy(name, done, capsys):
    (done / name).unlink()
    assert main(["compare", str(done), "--by", "correct"]) == 2
    (error,) = capsys.readouterr().err.splitlines()
    assert str(done / name) in error
    assert "missing" in error
    assert "from a copy" in error


def test_the_model_of_another_fit_of_the_same_tokens_is_refused(done):
    ihmm.load(done / "model.nc").resume(2).save(done / "model.nc")
    with pytest.raises(DamagedFileError, match="not all from one fit"):
        Study.load(done)


def test_a_folder_named_like_an_argument_keeps_its_name(done, capsys):
    folder = done.rename(done.with_name("n_chains_4"))
    (folder / "model.nc").write_text("damaged")
    assert main(["compare", str(folder), "--by", "correct"]) == 2
    assert str(folder / "model.nc") in capsys.readouterr().err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_printing_to_a_full_disk_gives_one_message():
    command = [sys.executable, "-m", "narratives.cli", "concepts", EXAMPLES]
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 2
    assert "Traceback" not in ended.stderr
    assert ended.stderr.count("the disk is full") == 1


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sets a POSIX limit")
def test_a_model_that_does_not_fit_on_the_disk_gives_one_message(original, tmp_path):
    program = (
        "import resource, sys, narratives.cli\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))\n"
        "sys.exit(narratives.cli.main())"
    )
    command = [sys.executable, "-B", "-c", program, "fit", EXAMPLES, "--out", tmp_path, *QUICK]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == 2
    assert "Traceback" not in ended.stderr
    assert "checkpoint.nc cannot be written" in ended.stderr


def test_a_label_is_found_in_any_letter_case(done):
    assert main(["compare", str(done), "--by", "Correct", *FEW]) == 0
    assert list(Study.load(done).comparisons) == ["correct"]


def test_an_error_carries_the_parameter_and_spells_it_for_its_reader(tmp_path, capsys):
    with pytest.raises(OptionError, match=r"^`init_states` must be") as caught:
        study.fit(EXAMPLES, init_states=0)
    assert caught.value.parameter == "init_states"
    assert fit(tmp_path, "--init-states", "0") == 2
    assert "Error: --init-states must be" in capsys.readouterr().err
