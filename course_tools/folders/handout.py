"""`yourmove handout`: a working folder that holds only the lessons that an instructor chose."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from course_tools._course import FOLDERS, lesson_names
from course_tools.folders._places import refuse_bad_places
from course_tools.folders._selection import (
    Selection,
    lesson_named,
    selection_for,
    write_selection,
)
from course_tools.folders.choice import is_lesson
from course_tools.folders.working_folder import news, update_folder


def hand_out(course: Path, folder: Path, words: Sequence[str], solutions: bool = False) -> None:
    """Add the lessons that `words` name to the handout in `folder`, which is made if need be."""
    folder = folder.expanduser().resolve()
    refuse_bad_places(course, folder)
    if not folder.exists() and is_lesson(course, folder.name):
        raise ValueError(f"Name the folder first, as in: yourmove handout class {folder.name}")
    names = lesson_names(course)
    chosen = frozenset(lesson_named(word, names) for word in words)
    # In this order, since another command that is at work here writes its list first.
    if any((folder / name).exists() for name in FOLDERS) and not selection_for(course, folder):
        raise ValueError(
            f"{folder} is no handout, and already holds notebooks, perhaps with solutions. "
            "Name a new folder."
        )
    with _one_at_a_time(folder):
        before = selection_for(course, folder) or Selection(frozenset(names[:1]))
        after = before | Selection(chosen, chosen if solutions else frozenset())
        write_selection(folder, after)  # first, so that a copy cut short is still a handout
        update = update_folder(course, folder)
    print(f"The handout is {folder}")
    print(f"Lessons: {', '.join(sorted(after.lessons))}")
    print(f"Solutions: {', '.join(sorted(after.solutions)) or 'none'}")
    print(*news(folder, update), sep="\n")


@contextmanager
def _one_at_a_time(folder: Path) -> Iterator[None]:
    """Wait for any other command that is adding to `folder`. Closing the file frees the lock."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".yourmove.lock").open("ab") as file:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
        else:
            import fcntl

            with suppress(OSError):  # some network drives have no locks
                fcntl.flock(file, fcntl.LOCK_EX)
        yield
