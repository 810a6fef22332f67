"""Lesson 15: the S-curve backwards, a gradient measured and one worked out, and a new feature."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from math import exp, log, log2, log10
from numbers import Real
from typing import Any

import numpy as np

from course_lib.agents import bot_by_name
from course_lib.checks.learner import Learner, Miss, once
from course_lib.checks.report import Example
from course_lib.checks.tasks import Mistake, Rule, Task
from course_lib.checks.values import WrongKind, brief, read_number
from course_lib.game import Turn
from course_lib.games import Quoridor
from course_lib.learning import examples_from, fit_weights, log_loss
from course_tools.tasks._mazes import WAYS
from course_tools.tasks.unseen import ANY_CASE, Draw

_Numbers = Sequence[float]
_Function = Callable[[_Numbers], float]


def _near(one: Any, other: Any) -> bool:
    one, other = np.array(one, float), np.array(other, float)
    return one.shape == other.shape and bool((abs(one - other) <= 1e-6 + 1e-4 * abs(other)).all())


def _same_sign(answer: Any, truth: Any, *_: Any) -> bool:
    return np.array_equal(np.sign(answer), np.sign(truth))


def _lead(chance: float, spare: int, weights: _Numbers) -> float:
    return (log(chance / (1 - chance)) - weights[1] * spare) / weights[0]


_LEAD_NEEDED = Task(
    "lead_needed", "How big a lead?", _lead,
    rules=[
        Rule("With no spare walls, an even chance needs a lead of 0.", cases=[(0.5, 0, [1, 1])],
             ask="Which value gives 0.5? Which steps undo `1 / (1 + exp(-value))`, one by one?"),
        Rule("A better chance needs a lead above 0, and a worse one a lead below 0.",
             cases=[(0.9, 0, [1, 1]), (0.2, 0, [1, 1])], holds=_same_sign,
             ask="Are your odds the right way up? And do you let the lead fall below 0?"),
        Rule("If a step weighs 1, the lead is the exact value that gives this chance.",
             cases=[(chance, 0, [1, 1]) for chance in (0.9, 0.2, 0.51, 0.999)],
             ask="Does `win_chance` turn your lead back into the chance? Is anything rounded?"),
        Rule("If a step weighs half as much, it takes twice the lead.",
             cases=[(0.9, 0, [0.5, 1]), (0.2, 0, [2, 0.25])],
             ask="Which weight is the step's? If each step adds 0.5, how many of them add 2?"),
        Rule("Each spare wall supplies its weight, and leaves that much less for the steps.",
             cases=[(0.5, 2, [1, 1]), (0.5, -3, [1, 0.25]), (0.9, 2, [1, -0.3])],
             ask="The walls supply part of the value. How much is left?"),
        Rule("The step's weight divides all that is left, the walls' part too.",
             cases=[(0.5, 2, [0.5, 1]), (0.9, -2, [0.4, 0.22]), (0.05, 3, [2, -0.3])],
             ask="What exactly do you divide by the step's weight?"),
    ],
    mistakes=[
        Mistake("wrong base of logarithm", "a formula with a logarithm to base 2 or 10",
                "Which function of `math` undoes `exp`?",
                lambda c, spare, w: (log10(c / (1 - c)) - w[1] * spare) / w[0],
                lambda c, spare, w: (log2(c / (1 - c)) - w[1] * spare) / w[0]),
    ],
    read=read_number, same=_near,
)  # fmt: skip


def _read_slopes(value: Any, *_: Any) -> list[float]:
    slopes = value.tolist() if isinstance(value, np.ndarray) else value
    if not isinstance(slopes, list | tuple) or not all(isinstance(s, Real) for s in slopes):
        raise WrongKind("a list with one number for each weight")
    return [float(slope) for slope in slopes]


def _listed(slopes: _Numbers) -> str:
    return f"[{', '.join(f'{slope:.5g}' for slope in slopes)}]"


def _slopes_missed(answer: _Numbers, truth: _Numbers, *_: Any) -> str:
    return f"The slopes are {_listed(truth)}, and yours are {_listed(answer)}."


def _one_each(cases: list[Any]) -> Rule:
    return Rule(
        "It gives one slope for each weight, however many there are.",
        cases=cases,
        holds=lambda answer, truth, *_: len(answer) == len(truth),
        ask="What does the loop that fills your list run over?",
    )


def _formula(text: str) -> _Function:
    function: _Function = eval(f"lambda w: {text}", {"exp": exp})
    function.__doc__ = text
    return function


def _nudged(weights: _Numbers, h: float) -> list[list[float]]:
    return [[*weights[:i], weight + h, *weights[i + 1 :]] for i, weight in enumerate(weights)]


def _measured(function: _Function, weights: _Numbers, h: float) -> list[float]:
    pairs = zip(_nudged(weights, h), _nudged(weights, -h), strict=True)
    return [(function(up) - function(down)) / (2 * h) for up, down in pairs]


def _tries_the_points(weights: _Numbers, h: float, learner: Learner) -> None:
    tried = []

    def function(w: _Numbers) -> float:
        """sum(w)"""
        tried.append(list(w))
        return sum(w)

    learner.ask(function, weights, h)
    for point in _nudged(weights, h) + _nudged(weights, -h):
        if not any(_near(point, other) for other in tried):
            theirs = ", ".join(map(_listed, tried[:6])) or "none"
            what = f"It never calls `function` on {_listed(point)}. The points it tries: {theirs}."
            raise learner.miss(what)


def _nudges_equal_weights(learner: Learner) -> None:
    moved = set[int]()

    def function(w: _Numbers) -> float:
        """sum(w)"""
        moved.update(place for place, weight in enumerate(w) if weight != 1)
        return sum(w)

    learner.ask(function, [1.0, 1.0], 0.5)
    if len(moved) == 1:
        raise learner.miss(f"Given `[1.0, 1.0]`, it only ever nudges `weights[{moved.pop()}]`.")


# Every nudge is exact in binary, so an answer that undoes its nudges leaves `weights` as it was.
_LINES = [(_formula("3 * w[0]"), [2.0], 0.5), (_formula("7 - 2 * w[0]"), [0.0], 0.25)]
_CURVES = [
    (_formula(text), weights, h)
    for text, weights in [
        ("w[0] ** 3", [3.0]),
        ("w[0] * w[1]", [2.0, 5.0]),
        ("w[0] ** 3 - 2 * w[1] * w[2] ** 2", [1.0, -2.0, 4.0]),
        ("exp(sum(w) / 4) * w[4]", [0.0, 1.0, -1.0, 1.0, 3.0]),
    ]
    for h in (1, 0.5, 1 / 128)
]

_MEASURED_GRADIENT = Task(
    "measured_gradient", "Measure any gradient", _measured,
    rules=[
        _one_each(_CURVES),
        Rule("It tries the function with a weight `h` higher, and with it `h` lower.",
             test=partial(_tries_the_points, [3.0], 0.5),
             ask="Which two points does the task name? Note that `up = weights` makes no copy."),
        Rule("Where the function rises the slope is above 0, and where it falls, below.",
             cases=_LINES, holds=_same_sign, ask="Which height do you take from which?"),
        Rule("A slope is the change in height, divided by the distance between the two points.",
             cases=_LINES, ask="How far apart are they? Do you divide all the change by all that?"),
        Rule("Each weight is nudged in its turn, even if two are equal.",
             test=_nudges_equal_weights, ask="Do you find a weight by its place, or by its value?"),
        Rule("While one weight is nudged, the others are as they were given.",
             test=partial(_tries_the_points, [1.0, 5.0, 1.0], 0.5),
             ask="Which item do you nudge? What does your list hold at the next weight?"),
        Rule("Each slope comes from its own weight's two points, unrounded.", cases=_CURVES),
        Rule("Weights that are whole numbers are nudged by a fraction too.",
             cases=[(f, [int(w) for w in weights], h) for f, weights, h in _CURVES],
             ask="It is right on the same weights as floats. What type does your copy hold? A "
             "NumPy array that is made from ints, for one, drops the fraction of `h`.",
             label="ints swallow the nudge"),
    ],
    read=_read_slopes, same=_near, miss=_slopes_missed,
    show=lambda f, weights, h: Example(f"function(w) returns {f.__doc__}\n{weights=}, {h=}"),
)  # fmt: skip


def _squared(weights: _Numbers, examples: Sequence[Any]) -> list[float]:
    rows, scores = (np.array(column) for column in zip(*examples, strict=True))
    chances = 1 / (1 + np.exp(-rows @ weights))
    blame = 2 * (chances - scores) * chances * (1 - chances)
    return _read_slopes(blame @ rows / len(rows))


def _in_proportion(*cases: tuple[float, int, float]) -> Callable[[Learner], None]:
    """A test: from one (weight, feature, score) to the next, the slope changes as it should."""

    def test(learner: Learner) -> None:
        calls = [([weight], [([fact], score)]) for weight, fact, score in cases]
        ours = [_squared(*call)[0] for call in calls]
        theirs = [sum(learner.ask(*call, read=_read_slopes)) for call in calls]
        if not theirs[0] or not _near(theirs[1] / theirs[0], ours[1] / ours[0]):
            one, other = (f"`weights={w}, examples={examples}`" for w, examples in calls)
            raise learner.miss(
                f"From {one} to {other}, the slope should be multiplied by "
                f"{ours[1] / ours[0]:.4g}. Yours goes from {theirs[0]:.4g} to {theirs[1]:.4g}."
            )

    return test


_ONE = [([0.0], [([1], 1)]), ([0.0], [([1], 0)])]
_WIDE = [([0, 0], [([2, -1], 1)]), ([0.3, -0.8, 0.5], [([1, 3, -2], 0)])]
_MANY = [([0.5], [([1], 1), ([-2], 0.5)]), ([1, 1.1], [([2, -1], 1), ([1, 3], 0), ([0, -2], 0.5)])]

_SQUARED_GRADIENT = Task(
    "squared_gradient", "A checked gradient", _squared,
    rules=[
        _one_each(_ONE + _WIDE + _MANY),
        Rule("With a feature of 1, a chance that is too high gives a slope above 0, and one that "
             "is too low a slope below 0.", cases=_ONE, holds=_same_sign,
             ask="Is your error `win_chance` minus the score, with its sign kept? And is it the "
             "feature that you multiply by?"),
        Rule("A slope is in proportion to its feature.", test=_in_proportion((0, 1, 1), (0, -3, 1)),
             ask="The first link: how fast does the value rise with the weight?"),
        Rule("A slope is in proportion to the error.", test=_in_proportion((1, 1, 1), (1, 1, 0.5)),
             ask="Is your chance `win_chance(weights, facts)`? Is the error in there just once?"),
        Rule("A slope is in proportion to `chance * (1 - chance)`.",
             test=_in_proportion((0, 1, 0), (2, 1, 0)),
             ask="The second link, which the lesson's gradient did not need: is it there, once?"),
        Rule("The last link is the slope of a square, with its constant factor.", cases=_ONE,
             ask="Measure the slope of `w[0] ** 2` at 1 and at 3. Is there any other factor?"),
        Rule("All the weights make the chance, and each has its own feature in its slope.",
             cases=_WIDE, ask="Which feature goes with weight `i`? Which length do you divide by?"),
        Rule("It is an average: the same example twice gives the same slopes as once.",
             cases=[(weights, 2 * examples) for weights, examples in _ONE + _WIDE],
             ask="What do you add up, and what do you divide it by, and when?"),
        Rule("Every example counts, each with its own chance and score.", cases=_MANY),
    ],
    library=["win_chance"], read=_read_slopes, same=_near, miss=_slopes_missed,
)  # fmt: skip

_GAIN = 0.015


@cache
def _games(count: int = 200, seed: float = 1) -> list[list[Quoridor]]:
    rng, bot, games = random.Random(seed), bot_by_name("quoridor-classic:depth=2"), []
    for _ in range(count):
        game = [Quoridor.start(5, 3)]
        while game[-1].outcome() is None and len(game) < 60:
            now = game[-1]
            move = rng.choice(now.moves()) if len(game) <= 4 else bot(now, Turn(rng))
            game.append(now.play(move))
        games.append(game[4:])
    return games


def _old_features(position: Quoridor) -> list[float]:
    me, steps, left = position.player, position.steps, position.walls_left
    return [steps[1 - me] - steps[me], left[me] - left[1 - me], 1]


def _unseen_loss(extra: Callable[[Quoridor], float]) -> float:
    """Fit on half of the games, with the lesson's three features and one more; test on the rest."""
    fitted, unseen = (
        examples_from(half, lambda position: [*_old_features(position), extra(position)])
        for half in (_games()[:100], _games()[100:])
    )
    return log_loss(fit_weights(fitted, steps=1000), unseen)


