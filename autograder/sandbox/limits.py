"""What a student's notebook may use. Instructors change it with `c.Sandbox.<name> = ...`."""

from dataclasses import dataclass

from traitlets import Bool, Float, Integer
from traitlets.config import Configurable

MB = 2**20


class NoSeccomp(Exception):
    pass


class CannotConfine(Exception):
    def __str__(self) -> str:
        return (
            f"This system cannot confine students' code ({self.args[0]}), so none was run. "
            "Grade on Linux 5.13 or later (WSL 2 will do). Or accept that their code can do all "
            "that you can, by adding to nbgrader_config.py:  c.Sandbox.confine = False"
        )


@dataclass(frozen=True)
class Limits:
    confine: bool
    cell_seconds: float
    test_seconds: float
    notebook_seconds: float
    memory_mb: int
    processes: int
    threads: int
    output_kb: int
    disk_mb: int
    hidden: tuple[str, ...] = ()  # folders that stay unreadable even inside a library folder


class Sandbox(Configurable):
    confine = Bool(True, help="Have the system confine students' code.").tag(config=True)
    cell_seconds = Float(3, min=0.1, help="CPU time for a student's cell.").tag(config=True)
    test_seconds = Float(12, min=0.1, help="CPU time for a test cell.").tag(config=True)
    notebook_seconds = Float(30, min=0.1, help="CPU time for all of their cells.").tag(config=True)
    memory_mb = Integer(1024, min=64, help="Memory for a notebook.").tag(config=True)
    processes = Integer(1, min=1, help="Processes for a notebook.").tag(config=True)
    threads = Integer(32, min=8, help="Threads for a notebook.").tag(config=True)
    output_kb = Integer(16, min=1, help="Output kept from a cell.").tag(config=True)
    disk_mb = Integer(32, min=1, help="Size of the scratch folder.").tag(config=True)

    def limits(self, hidden: tuple[str, ...] = ()) -> Limits:
        return Limits(**self.trait_values(config=True), hidden=hidden)
