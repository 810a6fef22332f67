"""What each student earned."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from course_lib._files import printable
from course_tools.grading.results import Mark, Marked
from course_tools.grading.submissions import Submission
from course_tools.lms.rosters import Person, Roster
from course_tools.marks.points import MARK, ByHand, Points, items_of, words_of
from course_tools.marks.students import Student
from course_tools.tasks import titles_by_lesson

Results = Mapping[Submission, Sequence[Marked]]


@dataclass(frozen=True)
class Assignment:
    lessons: Mapping[str, Sequence[str]]
    """The tasks of those that count."""
    worth: Mapping[str, float]
    maximum: float
    points: Points


@dataclass(frozen=True)
class Line:
    """One student's points for a task, or for a written answer."""

    lesson: str
    item: str
    worth: float
    earned: float | None
    """None while it waits for a mark by hand."""
    by_hand: ByHand | None
    mark: Mark | None = None
    source: Submission | None = None
    words: str = ""

    @property
    def given(self) -> bool:
        """Whether the points were given by hand."""
        return self.by_hand is not None and self.by_hand.points is not None


@dataclass(frozen=True)
class Score:
    student: Student
    graded: Sequence[tuple[Submission, Marked]]
    """What they handed in of the lessons that count."""
    lines: Sequence[Line]
    mark: float | None
    """On the gradebook's scale. None if there is nothing to mark, or it is not all marked yet."""

    @property
    def name(self) -> str:
        return self.student.name

    def is_stray(self, marked: Marked) -> bool:
        """Whether it is a helper or a scrap, beside work that was graded."""
        return bool(self.graded) and not marked.lesson and marked.marks[0].verdict == "unrecognised"

    @property
    def set_by_hand(self) -> bool:
        return MARK in self.student.by_hand and self.student.by_hand[MARK].points is not None

    @property
    def entered(self) -> bool:
        """Whether the mark goes into the gradebook."""
        return self.mark is not None and not (self.student.unclear or self.student.person.locked)


@dataclass(frozen=True)
class Sheet:
    """A whole class, graded."""

    assignment: Assignment
    roster: Roster
    scores: Sequence[Score]
    results: Results
    in_full: Callable[[Submission], Sequence[Marked]]
    """Gives a submission's results with their reports, which `results` leaves out."""

    @property
    def marks(self) -> dict[Person, float]:
        """Those that go into the gradebook."""
        return {s.student.person: s.mark for s in self.scores if s.entered and s.mark is not None}


