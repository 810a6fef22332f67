"""A class's entries, from a folder, a zip of one, or an LMS's download."""

import filecmp
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import cast

from course_lib._files import explain, printable
from course_lib._running.belongings import wanted
from course_lib._running.worker_bot import WorkerBot
from course_lib.arena.entries import Search, bots_in
from course_tools.lms.downloads import Download, HandIn, opened

_TYPED = {"text.html": "a text entry", "onlinetext.html": "a text entry", "link.html": "a link"}


@dataclass
class Entries:
    bots: dict[str, WorkerBot] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    """Who was not entered, and why. The bots carry these to the foot of the table."""
    late: list[str] = field(default_factory=list)


def entries_in(source: Path, megabytes: int = 1000, unconfined: bool = False) -> Entries:
    """One for each sender that an LMS named. Among other files, those that `bots_in` finds."""
    entries = Entries()
    with opened(source) as download:
        if download.hand_ins:
            folder = _by_sender(download, entries)
        else:
            folder = source if source.is_dir() else _unwrapped(download.folder)
        if not (found := Search(folder)).entries:
            lines = [f"{source} holds no entries.", *entries.remarks, *found.remarks()]
            raise ValueError("\n".join(map(printable, lines)))
        bots = bots_in(folder, megabytes=megabytes, unconfined=unconfined)
    recipes = {name: cast(WorkerBot, bot).recipe for name, bot in bots.items()}
    entries.remarks += next(iter(recipes.values())).remarks
    for name, recipe in recipes.items():
        entries.bots[name] = WorkerBot(replace(recipe, remarks=tuple(entries.remarks)))
    return entries


def _by_sender(download: Download, entries: Entries) -> Path:
    """A folder for `bots_in`: each sender's entry under their name, beside all the other files."""
    stage = download.scratch / "entries"
    stage.mkdir()
    home = Path(os.path.commonpath([path.parent for path in download.named]))
    for file in _files_in(download.folder):
        if not download.named.isdisjoint([file, *file.parents]):
            continue
        copy = stage / file.relative_to(home if home in file.parents else download.folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        with suppress(PermissionError):
            shutil.copyfile(file, copy, follow_symlinks=False)
    taken = {name.casefold() for path in stage.iterdir() for name in (path.name, path.stem)}
    for name, hand_in in _with_names(download.hand_ins, taken):
        entries.late += [name] * hand_in.late
        sent = ", ".join(_TYPED.get(file.name, file.name) for file in [*hand_in.names][:5])
        for file in {*hand_in.folder.glob("*.[pP][yY]*")} - {*hand_in.names}:
            if file.is_file():  # beside mine-1.py.txt, a copy called mine.py.txt would be a rival
                file.unlink()
        entries.remarks += [f"{name}: {trouble}" for trouble in _unpack_zips(download, hand_in)]
        try:
            entry = _entry_of(hand_in)
        except ValueError as why:
            entries.remarks.append(f"Not entered: {name} ({sent or 'no files'}), since {why}.")
        else:
            entry.rename(stage / (name if entry.is_dir() else f"{name}.npz"))
    return stage


def _with_names(hand_ins: list[HandIn], taken: set[str]) -> Iterator[tuple[str, HandIn]]:
    """Names that `bots_in` takes, and that differ on a disk that ignores letter case."""
    names = [printable(each.sender.name).lstrip("._ ")[:50].strip() for each in hand_ins]
    namesakes = Counter(name.casefold() for name in names)
    for name, hand_in in zip(names, hand_ins, strict=True):
        if not name or not wanted(Path(name)) or namesakes[name.casefold()] > 1:
            name = f"{name or 'student'} ({hand_in.sender.id or 'no id'})"
        while name.casefold() in taken:
            name += " again"
        taken.add(name.casefold())
        yield name, hand_in


def _unpack_zips(download: Download, hand_in: HandIn) -> Iterator[str]:
    """Put what the student's zips hold among their other files, and tell of any trouble."""
    for archive in (file for file in hand_in.names if file.suffix.lower() == ".zip"):
        try:
            content = download.unpack(archive)
            for path in sorted(_unwrapped(content).iterdir()):
                if (hand_in.folder / path.name).exists():
                    yield f"{path.name} was handed in twice. The one in {archive.name} is not used."
                else:
                    path.rename(hand_in.folder / path.name)
        except (ValueError, OSError) as error:
            why = explain(error) if isinstance(error, OSError) else error
            yield f"{archive.name} can't be used. {why}"


def _entry_of(hand_in: HandIn) -> Path:
    """The outermost folder that has a bot, or else the one network."""
    files = _files_in(hand_in.folder)
    code = sorted({(len(f.parts), f.parent) for f in files if ".py" in f.name.lower()})
    for _, level in groupby(code, key=lambda found: found[0]):
        homes = [folder for _, folder in level if _has_a_bot(folder)]
        if len(homes) > 1:
            raise ValueError(f"its entry could be in {homes[0].name} or in {homes[1].name}")
        if homes:
            return homes[0]
    networks = [file for file in files if file.suffix.lower() == ".npz"]
    # A file that Canvas numbered is there under its first name too.
    if others := [file for file in networks if not filecmp.cmp(networks[0], file, shallow=False)]:
        raise ValueError(f"its network could be {networks[0].name} or {others[0].name}")
    if networks:
        return networks[0]
    if any(file.suffix.lower() == ".ipynb" for file in files):
        raise ValueError("a bot must be in a Python file, not a notebook")
    raise ValueError("it has no function called choose" if code else "it has no Python file")


def _has_a_bot(folder: Path) -> bool:
    files = Search(folder).entries.values()
    return any(file.parent == folder and file.suffix.lower() != ".npz" for file in files)


def _files_in(folder: Path) -> list[Path]:
    files = []
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if wanted(Path(name))]
        files += [Path(place, name) for name in names]
    return sorted(file for file in files if wanted(file) and file.is_file())


def _unwrapped(folder: Path) -> Path:
    """Zipping a folder puts one more around it."""
    inside = list(filter(wanted, folder.iterdir()))
    alone = len(inside) == 1 and inside[0].is_dir() and not inside[0].is_symlink()
    return _unwrapped(inside[0]) if alone else folder
