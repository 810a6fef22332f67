"""Lesson 20: games with dice."""

import random
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import permutations, product
from math import inf
from numbers import Real
from typing import Any

from course_lib.checks.learner import Learner
from course_lib.checks.tasks import Rule, Task
from course_lib.checks.values import WrongKind, brief, close, read_move, read_number
from course_lib.game import IllegalMove, Move
from course_lib.games import Chance, Tree
from course_lib.search import expectiminimax
from course_tools.tasks import _searches as search
from course_tools.tasks._searches import trees
from course_tools.tasks._trees import both_sides, smallest_first
from course_tools.tasks.unseen import Draw


@dataclass(frozen=True)
class Pig:
    """The notebook's short game. Unlike in a `Tree`, a roll can hand the turn over."""

    goal: int
    turns: int
    mine: int = 0
    theirs: int = 0
    pot: int = 0
    player: int = 0
    rolling: bool = False

    def outcome(self) -> int | None:
        if self.mine + self.pot >= self.goal:
            return 1
        return None if self.turns else (self.mine > self.theirs) - (self.mine < self.theirs)

    def moves(self) -> list[Move]:
        if self.outcome() is not None:
            return []
        return list("123456") if self.rolling else ["roll", "hold"] if self.pot else ["roll"]

    def chances(self) -> dict[Move, float] | None:
        return dict.fromkeys("123456", 1 / 6) if self.rolling else None

    def play(self, move: Move) -> "Pig":
        if move not in self.moves():
            raise IllegalMove(f"{move!r} is not one of {self.moves()}.")
        if move == "roll":
            return replace(self, rolling=True)
        if move in ("hold", "1"):
            banked = self.mine + (self.pot if move == "hold" else 0)
            return Pig(self.goal, self.turns - 1, self.theirs, banked, 0, 1 - self.player)
        return replace(self, pot=self.pot + int(move), rolling=False)


def _pigs(rolling: bool) -> list[Pig]:
    scores = (5, 0, 0), (0, 5, 2), (2, 3, 2), (3, 0, 2), (0, 3, 4)
    return [Pig(7, t, *s, player, rolling) for t in (1, 2) for s in scores for player in (0, 1)]


def _coin(heads: Any, tails: Any, again: bool = False) -> Chance:
    return Chance((0.5, heads), (0.5, tails), again=again)


@cache
def _random_trees(again: float, count: int = 60, seed: float = 20) -> list[Tree]:
    """With scores from -1 to 1. That share of the rolls give another go."""
    rng = random.Random(seed)
    dice = (0.5, 0.5), (0.75, 0.25), (0.125, 0.875), (0.5, 0.25, 0.25), (1 / 3,) * 3

    def grow(plies: int) -> Any:
        if not plies or rng.random() < 0.1:
            return rng.randint(-8, 8) / 8
        if rng.random() < 0.4:
            pairs = [(p, grow(plies - 1)) for p in rng.choice(dice)]
            return Chance(*pairs, again=rng.random() < again)
        return [grow(plies - 1) for _ in range(rng.randint(2, 3))]

    return smallest_first(Tree(grow(2 + n % 3), n % 2) for n in range(count))


def _value(position: Any) -> float:
    return expectiminimax(position).value


def _value_miss(answer: float, value: float, position: Any, *window: float) -> str:
    who = search.mover(position) if isinstance(position, Tree) else f"player {position.player}"
    return f"this is worth {value + 0:.4g} to its `player`, {who}. Yours says {brief(answer)}."


_PLAIN = [1, -1, 0, [1], [0, 1], [1, 0], [-1, -0.5], [[1, -1], [0.5, 0]]]
_ROLLS = [Chance((0.75, 1), (0.25, -1)), Chance((0.25, 0.5), (0.25, -1), (0.5, -0.5))]
_FLIP = "Compare the child's `player` with this position's. When must the sign change?"
_EXTRA_GOES = both_sides([[_coin(1, 0, True), 0.25], [0, _coin([1, -1], [0.5, 0], True)]])

