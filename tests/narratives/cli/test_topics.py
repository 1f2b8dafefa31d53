from pathlib import Path

import pandas as pd

from narratives import study
from narratives.cli import main

EXAMPLE = Path(__file__).parents[3] / "examples" / "narratives.csv"


def test_the_folder_holds_what_python_gives_and_the_report_its_three_figures(tmp_path, capsys):
    assert main(["topics", str(EXAMPLE), "--out", str(tmp_path), "--seed", "3"]) == 0
    found = study.topics(EXAMPLE, seed=3)
    for name in ("clusters", "topics", "scores"):
        written = pd.read_csv(tmp_path / f"{name}.csv")
        pd.testing.assert_frame_equal(written, getattr(found, name), check_dtype=False)
    assert list(found.clusters)[:2] == ["id", "cluster"]
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("<img") == 3
    accuracy = f"{found.scores['accuracy'][0]:.3f}"
    assert accuracy in page
    assert accuracy in capsys.readouterr().out


def test_a_users_text_stays_text_and_a_rerun_leaves_nothing_stale(tmp_path):
    names = ["<script>alert(1)</script>", "=1+1 {{ 7*7 }} $x^$"]
    texts = ["psoriasis plaque scale", "melanoma black nevus"] * 4
    frame = pd.DataFrame({"text": texts, "case": names * 4, "<b>y": names * 4})
    frame.to_csv(source := tmp_path / "in.csv", index=False)
    command = ["topics", str(source), "--out", str(out := tmp_path / "out")]
    assert main([*command, "--target", "<b>y", "--figures", "svg"]) == 0
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "<script>" not in page
    assert "<b>y" not in page
    assert "{{ 7*7 }}" in page
    assert "no fair comparison" in page
    assert ",'=1+1" in (out / "clusters.csv").read_text(encoding="utf-8")
    assert len(list(out.glob("figures/*.svg"))) == 4
    assert main(command) == 0
    assert not [*out.glob("figures/*"), *out.glob("prediction.csv")]


def test_every_level_of_a_hierarchy_is_printed(tmp_path, capsys):
    assert main(["topics", str(EXAMPLE), "--out", str(tmp_path), "--ranks", "3,2"]) == 0
    header, *rows = capsys.readouterr().out.split("\n\n")[0].splitlines()
    assert header.split() == ["level", "topic", "share", "parent", "terms"]
    assert [row[0] for row in rows] == list("00011")


def test_a_foreign_file_is_not_written_over(tmp_path, capsys):
    (tmp_path / "topics.csv").write_text("mine")
    assert main(["topics", str(EXAMPLE), "--out", str(tmp_path)]) == 2
    assert "was not written by this program" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_mistake_exits_2_and_writes_nothing(tmp_path, capsys):
    out = tmp_path / "out"
    assert main(["topics", str(EXAMPLE), "--out", str(out), "--with", "gaze.csv"]) == 2
    assert capsys.readouterr().err.endswith("Error: There is no file 'gaze.csv'.\n")
    assert not out.exists()
