"""Sorting a class's submissions by student."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from course_lib._files import printable
from course_tools.grading.submissions import Submission
from course_tools.lms.downloads import Sender
from course_tools.lms.matching import Directory, Unclear
from course_tools.lms.rosters import Person, Roster, roster_of
from course_tools.marks.points import ByHand


@dataclass(eq=False)
class Student:
    person: Person
    submissions: list[Submission] = field(default_factory=list)
    unclear: str = ""
    """If these are only files that match nobody on the roster: why."""
    by_hand: dict[str, ByHand] = field(default_factory=dict)
    has_namesake: bool = False
    handed_in_again: bool = False
    """Since the marks by hand were given."""

    @property
    def name(self) -> str:
        return self.person.label if self.has_namesake else self.person.name


def students_of(
    submissions: Sequence[Submission], roster: Roster | None
) -> tuple[Roster, list[Student]]:
    """Everybody on the roster, and then the files that are nobody's. With no roster, makes one."""
    if roster is None:
        works: dict[str, list[Submission]] = defaultdict(list)
        for one in submissions:
            works[_label(one)].append(one)
        roster = roster_of(list(works))
        return roster, [Student(person, works[person.name]) for person in roster.people]
    directory = Directory(roster)
    names = Counter(person.name for person in roster.people)
    students = {p: Student(p, has_namesake=names[p.name] > 1) for p in roster.people}
    strays: dict[str, Student] = {}

    def stray(one: Submission, why: str) -> None:
        student = strays.setdefault(_label(one), Student(Person(_label(one)), unclear=why))
        student.submissions += [one] * (one not in student.submissions)

    # The folder around the whole class's may bear the instructor's name, or a student's.
    shared = os.path.commonprefix([one.name.split("/")[:-1] for one in submissions])
    outer = len(shared) if len({one.owner for one in submissions}) > 1 else 0
    for one in submissions:
        try:
            if one.hand_in:
                people = directory.senders(one.hand_in.sender)
            else:
                people = [directory.owner(one.name.split("/", outer)[-1])]
        except Unclear as unclear:
            stray(one, str(unclear))
        else:
            for person in people:
                students[person].submissions.append(one)
    for person, student in students.items():
        if len({(sender.lms, sender.id) for sender in senders_of(student)}) > 1:
            for one in student.submissions:
                stray(one, f"It is one of several hand-ins that fit {person.name}.")
            student.submissions = []
    return roster, [*students.values(), *strays.values()]


def senders_of(student: Student) -> list[Sender]:
    return list(dict.fromkeys(one.hand_in.sender for one in student.submissions if one.hand_in))


def _label(one: Submission) -> str:
    return (
        f"{one.hand_in.sender.name} {one.hand_in.sender.id}".strip() if one.hand_in else one.owner
    )


def give_by_hand(marks: Sequence[ByHand], roster: Roster, students: Sequence[Student]) -> None:
    directory, by_person = Directory(roster), {student.person: student for student in students}
    for mark in marks:
        try:
            student = by_person[directory.named(mark.student)]
        except Unclear as unclear:
            raise ValueError(
                printable(f"{mark.place}: who is {mark.student!r}? {unclear}")
            ) from None
        if student.by_hand.setdefault(mark.item, mark) != mark:
            earlier = student.by_hand[mark.item].place
            raise ValueError(f"{mark.place}: that student has another mark for it in {earlier}.")
