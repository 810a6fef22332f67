"""Lesson 14's searches that are stopped. A case ends with the guesses that there is time for."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, count, permutations
from math import inf
from typing import Any, NamedTuple

from course_lib.checks.learner import Learner
from course_lib.checks.report import Example
from course_lib.checks.tasks import Mistake, Rule
from course_lib.checks.values import WrongKind, close, picture_of, read_move, read_number
from course_lib.game import Move
from course_lib.games import Tree
from course_tools.tasks.unseen import ANY_CASE

_BIG = Tree.uniform(3, 7)
_GRACE = 10  # guesses after the time is up: a search need not look at the clock at every leaf


@dataclass
class Clock:
    """Time passes by one tick a guess, however often the search looks at the clock."""

    limit: float
    evaluate: Callable[[Any], float]

    def __post_init__(self) -> None:
        self.guessed: list[Any] = []

    def guess(self, position: Any) -> float:
        self.guessed.append(position)
        return self.evaluate(position)

    def stop(self) -> bool:
        return len(self.guessed) >= self.limit

    def __reduce__(self) -> tuple[Any, ...]:
        # A report saves `guess` and `stop` apart, and both must come back on one wound clock.
        return _wound, (self.limit, self.evaluate)


_clock = cache(Clock)


def _wound(limit: float, evaluate: Callable[[Any], float]) -> Clock:
    clock = _clock(limit, evaluate)
    clock.guessed = []
    return clock


def _time_for(limit: float) -> str:
    return "Never stopped" if limit == inf else f"With time for {limit} of its guesses"


def mobility(position: Any) -> int:
    return len(position.moves())


@cache
def _plain(position: Any, depth: int) -> tuple[float, int]:
    """The value at this depth, and the guesses that a search with no pruning makes for it."""
    if (outcome := position.outcome()) is not None:
        return outcome, 0
    if depth == 0:
        return mobility(position), 1
    below = [_plain(position.play(move), depth - 1) for move in position.moves()]
    return max(-value for value, _ in below), sum(guesses for _, guesses in below)


@cache
def _trees(seed: float = 0) -> list[tuple[Tree, int]]:
    """Trees and their heights."""
    rng = random.Random(seed)

    def grow(height: int, leaves: Iterator[int]) -> Any:
        if height == 0:
            return next(leaves)
        heights = [height - 1] + [rng.randrange(height) for _ in range(rng.randrange(3))]
        return [grow(below, leaves) for below in rng.sample(heights, len(heights))]

    trees = [(Tree([-1, [-2]]), 2), (Tree([[-3], [4, 5]]), 2), (Tree([[[1]], [[2, 3]]]), 3)]
    for height in (3, 3, 3, 4, 4, 4, 5, 5):
        scores = (number * rng.choice((1, -1)) for number in count(1))
        trees.append((Tree(grow(height, scores)), height))
    return trees


class Deepened(NamedTuple):
    depth: int
    value: float
    late: float


def _read_pair(pair: Any, position: Tree, max_depth: int, *_: Any) -> tuple[int, float]:
    try:
        depth, value = map(read_number, pair)
        return range(max_depth + 1).index(depth), value
    except (TypeError, ValueError, WrongKind):
        raise WrongKind(f"a pair `(depth, value)` with a depth from 0 to {max_depth}") from None


def deepen(ask: Callable[..., Any], tree: Tree, max_depth: int, limit: float) -> Deepened:
    clock = _wound(limit, mobility)
    depth, value = ask(tree, max_depth, clock.guess, clock.stop, read=_read_pair)
    return Deepened(depth, value, len(clock.guessed) - limit)


def depth_due(tree: Tree, max_depth: int, limit: float) -> int:
    """The depth that even a search with no pruning has time for."""
    costs = accumulate(_plain(tree, depth)[1] for depth in range(max_depth + 1))
    return max(0, sum(total < limit for total in costs) - 1)


def _is_whole(got: Deepened, due: int, tree: Tree, *_: Any) -> bool:
    return close(got.value, _plain(tree, got.depth)[0])


def deepened_well(got: Deepened, due: int, tree: Tree, *_: Any) -> bool:
    return _is_whole(got, due, tree) and got.depth >= due and got.late <= _GRACE


def deepening_miss(got: Deepened, due: int, tree: Tree, max_depth: int, limit: float) -> str:
    said = f"{_time_for(limit)}, and with `max_depth={max_depth}`, it returns `{got[:2]}`."
    if got.late > _GRACE:
        return f"{said} It made {got.late} more guesses after the time was up."
    if _is_whole(got, due, tree) or (limit == inf and got.depth < due):
        return f"{said} There was time for depth {due}."
    return (
        f"{said} At depth {got.depth} this tree is worth {_plain(tree, got.depth)[0]}. "
        "In this check, `guess(position)` is the number of moves in the position."
    )


def leak_in(learner: Learner) -> Mistake | None:
    """If only stopped runs have wrong values, which part of the stopped search gets out."""
    runs = [(deepen(learner.ask, *case), *case) for case in stoppings()]
    wrong = [(got, tree, limit) for got, tree, _, limit in runs if not _is_whole(got, 0, tree)]
    if any(limit == inf for *_, limit in wrong) or sum(got.depth > 0 for got, *_ in wrong) < 3:
        return None
    if all(got.value == _plain(tree, max(got.depth - 1, 0))[0] for got, tree, _ in wrong):
        does = "a search that reports the depth that was cut short"
        return Mistake("unfinished depth reported", does, "Which search is the value from?")
    does = "a search that keeps a value from a search that was cut short"
    return Mistake("unfinished search used", does, "What is it worth if some moves were not heard?")


def show(position: Any, *numbers: Any) -> Example:
    *depth, limit = numbers
    caption = [f"max_depth = {d}" for d in depth] + [_time_for(limit).lower()]
    if position == _BIG:
        return Example(f"Tree.uniform(3, 7), with 3 moves at each of 7 plies\n{', '.join(caption)}")
    return replace(picture_of(position), caption=", ".join(caption))


def stoppings() -> list[tuple[Tree, int, float]]:
    cases = [(tree, depth, limit) for tree, depth in _trees() for limit in (inf, *range(12))]
    return cases + [(_BIG, 6, limit) for limit in (inf, 5, 15, 45, 70, 130, 200)]


def new_stoppings(rng: random.Random) -> list[Any]:
    """A stopped search need reach no set depth: that depends on how it spends its guesses."""
    trees = _trees(rng.random())[3:]
    runs = [(tree, height, rng.randrange(12)) for tree, height in trees * 2]
    runs += [(_BIG, 6, limit) for limit in rng.sample(range(5, 200), 3)]

    def stops_well(learner: Learner) -> None:
        for tree, depth, limit in runs:
            if not deepened_well(got := deepen(learner.ask, tree, depth, limit), 0, tree):
                what = deepening_miss(got, 0, tree, depth, limit)
                raise learner.miss(what, show(tree, depth, limit))

    in_peace = [(tree, rng.randint(1, height), inf) for tree, height in trees]
    return [*in_peace, Rule(ANY_CASE, test=stops_well)]


def _in_peace(depth: int, *trees: Any) -> list[tuple[Tree, int, float]]:
    return [(Tree(tree), depth, inf) for tree in trees]


def _midway(tree: Tree, max_depth: int, limit: float) -> bool:
    return limit < inf and depth_due(tree, max_depth, limit) > 0


def _at_once(tree: Tree, max_depth: int, limit: float) -> bool:
    return depth_due(tree, max_depth, limit) == 0


DEEPENING_RULES = [
    Rule("Left in peace, it reaches `max_depth`, and returns that with a value.",
         lambda tree, max_depth, limit: limit == inf, holds=lambda got, due, *_: got.depth == due,
         ask="`stop()` is never true here. What ends your loop, and which depth do you report?"),
    Rule("At depth 1, a move is worth minus the guess for the position that it leads to.",
         cases=_in_peace(1, [[5]], [[[1], [2, 3], [4]]]),
         ask="For whom does `guess` speak? Does your search stop after exactly one ply?"),
    Rule("A finished game, even a draw, is worth its outcome, even at the limit.",
         cases=_in_peace(1, [3], [-3], [0]) + _in_peace(2, [0, [0]], [[2]]),
         ask="Do you ask first whether `outcome()` is `None`, and return it as it is?"),
    Rule("At every ply, the best move for the player there counts.",
         lambda tree, max_depth, limit: limit == inf,
         ask="The clock plays no part here. Is the search right by itself, and any window?"),
    Rule("When it is stopped, it still returns a pair.", _midway, holds=lambda *_: True,
         ask="What does the search hand up when the time is gone, and who deals with that?"),
    Rule(f"Once the time is up, it makes {_GRACE} more guesses at most.", _midway,
         holds=lambda got, *_: got.late <= _GRACE, label="stops too late",
         ask="One depth can take longer than all before it. Where do you ask `stop()`?"),
    Rule("The value and the depth are those of one search that finished.", _midway, holds=_is_whole,
         ask="It is right when it is left to finish. What gets out of a search that is cut short?"),
    Rule("That search is the deepest that there was time for.", _midway,
         ask="Does it try depth 1, 2, 3 in turn, once each, and keep each result as it comes?"),
    Rule("If no search finishes, it returns `(0, guess(position))`.", _at_once,
         ask="What is your answer before the first search, and can half a search replace it?"),
]  # fmt: skip


class Readied(NamedTuple):
    move: Move
    guessed: list[Any]


def _peek(position: Any) -> float:
    """In the trees of `hurries`, the one leaf below a position is its guess."""
    return -(position.play("a").outcome() or 0) if position.moves() else 0


def hurry(ask: Callable[..., Any], tree: Tree, limit: float) -> Readied:
    clock = _wound(limit, _peek)
    return Readied(ask(tree, clock.guess, clock.stop, read=read_move), clock.guessed)


def worth_of_moves(tree: Tree, limit: float) -> dict[Move, float]:
    children = {move: tree.play(move) for move in tree.moves()}
    return {m: 0 - (c.outcome() or _peek(c)) for m, c in children.items()}


def hurries() -> list[tuple[Tree, float]]:
    rows: list[Any] = [([0.2], [0.6], [0.4]), ([-0.2], [-0.6], [-0.4]), (-1, -1)]
    rows += [(end, [0.3], [-0.5]) for end in (1, 0, -1)] + [(0, -1, [-0.5]), (-1, -1, [-0.5])]
    trees = dict.fromkeys(Tree(row) for items in rows for row in permutations(items))
    trees |= dict.fromkeys(Tree(row, player=1) for row in rows)
    return [(tree, limit) for limit in (inf, 0, 1, 2) for tree in trees]


def new_hurries(rng: random.Random) -> Iterator[tuple[Tree, float]]:
    guesses = [[n / 20] for n in range(-12, 13) if n]
    for limit in (inf, 0, 1, 2) * 8:
        row = rng.sample([1, 0, -1, -1, *rng.sample(guesses, 6)], 3)
        yield Tree(row, rng.randrange(2)), limit


def hurry_flaws(got: Readied, worth: dict[Move, float], tree: Tree, limit: float) -> dict[str, str]:
    """What is wrong with the move, by kind, in the order of the rules."""
    ends = [move for move in worth if tree.play(move).outcome() is not None]
    seen = [move for move in worth if move not in ends and tree.play(move) in got.guessed]
    best = max(ends + seen, key=worth.__getitem__, default=got.move)
    said = f"{_time_for(limit)}, it plays `{got.move}`"
    known = f"worth {worth[got.move]:g}" if got.move in ends + seen else "with no guess about it"
    worse = f"{said}, {known}, though `{best}` is worth {worth[best]:g}."
    flaws = {
        "late": len(got.guessed) > limit and f"{said}, after {len(got.guessed)} of them.",
        "early": len(seen) < min(limit, len(worth) - len(ends)) and worth[best] < 1
        and f"{said}, having guessed about {len(seen)} of the moves that don't end the game.",
        "guess": worth[got.move] < worth[best] and best in seen and worse,
        "fact": worth[got.move] < worth[best] and worse,
        "loss": worth[got.move] == -1 < max(worth.values()) and f"{said}, which loses at once.",
    }  # fmt: skip
    return {kind: what for kind, what in flaws.items() if what}


def _never(kind: str) -> Callable[..., bool]:
    return lambda *told: kind not in hurry_flaws(*told)


def _all_open(tree: Tree) -> bool:
    return all(isinstance(branch, tuple) for branch in tree.branches)


HURRY_RULES = [
    Rule("Left in peace, it plays the move with the best guess, even if all are bad.",
         lambda tree, limit: limit == inf and _all_open(tree),
         ask="For whom does the guess after a move speak? What does your best so far start at?"),
    Rule("A move that ends the game is worth its outcome.", lambda tree, limit: limit == inf,
         ask="For whom does `outcome()` speak after the move? Does a draw count as an end?"),
    Rule("It has a legal move, however soon it is stopped.", holds=lambda *_: True,
         ask="What is your answer before the first guess?"),
    Rule("It makes no guess once the time is up.", holds=_never("late"),
         ask="Do you ask `stop()` before every guess, the first included, and act on it?"),
    Rule("Until then it goes on, and each guess goes to a new move that doesn't end the game.",
         holds=_never("early"), ask="Does it give up early, or spend a guess in vain?"),
    Rule("When it is stopped, the guesses that it has made still count.", holds=_never("guess"),
         ask="How does the move that it plays come out on top? Is every guess kept, and where "
         "does a move with no guess rank beside them?"),
    Rule("A move that ends the game counts even when the time is up.", holds=_never("fact"),
         ask="`play` and `outcome` cost no time. Does the clock keep you from any of the moves?"),
    Rule("A move that it knows nothing about is better than one that loses at once.",
         ask="What should a move be worth when there was no time to guess about it?"),
]  # fmt: skip
