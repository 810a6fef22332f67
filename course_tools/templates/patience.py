"""A private task for lesson 03. Change SHRINK and SEED, and run this file for the task's words."""

import math
import random
from functools import partial

from course_lib.checks import OwnTask, Rule
from course_lib.game import Position
from course_lib.games import MNK, Tree

SHRINK = 0.9  # between 0 and 1
SEED = "change this"

WORDS = f"""A win tomorrow is worth less than a win today. Write `patient_value(position)`: the
value for the side to move under best play, if a result that is `n` plies away counts
`{SHRINK} ** n` times as much, for both players. A finished game is worth its `outcome()`. Use
only `player`, `moves()`, `play(move)` and `outcome()`."""


def patient_value(position: Position) -> float:
    if (outcome := position.outcome()) is not None:
        return outcome
    return SHRINK * max(-patient_value(position.play(move)) for move in position.moves())


def boards() -> list[MNK]:
    rng, start = random.Random(SEED), MNK.start(3, 3, 3)
    return [start.after(" ".join(rng.sample(start.moves(), plies))) for plies in [5, 4] * 15]


RULES = [
    Rule("A finished game is worth its outcome.", cases=[Tree(1), Tree(0), Tree(-1)]),
    Rule(
        "A result one ply away is the mover's, and shrinks once.",
        cases=[Tree([1]), Tree([-1]), Tree([0])],
    ),
    Rule("Of several moves, the best counts.", cases=[Tree([0, 1]), Tree([0, -1]), Tree([-1, -1])]),
    Rule("The opponent takes their best reply.", cases=[Tree([[0, 1]]), Tree([[1, 0]])]),
    Rule("It shrinks again at every ply.", cases=[Tree([[-1]]), Tree([[[1]]])]),
    Rule(
        "The winner hurries, and the loser holds out.",
        cases=[Tree([[[1]], 1]), Tree([1, [[1]]]), Tree([-1, [[-1]]]), Tree([[[-1]], -1])],
    ),
    Rule("It works on a board, for either player."),
]
SAME = partial(math.isclose, abs_tol=1e-9)
TASKS = [OwnTask("03-minimax", patient_value, boards, same=SAME, rules=RULES, library=[])]

if __name__ == "__main__":
    example = Tree([[1, -1], [[1]]])
    print(WORDS, f"For `{example!r}` the answer is {patient_value(example):.6g}.")
