"""Reading what a student handed in, and telling which lessons it holds."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from course_lib._files import text_of
from course_tools._course import EDITION, STAMP

DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", ".html", ".htm"}
DOCUMENTS |= {".zip", ".rar", ".7z", ".tar", ".gz", ".tgz"}
"""What students hand in for a notebook."""
_NOTEBOOK_BYTES, _TEXT = 100_000_000, 5_000_000
_NEW_CELL = re.compile(r"^# (?:%%|In\[[ \d]*\]:).*", re.M)  # in a script that was a notebook


class Cell(NamedTuple):
    is_code: bool
    source: str


def is_notebook(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    if ".ipynb" in path.name.lower():
        return True
    try:
        with path.open("rb") as file:
            return re.match(r'\W*\{\s*"cells"\s*:', text_of(file.read(100))) is not None
    except OSError:
        return False


def is_script(path: Path) -> bool:
    named = path.name.lower().endswith((".py", ".py.txt"))
    return named and os.path.isfile(path) and not is_notebook(path)


def refuse_unreadable(path: Path) -> None:
    if os.path.isdir(path):
        names = ", ".join(sorted(os.listdir(path))[:3]) or "nothing"
        raise ValueError(f"It is a folder with no notebook to grade. It has: {names}.")
    if not os.path.isfile(path):
        raise ValueError("There is no such file.")
    if path.stat().st_size > _NOTEBOOK_BYTES:
        raise ValueError(f"It is larger than {_NOTEBOOK_BYTES // 10**6} MB.")
    if path.suffix.lower() in [*DOCUMENTS, ".txt"] and not (is_notebook(path) or is_script(path)):
        raise ValueError(f"It is a {path.suffix.lower()} file, not a notebook.")


def read_cells(path: Path) -> list[Cell]:
    """A notebook's cells. Nothing else in it is read, so nothing else in it has to be valid."""
    refuse_unreadable(path)
    text = text_of(path.read_bytes())
    cells = [Cell(True, s) for s in _NEW_CELL.split(_text(text))] if is_script(path) else _in(text)
    # A long text cell holds a pasted picture, not an answer.
    cells = [cell if cell.is_code else Cell(False, cell.source[:100_000]) for cell in cells]
    if sum(len(cell.source) for cell in cells) > _TEXT:
        raise ValueError(f"Its cells hold more than {_TEXT // 10**6} million characters.")
    return cells


def _in(text: str) -> list[Cell]:
    try:
        notebook = json.loads(text, strict=False)
        sheets = notebook.get("worksheets", [notebook])  # format 3 had worksheets, and "input"
        return [
            Cell(cell.get("cell_type") == "code", _text(cell.get("source") or cell.get("input")))
            for sheet in sheets
            for cell in sheet["cells"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("It is not a notebook, or it is damaged or cut short.") from None


def _text(source: str | list[str] | None) -> str:
    return re.sub(r"\r\n?", "\n", "".join(source or "")).lstrip("\ufeff")


def recognise(
    cells: Sequence[Cell],
    name: str,
    lessons: Mapping[str, Sequence[str]],
    comes_with: Callable[[str], Collection[str]],
) -> list[str]:
    """The lesson with most tasks defined or checked, where title and file name only break a tie.

    Then any other that has a task both defined and checked, or two defined. A name that
    `comes_with` the first lesson, as a helper or an import, is no sign of another.
    """
    text, present = "\n".join(cell.source for cell in cells), tasks_in(cells)

    def evidence(lesson: str) -> tuple[int, bool, bool]:
        tasks = sum(present[task] for task in lessons[lesson])
        return tasks, f"# {lesson[:2]} ·" in text, lesson in name

    best = max(lessons, key=evidence)
    if not any(evidence(best)[:2]):
        return []
    for given in comes_with(best):
        present[given] *= present[given] > 1
    return sorted(lesson for lesson in lessons if lesson == best or evidence(lesson)[0] > 1)


def tasks_in(cells: Sequence[Cell]) -> Counter[str]:
    """The names that could be tasks: each counts once if it is defined, and once if checked."""
    text = "\n".join(cell.source for cell in cells)
    checked = set(re.findall(r"""\bcheck\(\s*["'](\w+)""", text))
    defined = names_defined(text) | set(re.findall(r"\w+", " ".join(_IMPORTED.findall(text))))
    return Counter([*checked, *defined])


_IMPORTED = re.compile(r"^from \S+ import (.*)", re.M)


def names_defined(text: str) -> set[str]:
    """The names that text seems to define, even if it is not valid Python."""
    found = re.findall(r"^ *(?:def|class) +(\w+)|^(\w+) *=(?!=)", text, re.M)
    return {one or other for one, other in found}


def edition_of(path: Path) -> int:
    """That of the exercises which a notebook was made from, or 0 if its metadata doesn't say."""
    text = text_of(path.read_bytes())
    found = re.search(rf'"{EDITION}"\s*:\s*(\d{{1,6}})', text)
    return int(found[1]) if found else int(f'"{STAMP}"' in text)  # the first had no number
