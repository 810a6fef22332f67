import json
import os
import re
import shlex
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from course_tools.commands import main
from course_tools.folders._places import default_folder
from course_tools.folders.working_folder import news, update_folder

HOOK = """
def hook(model, **_):
    model["content"]["metadata"]["theirs"] = "ran"
"""
CONFIGS = {
    "no config": {},
    "today's keys": {
        "jupyter_server_config.py": HOOK
        + """
c.AsyncFileContentsManager.pre_save_hook = hook
c.FileContentsManager.post_save_hook = "not_installed.hook"
c.ServerApp.root_dir = c.ServerApp.preferred_dir = ELSEWHERE
for name in "Contents", "FileContents", "AsyncFileContents", "AsyncLargeFile":
    c[name + "Manager"].root_dir = c[name + "Manager"].preferred_dir = ELSEWHERE
c.ServerApp.FileContentsManager.root_dir = ELSEWHERE
c.IdentityProvider.token = c.PasswordIdentityProvider.token = c.ServerApp.token = ""
c.PasswordIdentityProvider.hashed_password = ""
c.PasswordIdentityProvider.password_required = True
c.ServerApp.ip = "localhost"
c.ServerApp.sock = ELSEWHERE + "/socket"
c.ServerApp.certfile = ELSEWHERE + "/missing.pem"
c.ServerApp.default_url = "/tree"
c.ServerApp.file_to_run = ELSEWHERE + "/other.ipynb"
c.ServerApp.contents_manager_class = "not_installed.Manager"
c.ServerApp.tornado_settings = {"headers": {}}
c.KernelSpecManager.allowed_kernelspecs = {"julia"}
c.MappingKernelManager.default_kernel_name = "julia"
""",
        "jupyter_lab_config.py": """
c.LabApp.default_url = "/lab/tree/other.ipynb"
c.LabApp.app_dir = c.LabApp.notebook_dir = c.FileContentsManager.preferred_dir = ELSEWHERE
c.IdentityProvider.token = ""
""",
    },
    "old keys": {
        "jupyter_config.py": "c.ServerApp.notebook_dir = ELSEWHERE",
        "jupyter_notebook_config.py": "c.NotebookApp.notebook_dir = ELSEWHERE",
        "jupyter_lab_config.py": HOOK
        + """
c.ContentsManager.pre_save_hook = hook
c.NotebookApp.notebook_dir = c.NotebookApp.preferred_dir = ELSEWHERE
c.NotebookApp.token = c.NotebookApp.password = ""
c.NotebookApp.ip = "localhost"
c.NotebookApp.default_url = "/tree"
""",
    },
}


@pytest.fixture(scope="module", params=CONFIGS)
def lab(request, listening, tmp_path_factory):
    """A real server, started as a learner would: its folder, and a way to ask it things."""
    home = tmp_path_factory.mktemp("lab")
    folder = home / "mon travail é"
    for name, text in CONFIGS[request.param].items():
        (home / name).write_text(f"ELSEWHERE = {ascii(str(home))}\n{text}")
    words = ["--notebook-dir", folder] if request.param == "old keys" else [folder]
    with started(listening, home, *words) as ask:
        yield folder, ask


