"""Quoridor's squares and walls, without its pawns.

Squares are numbered from a1, row by row, and a set of them is a bit mask. Shifting a mask by one
row or one column moves all its squares at once, so a search spreads a whole step in one line.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from string import ascii_lowercase
from typing import Any, NamedTuple

from course_lib.game import Move

# A search meets the same pawn in the same maze again and again, so recent answers are kept.
# Keeping many more makes Python's garbage collector pause for long enough to upset a clock.
_remember = lru_cache(maxsize=1 << 12)


class Grid:
    """All that depends on the size of the board alone. A square is a mask with one bit."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.name = {
            1 << row * size + col: f"{ascii_lowercase[col]}{row + 1}"
            for row in range(size)
            for col in range(size)
        }
        self.bit = {name: bit for bit, name in self.name.items()}
        first_row, first_column = (1 << size) - 1, sum(1 << row * size for row in range(size))
        everything, last_row = (1 << size * size) - 1, first_row << size * (size - 1)
        self.goals = last_row, first_row
        self.empty = Maze(size, everything ^ last_row, everything ^ first_column << size - 1, 0, 0)
        self.corners = self.empty.north & self.empty.east  # the squares that can name a wall
        self.walls = {
            self.name[bit] + way: (bit, way == "h") for way in "hv" for bit in bits(self.corners)
        }

    def wall_names(self, across: int, upright: int) -> list[Move]:
        names = [self.name[bit] + "h" for bit in bits(across)]
        return names + [self.name[bit] + "v" for bit in bits(upright)]

    def __reduce__(self) -> tuple[Any, ...]:
        return grid_of, (self.size,)


@cache
def grid_of(size: int) -> Grid:
    return Grid(size)


def bits(mask: int) -> Iterator[int]:
    """Each square of a set, from the lowest."""
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest


class Maze(NamedTuple):
    size: int
    north: int
    """The squares from which one can step north."""
    east: int
    across: int
    """The squares that name a horizontal wall."""
    upright: int

    def with_wall(self, corner: int, horizontal: bool) -> "Maze":
        size, north, east, across, upright = self
        if horizontal:
            return Maze(size, north & ~(corner | corner << 1), east, across | corner, upright)
        return Maze(size, north, east & ~(corner | corner << size), across, upright | corner)

    def taken(self) -> tuple[int, int]:
        """Where a horizontal, and where a vertical, wall would overlap or cross one."""
        size, _, _, across, upright = self
        both = across | upright
        return both | across << 1 | across >> 1, both | upright << size | upright >> size

    def closing(self, corners: int) -> tuple[int, int]:
        """Where a horizontal, and where a vertical, wall might shut a pawn in.

        To close a ring, it must meet walls or the edge at two of its ends and its middle.
        """
        size, (across, upright) = self.size, self.taken()
        bare = corners & ~(across | upright)
        west, east, south, north = bare << 1, bare >> 1, bare << size, bare >> size
        return ~(west & east | bare & (west | east)), ~(south & north | bare & (south | north))

    def joined(self, corners: int, joints: str) -> tuple[int, int]:
        """Where a horizontal, and where a vertical, wall would make an I, L or T with another."""

        def spread(walls: int, shift: int) -> int:
            return (walls << shift | walls >> shift) & corners

        size, _, _, across, upright = self
        found = [0, 0]
        for way, (walls, along, aside) in enumerate([(across, 1, size), (upright, size, 1)]):
            ends = spread(walls, along)
            if "I" in joints:
                found[way] |= spread(ends, along)
            if "L" in joints:
                found[1 - way] |= spread(ends, aside)
            if "T" in joints:
                found[1 - way] |= ends | spread(walls, aside)
        return found[0], found[1]

    def steps_from(self, squares: int) -> tuple[int, int, int, int]:
        """Where a step north, south, east and west leads; 0 into a wall or off the board."""
        size, north, east, _, _ = self
        return (
            (squares & north) << size,
            squares >> size & north,
            (squares & east) << 1,
            squares >> 1 & east,
        )

    @_remember
    def flood(self, reached: int, goal: int) -> tuple[int | None, int]:
        """Breadth-first search from a square, until it meets a goal.

        Returns the steps taken, or None if there is no way, and how many squares it reached.
        """
        size, north, east, _, _ = self
        steps = 0
        while not reached & goal:
            wider = reached | (reached & north) << size | reached >> size & north
            wider |= (reached & east) << 1 | reached >> 1 & east
            if wider == reached:
                return None, reached.bit_count()
            reached, steps = wider, steps + 1
        return steps, reached.bit_count()

    def distance(self, square: int, goal: int) -> int | None:
        return self.flood(square, goal)[0]

    @_remember
    def within(self, reached: int, steps: int) -> int:
        """How many squares are at most `steps` steps from a square."""
        size, north, east, _, _ = self
        for _ in range(steps):
            along = (reached & east) << 1 | reached >> 1 & east
            reached |= (reached & north) << size | reached >> size & north | along
        return reached.bit_count()

    def path(self, square: int, goal: int) -> list[int]:
        """One shortest path, from `square` itself to a goal. There must be one."""
        size, north, east, _, _ = self
        within, near = [], goal  # the squares within 0, 1, 2... steps of the goal
        while not near & square:
            within.append(near)
            along = (near & east) << 1 | near >> 1 & east
            near |= (near & north) << size | near >> size & north | along
        path = [square]
        for nearer in reversed(within):
            square = (
                (square & north) << size & nearer
                or square >> size & north & nearer
                or (square & east) << 1 & nearer
                or square >> 1
            )
            path.append(square)
        return path

    @_remember
    def cuts(self, square: int, goal: int) -> tuple[int, int]:
        """Where a horizontal, and where a vertical, wall would cut `path(square, goal)`."""
        path = sum(self.path(square, goal))
        # A shortest path never passes beside itself, unless a wall stands between.
        northward, eastward = path & path >> self.size & self.north, path & path >> 1 & self.east
        return northward | northward >> 1, eastward | eastward >> self.size
