"""A learner's first minutes, in the JupyterLab that `forestlab start` opens."""


def test_it_opens_the_first_lesson_where_an_answer_turns_the_check(lab):
    page, server = lab.page, lab.server
    lab.open()
    assert lab.path() == "unit1/01_variance.ipynb"

    page.get_by_role("button", name="Validate").wait_for(state="attached")
    assert not page.get_by_role("menuitem", name="Nbgrader").count()
    for instructors_page in ["formgrader", "assignments", "formgraders"]:
        assert page.request.get(server["url"] + instructors_page).status == 404

    lab.select("variance-hints")
    hints = page.locator(".jp-mod-active details")
    nudge, approach = (hints.nth(index).locator("p").first for index in (0, 1))
    nudge.wait_for(state="attached")
    assert not nudge.is_visible()
    hints.get_by_text("Hint 1").click()
    nudge.wait_for()
    assert not approach.is_visible()

    lab.run_cell("setup")
    right = "def variance(v): return sum((x - sum(v) / len(v)) ** 2 / len(v) for x in v)"
    for answer, verdict, sign in [
        ("def variance(values): return 1", "failed", "✗"),
        (right, "passed", "✓"),
    ]:
        lab.type_into("variance", answer)
        lab.run_cell("variance")
        lab.run_cell("variance-behaviour")
        notice = page.locator(f".jp-mod-active .forestlab-{verdict}")
        assert sign in notice.text_content()  # the verdict does not rest on colour
    assert not page.get_by_text("Jupyter news").count()

    page.get_by_role("button", name="Validate").click()
    page.locator(".jp-Dialog").get_by_text("Not attempted yet: write total_variance").wait_for()
