"""From the instructor's folder, through one file, to a student's."""

import json
import shutil
import zipfile
from hashlib import sha256
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_tools.commands import main
from course_tools.folders._handout_file import CONTENTS, read_handout

LESSON, EXERCISE = "notebooks/01-a.ipynb", "exercises/01-a.ipynb"
STUB = "def negamax(position):\n    # YOUR CODE HERE\n    raise NotImplementedError"
ANSWER = "def negamax(position):\n    # YOUR CODE HERE\n    return SECRET"
IN_WORDS = "*Double-click here and write your answer.*"


@pytest.fixture
def run(checkout, write, tmp_path, monkeypatch, capsys):
    """Run a command beside `class`, a handout of a small course. No server starts."""
    for name in "00-start", "01-a", "02-b":
        write(f"notebooks/{name}.ipynb", f"lesson {name}")
    for name in "01-a", "02-b":
        words = map(new_markdown_cell, ["Why?", IN_WORDS])
        write(f"exercises/{name}.ipynb", new_markdown_cell("Task"), STUB, "check()", *words)
        write(f"solutions/{name}.ipynb", ANSWER)
    monkeypatch.setattr("course_tools.commands.handout.COURSE", checkout)
    monkeypatch.setattr("course_tools.folders.lab.COURSE", checkout)
    monkeypatch.setattr("course_tools.folders.lab.serve", lambda argv: None)
    monkeypatch.setenv("PATH", "")  # `lab` adds to it
    monkeypatch.chdir(tmp_path)

    def run(*words):
        assert main(list(map(str, words))) == 0
        return capsys.readouterr().out

    run("handout", "class", "01")
    return run


def edit(path, number, source):
    notebook = nbformat.read(path, 4)
    notebook.cells[number].source = source
    nbformat.write(notebook, path)


