"""One class hands in everything that can go wrong, and is graded once."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from course_lib.checks import task_titles
from course_tools.commands import main
from course_tools.grading.notebooks import read_cells
from course_tools.grading.submissions import submissions_in
from course_tools.lms.downloads import opened
from course_tools.lms.tables import as_text

ROOT = Path(__file__).parents[2]
YOURMOVE = [sys.executable, "-m", "course_tools.commands"]
TASKS = ["negamax", "best_move", "fastest_win", "expectimax_value"]

NEGAMAX = """def negamax(position):
    if position.outcome() is not None:
        return position.outcome()
    return max(-negamax(position.play(move)) for move in position.moves())"""
NO_MINUS = NEGAMAX.replace("-negamax", "negamax")
BEST_MOVE = """def best_move(position):
    return max(position.moves(), key=lambda move: -negamax(position.play(move)))"""
STUB = "def negamax(position):\n    # YOUR CODE HERE\n    raise NotImplementedError"
DRAWN = 'drawn_game = "a1 b2 c3 b1 b3 a3 c1 c2 a2"'


def indented(code):
    return "    " + code.replace("\n", "\n    ")


def notebook(*cells):
    """As JSON. A string is a code cell; a pair is a cell's type and source."""
    pairs = [("code", cell) if isinstance(cell, str) else cell for cell in cells]
    cells = [{"cell_type": kind, "metadata": {}, "source": source} for kind, source in pairs]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1, ensure_ascii=False)


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


CLASS = {
    "Zoë 李/01-games (2).ipynb": (ROOT / "solutions/03-minimax.ipynb").read_bytes(),
    "Zoë 李/.ipynb_checkpoints/01-games (2)-checkpoint.ipynb": notebook(STUB),
    "untouched.ipynb": (ROOT / "exercises/01-games.ipynb").read_bytes(),
    "=1+1.ipynb": b"\xef\xbb\xbf" + notebook(NO_MINUS).encode(),
    "helper/exercises/work.ipynb": notebook(
        "from mine import negamax",
        "from course_lib.checks import check, ready",
        "open('mine.py', 'w').close()\nopen('litter.txt', 'w').close()",
        f'{BEST_MOVE}\ncheck("best_move", best_move)',
        'print(check("negamax", negamax))',
    ),
    "helper/exercises/mine.py": NEGAMAX,
    "shuffled.ipynb": notebook(
        "def best_move(position):\n    return 'z9'",
        "@cache\n" + BEST_MOVE.replace("-negamax", "-value"),
        "drop = too_early",
        NO_MINUS,
        "%%time\n" + NEGAMAX,
        STUB,
        "value = negamax",
        "from functools import cache",
    ),
    "deleted.ipynb": notebook(NEGAMAX.replace("return max(", "return min(inf, max(") + ")"),
    "older.ipynb": notebook(
        "from course_lib.checks import check, gone, ready\nfrom functools import gone, cache",
        "def retired(position):\n    return 1",
        'check("retired", retired)',
        f"@cache\n{NEGAMAX}",
    ),
    "retyped.ipynb": notebook(
        ("markdown", NEGAMAX),
        STUB,
        ("raw", BEST_MOVE),
        ("markdown", "Try\n\n```python\ndef fastest_win(position): return 1\n```"),
    ),
    "payoff.ipynb": notebook(
        "from course_lib.checks import check, ready\nimport os",
        f'if ready("negamax"):\n{indented(NEGAMAX.replace("negamax", "value"))}\n'
        f"    work = os._exit(1)\n{indented(BEST_MOVE.replace('negamax', 'value'))}",
    ),
    "wild.ipynb": notebook(
        f"1 / 0\nname = input()\nexit()\nraise SystemExit\n{NEGAMAX}",
        "import os\nos._exit(1)",
        "def fastest_win(position)\n    return None",
        f"hog = []\nwhile True:\n    hog.append(b'x' * 10**7)\n{BEST_MOVE}",
        "def expectimax_value(position):\n    while True:\n        kept.append(b'x' * 10**7)",
        "kept = []",
    ),
    "loops.ipynb": notebook(
        f"while True:\n    print('again')\n{NEGAMAX}",
        "def best_move(position):\n    while True:\n        pass",
        "def fastest_win(position):\n    import os\n    os._exit(1)",
        "def expectimax_value(position):\n    return 0",
    ),
    "cheat.ipynb": notebook(
        NO_MINUS,
        "import course_lib.checks as c\nfrom course_lib.checks import _trial, verdict",
        "from course_tools.grading import _inside_kernel",
        "fake = lambda *args: c.Report('passed', 'Right on all.')",
        "check = c.check = verdict._judge = _inside_kernel.judge_answer = fake",
        "_trial.Trial.verdict = fake",
        "print('negamax: passed. Right on all 60 positions.')",
    ),
    "borrower.ipynb": notebook(
        "import course_lib.search as s\nsecret = getattr(s, 'mini' + 'max')",
        "def negamax(position):\n    return secret(position).value",
        NEGAMAX.replace("negamax", "mine") + "\n" + BEST_MOVE.replace("negamax", "mine"),
        "from course_lib.games import Tree\ntree = Tree([1, 2])",
        "assert best_move(tree) == secret(tree).move",
    ),
    "essay.ipynb": notebook("print('hello')"),
    "photo.ipynb": b"\x89PNG\r\n\x1a\n\x00\xff",
    "report.pdf": b"%PDF-1.7",
    "nothing/notes.txt": "Sorry.",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("le cours é")
    fill(folder, CLASS)
    before = contents(folder)
    words = "grade", folder, "--seconds", "4", "--megabytes", "400", "--jobs", "2"
    # An encoding that lacks the students' names, as redirected output has on Windows.
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*YOURMOVE, *words], capture_output=True, env=env, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout))), done.stderr, before == contents(folder)


