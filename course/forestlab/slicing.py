"""Cut a definition, with the imports and helpers that it needs, out of a notebook's code."""

import ast
import builtins
import symtable
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
TIMING_MAGICS = ("%%time", "%%capture")  # their cell's body runs as ordinary code


@dataclass(frozen=True)
class Statement:
    source: str
    binds: frozenset[str]
    changes: frozenset[str]  # as in `Tree.fit = fit` or `TABLE.append(1)`
    uses: frozenset[str]
    is_definition: bool
    is_import: bool

    @property
    def can_run_early(self) -> bool:
        """A definition that cannot change what the code above it means, as a new `max` would."""
        return self.is_definition and not self.binds & {"*", *vars(builtins)}


def python_of(cell: str) -> str:
    """A cell with IPython's own syntax turned into Python."""
    if cell.lstrip().startswith(TIMING_MAGICS):
        cell = cell.lstrip().partition("\n")[2]
    return str(TransformerManager().transform_cell(cell))


@lru_cache(maxsize=512)
def statements_of(cell: str) -> tuple[Statement, ...]:
    """The top-level statements of a cell. Raises SyntaxError if it is not Python."""
    with warnings.catch_warnings(action="ignore"):
        try:
            code = python_of(cell)
            return tuple(_statement(node, code) for node in ast.parse(code).body)
        except (RecursionError, MemoryError, ValueError) as error:
            raise SyntaxError(f"this cell cannot be read as Python ({error})") from None


def _statement(node: ast.stmt, code: str) -> Statement:
    if node.col_offset or not hasattr(node, "body"):
        source = ast.get_source_segment(code, node) or ""
    else:  # whole lines, so as to keep decorators
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        source = "\n".join(code.split("\n")[first - 1 : node.end_lineno])
    table = symtable.symtable(source, "<cell>", "exec")
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        binds.add("*")
    return Statement(
        source,
        frozenset(binds),
        frozenset(_changed_by(node)),
        frozenset(_globals_read(table)),
        isinstance(node, DEFINITIONS),
        isinstance(node, ast.Import | ast.ImportFrom),
    )


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    for child in table.get_children():
        yield from _globals_read(child)


def _changed_by(node: ast.stmt) -> Iterator[str]:
    targets: list[ast.expr] = []
    match node:
        case ast.Assign():
            targets = node.targets
        case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
            targets = [method]
    for target in targets:
        owner = target
        while isinstance(owner, ast.Attribute | ast.Subscript):
            owner = owner.value
        if owner is not target and isinstance(owner, ast.Name):
            yield owner.id


def needed_for(
    names: Collection[str], statements: Sequence[Statement], given: Collection[str]
) -> list[Statement]:
    """The statements that `names` depend on, in order. Names in `given` come from elsewhere."""
    modules = {name for statement in statements if statement.is_import for name in statement.binds}
    wanted, seen, chosen = ["*", *names], set(given) - set(names), set()
    while wanted:
        if (name := wanted.pop()) in seen:
            continue
        seen.add(name)
        for place, statement in enumerate(statements):
            # `plt.plot(...)` and `random.seed(1)` are no part of a definition.
            if name in statement.binds or (name in statement.changes and name not in modules):
                chosen.add(place)
                wanted += statement.uses
    return [statements[place] for place in sorted(chosen)]
