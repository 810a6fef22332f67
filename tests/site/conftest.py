"""A site served on loopback under a sub-path, and real Chromium to visit it."""

from concurrent.futures import ThreadPoolExecutor
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120_000  # milliseconds; only a failing test waits this long
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
PREFIX = "/a/class/"


def serving(folder):
    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            self.directory = str(folder)
            inside = path.startswith(PREFIX)
            return super().translate_path(path.removeprefix(PREFIX) if inside else "/nowhere")

        def log_message(self, *_):
            pass

    return ThreadingHTTPServer(("127.0.0.1", 0), Handler)


@pytest.fixture(scope="session")
def browse(chromium):
    """`browse(folder, visit, **options)` calls `visit(page, url)`, with Playwright's page.

    A script's error, a missing file or a request that leaves the site fails the test.
    """
    expect.set_options(timeout=PATIENCE)

    def drive(url, visit, options):
        faults = []
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
            page = browser.new_page(**options)
            page.set_default_timeout(PATIENCE)
            page.on("pageerror", faults.append)
            page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
            page.on("response", lambda reply: reply.status < 400 or faults.append(reply.url))
            try:
                visit(page, url)
            finally:
                assert not faults

    def browse(folder, visit, **options):
        with serving(folder) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            url = f"http://127.0.0.1:{server.server_port}{PREFIX}"
            try:
                # A thread can hold only one Playwright, and tests/browser/ keeps the main one's.
                with ThreadPoolExecutor(1) as thread:
                    thread.submit(drive, url, visit, options).result()
            finally:
                server.shutdown()

    return browse
