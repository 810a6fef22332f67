"""Lesson 11: using, extending and reusing a retrograde analysis."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from numbers import Real
from random import Random
from typing import Any

import numpy as np

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.report import Example
from course_lib.checks.tasks import Mistake, Rule, Task
from course_lib.checks.values import WrongKind, brief
from course_lib.game import Move
from course_lib.games import Quixo
from course_tools.tasks.unseen import Draw

_Options = dict[Move, tuple[int, int | None]]
_Children = dict[Any, list[Any]]
_Numbers = dict[Any, int]


def _tables(*values: int, least: int = 1, seed: float = 0) -> list[_Options]:
    """Tables with each of these values, and the best move in any place."""
    rng, tables = Random(seed), []
    for more in sorted([0, 1, 3] * 6):
        chosen = rng.sample(pool := [*values, *rng.choices(values, k=more)], len(pool))
        plies = rng.sample([least, *rng.sample(range(2, 24), len(pool) - 1)], len(pool))
        entries = [(v, n if v else None) for v, n in zip(chosen, plies, strict=True)]
        tables.append(dict(zip("abcdef", entries, strict=False)))
    return tables


def _best(options: _Options) -> Move:
    ranks = {move: (value, -value * (plies or 0)) for move, (value, plies) in options.items()}
    return min(ranks, key=ranks.__getitem__)


def _read_option(value: Any, options: _Options) -> Move:
    if not isinstance(value, str) or value not in options:
        raise WrongKind("one of the moves in `options`")
    return value


def _same_value(move: Move, best: Move, options: _Options) -> bool:
    return options[move][0] == options[best][0]


_TABLE_MOVE = Task(
    "table_move",
    "Play from the table",
    _best,
    rules=[
        Rule("A win is better than a loss, whatever their plies.", cases=_tables(-1, 1),
             holds=_same_value,
             ask="Each value is for the position after the move. Who is to move there?"),
        Rule("A win is better than a draw, whose plies are `None`.", cases=_tables(-1, 0),
             holds=_same_value),
        Rule("A draw is better than a loss.", cases=_tables(0, 1) + _tables(0, 0),
             holds=_same_value),
        Rule("Of several wins, the quickest is best.", cases=_tables(-1, -1) + _tables(-1, 0, 1),
             ask="Two moves both keep the win. What stops you from keeping it for ever?"),
        Rule("When every move loses, the slowest is best.", cases=_tables(1, 1) + _tables(1)[:1],
             ask="Which gives the opponent most chances to slip?"),
        Rule("A move that ends the game has 0 plies, and is a win or a loss like any other.",
             cases=_tables(-1, -1, 0, least=0) + _tables(1, 1, least=0) + _tables(0, 1, least=0),
             ask="What do `if plies`, `plies or ...` and a division make of 0?"),
    ],
    read=_read_option,
    accepts=lambda move, best, options: options[move] == options[best],
    miss=lambda move, best, _: f"{brief(best)} is better than your {brief(move)}.",
    show=lambda options: Example(f"options = {options}"),
    noun="tables",
)  # fmt: skip


@cache
def _games(
    ends: tuple[int, ...], circles: bool = False, seed: float = 0
) -> list[tuple[_Children, _Numbers]]:
    """Random games as children and outcomes, smallest first. Moves lead on, but for `circles`."""
    rng, games = Random(seed), []
    for size in sorted([3, 4, 5, 7, 10, 16, 24] * (8 if circles else 4)):
        names = list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:size])
        outcomes = {name: rng.choice(ends) for name in names[-1 - size // 5 :]}
        children: _Children = {}
        for i, name in enumerate(names):
            onward = names[i + 1 :] + names[:i] if circles else names[i + 1 : i + 6]
            children[name] = [] if name in outcomes else sorted({*rng.choices(onward, k=2)})
        games.append((children, outcomes))
    return games


def _game(links: str, **outcomes: int) -> tuple[_Children, _Numbers]:
    """In "ABC BC", A leads to B and C, and B to C."""
    return {word[0]: list(word[1:]) for word in links.split()} | {p: [] for p in outcomes}, outcomes


def _backwards(games: list[Any]) -> list[Any]:
    return [(dict(reversed(children.items())), numbers) for children, numbers in games]


def _renamed(games: list[Any]) -> list[Any]:
    """With numbers for names and each child twice, and with positions, which can't be sorted."""
    boards = list(dict.fromkeys(map(Quixo.start(5).play, Quixo.start(5).moves())))
    return [
        (
            {name[p]: [name[child] for child in below * 2] for p, below in children.items()},
            {name[p]: number for p, number in numbers.items()},
        )
        for names in (range(16), boards)
        for children, numbers in games
        if len(children) == 7 and (name := dict(zip(children, names, strict=False)))
    ]


