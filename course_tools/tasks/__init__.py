"""The tasks of each lesson. Each file holds answers, so do the exercises before you read it.

The tasks of "04-alpha-beta" are the list `TASKS` in `alpha_beta.py`. Its table `UNSEEN` draws more
cases for each, which only the grader tries: see `unseen.py`.
"""

import difflib
import importlib
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from course_lib._lessons import LESSONS
from course_lib.checks.tasks import Task

_NAME_AND_TITLE = re.compile(r'\bTask\(\s*"(\w+)",\s*"([^"]+)"')


def module_of(lesson: str) -> str:
    return lesson.partition("-")[2].replace("-", "_")


@cache
def titles_by_lesson() -> dict[str, dict[str, str]]:
    """Each task's title by its name. They are read from the modules' text, so that none runs."""
    files = {lesson: Path(__file__).with_name(f"{module_of(lesson)}.py") for lesson in LESSONS}
    return {
        lesson: dict(_NAME_AND_TITLE.findall(file.read_text(encoding="utf-8")))
        for lesson, file in files.items()
        if file.is_file()
    }


def tasks_of(lesson: str) -> Sequence[Task]:
    tasks: Sequence[Task] = importlib.import_module(f"{__name__}.{module_of(lesson)}").TASKS
    return tasks


def task_named(name: str) -> Task:
    """Loads the module of that task's lesson, and no other lesson's."""
    for lesson, titles in titles_by_lesson().items():
        if name in titles:
            return next(task for task in tasks_of(lesson) if task.name == name)
    close = difflib.get_close_matches(name, [n for t in titles_by_lesson().values() for n in t], 1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    raise ValueError(f"There is no task called {name!r}.{guess}")
