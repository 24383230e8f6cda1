"""From finishing one written answer to reading the next: a packet beside formgrader, in Chromium.

Each step is timed inside the page, from the key press or click to the first frame that shows the
next answer. Formgrader's step leaves out saving the mark, MathJax, and scrolling to the answer.
"""

import json
import random
import re
import shutil
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from autograder.course.folder import open_course
from autograder.course.master import masters_of
from autograder.demo.answers import hand_in
from autograder.release.new_course import new_course
from autograder.reports.shared_work import compare
from benchmarks.commands import seconds
from benchmarks.term import autograde
from forestlab.notebook.outline import lesson_of

TESTS = Path(__file__).parents[1] / "tests"
sys.path.append(str(TESTS))
from browser.conftest import LAPTOP, QUIET  # noqa: E402
from browser.lab import serving  # noqa: E402

STEPS, QUESTION = 20, "why_not_impurity"
MADE_UP = [
    student
    for path in sorted(TESTS.glob("marking/made_up/*.toml"))
    for student in tomllib.loads(path.read_text("utf-8")).values()
]
PRESSED = """for (const kind of ["keydown", "click"]) addEventListener(kind, event => {
    sessionStorage.pressed = performance.timeOrigin + event.timeStamp
    requestAnimationFrame(() => setTimeout(() => window.took = since()))
}, true)
window.since = () => performance.timeOrigin + performance.now() - sessionStorage.pressed
addEventListener("DOMContentLoaded", () =>
    requestAnimationFrame(() => setTimeout(() => window.loaded = since())))"""


def make_class(root: Path, size: int) -> None:
    """Each student's answers are the made-up students' sentences, drawn at random."""
    for number in range(size):
        rng = random.Random(number)
        hand_in(folder := root / f"submitted/s{number:04}/unit1", "unit1")
        for path in folder.iterdir():
            notebook = json.loads(path.read_bytes())
            for cell in notebook["cells"]:
                if cell["cell_type"] == "markdown" and cell["id"] in MADE_UP[0]:
                    pool = [s for one in MADE_UP for s in re.split(r"(?<=\.) ", one[cell["id"]])]
                    cell["source"] = " ".join(rng.sample(pool, 5))
            path.write_text(json.dumps(notebook))


def in_a_packet(browser: Browser, root: Path) -> tuple[list[float], int]:
    """Mark all but the last few answers, counting those that need scrolling. Time the rest."""
    with browser.new_context(viewport=LAPTOP) as context:
        context.add_init_script(PRESSED)
        (page := context.new_page()).goto((root / "marking/unit1/Jo.html").as_uri())
        too_tall = page.evaluate("""() => all.slice(0, -21).filter(() => {
            KEYS.f(); KEYS.arrowright()
            return [$("answer"), $("guide")].some(one => one.scrollHeight > one.clientHeight)
        }).length""")
        steps = []
        for _ in range(STEPS):
            page.keyboard.press("f")
            page.wait_for_timeout(random.uniform(100, 120))
            page.evaluate("window.took = 0")
            page.keyboard.press("ArrowRight")
            steps.append(page.wait_for_function("window.took").json_value())
        with page.expect_download() as download:
            page.keyboard.press("d")
        download.value.save_as(root / "marks.json")
    return steps, too_tall


def in_formgrader(browser: Browser, root: Path) -> list[float]:
    command, steps = [sys.executable, "-m", "autograder", "mark", "unit1"], []
    with (
        serving(command, root, cwd=root) as server,
        browser.new_context(viewport=LAPTOP) as context,
    ):
        context.add_init_script(PRESSED)
        (page := context.new_page()).set_default_timeout(120_000)
        # Blocked this way, MathJax's public server costs no time, and the cache stays on.
        session = context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.setBlockedURLs", {"urls": ["https://*"]})
        page.goto(f"{server['url']}?token={server['token']}")
        page.get_by_role("link", name="01_variance").click()
        page.get_by_role("link", name="Submission #1", exact=True).click()
        for _ in range(STEPS):
            page.wait_for_load_state("networkidle")
            page.locator(f"input#{QUESTION}").fill("4")
            page.locator(f"input#{QUESTION}").blur()
            page.wait_for_timeout(300)
            with page.expect_navigation():  # its key for this works only once MathJax has loaded
                page.locator("a[href$='/next']").click()
            steps.append(page.wait_for_function("window.loaded").json_value())
    return steps


def time_matching(root: Path) -> None:
    """Each answer is a made-up student's with a few lines of its own, so that no two are equal."""
    app = open_course(root)
    masters = masters_of(app.coursedir, app.config, "unit1")
    for size in 300, 1000, 3000:
        rng, works = random.Random(size), {}
        for number in range(size):
            works[f"s{number}"] = {
                (lesson_of(name).name, name): "\n".join(
                    [rng.choice(MADE_UP)[name], *(f"x = {rng.random()} + y" for _ in range(3))]
                )
                for name in MADE_UP[0]
            }
        start = time.perf_counter()
        compare(masters, works, {})
        print(f"{size} students compared in {time.perf_counter() - start:.1f} s", flush=True)


def main() -> None:
    for size in 250, 1000:
        with tempfile.TemporaryDirectory() as scratch:
            new_course(root := Path(scratch, "course"), ["unit1"])
            make_class(root, size)
            autograde(root)
            writing = seconds("autograder", "packets", "unit1", "Jo", cwd=root)
            with sync_playwright() as playwright:
                path = shutil.which("chromium")
                browser = playwright.chromium.launch(executable_path=path, args=QUIET)
                (ours, too_tall), stock = in_a_packet(browser, root), in_formgrader(browser, root)
            print(
                f"{size} students: packet {median(ours):.1f} ms (worst {max(ours):.1f}), "
                f"formgrader {median(stock):.0f} ms: {median(stock) / median(ours):.0f}x; "
                f"{too_tall} answers need scrolling. packets {writing:.1f} s, import-marks "
                f"{seconds('autograder', 'import-marks', 'marks.json', cwd=root):.1f} s, "
                f"report {seconds('autograder', 'report', 'unit1', cwd=root):.1f} s",
                flush=True,
            )
            if size == 1000:
                time_matching(root)
