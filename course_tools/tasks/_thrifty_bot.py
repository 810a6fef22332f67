"""The traps that lesson 10's bot must escape, and what its search shows when it doesn't."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any

from course_lib.checks.learner import Attempt, Learner, Miss, Unreadable, once
from course_lib.checks.values import read_move
from course_lib.game import Turn
from course_lib.games import Quixo
from course_lib.search import WIN, lookahead
from course_lib.watch import Node, TooManyCalls, watch
from course_tools.tasks._samples import image_of

BUDGET = 5_000
_TRAPS = [  # nearly every move loses within four plies, and none can be seen to win in three
    Quixo.from_diagram("OXOX/.X.X/XX../OOX.", 1),
    Quixo.from_diagram("OOXX/..../O..X/O..O", 0),
    Quixo.from_diagram("XOO./XXO./...O/X..X", 1),
    Quixo.from_diagram("XX.O/OX.O/...X/..OO", 0),
    Quixo.from_diagram("OOXO/X.../...X/XXXO", 1),
    Quixo.from_diagram("O..O/..XO/X..O/XXO.", 0),
]
_SIDES = (
    "Pruning must change no choice, so switch it off. If that mends it: does the child get "
    "`(-beta, -alpha)`, and can a move that was cut off tie with the best? If it doesn't: "
    "Is each value, a finished game's too, for the side to move? Is it negated on its way up?"
)
_WINS = {  # only one move wins within four plies: twice when behind on cubes, then when far ahead
    ("..OX/OX../OXO./XOO.", 0, "d2-a2"): _SIDES,
    ("..OX/.X../.XXX/OOXO", 1, "c1-c4"): _SIDES,
    ("O.../XX.X/..X./.X..", 0, "c1-c4"): "Is a finished game worth more than any lead in cubes?",
}


@once
def _call(learner: Learner, trap: Quixo) -> Attempt:
    return learner(trap, Turn(Random(0)), max_calls=12 * BUDGET)


def ends(learner: Learner) -> None:
    for trap in _TRAPS:
        if isinstance((call := _call(learner, trap)).error, TooManyCalls):
            raise _overspent(learner, call, "had to be stopped before it chose a move")
        if isinstance(call.error, RecursionError):
            raise Unreadable("", call=call)


def moves_legally(learner: Learner) -> None:
    for trap in _TRAPS:
        learner.last = call = _call(learner, trap)
        if call.error:
            raise Unreadable("", call=call)
        if call.value is None:
            ask = "Does no move beat the value that you start from? Is the child's window right?"
            raise Unreadable("It returned `None`, and not a move.", ask=ask, call=call)
        learner.reading(read_move, call.value, trap)


def _escapes(learner: Learner, trap: Quixo, call: Attempt) -> None:
    line, after = [call.value], trap.play(call.value)
    if lookahead(after, 3, alpha=WIN - 1).value >= WIN:
        for depth in 3, 2, 1:
            if reply := lookahead(after, depth).move:
                line, after = [*line, reply], after.play(reply)
        what = f"As {'XO'[trap.player]} it chose `{line[0]}`, and loses: `{' '.join(line)}`."
        raise Miss(what, ask=_why_trapped(learner, trap), call=call)


def escapes(learner: Learner) -> None:
    for trap in _TRAPS:
        _escapes(learner, trap, _call(learner, trap))


def turned_traps(rng: Random) -> Iterator[Callable[[Learner], None]]:
    """Tests with no budget: the moves of a turned board come in another order, which may cost."""

    def test(trap: Quixo, learner: Learner) -> None:
        learner.ask(trap, Turn(Random(0)), read=read_move)
        if learner.last.visited < BUDGET / 2:  # or else it may have stopped itself for the budget
            _escapes(learner, trap, learner.last)

    for trap in rng.sample(_TRAPS, 2):
        rows = image_of(trap.grid(), rng.randint(1, 7))
        yield partial(test, Quixo.from_diagram("/".join(rows), trap.player))


def is_thrifty(learner: Learner) -> str:
    call = max((_call(learner, trap) for trap in _TRAPS), key=lambda call: call.visited)
    if call.visited > BUDGET:
        raise _overspent(learner, call, f"found the way out, but visited {call.visited:,}")
    return f"Out of all {len(_TRAPS)} traps, in at most {call.visited:,} positions each."


def _search(learner: Learner, position: Quixo) -> tuple[Any, list[Node]]:
    """The move, and the positions that it made on the way, or until it was stopped."""
    watched = partial(watch, max_calls=12 * BUDGET, steps=False, keep_error=True)
    trace = learner.run(lambda: watched(learner.answer, position, Turn(Random(0))))
    nodes = [trace.root]
    for node in nodes:  # the list grows as we go
        nodes += node.children.values()
    return trace.result, nodes


def _why_trapped(learner: Learner, trap: Quixo) -> str:
    nodes = _search(learner, trap)[1]
    if (deepest := max(node.ply for node in nodes)) < 4:
        return f"It never looks past ply {deepest}, and its own move is ply 1. Where does it stop?"
    if not any(node.visited for node in nodes if node.ply >= 4):
        return "It reaches ply 4, but never asks for `outcome()` there. Which test comes first?"
    for (diagram, player, win), ask in _WINS.items():
        if _search(learner, Quixo.from_diagram(diagram, player))[0] != win:
            return f"As {'XO'[player]} on `{diagram}`, it also passes over the win `{win}`. {ask}"
    return (
        "It looks deep enough. Does it choose the same move with the pruning switched off? If "
        "not, look at the window and at ties. If so, look at how it scores a finished game."
    )


def _overspent(learner: Learner, call: Attempt, what: str) -> Miss:
    ask, label = "Does it try the likely moves first, and cut as soon as `alpha >= beta`?", None
    nodes = _search(learner, call.args[0])[1]
    cuts = []  # wherever children were left out: the `evaluate()` of those seen, and of the rest
    for node in [node for node in nodes if node.ply and node.children][:200]:
        seen: set[Any] = {child.position for child in node.children.values() if child.visited}
        rest: set[Any] = set(map(node.position.play, node.position.moves())) - seen
        if seen and rest:
            cuts.append(([p.evaluate() for p in seen], [p.evaluate() for p in rest]))
    telling = [(seen, rest) for seen, rest in cuts if len({*seen, *rest}) > 1]
    if (deepest := max(node.ply for node in nodes if node.visited)) > 4:
        ask = f"It goes {deepest} plies deep, counting its own move. How many does it need?"
    elif len(cuts) <= 3:  # as many as are left open when a search is stopped
        ask = "It visits every child. Does it prune? Does its sorting ask for `outcome()`?"
    elif sum(min(seen) >= max(rest) for seen, rest in telling) >= max(10, 0.9 * len(telling)):
        ask = "It tries the highest `evaluate()` first. Who is to move in a child?"
        label = "worst moves first"
    elif sum(max(seen) <= min(rest) for seen, rest in telling) < 0.9 * len(telling):
        ask = "It prunes, but doesn't try the likely moves first. Does it sort at every level?"
    elif telling:
        ask = "Its order is good. Does every level, the top too, narrow the window and cut on ties?"
    what = f"It may visit {BUDGET:,} positions. Here it {what}."
    return Miss(what, ask=ask, label=label, status="wasteful", call=call)
