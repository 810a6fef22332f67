"""Bots that search, and so can play any game."""

from collections.abc import Callable, Iterable
from math import inf
from numbers import Integral, Real
from typing import Annotated, Any

from course_lib.agents.clock import Seconds, seconds_for_move
from course_lib.game import WIN, Agent, Move, Position, Turn, child_of, evaluate, ordered_moves
from course_lib.games import Quixo
from course_lib.search import BUDGET, Solver, deepen_with_dice, lookahead, solve_quixo
from course_lib.search.deepening import MAX_DEPTH, deepen

_GAMES_OWN = evaluate


def perfect(position: Position, turn: Turn, *, budget: Annotated[int, 1, 10**9] = BUDGET) -> Move:
    """Any best move: the fastest win, else a draw, else the slowest loss."""
    solver: Any = solve_quixo(position.rows) if isinstance(position, Quixo) else Solver(budget)
    value = solver.value(position)
    moves = list(position.moves())
    turn.rng.shuffle(moves)
    # Round brackets work each move out only when it is asked for. For a draw, one is enough.
    best = (move for move in moves if -solver.value(child_of(position, move)) == value)
    if value == 0:
        return next(best)
    soonest_or_latest = min if value > 0 else max
    return soonest_or_latest(best, key=lambda move: solver.length(child_of(position, move)))


def prepare_perfect(start: Position) -> None:
    """Build Quixo's table before any clock runs, or refuse a board that is too big."""
    if isinstance(start, Quixo):
        solve_quixo(start.rows)


def alphabeta_bot(
    position: Position,
    turn: Turn,
    *,
    depth: Annotated[int, 0, 100] = 0,
    max_seconds: Seconds = None,
) -> Move:
    """The best move as seen some plies ahead, by the position's own evaluation.

    With a clock it deepens while there is time, up to `depth` if that is above 0.
    With none it looks `depth` plies ahead, or three.
    """
    if turn.seconds_left is None:
        move = lookahead(position, depth or 3).move
    else:
        choices = _without_circling(position, turn, list(ordered_moves(position)))
        move = deepen(
            position,
            seconds=seconds_for_move(turn, max_seconds),
            depth=depth or MAX_DEPTH,
            stop=turn.stop,
            moves=lambda below: choices if below is position else ordered_moves(below),
        ).move
    assert move is not None, "a bot is asked only while the game goes on"
    return move


def expectiminimax_bot(
    position: Position,
    turn: Turn,
    *,
    depth: Annotated[int, 0, 100] = 0,
    max_seconds: Seconds = None,
) -> Move:
    """The move with the best average some decisions ahead, by the position's own evaluation.

    With a clock it deepens while there is time, up to `depth` if that is above 0.
    With none it looks `depth` decisions ahead, or three. Rolls don't count.
    """
    seconds = seconds_for_move(turn, max_seconds)
    depth = depth or (3 if seconds == inf else MAX_DEPTH)
    if len(position.moves()) == 1:
        return position.moves()[0]
    move = deepen_with_dice(position, depth=depth, seconds=seconds, stop=turn.stop).move
    assert move is not None, "a bot is asked only while the game goes on, and never at a roll"
    return move


def alphabeta_with(
    evaluate: Callable[[Any], float] = evaluate,
    *,
    moves: Callable[[Any], Iterable[Move]] = ordered_moves,
    depth: int | None = None,
    positions: int | None = None,
    max_seconds: Seconds = None,
) -> Agent:
    """Make a bot that plays by `deepen`, with your evaluation, your order of moves, or both.

    evaluate   from a position to a guess at its value, for the side to move
    moves      from a position to the moves worth trying, the most promising first

    It stops at `depth` plies, at about `positions`, or when the move has had its share of the
    clock, whichever comes first. With none of those it looks three plies ahead.
    """
    for name, function in ("evaluate", evaluate), ("moves", moves):
        if not callable(function):
            raise TypeError(f"{name} must be a function of a position, not {function!r:.60}.")
    for name, limit in ("depth", depth), ("positions", positions):
        if limit is not None and not (isinstance(limit, Integral) and limit >= 1):
            raise ValueError(f"{name} must be a whole number from 1 up, not {limit!r}.")
    if max_seconds is not None and not (isinstance(max_seconds, Real) and max_seconds >= 0):
        raise ValueError(f"max_seconds must be a number from 0 up, not {max_seconds!r}.")

    def bot(position: Position, turn: Turn) -> Move:
        choices = _without_circling(position, turn, _legal(moves, position))
        seconds = seconds_for_move(turn, max_seconds)
        move = deepen(
            position,
            depth=depth or (3 if seconds == inf and not positions else MAX_DEPTH),
            positions=positions or inf,
            seconds=seconds,
            stop=turn.stop,
            moves=lambda below: choices if below is position else _some(moves, below),
            evaluate=lambda leaf: _guess(evaluate, leaf),
        ).move
        assert move is not None, "a bot is asked only while the game goes on"
        return move

    # A match names a bot after its `func`, and a record notes when that function's code changes.
    vars(bot)["func"] = moves if evaluate is _GAMES_OWN else evaluate
    vars(bot)["no_dice"] = True  # so that a match refuses it, where it would only forfeit
    return bot


def _guess(evaluate: Callable[[Any], Any], position: Position) -> float:
    """The evaluation, unless the search would take it for the end of the game."""
    value: float = evaluate(position)
    if isinstance(value, int | float | Real) and -WIN < value < WIN:
        return value
    raise ValueError(
        f"evaluate gave {value!r:.60} in this position:\n{position}\nIt must return a number "
        f"between {-WIN:,} and {WIN:,}. The search scores finished games by itself."
    )


def _some(moves: Callable[[Any], Any], position: Position) -> list[Move]:
    """The moves to try. With none, the search would take the position for a lost one."""
    given = moves(position)
    if given is not None and (listed := list(given)):
        return listed
    raise ValueError(f"moves must return at least one move, and gave none here:\n{position}")


def _legal(moves: Callable[[Any], Any], position: Position) -> list[Move]:
    """The same, and all legal. That takes too long to ask at every node."""
    listed, legal = _some(moves, position), position.moves()
    if wrong := [move for move in listed if move not in legal]:
        raise ValueError(f"moves gave {wrong[0]!r:.60}, which is not legal here:\n{position}")
    return listed


def _without_circling(position: Position, turn: Turn, moves: list[Move]) -> list[Move]:
    """The moves; but on a third visit to a position, only those that lead somewhere new."""
    if turn.history.count(position) < 2:
        return moves
    seen = set(turn.history)
    return [move for move in moves if child_of(position, move) not in seen] or moves
