"""The layers of docs/architecture.md: what may import what, and what an import loads."""

import ast
import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PLAIN = "__init__ _files _html _failure _ticker _browser browser _loading _sending _spreading"
PLAIN += " _lessons game games search learning agents _calls watch _running arena net _draw"
ORDER = [f"course_lib.{name}" for name in f"{PLAIN} plots widgets checks".split()]
TOOLS = "__init__ _archives _cluster _course _terminal lms tasks templates"
TOOLS += " folders authoring grading marks site tournament commands"
ORDER += [f"course_tools.{name}" for name in TOOLS.split()]
DISPLAY = {"matplotlib", "PIL", "ipywidgets", "anywidget", "IPython", "traitlets"}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for package in ("course_lib", "course_tools")
    for path in sorted((ROOT / package).rglob("*.py"))
}


def layer(name):
    return ".".join(name.split(".")[:2])


def imports(node, package, lazy=False):
    """Every dotted name imported under `node`, and whether it is inside a function."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, lazy) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        yield from ((f"{base}.{alias.name}", lazy) for alias in node.names)
    for child in ast.iter_child_nodes(node):
        yield from imports(child, package, lazy or isinstance(node, ast.FunctionDef))


def imported_by(module):
    return list(imports(ast.parse(MODULES[module].read_bytes()), module.rpartition(".")[0]))


def is_allowed_lazily(module, name):
    picture = layer(module) == "course_lib.games" and name == "course_lib.plots.notebook_picture"
    return picture or (layer(module), layer(name)) == ("course_lib.checks", "course_tools.tasks")


@pytest.mark.parametrize("module", MODULES)
def test_imports_point_up_the_list_and_at_nothing_private(module):
    above = ORDER[: ORDER.index(layer(module)) + 1]
    for name, lazy in imported_by(module):
        if name.startswith("course_") and layer(name) != layer(module):
            assert layer(name) in above or (lazy and is_allowed_lazily(module, name)), name
            assert not any(part.startswith("_") for part in name.split(".")[2:]), name
        if layer(module) in ORDER[: len(PLAIN.split())]:
            assert name.split(".")[0] not in DISPLAY, name


def loaded_by(code):
    code += "; import sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT).split())


def test_the_textbook_loads_no_numpy_and_nothing_for_display():
    loaded = loaded_by("from course_lib import game, games, search, agents")
    assert "course_lib.games.mnk" in loaded and not loaded & {"numpy", *DISPLAY}


def test_the_plain_layers_and_the_terminal_load_nothing_for_display():
    plain = [m for m in MODULES if layer(m) in ORDER[: len(PLAIN.split())]]
    plain = [*(m.removesuffix(".__init__") for m in plain), "course_tools.commands.play"]
    loaded = loaded_by(f"import {', '.join(plain)}")
    assert "course_lib._draw.boards" in loaded and not loaded & DISPLAY


def test_a_board_loads_no_server():
    code = "from course_lib.widgets import Board; from course_lib.games import MNK"
    loaded = loaded_by(f"{code}; Board(MNK.start())")
    assert "course_lib.widgets.board" in loaded and "course_lib.net" not in loaded


def test_a_check_loads_only_the_lesson_that_it_needs():
    loaded = loaded_by("from course_lib.checks import check; check('negamax', ...)")
    tasks = {name for name in loaded if name.startswith("course_tools.") and "._" not in name}
    assert tasks == {f"course_tools.tasks{name}" for name in ("", ".minimax", ".unseen")}
