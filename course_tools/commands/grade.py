"""`yourmove grade`: a class's results, marks and feedback."""

import math
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from course_tools.commands.check import add_terms


def add_arguments(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option("source", type=Path, metavar="SOURCE", help="Canvas's or Moodle's zip, or a folder")
    option("--roster", type=Path, metavar="FILE", help="the exported gradebook, or a list of names")
    option("--points", type=Path, metavar="FILE", help="each task's worth, and marks given by hand")
    option("--output", type=Path, metavar="DIR", help="for the gradebook, feedback and report")
    option("--column", metavar="NAME", help="the assignment's, if the roster has several")
    option("--maximum", type=float, metavar="M", help="the top mark, if the roster has none")
    option(
        "--lessons",
        nargs="+",
        default=[],
        metavar="LESSON",
        help="those that count; default: those that most of the class began",
    )
    option("--jobs", type=int, default=-1, metavar="J", help="default: one on each processor")
    option("--unconfined", action="store_true", help="run the students' code with all your rights")
    add_terms(parser)


def run(args: Namespace) -> None:
    from course_tools.marks.grade import Job, grade  # late, for a quick --help

    if args.jobs < 1 and args.jobs != -1:
        raise ValueError("--jobs must be at least 1, or -1 for one on each processor.")
    if args.maximum is not None and not 0 < args.maximum < math.inf:
        raise ValueError("--maximum must be a number above 0.")
    if args.column and not args.roster:
        raise ValueError("--column names a column of the roster, so it needs --roster.")
    if args.source.suffix in (".ipynb", ".py") and args.source.is_file():
        raise ValueError(
            f"{args.source} is no folder or zip. For one notebook, use: yourmove check"
        )
    if args.roster or args.points or args.maximum or args.lessons:
        args.output = args.output or Path("graded")
    grade(Job(**{field.name: getattr(args, field.name) for field in fields(Job)}))
