"""The rules that every search keeps to, whether it returns a value or a move."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import permutations, product
from random import Random
from typing import Any

from course_lib.checks.learner import Learner, Miss, Unreadable
from course_lib.checks.tasks import Mistake, Rule
from course_lib.checks.values import brief, read_move
from course_lib.game import Move
from course_lib.games import MNK, Tree
from course_lib.search import minimax
from course_tools.tasks._samples import near_the_end
from course_tools.tasks._trees import (
    RESULTS,
    both_sides,
    random_trees,
    size,
    small_trees,
    smallest_first,
)

WINS = [[1, -1], [-1, 1], [1, 0], [0, 1], *map(list, permutations(RESULTS)), [0, 0, 0, 1], [1, 1]]
DRAWS = [[0, -1], [-1, 0], [-1, 0, -1], [0]]
LOSSES = [[-1], [-1, -1]]
FRACTIONS = [[0.25, 0.5], [0.5, 0.25], [-0.5, -0.25], [-0.25, -0.5], [0, 0.125], [0.75, 1]]
FORKS = [[a, [b, c]][::way] for way in (1, -1) for a, b, c in product(RESULTS, repeat=3)]
"""A move that ends the game, and one that leaves the opponent a choice."""

AGAIN = both_sides(s for t in ([0, 1], [1, 0]) for s in ([[0, t], [t]], [[t], [t, 0]], [t, [t]]))
"""A position that comes twice: first cut off and then needed in full, or for the other side."""
_ANY_SCORE = "Any score between -1 and 1 counts as it is, not only a win, a draw or a loss."


def trees(shapes: Iterable[Any], player: int = 0) -> list[Tree]:
    return [Tree(shape, player) for shape in shapes]


@cache
def deep_trees() -> list[Tree]:
    made = [*both_sides([*FORKS, [0, [[-1, [0, 0]]]]]), *AGAIN]
    found = [*small_trees(4), *made, *random_trees(70, 3), *random_trees(50, 4, seed=1)]
    return [tree for tree in smallest_first(found) if size(tree) > 3]


@cache
def boards() -> list[MNK]:
    return near_the_end([(3, 3, 3), (3, 4, 3)], 4, 5)


def live_boards() -> list[MNK]:
    return [board for board in boards() if board.moves()]


def new_positions(rng: Random) -> list[Any]:
    """Like `deep_trees` and `boards`, and no bigger."""
    found = [t for depth in (3, 4) for t in random_trees(15, depth, seed=rng.getrandbits(32))]
    most = size(deep_trees()[-1])
    fitting = [tree for tree in smallest_first(found) if size(tree) <= most]
    return [*fitting, *near_the_end([(3, 3, 3), (3, 4, 3)], 1, 5, rng)]


def new_live_positions(rng: Random) -> list[Any]:
    return [position for position in new_positions(rng) if position.moves()]


def new_choices(rng: Random) -> list[Any]:
    """Positions in which some move is a mistake, so that a guess seldom passes them all."""
    positions = [*new_positions(rng), *new_positions(rng)]
    return [p for p in positions if len({true_value(p.play(move)) for move in p.moves()}) > 1]


def true_value(position: Any) -> float:
    return minimax(position).value


def mover(position: Any) -> str:
    """The side to move, with a reminder where the picture's numbers are the other side's."""
    if not isinstance(position, Tree):
        return "XO"[int(position.player)]
    return "MIN (the leaves show MAX's scores)" if position.player else "MAX"


def worth(position: Any, value: float) -> str:
    """A position's value as a clause, which calls a finished game finished."""
    if position.outcome() is None:
        return f"this is worth {value + 0:.4g} to the side to move, {mover(position)}"
    return f"this game is over. The turn would pass to {mover(position)}, who scores {value}"


def value_miss(answer: float, value: float, position: Any) -> str:
    return f"{worth(position, value)}. Yours says {brief(answer)}."


def keeps_the_value(move: Move, value: float, position: Any) -> bool:
    return -true_value(position.play(move)) == value


def move_miss(move: Move, value: float, position: Any) -> str:
    return (
        f"{mover(position)} is to move, and can get {value}. "
        f"Yours plays `{move}`, which gets {0 - true_value(position.play(move))}."
    )


