"""Lesson 10: Quixo's rules, forwards and backwards, and seeing further than the simple bot."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import product
from random import Random
from typing import Any

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.report import Example
from course_lib.checks.tasks import Mistake, Rule, Task
from course_lib.checks.values import WrongKind, brief, picture_of, read_names
from course_lib.game import Move, winner
from course_lib.games import Quixo
from course_tools.tasks import _thrifty_bot as bot
from course_tools.tasks.unseen import ANY_CASE, Draw

_Rows = Sequence[str]


def _board(rows: _Rows, mover: str = "X") -> Quixo:
    return Quixo.from_diagram("/".join(rows), "XO".index(mover))


def _show_after(rows: _Rows, mover: str) -> Example:
    return picture_of(_board(rows, "OX"[mover == "O"]))


def _along_games(sizes: Sequence[int], rng: Random) -> list[Quixo]:
    """Positions from random games, and all of their ends: small boards, then few cubes, first."""
    found = []
    for size in sizes:
        line = [Quixo.start(size)]
        while line[-1].outcome() is None:
            line.append(line[-1].play(rng.choice(line[-1].moves())))
        found += line[: -6 : size * 2 - 3] + line[-6:]
    return sorted(dict.fromkeys(found), key=lambda p: (p.rows, -str(p).count(".")))


@cache
def _played() -> list[Quixo]:
    return _along_games((3, 3, 4, 5) * 4, Random(0))


def _has_line(position: Quixo, mark: str) -> bool:
    return any(all(position[cell] == mark for cell in line) for line in position.lines())


def _losing(position: Quixo) -> list[Move]:
    return sorted(move for move in position.moves() if position.play(move).outcome() == 1)


def _read_moves(value: Any, position: Quixo) -> list[Move]:
    with suppress(WrongKind):
        if set(moves := read_names(value)) <= set(position.moves()):
            return moves
    raise WrongKind("a list of some of `position.moves()`")


def _lists_none(*outcomes: int | None) -> Callable[..., bool]:
    return lambda moves, _, p: all(p.play(move).outcome() not in outcomes for move in moves)


def _plain_losses(position: Quixo) -> set[Move]:
    return {m for m in _losing(position) if not _has_line(position.play(m), "XO"[position.player])}


def _x_moves(position: Quixo) -> bool:
    return not position.player


_LOSING_MOVES = Task(
    "losing_moves",
    "Moves that lose at once",
    _losing,
    cases=_played,
    rules=[
        Rule("It lists no move after which the game goes on.", _x_moves, holds=_lists_none(None),
             ask="What is `outcome()` in a game that isn't over? How many plies is 'at once'?"),
        Rule("It lists no move that wins.", _x_moves, holds=_lists_none(-1),
             ask="After your move it is the other player's turn. Whose result is `outcome()`?"),
        Rule("It finds a move that completes a line for the opponent.",
             lambda p: _x_moves(p) and _plain_losses(p), holds=lambda moves, *_: moves,
             ask="Which position do you ask for its `outcome()`, and what is a loss there?"),
        Rule("It finds all such moves, once each.", _x_moves,
             holds=lambda moves, _, p: all(moves.count(m) == 1 for m in _plain_losses(p)),
             ask="Which move is missing from your list, or there twice? How does that come about?"),
        Rule("A move that completes a line for each side loses.", _x_moves),
        Rule("All this holds when O is to move.",
             ask="X is player 0, which `if` takes for false. Does any test of yours treat the "
             "two players differently, or take the mover to be X?"),
    ],
    read=_read_moves,
    miss=lambda moves, truth, p: (
        f"With {'XO'[p.player]} to move, these lose: {brief(truth)}. Yours gives {brief(moves)}."
    ),
    noun="positions",
    library=["lines"],
)  # fmt: skip


def _run(move: Move) -> list[tuple[int, int]]:
    """The row and column of each cell, from the cube that is taken to the end."""
    (r0, c0), (r1, c1) = ((int(cell[1]) - 1, "abcde".index(cell[0])) for cell in move.split("-"))
    down, right = (r1 > r0) - (r1 < r0), (c1 > c0) - (c1 < c0)
    return [(r0 + i * down, c0 + i * right) for i in range(abs(r1 - r0 + c1 - c0) + 1)]


def _rewritten(rows: _Rows, move: Move, change: Callable[[str], str]) -> list[str]:
    """The board with `change` made to the cubes along a move."""
    grid, run = [list(row) for row in rows], _run(move)
    for (r, c), cube in zip(run, change("".join(rows[r][c] for r, c in run)), strict=True):
        grid[r][c] = cube
    return ["".join(row) for row in grid]


def _along_row(move: Move) -> bool:
    return move[1] == move[4]


def _pushes(
    size: int,
    marks: str,
    cubes: str,
    when: Callable[[Move], bool] = bool,
    rng: Random | None = None,
) -> list[Any]:
    """Each move of a kind, on a board of its own that is drawn from `cubes`."""
    rng, cases = rng or Random(size), []
    for mark, move in product(marks, filter(when, Quixo.start(size).moves())):
        rows = ["".join(rng.choices(cubes, k=size)) for _ in range(size)]
        if rows[int(move[1]) - 1]["abcde".index(move[0])] != mark:
            rows = _rewritten(rows, move, lambda run: "." + run[1:])
        cases.append((rows, move, mark))
    return cases


def _read_rows(value: Any, rows: _Rows, *_: Any) -> list[str]:
    with suppress(WrongKind):
        read_names(value)
        return list(map(str, value))
    raise WrongKind(f"a list of {len(rows)} strings, one for each row")


def _goes_in_at(side: str, move: Move) -> bool:
    sides = ("right", "left") if _along_row(move) else ("bottom", "top")
    return side == sides[move[3:] < move[:2]]


_PUSHED = Task(
    "pushed",
    "Push a cube",
    lambda rows, move, mark: _rewritten(rows, move, lambda run: run[1:] + mark),
    rules=[
        Rule("On a blank board, a push along a row leaves one X, on the move's second cell.",
             cases=partial(_pushes, 5, "X", ".", _along_row),
             ask="The letter is the column, and row 1 the top. What does the cube now show?"),
        Rule("So does a push along a column.", cases=partial(_pushes, 5, "X", "."),
             ask="Where should the X be? How do you find that cell, and get the column into rows?"),
        Rule("The cube shows `mark`, which may be O.", cases=partial(_pushes, 5, "O", ".")),
        *(Rule(f"A push from the {side} slides the cubes up to the gap by one, and no others.",
               cases=partial(_pushes, 5, "XO", ".XO", partial(_goes_in_at, side)),
               ask="Compare the two boards. Which cube should go, and where should each other be?")
          for side in ("left", "right", "top", "bottom")),
        Rule("Boards may be 3, 4 or 5 cubes across.", ask="What in your code depends on the size?",
             cases=lambda: [case for n in (3, 4) for case in _pushes(n, "XO", ".XO")]),
    ],
    mistakes=[
        Mistake("cubes swap places", "a push in which two cubes swap places, and nothing slides",
                "What happens to each cube between the end and the gap?",
                lambda rows, move, mark: _rewritten(rows, move, lambda r: r[-1] + r[1:-1] + mark)),
    ],
    read=_read_rows,
    miss=lambda after, truth, *_: f"The push gives {brief(truth)}. Yours gives {brief(after)}.",
    show=lambda rows, move, mark: picture_of(_board(rows, mark)),
    noun="pushes",
)  # fmt: skip


def _winner(rows: _Rows, mover: str) -> str | None:
    won = winner(_board(rows, "OX"[mover == "O"]))
    return None if won is None else "XO"[won]


def _lined(
    movers: str, *wanted: dict[int, str], size: int = 5, rng: Random | None = None
) -> list[tuple[list[str], str]]:
    """Boards on which just these lines are all alike. Rows come first, then columns, diagonals."""
    rng, cases, span = rng or Random(0), [], range(size)
    lines = [[r * size + c for c in span] for r in span]
    lines += [[r * size + c for r in span] for c in span]
    lines += [[i * (size + 1) for i in span], [(i + 1) * (size - 1) for i in span]]
    for marks, mover in product(wanted, movers):
        fixed = {cell: mark for line, mark in marks.items() for cell in lines[line]}
        while True:
            cubes = "".join(fixed.get(cell) or rng.choice("..XO") for cell in range(size * size))
            if sum(len({cubes[cell] for cell in line}) == 1 for line in lines) == len(marks):
                break
        cases.append(([cubes[r * size :][:size] for r in span], mover))
    return cases


def _read_winner(value: Any, *_: Any) -> Any:
    if value is not None and not (isinstance(value, str) and value in ("X", "O")):
        raise WrongKind("`'X'`, `'O'` or `None`")
    return value


def _each(mark: str, lines: Sequence[int] = range(12), movers: str = "X") -> Callable[[], Any]:
    return partial(_lined, movers, *({line: mark} for line in lines))


def _drawn_as(*diagrams: str) -> list[tuple[list[str], str]]:
    return [(diagram.split("/"), "X") for diagram in diagrams]


def _small_boards() -> list[tuple[list[str], str]]:
    lines = [(size, {i: "XO"[i % 2]}) for size in (3, 4) for i in range(2 * size + 2)]
    cases = [case for size, line in lines for case in _lined("X", line, size=size)]
    cases += _lined("XO", {0: "X", 2: "O"}, size=3) + _lined("XO", {8: "X", 9: "O"}, size=4)
    return cases + [(p.grid(), "OX"[p.player]) for p in _played()[::4]]


_NEARLY = _drawn_as(
    "XXXX./OOOO./X..../..O../...OX",
    ".XXXX/X..../X..../X..../XOOOO",
    "X...O/.X.O./..X../.O.X./O....",
    "XOXOX/XOXOX/OXOXO/OXOXO/XXOOO",
)
_BOTH = [{n: one, n + 2: other} for n in (0, 6) for one, other in ("XO", "OX")]
_QUIXO_WINNER = Task(
    "quixo_winner",
    "Name the winner",
    _winner,
    rules=[
        Rule("Without a whole line of one mark, the game goes on.",
             cases=lambda: _lined("XO", {}, {}) + _NEARLY,
             ask="Do you look at every cube of a line, and are they all the same?"),
        Rule("When X has moved, any row of X's wins.", cases=_each("X", range(5))),
        Rule("So does any column.", cases=_each("X", range(5, 10))),
        Rule("So does the diagonal from the top left.", cases=_each("X", [10, 10])),
        Rule("So does the diagonal from the top right.", cases=_each("X", [11, 11])),
        Rule("A move that completes only the opponent's line loses.", cases=_each("O"),
             ask="A push moves the opponent's cubes too. Whose lines do you look for?"),
        Rule("All this holds when O has moved.",
             cases=lambda: _each("O", movers="O")() + _each("X", movers="O")()),
        Rule("If both sides have a line, the mover loses.",
             cases=partial(_lined, "XO", *_BOTH, {0: "X", 1: "X", 3: "O"}),
             ask="Which player's line settles it, wherever on the board it lies?"),
        Rule("Two lines of one mark count as one does.",
             cases=partial(_lined, "XO", {0: "X", 5: "X"}, {2: "O", 10: "O"})),
        Rule("A line of blank cubes is nobody's, and hides no other line.",
             cases=partial(_lined, "XO", {0: "."}, {0: ".", 2: "X"}, {6: "O", 8: "."})),
        Rule("Boards may be 3, 4 or 5 cubes across.", ask="What in your code depends on the size?",
             cases=_small_boards),
    ],
    read=_read_winner,
    miss=lambda said, truth, rows, mover: (
        f"{mover} has just moved, and {truth or 'nobody'} has won. Yours says {brief(said)}."
    ),
    show=_show_after,
    noun="boards",
)  # fmt: skip

_THRIFTY_BOT = Task(
    "thrifty_bot",
    "See further for less",
    takes="position turn",
    rules=[
        Rule("Its search ends, at no more than a few times the budget.", test=bot.ends),
        Rule("It returns a legal move, even where most moves lose.", test=bot.moves_legally),
        Rule("It sees a loss that is up to four plies away, and avoids it.", test=bot.escapes),
        Rule("It keeps to the budget.", test=bot.is_thrifty, status="wasteful"),
    ],
    library=["evaluate", "evaluate_lines", "lines", "ordered_moves"],
)


def _drawn(learner: Learner) -> Quixo:
    rows = learner.answer
    if not isinstance(rows, list | tuple) or len(rows) != 5 or not all(
        isinstance(row, str) and len(row) == 5 and set(row) <= set("XO.") for row in rows
    ):  # fmt: skip
        raise Miss(f"Yours is {brief(rows)}.")
    return _board(rows)


def _is_a_board(learner: Learner) -> None:
    _drawn(learner)


def _goes_on(learner: Learner) -> None:
    if (board := _drawn(learner)).outcome() is not None:
        raise Miss(f"{'OX'[_has_line(board, 'X')]} has a line already.", picture_of(board))


def _has_no_way_out(learner: Learner) -> str:
    board = _drawn(learner)
    if safe := sorted(set(board.moves()) - set(_losing(board))):
        what = f"{len(safe)} of X's {len(board.moves())} moves don't lose at once: {brief(safe)}."
        raise Miss(what, picture_of(board))
    return f"All {len(board.moves())} of X's moves complete a line for O."


_NO_WAY_OUT = Task(
    "no_way_out",
    "A position with no way out",
    rules=[
        Rule("It is a list of five strings, each of five of `X`, `O` and `.`.", test=_is_a_board),
        Rule("Nobody has a line yet.", test=_goes_on, ask="Which cube could break that line?"),
        Rule("Every move of X's completes a line for O.", test=_has_no_way_out,
             ask="Can you keep X from taking those cubes, or make each push finish a line of O's?"),
    ],
    edition=2,
)  # fmt: skip


def _earlier(
    rows: _Rows, mark: str, was: str = "", moves: Sequence[Move] = ()
) -> set[tuple[str, ...]]:
    """The boards before one of `moves`, if the cube that was taken showed one of `was`."""
    return {
        tuple(_rewritten(rows, move, lambda run: cube + run[:-1]))  # noqa: B023
        for move in moves or Quixo.start(len(rows)).moves()
        if rows[int(move[4]) - 1]["abcde".index(move[3])] == mark
        for cube in was or "." + mark
    }


def _any_slide(size: int) -> list[Move]:
    cells = Quixo.start(size).cells()
    return [f"{a}-{b}" for a, b in product(cells, cells) if a[0] == b[0] or a[1] == b[1]]


def _read_boards(value: Any, rows: _Rows, _: str) -> set[tuple[str, ...]]:
    try:
        return {tuple(_read_rows(board, rows)) for board in value}
    except (TypeError, WrongKind):
        raise WrongKind("a list of boards, each of them a list of strings") from None


def _earlier_miss(boards: set[Any], truth: set[Any], rows: _Rows, mark: str) -> str:
    if extra := boards - truth:
        worst = extra - _earlier(rows, mark, ".XO", _any_slide(len(rows)))
        board = list(min(worst or extra - _earlier(rows, mark, ".XO") or extra))
        return f"Yours lists {brief(board)}, where no move of {mark}'s gives this board."
    board = min(truth - boards, key=lambda board: "".join(board).count(mark))
    move = next(m for m in Quixo.start(len(rows)).moves() if board in _earlier(rows, mark, "", [m]))
    return f"Yours leaves out {brief(list(board))}, where `{move}` gives this board."


def _by_x(rows: _Rows, mark: str) -> bool:
    return mark == "X" and len(rows) == 5


_EARLIER_BOARDS = Task(
    "earlier_boards",
    "Take a move back",
    lambda rows, mark: _earlier(rows, mark),
    cases=lambda: [
        *_drawn_as("..X../..O../...../...../.....", "O..../...../..X../...../....."),
        *_drawn_as("XO.../...../...../...../.....", "...../...../.O.OX/...../....."),
        *((p.grid(), "OX"[p.player]) for p in _played()[::6]),
    ],
    rules=[
        Rule("Each board is some push undone: a cube of `mark` comes out, and others slide.",
             _by_x,
             holds=lambda found, _, rows, x: found <= _earlier(rows, x, ".XO", _any_slide(5)),
             ask="Is the first board that you make right? Then does each later one start from a "
             "fresh copy of every row? If not, what does the cube that was pushed in show now, "
             "and which way did the others slide?"),
        Rule("The cube comes out at an end, and goes back to the cell it was taken from.", _by_x,
             holds=lambda boards, _, rows, x: boards <= _earlier(rows, x, ".XO"),
             ask="Which push did you undo to get that board, and is it legal? If it took a cube "
             "from the middle of a side, can your code put one back there?"),
        Rule("The cube was not the opponent's.", _by_x,
             holds=lambda boards, truth, *_: boards <= truth),
        Rule("Every push of a blank cube is there, along rows and columns, from either end.", _by_x,
             holds=lambda boards, _, rows, x: boards >= _earlier(rows, x, "."),
             ask="From which cells can a cube have come to a corner? To the middle of a side?"),
        Rule("The cube may also have been the mover's already.", _by_x,
             ask="What may a cube show when it is taken? Can a move leave the board as it was?"),
        Rule("All this holds for O, and on boards that are 3 or 4 cubes across."),
    ],
    read=_read_boards,
    miss=_earlier_miss,
    show=_show_after,
    noun="boards",
    library=["start", "from_diagram"],
    edition=2,
)  # fmt: skip

TASKS = (_LOSING_MOVES, _PUSHED, _QUIXO_WINNER, _THRIFTY_BOT, _NO_WAY_OUT, _EARLIER_BOARDS)


def _new_lines(rng: Random) -> Iterator[tuple[list[str], str]]:
    for size in 3, 4, 5:
        ones = [{rng.randrange(2 * size + 2): mark} for mark in "XO"]
        x, o = rng.sample(rng.choice((range(size), range(size, 2 * size))), 2)  # side by side
        yield from _lined("XO", {}, *ones, {x: "X", o: "O"}, size=size, rng=rng)


UNSEEN: dict[str, Draw] = {
    "losing_moves": partial(_along_games, (3, 3, 3, 3, 4, 4, 5)),
    "pushed": lambda rng: [
        case for size in (3, 4, 5) for case in rng.sample(_pushes(size, "XO", ".XO", rng=rng), 12)
    ],
    "quixo_winner": _new_lines,
    "thrifty_bot": lambda rng: [Rule(ANY_CASE, test=test) for test in bot.turned_traps(rng)],
    "earlier_boards": lambda rng: [
        (p.grid(), "OX"[p.player]) for p in _along_games((3, 4, 5), rng)[2::4]
    ],
}
