"""Inside the sandbox: run the cells that the grader sends, one JSON line each way."""

import ast
import builtins
import io
import json
import os
import pkgutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import IO, Any

import matplotlib
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import forestlab
from autograder.sandbox.limits import Limits
from autograder.sandbox.seal import Seal
from forestlab import checks, learner, marking, reference
from forestlab.guard import TimeUp, muted, seeded, time_limit
from forestlab.notebooks import compile_visibly
from forestlab.slicing import python_of, statements_of

Message = dict[str, Any]
RELEASED = "reference.json"


class CappedText(io.TextIOBase):
    def __init__(self, room: int) -> None:
        self.kept, self.room = b"", room

    def write(self, text: str) -> int:
        if len(self.kept) <= self.room:
            self.kept += text[: self.room + 1].encode(errors="replace")
        return len(text)

    def text(self) -> str:
        cut = "\n[The rest of this output was cut.]" if len(self.kept) > self.room else ""
        return self.kept[: self.room].decode(errors="ignore") + cut


class TestScope(dict[str, Any]):
    """A test sees the student's variables, but they cannot hide a built-in, nor it theirs."""

    def __init__(self, *outer: dict[str, Any]) -> None:
        super().__init__(check=forestlab.check, when_ready=forestlab.when_ready, __name__="test")
        self.outer = [vars(builtins), *outer]

    def __missing__(self, name: str) -> Any:
        for scope in self.outer:
            if name in scope:
                return scope[name]
        raise KeyError(name)


class Shell(InteractiveShell):
    """Gives notebooks `display` and `get_ipython`. Shell commands and magics do nothing."""

    def init_virtualenv(self) -> None:
        pass

    def skip(self, *_: Any, **__: Any) -> None:
        print("[Shell commands and magics are not run in grading.]")

    system_piped = system_raw = system = getoutput = run_line_magic = run_cell_magic = skip


class Kernel:
    def __init__(self, limits: Limits) -> None:
        """All that can be done before any notebook is known."""
        self.limits, self.asked_for_input = limits, False
        self.earlier_tests: dict[str, Any] = {}
        self.environment: dict[str, str] = {}
        matplotlib.use("agg")
        __import__("matplotlib.pyplot")  # its font cache cannot be reached from inside
        for suite in pkgutil.walk_packages(checks.__path__, f"{checks.__name__}."):
            __import__(suite.name)
        self._program = sys.modules["__main__"]  # the shell takes over that name
        with tempfile.TemporaryDirectory() as profile:
            config = Config(HistoryManager={"enabled": False})
            self.variables = Shell.instance(config=config, ipython_dir=profile).user_ns
        statements_of("%warm up")
        builtins.input = self._input
        self.seal = Seal()

    def _input(self, prompt: object = "") -> str:
        self.asked_for_input = True
        raise EOFError("nobody can answer input() during grading")

    def serve(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        # Bound now, before any student's code can replace them.
        loads, encode = json.loads, json.JSONEncoder().encode
        steps = {"start": self.start, "cell": self.cell, "test": self.test}
        reply: Message = {}
        while True:
            replies.write(encode(reply).encode() + b"\n")
            replies.flush()
            if not (line := requests.readline()):
                return
            request = loads(line)
            self.asked_for_input = False
            self._reset(request.get("released"))
            reply = steps[request["do"]](request)
            changed = self.seal.broken(request.get("exercise", ""))
            reply |= {"changed": changed, "input": self.asked_for_input, "proof": request["proof"]}

    def _reset(self, released: dict[str, str] | None) -> None:
        sys.settrace(None)
        sys.setprofile(None)
        if self.environment:
            os.environ.update(self.environment)
            os.chdir(self.environment["HOME"])
            if released is not None:
                with suppress(OSError):
                    Path(RELEASED).write_text(json.dumps(released))

    def start(self, request: Message) -> Message:
        tempfile.tempdir = scratch = os.getcwd()
        self.environment = {
            "HOME": scratch,
            "NBGRADER_EXECUTION": "autograde",
            marking.SEED: request["seed"],
            reference.RELEASED: os.path.join(scratch, RELEASED),
        }
        for name, text in request["files"].items():
            Path(name).write_text(text, encoding="utf-8")
        self._reset(request["released"])
        return {}

    @contextmanager
    def _captured(self) -> Iterator[CappedText]:
        output = CappedText(self.limits.output_kb * 1024)
        with redirect_stdout(output), redirect_stderr(output), seeded(0):
            yield output

    def cell(self, request: Message) -> Message:
        """Statement by statement, so that a failed experiment does not undo a definition."""
        errors: list[str] = []
        seconds = self.limits.cell_seconds
        with self._captured() as output, time_limit(seconds) as stopwatch:
            try:
                statements = statements_of(request["source"])
            except SyntaxError as error:
                return {"errors": [f"Syntax error: {error.msg}"], "syntax_error": True}
            for place, statement in enumerate(statements):
                if request["definitions_only"] and not statement.can_run_early:
                    continue
                try:
                    code = compile_visibly(statement.source, f"<{request['label']} #{place}>")
                    exec(code, self.variables)
                except BaseException as error:
                    errors.append(f"This code {learner.describe(error)}"[:600])
                    if isinstance(error, TimeUp):
                        stopwatch.restart(seconds / 10)
        return {"output": output.text(), "errors": errors[:3]}

    def test(self, request: Message) -> Message:
        """What a test prints is dropped, since it could hold hidden inputs."""
        scope = TestScope(self.variables, self.earlier_tests)
        reply: Message = {"finished": False}
        try:
            with muted(), seeded(0), time_limit(self.limits.test_seconds * 0.8):
                result = _run_for_result(request["source"], scope)
            reply = {"finished": True, "points": result if type(result) in (int, float) else None}
        except BaseException as error:
            reply["error"] = "TimeUp" if isinstance(error, TimeUp) else _built_in_name(error)
        self.earlier_tests |= scope
        if marked := marking.MARKED.get(request["exercise"]):
            verdict = marked.verdict
            reply["verdict"] = {"kind": verdict.kind, "mistakes": verdict.mistakes}
            reply["verdict"]["feedback"] = verdict.feedback()
        return reply


def _run_for_result(source: str, scope: TestScope) -> Any:
    """Run a cell, and give the value of its last line. No hook of IPython's comes between."""
    module = ast.parse(python_of(source))
    module.body = [statement for statement in module.body if not _is_example(statement)]
    last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, "<test>", "exec"), scope)
    if not isinstance(last, ast.Expr):
        return None
    return eval(compile(ast.Expression(last.value), "<test>", "eval"), scope)


def _is_example(statement: ast.stmt) -> bool:
    """It cannot fail, so it earns nothing, and it would run on pieces that may be wrong."""
    return isinstance(statement, ast.With) and ast.unparse(statement.items[0]) == "when_ready()"


def _built_in_name(error: BaseException) -> str:
    return next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins")
