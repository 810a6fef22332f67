"""A class's hand-ins, as a folder or as an LMS's zip, with each student's files as they were."""

import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal

from course_lib._running.belongings import wanted
from course_tools._archives import unpack

_DOWNLOAD = 5000, 100_000  # megabytes and files, unpacked
_HAND_IN = 200, 5000
_DEEPEST = 5  # folders around an LMS's files

_CANVAS = re.compile(
    r"(?P<name>(?:[a-z0-9_]|[^\x00-\x7f])*?)_?(?P<late>(?<![^_])(?:LATE|late)_)?"
    r"(?:(?<![^_])anon_(?P<anonymous>[0-9A-Za-z]{5})|(?<=_)(?P<id>[1-9]\d*))_"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))",
    re.S,
)
_MOODLE = re.compile(
    r"(?P<name>.*?)_(?:(?P<id>\d+)?_)?assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.S
)


@dataclass(frozen=True)
class Sender:
    """Whom an LMS's file name points to: a student, or a group."""

    lms: Literal["Canvas", "Moodle"]
    name: str
    id: str


@dataclass
class HandIn:
    sender: Sender
    folder: Path
    """Copies of the sender's files, under the names that they gave them."""
    late: bool = False
    names: dict[Path, str] = field(default_factory=dict)
    """For each of those files, its path in the download."""
    typed: list[Path] = field(default_factory=list)
    """Those that the LMS made of a text or a link that was typed in."""


@dataclass
class Download:
    folder: Path
    """All of it, unpacked. It may be the user's own folder, so nothing is written there."""
    scratch: Path
    hand_ins: list[HandIn] = field(default_factory=list)
    """Those that an LMS named. Whatever else is in `folder` has only its path to go by."""
    named: set[Path] = field(default_factory=set)
    """The files and folders that `hand_ins` were copied from."""

    def unpack(self, archive: Path) -> Path:
        """A folder with the content of one student's zip, or a ValueError that says why not."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch), "zip")
        unpack(archive, folder, *_HAND_IN, keep=_is_work)
        if len({match["name"] for _, match in _named_by_an_lms(folder, 0, alone=True)}) > 1:
            raise ValueError("It is a whole class's download. Give it to the command by itself.")
        return folder


@contextmanager
def opened(source: Path) -> Iterator[Download]:
    """`source` is a folder or a zip file, and is left as it is."""
    if not source.exists():
        raise ValueError(f"There is no folder or zip file {source}.")
    with tempfile.TemporaryDirectory(prefix="yourmove-", ignore_cleanup_errors=True) as scratch:
        download = Download(source if source.is_dir() else Path(scratch, "all"), Path(scratch))
        if not source.is_dir():
            try:
                unpack(source, download.folder, *_DOWNLOAD, keep=_is_work)
            except ValueError as error:
                raise ValueError(f"{source} can't be used. {error}") from None
        _sort_by_sender(download)
        yield download


def unnumbered(path: Path) -> Path:
    """Canvas makes helpers-1.py of a name that is used again, and a browser helpers (1).py."""
    return path.with_name(re.sub(r"(?<=.)(-\d+|[ +]?\(\d+\))+(?=\.\w+$)", "", path.name))


def _is_work(name: PurePosixPath) -> bool:
    """Not a student's whole Python, or their Git history."""
    return all(wanted(Path(part)) or part == ".ipynb_checkpoints" for part in name.parts)


