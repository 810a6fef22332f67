"""Lesson 03: minimax."""

from collections.abc import Callable
from math import inf
from numbers import Real
from statistics import fmean
from typing import Any

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.tasks import Mistake, Rule, Task
from course_lib.checks.values import WrongKind, brief, close, picture_of, read_move, read_number
from course_lib.game import Move
from course_lib.games import MNK
from course_lib.search import expectimax
from course_tools.tasks import _searches as search
from course_tools.tasks._searches import ON_BOARDS, boards, deep_trees, mover, trees
from course_tools.tasks._trees import RESULTS, both_sides
from course_tools.tasks.unseen import Draw


def _combining(combine: Callable[[list[float]], float]) -> Callable[[Any], float]:
    """A search that makes a position's value from its children's in that way."""

    def value(position: Any) -> float:
        children = [value(position.play(move)) for move in position.moves()]
        return combine(children) if children else position.outcome()

    return value


_NEGAMAX = Task(
    "negamax",
    "Minimax in one case",
    search.true_value,
    rules=[
        *search.one_ply_rules(),
        Rule(
            "Further down, too, each player takes their own best move.",
            cases=deep_trees,
            ask=search.LOWEST,
        ),
        Rule(ON_BOARDS, cases=boards),
    ],
    mistakes=[
        Mistake(
            "no minus",
            "a search that takes a child's value as it comes",
            "The child's value is for the player who moves there. What is it worth to you?",
            _combining(max),
        ),
        Mistake(
            "worst move counted",
            "a search that counts the move that is best for the opponent",
            "Is the minus inside your `max`, on each child's value? Is there a `min` anywhere?",
            _combining(lambda values: -max(values)),
        ),
    ],
    library=["ordered_moves"],
    read=read_number,
    miss=search.value_miss,
    noun="positions",
    stepper=True,
)

_BEST_MOVE = Task(
    "best_move",
    "Pick the move",
    search.true_value,
    rules=[
        *search.ONE_PLY_MOVES,
        Rule(
            "It judges each move at the top by the opponent's best reply, and so on to the end.",
            cases=deep_trees,
            ask="What value does your code give each move here, and is the best one returned?",
        ),
        Rule(ON_BOARDS, cases=search.live_boards),
    ],
    library=["ordered_moves"],
    read=read_move,
    accepts=search.keeps_the_value,
    miss=search.move_miss,
    diagnose=search.poor_chooser,
    noun="positions",
    stepper=True,
)

_Win = tuple[Move, Any] | None


def _ending(position: Any) -> tuple[Any, int, Move]:
    """The value, the plies left and the move, if the winner hurries and the loser holds out."""
    if position.outcome() is not None:
        return position.outcome(), 0, ""
    after = {move: _ending(position.play(move)) for move in position.moves()}
    endings = [(-value, plies + 1, move) for move, (value, plies, _) in after.items()]
    return max(endings, key=lambda ending: (ending[0], -ending[0] * ending[1]))


def _fastest(position: Any) -> _Win:
    value, plies, move = _ending(position)
    return (move, plies) if value > 0 else None


def _read_win(value: Any, position: Any) -> _Win:
    match value:
        case None:
            return None
        case (str(move), Real() as plies) if move in position.moves():
            return move, plies
    raise WrongKind("a legal move and a number of plies, such as `('a1', 3)`, or else `None`")


def _wins_that_fast(answer: _Win, truth: _Win, position: Any) -> bool:
    if answer is None or truth is None:
        return answer is truth
    return answer[1] == truth[1] and _ending(position.play(answer[0]))[:2] == (-1, truth[1] - 1)


def _same_move(answer: _Win, truth: _Win, _: Any) -> bool:
    return (answer and answer[0]) == (truth and truth[0])


def _win_miss(answer: _Win, truth: _Win, position: Any) -> str:
    fact = f"can force a win, and `{truth}` is right" if truth else "can't force a win"
    return f"{mover(position)} is to move and {fact}. Yours says `{answer}`."


def _both_ways(*shapes: Any) -> list[Any]:
    """Each tree and its mirror image, so that no order of moves is lucky."""

    def mirror(shape: Any) -> Any:
        return [*map(mirror, shape[::-1])] if isinstance(shape, list) else shape

    return trees(each for shape in shapes for each in (shape, mirror(shape)))


_IN_3, _IN_5 = [[1]], [[[[1]]]]  # moves that win in so many plies, with every reply forced
_RACES = "..O/.XX/OXO", "XO./.../...", "X.O/.../X.O", "X../.O./O.X", ".X./XO./..O"

