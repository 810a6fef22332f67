"""Tasks are found by their lesson's name, and by reading its module."""

import ast
from pathlib import Path

import pytest

from course_tools import tasks
from course_tools.tasks import tasks_of, titles_by_lesson

FILES = sorted(Path(tasks.__file__).parent.glob("*.py"))
LESSON_MODULES = {file.stem for file in FILES if not file.stem.startswith("_")} - {"unseen"}


@pytest.mark.parametrize("lesson", titles_by_lesson())
def test_a_modules_text_gives_the_same_tasks_as_running_it(lesson):
    listed = [(task.name, task.title) for task in tasks_of(lesson)]
    assert listed == [*titles_by_lesson()[lesson].items()], 'Write each as Task("name", "title", …)'


def test_every_module_is_named_after_a_lesson():
    assert {lesson[3:].replace("-", "_") for lesson in titles_by_lesson()} == LESSON_MODULES


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_no_module_imports_a_lessons(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("course_tools.tasks"):
            assert f"{node.module}.{node.names[0].name}".split(".")[2] not in LESSON_MODULES
