"""Lesson 06: bounds, tables and symmetry."""

from collections.abc import Callable
from itertools import product
from math import inf
from random import Random
from typing import Any

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.tasks import Rule, Task
from course_lib.checks.values import WrongKind, brief, picture_of, read_number
from course_lib.game import Position
from course_lib.games import MNK, Tree
from course_tools.tasks import _windows as windows
from course_tools.tasks._pruning import pruning_rules
from course_tools.tasks._samples import along_random_games, image_of
from course_tools.tasks._searches import is_a_tree, nodes_of, read_tree, true_value
from course_tools.tasks._table_search import (
    TRUE_ENTRIES,
    USEFUL_ENTRIES,
    false_claim,
    new_games,
    probe,
)
from course_tools.tasks._trees import size
from course_tools.tasks.unseen import ANY_CASE, Draw

_Table = dict[Any, tuple[float, float]]


def _pinned(searches: list[tuple[float, float, float]]) -> tuple[float, float]:
    low = max((result for result, alpha, _ in searches if result > alpha), default=-inf)
    return low, min((result for result, _, beta in searches if result < beta), default=inf)


def _read_pair(value: Any, *_: Any) -> tuple[float, float]:
    try:
        low, high = value
        return read_number(low), read_number(high)
    except (TypeError, ValueError, WrongKind):
        raise WrongKind("a pair of numbers, `(low, high)`") from None


# Any of these could come from a position worth 4.
_EXACT = [(4, 0, 9)]
_AT_LEAST = [(2, -5, 1), (-2, -inf, -3), (0, -2, -1)]
_AT_MOST = [(7, 8, 9), (6, 7, inf)]
_ON_THE_EDGE = [(3, 0, 3), (5, 5, 6)]


def _lists(searches: list[Any], *lengths: int) -> list[Any]:
    return [list(some) for length in lengths for some in product(searches, repeat=length)]


_KNOWN_RANGE = Task(
    "known_range",
    "What bounds tell you",
    _pinned,
    rules=[
        Rule("With no searches, the range is `(-inf, inf)`.", cases=[[]]),
        Rule(
            "A result inside its window is exact, and sets both ends.",
            cases=_lists([*_EXACT, (-0.5, -inf, inf)], 1),
            ask="Do you read it as `(result, alpha, beta)`? Can one search move both ends?",
        ),
        Rule(
            "A result above `beta` says 'at least this result', and no more.",
            cases=_lists(_AT_LEAST[:2], 1),
            ask="The search stopped early. Could the skipped moves be better still? Which end "
            "does that move, and to which number?",
        ),
        Rule(
            "A result below `alpha` says 'at most this result', and no more.",
            cases=_lists([*_AT_MOST, (-3, -1, 0)], 1),
            ask="No move reached `alpha`. Which end does that move, and to which number?",
        ),
        Rule(
            "A bound of 0 is a bound like any other.",
            cases=_lists([(0, -1, 1), (0, -2, -1), (0, 1, 2)], 1),
            ask="`if`, `not` and `or` take 0 for false. Can your code tell 0 from 'no bound yet'?",
        ),
        Rule(
            "A result that equals `alpha` or `beta` is only a bound, too.",
            cases=_lists(_ON_THE_EDGE, 1),
            ask="Does a search go on trying moves after one that is worth just `beta`?",
        ),
        Rule(
            "Of several bounds on one end the tightest counts, wherever it stands.",
            cases=_lists(_AT_LEAST, 2) + _lists(_AT_MOST, 2),
            ask="If you know 'at least 3', and then hear 'at least 2', what do you know?",
        ),
        Rule(
            "Searches of different kinds add up: none undoes what another showed.",
            cases=_lists(_EXACT + _AT_LEAST[1:] + _AT_MOST + _ON_THE_EDGE, 2, 3),
            ask="When a search moves one end, what happens to the other? Is every search used?",
        ),
        Rule(
            "Values below 0 are treated alike, and two bounds may meet.",
            cases=_lists([(-4, -9, -4), (-4, -4, 0), (0, 1, 2), (-6, -8, -7)], 2),
        ),
    ],
    read=_read_pair,
)


def _new_table() -> tuple[_Table]:
    return ({},)


