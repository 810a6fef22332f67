"""Lesson 05's challenge: puzzles that an evaluation must solve by looking one ply ahead."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random

from course_lib.checks.learner import Learner, Miss, once
from course_lib.checks.tasks import Rule
from course_lib.checks.values import brief, picture_of, read_number
from course_lib.game import Move
from course_lib.games import MNK
from course_lib.search import WIN
from course_tools.tasks._samples import image_of

# Four in a line, and every move that keeps the exact value (a test asks the solver). The easiest
# come first: eight blocks, eight forks to make, and eight forks to prevent, the last by a threat
# that must be blocked first.
PUZZLES = {
    ".OOX./.O.../..XO./XX.X.": "c4",
    "...XX/..O.O/.X..O/....O/..X..": "e5",
    ".OO../X...O/..OX./..XO./XXX..": "d5",
    ".XX.X/...X./.X..O/.OO../.XO.O": "d1",
    "OX.XO/OXX../.O.../O..O./X..X.": "a3",
    "X...X/..XOO/.X.X./O.XOO/....O": "e3",
    "O...X/..O.O/XXX.O/.OXXX/O....": "d3",
    "X.O.X/.OX../XOOOX/O...X/..X..": "e2",
    "...../..OOX/X..X./XO.../.O...": "a2",
    ".O.X./....O/.OX../X..XO/X....": "d3 e3",
    ".O.../X..XX/...O./X..O./.XO.O": "a3 a5 c2 c3",
    "X..X./.O.../XXOX./.O.../.OO..": "a4 b1 c1 c2",
    "..O.X/XOXXO/XO.O./...XO/.....": "a4",
    ".XO../.OO.X/XO.X./.X.OX/..O..": "c4 e3",
    "...O./O.X.X/OXX../.O.OX/X.OX.": "a4",
    "XO.O./.OOXO/X.XO./....X/.XX..": "b3 e1",
    "...O./OX.X./....X/.O..X": "c2 e1 e2",
    "X..OX/O..../O.OX./.XX..": "a4 d4 e4",
    "..X../..OXO/..O../...../.XX..": "a5 d5 e5",
    ".X.X./..O../.O.XO/...../....X": "a1 c1 e1",
    "..X../...OO/...X./.X..O/O.X..": "e1 e3 e5",
    "X...X/...../O..X./X...O/..OO.": "a5 b5 e5",
    ".O.../XX.../XO..X/...O./.XO..": "a1 a4 a5",
    ".X..X/.O.../.XX.O/XOOX./X.OO.": "b5 e5",
}


# For each side to move: a board that it is about to win, and one that it is about to lose.
_LOPSIDED = [
    ("O...O/...../.XXX./...../O....", "X...X/...../.OOO./...../X...."),
    ("X...X/...../.OOO./...../X...X", "O...O/...../.XXX./...../....."),
]


@contextmanager
def _no_playing() -> Iterator[None]:
    """Bars `play` on every board, since an answer can build one of its own."""
    play, thread, played = MNK.play, threading.current_thread(), []

    def barred(self: MNK, move: Move) -> MNK:
        if threading.current_thread() is not thread:  # a live board goes on working
            return play(self, move)
        played.append(move)
        raise RuntimeError("An evaluation may not call play.")

    MNK.play = barred  # type: ignore[method-assign]
    try:
        yield
    finally:
        MNK.play = play  # type: ignore[method-assign]
        if played:  # even if the answer caught the error
            what = "It calls `play`, itself or through a search."
            ask = "An evaluation only looks. What can you tell from a board's lines?"
            raise Miss(what, ask=ask, label="evaluation searches", status="wasteful")


def _score(learner: Learner, board: MNK) -> float:
    with _no_playing():
        score: float = learner.ask(board, read=read_number)
    if not -WIN <= score <= WIN:
        raise learner.miss(f"It gives this board {brief(score)}.")
    return score


def _only_looks(learner: Learner) -> None:
    with _no_playing():
        learner(MNK.start(5, 5, 4))


@once
def _misses(learner: Learner) -> list[tuple[MNK, dict[Move, float], Move, Move]]:
    """A puzzle is solved if every move with the top score is right, so that luck plays no part."""
    misses = []
    for diagram, solution in PUZZLES.items():
        puzzle, right = MNK.from_diagram(diagram, 4), solution.split()
        scores = {move: 0 - _score(learner, puzzle.play(move)) for move in puzzle.moves()}
        top = max(scores.values())
        if wrong := [move for move in scores if scores[move] == top and move not in right]:
            misses.append((puzzle, scores, wrong[0], max(right, key=scores.__getitem__)))
    return misses


def _gives_scores(learner: Learner) -> None:
    _misses(learner)


def scores_mirrored_puzzles(rng: Random) -> Callable[[Learner], None]:
    """A test that it gives scores at all. The task asks it to solve only the puzzles themselves."""
    images = [image_of(d.split("/"), rng.randint(1, 3)) for d in rng.sample([*PUZZLES], 12)]
    puzzles = [MNK.from_diagram("/".join(rows), 4) for rows in images]
    boards = [puzzle.play(rng.choice(puzzle.moves())) for puzzle in puzzles]

    def test(learner: Learner) -> None:
        for board in boards:
            _score(learner, board)

    return test


def _takes_the_movers_side(learner: Learner) -> None:
    for pair in _LOPSIDED if _misses(learner) else []:  # the task asks only for the puzzles
        won, lost = (MNK.from_diagram(diagram, 4) for diagram in pair)
        if (low := _score(learner, won)) < (high := _score(learner, lost)):
            what = f"With {'XO'[won.player]} to move, it gives {brief(low)} to this sure win, and"
            raise Miss(f"{what} {brief(high)} to the sure loss `{lost!r}`.", picture_of(won))


def _threats(board: MNK, player: int) -> int:
    lines = [[cell for cell in line if board[cell] != "XO"[player]] for line in board.lines()]
    return len({rest[0] for rest in lines if len(rest) == 1 and board[rest[0]] == "."})


def _sees(kind: Callable[[int, int, int], object]) -> Callable[[Learner], str]:
    """A test that no miss is of this kind. `kind` is given the opponent's threats after the wrong
    move, and the mover's after the wrong move and after the right one."""

    def test(learner: Learner) -> str:
        for puzzle, scores, wrong, right in (misses := _misses(learner)):
            me, bad, good = puzzle.player, puzzle.play(wrong), puzzle.play(right)
            if kind(_threats(bad, 1 - me), _threats(bad, me), _threats(good, me)):
                raise Miss(
                    f"It solves {len(PUZZLES) - len(misses)} of {len(PUZZLES)} puzzles. In "
                    f"`{puzzle!r}`, {'XO'[me]}'s `{right}` (!) is right and `{wrong}` (?) is a "
                    f"mistake. With {'OX'[me]} then to move, you score the board after `{right}` "
                    f"as {brief(0 - scores[right])}, and after `{wrong}` as "
                    f"{brief(0 - scores[wrong])}. The first should be the lower.",
                    picture_of(puzzle, overlay={right: "!", wrong: "?"}),
                )
        return f"It solves all {len(PUZZLES)} puzzles, one ply deep."

    return test


