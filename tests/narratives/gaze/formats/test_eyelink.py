import pytest

from narratives.errors import InputError
from narratives.gaze.formats import export
from tests.narratives.gaze.reading import read, rows, written

TWO_TRIALS = """
    ** CONVERTED FROM p01.edf
    MSG|900 DISPLAY_COORDS 0 0 1023 767
    MSG|990 TRIALID 1
    START|1000 |LEFT|RIGHT|SAMPLES|EVENTS
    EFIX L   1000|1100|102|  512.0|  384.0|  900
    MSG|1210 10 !V IMGLOAD CENTER my pics/a.png 512 384 400 300
    EFIX L   1250|1500|252|  412.0|  284.0|  900
    EFIX R   1250|1400|152|  416.0|  288.0|  800
    EFIX L   1520|1540|22|   .|   .|  0
    END|3000 |SAMPLES|EVENTS|RES|  35.00|  35.00
    MSG|3010 !V TRIAL_VAR Correct 1
    MSG|3020 TRIAL_RESULT 0
    MSG|4000 TRIALID 2
    MSG|4001 !V IMGLOAD FILL b.png
    START|4100 |RIGHT|SAMPLES|EVENTS
    EFIX R   4200|4400|202|  256.0|  192.0|  700
    END|5000 |SAMPLES|EVENTS|RES|  35.00|  35.00
    MSG|5010 !V TRIAL_VAR Correct 0
    EFIX R   51
"""


def sample_lines(eyes, step=2.0, flags="..."):
    lines = []
    for n in range(int(600 / step)):
        x = 100 if n * step < 300 else 500
        gaze = f"|{x}.0|200.0|900.0|{x + 10}.0|200.0|700.0" if eyes == 2 else f"|{x}.0|200.0|900.0"
        lost = "|   .|   .|0.0" * eyes
        lines.append(f"{int(1000 + n * step)}{lost if 100 <= n * step < 130 else gaze}|{flags}")
    return "\n".join(lines)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_trials_have_their_images_places_and_variables(tmp_path, encoding):
    path = written(tmp_path, TWO_TRIALS, "p01.asc", encoding)
    gaze, said = read(path, {"a": (800, 600), "b": (400, 300)})
    assert rows(gaze, "x y start end pupil") == [
        [200, 100, 1.25, 1.5, 900],
        [100, 75, 4.2, 4.4, 700],
    ]
    assert gaze.trials["correct"].to_dict() == {"p01/a": 1, "p01/b": 0}
    for words in ("left eye", "before the image came on", "no place", "cut short"):
        assert words in said


def test_the_clock_of_a_trial_starts_with_its_image(tmp_path):
    gaze, _ = read(written(tmp_path, TWO_TRIALS, "p01.asc"), clock="trial", eye="right")
    assert rows(gaze, "x start") == [[104, 0.05], [256, 0.1]]


def test_images_shown_in_turn_are_trials_of_their_own(tmp_path):
    text = TWO_TRIALS.replace(
        "END|3000",
        "MSG|2000 !V IMGLOAD TOP_LEFT c.png 12 84\nEFIX L 2100 2300 202 112.0 184.0 9\nEND|3000",
    )
    gaze, _ = read(written(tmp_path, text, "p01.asc"))
    assert rows(gaze, "case x y") == [["a", 100, 50], ["c", 100, 100], ["b", 256, 192]]


def test_a_trial_variable_can_name_the_case_and_a_wrong_one_is_refused(tmp_path):
    path = written(tmp_path, TWO_TRIALS, "p01.asc")
    assert read(path, case_column="correct")[0].trials["case"].tolist() == ["1", "0"]
    with pytest.raises(InputError, match="It has Correct"):
        read(path, case_column="picture")


@pytest.mark.parametrize(
    ("head", "eyes", "step", "flags"),
    [
        ("START|1000 |LEFT|RIGHT|SAMPLES\n", 2, 2, "....."),
        ("START|1000 |RIGHT|SAMPLES\nMSG|1000 a message of\n2 lines\n", 1, 1, "0.0|..."),
        ("START|1000 |LEFT|SAMPLES\n", 1, 0.5, "...|5000.0|4000.0|600.0 ............."),
        ("", 2, 4, "....."),
        ("", 1, 2, "..."),
    ],
)
def test_samples_without_events_are_detected(tmp_path, monkeypatch, head, eyes, step, flags):
    monkeypatch.setattr(export, "PIECE", 5000)
    gaze, _ = read(written(tmp_path, head + sample_lines(eyes, step, flags), "p01.asc"))
    assert rows(gaze, "x y") == [[95 + 5 * eyes, 200], [495 + 5 * eyes, 200]]
    assert gaze.quality["rate"].item() == pytest.approx(1000 / step)
    assert gaze.quality["lost"].item() == pytest.approx(0.05, abs=0.005)


def test_an_edf_file_is_sent_to_its_converter(tmp_path):
    with pytest.raises(InputError, match="edf2asc"):
        read(written(tmp_path, "SR_RESEARCH", "p01.edf"))


def test_data_viewers_fixation_report_in_utf16_with_decimal_commas(tmp_path):
    text = """
        RECORDING_SESSION_LABEL|TRIAL_INDEX|CURRENT_FIX_START|CURRENT_FIX_END|CURRENT_FIX_X|CURRENT_FIX_Y|NEXT_SAC_ANGLE|shown|expert
        007|1|8|208|10,50|20,00|3,5|"a.jpg"|True
        007|2|4|104|30,00|40,25|.|"b.jpg"|False
    """
    gaze, _ = read(written(tmp_path, text, "report.xls", "utf-16"))
    assert rows(gaze) == [[10.5, 20, 0.008, 0.208], [30, 40.25, 0.004, 0.104]]
    assert gaze.trials["expert"].to_dict() == {"007/a": 1, "007/b": 0}
    assert gaze.labels == ["expert"]


def test_data_viewers_sample_report_keeps_the_trackers_fixations(tmp_path):
    head = "RECORDING_SESSION_LABEL|TRIAL_INDEX|TIMESTAMP|LEFT_GAZE_X|LEFT_GAZE_Y|RIGHT_GAZE_X|RIGHT_GAZE_Y|RIGHT_FIX_INDEX\n"  # noqa: E501
    body = [f"p|1|{1000 + 2 * n}|.|.|{10 + n}|5|{mark}" for n, mark in enumerate("111.22")]
    gaze, _ = read(written(tmp_path, head + "\n".join(body), "samples.txt"))
    assert rows(gaze) == [[11, 5, 1, 1.006], [14.5, 5, 1.008, 1.012]]