def _needs_no_board(learner: Learner) -> None:
    error = learner(probe(Tree([1])), -inf, inf, {}).error
    if isinstance(error, AttributeError) and hasattr(MNK, error.name or ""):
        raise learner.miss(f"A `Tree` has no `{error.name}`.", ask="Can a position be its own key?")


_ALPHABETA_TABLE = Task(
    "alphabeta_table",
    "Alpha-beta with a table",
    windows.value_in,
    rules=[
        Rule("It uses only what trees and boards both have.", test=_needs_no_board),
        *windows.window_rules(),
        *TRUE_ENTRIES,
        *pruning_rules(_new_table),
        *USEFUL_ENTRIES,
    ],
    library=["ordered_moves", "canonical"],
    takes="position alpha beta table",
    changes="table",
    call=lambda ask, position, *window: ask(probe(position), *window, {}),
    read=read_number,
    accepts=windows.is_value_or_bound,
    miss=windows.window_miss,
    diagnose=lambda it: windows.window_handed_down(it, _new_table) or false_claim(it),
    noun="searches with an empty table",
    stepper=True,
)

_Rows = tuple[str, ...]
_IMAGES = {
    0: "the board itself",
    1: "the board flipped left to right",
    2: "the board flipped top to bottom",
    3: "the board after a half turn",
    5: "the board after a quarter turn clockwise",
    6: "the board after a quarter turn anticlockwise",
    4: "the board mirrored in one diagonal",
    7: "the board mirrored in the other diagonal",
}


def _fits(board: _Rows, rows: list[str]) -> bool:
    return [*map(len, board)] == [*map(len, rows)]


def _images(rows: list[str]) -> set[_Rows]:
    return {image for number in _IMAGES if _fits(image := image_of(rows, number), rows)}


def _is_square(rows: list[str]) -> bool:
    return len(rows) == len(rows[0])


def _boards(games: int = 2, rng: Random | None = None) -> list[list[str]]:
    shapes = (2, 3, 3), (3, 3, 3), (3, 4, 3), (4, 3, 3), (4, 4, 4), (1, 5, 3), (3, 5, 4), (4, 1, 3)
    positions = along_random_games(shapes, games, rng)
    return [p.grid() for p in sorted(positions, key=lambda p: p.rows == 1)]


def _read_boards(value: Any, *_: Any) -> set[_Rows]:
    def items(value: Any) -> list[Any]:
        if not (isinstance(value, list | tuple | set | frozenset) or hasattr(value, "ndim")):
            raise WrongKind("a list of boards, each a list of strings")
        return list(value)

    boards = [items(board) for board in items(value)]
    if not all(isinstance(row, str) for board in boards for row in board):
        raise WrongKind("boards whose rows are strings, such as `['XO.', '...']`")
    return {tuple(map(str, board)) for board in boards}


def _images_miss(answer: set[_Rows], truth: set[_Rows], rows: list[str]) -> str:
    if odd := sorted(board for board in answer if not _fits(board, rows)):
        return f"your list has {brief(list(odd[0]))}, which is of another shape."
    for number, name in _IMAGES.items():
        if (image := image_of(rows, number)) in truth - answer:
            return f"your list leaves out `{list(image)}`, {name}."
    return f"your list has {brief(list(min(answer - truth)))}, which no turn or mirror makes."


def _has(*numbers: int) -> Callable[..., bool]:
    return lambda answer, truth, rows: all(image_of(rows, number) in answer for number in numbers)


_SYMMETRIES = Task(
    "symmetries",
    "The symmetries of any board",
    _images,
    _boards,
    rules=[
        Rule("It returns a list of boards, whose rows are strings.", _is_square, holds=_has()),
        Rule(
            "Every board has the shape of the one that was given, square or not.",
            holds=lambda answer, truth, rows: all(_fits(board, rows) for board in answer),
            ask="What shape is a board of 2 rows and 3 columns after a quarter turn?",
        ),
        Rule("The board itself is in the list.", holds=_has(0), ask="Doing nothing is a symmetry."),
        Rule(
            "So are its two mirror images: left to right, and top to bottom.",
            holds=_has(1, 2),
            ask="Which flip reverses the list of rows, and which reverses each row?",
        ),
        Rule("So is its half turn.", holds=_has(3), ask="What do both flips together make?"),
        Rule(
            "A square also has two quarter turns, and two mirror images in its diagonals.",
            _is_square,
            holds=_has(4, 5, 6, 7),
            ask="Once a square's rows and columns have traded places, which flips can follow?",
        ),
        Rule(
            "Nothing else is in the list.", ask="Does each of your steps keep neighbours together?"
        ),
    ],
    read=_read_boards,
    miss=_images_miss,
    noun="boards",
)


