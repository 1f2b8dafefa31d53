"""Gaze with speech, on simulated studies whose regions are given as areas."""

import warnings

import numpy as np
import pandas as pd
import pytest

from narratives.cli import main
from narratives.errors import InputError, InputWarning
from narratives.gaze.reading import read_gaze
from narratives.simulation import simulate_multimodal
from narratives.study import Viewing, demo_multimodal, fit, gaze
from narratives.viewing.speech.alignment import align
from narratives.viewing.speech.mentions import mentions_of
from tests.narratives.studies import quietly_fitted

pytestmark = pytest.mark.filterwarnings("ignore::narratives.InputWarning")


@pytest.fixture(scope="module")
def made():
    return simulate_multimodal(np.random.default_rng(0), observers=10, cases=2, lead=0.8)


def coded(made):
    """A row for each remark from its first term on, with the part that it is about as its code."""
    words = made.transcripts
    remarks = words["word"].str[0].str.isupper().cumsum()
    frames = {"these": "lesion", "there": "surface", "i": "surface", "so": "lesion"}
    frames |= {"this": "skin", "they are": "lesion", "they look": "satellites"}
    rows = []
    for _, own in words.groupby(remarks):
        said = own["word"].str.lower().tolist()
        code = frames.get(said[0]) or frames[" ".join(said[:2])]
        first = own.iloc[3 if said[0] in ("this", "so") else 2]
        rows.append(
            {**first[["id", "speaker", "case", "start"]], "end": own["end"].max(), "code": code}
        )
    return pd.DataFrame(rows)


def aligned(made, remarks):
    looks = read_gaze(made.fixations)
    parts = made.parts.set_axis(
        pd.MultiIndex.from_frame(made.fixations[["observer", "case", "order"]])
    )
    fixations = looks.fixations.join(parts.rename("area"), on=["observer", "case", "order"])
    return align(fixations, None, mentions_of(fit(remarks, states="code"), looks), 0)


def later(remarks, seconds):
    return remarks.assign(start=remarks["start"] + seconds, end=remarks["end"] + seconds)


@pytest.fixture(scope="module")
def remarks(made):
    return coded(made)


def test_the_planted_lead_and_pairs_are_found_and_no_others(made, remarks):
    found = aligned(made, remarks)
    assert found["lead"] == pytest.approx(0.8, abs=0.1)
    assert found["low"] < 0.8 < found["high"]
    pairs = found["alignment"].query("p_adjusted <= 0.05")
    assert set(zip(pairs["item"], pairs["name"], strict=True)) == {(p, p) for p in made.parts}
    assert set(found["alignment"]["lead"]) == {found["lead"]}
    assert (pairs["share"] > pairs["expected"]).all()


def test_clocks_set_apart_are_reported_as_such_and_give_no_finding(made, remarks):
    found = aligned(made, later(remarks, 7))
    assert found["offset"] == pytest.approx(-7, abs=1)
    assert found["lead"] is None
    assert found["alignment"]["p_adjusted"].min() > 0.05


@pytest.mark.parametrize("stage_of", [lambda t, length: t / 6, lambda t, length: 4 * t / length])
def test_a_drift_that_gaze_and_speech_share_is_no_coupling(stage_of):
    rng, looks, said = np.random.default_rng(0), [], []
    for trial in map(str, range(40)):
        length = rng.uniform(16, 32)
        times, onsets = np.arange(0, length, 0.4), rng.uniform(0, length - 0.4, 12)
        seen, spoken = (
            (stage_of(t, length) + rng.normal(0, 0.3, len(t))).astype(int) for t in (times, onsets)
        )
        looks += [
            (trial, trial, "a", str(a), t, t + 0.37) for a, t in zip(seen, times, strict=True)
        ]
        said += [(trial, "pattern", str(a), t, t + 1) for a, t in zip(spoken, onsets, strict=True)]
    looks = pd.DataFrame(looks, columns=["id", "observer", "case", "area", "start", "end"])
    said = pd.DataFrame(said, columns=["id", "kind", "item", "start", "end"])
    assert align(looks, None, said, 0)["p"] > 0.05


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda said: later(said, 5000), "different clocks"),
        (lambda said: said.drop(columns=["start", "end"]), "without times"),
        (lambda said: said.assign(speaker="Dr " + said["speaker"]), "Dr P01 on I01.*P01 on I01"),
    ],
)
def test_speech_that_cannot_be_aligned_is_refused_before_any_fitting(
    made, remarks, change, message
):
    with pytest.raises(InputError, match=message):
        gaze(made.fixations, speech=fit(change(remarks), states="code"))