_VALUE_WITH_DICE = Task(
    "value_with_dice",
    "Whose turn is it?",
    _value,
    rules=[
        Rule(
            "With no roll ahead it is negamax: the value is for the side to move.",
            cases=both_sides(_PLAIN),
            ask="Whose value do you return when player 1 is to move? Is a draw over too? And what "
            "does `chances()` return where a player chooses?",
        ),
        Rule(
            "A roll that leaves `player` as it is changes no sign.",
            cases=both_sides([Chance((1, 1)), Chance((1, -0.5))]),
            ask=_FLIP,
        ),
        Rule(
            "A roll is worth the average of its results, each weighted by its probability.",
            cases=both_sides([_coin(1, 0), *_ROLLS]),
            ask="Are the results equally likely? The weights add up to 1: is a division needed?",
        ),
        Rule(
            "Rolls and choices may follow each other in any order.",
            cases=lambda: _random_trees(0),
            ask=search.LOWEST,
        ),
        Rule(
            "A move that gives the mover another go changes no sign.",
            cases=lambda: [*_EXTRA_GOES, *_random_trees(0.5)],
            ask=_FLIP,
        ),
        Rule(
            "A roll that hands the turn over, as a 1 does in Pig, changes the sign.",
            cases=lambda: [*_pigs(True), *_pigs(False)],
            ask=_FLIP,
        ),
    ],
    library=["advance"],
    read=read_number,
    same=close,
    miss=_value_miss,
    noun="positions",
    stepper=True,
)


def _worth_of(move: Move, position: Any) -> float:
    child = position.play(move)
    return _value(child) if child.player == position.player else 0 - _value(child)


def _choices(positions: list[Tree]) -> list[Tree]:
    return [tree for tree in positions if tree.moves() and not tree.chances()]


_MOVE_WITH_DICE = Task(
    "move_with_dice",
    "Roll or hold?",
    _value,
    rules=[
        *search.ONE_PLY_MOVES,
        Rule(
            "A move that leads to a roll is judged by that roll's average.",
            cases=lambda: _choices(_random_trees(0)),
            ask="What value does your code give each move here, and for whom?",
        ),
        Rule(
            "A move that gives the mover another go changes no sign.",
            cases=lambda: [*_EXTRA_GOES, *_choices(_random_trees(0.5)), *_pigs(False)],
            ask=_FLIP,
        ),
    ],
    library=["advance"],
    read=read_move,
    accepts=lambda move, value, position: close(_worth_of(move, position), value),
    miss=lambda move, value, position: (
        f"The side to move can get {value + 0:.4g}. "
        f"Yours plays `{move}`, which gets {_worth_of(move, position):.4g}."
    ),
    noun="positions",
)


def _in_window(answer: float, value: float, _: Any, alpha: float, beta: float) -> bool:
    """The value, or a bound that lies between the value and the window."""
    return min(value, beta) - 1e-9 <= answer <= max(value, alpha) + 1e-9


def _windows(positions: list[Any], *windows: tuple[float, float]) -> list[Any]:
    return [(position, *window) for position in positions for window in windows]


def _needed(position: Any, alpha: float, beta: float) -> int:
    """The positions that the plainest right answer visits. It does not even cut off at a tie."""
    count, total, left, odds = 1, 0.0, 1.0, position.chances()
    for move in position.moves():
        child, value = position.play(move), _worth_of(move, position)
        if odds:
            count += _needed(child, -inf, inf)
            total, left = total + odds[move] * value, left - odds[move]
            if total + left < alpha - 1e-9 or total - left > beta + 1e-9:
                break
        else:
            same = child.player == position.player
            count += _needed(child, alpha, beta) if same else _needed(child, -beta, -alpha)
            if (alpha := max(alpha, value)) > beta + 1e-9:
                break
    return count


def _is_thrifty(cases: list[Any], learner: Learner) -> None:
    for case in cases:
        visited, enough = learner(*case).visited, _needed(*case)
        if visited > enough:
            raise learner.miss(f"It visits {visited} positions here, and {enough} are enough.")


_WIDE, _NARROW = [(-inf, inf), (-1, 1)], [(-0.25, 0.25), (0.25, 1), (-1, -0.25), (0, 0.125)]
_LOW, _HIGH = (Chance((0.5, x), (0.25, x), (0.125, 0), (0.125, x / 2)) for x in (-1, 1))
_LATE = [Chance((0.25, -x), (0.25, x / 2), (0.5, x)) for x in (1, -1)]

