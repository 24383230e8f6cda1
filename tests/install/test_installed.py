"""Installed outside the checkout, from a wheel or a git URL, both commands work."""

import json
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import venv
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from browser.lab import serving
from classes import Course, Notebook, require_confinement

from forestlab.notebook.outline import LESSONS
from forestlab.runtime import places

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def repository(folder):
    """The checkout's files as they are now, committed or not, in a repository of their own."""
    for name in run("git", "ls-files", "-zco", "--exclude-standard", cwd=places.HOME).split("\0"):
        if (places.HOME / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(places.HOME / name, folder / name)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    run("git", *author, "commit", "--no-gpg-sign", "-m", "The course", cwd=folder)
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    """An environment with this one's libraries, but a Forestlab of its own."""
    scratch = tmp_path_factory.mktemp(request.param)
    source, env = repository(scratch / "source"), scratch / "env"
    venv.create(env, symlinks=True)
    package = f"git+{source.as_uri()}"
    if request.param == "wheel":
        run(*PIP, "wheel", "--no-deps", source, cwd=scratch)
        [package] = scratch.glob("*.whl")
    run(*PIP, "--python", env, "install", "--no-deps", "--no-compile", package, cwd=scratch)
    shutil.rmtree(source)
    # A folder named in a .pth file has its own .pth files ignored, the editable install's too.
    # The prefix lets confined code read these libraries, as if they were installed here.
    [packages] = env.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(
        f"{sysconfig.get_path('purelib')}\nimport site; site.PREFIXES.append({sys.prefix!r})\n"
    )
    (env / "share").symlink_to(Path(sys.prefix, "share"))
    (env / "bin/alembic").symlink_to(Path(sysconfig.get_path("scripts"), "alembic"))
    return env


def wait_until_listening(port):
    """Jupyter says that it is running a moment before it is."""
    for _ in range(300):
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)


def test_forestlab_starts_the_course_in_a_folder(installed, tmp_path):
    with serving([installed / "bin/forestlab", "start", "mine"], tmp_path, tmp_path) as server:

        def get(page):
            url = f"{server['url']}{page}?token={server['token']}"
            return build_opener(ProxyHandler({})).open(url)

        wait_until_listening(server["port"])

        assert get("").url.split("?")[0].endswith("/lab/tree/unit1/01_variance.ipynb")
        listed = {entry["name"] for entry in json.load(get("api/contents"))["content"]}
        assert listed == {"start.ipynb", "unit1", "unit2"}
        assert b"unit2/08_boosting.ipynb" in get("forestlab/work").read()
    show = "from forestlab.notebook.reference import *; print(places.HOME, source('variance'))"
    shown = run(installed / "bin/python", "-c", show, cwd=tmp_path / "mine")
    assert shown.startswith(str(installed)) and "def variance" in shown


def test_autograder_grades_a_class_that_cannot_read_the_solutions(installed, tmp_path):
    require_confinement()
    [solutions] = installed.glob(f"lib/*/site-packages/{places.WHEEL_HOME}/solutions")
    solved, *others = sorted(solutions.glob("*/*.ipynb"))
    assert 1 + len(others) == len(LESSONS)
    for path in others:  # one lesson makes the point, in a fraction of the time
        path.unlink()
    shutil.rmtree(solutions / "unit2")
    course = Course.__new__(Course)
    course.root, course.unit = tmp_path / "class", "unit1"
    run(installed / "bin/autograder", "new", course.root, cwd=tmp_path)
    # This answer is right only if the installed solutions are refused to it.
    notebook = Notebook()
    prying = (
        f"{notebook.text('variance_reduction')}\n"
        "honest = variance_reduction\n"
        "def variance_reduction(*groups):\n"
        "    try:\n"
        f"        open({str(solved)!r})\n"
        "    except PermissionError:\n"
        "        return honest(*groups)\n"
    )
    course.submit("ada", notebook.write("variance_reduction", prying))
    run(installed / "bin/python", "-m", "nbgrader", "autograde", "unit1", cwd=course.root)
    assert course.points("ada") == 12
