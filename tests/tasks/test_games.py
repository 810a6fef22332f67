"""Lesson 01's checks, on answers written as learners write them."""

import random
from collections import Counter
from itertools import product

import pytest

from course_lib.checks import check
from course_lib.game import winner
from course_lib.games import MNK
from course_lib.search.retrograde import retrograde
from course_tools.tasks._referee_boards import verdict
from tests.answers import writer

COUNT = """
def f(position):
    seen = set()
    def explore(p):
        if p not in seen:
            seen.add(p)
            for move in p.moves(): explore(p.play(move))
    explore(position)
    return len(seen)
"""
BY_PLIES = """
def f(position):
    ply, total = {position}, 1
    while ply:
        ply = {p.play(move) for p in ply for move in p.moves()}
        total += len(ply)
    return total
"""
REFEREE = """
def referee(rows, k):
    h, w = len(rows), len(rows[0])
    for r, c, (dr, dc) in product(range(h), range(w), [(0, 1), (1, 0), (1, 1), (1, -1)]):
        cells = [(r + i * dr, c + i * dc) for i in range(k)]
        if all(y < h and 0 <= x < w for y, x in cells):
            if rows[r][c] != "." and len({rows[y][x] for y, x in cells}) == 1: return rows[r][c]
    return None if "." in "".join(rows) else "draw"
f = referee
"""
CHANCE = """
def f(p):
    if p.outcome() is not None: return float(winner(p) == 0)
    below = [f(p.play(move)) for move in p.moves()]
    return sum(below) / len(below)
"""
ARISE = """
def f(rows, k):
    text, w = "".join(rows), len(rows[0])
    lead = text.count("X") - text.count("O")
    if lead not in (0, 1): return False
    if referee(rows, k) in (None, "draw"): return True
    backs = [text[:i] + "." + text[i + 1:] for i, m in enumerate(text) if m == "OX"[lead]]
    return any(not referee([t[i:i + w] for i in range(0, len(t), w)], k) for t in backs)
"""
SOURCES = {"count_positions": COUNT, "find_winner": REFEREE, "x_wins_chance": CHANCE}
SOURCES["can_arise"] = REFEREE + ARISE


written = writer(product=product, winner=winner, random=random)


@pytest.mark.parametrize(("task", "source"), [*SOURCES.items(), ("count_positions", BY_PLIES)])
def test_right_answers_pass_as_the_learners_own(task, source):
    report = check(task, written(source))
    assert (report.passed, report.library, report.advice) == (True, None, ())


@pytest.mark.parametrize(
    ("task", "old", "new", "says"),
    [
        ("count_positions", "len(seen)", "len(seen) - 1", "counts as 1"),
        ("count_positions", "len(seen)", "sum(not p.moves() for p in seen)", "one move left"),
        ("count_positions", "p.moves():", "p.moves()[:1]:", "No board is left out"),
        ("count_positions", "len(seen)", "len({tuple(p.moves()) for p in seen})", "left out"),
        ("count_positions", "seen.add(p)", "seen.add(object())", "two paths"),
        ("find_winner", 'rows[r][c] != "." and ', "", "goes on"),
        ("find_winner", "(1, 0), ", "", "line down"),
        ("find_winner", ", (1, -1)", "", "Both diagonals"),
        ("find_winner", "range(k)", "range(3)", "`k` marks, on a square"),
        ("find_winner", "range(h), range(w)", "range(k), range(k)", "anywhere"),
        ("find_winner", "0 <= x < w", "x < w", "stops at the edge"),
        ("find_winner", 'else "draw"', "else None", "is a draw"),
        ("find_winner", "== 1:", '== 1 and "." in "".join(rows):', "full board too"),
        ("find_winner", "len(rows[0])", "len(rows)", "may differ"),
        ("x_wins_chance", "winner(p) == 0", "p.outcome() == 1", "X has won"),
        ("x_wins_chance", "winner(p) == 0", "p.outcome() == -1", "O has won"),
        ("x_wins_chance", "p.outcome() is not None", "p.outcome()", "After a draw"),
        ("x_wins_chance", "[f(", "[1 - f(", "one move left"),
        ("x_wins_chance", "sum(below) / len(below)", "max(below)", "average"),
        ("x_wins_chance", "/ len(below)", "/ min(2, len(below))", "weighs the same"),
        ("x_wins_chance", "sum(below) / len(below)", "round(sum(below) / len(below), 3)", "exact"),
        (
            "x_wins_chance",
            "/ len(below)",
            "/ len(below) + random.random() * len(below[2:])",
            "one ",
        ),
        ("can_arise", "not in (0, 1)", "!= 1", "no line can arise"),
        ("can_arise", "lead not in (0, 1)", "abs(lead) > 1", "No other numbers"),
        ("can_arise", '"OX"[lead]', '"XO"[lead]', "last move may"),
        ("can_arise", 'm == "OX"[lead]', 'm != "."', "Nobody moves after"),
        ("can_arise", "return any(", 'return referee(rows, k) == "OX"[lead] or any(', "both have"),
        ("can_arise", "return any(", "return len(backs) > 5 or any(", "any size"),
    ],
)
def test_a_fault_breaks_the_rule_that_describes_it(task, old, new, says):
    assert says in check(task, written(SOURCES[task], old, new)).rule