@contextmanager
def started(listening, home, *words):
    log = home / "log"
    decoy = home / "kernels" / "python3"
    decoy.mkdir(parents=True)
    (decoy / "kernel.json").write_text(json.dumps({"argv": ["no-such-python"], "language": "x"}))
    places = dict.fromkeys(["JUPYTER_PATH", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(home))
    command = [
        sys.executable,
        "-m",
        "course_tools.commands",
        "lab",
        "--no-browser",
        *words,
        "--port",
        "0",
    ]
    with log.open("w") as output:
        server = subprocess.Popen(command, env=os.environ | places, stdout=output, stderr=output)
    try:
        info = listening(server, home, log)
        assert info["hostname"] == "127.0.0.1" and info["token"]

        def ask(path, body=None, token=info["token"]):
            data, method = (json.dumps(body).encode(), "PUT") if body else (None, "GET")
            headers = {"Authorization": f"token {token}"}
            request = Request(info["url"] + path, data, headers, method=method)
            with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
                return response.url, response.read().decode()

        yield ask
    finally:
        server.terminate()
        server.wait()


def test_the_lab_opens_at_the_first_lesson_of_a_new_working_folder(lab):
    folder, ask = lab
    address, page = ask("")
    assert "/lab/tree/notebooks/00-start-here.ipynb" in address
    assert (folder / "notebooks/00-start-here.ipynb").is_file()
    assert re.search(r'"disabledExtensions": \[[^]]*apputils-extension:announcements', page)


def test_an_installed_nbgrader_stays_out_of_the_lab(lab):
    assert re.search(r'"disabledExtensions": \[[^]]*"@jupyter/nbgrader"', lab[1]("")[1])
    with pytest.raises(HTTPError, match="404"):
        lab[1]("nbgrader_version?version=0")


def test_the_server_shows_the_working_folder_and_only_for_its_token(lab):
    listing = json.loads(lab[1]("api/contents")[1])["content"]
    assert {"notebooks", "exercises"} <= {entry["name"] for entry in listing}
    assert '"preferredPath": "/"' in lab[1]("")[1]
    with pytest.raises(HTTPError, match="403"):
        lab[1]("api/contents", token="")


def test_an_empty_token_file_still_gets_a_token(listening, tmp_path, monkeypatch):
    (tmp_path / "token").touch()
    monkeypatch.setenv("JUPYTER_TOKEN_FILE", str(tmp_path / "token"))
    with started(listening, tmp_path, tmp_path / "work") as ask:
        assert ask("api/contents")
        with pytest.raises(HTTPError, match="403"):
            ask("api/contents", token="")


def test_the_command_line_beats_both_the_config_and_our_own_settings(listening, tmp_path):
    (tmp_path / "jupyter_server_config.py").write_text("c.IdentityProvider.token = ''")
    words = ["--NotebookApp.token=typed", "--LabApp.default_url=/lab/tree/exercises"]
    with started(listening, tmp_path, tmp_path / "work", *words) as ask:
        assert ask("api/contents", token="typed")
        assert "/lab/tree/exercises" in ask("")[0]


def test_the_kernel_is_this_python_even_if_another_has_its_name(lab):
    kernels = json.loads(lab[1]("api/kernelspecs")[1])
    assert kernels["default"] == "python3"
    assert kernels["kernelspecs"]["python3"]["spec"]["argv"][0] == sys.executable


def test_saving_keeps_a_widgets_picture_and_drops_its_live_part_and_runs_the_users_hook(lab):
    folder, ask = lab
    view = {"application/vnd.jupyter.widget-view+json": {"model_id": "1"}, "text/plain": "a board"}
    cell = new_code_cell("board", outputs=[new_output("display_data", view)])
    notebook = new_notebook(cells=[cell], metadata={"widgets": {}})
    ask("api/contents/mine.ipynb", {"type": "notebook", "content": notebook})
    saved = (folder / "mine.ipynb").read_text(encoding="utf-8")
    assert "a board" in saved and "widget" not in saved
    assert ('"theirs": "ran"' in saved) == (folder.parent / "jupyter_lab_config.py").exists()


@pytest.mark.skipif(os.name == "nt", reason="shlex reads a Unix command")
def test_the_printed_command_fetches_the_newer_version(checkout, write, tmp_path, monkeypatch):
    monkeypatch.setattr("course_tools.folders.lab.COURSE", checkout)
    work = tmp_path / "Zoé's $work"
    write("exercises/a.ipynb", "old")
    write("notebooks/a.ipynb", "lesson")
    update_folder(checkout, work)
    (work / "exercises/a.ipynb").write_text("mine")
    newest = write("exercises/a.ipynb", "new")
    *_, listed, _, command = news(work, update_folder(checkout, work))
    assert listed == "  exercises/a.ipynb"
    assert main(shlex.split(command)[1:]) == 0
    assert (work / "exercises/a-new.ipynb").read_bytes() == newest.read_bytes()
    assert (work / "exercises/a.ipynb").read_text() == "mine"

    write("notebooks/b.ipynb", "next lesson")
    monkeypatch.chdir(work / "exercises")
    assert main(["lab", "--newer"]) == 0  # with no folder named, the one that we are in
    assert (work / "notebooks/b.ipynb").exists()


def test_a_list_downloaded_beside_the_clone_does_not_move_the_working_folder(checkout, write):
    write("notebooks/a.ipynb", "lesson")
    (checkout.parent / "yourmove-handout.json").write_text('{"lessons": [], "solutions": []}')
    assert default_folder(checkout) == checkout / "my-work"


def test_newer_versions_need_a_working_folder(tmp_path, refused):
    assert "not a working folder" in refused("lab", tmp_path / "typo", "--newer")
    assert not (tmp_path / "typo").exists()


def test_a_taken_port_is_refused_before_anything_is_made(tmp_path, refused):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        message = refused("lab", tmp_path / "work", "--port", taken.getsockname()[1])
    assert "is taken" in message and "Leave out --port" in message
    assert not (tmp_path / "work").exists()


@pytest.mark.parametrize(
    "words, cause",
    [
        (["--port=x"], "a number"),
        (["--port", "70000"], "a number"),
        (["my", "work"], "in quotes"),
        (["a", "--ServerApp.root_dir=b"], "one folder"),
        (["--notebook-dir"], "Name a folder"),
    ],
)
def test_bad_arguments_are_told_the_cause(refused, words, cause):
    assert cause in refused("lab", *words)
