"""Telling which of the files around a hand-in go with it."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path

from course_lib._files import text_of

_LITTER = {"__MACOSX", "__pycache__", "course_lib", "course_tools", "site-packages"}
_LITTER |= {"Thumbs.db", "desktop.ini"}
_MOST_FILES, _MOST_BYTES = 500, 50_000_000
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from[ \t]+\.?(\w+)|import[ \t]+([\w., \t]+))", re.M)


@dataclass
class Belongings:
    files: dict[str, Path] = field(default_factory=dict)
    """By the name under which the hand-in looks for each."""
    doubtful: list[str] = field(default_factory=list)
    """Among them, those that may be a classmate's."""
    notes: list[str] = field(default_factory=list)
    """On those that it does not get."""


def wanted(path: Path) -> bool:
    return not path.name.startswith(".") and path.name not in _LITTER


def imports_in(code: str) -> set[str]:
    """The modules that code seems to import. It need not be valid Python."""
    return {name for found in _IMPORT.findall(code) for name in re.findall(r"\w+", " ".join(found))}


@lru_cache(4096)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+\d*|\d+", name.casefold()))


def belongings(
    hand_in: Path,
    code: str,
    *,
    crowded: bool,
    others: Collection[Path] = (),
    barred: Collection[Path] = (),
    own: bool = False,
) -> Belongings:
    """What `hand_in` gets from its folder: never one of the `others`, or a `barred` file.

    In a folder of its own it gets the rest. In a `crowded` one it gets what is named after it, and
    what its code asks for unless that is named after one of the `others`. The user's `own` notebook
    also gets links, and the notebooks that it asks for.
    """
    found, home = Belongings(), hand_in.parent
    closed = {hand_in, *others, *(folder for other in others for folder in other.parents)}
    entries = sorted(path for path in home.glob("*") if wanted(path) and path not in closed)
    rivals = [other for other in others if other.parent == home] if crowded else []
    owners = _owners(tuple(entries), frozenset([hand_in, *rivals]))
    room, asked = _MOST_BYTES, _asked_for(code)

    def give(entry: Path, name: str) -> None:
        nonlocal room
        notebook = own and entry.suffix == ".ipynb" and entry.name in asked  # as for %run
        for file in [entry] if notebook else islice(_files_in(entry, depth=2), 10 * _MOST_FILES):
            target = Path(name, file.relative_to(entry)).as_posix()
            if target in found.files or file in closed or file.resolve() in barred:
                continue
            with suppress(OSError):  # if the code needs the file, its own error will say so
                if not own and file.resolve() != home.resolve() / file.relative_to(home):
                    found.notes.append(f"{target} is a link, and was left out.")
                elif file.stat().st_size > room or len(found.files) == _MOST_FILES:
                    limit = f"{_MOST_FILES} files and {_MOST_BYTES // 10**6} MB"
                    found.notes.append(f"{name} is past the limit of {limit}, and was left out.")
                else:
                    room -= file.stat().st_size
                    found.files[target] = file
                    if file.suffix == ".py":
                        asked.update(_asked_for(text_of(file.read_bytes())))

    # What is asked for comes first, so that nothing else takes its room. A module may ask for more.
    entries.sort(key=lambda entry: hand_in not in owners[entry])
    while named := {e: n for e in entries if (n := _name(e, asked, hand_in in owners[e]))}:
        for entry, name in named.items():
            entries.remove(entry)
            before = len(found.files)
            if owners[entry] and hand_in not in owners[entry]:
                whose = owners[entry][0].name
                found.notes.append(f"{name} seems to go with {whose}, and was left out.")
            else:
                give(entry, name)
            if len(found.files) > before and crowded and others and owners[entry] != [hand_in]:
                found.doubtful.append(entry.name)
    for entry in entries:
        if not crowded or owners[entry] == [hand_in]:
            give(entry, entry.name)
    for other in others:
        if other.parent == home and other.name in asked:
            found.notes.append(f"{other.name} may be a classmate's hand-in, and was left out.")
    found.notes[:] = dict.fromkeys(found.notes)
    return found


def _asked_for(code: str) -> set[str]:
    """The names of files that code may mean: imports, parts of quoted paths, and `%run`'s file."""
    nearby = re.sub(r"""["']/\w[^"'/\n]*/[^"'\n]*""", "", code)  # "/home/..." is somewhere else
    nearby = re.sub(r"""\bnetwork *= *([^,"'\n]*[^,"'\s])""", r'"\1"', nearby)  # a bot's setting
    quoted = re.findall(r"""(?<=["'/\\])[^"'/\\\n]{1,200}(?=["'/\\])""", nearby)
    return imports_in(code) | {*quoted, *re.findall(r"%run +(?:-\w+ +)*(\S+)", code)}


def _name(entry: Path, asked: set[str], own: bool) -> str:
    """The name under which the code asks for `entry`. An LMS puts the owner's in front of that."""
    cuts = [cut.end() for cut in re.finditer(r"[_ -]", entry.stem)] if own else []
    names = [entry.name[cut:] for cut in [0, *cuts]]
    names += (
        [re.sub(r"-\d+(?=\.\w+$)", "", name) for name in names] if own else []
    )  # handed in again
    return next((name for name in names if name in asked or Path(name).stem in asked), "")


@lru_cache(4)  # a whole class asks the same
def _owners(entries: tuple[Path, ...], hand_ins: frozenset[Path]) -> dict[Path, list[Path]]:
    """For each entry, the hand-ins whose names are most like its own, unless all are as like."""
    owners = {}
    for entry in entries:
        likeness = {hand_in: _likeness(entry.stem, hand_in.stem) for hand_in in hand_ins}
        most, least = max(likeness.values()), min(likeness.values()) if len(hand_ins) > 1 else 0
        owners[entry] = sorted(one for one in hand_ins if likeness[one] == most > least)
    return owners


def _likeness(one: str, other: str) -> int:
    """A short number counts only where the names begin alike: team_1_bot, but not data_1."""
    alike = len(os.path.commonprefix([words_of(one), words_of(other)]))
    shared = {*words_of(one)} & {*words_of(other)}
    return alike + sum(not (word.isdecimal() and len(word) < 3) for word in shared)


def _files_in(path: Path, depth: int) -> Iterator[Path]:
    """No notebooks, and nothing from a folder that holds one."""
    if os.path.isfile(path):
        yield from [path] if path.suffix != ".ipynb" else []
    elif depth and not any(path.glob("*.ipynb")):
        for inner in sorted(filter(wanted, path.glob("*")), key=lambda p: (p.suffix != ".py", p)):
            yield from _files_in(inner, depth - 1)
