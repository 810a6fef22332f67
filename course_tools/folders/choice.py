"""The files that go with some lessons, for a copy of the course that is made afresh each time."""

from collections.abc import Sequence
from pathlib import Path

from course_tools._course import lesson_names
from course_tools.folders._selection import Selection, lesson_named, selected_files


def chosen_files(course: Path, words: Sequence[str], solutions: bool) -> dict[str, bytes]:
    """What a handout of the lessons that `words` name would hold. No words mean every lesson."""
    names = lesson_names(course)
    if not names:
        raise ValueError(f"The lessons are not in {course}. Install the course again.")
    chosen = frozenset([lesson_named(word, names) for word in words] or names)
    selection = Selection(chosen | {names[0]}, chosen if solutions else frozenset())
    return selected_files(course, selection)


def is_lesson(course: Path, word: str) -> bool:
    """Whether `word` is a lesson's number or full name, and so a strange name for a folder."""
    return any(word in (name, name.split("-")[0]) for name in lesson_names(course))
