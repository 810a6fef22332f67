"""`yourmove exercises`: make each exercise notebook from its solution."""

import ast
import hashlib
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from course_tools._course import IN_WORDS, STAMP, checkout_around
from course_tools.authoring._notebook import label, read, run_and_save

# Looser than the documented markers, so that a slip in spacing or case can't publish an answer.
_MARKER = re.compile(r"(\s*)(?:#+|<!--)\s*(BEGIN|END)[ _]+SOLUTION\s*(?:-->)?\s*", re.IGNORECASE)
_Stub = Callable[[str, str], list[str]]


def make_exercises(names: Sequence[str] = ()) -> None:
    """Write and run the exercises called `names`, or all, but none that someone has worked in."""
    problems = []
    for source, target in _pairs(names):
        try:
            exercise = _without_answers(source)
            if target.exists() and _worked_in(read(target), exercise):
                raise ValueError(
                    f"{label(target)} has been worked in, so it is left as it is. "
                    "Move it out of exercises/ to get a new one."
                )
            run_and_save(exercise, target)
        except ValueError as error:
            problems.append(str(error))
    if problems:
        raise ValueError("\n\n".join(problems))


def check_exercises(names: Sequence[str] = ()) -> None:
    """Raise a ValueError that lists each way in which exercises/ differs from solutions/."""
    problems = []
    pairs = _pairs(names)
    for source, target in pairs:
        try:
            if not target.exists():
                problems.append(f"{label(target)} is missing.")
            elif _digest(read(target)) != _digest(_without_answers(source)):
                problems.append(f"{label(target)} differs from what {label(source)} makes.")
        except ValueError as error:
            problems.append(str(error))
    if problems:
        problems.append("To bring the exercises up to date, run: yourmove exercises")
    if not names:
        found = checkout_around(Path.cwd()).glob("exercises/*.ipynb")
        strays = sorted(set(found) - {target for _, target in pairs})
        problems += [f"{label(stray)} has no solution." for stray in strays]
    if problems:
        raise ValueError("\n".join(problems))


def _pairs(names: Sequence[str]) -> list[tuple[Path, Path]]:
    """Each solution with its exercise. A name is a path, a file name or its start, such as 02."""
    root = checkout_around(Path.cwd())
    solutions = sorted(root.glob("solutions/*.ipynb"))
    chosen = [] if names else solutions
    for name in names:
        matches = [path for path in solutions if path.name.startswith(Path(name).name)]
        if not matches:
            raise ValueError(f"No notebook in solutions/ has a name that starts with {name!r}.")
        chosen += matches
    return [(path, root / "exercises" / path.name) for path in dict.fromkeys(chosen)]


def _digest(notebook: NotebookNode) -> str:
    """Changes when a cell is edited, added or moved, and not when the notebook is merely run."""
    cells = [(c.cell_type, c.source, c.metadata.get("tags", [])) for c in notebook.cells]
    return hashlib.sha256(json.dumps([cell for cell in cells if cell[1]]).encode()).hexdigest()


def _worked_in(existing: NotebookNode, new: NotebookNode) -> bool:
    return _digest(existing) not in (existing.metadata.get(STAMP), _digest(new))


def _without_answers(path: Path) -> NotebookNode:
    exercise = _with_stubs(path, _code_stub, _text_stub)
    exercise.metadata[STAMP] = _digest(exercise)
    return exercise


def _with_stubs(path: Path, code: _Stub, text: _Stub) -> NotebookNode:
    """The solution at `path` as exercises, with those stubs in place of its answers."""
    exercise = read(path)
    cells, exercise.cells = exercise.cells, []
    for number, cell in enumerate(cells, start=1):
        if "solution-only" in cell.metadata.get("tags", []):
            continue
        try:
            cell.source = _replace_blocks(cell.source, code if cell.cell_type == "code" else text)
        except ValueError as error:
            raise ValueError(f"{label(path)}, cell {number}: {error}") from None
        if cell.source.strip():
            exercise.cells.append(cell)
    for cell in exercise.cells:
        if cell.cell_type == "markdown" and (heading := re.search(r"^#+ .*", cell.source, re.M)):
            retitled = heading[0].replace("Solutions", "Exercises")
            cell.source = cell.source.replace(heading[0], retitled, 1)
            break
    return exercise


def _replace_blocks(source: str, stub: _Stub) -> str:
    """`source` with `stub(indent, answer)` in place of each marked block."""
    kept: list[str] = []
    answer: list[str] | None = None
    indent = ""
    for line in source.split("\n"):
        marker = _MARKER.fullmatch(line)
        if not marker:
            if re.search(r"(#|<!--)\s*(BEGIN|END) SOLUTION", line):
                raise ValueError("a solution marker needs a line of its own.")
            (kept if answer is None else answer).append(line)
        elif marker[2].upper() == "BEGIN":
            if answer is not None:
                raise ValueError("BEGIN SOLUTION comes twice with no END SOLUTION between.")
            indent, answer = marker[1], []
        elif answer is None:
            raise ValueError("END SOLUTION has no BEGIN SOLUTION before it.")
        else:
            kept += stub(indent, "\n".join(answer))
            answer = None
    if answer is not None:
        raise ValueError("BEGIN SOLUTION has no END SOLUTION after it.")
    return "\n".join(kept).strip("\n")


def _text_stub(indent: str, answer: str) -> list[str]:
    return [indent + IN_WORDS]


def _code_stub(indent: str, answer: str) -> list[str]:
    if indent:
        return [f"{indent}# YOUR CODE HERE", f"{indent}raise NotImplementedError"]
    try:
        statements = ast.parse(TransformerManager().transform_cell(answer)).body
    except SyntaxError as error:
        raise ValueError(f"an unindented solution must be whole statements: {error.msg}.") from None
    names = [
        node.id
        for statement in statements
        if isinstance(statement, ast.Assign | ast.AnnAssign)
        for target in (
            statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        )
        for node in ast.walk(target)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    ]
    return [f"{name} = ...  # YOUR ANSWER HERE" for name in names[-1:]]
