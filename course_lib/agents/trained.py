"""The bot that plays with a network from `yourmove train` (lesson 19).

Its imports are late, so that the other bots need no NumPy.
"""

from math import inf
from time import monotonic
from typing import Annotated, Any

from course_lib.agents.clock import SHOW_SECONDS, Seconds, seconds_for_move
from course_lib.game import Move, Position, Turn, refuse_chance

_ITERATIONS = 600
_MOST_ITERATIONS = 100_000


def _from_file(file: str, game: Position | None) -> object:
    """Reads the setting `network`."""
    from course_lib.learning.network_file import load_network

    network = load_network(file)
    if game is not None:
        network.encoding.refuse_another_game(game)
    return network


def puct_bot(
    position: Position,
    turn: Turn,
    *,
    network: Annotated[Any, _from_file],
    iterations: Annotated[int | None, 1, _MOST_ITERATIONS] = None,
    c: Annotated[float, 0, 100] = 1.5,
    max_seconds: Seconds = None,
) -> Move:
    """The most visited move after `iterations`, or fewer if the clock is short.

    With no `iterations` it uses its share of the clock, or with no clock either it runs 600.
    After just one, it plays the network's first choice.
    """
    from course_lib.learning.in_step import Tree, search_in_step

    refuse_chance(position, "puct")
    if hasattr(network, "encoding"):
        network.encoding.refuse_another_game(position)
    if len(position.moves()) == 1:
        return position.moves()[0]
    seconds = seconds_for_move(turn, max_seconds)
    deadline, next_look, tree = monotonic() + seconds, monotonic() + SHOW_SECONDS, Tree(position)

    def show() -> None:
        turn.show({move: n for move, n in zip(tree.moves, tree.visits, strict=True) if n})

    for _ in range(iterations or (_ITERATIONS if seconds == inf else _MOST_ITERATIONS)):
        search_in_step([tree], network, 1, c)
        now = monotonic()
        if tree.proven is not None or turn.stop() or now >= deadline:
            break
        if now >= next_look:
            show()
            next_look = now + SHOW_SECONDS
    show()
    return tree.best()
