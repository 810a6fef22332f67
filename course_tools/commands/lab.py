"""`yourmove lab`: open the lessons."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    default = "default: the one that you are in, else my-work in a clone, else ~/your-move-work"
    parser.add_argument("folder", nargs="?", metavar="FOLDER", help=default)
    handout = "your instructor's zip file, or the folder that it was unpacked to"
    parser.add_argument("handout", nargs="?", metavar="HANDOUT", help=handout)
    newer = "open nothing, and put newer versions beside the files that you changed"
    parser.add_argument("--newer", action="store_true", help=newer)
    parser.epilog = "Other options go to JupyterLab, such as --no-browser or --port 9000."


def run(args: Namespace) -> None:
    from course_tools.folders.lab import open_lab  # late: JupyterLab is slow to import

    open_lab(args.words)
