"""A check's report on its way out of the student's process, as plain data that can run nothing."""

import base64
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from course_lib.checks.report import Example, OwnRun, Report
from course_tools.grading.results import VERDICTS, Mark

_TEXTS = "task", "status", "summary", "mistake", "rule", "library"
_LISTS = "details", "advice", "held", "cause"
_PICTURE = 500_000  # characters


def pack(report: Report, rules: int, unseen: bool, pictures: bool) -> dict[str, Any]:
    def example(shown: Example | None) -> list[str]:
        png = b""
        with suppress(Exception):  # the position may be of the student's own class
            png = shown.draw() if shown and shown.draw and pictures else b""
        picture = base64.b64encode(png).decode()
        return [shown.text, shown.caption, shown.verdict, picture] if shown else []

    run = report.own_run or OwnRun("")
    told: dict[str, Any] = {part: getattr(report, part) or "" for part in _TEXTS + _LISTS}
    told |= dict(examples=[example(report.example), example(report.beside)], printed=run.printed)
    # The notebook's own check never had an unseen case's arguments.
    code = "" if unseen and "arguments_of" in run.code else run.code
    return told | dict(code=code, rules=rules, unseen=unseen)


def unpack(told: Any, worded: Callable[[object], str]) -> Mark | None:
    """None for what is no report. The student's process may have sent anything."""

    def example(text: str, caption: str, verdict: str, picture: str) -> Example:
        png = base64.b64decode(picture) if len(picture) < _PICTURE else b""
        return Example(
            worded(text), (lambda: png) if png else None, *map(worded, [caption, verdict])
        )

    with suppress(LookupError, TypeError, ValueError, OverflowError):
        parts: dict[str, Any] = {part: worded(told[part]) for part in _TEXTS}
        parts |= {part: tuple(map(worded, told[part][:50])) for part in _LISTS}
        shown, beside = (example(*each) if each else None for each in told["examples"])
        run = OwnRun(worded(told["code"]), worded(told["printed"]))
        report = Report(**parts, example=shown, beside=beside, own_run=run)
        if report.status in VERDICTS:
            texts = parts["mistake"], parts["library"], parts["rule"]
            mark = Mark(report.task, report.status, report.summary, *texts)
            rules, unseen = max(int(told["rules"]), 0), bool(told["unseen"])
            share = len(report.held) / max(rules, len(report.held) + 1)
            if unseen:  # a rare fault keeps most of what its rules earned, and a table little
                count = re.match(r"Right on (\d+) of ([1-9]\d*) ", report.summary)
                share = rules / (rules + 1) * min(int(count[1]) / int(count[2]), 1) if count else 0
            mark = replace(mark, held=1 if report.passed else share, unseen=unseen)
            return replace(mark, feedback=str(report), panel=report._repr_html_())
    return None
