"""Lesson 18: chains, all-moves-as-first counts, bridges, and what a search tree proves."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import pairwise, product
from numbers import Real
from random import Random
from typing import Any

from course_lib.checks.learner import Learner, Miss, once
from course_lib.checks.report import Example
from course_lib.checks.tasks import Rule, Task
from course_lib.checks.values import WrongKind, brief, picture_of, read_names
from course_lib.game import Move
from course_lib.games import MNK, Hex, Tree
from course_lib.search.mcts import mcts
from course_tools.tasks._mcts_trees import Node, contents, copy_of, walk
from course_tools.tasks.unseen import ANY_CASE, Draw

# Chains. A case is a list of rows, which need not come from a game.


def _who_connected(rows: list[str]) -> str | None:
    board = Hex.start(len(rows))
    marks = dict(zip(board.cells(), "".join(rows), strict=True))
    for player, mark in enumerate("XO"):
        near, far = board.edges(player)
        reached = [cell for cell in near if marks[cell] == mark]
        for cell in reached:  # the list grows as we go
            reached += [c for c in board.neighbours(cell) if marks[c] == mark and c not in reached]
        if {*reached} & {*far}:
            return mark
    return None


def _for_both(*diagrams: str) -> list[list[str]]:
    """Each board, and its mirror image, in which O has X's chains."""
    swapped = (each.translate(str.maketrans("XO", "OX")).split("/") for each in diagrams)
    mirrored = [list(map("".join, zip(*rows, strict=True))) for rows in swapped]
    return [each.split("/") for each in diagrams] + mirrored


def _scattered(sizes: tuple[int, ...] = (2, 3, 4, 5, 7, 11), seed: float = 0) -> list[list[str]]:
    rng = Random(seed)
    kinds = product(sizes, ("XO", "XXXOOO.", "XO."), range(8))
    return [["".join(rng.choices(marks, k=n)) for _ in range(n)] for n, marks, _ in kinds]


def _read_mark(value: Any, *_: Any) -> Any:
    if value is not None and not (isinstance(value, str) and value in ("X", "O")):
        raise WrongKind('`"X"`, `"O"` or `None`')
    return value


_CONNECTED = Task(
    "who_connected",
    "Who has connected?",
    _who_connected,
    _scattered,
    [
        Rule(
            "Stones that stop short of an edge have not connected.",
            cases=_for_both(".../.../...", ".X./.X./...", ".../.X./.X."),
            ask="Where must a chain start, and where must it end? What if neither side has one?",
        ),
        Rule(
            "A column of X's connects.",
            cases=[["X.."] * 3, [".X."] * 3, ["..X"] * 3, ["X."] * 2, [".X.."] * 4],
            ask="What is the number of the last row? Do you remember the cells that you have seen?",
        ),
        Rule(
            "A row of O's connects.",
            cases=[["OOO", "...", "..."], ["...", "OOO", "..."], ["...", "...", "OOO"]],
            ask="O starts in the first column. Which of a cell's two numbers says it has arrived?",
        ),
        Rule(
            "Joining the other player's edges counts for nothing.",
            cases=_for_both(".../XXX/...", "XXX/.../..."),
            ask="Which two edges are X's, and which are O's?",
        ),
        Rule(
            "An empty cell or the other side's stone breaks a chain.",
            cases=_for_both(".X./.../.X.", ".X./.O./.X.", ".O./.X./.X.", ".X./.X./.O."),
            ask="Do you look at what stands on every cell of the chain, the first and last too?",
        ),
        Rule(
            "Cells touch along the diagonal from `b1` to `a2`, and not that from `a1` to `b2`.",
            cases=_for_both("..X/.X./X..", "X../.X./..X"),
            ask="Each row lies half a cell to the right of the last. Which six steps are there?",
        ),
        Rule(
            "A chain may start at any stone on its edge, and may have dead ends.",
            cases=_for_both(
                "X..X./...X./...X./...X./...X.",
                ".X..X/.X.../.X.../.X.../.X...",
                "..X../.XXXX/.X..X/.X.../.X...",
                "..X../XXXX./X..X./...X./...X.",
            ),
            ask="When one way leads nowhere, do you go on to try the others?",
        ),
        Rule(
            "A chain may turn back on its way.",
            cases=_for_both("X..../X.XXX/XX..X/....X/....X", "....X/XXX.X/X.X.X/X.XXX/X...."),
            ask="Do you step in all six directions, for as long as there are new stones to reach?",
        ),
        Rule(
            "A chain can't leave the board on one side and come back on the other.",
            cases=_for_both("X../X.X/..X", "..X/X.X/X..", "X..../X..../....X/....X/....X"),
            ask="What does Python make of the index -1?",
        ),
        Rule("All that holds on crowded boards of any size.", ask="Do you try both players?"),
    ],
    read=_read_mark,
    show=lambda rows: Example("\n".join(" " * n + " ".join(row) for n, row in enumerate(rows))),
    noun="boards",
)

