"""`yourmove nbgrader`, and what real nbgrader makes of its notebooks."""

import csv
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig

import nbformat
import pytest
from nbgrader.api import Gradebook
from nbgrader.preprocessors import CheckCellMetadata, ClearSolutions

from course_tools._course import COURSE, EDITION, optional_tasks
from course_tools.authoring.nbgrader import write_sources
from course_tools.commands import main
from course_tools.tasks import titles_by_lesson

LESSON = "03-minimax"
NOISY = """import logging, sys, warnings
logging.basicConfig()
def best_move(position):
    print("thinking"), print("hard", file=sys.stderr), warnings.warn("hm"), logging.error("oh")
    return max(position.moves(), key=lambda move: -negamax(position.play(move)))"""
# The answers that differ from the solution's, for "right", and from the blanks, for the others.
ANSWERS = {
    "right": {
        "best_move": NOISY,
        "false_hope": "average_after  # a payoff defines it\n"
        "false_hope = Tree([0, [1, [[1, [[1, [[1, -1]]]]]]]])",
    },
    "wrong": {
        "negamax": "def negamax(position):\n    return 0",
        "best_move": "from course_lib.search import minimax\n"
        "def best_move(position):\n    return minimax(position).move",
        "false_hope": "false_hope = Tree([0, [1, [[1, [[1, [[1, -1]]]]]]]])",
    },
    "blank": {},
}


def read(folder, lesson=LESSON):
    return nbformat.read(folder / f"{lesson}.ipynb", 4)


def nbgrader(folder, *words):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]  # it calls `alembic`
    env = os.environ | {"PATH": path, "JUPYTER_CONFIG_DIR": str(folder)}
    command = [sys.executable, "-m", "nbgrader", *words]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def cells_without_stubs(notebook):
    stub = r".*(YOUR (CODE|ANSWER) HERE|NotImplementedError|= \.\.\.  #|Double-click).*\n?"
    return [re.sub(stub, "", cell.source).strip() for cell in notebook.cells]


def test_every_release_is_the_exercises_with_a_point_for_each_required_task(tmp_path):
    assert main(["nbgrader", str(tmp_path)]) == 0
    lessons = sorted(path.name for path in (tmp_path / "source").iterdir())
    assert lessons == sorted(path.stem for path in COURSE.glob("exercises/*.ipynb"))
    for lesson in lessons:
        release = read(tmp_path / "source" / lesson, lesson)
        for step in CheckCellMetadata, ClearSolutions:
            step().preprocess(release, {})
        roles = [cell.metadata.get("nbgrader", {}) for cell in release.cells]
        graded = [role for role in roles if role.get("grade")]
        assert {role.grade_id: role.points for role in graded if not role.solution} == {
            task: int(task not in optional_tasks(lesson)) for task in titles_by_lesson()[lesson]
        }
        assert [role.points for role in graded if role.solution] == [1]
        assert not any(cell.get("outputs") for cell in release.cells)

        exercises = read(COURSE / "exercises", lesson)
        assert release.metadata[EDITION] == exercises.metadata[EDITION]
        del release.cells[1]  # the set-up
        for cell in exercises.cells:
            cell.source = re.sub(r"\[(.he lesson)\]\(.*?\)", r"\1", cell.source)
            cell.source = re.sub(r"\Acheck\(.*", r"marks_for(\g<0>)", cell.source)
        assert cells_without_stubs(release) == cells_without_stubs(exercises)
        assert "](../" not in "".join(cell.source for cell in release.cells)


def test_a_class_goes_from_release_to_feedback(tmp_path, capsys):
    """One test, since each of pytest's workers would run a shared fixture again."""
    assert main(["nbgrader", str(tmp_path), "3"]) == 0
    nbgrader(tmp_path, "generate_assignment", LESSON)
    for student, answers in ANSWERS.items():
        notebook = read(tmp_path / "release" / LESSON)
        solved = read(tmp_path / "source" / LESSON)
        for cell, solution in zip(notebook.cells, solved.cells, strict=True):
            task = re.match(r"(?:def )?(\w*)", cell.source)[1]
            cell.source = answers.get(task, (solution if student == "right" else cell).source)
        (folder := tmp_path / "submitted" / student / LESSON).mkdir(parents=True)
        nbformat.write(notebook, folder / f"{LESSON}.ipynb")

    nbgrader(tmp_path, "autograde", LESSON)
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        marks = {student: book.find_submission(LESSON, student) for student in ANSWERS}
        assert {student: (m.score, m.needs_manual_grade) for student, m in marks.items()} == {
            "right": (5, True),
            "wrong": (1, False),
            "blank": (0, False),
        }
    for cell in read(tmp_path / "autograded/right" / LESSON).cells:
        assert cell.source.startswith("marks_for") or not any(
            "ready(" in cell.source or out.output_type == "error" for out in cell.get("outputs", [])
        )

    nbgrader(tmp_path, "generate_feedback", LESSON)
    pages = {
        s: (tmp_path / f"feedback/{s}/{LESSON}/{LESSON}.html").read_text("utf-8") for s in ANSWERS
    }
    assert pages["right"].count(": passed.</b>") == pages["blank"].count(": not started.</b>") == 6
    assert "The first rule that it breaks" in pages["wrong"]
    assert "the library did it for you" in pages["wrong"]

    said = nbgrader(tmp_path, "validate", f"submitted/wrong/{LESSON}/{LESSON}.ipynb")
    assert "negamax: wrong" in said and "fastest_win: not started" in said
    assert "plan_size" not in said  # it is optional

    if sys.platform != "win32":  # `grade` needs confinement
        capsys.readouterr()
        main(["grade", str(tmp_path / "submitted/wrong")])
        rows = csv.DictReader(io.StringIO(capsys.readouterr().out))
        assert [(row["verdict"], bool(row["library"])) for row in rows][:3] == [
            ("wrong", False),
            ("passed", True),
            ("not started", False),
        ]


@pytest.mark.parametrize("name", [f"{LESSON}.ipynb", "renamed.ipynb"])
def test_an_assignment_that_exists_is_left_as_it_is(tmp_path, capsys, name):
    (mine := tmp_path / "source" / LESSON / name).parent.mkdir(parents=True)
    mine.write_text("edited")
    assert main(["nbgrader", str(tmp_path), "03", "04"]) == 0
    assert list(mine.parent.iterdir()) == [mine] and mine.read_text() == "edited"
    assert "Left as it is" in capsys.readouterr().out
    assert (tmp_path / "source/04-alpha-beta/04-alpha-beta.ipynb").is_file()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["03"], "Name the folder first"),
        (["class", "03", "99"], "does not name one lesson"),
        (["class", "03", "00"], "no exercises for 00"),
    ],
)
def test_bad_arguments_write_nothing(tmp_path, monkeypatch, refused, words, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in refused("nbgrader", *words)
    assert not list(tmp_path.iterdir())


def test_a_task_that_would_go_unmarked_is_refused(checkout, write):
    shutil.copy(COURSE / f"notebooks/{LESSON}.ipynb", checkout / "notebooks")
    write(f"solutions/{LESSON}.ipynb", 'check("negamax", negamax)')
    with pytest.raises(ValueError, match="needs each task's `check` once"):
        write_sources(checkout, checkout / "class", [])
