"""Keeping an instructor's own answers out of the notebooks that they hand out."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from course_lib._files import text_of
from course_tools.folders.jupyter import forget_widgets
from course_tools.tasks import titles_by_lesson

Cell = dict[str, Any]

_BLANK = re.compile(
    r"# YOUR CODE HERE\s+raise NotImplementedError|= \.\.\.  # YOUR ANSWER HERE"
    r"|\*Double-click here and write your answer\.\*"
)
_DEFINED = re.compile(r"^(?:def |class |(?=\w+ *=))(\w+)", re.MULTILINE)
_SECRETS = {
    "a private task": r"\bOwnTask\b",
    "a marked solution": r"(?i)(#|<!--) *BEGIN[ _]+SOLUTION",
    "a gradebook's headings": r"SIS Login ID|Points Possible|Maximum Grade",
}


class HeldBack(Exception):
    """Why a file is not handed out unless the instructor asks."""


def cells_of(notebook: bytes | None) -> list[Cell]:
    """Each with its source as one string."""
    try:
        cells = json.loads(text_of(notebook))["cells"] if notebook is not None else []
        return [
            cell | {"cell_type": cell["cell_type"], "source": "".join(cell["source"])}
            for cell in cells
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise HeldBack("it can't be read as a notebook") from None


def refuse_secrets(text: str) -> None:
    for secret, sign in _SECRETS.items():
        if re.search(sign, text):
            raise HeldBack(f"it has {secret}")


def without_answers(content: bytes, original: bytes | None, exercise: bool) -> tuple[bytes, bool]:
    """The notebook with the blanks of the course's `original` put back, and whether any were."""
    cells, given = cells_of(content), cells_of(original)
    worked = added_code = False
    for cell, ours in zip(cells, _counterparts(cells, given), strict=True):
        if ours and _BLANK.search(ours["source"]) and not _is_reworded(cell, ours):
            worked |= cell["source"] != ours["source"]
            cell["source"] = ours["source"]
            cell.pop("attachments", None)
        elif not ours or ours["source"] != cell["source"]:
            refuse_secrets(cell["source"])
            added_code |= not ours and cell["cell_type"] == "code" and bool(cell["source"].strip())
        if exercise and cell["cell_type"] == "code":  # a run shows what the answers give
            outputs = ours.get("outputs", []) if ours and ours["source"] == cell["source"] else []
            cell.update(outputs=outputs, execution_count=None)
    if answered := _answered(cells) - _answered(given):
        raise HeldBack(f"it answers the task {min(answered)}")
    if worked and added_code:
        raise HeldBack(
            "its cells for answers and other code differ from the course's, and may hold answers"
        )
    notebook = json.loads(text_of(content)) | {"cells": cells}
    forget_widgets(notebook)
    return json.dumps(notebook, indent=1).encode() + b"\n", worked


def _is_reworded(cell: Cell, ours: Cell) -> bool:
    """A question in other words, still blank. What is only added to ours may be an answer."""
    theirs, given = (each["source"].strip().split("\n\n") for each in (cell, ours))
    if cell["cell_type"] != "markdown" or not 1 < len(theirs) <= len(given):
        return False
    return theirs[-1] == given[-1] and given[-2] not in cell["source"]


def _counterparts(cells: list[Cell], given: list[Cell]) -> Iterator[Cell | None]:
    """The given cell with each cell's id or, if that was lost, the one in its place."""
    by_id = {cell.get("id"): cell for cell in given}
    present = [cell.get("id") for cell in cells]
    lost = {
        (above["source"], cell["cell_type"]): cell
        for above, cell in pairwise(given)
        if cell.get("id") not in present
    }
    for above, cell in pairwise([{"source": None}, *cells]):
        yield by_id.get(cell.get("id")) or lost.get((above["source"], cell["cell_type"]))


def _answered(cells: list[Cell]) -> set[str]:
    code = (cell["source"] for cell in cells if cell["cell_type"] == "code")
    defined = {name for text in code if not _BLANK.search(text) for name in _DEFINED.findall(text)}
    return defined & {name for titles in titles_by_lesson().values() for name in titles}