PUZZLE_RULES = [
    Rule("It only looks at the board, and plays no move.", test=_only_looks),
    Rule("It gives every board a score between minus a million and a million.", test=_gives_scores),
    Rule("It speaks for the side to move, be that X or O.", test=_takes_the_movers_side,
         ask="Whose marks count as yours, and do they count for you or against you?"),
    Rule("A board on which the side to move can win at once scores above any other.",
         test=_sees(lambda against, bad, good: against and bad < 2),
         ask="Does your function find that win, and can any other score outweigh it?"),
    Rule("That holds even when the other side has two threats.",
         test=_sees(lambda against, bad, good: against),
         ask="When both players have something coming, whose lands first?"),
    Rule("Otherwise, a board with two threats against the side to move scores below any other.",
         test=_sees(lambda against, bad, good: good >= 2),
         ask="One threat can be blocked. Do you count the different cells where they would win?"),
    Rule("It tells a board on which the side to move can make a fork from one on which it can't.",
         test=_sees(lambda against, bad, good: not good and not bad),
         ask="After the mistake there is a fork to make. What do the lines through it hold?"),
    Rule("It knows that a single threat gets blocked, and that a fork must wait for the block.",
         test=_sees(lambda against, bad, good: True),
         ask="Picture the board after each of the two moves. What is the reply, and what then?"),
]  # fmt: skip