_FASTEST_WIN = Task(
    "fastest_win",
    "Win in how many?",
    _fastest,
    rules=[
        Rule(
            "It finds a move that wins at once, and returns it first in a pair.",
            cases=[*trees([[1], [1, -1], [-1, 1]]), *trees([[-1], [1, -1]], player=1)],
            holds=_same_move,
            ask="After your winning move, whose turn is it, and what does `outcome()` say?",
        ),
        Rule(
            "A win at once takes 1 ply.",
            cases=trees([[1], [-1, 1]]),
            ask="How many plies are left in a finished game? How many does a move add?",
            label="plies miscounted",
        ),
        Rule(
            "If the best that it can get is a draw or a loss, it returns `None`.",
            cases=trees([[-1], [0], [0, -1], [[-1]], [[0]], [[[0]]], [[[-1]]]]),
            ask="Who wins here, if anyone? What does your code take for a win of its own?",
        ),
        Rule(
            "It finds a win further down, and prefers it to a quick draw or loss.",
            cases=_both_ways([_IN_3], [0, _IN_3], [-1, _IN_3], [0, _IN_5]),
            holds=_same_move,
            ask="Does the sign change at every ply? Do you compare the values before the plies?",
        ),
        Rule(
            "The count is exact for a longer win too, where a move of either player adds 1.",
            cases=trees([[_IN_3], [_IN_5]]),
            ask="Count the plies of the one line here. How does your code get its number?",
            label="plies miscounted",
        ),
        Rule(
            "A win counts only if no reply escapes it.",
            cases=_both_ways([[[1], [-1]]], [[[1], [0]]], [[[1], 0]], [[[1], -1]]),
            ask="If one reply loses and another draws, which will your opponent play?",
        ),
        Rule(
            "Of two wins it takes the sooner.",
            cases=_both_ways([1, _IN_3], [_IN_3, _IN_5]),
            ask="When two moves both win, what decides between them, and which way round?",
        ),
        Rule(
            "The loser holds out as long as possible.",
            cases=_both_ways([[[1], [_IN_3]]]),
            ask="If all your moves lose, which would you play? A forced win must beat that one.",
        ),
        Rule(
            "On a tree, a game can also be won on the opponent's move.",
            cases=trees([[[1]], [[[[1]]]], [0, [1, 1]]]),
            ask="Can `outcome()` be 1? Who has won then?",
        ),
        Rule(
            "At every level, and for either player, the winner hurries and the loser holds out.",
            cases=lambda: [*_both_ways([[[1, _IN_3]]]), *deep_trees()],
            ask="Does every call weigh all its moves, by the value and then by the plies?",
        ),
        Rule(
            "It works on a board too, where many orders of moves lead to one position.",
            cases=lambda: [*search.live_boards(), *(MNK.from_diagram(b, 3) for b in _RACES)],
        ),
    ],
    library=["ordered_moves"],
    read=_read_win,
    accepts=_wins_that_fast,
    miss=_win_miss,
    noun="positions",
)


def _average(position: Any) -> float:
    return expectimax(position).value


def _treats_moves_alike(learner: Learner) -> None:
    one, two = (learner(tree).value for tree in trees([[-1], [-1, -1]]))
    if one == -1 and two == 1:
        raise learner.miss("With one losing move it says -1, and with two of them it says 1.")


_EXPECTIMAX_VALUE = Task(
    "expectimax_value",
    "Play a careless opponent",
    _average,
    rules=[
        *search.one_ply_rules()[:3],
        Rule(
            "A second move is scored from the same side as the first.",
            test=_treats_moves_alike,
            ask="Does what you hand to a child change from one round of your loop to the next?",
        ),
        *search.one_ply_rules()[3:],
        Rule(
            "A game that ends on the opponent's move is scored from your side too.",
            cases=both_sides([[[1]], [[-1]], [[0]]]),
            ask="After your move and one reply, whose turn is it? Whose score is `outcome()` then?",
        ),
        Rule(
            "The opponent's turn is worth the exact average of all their replies.",
            cases=both_sides([[[1, 0]], [[1, -1]], [[1, 1, -1]], [[0, -1, -1, 1]]]),
            ask="Each reply is as likely as any other. What do you add up, and divide by?",
        ),
        Rule(
            "On each of your later turns you take your best move again.",
            cases=both_sides([[[[1]]], [[[1, 0]]], [[[-1, 1]]], [[[-1, -1]]], [[[[[0, 1]]]]]]),
            ask="Only the opponent is careless. Two plies down, does your code know who that is?",
        ),
        Rule(
            "In a bigger tree, it takes the best or the average afresh at every position.",
            cases=deep_trees,
            ask=search.LOWEST,
        ),
        Rule(ON_BOARDS, cases=boards),
    ],
    mistakes=[
        Mistake(
            "both play at random",
            "a search that averages on your own turns too",
            "Only the opponent is careless. What do you do with your own choices?",
            _combining(lambda values: -fmean(values)),
        ),
    ],
    library=["ordered_moves"],
    read=read_number,
    same=close,
    miss=search.value_miss,
    noun="positions",
)