def _sort_by_sender(download: Download) -> None:
    hand_ins: dict[tuple[Sender, Path], HandIn] = {}
    sent: dict[Path, dict[Path, str]] = defaultdict(dict)
    for path, match in _named_by_an_lms(download.folder, _DEEPEST, alone=True):
        told = match.groupdict("")
        sender = Sender("Moodle", told["name"], told["id"])
        if match.re is _CANVAS:
            name = f"anon_{told['anonymous']}" if told["anonymous"] else told["name"]
            sender = Sender("Canvas", name, told["id"])
        new = HandIn(sender, download.scratch / str(len(hand_ins)))
        hand_in = hand_ins.setdefault((sender, path.parent), new)
        hand_in.late |= bool(told.get("late"))
        sent[hand_in.folder] |= _files_of(path, told["file"] or told.get("typed", ""))
        hand_in.typed += [hand_in.folder / told["typed"]] if told.get("typed") else []
        download.named.add(path)
    download.hand_ins = list(hand_ins.values())
    for hand_in in download.hand_ins:
        copies = _copy(sent[hand_in.folder], hand_in.folder)
        hand_in.names = {c: file.relative_to(download.folder).as_posix() for c, file in copies}
        if hand_in.sender.lms == "Moodle":
            hand_in.typed = [*hand_in.names.keys() & {hand_in.folder / "onlinetext.html"}]


def _named_by_an_lms(folder: Path, depth: int, alone: bool) -> Iterator[tuple[Path, re.Match[str]]]:
    """A folder is `alone` if no other beside it or above it can be a student's."""
    with suppress(OSError):  # whoever reads the rest of the download says what is closed
        entries = [
            path for path in sorted(folder.iterdir()) if wanted(path) and not path.is_symlink()
        ]
        canvas = {p: found for p in entries if p.is_file() and (found := _CANVAS.fullmatch(p.name))}
        plain = sum(path.suffix == ".ipynb" for path in entries if path not in canvas)
        canvas = canvas if _are_canvass(canvas.values(), plain, alone) else {}
        work = [path for path in entries if path.is_dir() or path.suffix in (".py", ".ipynb")]
        for path in entries:
            if match := _MOODLE.fullmatch(path.name) or canvas.get(path):
                yield path, match
            elif depth and path.is_dir():
                yield from _named_by_an_lms(path, depth - 1, alone and work == [path])


def _are_canvass(names: Collection[re.Match[str]], plain_notebooks: int, alone: bool) -> bool:
    """As opposed to dates or sizes, as in ada_12_29_hw.ipynb, hw_3_1_bob.py or mnk_3_3_3.json.

    Canvas gives each student one number, and each file another.
    """
    senders = {(name["id"] or name["anonymous"], name["name"]) for name in names}
    files = [name["attachment"] for name in names if name["attachment"]]
    distinct = len(dict(senders)) == len(senders) and len({*files}) == len(files)
    most = sum(name[0].endswith((".ipynb", ".zip", ".pdf")) for name in names) >= plain_notebooks
    return distinct and most and (alone or len(senders) > 1)


def _files_of(path: Path, name: str) -> Iterator[tuple[Path, str]]:
    if path.is_file():
        yield path, name.lstrip(".") or path.name
    for folder, _, names in os.walk(path):
        for file in sorted(Path(folder, each) for each in names):
            inside = PurePosixPath(name.lstrip("."), file.relative_to(path).as_posix())
            if file.is_file() and not file.is_symlink() and _is_work(inside):
                yield file, str(inside)


def _copy(sent: dict[Path, str], folder: Path) -> Iterator[tuple[Path, Path]]:
    """Each copy and its original. A numbered file also gets its first name, if that is free."""
    folder.mkdir()
    taken = {folder / name for name in sent.values()}
    for file, name in sent.items():
        target = folder / name
        first = unnumbered(target)
        free = first not in taken and not first.exists() and target.suffix not in (".ipynb", ".zip")
        if free and target.suffix == ".py":  # helpers-1.py can't be imported
            target, free = first, False
        while target.exists():  # two files by one name: neither may be lost
            target = target.with_stem(f"{target.stem} again")
        target.parent.mkdir(parents=True, exist_ok=True)
        with suppress(PermissionError):
            for copy in [target, first] if free else [target]:
                shutil.copyfile(file, copy)
            yield target, file
