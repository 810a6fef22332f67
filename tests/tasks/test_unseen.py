"""The grader's own cases pass a right answer, and fail one that knows only the public cases."""

import copy
import functools
import importlib
import re
from collections import Counter
from random import Random

import pytest

from course_lib.checks.verdict import judge_answer
from course_tools.tasks import module_of, tasks_of, titles_by_lesson
from course_tools.tasks.unseen import with_unseen_cases

LEFT_OUT = {
    "time_plan": "Its words name three clocks, and the public check plays all three through.",
    "pebble_inputs": "The public check tries every position of the game.",
}
"""Tasks of which nothing exact can be asked on a new case, and why."""

NO_MEMORISER = {
    "best_arm": "One machine prints as another does.",
    "ConnectFour": "A class takes no arguments. Its lesson's tests have a memoriser.",
    "near_lines": "Its result for five million boards takes too long to print.",
}
"""Tasks whose cases can't be told apart by printing the answer's arguments, and why."""

ONLY_LEGAL = {"puzzle_evaluation", "choose_arm", "extra_feature", "choose"}
"""Contests. Strength on a new case is partly luck, so there any legal result passes."""

DRAWN = [
    pytest.param(lesson, task, id=f"{lesson[:2]} {task.name}")
    for lesson in titles_by_lesson()
    for task in tasks_of(lesson)
    if task.parameters is not None and task.name not in LEFT_OUT
]


@pytest.fixture(scope="module")
def published(definitions):
    load = functools.cache(definitions)
    return lambda lesson, task: getattr(load(f"solutions/{lesson}"), task.name)


def printed(value):
    if isinstance(value, tuple):  # arguments, of which a generator's text shows nothing
        value = [hash(arg.getstate()) if isinstance(arg, Random) else arg for arg in value]
    return re.sub(r" at 0x\w+", "", repr(value))


def calls_on(seed, lesson, task, solution):
    """What the solution is asked and what it says, in a check that it must pass."""
    calls = []

    @functools.wraps(solution)
    def noted(*args):
        asked, result = printed(args), solution(*args)
        calls.append((asked, printed(result)))
        return result

    report = judge_answer(with_unseen_cases(lesson, task, seed), noted)
    assert report.passed, str(report)
    return calls


@pytest.mark.parametrize("lesson", titles_by_lesson())
def test_every_function_has_unseen_cases_or_a_reason(lesson):
    module = importlib.import_module(f"course_tools.tasks.{module_of(lesson)}")
    functions = {task.name for task in tasks_of(lesson) if task.parameters is not None}
    assert set(getattr(module, "UNSEEN", {})) == functions - set(LEFT_OUT)


def test_a_value_has_none():
    assert with_unseen_cases("01-games", tasks_of("01-games")[0], "seed") is None


@pytest.mark.parametrize(("lesson", "task"), DRAWN)
def test_the_solution_passes_and_the_seed_decides_the_cases(lesson, task, published):
    one, again, other = (calls_on(seed, lesson, task, published(lesson, task)) for seed in "aab")
    assert one == again and (one != other or not task.parameters)


@pytest.mark.parametrize(
    ("lesson", "task"), [drawn for drawn in DRAWN if drawn.values[1].name not in NO_MEMORISER]
)
def test_an_answer_that_knows_only_the_public_cases_fails(lesson, task, published):
    solution, known, results, counts = published(lesson, task), set(), {}, Counter()

    @functools.wraps(solution)
    def learning(*args):
        known.add(printed(args))
        result = solution(*args)
        counts[printed(result)] += 1
        results[printed(result)] = result
        return result

    @functools.wraps(solution)
    def memoriser(*args):
        return solution(*args) if printed(args) in known else copy.copy(commonest)

    assert judge_answer(task, learning).passed
    commonest = None if task.name in ONLY_LEGAL else results[max(counts, key=counts.get)]
    for seed in "ab":
        assert not judge_answer(with_unseen_cases(lesson, task, seed), memoriser).passed
