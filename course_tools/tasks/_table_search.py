"""The rules for a table, whatever its entries look like: we ask, keep the table, and ask again."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from math import inf
from typing import Any

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.tasks import Mistake, Rule
from course_lib.checks.values import picture_of, read_number
from course_lib.games import MNK, Tree
from course_lib.search import solve
from course_tools.tasks._pruning import Probe
from course_tools.tasks._samples import near_the_end
from course_tools.tasks._searches import AGAIN, new_live_positions, trees
from course_tools.tasks._trees import below, both_sides, random_trees
from course_tools.tasks._windows import NARROW, WIDEST, Window, is_value_or_bound, window_miss

_Script = Sequence[tuple[Any, float, float]]
"""Calls that share one table. Each script keeps to one game, as a learner's table may expect."""

_WINDOWS = WIDEST, *NARROW, (-0.5, 0.5), (0.5, inf), (-inf, -0.5)
_CHOICES = trees([[0, 1], [1, 0], [0]])
_REPLIES = trees([[[0, -1]], [[-1, 0]], [[0]]])
_value: Callable[[Any], float] = cache(lambda position: solve(position).value)


def probe(position: Any) -> Any:
    """The position as a learner's search gets it."""
    return Probe.of(position, []) if isinstance(position, Tree) else position


def _run(scripts: Callable[[], Iterable[_Script]], learner: Learner) -> None:
    for script in scripts():
        table: dict[Any, Any] = {}
        for number, (position, *window) in enumerate(script):
            answer = learner.ask(probe(position), *window, table, read=read_number)
            if not is_value_or_bound(answer, truth := _value(position), position, *window):
                calls = (f"alphabeta_table({p!r}, {a}, {b}, t)" for p, a, b in script[: number + 1])
                what = window_miss(answer, truth, position, *window)
                what = f"Run `t = {{}}; {'; '.join(calls)}`. In the last call, {what}"
                # Repeated alone, a later call would start from a table that is already wrong.
                raise Miss(what, picture_of(position), call=None if number else learner.last)


def _after(positions: list[Tree], first: Window) -> list[_Script]:
    return [[(p, *first), (p, *second)] for p, second in product(positions, _WINDOWS)]


def _one_by_one(*pairs: Sequence[Any]) -> list[_Script]:
    return [[(position, *WIDEST) for position in pair] for pair in pairs]


def _big_positions() -> list[Any]:
    boards = [*near_the_end([(3, 3, 3)], 5, 6)[-10:], *near_the_end([(3, 4, 3)], 4, 6)[-4:]]
    return [*random_trees(70, 5, seed=6), *boards, MNK.from_diagram(".O./.../OXX", 3)]


def _like_a_game(roots: list[Any], rng: random.Random) -> Iterator[_Script]:
    for root in roots:
        near = list(below(root, 2))
        again: list[Any] = [
            (rng.choice((root, rng.choice(near))), *rng.choice(_WINDOWS)) for _ in range(7)
        ]
        yield [*again, (root, *WIDEST)]


def new_games(rng: random.Random) -> Callable[[Learner], None]:
    scripts = list(_like_a_game(new_live_positions(rng)[1::2], rng))
    return partial(_run, lambda: scripts)


def _rule(says: str, scripts: Callable[[], Iterable[_Script]], ask: str) -> Rule:
    return Rule(says, test=partial(_run, scripts), ask=ask)


TRUE_ENTRIES = [
    _rule(
        "An exact value comes out of the table as it went in.",
        lambda: _after(trees([[1], [-1], [1, 0], [0, 1], [[1]], [[-1]]]), WIDEST),
        "Print `t` after one call. Is each value under its own position, and read back as it is?",
    ),
    _rule(
        "The key tells positions apart, even if they differ only in the side to move.",
        lambda: _one_by_one(both_sides([[1]]), both_sides([[[1]]]), trees([[1], [-1], [0]] * 3)),
        "What does your key leave out? Is a position worth the same to both players?",
    ),
    _rule(
        "A result above `beta` is stored, and later used, only as 'at least this much'.",
        lambda: _after(_CHOICES, (-inf, -0.5)),
        "What do you store after a cutoff? And for which later windows is that an answer?",
    ),
    _rule(
        "A result below `alpha` is stored, and later used, only as 'at most this much'.",
        lambda: _after(_REPLIES, (0.5, inf)),
        "What do you store when no move beats `alpha`? For which later windows is that an answer?",
    ),
    _rule(
        "A result that equals `alpha` or `beta` is only a bound, too.",
        lambda: _after(_CHOICES, (-1, 0)) + _after(_REPLIES, (0, 1)),
        "Does a search go on after a move that is worth just `beta`? Is it `<`, or `<=`?",
    ),
    _rule(
        "It stays right in a deep search, which meets positions again under other windows.",
        lambda: _one_by_one(*zip(AGAIN + _big_positions())),
        "Is each result judged against the window that it was searched with? Is the key complete?",
    ),
    _rule(
        "It stays right when one table serves many calls, and old entries meet new results.",
        lambda: _like_a_game(_big_positions(), random.Random(0)),
        "If an entry narrows the window, or is merged with a result, is what you store still true?",
    ),
]

