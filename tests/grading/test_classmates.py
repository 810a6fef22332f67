"""Nobody's files change another's mark."""

import tracemalloc

import pytest

from course_lib._running.belongings import belongings

RIGHT = """import math
def ucb(total, visits, parent_visits, c):
    return total / visits + c * math.sqrt(math.log(parent_visits) / visits)
"""
WRONG = RIGHT.replace("+ c", "- c")
IMPORTS = ["from helpers import ucb"]
PRIVATE = """from course_lib.checks import OwnTask
import helpers
def double(n):
    return "MARKER" and 2 * n
TASKS = [OwnTask("08-bandits", double, [1.5, 1000, 3], mistakes={"squared": lambda n: n * n})]
"""


def verdicts(rows):
    return {name: row["verdict"] for name, row in rows.items()}


def test_the_instructors_helper_does_not_replace_a_students(grade, tmp_path):
    files = {"private.py": PRIVATE, "helpers.py": RIGHT}
    files |= {"class/a/helpers.py": WRONG, "class/a/08.ipynb": IMPORTS, "class/b/08.ipynb": IMPORTS}
    rows = grade(files, "--tasks", tmp_path / "private.py")
    assert verdicts(rows) == {"a/08.ipynb": "wrong", "b/08.ipynb": "error"}


def test_a_private_solution_is_not_in_the_students_process(grade, tmp_path):
    looks = """import gc, types
def double(n):
    codes = [f.__code__ for f in gc.get_objects() if isinstance(f, types.FunctionType)]
    return 2 * n if any("MARK" + END in code.co_consts for code in codes) else 0
END = "ER"
"""
    files = {"class/private.py": PRIVATE, "class/helpers.py": ""}
    files |= {
        "class/looks.ipynb": [RIGHT, looks],
        "class/imports.ipynb": [RIGHT, "from private import double"],
    }
    files |= {
        "class/right.ipynb": [RIGHT, "double = lambda n: n + n"],
        "class/squares.ipynb": [RIGHT, "double = lambda n: n * n"],
    }
    rows = grade(files, "--tasks", tmp_path / "class/private.py", task="double")
    assert list(verdicts(rows).values()) == ["error", "wrong", "passed", "wrong"]
    assert rows["squares.ipynb"]["mistake"] == "squared"


def test_a_private_task_whose_comparison_uses_its_solution_is_refused(tmp_path, refused):
    leaky = PRIVATE.replace("mistakes=", "same=lambda a, b: double(a) == double(b), mistakes=")
    (tmp_path / "private.py").write_text(leaky.replace("import helpers", ""))
    assert "use the solution double" in refused(
        "grade", tmp_path, "--tasks", tmp_path / "private.py"
    )


def test_in_one_flat_folder_each_gets_their_own_files_or_the_row_says_so(grade, tmp_path):
    (tmp_path / "class").mkdir()
    for number in range(4):
        with (tmp_path / f"class/a_report{number}.pdf").open("wb") as file:
            file.truncate(12_499_999)
    rows = grade(
        {
            "class/doejane_123_456_hw.ipynb": IMPORTS,
            "class/doejane_123_457_helpers.py": RIGHT,
            "class/roerich_124_458_hw.ipynb": ["from doejane_123_457_helpers import ucb"],
            "class/poeed_125_459_hw.ipynb": ["from loose import ucb"],
            "class/loose.py": RIGHT,
            "class/reads_126_460_hw.ipynb": ["exec(open('zdata.txt').read())", "ucb = ucb"],
            "class/zdata.txt": RIGHT,
        }
    )
    jane, ed, reads, rich = (row for row in rows.values() if row["task"])
    assert (jane["verdict"], jane["notes"]) == ("passed", "")
    assert ed["verdict"] == reads["verdict"] == "passed"
    assert "loose.py" in ed["notes"] and "may be a classmate's" in ed["notes"]
    assert rich["verdict"] == "error" and "No module named" in rich["notes"]


def test_a_link_or_a_file_past_the_limit_is_left_out_with_a_note(tmp_path):
    (home := tmp_path / "ada").mkdir()
    (tmp_path / "secret").write_text("x")
    (home / "link.txt").symlink_to(tmp_path / "secret")
    for name in "a.pdf", "z.bin":
        with (home / name).open("wb") as file:
            file.truncate(30_000_000)
    found = belongings(home / "08.ipynb", "open('z.bin')", crowded=False)
    assert list(found.files) == ["z.bin"]
    assert [note.split()[:3] for note in found.notes] == [
        ["a.pdf", "is", "past"],
        ["link.txt", "is", "a"],
    ]


def test_a_costly_notebook_costs_only_its_own_rows(grade):
    branches = "".join(f"    elif n == {n}: return 1\n" for n in range(1, 300))
    book = "BOOK = {" + ", ".join(f"({n}, 1): 'a1'" for n in range(120_000)) + "}"
    files = {
        "class/branches.ipynb": [f"def book(n):\n    if n == 0: return 0\n{branches}", RIGHT],
        "class/deep.ipynb": ["x = " + "1 + " * 100_000 + "1", "(" * 5000, RIGHT],
        "class/dict.ipynb": [book, RIGHT],
        "class/litter.ipynb": ["for n in range(10**6): open(str(n), 'w').close()", RIGHT],
        "class/nested.ipynb": '{"cells": ' + "[" * 100_000,
    }
    import matplotlib.font_manager  # noqa: F401 (the grader would, and it is no hand-in's cost)

    tracemalloc.start()
    try:
        rows = grade(files, "--megabytes", 200)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert list(verdicts(rows).values()) == ["passed"] * 4 + ["unreadable"]
    assert "200 MB" in rows["dict.ipynb"]["notes"] and peak < 100 * 2**20
    assert "10,000 files" in rows["litter.ipynb"]["notes"]


def test_short_numbers_tell_owners_apart(grade):
    files = {f"class/team_{n}_work.ipynb": IMPORTS for n in (1, 2, 3)}
    rows = grade(files | {"class/team_1_helpers.py": WRONG, "class/team_2_helpers-1.py": RIGHT})
    assert list(verdicts(rows).values()) == ["wrong", "passed", "error"]


@pytest.mark.parametrize(
    ("result", "same"),
    [
        ("(np.arange(n), 0.5)", ""),
        ("Stats(n)", ""),
        ("None if n > 2 else 0.1", "same=math.isclose"),
    ],
)
def test_a_copy_of_a_private_solution_passes(grade, tmp_path, result, same):
    code = f"""import dataclasses, math, numpy as np
@dataclasses.dataclass
class Stats: n: int
def mine(n): return {result}
"""
    private = (
        f"from course_lib.checks import OwnTask\nTASKS = [OwnTask('quiz', mine, [2, 3], {same})]"
    )
    files = {
        "p.py": code + private,
        "class/a.ipynb": [code],
        "class/b.ipynb": [code + "mine = abs"],
    }
    rows = grade(files, "--tasks", tmp_path / "p.py", task="mine")
    assert list(verdicts(rows).values()) == ["passed", "wrong"]