def test_the_lessons_nine_plies_are_too_few():
    report = check("count_positions", written(BY_PLIES, "while ply", "for _ in range(9)"))
    assert "nine plies" in report.rule


def test_a_count_that_walks_every_path_passes_with_a_warning():
    report = check("count_positions", written(COUNT, "p not in seen", "True"))
    assert report.passed and "skip" in report.advice[0]


def test_a_set_that_outlives_the_call_is_named():
    answer = written(COUNT, "position):\n    seen = set()", "position, seen=set()):")
    assert check("count_positions", answer).mistake == "state outlives a call"


def test_borrowed_answers_are_noticed():
    def referee(rows, k):
        position = MNK.from_diagram("/".join(rows), k)
        return {None: None, 0: "draw", -1: "OX"[position.player]}[position.outcome()]

    for task, answer, part in [
        ("count_positions", lambda p: len(retrograde(p)), "retrograde"),
        ("find_winner", referee, "MNK.from_diagram"),
    ]:
        report = check(task, answer)
        assert (report.passed, report.library) == (True, part)


def test_reasoning_backwards_finds_the_boards_that_play_reaches():
    answer = written(SOURCES["can_arise"])
    texts = map("".join, product("XO.", repeat=6))
    found = Counter(answer([text[:3], text[3:]], 2) for text in texts)
    assert found[True] == len(retrograde(MNK.start(2, 3, 2)))


@pytest.mark.parametrize(
    ("task", "moves", "says"),
    [
        ("drawn_game", "1. A1, b2 2. c3 b1 b3 a3 c1 c2 a2", "passed"),
        ("drawn_game", "a1 b2 c3", "isn't over"),
        ("drawn_game", "a1 b2 a2 c3 a3", "X wins"),
        ("drawn_game", "b2 a1 c3 c1 b1 b3 a2 c2 a3", "X holds the centre"),
        ("drawn_game", "a1 a1", "Move 2 of the list: a1 is already taken"),
        ("drawn_game", ["a1", "b2"], "as one string"),
        ("false_favourite", "a1 b1 c2 b2", "passed"),
        ("false_favourite", "", "chance 737/1260"),
        ("false_favourite", "a1 a2 b1 b2 c3 c2", "X wins 0 and O wins 1"),
    ],
)
def test_a_list_of_moves_is_judged_by_where_it_leads(task, moves, says):
    assert says in str(check(task, moves))


def test_the_referee_meets_a_single_column_and_five_in_a_line():
    assert not check("find_winner", lambda rows, k: verdict(rows, min(k, 4)))
    assert not check("find_winner", lambda rows, k: verdict(rows, k) if rows[0][1:] else None)