_PRUNED_VALUE = Task(
    "pruned_value",
    "Prune a roll",
    lambda position, alpha, beta: _value(position),
    rules=[
        Rule(
            "With no roll ahead it is alpha-beta: the value, or a bound outside the window.",
            cases=_windows(both_sides(_PLAIN) + trees(search.FORKS), *_WIDE, *_NARROW),
            ask="What is the window from the other player's side?",
        ),
        Rule(
            "With the widest window, a roll is worth its weighted average.",
            cases=_windows(both_sides(_ROLLS + _LATE), *_WIDE),
            ask="Can any result be left out here? Does a roll change `player`?",
        ),
        Rule(
            "A roll stops early only if no results to come could bring it into the window, and "
            "then returns a true bound.",
            cases=_windows(both_sides([*_LATE, _LOW, _HIGH, *_ROLLS]), *_NARROW),
            ask="What is the most that the unread results can add, and the least? Is the sum so "
            "far a bound by itself?",
        ),
        Rule(
            "What goes into an average is a result's value, and not a mere bound on it.",
            cases=_windows(trees([_coin([0.5, 1], -1), _coin([[-0.5, -1]], 1)]), *_NARROW),
            ask="The window is for the average. Is it right for one result alone?",
        ),
        Rule(
            "Rolls and choices may follow each other in any order.",
            cases=lambda: _windows(_random_trees(0), _WIDE[0], _NARROW[0]),
            ask=search.LOWEST,
        ),
        Rule(
            "The sign and the window turn round just when `player` changes.",
            cases=lambda: _windows(
                [*_EXTRA_GOES, *_random_trees(0.5), *_pigs(True)[:10]], _WIDE[0], *_NARROW[1:3]
            ),
            ask="If the same side moves again, what is its window?",
        ),
        Rule(
            "A choice is cut off once it reaches `beta`.",
            test=partial(_is_thrifty, _windows(trees([[1, 0, 0], [0, [-1, 1, 1]]]), _NARROW[0])),
            ask="Does `alpha` rise as you go, and does the child hear of it?",
            status="wasteful",
        ),
        Rule(
            "A roll stops once even the best luck can't lift it above `alpha`.",
            test=partial(_is_thrifty, _windows(trees([_LOW]), *_NARROW[:2])),
            ask="After each result, what would the average be if all the rest were 1?",
            status="wasteful",
        ),
        Rule(
            "A roll stops once even the worst luck can't bring it below `beta`.",
            test=partial(_is_thrifty, _windows(trees([_HIGH]), _NARROW[0], _NARROW[2])),
            ask="After each result, what would the average be if all the rest were -1?",
            status="wasteful",
        ),
        Rule(
            "It makes those cutoffs all the way down, for either player.",
            test=lambda learner: _is_thrifty(_windows(_random_trees(0.5), _WIDE[0]), learner),
            ask="Does every child of a choice get the narrowest window that is safe?",
            status="wasteful",
        ),
    ],
    library=["advance"],
    read=read_number,
    accepts=_in_window,
    miss=_value_miss,
    noun="searches",
    stepper=True,
)


def _three_scores(tree: Any, player: int) -> Any:
    if isinstance(tree, tuple):
        return tree
    return max(
        (_three_scores(branch, (player + 1) % 3) for branch in tree), key=lambda s: s[player]
    )


def _read_scores(value: Any, *_: Any) -> tuple[Any, ...]:
    match value:
        case (Real(), Real(), Real()):
            return tuple(value)
    raise WrongKind("three scores, such as `(1, 5, 2)`")


