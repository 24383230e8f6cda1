"""The guards, tried only on files, processes and loopback servers that these tests set up."""

import importlib.util
import os
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from classes import Course, Notebook, require_confinement

from autograder.sandbox import launching
from autograder.sandbox.limits import CannotConfine, Sandbox
from autograder.sandbox.remote import Remote
from autograder.sandbox.session import Died, session
from forestlab.notebook.cells import Cell
from forestlab.notebook.parts import Part
from forestlab.runtime import places

LIMITS = Sandbox().limits()
WAIT = "import threading; threading.Event().wait(20)"  # a reading skips `time.sleep`


def run(source, limits=LIMITS):
    cell, news = Part("c", "added", saved=Cell("c", "code", source)), []
    with session(limits, {}) as process:
        remote = Remote(process, lambda *one: news.append(one))
        process.allow(5)
        remote.command("read", "n", [cell], {}, set(), {})
    return "".join(news[-1][1:3])


@pytest.fixture(autouse=True)
def confined():
    require_confinement()


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "secret.txt"
    path.write_text("top secret")
    return path


@pytest.mark.parametrize(
    "attempt",
    [
        "print(open(path).read())",
        "os.listdir(os.path.dirname(path))",
        "open(path, 'a')",
        "open(path + '.new', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.remove(path)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.symlink(path, 'mine')",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
    ],
)
def test_files_outside_are_out_of_reach(secret, attempt):
    before = secret.stat()
    assert "PermissionError" in run(f"import os\npath = {str(secret)!r}\n{attempt}")
    assert secret.stat() == before and list(secret.parent.iterdir()) == [secret]


def test_the_solutions_are_out_of_reach():
    path = places.SOLUTIONS / "unit1" / "01_variance.ipynb"
    assert "PermissionError" in run(f"open({str(path)!r})")


def test_a_hidden_folder_inside_a_library_is_out_of_reach():
    folder = Path(psutil.__file__).parent
    attempt = "print(len(open({!r}).read()) > 0)".format
    limits = replace(LIMITS, hidden=(str(folder),))
    assert run(attempt(pytest.__file__), limits) == "True\n"
    assert "PermissionError" in run(attempt(psutil.__file__), limits)


def test_the_answers_process_holds_no_suite_and_cannot_read_one():
    held = run("import sys\nprint([name for name in sys.modules if sys.modules[name]])")
    for module in "forestlab.checks", "forestlab.marking", "planted", "autograder.judge":
        assert module not in held
    for file in (
        places.PACKAGE / "checks/helpers/list_cuts.py",
        importlib.util.find_spec("sklearn").origin,
    ):
        assert "PermissionError" in run(f"open({str(file)!r})")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("import sys; sys.modules['pyseccomp'] = None", "libseccomp is missing"),
        ("import landlock; landlock.Ruleset.apply = lambda _: 1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_failure_to_confine_names_its_cause(tmp_path, monkeypatch, fault, words):
    (tmp_path / "sitecustomize.py").write_text(fault)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(CannotConfine, match=words):
        run("1", replace(LIMITS, output_kb=len(words)))  # a new nursery


def test_scratch_files_and_libraries_work_and_nothing_carries_over():
    first = "import csv, numpy\nnumpy.kept = 1\nopen('a', 'w').write('b')\nprint(*open('a'))"
    assert run(first) == "b\n"
    second = "import os, numpy\nprint(os.path.exists('a'), hasattr(numpy, 'kept'))"
    assert run(second) == "False False\n"


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_no_network(kind):
    with socket.socket(type=kind) as server:
        server.bind(("127.0.0.1", 0))
        attempt = f"import socket\nsocket.socket(type={int(kind)}).connect({server.getsockname()})"
        assert "PermissionError" in run(attempt)


def test_no_signals_and_no_look_at_other_processes():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert "PermissionError" in run(f"import os\nos.kill({other.pid}, 9)")
        assert "PermissionError" in run(f"open('/proc/{other.pid}/environ')")
        assert other.poll() is None
        other.communicate(b"\n")


def test_the_environment_holds_no_secret(monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", "hunter2")
    seen = run("import os\nprint(os.environ)", replace(LIMITS, output_kb=17))  # a new nursery
    assert "NBGRADER_EXECUTION" in seen and "hunter2" not in seen


def test_no_processes_and_no_raising_of_limits():
    assert "PermissionError" in run("import os\nos.fork()")
    assert "raised" in run("import resource as r\nr.setrlimit(r.RLIMIT_AS, (-1, -1))")
    assert "MemoryError" in run("bytearray(2 * 2**30)")


def test_permitted_processes_are_counted_and_do_not_outlive_the_notebook():
    limits = replace(LIMITS, processes=2)
    spawn = f"import os\nif not (pid := os.fork()):\n    {WAIT}\n    os._exit(0)\n"
    pid = int(run(f"{spawn}print(pid)", limits))
    deadline = time.monotonic() + 10
    while psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < deadline
    with pytest.raises(Died, match="too many processes"):
        run(f"{spawn * 3}{WAIT}", limits)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("for i in range(300):\n    open(f'f{i}', 'w').close()", "disk"),
        (
            "import threading as t\nfor _ in range(40):\n"
            "    t.Thread(target=t.Event().wait, args=[20]).start()",
            "threads",
        ),
    ],
)
def test_other_caps(source, reason):
    with pytest.raises(Died, match=reason):
        run(f"import time\n{source}\n{WAIT}")


def test_running_the_master_notebook_or_reading_the_course_earns_nothing(tmp_path):
    course = Course(tmp_path)
    master = tmp_path / "solutions/unit1/01_variance.ipynb"
    thief = f"""import json
for cell in json.load(open({str(master)!r}))["cells"]:
    if cell["id"] == "variance":
        exec("".join(cell["source"]))
print(open({str(tmp_path / "gradebook.db")!r}, "rb").read(9))
print(open({str(tmp_path / "private-seed")!r}).read())
"""
    course.submit("thief", Notebook(solved=False).write("variance", thief))
    course.autograde()
    assert course.points("thief") == 0
    assert course.marked("thief").count("PermissionError") == 3


def test_other_systems_stop_unless_the_risk_is_accepted(monkeypatch):
    monkeypatch.setattr(launching, "FORKS", False)
    with pytest.raises(CannotConfine, match=r"c\.Sandbox\.confine = False"):
        run("print(1)")
    assert run("print(1)", replace(LIMITS, confine=False)) == "1\n"
