"""Lesson 04: alpha-beta."""

from collections.abc import Callable
from functools import partial
from itertools import product
from math import inf
from numbers import Real
from typing import Any

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.tasks import Mistake, Rule, Task
from course_lib.checks.values import (
    WrongKind,
    brief,
    picture_of,
    read_move,
    read_number,
    without_numpy,
)
from course_lib.game import Move
from course_lib.games import MNK, Tree
from course_tools.tasks import _searches as search
from course_tools.tasks import _windows as windows
from course_tools.tasks._pruning import leaves_read, pruning_rules
from course_tools.tasks._samples import along_random_games
from course_tools.tasks._searches import FORKS, ON_BOARDS, deep_trees, leaves_of, trees, true_value
from course_tools.tasks._trees import RESULTS
from course_tools.tasks.unseen import Draw

_PRACTICE = (
    Tree([[[8, 3], [9, 5]], [[2, 6], [12, 7]], [[10, 1], [4, 11]]]),
    Tree([[[[11, 14], [7, 16]], [[13, 12], [2, 15]]], [[[9, 3], [5, 18]], [[17, 1], [6, 10]]]]),
    Tree([[[6, 9], [11, 2], [4, 8]], [[3, 5], [7, 1]], [10, [12, 13]]], player=1),
)


def _skipped(tree: Tree, **how: Any) -> set[int]:
    return set(leaves_of(tree).values()) - set(leaves_read(tree, **how))


def _numbers(value: Any) -> list[Any] | None:
    items = list(value) if hasattr(value, "__len__") and not isinstance(value, str) else [None]
    return without_numpy(items) if all(isinstance(item, Real) for item in items) else None


def _three_lists(learner: Learner) -> None:
    answer = learner.answer
    if not isinstance(answer, list | tuple) or len(answer) != 3 or None in map(_numbers, answer):
        raise Miss(f"Give something like `[[4, 2], [], [7]]`, not {brief(answer)}.")
    for number, (tree, scores) in enumerate(zip(_PRACTICE, answer, strict=True), 1):
        if strange := set(scores) - set(leaves_of(tree).values()):
            raise Miss(f"No leaf of tree {number} has the score {min(strange)}.", picture_of(tree))


def _predicts(number: int, learner: Learner) -> str:
    """Points to the branch in which the answer first goes wrong, without saying how."""
    tree, given = _PRACTICE[number - 1], set(learner.answer[number - 1])
    leaves, truth = leaves_of(tree), _skipped(tree)
    if given == truth:
        return f"Right on all {number} trees."
    leaf = next(path for path, score in leaves.items() if score in given ^ truth)
    # The cutoff in dispute, real or imagined, drops the largest branch that is skipped whole.
    skipped = truth if leaves[leaf] in truth else given
    branch = next(
        leaf[:plies]
        for plies in range(1, len(leaf) + 1)
        if all(score in skipped for path, score in leaves.items() if path.startswith(leaf[:plies]))
    )
    parent = f"`{' '.join(branch[:-1])}`" if branch[:-1] else "the top"
    raise Miss(
        f"Tree {number}: from the left, your first slip is at the branch `{' '.join(branch)}`. "
        f"What are α and β at {parent} just before that branch, and does the search go in?",
        picture_of(tree),
    )


def _slip_on_paper(learner: Learner) -> Mistake | None:
    _three_lists(learner)

    def matches(skipped: Callable[[Tree], Any]) -> bool:
        return [*map(set, learner.answer)] == [set(skipped(tree)) for tree in _PRACTICE]

    if matches(leaves_read):
        return Mistake("read leaves listed", "the leaves that are read", "Which are skipped?")
    if matches(partial(_skipped, deep=False)):
        does = "a search in which a node knows only its parent's best so far"
        return Mistake("only the parent's bound used", does, "How far down does a bound travel?")
    for player, name in enumerate(("MAX", "MIN")):
        if matches(partial(_skipped, cutters=[player])):
            does = f"a search that cuts off only at {name} nodes"
            return Mistake("cutoffs for one player only", does, "When can the other player stop?")
    if matches(lambda tree: _skipped(Tree(tree.branches))):
        return Mistake(
            "wrong player first", "trees in which MAX always starts", "Who starts tree 3?"
        )
    return None