def put(path, *cells):
    """A notebook of code cells, or a file of lines."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells])
    text = nbformat.writes(notebook) if path.endswith(".ipynb") else "\n".join(cells)
    Path(path).write_text(text, "utf-8")


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def everything(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def carried():
    return read_handout(Path("class.zip")).files


def test_next_weeks_file_edits_what_is_untouched_and_offers_the_rest(run):
    run("lab", "work", "class.zip")
    edit(f"work/{EXERCISE}", 1, "my answer")
    edit(f"class/{LESSON}", 0, "edited")
    edit(f"class/{EXERCISE}", 0, "Due on Friday")
    put("class/notebooks/extra.ipynb", 'open("data/odds é.csv")', "import helper")
    put("class/notebooks/data/odds é.csv", "1,2")
    put("class/notebooks/helper.py", "x = 1")
    run("handout", "class", "02")
    shutil.move("class.zip", "class (1).zip")

    said = run("lab", "class (1).zip", "work")
    assert f"Yours stay as you left them:\n  {EXERCISE}\n" in said and "--newer" in said
    assert sources(f"work/{EXERCISE}")[:2] == ["Task", "my answer"]
    assert sources(f"work/{LESSON}") == ["edited"]
    for name in "02-b.ipynb", "extra.ipynb", "helper.py", "data/odds é.csv":
        assert Path("work/notebooks", name).is_file()
    run("lab", "work", "--newer")
    assert sources("work/exercises/01-a-new.ipynb")[:2] == ["Due on Friday", STUB]


def test_a_course_update_undoes_no_edit_and_adds_no_solution(run, checkout, write):
    edit(f"class/{LESSON}", 0, "edited")
    run("handout", "class")
    run("lab", "class.zip")
    Path("class.zip").unlink()
    write(LESSON, "updated")
    write("notebooks/00-start.ipynb", "updated")
    run("lab")
    work = checkout / "my-work"
    assert sources(work / LESSON) == ["edited"]
    assert sources(work / "notebooks/00-start.ipynb") == ["updated"]
    assert not (work / "solutions").exists() and not (work / "notebooks/02-b.ipynb").exists()


def test_an_older_file_is_passed_over_and_a_newer_one_can_take_an_edit_back(run):
    for week in "1", "2":
        edit(f"class/{LESSON}", 0, week)
        run("handout", "class", "--output", f"{week}.zip")
    run("lab", "work", "2.zip")
    before = everything("work")
    assert "you have a newer one" in run("lab", "work", "1.zip")
    assert "already had" in run("lab", "work", "2.zip")
    assert everything("work") == before
    Path("class", LESSON).unlink()
    run("handout", "class")
    run("lab", "work", "class.zip")
    assert sources(f"work/{LESSON}") == ["lesson 01-a"]


@pytest.mark.parametrize("order", [1, -1])
def test_handouts_from_different_folders_add_up(run, order):
    run("handout", "week2", "02")
    edit(f"class/{LESSON}", 0, "edited")
    for folder in "class", "week2":
        edit(f"{folder}/notebooks/00-start.ipynb", 0, folder)
        run("handout", folder)
    for file in ["class.zip", "week2.zip"][::order]:
        run("lab", "work", file)
    assert [sources(path) for path in sorted(Path("work/notebooks").iterdir())] == [
        ["week2"],
        ["edited"],
        ["lesson 02-b"],
    ]


def test_a_folder_with_the_whole_course_keeps_it_and_gets_the_edits(run, write):
    run("lab", "work")
    edit(f"class/{LESSON}", 0, "edited")
    run("handout", "class")
    assert "whole course" in run("lab", "work", "class.zip")
    write("notebooks/02-b.ipynb", "updated")
    run("lab", "work")
    assert sources(f"work/{LESSON}") == ["edited"]
    assert sources("work/notebooks/02-b.ipynb") == ["updated"]


@pytest.mark.parametrize("how", ["named", "entered", "zipped again", "over the work"])
def test_an_unpacked_file_overwrites_nothing_and_is_taken_in(run, checkout, monkeypatch, how):
    work = checkout / "my-work"
    run("lab", "class.zip")
    edit(work / EXERCISE, 1, "my answer")
    for name in LESSON, EXERCISE:
        edit(f"class/{name}", 0, "edited")
    run("handout", "class")
    before = everything(work)
    shutil.unpack_archive("class.zip", work if how == "over the work" else "class 2")
    assert before.items() <= everything(work).items()
    if how == "entered":
        monkeypatch.chdir("class 2")
    elif how == "zipped again":
        shutil.make_archive("again", "zip", ".", "class 2")
    run("lab", *{"named": ["class 2"], "zipped again": ["again.zip"]}.get(how, []))
    assert sources(work / LESSON) == ["edited"] and sources(work / EXERCISE)[1] == "my answer"


@pytest.mark.parametrize("words", [["class", "2.zip"], ["class 2"]])
def test_a_download_is_found_without_its_quotes_or_its_ending(run, checkout, words):
    shutil.move("class.zip", "class 2.zip")
    assert f"{checkout / 'my-work'}\nTook in" in run("lab", *words)


def test_a_download_that_is_not_there_or_one_folder_down_starts_no_folder(run, refused):
    shutil.unpack_archive("class.zip", "downloads/class")
    assert "unpacked" in refused("lab", "downloads/class.zip")
    assert "holds a handout" in refused("lab", "downloads")
    assert [path.name for path in Path("downloads").iterdir()] == ["class"]


@pytest.mark.parametrize("ids", ["kept", "changed"])
def test_an_edited_exercise_goes_without_the_instructors_answers(run, ids):
    notebook = nbformat.read(f"class/{EXERCISE}", 4)
    task, answer, check, _, words = notebook.cells
    answer.source, words.source = ANSWER, "SECRET"
    check.outputs = [new_output("stream", text="SECRET")]
    notebook.cells.insert(0, new_markdown_cell("Due on Friday"))
    if ids == "changed":
        for cell in notebook.cells:
            cell.id += "x"
    nbformat.write(notebook, f"class/{EXERCISE}")
    assert "blank again" in run("handout", "class")
    assert b"SECRET" not in carried()[EXERCISE]
    run("lab", "work", "class.zip")
    assert sources(f"work/{EXERCISE}") == [
        "Due on Friday",
        "Task",
        STUB,
        "check()",
        "Why?",
        IN_WORDS,
    ]
    assert sources(f"class/{EXERCISE}")[2] == ANSWER


@pytest.mark.parametrize(
    ("text", "goes"),
    [
        (f"How?\n\n{IN_WORDS}", True),
        (f"Why?\nSECRET\n\n{IN_WORDS}", False),
        (f"How?\n\nSECRET\n\n{IN_WORDS}", False),
        ("How?\n\nSECRET", False),
    ],
)
def test_a_reworded_question_is_an_edit_but_an_answer_to_it_is_not(run, write, text, goes):
    asked = f"Why?\n\n{IN_WORDS}"
    write("exercises/02-b.ipynb", new_markdown_cell(asked))
    run("handout", "class", "02")
    edit("class/exercises/02-b.ipynb", 0, text)
    run("handout", "class")
    run("lab", "work", "class.zip")
    assert sources("work/exercises/02-b.ipynb") == [text if goes else asked]


def test_answering_a_question_that_was_reworded_keeps_that_wording(run, write):
    path, reworded = "class/exercises/02-b.ipynb", f"How?\n\n{IN_WORDS}"
    write("exercises/02-b.ipynb", new_markdown_cell(f"Why?\n\n{IN_WORDS}"))
    run("handout", "class", "02")
    edit(path, 0, reworded)
    run("handout", "class")
    notebook = nbformat.read(path, 4)
    notebook.cells[0].source = "How?\n\nSECRET"
    notebook.cells += map(new_markdown_cell, ["SECRET too", "## Handing in", "By Friday"])
    nbformat.write(notebook, path)
    assert "may be an answer" in run("handout", "class")
    run("lab", "work", "class.zip")
    assert sources("work/exercises/02-b.ipynb") == [reworded, "## Handing in", "By Friday"]


def test_an_exercise_with_answers_and_added_code_stays_as_last_handed_out(run):
    edit(f"class/{EXERCISE}", 0, "Due on Friday")
    run("handout", "class")
    before = carried()
    notebook = nbformat.read(f"class/{EXERCISE}", 4)
    notebook.cells[1].source = ANSWER
    notebook.cells.append(new_code_cell("def helper(): return SECRET"))
    nbformat.write(notebook, f"class/{EXERCISE}")
    assert "as in the last class.zip" in run("handout", "class")
    assert carried() == before and list(before) == [EXERCISE]


def test_a_notebook_that_was_only_run_is_no_edit_even_after_a_course_update(run, write):
    notebook = nbformat.read(f"class/{LESSON}", 4)
    notebook.cells[0].execution_count = 1
    nbformat.write(notebook, f"class/{LESSON}")
    write(LESSON, "updated")
    run("handout", "class")
    assert not carried()


def test_a_colleague_who_takes_the_file_in_can_hand_it_on(run):
    edit(f"class/{LESSON}", 0, "edited")
    run("handout", "class")
    run("lab", "theirs", "class.zip")
    run("handout", "theirs", "02")
    assert read_handout(Path("theirs.zip")).files == carried() != {}


def test_what_is_private_stays_behind_and_is_listed(run):
    named = {
        "notebooks/tasks.py": "TASKS = [OwnTask()]",
        "notebooks/export.csv": "Student,ID,SIS Login ID",
        "notebooks/data/roster.csv": "",
        "notebooks/jupyter_server_config.py": "",
    }
    others = {
        "people.csv": "",
        "notebooks/data/people.csv.bak": "",
        "notebooks/hw1/jane/bot.py": "",
        "exercises/quiz-solutions.ipynb": "",
        "exercises/quiz.ipynb": "# BEGIN SOLUTION",
        "exercises/mine.ipynb": ANSWER,
        "exercises/doejane_123_456_hw.ipynb": "",
        "notebooks/Untitled.ipynb": "",
        "notebooks/02-b.ipynb": "",
        "solutions/01-a.ipynb": "",
        "submissions/jane/01-a.ipynb": "",
    }
    hidden = {"exercises/.progress/negamax": "", "notebooks/.ipynb_checkpoints/a.ipynb": ""}
    for name, text in (named | others | hidden).items():
        put(f"class/{name}", text)
    Path("class/notebooks/cut.ipynb").write_text("{")
    edit(f"class/{LESSON}", 0, " ".join([*named, *hidden, "bot.py"]))
    left_out = run("handout", "class").partition("Left out:")[2]
    assert list(carried()) == [LESSON]
    assert all(f"  {name} (" in left_out for name in [*named, *others, "notebooks/cut.ipynb"])


def test_an_own_notebook_at_the_top_goes_with_the_files_that_it_names(run):
    put("class/week1.ipynb", "import my_game")
    put("class/my_game.py", "x")
    run("handout", "class")
    run("lab", "work", "class.zip")
    assert sorted(carried()) == ["my_game.py", "week1.ipynb"]
    assert Path("work/my_game.py").read_text() == "x" and Path("work/week1.ipynb").exists()


def test_include_sends_a_file_or_a_folder_as_it_is(run, refused):
    edit(f"class/{EXERCISE}", 1, ANSWER)
    put("class/notebooks/boards/1.txt", "x")
    put("top.txt", "x")
    assert "no other edit is left" in run("handout", "class") and not carried()
    run("handout", "class", "--include", EXERCISE, "--include", "class/notebooks/boards")
    assert carried() == {
        EXERCISE: Path("class", EXERCISE).read_bytes(),
        "notebooks/boards/1.txt": b"x",
    }
    assert "There is no typo" in refused("handout", "class", "--include", "typo")
    assert "first put it in" in refused("handout", "class", "--include", "top.txt")


def test_a_zip_of_somebodys_own_is_neither_replaced_nor_taken_in(run, refused):
    shutil.make_archive("class", "zip", "class")
    before = Path("class.zip").read_bytes()
    assert "--output" in refused("handout", "class", "02")
    assert "unpack it" in refused("lab", "work", "class.zip")
    assert Path("class.zip").read_bytes() == before and not Path("work").exists()


def test_a_new_handout_and_solutions_need_lessons(run, refused):
    assert "some lessons" in refused("handout", "new")
    assert "some lessons" in refused("handout", "class", "--solutions")


X = sha256(b"x").hexdigest()
BAD_NAMES = ["../a", "/a", "notebooks/../../a", "notebooks/a\\b", "exercises/.progress/a", "a."]
BAD_NAMES += ["yourmove-handout.json", "course_lib/game.py", "jupyter_server_config.json"]
BAD_NAMES += [".jupyter/a", "notebooks/jupyter_config.py", "notebooks/NUL.txt", "notebooks"]


@pytest.mark.parametrize(
    "change, members, cause",
    [
        ({"format": 2, "files": None}, {}, "newer version"),
        ({"made": "Friday"}, {}, "damaged"),
        ({"lessons": ["99-new"]}, {}, "update the course"),
        ({"files": {LESSON: "missing"}}, {}, "damaged"),
        ({"files": {LESSON: "0"}}, {"yourmove-files/0": "y"}, "damaged"),
        ({"files": {"notebooks/a": X, "notebooks/A/b": X}}, {}, "two files"),
        ({"files": {f"notebooks/{n}": X for n in range(1001)}}, {}, "1,000 files"),
        ({}, {"../a": ""}, "leaves its folder"),
        *(({"files": {name: X}}, {}, "may carry") for name in BAD_NAMES),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(run, refused, change, members, cause):
    run("lab", "work", "class.zip")
    with zipfile.ZipFile("class.zip") as good, zipfile.ZipFile("bad.zip", "w") as bad:
        bad.writestr(CONTENTS, json.dumps(json.loads(good.read(CONTENTS)) | change))
        for name, text in (members | {f"yourmove-files/{X}": "x"}).items():
            bad.writestr(name, text)
    before = everything(".")
    assert cause in refused("lab", "work", "bad.zip")
    assert everything(".") == before


def test_a_file_past_the_size_limit_is_neither_made_nor_taken_in(run, refused, monkeypatch):
    put("class/notebooks/big.txt", "x" * 1_000_001)
    run("handout", "class", "--include", "notebooks/big.txt")
    monkeypatch.setattr("course_tools.folders._handout_file.MEGABYTES", 1)
    assert "1 MB" in refused("lab", "work", "class.zip")
    assert "1 MB" in refused("handout", "class", "--include", "notebooks", "--output", "new.zip")
    assert not Path("work").exists() and not Path("new.zip").exists()


def test_a_damaged_download_or_kept_copy_loses_nothing(run, refused):
    edit(f"class/{LESSON}", 0, "edited")
    run("handout", "class")
    run("lab", "work", "class.zip")
    (kept,) = Path("work/.yourmove-handouts").iterdir()
    for path in Path("cut.zip"), kept:
        path.write_bytes(kept.read_bytes()[:-30])
    before = everything("work")
    assert "damaged" in refused("lab", "work", "cut.zip")
    assert "name your download again" in refused("lab", "work")
    assert everything("work") == before
    run("lab", "work", "class.zip")
    assert sources(f"work/{LESSON}") == ["edited"]
