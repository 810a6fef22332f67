"""Running one submission's statements in as many kernels as it takes, for a mark on each task."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

from course_lib._running.worker import Lost, Overdue
from course_tools.grading._kernel import PATIENCE, Kernel, Terms
from course_tools.grading._reports import unpack
from course_tools.grading._statements import Plans, Statement
from course_tools.grading.results import Mark

_MOST_KERNELS, _MOST_LIMITS = 30, 30  # for one plan; the second is in times `Terms.seconds`


class _StartAgain(Exception):
    """The kernel is of no more use."""


class _TooLong(Exception):
    pass


class Run:
    """Whatever ends a kernel is left out, and the rest runs again in a new one."""

    def __init__(
        self,
        lesson: str,
        plans: Plans,
        files: Mapping[str, Path],
        terms: Terms,
        unused: list[Kernel],
    ) -> None:
        self._lesson, self._plans, self._files, self._terms = lesson, plans, files, terms
        self._unused = unused
        self._tasks = terms.lessons[lesson]
        # A student's code could print this, and would learn nothing of next week's cases.
        self._seed = terms.seed and hashlib.sha256(f"{terms.seed} {lesson}".encode()).hexdigest()
        self._marks: dict[str, Mark] = {}
        self._settled: set[str] = set()
        self._last: Sequence[Statement] = []
        self._left_out = {s: s.remark for s in plans.as_written + plans.mended if s.index is None}
        self._raised: dict[Statement, str] = {}
        self._has_looped = False

    def marks(self) -> list[Mark]:
        if self._plans.as_written:
            self._follow(self._plans.as_written, self._as_written)
        if self._open() and not self._follow(self._plans.mended, self._mended):
            for task in self._open():
                self._keep(Mark(task, "error", "The notebook ran too long, or failed too often."))
        return [self._marks[task] for task in self._tasks]

    def notes(self) -> list[str]:
        notes = [
            self._trouble(s) or (s.remark and f"{s.place.capitalize()} {s.remark}")
            for s in [*self._last, *self._left_out]
        ]
        return list(dict.fromkeys(filter(None, notes)))

    def _open(self) -> list[str]:
        return [task for task in self._tasks if task not in self._settled]

    def _follow(self, plan: Sequence[Statement], steps: Callable[[Kernel], None]) -> bool:
        """Whether the plan could be followed to its end."""
        self._last = plan
        self._deadline = monotonic() + _MOST_LIMITS * max(self._terms.seconds, 20)
        for _ in range(_MOST_KERNELS):
            with closing(self._unused.pop() if self._unused else Kernel(self._terms)) as kernel:
                self._raised = {}
                kernel.furnish(self._files)
                passed = [task for task, mark in self._marks.items() if mark.is_best]
                try:
                    how = steps == self._as_written, self._seed, self._terms.pictures
                    kernel.ask(PATIENCE, "begin", self._lesson, passed, *how)
                    steps(kernel)
                    return True
                except (_StartAgain, Lost):
                    continue
                except _TooLong:
                    break
        return False

    def _as_written(self, kernel: Kernel) -> None:
        ran: list[Statement] = []
        for s in self._plans.as_written:
            if s in self._left_out:
                continue
            final = s.task in self._tasks and self._plans.mending_adds_nothing(s.task, ran)
            try:
                reply = self._run(kernel, s)
            except _StartAgain:
                if final:
                    self._keep(Mark(s.task, "error", f"It {self._left_out[s]}"), settle=True)
                    self._left_out[s] = ""
                raise
            for mark in self._verdicts(kernel, reply):
                self._keep(mark, settle=final and mark.task == s.task)
            ran += [] if "error" in reply else [s]
            if reply.get("spoilt"):
                self._left_out[s] = ""
                raise _StartAgain
        unchecked = [task for task in self._open() if task not in self._marks]
        self._judge(kernel, [t for t in unchecked if self._plans.mending_adds_nothing(t, ran)])

    def _mended(self, kernel: Kernel) -> None:
        order = {statement: number for number, statement in enumerate(self._plans.mended)}
        bound_at: dict[str, int] = {}
        waiting = [s for s in order if s not in self._left_out]
        while waiting:
            too_early = []  # a moved cell may come before the import or helper that it needs
            for s in waiting:
                if s.binds and all(bound_at.get(name, -1) > order[s] for name in s.binds):
                    continue  # a later definition has won
                reply = self._run(kernel, s)
                too_early += [s] if reply.get("too_early") else []
                bound_at |= {} if "error" in reply else dict.fromkeys(s.binds, order[s])
            waiting = too_early if len(too_early) < len(waiting) else []
        self._judge(kernel, self._open())

    def _run(self, kernel: Kernel, s: Statement) -> dict[str, Any]:
        if monotonic() > self._deadline:
            raise _TooLong
        try:
            reply = kernel.ask(self._seconds(s), "run", s.place, s.source, s.index)
        except Lost as lost:
            self._left_out[s] = str(lost)
            self._has_looped |= isinstance(lost, Overdue)
            raise _StartAgain from None
        self._raised[s] = kernel.worded(reply.get("error", ""))
        return reply

    def _judge(self, kernel: Kernel, tasks: Sequence[str]) -> None:
        """Judge what bears each task's name now."""
        for task in tasks:
            private = self._terms.private.get(task)
            try:
                reply = kernel.ask(max(PATIENCE, self._terms.seconds), "judge", task, private)
            except Lost as lost:
                self._keep(Mark(task, "error", f"It {lost}"), settle=True)
                reply = {"spoilt": True}
            else:
                marks = [mark for mark in self._verdicts(kernel, reply) if mark.task == task]
                self._keep(marks[0] if marks else self._undefined(task), settle=True)
            if reply.get("spoilt") and self._open():
                raise _StartAgain

    def _verdicts(self, kernel: Kernel, reply: dict[str, Any]) -> list[Mark]:
        told = reply.get("verdicts")
        worded = partial(kernel.worded, limit=10_000)
        marks = [unpack(each, worded) for each in (told if isinstance(told, list) else ())]
        return [mark for mark in marks if mark and mark.task in self._tasks]

    def _keep(self, mark: Mark, settle: bool = False) -> None:
        """The best mark stands. Of equal ones that a check gave, the later."""
        best = self._marks.get(mark.task)
        checked = self._last is self._plans.as_written
        if not best or mark.merit > best.merit or (checked and mark.merit == best.merit):
            self._marks[mark.task] = mark
        if settle or mark.is_best:
            self._settled.add(mark.task)

    def _seconds(self, statement: Statement) -> float:
        """A student who tries an endless function out often tries it many times."""
        if self._plans.checks(statement) and self._last is self._plans.as_written:
            return max(PATIENCE, self._terms.seconds)
        if self._has_looped and not statement.binds:
            return min(self._terms.seconds, max(2, self._terms.seconds / 10))
        return self._terms.seconds

    def _trouble(self, statement: Statement) -> str:
        what = self._left_out.get(statement) or self._raised.get(statement)
        line = f", line {statement.line}," if statement.line else ""
        return f"{statement.place.capitalize()}{line} {what}" if what else ""

    def _undefined(self, task: str) -> Mark:
        for statement in reversed(self._plans.mended):
            if task in statement.binds and (trouble := self._trouble(statement)):
                return Mark(task, "error", trouble)
        return Mark(task, "not started", f"The notebook does not define `{task}`.")
