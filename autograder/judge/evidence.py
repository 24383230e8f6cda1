"""Show staff the hidden input on which an answer failed, with nothing left out."""

import ast
import pprint
import sys
import traceback
from typing import Any

import numpy as np

from forestlab.checks import Verdict
from forestlab.notebook.statements import TEST_FILE, statements_of

PLAIN = (int, float, str, list, tuple, dict, set, np.ndarray, np.generic)


def _whole(value: Any) -> str:
    if hasattr(value, "threshold") and "_remote_class" not in dir(type(value)):  # a suite's tree
        fields = (f"{k}={_whole(v)}" for k, v in vars(value).items() if v is not None)
        return f"{type(value).__name__}({', '.join(fields)})"
    with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
        return pprint.pformat(value, width=96, compact=True)


def of_suite(verdict: Verdict) -> str:
    calls = []
    for call in verdict.calls:
        named = [f"{name}={_whole(value)}" for name, value in call.kwargs.items()]
        calls.append(f"{call.name}({', '.join([*map(_whole, call.args), *named])})")
    # After a crash, the rest says where it was raised again in the judge.
    problem = verdict.problem.partition("\n")[0] if verdict.raised else verdict.problem
    return "\n".join([problem, *(["In full:", *calls] if calls else [])])


def of_test(name: str, source: str, error: BaseException | None, scope: dict[str, Any]) -> str:
    """The statement of a plain test that failed, and the values that it names."""
    frames = list(traceback.walk_tb(error.__traceback__)) if error else []
    own = [(frame, line) for frame, line in frames if frame.f_code.co_filename == TEST_FILE]
    if not own:
        return f"{name} gave less than its full points."
    frame, line = own[-1]
    nodes = [statement.node for statement in statements_of(source, "test")]
    statements = (n for n in ast.walk(ast.Module(nodes, [])) if isinstance(n, ast.stmt))
    holding = [node for node in statements if node.lineno <= line <= (node.end_lineno or 0)]
    failed = max(holding, key=lambda node: (node.lineno, node.col_offset))
    known = dict(dict.items(scope)) | dict(dict.items(frame.f_locals))
    names = dict.fromkeys(node.id for node in ast.walk(failed) if isinstance(node, ast.Name))
    values = [f"{n} = {_whole(known[n])}" for n in names if isinstance(known.get(n), PLAIN)]
    what = f"{type(error).__name__}: {error}".removesuffix(": ")
    return "\n".join([f"{name} stopped with {what}", ast.unparse(failed), *values])
