"""`yourmove nbgrader`: write the exercises as the source of nbgrader's assignments."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from course_tools._course import COURSE


def add_arguments(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option("folder", type=Path, metavar="COURSE_FOLDER", help="nbgrader's folder, or a new one")
    option("lessons", nargs="*", metavar="LESSON", help="such as 03 or 03-minimax; default: all")


def run(args: Namespace) -> None:
    from course_tools.authoring.nbgrader import write_sources  # late: Jupyter is slow to import

    write_sources(COURSE, args.folder, args.lessons)
