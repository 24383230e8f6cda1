"""An instructor marks a written answer."""

import sqlite3
import sys

from browser.lab import PATIENCE, serving
from classes import Course, Notebook, code, prose

SCRIPT = "<img src=x onerror='window.hacked=1'><script>window.hacked=1</script>"


def test_marking_with_the_scheme_in_view_and_no_mark_lost_or_misplaced(chromium, tmp_path):
    course = Course(tmp_path / "course")
    work = Notebook().write("why_not_impurity", f"Every price differs.\n\n{SCRIPT}")
    course.submit("ana", work.after("setup", prose(SCRIPT), code(f"print({SCRIPT!r})")))
    course.autograde()
    command = [sys.executable, "-m", "autograder", "mark", "unit1"]
    with serving(command, tmp_path, cwd=course.root) as server, chromium.new_page() as page:
        page.set_default_timeout(PATIENCE)
        # nbgrader's page asks a public server for MathJax, which no test should contact.
        page.route(lambda url: not url.startswith(server["url"]), lambda route: route.abort())
        page.goto(f"{server['url']}?token={server['token']}")
        page.get_by_role("link", name="01_variance").click()
        page.get_by_role("link", name="Submission #1").click()
        score = page.locator("input#why_not_impurity")
        page.wait_for_load_state("networkidle")
        assert page.get_by_text("Mark scheme").is_visible()
        assert SCRIPT in page.get_by_text("Every price differs").inner_text()
        other_program = sqlite3.connect(course.root / "gradebook.db")
        other_program.execute("BEGIN IMMEDIATE")
        score.fill("3")
        score.blur()
        (warning := page.get_by_text("is not saved yet")).wait_for()
        page.screenshot(path=tmp_path / "formgrader.png")
        other_program.close()
        warning.wait_for(state="detached")
        assert page.evaluate("window.hacked") is None
        assert page.reload().ok
        page.wait_for_load_state("networkidle")
        course.submit("ana", Notebook().write("why_not_impurity", "A new answer."))
        course.autograde()
        score.fill("4")
        score.blur()
        page.get_by_text("Reload the page").wait_for()
    assert course.grades("ana", "manual_score")["why_not_impurity"] == 3


def test_feedback_fits_a_phone(chromium, marked, tmp_path):
    comment = (
        f"Think of $\\frac{{1}}{{n}} \\sum_i (y_i - \\bar y)^2$.\n\n- `{'long' * 40}`\n- **two**"
    )
    marked.sql("UPDATE comment SET manual_comment = ?", comment)
    marked.appeal("bo", "double", 2, "The method is right.")
    marked.feedback()
    with chromium.new_page(viewport={"width": 340, "height": 700}) as page:
        page.set_content(marked.page("bo"))
        page.get_by_text("Your answer").first.click()
        page.screenshot(path=tmp_path / "phone.png", full_page=True)
        assert page.locator("mfrac").first.is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
