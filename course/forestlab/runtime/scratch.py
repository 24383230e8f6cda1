"""A scratch folder with copies of the learner's files, where their saved code leaves no trace.

It guards against experiments, not against malice: grading has its own sandbox for that.
"""

import os
import shutil
import site
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from forestlab.runtime import places
from forestlab.runtime.guard import set_for_now
from forestlab.runtime.imports import importing_a_library, is_library_name
from forestlab.runtime.uses import is_their_file, is_their_module

OUTWARD = (
    *("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.startfile"),
    *("os.forkpty", "os.kill", "os.killpg", "builtins.breakpoint"),
    *("socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo"),
)
CHANGES = (
    *("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.chmod", "os.truncate", "os.utime"),
    *("os.link", "os.symlink", "shutil.rmtree", "sqlite3.connect"),
)
WATCHED = frozenset(["open", *OUTWARD, *CHANGES])

_active: "Scratch | None" = None


class Scratch:
    def __init__(self, files: Mapping[str, Path]) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=_all_scratches().name)).resolve()
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self._kernel_threads: set[int | None] = set()
        for name, path in files.items():
            with suppress(OSError):  # as if it were not there
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, self.folder / name)

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Run a block in this folder, where code can read the libraries but change nothing else."""
        global _active
        _listen()
        here, path = os.getcwd(), sys.path[:]
        live = {
            name: sys.modules.pop(name)
            for name, module in list(sys.modules.items())
            if is_their_module(module) and not is_library_name(name.partition(".")[0])
        }
        sys.path[:] = [
            *(place for place in path if place not in ("", ".", here)),
            "",
            str(self.folder),
        ]
        _forget_relative_places()
        others = (t for t in threading.enumerate() if t is not threading.current_thread())
        self._kernel_threads = {thread.ident for thread in others}
        try:
            with chdir(self.folder), set_for_now(tempfile, tempdir=str(self.folder)):
                _active = self
                yield
        finally:
            _active, sys.path[:] = None, path
            _forget_relative_places()
            sys.modules.update(live)

    def _vet(self, event: str, arguments: tuple[Any, ...]) -> None:
        if threading.get_ident() in self._kernel_threads or importing_a_library():
            return
        if event in OUTWARD:
            raise PermissionError("saved code is read without the network or other programs")
        reading = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        for given in arguments[: 1 if event == "open" else 2]:
            if isinstance(given, str | bytes | Path):
                path = Path(os.path.realpath(os.fsdecode(given)))
                harmless = "__pycache__" in path.parts or given == os.devnull
                if not (
                    path.is_relative_to(self.folder.parent)
                    or harmless
                    or reading
                    and _is_open(path)
                ):
                    raise PermissionError(
                        f"only the unit's folder is handed in, so keep {path.name} there, "
                        f"and name it by its path from the notebook"
                    )


@cache
def _all_scratches() -> "tempfile.TemporaryDirectory[str]":
    """Return the one temporary folder that holds every scratch folder.

    They share it because an old one may be cleared away while another is in use.
    """
    return tempfile.TemporaryDirectory(prefix="forestlab-", ignore_cleanup_errors=True)


def _forget_relative_places() -> None:
    """Drop relative paths such as ".." from Python's import cache.

    Python would otherwise keep looking wherever the path led when it was first used.
    """
    for place in [place for place in sys.path_importer_cache if not os.path.isabs(place)]:
        del sys.path_importer_cache[place]


def _is_open(path: Path) -> bool:
    """Whether a path belongs to Python, the system or the course, so saved code may read it."""
    return any(map(path.is_relative_to, _open_roots())) or not is_their_file(str(path))


@cache
def _open_roots() -> list[Path]:
    roots = [sys.prefix, sys.base_prefix, site.getuserbase(), "/usr", "/proc", "/sys", "/dev"]
    ours = [places.PACKAGE, places.SOLUTIONS, places.STUDENT_NOTEBOOKS]
    ours += [places.OWN_SUITES] if places.OWN_SUITES else []
    return [root.resolve() for root in [*map(Path, roots), *ours]]


@cache
def _listen() -> None:
    """Install the audit hook that lets the active scratch folder refuse what saved code does.

    A hook cannot be removed, so it is installed only once and does nothing between readings.
    """

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if _active and event in WATCHED:
            _active._vet(event, arguments)

    sys.addaudithook(hook)
