"""Finding a class's entries in a folder."""

import math
import os
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from time import monotonic

from course_lib._browser import IN_BROWSER, needs_install
from course_lib._files import explain, text_of
from course_lib._loading import load_function
from course_lib._running.belongings import Belongings, belongings, imports_in, wanted, words_of
from course_lib._running.job import Job
from course_lib._running.worker import check_megabytes, require_confinement
from course_lib._running.worker_bot import Recipe, WorkerBot
from course_lib.agents import bot_by_name
from course_lib.arena._entrants import Unloaded, unused
from course_lib.game import Agent

_PYTHON = re.compile(r"(.+)\.py(\.txt)?", re.I | re.S)
_CHOOSE = re.compile(
    r"^[ \t]*def +choose\b(?! *\( *(self|cls)\b)|^choose *[:=]"
    r"|^from +\S+ +import +(\([^)]{0,2000}|.*)\bchoose\b",
    re.M,
)
_NETWORK_ENTRY = """\
from course_lib.agents import bot_by_name

choose = bot_by_name("puct:network={0}")
"""
_MOST_BYTES = 50_000_000
_SMALL = 100_000  # characters that are safe to compile here, where memory has no limit


def bots_in(
    folder: str | os.PathLike[str],
    *,
    seconds: float = 10,
    megabytes: int = 1000,
    unconfined: bool = False,
) -> dict[str, Agent]:
    """The function `choose` of each entry in `folder`, by the name of its file or subfolder.

    A trained network, such as ada.npz, that no entry uses is an entry too, played by `puct`.
    Each runs in a process of its own, which can use only the entry's own files, unless
    `unconfined`. One that fails, or takes more than `seconds` to load, forfeits every game.
    A browser has no processes, so there they must be `unconfined`, and run in the notebook's own.
    """
    if not (path := Path(folder).expanduser()).is_dir():
        raise ValueError(f"There is no folder {folder}.")
    if not 0 < seconds <= math.inf:
        raise ValueError(f"seconds must be a number above 0, not {seconds!r}.")
    check_megabytes(megabytes)
    found = Search(path)
    if not found.entries:
        raise ValueError("\n".join([f"{folder} holds no entries.", *found.remarks()]))
    if not unconfined:
        needs_install("Keeping other people's bots away from your files")
        require_confinement()
    if IN_BROWSER:
        return {label: _loaded_here(file, seconds) for label, file in found.entries.items()}
    terms = Recipe("", rights="unconfined" if unconfined else "confined")
    terms = replace(terms, seconds=seconds, megabytes=megabytes)
    recipes = {label: found.recipe(label, terms) for label in found.entries}
    remarks = tuple(found.remarks())
    return {label: WorkerBot(replace(one, remarks=remarks)) for label, one in recipes.items()}


def _loaded_here(file: Path, seconds: float) -> Agent:
    def load(stop: object) -> Agent:
        if _is_network(file):
            return bot_by_name(f"puct:network={file}")
        bot: Agent = load_function(file, "choose")
        return bot

    job, deadline = Job(load), monotonic() + seconds
    if not job.ends_before(lambda: monotonic() > deadline):
        return Unloaded(f"{file.name} took more than {seconds:g} s to load")
    bot: Agent = Unloaded(str(job.error)) if job.error else job.value
    return bot


