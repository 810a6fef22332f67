"""Lesson 14's checks, on answers as learners write them."""

from math import inf

import pytest

from course_lib.checks import arguments_of, check
from tests.answers import assert_verdict, writer

written = writer(inf=inf)


PAYING = """
def f(costs, budget):
    depth = 0
    for cost in costs:
        if cost > budget: break
        budget -= cost
        depth += 1
    return depth
"""


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ((), None),
        (("depth = 0", "depth = 1"), "the depth is 0"),
        (("budget -= cost", "pass"), "paid for"),
        (("cost > budget", "cost >= budget"), "exact fit refused"),
        (("break", "continue"), "in order"),
    ],
)
def test_depth_reached(edits, words):
    assert_verdict("depth_reached", written(PAYING, *edits), words)


TABLE = """
def f(p, depth, guess, table):
    if p.outcome() is not None: return p.outcome()
    if depth == 0: return guess(p)
    key = p, depth
    if key in table: return table[key]
    best = max(-f(p.play(m), depth - 1, guess, table) for m in p.moves())
    table[key] = best
    return best
"""
DEEPER = "for d in range(9, depth - 1, -1):\n        if (p, d) in table: return table[p, d]"


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ((), None),
        (("= p, depth", "= str(p), p.player, depth, guess"), None),
        (("= p, depth", "= p"), "its own position"),
        (("= p, depth", "= str(p), depth"), "its own position"),
        (("if key in table: return table[key]", DEEPER), "its own position"),
        (("= p, depth", "= depth"), "changes no value"),
        (("] = best", "] = -best"), "changes no value"),
        (("-f(", "f("), "changes sign"),
        (("    table[key] =", "    best = max(best, -2)\n    table[key] ="), "far beyond"),
        (("guess, table) for", "guess, {}) for"), "twice"),
        (("table[key] = best", "pass"), "twice"),
    ],
)
def test_remembered_value(edits, words):
    assert_verdict("remembered_value", written(TABLE, *edits), words)


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ("max(left - 10, 0) / 20", None),
        ("max(left - (100 - made) / 10, 0) / max(40 - made, 1)", None),
        ("max(left - 11, 0) / (40 - made)", "a number for every move"),
        ("(left - 5) / 8", "less than 0"),
        ("left / 40", "0.1 s of lag"),
        ("max(left - 10, 0) / 100", "half of the spare"),
        ("max(left - 10, 0) / 8", "1/200"),
    ],
)
def test_time_plan(plan, words):
    assert_verdict("time_plan", written(f"def f(left, made): return {plan}"), words)


DEEPEN = """
def f(position, max_depth, guess, stop):
    def search(p, depth):
        if p.outcome() is not None: return p.outcome()
        if depth == 0: return guess(p)
        best = -inf
        for move in p.moves():
            best = max(best, -search(p.play(move), depth - 1))
            if stop(): break
        return best
    done = 0, guess(position)
    for depth in range(1, max_depth + 1):
        value = search(position, depth)
        if stop(): return done
        done = depth, value
    return done
"""


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ((), None),
        (("max_depth + 1", "max_depth"), "reaches `max_depth`"),
        (("-search(", "search("), "At depth 1"),
        ((" is not None", ""), "even a draw"),
        (("max(best, ", "("), "the best move"),
        (("if stop(): break", "if stop(): raise TimeoutError"), "still returns a pair"),
        (("if stop(): break", "pass"), "stops too late"),
        (("(): return done", "(): return depth, value"), "unfinished search used"),
        (("(): return done", "(): return depth, done[1]"), "unfinished depth reported"),
        (("range(1, max_depth + 1)", "[max_depth]"), "deepest that there was time for"),
        (("0, guess(position)", "0, None"), "If no search finishes"),
    ],
)
def test_deepest_value(edits, words):
    assert_verdict("deepest_value", written(DEEPEN, *edits), words)


def test_the_call_in_a_report_gets_the_clock_as_it_was():
    answer = written(DEEPEN, "(): return done", "(): return depth, value")
    report = check("deepest_value", answer)
    for _ in range(2):
        assert f"`{answer(*arguments_of('deepest_value'))}`" in str(report)


READY = """
def f(p, guess, stop):
    worth = {}
    for move in reversed(p.moves()):
        after = p.play(move)
        if after.outcome() is not None: worth[move] = -after.outcome()
        elif stop(): worth[move] = -0.999
        else: worth[move] = -guess(after)
    return max(worth, key=worth.get)
"""


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ((), None),
        (
            ("        if after", "        if after.outcome() == -1: return move\n        if after"),
            None,
        ),
        (("-guess", "guess"), "best guess"),
        (("-after.outcome()", "after.outcome()"), "worth its outcome"),
        (("worth[move] = -0.999", "continue"), "legal move"),
        (("elif stop()", "elif False"), "no guess once"),
        (("    worth = {}", "    worth = {}; stop() or guess(p)"), "each guess goes"),
        (("-0.999", "0"), "still count"),
        (("worth[move] = -0.999", "worth[move] = -0.999; break"), "even when the time is up"),
        (("-0.999", "-inf"), "knows nothing about"),
    ],
)
def test_ready_move(edits, words):
    assert_verdict("ready_move", written(READY, *edits), words)


def test_a_move_with_no_guess_is_called_that():
    assert "with no guess about it" in str(check("ready_move", written(READY, "-0.999", "0")))


@pytest.mark.parametrize("key", ["= p", "= str(p), depth"])
def test_no_call_is_offered_with_a_table_that_the_faulty_code_filled(key):
    report = check("remembered_value", written(TABLE, "= p, depth", key))
    assert not report.own_run or arguments_of("remembered_value")[3] == {}


def test_a_plan_is_caught_at_the_first_move_that_spends_the_lag():
    assert "for move 1," in check("time_plan", lambda left, made: 0.7 * left).summary
