"""What a word of the command names, as far as can be told without running a file."""

import ast
import os
import warnings
from pathlib import Path

from course_lib._files import text_of
from course_lib._loading import split_name
from course_lib.agents import BOTS
from course_lib.games import GAMES


def is_a_class(word: str) -> bool:
    """Whether it names a folder or a zip of entries."""
    zipped = word.lower().endswith(".zip") and word.partition(":")[0] not in BOTS
    return zipped or word not in BOTS and os.path.isdir(os.path.expanduser(word))


def is_a_bot(word: str) -> bool:
    """For the word that should be the game."""
    if in_file := split_name(word, "start"):
        code, name = _code_in(in_file[0]), in_file[1]
        return name == "choose" or _mentions(code, "choose") and not _mentions(code, name)
    family = word.partition(":")[0].strip().lower()
    return family in BOTS or family not in GAMES and is_a_class(word)


def refuse_an_evaluation(word: str) -> None:
    """Or it would forfeit every game, for the number of its arguments."""
    if in_file := split_name(word, "choose"):
        file, name = in_file
        code = _code_in(file)
        name = "evaluate" if name == "choose" and not _mentions(code, name) else name
        if name != "choose" and _arguments(code).get(name) == 1:
            raise ValueError(
                f"{name} in {file} takes one argument, and a bot takes two: (position, turn). "
                f"If it evaluates positions, add these lines to the file, and name {file}:choose\n"
                "    from course_lib.agents import alphabeta_with\n"
                f"    choose = alphabeta_with({name})"
            )


def _code_in(file: Path) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text_of(file.read_bytes()))
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):  # its loader will say
        return ast.Module([], [])


def _mentions(code: ast.Module, name: str) -> bool:
    """A name might also come from `import *`."""
    return any(word in vars(node).values() for node in ast.walk(code) for word in (name, "*"))


def _arguments(code: ast.Module) -> dict[str, int]:
    """How many arguments each plain function takes."""
    return {
        node.name: len(node.args.posonlyargs + node.args.args)
        for node in code.body
        if isinstance(node, ast.FunctionDef) and not node.decorator_list and not node.args.vararg
    }
