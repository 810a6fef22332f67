"""Nobody vanishes, and no zip file does harm."""

import pytest

from course_tools._course import COURSE
from course_tools.grading.grader import mark, terms_for
from course_tools.grading.notebooks import Cell, read_cells
from course_tools.grading.published import is_only_a_lesson, question_of, written_answer
from course_tools.grading.submissions import Submission, submissions_in
from course_tools.lms import downloads
from course_tools.lms.downloads import opened
from course_tools.tasks import titles_by_lesson

WORK = ["from course_lib.search import minimax\nimport helpers"]


@pytest.fixture
def found(tmp_path, fill):
    def found(files, about=lambda one: one.owner, source="in"):
        fill(tmp_path, {"in.zip": files} if source == "in.zip" else {})
        fill(tmp_path / "in", files if source == "in" else {})
        with opened(tmp_path / source) as download:
            return {one.name: about(one) for one in submissions_in(download)}

    return found


@pytest.mark.parametrize("source", ["in", "in.zip"])
@pytest.mark.parametrize("around", ["", "hw1/", "autumn/hw1/"])
def test_every_kind_of_hand_in_has_a_row_however_deep_the_class_lies(found, around, source):
    files = {"ada.ipynb": WORK, "bob_minimax.py": "", "cy.pdf": "", "di_helpers.py": ""}
    files |= {"ed/notes.txt": "", "flo.zip": {"03/work.ipynb": WORK, "03/helpers.py": ""}}
    owners = found(
        {around + n: c for n, c in (files | {"ada_helpers.py": ""}).items()}, source=source
    )
    assert list(owners.values()) == [around + name.removesuffix("/notes.txt") for name in files]
    assert f"{around}flo.zip/03/work.ipynb" in owners


def test_a_students_folder_is_one_students(found):
    files = dict.fromkeys(["ada/03.ipynb", "ada/04.ipynb", "ada/essay.pdf", "bob/x/03.ipynb"], WORK)
    others = {"ada/essay.pdf": "", "ada/data/games.txt": "", "ada/helpers.py": "", "bob/a.npz": ""}
    assert list(found(files | others).values()) == ["ada", "ada", "ada", "bob"]


def test_the_only_working_folder_so_far_is_one_students(found):
    files = {"ada/exercises/03.ipynb": WORK, "ada/yourmove-handout.json": "{}"}
    assert found(files) == {"ada/exercises/03.ipynb": "ada"}


def test_a_typed_entry_is_called_one_on_either_lms(found):
    files = {"libo_13_text.html": "Hi", "ada_1_2_hw.ipynb": WORK}
    files |= {"Al Roy_323_assignsubmission_onlinetext/onlinetext.html": "Hi"}
    typed = found(files, lambda one: "typed text" in one.trouble)
    assert typed == {name: name.endswith(".html") for name in files}


def told(one):
    return *vars(one.hand_in.sender).values(), one.hand_in.late, *one.belongings("").files


@pytest.mark.parametrize("source", ["in", "in.zip"])
def test_each_lms_name_gives_its_sender_and_their_files_as_they_were(found, source):
    files = {
        "doejane_LATE_12_45_hw_1_2-1.ipynb": WORK,
        "doejane_LATE_12_46_helpers-1.py": "",
        "anon_aB3xZ_47_hw.ipynb": WORK,
        "libo_13_text.html": "",
        "Zoë Müller_321_assignsubmission_file/hw.ipynb": WORK,
        "Zoë Müller_321_assignsubmission_file/helpers.py": "",
        "Bo Li_322_assignsubmission_file_/photo.jpg": "",
        "Al Roy_323_assignsubmission_file_hw.ipynb": WORK,
        "Al Roy_323_assignsubmission_file_helpers.py": "",
    }
    assert list(found(files, told, source).values()) == [
        ("Moodle", "Al Roy", "323", False, "helpers.py"),
        ("Canvas", "anon_aB3xZ", "", False),
        ("Moodle", "Bo Li", "322", False),
        ("Canvas", "doejane", "12", True, "helpers.py"),
        ("Canvas", "libo", "13", False),
        ("Moodle", "Zoë Müller", "321", False, "helpers.py"),
    ]


@pytest.mark.parametrize(
    "names",
    [
        ("ada_12_28_hw.ipynb", "bob_12_29_hw.ipynb"),
        ("hw_3_1_ada.ipynb", "hw_3_1_bob.ipynb"),
        ("ada/hw.ipynb", "bob/hw_3_1_final.ipynb"),
    ],
)
def test_a_date_or_a_part_in_a_name_is_no_canvas_id(found, names):
    files = dict.fromkeys(names, WORK)
    assert found(files, lambda one: one.hand_in) == dict.fromkeys(files)


def test_an_old_copy_of_a_helper_does_not_take_its_name(found):
    files = {"hw.ipynb": WORK, "helpers (1).py": "old", "helpers.py": "new"}
    sent = {f"Bo Li_3_assignsubmission_file/{name}": text for name, text in files.items()}
    helpers = found(
        sent, lambda one: one.belongings("import helpers").files["helpers.py"].read_text()
    )
    assert helpers["Bo Li_3_assignsubmission_file/hw.ipynb"] == "new"


