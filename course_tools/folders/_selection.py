"""Which of the course's files a folder gets: all of them, unless it is a handout."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from pathlib import Path, PurePosixPath
from posixpath import normpath

from course_lib._files import write_atomically
from course_tools._course import FOLDERS, TooBig, lesson_names, read_json
from course_tools.folders._manifest import read_manifest

# Not hidden, since copying and uploading often leave hidden files behind.
HANDOUT = "yourmove-handout.json"
# What saving it again makes of that: "... (1).json", "Copy of ...", "....json.txt", no ending.
_LIST = re.compile(r"(?!\.).*yourmove-handout([^.]*|.*\.json[^.]*|.*\.txt)", re.IGNORECASE)
_FIRST_SOLUTIONS = 17  # no copy of the whole course was ever made with fewer
NOTEBOOK_LINK = re.compile(r"\[([^\[\]]*)\]\(([^():#]+\.ipynb)(?:#[^()]*)?\)")


@dataclass(frozen=True)
class Selection:
    """The lessons in a handout, and those that have their solutions, as in "03-minimax"."""

    lessons: frozenset[str] = frozenset()
    solutions: frozenset[str] = frozenset()

    def __or__(self, other: "Selection") -> "Selection":
        return Selection(self.lessons | other.lessons, self.solutions | other.solutions)


def lesson_named(word: str, names: list[str]) -> str:
    """The lesson meant by "3", "03", "minimax", "03-minimax" or the path of its notebook."""
    typed = Path(word).name.lower().strip(", ").removesuffix(".ipynb").zfill(2)
    found = [name for name in names if typed in (name, *name.split("-", 1))]
    if len(found) != 1:
        raise ValueError(f"{word!r} does not name one lesson. Choose from: {', '.join(names)}.")
    return found[0]


def lists_in(folder: Path) -> list[Path]:
    """The handout lists in `folder`, under whatever names they were saved."""
    _, _, names = next(os.walk(folder), ("", [], []))
    return [folder / name for name in sorted(names) if _LIST.fullmatch(name)]


def selection_for(course: Path, folder: Path) -> Selection | None:
    """What `folder` gets, or None for the whole course.

    A handout only grows, so several lists add up. With its list lost, it keeps to what it has had.
    """
    names = lesson_names(course)
    if lists := lists_in(folder):
        return reduce(or_, (_read_list(path, names) for path in lists))
    manifest = read_manifest(folder)

    def had(part: str) -> frozenset[str]:
        paths = {name: f"{part}/{name}.ipynb" for name in names}
        return frozenset(
            name
            for name, path in paths.items()
            if path in manifest.files or os.path.exists(folder / path)
        )

    so_far = Selection(had("notebooks") | had("exercises"), had("solutions"))
    whole = manifest.whole
    if whole is None:
        enough = min(_FIRST_SOLUTIONS, len(list(course.glob("solutions/[!.]*.ipynb"))))
        whole = not so_far.lessons or len(so_far.solutions) >= enough
    return None if whole else so_far


def _read_list(path: Path, names: list[str]) -> Selection:
    """A list that can't be followed is refused, or a lesson would go missing without a word."""
    way_out = "Replace it with the one that was handed out."
    try:
        found = read_json(path)
    except TooBig as error:
        raise ValueError(f"{error} {way_out}") from None
    except ValueError as error:
        raise ValueError(f"{path} is damaged ({error}). {way_out}") from None
    match found:
        case {"lessons": list(lessons), "solutions": list(solutions)}:
            return selection_of(lessons, solutions, names, path)
    raise ValueError(f'{path} is damaged: it needs lists of "lessons" and "solutions". {way_out}')


def selection_of(
    lessons: list[str], solutions: list[str], names: list[str], source: Path
) -> Selection:
    try:
        return Selection(
            frozenset(lesson_named(str(word), names) for word in lessons),
            frozenset(lesson_named(str(word), names) for word in solutions),
        )
    except ValueError as error:
        advice = "If the lesson is a new one, update the course. If not, correct the list."
        raise ValueError(f"In {source}, {error}\n{advice}") from None


def write_selection(folder: Path, selection: Selection) -> None:
    lists = {"lessons": sorted(selection.lessons), "solutions": sorted(selection.solutions)}
    write_atomically(folder / HANDOUT, json.dumps(lists, indent=1).encode() + b"\n")


def selected_files(course: Path, selection: Selection | None) -> dict[str, bytes]:
    """The content of each file to copy, by a path such as "notebooks/00-start-here.ipynb"."""
    files = {name: (course / name).read_bytes() for name in _course_files(course)}
    if selection is None:
        return files
    notebooks = {name for name in files if name.endswith(".ipynb")}
    chosen = set()
    for name in notebooks:
        allowed = selection.solutions if name.startswith("solutions/") else selection.lessons
        if PurePosixPath(name).stem in allowed:
            chosen.add(name)
    selected = {name: _without_dead_links(name, files[name], chosen) for name in chosen}
    for name in files.keys() - notebooks:
        # Data goes with the notebooks that name it. If none does, any lesson may need it.
        users = {user for user in notebooks if PurePosixPath(name).name.encode() in files[user]}
        if users & chosen or not (users or name.startswith("solutions/")):
            selected[name] = files[name]
    return dict(sorted(selected.items()))


def _course_files(course: Path) -> Iterator[str]:
    """Hidden files are left out: checkpoints, and the progress of whoever worked in the clone."""
    for name in FOLDERS:
        for path in sorted((course / name).rglob("*")):
            inside = path.relative_to(course)
            if path.is_file() and not any(p[0] == "." or p == "__pycache__" for p in inside.parts):
                yield inside.as_posix()


def _without_dead_links(name: str, content: bytes, present: set[str]) -> bytes:
    """The notebook, with each link to a notebook that is not `present` turned into its words."""

    def mend(link: re.Match[str]) -> str:
        return link[0] if normpath(f"{name}/../{link[2]}") in present else link[1]

    notebook = json.loads(content)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            text = NOTEBOOK_LINK.sub(mend, "".join(cell["source"]))
            cell["source"] = text.splitlines(keepends=True)
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"
