"""Choosing the games that a page can replay, and drawing them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from course_lib.arena import GameRecord
from course_lib.game import Position
from course_lib.widgets import Replay
from course_lib.widgets.standalone import film_of

MOST_SHAPES = 2_000_000
"""Drawn for one page. Both its size and the time that it takes grow with them."""
_PANEL = 30  # shapes that cost as much as the rest of a frame
_MOST_PLIES = 2000
_LEADERS = 4

Pair = tuple[int, int]
"""Two places in the standings, from 0, the better first."""


def by_interest(meetings: Mapping[Pair, Sequence[GameRecord]]) -> Iterator[GameRecord]:
    """Every entry's closest match; the leaders' matches; a game of every pair; then more."""
    turns = []
    for (upper, lower), games in meetings.items():
        for turn, game in enumerate(_varied(games)):
            if turn == 0 and lower == upper + 1:
                stage = 0
            elif turn < 2 and lower < _LEADERS:
                stage = 1
            else:
                stage = 2 + turn
            turns.append(((stage, turn, lower - upper, upper), game))
    return (game for _, game in sorted(turns, key=lambda each: each[0]))


def _varied(games: Sequence[GameRecord]) -> list[GameRecord]:
    """One of each result in turn, the commonest first, and forfeits last."""
    kinds: dict[object, list[GameRecord]] = {}
    for game in games:
        kinds.setdefault(game.winner is not None and game.players[game.winner], []).append(game)
    turns = zip_longest(*sorted(kinds.values(), key=len, reverse=True))
    mixed = [game for turn in turns for game in turn if game]
    return sorted(mixed, key=lambda game: game.forfeited)


def story(game: GameRecord) -> object:
    """Games that are the same in this share a replay."""
    return game.players, game.moves, game.verdict


def films(games: Iterator[GameRecord], start: Position) -> Iterator[tuple[object, dict[str, Any]]]:
    """The story and the film of as many of these games as there is room for."""
    room, seen = MOST_SHAPES, set()
    for game in games:
        if story(game) not in seen and 0 < len(game.moves) <= _MOST_PLIES:
            seen.add(story(game))
            film = film_of(Replay(game, start))
            assert film
            yield story(game), _compact(frames := film[1])
            room -= sum(len(frame["scene"]["shapes"]) + _PANEL for frame in frames)
            if room <= 0:
                return


def _compact(frames: list[dict[str, Any]]) -> dict[str, Any]:
    """Each shape and each move is there once. page.js puts them back into the frames."""
    numbers: dict[str, tuple[int, Any]] = {}
    moves = frames[-1]["panel"]["moves"]
    for frame in frames:
        shapes = frame["scene"]["shapes"]
        shapes = [numbers.setdefault(repr(each), (len(numbers), each))[0] for each in shapes]
        frame["scene"] = frame["scene"] | {"shapes": shapes}
        frame["panel"] = frame["panel"] | {"moves": []}
    return {"shapes": [shape for _, shape in numbers.values()], "moves": moves, "frames": frames}
