"""The JupyterLab that `forestlab start` opens in a scratch folder, and Chromium to drive it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import pytest
from browser.lab import Lab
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


@pytest.fixture(scope="session")
def chromium():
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
    home, root, log = tmp_path / "home", tmp_path / "work", tmp_path / "server.log"
    private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    env = os.environ | dict.fromkeys(private, str(home)) | {"JUPYTER_TOKEN": secrets.token_hex()}
    command = [
        *(sys.executable, "-m", "forestlab", "start", root, "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser", "--LabApp.news_url=None"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with log.open("w") as output:
        process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield json.loads(next(home.glob("jpserver-*.json")).read_text())
    finally:
        process.terminate()
        process.wait()


@pytest.fixture
def lab(chromium, server):
    page = chromium.new_page(viewport=LAPTOP)
    yield Lab(page, server)
    page.close()