# All moves as first. A case is a list of playouts.

_Playouts = list[tuple[list[Move], float]]


def _amaf_counts(playouts: _Playouts) -> dict[Move, tuple[float, int]]:
    counts: dict[Move, tuple[float, int]] = {}
    for moves, score in playouts:
        for move in dict.fromkeys(moves[::2]):
            total, count = counts.get(move, (0, 0))
            counts[move] = total + score, count + 1
    return counts


def _games(*games: tuple[str, float]) -> _Playouts:
    return [(moves.split(), score) for moves, score in games]


def _is_pair(value: Any) -> bool:
    is_two = isinstance(value, tuple | list) and len(value) == 2
    return is_two and all(isinstance(number, Real) for number in value)


def _read_counts(value: Any, *_: Any) -> dict[Move, tuple[float, int]]:
    if not isinstance(value, Mapping) or not all(map(_is_pair, value.values())):
        raise WrongKind("a dict from moves to pairs, such as `{'a1': (1, 2)}`")
    return {move: tuple(pair) for move, pair in value.items() if any(pair)}


_AMAF = Task(
    "amaf_counts",
    "Count all moves as first",
    _amaf_counts,
    rules=[
        Rule(
            "A playout of one move gives that move `(score, 1)`, also when it is lost.",
            cases=[_games(("a1", 1)), _games(("b2", 0))],
            ask="Is the total first in the pair? Does a lost playout still add to the count?",
        ),
        Rule(
            "The opponent's moves are left out.",
            cases=[_games(("a1 b1", 1)), _games(("b2 a2", 0))],
            ask="The sides take turns. At which places in the list are your side's moves?",
        ),
        Rule(
            "Each later move of your side counts as if it had come first.",
            cases=[_games(("a1 b1 a2", 1)), _games(("c1 b2 a1 b1 c3 b3", 0))],
            ask="Do you go through the whole list, with the same score for all your side's moves?",
        ),
        Rule(
            "Totals and counts add up over the playouts in which your side made the move.",
            cases=[
                _games(("a1", 1), ("a1", 0), ("a1", 1)),
                _games(("a1 b1 a2", 1), ("b1 a2 a1 b2", 0), ("a2 b2 b1", 1)),
                _games(),
            ],
            ask="What happens to a move that is in the dict already? Who starts each playout?",
        ),
        Rule(
            "A draw adds 1/2 to the total.",
            cases=[_games(("a1 b1 c1", 0.5)), _games(("a1", 0.5), ("a1", 1))],
            ask="Do you add the score itself, or only ask whether it is a win?",
        ),
        Rule(
            "A move that comes up again in a playout counts once, if your side made it at all.",
            cases=[
                _games(("a1 b1 a1", 1)),
                _games(("a1 b1 a1 b1 c1", 0), ("a1 b1 c1 b1 c1", 1)),
                _games(("a1 b1 b1 a1", 1)),
                _games(("a1 a1 b1 c1", 1)),
            ],
            ask="Do you pick out your side's moves first, and only then drop the repeats?",
        ),
    ],
    read=_read_counts,
    noun="lists of playouts",
)

# Bridges. A case is a position, and the move that led to it.


@cache
def _gaps(size: int, player: int, last: Move) -> dict[Move, set[Move]]:
    """The cells that may make a gap with `last`, each with the stones that its bridge needs."""
    board = Hex.start(size)
    around = board.neighbours(last)
    ends = {cell: {*around} & {*board.neighbours(cell)} for cell in around}
    along = [edge for edge in board.edges(player) if last in edge]
    return {c: ends[c] for c in around if len(ends[c]) == 2 or any(c in edge for edge in along)}


def _saves(position: Hex, last: Move, stones: tuple[int, ...] = (1, 2)) -> list[Move]:
    mine = "XO"[position.player]
    return sorted(
        cell
        for cell, ends in _gaps(position.size, position.player, last).items()
        if position[cell] == "." and len(ends) in stones and all(position[e] == mine for e in ends)
    )


def _intrusions(
    sizes: Sequence[int] = [3] * 10 + [4] * 25 + [5] * 25 + [7] * 2, seed: float = 0
) -> list[tuple[Hex, Move]]:
    """From random games: those with a bridge to save, and some of the rest."""
    rng, found = Random(seed), {}
    for size in sizes:
        position = Hex.start(size)
        while (position := position.play(last := rng.choice(position.moves()))).outcome() is None:
            if _saves(position, last) or rng.random() < 0.3:
                found[position, last] = size, -len(position.moves())
    return sorted(found, key=found.__getitem__)


