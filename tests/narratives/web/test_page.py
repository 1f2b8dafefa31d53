"""The page, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.browsing import NARROW, WIDE, overflows, serious_faults
from tests.narratives.two_way_index import ODD

NAME = "<b>scaly</b>"


@pytest.fixture
def page(chromium, served):
    """It must raise no error, open no dialog and ask nobody but its server."""
    address, faults = served[1], []
    page = chromium.new_page(viewport=WIDE, reduced_motion="reduce")
    page.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda asked: asked.url.startswith(address) or faults.append(asked.url))
    page.goto(address)
    expect(page.locator("#map .thumb")).to_have_count(16)
    yield page
    page.close()
    assert faults == []


def shown(page):
    cells = page.locator("#map .thumb").evaluate_all("all => all.map(one => one.style.cssText)")
    return cells, [page.inner_text(part) for part in ("#groups", "#topics", "#actions")]


def on_map(page, case):
    return page.locator("#map").get_by_label(f"{case}, in")


@pytest.mark.slow
def test_each_action_is_kept_over_a_reload(page, served):
    done, topic = page.locator("#actions li"), page.locator("#topics .card").first

    def judge(button, *cases):
        for case in cases:
            on_map(page, case).click()
        page.get_by_role("button", name=button).click()

    def enter(field, text):
        field.fill(text)
        field.press("Enter")

    steps = [
        (lambda: judge("Put together", "i0000", "i0001"), "Put i0000 and i0001 together: met"),
        (lambda: judge("Put together", "i0001", ODD), f"{ODD} together: met"),
        (lambda: judge("Set apart", "i0000", ODD), "conflicts with actions 1 and 2"),
        (lambda: topic.locator(".member .out").first.click(), "out of topic 1: met"),
        (lambda: enter(topic.locator("input"), "face"), "the terms face"),
        (lambda: enter(page.get_by_label("Name for group").first, NAME), f"“{NAME}”: met"),
    ]
    states = []
    for count, (act, said) in enumerate(steps, 1):
        act()
        expect(done).to_have_count(count)
        assert said in done.first.inner_text()
        states.append(shown(page))
        page.reload()
        expect(done).to_have_count(count)
        assert shown(page) == states[-1]
    assert NAME in (served[0] / "groups.csv").read_text("utf-8")
    page.get_by_role("button", name="Before the last change").click()
    assert NAME not in page.inner_text("#key")

    page.get_by_role("button", name="Undo").click()
    expect(done).to_have_count(5)
    page.reload()
    expect(done).to_have_count(5)
    assert shown(page) == states[-2]
    on_map(page, "i0002").click()
    expect(page.locator("#image li")).to_have_count(10)
    assert serious_faults(page) == []


def test_the_keyboard_selects_and_one_source_can_be_seen_alone(page):
    page.get_by_label("Find").fill("i0003")
    page.keyboard.press("Enter")
    expect(page.locator("#image li").first).to_contain_text("Both:")
    for key in "ArrowLeft", "ArrowRight":
        page.keyboard.press(key)
        if page.evaluate("document.activeElement.ariaPressed") == "false":
            break
    page.keyboard.press("Space")
    expect(page.locator("#count")).to_have_text("2 selected")
    page.keyboard.press("Escape")
    expect(page.locator("#count")).to_have_text("None selected")

    page.get_by_label("Arrange by").select_option("body sites")
    expect(page.locator("#map .faint")).to_have_count(2)
    expect(page.locator("#matrices")).to_contain_text("By body sites alone")
    page.set_viewport_size(NARROW)
    assert not overflows(page)
