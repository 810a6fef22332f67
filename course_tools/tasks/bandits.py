"""Lesson 08: the UCB score, two budgets, and a position that fools flat sampling."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from math import isclose, log, log2, log10, sqrt
from random import Random

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.tasks import Mistake, Rule, Task
from course_lib.checks.values import picture_of, read_number
from course_lib.game import Move
from course_lib.games import MNK
from course_tools.tasks._machines import (
    REGRET_RULES,
    SEARCH_RULES,
    names_an_arm_on_budget,
    names_arms,
)
from course_tools.tasks._traps import favourites_rule, trap_rules
from course_tools.tasks.unseen import ANY_CASE, Draw


def _ucb(total: float, visits: int, parent_visits: int, c: float) -> float:
    return total / visits + c * sqrt(log(parent_visits) / visits)


def _near(one: float, other: float) -> bool:
    return isclose(one, other, rel_tol=1e-5, abs_tol=1e-6)  # wide enough for np.float32


def _bonus_times(factor: float, **changed: float) -> Callable[[Learner], None]:
    """A test: with those arguments changed, the bonus is `factor` times as large."""

    def test(learner: Learner) -> None:
        usual = {"total": 0, "visits": 4, "parent_visits": 100, "c": 1}  # so all is bonus
        one, other = (learner.ask(*c.values(), read=read_number) for c in (usual, usual | changed))
        if not one or not _near(other, factor * one):
            [(name, value)] = changed.items()
            raise learner.miss(
                f"With no points, the score is all bonus. Yours is {one:.4g} with "
                f"`{name}={usual[name]}`, and {other:.4g} with `{name}={value}`."
            )

    return test


def _bonus_is_positive(learner: Learner) -> None:
    if (bonus := learner.ask(0, 4, 100, 1, read=read_number)) <= 0:
        raise learner.miss(f"With no points, the score is all bonus, and yours is {bonus:.4g}.")


def _bonus_grows(learner: Learner) -> None:
    few, many = (learner.ask(0, 4, parent, 1, read=read_number) for parent in (10, 100))
    if many <= few:
        raise learner.miss(f"Yours is {few:.4g} with `parent_visits=10`, and {many:.4g} with 100.")


_UCB = Task(
    "ucb",
    "The UCB score",
    _ucb,
    cases=[
        (3, 4, 10, 0), (2.5, 7, 9, 0), (1, 1, 1, 1), (3, 4, 10, 2), (0, 1, 2, 1), (1.5, 2, 2, 1),
        (0, 5, 20, 0.5), (7, 7, 30, 1.4), (31, 50, 200, 0.7), (0.5, 3, 1000, 3),
        (612.5, 900, 1000, 1), (40_000, 70_000, 100_000, 0.25),
    ],
    rules=[
        Rule(
            "With `c=0` it is the child's average score, with nothing rounded.",
            lambda total, visits, parent_visits, c: c == 0,
            ask="Put these numbers into your formula. What is left of each part?",
        ),
        Rule("A bonus is added to that.", test=_bonus_is_positive),
        Rule(
            "Twice the `c` gives twice the bonus.",
            test=_bonus_times(2, c=2),
            ask="Does `c` multiply the whole bonus, once, from outside the root?",
        ),
        Rule(
            "The bonus grows while the other children are visited.",
            test=_bonus_grows,
            ask="Which of the two counts belongs in the logarithm, and which below the line?",
        ),
        Rule(
            "Four times the `visits` give half the bonus.",
            test=_bonus_times(1 / 2, visits=16),
            ask="Is the division by `visits` inside the root, and outside the logarithm?",
        ),
        Rule(
            "The bonus grows as the root of the logarithm of `parent_visits`.",
            test=_bonus_times(sqrt(2), parent_visits=10_000),
            ask="Whose visits do you take the logarithm of, and have you added anything to them?",
        ),
        Rule(
            "The bonus has no factor but `c`.",
            lambda total, visits, parent_visits, c: total == 0,
            ask="Divide your number by the right one. Where could that factor come from?",
        ),
        Rule("The score is the average plus the bonus."),
    ],
    mistakes=[
        Mistake(
            "wrong base of logarithm",
            "a formula with a logarithm to base 2 or 10",
            "Which function of `math` is the natural logarithm, ln?",
            lambda t, n, parent, c: t / n + c * sqrt(log2(parent) / n),
            lambda t, n, parent, c: t / n + c * sqrt(log10(parent) / n),
        ),
        Mistake(
            "extra factor of 2",
            "a formula with both `c` and a 2 under the root",
            "Books that write that 2 have chosen `c` already. What is left for it to do here?",
            lambda t, n, parent, c: _ucb(t, n, parent, c * sqrt(2)),
        ),
    ],
    read=read_number,
    same=_near,
)  # fmt: skip

_CHOOSE_ARM = Task(
    "choose_arm", "Beat a regret budget", rules=REGRET_RULES, takes="totals pulls rng"
)

_BEST_ARM = Task(
    "best_arm",
    "Only the last choice counts",
    rules=SEARCH_RULES,
    takes="pull arms budget",
    changes="pull",
    edition=2,
)


@cache
def _averages(position: MNK) -> dict[Move, Fraction]:
    """Each move's mean score in playouts. Exact, because ties matter."""
    averages = {}
    for move in position.moves():
        after = position.play(move)
        outcome = after.outcome()
        replies = _averages(after).values() if outcome is None else [Fraction(outcome + 1, 2)]
        averages[move] = 1 - sum(replies, Fraction()) / len(replies)
    return averages


def _is_new(learner: Learner) -> None:
    if learner.answer.canonical() == MNK.from_diagram("X../.O./..X", 3).canonical():
        what = "That is the lesson's position, or a mirror image of it. There are others."
        raise Miss(what, picture_of(learner.answer))


_at_random = partial(favourites_rule, "In random play", _averages)

_FLAT_TRAP = Task(
    "flat_trap",
    "Fool flat sampling",
    rules=[
        *trap_rules((3, 3, 3), 0, "a tic-tac-toe position"),
        Rule("It is not the lesson's.", test=_is_new, label="lesson's position"),
        _at_random("A move with the top average in random play is a mistake.", any,
                   "A few playouts can mislead anywhere. Where would exact averages do so?"),
        _at_random("So is every move that ties with it.", all,
                   "Do you test all the moves with the top score?", "only a tie"),
    ],
)  # fmt: skip

TASKS = _UCB, _CHOOSE_ARM, _BEST_ARM, _FLAT_TRAP


def _new_child(most: int, rng: Random) -> tuple[float, int, int, float]:
    visits = rng.randint(1, most)
    return (
        rng.randint(0, 2 * visits) / 2,
        visits,
        rng.randint(visits, most),
        rng.randint(1, 30) / 10,
    )


UNSEEN: dict[str, Draw] = {
    "ucb": lambda rng: [_new_child(most, rng) for most in (10, 10, 100, 100, 1000, 1000)],
    "choose_arm": lambda rng: [Rule(ANY_CASE, test=partial(names_arms, rng.getrandbits(32)))],
    "best_arm": lambda rng: [
        Rule(ANY_CASE, test=partial(names_an_arm_on_budget, rng.getrandbits(32))) for _ in range(5)
    ],
}