@pytest.mark.parametrize("folder", ["", "ada/"])
def test_a_module_that_is_reached_without_an_import_still_goes_with_its_notebook(found, folder):
    code = "exec(open('mine.py').read()); game_by_name(\"ours.py\"); sys.path.append('ada/lib')"
    files = {"hw.ipynb": [code], "mine.py": "", "ours.py": ""} | {"lib/util.py": ""}
    given = found({folder + n: c for n, c in files.items()}, lambda one: one.belongings(code).files)
    assert {*given[f"{folder}hw.ipynb"]} == {"mine.py", "ours.py", "lib/util.py"}


def test_untouched_exercises_run_once_and_a_copy_with_a_helper_each_time(tmp_path, fill):
    untouched = (COURSE / "exercises/08-bandits.ipynb").read_bytes()
    fill(
        tmp_path,
        {f"{n}/08.ipynb": untouched if n < 2 else ["from mine import ucb"] for n in range(4)},
    )
    (tmp_path / "3/mine.py").write_text("def ucb(*args): return 0")
    terms = terms_for(None, "own", 20, 1000, None)
    results = [mark(Submission(tmp_path / f"{n}/08.ipynb"), terms) for n in range(4)]
    assert results[0] is results[1]
    assert [r[0].marks[0].verdict for r in results] == ["not started"] * 2 + ["error", "wrong"]


def test_a_lesson_in_place_of_its_exercises_is_graded_only_if_it_was_answered_in(tmp_path, fill):
    lessons = sorted(COURSE.glob("notebooks/*.ipynb"))
    tasks = [task for titles in titles_by_lesson().values() for task in titles]
    assert lessons and all(is_only_a_lesson(read_cells(path), tasks) for path in lessons)
    cells = [("markdown", "# 06 · Tables"), "def negamax(position): return 0"]
    fill(tmp_path, {"read.ipynb": cells, "answered.ipynb": [*cells, "def symmetries(x): ..."]})
    terms = terms_for(None, "own", 20, 1000, None)
    read, answered = (
        mark(Submission(tmp_path / f"{n}.ipynb"), terms) for n in ("read", "answered")
    )
    assert "not its exercises" in read[0].marks[0].detail
    assert [marked.lesson for marked in answered] == ["06-tables"]


def test_a_students_data_and_package_are_theirs(found):
    files = {"bo/hw.ipynb": WORK, "bo/mnk_3_3_3.json": "", "bo/mnk_4_4_3.json": ""}
    files |= {"cy/__init__.py": "", "cy/answers.py": "", "शर्मा_LATE_5_6_hw.ipynb": WORK}
    assert found(files, lambda one: (bool(one.hand_in), len(one.belongings("").files))) == {
        "bo/hw.ipynb": (False, 2),
        "cy/answers.py": (False, 1),
        "शर्मा_LATE_5_6_hw.ipynb": (True, 0),
    }


BAD_ZIPS = [
    ({"../out.ipynb": WORK}, "leaves its folder"),
    ({"a\\..\\..\\out.ipynb": WORK}, "leaves its folder"),
    ({"/out.ipynb": WORK}, "leaves its folder"),
    ({"C:out.ipynb": WORK}, "leaves its folder"),
    ({"big.bin": bytes(2_000_000)}, "more than 1 MB"),
    ({str(n): "" for n in range(11)}, "more than 10 files"),
    ({"a": "", "a/b": ""}, "two files by one name"),
    (b"PK\x03\x04 cut short", "damaged"),
]


@pytest.mark.parametrize(("content", "why"), BAD_ZIPS, ids=range(len(BAD_ZIPS)))
def test_a_bad_zip_is_refused_whole_or_costs_only_its_sender(
    content, why, found, tmp_path, monkeypatch, refused
):
    for limits in "_DOWNLOAD", "_HAND_IN":
        monkeypatch.setattr(downloads, limits, (1, 10))
    troubles = found({"ada_1_2_hw.zip": content, "bob_3_4_hw.ipynb": WORK}, lambda one: one.trouble)
    assert why in troubles["ada_1_2_hw.zip"] and troubles["bob_3_4_hw.ipynb"] == ""
    assert why in refused("grade", tmp_path / "in/ada_1_2_hw.zip", "--output", tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


ASKED = f"## In your own words\n\n{question_of('03-minimax').asked}\n\n"
STUB = "*Double-click here and write your answer.*"
OTHER = f"# 04 · Alpha-beta\n\n## In your own words\n\n{question_of('04-alpha-beta').asked}\n\nNo."


@pytest.mark.parametrize(
    "cells",
    [
        [ASKED + "Both are."],
        [ASKED + STUB, "Both are."],
        [ASKED + "Both are.\n" + STUB, Cell(True, "print(1)")],
        [ASKED + STUB, Cell(True, "# Both are.")],
        [Cell(True, "x = 1"), "Both are.", Cell(True, "")],
        [ASKED + "Both are.", "## An added task", Cell(True, "def added(position):")],
        [ASKED + "Both are.", OTHER],
        [OTHER, ASKED + "Both are."],
    ],
)
def test_a_written_answer_is_found_wherever_it_was_typed(cells):
    cells = [Cell(False, cell) if isinstance(cell, str) else cell for cell in cells]
    assert written_answer("03-minimax", cells) == "Both are."
    assert written_answer("03-minimax", [Cell(False, ASKED + STUB)]) == ""
