"""The worker in which a submission runs, from the grader's side."""

import shutil
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from course_lib._running.confinement import explained
from course_lib._running.worker import Lost, Overdue, Rights, Worker
from course_tools.grading.results import Marked

PATIENCE = 60
"""Seconds to read a notebook, or for a check, which stops a slow answer itself long before."""


@dataclass(frozen=True)
class Terms:
    """What is the same for every submission."""

    lessons: Mapping[str, list[str]]
    """The names of each lesson's tasks."""
    private: Mapping[str, bytes]
    """The instructor's own tasks, packed without their solutions."""
    rights: Rights
    seconds: float
    megabytes: int
    seed: str | None = None
    """Draws the unseen cases. With None, an answer gets only the notebook's check."""
    pictures: bool = False
    untouched: dict[str, list[Marked]] = field(default_factory=dict)
    """The results of files with no code of a student's, by their hashes."""
    cancelled: threading.Event = field(default_factory=threading.Event)


class Kernel:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        service = "course_tools.grading._inside_kernel:Kernel"
        self._worker = Worker(service, terms.rights, terms.megabytes)
        self.close, self.home = self._worker.close, self._worker.home

    def furnish(self, files: Mapping[str, Path]) -> None:
        """Copy files into its folder, before any of the student's code has run there."""
        copies = {self._worker.folder / name: file for name, file in files.items()}
        if self._terms.rights != "own":
            for place in ".cache/matplotlib", ".matplotlib":  # on Linux, and elsewhere
                copies |= {self.home / place / file.name: file for file in _font_lists()}
        for target, file in copies.items():
            with suppress(OSError):  # if the notebook needs the file, its own error will say so
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)

    def ask(self, seconds: float, *request: Any) -> dict[str, Any]:
        """Wait for the reply for `seconds` of processor time."""
        cancelled = self._terms.cancelled.is_set

        def overdue(spent: float, waited: float) -> bool:
            # Processor time is fair on a busy machine; the wall clock catches code that waits.
            return cancelled() or spent > seconds or waited > 2 * seconds + 20 * spent

        try:
            if not cancelled():
                return self._worker.ask(request, overdue)
        except Overdue:
            if not cancelled():
                late = f"had not finished after {seconds:g} seconds, and was stopped."
                raise Overdue(late) from None
        except Lost as lost:
            raise Lost(str(lost).replace("its own process", "the kernel")) from None
        raise KeyboardInterrupt

    def worded(self, text: object, limit: int = 1000) -> str:
        """What the kernel said, as a text that is the same in every run."""
        words = str(text)[:limit].replace(str(self._worker.folder), ".")
        return explained(words) if self._terms.rights == "confined" else words


@cache
def _font_lists() -> list[Path]:
    """Or matplotlib would list the system's fonts again in each new home."""
    import matplotlib.font_manager

    return list(Path(matplotlib.get_cachedir()).glob("fontlist-*.json"))
