"""A check survives any answer."""

import re
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from course_lib.checks import Report, check, learner, ready
from course_lib.checks.tasks import Task
from course_lib.checks.verdict import judge_answer
from course_tools.tasks import tasks_of, titles_by_lesson

_TASKS = {task.name: task for lesson in titles_by_lesson() for task in tasks_of(lesson)}


def right(position):
    return [move for move in position.moves() if position.play(move).outcome() == -1]


def raises(*args):
    raise NotImplementedError


def passes(*args):
    pass


def dots(*args):
    """To do."""
    ...


@pytest.mark.parametrize("task", _TASKS)
def test_a_stub_is_not_started(task):
    stubs = [..., None] if _TASKS[task].parameters is None else [raises, passes, dots]
    assert {check(task, stub).status for stub in stubs} == {"not started"}


@pytest.mark.parametrize("task", _TASKS)
def test_rubbish_gets_a_report_that_can_be_shown(task):
    answers = [object(), "<b>", 3.5, [[]], lambda *args: object(), lambda *args: 1 / 0]
    for answer in [*answers, lambda *args: "<b>", lambda *args: [[None]], lambda *args: {1: 2}]:
        report = check(task, answer)
        assert report.status in ("wrong", "error")
        assert "could not read" not in str(report) and not re.search(r"\b_[A-Z]", str(report))
    assert "<b>'" not in check(task, lambda *args: "<b>")._repr_html_()


KNOWN = [
    pytest.param(task, mistake, version, id=f"{task.name}: {mistake.label} {number}")
    for task in _TASKS.values()
    for mistake in getattr(task, "mistakes", ())
    for number, version in enumerate(mistake.versions)
]


@pytest.mark.parametrize(("task", "mistake", "version"), KNOWN)
def test_the_cases_tell_each_known_mistake_from_the_truth_and_from_the_others(
    task, mistake, version
):
    # A faulty version stands for the whole call, and says nothing of other arguments.
    rules = [replace(rule, test=None) for rule in task.rules if rule.cases or not rule.test]
    bare = replace(task, rules=rules, call=None, takes=None, changes="", library=None)
    report = judge_answer(bare, version)
    assert (report.passed, report.mistake) == (False, mistake.label)


@pytest.mark.parametrize("task", _TASKS)
def test_every_task_lists_rules_that_can_each_be_broken(task):
    task = _TASKS[task]
    assert isinstance(task, Task) and len(task.rules) >= 2
    for rule, cases in zip(task.rules, task.cases_by_rule, strict=False):
        assert rule.says.endswith(".") and (cases or rule.test), rule.says
    by_rules = {case for cases in task.cases_by_rule[:-1] for case in cases}
    assert by_rules == set(task.cases_by_rule[-1])  # so that every miss has its rule


def loaded_by(code):
    code += "; import sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_importing_the_checks_loads_no_answer_key_and_no_matplotlib():
    assert not {"course_tools", "matplotlib"} & loaded_by("import course_lib.checks")


@pytest.mark.parametrize(
    ("call", "lessons"),
    [
        ("check('alphabeta_table', ...)", {"tables"}),
        ("check('race_winner', ...)", {"choosing_what_to_search"}),
        ("task_titles('03-minimax')", set()),
    ],
)
def test_only_the_lesson_that_is_needed_is_loaded(call, lessons):
    loaded = loaded_by(f"from course_lib.checks import *; {call}")
    modules = {name.split(".")[2] for name in loaded if name.startswith("course_tools.tasks.")}
    assert {name for name in modules if not name.startswith("_")} - {"unseen"} == lessons


def test_an_exception_is_shown_with_the_learners_line_and_the_board():
    def winning_moves(position):
        return position.play("z9")

    report = check("winning_moves", winning_moves)
    assert report.status == "error"
    assert re.search(r'In winning_moves, line \d+: `return position.play\("z9"\)`', str(report))
    assert "IllegalMove: 'z9' is not a cell" in str(report)
    assert "course_lib" not in " ".join([report.summary, *report.details])
    assert "data:image/png" in report._repr_html_()


def test_a_missing_return_is_named():
    def winning_moves(position):
        right(position)

    assert check("winning_moves", winning_moves).mistake == "missing return"


def spins(position):
    while True:
        pass


def spins_and_catches(position):
    while True:
        try:  # noqa: SIM105
            position.moves()
        except Exception:
            pass


@pytest.mark.parametrize("answer", [spins, spins_and_catches])
def test_an_endless_loop_is_stopped(answer, monkeypatch):
    monkeypatch.setattr(learner, "SECONDS", 0.3)
    report = check("winning_moves", answer)
    assert report.status == "error"
    assert "was stopped" in report.summary and f"In {answer.__name__}, line" in str(report)
    assert "Restart" not in str(report)


def test_a_function_that_cannot_be_stopped_asks_for_a_restart(monkeypatch):
    monkeypatch.setattr(learner, "SECONDS", 0.1)
    assert "Restart Kernel" in str(check("winning_moves", lambda position: time.sleep(15)))


def test_endless_recursion_exit_and_input_are_reported():
    def deeper(position):
        return deeper(position)

    def leaves(position):
        raise SystemExit

    assert "called itself over and over" in check("winning_moves", deeper).summary
    assert "SystemExit" in check("winning_moves", leaves).summary
    assert "input()" in check("winning_moves", lambda position: input()).summary


def test_prints_generators_and_sets_are_fine(capsys):
    def noisy(position):
        print(position)
        yield from right(position)

    assert check("winning_moves", noisy).passed
    assert check("winning_moves", lambda position: set(right(position))).passed
    assert capsys.readouterr().out == ""


def test_a_result_in_place_of_the_function_and_other_arguments_are_explained():
    assert "without calling it" in check("winning_moves", ["a1"]).summary
    assert "`live_lines(position, mark)`" in check("live_lines", right).summary


def test_a_misspelt_task_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'winning_moves'"):
        check("winning_move", right)


def test_a_payoff_waits_for_the_latest_check(capsys):
    check("winning_moves", right)
    assert ready("winning_moves")
    check("winning_moves", lambda position: [])
    assert not ready("winning_moves")
    assert "winning_moves" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("body", "empty"),
    [(body, True) for body in ("pass", "...", "'Doc.'", "'Doc.'; pass", "\n pass\n ...\n return")]
    + [(body, False) for body in ("return 0", "return ()", "return True", "return p", "yield")],
)
def test_only_a_body_that_does_nothing_is_a_stub(body, empty):
    variables = {}
    exec(f"def f(p): {body}", variables)
    assert (check("winning_moves", variables["f"]).status == "not started") == empty


def test_no_run_of_text_in_a_report_can_be_read_as_mathematics():
    text = r"$5 or $6, \(x\) and \begin{a}b\end{a}"
    runs = re.split("<.*?>", Report("wrong", text, (text,), advice=(text,))._repr_html_())
    assert "".join(runs).count(text) == 3
    assert all(len(run) == 1 for run in runs if "$" in run or "\\" in run)
