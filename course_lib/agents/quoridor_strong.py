"""A stronger Quoridor bot: iterative deepening, and an evaluation that sees races (lesson 14)."""

from math import inf, sqrt
from typing import Annotated

from course_lib.agents.clock import Seconds, seconds_for_move
from course_lib.agents.quoridor_simple import walk
from course_lib.game import Move, Turn
from course_lib.games import Quoridor
from course_lib.search.deepening import Deepest, deepen

POSITIONS = 8_000
_RACE = 6  # in steps, the worth of a lead that no wall can take away


def quoridor_strong(
    position: Quoridor,
    turn: Turn,
    *,
    positions: Annotated[int, 1, 10**7] = POSITIONS,
    max_seconds: Seconds = None,
) -> Move:
    """The best move of the deepest search that fits in `positions`, or in a share of the clock."""
    if seconds_for_move(turn) == 0 or _decided(position):
        return walk(position, turn)
    return think(position, turn, positions, max_seconds).move or walk(position, turn)


def think(
    position: Quoridor, turn: Turn, positions: int = POSITIONS, max_seconds: Seconds = None
) -> Deepest:
    """The bot's search, with the value and the depth that it reached."""
    choices = _choices(position, turn)
    replied_to = {position.play(move) for move in choices}

    def moves(below: Quoridor) -> list[Move]:
        """A wide choice for our move and for the reply, and a narrow one after that."""
        if below is position:
            return choices
        return _likely_moves(below) if below in replied_to else _direct_moves(below)

    return deepen(
        position,
        positions=positions if turn.seconds_left is None else inf,
        seconds=seconds_for_move(turn, max_seconds),
        stop=turn.stop,
        moves=moves,
        evaluate=_evaluate,
        history=True,
        favourites=5,
        swing=1.8,
    )


def _choices(position: Quoridor, turn: Turn) -> list[Move]:
    """The likely moves, without the steps that would only put the race off."""
    me, left, steps = position.player, position.walls_left, position.pawn_moves()
    walls = [move for move in _likely_moves(position) if move not in steps]
    if _been_here(position, turn):  # going round in circles neither wins a game nor ends one
        steps = [walk(position, turn)]
    elif left[me] < left[1 - me]:  # hiding from walls that may never come gives the race away
        to_go = {step: position.play(step).steps[me] for step in steps}
        steps = [step for step in steps if to_go[step] == min(to_go.values())]
    return steps + walls


def _direct_moves(position: Quoridor) -> list[Move]:
    """The only moves that can gain steps at once."""
    return position.pawn_moves() + position.walls_across(1 - position.player)


def _likely_moves(position: Quoridor) -> list[Move]:
    """Those, then the walls that may prepare a trap or prevent one. None comes twice."""
    return list(dict.fromkeys(_direct_moves(position) + position.walls_near([0, 1], "IL")))


def _evaluate(position: Quoridor) -> float:
    """The lead in steps and in walls. The fewer walls the one behind has, the safer a lead is."""
    me, steps, left = position.player, position.steps, position.walls_left
    lead = steps[1 - me] - steps[me] + 0.5  # the side to move wins a level race
    chasing = left[1 - me if lead > 0 else me]
    value = lead * (1 + 3 / (1 + chasing))
    if not chasing:
        race = _RACE if abs(lead) > 1 else _RACE / 4  # a jump could still turn a close one
        value += race if lead > 0 else -race
    return value + _worth(position, left[me], 1 - me) - _worth(position, left[1 - me], me)


def _worth(position: Quoridor, walls: int, target: int) -> float:
    """Walls in hand, in steps. The last few are worth the most.

    They are worth more against a pawn that has far to go, and room to be sent a long way round.
    One that is nearly home, or in a corridor with no other way out, has little to fear.
    """
    room = position.room(target) / position.size + position.room(target, 2) / 3
    exposure = position.steps[target] + room
    return 1.9 * walls + 0.3 * exposure * sqrt(walls)


def _decided(position: Quoridor) -> bool:
    """Whether one side has only to walk: it is well ahead, and the other has no walls."""
    me, steps, left = position.player, position.steps, position.walls_left
    lead = steps[1 - me] - steps[me]
    return (lead >= 2 and not left[1 - me]) or (lead <= -3 and not left[me])


def _been_here(position: Quoridor, turn: Turn) -> bool:
    """Whether our pawn has already moved from this square since the last wall was placed."""
    me = position.player
    return any(
        isinstance(earlier, Quoridor)
        and earlier.walls_left == position.walls_left
        and earlier.pawns[me] == position.pawns[me]
        for earlier in turn.history[-2::-2]  # every second one, so those with us to move
    )
