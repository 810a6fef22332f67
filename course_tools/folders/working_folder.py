"""A learner's own copy of the notebooks, which an update adds to and never spoils.

The manifest holds the hash of each file as we last wrote it. A file is replaced only while it
still has that hash, so the worst that a lost manifest can do is to leave a file out of date.
"""

import hashlib
import itertools
import json
import os
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from course_lib._files import text_of, write_atomically
from course_tools.folders._manifest import read_manifest, write_manifest
from course_tools.folders._places import lab_command, refuse_bad_places
from course_tools.folders._received import received_files
from course_tools.folders._selection import (
    HANDOUT,
    NOTEBOOK_LINK,
    lists_in,
    selected_files,
    selection_for,
)

_LARGEST = 100_000_000  # bytes; a file past this is the learner's own, and is not read


@dataclass(frozen=True)
class Update:
    """What `update_folder` did, as paths such as "notebooks/00-start-here.ipynb"."""

    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """Files that the learner touched, and of which there is a newer version."""
    only_run: list[str] = field(default_factory=list)
    """Those of `kept` in which the learner changed no cell."""
    beside: list[str] = field(default_factory=list)
    """Newer versions that were put beside the learner's, under new names."""


def update_folder(course: Path, folder: Path, newer: bool = False) -> Update:
    """Copy the notebook folders of `course` to `folder`, never over a file that was touched.

    With `newer`, the newer version of such a file is put beside it. The files of a handout that the
    folder has taken in stand in for the course's.
    """
    refuse_bad_places(course.resolve(), folder.resolve())
    selection = selection_for(course, folder)
    manifest = read_manifest(folder)
    manifest.whole = manifest.whole or selection is None
    write_manifest(folder, manifest)  # now, or a copy cut short would look like a handout
    written, editions, beside = manifest.files, manifest.editions, manifest.beside
    update = Update()
    for name, content in (selected_files(course, selection) | received_files(folder)).items():
        target, edition = folder / name, edition_of(content)
        present = _content(target)
        if present == content:
            pass
        elif not os.path.lexists(target):
            write_atomically(target, content)
            update.added.append(name)
        elif present is not None and _hash(present) == written.get(name):
            write_atomically(target, content)
            update.refreshed.append(name)
        else:
            theirs = None if present is None else edition_of(present)
            if theirs == edition or written.get(name) == _hash(content):
                editions[name] = edition
            elif edition in (editions.get(name), beside.get(name)):
                pass
            elif newer:
                update.beside.append(_put_beside(folder, name, content))
                beside[name] = edition
            else:
                update.kept.append(name)
                if theirs is not None and theirs == editions.get(name):
                    update.only_run.append(name)
            continue
        written[name], editions[name] = _hash(content), edition
    write_manifest(folder, manifest)
    return update


def news(folder: Path, update: Update) -> list[str]:
    """The lines that tell the learner about `update`."""
    lines = [f"Files added: {len(update.added)}. Refreshed: {len(update.refreshed)}."]
    if read_manifest(folder).whole is False and not lists_in(folder):
        lines.append(f"This looks like a handout without its {HANDOUT}, so it gets no new lessons.")
        lines.append("Put that file back or, for the whole course, name a new folder.")
    if update.beside:
        lines += ["The newer versions, beside yours:", *(f"  {name}" for name in update.beside)]
    if update.kept:
        lines.append("There is a newer version of these. Yours stay as you left them:")
        for name in update.kept:
            lines.append(f"  {name}" + " (you changed no cell)" * (name in update.only_run))
        lines.append("To put the newer ones beside yours, run this in JupyterLab's terminal:")
        lines.append(f"  {lab_command(folder)} --newer")
    return lines


def _put_beside(folder: Path, name: str, content: bytes) -> str:
    """In the same folder, so that the copy's links and data still work."""
    path = PurePosixPath(name)
    endings = itertools.chain(["new"], (f"new-{number}" for number in itertools.count(2)))
    copies = (str(path.with_stem(f"{path.stem}-{ending}")) for ending in endings)
    free = next(copy for copy in copies if not os.path.lexists(folder / copy))
    write_atomically(folder / free, content)
    return free


def edition_of(content: bytes) -> str:
    """A hash that running a notebook leaves alone, as does a handout's adding of links.

    Empty cells don't count, since running the last cell adds one.
    """
    try:
        notebook = json.loads(text_of(content))
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError):  # no notebook
        return _hash(content)
    said = [(kind, NOTEBOOK_LINK.sub(r"\1", text)) for kind, text in cells if text.strip()]
    return _hash(json.dumps(said).encode())


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _content(path: Path) -> bytes | None:
    """None for anything that we can't have written: a link, a folder, a huge or closed file."""
    try:
        plain = path.is_file() and not path.is_symlink() and path.stat().st_size <= _LARGEST
        return path.read_bytes() if plain else None
    except OSError:
        return None
