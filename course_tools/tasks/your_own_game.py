"""Lesson 17: Connect Four, its evaluation, a tournament entry, and games that test the rules."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from random import Random

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.tasks import Rule, Task
from course_lib.checks.values import brief, picture_of, read_truth
from course_lib.game import IllegalMove
from course_tools.tasks import _connect_four_play as play
from course_tools.tasks import _connect_four_walk as walk
from course_tools.tasks._connect_four import (
    LINES,
    STEPS,
    Connect4,
    after,
    fours,
    random_games,
    sample_games,
)
from course_tools.tasks.unseen import ANY_CASE, Draw

_WAYS = {
    "across": "across",
    "down": "down a column",
    "falling": "on a diagonal that falls to the right",
    "rising": "on a diagonal that rises to the right",
}


def _has_four(rows: list[str], mark: str) -> bool:
    cells = "".join(rows)
    return any(cells[a] == cells[b] == cells[c] == cells[d] == mark for a, b, c, d in LINES)


def _alone(shapes: Iterable[Iterable[int]], marks: str = "X") -> list[tuple[list[str], str]]:
    """Boards with the first of `marks` on the cells of a shape. The last is the one asked about."""
    boards = ("".join(marks[0] if i in shape else "." for i in range(42)) for shape in shapes)
    return [(Connect4(cells).grid(), marks[-1]) for cells in boards]


def _spelt(*patterns: str) -> list[tuple[list[str], str]]:
    """Boards with a pattern such as "XX.XX" laid in each direction."""
    cases = []
    for pattern, (down, right) in product(patterns, STEPS.values()):
        cells = {(35 if down < 0 else 0) + i * (7 * down + right): m for i, m in enumerate(pattern)}
        cases.append((Connect4("".join(cells.get(i, ".") for i in range(42))).grid(), "X"))
    return cases


def _inner(way: str) -> list[tuple[int, ...]]:
    inside = {7 * row + col for row in range(1, 5) for col in range(1, 6)}
    return [line for line in LINES if LINES[line] == way and inside.issuperset(line)]


def _wrapped() -> list[tuple[int, ...]]:
    """Lines that leave an edge, and come back opposite, on the next row or in the next column."""
    shapes = []
    for first, (down, right) in product(range(42), STEPS.values()):
        row, col = divmod(first, 7)
        shapes.append([(row + i * down) % 6 * 7 + (col + i * right) % 7 for i in range(4)])
        shapes.append([(first + i * (7 * down + right)) % 42 for i in range(4)])
    for step in 1, 5, 7:  # down and along the diagonals, with the cells numbered by columns
        runs = (range(first, first + 4 * step, step) for first in range(42 - 3 * step))
        for run, top in product(runs, (0, 5)):
            shapes.append([abs(top - n % 6) * 7 + n // 6 for n in run])
    return sorted({tuple(sorted(s)) for s in shapes} - {tuple(sorted(line)) for line in LINES})


def _endings() -> list[tuple[list[str], str]]:
    return [(after(game).grid(), mark) for game in sample_games()[::6] for mark in "XO"]


_CORNERED = [line for line in LINES if {0, 6, 35, 41} & {*line}]
_HAS_FOUR = Task(
    "has_four",
    "Four in a line",
    _has_four,
    rules=[
        Rule("It gives `True` or `False`, with no error at the edges.", holds=lambda *_: True,
             cases=_alone([(), *(line[n : n + 3] for line in _CORNERED for n in (0, 1))])),
        Rule("Empty cells make no line.", cases=_alone([()]),
             ask="Do you compare them with `mark`?"),
        Rule("Three in a line are not enough.", cases=_spelt(".XXX")),
        *(Rule(f"Four {words} count.", cases=_alone(_inner(way)),
               ask="Do you try this direction, from every cell where such a line can start?")
          for way, words in _WAYS.items()),
        Rule("A line may touch any edge or corner.", cases=lambda: _alone(LINES),
             ask="There are 6 rows and 7 columns. Where do your ranges start and stop?"),
        Rule("It looks for `mark`, and not for the other side's.",
             cases=[c for marks in ("O", "OX", "XO") for c in _alone([*LINES][::9], marks)]),
        Rule("The four are next to each other.",
             cases=_spelt("XX.XX", "XXOXX", "X.XXX", "XXXO", "XOXX"),
             ask="What happens to your count at a gap, or at the other side's piece?"),
        Rule("Five or more in a line hold four in a line.",
             cases=_spelt("XXXXX", ".XXXXX", "XXXXXX")),
        Rule("A line stops at the edge of the board.", cases=lambda: _alone(_wrapped()),
             ask="What is `rows[-1]` to Python? Does each row, column and diagonal start afresh? "
             "If you join the cells into one string or number, what follows the last of a column?"),
        Rule("Other pieces on the board don't hide a line, or make one.",
             cases=lambda: _spelt("X.XXXX", "OXXXXO") + _endings(),
             ask="Does your search go on after a start that comes to nothing?"),
    ],
    read=read_truth,
    miss=lambda said, truth, rows, mark: (
        f"{mark} {'has' if truth else 'does not have'} four in a line. Yours says {said}."
    ),
    show=lambda rows, mark: picture_of(Connect4("".join(rows), _won=True)),
    noun="boards",
)  # fmt: skip

_CONNECT_FOUR = Task(
    "ConnectFour",
    "The rules of Connect Four",
    takes="",
    rules=[
        Rule("A new game has an empty board, player 0 to move, and no outcome yet.",
             test=walk.says("player grid() outcome()", Connect4().__eq__)),
        Rule("It has some moves.", test=walk.says("moves()", Connect4().__eq__, lambda m, _: m),
             ask="Which test leaves them out? If it uses `outcome()`, has that its brackets?"),
        Rule('They are the strings `"1"` to `"7"`.', test=walk.says("moves()", Connect4().__eq__)),
        Rule("`play` takes a legal move, returns a new position, and leaves the old one alone.",
             test=walk.says("play"), ask="Do you build new rows, and return a new `ConnectFour`?"),
        Rule("Every move hands over the turn.", test=walk.says("player")),
        Rule("The mover's piece falls to the lowest free cell of its column.",
             test=walk.says("grid()"),
             ask='Does the top row come first? Is `"1"` the leftmost column, and player 0 X?'),
        Rule("The game goes on until there are four in a line, or the whole board is full.",
             test=walk.says("outcome()", walk.going),
             ask="Can a line be too short, or run off an edge? When is a board full?"),
        Rule("The moves are the columns that have room.", test=walk.says("moves()", walk.going),
             ask="Which one cell tells you whether a column has room?"),
        Rule("Four in a line end the game.", test=walk.sees_a_win,
             ask="Does `outcome` look for a line? Whose mark, when the winner has just moved?"),
        *(Rule(f"That holds for either side, for any four {words}.",
               test=walk.says("outcome()", partial(walk.won, way=way), walk.is_over),
               ask="Do you look for this mark, in this direction, and right up to the edges?")
          for way, words in _WAYS.items()),
        Rule("The outcome is then -1, whoever has won.", test=walk.says("outcome()", walk.won),
             ask="`outcome()` speaks for the side to move. Did that side make the line?",
             label="outcome from the wrong side"),
        Rule("A full board with no line is a draw.",
             test=walk.says("outcome()", lambda p: p.outcome() == 0)),
        Rule("The very last piece can win.",
             test=walk.says("outcome()", lambda p: "." not in p.grid()[0]),
             ask="Which do you ask first: won, or full?"),
        Rule("Five in a line win too.", test=walk.says("outcome()")),
        Rule("A finished game has no moves.", test=walk.says("moves()")),
        Rule("It passes `check_game`: it refuses illegal moves, and can be a key in a dict.",
             test=walk.is_sound),
        Rule("A string with no column in it, or with two, is an illegal move too.",
             test=walk.refuses_substrings,
             ask="Between strings, `in` finds any piece of one. Do you look in the list of moves?"),
        Rule("It has as many ways to play on as OpenSpiel's Connect Four.", test=walk.counts_agree),
    ],
    library=["IllegalMove"],
)  # fmt: skip

_SCORE = Task(
    "connect_four_score",
    "Who is ahead?",
    takes="position",
    rules=[
        Rule("It gives a number within a million of 0, from `grid()` and `player` alone.",
             test=play.scores),
        Rule("It takes no fixed side: the side to move may be O.", test=play.changes_sides,
             ask="Where do you use `position.player`, which is 0 or 1?",
             label="evaluation from a fixed side"),
        Rule("It is not always above 0, or always below.", test=play.weighs_both,
             ask="Do the mover's chances count for it, and the other side's count against it?"),
        Rule("It does not favour a side that is about to lose.", test=play.knows_who_leads),
        Rule("With it, a two-ply search scores 25 of 30 against the same search with none.",
             test=play.helps_a_search),
    ],
    library=["IllegalMove"],
)  # fmt: skip

_CHOOSE = Task(
    "choose",
    "A tournament entry",
    takes="position turn",
    rules=[
        Rule(f"It looks at {play.BUDGET} positions at most for an opening move.",
             test=play.keeps_to_the_budget),
        Rule("It finds a legal move within the budget, even with full columns or a lost game.",
             test=play.moves_legally),
        Rule("It takes any chance from `turn.rng`.", test=play.takes_its_chance_from_the_turn,
             label="global random"),
        Rule("It finds a win that is three plies away, within the budget.",
             test=play.solves_puzzles),
        Rule("Within the budget, it scores 12 of 20 against a search that likes the middle.",
             test=play.wins_the_match),
    ],
    library=None,  # "any method in the course"
)  # fmt: skip

_ALLOWED = 70  # moves, in all of `telling_games`


def _ends(learner: Learner) -> list[Connect4]:
    games = learner.answer
    if not isinstance(games, list | tuple | set) or not all(isinstance(g, str) for g in games):
        raise Miss(f"Yours is {brief(games)}.")
    for game in games:
        position = Connect4()
        for ply, move in enumerate(game, 1):
            try:
                position = position.play(move)
            except IllegalMove as error:
                raise Miss(f"Move {ply} of `{game}`: {error}", picture_of(position)) from None
    return [after(game) for game in games]


def _catches(fault: str, shows: Callable[[Connect4], object], ask: str) -> Rule:
    def test(learner: Learner) -> None:
        # Also just before the end: a piece that wins hides what else it does.
        before = [after(game[:-1]) for game in learner.answer]
        if not any(map(shows, _ends(learner) + before)):
            raise Miss(f"A class that {fault} gets every outcome in your games right.")

    return Rule(f"A game catches the class that {fault}.", test=test, ask=ask)


def _only(way: str, position: Connect4) -> bool:
    return {LINES[line] for line in fours(position)} == {way}


def _only_long_lines(position: Connect4) -> bool:
    lines = fours(position)
    return bool(lines) and all(sum(LINES[k] == LINES[line] for k in lines) > 1 for line in lines)


def _wraps(position: Connect4) -> bool:
    return position.outcome() != -1 and bool(re.search("XXXX|OOOO", "".join(position.grid())))


def _are_legal(learner: Learner) -> None:
    _ends(learner)


def _are_short(learner: Learner) -> str:
    if (total := sum(map(len, learner.answer))) > _ALLOWED:
        raise Miss(f"They catch all five faults, but take {total} moves.")
    return f"All five faults are caught, in {total} moves."


_TELLING_GAMES = Task(
    "telling_games",
    "Games that catch a fault",
    rules=[
        Rule('It is a list of legal games, each a string of columns such as `"4453"`.',
             test=_are_legal),
        *(_catches(f"misses four {_WAYS[way]}", partial(_only, way),
                   "Is a game won on such a diagonal, and on no other line?")
          for way in ("rising", "falling")),
        _catches("wants exactly four", _only_long_lines,
                 "Which piece of the five must come last, if the game is not to end at four?"),
        _catches("joins its rows into one string", _wraps,
                 "Which cells follow the end of a row in that string? Does the real game go on?"),
        _catches("calls every full board a draw",
                 lambda p: p.outcome() == -1 and "." not in p.grid()[0],
                 "On which move must the game be won?"),
        Rule(f"They have {_ALLOWED} moves at most between them.", test=_are_short,
             status="wasteful",
             ask="One game has to be long. What else could it catch, on the way and at its end?"),
    ],
    edition=2,
)  # fmt: skip

TASKS = (_HAS_FOUR, _CONNECT_FOUR, _SCORE, _CHOOSE, _TELLING_GAMES)


def _new_endings(rng: Random) -> list[tuple[list[str], str]]:
    """Each game's last board and the one before, for the side that moved last."""
    return [
        (after(moves).grid(), "OX"[len(game) % 2])
        for game in random_games(15, rng)
        for moves in (game[:-1], game)
    ]


def _new_walk(rng: Random) -> list[Rule]:
    test = walk.says("play player grid() outcome() moves()", games=tuple(random_games(12, rng)))
    return [Rule(ANY_CASE, test=test)]


UNSEEN: dict[str, Draw] = {
    "has_four": _new_endings,
    "ConnectFour": _new_walk,
    "connect_four_score": lambda rng: [
        Rule(ANY_CASE, test=partial(play.tells_positions_apart, random_games(20, rng)))
    ],
    "choose": lambda rng: [
        Rule(ANY_CASE, test=partial(play.avoids_full_columns, random_games(60, rng)))
    ],
}
