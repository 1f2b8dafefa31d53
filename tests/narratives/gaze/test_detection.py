import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from narratives.gaze.detection import detect
from narratives.gaze.trial import Samples
from tests.narratives.gaze.reading import read

DEGREE = 30


def scan(rate, noise, rng, jitter=0.0):
    """Twenty fixations of 0.36 s, 4 degrees apart, with saccades of 0.04 s."""
    places = DEGREE * np.cumsum(4 * np.exp(1j * rng.uniform(0, 2 * np.pi, 20)))
    corners = (0.4 * np.arange(20)[:, None] + [0, 0.36]).ravel()
    time = np.arange(0, 7.96, 1 / rate)
    time += rng.uniform(0, jitter / rate, len(time))
    path = np.interp(time, corners, np.repeat(places, 2))
    x, y = rng.normal([path.real, path.imag], noise * DEGREE)
    return Samples(time, x, y, np.full(len(time), 3.0)), places


@pytest.mark.parametrize("rate", [30, 60, 120, 300, 1000, 2000])
@pytest.mark.parametrize(("noise", "jitter"), [(0, 0), (0.02, 0.4), (0.3, 0.4)])
def test_planted_fixations_are_found_at_any_rate_and_noise(rate, noise, jitter):
    samples, places = scan(rate, noise, np.random.default_rng(rate), jitter)
    found = detect(samples, DEGREE, 0.05)
    assert len(found.x) == 20
    assert np.abs(found.x + 1j * found.y - places).max() < 0.4 * DEGREE
    assert np.abs(found.start - 0.4 * np.arange(20)).mean() < 0.015 + 0.5 / rate


@pytest.mark.parametrize(("gap", "expected"), [(0.03, 20), (0.15, 21)])
def test_a_brief_loss_is_bridged_and_a_blink_is_not(gap, expected):
    samples, _ = scan(500, 0.02, np.random.default_rng(0))
    samples.x[(samples.time > 0.9) & (samples.time < 0.9 + gap)] = np.nan
    assert len(detect(samples, DEGREE, 0.05).x) == expected


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.sampled_from([0, 1, 4, 30, 200]), st.sampled_from([0, 1, 90, np.nan])))
)
def test_any_samples_give_ordered_fixations_within_the_recording(steps):
    waits, x = np.array(steps, dtype=float).reshape(-1, 2).T
    time = np.cumsum(waits) / 1000
    found = detect(Samples(time, x, x, x), DEGREE, 0.05)
    bounds = np.r_[time[:1], np.c_[found.start, found.end].ravel(), time[-1:]]
    assert (np.diff(bounds) >= 0).all()
    assert (found.duration > 0.0499).all()
    assert np.isfinite(found.x).all()


def test_agreement_with_both_coders_of_lund2013(shared_data):
    path = shared_data / "lund2013" / "samples.csv"
    samples, found = pd.read_csv(path), read(path, pixels_per_degree=32)[0].fixations
    inside = np.zeros(len(samples), dtype=bool)
    for one in found.itertuples():
        during = (samples["time_ms"] / 1000).between(one.start, one.end)
        inside |= (during & (samples["observer"] == one.observer)).to_numpy()
    for coder in ("coder_mn", "coder_ra"):
        assert cohen_kappa_score(inside, samples[coder] == 1) >= 0.82
