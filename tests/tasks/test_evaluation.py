"""Lesson 05's checks, on answers as learners write them."""

from math import atan, exp, inf, pi, tanh

import numpy as np
import pytest

from course_lib.checks import check
from course_lib.games import MNK
from course_lib.search import lookahead, move_values
from course_tools.tasks._puzzles import PUZZLES
from tests.answers import assert_verdict, writer

written = writer(inf=inf, MNK=MNK, lookahead=lookahead)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda s: s / (abs(s) + 30), None),
        (lambda s: np.arctan(s) * 2 / np.pi, None),
        (lambda s: s / np.sqrt(1.0 + s * s), None),
        (lambda s: 1 / (1 + exp(-s)), "0 gives 0"),
        (lambda s: s // (abs(s) + 1), "From 0 to 10"),
        (lambda s: s / 1e7, "does not pass 1"),
        (lambda s: atan(s), "does not pass 1"),
        (tanh, "reach 1"),
        (lambda s: max(-0.99, min(0.99, s / 100)), "Big scores"),
        (lambda s: s / (s + 30), "mirror"),
        (lambda s: abs(atan(s)) * 2 / pi, "mirror"),
    ],
)
def test_squash(answer, words):
    assert_verdict("squash", answer, words)


ENDED = "    if p.outcome() is not None: return p.outcome()\n"
LIMIT = "    if depth == 0: return evaluate(p)\n"
LOOP = f"""
def f(p, depth, evaluate):
{ENDED}{LIMIT}    best = -2
    for move in p.moves():
        best = max(best, -f(p.play(move), depth - 1, evaluate))
    return best
"""
PRUNED = f"""
def f(p, depth, evaluate, alpha=-inf, beta=inf):
{ENDED}{LIMIT}    for move in sorted(p.ordered_moves(), key=lambda m: evaluate(p.play(m))):
        alpha = max(alpha, -f(p.play(move), depth - 1, evaluate, -beta, -alpha))
        if alpha >= beta: break
    return alpha
"""


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ((LOOP,), None),
        ((PRUNED,), None),
        ((LOOP, "depth == 0", "depth < 0"), "depth off by one"),
        ((LOOP, "depth == 0", "depth <= 1"), "depth off by one"),
        ((LOOP, "depth - 1", "depth"), "goes no further"),
        ((LOOP, "depth - 1", "0"), "exactly `depth` plies"),
        ((LOOP, ENDED + LIMIT, LIMIT + ENDED), "evaluation before outcome"),
        ((LOOP, "evaluate(p)", "evaluate(p) * (1 - 2 * p.player)"), "worth its guess"),
        ((LOOP, "evaluate(p)", "p.evaluate()"), "evaluation that it is given"),
        ((LOOP, "return p.outcome()", "return p.outcome() * 1000"), "plain outcome"),
        ((LOOP, " is not None", ""), "drawn game"),
        ((LOOP, "-f(", "f("), "changes sign"),
        ((LOOP, "-2", "0"), "every move is bad"),
        ((LOOP, "max(best, ", "("), "Of several moves"),
        ((LOOP, "    return best", "        return best"), "return inside the loop"),
        ((LOOP, "return best", "return move"), "move returned for a value"),
        ((PRUNED, "-beta, -alpha", "alpha, beta"), "Further down"),
    ],
)
def test_limited_value(edits, words):
    assert_verdict("limited_value", written(*edits), words)


LINE = (
    LOOP.replace("f(", "value(")
    + """
def f(p, depth, evaluate):
    if depth == 0 or not p.moves(): return []
    move = min(p.moves()[::-1], key=lambda m: value(p.play(m), depth - 1, evaluate))
    return [move] + f(p.play(move), depth - 1, evaluate)
"""
)


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ((), None),
        (("[move] + f(p.play(move), depth - 1, evaluate)", "[move]"), "has `depth` moves"),
        (("not p.moves()", "not p.moves() or value(p, depth, evaluate) == -1"), "only bad moves"),
        (("not p.moves()", "not p.moves() or value(p, depth, evaluate) < 0"), "only bad moves"),
        (("+ f(p.play(move),", "+ f(p,"), "one after another"),
        (("= min(", "= max("), "At depth 1"),
        (("(m), depth - 1", "(m), depth"), "At depth 1"),
        (("(m), depth - 1", "(m), 0"), "full depth"),
        (("return evaluate(p)", "return p.evaluate() / 999"), "`evaluate`"),
        (
            (
                "[move] + f(p.play(move), depth - 1, evaluate)",
                "f(p.play(move), depth - 1, evaluate) + [move]",
            ),
            "line backwards",
        ),
    ],
)
def test_expected_line(edits, words):
    assert_verdict("expected_line", written(LINE, *edits), words)


def test_a_search_borrowed_from_the_library_is_noted():
    answer = written("def f(p, d, e): return p.outcome() or lookahead(p, d, e).value")
    assert check("limited_value", answer).library == "lookahead"


@pytest.mark.parametrize(("diagram", "solution"), PUZZLES.items())
def test_a_puzzle_lists_exactly_the_moves_that_the_solver_finds_best(diagram, solution):
    values = move_values(MNK.from_diagram(diagram, 4))
    assert {move for move in values if values[move] == max(values.values())} == {*solution.split()}


GLANCE = """
def f(p):
    def gaps(mark, n):
        rests = [[c for c in line if p[c] != mark] for line in p.lines()]
        return [r for r in rests if len(r) == n and all(p[c] == "." for c in r)]
    me, you = "XO"[p.player], "OX"[p.player]
    against, pairs = {r[0] for r in gaps(you, 1)}, {frozenset(r) for r in gaps(me, 2)}
    if gaps(me, 1): return 1_000_000
    if len(against) > 1: return -9000
    if not against and any(sum(m in r for r in pairs) > 1 for m in p.moves()): return 5000
    return p.evaluate()
"""
REBUILT = "MNK.from_diagram('/'.join(p.grid()), 4)"


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ((), None),
        (("p.evaluate()", "lookahead(p, 3).value"), "evaluation searches"),
        (("p.evaluate()", f"lookahead({REBUILT}, 3).value"), "evaluation searches"),
        (("p.evaluate()", "p.after(p.moves()[0]).evaluate()"), "evaluation searches"),
        (("1_000_000", "inf"), "between minus a million"),
        (('"XO"[p.player], "OX"[p.player]', '"X", "O"'), "speaks for the side to move"),
        (("if gaps(me, 1)", "if False"), "win at once"),
        (("-9000", "-9"), "two threats against"),
        (("5000", "p.evaluate()"), "make a fork"),
        (("not against and ", ""), "wait for the block"),
    ],
)
def test_puzzle_evaluation(edits, words):
    assert_verdict("puzzle_evaluation", written(GLANCE, *edits), words)
    assert MNK.start().play("a1")  # `play` is given back


@pytest.mark.parametrize(
    ("diagram", "words"),
    [
        ("X..../OO..O/.X..X/.XO../X...O", None),
        ("..../..../..../....", "5x5"),
        ("..OO./...../...X./.XO.X/.....", "at least 10 marks"),
        ("XXXX./OO.../O..../...OO/...XX", "mistake to be made"),
        ("XXX../OO.../O..../...OO/...XX", "At depth 2"),
    ],
)
def test_deeper_trap(diagram, words):
    assert_verdict("deeper_trap", MNK.from_diagram(diagram, 4), words)
