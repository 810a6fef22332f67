"""Lesson 17's checks, and the Connect Four that they trust."""

from collections import Counter
from pathlib import Path

import nbformat
import pytest

from course_lib.checks import check
from course_lib.checks.verdict import judge_answer
from course_lib.games import MNK
from course_lib.search import deepen, lookahead, mcts
from course_tools.tasks import task_named
from course_tools.tasks._connect_four import COUNTS, LINES, after, fours, sample_games
from course_tools.tasks._connect_four_play import PUZZLES
from course_tools.tasks.unseen import with_unseen_cases

NOTEBOOK = Path(__file__).parents[2] / "solutions" / "17-your-own-game.ipynb"


def solution(old="", new=""):
    """What the worked answers define, with one piece of their code replaced."""
    cells = [c.source for c in nbformat.read(NOTEBOOK, 4).cells if c.cell_type == "code"]
    source = "\n".join(cell for cell in cells if cell.startswith(("import", "def", "@")))
    assert old in source
    names = {"__name__": __name__}
    exec(compile(source.replace(old, new), "<cell>", "exec"), names)
    return names


def spiel_after(pyspiel, moves):
    state = pyspiel.load_game("connect_four").new_initial_state()
    for move in moves:
        state.apply_action(int(move) - 1)
    return state


def endings(state, plies):
    if state.is_terminal() or not plies:
        return Counter([state.returns()[0] if state.is_terminal() else None])
    return sum((endings(state.child(a), plies - 1) for a in state.legal_actions()), Counter())


def test_the_expected_counts_are_openspiel_s(pyspiel):
    for (moves, plies), expected in COUNTS.items():
        found = endings(spiel_after(pyspiel, moves), plies)
        assert (found[None], found[1], found[-1], found[0]) == expected


def test_the_counts_reach_wins_in_all_four_directions():
    def ways(position, plies):
        below = [ways(position.play(move), plies - 1) for move in position.moves() if plies]
        return {LINES[line] for line in fours(position)}.union(*below)

    assert len(set().union(*(ways(after(moves), n) for moves, n in COUNTS if moves))) == 4


def test_the_check_s_rules_agree_with_openspiel_along_its_games(pyspiel):
    for game in sample_games():
        for ply in range(len(game) + 1):
            ours, theirs = after(game[:ply]), spiel_after(pyspiel, game[:ply])
            assert ours.moves() == [str(action + 1) for action in theirs.legal_actions()]
            assert "".join(ours.grid()).lower() == "".join(str(theirs).split())
        assert ours.outcome() == theirs.returns()[ours.player]
    assert {line for game in sample_games() for line in fours(after(game))} == set(LINES)


EXACTLY_FOUR = "mark * 4 in cells[first::step] and mark * 5 not in cells[first::step]"
FAULTS = [
    ("has_four", "(1, 8, 9, 7)", "(1, 8, 9)", "rises to the right"),
    ("has_four", "(1, 8, 9, 7)", "(1, 8, 7)", "falls to the right"),
    ("has_four", "mark * 4 in", "mark * 3 in", "Three in a line"),
    ("has_four", "mark * 4 in", "'XXXX' in", "looks for `mark`"),
    ("has_four", "mark * 4 in cells[first::step]", EXACTLY_FOUR, "Five or more"),
    ("has_four", "in cells[first::step]", "in cells[first::step].replace('.', '')", "next to"),
    ("has_four", "in cells[first::step]", "in cells[first::step].replace('|', '')", "stops at"),
    ("has_four", "cells[first::step]", "cells[first:-1:step]", "edge or corner"),
    ("ConnectFour", "(1, 8, 9, 7)", "(1, 8, 9)", "rises to the right"),
    ("ConnectFour", "mark * 4 in", "mark * 3 in", "goes on until"),
    ("ConnectFour", "mark * 4 in cells[first::step]", EXACTLY_FOUR, "Five in a line"),
    ("ConnectFour", 'rows, "OX"[self', 'rows, "XO"[self', "Whose mark"),
    ("ConnectFour", "lowest = max", "lowest = min", "falls to the lowest"),
    ("ConnectFour", "int(move) - 1", "int(move)", "`play` takes a legal move"),
    ("ConnectFour", "return ConnectFour(", "ConnectFour(", "returns a new position"),
    ("ConnectFour", "1 - self.player)", "self.player)", "hands over"),
    ("ConnectFour", "return -1", "return 2 * self.player - 1", "whoever has won"),
    ("ConnectFour", "return -1", "return -('.' in self.rows[0])", "very last piece"),
    ("ConnectFour", "[0] else 0", "[0] else None", "is a draw"),
    ("ConnectFour", "in self.rows[0] else", "in self.rows[5] else", "goes on until"),
    ("ConnectFour", ' if self.rows[0][col] == "."', "", "have room"),
    ("ConnectFour", "self.outcome() is not None", "False", "no moves"),
    ("ConnectFour", "self.outcome() is not None", "self.outcome is not None", "some moves"),
    ("ConnectFour", "str(col + 1)", "col + 1", "the strings"),
    ("ConnectFour", "tuple(rows)", "rows", "key in a dict"),
    ("connect_four_score", "return score", "return -score", "wrong way round"),
    ("connect_four_score", "[position.player]", "[0]", "side to move"),
    ("connect_four_score", "return score", "return score * 10**6", "within a million"),
    ("connect_four_score", "score -=", "score +=", "count against it"),
    ("connect_four_score", "position.grid()", "position.rows", "class of its own"),
    ("connect_four_score", "return score", "return 0", "the same number"),
    ("choose", "positions=500", "positions=5000", "at most"),
    ("choose", "positions=500", "positions=610", "margin"),
    ("choose", "positions=500", "depth=2", "three plies"),
    ("choose", 'in "4352617" if', 'in random.sample("4352617", 7) if', "turn.rng"),
]


