"""Marking one submission: read it, run it in a scratch folder, and judge each of its tasks."""

import re
import shutil
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from course_lib._running.belongings import Belongings
from course_lib._running.worker import Lost
from course_tools.grading._kernel import PATIENCE, Kernel, Terms
from course_tools.grading._run import Run
from course_tools.grading._statements import Plans, Statement, statements_from
from course_tools.grading.digests import of_files
from course_tools.grading.notebooks import (
    Cell,
    is_script,
    names_defined,
    recognise,
    refuse_unreadable,
    tasks_in,
)
from course_tools.grading.published import (
    is_only_a_lesson,
    is_untouched,
    published_answers,
    question_of,
    statements_of,
    written_answer,
)
from course_tools.grading.results import Mark, Marked
from course_tools.grading.submissions import Submission
from course_tools.tasks import tasks_of, titles_by_lesson

_FENCED = re.compile(r"\s*```\w*\n(.*)```\s*", re.S)
_NEWER = "This task was added to the course after the notebook was made."
_PERHAPS_NEWER = (
    "The notebook lacks this task, which was added to the course after all that it has."
)
_MOST_CELLS, _MOST_STATEMENTS = 2000, 10_000


class _Unreadable(Exception):
    pass


def mark(submission: Submission, terms: Terms) -> list[Marked]:
    """The marks of each lesson that the file holds."""
    if submission.trouble:
        return _unmarked("unreadable", submission.trouble)
    try:
        refuse_unreadable(submission.path)
    except (ValueError, OSError) as error:
        return _unmarked("unreadable", getattr(error, "strerror", None) or str(error))
    # Every whole working folder that is handed in has the same twenty untouched exercises.
    if (content := of_files([submission.path])) in terms.untouched:
        return terms.untouched[content]
    try:
        with closing(_Reader(terms)) as reader:
            cells = reader.cells(submission.path)
            results = _mark(submission, cells, reader, terms)
    except _Unreadable as error:
        return _unmarked("unreadable", str(error))
    if results[0].lesson and is_untouched(results[0].lesson, cells):
        terms.untouched[content] = results
    return results


def _unmarked(verdict: str, why: str) -> list[Marked]:
    return [Marked("", [Mark("", verdict, why)])]


def _mark(
    submission: Submission, cells: list[Cell], reader: "_Reader", terms: Terms
) -> list[Marked]:
    if is_only_a_lesson(cells, [task for tasks in terms.lessons.values() for task in tasks]):
        return _unmarked("unrecognised", "It is a lesson from notebooks/, and not its exercises.")
    if not (lessons := recognise(cells, submission.path.name, terms.lessons, _comes_with)):
        return _unmarked("unrecognised", "It has none of the course's tasks.")
    own = reader.statements(cells)
    found = submission.belongings("\n".join(cell.source for cell in cells if cell.is_code))
    titled = any(re.match(r"# \d\d · .*: Solutions", cell.source) for cell in cells[:1])
    present, why_newer = tasks_in(cells), _NEWER if reader.edition else _PERHAPS_NEWER
    results: list[Marked] = []
    for lesson in lessons:
        tasks, unused = terms.lessons[lesson], [] if results else [reader.kernel]
        plans = Plans(own, tasks, statements_of("exercises", lesson))
        run = Run(lesson, plans, found.files, terms, unused)
        copied = published_answers(lesson, tasks, own)
        newer = _newer_tasks(lesson, present, reader.edition)
        marks = [
            Mark(m.task, m.verdict, why_newer, newer=True, lacking=True)
            if m.task in newer
            else replace(m, published=m.task in copied, lacking=_lacks(m, present[m.task]))
            for m in run.marks()
        ]
        words, model = written_answer(lesson, cells), question_of(lesson).answer
        marked = Marked(
            lesson,
            marks,
            run.notes(),
            _doubts(titled, found),
            words,
            published_words=bool(model) and " ".join(model.split()) in " ".join(words.split()),
            is_copy=reader.edition > 0,
            is_solutions=titled and copied >= {*titles_by_lesson().get(lesson, tasks)},
        )
        if not marked.started:
            idle = "No task is started. Is this the right copy, and was it saved?"
            marked = replace(marked, notes=[idle, *marked.notes])
        results.append(marked)
    return results


def _comes_with(lesson: str) -> set[str]:
    return {name for s in statements_of("solutions", lesson) for name in s.binds}


def _lacks(mark: Mark, traces: int) -> bool:
    return mark.verdict == "not started" and not traces


def _doubts(titled: bool, found: Belongings) -> list[str]:
    doubts = ["It has the title of the published solutions."] * titled
    for name in found.doubtful:
        doubts += [
            f"It uses {name}, which is among other students' files, and may be a classmate's."
        ]
    return [*doubts, *found.notes[:3]]


def _newer_tasks(lesson: str, present: Collection[str], edition: int) -> set[str]:
    """Some editors drop a notebook's metadata, so the tasks that it has tell its edition too."""
    tasks = tasks_of(lesson) if lesson in titles_by_lesson() else ()
    edition = max([1, edition, *(task.edition for task in tasks if task.name in present)])
    return {task.name for task in tasks if task.edition > edition}


class _Reader:
    """Has a kernel do the reading, since a notebook can be costly before any of it is run."""

    def __init__(self, terms: Terms) -> None:
        self._terms, self.kernel = terms, Kernel(terms)

    def close(self) -> None:
        self.kernel.close()

    def cells(self, path: Path) -> list[Cell]:
        try:
            name = "script.py" if is_script(path) else "notebook"
            copy = shutil.copyfile(path, self.kernel.home / name)
            reply = self.kernel.ask(PATIENCE, "read", str(copy))
        except OSError as error:
            raise _Unreadable(error.strerror) from None
        except Lost as lost:
            raise _Unreadable(f"Reading it {lost}") from None
        if "error" in reply:
            raise _Unreadable(reply["error"])
        if len(reply["cells"]) > _MOST_CELLS:
            raise _Unreadable(f"It has more than {_MOST_CELLS:,} cells.")
        self.edition: int = reply["edition"]
        return [Cell(*cell) for cell in reply["cells"]]

    def statements(self, cells: Sequence[Cell]) -> list[Statement]:
        found: list[Statement] = []
        for number, cell in enumerate(cells, start=1):
            found += self._parse(cell, f"cell {number}")
            if len(found) > _MOST_STATEMENTS:
                raise _Unreadable(f"It has more than {_MOST_STATEMENTS:,} statements.")
        return found

    def _parse(self, cell: Cell, place: str) -> list[Statement]:
        is_code, source = cell
        if not is_code and (fenced := _FENCED.fullmatch(source)):
            source = fenced[1]
        if not is_code and not re.search(r"=|\b(def|class|import) ", source):
            return []
        try:
            reply = self.kernel.ask(max(PATIENCE, self._terms.seconds), "parse", place, source)
            why = "error" in reply and f"is not valid Python: {self.kernel.worded(reply['error'])}."
        except Lost as lost:
            self.close()
            self.kernel, why = Kernel(self._terms), f"was left out: reading it {lost}"
        if why:
            names = frozenset(names_defined(source))
            return [Statement(place, source, None, names, remark=why)] if is_code else []
        remark = "" if is_code else "is not a code cell, but was run as one."
        found = statements_from(place, source, reply["statements"])
        return [replace(s, in_text=not is_code, remark=remark) for s in found]
