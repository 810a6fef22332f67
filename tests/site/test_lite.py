"""JupyterLite in real Chromium, served on loopback under a sub-path.

YOURMOVE_PYODIDE names a folder with Pyodide's distribution. Without it, these tests are skipped.
"""

import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import wraps
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from course_tools._course import COURSE
from course_tools.folders.choice import chosen_files
from course_tools.folders.working_folder import Update, update_folder
from course_tools.site.lite import build_lite

ROOT = Path(__file__).parents[2]
LESSONS = ["03", "09", "10"]
PATIENCE = 240_000  # milliseconds; only a failing test waits this long
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
PANEL = "window.jupyterapp?.shell.currentWidget"
EXERCISES = "exercises/03-minimax.ipynb"
BUILD = """
import sys
from pathlib import Path
from course_tools._course import COURSE
from course_tools.folders.choice import chosen_files
from course_tools.site.lite import build_lite

assert COURSE.name == "_notebooks"
build_lite(chosen_files(COURSE, sys.argv[3:], False), Path(sys.argv[1]), Path(sys.argv[2]))
"""
RIGHT = """def negamax(position):
    if position.outcome() is not None:
        return position.outcome()
    return max(-negamax(position.play(move)) for move in position.moves())
"""


@pytest.fixture(scope="module")
def pyodide():
    if not os.environ.get("YOURMOVE_PYODIDE"):
        pytest.skip("YOURMOVE_PYODIDE does not name a folder with Pyodide.")
    return Path(os.environ["YOURMOVE_PYODIDE"]).resolve()


@pytest.fixture(scope="module")
def built(pyodide, tmp_path_factory):
    """Built by the course as its wheel has it, far from the checkout."""
    place = tmp_path_factory.mktemp("installed")
    wheel = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", place]
    subprocess.run(wheel, cwd=ROOT, check=True)
    shutil.unpack_archive(next(place.glob("*.whl")), place, "zip")
    out = tmp_path_factory.mktemp("site") / "lite"
    subprocess.run([sys.executable, "-c", BUILD, out, pyodide, *LESSONS], cwd=place, check=True)
    return out


@contextmanager
def serving(folders):
    """The address of a server of `folders`, a dict that goes by sub-path and may be changed."""

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            for start, folder in folders.items():
                if path.startswith(start):
                    self.directory = str(folder)
                    return super().translate_path(path.removeprefix(start))
            return ""

        def end_headers(self):
            self.send_header("Access-Control-Allow-Origin", "*")
            self.send_header("Cache-Control", "max-age=600")  # as on GitHub Pages
            super().end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Tab:
    """One tab of a visitor who has never been here. `page` is Playwright's."""

    def __init__(self, chromium, host, folders):
        self.chromium, self.host, self.folders, self.requests = chromium, host, folders, []
        self.site = f"{host}/class/ai/lite/"

    def open(self, playwright):
        browser = playwright.chromium.launch(executable_path=self.chromium, args=QUIET)
        context = browser.new_context(viewport={"width": 1200, "height": 1000})
        context.set_default_timeout(PATIENCE)
        context.on("request", lambda request: self.requests.append(request.url))
        self.page = context.new_page()
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.status = self.page.locator("#your-move [role=status]")

    def visit(self, path, site=None):
        self.page.goto(f"{site or self.site}lab/index.html?path={path}")
        self.wait_for(path)

    def wait_for(self, path):
        self.page.wait_for_function(
            f"{PANEL}?.context?.isReady && {PANEL}.context.path == '{path}'"
        )

    def command(self, name):
        self.page.evaluate(f"jupyterapp.commands.execute('{name}').then(() => null)")

    def cells(self):
        return self.page.evaluate(f"{PANEL}.model.toJSON().cells")

    def index(self, start):
        return next(i for i, cell in enumerate(self.cells()) if cell["source"].startswith(start))

    def edit(self, index, text):
        cell = f"{PANEL}.model.cells.get({index})"
        self.page.evaluate(f"text => {cell}.sharedModel.setSource(text)", text)

    def select(self, index):
        self.page.evaluate(f"{PANEL}.sessionContext.ready")
        self.page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {index}")

    def run(self, index):
        """Run a cell, and return the text of its outputs."""
        self.select(index)
        self.command("notebook:run-cell")
        self.page.wait_for_function(f"{PANEL}.sessionContext.session.kernel.status == 'idle'")
        outputs = self.cells()[index]["outputs"]
        return "".join(
            o.get("text") or o.get("data", {}).get("text/plain", str(o)) for o in outputs
        )

    def wait_until_saved(self):
        self.page.wait_for_function(f"!{PANEL}.model.dirty")

    def expect_nothing_broken(self):
        outputs = [output for cell in self.cells() for output in cell.get("outputs", [])]
        assert not [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]
        images = f"[...{PANEL}.node.querySelectorAll('.jp-OutputArea img')]"
        self.page.wait_for_function(f"{images}.length")
        widths = f"Promise.all({images}.map(i => i.decode().then(() => i.naturalWidth, () => 0)))"
        assert min(self.page.evaluate(widths)) > 0
        assert all(isinstance(o.get("data", {}).get("image/png", ""), str) for o in outputs)
        assert "model not found" not in self.page.evaluate(f"{PANEL}.node.textContent")

    def elsewhere(self):
        """The requests that left the site. The service worker answers its heartbeat itself."""
        here = self.site, "blob:", "data:", f"{self.host}/api/service-worker-heartbeat"
        return [url for url in self.requests if not url.startswith(here)]


