"""Real JupyterLab, started by `yourmove lab`, in real Chromium.

Chromium is looked for on PATH, unless YOURMOVE_CHROMIUM names it.
"""

import json
import os
import secrets
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120  # seconds; only a failing test waits this long
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
PANEL = "window.jupyterapp?.shell.currentWidget"


class Notebook:
    """One notebook in one tab. `page` is Playwright's."""

    def __init__(self, page, url, path):
        self.page, self.path = page, path
        self.requests, self.script_errors = [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda socket: self.requests.append(socket.url))
        page.on("pageerror", lambda error: self.script_errors.append(error.stack or ""))
        page.goto(url)
        page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")
        page.locator("#jupyterlab-splash").wait_for(state="detached")

    def start_cell(self, index):
        """Start one cell, without waiting for it."""
        self.page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {index}")
        self.page.evaluate(f"{PANEL}.content.deselectAll()")
        self.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")

    def run(self, patience=PATIENCE):
        """Run every cell, and wait for the last."""
        self.page.evaluate(
            "void jupyterapp.commands.execute('notebook:run-all-cells')"
            ".finally(() => { window.allRun = true })"
        )
        self.page.wait_for_function("window.allRun", timeout=patience * 1000)
        self.page.evaluate("window.allRun = false")
        return self

    def save(self):
        self.page.evaluate(f"{PANEL}.context.save()")

    def cells(self):
        """The cells as the page has them now, outputs included."""
        return self.page.evaluate(f"{PANEL}.model.toJSON().cells")

    def board(self, index=0):
        return BoardOnPage(self.page.locator(".ym").nth(index))


class BoardOnPage:
    def __init__(self, root):
        self.root = root

    def part(self, name):
        return self.root.locator(f".ym-{name}")

    def target(self, name):
        return self.root.locator(f'[data-target="{name}"]')

    def expect_moves(self, moves):
        expect(self.part("moves").locator("li")).to_have_text(moves.split())

    def play(self, moves):
        """Click each one-click move, and wait for any reply."""
        for move in moves.split():
            expect(self.root).to_have_attribute("data-phase", "ready")
            before = self.root.get_attribute("data-plies")
            self.target(move).click()
            expect(self.root).not_to_have_attribute("data-plies", before)
            expect(self.root).not_to_have_attribute("data-phase", "thinking")


class Lab:
    """A running server. `folder` is its working folder."""

    def __init__(self, folder, url, token, browser):
        self.folder, self.url, self._token, self._browser = folder, url, token, browser

    def open(self, path, size=(1200, 1000), touch=False):
        """Open a notebook of the working folder in a fresh tab."""
        viewport = {"width": size[0], "height": size[1]}
        page = self._browser.new_page(viewport=viewport, has_touch=touch, is_mobile=touch)
        page.set_default_timeout(PATIENCE * 1000)
        workspace = secrets.token_hex(4)
        url = f"{self.url}lab/workspaces/{workspace}/tree/{path}?token={self._token}"
        return Notebook(page, url, path)

    def notebook(self, *cells, **options):
        """Open a new notebook with these code cells."""
        name = f"test-{secrets.token_hex(4)}.ipynb"
        book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        book.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(book, self.folder / name)
        return self.open(name, **options)

    def tidy(self):
        """Close every tab and stop every kernel."""
        for context in self._browser.contexts:
            context.close()
        for session in json.loads(self.api("GET", "sessions")):
            self.api("DELETE", f"sessions/{session['id']}")

    def api(self, method, path):
        headers = {"Authorization": f"token {self._token}"}
        request = Request(f"{self.url}api/{path}", method=method, headers=headers)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as reply:
            return reply.read()


@contextmanager
def running_lab(home, chromium, listening):
    """A `Lab` that keeps all its files, settings too, under `home`."""
    expect.set_options(timeout=PATIENCE * 1000)
    places = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    env = os.environ | {name: str(home / name) for name in places}
    env.pop("MPLBACKEND", None)
    env["JUPYTER_TOKEN"] = token = secrets.token_hex()
    command = [sys.executable, "-m", "course_tools.commands", "lab", str(home / "work")]
    command += ["--no-browser", "--port=0", "--expose-app-in-browser"]
    log = home / "server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            command, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    lab = None
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
            url = listening(server, home / "JUPYTER_RUNTIME_DIR", log)["url"]
            lab = Lab(home / "work", url, token, browser)
            yield lab
    finally:
        try:
            if lab is None:
                server.kill()
            else:
                lab.api("POST", "shutdown")  # this stops the kernels as well
            server.wait(30)
        except (OSError, subprocess.TimeoutExpired):
            server.kill()


@pytest.fixture(scope="session")
def lab_server(chromium, tmp_path_factory, listening):
    with running_lab(tmp_path_factory.mktemp("lab"), chromium, listening) as lab:
        yield lab


@pytest.fixture
def lab(lab_server):
    yield lab_server
    lab_server.tidy()
