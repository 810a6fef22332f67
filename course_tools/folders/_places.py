"""Which folder to work in, and which folders are no place for a copy of the course."""

import itertools
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from course_tools._course import FOLDERS, MANIFEST, is_checkout, lesson_names
from course_tools.folders._handout_file import is_unpacked
from course_tools.folders._selection import lists_in, selection_for

HOME_FOLDER = "your-move-work"


def default_folder(course: Path) -> Path:
    """The working folder that we are in, or else always the same one."""
    here = Path.cwd()
    if lists_in(here) and not is_checkout(here):
        return here
    usual = course / "my-work" if is_checkout(course) else Path.home() / HOME_FOLDER
    return next(_working_folders_around(course, here), usual)


def lab_command(folder: Path) -> str:
    """What to type to open `folder`."""
    return "yourmove lab " + (f'"{folder}"' if os.name == "nt" else shlex.quote(str(folder)))


def refuse_bad_places(course: Path, folder: Path) -> None:
    """Raise a ValueError unless the lessons are in `course`, and may be copied to `folder`."""
    if not (course / FOLDERS[0]).is_dir():
        raise ValueError(f"The lessons are not in {course}. Install the course again.")
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder to work in.")
    inside = any(folder.is_relative_to(course / name) for name in FOLDERS)
    if inside or folder == course or is_checkout(folder):
        raise ValueError(f"{folder} holds the course's own files. Name another folder to work in.")
    if folder.exists() and not os.access(folder, os.W_OK):
        raise ValueError(
            f"{folder} is read-only, so nothing could be saved there. "
            "Change its permissions, or copy it to a place of your own and name the copy."
        )


def refuse_near_misses(course: Path, folder: Path) -> None:
    """Start no new working folder where the learner must have meant a folder nearby."""
    if is_working_folder(course, folder):
        return
    for outer in _working_folders_around(course, folder):
        among_lessons = any(folder.is_relative_to(outer / name) for name in FOLDERS)
        if among_lessons or selection_for(course, outer):
            raise ValueError(
                f"{folder} is inside the working folder {outer}. Open that with:\n"
                f"  {lab_command(outer)}"
            )
    for inner in itertools.islice(_folders_below(folder), 5000):  # it may be a whole disk
        listed = lists_in(inner) or is_unpacked(inner)
        if listed or (is_working_folder(course, inner) and selection_for(course, inner)):
            raise ValueError(
                f"{folder} is no working folder, but holds a handout. Open that with:\n"
                f"  {lab_command(inner)}"
            )


def is_working_folder(course: Path, folder: Path) -> bool:
    """Copying can lose the manifest, and a handout's list alone may be a stray download."""
    if os.path.isfile(folder / MANIFEST):
        return True
    if not os.path.isdir(folder / "notebooks") or is_checkout(folder):
        return False
    lessons = (folder / "notebooks" / f"{name}.ipynb" for name in lesson_names(course))
    return bool(lists_in(folder)) or any(map(os.path.isfile, lessons))


def _working_folders_around(course: Path, start: Path) -> Iterator[Path]:
    """The nearest first. What is in a clone belongs to no folder outside it."""
    around = itertools.takewhile(lambda folder: not is_checkout(folder), (start, *start.parents))
    return (folder for folder in around if is_working_folder(course, folder))


def _folders_below(top: Path) -> Iterator[Path]:
    """The nearest first, and four deep: unpacking a zip file often adds a level or two."""
    queue = [top]
    for folder in queue:
        if len(folder.parts) - len(top.parts) < 4:
            _, names, _ = next(os.walk(folder), ("", [], []))
            for name in sorted(names):
                if not name.startswith("."):
                    queue.append(folder / name)
                    yield folder / name
