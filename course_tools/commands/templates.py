"""`yourmove templates`: copy the private tasks that an instructor can start from."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from course_lib._files import write_atomically


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="one that students never see")


def run(args: Namespace) -> None:
    for template in sorted((Path(__file__).parents[1] / "templates").glob("[!_]*.py")):
        if (target := args.folder / template.name).exists():
            print(f"{target} is there already, and stays as it is.")
        else:
            write_atomically(target, template.read_bytes())
            print(f"{target}: {template.read_text('utf-8').splitlines()[0].strip(chr(34))}")
