import io

import pandas as pd
import pytest

from narratives.cli import main

HOSTILE = "=<script>{{7*7}}$\\x$"


def test_classify_then_predict_keep_the_users_text_as_text(study, tmp_path, capsys):
    study["id"] = HOSTILE + study["id"]
    study["text"] += " <script>alert(1)</script> {{7*7}}"
    study["correct"] = study["correct"].map({0: HOSTILE, 1: "right"})
    study.rename(columns={"correct": HOSTILE}).to_csv(source := tmp_path / "in.csv", index=False)
    options = ["--tokens", "words", "--features", "tfidf,length", "--classifiers", "forest"]
    options += ["--folds", "2", "--figures", "svg", "--out", str(out := tmp_path / "out")]
    assert main(["classify", str(source), "--target", HOSTILE, *options]) == 0
    printed = capsys.readouterr()
    assert printed.out.startswith("72 narratives in 2 folds, grouped by case.")
    assert "length (baseline)" in printed.out
    assert "100%" in printed.err
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "<script>" not in page
    assert "=&lt;script&gt;{{7*7}}$\\x$P" in page
    assert "not for judging a clinician or a patient" in page
    assert page.count("<img") == len(list(out.glob("figures/*.svg"))) == 5
    assert pd.read_csv(out / "predictions.csv")["id"].str.startswith("'=").all()

    assert main(["predict", str(out), str(source)]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert list(table)[:3] == ["id", "level", "probability"]
    assert (len(table), set(table["level"])) == (len(study), {"'" + HOSTILE, "right"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("classify in.csv --target corect --out out", "Did you mean 'correct'"),
        ("classify in.csv --target correct --out out --patterns .", "holds no fit"),
        ("classify in.csv --target correct --out out --tokens words --chains 0", "--chains"),
        ("predict . in.csv", "holds no classifier"),
    ],
)
def test_a_mistake_exits_2_and_writes_nothing(
    arguments, message, study, tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    study.to_csv("in.csv", index=False)
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert message in printed.err.splitlines()[-1]
    assert (printed.out, [path.name for path in tmp_path.iterdir()]) == ("", ["in.csv"])


def test_the_report_lists_the_surest_mistakes_and_every_figure(result, folder, study):
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert (page.count("<img"), page.count("&lt;")) == (6, 0)
    assert "With one chain, convergence was not checked." in page
    flipped = result.predictions.copy()
    flipped["actual"] = flipped["actual"].map({"0": "1", "1": "0"})
    wrong = type(result)(**vars(result) | {"predictions": flipped}).misjudged
    assert len(wrong) + len(result.misjudged) == len(study)
    assert wrong["probability"].is_monotonic_decreasing
    assert list(wrong["text"]) == list(study.set_index("id").loc[wrong["id"], "text"])
