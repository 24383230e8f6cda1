"""Inside the sandbox: read the student's notebook and run the tests, one JSON line each way."""

import ast
import builtins
import json
import os
import pkgutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import matplotlib

import forestlab
from autograder.sandbox.host import Announcing, Reporting
from autograder.sandbox.limits import Limits
from autograder.sandbox.seal import Seal
from forestlab import checks, marking, reference
from forestlab.guard import TimeUp, muted, seeded, set_for_now, time_limit
from forestlab.notebook.answers import Answers, libraries_lacking, unchecked
from forestlab.notebook.cells import Cell
from forestlab.notebook.parts import Part
from forestlab.notebook.program import Program
from forestlab.notebook.reading import Reading
from forestlab.notebook.statements import Statement, statements_if_any, statements_of
from forestlab.outline import HOME_OF, names_set_by

Message = dict[str, Any]
RELEASED = ".reference.json"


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


class Kernel:
    def __init__(self, limits: Limits) -> None:
        """All that can be done before any notebook is known."""
        self.limits = limits
        self.earlier_tests: dict[str, Any] = {}
        self.environment: dict[str, str] = {}
        self.readings: Iterator[Reading] = iter(())
        matplotlib.use("agg")
        __import__("matplotlib.pyplot")  # its font cache cannot be reached from inside
        for suite in pkgutil.walk_packages(checks.__path__, f"{checks.__name__}."):
            __import__(suite.name)
        statements_of("%warm up")
        marking.own_pieces = self._own_pieces  # type: ignore[assignment]
        self.seal = Seal()

    def serve(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        # Bound now, before any student's code can replace them.
        loads, encode = json.loads, json.JSONEncoder().encode
        steps = {"start": self.start, "read": self.read, "next": self.next, "test": self.test}
        request: Message = {"proof": ""}

        def send(message: Message) -> None:
            replies.write(encode(message | {"proof": request["proof"]}).encode() + b"\n")
            replies.flush()

        self.tell = lambda news, **details: send({"news": news, **details})
        send({})
        while line := requests.readline():
            request = loads(line)
            self._reset(request.get("released"))
            reply = steps[request["do"]](request)
            send(reply | {"changed": self.seal.broken(request.get("exercise", ""))})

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
        sys.path += ["", scratch]  # last, so that no file of theirs takes a library's place
        self.environment = {
            "HOME": scratch,
            "NBGRADER_EXECUTION": "autograde",
            marking.SEED: request["seed"],
            reference.RELEASED: os.path.join(scratch, RELEASED),
        }
        self._reset(request["released"])
        self.banned = set(request["banned"])
        self.own_notebooks = [_program(*one) for one in request["own_notebooks"].items()]
        self.host = Reporting(self.seal.broken, self.limits, self.banned, self.tell)
        program = _program(request["name"], request["parts"])
        self.answers = Answers(program, reference.load(request["earlier_pieces"]), self.host)
        return {}

    def read(self, request: Message) -> Message:
        self.reading: Reading = self.answers.first
        set_in = {name: part.id for name, part in self.reading.set_in.items()}
        return {"set_in": set_in, "syntax_errors": self.answers.program.syntax_errors}

    def next(self, request: Message) -> Message:
        """Turn to an exercise's first reading or, with no `tests`, to its next."""
        if tests := request.get("tests"):
            self.names = _names_tested(request["exercise"], list(tests.values()))
            self.readings = self.answers.readings(self.names, next(iter(tests)))
        if reading := next(self.readings, None):
            if reading is not self.reading:
                marking.MARKED.clear()  # what held in one reading need not hold in another
            self.reading = reading
            marking.MARKED.pop(request["exercise"], None)
        return {"found": bool(reading)}

    def _own_pieces(self, _: object) -> dict[str, Any]:
        programs = self.own_notebooks
        host = Announcing(self.limits, self.banned, self.tell)
        return unchecked(programs, self.answers.earlier, host) if programs else {}

    def test(self, request: Message) -> Message:
        """What a test prints is dropped, since it could hold hidden inputs."""
        scope = TestScope(self.reading.variables, self.earlier_tests)
        reply: Message = {"finished": False}
        with self.reading.entered(), set_for_now(builtins, input=self.host.input):
            try:
                with muted(), seeded(0), time_limit(self.limits.test_seconds * 0.8):
                    result = _run_for_result(request["source"], scope)
                reply = {
                    "finished": True,
                    "points": result if type(result) in (int, float) else None,
                }
            except BaseException as error:
                reply["error"] = "TimeUp" if isinstance(error, TimeUp) else _built_in_name(error)
        self.earlier_tests |= scope
        reply["input"], self.host.asked_for_input = self.host.asked_for_input, False
        reply["libraries"] = libraries_lacking(self.reading, self.names)
        if marked := marking.MARKED.get(request["exercise"]):
            verdict = marked.verdict
            reply["verdict"] = {"kind": verdict.kind, "mistakes": verdict.mistakes}
            reply["verdict"]["feedback"] = verdict.feedback()
        return reply


def _program(name: str, parts: list[Message]) -> Program:
    for part in parts:
        part["saved"] = part["saved"] and Cell("", *part["saved"])
    return Program(name, [Part(**part) for part in parts])


def _names_tested(exercise: str, tests: list[str]) -> set[str]:
    """An instructor's own test may look at any name."""
    names = set(names_set_by(exercise))
    if exercise in HOME_OF:
        return names
    statements = [statement for test in tests for statement in statements_if_any(test)]
    read = {name for statement in statements for name in statement.reads}
    return read.difference(*(statement.sets for statement in statements)) | names


def _run_for_result(source: str, scope: TestScope) -> Any:
    """Run a cell, and give the value of its last line. No hook of IPython's comes between."""
    body = [one.node for one in statements_of(source, "test") if not _is_example(one)]
    last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body, []), "<test>", "exec"), scope)
    if not isinstance(last, ast.Expr):
        return None
    return eval(compile(ast.Expression(last.value), "<test>", "eval"), scope)


def _is_example(statement: Statement) -> bool:
    """It cannot fail, so it earns nothing, and it would run on pieces that may be wrong."""
    node = statement.node
    return isinstance(node, ast.With) and ast.unparse(node.items[0]) == "when_ready()"


def _built_in_name(error: BaseException) -> str:
    return next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins")