_SKIPPED_LEAVES = Task(
    "skipped_leaves",
    "Predict the cutoffs",
    rules=[
        Rule("It is three lists of leaves' scores, one for each tree.", test=_three_lists),
        Rule("In tree 1, a player stops when α ≥ β, and only then.", test=partial(_predicts, 1)),
        Rule("In tree 2, α and β are carried all the way down.", test=partial(_predicts, 2)),
        Rule("In tree 3, the same holds with MIN at the top.", test=partial(_predicts, 3)),
    ],
    diagnose=_slip_on_paper,
)


def _with_windows(positions: list[Any]) -> list[Any]:
    narrow = [(p, *windows.NARROW[n % len(windows.NARROW)]) for n, p in enumerate(positions)]
    return [*windows.windowed(positions), *narrow]


_ALPHABETA_VALUE = Task(
    "alphabeta_value",
    "Alpha-beta in one case",
    windows.value_in,
    rules=[
        *windows.window_rules(),
        Rule(
            "Given a small tree again with a wider window, it does not repeat its earlier bound.",
            cases=windows.windowed(trees([[0.3, 0.4], [0.4, 0.3]]), [(-inf, 0.2), (-inf, inf)]),
            ask="Does it remember results? Is a result that came from a cutoff true of any window?",
        ),
        Rule(
            "Further down, too, no cutoff changes a value inside the window.",
            cases=lambda: _with_windows(deep_trees()),
            ask="Are both ends of the window turned round at every ply? Can a bound, or a result "
            "that was only a bound, get from one call into another where it doesn't belong?",
        ),
        Rule(ON_BOARDS, cases=lambda: _with_windows(search.boards())),
        *pruning_rules(tuple),
    ],
    library=["ordered_moves"],
    takes="position alpha beta",
    read=read_number,
    accepts=windows.is_value_or_bound,
    miss=windows.window_miss,
    diagnose=windows.window_handed_down,
    stepper=True,
)


def _trusts_a_bound(learner: Learner) -> Mistake | None:
    """Whether a later move can win a tie, and a poor move is chosen only when it comes later."""

    def picks(*shapes: Any) -> set[Move]:  # many times, as ties may be broken by chance
        return {learner.ask(tree, read=read_move) for tree in trees(shapes * 12)}

    poor = [0, -1], [-1, 0]
    first, last = picks(*([p, 0] for p in poor)), picks(*([0, p] for p in poor))
    if first == {"b"} and "b" in last and "b" in picks([0, 0]) and picks([0, -1]) == {"a"}:
        return Mistake(
            "bound taken for a tie",
            "a search that lets a later move replace the best when their values come back equal",
            "A search that was cut off says 'at most this much'. Is that as good as 'exactly'?",
        )
    return None


_AFTER_A_LOSS = [[-1, [1, -1], 0], [-1, [-1, 1], 0], [0, [1, -1], -1], [0, [-1, 1], -1]]
# The last has scores of its own, so that no table can know its repeated position already.
_LATER_IS_BETTER = [[0, [[0, 1]]], [0, [[1, 0]]], [[0.3, [0.3, 0.4]], [[0.3, 0.4]]]]

