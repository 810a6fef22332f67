"""Lesson 08's two contests on slot machines. Their other rules only explain a lost contest."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import Any

from course_lib.checks.learner import Learner, Miss, once
from course_lib.checks.report import Example
from course_lib.checks.tasks import Rule
from course_lib.checks.values import WrongKind

_MACHINES = 3 * [
    (0.05, 0.1, 0.15, 0.55),
    (0.1, 0.1, 0.1, 0.15, 0.5),
    (0.05, 0.1, 0.1, 0.15, 0.5),
    (0.1, 0.1, 0.15, 0.15, 0.2, 0.55),
]
_PULLS, _REGRET = 2_000, 50
_UNLUCKY_PULLS = 5  # bad luck is dealt out, since a dozen runs left to chance may hold none

_CROWD = [0.8] + 3 * [0.65] + 28 * [0.2]
_BUDGET, _RUNS, _NEEDED = 480, 200, 150  # even shares find about 122, and halving about 186


@dataclass(repr=False)
class Machine:
    """Calling it pulls an arm."""

    chances: list[float]
    luck: Random
    barren: int = 0
    """How many of the best arm's first pulls pay nothing."""

    def __post_init__(self) -> None:
        self.best = self.chances.index(max(self.chances))
        self.totals, self.pulls = [0] * len(self.chances), [0] * len(self.chances)
        self.named = self.best

    def __call__(self, arm: int) -> int:
        self.pulls[arm] += 1
        lucky = self.luck.random() < self.chances[arm]
        paid = int(lucky and (arm != self.best or self.pulls[arm] > self.barren))
        self.totals[arm] += paid
        return paid

    def regret(self) -> float:
        return sum(n * (max(self.chances) - self.chances[a]) for a, n in enumerate(self.pulls))

    def table(self) -> Example:
        """The best arms, the most pulled, and the one that was named."""
        arms = range(len(self.pulls))
        top = [sorted(arms, key=by.__getitem__)[-6:] for by in (self.chances, self.pulls)]
        shown = sorted({*top[0], *top[1], self.named})
        rows = {"arm": arms, "chance": self.chances, "pulls": self.pulls, "paid": self.totals}
        return Example(
            "\n".join(f"{n:6}" + "".join(f"{row[a]:6}" for a in shown) for n, row in rows.items())
        )


def _arm_among(arms: int) -> Callable[..., int]:
    def read(value: Any, *_: Any) -> int:
        if type(value) is not int or not 0 <= value < arms:
            raise WrongKind(f"an arm's number, from 0 to {arms - 1}")
        return value

    return read


def _regret_run(learner: Learner, seed: int, pulls: int = _PULLS) -> Machine:
    chances = _MACHINES[seed % len(_MACHINES)]
    # The strategy has a generator of its own, so using it doesn't change the machine's luck.
    luck, rng, read = Random(seed), Random(1000 + seed), _arm_among(len(chances))
    run = Machine(luck.sample(chances, len(chances)), luck, _UNLUCKY_PULLS * (seed % 3 == 0))
    for step in range(pulls):
        first = step < len(chances)
        run(step if first else learner.ask(run.totals[:], run.pulls[:], rng, read=read))
    return run


@once
def _regret_runs(learner: Learner) -> list[Machine]:
    return [_regret_run(learner, seed) for seed in range(len(_MACHINES))]


