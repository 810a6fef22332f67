"""The grader shows the broken rule, for the course's tasks and an instructor's."""

import json
from pathlib import Path

from course_tools.commands import main
from course_tools.tasks import tasks_of

ROOT = Path(__file__).parents[2]


def test_a_private_task_has_rules_and_a_list_of_what_it_allows(grade, tmp_path):
    private = """from course_lib.checks import OwnTask, Rule
def size(n): return abs(n)
RULES = [Rule("Above 0, it is n.", lambda n: n > 0), Rule("Below 0, it is -n.", cases=[-4])]
TASKS = [OwnTask("quiz", size, [1, 2], rules=RULES, library=[])]
"""
    borrows = "from course_lib.game import evaluate\nsize = lambda n: abs(n) + evaluate(n)"
    files = {"class/a.ipynb": ["size = lambda n: n"], "class/b.ipynb": [borrows]}
    a, b = grade(files | {"p.py": private}, "--tasks", tmp_path / "p.py", task="size").values()
    assert (a["verdict"], a["rule"], list(a)[8]) == ("wrong", "Below 0, it is -n.", "rule")
    assert (b["verdict"], b["rule"], b["library"]) == ("passed", "", "evaluate")


def test_a_task_added_later_is_listed_apart_and_a_deleted_one_is_not_started(tmp_path, capsys):
    notebook = json.loads((ROOT / "solutions/03-minimax.ipynb").read_bytes())
    added = [task.name for task in tasks_of("03-minimax") if task.edition > 1]
    assert added
    cells = [c for c in notebook["cells"] if not any(n in "".join(c["source"]) for n in added)]
    for metadata, status in (notebook["metadata"], 1), ({}, 0):
        (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells, "metadata": metadata}))
        assert main(["check", str(tmp_path / "a.ipynb")]) == status
        shown = capsys.readouterr().out
        assert (f"{added[0]}: not started" in shown) == bool(status)
        assert (f"since this notebook was made: {added[0]}" in shown) != bool(status)
