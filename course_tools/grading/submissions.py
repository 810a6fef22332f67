"""Finding everything that a class handed in, whether or not it can be graded."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from course_lib._files import text_of
from course_lib._lessons import LESSONS
from course_lib._running.belongings import Belongings, belongings, imports_in, wanted, words_of
from course_tools._course import COURSE, FOLDERS, lesson_names
from course_tools.grading.notebooks import DOCUMENTS, is_notebook, is_script
from course_tools.lms.downloads import Download, HandIn, unnumbered

KEPT = ".yourmove-grading"
"""A folder that has this one in it holds our output, and no hand-ins."""
_CHECKPOINTS = ".ipynb_checkpoints"
_DEEPEST = 50  # folders
_USUAL_NAME = re.compile(rf"({'|'.join(LESSONS)}|\d\d|Untitled\d*)(-Copy\d+)?")
_NAMED = re.compile(r"(?:%(?:run|writefile) +(?:-\w+ +)*|(?:^|')(?=\w+\.py\b))(\w+)", re.M)
_READ_FOR_IMPORTS = 20_000_000  # bytes of each file


@dataclass(frozen=True, eq=False)
class Submission:
    path: Path
    name: str = ""
    """Its path in what was downloaded."""
    owner: str = ""
    """The part of `name` that seems to be one student's."""
    hand_in: HandIn | None = None
    """If an LMS has said whose it is."""
    trouble: str = ""
    """Why it is not even read."""
    root: Path | None = None
    """The folder with the whole class's, unless this is the user's own notebook."""
    others: Collection[Path] = field(default=(), repr=False)
    """What the rest of the class handed in."""
    secrets: Collection[Path] = field(default=(), repr=False)

    @property
    def places(self) -> list[Path]:
        """The folders from which it may be given files."""
        return [_outside_checkpoints(path).parent for path in (self.path, self._listed) if path]

    @property
    def _listed(self) -> Path | None:
        """Where an LMS put it among everybody's. The instructor may have added a module there."""
        listed = self.root / self.name if self.hand_in and self.root else None
        return listed if listed in self.others else None

    def belongings(self, code: str) -> Belongings:
        path, barred = _outside_checkpoints(self.path), self.secrets
        if self.hand_in:
            found = belongings(path, code, crowded=False, barred=barred)
            if listed := self._listed:
                others = {*self.others} - {listed}
                more = belongings(listed, code, crowded=True, others=others, barred=barred)
                found.doubtful += [name for name in more.doubtful if name not in found.files]
                found.files = more.files | found.files
            return found
        others = {*map(_outside_checkpoints, self.others)} - {path}
        beside = [other for other in [path, *others] if other.parent == path.parent]
        crowded, own = path.parent == self.root or _named_apart(beside), self.root is None
        return belongings(path, code, crowded=crowded, others=others, barred=barred, own=own)


def _outside_checkpoints(path: Path) -> Path:
    return path.parents[1] / path.name if path.parent.name == _CHECKPOINTS else path


def _named_apart(notebooks: Collection[Path]) -> bool:
    """One student's folder may hold several notebooks, but those have the course's names."""
    return sum(not _USUAL_NAME.fullmatch(path.stem) for path in notebooks) > 1


def submissions_in(download: Download, secrets: Collection[Path] = ()) -> list[Submission]:
    """In order of name. The `secrets` are the instructor's own files, which no student gets."""
    outputs = [kept.parent for kept in download.folder.glob(f"*/{KEPT}")]
    secrets = {*secrets, *(file.resolve() for folder in outputs for file in folder.glob("*"))}
    finder = _Finder(download, secrets)
    found = list(finder.in_folder(download.folder, "", "", shared=True))
    # A script in a student's own folder may be a helper that we did not recognise.
    loose = [one.path for one in found if one.owner == one.name and is_script(one.path)]
    others = [*(one.path for one in found if is_notebook(one.path)), *loose, *download.named]
    found = [replace(one, others=others) for one in found]
    for hand_in in download.hand_ins:
        found += finder.sent(hand_in)
    found = [replace(one, root=download.folder, secrets=secrets) for one in found]
    return sorted(found, key=lambda one: (one.name.casefold().split("/"), one.name))


