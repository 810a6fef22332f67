"""`yourmove handout`: put chosen lessons in a folder for a class, and pack it as one file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from course_tools._course import COURSE
from course_tools.folders.handout import hand_out


def add_arguments(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option("folder", type=Path, metavar="FOLDER", help="a new folder, or a handout to add to")
    lessons = "such as 03 or 03-minimax; with none, your edits are packed again"
    option("lessons", nargs="*", metavar="LESSON", help=lessons)
    option("--solutions", action="store_true", help="add these lessons' solutions too")
    option("--output", type=Path, metavar="FILE", help="the file to post; default: FOLDER.zip")
    include = "send this file or folder as it is, though it would be left out; may be repeated"
    option("--include", type=Path, action="append", default=[], metavar="PATH", help=include)


def run(args: Namespace) -> None:
    from course_tools.folders.packing import pack  # late: Jupyter is slow to import

    if not args.lessons and (args.solutions or not args.folder.expanduser().is_dir()):
        raise ValueError("Name a folder and some lessons, as in: yourmove handout class 01 03")
    hand_out(COURSE, args.folder, args.lessons, args.solutions)
    pack(COURSE, args.folder, args.output, args.include)
