"""An instructor marks a written answer."""

import sys

from browser.lab import PATIENCE, serving
from classes import Course, Notebook, code, prose

SCRIPT = "<img src=x onerror='window.hacked=1'><script>window.hacked=1</script>"


def test_marking_with_the_scheme_in_view(chromium, tmp_path):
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
        with page.expect_response(lambda response: response.request.method == "PUT"):
            score.fill("3")
            score.blur()
        page.screenshot(path=tmp_path / "formgrader.png")
        assert page.evaluate("window.hacked") is None
    assert course.grades("ana", "manual_score")["why_not_impurity"] == 3
