import numpy as np
import pytest
from PIL import Image, ImageCms

from narratives.errors import InputError, InputWarning
from narratives.images.files import list_images
from narratives.images.loading import jpeg_of, load_image, load_or_skip
from narratives.storage.records import write_record

ACROSS, DOWN = np.meshgrid(np.linspace(0, 255, 60), np.linspace(0, 255, 40))
COLOURED = np.dstack([ACROSS, DOWN, 255 - ACROSS]).astype(np.uint8)
GREY = ACROSS.astype(np.uint8)


def distance(path, expected):
    return np.abs(np.asarray(load_image(path).image, float) - np.atleast_3d(expected)).mean()


@pytest.mark.parametrize("ending", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (3, 2), (6, 1), (8, 3)])
def test_a_rotated_photograph_comes_upright(tmp_path, ending, orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(np.rot90(COLOURED, turns)).save(path := tmp_path / f"a.{ending}", exif=exif)
    assert distance(path, COLOURED) < 4
    small = load_image(path, longest=15)
    assert (small.size, small.image.size) == ((60, 40), (15, 10))


@pytest.mark.parametrize(
    ("name", "stored", "expected"),
    [
        ("grey.png", Image.fromarray(GREY), GREY),
        ("cmyk.jpg", Image.fromarray(COLOURED).convert("CMYK"), COLOURED),
        ("cmyk.tif", Image.fromarray(COLOURED).convert("CMYK"), COLOURED),
        ("palette.gif", Image.fromarray(COLOURED & 224).quantize(256), COLOURED & 224),
        ("sixteen.png", Image.fromarray(GREY.astype(np.uint16) * 257), GREY),
        ("sixteen.tif", Image.fromarray((GREY.astype(np.uint16) * 257).astype(">u2")), GREY),
        ("twelve.tif", Image.fromarray(GREY.astype(np.uint16) * 16), GREY),
        ("float.tif", Image.fromarray(GREY.astype(np.float32) / 255), GREY),
        ("clear.png", Image.new("RGBA", (60, 40), (0, 0, 0, 0)), 255),
        ("half.png", Image.new("LA", (60, 40), (0, 128)), 127),
    ],
)
def test_each_way_to_store_colour_gives_the_picture(tmp_path, name, stored, expected):
    stored.save(tmp_path / name)
    assert distance(tmp_path / name, expected) < 4


@pytest.mark.parametrize("sound", [True, False])
def test_a_colour_profile_is_taken_or_passed_over(tmp_path, sound):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(COLOURED).save(tmp_path / "a.png", icc_profile=profile if sound else b"junk")
    assert distance(tmp_path / "a.png", COLOURED) < 1


def test_a_faulty_file_is_named_and_skipped(tmp_path):
    Image.fromarray(COLOURED).save(tmp_path / "whole.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "whole.jpg").read_bytes()[:-200])
    (tmp_path / "empty.png").touch()
    (tmp_path / "large.pgm").write_bytes(b"P5 10000 9000 255 ")
    (tmp_path / "vast.pgm").write_bytes(b"P5 90000 90000 255 ")
    reasons = {"cut.jpg": "cut short", "empty.png": "damaged", "gone.png": "not exist"}
    for name, reason in (reasons | {"large.pgm": "megapixels", "vast.pgm": "megapixels"}).items():
        with pytest.warns(InputWarning, match=f"{name} .*{reason}"):
            assert load_or_skip(tmp_path / name) is None


def test_a_small_copy_has_no_metadata(tmp_path):
    exif = Image.Exif()
    exif[0x013B] = "Jane Roe"
    Image.fromarray(COLOURED).save(tmp_path / "a.jpg", exif=exif, comment="Jane Roe")
    assert b"Jane Roe" not in jpeg_of(load_image(tmp_path / "a.jpg").image, 30)


def test_a_case_is_a_name_without_its_ending(tmp_path):
    names = ["b.JPG", "deep/a.v2.png", "e\u0301.tif", "._b.jpg", "notes.txt", "out/figure.png"]
    for name in [*names, "phone.heic"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    write_record(tmp_path / "out/contents.json", "list of results", {"files": []})
    with pytest.warns(InputWarning, match=r"phone\.heic"):
        assert list(list_images(tmp_path)) == ["a.v2", "b", "\u00e9"]


def test_a_folder_without_clear_cases_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no images"):
        list_images(tmp_path)
    (tmp_path / "a.jpg").touch()
    (tmp_path / "a.png").touch()
    with pytest.raises(InputError, match=r"a\.jpg and a\.png"):
        list_images(tmp_path)