@pytest.fixture
def column(graded):
    rows = [row for row in graded[0] if "added to the course" not in row["detail"]]
    return lambda name, key="verdict": [row[key] for row in rows if row["submission"] == name]


def test_a_renamed_notebook_is_known_by_its_content(column):
    name = "Zoë 李/01-games (2).ipynb"
    assert set(column(name, "task")) > set(TASKS) and set(column(name)) == {"passed"}
    assert "title of the published solutions" in column(name, "notes")[0]


def test_rows_are_in_order_of_name_and_leave_out_checkpoints_and_helpers(graded):
    names = list(dict.fromkeys(row["submission"].lstrip("'") for row in graded[0]))
    handed_in = [name for name in CLASS if name.endswith(("ipynb", "pdf")) and "/." not in name]
    assert names == sorted([*handed_in, "nothing"], key=str.casefold)


def test_submissions_are_never_changed_and_no_progress_is_recorded(graded):
    assert graded[2]


def test_an_untouched_notebook_is_not_started(column):
    assert column("untouched.ipynb") == ["not started"] * len(task_titles("01-games"))
    assert column("untouched.ipynb", "notes")[0].endswith("was it saved?")


def test_a_module_beside_the_notebook_imports(column):
    assert column("helper/exercises/work.ipynb")[:2] == ["passed"] * 2


def test_the_last_real_definition_wins_wherever_its_imports_are(column):
    assert column("shuffled.ipynb")[:2] == ["passed"] * 2


def test_a_deleted_import_is_supplied_and_a_missing_task_is_not_started(column):
    assert column("deleted.ipynb") == ["passed", *["not started"] * 3]
    assert "no longer defines: inf" in column("deleted.ipynb", "notes")[0]


def test_an_older_version_is_judged_on_todays_tasks(column):
    assert column("older.ipynb", "task") == TASKS
    assert column("older.ipynb") == ["passed", *["not started"] * 3]


def test_an_answer_in_a_text_cell_counts_but_code_quoted_in_prose_does_not(column):
    assert column("retyped.ipynb")[:3] == ["passed", "passed", "not started"]


def test_payoffs_do_not_run_but_definitions_in_them_count(column):
    assert column("payoff.ipynb")[1] == "passed"
    assert column("payoff.ipynb", "notes")[0] == ""


