"""Writing the files of a graded class, and saying where they are."""

import sys
from pathlib import Path

from course_lib._files import printable, write_atomically
from course_tools.grading.table import COLUMNS, rows_of
from course_tools.lms.tables import csv_file
from course_tools.marks.feedback import write_feedback
from course_tools.marks.flags import flags_of
from course_tools.marks.output import Output
from course_tools.marks.page import page_of
from course_tools.marks.points import starter
from course_tools.marks.scores import Sheet


def write_all(output: Output, sheet: Sheet, seed: str, points_file: Path | None) -> None:
    assignment, roster, scores, flags = (
        sheet.assignment,
        sheet.roster,
        sheet.scores,
        flags_of(sheet),
    )
    with output.replacing("feedback.zip") as file:
        write_feedback(file, sheet)
    rows = [row for one, each in sheet.results.items() for row in rows_of(one.name, each)]
    for name, content in {
        "gradebook.csv": roster.filled(sheet.marks),
        "results.csv": csv_file([COLUMNS, *rows], roster.delimiter),
        "report.html": page_of(sheet, flags, seed).encode(errors="replace"),
    }.items():
        with output.replacing(name) as file:
            file.write(content)
    if not points_file and assignment.worth:
        points_file = output.folder / "points.csv"
        names = [score.name for score in scores if score.graded and not score.student.unclear]
        write_atomically(points_file, csv_file(starter(assignment.worth, names), roster.delimiter))
    worth = ", ".join(f"{item} {points:g}" for item, points in assignment.worth.items())
    lines = [
        "",
        f"Lessons that count: {', '.join(assignment.lessons) or 'none'}.",
        *[f"Points, which you can change in {points_file}: {worth}."] * bool(worth),
        f"{len(sheet.marks)} of {len(roster.people)} students have a mark out of "
        f"{assignment.maximum:g}, under {roster.assignment} in {output.folder / 'gradebook.csv'}.",
        *(f"{len(each):3}  {kind}" for kind, each in flags.items()),
        f"Read {output.folder / 'report.html'} before you upload that, or feedback.zip.",
    ]
    print(*map(printable, lines), sep="\n", file=sys.stderr)
