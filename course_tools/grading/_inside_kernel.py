"""The service of the worker in which one submission runs: IPython, as in Jupyter."""

import asyncio
import inspect
import os
import pickle
import random
import sys
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_lib.checks import Report, hand_checks_to
from course_lib.checks.learner import describe
from course_lib.checks.tasks import Task
from course_lib.checks.verdict import judge_answer
from course_tools.grading._parsing import UNPARSABLE, Parsed, parse
from course_tools.grading._reports import pack
from course_tools.grading.notebooks import edition_of, read_cells
from course_tools.tasks import tasks_of, titles_by_lesson
from course_tools.tasks.unseen import ANY_CASE, with_unseen_cases


class Kernel:
    def __init__(self) -> None:
        os.environ["IPYTHONDIR"] = str(Path.cwd().parent / ".ipython")
        self._shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        # `!command` would otherwise need a terminal, and `exit()` a front end.
        vars(self._shell).update(system=self._shell.system_raw, ask_exit=sys.exit)
        self._parsed: dict[tuple[str, str], list[Parsed]] = {}
        self._verdicts: list[dict[str, Any]] = []

    def read(self, file: str) -> dict[str, Any]:
        try:
            return {"cells": read_cells(Path(file)), "edition": edition_of(Path(file))}
        except (ValueError, MemoryError) as error:
            return {"error": str(error) or "It is too large to read."}

    def parse(self, place: str, source: str) -> dict[str, Any]:
        try:
            self._parsed[place, source] = parse(place, source, self._shell.compile)
        except UNPARSABLE as error:
            return {"error": str(error).replace("<unknown>, ", "") or "it is too large"}
        return {"statements": [each.facts for each in self._parsed[place, source]]}

    def begin(
        self, lesson: str, passed: list[str], checking: bool, seed: str | None, pictures: bool
    ) -> dict[str, Any]:
        """Unless `checking`, the notebook's own checks and payoffs do nothing."""
        tasks = tasks_of(lesson) if lesson in titles_by_lesson() else ()
        self._tasks = {task.name: task for task in tasks}
        self._passed, self._checking = set(passed), checking
        self._lesson, self._seed, self._pictures = lesson, seed, pictures
        hand_checks_to(self._check)
        self._restore = _remember_library()
        sys.path[:] = [*filter(None, sys.path), os.getcwd()]  # last, so it hides nothing installed
        random.seed(0)
        return {}

    def run(self, place: str, source: str, index: int) -> dict[str, Any]:
        self._verdicts, self._spoilt = [], False
        reply: dict[str, Any] = {}
        try:
            if (place, source) not in self._parsed:
                self.parse(place, source)
            if isinstance(code := self._parsed[place, source][index].code, Exception):
                raise code
            if inspect.iscoroutine(result := eval(code, self._shell.user_ns)):
                result = asyncio.run(result)
            if result is not None:
                self._shell.user_ns["_"] = result
        except BaseException as error:  # exit() included
            what = describe(error).message.removeprefix("It ")
            reply = {"error": what, "too_early": isinstance(error, NameError)}
        return reply | {"verdicts": self._verdicts, "spoilt": self._spoilt}

    def judge(self, name: str, private: bytes | None) -> dict[str, Any]:
        self._verdicts, self._spoilt = [], False
        if name in self._shell.user_ns:
            task = pickle.loads(private) if private else self._tasks[name]
            self._judge(task, self._shell.user_ns[name])
        return {"verdicts": self._verdicts, "spoilt": self._spoilt}

    def _check(self, name: str, answer: Any) -> Report:
        if not self._checking or name not in self._tasks:
            return Report("not started", "The grader does not judge this here.", task=name)
        if name in self._passed:
            return Report("passed", "It has passed already.", task=name)
        return self._judge(self._tasks[name], answer)

    def _judge(self, task: Task, answer: Any) -> Report:
        """Returns what the notebook's own check would, so that the notebook runs on as it did."""
        self._restore()
        threads = threading.active_count()
        report = public = judge_answer(task, answer)
        if public.passed and self._seed is not None and not task.own:
            report = self._on_unseen_cases(task, answer, public, self._seed)
        self._spoilt |= threading.active_count() > threads  # the answer would not stop
        self._passed |= {task.name} if report.passed and not report.library else set()
        self._verdicts.append(pack(report, len(task.rules), report is not public, self._pictures))
        return public

    def _on_unseen_cases(self, task: Task, answer: Any, public: Report, seed: str) -> Report:
        harder = with_unseen_cases(self._lesson, task, seed)
        if harder is None or (report := judge_answer(harder, answer)).passed:
            return public
        status = "error" if report.status == "not started" else report.status
        library = public.library or report.library
        return replace(report, status=status, rule=ANY_CASE, held=(), library=library)


def _remember_library() -> Callable[[], None]:
    """Returns a function that undoes any patching of the course's modules and classes."""
    ours = "course_lib.", "course_tools."
    owners: list[Any] = [module for name, module in sys.modules.items() if name.startswith(ours)]
    owners += {
        value
        for module in owners
        for value in vars(module).values()
        if isinstance(value, type) and value.__module__ == module.__name__
    }
    before = [(owner, dict(vars(owner))) for owner in owners]

    def restore() -> None:
        for owner, members in before:
            for name, value in members.items():
                if vars(owner).get(name) is not value:
                    setattr(owner, name, value)

    return restore