def _solve(children: _Children, outcomes: _Numbers) -> tuple[_Numbers, _Numbers]:
    """The plies to the end from each won position, and from each lost one."""
    won, lost = ({p: 0 for p in outcomes if outcomes[p] == value} for value in (1, -1))
    for plies in range(1, len(children)):
        live = [p for p in children if children[p] and p not in won and p not in lost]
        wins = {p: plies for p in live if any(child in lost for child in children[p])}
        losses = {p: plies for p in live if all(child in won for child in children[p])}
        if not wins and not losses:
            break
        won, lost = won | wins, lost | losses
    return won, lost


def _wins(children: _Children, outcomes: _Numbers, count: Callable[[int], int]) -> _Numbers:
    return {position: count(plies) for position, plies in _solve(children, outcomes)[0].items()}


def _read_counts(value: Any, children: _Children, _: Any) -> dict[Any, Any]:
    if not isinstance(value, dict) or not all(
        p in children and isinstance(value[p], Real) for p in value
    ):
        raise WrongKind("a dict from each won position to a number of moves")
    return dict(value)


def _count_miss(counts: _Numbers, truth: _Numbers, children: _Children, _: Any) -> str:
    def urgency(p: Any) -> tuple[Any, ...]:  # as the rules are ordered
        both = p in counts and p in truth
        return bool(children[p]), both, p in truth, both and counts[p] < truth[p], truth.get(p, 0)

    p = min((p for p in children if counts.get(p) != truth.get(p)), key=urgency)
    right = f"is a win in {truth[p]} of the winner's own moves" if p in truth else "is not a win"
    yours = f"says {counts[p]}" if p in counts else "leaves it out"
    return f"For the side to move, `{p!r}` {right}. Yours {yours}."


def _show_game(name: str, children: _Children, numbers: _Numbers) -> Example:
    def line(p: Any) -> str:
        below = ", ".join(repr(child).strip("'") for child in children[p]) or "game over"
        number = f"{name} {numbers[p]}" if p in numbers else ""
        return f"{p if isinstance(p, str) else repr(p)} -> {below:<10} {number}".rstrip()

    return Example("\n".join(map(line, children)))


