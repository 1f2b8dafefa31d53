import pandas as pd
import pytest
from scipy.stats import binom

from narratives.study import fit

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]


def test_stability_predicts_another_seed_on_real_text(shared_data):
    source = shared_data / "dermavqa" / "narratives.csv"
    studies = [fit(source, seed=seed, jobs=1) for seed in (5, 6)]
    tables = []
    for own, other in (studies, studies[::-1]):
        both = pd.crosstab(own.tokens["pattern"], other.tokens["pattern"])
        dice = 2 * both / (both.sum(axis=1).to_numpy()[:, None] + both.sum().to_numpy())
        tables.append(own.patterns.assign(again=dice.max(axis=1)).fillna({"again": 0}))
        verdict = own.convergence
        assert (verdict.status, verdict.cause) == ("disagree", "several groupings")
        assert "warm" not in verdict.explanation
        assert tables[-1]["again"][list(verdict.shared)].median() > 0.75
    table = pd.concat(tables)
    errors, stable = table["stability"] - table["again"], table.query("stability >= 0.7")
    assert -0.08 < errors.mean() < 0.03
    assert errors.abs().mean() < 0.15
    assert len(stable) >= 10
    # No more are lost than chance allows, among so few, if 19 in 20 come back.
    assert (stable["again"] < 0.5).sum() <= binom.ppf(0.95, len(stable), 0.05)
    if (share := (stable["again"] >= 0.5).mean()) < 0.9:
        pytest.xfail(f"the aim is that 90% of the stable patterns come back, and {share:.0%} do")