def test_gaze_without_onsets_is_refused(made, remarks):
    with pytest.raises(InputError, match="when each fixation began"):
        gaze(made.fixations.drop(columns=["start", "end"]), speech=fit(remarks, states="code"))


def test_unmatched_trials_are_named_and_spelling_does_not_matter(made, remarks):
    fewer = remarks[remarks["id"] != "P03_I02"].assign(case=remarks["case"].str.lower() + ".png")
    speech = fit(fewer, states="code")
    with pytest.warns(InputWarning, match=r"no narrative \(1\): P03/I02"):
        assert mentions_of(speech, read_gaze(made.fixations))["id"].nunique() == 19


def test_a_words_time_is_estimated_from_its_place_in_a_timed_sentence(made):
    words = made.transcripts
    sentences = words.groupby(words["word"].str[0].str.isupper().cumsum().to_numpy()).agg(
        **{name: (name, "first") for name in ("id", "speaker", "case", "start")},
        end=("end", "last"),
        text=("word", " ".join),
    )
    looks, onsets = read_gaze(made.fixations), []
    for table in (words, sentences):
        speech = quietly_fitted(table, chains=1, warmup=5, draws=4)
        onsets.append(mentions_of(speech, looks).query("kind == 'concept'")["start"].to_numpy())
    assert np.abs(onsets[0] - onsets[1]).mean() < 0.1


def test_too_few_trials_are_said_to_be_untestable(made, remarks):
    found = aligned(made, remarks[remarks["id"] == "P01_I01"])
    assert found["alignment"].empty
    assert "could not be tested" in found["summary"][0]


@pytest.mark.slow
def test_the_command_writes_the_table_and_the_section_and_compare_keeps_them(
    made, remarks, tmp_path
):
    made.write(tmp_path)
    boxes = made.regions.assign(
        left=lambda r: r.x - 60, top=lambda r: r.y - 60, width=120, height=120
    )
    boxes = boxes.rename(columns={"part": "name"}).drop(columns=["x", "y", "sd"])
    boxes.to_csv(tmp_path / "areas.csv", index=False)
    hostile = remarks.replace({"skin": "<script>x</script>"})
    fit(hostile, tmp_path / "speech", states="code")
    flags = {"out": "gaze", "speech": "speech", "areas": "areas.csv", "images": "images"}
    words = [word for flag, name in flags.items() for word in (f"--{flag}", str(tmp_path / name))]
    assert main(["gaze", str(tmp_path / "fixations.csv"), *words]) == 0
    assert main(["compare", str(tmp_path / "gaze"), "--by", "correct"]) == 0
    page = (tmp_path / "gaze" / "report.html").read_text("utf-8")
    assert 'data-name="lead"' in page
    assert 'data-name="timeline"' in page
    assert "<script>x" not in page
    assert pd.read_csv(tmp_path / "gaze" / "alignment.csv")["p_adjusted"].min() < 0.05
    assert Viewing.load(tmp_path / "gaze").speech["lead"] == pytest.approx(0.8, abs=0.1)


@pytest.mark.slow
def test_the_demo_recovers_what_was_planted(tmp_path, monkeypatch, no_figures):
    monkeypatch.setattr("narratives.study.multimodal_command.CASES", 4)
    with warnings.catch_warnings(action="ignore"):  # So short a fit need not converge.
        found = demo_multimodal(tmp_path, chains=1, warmup=200, draws=20, jobs=1)
    planted = pd.read_csv(tmp_path / "simulated" / "planted-regions.csv")
    near = planted.merge(found.regions, on="case")
    near = near[np.hypot(near["x_x"] - near["x_y"], near["y_x"] - near["y_y"]) < 8]
    assert len(near) == len(planted) == len(found.regions)
    styles = pd.read_csv(tmp_path / "simulated" / "planted-styles.csv")
    crossed = styles.merge(found.styles, on="observer").value_counts(["style_x", "style_y"])
    assert crossed.tolist() == [6, 6]
    assert found.speech["lead"] == pytest.approx(1.2, abs=0.15)
    assert "This gaze is simulated" in (tmp_path / "gaze" / "report.html").read_text("utf-8")
    assert (tmp_path / "index" / "index.json").is_file()
