"""Marking many submissions at once, on the same terms."""

import math
import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import redirect_stdout
from pathlib import Path

import joblib

from course_lib._running.worker import Rights, check_megabytes
from course_tools._terminal import progress_bar
from course_tools.grading._kernel import Terms
from course_tools.grading._marking import mark
from course_tools.grading._private_tasks import private_tasks
from course_tools.grading.results import Marked
from course_tools.grading.submissions import Submission
from course_tools.tasks import titles_by_lesson

__all__ = ["Terms", "mark", "mark_all", "terms_for"]


def terms_for(
    tasks: Path | None, rights: Rights, seconds: float, megabytes: int, seed: str | None
) -> Terms:
    if not 1 <= seconds < math.inf:
        raise ValueError("--seconds must be a number, at least 1.")
    check_megabytes(megabytes)
    lessons = {lesson: [*titles] for lesson, titles in titles_by_lesson().items()}
    private: dict[str, bytes] = {}
    with redirect_stdout(sys.stderr):  # what the file prints is no part of the CSV
        for lesson, own in private_tasks(tasks).items():
            lessons.setdefault(lesson, []).extend(own)
            private |= own
    return Terms(lessons, private, rights, seconds, megabytes, seed or None)


def mark_all(
    submissions: Sequence[Submission],
    terms: Terms,
    jobs: int,
    marker: Callable[[Submission, Terms], list[Marked]],
) -> Generator[tuple[Submission, list[Marked]], None, None]:
    """In order, and in brief. Closing the iterator stops the rest."""

    def briefly(submission: Submission) -> list[Marked]:
        return [marked.brief() for marked in marker(submission, terms)]

    pool = ThreadPoolExecutor(joblib.cpu_count() if jobs == -1 else jobs)
    try:
        futures = [pool.submit(briefly, submission) for submission in submissions]
        with progress_bar("submissions") as show:
            for submission, future in zip(submissions, futures, strict=True):
                while not future.done():
                    show(sum(other.done() for other in futures), len(futures))
                    wait([future], timeout=0.2)  # on Windows, Ctrl-C can't break an endless wait
                yield submission, future.result()
    finally:
        terms.cancelled.set()
        pool.shutdown(cancel_futures=True)
