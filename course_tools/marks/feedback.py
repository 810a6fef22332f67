"""`feedback.zip`: each student's reports, under a name by which their LMS will hand it to them."""

import io
import re
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_lib._html import as_html
from course_tools.grading.notebooks import read_cells
from course_tools.grading.submissions import Submission
from course_tools.lms.downloads import HandIn
from course_tools.marks._html import number, render
from course_tools.marks.points import MARK, words_of
from course_tools.marks.scores import Line, Score, Sheet
from course_tools.marks.students import Student


@dataclass(frozen=True)
class _Part:
    """What a student is told of one task."""

    title: str
    points: str
    report: str
    panel: str
    comment: str


@dataclass(frozen=True)
class _Letter:
    title: str
    notes: Sequence[str]
    parts: Sequence[_Part]
    read: Sequence[Path]
    """The files that were found to be notebooks or scripts."""

    def as_html(self, template: str = "feedback.html") -> str:
        return render(template, letter=self, text=as_html)

    def as_text(self) -> str:
        parts = [(f"{part.title}: {part.points}", part.report, part.comment) for part in self.parts]
        paragraphs = ["\n".join(filter(None, part)) for part in parts]
        return "\n\n".join([self.title, *self.notes, *paragraphs])


def write_feedback(file: IO[bytes], sheet: Sheet) -> None:
    """One student's reports are in memory at a time."""
    readers: dict[Submission, list[Score]] = defaultdict(list)  # a group gets one letter
    for score in sheet.scores:
        if score.student.submissions and can_be_sent(score.student):
            readers[score.student.submissions[0]].append(score)
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        taken: set[str] = set()
        for group in readers.values():
            alike = all(score.student.by_hand == group[0].student.by_hand for score in group)
            letter = _letter(group[0], sheet, with_marks=alike)
            name, content = _addressed(letter, group[0].student)
            while name.casefold() in taken:
                name = name.replace(".html", " again.html") if ".html" in name else f"{name}.html"
            taken.add(name.casefold())
            archive.writestr(name, content)


def _letter(score: Score, sheet: Sheet, with_marks: bool) -> _Letter:
    """It holds nothing that is for the instructor alone."""
    student, assignment = score.student, sheet.assignment
    results = {one: sheet.in_full(one) for one in student.submissions}
    notes = []
    if with_marks and score.mark is not None and score.entered:
        earned, worth = sum(n.earned or 0 for n in score.lines), sum(n.worth for n in score.lines)
        how = f"You earned {number(earned)} of the {number(worth)} points below."
        how = "Your instructor set it by hand." if score.set_by_hand else how
        notes.append(
            f"Your mark is {number(score.mark)} out of {number(assignment.maximum)}. {how}"
        )
    if with_marks and MARK in student.by_hand:
        notes.append(student.by_hand[MARK].comment)
    for one, lessons in results.items():
        for marked in filterfalse(score.is_stray, lessons):
            if not marked.lesson:
                notes.append(f"{one.path.name} could not be graded. {marked.marks[0].detail}")
            elif marked.lesson in assignment.lessons:
                notes += [f"{one.path.name}: {note}" for note in marked.notes[:10]]
            elif marked.started or not score.graded:
                notes.append(f"{one.path.name} is of {marked.lesson}, which does not count here.")

    def part(line: Line) -> _Part:
        found = (m for marked in results[line.source] for m in marked.marks) if line.source else ()
        mark = next((mark for mark in found if mark.task == line.item), None)
        report, panel = line.words or "No answer was found.", ""
        if line.mark and line.mark.newer and not line.worth:
            report = "This task is newer than your copy of the exercises."
        elif mark and mark.verdict != "not started":
            report, panel = mark.feedback or f"Error. {mark.detail}", mark.panel
        title = "In your own words" if line.item == words_of(line.lesson) else line.item
        comment = line.by_hand.comment if line.by_hand and with_marks else ""
        return _Part(title, _points(line) * with_marks, report, panel, comment)

    parts = [part(line) for line in score.lines if score.graded or line.by_hand]
    read = [one.path for one, lessons in results.items() if lessons[0].lesson]
    title = " on ".join(filter(None, ["Feedback", " and ".join(assignment.lessons)]))
    return _Letter(title, [*filter(None, notes)], parts, read)