# A right search may store only children, or leave out positions with few moves.
_ZEROS = Tree([0, 0, 0]), Tree([[0, 0, 0]])
_FIRSTS = (0.25, 0.5), (-0.5, 0.5), (-0.5, -0.25)  # in which 0 fails low, is exact, fails high


def _reads(learner: Learner, tree: Tree, *windows: Window) -> int:
    """How many leaves the last of these searches reads, when they share a table."""
    table, reached = dict[Any, Any](), list[float]()
    for window in windows:
        reached.clear()
        learner(Probe.of(tree, reached), *window, table)
    return len(reached)


def _claims(learner: Learner) -> tuple[str, ...]:
    """What each first search's entry is later taken for: rightly, upper, exact and lower."""

    def claim(tree: Tree, first: Window) -> str:
        at_most, at_least = (not _reads(learner, tree, first, w) for w in ((0.75, 1), (-1, -0.75)))
        return ("none", "upper", "lower", "exact")[at_most + 2 * at_least]

    found = [tuple(claim(tree, first) for first in _FIRSTS) for tree in _ZEROS]
    return found[set(found[0]) == {"none"}]


_RAISED_ALPHA = Mistake(
    "flags from the raised alpha",
    "a search that judges its result against `alpha` as the loop left it",
    "After the loop, can the best value ever be above `alpha`? Which `alpha` do you mean?",
)


def false_claim(learner: Learner) -> Mistake | None:
    """What is wrong with the entries, in a search that gets the earlier rules right."""
    for rule in TRUE_ENTRIES[:2]:
        assert rule.test
        rule.test(learner)
    match _claims(learner):
        case "upper", "upper", "upper":
            return _RAISED_ALPHA
        case "lower", "exact", "upper":
            does = "a search that takes its upper bounds for lower ones, and the reverse"
            ask = "After a cutoff some moves are untried. Could they raise the value, or lower it?"
            return Mistake("flags swapped", does, ask)
        case "exact", "exact", "exact":
            does = "a search that takes a stored bound for the exact value"
            ask = "Does an entry record that it is only a bound? Does the reading respect that?"
            return Mistake("bound stored as exact", does, ask)
    return None


def _reads_its_table(learner: Learner) -> None:
    if all(_reads(learner, tree, w, w) for tree in _ZEROS for w in _FIRSTS):
        raise learner.miss("Its values are right. But asked twice, it searches this tree twice.")


def _serves_other_windows(learner: Learner) -> None:
    what = "Its values are right. But after an exact result for this tree, it searches it again."
    if (claims := _claims(learner)) == ("upper", "upper", "lower"):
        raise learner.miss(what, ask=_RAISED_ALPHA.advice[1], label=_RAISED_ALPHA.label)
    if set(claims) == {"none"}:
        raise learner.miss(what)


def _searches_once(learner: Learner) -> str:
    once, twice = (Tree([[0.1, 0.2, 0.3]] * times) for times in (1, 2))
    if all(_reads(learner, once, w) < _reads(learner, twice, w) for w in ((0.5, inf), WIDEST)):
        raise learner.miss("Both moves here lead to one position, and yours searches it twice.")
    return "Right with fresh tables and with used ones, and the table saves work."


USEFUL_ENTRIES = [
    Rule(
        "Asked the same question again, it answers from the table that it was given.",
        test=_reads_its_table,
        ask="Is each result stored in that very dictionary, before any `return`? Do you look it "
        "up under the same key, and the same spelling of each flag?",
        status="wasteful",
    ),
    Rule(
        "An exact entry also answers a question with another window.",
        test=_serves_other_windows,
        ask="A position's value doesn't depend on the window. Does your key, or your reading?",
        status="wasteful",
    ),
    Rule(
        "A position that two paths lead to is searched once.",
        test=_searches_once,
        ask="Does every call, all the way down, get the same table and use it?",
        status="wasteful",
    ),
]
