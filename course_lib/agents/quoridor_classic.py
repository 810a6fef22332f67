"""The bot of infiniteLoop: alpha-beta on steps and walls, over a few likely walls (lesson 13)."""

from math import inf
from typing import Annotated

from course_lib.agents.clock import Seconds, seconds_for_move
from course_lib.agents.quoridor_simple import walk
from course_lib.game import Move, Turn
from course_lib.games import Quoridor
from course_lib.search import deepen

_Weight = Annotated[float, -1000, 1000]
_Depth = Annotated[int, 1, 20]
_Count = Annotated[int, 0, 1000]


def candidate_moves(
    position: Quoridor, l_until: int = 7, t_until: int = 4, narrow: bool = False
) -> list[Move]:
    """All pawn moves, then the legal walls that touch a pawn's square or join a placed wall.

    Walls may join in line; in an L while fewer than `l_until` are placed; in a T while fewer than
    `t_until` are. With `narrow`, only the walls around the opponent are tried.
    """
    if narrow:
        return position.pawn_moves() + position.walls_near([1 - position.player])
    placed = len(position.walls)
    joints = "I" + ("L" if placed < l_until else "") + ("T" if placed < t_until else "")
    return position.pawn_moves() + position.walls_near([0, 1], joints)


def quoridor_classic(
    position: Quoridor,
    turn: Turn,
    *,
    step_weight: _Weight = 1.0,
    wall_weight: _Weight = 1.1,
    depth: Annotated[int, 0, 20] = 0,
    first_depth: _Depth = 4,
    second_depth: _Depth = 5,
    l_until: _Count = 7,
    t_until: _Count = 4,
    narrow_below: Annotated[float, 0, 10**6] = 30,
    shallow_below: Annotated[float, 0, 10**6] = 15,
    shallow_by: _Count = 2,
    walk_below: Annotated[float, 0, 10**6] = 2,
    rush: bool = False,
    reed: bool = False,
    max_seconds: Seconds = None,
) -> Move:
    """The best candidate at a fixed depth. A `depth` above 0 stands for both players' depths.

    As the clock runs down it tries fewer walls, then searches less deep, and at last just walks.
    """
    clock = inf if turn.seconds_left is None or turn.seconds_per_move else turn.seconds_left
    if clock < walk_below:
        return walk(position, turn)
    opening = _opening_move(position, rush, reed)
    if opening:
        return opening
    depth = depth or (first_depth, second_depth)[position.player]

    def evaluate(leaf: Quoridor) -> float:
        me, steps, left = leaf.player, leaf.steps, leaf.walls_left
        lead, spare = steps[1 - me] - steps[me], left[me] - left[1 - me]
        return step_weight * lead + wall_weight * spare

    # Deepening finds the same value as one search to the full depth, and can be cut short.
    found = deepen(
        position,
        depth=depth - shallow_by if clock < shallow_below else depth,
        seconds=seconds_for_move(turn, max_seconds),
        stop=turn.stop,
        moves=lambda below: candidate_moves(below, l_until, t_until, clock < narrow_below),
        evaluate=evaluate,
    )
    return found.move or walk(position, turn)


def _opening_move(position: Quoridor, rush: bool, reed: bool) -> Move | None:
    """The wall that RUSH or REED places here, if any. Both are for the 9x9 board."""
    if position.size != 9:
        return None
    me, walls, wall = position.player, position.walls, None
    if rush and me == 0 and position.pawns == ("e4", "e6") and not walls:
        wall = "d5v"
    elif reed and position.pawns[me] == ("e1", "e9")[me] and len(walls) < 4:
        first, second = [("c6h", "f6h"), ("c3h", "f3h")][me]
        wall = second if first in walls else first
    return wall if wall and wall in position.wall_moves() else None
