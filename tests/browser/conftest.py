"""The JupyterLab that `forestlab start` opens in a scratch folder, and Chromium to drive it."""

import shutil
import sys

import pytest
from browser.lab import Lab, serving
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
LAPTOP = {"width": 1280, "height": 800}


@pytest.fixture(scope="module")
def chromium():
    """Playwright keeps an event loop running, which other tests would take for a kernel's."""
    path = shutil.which("chromium")
    if not path:
        pytest.skip("The browser tests need Chromium: no `chromium` was found on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def server(tmp_path):
    """What Jupyter says of the running server: its `url`, `token` and `root_dir`."""
    command = [sys.executable, "-m", "forestlab", "start", tmp_path / "work"]
    with serving(command, tmp_path) as running:
        yield running


@pytest.fixture
def lab(chromium, server):
    page = chromium.new_page(viewport=LAPTOP)
    yield Lab(page, server)
    page.close()