def _read_feature(value: Any, *_: Any) -> float:
    if not isinstance(value, Real) or not abs(float(value)) < 1e100:
        raise WrongKind("one finite number")
    return float(value)


@once
def _values(learner: Learner) -> dict[Quoridor, float]:
    live = dict.fromkeys(position for game in _games() for position in game[:-1])
    return {position: learner.ask(position, read=_read_feature) for position in live}


def _varies(learner: Learner) -> None:
    if len(values := set(_values(learner).values())) == 1:
        raise Miss(f"It is {brief(values.pop())} in every position.")


def _is_new(learner: Learner) -> None:
    values = _values(learner)
    old, new = np.array([*map(_old_features, values)]), np.array([*values.values()])
    weights = np.linalg.lstsq(old, new, rcond=None)[0]
    if abs(old @ weights - new).max() <= 1e-9 * abs(new).max():
        lead, spare, one = weights.round(6) + 0
        raise Miss(f"In every position it equals `{lead:g} * lead + {spare:g} * spare + {one:g}`.")


def _helps(learner: Learner) -> str:
    values = _values(learner)
    before, after = _unseen_loss(lambda _: 0), _unseen_loss(values.__getitem__)
    summary = f"On unseen games the loss is {before:.3f} without your feature, {after:.3f} with it."
    if before - after >= _GAIN:
        return summary
    # Only a feature that stays the same when the turn passes can be said to take one side's view.
    one_sided = all(
        learner(Quoridor(*position.parts(1 - position.player))).value == values[position]
        for position in list(values)[::20]
    )
    if one_sided:
        ask = "Yours is the same whoever is to move. Whose chance are the weights to predict?"
    elif before - after >= _GAIN / 3:
        ask = "Yours helps, but not yet enough. Who wins a level race, and does yours say so?"
    else:
        ask = "Yours is new, but says little more about who wins. When is a lead worth most?"
    raise Miss(summary, ask=ask)


