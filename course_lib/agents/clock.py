"""The plan by which the bots share out their clocks (lesson 14)."""

from math import inf
from typing import Annotated

from course_lib.game import Turn

_SHARE = 1 / 25  # of what is left, so the clock shrinks but never empties

Seconds = Annotated[float | None, 0, 10**6]
"""A setting that is a time, and may be left out."""

MAX_SECONDS = 10
"""For one move, however long the clock. A bot's setting `max_seconds` changes it."""

SHOW_SECONDS = 0.1
"""How often a bot that is thinking calls `turn.show`."""


def seconds_for_move(turn: Turn, max_seconds: Seconds = None) -> float:
    """How long this move may take. At 0, a bot should answer as quickly as it can."""
    if turn.seconds_per_move is not None:  # none of it can be saved for later, so use it all
        return min(turn.seconds_per_move, inf if max_seconds is None else max_seconds)
    if turn.seconds_left is None:
        return inf
    # Even a move made at once takes time, so set a second aside, or half of a very short clock.
    reserve: float = turn.memory.setdefault("reserve", min(1, turn.seconds_left / 2))
    most = MAX_SECONDS if max_seconds is None else max_seconds
    return min(max(turn.seconds_left - reserve, 0) * _SHARE, most)