_ALPHABETA_MOVE = Task(
    "alphabeta_move",
    "Pick the move, and prune",
    true_value,
    rules=[
        *search.ONE_PLY_MOVES,
        Rule(
            "It judges its first move by the opponent's best reply, wherever that stands.",
            cases=trees([[b, c], a] for a, b, c in product(RESULTS, repeat=3) if a >= min(b, c)),
            ask="What window does the first move get here, and what value comes back for it?",
        ),
        Rule(
            "A later move, searched with a narrower window, is chosen just if it is really better.",
            cases=lambda: trees([*FORKS, *_AFTER_A_LOSS, *_LATER_IS_BETTER]) + deep_trees(),
            ask="You are sure of `alpha`. Which end of the child's window is that, with what sign? "
            "What does a result on that end tell you? Is one remembered as if it were exact?",
        ),
        Rule(ON_BOARDS, cases=search.live_boards),
        *pruning_rules(None),
    ],
    library=["ordered_moves"],
    read=read_move,
    accepts=search.keeps_the_value,
    miss=search.move_miss,
    diagnose=lambda learner: search.poor_chooser(learner) or _trusts_a_bound(learner),
    noun="positions",
    stepper=True,
)

_BOARDS = (3, 4, 3), (5, 3, 3), (4, 5, 3)
_BUDGET = 3_000


def _read_order(value: Any, *_: Any) -> list[Move]:
    in_order = isinstance(value, list | tuple) or hasattr(value, "ndim")
    if not in_order or not all(isinstance(move, str) for move in value):
        raise WrongKind("a list of moves")
    return [*map(str, value)]


def _order_miss(order: list[Move], legal: list[Move], *_: Any) -> str:
    if strange := [move for move in order if move not in legal]:
        return f"{brief(strange[0])} is in your list, and is not a legal move here."
    move = next(move for move in legal if order.count(move) != 1)
    return f"`{move}` is in your list {order.count(move)} times."


def _keeps_to_the_budget(learner: Learner) -> str:
    visited, orders = 0, dict[MNK, list[Move]]()

    def value(position: MNK, alpha: int, beta: int) -> int:
        nonlocal visited
        if (visited := visited + 1) > _BUDGET:
            raise _over_budget(orders)
        if (outcome := position.outcome()) is not None:
            return outcome
        if position not in orders:
            orders[position] = order = learner.ask(position, read=_read_order)
            if sorted(order) != sorted(position.moves()):
                raise learner.miss(_order_miss(order, position.moves()), status="wrong")
        for move in orders[position]:
            if (alpha := max(alpha, -value(position.play(move), -beta, -alpha))) >= beta:
                break
        return alpha

    for board in _BOARDS:
        value(MNK.start(*board), -1, 1)
    return f"Three boards solved in {visited:,} positions, of {_BUDGET:,}."


def _over_budget(orders: dict[MNK, list[Move]]) -> Miss:
    """With the plainest place where the order starts badly."""

    def miss(position: MNK, fault: str, ask: str) -> Miss:
        what = f"Here {search.mover(position)} is to move, and your order starts with "
        what += f"`{orders[position][0]}`, {fault}."
        return Miss(f"The search ran out of positions. {what}", picture_of(position), ask=ask)

    for p in sorted(orders, key=lambda p: (len(p.cells()), -len(p.moves()))):
        wins = [move for move in p.moves() if p.play(move).outcome() == -1]
        if wins and orders[p][0] not in wins:
            ask = "What is `outcome()` after a winning move? Does your sort put that move first?"
            return miss(p, f"though `{wins[0]}` wins at once", ask)
    for p in [p for p in orders if len(p.moves()) == len(p.cells())]:
        lines = {move: sum(move in line for line in p.lines()) for move in p.moves()}
        if (has := lines[orders[p][0]]) < (most := max(lines.values())):
            ask = "When no move wins at once, which cells are best? Do they come first, or last?"
            return miss(p, f"which lies on {has} lines where another cell lies on {most}", ask)
    return Miss("The search ran out of positions, though your order does put wins first.")