def _is_inland(position: Hex, last: Move) -> bool:
    return len(position.neighbours(last)) == 6


def _adds_none_inland(answer: list[Move], truth: list[Move], position: Hex, _: Move) -> bool:
    """A wrong cell on an edge is left to the rules about edges."""
    return all(cell in truth or not _is_inland(position, cell) for cell in answer)


def _inland_with(*counts: int) -> Callable[[Hex, Move], bool]:
    return lambda p, last: _is_inland(p, last) and len(_saves(p, last)) in counts


_SAVES = Task(
    "bridge_saves",
    "Save a bridge",
    lambda position, last: _saves(position, last),
    _intrusions,
    [
        Rule(
            "It gives only empty cells that touch `last`.",
            _is_inland,
            holds=lambda answer, _, p, last: {*answer} <= {*p.moves()} & {*p.neighbours(last)},
            ask="Which cells can share a gap with `last`? What if that cell is taken already?",
        ),
        Rule(
            "It finds the other cell of the gap between two stones of the side to move, X or O.",
            _inland_with(1),
            holds=lambda answer, truth, *_: truth[0] in answer,
            ask="Whose bridge is it? Which two cells touch both `last` and the saving cell? "
            "`neighbours` gives cells in reading order, and not round the ring.",
        ),
        Rule(
            "Away from the edges, a bridge needs a stone of the side to move at both ends.",
            _inland_with(0, 1),
            holds=_adds_none_inland,
            ask="Two cells touch both cells of the gap. Do you ask that each holds your stone?",
        ),
        Rule(
            "One stone can step into several bridges, and each has its saving cell.",
            _inland_with(2, 3),
            holds=lambda answer, truth, *_: {*truth} <= {*answer},
            ask="Do you go on looking after the first?",
        ),
        Rule(
            "A bridge between two stones also counts when `last` is on an edge.",
            lambda p, last: not _is_inland(p, last) and _saves(p, last, (2,)),
            holds=lambda answer, _, p, last: {*_saves(p, last, (2,))} <= {*answer},
            ask="`last` has fewer than six neighbours here. Does your code rely on six?",
        ),
        Rule(
            "A gap along either of your own edges needs only one stone.",
            lambda p, last: _saves(p, last, (1,)),
            holds=lambda answer, truth, *_: {*truth} <= {*answer},
            ask="How many cells touch both cells of such a gap? Do you look at both your edges?",
        ),
        Rule(
            "On an edge too, the two cells of a gap touch each other.",
            holds=lambda answer, _, p, last: {*answer} <= {*p.neighbours(last)},
            ask="A stone that lies on its edge touches two cells of it. Are they a gap?",
        ),
        Rule(
            "A bridge to an edge needs your stone, and both cells of its gap on your own edge.",
            ask="Whose edge is it? Are `last` and the saving cell both on it? Is that cell empty, "
            "and whose stone touches both?",
        ),
    ],
    library=["neighbours", "edges"],
    read=lambda value, *_: sorted({*read_names(value)}),
    show=lambda position, last: picture_of(position, overlay={last: "last"}),
    noun="positions",
)

# Playouts. Each rule looks at the same few dozen, move by move.

_STARTS = (
    Hex.start(4),
    Hex.from_diagram("...../...X./O..../..X../....."),
    Hex.from_diagram("...../...X./.X.O./.O.../....."),  # to save at c3 is to step into a bridge
)
_Runs = tuple[tuple[Hex, float], ...]
_RUNS: _Runs = tuple(product(_STARTS, range(30)))
"""Each is a position and a seed."""
_Step = tuple[Hex, Move, list[Move]]
"""A position, the move that was made in it, and the moves that would have saved a bridge."""


def _read_moves(value: Any, *_: Any) -> list[Move]:
    if not isinstance(value, list | tuple) or not all(isinstance(move, str) for move in value):
        raise WrongKind("a list of moves")
    return list(value)


@once
def _playouts(learner: Learner, runs: _Runs) -> list[tuple[Any, list[_Step]]]:
    found = []
    for position, seed in runs:
        moves, steps = learner.ask(position, Random(seed), read=_read_moves), list[_Step]()
        for move in moves:
            if move not in position.moves():
                why = "the game is over" if position.outcome() else "that is not an empty cell"
                what = f"Its move number {len(steps) + 1} is {brief(move)}, but {why}."
                raise learner.miss(what, picture_of(position))
            steps.append((position, move, _saves(position, steps[-1][1]) if steps else []))
            position = position.play(move)
        if position.outcome() is None:
            what = f"It stops after {len(moves)} moves, and nobody has won."
            raise learner.miss(what, picture_of(position))
        found.append((learner.last, steps))
    return found


