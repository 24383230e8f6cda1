"""Leave one Binder launch with one click, and carry on in the next."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from browser.lab import Lab, serving

from forestlab.runtime import places

ANSWER = "def variance(v): return sum((x - sum(v) / len(v)) ** 2 / len(v) for x in v)"


@contextmanager
def launch(chromium, repository):
    """Run Binder's two scripts in a scratch repository, and serve under a prefix as it does."""
    shutil.copytree(places.PACKAGE / "lab/settings", repository / "course/forestlab/lab/settings")
    subprocess.run(places.HOME / "postBuild", cwd=repository, check=True)
    start = shutil.copy(places.HOME / "start", repository)
    command = [start, "jupyter-lab", "--ServerApp.base_url=/user/someone/"]
    with (
        serving(command, repository) as server,
        chromium.new_page(viewport={"width": 1280, "height": 800}) as page,
    ):
        lab = Lab(page, server)
        lab.open("start.ipynb")
        yield lab


def drop(page, path):
    """Drag a file from the desktop to the empty part of the file browser."""
    box = page.locator(".jp-DirListing-content").bounding_box()
    place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    mouse = page.context.new_cdp_session(page)
    for step in "dragEnter", "dragOver", "drop":
        mouse.send("Input.dispatchDragEvent", {"type": step, "data": data, **place})


def test_one_click_downloads_the_work_and_a_new_launch_restores_it(chromium, tmp_path, monkeypatch):
    monkeypatch.setenv("BINDER_REPO_URL", "a repository")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    with launch(chromium, tmp_path / "first") as lab:
        page = lab.page
        assert not page.get_by_role("menuitem", name="Nbgrader").count()
        lab.run_cell("progress")
        page.get_by_text("Binder forgets everything").wait_for()
        button = page.get_by_role("link", name="Download all my work")
        stranger = page.context.browser.new_context().request
        assert stranger.get(lab.server["url"] + "forestlab/work", max_redirects=0).status == 302

        lab.select("welcome")
        page.get_by_role("link", name="lesson 1").click()
        page.get_by_role("heading", name="1. Variance").wait_for()
        lab.select("variance")
        page.locator(".jp-mod-active .cm-content", has_text="def variance").fill(ANSWER)
        lab.command("docmanager:open", path="start.ipynb")
        lab.select("progress")
        with page.expect_download():
            button.click()
        page.get_by_text("unsaved changes in 01_variance.ipynb").wait_for()

        lab.command("docmanager:save-all")
        page.locator(".lm-TabBar-tab.jp-mod-dirty", has_text="01_").wait_for(state="detached")
        with page.expect_download() as download:
            button.click()
        page.get_by_text("Every open notebook was saved").wait_for()
        assert download.value.suggested_filename == "forestlab-work.zip"
        download.value.save_as(kept := tmp_path / "forestlab-work (1).zip")

    with launch(chromium, tmp_path / "second") as lab:
        drop(lab.page, kept)
        lab.page.locator(".jp-DirListing-item", has_text="forestlab-work").wait_for()
        lab.run_cell("progress")
        lab.page.get_by_text("Restored unit1/01_variance.ipynb.").wait_for()
        lab.page.get_by_text("✓ variance", exact=True).wait_for()
        assert ANSWER in (lab.folder / "unit1/01_variance.ipynb").read_text()

        lab.type_into("progress", "import forestlab; forestlab.lab.binder.memory_in_use()")
        lab.run_cell("progress")
        lab.page.get_by_text(re.compile(r"^\(1, \d{3}\.")).wait_for()  # one kernel, and its MB
