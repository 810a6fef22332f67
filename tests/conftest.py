"""Fixtures for all the tests."""

import ast
import importlib
import json
import os
import shutil
import signal
import socket
import sys
import time
from contextlib import chdir, suppress
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from hypothesis import settings
from nbformat.v4 import new_code_cell, new_notebook

from course_tools.commands import main

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True, scope="session")
def hear_ctrl_c():
    """A shell starts background jobs deaf to Ctrl-C, and the tests that press it would hang."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def listening():
    """Wait for a starting JupyterLab, and return what it says of itself.

    It prints its address a moment before it takes connections, so only a connection will tell.
    """

    def wait(server, runtime_folder, log):
        deadline = time.monotonic() + 120
        while server.poll() is None and time.monotonic() < deadline:
            for file in runtime_folder.glob("jpserver-*.json"):
                with suppress(ValueError, OSError):  # half written, or not listening yet
                    info = json.loads(file.read_bytes())
                    socket.create_connection(("127.0.0.1", info["port"]), 5).close()
                    return info
            time.sleep(0.1)
        pytest.fail(f"JupyterLab did not start:\n{log.read_text(errors='replace')}")

    return wait


@pytest.fixture(scope="session")
def chromium():
    named = os.environ.get("YOURMOVE_CHROMIUM")
    names = [named] if named else ["chromium", "chromium-browser", "google-chrome", "chrome"]
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Chromium is not on PATH, and YOURMOVE_CHROMIUM does not name it.")
    return found


@pytest.fixture
def pyspiel():
    """OpenSpiel, as a second opinion. It has no wheel for some platforms, but CI must have it."""
    try:
        return importlib.import_module("pyspiel")
    except ImportError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"OpenSpiel is missing: {error}")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """An empty checkout of the course, as the current folder."""
    root = tmp_path / "le cours é"
    for name in "course_lib", "notebooks", "solutions", "exercises":
        (root / name).mkdir(parents=True)
    (root / "pyproject.toml").touch()
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def write(checkout):
    """Write a notebook in the checkout. A string stands for a code cell."""

    def write(name, *cells):
        cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        nbformat.write(new_notebook(cells=cells), checkout / name)
        return checkout / name

    return write


@pytest.fixture
def refused(capsys):
    """Run a command that must fail, and return its message."""

    def refused(*words):
        assert main(list(map(str, words))) == 1
        return capsys.readouterr().err

    return refused


def _is_definition(statement):
    if isinstance(statement, ast.Assign):  # constants are written in capitals
        names = [n for t in statement.targets for n in ast.walk(t) if isinstance(n, ast.Name)]
        return all(name.id.isupper() for name in names)
    return isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)


@pytest.fixture(scope="session")
def definitions():
    """`definitions("notebooks/01-games")`: its imports, constants, functions and classes."""

    def load(name):
        path, names = Path(__file__).parents[1] / f"{name}.ipynb", {"__name__": "__main__"}
        with chdir(path.parent):
            for cell in nbformat.read(path, 4).cells:
                if cell.cell_type == "code":
                    module = ast.parse(cell.source)
                    module.body = list(filter(_is_definition, module.body))
                    exec(compile(module, path.name, "exec"), names)
        return SimpleNamespace(**names)

    return load


def pytest_collection_modifyitems(items):
    """Windows has no confinement, so `grade` and `bots_in` refuse there."""
    for item in items if sys.platform == "win32" else ():
        if "grading" in item.path.parts or "bots_in" in item.path.read_text("utf-8"):
            item.add_marker(pytest.mark.skip(reason="needs confinement"))
