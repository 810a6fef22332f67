"""Lesson 05: a depth limit, and guesses at it."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from random import Random
from typing import Any

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.tasks import Rule, Task
from course_lib.checks.values import WrongKind, brief, close, read_number
from course_lib.game import Move
from course_lib.games import MNK
from course_lib.search import WIN
from course_tools.tasks import _depth_limit as limit
from course_tools.tasks._puzzles import PUZZLE_RULES, scores_mirrored_puzzles
from course_tools.tasks._samples import near_the_end
from course_tools.tasks._traps import favourites_rule, trap_rules
from course_tools.tasks.unseen import ANY_CASE, Draw

_SMALL = 0, 0.01, 0.5, 1, 2, 3, 10
_BIG = 10, 27, 30, 81, 82, 500, 501, 10_000, 10_001, 3_000_000
_HUGE = 10**12, 1e100  # here even a right formula may round to 1, but none goes past it
_MIRRORED = [(size, -size) for size in (*_SMALL[1:], *_BIG, *_HUGE)]


def _squashes(groups: Sequence[Any], holds: Callable[..., bool]) -> Callable[[Learner], str]:
    """A test that `holds` of the results for each group of scores."""

    def test(learner: Learner) -> str:
        for scores in groups:
            results = {score: learner.ask(score, read=read_number) for score in scores}
            if not holds(*results.values()):
                told = (f"`squash({score})` is `{float(r):.12g}`" for score, r in results.items())
                raise learner.miss(f"In yours, {', and '.join(told)}.")
        return "The scores fit between -1 and 1, in the same order."

    return test


_SQUASH = Task(
    "squash",
    "Keep guesses below facts",
    takes="score",
    rules=[
        Rule("A score of 0 gives 0.", test=_squashes([[0]], lambda r: close(r, 0)),
             ask="A level position is as good for me as for you. Where is your curve's middle?"),
        Rule("From 0 to 10, a higher score gives a higher result.",
             test=_squashes([*pairwise(_SMALL)], lambda low, high: low < high),
             ask="Does your formula rise all the way, with nothing cut off or rounded?"),
        Rule("However big the score, the result does not pass 1.",
             test=_squashes([[s] for s in (*_SMALL, *_BIG, *_HUGE)], lambda r: r <= 1),
             ask="What does your formula come close to, as the score grows?"),
        Rule("Nor does it reach 1, which is a win.",
             test=_squashes([[s] for s in (*_SMALL, *_BIG)], lambda r: r < 1),
             ask="Do you cut it off at 1? If on paper it only gets close, the cause is rounding: "
             "a float keeps about 16 digits. What closes in more slowly?"),
        Rule("Big scores keep their order too.",
             test=_squashes([*pairwise(_BIG)], lambda low, high: low < high),
             ask="Does your curve go flat, by a cut-off or by rounding, or turn down again?"),
        Rule("A negative score gives the mirror image of the positive one.",
             test=_squashes(_MIRRORED, lambda up, down: close(up, -down) and up > 0),
             ask="What becomes of each part of your formula when the score is below 0?"),
    ],
)  # fmt: skip

_AIDS = "evaluate", "ordered_moves", "lines", "canonical", "after"

_LIMITED_VALUE = Task(
    "limited_value",
    "Search to a depth",
    limit.limited,
    limit.endings,
    limit.search_rules(),
    library=_AIDS,
    takes="position depth evaluate",
    read=read_number,
    same=close,
    miss=limit.value_miss,
    stepper=True,
)


def _read_line(value: Any, *_: Any) -> list[Move]:
    if not isinstance(value, list | tuple) or not all(isinstance(move, str) for move in value):
        raise WrongKind("a list of moves, such as `['a1', 'c2']` or `[]`")
    return list(value)


def _flaws(line: list[Move], position: MNK, depth: int, evaluate: limit.Evaluate) -> dict[str, str]:
    """What keeps `line` from being best play, by kind, the most basic first."""
    flaws: dict[str, str] = {}
    for ply, move in enumerate(line):
        if ply == depth:
            return {"length": f"It should have stopped before {brief(move)}."}
        if move not in (values := limit.worths(position, depth - ply, evaluate)):
            why = "it is not a legal move" if values else "the game is over"
            return {"legal": f"When {brief(move)} comes, {why}."}
        if values[move] < values[best := max(values, key=values.__getitem__)]:
            flaws.setdefault(
                "later" if ply else "first",
                f"With depth {depth - ply} left, {'XO'[position.player]}'s `{move}` is worth "
                f"{values[move]}, and `{best}` is worth {values[best]}.",
            )
        position = position.play(move)
    if len(line) < depth and position.outcome() is None:
        best_value = limit.limited(position, depth - len(line), evaluate)
        what = f"It stops early, where {'XO'[position.player]}'s best is worth {best_value}."
        return {"length" if best_value > 0 else "gives up": what}
    return flaws


def _free_of(kind: str) -> Callable[..., bool]:
    return lambda line, truth, *case: line == truth or kind not in _flaws(line, *case)


def _not_backwards(learner: Learner) -> None:
    """Its lines are all best play, or at least all legal, only when they are reversed."""
    best: list[Miss] | None = []
    legal = []
    for case in [case for case in limit.endings() if case[1] == 3 and len(case[0].moves()) > 2]:
        if not isinstance(line := learner(*case).value, list):
            return
        forwards, backwards = (_flaws([*map(str, line[::way])], *case) for way in (1, -1))
        if "legal" in backwards:
            return
        if backwards:
            best = None
        elif forwards and best is not None:
            best.append(learner.miss(f"{brief(line)} is right in reverse."))
        if "legal" in forwards:
            legal.append(learner.miss(f"{brief(line)} can be played only in reverse."))
    if found := best or legal:
        raise found[0]


def _contrary(position: MNK) -> float:
    return -limit.guess(position)


_EXPECTED_LINE = Task(
    "expected_line",
    "The line that a search expects",
    limit.best_line,
    limit.endings,
    rules=[
        Rule("At depth 0 the line is empty.", lambda p, depth, _: depth == 0,
             ask="How many moves does a search of depth 0 play?"),
        Rule("In a finished game, won or drawn, the line is empty.", lambda p, *_: not p.moves(),
             ask="Do you ask whether `outcome()` is `None`?"),
        Rule("The first move comes first.", test=_not_backwards, label="line backwards",
             ask="Does your move come before the child's line, or after it?"),
        Rule("The moves can be played one after another.", holds=_free_of("legal"),
             ask="Is each move chosen on the board that the moves before it lead to?"),
        Rule("The line has `depth` moves at most, and goes on while the mover has a good one.",
             holds=_free_of("length"), ask="What decides where your line ends?"),
        Rule("It goes on when the mover has only bad moves, even if every one loses.",
             holds=_free_of("gives up"), ask="Which move does your code choose when none is good?"),
        Rule("At depth 1 the move is the best for its player.", lambda p, depth, _: depth == 1,
             ask="A child's value is for the other player. And how deep is the child searched?"),
        Rule("It is the best by the `evaluate` that is given.",
             cases=lambda: [(p, 1, _contrary) for p, depth, _ in limit.endings() if depth == 1],
             ask="Here `evaluate` likes what the lesson's dislikes. Do you hand it on?"),
        Rule("The first move is the best at the full depth.", holds=_free_of("first"),
             ask="How many plies do you look beyond each move, and who chooses at each of them?"),
        Rule("Each later move is the best for its player, at the depth that is left.",
             ask="Whose turn is it there, and how many plies did the first search look beyond it?"),
    ],
    library=_AIDS,
    read=_read_line,
    accepts=lambda line, truth, *case: line == truth or not _flaws(line, *case),
    miss=lambda line, truth, *case: (
        f"One right line is {brief(truth)}, and yours is {brief(line)}. "
        + next(iter(_flaws(line, *case).values()))
    ),
)  # fmt: skip

_PUZZLE_EVALUATION = Task(
    "puzzle_evaluation",
    "Solve puzzles at a glance",
    rules=PUZZLE_RULES,
    library=("evaluate", "lines", "winning_lines", "canonical"),
    takes="position",
)


def _lessons_guess(position: MNK) -> float:
    return position.evaluate() / WIN


def _opinions(depth: int, position: MNK) -> dict[Move, float]:
    """Each move's score in the lesson's search, where a win is worth `WIN`."""
    return {m: round(v * WIN) for m, v in limit.worths(position, depth, _lessons_guess).items()}


_at_1, _at_2 = (partial(favourites_rule, f"At depth {n}", partial(_opinions, n)) for n in (1, 2))


_DEEPER_TRAP = Task(
    "deeper_trap",
    "Make a deeper search play worse",
    rules=[
        *trap_rules((5, 5, 4), 10, "a 5x5 position with four to win, and at least 10 marks"),
        _at_1("At depth 1, no move with the top score is a mistake.", lambda bad: not any(bad),
              "Do you compare each of depth 1's favourites with the best exact value?"),
        _at_2("At depth 2, a move with the top score is a mistake.", any,
              "Depth 2 may choose another move and still be right. What is it worth?"),
        _at_2("So is every move that ties with it.", all,
              "Do you test all the moves with the top score?", "only a tie"),
    ],
    edition=2,
)  # fmt: skip

TASKS = _SQUASH, _LIMITED_VALUE, _EXPECTED_LINE, _PUZZLE_EVALUATION, _DEEPER_TRAP


def _new_scores(rng: Random) -> list[Rule]:
    def holds(mirrored: float, result: float, doubled: float) -> bool:
        return close(mirrored, -result) and 0 < result < doubled < 1

    scores = [rng.randint(1, 99) / 100, *(rng.randint(1, 10**digits) for digits in range(1, 7))]
    return [Rule(ANY_CASE, test=_squashes([(-s, s, 2 * s) for s in scores], holds))]


def _new_endings(rng: Random) -> list[tuple[MNK, int, limit.Evaluate]]:
    boards = near_the_end([(3, 3, 3), (3, 4, 3)], 6, 5, rng)
    return [(board, rng.randrange(4), limit.guess) for board in boards]


UNSEEN: dict[str, Draw] = {
    "squash": _new_scores,
    "limited_value": _new_endings,
    "expected_line": _new_endings,
    "puzzle_evaluation": lambda rng: [Rule(ANY_CASE, test=scores_mirrored_puzzles(rng))],
}
