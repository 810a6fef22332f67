"""The `yourmove` command. Each subcommand is a module here, with `add_arguments` and `run`."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from course_lib._files import explain
from course_tools._terminal import drop_unwritable_output, prepare_streams
from course_tools.folders.clone import clone_behind_this_copy

COMMANDS = {
    "lab": "open the lessons in JupyterLab, in a working folder of your own",
    "play": "play a game in the terminal",
    "match": "play a match between two bots, or a tournament between more",
    "train": "teach a network a game by self-play",
    "serve": "referee one game of Quoridor between two clients on the network",
    "connect": "play Quoridor on a server",
    "handout": "for instructors: pack chosen lessons and your edits as one file",
    "site": "for instructors: build the course as a website that needs no install",
    "nbgrader": "for instructors: write the exercises as assignments for nbgrader",
    "check": "run a notebook of exercises, and show the result of each task",
    "grade": "for instructors: turn a class's hand-ins into marks and feedback",
    "templates": "for instructors: copy three private tasks to start from",
    "rerun": "for authors: run lessons and solutions, and save them clean",
    "exercises": "for authors: make exercises/ from solutions/",
}


def _parser(words: list[str]) -> argparse.ArgumentParser:
    """Only the subcommand that `words` name is imported, so that each starts quickly."""
    parser = argparse.ArgumentParser(
        prog="yourmove", description="Your Move: a course on how programs play board games."
    )
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    chosen = next((word for word in words if word in COMMANDS), None)
    for name, about in COMMANDS.items():
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        if name == chosen:
            module = importlib.import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _run_in(clone: Path, words: list[str]) -> int:
    """Hand over to the clone's own library, here and in every kernel and worker that starts."""
    sys.path.insert(0, str(clone))
    paths = [str(clone), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    for name in [
        name for name in sys.modules if name.partition(".")[0] in ("course_lib", "course_tools")
    ]:
        del sys.modules[name]
    return int(importlib.import_module("course_tools.commands").main(words))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    if clone := clone_behind_this_copy():
        return _run_in(clone, words)
    prepare_streams()
    parser = _parser(words)
    # Only JupyterLab knows which of its options take a value, so `lab` reads its own words.
    own = words[:1] == ["lab"] and not {"-h", "--help"} & set(words)
    args = parser.parse_args(words[:1] if own else words, argparse.Namespace(words=words[1:]))
    if args.command is None:
        parser.print_help()
        return 0
    try:
        args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print()
        return 130
    except BrokenPipeError:  # the reader has left, as `head` does
        drop_unwritable_output()
        return 1
    except (ValueError, OSError) as error:
        drop_unwritable_output()
        print(explain(error) if isinstance(error, OSError) else error, file=sys.stderr)
        return 1
    return 0
