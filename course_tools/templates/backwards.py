"""A private task for lesson 04. Change `order`, WORDS and SEED, and run this file for the words."""

import random
from collections.abc import Sequence
from math import inf
from typing import Any

from course_lib.checks import OwnTask, Rule
from course_lib.game import Move, Position
from course_lib.games import MNK, Tree

SEED = "change this"

WORDS = """Write `leaves_seen(position)`: how many finished games alpha-beta looks at, if it tries
each position's moves **from the last to the first**. The window starts as `-inf` to `inf`, and it
stops trying a position's moves as soon as `alpha >= beta`. A game that it comes to twice counts
twice. The game may be over already. Use only `player`, `moves()`, `play(move)` and `outcome()`."""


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


def amid(branch: list[Any]) -> list[Tree]:
    """With a 5 before and after it in most orders, so that MAX has that in hand."""
    return [Tree([5, 5, branch, 5, 5])]


RULES = [
    Rule("A finished game counts 1.", cases=[Tree(3), Tree(0)]),
    Rule(
        "No leaf is skipped until the other player has a better choice.",
        cases=[Tree([1, 2, 3]), Tree([[1, 2, 3]])],
    ),
    Rule("One good reply refutes a move.", cases=amid([1, 1, 1])),
    Rule("It tries the moves in the order asked for.", cases=amid([1, 9, 9]) + amid([9, 1])),
    Rule("A tie is a cutoff too.", cases=amid([5, 5])),
    Rule("A bound reaches all the way down.", cases=amid([[[1, 1]]])),
    Rule("It does so for both players, at every level."),
    Rule(
        "The order is that of `moves()`, on a board too.",
        cases=[MNK.start(3, 3, 3).after(moves) for moves in ("b2 a1 c3", "a1 b2 c1", "b1 a1 b2")],
    ),
]
TASKS = [OwnTask("04-alpha-beta", leaves_seen, trees, rules=RULES, library=[])]

if __name__ == "__main__":
    example = Tree([[2, 9, 1], [4, 6]])
    print(WORDS, f"For `{example!r}` the answer is {leaves_seen(example)}.")