@dataclass
class _Finder:
    download: Download
    secrets: Collection[Path]

    def sent(self, hand_in: HandIn) -> Iterator[Submission]:
        """Whatever else it holds, a hand-in has a row."""
        found = list(self.in_folder(hand_in.folder, "", "own", shared=False))
        listed = {p.relative_to(hand_in.folder).as_posix(): n for p, n in hand_in.names.items()}
        found = found or [Submission(hand_in.folder / own, own) for own in listed]
        for one in found:
            for own, name in listed.items():  # a copy under an earlier name is not among them
                if f"{one.name}/".startswith(f"{own}/"):
                    name += one.name.removeprefix(own)
                    if one.path in hand_in.typed:
                        one = replace(one, trouble="It is a typed text or link, not a notebook.")
                    yield replace(one, name=name, hand_in=hand_in, others=self.download.named)
        if not found:
            name = f"{hand_in.sender.name}_{hand_in.sender.id}"
            yield Submission(hand_in.folder, name, hand_in=hand_in)

    def in_folder(
        self, folder: Path, prefix: str, owner: str, shared: bool, depth: int = _DEEPEST
    ) -> Iterator[Submission]:
        """In a folder that is `shared`, each entry is another student's."""
        entries = self._entries(folder)
        notebooks = [path for path in entries if is_notebook(path)]
        folders = [path for path in entries if os.path.isdir(path)]
        works = [path for path in folders if path.name not in FOLDERS and any(path.glob("*.ipynb"))]
        shared |= _named_apart(notebooks) or len(works) > 1
        code = [path for path in folder.glob("*") if is_notebook(path) or is_script(path)]
        importers = {path: _modules_of(path) for path in code if entries != notebooks}
        if not any(map(is_notebook, code)):  # a checkpoint counts when it is all there is
            for path in sorted((folder / _CHECKPOINTS).glob("*.ipynb")):
                name = f"{prefix}{_CHECKPOINTS}/{path.name}"
                yield Submission(path, name, name if shared else owner)
        for path in entries:
            name = prefix + path.name
            one = Submission(path, name, name if shared else owner)
            if path in notebooks:
                original = path.with_name(path.name.replace("-checkpoint.", "."))
                yield from [one] if original == path or original not in notebooks else []
            elif path in folders:
                package = _is_helper(path, importers) or (
                    not shared and (path / "__init__.py").exists()
                )
                yield from self._in_subfolder(one, shared, len(folders) == 1, package, depth)
            elif is_script(path):
                yield from [] if path.stem == "__init__" or _is_helper(path, importers) else [one]
            elif path.suffix.lower() == ".zip":
                yield from self._in_zip(one, depth)
            elif path.suffix.lower() in DOCUMENTS or (shared and path.suffix != ".csv"):
                yield one

    def _entries(self, folder: Path) -> list[Path]:
        with suppress(OSError):
            return [
                path
                for path in sorted(filter(wanted, folder.iterdir()))
                if path not in self.download.named and path.resolve() not in self.secrets
                if not (_is_course_material(path) or os.path.exists(path / KEPT))
            ]
        return []

    def _in_subfolder(
        self, one: Submission, shared: bool, alone: bool, package: bool, depth: int
    ) -> list[Submission]:
        path, found = one.path, []
        if depth and not path.is_symlink():
            # A folder that only wraps the class's, such as submissions/hw1, is shared too.
            usual = any(_USUAL_NAME.fullmatch(each.stem) for each in path.glob("*.ipynb"))
            usual |= (path / "exercises").is_dir()
            wraps = shared and alone and not usual and not any(path.parent.glob("*.ipynb"))
            found = list(self.in_folder(path, f"{one.name}/", one.owner, wraps, depth - 1))
        if package or path.name == "notebooks" and not found:
            return [each for each in found if not is_script(each.path)]
        sorted_out = any(named.is_relative_to(path) for named in self.download.named)
        return found or ([one] if shared and not sorted_out else [])

    def _in_zip(self, one: Submission, depth: int) -> list[Submission]:
        if ".zip/" in one.name.lower():
            return [replace(one, trouble="It is a zip file inside a zip file.")]
        try:
            folder = self.download.unpack(one.path)
        except (ValueError, OSError) as error:
            return [replace(one, trouble=getattr(error, "strerror", None) or str(error))]
        found = list(self.in_folder(folder, f"{one.name}/", one.owner, False, depth))
        return found or [replace(one, trouble="It is a zip file with no notebook in it.")]


def _is_course_material(path: Path) -> bool:
    """Whoever hands in a whole working folder hands in our lessons and solutions too."""
    if path.parent.name == "notebooks" and (path.parents[1] / "exercises").is_dir():
        return path.suffix != ".ipynb" or path.name.startswith(tuple(lesson_names(COURSE)))
    return path.name == "solutions" and (path.parent / "exercises").is_dir()


def _modules_of(file: Path) -> set[str]:
    """Those that its text seems to import, run, write or name in quotes.

    Nothing is parsed in this process.
    """
    with suppress(OSError), file.open("rb") as opened:
        text = re.sub(r'\\n|"', "\n", text_of(opened.read(_READ_FOR_IMPORTS)))
        return (imports_in(text) | {*_NAMED.findall(text)}) - {file.stem}
    return set()


def _is_helper(module: Path, importers: Mapping[Path, set[str]]) -> bool:
    """It may have its importer's name in front, and a number behind."""
    stem = unnumbered(module).stem
    return any(
        stem[cut.end() :] in modules and {*words_of(stem[: cut.end()])} <= {*words_of(file.stem)}
        for cut in re.finditer(r"^|[_ -]", stem)
        for file, modules in importers.items()
    )
