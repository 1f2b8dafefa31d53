"""Driving a page in headless Chromium, for the tests of every report."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest

AXE = Path(__file__).parents[1] / "node_modules" / "axe-core" / "axe.min.js"
WIDE, NARROW = {"width": 1280, "height": 800}, {"width": 400, "height": 800}


@contextmanager
def opened(chromium, path, view="", viewport=WIDE):
    """The page, which must raise no error, open no dialog and ask for nothing but itself."""
    address, faults = Path(path).as_uri(), []
    page = chromium.new_page(offline=True, viewport=viewport)
    page.set_default_timeout(60_000)
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    own = (address, "data:", "blob:")
    page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
    try:
        page.goto(address + view)
        assert faults == []
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        yield page
    finally:
        page.close()
    assert faults == []


def downloaded(page, button):
    """The name and the bytes of the file that a button saves when Enter is pressed on it."""
    with page.expect_download() as download:
        button.press("Enter")
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def copied(page, button):
    """The text that a button puts on the clipboard, as pasting gives it."""
    button.press("Enter")
    page.evaluate("document.body.append(document.createElement('textarea'))")
    box = page.locator("body > textarea")
    box.press("ControlOrMeta+v")
    text = box.input_value()
    box.evaluate("box => box.remove()")
    return text


def serious_faults(page):
    """What axe-core finds serious or critical. Without it, the test is skipped outside CI."""
    if not AXE.is_file() and not os.environ.get("CI"):
        pytest.skip("axe-core is not installed: run `npm ci`")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    return [
        (fault["id"], [node["html"][:80] for node in fault["nodes"][:3]])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


def overflows(page):
    """Whether the page as a whole scrolls sideways."""
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
