import numpy as np
import pandas as pd
import pytest

from narratives.errors import InputError, InputWarning
from narratives.gaze.areas import locate, read_areas

PLACES = np.array([[10, 20], [30, 40], [20, 30], [31, 30], [9.9, 30]])


@pytest.mark.parametrize(
    "text",
    [
        "area,left,top,right,bottom\na,10,20,30,40",
        "My areas\n\nAOI;X;Y;Width;Height\na;10;20;20;20",
        "name,x1,y1,x2,y2\na,30,40,10,20",
        'area,points\na,"(10, 20), (30, 20), (30, 40), (10, 40)"',
        "area,x,y\na,10,20\na,30,20\na,30,40\na,10,40",
        "image,area,left,top,right,bottom\npictures/ONE.jpg,a,10,20,30,40",
    ],
)
def test_every_way_to_write_a_square_holds_its_inside_and_its_edge(text, tmp_path):
    (path := tmp_path / "areas.csv").write_text(text)
    areas = read_areas(path, ["one"])
    assert locate(PLACES, areas).tolist() == ["a", "a", "a", "elsewhere", "elsewhere"]


def test_the_smallest_area_wins_and_then_the_first():
    points = ["0 0 99 0 99 99 0 99", "0 0 50 0 0 50", "0 0 50 0 0 50"]
    areas = read_areas(pd.DataFrame({"area": ["big", "first", "twin"], "points": points}), ["one"])
    assert locate(np.array([[5, 5], [40, 40]]), areas).tolist() == ["first", "big"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("left,top,right,bottom\n1,2,3,4", "needs a column called area"),
        ("area,left,top,right,bottom\na,1,2,3,", "row 2.*no whole shape"),
        ("area,left,top,right,bottom\na,1,2,wide,4", "row 2.*not a number"),
        ("area,left,top,right,bottom\na,5,2,5,4", "encloses nothing"),
        ("area,left,top,right,bottom\na,0.1,0.2,0.5,0.4", "pixels"),
        ("area,points\na,1 2 3 4 5", "three or more pairs"),
        ("case,area,points\nother,a,1 2 30 4 5 60", "No image"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(text, problem, tmp_path):
    (path := tmp_path / "areas.csv").write_text(text)
    with pytest.raises(InputError, match=problem):
        read_areas(path, ["one"])


def test_areas_of_an_unseen_image_are_left_out_and_named():
    table = pd.DataFrame({"case": ["one", "two"], "area": "a", "points": "0 0 9 0 0 9"})
    with pytest.warns(InputWarning, match="two"):
        assert [area.case for area in read_areas(table, ["one"])] == ["one"]
