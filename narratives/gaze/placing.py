"""From the screen's pixels to the image's."""

from typing import NamedTuple

from narratives.errors import OptionError
from narratives.gaze.trial import Box, Reading, Size, Trial
from narratives.messages import option


class Placement(NamedTuple):
    """An image's pixel is (x - left) * across, (y - top) * down. Its `size` may be unknown."""

    size: Size | None
    left: float = 0.0
    top: float = 0.0
    across: float = 1.0
    down: float = 1.0

    @property
    def scale(self) -> float:
        return float((self.across * self.down) ** 0.5)


def place(trial: Trial, size: Size | None, source: str, reading: Reading) -> Placement:
    """Where the image was, by the options, else by the file, else by a stated assumption."""
    options = reading.gaze
    screen, size = options.screen_pixels or trial.screen, size or trial.size
    if (asked := options.image_place) is not None:
        box = _asked(asked, screen, size)
    elif trial.space == "image":
        return Placement(size)
    elif trial.space == "camera":
        reading.note(
            "The gaze in {some} is in the pixels of a scene camera, which moves with the head, so "
            "that a place in it is no place on an image. Map it to the image in the tracker's "
            "program, and export that.",
            [source],
        )
        return Placement(screen)
    elif trial.box and (trial.box.size or size or not trial.box.centred):
        box = trial.box
    elif size and screen:
        box = _assumed(screen, size, source, reading)
    else:
        lacking = option("screen") if size else option("image_size")
        reading.note(
            "The gaze in {some} was left in the screen's pixels, which are the image's only if it "
            f"filled the screen. Otherwise give {lacking} and {option('image_at')}.",
            [source],
        )
        return Placement(size or screen)
    shown = box.size or size
    if not shown:
        return Placement(None, box.x, box.y)
    size = size or (round(shown[0]), round(shown[1]))
    left, top = box.x - box.centred * shown[0] / 2, box.y - box.centred * shown[1] / 2
    return Placement(size, left, top, size[0] / shown[0], size[1] / shown[1])


def _asked(asked: str | tuple[float, ...], screen: Size | None, size: Size | None) -> Box:
    if not isinstance(asked, str):
        return Box(asked[0], asked[1], (asked[2], asked[3]) if asked[2:] else None)
    if not screen:
        raise OptionError("image_at", f"is {asked}, which needs {option('screen')} too.")
    if asked == "fill":
        return Box(0, 0, screen)
    if not size:
        raise OptionError("image_at", f"is {asked}, which needs {option('image_size')} too.")
    zoom = min(screen[0] / size[0], screen[1] / size[1]) if asked == "fit" else 1
    return Box(screen[0] / 2, screen[1] / 2, (size[0] * zoom, size[1] * zoom), centred=True)


def _assumed(screen: Size, size: Size, source: str, reading: Reading) -> Box:
    fits = size[0] <= screen[0] and size[1] <= screen[1]
    if size != screen:
        how = "at its own size" if fits else "shrunk to fit"
        reading.note(
            f"Nothing in {{some}} says where the image was. It was taken to be in the middle of "
            f"the screen, {how}. If it was not, give {option('image_at')}.",
            [source],
        )
    return _asked("centre" if fits else "fit", screen, size)
