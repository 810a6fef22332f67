"""What the notebooks of `yourmove nbgrader` call. Students' copies import these names from here."""

import ast
import os
import sys

from IPython.core.getipython import get_ipython
from IPython.display import clear_output, display

from course_lib.checks import Report
from course_tools._course import optional_tasks
from course_tools.tasks import titles_by_lesson

_STEP = os.environ.get("NBGRADER_EXECUTION")
"""nbgrader sets it to "autograde" or "validate". A failed check earns nothing without it too."""


class _NoMarks:
    """nbgrader reads a test cell's result as its score, and no result as full marks."""

    def __repr__(self) -> str:
        return "0"

    def _repr_html_(self) -> str:
        return "<i>No marks for this task.</i>"


def marks_for(report: Report) -> _NoMarks | None:
    """Show `report`. Only a pass that is the student's own earns the cell's points."""
    if _STEP:
        clear_output()  # the answer may have logged to stderr, which nbgrader scores as zero
        # Without the stepper, which can't run in a page of feedback.
        display({"text/plain": repr(report), "text/html": report._repr_html_()}, raw=True)
    else:
        display(report)
    if report.passed and not report.library:
        return None
    if _STEP == "validate" and not any(
        report.task in optional_tasks(lesson) for lesson in titles_by_lesson()
    ):
        print(report, file=sys.stderr)  # the only output that validation shows
    return _NoMarks()


class _WithoutPayoffs(ast.NodeTransformer):
    """Of an `if ready(...)`, keeps the definitions and imports, which a later answer may use."""

    def visit_If(self, node: ast.If) -> ast.If:
        if ast.unparse(node.test).startswith("ready("):
            kept = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
            node.body = [line for line in node.body if isinstance(line, kept)] or [ast.Pass()]
        return node


def skip_payoffs_when_marking() -> None:
    """They earn nothing, and a match with a slow answer would run into nbgrader's time limit."""
    if _STEP and (shell := get_ipython()):
        shell.ast_transformers.append(_WithoutPayoffs())