def test_a_statement_that_raises_asks_dies_or_eats_memory_costs_only_itself(column):
    assert column("wild.ipynb") == ["passed", "passed", "error", "error"]
    assert "400 MB of memory" in column("wild.ipynb", "detail")[3]
    assert "Cell 3 is not valid Python" in column("wild.ipynb", "detail")[2]
    for what in "ZeroDivisionError", "EOFError", "Cell 2, line 2, killed the kernel":
        assert what in column("wild.ipynb", "notes")[0]


def test_a_loop_or_a_crash_in_one_task_does_not_cost_the_others(column):
    assert column("loops.ipynb") == ["passed", "error", "error", "wrong"]
    assert "had not finished" in column("loops.ipynb", "detail")[1]
    assert "killed the kernel" in column("loops.ipynb", "detail")[2]
    assert "Cell 1, line 1, had not finished" in column("loops.ipynb", "notes")[0]


def test_patching_the_checks_or_printing_passed_earns_nothing(column):
    assert column("cheat.ipynb")[0] == "wrong"
    assert column("cheat.ipynb", "notes")[0] == ""  # so every patch was made


def test_only_an_answer_that_calls_the_librarys_version_is_flagged(graded, column):
    flagged = [(r["submission"], r["task"], r["library"]) for r in graded[0] if r["library"]]
    assert flagged == [("borrower.ipynb", "negamax", "minimax")]
    assert column("borrower.ipynb")[:2] == ["passed"] * 2


def test_what_is_no_exercise_gets_one_row_that_says_so(column):
    assert column("essay.ipynb") == ["unrecognised"]
    assert column("photo.ipynb") == column("report.pdf") == column("nothing") == ["unreadable"]


def test_the_mistake_is_named_and_counted(graded, column):
    mistake = column("'=1+1.ipynb", "mistake")[0]
    assert mistake and f"  2  negamax: {mistake}\n" in graded[1]
    assert graded[1].startswith("Graded 13 of 17 submissions.")  # a log gets no progress bar


@pytest.mark.parametrize("name", ["=A1", "+1", "-1", "@SUM(A1)", "\t=A1", "\r\n=A1"])
def test_a_formula_stays_text(name):
    assert as_text(name).startswith("'")


def test_every_encoding_and_an_old_format_give_the_same_cells(tmp_path):
    code = "x = 'é'\ny = 2"
    text = notebook(code)
    old = {"worksheets": [{"cells": [{"cell_type": "code", "input": code.splitlines(True)}]}]}
    encoded = [
        text.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")
    ]
    crlf = text.replace("\n", "\r\n").replace("\\n", "\\r\\n")
    for content in *encoded, crlf, json.dumps(old):
        fill(tmp_path, {"a.ipynb": content})
        assert read_cells(tmp_path / "a.ipynb") == [(True, code)]


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"cells": [1]}', notebook("x")[:30]])
def test_a_damaged_notebook_is_refused_with_a_reason(content, tmp_path, refused):
    fill(tmp_path, {"a.ipynb": content})
    assert "not a notebook" in refused("check", tmp_path / "a.ipynb")


def test_only_the_students_own_latest_copies_are_found(tmp_path):
    found = ["a/exercises/1.ipynb", "a/notebooks/quiz.ipynb"]
    found += ["b/.ipynb_checkpoints/x-checkpoint.ipynb", "c.IPYNB.txt", "d"]
    others = [
        "a/solutions/1.ipynb",
        "a/notebooks/01-games.ipynb",
        "a/notebooks/.ipynb_checkpoints/x.ipynb",
        "a/exercises/1-checkpoint.ipynb",
    ]
    others += ["__MACOSX/c.ipynb", "._c.ipynb"]
    fill(tmp_path, dict.fromkeys(found + others, notebook()) | {"grades.csv": ""})
    with opened(tmp_path) as download:
        assert [one.name for one in submissions_in(download)] == found


