"""`yourmove lab`: bring the working folder up to date, and open JupyterLab in it."""

import os
import socket
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from zipfile import is_zipfile

from jupyterlab.commands import get_app_dir
from jupyterlab.labapp import LabApp

from course_tools._course import COURSE, MANIFEST, is_checkout
from course_tools.folders._handout_file import is_unpacked
from course_tools.folders._places import (
    HOME_FOLDER,
    default_folder,
    is_working_folder,
    refuse_bad_places,
    refuse_near_misses,
)
from course_tools.folders._received import take_in
from course_tools.folders._server import FOLDER_SETTINGS, serve
from course_tools.folders.working_folder import news, update_folder

_SETTINGS = {
    "ServerApp.ip": "127.0.0.1",
    "ServerApp.allow_root": "True",  # in a container there is often no other user
    "ServerApp.kernel_spec_manager_class": "course_tools.folders.jupyter.OwnPython",
    "LabApp.app_dir": get_app_dir(),
    "LabApp.default_url": "/lab/tree/notebooks/00-start-here.ipynb",
    # No requests to the internet.
    "LabApp.news_url": "None",
    "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "LabApp.extension_manager": "readonly",
}


def open_lab(words: Sequence[str]) -> None:
    """Run JupyterLab until it is shut down. `words` are a folder, handouts and options."""
    folder, handouts, options = _read_words([word for word in words if word != "--newer"])
    refuse_bad_places(COURSE, folder)
    refuse_near_misses(COURSE, folder)
    _refuse_bad_port(options)
    newer = "--newer" in words
    if newer and not handouts and not (folder / "notebooks").is_dir():
        raise ValueError(f"{folder} is not a working folder. Name the one that you work in.")
    lines = [line for handout in handouts for line in take_in(COURSE, folder, handout)]
    if is_unpacked(folder) and not handouts:  # the learner extracted one over their folder
        try:
            lines = take_in(COURSE, folder, folder)
        except ValueError as error:
            lines = [f"The handout that was unpacked in {error}"]
    update = update_folder(COURSE, folder, newer)
    print(f"Your working folder is {folder}", *lines, *news(folder, update), sep="\n")
    if newer:  # start no server: the learner is likely to have one open already
        if not update.beside:
            print("You have the newest version of every file.")
        return
    other = Path.home() / HOME_FOLDER
    if folder == COURSE / "my-work" and (other / MANIFEST).is_file():
        print(f"You have another working folder in {other}. To open that one, name it.")
    print("If no browser opens, use the address below. To stop, press Ctrl-C twice.\n", flush=True)

    given = set(map(_setting, options))
    settings = _SETTINGS | {"ServerApp.root_dir": str(folder)}
    argv = [f"--{key}={value}" for key, value in settings.items() if key.split(".")[1] not in given]
    argv += [option if value is None else f"{option}={value}" for option, value in options.items()]
    # So that `yourmove` and `pip` are this environment's, in JupyterLab's terminals and in cells.
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")
    serve(argv)


def _setting(option: str) -> str:
    """The name notebook_dir, for both --notebook-dir and --NotebookApp.notebook_dir."""
    return option.lstrip("-").split(".")[-1].replace("-", "_")


def _read_words(words: Sequence[str]) -> tuple[Path, list[Path], dict[str, str | None]]:
    """Tell the folder, handouts and options' values apart, as in "work a.zip --port 9000"."""
    folders = []
    options: dict[str, str | None] = {}
    rest = iter(words)
    for word in rest:
        option, equals, value = word.partition("=")
        if not word.startswith("-"):
            folders.append(word)
        elif _setting(option) in FOLDER_SETTINGS:
            folders.append(value if equals else next(rest, ""))
            if not folders[-1] or folders[-1].startswith("--"):
                raise ValueError(f"Name a folder after {option}.")
        elif equals:
            options[option] = value
        else:
            options[option] = None if option.lstrip("-") in LabApp.flags else next(rest, None)
    # People leave out the quotes around "class 2", and Windows hides the ending of "class.zip".
    joined = os.path.expanduser(" ".join(folders))
    if folders and (meant := next(filter(os.path.exists, [joined, f"{joined}.zip"]), None)):
        folders = [meant]
    paths = [Path(os.path.expanduser(folder)).resolve() for folder in folders]
    handouts = list(filter(_is_handout, paths or [Path.cwd()]))
    places = set(paths) - set(handouts)
    if len(places) > 1:
        raise ValueError(
            f"Name one folder, not {' and '.join(folders)}. Put a name with spaces in quotes."
        )
    return places.pop() if places else default_folder(COURSE), handouts, options


def _is_handout(path: Path) -> bool:
    """A handout file, or the folder that a browser unpacked it to."""
    if path.is_dir():
        return is_unpacked(path) and not (is_working_folder(COURSE, path) or is_checkout(path))
    if path.suffix.lower() == ".zip" and not path.exists():
        raise ValueError(
            f"There is no file {path}. Put a name with spaces in quotes. "
            "If your browser unpacked the download, name the folder that it made."
        )
    return path.suffix.lower() == ".zip" or (path.is_file() and is_zipfile(path))


def _refuse_bad_port(options: dict[str, str | None]) -> None:
    """With no port named, JupyterLab finds a free one itself."""
    for option in options.keys() & {"--port", "--ServerApp.port"}:
        port = options[option] or ""
        if not (port.isdecimal() and int(port) < 2**16):
            raise ValueError(f"A port is a number from 0 to 65535, not {port!r}.")
        try:
            socket.create_server(("127.0.0.1", int(port))).close()
        except OSError:
            raise ValueError(
                f"Port {port} is taken or not allowed. Leave out {option} to get a free one."
            ) from None