_HOPE, _HOPE_NODES = 0.8, 20


def _is_a_plain_game(learner: Learner) -> None:
    tree = search.read_tree(learner.answer, _HOPE_NODES)
    for node in search.nodes_of(tree):
        if len(node.moves()) > 2:
            raise Miss(f"`{node}` has {len(node.moves())} moves.")
        if not node.moves() and node.branches not in RESULTS:
            raise Miss(f"One leaf is {brief(node.branches)}.")
    if tree.player or not tree.moves():
        raise Miss("MAX has no move at the top of this tree.")


def _can_draw(learner: Learner) -> None:
    tree = search.read_tree(learner.answer, _HOPE_NODES)
    if value := search.true_value(tree):
        raise Miss(f"Under best play it is worth {value} to MAX.", picture_of(tree))


def _hopes(learner: Learner, least: float = -1) -> str:
    """Whether a losing move has the one best average, and that is above `least`."""
    tree = search.read_tree(learner.answer, _HOPE_NODES)
    moves = trees([branch] for branch in tree.branches)  # each as if it were the only one
    losing = [_average(move) for move in moves if search.true_value(move) < 0]
    safe = max(_average(move) for move in moves if search.true_value(move) == 0)
    if not losing:
        raise Miss("No move at the top loses against best play.", picture_of(tree))
    if losing[0] <= max(safe, least):
        what = f"The losing move averages {losing[0]:.3g}, and the safe one {safe:.3g}."
        raise Miss(what, picture_of(tree))
    return f"The bot expects {losing[0]:.3g}, and best play gives it -1."


_FALSE_HOPE = Task(
    "false_hope",
    "Fool the optimist",
    rules=[
        search.is_a_tree(_HOPE_NODES),
        Rule(
            "MAX starts, no position has more than two moves, and every leaf is -1, 0 or 1.",
            test=_is_a_plain_game,
        ),
        Rule("Under best play it is a draw.", test=_can_draw, ask="Whose turn is each list?"),
        Rule(
            "The move with the better average loses against best play.",
            test=_hopes,
            ask="MIN needs only one line that wins. What can all the other lines be?",
        ),
        Rule(
            f"That move averages more than {_HOPE}.",
            test=lambda learner: _hopes(learner, _HOPE),
            ask="How likely is a careless MIN to find the winning line? What would halve that?",
        ),
    ],
    edition=2,
)


def _plan_size(position: Any, mine: bool = True) -> float:
    if (outcome := position.outcome()) is not None:
        return 1 if (outcome if mine else -outcome) >= 0 else inf
    sizes = [_plan_size(position.play(move), not mine) for move in position.moves()]
    return min(sizes) if mine else sum(sizes)


_PLAN_SIZE = Task(
    "plan_size",
    "How much must you remember?",
    lambda position: _plan_size(position),
    rules=[
        Rule(
            "A finished game counts 1 if you have won or drawn it, and `inf` if you have lost.",
            cases=both_sides(RESULTS),
            ask="You are the side to move, whichever that is. Is a draw over? Is it a loss?",
        ),
        Rule(
            "So does a game that ends after forced moves, whoever's turn it is then.",
            cases=both_sides(s for r in RESULTS for s in ([r], [[r]], [[[r]]])),
            ask="Whose score is `outcome()` there? And are you counting games, or positions?",
        ),
        Rule(
            "On your turn one move is enough, and it must not lose.",
            cases=both_sides(search.WINS + search.DRAWS),
            ask="How many of your own moves does a plan need? Which, if one of them gives `inf`?",
        ),
        Rule(
            "On the opponent's turn every reply counts, and one that beats you spoils the plan.",
            cases=both_sides([replies] for replies in search.WINS + search.DRAWS),
            ask="The plan needs an answer to each reply. How many games is that in all?",
        ),
        Rule(
            "On each of your turns it takes the smallest safe plan, even a draw before a win.",
            cases=lambda: [*_both_ways([0, [1, 1]], [[0, 0], [0, 0, 0]]), *deep_trees()],
            ask="Do you compare all your moves, by nothing but the size of their plans?",
        ),
        Rule(ON_BOARDS, cases=boards),
    ],
    library=["ordered_moves"],
    read=read_number,
    noun="positions",
    edition=2,
)

TASKS = _NEGAMAX, _BEST_MOVE, _FASTEST_WIN, _EXPECTIMAX_VALUE, _FALSE_HOPE, _PLAN_SIZE

UNSEEN: dict[str, Draw] = {
    "negamax": search.new_positions,
    "best_move": search.new_choices,
    "fastest_win": search.new_live_positions,
    "expectimax_value": search.new_positions,
    "plan_size": search.new_positions,
}