_ORDER_MOVES = Task(
    "order_moves",
    "Beat a budget",
    lambda position: position.moves(),
    lambda: [p for p in along_random_games(_BOARDS, 2) if p.moves()],
    rules=[
        Rule(
            "It returns a list of legal moves, on a board of any shape.",
            holds=lambda order, legal, _: set(order) <= set(legal),
            ask="Can a cell that is taken, or one from another board, get into your list?",
        ),
        Rule(
            "Every legal move is in the list, once.",
            ask="Is a move dropped when you find a good one, or added twice?",
        ),
        Rule(
            f"Good moves come so early that {_BUDGET:,} positions solve the three boards.",
            test=_keeps_to_the_budget,
            ask="After the wins, do the cells on most lines come first, in every position?",
            status="wasteful",
        ),
    ],
    library=["lines", "after", "evaluate"],
    read=_read_order,
    same=lambda order, legal: sorted(order) == sorted(legal),
    miss=_order_miss,
    noun="boards",
    max_calls=5_000,
)


def _sixteen(learner: Learner) -> Tree:
    row = _numbers(learner.answer)
    if row is None or sorted(row) != [*range(1, 17)]:
        missing = min(set(range(1, 17)) - set(row), default=0) if row else 0
        raise Miss(f"Yours is {brief(learner.answer)}{f', with no {missing}' * bool(missing)}.")
    while len(row) > 1:
        row = [row[i : i + 2] for i in range(0, len(row), 2)]
    return Tree(row[0])


def _has_sixteen(learner: Learner) -> None:
    _sixteen(learner)


def _never_stops(player: int, learner: Learner) -> str:
    tree = _sixteen(learner)
    if skipped := _skipped(tree, cutters=[player]):
        path = next(path for path, score in leaves_of(tree).items() if score in skipped)
        node = " ".join(path[: path.rindex("b")])
        raise Miss(f"After `{node}`, the search never tries the second move.", picture_of(tree))
    return "Alpha-beta reads all 16 leaves."


_NO_CUTOFFS = Task(
    "no_cutoffs",
    "Leave nothing to skip",
    rules=[
        Rule("It is a list of the numbers from 1 to 16, each once.", test=_has_sixteen),
        Rule(
            "MIN is never cut off: its first move always comes back above α.",
            test=partial(_never_stops, 1),
            ask="What is MAX sure of by then, from any level above? Can that be made smaller?",
        ),
        Rule(
            "MAX is never cut off: its first move always comes back below β.",
            test=partial(_never_stops, 0),
            ask="What is MIN sure of by then? Can that be made larger?",
        ),
    ],
    edition=2,
)

_MOST_NODES = 20


def _leaves_differ(learner: Learner) -> None:
    scores = [*leaves_of(search.read_tree(learner.answer, _MOST_NODES)).values()]
    if twice := [score for score in scores if scores.count(score) > 1]:
        raise Miss(f"More than one leaf is {twice[0]}.")


def _costs_more(times: int, learner: Learner) -> str:
    tree = search.read_tree(learner.answer, _MOST_NODES)
    given, best = len(leaves_read(tree)), len(leaves_read(tree, order=true_value))
    counts = f"Leaves read: {given} from left to right, and {best} with the best move first."
    if best <= given or best < times * given:
        raise Miss(counts, picture_of(tree))
    return counts


_BEST_IS_DEAR = Task(
    "best_is_dear",
    "Beat the best order",
    rules=[
        search.is_a_tree(_MOST_NODES),
        Rule("Its leaves all differ, so that there is one best order.", test=_leaves_differ),
        Rule(
            "With the best move first, alpha-beta reads more leaves than from left to right.",
            test=partial(_costs_more, 1),
            ask="Where two replies would each cause a cutoff, must the stronger be the cheaper?",
        ),
        Rule(
            "It reads at least three times as many.",
            test=partial(_costs_more, 3),
            ask="Which part does only the best order go into? Can it be made to read more there?",
        ),
    ],
    edition=2,
)

TASKS = _SKIPPED_LEAVES, _ALPHABETA_VALUE, _ALPHABETA_MOVE, _ORDER_MOVES, _NO_CUTOFFS, _BEST_IS_DEAR

UNSEEN: dict[str, Draw] = {
    "alphabeta_value": lambda rng: _with_windows(search.new_positions(rng)),
    "alphabeta_move": search.new_choices,
    "order_moves": lambda rng: [p for p in along_random_games(_BOARDS, 1, rng) if p.moves()],
}
