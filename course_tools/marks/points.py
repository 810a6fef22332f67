"""The instructor's points file: what each task is worth, and the marks given by hand."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from course_lib._files import printable
from course_tools._course import optional_tasks
from course_tools.grading.results import Mark
from course_tools.lms.tables import as_text, number_in, read_table
from course_tools.tasks import titles_by_lesson

MARK = "final mark"
"""Stands for a task, in a row that gives a student's whole mark."""
_HEADER = ["task", "points", "student", "comment"]
_SHARES = {"partial credit": 0.5, "wasteful costs": 0.25, "library costs": 1.0}
_MEANINGS = {
    "partial credit": "a wrong answer earns this much of the share of its rules that held",
    "wasteful costs": "for an answer that is right, but does too much work",
    "library costs": "for an answer that had the library do the task",
}


def words_of(lesson: str) -> str:
    """Stands for a task: the lesson's written answer."""
    return f"{lesson} words"


def items_of(lesson: str, tasks: Sequence[str]) -> dict[str, float]:
    """All that can earn points in a lesson, with what each is worth by default."""
    if lesson not in titles_by_lesson():
        return dict.fromkeys(tasks, 1)
    return {task: task not in optional_tasks(lesson) for task in tasks} | {words_of(lesson): 0}


@dataclass(frozen=True)
class ByHand:
    item: str
    student: str = field(compare=False)
    points: float | None
    comment: str
    place: str = field(compare=False)
    """The file and the row, for a message."""


@dataclass
class Points:
    worth: dict[str, float] = field(default_factory=dict)
    """Of the items that the file names."""
    shares: dict[str, float] = field(default_factory=lambda: dict(_SHARES))
    by_hand: list[ByHand] = field(default_factory=list)

    def share(self, mark: Mark) -> float:
        """How much of a task's worth an answer earns."""
        earned = {"passed": 1, "wasteful": 1 - self.shares["wasteful costs"], "not started": 0}
        share = earned.get(mark.verdict, self.shares["partial credit"] * mark.held)
        return share * (1 - self.shares["library costs"] * bool(mark.library))


def read_points(path: Path, lessons: Mapping[str, Sequence[str]]) -> Points:
    known = [item for lesson, tasks in lessons.items() for item in items_of(lesson, tasks)]
    points, seen = Points(), dict[str, float]()
    for number, (task, cell, student, comment) in _rows(path):
        place = f"{path}, row {number}"
        if not (cell or (student and comment)):
            continue
        try:
            item = _item(task, [*known, *_SHARES, MARK])
            if item == MARK and not student:
                raise ValueError("a final mark needs a student.")
            if item in _SHARES and student:
                raise ValueError(f"{item} is the same for every student.")
            value = _share(cell) if item in _SHARES else _amount(cell) if cell else None
            if student:
                points.by_hand.append(ByHand(item, student, value, comment, place))
            elif value is not None:
                if seen.setdefault(item, value) != value:
                    raise ValueError(f"{item} has another number in an earlier row.")
                (points.shares if item in _SHARES else points.worth)[item] = value
        except ValueError as error:
            raise ValueError(printable(f"{place}: {error}")) from None
    return points


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Those under the header, each in the order of `_HEADER`."""
    table, titles = read_table(path), list[str]()
    for number, row in table.rows.items():
        cells, place = [cell.strip() for cell in row], f"{path}, row {number}"
        if {"task", "points"} <= {cell.casefold() for cell in cells}:
            titles = [cell.casefold() for cell in cells]
        elif titles:
            told = {title: cell for title, cell in zip(titles, cells, strict=True) if cell}
            task, points, student, comment = (told.pop(title, "") for title in _HEADER)
            # Beside all four, another column can only be the instructor's own notes.
            if (unknown := next(filter(None, told), "")) and not {*_HEADER} <= {*titles}:
                what = f"{path} has a column {unknown!r}. It may have: {', '.join(_HEADER)}."
                raise ValueError(what)
            if "" in told or re.fullmatch(
                r"\d+,(5|25|50|75)", f"{points}{table.delimiter}{student}"
            ):
                way_out = "Write 1.5 for 1,5, name the student, and quote a text with a comma."
                raise ValueError(f"{place} seems to have a comma too many. {way_out}")
            yield number, [task, points, student, comment]
    if not titles:
        raise ValueError(f"{path} needs a header row: {', '.join(_HEADER)}.")


def _item(typed: str, known: Collection[str]) -> str:
    """In any case. "03 words" will do for "03-minimax words"."""
    names = {re.sub(r"-\S+ ", " ", item): item for item in known}
    names |= {item.casefold(): item for item in known}
    if (name := " ".join(typed.casefold().split())) in names:
        return names[name]
    close = difflib.get_close_matches(name, names, 1, cutoff=0.8)
    hint = f"Did you mean {close[0]!r}?" if close else "A private task needs --tasks."
    hint = "Name a written answer by its lesson, as in: 03 words." if "word" in name else hint
    raise ValueError(f"there is no task called {typed!r}. {hint}")


def _amount(cell: str) -> float:
    if (value := number_in(cell)) is None or not 0 <= value < 10**6:
        raise ValueError(f"{cell!r} is not a plain number of points, such as 0, 2 or 1.5.")
    return value


def _share(cell: str) -> float:
    value = number_in(cell.removesuffix("%"))
    if value is None or not 0 <= (value := value / 100 if cell.endswith("%") else value) <= 1:
        raise ValueError(f"{cell!r} is not a share from 0% to 100%.")
    return value


def starter(worth: Mapping[str, float], students: Iterable[str]) -> list[list[str]]:
    """A points file that changes nothing, with an empty row for each written answer."""
    rows = [_HEADER, *([item, f"{value:g}", "", ""] for item, value in worth.items())]
    rows += [[name, f"{share:.0%}", "", _MEANINGS[name]] for name, share in _SHARES.items()]
    written = [item for item in worth if item.endswith(words_of(""))]
    return rows + [[item, "", as_text(name), ""] for name in students for item in written]