@pytest.mark.parametrize(("task", "old", "new", "cause"), FAULTS)
def test_a_fault_gets_its_cause(task, old, new, cause):
    report = check(task, solution(old, new)[task])
    assert not report.passed
    assert cause in " ".join([report.rule, *report.cause, *report.advice]), report


def test_a_miss_of_has_four_shows_the_mark():
    assert "mark = 'X'" in str(check("has_four", lambda rows, mark: False))


def test_the_class_is_compared_with_openspiel():
    report = check("ConnectFour", solution()["ConnectFour"])
    assert report.passed and report.library is None and "OpenSpiel" in report.summary


def test_a_class_that_knows_only_the_public_wins_fails_on_unseen_games():
    names, task = solution(), task_named("ConnectFour")
    has_four, wins = names["has_four"], set()
    names["has_four"] = lambda *case: has_four(*case) and not wins.add(case)
    assert judge_answer(task, names["ConnectFour"]).passed
    names["has_four"] = lambda *case: case in wins
    report = judge_answer(with_unseen_cases(NOTEBOOK.stem, task, "seed"), names["ConnectFour"])
    assert "`outcome()` should be `-1`" in report.summary


def test_a_helper_that_is_a_stub_is_named():
    names = solution('cells = "|".join(rows)', "raise NotImplementedError")
    assert "It uses `has_four`" in check("ConnectFour", names["ConnectFour"]).summary


def test_borrowing_is_noticed():
    source = "lambda rows, mark: MNK.from_diagram('/'.join(rows), 4).outcome() is not None"
    assert check("has_four", eval(compile(source, "<cell>", "eval"), {"MNK": MNK})).library


def test_each_puzzle_has_one_move_that_wins_in_three_plies():
    for moves, winning in PUZZLES.items():
        position = after(moves)
        values = {move: lookahead(position.play(move), 2).value for move in position.moves()}
        assert [move for move in values if values[move] < 0] == [winning]
        assert position.play(winning).outcome() is None


def test_deepening_passes_without_move_ordering():
    assert check("choose", solution(" moves=middle_first,", "")["choose"]).passed


@pytest.mark.parametrize(
    ("bot", "status"),
    [
        (lambda position, turn: deepen(position, depth=1).move, "wrong"),
        (lambda position, turn: "4", "wrong"),
        (lambda position, turn: 4, "wrong"),
        (lambda position, turn: mcts(position, 1000, turn.rng), "wasteful"),
    ],
)
def test_a_weak_illegal_or_greedy_entry_fails(bot, status):
    assert check("choose", bot).status == status


RISING, FALLING, FIVE = "12233434744", "76655454144", "112244553"
LONG = "535336764457367545326174436126151277112224"


@pytest.mark.parametrize(
    ("games", "rule"),
    [
        (["1111111"], "legal games"),
        ([FALLING, LONG], "rises"),
        ([RISING, LONG], "falls"),
        ([RISING, FALLING], "exactly four"),
        ([RISING, FALLING, FIVE], "one string"),
        ([RISING, FALLING, FIVE, LONG[:-1]], "full board"),
        ([RISING, FALLING, FIVE, LONG], "70 moves"),
    ],
)
def test_games_that_miss_a_fault_are_told_which(games, rule):
    assert rule in check("telling_games", games).rule


def test_one_game_may_catch_several_faults():
    assert check("telling_games", (RISING, FALLING, LONG)).passed


WRAPPER = """
@dataclass(frozen=True)
class ConnectFour:
    inner: Connect4 = Connect4.start()
    player = property(lambda self: self.inner.player)
    def grid(self): return self.inner.grid()
    def moves(self): return self.inner.moves()
    def outcome(self): return self.inner.outcome()
    def play(self, move): return ConnectFour(self.inner.play(move))
"""
SUBCLASS = """
class ConnectFour(Connect4):
    def __init__(self): super().__init__(0, 0, 0, None)
"""


@pytest.mark.parametrize("source", [WRAPPER, SUBCLASS, "ConnectFour = Connect4.start", ""])
def test_rules_that_are_borrowed_from_the_librarys_connect_four_are_noticed(source):
    names = solution()
    exec(compile(f"from course_lib.games import Connect4\n{source}", "<cell>", "exec"), names)
    report = check("ConnectFour", names["ConnectFour"])
    assert report.passed
    assert report.library.startswith("Connect4.") if source else report.library is None
