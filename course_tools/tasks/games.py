"""Lesson 01: rules, game trees and recursion."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from random import Random
from typing import Any

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.report import Example
from course_lib.checks.tasks import Mistake, Rule, Task
from course_lib.checks.values import WrongKind, brief, close, picture_of, read_number, read_truth
from course_lib.game import IllegalMove, winner
from course_lib.games import MNK
from course_tools.tasks import _referee_boards as boards
from course_tools.tasks._samples import near_the_end
from course_tools.tasks.unseen import Draw

_AIDS = "start", "lines", "winning_lines", "after"


def _played(learner: Learner) -> MNK:
    try:
        return MNK.start().after(learner.answer)
    except IllegalMove as error:
        ask = "X and O take turns, so the moves go X, O, X, O. Is that the board that you meant?"
        words = learner.answer.split() if isinstance(learner.answer, str) else []
        for legal in reversed(range(1, len(words))):
            with suppress(IllegalMove):
                board = MNK.start().after(" ".join(words[:legal]))
                raise Miss(str(error), picture_of(board), ask=ask) from None
        raise Miss(str(error)) from None


def _ends(says: str, fault: Callable[[MNK], str | bool], ask: str = "", passed: str = "") -> Rule:
    """A rule about the position that the answer's moves lead to."""

    def test(learner: Learner) -> str:
        if found := fault(end := _played(learner)):
            raise Miss(str(found), picture_of(end))
        return passed

    return Rule(says, test=test, ask=ask)


_LEGAL = _ends("It is one string of legal moves.", lambda end: False)

_DRAWN_GAME = Task(
    "drawn_game",
    "Write down a drawn game",
    rules=[
        _LEGAL,
        _ends("Nobody makes a line.", lambda p: bool(p.outcome()) and f"{'OX'[p.player]} wins."),
        _ends("Nine moves fill the board.", lambda p: bool(p.moves()) and "It isn't over yet."),
        _ends(
            "O takes the centre.",
            lambda end: end["b2"] == "X" and "It is a draw, but X holds the centre.",
            ask="Which of the nine moves are O's?",
            passed="Nine legal moves, no line, and O holds the centre.",
        ),
    ],
)


@cache
def _reachable(position: MNK) -> frozenset[MNK]:
    return frozenset({position}).union(*map(_reachable, map(position.play, position.moves())))


def _endings(games: int = 8, rng: Random | None = None) -> list[MNK]:
    return near_the_end([(3, 3, 3), (2, 4, 3), (3, 4, 3)], games, 5, rng)


def _moves_left(*counts: int) -> Callable[[MNK], bool]:
    return lambda position: len(position.moves()) in counts


def _counts_afresh(learner: Learner) -> None:
    position = MNK.from_diagram("XOX/OXO/...", 3)
    # Unwatched, so that a cache knows the position when it comes again.
    counts = [learner.run(lambda: learner.answer(position)) for _ in range(2)]
    if counts != [truth := len(_reachable(position))] * 2:
        what = f"There are {truth} positions. Asked twice, yours says {brief(counts)}."
        raise Miss(what, picture_of(position))


def _counts_a_long_game(learner: Learner) -> None:
    if learner(MNK.start(1, 5, 5)).visited > 250:  # of its 326 nodes, 176 are enough
        slow = "It goes below a position each time that it meets it, so the next cell would take"
        learner.notes.append(
            f"{slow} very long. What can it skip, if it has seen a position before?"
        )
    elif (count := learner.run(lambda: learner.answer(MNK.start(1, 10, 2)))) != 7862:
        raise Miss(
            f"`MNK.start(1, 10, 2)` leads to 7,862 positions, and yours says {brief(count)}."
        )


_COUNT_POSITIONS = Task(
    "count_positions",
    "Count distinct positions",
    lambda position: len(_reachable(position)),
    _endings,
    [
        Rule(
            "A finished position counts as 1: itself.",
            _moves_left(0),
            ask="Does the position that you start from get counted, even if it has no moves?",
        ),
        Rule(
            "With one move left there are 2: this position, and the finished one.",
            _moves_left(1),
            ask="Do unfinished and finished positions both reach your count, once each?",
        ),
        Rule(
            "No board is left out, whichever moves lead to it.",
            holds=lambda answer, truth, _: answer >= truth,
            ask="Do you follow every move to the end? Does what you store tell all boards apart?",
        ),
        Rule(
            "A position that two paths reach counts once.",
            ask="Two orders of the same moves give one board. Would any call of yours notice?",
        ),
        Rule(
            "Asked again about a position, it gives the same count.",
            test=_counts_afresh,
            ask="What is left over from the last call? A cached function doesn't run again.",
        ),
        Rule(
            "It is right on a long board too, where a game may last more than nine plies.",
            test=_counts_a_long_game,
            ask="Does anything in your code depend on the board's size, or the game's length?",
        ),
    ],
    [
        Mistake(
            "mirror images merged",
            "a count in which turned and mirrored boards are one position",
            "Is a board `==` to its mirror image?",
            lambda position: len({p.canonical() for p in _reachable(position)}),
        )
    ],
    _AIDS,
    read=read_number,
    noun="positions",
)


