"""The handout files that a working folder has taken in. It keeps them, to lay over the course."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from course_lib._files import printable
from course_tools._course import lesson_names
from course_tools.folders._handout_file import Handout, read_handout, write_handout
from course_tools.folders._places import is_working_folder
from course_tools.folders._selection import (
    Selection,
    selection_for,
    selection_of,
    write_selection,
)

_KEPT = ".yourmove-handouts"


def take_in(course: Path, folder: Path, source: Path) -> list[str]:
    """Have the next update of `folder` follow the handout `source`. Returns lines to show."""
    handout = read_handout(source)
    listed = selection_of(handout.lessons, handout.solutions, lesson_names(course), source)
    kept = folder / _KEPT / f"{sha256(ascii(handout.name).encode()).hexdigest()[:16]}.zip"
    title = f"the handout {printable(handout.name)} of {handout.made:%d %b %Y, %H:%M}"
    lines = [f"Took in {title}.", *(f"  {name}" for name in handout.files)]
    with suppress(ValueError, OSError):  # there is none, or it is damaged and gets replaced
        had = read_handout(kept).made
        if had > handout.made:
            return [f"Passed over {title}: you have a newer one."]
        if had == handout.made:
            lines = [f"You already had {title}. A newer download may have (1) or 2 in its name."]
    so_far = selection_for(course, folder)
    if so_far is None and is_working_folder(course, folder):
        lines.append("This folder had the whole course, and keeps it.")
    else:
        write_selection(folder, (so_far or Selection()) | listed)
    write_handout(kept, handout)
    return lines


def received_files(folder: Path) -> dict[str, bytes]:
    """Where handouts of different names have the same file, the later one's."""
    handouts: list[Handout] = []
    for path in (folder / _KEPT).glob("[!.]*.zip"):
        try:
            handouts.append(read_handout(path))
        except ValueError as error:
            advice = "It holds none of your work: you can delete it, and name your download again."
            raise ValueError(f"{error}\n{advice}") from None
    handouts.sort(key=lambda handout: handout.made)
    return {name: content for handout in handouts for name, content in handout.files.items()}
