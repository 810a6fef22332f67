"""Search trees of the exercises' own kind of node, for the tasks that are handed one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import permutations, product
from math import log, sqrt
from random import Random
from typing import Any

from course_lib.checks.report import Example
from course_lib.game import Move
from course_lib.games import MNK
from course_lib.search.mcts import mcts


@dataclass(eq=False, repr=False)
class Node:
    """The exercises' node, which knows its parent. Errors show its name."""

    position: Any
    parent: "Node | None" = None
    visits: int = 0
    total: float = 0
    untried: list[Move] = field(default_factory=list)
    children: dict[Move, "Node"] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Node(total={self.total}, visits={self.visits})"


def copy_of(node: Any, parent: Node | None = None) -> Node:
    copy = Node(node.position, parent, node.visits, node.total, list(node.untried))
    copy.children = {move: copy_of(child, copy) for move, child in node.children.items()}
    return copy


def walk(node: Any, name: str = "root") -> Iterator[tuple[str, Any]]:
    yield name, node
    for move, child in node.children.items():
        yield from walk(child, f"{name} {move}")


def contents(top: Any) -> dict[str, Any]:
    return {name: (node.visits, node.total, sorted(node.untried)) for name, node in walk(top)}


Bonus = Callable[[int, int], float]
_THREE_MOVES = MNK.from_diagram("X../.OO/OXX", 3)


def _bonus(visits: int, parent: int) -> float:
    return sqrt(log(parent) / visits)


def descend(node: Node, c: float, bonus: Bonus = _bonus) -> tuple[str, Node, bool]:
    """Where selection ends, and whether it met a tie."""
    name, tied = "root", False
    while node.children and not node.untried:
        children = {move: node.children[move] for move in node.position.moves()}
        ucb = {
            m: n.total / n.visits + c * bonus(n.visits, node.visits) for m, n in children.items()
        }
        best = [move for move in ucb if ucb[move] > max(ucb.values()) - 1e-9]
        name, node, tied = f"{name} {best[0]}", children[best[0]], tied or len(best) > 1
    return name, node, tied


def fans(counts: list[tuple[float, int]], *cs: float) -> list[tuple[Node, float]]:
    """Roots whose three children have those totals and visits, in every order."""
    roots = []
    for order in permutations(counts):
        roots.append(root := Node(_THREE_MOVES))
        for move, (total, visits) in zip(_THREE_MOVES.moves()[::-1], order, strict=True):
            after = _THREE_MOVES.play(move)
            root.children[move] = Node(after, root, visits, total, after.moves())
            root.visits, root.total = root.visits + visits, root.total + visits - total
    return list(product(roots, cs))


def near_ties() -> Iterator[tuple[Node, float]]:
    """With `c` on either side of the value at which the choice changes."""
    for total, visits, few in (3, 4, 1), (7.5, 9, 2), (45, 60, 5):
        parent = 2 * visits + few
        c = (total / visits - 0.5) / (_bonus(few, parent) - _bonus(visits, parent))
        cs = (round(c * factor, 4) for factor in (0.3, 0.7, 0.998, 1.002, 1.4, 3))
        yield from fans([(total, visits), (few / 2, few), (0, visits)], *cs)[few % 2 :: 5]


def near_ties_below() -> Iterator[tuple[Node, float]]:
    """The same, as the best child of a root that has had far more visits."""
    for fan, c in near_ties():
        root = Node(MNK.from_diagram("X../.O./OXX", 3), None, 1500 + fan.visits, 1500)
        for move in root.position.moves():
            after = root.position.play(move)
            poor = Node(after, root, 500, 0, after.moves())
            root.children[move] = fan if after == fan.position else poor
        yield root, c


def grown_trees(
    sizes: Iterable[int] = (0, 1, 2, 5, 8, 12, 20, 30, 50), seed: int = 0
) -> list[tuple[Node, float]]:
    boards = "..O/OXX/XXO", "X../.OO/OXX", "XO./.X./..O", "X../.O./.XO"
    return [
        (copy_of(mcts(MNK.from_diagram(board, 3), size, Random(seed + size), c=grown_with)), c)
        for size in sizes
        for board in boards
        for grown_with, c in ((3, 0), (3, 0.5), (0.5, 2))
    ]


def show_tree(tree: Node, c: float) -> Example:
    rows = [f"c = {c}"]
    for name, node in walk(tree):
        rest = f", untried {' '.join(node.untried)}" if node.untried else ""
        rest = rest if node.position.moves() else ", game over"
        indent, move = "  " * name.count(" "), name.split()[-1]
        rows.append(f"{indent}{move}: visits {node.visits}, total {node.total:g}{rest}")
    return Example("\n".join(rows))