def _three_way_trees(seed: float = 3) -> list[Any]:
    rng = random.Random(seed)

    def grow(plies: int) -> Any:
        if not plies or rng.random() < 0.1:
            return tuple(rng.sample(range(-500, 500), 3))
        return [grow(plies - 1) for _ in range(2)]

    return [(grow(3 + n // 15), n % 3) for n in range(45)]


_FAVOURITES = [list(row) for row in permutations([(3, 1, 2), (2, 9, 1), (1, 2, 4)])]

_THREE_SCORES = Task(
    "three_scores",
    "Three at the table",
    _three_scores,
    rules=[
        Rule(
            "A finished game is worth its three scores.", cases=[((1, 5, 2), n) for n in range(3)]
        ),
        Rule(
            "The mover takes the branch with their own best score, and all three scores come back.",
            cases=[*product(_FAVOURITES, range(3)), ([(-5, 0, 0), (-2, 1, 1)], 0)],
            ask="Which of the three numbers do you compare? Is there any reason for a minus?",
        ),
        Rule(
            "One level down the next player chooses, and after player 2 comes player 0.",
            cases=[([row], player) for player in range(3) for row in _FAVOURITES],
            ask="Whose turn do you hand to the branch?",
        ),
        Rule(
            "Of branches that are equally good for the mover, the first counts.",
            cases=[(list(row), 0) for row in permutations([(1, 0, 5), (1, 5, 0), (0, 2, 2)])],
            ask="Can an equal score replace your best so far? Do the others' scores have a say?",
        ),
        Rule("The turn goes round and round, in a tree of any depth.", cases=_three_way_trees),
    ],
    read=_read_scores,
    noun="trees",
)

_Table = dict[tuple[int, int, int], float]
_NEAR_ENOUGH = 1e-4


def _pig_chances(goal: int, sides: int) -> _Table:
    win = {(i, j, k): 0.5 for i, j, k in product(range(goal), repeat=3) if i + k < goal}
    change = 1.0
    while change > 1e-9:
        change = 0
        for (mine, theirs, pot), old in reversed(win.items()):
            on = sum(win.get((mine, theirs, pot + face), 1) for face in range(2, sides + 1))
            roll = (1 - win[theirs, mine, 0] + on) / sides
            new = max(roll, 1 - win[theirs, mine + pot, 0]) if pot else roll
            win[mine, theirs, pot], change = new, max(change, abs(new - old))
    return win


def _read_table(value: Any, *_: Any) -> Any:
    if not isinstance(value, dict) or not all(isinstance(p, Real) for p in value.values()):
        raise WrongKind("a dict from `(mine, theirs, pot)` to a probability")
    return value


def _worst_state(answer: _Table, truth: _Table) -> tuple[int, int, int] | None:
    """The state nearest to the goal that is missing or wrong. Other keys do no harm."""
    wrong = [s for s in truth if not abs(answer.get(s, inf) - truth[s]) <= _NEAR_ENOUGH]
    return max(wrong, key=lambda state: (state not in answer, sum(state)), default=None)


def _table_miss(answer: _Table, truth: _Table, *_: int) -> str:
    state = _worst_state(answer, truth)
    assert state is not None
    yours = f"Yours says {answer[state]:.5f}" if state in answer else "Your dict lacks that key"
    return f"With `(mine, theirs, pot)` at `{state}` the chance is {truth[state]:.5f}. {yours}."


_PIG_CHANCES = Task(
    "pig_chances",
    "Solve Pig",
    _pig_chances,
    rules=[
        Rule(
            "Every state in which nobody has won yet is a key.",
            cases=[(2, 6), (3, 6)],
            holds=lambda answer, truth, *_: truth.keys() <= answer.keys(),
            ask="Both scores run from 0 to `goal - 1`. How big can the pot be?",
        ),
        Rule(
            "If any face but 1 wins, the chance is 6/7, since after a 1 your turn may come again.",
            cases=[(2, 6)],
            ask="Do you count all six faces? After a 1, whose chance does the table hold? Do you "
            "sweep until nothing moves?",
        ),
        Rule(
            "In a game this short, rolling beats holding. A face from 2 up adds to the pot. A 1 "
            "loses the pot, and the two scores swap places.",
            cases=[(3, 6), (4, 6), (7, 6)],
            ask="Which state does each face lead to, and which does holding? Whose chance does "
            "the table give there?",
        ),
        Rule(
            "The die has `sides` faces.",
            cases=[(2, 3), (3, 4), (5, 8)],
            ask="Is there a 6 or a 7 in your code?",
        ),
        Rule(
            "Where it is better to hold, the player holds: the pot is banked, and the turn passes.",
            cases=[(8, 2), (12, 3)],
            ask="After you hold, what are your opponent's `mine`, `theirs` and `pot`? And have "
            "the sweeps gone on until no entry moves?",
        ),
    ],
    read=_read_table,
    same=lambda answer, truth: _worst_state(answer, truth) is None,
    miss=_table_miss,
    noun="games",
)

TASKS = _VALUE_WITH_DICE, _MOVE_WITH_DICE, _PRUNED_VALUE, _THREE_SCORES, _PIG_CHANCES


def _new_positions(count: int, rng: random.Random) -> list[Any]:
    scores = [(rng.randint(2, 4), rng.randint(3, 6), rng.choice((0, 2))) for _ in range(4)]
    pigs = [Pig(7, 1 + n // 2, *s, rng.randrange(2), n % 2 == 1) for n, s in enumerate(scores)]
    return [*_random_trees(0.5, count, rng.random()), *pigs]


UNSEEN: dict[str, Draw] = {
    "value_with_dice": partial(_new_positions, 15),
    "move_with_dice": lambda rng: _choices(_new_positions(36, rng)),
    "pruned_value": lambda rng: [
        (position, *rng.choice(_WIDE + _NARROW)) for position in _new_positions(30, rng)
    ],
    "three_scores": lambda rng: _three_way_trees(rng.random())[::4],
    # With few faces the sweeps settle slowly, so luck could tell on an answer's rule for stopping.
    "pig_chances": lambda rng: [(goal, rng.choice(range(4, 9))) for goal in (4, 5, 6)],
}