def _plays_to_the_end(learner: Learner) -> None:
    _playouts(learner, _RUNS)


def _always_saves(learner: Learner, after_a_save: bool, runs: _Runs = _RUNS) -> None:
    for call, steps in _playouts(learner, runs):
        for (_, last, earlier_saves), (position, move, saves) in pairwise(steps):
            if saves and move not in saves and (last in earlier_saves) == after_a_save:
                what = f"After `{last}` it plays `{move}`, and not `{'` or `'.join(saves)}`."
                raise Miss(what, picture_of(position, overlay={last: "last"}), call=call)


def _leaves_a_finished_game(learner: Learner) -> None:
    for position in map(Hex.from_diagram, ("XO./XO./X..", "XX./OOO/X..")):
        if moves := learner.ask(position, Random(0), read=_read_moves):
            what = f"The game is over, and it returns {brief(moves)}."
            raise learner.miss(what, picture_of(position))


def _varies(learner: Learner) -> str:
    """Among hundreds of fair picks, a fifth in each half of the list is as good as certain."""
    steps = [step for _, steps in _playouts(learner, _RUNS) for step in steps if not step[2]]
    early = sum(2 * p.moves().index(move) < len(p.moves()) for p, move, _ in steps)
    if not 0.2 < early / len(steps) < 0.8:
        raise Miss(f"Of {len(steps)} free choices, {early} were in the first half of `moves()`.")
    if len({steps[0][1] for _, steps in _playouts(learner, _RUNS)}) <= 2 * len(_STARTS):
        raise Miss("Whatever the seed, its playouts begin with the same move or two.")
    return f"Right in all {len(_RUNS)} playouts."


_PLAYOUT = Task(
    "bridge_playout",
    "Playouts that save a bridge",
    rules=[
        Rule(
            "It returns legal moves, from `position` to the end of the game.",
            test=_plays_to_the_end,
            ask="Do you go on from the position that `play` returns, until it has an outcome?",
        ),
        Rule(
            "Whenever a random move has stepped into a bridge, the next move saves one.",
            test=lambda learner: _always_saves(learner, after_a_save=False),
            ask="Do you ask `bridge_saves` for both sides, with the latest position and the latest "
            "move? And does `bridge_saves` pass its own check?",
        ),
        Rule(
            "A save may itself step into a bridge, and is then answered like any other move.",
            test=lambda learner: _always_saves(learner, after_a_save=True),
            ask="Once you have played a save, how do you choose the move after it?",
        ),
        Rule(
            "From a finished game it returns `[]`.",
            test=_leaves_a_finished_game,
            ask="Do you look at `outcome()` before the first move too?",
        ),
        Rule(
            "With no bridge to save, `rng` picks among all the moves.",
            test=_varies,
            ask="Playouts that all go one way are one sample. Where does `rng` come in?",
        ),
    ],
    library=["neighbours", "edges", "after"],
    takes="position rng",
)

# Proofs. A case is a node of a tree that the library's search has grown.


def _proven_range(node: Node) -> tuple[float, float]:
    if (outcome := node.position.outcome()) is not None:
        return outcome, outcome
    ranges = [*map(_proven_range, node.children.values()), *[(-1, 1)] * len(node.untried)]
    return max(-high for _, high in ranges), max(-low for low, _ in ranges)


def _outline(node: Node, name: str = "node", indent: str = "") -> str:
    outcome, untried = node.position.outcome(), " ".join(node.untried)
    says = f"untried: {untried}" if untried else "every move tried"
    lines = [f"{indent}{name} ({says if outcome is None else f'over, outcome() is {outcome}'})"]
    lines += [_outline(child, move, indent + "    ") for move, child in node.children.items()]
    return "\n".join(lines)


def _search_trees(each: int = 30, seed: float = 0) -> list[Node]:
    rng = Random(seed)

    def branches(plies: int) -> Any:
        if not plies or rng.random() < 0.2:
            return rng.choice((-1, 0, 1))
        return [branches(plies - 1) for _ in range(rng.randint(1, 3))]

    games: list[Any] = [Tree(branches(plies)) for plies in (1, 2, 3, 4) for _ in range(each)]
    games += [Hex.start(2), Hex.start(3).after("b2 b1 c1"), MNK.start().after("b2 a1 c3 c1")] * 4
    roots = [mcts(game, rng.choice((2, 5, 12, 40)), rng) for game in games]
    nodes = {_outline(node): node for root in roots for _, node in walk(copy_of(root))}
    return [nodes[outline] for outline in sorted(nodes, key=lambda text: text.count("\n"))]