def assignment_of(
    students: Sequence[Student],
    results: Results,
    lessons: Mapping[str, Sequence[str]],
    chosen: Sequence[str],
    points: Points,
    maximum: float | None,
) -> Assignment:
    """With none `chosen`, a lesson counts if most of the class began it."""
    items = {lesson: items_of(lesson, tasks) for lesson, tasks in lessons.items()}
    if not chosen:
        found = [[marked for one in s.submissions for marked in results[one]] for s in students]
        begun = [{marked.lesson for marked in each if marked.started} for each in found]
        there = [{marked.lesson for marked in each if marked.lesson} for each in found]
        begun = list(filter(None, begun if any(begun) else there))
        counts = Counter(lesson for each in begun for lesson in each)
        enough = min(len(begun) // 2 + 1, max(counts.values(), default=0))
        chosen = [lesson for lesson, count in counts.items() if count >= enough]
        named = [lesson for lesson in lessons if items[lesson].keys() & points.worth.keys()]
        if idle := [lesson for lesson in named if chosen and lesson not in chosen]:
            raise ValueError(
                f"The points file has tasks of {idle[0]}, which most have not begun. If it is last "
                "week's, choose a new --output. Otherwise say which lessons count, with --lessons."
            )
        places = [
            {one.path.parent.name for one in s.submissions} for s in students if s.submissions
        ]
        if chosen[1:] and not named and 2 * sum("exercises" in p for p in places) > len(places):
            raise ValueError(
                f"Most have begun {' and '.join(sorted(chosen))}, but whole folders hold earlier "
                "weeks' work too. Say which lessons count, with --lessons. Nothing will run again."
            )
        chosen = chosen or named
    counted = {lesson: tasks for lesson, tasks in lessons.items() if lesson in chosen}
    worth = {
        item: float(points.worth.get(item, default))
        for lesson in counted
        for item, default in items[lesson].items()
    }
    if worth and not sum(worth.values()):
        raise ValueError("The points file makes every task worth 0.")
    assignment = Assignment(counted, worth, maximum or sum(worth.values()), points)
    for given in points.by_hand:
        _vet(given, assignment)
    return assignment


def _vet(given: ByHand, assignment: Assignment) -> None:
    most = assignment.maximum if given.item == MARK else assignment.worth.get(given.item)
    if most is None:
        raise ValueError(printable(f"{given.place}: {given.item} is in no lesson that counts."))
    if (given.points or 0) > most:
        what = f"{given.points:g} is more than {most:g}, the most for {given.item}."
        hint = " Set its worth in a row with no student." * (given.item != MARK)
        raise ValueError(printable(f"{given.place}: {what}{hint}"))


def score_of(student: Student, results: Results, assignment: Assignment) -> Score:
    graded = [
        (one, marked)
        for one in student.submissions
        for marked in results[one]
        if marked.lesson in assignment.lessons
    ]
    # Beside a student's own work, the published solutions came along with their folder.
    own = {marked.lesson for _, marked in graded if marked.started and not marked.is_solutions}
    graded = [(one, m) for one, m in graded if not (m.is_solutions and m.lesson in own)]
    lines = [
        line
        for lesson in assignment.lessons
        for line in _lines(
            lesson, [g for g in graded if g[1].lesson == lesson], student, assignment
        )
    ]
    given = {item: hand.points for item, hand in student.by_hand.items() if hand.points is not None}
    possible, mark = sum(line.worth for line in lines), given.get(MARK)
    # A mark for the written answer alone does not make an unreadable notebook's tasks worth 0.
    tasks = any(task in given for tasks in assignment.lessons.values() for task in tasks)
    if mark is None and possible and (graded or tasks) and None not in [n.earned for n in lines]:
        mark = assignment.maximum * sum(line.earned or 0 for line in lines) / possible
    return Score(student, graded, lines, mark)


def _lines(
    lesson: str,
    graded: Sequence[tuple[Submission, Marked]],
    student: Student,
    assignment: Assignment,
) -> list[Line]:
    """Of several notebooks, each task's best answer counts."""
    share, lines = assignment.points.share, []
    marks = [(mark, one) for one, marked in graded for mark in marked.marks]
    # A copy that is merely old has all the tasks of its day, and is not asked for later ones.
    course = titles_by_lesson().get(lesson, {})
    is_old = all(marked.is_copy for _, marked in graded) and all(
        mark.newer for mark, _ in marks if mark.lacking and mark.task in course
    )
    for item in items_of(lesson, assignment.lessons[lesson]):
        worth, hand = assignment.worth[item], student.by_hand.get(item)
        given = hand.points if hand else None
        if item == words_of(lesson):
            words = max((marked.words for _, marked in graded), key=len, default="")
            earned = given if given is not None or (words and worth) else 0
            lines.append(Line(lesson, item, worth, earned, hand, words=words))
            continue
        tries = [(mark, one) for mark, one in marks if mark.task == item]
        mark, source = max(
            tries, key=lambda t: (share(t[0]), t[0].merit, not t[0].lacking), default=(None, None)
        )
        if mark and not is_old:
            mark = replace(mark, newer=False)
        if mark and mark.newer and given is None:
            worth = 0
        earned = given if given is not None else worth * share(mark) if mark else 0
        lines.append(Line(lesson, item, worth, earned, hand, mark, source))
    return lines
