"""Results as text: one learner's, and a class's table and summary."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from course_tools.grading.results import Marked
from course_tools.grading.submissions import Submission
from course_tools.lms.tables import as_text

COLUMNS = ["submission", "lesson", "task", "verdict", "mistake", "library", "detail", "notes"]
COLUMNS += ["rule", "published"]


def own_results(name: str, marked: Marked) -> str:
    paragraphs = [f"{name}: lesson {marked.lesson}", "\n".join([*marked.doubts, *marked.notes])]
    marks = [one for one in marked.marks if not one.newer]
    paragraphs += [one.feedback or f"{one.task}: {one.verdict}. {one.detail}" for one in marks]
    passed = sum(one.verdict == "passed" for one in marks)
    paragraphs.append(f"{passed} of {len(marks)} tasks passed.")
    if newer := [one.task for one in marked.marks if one.newer]:
        paragraphs.append(
            f"Added to the course since this notebook was made: {', '.join(newer)}. "
            "They are in its latest copy: see yourmove lab --newer."
        )
    return _printable("\n\n".join(filter(None, paragraphs)))


def rows_of(name: str, results: Sequence[Marked]) -> Iterator[list[str]]:
    for marked in results:
        every = [*marked.doubts, *marked.notes]
        notes = " ".join(every[:5] + [f"And {len(every) - 5} more."] * (len(every) > 5))
        for one in marked.marks:
            row = [name, marked.lesson, one.task, one.verdict, one.mistake, one.library]
            row += [_steady(one.detail), _steady(notes), one.rule, "yes" * one.published]
            yield [as_text(_printable(value).replace("\n", " ")) for value in row]


def _steady(text: str) -> str:
    """Without memory addresses, so that two runs give the same file."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def summary_of(results: Mapping[Submission, Sequence[Marked]]) -> str:
    each = [
        (submission.name, marked.lesson, mark)
        for submission, lessons in results.items()
        for marked in lessons
        for mark in marked.marks
        if not mark.newer
    ]
    graded = sorted(((lesson, mark) for _, lesson, mark in each if lesson), key=lambda e: e[0])
    handed_in = Counter((lesson, one.task) for lesson, one in graded)
    passed = Counter((lesson, one.task) for lesson, one in graded if one.verdict == "passed")
    mistakes = Counter(f"{one.task}: {one.mistake}" for _, one in graded if one.mistake)
    rules = Counter(f"{one.task}: {one.rule}" for _, one in graded if one.rule)
    copies = Counter(name for name, _, one in each if one.published)
    sections = {
        "Passed": [f"{passed[k]:3} of {n}  {k[0]}  {k[1]}" for k, n in handed_in.items()],
        "Most common mistakes": [f"{n:3}  {label}" for label, n in mistakes.most_common(10)],
        "Most often broken rules": [f"{n:3}  {rule}" for rule, n in rules.most_common(10)],
        "Calls the library's version": [
            f"  {name}: {one.task} calls {one.library}" for name, _, one in each if one.library
        ],
        "Answers that are the published solution, word for word": [
            f"{n:3}  {name}" for name, n in copies.most_common(10)
        ],
        "Not graded": [f"  {name}: {one.detail}" for name, lesson, one in each if not lesson],
    }
    lines = [
        f"Graded {sum(bool(r[0].lesson) for r in results.values())} of {len(results)} submissions."
    ]
    for title, section in sections.items():
        lines += ["", f"{title}:", *section] if section else []
    return _printable("\n".join(lines))
