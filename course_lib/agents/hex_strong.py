"""A strong Hex bot: the ideas of lesson 18, tuned.

It is MCTS with RAVE, but it judges each new node by 512 playouts at once, in NumPy. In all of them
a bridge that stands on the board is saved, a bridge to an edge too. That many playouts also say
which cells matter, so the tree can be narrow and deep.
"""

from itertools import count
from time import monotonic
from typing import Annotated

from course_lib.agents.clock import SHOW_SECONDS, Seconds, seconds_for_move
from course_lib.game import Move, Turn
from course_lib.games import Hex


def hex_strong(
    position: Hex,
    turn: Turn,
    *,
    iterations: Annotated[int | None, 1, 10**7] = None,
    max_seconds: Seconds = None,
) -> Move:
    """The best move after `iterations`, or fewer if the clock is short.

    With no `iterations` it uses its share of the clock, or with no clock either about 0.3 s worth.
    """
    from course_lib.agents._hex_tree import HexTree  # late, so that other bots need no NumPy

    if position.steps(position.player) == 1:
        return position.ordered_moves()[0]
    if iterations is None and turn.seconds_left is None:
        iterations = 180_000 // (position.size**2 + 70)  # a bigger board takes longer to fill
    deadline = monotonic() + seconds_for_move(turn, max_seconds)
    tree = HexTree(position, turn.rng.getrandbits(64))
    next_look = monotonic() + SHOW_SECONDS
    for done in count(1):
        tree.grow()
        now = monotonic()
        if done == iterations or turn.stop() or now >= deadline:
            break
        if now >= next_look:
            turn.show(tree.visits())
            next_look = now + SHOW_SECONDS
    turn.show(tree.visits())
    return tree.best()


def prepare_hex_strong(start: Hex) -> None:
    """Load NumPy before any clock runs."""
    hex_strong(start, Turn(), iterations=1)