class Search:
    """Sorts a folder into entries, their helpers, and the rest. It runs none of them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.entries: dict[str, Path] = {}
        self._imports: dict[Path, set[str]] = {}
        self._rest: dict[Path, str] = {}
        self._given: set[Path] = set()
        self._notes: list[str] = []
        for path in _listing(folder):
            try:
                file = self._entry_in(path) if path.is_dir() else self._entry(path)
            except (ValueError, OSError) as why:
                self._rest[path] = explain(why) if isinstance(why, OSError) else str(why)
            else:
                self._enter(path.name if path.is_dir() else _stem(path), file)
        networks = [path for path in self._rest if _is_network(path)]
        used = {path for file in self.entries.values() if networks for path in self._used_by(file)}
        for path in networks:
            if path not in used:
                del self._rest[path]
                self._enter(path.stem, path)
        self.entries = dict(sorted(self.entries.items(), key=lambda entry: entry[1]))

    def _enter(self, name: str, file: Path) -> None:
        self.entries[unused(_readable(name), self.entries)] = file

    def _belongings(self, file: Path) -> Belongings:
        others = [other for other in self.entries.values() if other != file]
        return belongings(
            file, self._code(file), crowded=file.parent == self._folder, others=others
        )

    def _used_by(self, file: Path) -> Iterator[Path]:
        """What an entry names or shares its name with: team_1.py has no claim on team_2.npz."""
        files = self._belongings(file).files
        modules = [each for each in files.values() if each.suffix == ".py" and _opens(each)]
        code = "\n".join(map(self._code, [file, *modules]))
        for name, path in files.items():
            if name in code or {*words_of(_stem(file))} <= {*words_of(path.stem)}:
                yield path

    def recipe(self, label: str, terms: Recipe) -> Recipe:
        file = self.entries[label]
        if _is_network(file):
            plain = re.sub(r"\W", "_", _readable(file.stem))  # a comma would end the bot's setting
            code = _NETWORK_ENTRY.format(f"{plain}.npz").encode()
            files = {f"{plain}.npz": file.read_bytes(), "bot.py": code}
            return replace(terms, name="bot.py", files=files)
        own = self._belongings(file)
        self._given |= {*own.files.values(), *(p for f in own.files.values() for p in f.parents)}
        self._notes += [f"{label}: {note}" for note in own.notes]
        name = _readable(_stem(file)) + ".py"
        files = {place: each.read_bytes() for place, each in own.files.items() if _opens(each)}
        return replace(terms, name=name, files=files | {name: file.read_bytes()})

    def remarks(self) -> Iterator[str]:
        for path, why in self._rest.items():
            why = "an entry uses it" if path in self._given else why
            yield _readable(f"Not entered: {path.name}, since {why}.")
        yield from map(_readable, self._notes)

    def _entry(self, file: Path) -> Path:
        if not _PYTHON.fullmatch(file.name) or not file.is_file():
            raise ValueError("it is not a Python file")
        if file.name.startswith("_"):
            raise ValueError("its name begins with _")
        chooses, code = self._chooses(file), self._code(file)
        for user in self._importers(file):
            # ada.py may take its choose from ada_search.py, but not from bob.py.
            own = {*words_of(user.stem)} < {*words_of(file.stem)} or file.parent != self._folder
            if own or not chooses:
                raise ValueError(f"it is a helper of {user.name}")
        if not chooses and (len(code) > _SMALL or _compiles(code)):
            raise ValueError("it has no function called choose")
        return file

    def _entry_in(self, folder: Path) -> Path:
        if folder.name.startswith("_"):
            raise ValueError("its name begins with _")
        files = []
        for file in (inside := _listing(folder)):
            try:
                files.append(self._entry(file))
            except ValueError:
                continue
        if not files and len(inside) == 1 and inside[0].is_dir() and not inside[0].is_symlink():
            return self._entry_in(inside[0])  # as an unpacked archive often is
        files = [file for file in files if self._chooses(file)] or files
        for usual in "bot", folder.name.casefold():
            files = [file for file in files if _stem(file).casefold() == usual] or files
        if not files:
            raise ValueError("no file in it has a function called choose")
        if len(files) > 1:
            names = " or ".join(file.name for file in files[:3])
            raise ValueError(f"its entry could be {names}. Call the right one bot.py")
        return files[0]

    def _chooses(self, file: Path) -> bool:
        starred = re.findall(r"^from +(\w+) +import +\*", self._code(file), re.M)
        files = [file, *(file.with_name(f"{name}.py") for name in starred[:20])]
        return any(_CHOOSE.search(self._code(each)) for each in files if _opens(each))

    def _importers(self, file: Path) -> Iterator[Path]:
        for other in file.parent.glob("*"):
            if other != file and _PYTHON.fullmatch(other.name) and _opens(other):
                if other not in self._imports:
                    self._imports[other] = imports_in(self._code(other))
                if file.stem in self._imports[other]:
                    yield other

    def _code(self, file: Path) -> str:
        if file.stat().st_size > _MOST_BYTES:
            raise ValueError(f"it is larger than {_MOST_BYTES // 10**6} MB")
        return re.sub(r"\r\n?", "\n", text_of(file.read_bytes()))


def _listing(folder: Path) -> list[Path]:
    return sorted(filter(wanted, folder.iterdir()))


def _opens(file: Path) -> bool:
    return file.is_file() and os.access(file, os.R_OK) and file.stat().st_size <= _MOST_BYTES


def _is_network(file: Path) -> bool:
    private = file.name.startswith("_") or file.is_symlink()
    return file.suffix.lower() == ".npz" and not private and _opens(file)


def _stem(file: Path) -> str:
    return _PYTHON.sub(r"\1", file.name)


def _readable(name: str) -> str:
    """A file's name need not be UTF-8, and a table's must."""
    return text_of(os.fsencode(name))


def _compiles(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
