import pytest

from narratives.cli import main


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("topics in.csv --ranks 9 4 2", "no spaces: --ranks 9,4,2\n"),
        ("topics in.csv --ranks 9, 4, 2", "no spaces: --ranks 9,4,2\n"),
        ("topics --ranks=9 4 2 in.csv", "no spaces: --ranks 9,4,2\n"),
        ("topics --seed 1 in.csv --ranks 9 4", "Error: --ranks takes commas and no spaces"),
        ("topics in.csv --seed-words a b", "a,b for one set, or --seed-words a --seed-words b for"),
        ("classify in.csv --target y --features tfidf ihmm", "--features tfidf,ihmm\n"),
        ("fit in.csv --lexicon dermatology hpo", "--lexicon dermatology --lexicon hpo."),
        ("agreement in.csv --case a b", "--case a --case b. One value with spaces is --case 'a b'"),
        ("fit in.csv --id-column speaker case", "--id-column speaker+case."),
        ("fit in.csv --cut-at final diagnosis", "--cut-at 'final diagnosis'"),
        ("fit in.csv --chains 2 4", "takes one value, and was given 2"),
        ("fit in.csv --detail fine coarse", "takes one value, and was given 2"),
        ("fit in.csv --resume yes", "--resume takes no value"),
        ("fit in.csv more.csv", "no use for more.csv"),
    ],
)
def test_words_that_are_left_over_get_the_right_spelling(
    typed, advice, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").touch()
    assert main([*typed.split(), "--out", "out"]) == 2
    assert advice in capsys.readouterr().err
