"""A whole marking round in the markers' pages, from the keyboard."""

import json

from browser.conftest import LAPTOP
from rounds import ESSAYS, MODEL
from terms import lesson

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
DOT += "AAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
UNRULY = """**Bold** and $\\frac{1}{n}$ ![](attachment:dot.png) ![](http://127.0.0.1:9/a.png)
</script><script>window.hacked = 1</script><img src=x onerror="window.hacked = 1">"""


def opened(context, path):
    page = context.new_page()
    page.on("pageerror", lambda error: context.errors.append(error))
    page.goto(path.as_uri())
    return page


def download(page, folder):
    with page.expect_download() as started:
        page.keyboard.press("d")
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_round_with_a_closed_tab_and_a_second_browser(chromium, written, tmp_path):
    written.packets("Jo", "Kim")
    with chromium.new_context(viewport=LAPTOP) as context:
        context.errors = []
        page = opened(context, written.path("Jo"))
        first = page.locator("#answer").inner_text().strip()
        assert page.get_by_text("Errors differ, so they cancel.").is_visible()
        press(page, "1", "2", "3", "2", "c")
        page.keyboard.type("Say 1 more thing.")
        page.close()
        page = opened(context, written.path("Jo"))
        assert page.locator("#answer").inner_text().strip() == first
        assert page.locator("#score").input_value() == "3"
        press(page, "ArrowRight", "f", "x", "z", "Shift+Digit1")
        second = page.locator("#answer").inner_text().strip()
        assert page.locator("#comment").input_value() == "Say 1 more thing."
        part = download(page, tmp_path)
        assert not context.errors
    written.take(part)
    with chromium.new_context(viewport=LAPTOP) as context:
        context.errors = []
        page = opened(context, written.path("Jo"))
        page.locator("#file").set_input_files(part)
        page.get_by_text("Jo: 2 of").wait_for()
        for marker in "Jo", "Kim":
            page = opened(context, written.path(marker))
            for _ in range(len(written.shown(marker)) - 2 * (marker == "Jo")):
                press(page, "m", "9", "Backspace", "1", ",", "5", "u")
            page.get_by_text("All are marked").wait_for()
            said = written.take(download(page, tmp_path))
        assert not context.errors
    assert "nothing waits" in said
    jos = {one["text"] for one in written.shown("Jo") if not one["second"]}
    for student, essay in ESSAYS.items():
        expected = {first: 3, second: 4}.get(essay, 1.5) if essay in jos else 1.5
        line = written.why(student)
        assert (line.points, line.comment) == (expected, "Say 1 more thing." * (expected > 2))


def test_ticks_follow_new_points_and_a_mark_without_a_scheme_is_typed(chromium, written):
    with chromium.new_context(viewport=LAPTOP) as context:
        context.errors = []
        for essay, worth, keys, score in [
            (MODEL, 4, "3", "2"),
            (MODEL.replace("2 points", "6 points"), 8, "", "6"),
            ("No scheme.", 10, "10", "10"),
        ]:
            written.set_master("a", essay=essay, worth=worth)
            written.regrade()
            written.packets("Jo")
            press(page := opened(context, written.path("Jo")), *keys, "ArrowRight", "ArrowLeft")
            assert page.locator("#score").input_value() == score and not context.errors


def test_an_answer_is_drawn_and_runs_and_loads_nothing(chromium, written):
    notebook = json.loads(lesson("a", essay=UNRULY))
    notebook["cells"][-1]["attachments"] = {"dot.png": {"image/png": DOT}}
    written.submit("unruly", {"a.ipynb": notebook})
    written.sql(
        "UPDATE grade SET manual_score = 0, needs_manual_grade = 0 WHERE auto_score IS NULL"
    )
    written.grade()
    written.packets("Jo")
    with chromium.new_context(viewport=LAPTOP) as context:
        context.errors, requests = [], []
        context.on("request", lambda request: requests.append(request.url))
        page = opened(context, written.path("Jo"))
        answer = page.locator("#answer")
        assert answer.locator("strong").is_visible() and answer.locator("mfrac").is_visible()
        assert answer.locator("img").evaluate("picture => picture.naturalWidth") == 1
        assert "<script>window.hacked" in answer.inner_text() and not page.evaluate("window.hacked")
        press(page, "r")
        assert answer.inner_text().strip() == UNRULY
        assert page.evaluate("document.documentElement.scrollHeight") <= LAPTOP["height"]
    assert requests == [written.path("Jo").as_uri()] and not context.errors
