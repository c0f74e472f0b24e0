"""Work lesson 05 as a beginner does: answer, save, come back and hand in."""

import json
import urllib.request

import pytest
from playwright.sync_api import expect
from student import CHROMIUM, PLAIN_JUPYTERLAB, RUGBYLAB, Student, laptop, server

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")

LESSON = "05_plsca.ipynb"
IN_THE_LESSONS_NAMES = """\
X = league[["missed_tackles", "tackle_busts", "clean_breaks"]]
Y = league[["league_points", "score_difference"]]
model = plsca.PLSCA().fit(X, Y)
exercises.league.check(model.lovo_["decrease"].idxmax())"""


def test_a_beginner_works_a_lesson_comes_back_and_hands_it_in(tmp_path):
    with laptop() as page:
        with server(tmp_path, RUGBYLAB) as address:
            assert address["token"] and "html" not in export_formats(address)
            student = Student(page, address, LESSON)
            move_a_slider(student)
            student.run_until("exercises.league")
            expect(student.run(IN_THE_LESSONS_NAMES)).to_contain_text("✔ Right.")
            student.run_until("best_p_value_")
            expect(student.run()).to_contain_text("best of twelve: p = 0.034")
            student.run_until("exercises.claim")
            expect(student.run("exercises.claim.check('a')")).to_contain_text("Not yet")
            use_a_drop_down(student)
            expect(
                page.locator(".jp-RenderedText[data-mime-type$=stderr]")
            ).to_have_count(0)
            expect(page.locator("mjx-merror")).to_have_count(0)
            student.save()

        with server(tmp_path, PLAIN_JUPYTERLAB) as address:
            student = Student(page, address, LESSON)
            expect(page.get_by_text("as you left it")).to_have_count(2)
            expect(page.get_by_text("model not found")).to_have_count(0)
            expect(page.get_by_text("Jupyter news")).to_have_count(0)
            student.hand_in(tmp_path / "hand-in.html")
            assert "no report here" in get(address, f"nbconvert/coach/{LESSON}")

        # A tab of its own, since JupyterLab's goes on polling the stopped server.
        page, fetched = page.context.new_page(), []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto((tmp_path / "hand-in.html").as_uri())
        expect(page.locator("h2").first).to_contain_text("1 of 10 right: 1 not yet")
        expect(page.get_by_text("as you left it").first).to_contain_text(": 2)")
        expect(page.locator("math[display=block]").first).to_be_visible()
        expect(page.locator("body")).to_contain_text("model = plsca.PLSCA().fit(X, Y)")
        assert "$" not in page.inner_text("body")
        assert not [url for url in fetched if url.startswith("http")]


def move_a_slider(student):
    student.run_until("widgets.drop_a_player")
    cell = student.run()
    picture, handle = cell.locator("img.widget-image"), cell.get_by_role("slider")
    expect(picture).to_have_js_property("naturalWidth", 900)
    expect(handle).to_be_in_viewport(ratio=1)
    expect(picture).to_be_in_viewport(ratio=0.99)
    expect(cell.locator("img:visible")).to_have_count(1)
    expect(student.cell.locator("details p")).to_be_hidden()
    expect(handle).to_have_accessible_name("Player left out")
    before = picture.get_attribute("src")
    handle.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", before)
    student.page.set_viewport_size({"width": 640, "height": 360})  # 200% zoom
    assert cell.locator(".slider-container").bounding_box()["width"] >= 100
    student.page.set_viewport_size({"width": 1280, "height": 720})
    student.select(cell.locator("xpath=following-sibling::*[1]"))


def use_a_drop_down(student):
    student.run_until("widgets.multiply_two_matrices")
    cell = student.run()
    menu = cell.locator("select").first
    menu.click()
    menu.press("Escape")
    first = menu.input_value()
    for key in ["m", "d", "d", "ArrowDown"]:
        menu.press(key)
    expect(menu).to_be_focused()
    expect(menu).not_to_have_value(first)
    expect(cell.locator(".rugbylab-still")).to_contain_text("as you left it")


def get(address, path):
    url = f"{address['url']}{path}?token={address['token']}"
    with urllib.request.urlopen(url) as response:
        return response.read().decode()


def export_formats(address):
    return json.loads(get(address, "api/nbconvert"))
