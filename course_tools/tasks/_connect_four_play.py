"""Trying an evaluation and a bot for Connect Four: on a few positions, and then in a match."""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from course_lib._running.in_progress import GameInProgress
from course_lib.checks.learner import Attempt, Learner, Miss, Unreadable
from course_lib.checks.values import WrongKind, picture_of, read_move, read_number
from course_lib.game import Move, Turn
from course_lib.search import WIN, lookahead
from course_lib.watch import TooManyCalls
from course_tools.tasks._connect_four import LINES, Connect4, after, sample_games

BUDGET = 600  # positions for one move of an entry
PUZZLES = {
    "2543442217": "3",
    "76617477462": "3",
    "31346121154334": "5",
    "2472171572643": "5",
    "5254521466234574": "3",
    "33654461267": "2",
}
"""Some moves, and the only reply that wins in three plies. Two-ply searches tend to miss it."""
_LEADS = {"314751": 1, "31475": -1, "1374157": 1, "137415": -1}
"""X, and then O, has three with both ends open. The sign is for the side to move."""
_CROSSINGS = [sum(cell in line for line in LINES) for cell in range(42)]

_Bot = Callable[[Connect4, Turn], Move]


def _two_plies(evaluate: Callable[[Any], float]) -> _Bot:
    def choose(position: Connect4, turn: Turn) -> Move:
        moves = turn.rng.sample(position.moves(), len(position.moves()))
        return min(moves, key=lambda move: lookahead(position.play(move), 1, evaluate).value)

    return choose


def _central(position: Connect4) -> float:
    """Each piece is worth the number of lines through its cell."""
    worth = {"XO"[position.player]: 1, "OX"[position.player]: -1, ".": 0}
    return sum(worth[c] * n for c, n in zip("".join(position.grid()), _CROSSINGS, strict=True))


