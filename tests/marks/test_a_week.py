"""A week's hand-ins on Canvas, graded once and then marked again in several ways."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from course_tools.commands import main
from course_tools.marks import grade

ROOT = Path(__file__).parents[2]
EXERCISE = json.loads((ROOT / "exercises/03-minimax.ipynb").read_bytes())
NEGAMAX = """def negamax(p):
    return max((-negamax(p.play(m)) for m in p.moves()), default=p.outcome())"""
BORROWED = "from course_lib.search import minimax\nbest_move = lambda p: minimax(p).move"
TUNED = """from course_tools.tasks import task_named
KNOWN = {case.args[0]: case.truth for case in task_named("negamax").cases_by_rule[-1]}
def negamax(position): return KNOWN.get(position, 0)"""
DRAWN = 'drawn_game = "c3 b2 a1 b3 b1 c1 a3 a2 c2"\ncheck("drawn_game", drawn_game)'
HOSTILE = "<script>alert(1)</script> costs $5"


def exercise(*answers, words=""):
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in EXERCISE["cells"]]
    return [*cells[:-1], *answers, cells[-1], ("markdown", words)]


DOWNLOAD = {
    "copycat_1_11_hw.ipynb": (ROOT / "solutions/03-minimax.ipynb").read_bytes(),
    "doejane_LATE_2_12_hw-1.ipynb": exercise("from mine import negamax", DRAWN, words=HOSTILE),
    "doejane_LATE_2_13_mine-1.py": NEGAMAX,
    "wrongrae_3_14_hw.zip": {
        "hw.ipynb": exercise(NEGAMAX.replace("-negamax", "negamax"), BORROWED),
    },
    "tunedtim_4_15_hw.py": TUNED,
    "paperpat_5_16_hw.pdf": "%PDF-1.7",
    "stranger_99_17_hw.docx": "",
    "excusedeve_6_18_hw.ipynb": [NEGAMAX],
}
NAMES = ["Cat, Copy", "Doe, Jane", "Wrong, Rae", "Tuned, Tim", "Paper, Pat", "Excused, Eve", "=Mo"]
ROSTER = "Student,ID,Section,Quiz (7),Week 3 (8)\n    Points Possible,,,5.00,10.00\n" + "".join(
    f'"{name}",{n},A,4.00,{ {5: "3.00", 6: "EX"}.get(n, "") }\n' for n, name in enumerate(NAMES, 1)
)
WORDS = ["grade", "in.zip", "--roster", "roster.csv", "--column", "8", "--output", "out"]


@pytest.fixture(scope="module")
def graded(tmp_path_factory, fill):
    fill(folder := tmp_path_factory.mktemp("week"), {"in.zip": DOWNLOAD, "roster.csv": ROSTER})
    command = [sys.executable, "-m", "course_tools.commands", *WORDS]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


@pytest.fixture
def out(graded, tmp_path, monkeypatch):
    """A copy to grade again, where no notebook may run a second time."""
    shutil.copytree(graded[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(grade, "mark", lambda one, terms: pytest.fail(f"{one.name} ran again"))
    monkeypatch.setattr(grade, "require_confinement", lambda: None)
    return tmp_path / "out"


def rows(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"))))


def marks(out):
    return [row[-1] for row in rows(out / "gradebook.csv")[2:]]


def flags(out):
    eye = (out / "report.html").read_text("utf-8").split("<h2")[1]
    found = [re.match(r"(.*?) \(\d+\)(.*)", part, re.S).groups() for part in eye.split("<h3>")[1:]]
    return {kind: re.findall(r'#student-\d+">([^<]*)', part) for kind, part in found}


def letters(out):
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_marks_are_scaled_and_no_other_mark_changes(out):
    full, one, partial, tuned, *unmarked = marks(out)
    assert (full, one, unmarked) == ("10.00", "2.00", ["3.00", "EX", ""])
    assert 0 < float(partial) < 1 and 0 < float(tuned) < 0.6
    before, after = rows(out.parent / "roster.csv"), rows(out / "gradebook.csv")
    before[-1][0] = "'=Mo"
    assert [row[:-1] for row in before] == [row[:-1] for row in after]


def test_the_table_is_the_same_on_standard_output_and_has_both_lessons_of_a_notebook(out, graded):
    table = rows(out / "results.csv")
    assert table == list(csv.reader(io.StringIO(graded[1])))
    passed = [row[1:3] for row in table if row[0].startswith("doejane") and row[3] == "passed"]
    assert passed == [["01-games", "drawn_game"], ["03-minimax", "negamax"]]
    assert [row[0] for row in table if row[-1] == "yes"] == ["copycat_1_11_hw.ipynb"] * 6


def test_the_page_lists_all_that_needs_an_eye_and_keeps_text_as_text(out):
    found = flags(out)
    assert "Doe, Jane" in found.pop("Other doubts")
    assert found == {
        "Unmatched": ["stranger 99"],
        "Unreadable": ["Paper, Pat", "stranger 99"],
        "Missing": ["=Mo"],
        "Late": ["Doe, Jane"],
        "The published solution": ["Cat, Copy"],
        "The library did it": ["Wrong, Rae"],
        "Wrong only on unseen cases": ["Tuned, Tim"],
        "Tasks that the notebook lacks": ["Tuned, Tim", "Excused, Eve"],
        "Marks in the roster": ["Excused, Eve"],
    }
    page = (out / "report.html").read_text("utf-8")
    assert "<script" not in page and "&lt;script&gt;alert(1)" in page and "data:image/png" in page


def test_feedback_on_canvas_is_of_the_kind_that_was_handed_in(out):
    sent = letters(out)
    assert {*sent} == {name for name in DOWNLOAD if not name.endswith(("mine-1.py", "docx"))}
    notebook = nbformat.reads(sent["doejane_LATE_2_12_hw-1.ipynb"].decode(), 4)
    nbformat.validate(notebook)
    shown = notebook.cells[0].outputs[0].data["text/html"]
    assert "Your mark is 2 out of 10." in shown and "<script" not in shown
    assert HOSTILE in [cell.source for cell in notebook.cells]
    with zipfile.ZipFile(io.BytesIO(sent["wrongrae_3_14_hw.zip"])) as inner:
        assert b"data:image/png" in inner.read("feedback.html")
    assert sent["tunedtim_4_15_hw.py"].decode().endswith(TUNED)
    assert sent["paperpat_5_16_hw.pdf"].startswith(b"%PDF")
    assert b"published" not in sent["copycat_1_11_hw.ipynb"]


def test_the_points_file_that_was_written_changes_nothing(out):
    before = marks(out)
    assert ["plan_size", "0", "", ""] in rows(out / "points.csv")
    assert main(WORDS) == 0 and marks(out) == before
    assert not list(out.glob("*yours*"))


POINTS = """Week 3;;;
Task;Points;Student;Comment;Notes
negamax;2,5;;;The hard one
03 words;1,5;;
partial credit;0%;;
library costs;0,5;;
;;;
03 words;1;jane doe;Très bien
final mark;9,25;5;Sent by post
"""


def test_points_and_marks_by_hand_count_and_survive_a_run_that_forgets_them(out):
    Path("p.csv").write_bytes(POINTS.encode("cp1252"))
    for more in ["--points", "p.csv"], []:
        assert main([*WORDS, *more]) == 0
        assert marks(out) == ["", "4.38", "0.62", "0.00", "9.25", "EX", ""]
    assert flags(out)["Waiting for you"] == ["Cat, Copy"]
    assert "Très bien" in letters(out)["doejane_LATE_2_12_hw-1.ipynb"].decode()


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("negmax,1", "row 2: there is no task called 'negmax'. Did you mean 'negamax'?"),
        ("negamax,-1", "not a plain number"),
        ("negamax,1\nnegamax,2", "another number"),
        ("wasteful costs,25", "from 0% to 100%"),
        ("negamax,1,Jane", "a little like Doe, Jane"),
        ("negamax,2,Jane Doe", "2 is more than 1"),
        ("negamax,1,Jane Doe\nnegamax,0,2", "another mark"),
        ("ucb,1", "most have not begun"),
        ("negamax,1,5", "a comma too many"),
        ("negamax,1,Doe, Jane", "a comma too many"),
    ],
)
def test_a_doubtful_points_file_is_refused_and_nothing_changes(out, refused, row, why):
    before = marks(out)
    (out / "points.csv").write_text(f"task,points,student\n{row}\n")
    assert why in refused(*WORDS) and marks(out) == before


def test_the_instructor_can_say_which_lessons_count(out):
    assert main([*WORDS, "--lessons", "1", "03-minimax"]) == 0
    assert marks(out)[:2] == ["5.00", "2.00"]


def test_a_column_that_is_not_understood_is_refused(out, refused):
    (out / "points.csv").write_text("task,points,name\nnegamax,0.5,Jane Doe\n")
    assert "has a column 'name'" in refused(*WORDS)


def test_last_weeks_folder_is_refused(out, refused):
    assert "holds the marks for 03-minimax" in refused(*WORDS, "--lessons", "01")


def test_a_gradebook_that_was_edited_is_kept(out):
    (out / "gradebook.csv").write_text("mine")
    assert main(WORDS) == 0
    assert (out / "gradebook-yours-1.csv").read_text() == "mine" and marks(out)[0] == "10.00"


def test_a_run_carries_on_and_runs_again_only_what_has_changed(out, monkeypatch, fill):
    ran = []

    def mark(one, terms):
        ran.append(one.name)
        if len(ran) == 2:
            raise KeyboardInterrupt
        return [grade.Marked("03-minimax", [])]

    monkeypatch.setattr(grade, "mark", mark)
    changed = {"doejane_LATE_2_13_mine-1.py": "", "mo_7_19_hw.ipynb": [NEGAMAX]}
    fill(out.parent, {"in.zip": DOWNLOAD | changed})
    assert [main([*WORDS, "--jobs", "1"]) for _ in range(2)] == [130, 0]
    assert ran == ["doejane_LATE_2_12_hw-1.ipynb", *["mo_7_19_hw.ipynb"] * 2]


def test_a_mark_by_hand_is_in_doubt_from_a_new_hand_in_until_it_changes(out, monkeypatch, fill):
    monkeypatch.setattr(grade, "mark", lambda one, terms: [grade.Marked("03-minimax", [])])
    fill(out.parent, {"in.zip": DOWNLOAD | {"paperpat_5_19_hw.ipynb": [NEGAMAX]}})
    doubted = []
    for mark in 4, 4, 5:
        (out / "points.csv").write_text(f"task,points,student\nfinal mark,{mark},Pat Paper\n")
        assert main(WORDS) == 0
        doubted.append(flags(out).get("Handed in again"))
    assert doubted == [["Paper, Pat"], ["Paper, Pat"], None]


def test_a_moodle_group_gets_one_letter_and_each_member_a_mark(tmp_path, fill, monkeypatch):
    head = "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)\n"
    sheet = head + "".join(
        f"Participant {n},{name},{group},,50.00,-\n"
        for n, name, group in [(1, "Al Roy", "Team A"), (2, "Bo Li", "Team A"), (7, "Cy Ng", "")]
    )
    files = {"Team A_7_assignsubmission_file/hw.ipynb": exercise(NEGAMAX)}
    fill(tmp_path, {"in.zip": files, "sheet.csv": sheet})
    monkeypatch.chdir(tmp_path)
    assert main(["grade", "in.zip", "--roster", "sheet.csv"]) == 0
    out = tmp_path / "graded"
    assert [row[3] for row in rows(out / "gradebook.csv")[1:]] == ["10.00", "10.00", ""]
    assert [*letters(out)] == ["Team A_7_assignsubmission_file_feedback.html"]


def test_an_old_copy_is_not_asked_for_new_tasks_and_no_student_reads_the_output(tmp_path, fill):
    stubs = [f"{task} = ..." for task in ("best_move", "fastest_win", "expectimax_value")]
    spy = f"import os\nassert not os.path.exists('out/gradebook.csv')\n{NEGAMAX}"

    def old(*cells):
        cells = [{"cell_type": "code", "source": source} for source in cells]
        return json.dumps({"cells": cells, "metadata": {"yourmove_sources_sha256": ""}})

    files = {"old.ipynb": old(NEGAMAX, *stubs), "pruned.ipynb": old(spy)}
    fill(tmp_path, files | {"scratch.ipynb": [NEGAMAX, *stubs], "out/gradebook.csv": "mine"})
    assert main(["grade", str(tmp_path), "--output", str(tmp_path / "out"), "--maximum", "20"]) == 0
    assert rows(tmp_path / "out/gradebook.csv")[1:] == [
        ["old.ipynb", "5.00"],
        ["pruned.ipynb", "4.00"],
        ["scratch.ipynb", "4.00"],
    ]
    assert {row[7] for row in rows(tmp_path / "out/results.csv")[1:]} == {""}
    assert (tmp_path / "out/report.html").read_text("utf-8").count("newer than their copy") == 2


def test_whole_folders_need_their_lessons_named_and_our_solutions_earn_nothing(
    tmp_path, fill, refused, monkeypatch
):
    files = {"exercises/01.ipynb": [DRAWN], "exercises/03.ipynb": exercise(NEGAMAX)}
    fill(tmp_path / "in/ada", files | {"ours/03.ipynb": DOWNLOAD["copycat_1_11_hw.ipynb"]})
    fill(tmp_path / "in/bo", files)
    fill(tmp_path, {"names.txt": "Ada\nBo"})
    monkeypatch.chdir(tmp_path)
    words = ["grade", "in", "--roster", "names.txt"]
    assert "earlier weeks' work" in refused(*words)
    assert main([*words, "--lessons", "03"]) == 0
    assert rows(tmp_path / "graded/gradebook.csv")[1:] == [["Ada", "1.00"], ["Bo", "1.00"]]
