"""Lesson 06's checks. A wrong answer is a right one with a slip typed into its source."""

import inspect
import random
from itertools import product
from math import inf
from pathlib import Path

import nbformat
import numpy as np
import pytest

from course_lib.checks import check
from course_lib.games import Tree
from course_lib.search import alphabeta_table
from course_tools.tasks._trees import random_trees
from course_tools.tasks.tables import suspect
from tests.answers import writer

written = writer(inf=inf, rng=random.Random(0))


FLAGS = """
def f(p, alpha, beta, table):
    if p.outcome() is not None: return p.outcome()
    key, first = p, alpha
    if key in table:
        flag, value = table[key]
        if flag == "exact": return value
        if flag == "lower": alpha = max(alpha, value)
        if flag == "upper": beta = min(beta, value)
        if alpha >= beta: return value
    best = -2
    for move in p.moves():
        best = max(best, -f(p.play(move), -beta, -alpha, table))
        alpha = max(alpha, best)
        if alpha >= beta: break
    table[key] = ("upper" if best <= first else "lower" if best >= beta else "exact"), best
    return best
"""
PAIRS = """
def f(p, alpha, beta, table):
    if p.outcome() is not None: return p.outcome()
    key, first = p, alpha
    low, high = table.get(key, (-inf, inf))
    if low >= beta or low == high: return low
    if high <= alpha: return high
    best = -2
    for move in p.moves():
        best = max(best, -f(p.play(move), -beta, -alpha, table))
        alpha = max(alpha, best)
        if alpha >= beta: break
    if best <= first: high = best
    elif best >= beta: low = best
    else: low = high = best
    table[key] = low, high
    return best
"""
EXACT_ONLY = """
def f(p, alpha, beta, table):
    key = p
    try: return table[key]
    except KeyError: pass
    if not p.moves(): return p.outcome()
    best = -2
    for move in p.moves():
        best = max(best, -f(p.play(move), -beta, -max(alpha, best), table))
        if best >= beta: break
    if alpha < best < beta: table[key] = best
    return best
"""
MOVES = "in p.moves()"
STYLES = {
    "plain": (),
    "fail-hard": ("best = -2", "best = alpha", "break", "best = beta; break"),
    "reversed": (MOVES, "in p.moves()[::-1]"),
    "shuffled": (MOVES, "in rng.sample(p.moves(), len(p.moves()))"),
    "ordered": (MOVES, "in p.ordered_moves()"),
    "wins first": (MOVES, "in sorted(p.moves(), key=lambda m: p.play(m).outcome() or 0)"),
    "strict": (">= beta: break", "> beta: break"),
}
FORMS = {"flags": FLAGS, "pairs": PAIRS, "exact only": EXACT_ONLY}


@pytest.mark.parametrize(("form", "style"), [*product(FORMS, STYLES)])
def test_a_right_table_passes_in_any_style(form, style):
    report = check("alphabeta_table", written(FORMS[form], *STYLES[style]))
    assert (report.status, report.mistake) == ("passed", None), report


@pytest.mark.parametrize(
    "answer",
    [
        alphabeta_table,
        written(FLAGS, "= p, alpha", "= p.canonical(), alpha"),
        written(
            PAIRS, "= p, alpha", "= (str(p), p.player), alpha", "best = -2", "print(p); best = -1"
        ),
        written(PAIRS, " or low == high", "", "table.get", "table.setdefault"),
        written(PAIRS, "    table[key] =", "    if len(p.moves()) > 2: table[key] ="),
        written(PAIRS, ">= beta: break", ">= beta or best == 1: break"),
        written(FLAGS, "    best = -2", "    first, best = alpha, -inf"),
    ],
)
def test_a_right_table_passes_with_any_key_or_short_cut(answer):
    assert (report := check("alphabeta_table", answer)).passed, report


STORE = '("upper" if best <= first else "lower" if best >= beta else "exact")'
SWAP = "first: high", "first: low", "beta: low", "beta: high"
FAULTS = [
    ("bound stored as exact", FLAGS, STORE, '"exact"'),
    ("bound stored as exact", EXACT_ONLY, "if alpha < best < beta: ", ""),
    ("flags swapped", PAIRS, *SWAP),
    ("flags from the raised alpha", FLAGS, "<= first", "<= alpha"),
    ("above `beta`", PAIRS, "beta: low = best", "beta: low = high = best"),
    ("above `beta`", FLAGS, '"lower": alpha = max(alpha, value)', '"lower": return value'),
    ("below `alpha`", FLAGS, '"upper" if best <= first else ', ""),
    ("side to move", FLAGS, "= p, alpha", "= str(p), alpha"),
    ("both have", FLAGS, "= p, alpha", "= p.grid(), alpha"),
    ("as it went in", FLAGS, '"exact"), best', '"exact"), -best'),
    ("window not turned round", PAIRS, "-beta, -alpha", "alpha, beta"),
    ("leaves the opponent", FLAGS, "-f(", "f("),
    ("another window", FLAGS, "= p, alpha", "= (p, alpha, beta), alpha"),
    ("same question", FLAGS, "key in table", "False"),
    ("two paths", PAIRS, "-alpha, table", "-alpha, {}"),
    ("ends the loop", PAIRS, "if alpha >= beta: break", ""),
]