def names_arms(seed: int, learner: Learner) -> None:
    """Its regret on a new machine is partly luck, and is not judged."""
    _regret_run(learner, seed, _PULLS // 4)


def _regret(learner: Learner) -> tuple[bool, str]:
    regret = fmean(run.regret() for run in _regret_runs(learner))
    return regret <= _REGRET, f"Its average regret is {regret:.1f}, and the budget is {_REGRET}."


def _prefers(*arms: tuple[int, int]) -> Callable[[Learner], None]:
    """A test: of these arms, each a total and its pulls, it favours the first in any place."""

    def test(learner: Learner) -> None:
        met, summary = _regret(learner)
        for best in [] if met else range(len(arms)):
            totals, pulls = map(list, zip(*arms[-best:], *arms[:-best], strict=True))
            tries = [learner(totals, pulls, Random(seed)) for seed in range(60)]
            others = [tried for tried in tries if tried.value != best]
            if len(others) > 30:
                what = f"Here arm {best} is the best, and gets {60 - len(others)} of 60 choices."
                raise Miss(f"{summary} {what}", call=others[0])

    return test


def _comes_back(learner: Learner) -> None:
    met, summary = _regret(learner)
    runs = _regret_runs(learner)
    wrong = [sorted(n for arm, n in enumerate(run.pulls) if arm != run.best) for run in runs]
    # Exploring spreads the wrong pulls over the arms, and being stuck heaps them on one.
    if not met and sum(pulls[-1] - pulls[-2] for pulls in wrong) > sum(map(sum, wrong)) / 2:
        raise Miss(f"{summary} Its worst run:", max(runs, key=Machine.regret).table())


def _meets_the_budget(learner: Learner) -> str:
    met, summary = _regret(learner)
    if not met:
        middling = sorted(_regret_runs(learner), key=Machine.regret)[len(_MACHINES) // 2]
        raise Miss(f"{summary} A typical run:", middling.table(), status="wasteful")
    return summary


REGRET_RULES = [
    Rule("It always returns the number of an arm.", test=lambda learner: _regret(learner)[1]),
    Rule("Among arms that are equally well tried, it mostly pulls the one that has paid best.",
         test=_prefers((220, 400), (60, 400), (40, 400), (20, 400)),
         ask="Print the number that you give each arm here. If the best arm's is the highest, do "
         "you compare those very numbers, or draw new ones? If not, what goes into them? "
         "Do you explore only now and then?"),
    Rule("It goes by what an arm pays for each pull, and not by its total.",
         test=_prefers((110, 200), (240, 1200), (30, 200), (20, 200)),
         ask="A poor arm that is pulled often has a big total. What do you divide it by?"),
    Rule("It comes back to an arm that began badly, and doesn't settle on a worse one.",
         test=_comes_back,
         ask="If the best arm's first pulls pay nothing, what brings your strategy back to it?"),
    Rule("It spends little on arms that it knows to be worse.", test=_meets_the_budget,
         ask="Does it explore more than it needs to, and as much at pull 1,500 as at pull 15?"),
]  # fmt: skip


def _named_on(learner: Learner, chances: list[float], seed: int) -> Machine:
    run = Machine(chances, Random(seed))
    run.named = learner.ask(run, len(chances), _BUDGET, read=_arm_among(len(chances)))
    return run


@once
def _search_runs(learner: Learner) -> list[Machine]:
    runs: list[Machine] = []
    while len(runs) < _RUNS and not (runs and sum(runs[-1].pulls) > _BUDGET):
        if len(runs) % 50 == 0:
            learner.afresh()  # a plain UCB over 32 arms is slow, and right
        runs.append(_named_on(learner, Random(-len(runs)).sample(_CROWD, 32), _RUNS + len(runs)))
    return runs


def _found(learner: Learner) -> tuple[bool, str]:
    found = sum(run.named == run.best for run in _search_runs(learner))
    return found >= _NEEDED, f"It finds the best arm on {found} of {_RUNS} machines."


def _keeps_to_the_budget(learner: Learner, run: Machine | None = None) -> None:
    if (spent := sum((run or _search_runs(learner)[-1]).pulls)) > _BUDGET:
        raise learner.miss(f"It pulls {spent:,} times, on a budget of {_BUDGET}.")


def names_an_arm_on_budget(seed: int, learner: Learner) -> None:
    """Whether that is the best of a new machine is partly luck, and is not judged."""
    _keeps_to_the_budget(learner, _named_on(learner, Random(-seed).sample(_CROWD, 32), seed))


def _finds_a_sure_thing(learner: Learner) -> None:
    for best in [] if _found(learner)[0] else (0, 13, 31):
        run = _named_on(learner, [int(arm == best) for arm in range(32)], 0)
        if run.named != best:
            raise learner.miss(f"Only arm {best} pays here, and it names {run.named}.", run.table())


def _seldom(fault: Callable[[Machine], bool]) -> Callable[[Learner], str]:
    """A test that fails a lost contest, if most of the lost runs show this fault."""

    def test(learner: Learner) -> str:
        met, summary = _found(learner)
        lost = [run for run in _search_runs(learner) if run.named != run.best]
        if not met and len(faulty := list(filter(fault, lost))) > len(lost) / 2:
            run = faulty[0]
            what = f"Here arm {run.best} is the best, and yours names {run.named}"
            raise Miss(f"{summary} {what} after {sum(run.pulls)} pulls. Some arms:", run.table())
        return summary

    return test


def _ignores_the_record(run: Machine) -> bool:
    """Whether the named arm was hardly tried, or paid far less often than the best."""
    (best, n), (named, m) = ((run.totals[a], run.pulls[a]) for a in (run.best, run.named))
    return (m < 5 and n > 20) or (n >= m and best * m > (named + 0.2 * m) * n)


SEARCH_RULES = [
    Rule("It returns the number of an arm.", test=lambda learner: _found(learner)[1]),
    Rule("It pulls at most `budget` times.", test=_keeps_to_the_budget,
         ask="What do all your rounds add up to?"),
    Rule("If only one arm ever pays, it names that arm.", test=_finds_a_sure_thing,
         ask="Is every arm tried, and the best kept? Is your result an arm, or a place in a list?"),
    Rule("It uses most of the budget.", test=_seldom(lambda run: sum(run.pulls) < 0.7 * _BUDGET),
         ask="Pulls that are left over are worth nothing. Who could have had them?"),
    Rule("It names an arm with a long and good record.", test=_seldom(_ignores_the_record),
         ask="Is the last choice made on the evidence alone? How much do two lucky pulls prove?"),
    Rule("It spends little on arms that are plainly poor.",
         test=_seldom(lambda run: run.regret() > 0.48 * sum(run.pulls)),
         ask="After a few pulls each, which arms are still worth any more?"),
    Rule("It gives the close rivals enough pulls to tell them apart.", test=_seldom(lambda _: True),
         ask="How many pulls did the best arm get before it was dropped? Do they all count?"),
]  # fmt: skip