def _read_verdict(value: Any, *_: Any) -> Any:
    if value is not None and not (isinstance(value, str) and value in ("X", "O", "draw", ".")):
        raise WrongKind('`"X"`, `"O"`, `"draw"` or `None`')
    return value


def _on(sorted_boards: Callable[[], Any], kind: str, says: str, ask: str = "") -> Rule:
    return Rule(says, cases=lambda: sorted_boards()[kind], ask=ask)


_referee = partial(_on, boards.to_referee)
_ANY_SIZE = "Follow your code on this board. Does each step go by its size, and by `k`?"
_EVERY_ONE = "Do you try every one, for both marks, before you give any other verdict?"

_FIND_WINNER = Task(
    "find_winner",
    "Referee any board",
    boards.verdict,
    rules=[
        _referee(
            "none",
            "On 3x3, with no line and an empty cell, the game goes on.",
            "Do you want `k` of one mark, and not dots? Is it a draw only if no row has room?",
        ),
        _referee("across", "On 3x3, a line across wins, in any row.", _EVERY_ONE),
        _referee("down", "On 3x3, a line down wins, in any column.", _EVERY_ONE),
        _referee(
            "diagonal", "Both diagonals of 3x3 win.", "Which ways do you go, and from which cells?"
        ),
        _referee("k", "It takes `k` marks, on a square of any size.", _ANY_SIZE),
        _referee(
            "anywhere",
            "A line may be shorter than the board, and lie anywhere on it.",
            "Does every cell get its turn as the start of a line, in all four directions?",
        ),
        _referee("gap", "A line is `k` marks side by side.", "Which cells does it count here?"),
        _referee(
            "edge",
            "A line stops at the edge: it can't come back in on another side.",
            "Is every cell of your line really next to the last? In Python, index -1 is no error.",
        ),
        _referee(
            "draw", "A full board with no line is a draw.", "How do you test each of the two?"
        ),
        _referee("full", "A line wins on a full board too.", "When do you call it a draw?"),
        _referee("long", "More than `k` in a line win too.", "What does the extra mark change?"),
        _referee(
            "oblong",
            "The height and the width may differ.",
            "Wherever you use one of the two, is it the right one?",
        ),
    ],
    library=_AIDS,
    read=_read_verdict,
    show=lambda rows, k: picture_of(boards.as_position(rows, k)),
    noun="boards",
)


@cache
def _chance(position: MNK, player: int = 0) -> Fraction:
    chances = [_chance(position.play(move), player) for move in position.moves()]
    return Fraction(sum(chances), len(chances)) if chances else Fraction(winner(position) == player)


def _roughly(answer: float, truth: Fraction, _: MNK) -> bool:
    return abs(answer - truth) < 0.04  # so that a rounded answer gets as far as the last rule


def _is_steady(learner: Learner) -> None:
    position = MNK.from_diagram("XO./.O./.X.", 3)
    first, *others = (learner.ask(position, read=read_number) for _ in range(4))
    if other := [other for other in others if not close(first, other)]:
        raise learner.miss(f"Here it gave {brief(first)}, and then {brief(other[0])}.")


def _adds_paths_that_meet(learner: Learner) -> None:
    position = MNK.from_diagram("..X.XOO", 3)  # every game is X's, so weights can't matter
    if (chance := learner.ask(position, read=read_number)) < 0.96:
        raise learner.miss(f"X wins every game from here, and yours says {brief(chance)}.")


