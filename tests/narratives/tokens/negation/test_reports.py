from pathlib import Path

import pytest

LINES = Path(__file__).with_name("reports.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("line", [line for line in LINES if line and not line.startswith("#")])
def test_a_written_report_denies_what_is_marked_and_no_more(check_denials, line):
    check_denials(line.replace(r"\n", "\n").replace(r"\t", "\t"))