def _height(node: Node) -> int:
    return max((1 + _height(child) for child in node.children.values()), default=0)


def _only_endings(node: Node) -> bool:
    return {child.position.outcome() is None for child in node.children.values()} == {False}


def _only_losses(node: Node) -> bool:
    return {child.position.outcome() for child in node.children.values()} == {1}


def _read_range(value: Any, *_: Any) -> tuple[float, float]:
    if not _is_pair(value):
        raise WrongKind("a pair of numbers, `(low, high)`")
    return tuple(value)


def _prove(ask: Callable[..., Any], tree: Node) -> Any:
    answer = ask(node := copy_of(tree))
    if contents(node) != contents(tree):
        raise Miss("It changes the tree.", ask="A proof only looks. Which line changes a node?")
    return answer


_PROVEN = Task(
    "proven_range",
    "What has the tree proved?",
    _proven_range,
    _search_trees,
    [
        Rule(
            "At a finished game, both ends of the range are its outcome.",
            lambda node: node.position.outcome() is not None,
            ask="`outcome()` is already for the side to move. Does your test tell 0 from `None`?",
        ),
        Rule(
            "Where no move has been tried, anything from -1 to 1 is possible.",
            lambda node: node.untried and not node.children,
            ask="Do you use only what is in the tree? Playouts prove nothing.",
        ),
        Rule(
            "If the only move ends the game, the node is worth the opposite of that outcome.",
            lambda node: _only_endings(node) and len(node.position.moves()) == 1,
            ask="A child's range is for the side to move there. Who is that?",
        ),
        Rule(
            "If every move is tried and ends the game, the best of them sets both ends.",
            lambda node: _only_endings(node) and not node.untried,
            ask="Who chooses here? Does one bad move matter, when there is a better one?",
        ),
        Rule(
            "If every move so far loses and one is still untried, `high` is 1.",
            lambda node: _only_losses(node) and node.untried,
            holds=lambda answer, *_: answer[1] == 1,
            ask="What might the untried move lead to?",
        ),
        Rule(
            "An untried move does not lower what another move already guarantees.",
            lambda node: _only_endings(node) and node.untried,
            holds=lambda answer, truth, *_: answer[0] == truth[0],
            ask="If one move is sure to win or to draw, need you know about the rest?",
        ),
        Rule(
            "`low` and `high` may come from different moves: each from the best for that end.",
            lambda node: _only_endings(node) and node.untried,
            ask="Which move is the safest here, and which the most hopeful? Do you choose each end "
            "by itself, or one whole pair?",
        ),
        Rule(
            "A child that is not settled gives a range too, seen from the other side.",
            lambda node: _height(node) == 1,
            ask="The opponent gets at most `high` there. Which end of your range does that set?",
        ),
        Rule(
            "Ranges climb from any depth, and each end comes from the move that is best for it.",
            ask="Do you ask for each child's own range? May the safest move and the most hopeful "
            "one differ? If the opponent gets from 0 to 1, what do you get?",
        ),
    ],
    call=_prove,
    read=_read_range,
    show=lambda node: Example(_outline(node)),
    noun="trees",
)

TASKS = (_CONNECTED, _AMAF, _SAVES, _PLAYOUT, _PROVEN)


def _new_lists(rng: Random) -> Iterator[_Playouts]:
    cells = Hex.start(3).cells()
    for count in 1, 2, 2, 3, 3, 3:
        lists = [rng.choices(cells, k=rng.randint(1, 6)) for _ in range(count)]
        yield [(moves, rng.choice((0, 0.5, 1))) for moves in lists]


def _new_playouts(rng: Random) -> list[Rule]:
    start = Hex.start(5)
    runs = tuple(
        (start.after(" ".join(rng.sample(start.cells(), 4))), rng.random()) for _ in range(12)
    )
    return [
        Rule(ANY_CASE, test=partial(_always_saves, after_a_save=after, runs=runs))
        for after in (False, True)
    ]


UNSEEN: dict[str, Draw] = {
    "who_connected": lambda rng: _scattered((4, 5), rng.random()),
    "amaf_counts": _new_lists,
    "bridge_saves": lambda rng: _intrusions([4] * 4 + [5] * 8, rng.random()),
    "bridge_playout": _new_playouts,
    "proven_range": lambda rng: _search_trees(6, rng.random()),
}