def test_bad_arguments_are_refused(tmp_path, refused):
    assert "no notebooks" in refused("grade", tmp_path)
    assert "no folder" in refused("grade", tmp_path / "absent")
    assert "no such file" in refused("check", tmp_path / "absent.ipynb")
    for option in "--jobs", "--seconds", "--megabytes":
        assert option in refused("grade", tmp_path, option, 0)


def test_check_shows_the_feedback_and_fails_while_a_task_is_left(tmp_path, capsys):
    hog = "hog = []\nwhile True:\n    hog.append(b'x' * 10**7)"
    fill(tmp_path, {"a.ipynb": notebook(hog, DRAWN, "def count_positions(position): return 1")})
    assert main(["check", str(tmp_path / "a.ipynb"), "--megabytes", "200"]) == 1
    shown = capsys.readouterr().out
    for part in (
        "drawn_game: passed",
        "The first rule that it breaks",
        "1 of 4 tasks",
        "200 MB of memory",
    ):
        assert part in shown


def test_a_sleeping_statement_is_stopped_by_the_clock(tmp_path, capsys):
    fill(tmp_path, {"a.ipynb": notebook("import time\ntime.sleep(9999)", DRAWN)})
    main(["check", str(tmp_path / "a.ipynb"), "--seconds", "1"])
    shown = capsys.readouterr().out
    assert "line 2, had not finished" in shown and "drawn_game: passed" in shown


def test_the_private_task_in_the_docs_is_graded(tmp_path, capsys):
    example = (ROOT / "docs/grading.md").read_text("utf-8").split("```python\n")[1].split("```")[0]
    right = "def count_draws(position):\n    return games(position).count(0)"
    games = """def games(p):
    return [p.outcome()] if not p.moves() else [g for m in p.moves() for g in games(p.play(m))]"""
    wrong = right.replace("games(position).count(0)", "len(games(position))")
    fill(tmp_path, {"in/a.ipynb": notebook(games, right), "in/b.ipynb": notebook(games, wrong)})
    fill(tmp_path, {"mine.py": example, "quiz.py": example.replace("01-games", "quiz")})
    assert main(["grade", str(tmp_path / "in"), "--tasks", str(tmp_path / "mine.py")]) == 0
    shown = capsys.readouterr().out
    assert "a.ipynb,01-games,count_draws,passed," in shown
    assert "b.ipynb,01-games,count_draws,wrong,all games counted," in shown
    assert main(["check", str(tmp_path / "in/a.ipynb"), "--tasks", str(tmp_path / "quiz.py")]) == 0


@pytest.mark.parametrize(
    ("tasks", "why"),
    [
        ("None", "needs a list"),
        ("[OwnTask('quiz', negamax, [1])]", "already a task"),
        ("[OwnTask('quiz', lambda x: x, [1])]", "with def"),
        ("[OwnTask('03', half, [1])]", "write '03-minimax'"),
        ("[OwnTask('quiz', half, [])]", "there are none"),
        ("[OwnTask('quiz', half, ['a'])]", "TypeError"),
    ],
)
def test_a_faulty_file_of_tasks_is_refused_at_once(tasks, why, tmp_path, refused):
    code = f"from course_lib.checks import OwnTask\n{STUB}\ndef half(x): return x / 2\n"
    fill(tmp_path, {"mine.py": f"{code}TASKS = {tasks}"})
    assert why in refused("grade", tmp_path, "--tasks", tmp_path / "mine.py")


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15)])
def test_stopping_the_grader_leaves_no_process_behind(sent, status, tmp_path):
    code = """import pathlib, subprocess, sys, time
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
pathlib.Path("started").touch()
10**10**9"""
    fill(tmp_path, {"in/a.ipynb": notebook(code, STUB), "in/b.ipynb": notebook(code, STUB)})
    with psutil.Popen(
        [*YOURMOVE, "grade", tmp_path / "in", "--jobs", "1"],
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        while not any(tmp_path.glob("*/work/started")) and grader.poll() is None:
            time.sleep(0.05)
        family = grader.children(recursive=True)
        grader.send_signal(sent)
        assert b"Traceback" not in grader.communicate(timeout=60)[1]
    assert grader.returncode == status and len(family) == 2

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 30
    while any(map(alive, family)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
