"""What the tests of gaze readers share."""

import warnings

from narratives.gaze.reading import read_gaze
from narratives.options import GazeOptions


def read(source, sizes=None, labels=None, **options):
    """The gaze, and all that was said of it as one text."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        gaze = read_gaze(source, GazeOptions(**options), sizes, labels, may_be_empty=True)
    assert not [one.message for one in caught if not issubclass(one.category, UserWarning)]
    return gaze, "\n".join(str(one.message) for one in caught)


def written(folder, text, name="P01.csv", encoding="utf-8"):
    """A file of these lines, in which a bar stands for a tab."""
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [line.strip(" ") for line in text.strip("\n ").split("\n")]
    path.write_text("\n".join(lines).replace("|", "\t") + "\n", encoding=encoding)
    return path


def rows(gaze, columns="x y start end"):
    return gaze.fixations[columns.split()].round(4).to_numpy().tolist()
