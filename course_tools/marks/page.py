"""`report.html`: one page for the instructor."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

from course_tools.grading.published import question_of
from course_tools.grading.results import VERDICTS, Mark
from course_tools.marks._html import render
from course_tools.marks.flags import KINDS, Flag
from course_tools.marks.points import words_of
from course_tools.marks.scores import Line, Score, Sheet
from course_tools.tasks import titles_by_lesson

_MOST_RULES = 10
_RESULTS = ["passed", "by the library", *VERDICTS[-2::-1]]


class _Task(NamedTuple):
    name: str
    title: str
    worth: float
    counts: Counter[str]


class _Broken(NamedTuple):
    names: list[str]
    """Of the students. The example is the first one's."""
    example: Mark


def page_of(sheet: Sheet, flags: Mapping[str, Sequence[Flag]], seed: str) -> str:
    assignment, scores, marks = sheet.assignment, sheet.scores, [*sheet.marks.values()]
    lines = [(score, line) for score in scores for line in score.lines]
    tasks = [
        _Task(
            task,
            titles_by_lesson().get(lesson, {}).get(task, "a private task"),
            assignment.worth[task],
            Counter(_result(line.mark) for _, line in lines if line.item == task and line.mark),
        )
        for lesson, names in assignment.lessons.items()
        for task in names
    ]
    written = {
        lesson: [(s, line) for s, line in lines if line.item == words_of(lesson) and s.graded]
        for lesson in assignment.lessons
        if lesson in titles_by_lesson()
    }
    return render(
        "report.html",
        assignment=assignment,
        roster=sheet.roster,
        scores=scores,
        marks=marks,
        median=median(marks or [0]),
        flags=flags,
        kinds=KINDS,
        tasks=tasks,
        results=_RESULTS,
        result=_result,
        broken=_broken_rules(lines, sheet),
        written=written,
        question_of=question_of,
        reworded={m.lesson: m.asked for s in scores for _, m in s.graded if m.asked},
        seed=seed,
    )


def _result(mark: Mark) -> str:
    return "by the library" if mark.library and mark.verdict == "passed" else mark.verdict


def _broken_rules(lines: Sequence[tuple[Score, Line]], sheet: Sheet) -> list[_Broken]:
    breakers: dict[tuple[str, str], list[tuple[Score, Line]]] = defaultdict(list)
    for score, line in lines:
        if line.mark and line.mark.rule:
            breakers[line.item, line.mark.rule].append((score, line))
    found = []
    for group in sorted(breakers.values(), key=len, reverse=True)[:_MOST_RULES]:
        line = group[0][1]
        assert line.source
        marks = [mark for marked in sheet.in_full(line.source) for mark in marked.marks]
        example = next(mark for mark in marks if mark.task == line.item)
        found.append(_Broken([score.name for score, _ in group], example))
    return found