@pytest.mark.parametrize("style", ["plain", "reversed"])
@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault[0])
def test_a_fault_in_a_table_gets_its_label_or_breaks_its_rule(fault, style):
    cause, source, *edits = fault
    report = check("alphabeta_table", written(source, *edits, *STYLES[style]))
    assert not report.passed and cause in (report.mistake or report.rule), report
    assert report.example.draw and "Probe" not in str(report)


def test_a_result_on_the_edge_is_only_a_bound():
    answer = written(PAIRS, "best <= first", "best < first", "elif best >=", "elif best >")
    assert "equals" in check("alphabeta_table", answer).rule


def test_the_librarys_table_is_noticed():
    assert check("alphabeta_table", alphabeta_table).library == "alphabeta_table"


RANGE = """
def f(searches):
    low, high = -inf, inf
    for v, a, b in searches:
        if v <= a: high = min(high, v)
        elif v >= b: low = max(low, v)
        else: low = high = v
    return [low, high]
"""


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("-inf, inf", "0, inf", "no searches"),
        ("low = high = v", "low = v", "exact"),
        ("max(low, v)", "max(low, b)", "above `beta`"),
        ("min(high, v)", "min(high, a)", "below `alpha`"),
        ("v <= a", "v < a", "equals"),
        ("max(low, v)", "v", "tightest"),
        ("low = max(low, v)", "low, high = max(low, v), inf", "different kinds"),
    ],
)
def test_a_slip_in_known_range_breaks_its_rule(old, new, rule):
    assert check("known_range", written(RANGE))
    assert rule in check("known_range", written(RANGE, old, new)).rule


def test_symmetries_made_by_turning_pass_only_if_they_keep_the_shape():
    def eight(rows):
        for _ in range(4):
            rows = ["".join(column) for column in zip(*rows[::-1], strict=True)]
            yield from (rows, rows[::-1])

    def fitting(rows):
        return [board for board in eight(rows) if len(board) == len(rows)]

    assert check("symmetries", lambda rows: np.array(fitting(rows)))
    assert "shape" in check("symmetries", eight).rule
    assert "itself" in check("symmetries", lambda r: [b for b in fitting(r) if b != r]).rule
    assert "mirror" in check("symmetries", lambda rows: fitting(rows)[::2]).rule


def test_table_fault_says_how_far_a_tree_got():
    twice = [[0, 1]]
    assert check("table_fault", Tree([[0, [twice]], twice])).passed
    assert "only once" in str(check("table_fault", [[0, [twice]]]))
    assert "no false entry" in str(check("table_fault", [[0, [0, 1]], [[0, 1]]]))
    assert "MAX to move in one place and MIN" in str(check("table_fault", [[0, twice], twice]))
    assert "at most 30" in str(check("table_fault", Tree.uniform(2, 6)))


def test_the_suspect_in_the_exercise_is_the_one_that_the_check_runs():
    path = Path(__file__).parents[2] / "exercises" / "06-tables.ipynb"
    source = next(c.source for c in nbformat.read(path, 4).cells if "def suspect" in c.source)
    printed = written(source.partition("print(")[0], "suspect", "f")
    assert (
        inspect.signature(printed).parameters.keys() == inspect.signature(suspect).parameters.keys()
    )
    for tree in random_trees(100, 5):
        theirs, ours = {}, {}
        assert (printed(tree, -inf, inf, theirs), theirs) == (suspect(tree, -inf, inf, ours), ours)


def test_a_false_entry_is_shown_by_calls_that_start_from_an_empty_table():
    answer = written(PAIRS, "best <= first", "best < first", "elif best >=", "elif best >")
    report = check("alphabeta_table", answer)
    *earlier, last = report.summary.split("`")[1].split("; ")
    names = {"alphabeta_table": answer, "Tree": Tree, "inf": inf}
    exec("\n".join(earlier), names)
    assert f"yours says `{eval(last, names)}`" in report.summary and not report.own_run