_PLAIN, _CIRCLES = partial(_games, (-1, -1, 1)), partial(_games, (-1, -1, 0, 1), True)
_CHAINS = [_game(links, Z=end) for links in ("AZ", "AB BZ", "AB BC CD DE EZ") for end in (-1, 1)]
_SLOW_FIRST = _game("AZ BA CB DC EDF FG GZ", Z=-1)  # E's slow win lies along the dict's order
_ANY_KEY = "A position may be a number or a `Quixo`, and two moves may lead to the same child."
_MOVES_TO_WIN = Task(
    "moves_to_win",
    "Count the moves to a win",
    lambda children, outcomes: _wins(children, outcomes, lambda plies: (plies + 1) // 2),
    rules=[
        Rule("A finished game that is won takes 0 moves, and one that is lost is left out.",
             cases=_CHAINS[:2], holds=lambda counts, truth, *_: counts.get("Z") == truth.get("Z")),
        Rule("Along a forced line, won and lost positions take turns, however long it is.",
             cases=_CHAINS, holds=lambda counts, truth, *_: counts.keys() == truth.keys(),
             ask="A child's value is for the other player. And when is it safe to stop sweeping?"),
        Rule("It counts the winner's own moves, whoever moves last.", cases=_CHAINS,
             ask="Write out who moves in wins of 1, 2, 3 and 4 plies. What does yours count?"),
        Rule("One lost child makes a win, and a position is lost only if all its children are won.",
             cases=_PLAIN, holds=lambda counts, truth, *_: counts.keys() == truth.keys(),
             ask="Where do you need `any`, and where `all`? What if a child isn't decided yet?"),
        Rule("The winner hurries, and the loser holds out.",
             cases=lambda: [_game("ABZ BC CZ", Z=-1), _game("AZB BC CZ", Z=-1), *_PLAIN()],
             ask="If yours is too high, which child did the winner pick? If too low, the loser?"),
        Rule("The order of the positions in `children` makes no difference.",
             cases=lambda: [_SLOW_FIRST, *_backwards([_SLOW_FIRST, *_CHAINS, *_PLAIN()])],
             ask="What depends on the order? If you sweep, do you use what the same sweep found?"),
        Rule("A drawn ending is neither won nor lost.", cases=partial(_games, (-1, 0, 0, 1)),
             ask="It has no children. What does your code make of it, and of its parents?"),
        Rule("A game may go round in circles.", cases=_CIRCLES,
             ask="What of a position that your search is still working on, or never decides?"),
        Rule(_ANY_KEY, cases=lambda: _renamed(_CIRCLES())),
    ],
    mistakes=[
        Mistake("plies for moves", "a function that counts the moves of both sides",
                "In a win that takes 5 plies, how many moves does the winner make?",
                partial(_wins, count=lambda plies: plies)),
        Mistake("rounded down", "a function that halves the plies and rounds down",
                "How many moves does a win in 1 ply take?",
                partial(_wins, count=lambda plies: plies // 2)),
    ],
    read=_read_counts,
    miss=_count_miss,
    show=partial(_show_game, "outcome"),
    noun="games",
)  # fmt: skip


def _valued(*games: tuple[_Children, _Numbers]) -> list[tuple[_Children, _Numbers]]:
    solved = [(children, *_solve(children, outcomes)) for children, outcomes in games]
    return [(game, {p: (p in won) - (p in lost) for p in game}) for game, won, lost in solved]


def _endless(children: _Children, value: _Numbers) -> set[Any]:
    endless = {p for p in children if value[p] == 0 and children[p]}
    while out := {
        p for p in endless if any(not value[c] and c not in endless for c in children[p])
    }:
        endless -= out
    return endless


def _read_positions(value: Any, children: _Children, _: Any) -> set[Any]:
    listed = hasattr(value, "__iter__") and not isinstance(value, str | dict)
    if not listed or any(p not in [*children] for p in value):
        raise WrongKind("a set of positions")
    return set(value)


_TO_A_DRAW = [_game("AZ", Z=0), _game("AB BC CD DE EZ", Z=0)]
_ENDLESS_DRAWS = Task(
    "endless_draws",
    "Two kinds of draw",
    _endless,
    rules=[
        Rule("A position that is won or lost is no endless draw.", cases=_valued(*_CHAINS)),
        Rule("Nor is a game that has ended in a draw.", cases=_valued(_game("", Z=0)),
             ask="It has no children. What do `any` and `all` make of an empty list?"),
        Rule("Nor is a draw from which drawing moves lead to an ending, however far off.",
             cases=_valued(*_TO_A_DRAW, *_backwards(_TO_A_DRAW)),
             ask="The ending may be many moves away. When is it safe to stop looking?"),
        Rule("A circle with no way out is endless, and so is a draw that leads only into it.",
             cases=_valued(_game("AB BA"), _game("AB BC CD DC", Z=0))),
        Rule("A way out by a losing move doesn't count.",
             cases=_valued(_game("AB BAZ", Z=1), _game("AB BAC CYZ", Y=-1, Z=0)),
             ask="Which children would a player who wants to keep the draw move to?"),
        Rule("One drawing move towards an ending is enough, though others lose or go round.",
             cases=_valued(_game("AYZ", Y=1, Z=0), _game("AB BAZ", Z=0), _game("ABZ BC CB", Z=0)),
             ask="If both players want to go home, how many of the children must be able to end?"),
        Rule("That holds for every position on a circle, wherever the way out is.",
             cases=lambda: _valued(_game("ABZ BA", Z=0), *_CIRCLES(), *_games((0, 0, 1), True)),
             ask="Follow your code on the position that it gets wrong. Does it see the way out?"),
        Rule(_ANY_KEY, cases=lambda: _renamed(_valued(*_CIRCLES()))),
    ],
    read=_read_positions,
    show=partial(_show_game, "value"),
    noun="games",
)  # fmt: skip

REVERSE = {"start": 0, "won": 14_426, "lost": 6_826, "drawn": 10_775}
ORDINARY = {"start": 1, "won": 20_247, "lost": 11_780, "drawn": 0}
"""3x3 Quixo under each rule. A test solves both."""


def _counts(census: Any) -> list[Any]:
    return [census[key] for key in ("won", "lost", "drawn")]


def _has_the_keys(learner: Learner) -> None:
    census = learner.answer
    if not isinstance(census, dict) or not all(
        isinstance(census.get(key), Real) for key in REVERSE
    ):
        raise Miss(f"Yours is {brief(census)}.")


def _adds_up(learner: Learner) -> None:
    if (total := sum(_counts(learner.answer))) != (truth := sum(_counts(REVERSE))):
        raise Miss(f"Your counts add up to {total:,}, and `CHILDREN` has {truth:,} positions.")


def _is_solved_afresh(learner: Learner) -> None:
    won, lost, drawn = _counts(learner.answer)
    if [won, lost, drawn] == _counts(ORDINARY):
        ask = "Where does the new rule come in?"
        raise Miss("Those are the counts of ordinary Quixo.", ask=ask, label="rule not changed")
    if [lost, won, drawn] == _counts(ORDINARY):
        what = "Those are the counts of ordinary Quixo, with won and lost swapped."
        ask = "If you can force a line of your own, can your opponent force you to make one?"
        raise Miss(what, ask=ask, label="table turned over")


def _is_right(key: str, learner: Learner) -> str:
    if learner.answer[key] != REVERSE[key]:
        raise Miss(f"Your `{key}` is {learner.answer[key]:,}, and that is wrong.")
    return "The value of the start and all three counts are right."


_REVERSE_QUIXO = Task(
    "reverse_quixo",
    "Solve a variant",
    rules=[
        Rule("It is a dict with a number for each of `start`, `won`, `lost` and `drawn`.",
             test=_has_the_keys),
        Rule("Every position is counted once.", test=_adds_up,
             ask="Have you counted finished games, and the positions that no sweep decides?"),
        Rule("The game is solved afresh, from its new endings.", test=_is_solved_afresh),
        Rule("The draws are the positions that are undecided once a sweep finds nothing new.",
             test=partial(_is_right, "drawn"),
             ask="Are both kinds of ending turned over? Is your solver right on ordinary Quixo?"),
        Rule("Won and lost are for the side to move.", test=partial(_is_right, "won"),
             ask="Whose wins does your `won` count?"),
        Rule("`start` is the empty board's value: 1, 0 or -1.", test=partial(_is_right, "start"),
             ask="What does your solver say of the empty board? Which number is that?"),
    ],
)  # fmt: skip


def _near_lines(cells: int, lines: list[list[int]]) -> Any:
    counts = np.zeros([3] * cells, dtype=np.int8)
    for line in lines:
        for odd in line:
            fixed: dict[int, Any] = {**dict.fromkeys(line, 0), odd: slice(1, 3)}
            counts[tuple(fixed.get(cell, slice(None)) for cell in range(cells))] += 1
    return counts


def _read_array(value: Any, cells: int, _: Any) -> Any:
    if (
        not isinstance(value, np.ndarray)
        or value.shape != (3,) * cells
        or value.dtype.kind not in "biuf"
    ):
        raise WrongKind(f"a NumPy array of numbers with shape `{(3,) * cells}`")
    return value


def _entry_miss(counts: Any, truth: Any, *_: Any, board: tuple[int, ...] = ()) -> str:
    board = board or tuple(map(int, np.unravel_index(np.argmax(counts != truth), truth.shape)))
    cubes = ", ".join(("mine", "blank", "the opponent's")[cube] for cube in board)
    entry = f"The entry at `{list(board)}` ({cubes})"
    return f"{entry} should be {truth[board]}, and your array has {counts[board]}."


def _entries(boards: str, learner: Learner) -> None:
    """Some entries, such as "001 010", for three cells in one line."""
    counts, truth = learner.ask(3, [[0, 1, 2]], read=_read_array), _near_lines(3, [[0, 1, 2]])
    for board in (tuple(map(int, word)) for word in boards.split()):
        if counts[board] != truth[board]:
            raise learner.miss(_entry_miss(counts, truth, board=board))


_LINES_OF_3X3 = [[*map(int, line)] for line in ("012", "345", "678", "036", "147", "048", "246")]
_NEAR_LINES = Task(
    "near_lines",
    "Every board at once",
    _near_lines,
    rules=[
        Rule("The array has an axis of length 3 for each cell.",
             test=lambda learner: _entries("", learner)),
        Rule("A line counts 1 if any one cube is blank, and the rest are mine.",
             test=partial(_entries, "001 010 100"),
             ask="Which index means mine, and which blank? Which entries does your code add to?"),
        Rule("The odd cube may be the opponent's instead.",
             test=partial(_entries, "002 020 200"),
             ask="What are the two things that it may show? Where does a slice stop?"),
        Rule("A complete line is not near.", test=partial(_entries, "000"),
             ask="Along the odd cube's axis, which indices do you take?"),
        Rule("Nor is a line with two or more cubes that are not mine.", cases=[(3, [[0, 1, 2]])]),
        Rule("Axis `n` is cell `n`, and cells outside a line make no difference to it.",
             cases=[(4, [[0, 1, 2]]), (4, [[3, 0, 2]])]),
        Rule("Lines may be of any length.", cases=[(2, [[0, 1]]), (5, [[0, 1, 3, 4]])]),
        Rule("The counts of several lines add up.",
             ask="Does each line start from a fresh index, and add to what is there?",
             cases=[(3, [[0, 1], [1, 2]]), (4, [[0, 1], [0, 2, 3]]), (9, _LINES_OF_3X3)]),
        Rule("It copes with five million boards.", ask="Can NumPy do your loop over the boards?",
             cases=[(14, [[0, 1, 2, 3], [0, 4, 8, 12], [1, 5, 9, 13]])]),
    ],
    read=_read_array,
    same=np.array_equal,
    miss=_entry_miss,
    noun="arrays",
)  # fmt: skip

TASKS = (_TABLE_MOVE, _MOVES_TO_WIN, _ENDLESS_DRAWS, _REVERSE_QUIXO, _NEAR_LINES)


def _new_tables(rng: Random) -> list[_Options]:
    kinds = (-1, 1), (-1, -1, 0), (0, 1), (1, 1)
    return [
        table
        for values in kinds
        for table in _tables(*values, least=rng.randrange(2), seed=rng.random())[::3]
    ]


def _new_games(ends: tuple[int, ...], rng: Random) -> list[tuple[_Children, _Numbers]]:
    """Without the biggest, on which a search of every line could take far longer by luck."""
    return _games(ends, True, rng.random())[8:-8:2]


def _new_lines(rng: Random) -> Iterator[tuple[int, list[list[int]]]]:
    for cells in 4, 5, 6, 7:
        yield cells, [rng.sample(range(cells), length) for length in rng.sample((2, 3, 4), 2)]


UNSEEN: dict[str, Draw] = {
    "table_move": _new_tables,
    "moves_to_win": partial(_new_games, (-1, -1, 0, 1)),
    "endless_draws": lambda rng: _valued(
        *_new_games((0, 1, 1), rng), *_new_games((-1, 0), rng)[::2]
    ),
    "near_lines": _new_lines,
}
