"""Pictures of unit 1's trees."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from forestlab.widgets.drawing import style, tree_diagram
from forestlab.widgets.engine.picture import PictureCode, picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def children(node: Any) -> Sequence[Any]:
    if not hasattr(node, "is_leaf"):
        raise TypeError(
            f"Expected a Node but found {node!r}. Pass a fitted tree's .root, "
            "in which every question has a Node on both sides."
        )
    return () if node.is_leaf() else (node.left, node.right)


def describe(node: Any, feature_names: Sequence[str] | None = None) -> tuple[str, str]:
    if node.is_leaf():
        return f"{node.value:.{4 if abs(node.value) < 1000 else 7}g}", style.MODEL
    name = f"feature {node.feature}" if feature_names is None else feature_names[node.feature]
    return f"{name}\n≤ {node.threshold:g}", style.GREY


@picture()
def draw_tree(
    code: PictureCode, root: Any, feature_names: Sequence[str] | None = None
) -> tuple["Figure", str]:
    """Draw the tree below the Node `root`, with a name for each column of X."""
    boxes = tree_diagram.lay_out(root, children)
    fig, ax = style.figure(height=tree_diagram.height(boxes))
    tree_diagram.draw(ax, boxes, lambda node: describe(node, feature_names))

    top = describe(root, feature_names)[0].replace("\n", " ")
    if root.is_leaf():
        return fig, f"A single leaf, which predicts {top}."
    depth = max(box.depth for box in boxes)
    if any(box.folded for box in boxes):
        shape = f"A large tree, cut off at depth {depth}: it goes on below each grey “…”."
    else:
        shape = f"A tree of depth {depth} with {sum(not box.below for box in boxes)} leaves."
    return fig, f"{shape} Its first question is {top}."


@picture()
def a_first_tree(code: PictureCode) -> tuple["Figure", str]:
    """A small tree in plain words, for someone who has never seen one."""

    def node(text: str, *below: Any) -> SimpleNamespace:
        return SimpleNamespace(text=text, below=below)

    root = node(
        "Is there a garden?",
        node("Within 1 mile\nof the station?", node("190"), node("140")),
        node("More than\n1 bedroom?", node("95"), node("60")),
    )
    boxes = tree_diagram.lay_out(root, lambda node: node.below)
    fig, ax = style.figure(height=tree_diagram.height(boxes) + 0.4)
    tree_diagram.draw(ax, boxes, lambda n: (n.text, style.GREY if n.below else style.MODEL))
    return fig, (
        "With a garden: 190 within a mile of the station, otherwise 140. "
        "Without: 95 with more than one bedroom, otherwise 60."
    )