def one_ply_rules(cases: Callable[[list[Tree]], list[Any]] = list) -> list[Rule]:
    """Of a search that returns a value. `cases` adds any other arguments to a list of trees."""
    return [
        Rule(
            "A won or lost game is worth its `outcome()` with no change of sign, for the first "
            "player and the second player alike.",
            cases=cases(trees([1, -1]) + trees([1, -1], player=1)),
            ask="The value is for the side to move. For whom does `outcome()` already speak?",
        ),
        Rule(
            "A drawn game is over too, and is worth 0.",
            cases=cases(both_sides([0])),
            ask="Follow an `outcome()` of 0 through your code. Which way does each test go?",
        ),
        Rule(
            "A move that leaves the opponent with -1 is worth 1 to the player who makes it.",
            cases=cases(trees([[1]])),
            ask="The child's score is for the player who moves there. Is its sign changed just "
            "once? And does the result then replace your best so far, and get returned?",
        ),
        Rule(
            "Of several moves the best counts, wherever it stands.",
            cases=cases(trees(WINS)),
            ask="Does the loop see every move? Does it keep the largest value, from your own side?",
        ),
        Rule(
            "The best move counts even if it only draws, or if every move loses.",
            cases=cases(trees(LOSSES + DRAWS)),
            ask="What is your best so far before any move is tried? Can a poor move replace it?",
        ),
        Rule(
            "The second player, too, takes the move that is best for them.",
            cases=cases(trees(WINS + DRAWS + LOSSES, player=1)),
            ask="Does your code treat the two players differently? Whose score is it comparing?",
        ),
        Rule(_ANY_SCORE, cases=cases(trees(FRACTIONS))),
    ]


def _returns_something(learner: Learner) -> None:
    if (call := learner(Tree([1]))).error is None and call.value is None:
        ask = (
            "A finished game has no move. Can the child's `None` take the place of your own move, "
            "under the same name? Or does no move ever replace the `None` that you start with?"
        )
        raise Unreadable("It returned `None`, and not a move.", ask=ask, call=call)


ONE_PLY_MOVES = [
    Rule("Given one move, it does not return `None`.", test=_returns_something),
    Rule("Given one move, which wins, it returns that move's name.", cases=trees([[1]])),
    Rule(
        "It takes a win in one, wherever that stands among the moves.",
        cases=trees([[1, -1], [-1, 1], [-1, 1, -1], [-1, -1, -1, 1]]),
        ask="Do you judge the position after each move, and whose value is that? Do you update "
        "the best value and its move together?",
    ),
    Rule(
        "A draw counts as better than a loss, and worse than a win.",
        cases=trees(DRAWS + WINS),
        ask="What value does your code give the drawing move here, and what is that compared with?",
    ),
    Rule("Even when every move loses, it returns one of them.", cases=trees(LOSSES)),
    Rule(
        "It chooses for the side to move, also when that is the second player.",
        cases=trees(WINS + DRAWS + LOSSES, player=1),
        ask="Are the values that you compare MAX's, or those of the player who is choosing?",
    ),
    Rule(_ANY_SCORE, cases=trees(FRACTIONS)),
]

LOWEST = "Try it on the parts of this tree. Which is the smallest that it gets wrong?"
ON_BOARDS = "It is right on real boards too, with their many moves and repeated positions."


def poor_chooser(learner: Learner) -> Mistake | None:
    """The pattern, if there is one, in what an answer does with the smallest choices."""
    if learner.ask(Tree([1])) == "a" and learner.ask(Tree([0])) is None:
        ask = "What is your best so far before any move? Can a draw, or a loss, beat that?"
        return Mistake("no move unless it wins", "a search that picks a move only if it wins", ask)
    picks = [(t, learner.ask(t, read=read_move)) for t in trees(permutations(RESULTS))]
    if all(tree.play(move).branches == -1 for tree, move in picks):
        ask = "The value after a move is your opponent's. Is it negated, once, before you compare?"
        return Mistake("worst move chosen", "a search for the mover's worst move", ask)
    if all(move == "c" for _, move in picks):
        ask = "Does your best value rise as you go? Is the move kept only then, and is it returned?"
        return Mistake("last move chosen", "a function that always ends on the last move", ask)
    hopeful = [[1, -1], 0], [[-1, 1], 0], [[-1, -1], 0], [0, [-1, 1]], [0, [-1, -1]], [0, 1], [1, 0]
    if [learner.ask(tree) for tree in trees(hopeful)] == list("aabbaba"):
        does = "a search in which the opponent makes the reply that is best for you"
        return Mistake("opponent helps", does, "Whose score does the level below try to raise?")
    return None


def read_tree(answer: Any, most: int) -> Tree:
    """An answer that is a tree of up to `most` nodes, or the lists for one."""
    try:
        tree = answer if isinstance(answer, Tree) else Tree(answer)
    except (ValueError, RecursionError):
        raise Miss(f"Give a tree, like `Tree([0, [1, 2]])`, not {brief(answer)}.") from None
    if size(tree) > most:
        raise Miss(f"This tree has {size(tree)} nodes. Use at most {most}.")
    return tree


def is_a_tree(most: int) -> Rule:
    def test(learner: Learner) -> None:
        read_tree(learner.answer, most)

    return Rule(f"It is a `Tree` of at most {most} nodes, leaves included.", test=test)


def nodes_of(tree: Tree) -> list[Tree]:
    return [tree, *(node for move in tree.moves() for node in nodes_of(tree.play(move)))]


def leaves_of(tree: Tree, path: str = "") -> dict[str, Any]:
    """Each leaf's score by its path, from left to right."""
    if not tree.moves():
        return {path: tree.branches}
    return {p: n for m in tree.moves() for p, n in leaves_of(tree.play(m), path + m).items()}
