"""Where the course's files are, and how a folder's own small files are read."""

import json
import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from course_lib._files import text_of

FOLDERS = ("notebooks", "exercises", "solutions")
MANIFEST = ".yourmove.json"
EDITION = "yourmove_edition"
"""In a notebook's metadata: the latest `Task.edition` among the tasks that it was made with."""
STAMP = "yourmove_sources_sha256"
"""In an exercise's metadata: a hash of its cells as they were made."""
IN_WORDS = "*Double-click here and write your answer.*"
"""In an exercise: the blank for a written answer."""

_LIBRARY = Path(__file__).resolve().parent
# The three folders are inside the library if it came from a wheel, and beside it in a clone.
COURSE = _LIBRARY / "_notebooks" if (_LIBRARY / "_notebooks").is_dir() else _LIBRARY.parent


class TooBig(ValueError):
    """A file that is past the limits of `read_json`."""


def read_json(path: Path) -> Any:
    """A manifest or a handout's list. A real one is under 20 kB, and two levels deep."""
    with path.open("rb") as file:
        content = file.read(1_000_001)
    if len(content) > 1_000_000:
        raise TooBig(f"{path} is past the limit of 1 MB.")
    too_deep = TooBig(f"{path} is nested past the limit of 20 levels.")
    try:
        found = json.loads(text_of(content))
    except RecursionError:
        raise too_deep from None
    level = [found]
    for _ in range(20):
        level = [list(item.values()) if isinstance(item, dict) else item for item in level]
        level = [inner for item in level if isinstance(item, list) for inner in item]
    if level:
        raise too_deep
    return found


@cache
def optional_tasks(lesson: str) -> frozenset[str]:
    """Those whose section in the exercises begins with "*Optional"."""
    cells = json.loads((COURSE / "exercises" / f"{lesson}.ipynb").read_bytes())["cells"]
    sections = re.split(r"^## .*\s*", "\n".join("".join(c["source"]) for c in cells), flags=re.M)
    optional = "\n".join(section for section in sections if section.startswith("*Optional"))
    return frozenset(re.findall(r'^check\("(\w+)"', optional, re.M))


def is_checkout(folder: Path) -> bool:
    """Whether `folder` is the course's source, as opposed to a copy of its notebooks."""
    return os.path.isfile(folder / "pyproject.toml") and os.path.isdir(folder / "course_lib")


def lesson_names(course: Path) -> list[str]:
    return sorted(path.stem for path in (course / "notebooks").glob("[!.]*.ipynb"))


def checkout_around(path: Path) -> Path:
    """The checkout that holds `path`. A working folder is refused, even one inside a checkout."""
    path = path.resolve()
    for folder in (path, *path.parents):
        if is_checkout(folder):
            return folder
        # The second test knows a working folder that has lost its manifest.
        if (folder / MANIFEST).exists() or all((folder / name).is_dir() for name in FOLDERS):
            raise ValueError(
                f"{folder} is a learner's working folder. "
                "This command rewrites notebooks, so it works only on the course's own."
            )
    raise ValueError(f"This command is for a checkout of the course, and {path} is not in one.")
