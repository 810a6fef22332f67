"""Cases that no student has seen, drawn from an instructor's seed."""

import importlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random
from typing import Any

from course_lib.checks.tasks import Rule, Task
from course_tools.tasks import module_of

Draw = Callable[[Random], Iterable[Any]]
"""Gives cases like the task's own, smallest first, or a `Rule` for each new experiment.

An answer that is right by the task's words must pass them all, whatever the seed.
"""

ANY_CASE = "It works on new cases, and not only on those that the notebook's check tries."


def with_unseen_cases(lesson: str, task: Task, seed: str) -> Task | None:
    """None if the answer is a value, such as a tree, which is given no cases."""
    module = importlib.import_module(f"course_tools.tasks.{module_of(lesson)}")
    if task.name not in getattr(module, "UNSEEN", {}):
        return None
    drawn = list(module.UNSEEN[task.name](Random(f"{seed} {task.name}")))
    cases = [case for case in drawn if not isinstance(case, Rule)]
    rules = [Rule(ANY_CASE), *(rule for rule in drawn if isinstance(rule, Rule))]
    return replace(task, cases=cases, rules=rules, mistakes=(), diagnose=None)
