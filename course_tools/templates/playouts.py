"""A private task for lesson 09. Change ALERT and SEED, and run this file for the task's words."""

import math
import random
from functools import partial
from statistics import fmean

from course_lib.checks import OwnTask, Rule
from course_lib.game import Position
from course_lib.games import MNK, Tree

ALERT = 0.75  # between 0 and 1
SEED = "change this"

WORDS = f"""In a half-alert playout, a player who has a move that wins at once notices with
probability {ALERT}, and plays it. That is so however many such moves they have. If they have none
or don't notice, they pick among all their moves, winning ones included, each as likely as any
other. Write `playout_average(position)`: the average result of such playouts for the side to move,
worked out and not sampled. A win is 1, a draw 0 and a loss -1, and the game may be over already.
Use only `player`, `moves()`, `play(move)` and `outcome()`."""


def playout_average(position: Position) -> float:
    if (outcome := position.outcome()) is not None:
        return outcome
    children = [position.play(move) for move in position.moves()]
    at_random = fmean(-playout_average(child) for child in children)
    can_win = any(child.outcome() == -1 for child in children)
    return ALERT + (1 - ALERT) * at_random if can_win else at_random


def boards() -> list[MNK]:
    rng, start = random.Random(SEED), MNK.start(3, 3, 3)
    return [start.after(" ".join(rng.sample(start.moves(), plies))) for plies in [5, 4] * 15]


RULES = [
    Rule("A finished game is worth its outcome.", cases=[Tree(1), Tree(0), Tree(-1)]),
    Rule("A forced move's result is seen from the mover's side.", cases=[Tree([-1]), Tree([0])]),
    Rule("With no win at once, all moves count alike.", cases=[Tree([0, -1]), Tree([-1, 0, 0])]),
    Rule(
        "A win at once is noticed only sometimes, and may also be picked by luck.",
        cases=[Tree([1]), Tree([1, 0]), Tree([-1, 1]), Tree([1, 1, -1])],
    ),
    Rule("A win that is further off is not noticed.", cases=[Tree([[1], 0]), Tree([0, [[1]]])]),
    Rule("The opponent is as alert.", cases=[Tree([[-1, 0]]), Tree([[1, -1], 0])]),
    Rule("It works on a board, for either player."),
]
SAME = partial(math.isclose, abs_tol=1e-9)
TASKS = [OwnTask("09-mcts", playout_average, boards, same=SAME, rules=RULES, library=[])]

if __name__ == "__main__":
    example = Tree([1, [0, -1], 0])
    print(WORDS, f"For `{example!r}` the answer is {playout_average(example):.6g}.")
