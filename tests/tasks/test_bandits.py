"""Lesson 08's checks, on answers as learners write them."""

import math

import numpy as np
import pytest

from course_lib.checks import check
from course_lib.games import MNK
from tests.answers import assert_verdict, writer

written = writer(**vars(math), np=np)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("(w + c * sqrt(n * log(N))) / n", None),
        ("np.float32(w / n + c * np.sqrt(np.log(N) / n))", None),
        ("np.where(n == 0, inf, w / n + c * np.sqrt(np.log(N) / n))", None),
        ("w + c * np.sqrt(2 * np.log(N) / n)", "average score"),
        ("w / n + sqrt(log(N) * c / n)", "Twice the `c`"),
        ("w / n + c * sqrt(log(n) / n)", "other children"),
        ("w / n + c * sqrt(log(n) / N)", "other children"),
        ("w / n + c * (log(N) / n)", "Four times"),
        ("w / n + c * sqrt(log(N + 1) / n)", "root of the logarithm"),
        ("w / n + c * sqrt(log(N, 10) / n)", "wrong base of logarithm"),
    ],
)
def test_ucb(formula, words):
    assert_verdict("ucb", written(f"def f(w, n, N, c): return {formula}"), words)


STRATEGY = """
def f(totals, pulls, rng):
    if rng.random() < 0.0: return rng.randrange(len(pulls))
    scores = [t / n + 0.5 * sqrt(log(sum(pulls)) / n) for t, n in zip(totals, pulls)]
    return np.int64(scores.index(max(scores)))
"""


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        (("0.0", "15 / sum(pulls)", "0.5", "0"), None),
        (("t / n", "rng.betavariate(1 + t, 1 + n - t)", "0.5", "0"), None),
        (("t / n", "(t + 5) / (n + 5)", "0.5", "0"), None),
        (("np.int64(scores.index(max(scores)))", "max(scores)"), "number of an arm"),
        (("max(", "min("), "equally well tried"),
        (("t / n", "t"), "not by its total"),
        (("0.5", "0"), "comes back"),
        (("0.5", "0.1"), "comes back"),
        (("0.5", "sqrt(2)"), "spends little"),
        (("0.0", "0.1", "0.5", "0"), "spends little"),
        (("rng.random()", "np.random.random()"), "global random"),
    ],
)
def test_choose_arm(edits, words):
    assert_verdict("choose_arm", written(STRATEGY, *edits), words)


HALVING = """
def f(pull, arms, budget):
    left, paid = list(range(arms)), [0] * arms
    while len(left) > 1:
        for arm in left:
            paid[arm] += sum(pull(arm) for _ in range(budget // 5 // len(left)))
        left = sorted(left, key=lambda arm: -paid[arm])[: len(left) // 2]
    return left[0]
"""
BY_UCB = """
def f(pull, arms, budget):
    paid, n = np.array([pull(arm) for arm in range(arms)], float), np.ones(arms)
    for step in range(arms, budget):
        arm = np.argmax(paid / n + 0.7 * np.sqrt(log(step) / n))
        paid[arm] += pull(arm)
        n[arm] += 1
    return np.argmax(n)
"""


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ((HALVING,), None),
        ((HALVING, "+=", "="), None),
        ((BY_UCB,), None),
        ((HALVING, "left[0]", "left"), "number of an arm"),
        ((HALVING, "// 5", "// 4"), "at most `budget`"),
        ((HALVING, "-paid", "paid"), "only one arm"),
        ((HALVING, "// 5", "// 15"), "most of the budget"),
        ((HALVING, "// 5", "", "len(left) // 2", "1"), "plainly poor"),
        ((BY_UCB, "0.7", "0"), "close rivals"),
    ],
)
def test_best_arm(edits, words):
    assert_verdict("best_arm", written(*edits), words)


@pytest.mark.parametrize(
    ("diagram", "words"),
    [
        ("X.O/.../...", None),  # the centre only draws, and a3 wins
        ("OX./.X./...", None),  # it doesn't even block
        ("..../..../....", "tic-tac-toe"),
        ("XXX/OO./...", "mistake to be made"),
        (".../.../...", "mistake to be made"),
        ("..X/.O./X..", "lesson's position"),
        ("X../.../...", "top average"),
        ("XOX/O.X/...", "only a tie"),
    ],
)
def test_flat_trap(diagram, words):
    assert_verdict("flat_trap", MNK.from_diagram(diagram, 3), words)


def test_a_trap_lists_its_scores_in_text_too():
    report = check("flat_trap", MNK.from_diagram("XOX/O.X/...", 3))
    assert "In random play" in report.summary and "c3 0." in report.example.text


def test_rounding_is_not_taken_for_a_wrong_bonus():
    report = check("ucb", lambda t, n, p, c: round(t / n + c * (math.log(p) / n) ** 0.5, 3))
    assert "rounded" in report.rule
