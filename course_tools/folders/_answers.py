"""Keeping an instructor's own answers out of the notebooks that they hand out."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from course_lib._files import text_of
from course_tools._course import IN_WORDS
from course_tools.folders.jupyter import forget_widgets
from course_tools.tasks import titles_by_lesson

Cell = dict[str, Any]
_Pair = tuple[Cell, Cell | None]
"""One of the instructor's cells, and the course's that it was."""

_BLANK = re.compile(
    r"# YOUR CODE HERE\s+raise NotImplementedError|= \.\.\.  # YOUR ANSWER HERE|"
    + re.escape(IN_WORDS)
)
_TAKEN_OUT = {
    "code": "the cells for answers are blank again",
    "markdown": 'your text under "In your own words" may be an answer, and needs --include',
}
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


def without_answers(
    content: bytes, original: bytes | None, last: bytes | None, exercise: bool
) -> tuple[bytes, list[str]]:
    """The notebook with the blanks of the course's `original` put back, and what that took out.

    A question that was reworded in the `last` handout goes back to that wording.
    """
    cells, given = cells_of(content), cells_of(original)
    sent = {cell.get("id"): cell for cell in cells_of(last)}
    kept, taken_out, added_code = [], set(), False
    for cell, ours in _without_replies(_counterparts(cells, given)):
        kept.append(cell)
        if ours and _BLANK.search(ours["source"]) and not _is_reworded(cell, ours):
            earlier = sent.get(cell.get("id"), ours)
            blank = (earlier if _is_reworded(earlier, ours) else ours)["source"]
            if cell["source"] not in (blank, ours["source"]):
                taken_out.add(_TAKEN_OUT[ours["cell_type"]])
                cell["source"] = blank
            cell.pop("attachments", None)
        elif not ours or ours["source"] != cell["source"]:
            refuse_secrets(cell["source"])
            added_code |= not ours and cell["cell_type"] == "code" and bool(cell["source"].strip())
        if exercise and cell["cell_type"] == "code":  # a run shows what the answers give
            outputs = ours.get("outputs", []) if ours and ours["source"] == cell["source"] else []
            cell.update(outputs=outputs, execution_count=None)
    if len(kept) < len(cells):
        taken_out.add(_TAKEN_OUT["markdown"])
    if answered := _answered(cells) - _answered(given):
        raise HeldBack(f"it answers the task {min(answered)}")
    if taken_out and added_code:
        raise HeldBack(
            "its cells for answers and other code differ from the course's, and may hold answers"
        )
    notebook = json.loads(text_of(content)) | {"cells": kept}
    forget_widgets(notebook)
    return json.dumps(notebook, indent=1).encode() + b"\n", sorted(taken_out)


def _without_replies(pairs: Iterable[_Pair]) -> Iterator[_Pair]:
    """All but the text cells that were added under the question in words, up to a heading."""
    under_question = False
    for cell, ours in pairs:
        text = "" if cell["cell_type"] == "code" else cell["source"].strip()
        if ours or text.startswith("#"):
            under_question = ours is not None and IN_WORDS in ours["source"]
        if ours or not (under_question and text):
            yield cell, ours


def _is_reworded(cell: Cell, ours: Cell) -> bool:
    """A question in other words, still blank. What is only added to ours may be an answer."""
    theirs, given = (each["source"].strip().split("\n\n") for each in (cell, ours))
    if cell["cell_type"] != "markdown" or not 1 < len(theirs) <= len(given):
        return False
    return theirs[-1] == given[-1] and given[-2] not in cell["source"]


def _counterparts(cells: list[Cell], given: list[Cell]) -> Iterator[_Pair]:
    """The given cell with each cell's id or, if that was lost, the one in its place.

    The cell above tells that place, so make it blank again before you ask for the next.
    """
    by_id = {cell.get("id"): cell for cell in given}
    present = [cell.get("id") for cell in cells]
    lost = {
        (above["source"], cell["cell_type"]): cell
        for above, cell in pairwise(given)
        if cell.get("id") not in present
    }
    for above, cell in pairwise([{"source": None}, *cells]):
        yield cell, by_id.get(cell.get("id")) or lost.get((above["source"], cell["cell_type"]))


def _answered(cells: list[Cell]) -> set[str]:
    code = (cell["source"] for cell in cells if cell["cell_type"] == "code")
    defined = {name for text in code if not _BLANK.search(text) for name in _DEFINED.findall(text)}
    return defined & {name for titles in titles_by_lesson().values() for name in titles}
