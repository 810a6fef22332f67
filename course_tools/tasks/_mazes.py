"""Quoridor positions, squares and walls, for the tasks of more than one lesson."""

import random
from functools import cache

from course_lib.game import Move
from course_lib.games import Quoridor

WAYS = "steps", "neighbours", "shortest_path", "pawn_moves", "wall_moves"
"""What lesson 12 teaches a learner to ask of a position."""


@cache
def mazes(size: int, count: int, seed: float = 0) -> list[Quoridor]:
    """Unfinished positions with pawns and walls put down at random, those with few walls first."""
    rng = random.Random(size + seed)
    found: list[Quoridor] = []
    squares = [name(column + 1, row + 1) for row in range(size) for column in range(size)]
    while len(found) < count:
        pawns = rng.choice(squares[:-size]), rng.choice(squares[size:])
        if pawns[0] == pawns[1]:
            continue
        position = Quoridor.arrange(size, " ".join(pawns), "", (20, 20), rng.randrange(2))
        for _ in range(rng.randrange(2 * size - 2)):
            position = position.play(rng.choice(position.wall_moves() or position.moves()))
        if position.outcome() is None:
            placed = " ".join(position.pawns), " ".join(position.walls)
            found.append(Quoridor.arrange(size, *placed, (3, 3), position.player))
    return sorted(dict.fromkeys(found), key=lambda position: len(position.walls))


def place(square: Move) -> tuple[int, int]:
    return ord(square[0]) - ord("a") + 1, int(square[1:])


def name(column: int, row: int) -> Move:
    return f"{chr(ord('a') + column - 1)}{row}"
