import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import numpy as np
import pandas as pd
import pytest

import ihmm
from narratives.cli import main
from narratives.study import Study
from tests.checks.fits import assert_same_fit

pytestmark = pytest.mark.usefixtures("no_figures")

EXAMPLES = Path(__file__).parents[3] / "examples" / "narratives.csv"
QUICK = ["--tokens", "words", "--chains", "2", "--warmup", "40", "--draws", "8", "--kappa", "300"]
QUICK += ["--eta", "0.3"]
LONG = [{"40": "1500"}.get(word, word) for word in QUICK]


def fit(out, *options, source=EXAMPLES):
    return main(["fit", str(source), "--out", str(out), *options])


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    out = tmp_path_factory.mktemp("fit")
    assert fit(out, *QUICK) == 0
    return out


def test_the_tables_agree_with_the_model(done):
    model, tokens = ihmm.load(done / "model.nc"), pd.read_csv(done / "tokens.csv")
    assert list(tokens)[:5] == ["id", "position", "token", "pattern", "probability"]
    assert tokens.groupby("id", sort=False)["token"].agg(list).tolist() == model.sequences_
    assert tokens["pattern"].tolist() == np.concatenate(model.predict(model.sequences_)).tolist()
    assert pd.read_csv(done / "patterns.csv")["share"].tolist() == pytest.approx(
        model.state_shares_, abs=1e-5
    )
    moves = pd.read_csv(done / "transitions.csv")
    assert moves["probability"].tolist() == pytest.approx(
        model.transmat_[moves["from"], moves["to"]], abs=1e-5
    )
    assert moves["count"].sum() <= len(tokens) - 48 + 0.01


def test_it_prints_each_pattern_and_takes_the_protocols_options(tmp_path, capsys):
    options = ["--kappa", "0", "--moves", "beam", "--alpha", "Gamma(2, 1)", "--init-states", "3"]
    assert fit(tmp_path, *options, "--chains", "3", "--warmup", "5", "--draws", "6") == 0
    study, printed = Study.load(tmp_path), capsys.readouterr().out
    wanted = {"kappa": 0, "moves": "beam", "alpha": ihmm.Gamma(2, 1), "n_init_states": 3}
    wanted |= {"n_chains": 3, "n_warmup": 5, "n_draws": 6}
    assert wanted.items() <= study.model.get_params().items()
    for row in study.patterns.itertuples():
        parts = f"{row.share:.1%}", f"{row.stability:.2f}", row.words.split(", ")[0]
        assert any(all(part in line for part in parts) for line in printed.splitlines())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--alpha", "-1"], "--alpha must be"),
        (["--eta", "0"], 'or a prior "Gamma(shape, rate)"'),
        (["--eta", "lots"], "'lots' is neither"),
        (["--gamma", "Gamma(0, 1)"], "--gamma must be"),
        (["--chains", "0"], "--chains must be"),
        (["--draws", "99999999"], "the limit is"),
        (["--seed", "-1"], "--seed must be"),
        (["--detail", "finest"], "--detail"),
        (["--scheduler", " "], "--scheduler is empty"),
    ],
)
def test_a_mistake_exits_2_with_one_message(options, message, tmp_path, capsys):
    assert fit(tmp_path / "out", *options) == 2
    (error,) = (line for line in capsys.readouterr().err.splitlines() if "Error" in line)
    assert message in error


def test_chains_that_disagree_give_one_warning_in_the_commands_terms(tmp_path, capsys):
    assert fit(tmp_path, "--tokens", "words", "--warmup", "0", "--draws", "20") == 0
    (warning,) = (line for line in capsys.readouterr().err.splitlines() if " disagree" in line)
    assert "--warmup" in warning


def test_a_users_file_in_the_folder_is_left_alone(tmp_path, capsys):
    (tmp_path / "tokens.csv").write_text("mine")
    assert fit(tmp_path, *QUICK) == 2
    assert "tokens.csv was not written by this program" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_finished_fit_is_given_more_draws(done, tmp_path):
    more = [{"8": "20"}.get(word, word) for word in QUICK]
    shutil.copytree(done, tmp_path / "more")
    assert fit(tmp_path / "more", *more, "--resume") == fit(tmp_path / "whole", *more) == 0
    assert_same_fit(*(ihmm.load(tmp_path / name / "model.nc") for name in ("more", "whole")))


def test_resuming_with_other_settings_or_narratives_is_refused(done, tmp_path, capsys):
    assert fit(done, *QUICK, "--resume", "--seed", "1") == 2
    assert "has --seed 0, not 1" in capsys.readouterr().err
    pd.read_csv(EXAMPLES).head(20).to_csv(tmp_path / "fewer.csv", index=False)
    assert fit(done, *QUICK, "--resume", source=tmp_path / "fewer.csv") == 2
    assert "other narratives" in capsys.readouterr().err


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    out = tmp_path_factory.mktemp("whole")
    assert fit(out, *LONG) == 0
    return out


@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
@pytest.mark.parametrize(("name", "code"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_stopped_command_resumes_to_the_uninterrupted_result(name, code, whole, tmp_path):
    # The command as it is, but for a pause after the second checkpoint, which comes at once.
    program = (
        "import sys, time, ihmm.watch, ihmm.posterior, narratives.cli, signal\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "ihmm.watch.CHECKPOINT_SECONDS, ihmm.posterior.STRETCH_SECONDS = 0, 0.02\n"
        "save, pauses = ihmm.InfiniteHMM.save, iter([0, 600])\n"
        "pause = lambda seconds: (print('saved', flush=True), time.sleep(seconds))\n"
        "ihmm.InfiniteHMM.save = lambda *a: (save(*a), pause(next(pauses, 0)))\n"
        "sys.exit(narratives.cli.main())"
    )
    out = tmp_path / "stopped"
    command = [sys.executable, "-c", program, "fit", EXAMPLES, "--out", out, *LONG]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True) as process:
        assert [process.stdout.readline() for _ in range(2)] == ["saved\n"] * 2
        process.send_signal(getattr(signal, name))
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == code
    assert 0 < ihmm.load(out / "checkpoint.nc")._posterior.n_done < 3000
    assert fit(out, *LONG, "--resume") == 0
    assert not (out / "checkpoint.nc").exists()
    assert_same_fit(ihmm.load(out / "model.nc"), ihmm.load(whole / "model.nc"))
    for table in ("patterns.csv", "transitions.csv", "tokens.csv"):
        assert (out / table).read_bytes() == (whole / table).read_bytes()


@pytest.mark.parametrize("name", ["model.nc", "corpus.json", "tokenizer.json", "study.json"])
def test_a_truncated_file_of_a_study_is_named(done, name, tmp_path, capsys):
    shutil.copytree(done, out := tmp_path / "out")
    (out / name).write_bytes((done / name).read_bytes()[:40])
    assert main(["compare", str(out), "--by", "correct"]) == 2
    assert f"{name} is cut short" in capsys.readouterr().err


def test_a_study_from_a_newer_release_says_to_upgrade(done, tmp_path, capsys):
    shutil.copytree(done, out := tmp_path / "out")
    record = json.loads((out / "study.json").read_text()) | {"format": 99}
    (out / "study.json").write_text(json.dumps(record))
    assert main(["compare", str(out), "--by", "correct"]) == 2
    assert "Upgrade" in capsys.readouterr().err


def test_help_imports_nothing_heavy():
    program = "import sys, narratives.cli; narratives.cli.main(['--help']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "pandas", "numba", "matplotlib", "sklearn"} & set(loaded)
