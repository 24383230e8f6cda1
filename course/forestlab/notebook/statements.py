"""Turn a cell into Python statements, as IPython would."""

import ast
import linecache
import warnings
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from forestlab.runtime.uses import globals_read, names_in

ANYTHING = "*"  # what a star import or `%run` sets
RUN_FILE = "__run_file__"  # the function that a reading has for `%run`
TIMING = ("time", "prun")  # magics that run their code once, as it stands
WORK = (ast.Call, ast.While, ast.For, ast.comprehension, ast.BinOp, ast.With, ast.Raise)
TEST_FILE = "<test>"  # in tracebacks


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    filename: str

    def compiled(self, flags: int = 0) -> CodeType:
        module = ast.Module([self.node], [])
        return compile(module, self.filename, "exec", flags, dont_inherit=True)

    @property
    def line(self) -> str:
        return linecache.getline(self.filename, self.node.lineno).strip()

    @cached_property
    def is_instant(self) -> bool:
        """Whether it only defines or names things, so that it needs no trial run."""
        waiting: list[ast.AST] = [self.node]
        while waiting:
            if isinstance(node := waiting.pop(), WORK):
                return False
            body = node.body if isinstance(node, ast.FunctionDef | ast.Lambda) else []
            later = body if isinstance(body, list) else [body]
            waiting += [child for child in ast.iter_child_nodes(node) if child not in later]
        return True

    @cached_property
    def _code(self) -> CodeType:
        with warnings.catch_warnings(action="ignore"), suppress(SyntaxError, RecursionError):
            return self.compiled()
        return compile("", self.filename, "exec")

    @cached_property
    def reads(self) -> frozenset[str]:
        return globals_read(self._code)

    @cached_property
    def sets(self) -> frozenset[str]:
        names = names_in(self._code, "STORE_NAME", "STORE_GLOBAL", "DELETE_NAME")
        star = (ANYTHING,) in self._code.co_consts or RUN_FILE in self._code.co_names
        return names | {ANYTHING} if star else names


class _Magics(ast.NodeTransformer):
    """Keep the magics that define something. The others, and shell commands, become `None`."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        python = _plain_python(node.value)
        return self.generic_visit(node) if python is None else _parsed_at(python or "None", node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if (python := _plain_python(node)) is None:
            return self.generic_visit(node)
        match _parsed_at(python, node):
            case [ast.Expr(value)]:
                return value
        return ast.copy_location(ast.Constant(None), node)


def _plain_python(node: ast.expr) -> str | None:
    """What to run in place of a magic or a shell command; None if `node` is neither."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), arguments):
            words = [one.value if isinstance(one, ast.Constant) else None for one in arguments]
        case _:
            return None
    match words:
        case [name, str(code)] if name in TIMING:
            return code
        case ["cd", str(line)]:
            return f"__import__('os').chdir({_file_in(line)!r})"
        case ["run", str(line)]:
            return f"{RUN_FILE}({_file_in(line)!r})"
        case ["writefile" | "file", str(line), str(body)]:
            mode = "a" if {"-a", "--append"} & set(line.split()) else "w"
            opened = f"open({_file_in(line)!r}, {mode!r}, encoding='utf-8')"
            return f"with {opened} as __file: __file.write({body!r})"
    return ""


def _file_in(line: str) -> str:
    return " ".join(word for word in line.split() if not word.startswith("-")).strip("'\"")


def _parsed_at(python: str, place: ast.AST) -> list[ast.stmt]:
    module = ast.parse(python.strip())
    for node in ast.walk(module):
        ast.copy_location(node, place)
    return module.body


def _parse(cell: str) -> tuple[str, ast.Module]:
    if "get_ipython" not in cell:
        with suppress(SyntaxError):  # IPython's transformer is slow, and most cells need none
            return cell, ast.parse(cell)
    first, _, body = cell.lstrip().partition("\n")
    if first.split()[:1] in ([f"%%{name}"] for name in (*TIMING, "capture")):
        return _parse(body)
    python = TransformerManager().transform_cell(cell)
    return python, _Magics().visit(ast.parse(python))


@lru_cache(maxsize=1024)
def statements_of(cell: str, label: str = "cell") -> tuple[Statement, ...]:
    """A cell's top-level statements, whose errors can quote their line. Raises SyntaxError."""
    with warnings.catch_warnings(action="ignore"):
        try:
            python, module = _parse(cell)
        except (RecursionError, MemoryError, ValueError) as error:
            raise SyntaxError(f"this cell cannot be read as Python ({error})") from None
    filename = f"<{label} #{zlib.crc32(cell.encode(errors='replace')):x}>"
    linecache.cache[filename] = (len(python), None, python.splitlines(keepends=True), filename)
    return tuple(Statement(node, filename) for node in module.body)


def statements_if_any(cell: str) -> tuple[Statement, ...]:
    with suppress(SyntaxError):
        return statements_of(cell)
    return ()


def names_set_in(cell: str) -> set[str]:
    return {name for statement in statements_if_any(cell) for name in statement.sets}


def run_for_result(test: str, scope: dict[str, Any]) -> Any:
    """Run a test cell, and give the value of its last line."""
    body, last = _compiled_test(test)
    exec(body, scope)
    return eval(last, scope)


@lru_cache(maxsize=256)
def _compiled_test(test: str) -> tuple[CodeType, CodeType]:
    """Compile a test cell as its body and its last expression.

    Its `with when_ready():` examples are left out, since they cannot fail and so earn nothing.
    """
    body = [
        node
        for node in (statement.node for statement in statements_of(test, "test"))
        if not (isinstance(node, ast.With) and ast.unparse(node.items[0]) == "when_ready()")
    ]
    shown = body and isinstance(body[-1], ast.Expr) and not test.rstrip().endswith(";")
    last = ast.Expression(body.pop().value) if shown else "None"  # type: ignore[attr-defined]
    return compile(ast.Module(body, []), TEST_FILE, "exec"), compile(last, TEST_FILE, "eval")
