"""Calling a learner's function, which may raise, print, loop for ever or never come back."""

import builtins
import contextlib
import copy
import io
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from course_lib._guard import Interrupted, interrupt
from course_lib.watch import TooManyCalls, watch

SECONDS = 8.0
"""Processor time for all the calls of one check. A right answer needs under half on a slow day."""

_NOT_THEIRS = (
    str(Path(__file__).parents[1]),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib")),
    "<frozen",
)
_T = TypeVar("_T")


@dataclass(frozen=True)
class Attempt:
    """One call: what came back, or what was raised."""

    args: tuple[Any, ...]
    value: Any = None
    visited: int = 0
    error: BaseException | None = None


class Stuck(Exception):
    """The learner's function had to be stopped, in the call with `arguments`."""

    def __init__(self, arguments: tuple[Any, ...], line: str, still_running: bool) -> None:
        self.arguments, self.line, self.still_running = arguments, line, still_running


def attempt(function: Callable[..., Any], args: tuple[Any, ...], max_calls: int) -> Attempt:
    """Call `function`, watched if its first argument is a position, and catch what it raises."""
    # Lists and tables are copied, so that what one call does to them can't reach another.
    given: list[Any] = [copy.deepcopy(a) if isinstance(a, list | dict | set) else a for a in args]

    def call(*arguments: Any) -> Any:
        value = function(*arguments)
        return list(value) if isinstance(value, Iterator) else value

    call.__wrapped__ = function  # type: ignore[attr-defined]
    try:
        if given and hasattr(given[0], "outcome"):
            trace = watch(call, *given, max_calls=max_calls, steps=False)
            return Attempt(args, trace.result, trace.visited)
        return Attempt(args, call(*given))
    except Interrupted:
        raise
    except BaseException as error:  # exit() included
        return Attempt(args, error=error)


class Learner:
    """A learner's answer. Calls of it are timed, and must be made from inside `supervise`."""

    def __init__(self, answer: Any) -> None:
        self.answer = answer
        self._args: tuple[Any, ...] = ()
        self._spent = 0.0, 0.0  # processor and wall-clock seconds, in finished calls
        self._began: tuple[float, float] | None = None

    def __call__(self, *args: Any, max_calls: int = 200_000) -> Attempt:
        with self.timing(*args):
            return attempt(self.answer, args, max_calls)

    @contextlib.contextmanager
    def timing(self, *args: Any) -> Iterator[None]:
        """Count the block against the time limit, as a call of the answer with `args`."""
        self._args, self._began = args, (time.process_time(), time.monotonic())
        try:
            yield
        finally:
            self._spent, self._began = self._seconds(), None

    def afresh(self) -> None:
        """Give the whole time limit again, so that a long check can be made of many parts."""
        self._spent = 0.0, 0.0

    def _seconds(self) -> tuple[float, float]:
        (processor, wall), began = self._spent, self._began
        if began is None:
            return processor, wall
        return processor + time.process_time() - began[0], wall + time.monotonic() - began[1]

    def _overdue(self) -> bool:
        # Processor time is fair on a busy machine; the wall clock catches a function that waits.
        processor, wall = self._seconds()
        return processor > SECONDS or wall > SECONDS + 10 * processor

    def supervise(self, judge: Callable[["Learner"], _T]) -> _T:
        """Run `judge(self)` in a thread. Raises `Stuck` if the learner's calls take too long."""
        results: list[_T] = []
        errors: list[Exception] = []

        def work() -> None:
            try:
                results.append(judge(self))
            except Interrupted:
                pass
            except Exception as error:
                errors.append(error)

        thread = threading.Thread(target=work, daemon=True)
        with _unattended():
            thread.start()
            try:
                while thread.is_alive() and not self._overdue():
                    thread.join(0.02)
                frame = sys._current_frames().get(thread.ident or 0)
                line = _own_line(traceback.extract_stack(frame)) if frame else ""
            finally:  # also when the learner interrupts the kernel
                for _ in range(10):
                    interrupt(thread)
                    thread.join(0.03)
        if errors:
            raise errors[0]
        if not results:
            raise Stuck(self._args, line, thread.is_alive())
        return results[0]


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _no_input(prompt: object = "") -> str:
    raise EOFError("a check has nobody to answer input()")


@contextlib.contextmanager
def _unattended() -> Iterator[None]:
    """Drop prints, which hundreds of calls would turn into a flood, and refuse `input`."""
    real_input, builtins.input = builtins.input, _no_input
    try:
        with contextlib.redirect_stdout(_Nowhere()):
            yield
    finally:
        builtins.input = real_input


def _own_line(stack: traceback.StackSummary) -> str:
    """Where the learner's own code was, as a sentence; empty if none of it is on the stack."""
    for frame in reversed(stack):
        if not frame.filename.startswith(_NOT_THEIRS):
            named = "" if frame.name.startswith("<") else f", in `{frame.name}`"
            return f"Line {frame.lineno}{named}" + (f": `{frame.line}`" if frame.line else ".")
    return ""


def describe_error(error: BaseException) -> tuple[str, str]:
    """What went wrong, and the learner's line on which it did."""
    line = _own_line(traceback.extract_tb(error.__traceback__))
    if isinstance(error, TooManyCalls):
        return "It asked far more of this position than any answer needs, and was stopped.", line
    if isinstance(error, RecursionError):
        return "It called itself over and over without reaching a case that ends.", line
    message = "".join(traceback.format_exception_only(error)).strip()
    return f"It raised {message.replace('course_lib.game.', '')[:300]}", line
