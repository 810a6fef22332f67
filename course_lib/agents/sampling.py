"""Bots that play by Monte Carlo tree search, and the three levels of XOR 0."""

from functools import partial
from math import sqrt
from time import monotonic
from typing import Annotated, Any, Literal

from course_lib.agents.clock import SHOW_SECONDS, Seconds, seconds_for_move
from course_lib.game import Agent, Move, Position, Turn, has_chance, refuse_chance
from course_lib.search.mcts import (
    Node,
    best_win_rate,
    mcts,
    most_visited,
    random_step,
    winning_step,
)
from course_lib.search.refined_mcts import RefinedNode, best_by_proofs, refined_mcts

_ITERATIONS = 1000
_MOST_ITERATIONS = 1_000_000  # a tree of about 450 MB
_MOST_RAVE_ITERATIONS = 100_000  # its nodes count every move
_RAVE_C = 0.1


def mcts_bot(
    position: Position,
    turn: Turn,
    *,
    iterations: Annotated[int | None, 1, _MOST_ITERATIONS] = None,
    c: Annotated[float | None, 0, 100] = None,
    playout: Literal["random", "winning"] = "random",
    plies: Annotated[int | None, 0, 10_000] = None,
    final: Literal["visits", "rate"] = "visits",
    reuse: bool = False,
    rave: Annotated[float, 0, 10**6] = 0,
    solver: bool = False,
    max_seconds: Seconds = None,
) -> Move:
    """The root's best child after `iterations`, or fewer if the clock is short.

    With no `iterations` it uses its share of the clock, or with no clock either it runs 1,000.
    `c` is the square root of 2, or far less with `rave`, whose counts do most of the exploring.
    """
    if iterations is None:
        iterations = _ITERATIONS if turn.seconds_left is None else _MOST_ITERATIONS
    if c is None:
        c = _RAVE_C if rave else sqrt(2)
    search: Any = mcts
    root: Any = Node(position)
    if rave or solver:
        search, root = partial(refined_mcts, rave=rave, solver=solver), RefinedNode(position)
    if reuse:
        root = kept_node(position, turn) or root
    policy = random_step if playout == "random" else winning_step
    deadline = monotonic() + seconds_for_move(turn, max_seconds)
    next_look = monotonic() + SHOW_SECONDS
    for _ in range(min(iterations, _MOST_RAVE_ITERATIONS) if rave else iterations):
        search(position, 1, turn.rng, c=c, policy=policy, plies=plies, root=root)
        now = monotonic()
        if turn.stop() or now >= deadline or (solver and root.proven is not None):
            break
        if now >= next_look:
            turn.show(visits(root))
            next_look = now + SHOW_SECONDS
    turn.show(visits(root))
    move = most_visited(root) if final == "visits" else best_win_rate(root)
    if solver:
        move = best_by_proofs(root, move)
    if reuse:
        turn.memory["tree"] = root.children.get(move)
    return move


def visits(root: Node) -> dict[Move, int]:
    return {move: child.visits for move, child in root.children.items()}


def kept_node(position: Position, turn: Turn) -> Node | None:
    """The part of the last move's tree that lies below the opponent's reply."""
    kept: Node | None = turn.memory.get("tree")
    if kept and has_chance(kept.position):
        return _past_the_rolls(kept, position)
    if kept:
        for reply in kept.children.values():
            if reply.position == position:
                return reply
    return None


def _past_the_rolls(kept: Node, position: Position) -> Node | None:
    """With dice, our next choice may come at once, or after a roll, a reply and another roll."""
    level = [kept]
    for _ in range(4):
        if found := [node for node in level if node.position == position]:
            return max(found, key=lambda node: node.visits)
        level = [child for node in level for child in node.children.values()]
    return None


def check_mcts(game: Position, settings: dict[str, Any]) -> None:
    """Refuse the settings that need the players to alternate, if the game has chance."""
    if settings.get("rave") or settings.get("solver") or settings.get("playout") == "winning":
        refuse_chance(game, "mcts with rave, solver or playout=winning")


def xor0(iterations: int) -> Agent:
    """A level of XOR 0: playouts take a win in one, and the best win rate is played."""

    def level(position: Position, turn: Turn) -> Move:
        return mcts_bot(position, turn, iterations=iterations, playout="winning", final="rate")

    return level
