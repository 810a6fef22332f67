"""What goes from an instructor's folder into the handout file, and what stays behind."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from course_lib._files import printable, text_of
from course_tools._course import FOLDERS
from course_tools.folders._answers import HeldBack, cells_of, refuse_secrets, without_answers
from course_tools.folders._handout_file import (
    MEGABYTES,
    Handout,
    may_carry,
    read_handout,
    write_handout,
)
from course_tools.folders._manifest import read_manifest
from course_tools.folders._received import received_files
from course_tools.folders._selection import Selection, lists_in, selected_files, selection_for
from course_tools.folders.working_folder import edition_of

_PRIVATE = re.compile(
    r"(?<![a-z])(solution|answer|private|secret|roster|grad(e|ing)|marks|submission|feedback)"
    r"|_\d\d+_\d\d+_|assignsubmission"  # as Canvas and Moodle name a hand-in
    r"|untitled|-copy\d|-new(-\d+)?\.",
    re.IGNORECASE,
)


def pack(course: Path, folder: Path, output: Path | None, include: Sequence[Path] = ()) -> None:
    """Write the handout `folder` as one file, and say what went in."""
    folder = folder.expanduser().resolve()
    output = (output or Path(f"{folder}.zip")).expanduser().resolve()
    before = _replaced(output, folder.name)
    selection = selection_for(course, folder) or Selection()
    packer = _Packer(folder, selected_files(course, selection), before, _asked_for(folder, include))
    # What the folder was given is no edit, even if the course has moved on since.
    unedited = read_manifest(folder).editions.copy()
    for name in received_files(folder):
        unedited.pop(name, None)
    withheld = selected_files(course, None).keys() - packer.given.keys()
    left_out = {}
    # Notebooks first, since they decide which other files are needed.
    for name in sorted(_files_in(folder), key=lambda n: (not n.endswith(".ipynb"), n.count("/"))):
        try:
            packer.add(name, unedited.get(name), name in withheld)
        except HeldBack as reason:
            if name in before:  # or students would lose an edit that they already have
                packer.files[name] = before[name]
                packer.notes[name] = f"as in the last {output.name}, not as it is now: {reason}"
            else:
                left_out[name] = str(reason)
    lists = sorted(selection.lessons), sorted(selection.solutions)
    write_handout(output, Handout(folder.name, datetime.now(UTC), *lists, packer.files))

    print(f"\nThe file to post is {output}")
    print("Besides the list of lessons, it carries" + (":" if packer.files else " nothing."))
    for name, note in sorted(packer.notes.items()):
        print(f"  {name} ({note})")
    if left_out:
        print("Left out:", *_summary(left_out), sep="\n  ")
        print("To send one as it is, add: --include PATH")
    print(f"Students open it with: yourmove lab {output.name}")


@dataclass
class _Packer:
    folder: Path
    given: dict[str, bytes]
    """The course's own files for this handout, which every student has already."""
    last: dict[str, bytes]
    """The files of the handout that this one replaces."""
    asked_for: list[str]
    files: dict[str, bytes] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    written: str = ""
    """The lines that the instructor wrote in the notebooks that go."""

    def add(self, name: str, unedited: str | None, withheld: bool) -> None:
        path, original = self.folder / name, self.given.get(name)
        asked = any(map(PurePosixPath(name).is_relative_to, self.asked_for))
        if not may_carry(name):
            raise HeldBack("no handout may carry a file of this name")
        if original is None and not asked:
            self._vet_own(name, withheld)
        if not path.is_file() or path.stat().st_size > MEGABYTES * 10**6:
            raise HeldBack(f"it is no plain file of at most {MEGABYTES} MB")
        content, note = path.read_bytes(), "your own" if original is None else "edited"
        as_given = () if original is None else (edition_of(original), unedited)
        if edition_of(content) in as_given:
            return
        if name.endswith(".ipynb"):
            if not asked and not name.startswith("solutions/"):
                exercise = not name.startswith("notebooks/")
                content, undone = without_answers(content, original, self.last.get(name), exercise)
                if undone and edition_of(content) in as_given:
                    raise HeldBack(f"{'; '.join(undone)}; no other edit is left")
                note = "; ".join([note, *undone])
            self.written += "\n".join(["", *_lines(content) - _lines(original)])
        elif not asked:
            refuse_secrets(text_of(content[:1_000_000]))
        self.files[name], self.notes[name] = content, note + ", as it is" * asked

    def _vet_own(self, name: str, withheld: bool) -> None:
        if withheld or name.startswith("solutions/"):
            raise HeldBack("it is not among this handout's lessons and solutions")
        if private := _PRIVATE.search(name):
            raise HeldBack(f"{private[0]!r} in a name suggests that it is private, or a draft")
        if (self.folder / name).is_symlink():
            raise HeldBack("it is a link")
        inside = name.partition("/")[2] if name.split("/")[0] in FOLDERS else name
        if name.endswith(".ipynb") and "/" not in inside:
            return
        mention = rf"(?<![\w-]){re.escape(_composed(inside.removeprefix('data/')))}"
        if name.endswith(".py"):
            mention += rf"|\b(import|from) +{re.escape(inside[:-3].replace('/', '.'))}"
        if not re.search(rf"({mention})(?!\w)", self.written):
            raise HeldBack("nothing that you wrote in a notebook names it")


def _lines(notebook: bytes | None) -> set[str]:
    sources = (_composed(unquote(cell["source"])) for cell in cells_of(notebook))
    return {line for source in sources for line in source.splitlines()}


def _composed(text: str) -> str:
    """A Mac may store the accent in a file's name apart from its letter."""
    return unicodedata.normalize("NFC", text)


def _replaced(output: Path, name: str) -> dict[str, bytes]:
    """The files of the earlier handout at `output`. Anything else there is not ours to replace."""
    if not output.exists():
        return {}
    way_out = "Move it away, or name another file with --output."
    try:
        earlier = read_handout(output)
    except ValueError:
        raise ValueError(f"{output} is in the way, and is no handout file. {way_out}") from None
    return earlier.files if earlier.name == name else {}


def _asked_for(folder: Path, include: Sequence[Path]) -> list[str]:
    """A path may start in the handout's folder, or where the command is typed."""
    names = []
    for path in include:
        found = Path(os.path.abspath(folder / path if (folder / path).exists() else path))
        if not found.exists():
            raise ValueError(f"There is no {path} to include.")
        found = found.parent.resolve() / found.name
        if folder not in found.parents:
            raise ValueError(f"To include {path}, first put it in {folder}.")
        names.append(found.relative_to(folder).as_posix())
    return names


def _files_in(folder: Path) -> Iterator[str]:
    """Not the hidden ones, such as progress and checkpoints."""
    lists = lists_in(folder)
    for top, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        for path in (Path(top, name) for name in sorted(names) if name[0] != "."):
            if path not in lists:
                yield path.relative_to(folder).as_posix()


def _summary(left_out: dict[str, str]) -> Iterator[str]:
    """A whole class's hand-ins take one line."""
    groups: dict[tuple[str, str], list[str]] = {}
    for name, reason in sorted(left_out.items()):
        parts = name.split("/")
        place = "/".join(parts[: 2 if parts[0] in FOLDERS else 1])
        groups.setdefault((place, reason), []).append(name)
    for (place, reason), names in groups.items():
        shown = names[0] if len(names) == 1 else f"each of {len(names)} files in {place}/"
        yield printable(f"{shown} ({reason})")
