"""All that needs a person's eye."""

from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from course_tools.lms.matching import Directory
from course_tools.lms.rosters import Roster
from course_tools.lms.tables import number_in
from course_tools.marks.feedback import can_be_sent
from course_tools.marks.points import words_of
from course_tools.marks.scores import Results, Score, Sheet
from course_tools.marks.students import senders_of

KINDS = {
    "Unmatched": "These files are in nobody's mark. Give their owner a final mark by hand.",
    "Unreadable": "These files could not be graded. With nothing else, a student has no mark.",
    "Missing": "The gradebook keeps what it had for these students.",
    "Waiting for you": "They have no mark until the points file has one for their words.",
    "Handed in again": "The marks that you gave by hand still count, but were for other files.",
    "Late": "Nothing was taken off.",
    "The published solution": "Word for word. Nothing was taken off: short answers can agree.",
    "The library did it": "Their own check told them so.",
    "Wrong only on unseen cases": "Their own check passed. It may be tuning, or a rare fault.",
    "Tasks that the notebook lacks": "They earn nothing, unless the copy is only an old one.",
    "Marks in the roster": "",
    "Other doubts": "",
}


class Flag(NamedTuple):
    score: Score
    text: str


def flags_of(sheet: Sheet) -> dict[str, list[Flag]]:
    """By kind, in the order of `KINDS`."""
    found: dict[str, list[Flag]] = {kind: [] for kind in KINDS}
    roster, directory = sheet.roster, Directory(sheet.roster)
    for score in sheet.scores:
        flags = [*_on_the_files(score, sheet.results), *_on_the_answers(score)]
        for kind, text in dict.fromkeys([*flags, *_on_the_roster(score, roster, directory)]):
            found[kind].append(Flag(score, text))
    # A short answer is the same for all, so whoever has the most comes first.
    found["The published solution"].sort(key=lambda flag: -flag.text.count(","))
    return {kind: flags for kind, flags in found.items() if flags}


def _on_the_files(score: Score, results: Results) -> Iterator[tuple[str, str]]:
    student, submissions = score.student, score.student.submissions
    if student.unclear:
        yield "Unmatched", f"{', '.join(one.name for one in submissions[:3])}: {student.unclear}"
    if not (submissions or student.person.locked or score.name == "Student, Test"):  # Canvas's own
        yield "Missing", "It has a mark by hand." * score.entered
    if student.person.late or any(one.hand_in and one.hand_in.late for one in submissions):
        yield "Late", ""
    if student.handed_in_again:
        yield "Handed in again", ", ".join(student.by_hand)
    counted = {marked.lesson for _, marked in score.graded}
    for one in submissions:
        for marked in filterfalse(score.is_stray, results[one]):
            if not marked.lesson:
                yield "Unreadable", f"{one.name}: {marked.marks[0].detail}"
            elif marked.lesson in counted and (one, marked) not in score.graded:
                yield "Other doubts", f"{one.name} is the published solutions, and was passed over."
            elif marked.lesson not in counted and (marked.started or not counted):
                kind = "Other doubts" if counted else "Missing"
                yield kind, f"{one.name} is of {marked.lesson}, which does not count."
    for lesson, count in Counter(m.lesson for _, m in score.graded if m.started).items():
        if count > 1:
            yield "Other doubts", f"{count} files are of {lesson}. Each task's best answer counts."
    if score.graded and not any(marked.started for _, marked in score.graded):
        yield "Other doubts", "No task is started. It may be the wrong copy, or unsaved."
    for _, marked in score.graded:
        absent = [note for note in marked.notes if "ModuleNotFoundError" in note]
        yield from (("Other doubts", doubt) for doubt in [*marked.doubts, *absent[:1]])
    if submissions and not can_be_sent(student):
        yield "Other doubts", "Canvas can't carry feedback on this kind of hand-in. Write to them."


def _on_the_answers(score: Score) -> Iterator[tuple[str, str]]:
    marks = [line.mark for line in score.lines if line.mark]
    if score.mark is None and any(line.earned is None for line in score.lines):
        yield "Waiting for you", ""
    for line in score.lines if score.graded else ():
        if line.item == words_of(line.lesson) and line.worth and not (line.words or line.given):
            yield "Other doubts", f"No written answer to {line.lesson} was found, so it earns 0."
    copied = [mark.task for mark in marks if mark.published]
    copied += ["the written answer"] * any(marked.published_words for _, marked in score.graded)
    lacking = [
        line.item + " (newer than their copy, and not asked of them)" * (not line.worth)
        for line in score.lines
        if line.mark and line.mark.lacking and (line.worth or line.mark.newer)
    ]
    there = {marked.lesson for _, marked in score.graded}
    lacking += {f"all of {n.lesson}": 0 for n in score.lines if there and n.lesson not in there}
    for kind, tasks in {
        "The published solution": copied,
        "The library did it": [f"{m.task} calls {m.library}" for m in marks if m.library],
        "Wrong only on unseen cases": [mark.task for mark in marks if mark.unseen],
        "Tasks that the notebook lacks": lacking,
    }.items():
        yield from [(kind, ", ".join(tasks))] if tasks else []


def _on_the_roster(score: Score, roster: Roster, directory: Directory) -> Iterator[tuple[str, str]]:
    person = score.student.person
    if score.student.unclear or score.mark is None:
        return
    before = person.cells[roster.column].strip()
    if person.locked:
        yield "Marks in the roster", f"This student {person.locked}, so nothing was entered."
    elif before.strip("-") and number_in(before) != round(score.mark, 2):
        yield "Marks in the roster", f"{before} was replaced by {roster.number(score.mark)}."
    for sender in senders_of(score.student):
        if sender.lms == roster.lms == "Canvas" and not directory.goes_by(person, sender.name):
            what = f"Their ID is on the files of {sender.name}."
            yield "Other doubts", f"{what} If that is a group, check its other members' marks."
