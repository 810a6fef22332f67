"""What grading finds."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace

VERDICTS = ["not started", "error", "wrong", "wasteful", "passed"]  # from worst to best


@dataclass(frozen=True)
class Mark:
    task: str
    verdict: str
    detail: str
    mistake: str = ""
    library: str = ""
    rule: str = ""
    _: KW_ONLY
    feedback: str = ""
    """The check's whole report, as text."""
    panel: str = ""
    """And as HTML, which was made in the grader's own process."""
    held: float = 0
    """The share of the task's rules that held, which is under 1 unless it passed."""
    unseen: bool = False
    """Whether it passed the notebook's check, and failed on the instructor's cases."""
    lacking: bool = False
    """Whether the notebook has no trace of the task."""
    newer: bool = False
    """Whether the task was added to the course after this notebook was made."""
    published: bool = False
    """Whether the answer is the published solution, word for word."""

    @property
    def merit(self) -> tuple[int, bool]:
        return VERDICTS.index(self.verdict), self.verdict != "passed" or not self.library

    @property
    def is_best(self) -> bool:
        return self.verdict == "passed" and not self.library


@dataclass(frozen=True)
class Marked:
    """One lesson in one file. One that can't be graded has no lesson, and a mark of no task."""

    lesson: str
    marks: Sequence[Mark]
    notes: Sequence[str] = ()
    """On the notebook as a whole."""
    doubts: Sequence[str] = ()
    """Notes for the instructor alone, which may name a classmate."""
    words: str = ""
    """What stands under "In your own words", but for the course's question."""
    published_words: bool = False
    asked: str = ""
    """What was taken out of `words`, since most of the class has it."""
    is_copy: bool = False
    """Whether its metadata says that it was made from the course's exercises."""
    is_solutions: bool = False
    """Whether it has the title of the published solutions, and all their answers."""

    @property
    def started(self) -> bool:
        return bool(self.lesson) and any(mark.verdict != "not started" for mark in self.marks)

    def brief(self) -> "Marked":
        """Without the reports, so that a large class fits in memory."""
        return replace(self, marks=[replace(mark, feedback="", panel="") for mark in self.marks])
