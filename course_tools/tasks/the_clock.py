"""Lesson 14: deepening that can be stopped, a table for it, and a plan for the clock."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate
from math import perm
from random import Random
from typing import Any

from course_lib.checks.learner import Attempt, Learner, Miss, once
from course_lib.checks.tasks import Rule, Task
from course_lib.checks.values import brief, close, picture_of, read_number
from course_lib.games import MNK, Quoridor, Tree
from course_tools.tasks import _depth_limit as limit
from course_tools.tasks import _stopping as stopping
from course_tools.tasks.unseen import ANY_CASE, Draw

_COSTS, _DIPPING = [10, 30, 200], [20, 90, 70, 900]

_DEPTH_REACHED = Task(
    "depth_reached",
    "How deep did it get?",
    lambda costs, budget: sum(total <= budget for total in accumulate(costs)),
    rules=[
        Rule("If even the first search costs too much, the depth is 0.",
             cases=[([10], 5), (_COSTS, 9), (_COSTS, 0)],
             ask="The budget runs out in the middle of a search. Has that depth been reached?"),
        Rule("If there is plenty for every search, the depth is their number.",
             cases=[([10], 100), (_COSTS, 5000), (_DIPPING, 50_000), ([], 5)],
             ask="Which depth does `costs[0]` belong to? What if the list ends before the budget?"),
        Rule("A search that is cut off doesn't count, and those before it do.",
             cases=[([10, 300], 50), (_COSTS, 100), (_COSTS, 25)],
             ask="Which was the last search to finish?"),
        Rule("Every search is paid for, once, out of the same budget.",
             cases=[(_COSTS, budget) for budget in (11, 35, 41, 205, 235, 241)],
             ask="How much of the budget is left when the second search begins? And the third?"),
        Rule("A search that fits exactly is finished.", label="exact fit refused",
             cases=[([10], 10), (_COSTS, 40), (_COSTS, 240)],
             ask="What does your comparison say when the two sides are equal?"),
        Rule("It takes the depths in order, and stops at the first that it can't afford.",
             cases=[(_DIPPING, 100), (_DIPPING, 190), ([50, 5], 10), ([10, 10, 10], 25)],
             ask="A later search can cost less, or the same. Does deepening ever skip a depth?"),
    ],
    read=read_number,
    noun="budgets",
)  # fmt: skip

_START = MNK.start(3, 3, 3)
_TWICE = [[[-9]]]  # in the trees below it turns up at two plies
_DEEPENED = [
    (_START.after("b2 a1 c3"), 3, limit.guess),
    (Quoridor.start(5, walls=0), 3, limit.guess),
    (Tree([_TWICE, [[_TWICE]]]), 5, stopping.mobility),
    (Tree([_TWICE, [_TWICE]]), 5, stopping.mobility),
]


class Forgetful(dict[Any, Any]):
    """A table that denies having anything."""

    def __contains__(self, key: object) -> bool:
        return False

    def get(self, key: Any, default: Any = None) -> Any:
        return default


def _table_does_no_harm(learner: Learner) -> None:
    for case in [*limit.endings()[-150::10], (_START.after("b1 a1"), 4, limit.guess)]:
        truth, tried = limit.limited(*case), learner(*case, {})
        if tried.value != truth and learner(*case, Forgetful()).value == truth:
            what = "" if tried.error else f"Yours says {brief(tried.value)}, and not {truth}. "
            raise Miss(what and f"{what}It is right if the table is ignored.", call=tried)


def _takes_any_score(learner: Learner) -> None:
    for score in -9, 9:
        if (value := learner.ask(Tree([score]), 1, limit.gloomy, {})) != score:
            raise learner.miss(f"It should return {score}, and yours returns {brief(value)}.")


def _deepens(learner: Learner, runs: list[Any] = _DEEPENED) -> None:
    for position, height, guess in runs:
        table: dict[Any, Any] = {}
        for depth in range(1, height + 1):
            value = learner.ask(position, depth, guess, table, read=read_number)
            if close(value, truth := limit.limited(position, depth, guess)):
                continue
            what = f"At depth {depth} it should return {truth}, and yours returns"
            if not close(alone := learner.ask(position, depth, guess, {}, read=read_number), truth):
                raise learner.miss(f"{what} {brief(alone)}.", picture_of(position))
            # No call to paste: its table would hold what the faulty code had stored.
            what += f" {brief(value)} with the table from depths 1 to {depth - 1}."
            raise Miss(f"{what} With an empty table it is right.", picture_of(position))


def _remembers(learner: Learner) -> str:
    table: dict[Any, Any] = {}
    clock = stopping.Clock(0, limit.gloomy)
    first = learner.ask(_START, 4, clock.guess, table, read=read_number)
    if (made := len(clock.guessed)) > perm(9, 4) // 2:
        raise learner.miss(f"It makes {made:,} guesses about {len(set(clock.guessed))} boards.")
    again = learner.ask(_START, 4, clock.guess, table, read=read_number)
    if not close(first, again):
        raise Miss(f"Asked twice with one table, it says {first} and then {again}.", status="wrong")
    if len(clock.guessed) > made:
        raise Miss("Asked the same again with the same table, it searched again.")
    return "Right at every depth, and it remembers."


_REMEMBERED_VALUE = Task(
    "remembered_value",
    "One table for every depth",
    limit.limited,
    lambda: limit.endings()[::2],
    rules=[
        Rule("In one search of an m,n,k game, looking in the table changes no value.",
             test=_table_does_no_harm,
             ask="Do you store just what you return, under a key that tells positions apart?"),
        *limit.search_rules(dict),
        Rule("A value may lie far beyond 1 or -1.", test=_takes_any_score,
             ask="What does your best so far start at?"),
        Rule("A stored value answers only for its own position, side to move and depth.",
             test=_deepens, ask="What question did a stored value answer? Is it exactly this one?"),
        Rule("It searches no position twice to the same depth.", test=_remembers, status="wasteful",
             ask="Does every call get the same table, store its value, and find it, even a 0?"),
    ],
    library=("evaluate", "ordered_moves", "canonical"),
    takes="position depth guess table",
    changes="table",
    call=lambda ask, *case: ask(*case, {}),
    read=read_number,
    same=close,
    miss=limit.value_miss,
    show=lambda p, depth, _: replace(picture_of(p), caption=f"depth = {depth}"),
    stepper=True,
)  # fmt: skip

_LAG, _LONGEST, _USUAL, _ROUNDING = 0.1, 100, 30, 1e-9


@once
def _games(learner: Learner) -> dict[int, list[Attempt]]:
    """The calls of a long game on each clock, as far as the first that can't be carried out."""
    games: dict[int, list[Attempt]] = {30: [], 120: [], 240: []}
    for clock, calls in games.items():
        left = float(clock)
        while len(calls) < _LONGEST:
            seconds = learner.ask(left, len(calls), read=read_number)
            calls.append(learner.last)
            left -= seconds + _LAG
            if not (seconds >= -_ROUNDING and left >= -_ROUNDING):
                break
    return games


