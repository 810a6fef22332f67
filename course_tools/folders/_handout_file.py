"""A handout as one zip file: its list of lessons, and whatever differs from the course.

Inside, each file is named by its hash. So unpacking the zip can overwrite no notebook, nobody
starts work in the unpacked copy, and damage shows even after a browser has unpacked it.
"""

import io
import json
import os
import re
import tempfile
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from course_lib._files import write_atomically
from course_tools._archives import unpack
from course_tools._course import FOLDERS, read_json

CONTENTS, _FILES = "yourmove-contents.json", "yourmove-files"
_FORMAT = 1
MEGABYTES, _MOST_FILES = 100, 1000
_DAMAGED = "It is damaged, or a part of it is missing."
_READ_ME = """This is a handout for the course Your Move. There is nothing to open in here.
Give the zip file, or this folder if your browser unpacked it, to your usual command:

    python start.py lab "PATH"

None of your work is overwritten. Afterwards you can delete the download.
"""
# Hidden, ours, read by Jupyter or Python unasked, or no file's name on Windows.
_BAD_PART = re.compile(
    r'|\..*|.*[. ]|.*[\\:*?"<>|].*|(jupyter|ipython).*config.*|__pycache__'
    r"|.*yourmove-.*|course_(lib|tools).*|(con|prn|aux|nul|com\d|lpt\d)(\..*)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Handout:
    name: str
    """That of the instructor's folder. A later handout replaces an earlier one of its name."""
    made: datetime
    lessons: list[str]
    solutions: list[str]
    files: dict[str, bytes]
    """By a path such as "notebooks/00-start-here.ipynb"."""


def may_carry(name: str) -> bool:
    plain = name.isprintable() and len(name.encode()) <= 200 and name.lower() not in FOLDERS
    return plain and not any(map(_BAD_PART.fullmatch, name.split("/")))


def write_handout(path: Path, handout: Handout) -> None:
    try:
        _refuse_bad_files({name: len(content) for name, content in handout.files.items()})
    except ValueError as error:
        raise ValueError(f"{path} can't be made. {error}") from None
    hashes = {name: sha256(content).hexdigest() for name, content in handout.files.items()}
    record = vars(handout) | {"format": _FORMAT, "made": handout.made.isoformat(), "files": hashes}
    zipped = io.BytesIO()
    with ZipFile(zipped, "w", ZIP_DEFLATED) as archive:
        archive.writestr("yourmove-README.txt", _READ_ME)
        archive.writestr(CONTENTS, json.dumps(record, indent=1, sort_keys=True))
        for digest, name in {digest: name for name, digest in hashes.items()}.items():
            archive.writestr(f"{_FILES}/{digest}", handout.files[name])
    write_atomically(path, zipped.getvalue())


def read_handout(path: Path) -> Handout:
    """`path` is the zip file, or the folder that it was unpacked to."""
    try:
        if path.is_dir():
            return _read_unpacked(path)
        with tempfile.TemporaryDirectory(prefix="yourmove-") as scratch:
            # With room for our own files, and for what a Mac adds when it zips them again.
            unpack(path, Path(scratch, "all"), MEGABYTES + 2, 3 * _MOST_FILES)
            return _read_unpacked(Path(scratch, "all"))
    except ValueError as error:
        raise ValueError(f"{path} can't be used. {error}") from None


def is_unpacked(folder: Path) -> bool:
    return os.path.isfile(folder / CONTENTS)


def _read_unpacked(top: Path) -> Handout:
    folder = next(filter(is_unpacked, (top, *sorted(top.iterdir()))), None)
    if folder is None:
        raise ValueError(
            "It is no handout file. If it holds a working folder, unpack it and name that folder."
        )
    try:
        record = read_json(folder / CONTENTS)
    except ValueError:
        raise ValueError(_DAMAGED) from None
    match record:
        case {"format": int(number)} if number > _FORMAT:
            raise ValueError("It was made by a newer version of the course. Update your copy.")
        case {
            "format": int(),
            "name": str(name),
            "made": str(made),
            "lessons": list(lessons),
            "solutions": list(solutions),
            "files": dict(hashes),
        }:
            return Handout(name, _time(made), lessons, solutions, _files(folder / _FILES, hashes))
    raise ValueError(_DAMAGED)


def _time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise ValueError(_DAMAGED) from None


def _files(folder: Path, hashes: dict[str, object]) -> dict[str, bytes]:
    present = {path.name: path for path in folder.glob("*") if path.is_file()}
    if not present.keys() >= set(map(str, hashes.values())):
        raise ValueError(_DAMAGED)
    paths = {name: present[str(digest)] for name, digest in hashes.items()}
    _refuse_bad_files({name: path.stat().st_size for name, path in paths.items()})
    files = {name: path.read_bytes() for name, path in paths.items()}
    if any(sha256(content).hexdigest() != hashes[name] for name, content in files.items()):
        raise ValueError(_DAMAGED)
    return files


def _refuse_bad_files(sizes: dict[str, int]) -> None:
    if len(sizes) > _MOST_FILES or sum(sizes.values()) > MEGABYTES * 10**6:
        raise ValueError(f"It is past the limit of {MEGABYTES} MB or {_MOST_FILES:,} files.")
    for name in sizes:
        if not may_carry(name):
            raise ValueError(f"It has a file that no handout may carry: {name[:200]!r}")
    # Windows and macOS ignore letter case.
    taken = {str(parent) for name in sizes for parent in PurePosixPath(name.lower()).parents}
    for name in sizes:
        if name.lower() in taken:
            raise ValueError(f"It has two files by one name: {name}")
        taken.add(name.lower())