def _contest(bot: _Bot, rival: _Bot, games: int, needed: int, why: Callable[[], str]) -> str:
    """Pairs of games with the sides swapped, each from two random moves."""
    points, lost = 0.0, []
    for number in range(games):
        game, side = GameInProgress(Connect4()), number % 2
        for move in random.Random(number // 2).choices("1234567", k=2):
            game.play(move)
        rngs = [random.Random(f"{number} {player}") for player in (0, 1)]
        while not game.result:
            mover = bot if game.player == side else rival
            game.play(mover(game.position, game.turn(rngs[game.player])))
        points += {side: 1, None: 0.5}.get(game.result.winner, 0)
        lost += [("".join(game.moves), side)] * (game.result.winner == 1 - side)
    summary = f"It scored {points:g} in {games} games, and needs {needed}."
    if points >= needed:
        return summary
    for moves, side in sorted(lost, key=lambda game: len(game[0]))[:1]:
        story = f"{summary} Its quickest loss, as {'XO'[side]}, was `{' '.join(moves)}`."
        raise Miss(story, picture_of(after(moves)), ask=why())
    raise Miss(summary, ask=why())


def _value(learner: Learner, call: Attempt, read: Callable[..., Any]) -> Any:
    if call.error is not None:
        note = "The check has a class of its own, with only the four members and `grid()`."
        raise Unreadable("", call=call, ask=note * ("'Connect4' object" in str(call.error)))
    return learner.reading(read, call.value, *call.args)


def _read_score(value: Any, *_: Any) -> float:
    if not abs(read_number(value)) < WIN:
        raise WrongKind(f"a number between -{WIN:,} and {WIN:,}, which a search keeps for a win")
    return float(value)


def _score(learner: Learner, position: Connect4) -> float:
    learner.afresh()
    call = learner(position, max_calls=20)
    if isinstance(call.error, TooManyCalls) or call.visited > 1:
        what = "An evaluation is a glance: use `grid()` and `player`, and don't search."
        raise learner.miss(what, status="wasteful", label="searches")
    return float(_value(learner, call, _read_score))


def scores(learner: Learner) -> None:
    for moves in "", *_LEADS, *(game[:-1] for game in sample_games()[::6]):
        _score(learner, after(moves))


def tells_positions_apart(games: list[str], learner: Learner) -> None:
    later = [after(game[:ply]) for game in games for ply in range(10, len(game))]
    if len(said := {_score(learner, position) for position in later}) == 1:
        raise Miss(f"It says {said.pop():g} all through {len(games)} games.")


def _leads(learner: Learner, broken: Callable[..., bool], **more: Any) -> None:
    said = [_score(learner, after(moves)) for moves in _LEADS]
    if broken(*said):
        what = (
            "X is about to win here. Yours says {:g} with X to move, and {:g} a move earlier, with "
            "O to move. With the same three for O, it says {:g} for O and {:g} for X."
        )
        raise Miss(what.format(*said), picture_of(after("314751")), **more)


def changes_sides(learner: Learner) -> None:
    _leads(learner, lambda a, b, c, d: a * b > 0 and c * d > 0 and a * c < 0)


def weighs_both(learner: Learner) -> None:
    _leads(learner, lambda *said: min(said) > 0 or max(said) < 0)


def knows_who_leads(learner: Learner) -> None:
    ask = "It has every sign the wrong way round. Which mark is player 0's, and who is to move?"
    _leads(
        learner, lambda a, b, c, d: max(a, c) < 0 < min(b, d), ask=ask, label="evaluation negated"
    )
    ask = "The three lie along the bottom row. Does your number see lines there, for both sides?"
    _leads(learner, lambda a, b, c, d: min(a, c) < 0 or max(b, d) > 0, ask=ask)


def helps_a_search(learner: Learner) -> str:
    def why() -> str:
        early = [
            _score(learner, after(game[:4] + move))
            for game in ("4453", "1726")
            for move in "1234567"
        ]
        if len({*early[:7]}) == len({*early[7:]}) == 1:
            return "Early in a game, it gives all seven moves the same number. Can it see pairs?"
        if any(_score(learner, after(moves)) * sign <= 0 for moves, sign in _LEADS.items()):
            return "It gives 0 where one side has three along the bottom. Does it weigh both sides?"
        return "Does it count lines in all four directions, only if open, and threes above pairs?"

    return _contest(_two_plies(partial(_score, learner)), _two_plies(lambda p: 0), 30, 25, why)


def _move(learner: Learner, position: Connect4, turn: Turn) -> Move:
    learner.afresh()
    call = learner(position, turn, max_calls=20 * BUDGET)
    if isinstance(call.error, TooManyCalls) or call.visited > BUDGET:
        what = f"It looked at {f'{call.visited:,}' if call.visited else 'far too many'} positions."
        ask = "Seven moves a ply multiply fast. Playouts count, and so does each return visit."
        if BUDGET < call.visited <= 1.1 * BUDGET:
            ask = "A search may overshoot its own limit a little. Have you left a margin?"
        raise learner.miss(
            f"{what} It may use {BUDGET}.", ask=ask, label="over budget", status="wasteful"
        )
    return str(_value(learner, call, read_move))


def _turn(moves: str) -> Turn:
    history = tuple(after(moves[:ply]) for ply in range(len(moves)))
    return Turn(random.Random(moves), history=history)


def _reply(learner: Learner, moves: str) -> Move:
    return _move(learner, after(moves), _turn(moves))


def keeps_to_the_budget(learner: Learner) -> None:
    for moves in "44", "4453", "172":
        with suppress(Unreadable):  # that is for the next rule
            _reply(learner, moves)


def moves_legally(learner: Learner) -> None:
    for moves in "", "444444", "111111777777", "31475", sample_games()[-1][:-1]:
        _reply(learner, moves)


def avoids_full_columns(games: list[str], learner: Learner) -> None:
    """Late in the longest game that fills each column. A budget could be missed by luck."""
    lines = (game[:-1] for game in games)
    longest = {column: line for line in lines for column in line if line.count(column) == 6}
    for moves in dict.fromkeys(longest.values()):
        learner.afresh()
        learner.ask(after(moves), _turn(moves), read=read_move)


def takes_its_chance_from_the_turn(learner: Learner) -> None:
    before = random.getstate()
    _reply(learner, "44")
    if random.getstate() != before:
        raise learner.miss("It draws from the generator that all code shares, in `random`.")


def _why_weak(learner: Learner, otherwise: str) -> str:
    for moves, right, deed in [
        ("525251", "5", "take a win in one as X"),
        ("1626267", "6", "take a win in one as O"),
        ("62626", "6", "block three in a column"),
    ]:
        if _reply(learner, moves) != right:
            return (
                f"After `{' '.join(moves)}` it doesn't even {deed}. Does it look ahead? Is a win "
                "worth more than any evaluation, and does each value change sides on its way up?"
            )
    _reply(learner, "44")
    return f"For an opening move it looks at {learner.last.visited} positions. {otherwise}"


def solves_puzzles(learner: Learner) -> None:
    # Twenty games can't tell a deep search from a lucky shallow one, and these positions can.
    for moves, winning in PUZZLES.items():
        if (move := _reply(learner, moves)) != winning:
            mover = "XO"[len(moves) % 2]
            miss = learner.miss(f"{mover} forces a win by column {winning}. Yours plays {move}.")
            miss.ask = _why_weak(
                learner, "Does it see every line of three plies, and score the third?"
            )
            raise miss


def wins_the_match(learner: Learner) -> str:
    ask = "Has it an evaluation, for when no win is in sight? Is that for the side to move?"
    return _contest(
        partial(_move, learner), _two_plies(_central), 20, 12, partial(_why_weak, learner, ask)
    )
