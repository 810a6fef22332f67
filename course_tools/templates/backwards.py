"""A private task for lesson 04. Change SEED, or `order` and its words, and run this file."""

import random
from collections.abc import Sequence
from math import inf
from typing import Any

from course_lib.checks import OwnTask, Rule
from course_lib.game import Move, Position
from course_lib.games import Tree

SEED = "change this"

WORDS = """Write `leaves_seen(position)`: how many finished games alpha-beta looks at, if it tries
each position's moves **from the last to the first**. It starts with the widest window, and stops
trying a position's moves as soon as `alpha >= beta`. The game may be over already. Use only
`player`, `moves()`, `play(move)` and `outcome()`."""


def order(moves: Sequence[Move]) -> Sequence[Move]:
    return moves[::-1]


def search(position: Position, alpha: float, beta: float) -> tuple[float, int]:
    if (outcome := position.outcome()) is not None:
        return outcome, 1
    seen = 0
    for move in order(position.moves()):
        value, leaves = search(position.play(move), -beta, -alpha)
        alpha, seen = max(alpha, -value), seen + leaves
        if alpha >= beta:
            break
    return alpha, seen


def leaves_seen(position: Position) -> int:
    return search(position, -inf, inf)[1]


def trees() -> list[Tree]:
    rng = random.Random(SEED)

    def grown(depth: int) -> Any:
        return [grown(depth - 1) for _ in range(rng.randint(2, 3))] if depth else rng.randint(-9, 9)

    return [Tree(grown(depth)) for depth in (2, 3, 4) for _ in range(15)]


def both_ways(*shapes: list[Any]) -> list[Tree]:
    """So that the rule is put to the test in any `order`."""
    return [Tree(way) for shape in shapes for way in (shape, shape[::-1])]


RULES = [
    Rule("A finished game counts 1.", cases=[Tree(3), Tree(0)]),
    Rule("With nothing to skip, every leaf counts.", cases=both_ways([1, 2, 3], [[1, 2, 3]])),
    Rule("One good reply refutes a move.", cases=[Tree([5, [1, 1, 1], 5])]),
    Rule(
        "It tries the moves in the order asked for.", cases=both_ways([[1, 1], 5], [5, [1, 9], 5])
    ),
    Rule("A tie is a cutoff too.", cases=[Tree([5, [5, 5], 5])]),
    Rule("A bound reaches all the way down.", cases=[Tree([5, [[[1, 1]]], 5])]),
    Rule("It does so for both players, at every level."),
]
TASKS = [OwnTask("04-alpha-beta", leaves_seen, trees, rules=RULES, library=[])]

if __name__ == "__main__":
    example = Tree([[2, 9, 1], [4, 6]])
    print(WORDS, f"For `{example!r}` the answer is {leaves_seen(example)}.")
