"""Save, hand in, download and restore in the wrong order, in JupyterLab and in Notebook 7."""

import sys
import zipfile

import pytest
from answers import points_in
from browser.conftest import LAPTOP
from browser.lab import NOTEBOOK, Lab, serving
from classes import Course, Notebook
from students import Student, texts

from autograder.course.folder import open_course
from autograder.demo.answers import hand_in
from autograder.release.handout import hand_out
from forestlab.work.archive import pack
from forestlab.work.own_files import own_files

FIRST, LAST = "unit1/01_variance.ipynb", "unit1/06_reflections.ipynb"
GREEN = ".forestlab-passed:has-text('Packed')"


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    app = open_course(Course(tmp_path_factory.mktemp("course"), notebooks=None).root)
    return hand_out(app.coursedir, app.config, "unit1", [])[0]


@pytest.fixture(params=["JupyterLab", "Notebook 7"])
def opener(request, chromium, handout, tmp_path):
    """Opens notebooks of a fresh hand-out, under a Jupyter that knows nothing of the course."""
    Student(tmp_path / "work").start(handout)
    command = [sys.executable, "-m", "jupyterlab", tmp_path / "work"]
    with serving(command, tmp_path) as server, chromium.new_context(viewport=LAPTOP) as context:
        lab = Lab(context.new_page(), server)

        def open_notebook(name):
            if request.param == "Notebook 7":
                return lab.open_alone(name)
            if lab.page.url == "about:blank":
                lab.open(name)
            return lab.switch_to(name)

        open_notebook.folder, open_notebook.alone = lab.folder, request.param == "Notebook 7"
        yield open_notebook


def to(tab, name, opener):
    return tab if opener.alone else tab.switch_to(name)


def downloaded(page, link, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    return zipfile.ZipFile(download.value.path()).read(name).decode()


@pytest.mark.parametrize("opener", ["JupyterLab"], indirect=True)
def test_the_first_page_brings_the_lessons_and_unzipping_again_takes_nothing(opener, handout):
    (opener.folder / FIRST).unlink()
    lab = opener("unit1/START_HERE.ipynb")
    lab.run_cell("update")
    lab.page.locator(".forestlab-passed", has_text="Added 01_variance.ipynb").wait_for()
    lab.page.get_by_role("link", name="1.1 Variance").click()
    lab.page.locator(".lm-TabBar-tab.lm-mod-current", has_text="01_variance").wait_for()
    lab.switch_to(FIRST).write("variance", "mine = 1")
    lab.save()
    assert "up to date" in Student(opener.folder).start(handout)
    assert texts(opener.folder / FIRST)["variance"] == "mine = 1"


def test_hand_in_is_green_only_while_it_holds_the_latest(opener):
    hand_in(opener.folder / "unit1", "unit1")
    first = opener(FIRST)
    first.run_cell("setup")
    first.write("why_not_impurity", "A better answer.")
    last = opener(LAST)
    page = last.page
    last.run_cell("hand-in")
    page.get_by_text("earn {0} of {0}".format(points_in("unit1"))).wait_for()
    page.get_by_text("unsaved changes in 01_variance.ipynb").wait_for()
    assert not page.locator(GREEN).count()
    assert not page.get_by_role("link", name="Download unit1").count()

    to(first, FIRST, opener).save()
    to(last, LAST, opener).select("hand-in")
    page.get_by_text("01_variance.ipynb has changed since this was packed").wait_for()
    assert not page.get_by_role("link", name="Download unit1").count()

    last.run_cell("hand-in")
    page.locator(GREEN).wait_for()
    page.screenshot(path=opener.folder.parent / "green.png")
    assert "A better answer." in downloaded(page, "Download unit1-work.zip", FIRST)

    last.write("explain_jump", "Second thoughts.")
    last.select("hand-in")
    page.get_by_text("unsaved changes in 06_reflections.ipynb").wait_for()
    assert not page.locator(GREEN).count()
    last.run_cell("hand-in")  # which saves the notebook, too late for this packing
    page.get_by_text("06_reflections.ipynb has changed since this was packed").wait_for()
    last.run_cell("hand-in")
    page.locator(GREEN).wait_for()
    assert "Second thoughts." in downloaded(page, "Download unit1-work.zip", LAST)


def test_overwriting_restored_work_from_a_stale_tab_loses_nothing(opener, tmp_path):
    hand_in(tmp_path / "old", "unit1")
    tab = opener(FIRST)
    (opener.folder / "unit1/unit1-work.zip").write_bytes(
        pack(own_files(tmp_path / "old"), "unit1/")
    )
    tab.run_cell("setup")
    tab.page.get_by_text("choose Reload from Disk, not Overwrite").wait_for()
    tab.write("variance", "typed_in_the_old_tab = 1")
    tab.page.evaluate(f"void ({NOTEBOOK}).context.save()")
    tab.page.get_by_role("button", name="Reload from Disk").wait_for()
    tab.page.get_by_role("button", name="Overwrite").click()
    tab.page.wait_for_function(f"!({NOTEBOOK}).context.model.dirty")
    for _ in range(2):
        tab.run_cell("setup")
    tab.page.get_by_text("(restored 1).ipynb counts in place of").wait_for()
    kept = [path.read_text() for path in sorted(opener.folder.glob("unit1/01_*"))]
    assert len(kept) == 2 and "centre" in kept[0] and "typed_in_the_old_tab" in kept[1]


def test_the_download_button_sees_other_tabs_of_notebook_7(chromium, server):
    with chromium.new_context(viewport=LAPTOP) as context:
        lab = Lab(context.new_page(), server)
        (lab.folder / "notes.md").write_text("mine")
        (lab.folder / ".hidden").write_text("mine")
        lesson, start = lab.open_alone(FIRST), lab.open_alone("start.ipynb")
        start.run_cell("progress")
        lesson.write("why_not_impurity", "Unsaved.")

        def click(words):
            text = downloaded(start.page, "Download all my work", FIRST)
            start.page.get_by_text(words).wait_for()
            return text

        click("01_variance.ipynb is open in another browser tab")
        lesson.run_cell("setup")
        lesson.select("setup")
        assert "Unsaved." not in click("unsaved changes in 01_variance.ipynb")
        lesson.save()
        assert "Unsaved." in click("Every open notebook was saved")
        start.page.get_by_text("Left out: .hidden").wait_for()
        assert downloaded(start.page, "Download all my work", "notes.md") == "mine"


def test_check_names_a_cell_that_was_just_deleted(lab):
    (lab.folder / "unit1/numpy.py").write_text("raise SystemExit")
    lab.open(FIRST)
    lab.run_cell("setup")
    lab.select("variance-hints")
    lab.command("notebook:insert-cell-below")
    helper = lab.page.evaluate(f"({NOTEBOOK}).content.activeCell.model.id")
    lab.write(helper, Notebook().text("variance").replace("def variance", "def spread"))
    lab.write("variance", "import numpy\ndef variance(values):\n    return spread(values)")
    for cell in helper, "variance":
        lab.run_cell(cell)
    lab.save()
    lab.run_cell("variance-behaviour")
    lab.page.get_by_text("is right").wait_for()
    assert not lab.page.get_by_text("Not in the saved").count()
    lab.select(helper)
    lab.command("notebook:delete-cell")
    lab.run_cell("variance-behaviour")
    lab.page.get_by_text("cell [2], at def spread(values):").wait_for()
    lab.page.screenshot(path=lab.folder.parent / "deleted.png")
