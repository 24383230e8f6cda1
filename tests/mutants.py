"""Small automatic changes to a piece of source, each of which a check should notice."""

import ast
from copy import deepcopy

OTHER_OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
OTHER_NAMES = {"min": "max", "max": "min", "sorted": "list", "abs": "float"}


def _variants(node):
    """What could stand in this node's place."""
    match node:
        case ast.BinOp(left, op, right):
            return [ast.BinOp(left, new(), right) for new in OTHER_OPERATORS.get(type(op), [])]
        case ast.AugAssign(target, op, value):
            others = OTHER_OPERATORS.get(type(op), [])
            return [ast.Pass(), *(ast.AugAssign(target, new(), value) for new in others)]
        case ast.BoolOp(op, values):
            return [ast.BoolOp(new(), values) for new in OTHER_OPERATORS[type(op)]]
        case ast.Compare(left, [op], right):
            return [ast.Compare(left, [new()], right) for new in OTHER_OPERATORS.get(type(op), [])]
        case ast.UnaryOp(_, operand):
            return [operand]
        case ast.Constant(bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(int(value) | float(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Name(name, ast.Load()) if name in OTHER_NAMES:
            return [ast.Name(OTHER_NAMES[name], ast.Load())]
        case ast.Assign() | ast.Return() | ast.If() | ast.Expr(ast.Call()):
            return [ast.Pass()]
    return []


class _Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(source):
    """Pairs of (the first line that differs, before and after; the changed source)."""
    tree = ast.parse(source)
    lines = ast.unparse(tree).splitlines()
    for node in ast.walk(tree):
        for variant in _variants(node):
            twin, old = deepcopy((tree, node))
            code = ast.unparse(_Replace(old, variant).visit(twin))
            before, after = next(pair for pair in zip(lines, code.splitlines()) if len({*pair}) > 1)
            yield f"{before.strip()}  ->  {after.strip()}", code
