"""A stronger Quixo bot: iterative deepening, and an evaluation that sees lines (lesson 10)."""

from math import inf
from typing import Annotated

from course_lib.agents.clock import MAX_SECONDS, Seconds, seconds_for_move
from course_lib.game import Move, Turn
from course_lib.games import Quixo
from course_lib.search import WIN, deepen


def quixo_strong(
    position: Quixo,
    turn: Turn,
    *,
    positions: Annotated[int, 1, 10**7] = 30_000,
    max_seconds: Seconds = None,
) -> Move:
    """The best move of the deepest search that fits in `positions`, or in a share of the clock."""
    seconds = seconds_for_move(turn, (MAX_SECONDS if max_seconds is None else max_seconds) / 2)
    if turn.seconds_per_move is not None:  # a move takes two searches only if it may circle
        may_circle = not set(turn.history).isdisjoint(map(position.play, position.moves()))
        seconds = seconds_for_move(turn, max_seconds) / (2 if may_circle else 1)

    def best_of(choices: list[Move]) -> tuple[float, Move]:
        found = deepen(
            position,
            positions=positions if turn.seconds_left is None else inf,
            seconds=seconds,
            stop=turn.stop,
            moves=lambda below: choices if below is position else below.ordered_moves(),
            evaluate=Quixo.evaluate_lines,
        )
        assert found.move is not None, "a bot is asked only while the game goes on"
        return found.value, found.move

    moves = position.moves()
    turn.rng.shuffle(moves)  # so that equal moves take turns
    value, move = best_of(moves)
    # A lead that goes round in circles is only a draw. Look for a new way that keeps us ahead.
    if 0 < value < WIN and position.play(move) in turn.history:
        fresh = [other for other in moves if position.play(other) not in turn.history]
        if fresh:
            fresh_value, fresh_move = best_of(fresh)
            if fresh_value > 0:
                return fresh_move
    return move
