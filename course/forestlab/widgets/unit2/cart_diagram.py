"""A picture of unit 2's trees."""

from collections.abc import Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any

from forestlab.widgets.drawing import style, tree_diagram
from forestlab.widgets.engine.picture import PictureCode, picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def children(node: Any) -> Sequence[Any]:
    if not hasattr(node, "n_samples"):
        raise TypeError(f"Expected a TreeNode but found {node!r}. Pass a fitted tree's .root.")
    return () if node.is_leaf() else (node.left, node.right)


def heading(node: Any, feature_names: Sequence[str] | None) -> str:
    if node.is_leaf():
        return f"class {node.value}" if isinstance(node.value, Integral) else f"{node.value:.6g}"
    name = f"feature {node.feature}" if feature_names is None else feature_names[node.feature]
    return f"{name} ≤ {node.threshold:.6g}"


@picture()
def draw_cart(
    code: PictureCode, root: Any, feature_names: Sequence[str] | None = None, impurity: bool = False
) -> tuple["Figure", str]:
    """Draw the tree below the TreeNode `root`, with a name for each column of X."""

    def describe(node: Any) -> tuple[str, str]:
        facts = f"{node.n_samples} row{'s' * (node.n_samples != 1)}"
        facts += f", impurity {node.impurity:.4g}" if impurity else ""
        colour = style.MODEL if node.is_leaf() else style.GREY
        return f"{heading(node, feature_names)}\n{facts}", colour

    boxes = tree_diagram.lay_out(root, children, most_tips=4 if impurity else 8)
    fig, ax = style.figure(height=tree_diagram.height(boxes) + 0.4)
    tree_diagram.draw(ax, boxes, describe)
    tips = sum(not box.below for box in boxes)
    ax.set_xlim(-0.6, tips - 0.4)

    top = heading(root, feature_names)
    if root.is_leaf():
        return fig, f"A single leaf, which predicts {top}."
    if any(box.folded for box in boxes):
        return fig, f"A large tree, which goes on below each “…”. Its first question is {top}."
    return fig, f"A tree with {tips} leaves. Its first question is {top}."