def _points(line: Line) -> str:
    if line.earned is None or not line.worth:
        return "not marked yet" if line.worth else "not counted"
    return f"{number(line.earned)} of {number(line.worth)}" + ", given by hand" * line.given


def _addressed(letter: _Letter, student: Student) -> tuple[str, bytes | str]:
    hand_in = student.submissions[0].hand_in
    if hand_in and hand_in.sender.lms == "Canvas":
        path = min(_carriers(hand_in), key=lambda path: path not in letter.read)
        # Canvas turns down a name whose last part begins with "link".
        name = re.sub(r"_(?=link[^_]*$)", "_on-", PurePosixPath(hand_in.names[path]).name)
        return name, _utf8(_FORMS[path.suffix.lower()](letter, path))
    if hand_in:
        name = f"{hand_in.sender.name.replace('_', ' ')}_{hand_in.sender.id}_assignsubmission_file_"
        return f"{name.lstrip('.~')}feedback.html", _utf8(letter.as_html())
    name = re.sub(r'[\x00-\x1f\\/:*?"<>|]+', " ", student.name.removesuffix(".ipynb"))[:60]
    return f"{name.strip(' .') or 'feedback'}.html", _utf8(letter.as_html())


def _utf8(content: bytes | str) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def can_be_sent(student: Student) -> bool:
    hand_in = student.submissions[0].hand_in
    return not hand_in or hand_in.sender.lms != "Canvas" or any(_carriers(hand_in))


def _carriers(hand_in: HandIn) -> Iterator[Path]:
    """Canvas gives feedback the name of a file that was handed in, so it must be of that kind."""
    for kind in _FORMS:
        yield from (p for p in hand_in.names if p.suffix.lower() == kind and p not in hand_in.typed)


def _as_notebook(letter: _Letter, original: Path) -> str:
    """With the student's own cells below, in case they save it over their notebook."""
    shown = {"text/html": letter.as_html("letter.html"), "text/plain": letter.as_text()}
    top = new_code_cell("# Your feedback. Running this cell would clear it.")
    top.outputs = [new_output("display_data", shown)]
    cells = [top]
    if original in letter.read:
        cells.append(new_markdown_cell("---\n\n*Below is what you handed in, without outputs.*"))
        for is_code, source in read_cells(original):
            cells.append(new_code_cell(source) if is_code else new_markdown_cell(source))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel})))


def _as_script(letter: _Letter, original: Path) -> str:
    cells = read_cells(original) if original in letter.read else []
    comments = "".join(f"# {line}\n" for line in letter.as_text().splitlines())
    return "\n".join([comments, *(cell.source for cell in cells)])


def _as_zip(letter: _Letter, original: Path) -> bytes:
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("feedback.html", _utf8(letter.as_html()))
    return file.getvalue()


def _as_pdf(letter: _Letter, original: Path) -> bytes:
    """One page, since whoever hands in only a PDF has no reports."""
    from matplotlib.figure import Figure  # late: few classes need it

    lines = [textwrap.fill(line, 85) for line in letter.as_text().splitlines()]
    page, file = Figure(figsize=(8.27, 11.69)), io.BytesIO()
    page.text(0.1, 0.93, "\n".join(lines), va="top", parse_math=False, usetex=False)
    with warnings.catch_warnings(action="ignore"):  # of letters that the font lacks
        page.savefig(file, format="pdf")
    return file.getvalue()


_FORMS: dict[str, Callable[[_Letter, Path], bytes | str]] = {
    ".ipynb": _as_notebook,
    ".zip": _as_zip,
    ".html": lambda letter, original: letter.as_html(),
    ".py": _as_script,
    ".txt": lambda letter, original: letter.as_text(),
    ".pdf": _as_pdf,
}