_EXTRA_FEATURE = Task(
    "extra_feature", "A feature that helps",
    rules=[
        Rule("It is a number for every live position, and not always the same one.", test=_varies),
        Rule("It is no sum of multiples of the old features.", test=_is_new,
             ask="The weights can make such a sum already. When is a lead of one step worth most?"),
        Rule(f"It lowers the loss by {_GAIN}.", test=_helps),
    ],
    library=(*WAYS, "room", "walls_near", "walls_across", "evaluate", "candidate_moves",
             "lookahead"),
    takes="position",
)  # fmt: skip

TASKS = _LEAD_NEEDED, _MEASURED_GRADIENT, _SQUARED_GRADIENT, _EXTRA_FEATURE


def _new_chances(rng: random.Random) -> Iterator[tuple[float, int, _Numbers]]:
    """No lead is further from 0 than the task's own, or so near it that rounding could tell."""
    for _ in range(12):
        weights = [rng.randint(4, 20) / 10, rng.randint(-3, 10) / 10]
        case = rng.randint(5, 95) / 100, rng.randint(-3, 3), weights
        if 0.1 < abs(_lead(*case)) < 6:
            yield case


def _new_curves(rng: random.Random) -> Iterator[tuple[_Function, _Numbers, float]]:
    for count in 1, 2, 2, 3, 3, 5:
        i, j, k = rng.choices(range(count), k=3)
        function = _formula(f"w[{i}] ** 3 - {rng.randint(2, 5)} * w[{j}] * w[{k}]")
        yield function, [float(rng.randint(-3, 4)) for _ in range(count)], rng.choice((1, 0.5))


def _new_examples(rng: random.Random) -> Iterator[tuple[_Numbers, list[Any]]]:
    for width, count in (1, 2), (2, 1), (2, 3), (3, 2), (3, 3):
        rows = [rng.choices(range(-2, 4), k=width) for _ in range(count)]
        weights = [rng.randint(-8, 8) / 10 for _ in range(width)]
        yield weights, [(facts, rng.choice((0, 0.5, 1))) for facts in rows]


def _is_a_number(seed: float, learner: Learner) -> None:
    """Whether it helps on other games is partly luck, so that is not asked."""
    for game in _games(10, seed):
        for position in game[:-1]:
            learner.ask(position, read=_read_feature)


UNSEEN: dict[str, Draw] = {
    "lead_needed": _new_chances,
    "measured_gradient": _new_curves,
    "squared_gradient": _new_examples,
    "extra_feature": lambda rng: [Rule(ANY_CASE, test=partial(_is_a_number, rng.random()))],
}