def suspect(position: Position, alpha: float, beta: float, table: _Table) -> float:
    """The faulty search that the exercise prints: an upper bound goes in as a lower one too."""
    outcome = position.outcome()
    if outcome is not None:
        return outcome
    low, high = table.get(position, (-inf, inf))
    if low >= beta or low == high:
        return low
    if high <= alpha:
        return high
    best = -inf
    for move in position.moves():
        best = max(best, -suspect(position.play(move), -beta, -max(alpha, best), table))
        if best >= beta:
            break
    table[position] = (best, best if best < beta else high)
    return best


_MOST_NODES = 30


def _stores_a_lie(learner: Learner) -> None:
    tree, table = read_tree(learner.answer, _MOST_NODES), _Table()
    said = suspect(tree, -inf, inf, table)
    entries_true = all(low <= true_value(p) <= high for p, (low, high) in table.items())
    if entries_true and said == true_value(tree):
        what = f"The suspect says {said}, which is right, and its table ends with no false entry."
        nodes = nodes_of(tree)
        for node in [n for n in nodes if n.moves() and Tree(n.branches, 1 - n.player) in nodes][:1]:
            what += f" `{node}` has MAX to move in one place and MIN in another: two positions."
        raise Miss(what, picture_of(tree))


def _is_caught(learner: Learner) -> str:
    tree, table = read_tree(learner.answer, _MOST_NODES), _Table()
    said, truth = suspect(tree, -inf, inf, table), true_value(tree)
    if said != truth:
        return f"Caught, in {size(tree)} nodes: it says {said}, and the value is {truth}."
    lie = next(p for p, (low, high) in table.items() if not low <= true_value(p) <= high)
    turns = [node.player for node in nodes_of(tree) if node.branches == lie.branches]
    if turns.count(lie.player) > 1:
        why = "That position does come again, but its entry doesn't change the result at the top."
    elif len(turns) > 1:
        why = "It has MAX to move in one place and MIN in another, so those are two positions."
    else:
        why = "That position comes only once, so the entry is never read."
    what = f"You are half way: the entry for `{lie!r}` is false. {why}"
    raise Miss(f"{what} The suspect says {said}, which is right.", picture_of(tree))


_TABLE_FAULT = Task(
    "table_fault",
    "Catch a faulty table",
    rules=[
        is_a_tree(_MOST_NODES),
        Rule(
            "It makes the suspect store something false.",
            test=_stores_a_lie,
            ask="A result can be exact, a cutoff, or at most `alpha`. Which is stored wrongly?",
        ),
        Rule(
            "The suspect meets that position again, where its true value decides the game.",
            test=_is_caught,
            ask="Is the same side to move both times? Each pair of brackets passes the turn.",
        ),
    ],
)

TASKS = _KNOWN_RANGE, _ALPHABETA_TABLE, _SYMMETRIES, _TABLE_FAULT


def _new_searches(count: int, rng: Random) -> list[tuple[float, float, float]]:
    """Of one position, so that they agree."""
    value, searches = rng.randint(-9, 9), list[tuple[float, float, float]]()
    for _ in range(count):
        alpha, beta = sorted(rng.sample([-inf, *range(-9, 10), inf], 2))
        result = rng.randint(int(min(value, beta)), int(max(value, alpha)))
        searches.append((result, alpha, beta))
    return searches


UNSEEN: dict[str, Draw] = {
    "known_range": lambda rng: [
        _new_searches(count, rng) for count in (1, 2, 3) for _ in range(15)
    ],
    "alphabeta_table": lambda rng: [Rule(ANY_CASE, test=new_games(rng))],
    "symmetries": lambda rng: _boards(1, rng)[1::2],
}
