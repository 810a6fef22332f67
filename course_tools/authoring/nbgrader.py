"""`yourmove nbgrader`: turn each solution into the source of an assignment for nbgrader."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import nbformat
from nbformat import NotebookNode

from course_lib._files import write_atomically
from course_tools._course import optional_tasks
from course_tools.authoring._notebook import label
from course_tools.authoring.exercises import _code_stub, _with_stubs
from course_tools.folders.choice import chosen_files, is_lesson
from course_tools.tasks import titles_by_lesson

_CHECK = re.compile(r'check\("(\w+)", .*\)')
_LOCAL_LINK = re.compile(r"\[([^\[\]]*)\]\(\.\./[^()]*\)")
_SET_UP = """\
from course_tools.authoring.in_nbgrader import marks_for, skip_payoffs_when_marking

skip_payoffs_when_marking()"""


def write_sources(course: Path, folder: Path, words: Sequence[str]) -> None:
    """Write an assignment for each lesson that `words` name, or for all. None is overwritten."""
    folder = folder.expanduser().resolve()
    if not folder.exists() and is_lesson(course, folder.name):
        raise ValueError(f"Name the folder first, as in: yourmove nbgrader class {folder.name}")
    lessons = [name for word in words for name in _solved(course, [word])] or _solved(course, [])
    sources = {name: _source(course / "solutions" / f"{name}.ipynb") for name in lessons}
    for name, source in sources.items():
        assignment = folder / "source" / name
        if any(assignment.glob("*.ipynb")):  # under any name: a second would be assigned too
            print(f"Left as it is: {assignment} has a notebook. Move it away to get a new one.")
        else:
            path = assignment / f"{name}.ipynb"
            write_atomically(path, (nbformat.writes(source) + "\n").encode())
            print(f"Wrote {path}")
    print("These hold the answers. To make the students' copy, run this in that course folder:")
    print(f"  nbgrader generate_assignment {lessons[0]}")


def _solved(course: Path, words: list[str]) -> list[str]:
    """Those of the lessons that have exercises."""
    paths = map(PurePosixPath, chosen_files(course, words, solutions=True))
    if lessons := [path.stem for path in paths if path.match("solutions/*.ipynb")]:
        return lessons
    raise ValueError(f"There are no exercises for {' '.join(words) or course}.")


def _source(path: Path) -> NotebookNode:
    notebook = _with_stubs(path, _code_region, _text_region)
    tasks = []
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "markdown":
            cell.source = _LOCAL_LINK.sub(r"\1", cell.source)  # an assignment has no neighbours
            if "BEGIN SOLUTION" in cell.source:
                _set_role(cell, f"words-{number}", solution=True, points=1)
        elif cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            if "BEGIN SOLUTION" in cell.source:
                _set_role(cell, f"answer-{number}", solution=True)
                if re.search(r"^### BEGIN SOLUTION", cell.source, re.M):
                    # nbgrader's stub raises here at once, and Run All should still go on.
                    cell.metadata.tags = ["raises-exception"]
            elif check := _CHECK.fullmatch(cell.source):
                tasks.append(task := check[1])
                cell.source = f"marks_for({cell.source})"
                _set_role(cell, task, points=0 if task in optional_tasks(path.stem) else 1)
    if sorted(tasks) != sorted(titles_by_lesson().get(path.stem, tasks)):
        raise ValueError(f"{label(path)} needs each task's `check` once, alone in its cell.")
    set_up = nbformat.v4.new_code_cell(_SET_UP, id="set-up")
    _set_role(set_up, "set-up")
    notebook.cells.insert(1, set_up)
    return notebook


def _set_role(
    cell: NotebookNode, name: str, solution: bool = False, points: int | None = None
) -> None:
    role = {"schema_version": 3, "grade_id": name, "solution": solution, "locked": not solution}
    role |= {"task": False, "grade": points is not None}
    cell.metadata.nbgrader = role if points is None else role | {"points": points}


def _code_region(indent: str, answer: str) -> list[str]:
    """A value keeps its `name = ...`, so that its check can say "not started"."""
    blank = [] if indent else _code_stub(indent, answer)
    blank = [line.replace("YOUR ANSWER HERE", "set this below") for line in blank]
    return [*blank, f"{indent}### BEGIN SOLUTION", answer, f"{indent}### END SOLUTION"]


def _text_region(indent: str, answer: str) -> list[str]:
    return [f"{indent}<!-- BEGIN SOLUTION -->", answer, f"{indent}<!-- END SOLUTION -->"]