_X_WINS_CHANCE = Task(
    "x_wins_chance",
    "The exact odds of random play",
    lambda position: _chance(position),
    _endings,
    [
        Rule(
            "If X has won, the chance is 1.",
            lambda position: winner(position) == 0,
            ask="Just after X's winning move, what are `outcome()`, `player` and `winner`?",
        ),
        Rule(
            "If O has won, it is 0.",
            lambda position: winner(position) == 1,
            ask="An outcome of -1 says that the side to move has lost. Which side is that?",
        ),
        Rule(
            "After a draw it is 0.",
            lambda position: position.outcome() == 0,
            ask="Is a draw any part of a win? And does your code see that this game is over?",
        ),
        Rule(
            "With one move left, it is the chance after that move.",
            _moves_left(1),
            ask="The child's number is X's chance already. What do you do to it?",
        ),
        Rule("One position always gets one answer.", test=_is_steady),
        Rule(
            "With two moves, it is the average of their chances, whoever is to move.",
            _moves_left(2),
            holds=_roughly,
            ask="Neither side chooses. How likely is each move, and is that in your sum?",
        ),
        Rule(
            "Every order of moves counts, even where two orders meet in one position.",
            test=_adds_paths_that_meet,
            ask="When a second path reaches a position, is its chance added, or is one lost? "
            "Do the chances of a position's moves add up to 1?",
        ),
        Rule(
            "Each move weighs the same, however many games lie below it.",
            _moves_left(3),
            holds=_roughly,
            ask="What weight does your code give each move here, and each game below it?",
        ),
        Rule("Every game is followed to its end.", holds=_roughly),
        Rule("It is exact: nothing is rounded, sampled or left out."),
    ],
    library=_AIDS,
    read=read_number,
    same=close,
    miss=lambda answer, truth, _: f"X's chance is {truth}, and yours says {answer}.",
    noun="positions",
)

_question = partial(_on, boards.to_question)

_CAN_ARISE = Task(
    "can_arise",
    "Could this board come up?",
    boards.can_arise,
    rules=[
        _question(
            "open",
            "A 3x3 board with no line can arise, if X has as many marks as O or one more.",
            "Have you allowed for either side's turn, for a draw, and for the empty board?",
        ),
        _question("count", "No other numbers of marks can.", "Who starts, and who can be ahead?"),
        _question("won", "The last move may have made a line.", "Whose was the last move?"),
        _question(
            "late",
            "Nobody moves after the other side has won.",
            "Count the marks. Who moved last, and who has the line?",
        ),
        _question("both", "X and O can't both have a line.", "Do you look for both sides' lines?"),
        _question("large", "All that holds for any size and any `k`.", _ANY_SIZE),
        _question(
            "shared",
            "One move may complete several lines, or a line longer than `k`.",
            "Which of the winner's marks could have come last here?",
        ),
        _question(
            "apart",
            "Before the last move, the winner had no line.",
            "Take back any one of the winner's marks. Was the game still going?",
        ),
    ],
    library=_AIDS,
    read=read_truth,
    show=lambda rows, k: Example("\n".join([*map(" ".join, rows), f"k = {k}"])),
    noun="boards",
    edition=2,
)


@cache
def _games_won(position: MNK) -> Counter[int | None]:
    below = [_games_won(position.play(move)) for move in position.moves()]
    return sum(below, Counter()) if below else Counter([winner(position)])


def _list_favours_o(position: MNK) -> str | bool:
    x, o = _games_won(position)[0], _games_won(position)[1]
    return x <= o and f"Of the games from here, X wins {x:,} and O wins {o:,}."


def _chance_favours_x(position: MNK) -> str | bool:
    x, o = _chance(position, 0), _chance(position, 1)
    return x >= o and f"In random play from here, X wins with chance {x} and O with chance {o}."


_FALSE_FAVOURITE = Task(
    "false_favourite",
    "Find a false favourite",
    rules=[
        _LEGAL,
        _ends(
            "X wins more of the possible games than O does.",
            _list_favours_o,
            ask="Counting every path to a leaf, is X's total the larger? A tie is not enough.",
        ),
        _ends(
            "O is likelier to win than X, in random play.",
            _chance_favours_x,
            ask="Short games are likelier than long ones. Whose wins should be the short ones?",
            passed="X wins more of the possible games, and yet O is likelier to win.",
        ),
    ],
    edition=2,
)

TASKS = _DRAWN_GAME, _COUNT_POSITIONS, _FIND_WINNER, _X_WINS_CHANCE, _CAN_ARISE, _FALSE_FAVOURITE

UNSEEN: dict[str, Draw] = {
    "count_positions": partial(_endings, 2),
    "find_winner": partial(boards.played, 2),
    "x_wins_chance": partial(_endings, 2),
    "can_arise": partial(boards.scattered, 8),
}
