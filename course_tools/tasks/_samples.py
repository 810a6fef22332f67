"""Seeded m,n,k positions for probing an answer."""

from collections.abc import Iterable
from random import Random

from course_lib.games import MNK

Shapes = Iterable[tuple[int, int, int]]


def along_random_games(shapes: Shapes, games: int, rng: Random | None = None) -> list[MNK]:
    """Every position of some random games on each board: small boards, then few marks, first."""
    rng = rng or Random(0)
    found = {}
    for shape in shapes:
        for _ in range(games):
            position = MNK.start(*shape)
            found[position] = marks = 0
            while position.outcome() is None:
                position = position.play(rng.choice(position.moves()))
                found[position] = marks = marks + 1
    return sorted(found, key=lambda position: (position.rows * position.cols, found[position]))


def near_the_end(shapes: Shapes, games: int, empty: int, rng: Random | None = None) -> list[MNK]:
    """Those with at most `empty` free cells, the smallest game trees first."""
    positions = [p for p in along_random_games(shapes, games, rng) if str(p).count(".") <= empty]
    return sorted(positions, key=lambda position: len(position.moves()))


def image_of(rows: Iterable[str], number: int) -> tuple[str, ...]:
    """Swaps rows with columns if `number` has a 4, flips with a 2, and mirrors with a 1."""
    image = tuple(map("".join, zip(*rows, strict=True))) if number & 4 else tuple(rows)
    image = image[::-1] if number & 2 else image
    return tuple(row[::-1] for row in image) if number & 1 else image