@pytest.fixture
def tab(chromium, built):
    expect.set_options(timeout=PATIENCE)
    folders = {"/class/ai/lite/": built}
    with serving(folders) as host:
        yield Tab(chromium, host, folders)


def in_chromium(test):
    """A thread can hold only one Playwright, and tests/browser/ keeps the main one's."""

    def drive(fixtures):
        with sync_playwright() as playwright:
            fixtures["tab"].open(playwright)
            test(**fixtures)

    @wraps(test)
    def in_thread(**fixtures):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(drive, fixtures).result()

    return in_thread


def test_the_site_has_no_path_of_this_computer(built, tmp_path_factory):
    places = ROOT, Path(sys.prefix), tmp_path_factory.getbasetemp()
    files = [path for path in built.rglob("*") if path.is_file() and path.parent.name != "pyodide"]
    assert any(path.match("your_move-*.whl") for path in files)
    for path in files:
        content = path.read_bytes()
        if path.suffix == ".whl":
            with zipfile.ZipFile(path) as wheel:
                content = b"".join(map(wheel.read, wheel.namelist()))
        assert not [place for place in places if os.fsencode(place) + b"/" in content], path


@in_chromium
def test_lessons_run_with_live_boards_and_reopen_with_pictures(tab):
    tab.visit("notebooks/09-mcts.ipynb")
    expect(tab.status).to_contain_text(re.compile(r"step \d of 3"))
    expect(tab.page.locator("#your-move")).to_contain_text("Clearing its data erases it.")
    for lesson in "09-mcts", "03-minimax":
        if lesson == "03-minimax":
            tab.page.get_by_role("link", name="03 · Minimax").first.click()
            tab.wait_for("notebooks/03-minimax.ipynb")
        tab.page.evaluate(f"{PANEL}.sessionContext.ready")
        tab.command("notebook:run-all-cells")
        expect(tab.status).to_have_text("")
        assert all(cell["execution_count"] for cell in tab.cells() if cell["cell_type"] == "code")
        board = tab.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .ym[data-plies]").first
        expect(board).to_have_attribute("data-phase", "ready")
        board.locator('[data-target="b2"]').click()
        expect(board).to_have_attribute("data-plies", "2")
        tab.expect_nothing_broken()
    tab.wait_until_saved()
    tab.page.reload()
    tab.wait_for("notebooks/03-minimax.ipynb")
    tab.expect_nothing_broken()
    assert "widget-view" not in json.dumps(tab.cells())
    tab.page.get_by_role("link", name="exercises", exact=True).last.click()
    tab.wait_for(EXERCISES)
    assert not tab.elsewhere()


