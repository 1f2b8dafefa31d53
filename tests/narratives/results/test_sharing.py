"""Marks are planted wherever something private can stand, and every byte written is searched."""

import base64
import binascii
import io
import re
import zipfile
import zlib
from contextlib import suppress

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from narratives.cli import main
from narratives.errors import InputError, Notice
from narratives.results.anonymous import anonymous
from narratives.study import Study, fit
from tests.narratives.studies import quietly_fitted

pytestmark = pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
MARK = b"zqxj"
SAID = {
    "Look": "I see a zqxjred plaque with scale on the zqxjarm",
    "Think": "zqxjmaybe this could be psoriasis or eczema zqxjthen",
    "Ask Zqxjb": "please zqxjtell me about a biopsy and a moisturizer",
}


def marked_table():
    rng, rows = np.random.default_rng(0), []
    for number in range(24):
        order = [0, 0, 1, 1, 2] * 2 if number % 2 else [0, 2, 2, 1, 0] * 2
        for step, code in enumerate(np.array(list(SAID))[order]):
            rows.append(
                {
                    "id": f"zqxj-{number}",
                    "speaker": f"Dr Zqxj{'abc'[number % 3]}",
                    "case": f"zqxjcase{number // 3}",
                    "text": f"{SAID[code]} zqxj{rng.integers(9)}.",
                    "code": code,
                    "unit": f"zqxj remark {number}" if step == 0 else "",
                    "start": 987650 + step,
                    "end": 987650.5 + step,
                    "level": ("novice", "expert")[number % 2] if number else "zqxj left",
                    "initials": f"zqxj{'uvw'[number % 3]}",
                    "note": f"zqxj lives at number {number}",
                    "record": 987654000 + number,
                    "score": number % 5,
                    "source": "/zqxj/interviews",
                }
            )
    return pd.DataFrame(rows)


def layers(content):
    """The bytes, and whatever is zipped, deflated or in base64 inside them."""
    yield content
    if content[:2] == b"PK":
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from (archive.read(name) for name in archive.namelist())
    for run in re.findall(rb"[A-Za-z0-9+/\n]{80,}={0,2}", content):
        with suppress(binascii.Error):
            yield from layers(base64.b64decode(run))
    with suppress(zlib.error):
        yield from layers(zlib.decompress(content, 47))


def leaking(folder):
    found = set()
    for path in (path for path in folder.rglob("*") if path.is_file()):
        content = path.name.encode() + b" " if path.suffix == ".sav" else b""
        if path.suffix == ".sav":  # Its rows are compressed.
            content += pyreadstat.read_sav(path)[0].to_csv().encode()
        for layer in (*layers(path.read_bytes()), content, path.name.encode()):
            # Base64 has any four letters by chance, and is searched once it is decoded.
            plain = re.sub(rb"[A-Za-z0-9+/\n]{80,}", b"", layer).lower()
            if MARK in plain or re.search(rb"(?<![\d.])98765", plain):
                found.add(path.name)
    return found


def compared(study):
    study.compare("level", low="novice", high="expert", permutations=99)
    for column in ("speaker", "initials"):
        study.compare(column, permutations=19)
    study.compare("score", trend=True, permutations=19)
    study.styles()
    return study


def shared(study, folder, **options):
    with pytest.warns(Notice, match="identify nobody"):
        study.save(folder, no_text=True, **options)
    return folder


@pytest.fixture(scope="module")
def coded():
    return compared(fit(marked_table(), states="code"))


def test_nothing_private_is_in_any_byte_and_the_numbers_are_the_same(coded, tmp_path, no_figures):
    coded.save(tmp_path / "whole")
    assert {"report.html", "all-tables.xlsx", "per-narrative.sav"} <= leaking(tmp_path / "whole")
    assert len(coded.comparisons["level"].examples)
    assert leaking(shared(coded, tmp_path / "shared")) == set()
    for name in ("transitions", "centralities", "compare-level", "use-speaker", "styles"):
        one, other = (pd.read_csv(tmp_path / f / f"{name}.csv") for f in ("whole", "shared"))
        other = other.select_dtypes("number").drop(columns="id", errors="ignore")
        np.testing.assert_array_equal(one.select_dtypes("number"), other)
    narratives = pd.read_csv(tmp_path / "shared" / "per-narrative.csv")
    assert narratives.iloc[1, :6].tolist() == [2, "case 1", "speaker 2", "expert", "value 2", 1]
    assert set(pd.read_csv(tmp_path / "shared" / "patterns.csv")["name"]) == {
        "Look",
        "Think",
        "Ask [name]",
    }


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["concepts", "words", "utterances", "cells", "inferred"])
def test_nothing_private_is_in_any_kind_of_fit_or_its_figures(kind, tmp_path):
    table = marked_table()
    if kind == "inferred":
        study = fit(table.assign(code=table["code"].mask(table.index >= 160, "")), states="code")
    else:
        how = {"token_column": "cell"} if kind == "cells" else {"tokens": kind}
        table["cell"] = "zqxj" + table["code"]
        study = quietly_fitted(table, warmup=30, draws=4, kappa="1", **how)
    study.compare("speaker", permutations=19)
    book = study.codebook
    if len(book) > 1:
        study = study.with_codebook(book.assign(keep=["yes"] * (len(book) - 1) + ["no"]))
    assert leaking(shared(study, tmp_path, figures="svg" if kind == "words" else None)) == set()


def test_a_label_stays_only_if_it_is_asked_for_and_is_no_free_text(coded):
    assert list(anonymous(coded, [])[0].corpus.narratives) == ["case", "speaker"]
    assert "score" in anonymous(coded, [], ["Score"])[0].corpus.narratives
    with pytest.raises(InputError, match="may identify someone"):
        anonymous(coded, [], ["note"])


def test_the_folder_holds_nothing_else_and_cannot_be_worked_on(tmp_path, capsys, no_figures):
    marked_table().to_csv(source := tmp_path / "input.csv", index=False)
    command = ["fit", str(source), "--states", "code", "--no-text", "--out"]
    assert main([*command, str(tmp_path)]) == 2
    assert "such as input.csv" in capsys.readouterr().err
    assert main([*command, out := str(tmp_path / "out")]) == 0
    assert main(["compare", out, "--by", "level"]) == main(["codebook", out]) == 2
    assert capsys.readouterr().err.count("without text, for sharing") == 2
    assert main([*command[:-2], "--out", out]) == main([*command, out, "--resume"]) == 2
    assert leaking(tmp_path / "out") == set()


def test_a_new_copy_keeps_nothing_of_the_last(tmp_path, no_figures):
    fit(marked_table(), tmp_path / "whole", states="code")
    command = ["share", str(tmp_path / "whole"), "--out", str(out := tmp_path / "out")]
    assert main([*command, "--keep-labels", "record, score"]) == 0
    assert "per-narrative.csv" in leaking(out)
    assert main(command) == 0
    assert leaking(out) == set()
    assert main([*command[:-1], command[1]]) == 2
    assert Study.load(tmp_path / "whole").has_text
