import shutil

import pandas as pd

from narratives.study import index, search
from tests.browsing import NARROW, opened, overflows, serious_faults

NAME = "=<img src=x onerror=alert(1)>"


def test_the_pages_show_the_reasons_and_keep_names_as_text(photos, folder, tmp_path, chromium):
    (more := tmp_path / "more").mkdir()
    shutil.copy(photos / "a1.png", more / f"{NAME}.png")
    made = index(more, folder, labels=pd.DataFrame({"image": [NAME], "kind": ["a"]}))
    query = {"image": photos / "a2.png", "region": "5,5,50,50", "text": "Scale on the knee <b>"}
    search(made, out := tmp_path / "found", top=4, **query)
    assert f"'{NAME}" in (out / "results.csv").read_text()
    with opened(chromium, out / "report.html", viewport=NARROW) as page:
        first = page.locator(".found li").first
        assert "1. a2" in first.inner_text()
        assert "Shared terms: knee; scale" in first.inner_text()
        assert first.locator("rect").count() == 4
        assert NAME in page.locator(".found").inner_text()
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        assert not overflows(page)
    search(made, out, all=True, target="kind", top=2)
    assert not (out / "previous").exists()
    with opened(chromium, out / "report.html", viewport=NARROW) as page:
        assert "Chance would give 43%" in page.locator(".verdict").inner_text()
        assert not overflows(page)
        assert serious_faults(page) == []
