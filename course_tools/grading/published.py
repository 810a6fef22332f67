"""The course's own notebooks, to compare a hand-in with."""

import re
import threading
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from IPython.core.compilerop import CachingCompiler

from course_tools._course import COURSE, FOLDERS, lesson_names
from course_tools.grading._parsing import parse
from course_tools.grading._statements import Statement, statements_from
from course_tools.grading.notebooks import Cell, read_cells, tasks_in

_HEADING = re.compile(r"^#+ *In your own words.*", re.I | re.M)
_CODE = "\0"  # stands for a cell of code
_END = re.compile(rf"^# \d\d · |^##? [^{_CODE}]*{_CODE}", re.M)  # another lesson, or another task
_STUB = re.compile(r"\*?Double-click here and write your answer\.?\*?|YOUR ANSWER HERE|<!--.*?-->")
_ONE_AT_A_TIME = threading.Lock()  # parsing changes the whole process's filters of warnings
_LONGEST = 5000  # characters of a written answer


class Question(NamedTuple):
    asked: str
    answer: str


@cache
def _cells(folder: str, lesson: str) -> list[Cell]:
    try:
        return read_cells(COURSE / folder / f"{lesson}.ipynb")
    except (ValueError, OSError):  # an instructor's own notebook
        return []


@cache
def statements_of(folder: str, lesson: str) -> list[Statement]:
    """Those of the lesson's "exercises" or "solutions"."""
    place, compiler, found = "the handout", CachingCompiler(), []
    with _ONE_AT_A_TIME:
        for source in [cell.source for cell in _cells(folder, lesson) if cell.is_code]:
            found += statements_from(
                place, source, [p.facts for p in parse(place, source, compiler)]
            )
    return found


def is_untouched(lesson: str, cells: Sequence[Cell]) -> bool:
    return [c for c in cells if c.is_code] == [c for c in _cells("exercises", lesson) if c.is_code]


def is_only_a_lesson(cells: Sequence[Cell], tasks: Collection[str]) -> bool:
    """A lesson has its exercises' file name, and may define a task's name for its own ends."""
    for lesson in lesson_names(COURSE):
        given = _cells("notebooks", lesson)
        if _title(given) == _title(cells):
            return not any(name in tasks for name in tasks_in(cells) - tasks_in(given))
    return False


def _title(cells: Sequence[Cell]) -> str:
    return next((cell.source.partition("\n")[0] for cell in cells if not cell.is_code), "")


def published_answers(lesson: str, tasks: Collection[str], own: Sequence[Statement]) -> set[str]:
    """The tasks whose solutions, helpers and all, stand in `own` but for comments and layout."""
    given = {s.digest for s in statements_of("exercises", lesson)}
    solution = [s for s in statements_of("solutions", lesson) if s.digest not in given]
    theirs, found = {s.digest for s in own}, set()
    for task in tasks:
        parts = [s for s in solution if task in s.binds]
        for part in parts:  # grows as it goes
            helpers = part.needs - {*tasks}
            parts += [s for s in solution if s.binds & helpers and s not in parts]
        if parts and all(part.digest in theirs for part in parts if part.kind != "import"):
            found.add(task)
    return found


@cache
def question_of(lesson: str) -> Question:
    """The one that is answered in words."""
    asked = "\n\n".join(each for part in _sections(_cells("exercises", lesson)) for each in part)
    return Question(asked, _answer(asked, _cells("solutions", lesson)))


def written_answer(lesson: str, cells: Sequence[Cell]) -> str:
    if not (asked := question_of(lesson).asked):
        return ""
    if not _sections(cells):  # it was written over the question, heading and all
        known = [cell.source for folder in FOLDERS for cell in _cells(folder, lesson)]
        last = next((cell for cell in reversed(cells) if cell.source.strip()), Cell(True, ""))
        if not last.is_code and not any(last.source[:200] in source for source in known):
            cells = [Cell(False, f"## In your own words\n\n{last.source}")]
    return _answer(asked, cells)[:_LONGEST]


def _answer(asked: str, cells: Sequence[Cell]) -> str:
    """What follows the question that is most like `asked`. Any other wording of it is left in."""

    def likeness(section: list[str]) -> float:
        return SequenceMatcher(None, asked, "".join(section[:1])[:2000]).ratio()

    text = "\n\n".join(max(_sections(cells), key=likeness, default=[]))
    for paragraph in filter(None, asked.split("\n\n")):
        text = text.replace(paragraph, "")
    return text.strip()


def _sections(cells: Sequence[Cell]) -> list[list[str]]:
    """The paragraphs under each heading "In your own words". An answer may be in a code cell."""
    text = "\n\n".join(_prose(cell.source) if cell.is_code else cell.source for cell in cells)
    parts = [_END.split(part)[0].replace(_CODE, "") for part in _HEADING.split(text)[1:]]
    paragraphs = [re.split(r"\n\s*\n", _STUB.sub("", part)) for part in parts]
    return [[each.strip() for each in part if each.strip()] for part in paragraphs]


def _prose(code: str) -> str:
    """A code cell that is only comments, a string or plain sentences."""
    bare = re.sub(r"""^ *# ?|"{3}|'{3}""", "", code, flags=re.M)
    is_code = re.search(r"^(def|class|import|from|if|for) .*[:\w]$|^\w+( =|\()|^[%!]", code, re.M)
    return _CODE if is_code else bare
