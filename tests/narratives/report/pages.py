"""Studies of every kind, each made once, and their pages."""

import re
import warnings
from functools import cache
from html import unescape

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from narratives.report.patterns import study_page
from narratives.study import fit
from tests.narratives import studies

SAID = {
    "look": ["I see a red {} here", "there is a scaly {} on the arm"],
    "think": ["this could be eczema or {}", "my guess is that {} is psoriasis"],
    "plan": ["we should biopsy the {} today", "please come back about the {} next week"],
}


def page_of(study, drawn=None):
    return study_page(study, study.comparisons.values(), drawn or {})


def written(study, folder, drawn=None):
    (path := folder / "report.html").write_text(page_of(study, drawn), encoding="utf-8")
    return path


def words(study, section):
    part = re.search(f'<section id="{section}".*?>(.*?)</section>', page_of(study), re.DOTALL)[1]
    return " ".join(unescape(re.sub("<.*?>", "", part)).split())


def coded_rows(n=60):
    """Seniors go from look to plan, and the others from look to think."""
    rng, rows = np.random.default_rng(0), []
    for number in range(n):
        level = ("junior", "middle", "senior")[number % 3]
        cycle = ["look", "plan", "think"] if level == "senior" else ["look", "think", "plan"]
        for code in np.repeat(cycle * 2, rng.integers(1, 3, 6)):
            text = rng.choice(SAID[code]).format(rng.choice(["spot", "mole", "patch"]))
            years = number % 3 * 10 + number % 7
            rows.append(
                {"id": f"n{number}", "text": text, "code": code, "level": level, "years": years}
            )
    return pd.DataFrame(rows)


def quietly(frame, **options):
    with warnings.catch_warnings(action="ignore"):
        return fit(frame, **options)


def coded(kind="given"):
    """`kind` is given, bare (without text) or inferred."""
    return studies.with_labels(_coded(kind))


@cache
def _coded(kind):
    rows = coded_rows()
    if kind == "inferred":
        rows["code"] = rows["code"].where(rows["id"].str[1:].astype(int) < 15, "")
    return quietly(rows.drop(columns=["text"] * (kind == "bare")), states="code")


def view(page, address):
    page.evaluate("address => { location.hash = address }", address)
    expect(page.locator(address.split("?")[0])).to_be_focused()


def shown(page):
    """The ids of all that the filters pick, in order, as printing would list them."""
    page.evaluate("window.print = () => {}")
    page.locator("#print-transcripts").evaluate("button => button.click()")
    ids = page.locator("article h3").all_text_contents()
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.inner_text("#count").startswith(f"{len(ids):,} of ")
    return ids


def with_move(study, origin, target):
    tokens = study.tokens
    made = (tokens["pattern"] == target) & (tokens["pattern"].shift() == origin) & study.follows
    return set(tokens.loc[made, "id"])


def having(study, pattern):
    """The narratives in whose text or concepts' names a regular expression is found."""
    frames = (study.corpus.segments, "text"), (study.tokens, "token")
    return {
        i for rows, c in frames for i in rows.loc[rows[c].str.contains(pattern, case=False), "id"]
    }