@in_chromium
def test_an_exercise_is_checked_kept_downloaded_and_marked(tab, tmp_path):
    tab.visit(EXERCISES)
    answer, check = tab.index("def negamax"), tab.index('check("negamax"')
    tab.edit(answer, "import sys; print('course_lib._browser' in sys.modules)")
    assert tab.run(answer) == "True\n"
    tab.edit(answer, "import time\ntime.sleep(1)\nprint('Round' * 2)\nwhile True:\n    pass")
    tab.select(answer)
    tab.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    expect(tab.page.get_by_text("RoundRound")).to_be_visible()
    tab.page.locator('[data-command="notebook:interrupt-kernel"]').first.click()
    expect(tab.page.get_by_text("You pressed Stop.").first).to_be_visible()
    tab.run(tab.index("import random"))
    for code, verdict in [
        ("def negamax(position):\n    return 0", "negamax: wrong"),
        ("def negamax(position):\n    while True:\n        pass", "negamax: error"),
        (RIGHT, "negamax: passed"),
    ]:
        tab.edit(answer, code)
        tab.run(answer)
        assert tab.run(check).startswith(verdict)
    data = "notebooks/data/quixo-self-play.jsonl"
    tab.edit(check, f"open('é 5.bin', 'wb').write(b'\\0\\xff'); len(open('../{data}').read())")
    assert tab.run(check) == str(len((COURSE / data).read_text(encoding="utf-8")))
    tab.edit(check, 'check("negamax", negamax)')
    tab.wait_until_saved()

    tab.page.reload()
    tab.wait_for(EXERCISES)
    assert tab.cells()[answer]["source"] == RIGHT
    with tab.page.expect_download() as download:
        tab.page.evaluate(
            f"{PANEL}.model.cells.get(0).sharedModel.setSource('Not saved yet');"
            "document.querySelector('#your-move button').click()"
        )
    work = tmp_path / "class" / "ada"
    shutil.unpack_archive(download.value.path(), work, "zip")
    assert not tab.elsewhere()

    assert (work / "exercises/.progress/negamax").is_file()
    assert (work / "exercises/é 5.bin").read_bytes() == b"\0\xff"
    notebook = json.loads((work / EXERCISES).read_bytes())
    assert "".join(notebook["cells"][0]["source"]) == "Not saved yet"
    assert notebook["metadata"]["kernelspec"]["name"] == "python3"
    for name, content in chosen_files(COURSE, LESSONS, solutions=False).items():
        assert ((work / name).read_bytes() == content) == (name != EXERCISES), name
    assert update_folder(COURSE, work) == Update()  # as `yourmove lab` does first
    for name in "09-mcts", "10-quixo":
        (work / f"exercises/{name}.ipynb").unlink()  # to save the time of marking them
    grade = [sys.executable, "-m", "course_tools.commands", "grade", work.parent]
    rows = csv.DictReader(io.StringIO(subprocess.check_output(grade, encoding="utf-8")))
    marks = {(row["submission"], row["task"]): row["verdict"] for row in rows}
    assert marks.pop((f"ada/{EXERCISES}", "negamax")) == "passed"
    assert set(marks.values()) == {"not started"}


@in_chromium
def test_a_new_version_keeps_work_and_renews_the_rest(tab, built, pyodide, tmp_path, monkeypatch):
    """The new version has no Pyodide of its own: a second server stands in for Pyodide's makers."""
    first, lesson = "notebooks/00-start-here.ipynb", "notebooks/03-minimax.ipynb"
    tab.page.goto(f"{tab.site}lab/index.html")
    tab.wait_for(first)
    tab.visit(lesson)
    tab.command("docmanager:save")
    tab.visit(EXERCISES)
    tab.edit(0, "My notes")
    tab.wait_until_saved()

    tab.folders["/other/lite/"] = built
    tab.visit(EXERCISES, f"{tab.host}/other/lite/")
    assert tab.cells()[0]["source"].startswith("# 03")
    tab.page.goto("about:blank")

    files = chosen_files(COURSE, LESSONS, solutions=False)
    files = {name: text.replace(b'"# 0', b'"# New 0') for name, text in files.items()}
    with serving({"/full/": pyodide}) as makers:
        monkeypatch.setattr(
            "jupyterlite_pyodide_kernel.constants.PYODIDE_CDN_URL", f"{makers}/full"
        )
        build_lite(files, tmp_path / "lite", None)
        assert not (tmp_path / "lite/pyodide").exists()
        tab.folders["/class/ai/lite/"] = tmp_path / "lite"
        tab.requests.clear()
        tab.visit(first)
        assert tab.cells()[1]["source"].startswith("# New 00")
        tab.visit(lesson)
        assert tab.cells()[0]["source"].startswith("# New 03")
        tab.visit(EXERCISES)
        assert tab.cells()[0]["source"] == "My notes"
        expect(tab.status).to_contain_text("The site has a newer version of this notebook.")
        tab.edit(1, "import anywidget, ipywidgets; ipywidgets.HTML('It is' + ' live')")
        tab.run(1)
        expect(tab.page.locator(".widget-html")).to_have_text("It is live")
        assert {url.partition("/full/")[0] for url in tab.elsewhere()} == {makers}


@in_chromium
def test_a_phone_gets_room_for_the_notebook_and_hears_why_a_kernel_cannot_start(tab, built):
    numpy = next(built.glob("pyodide/numpy-*"))
    tab.folders.clear()
    tab.folders |= {
        f"/class/ai/lite/pyodide/{numpy.name}": built / "gone",
        "/class/ai/lite/": built,
    }
    tab.page.set_viewport_size({"width": 390, "height": 800})
    tab.visit(EXERCISES)
    expect(tab.status).to_contain_text(re.compile("Python could not start: .*numpy"))
    assert tab.page.locator(".jp-NotebookPanel").bounding_box()["width"] > 330
