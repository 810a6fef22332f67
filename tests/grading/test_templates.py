"""The private tasks that instructors start from."""

import pickle
import runpy

import pytest

from course_lib.checks.verdict import judge_answer
from course_tools.commands import main
from course_tools.grading._private_tasks import private_tasks

# For each template: a change that an instructor would make, and a student's slip with its rule.
TEMPLATES = {
    "patience": ("SHRINK = 0.9", "SHRINK = 0.7", "max(", "min(", "the best counts"),
    "backwards": ("moves[::-1]", "[*moves[1:], *moves[:1]]", "alpha >= ", "alpha > ", "A tie"),
    "playouts": ("ALERT = 0.75", "ALERT = 0.4", "(1 - ALERT) * at_random", "0", "by luck"),
}


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_changed_template_fails_the_public_solution_and_names_a_slips_rule(
    name, tmp_path, capsys
):
    before, after, right, slip, rule = TEMPLATES[name]
    assert main(["templates", str(tmp_path)]) == 0
    public = (file := tmp_path / f"{name}.py").read_text()
    file.write_text(own := public.replace(before, after))
    assert main(["templates", str(tmp_path)]) == 0 and file.read_text() == own
    ((task, packed),) = next(iter(private_tasks(file).values())).items()
    runpy.run_path(str(file), run_name="__main__")
    assert f"Write `{task}(position)`" in capsys.readouterr().out

    def report(source):
        exec(source, names := {"__name__": "student"})
        return judge_answer(pickle.loads(packed), names[task])

    assert report(own).passed and not report(own).library
    assert report(public).status == "wrong"
    assert rule in report(own.replace(right, slip)).rule