def _every_move(holds: Callable[..., bool], moves: int = _LONGEST) -> Callable[[Learner], str]:
    """A test that `holds` of the seconds planned, those left after lag, and the spare time."""

    def test(learner: Learner) -> str:
        for clock, calls in _games(learner).items():
            for call in calls[:moves]:
                (left, made), spare = call.args, clock - _LAG * _LONGEST
                free = left - _LAG * (_LONGEST - made)
                if not holds(call.value + _ROUNDING, free + 2 * _ROUNDING, spare):
                    what = f"With a clock of {clock} s, it plans {float(call.value):.3g} s for move"
                    raise Miss(f"{what} {made + 1}, when {left:.4g} s are left.", call=call)
        return "In time, and thinking, on all 3 clocks."

    return test


def _uses_the_clock(learner: Learner) -> None:
    for clock, calls in _games(learner).items():
        used, need = float(sum(c.value for c in calls[:_USUAL])), (clock - _LAG * _LONGEST) / 2
        if used < need - _ROUNDING:
            raise Miss(f"With a clock of {clock} s yours uses {used:.1f} s, and needs {need:g}.")


_TIME_PLAN = Task(
    "time_plan",
    "Plan the clock",
    takes="seconds_left moves_made",
    rules=[
        Rule("It gives a number for every move that it gets to, up to the hundredth.",
             test=_every_move(lambda seconds, *_: seconds == seconds)),
        Rule("It never plans less than 0 s.", test=_every_move(lambda seconds, *_: seconds >= 0),
             ask="Work your formula out for this move. Which part of it is below 0?"),
        Rule("Each thought leaves 0.1 s of lag for this move, and for every one that may follow.",
             test=_every_move(lambda seconds, free, spare: seconds <= free),
             ask="If the game lasts 100 moves, how much of what is left here is free for thought?"),
        Rule("It uses half of the spare time in the first 30 moves.", test=_uses_the_clock,
             ask="What is time worth once the game is over?", status="wasteful"),
        Rule("Each of those moves gets at least 1/200 of the spare time.", status="wasteful",
             test=_every_move(lambda seconds, _, spare: seconds >= spare / 200, _USUAL),
             ask="One rushed move can lose a game. Where did its time go?"),
    ],
)  # fmt: skip

_DEEPEST_VALUE = Task(
    "deepest_value",
    "Survive being stopped",
    stopping.depth_due,
    stopping.stoppings,
    stopping.DEEPENING_RULES,
    takes="position max_depth guess stop",
    changes="guess stop",
    call=stopping.deepen,
    accepts=stopping.deepened_well,
    miss=stopping.deepening_miss,
    show=stopping.show,
    diagnose=stopping.leak_in,
    noun="runs",
)

_READY_MOVE = Task(
    "ready_move",
    "A move at any moment",
    stopping.worth_of_moves,
    stopping.hurries,
    stopping.HURRY_RULES,
    takes="position guess stop",
    changes="guess stop",
    call=stopping.hurry,
    show=stopping.show,
    accepts=lambda *told: not stopping.hurry_flaws(*told),
    miss=lambda *told: next(iter(stopping.hurry_flaws(*told).values())),
    noun="runs",
    edition=2,
)

TASKS = _DEPTH_REACHED, _REMEMBERED_VALUE, _TIME_PLAN, _DEEPEST_VALUE, _READY_MOVE


def _new_budgets(rng: Random) -> Iterator[tuple[list[int], int]]:
    for length in sorted([2, 3, 4] * 5):
        costs = [rng.randint(5, 30 * 3**depth) for depth in range(length)]
        yield costs, rng.choice([*accumulate(costs)]) + rng.choice((-1, 0, 4))


def _new_deepenings(rng: Random) -> list[Rule]:
    boards = [_START.after(" ".join(rng.sample(_START.cells(), n))) for n in (4, 4, 4, 4, 3, 3)]
    return [Rule(ANY_CASE, test=partial(_deepens, runs=[(b, 3, limit.guess) for b in boards]))]


UNSEEN: dict[str, Draw] = {
    "depth_reached": _new_budgets,
    "remembered_value": _new_deepenings,
    "deepest_value": stopping.new_stoppings,
    "ready_move": stopping.new_hurries,
}
