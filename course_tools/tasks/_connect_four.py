"""The Connect Four that lesson 17's checks compare with, and hand to evaluations and bots."""

import random
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Any

from course_lib.game import IllegalMove, Move

STEPS = {"across": (0, 1), "down": (1, 0), "falling": (1, 1), "rising": (-1, 1)}
LINES = {
    tuple(7 * (row + i * down) + col + i * right for i in range(4)): direction
    for direction, (down, right) in STEPS.items()
    for row in range(6)
    for col in range(7)
    if 0 <= row + 3 * down < 6 and col + 3 * right < 7
}
"""The cells of each line of four, numbered in reading order, and its direction."""
_THROUGH = [[line for line in LINES if cell in line] for cell in range(42)]

COUNTS = {
    ("", 4): (2401, 0, 0, 0),
    ("5625", 3): (331, 12, 0, 0),  # wins across
    ("5727265", 3): (337, 0, 6, 0),  # down
    ("57272657454456", 3): (148, 41, 15, 0),  # on a rising diagonal
    ("74741354477343525233", 3): (136, 49, 11, 0),  # on a falling one
    ("4444411111", 3): (305, 0, 0, 0),  # columns fill up
    ("562544631751167467766154327371213353", 6): (0, 6, 9, 10),  # draws
    ("664757712251566334353152625464771722", 6): (0, 16, 16, 0),  # wins on the last cell
}
"""`count` for some moves and a number of plies. A test derives these from OpenSpiel."""


@dataclass(frozen=True)
class Connect4:
    """Only the members that the exercise asks for are public, so an answer can use no others."""

    _cells: str = "." * 42
    player: int = 0
    _won: bool = False

    def grid(self) -> list[str]:
        return [self._cells[i : i + 7] for i in range(0, 42, 7)]

    def outcome(self) -> int | None:
        return -1 if self._won else None if "." in self._cells else 0

    def moves(self) -> list[Move]:
        return [] if self._won else [m for i, m in enumerate("1234567") if self._cells[i] == "."]

    def play(self, move: Move) -> "Connect4":
        if move not in self.moves():
            raise IllegalMove(f"{move!r} is not a column with room, in a game that is going on.")
        col, mark = int(move) - 1, "XO"[self.player]
        cell = col + 7 * self._cells[col::7].rindex(".")
        cells = self._cells[:cell] + mark + self._cells[cell + 1 :]
        won = any(cells[a] == cells[b] == cells[c] == cells[d] for a, b, c, d in _THROUGH[cell])
        return Connect4(cells, 1 - self.player, won)

    def __repr__(self) -> str:
        return f"<Connect Four: {'/'.join(self.grid())}>"

    def __str__(self) -> str:
        return "\n".join(" ".join(row) for row in [*self.grid(), "1234567"])


def after(moves: str, start: Any = None) -> Any:
    """The position after moves written as digits: "4453"."""
    position = Connect4() if start is None else start
    for move in moves:
        position = position.play(move)
    return position


def fours(position: Connect4) -> list[tuple[int, ...]]:
    """The lines that one player has filled."""
    cells = "".join(position.grid())
    return [k for k in LINES if "." != cells[k[0]] == cells[k[1]] == cells[k[2]] == cells[k[3]]]


def count(moves: str, plies: int, start: Any) -> tuple[int, int, int, int]:
    """Of the ways to play up to `plies` after `moves`: how many go on, X wins, O wins, draw."""
    ends: Counter[str] = Counter()

    def walk(position: Any, plies: int) -> None:
        if (outcome := position.outcome()) is not None:
            ends["draw" if outcome == 0 else "XO"[position.player ^ (outcome < 0)]] += 1
        elif plies == 0:
            ends["on"] += 1
        else:
            for move in position.moves():
                walk(position.play(move), plies - 1)

    walk(after(moves, start), plies)
    return ends["on"], ends["X"], ends["O"], ends["draw"]


def random_games(number: int, rng: random.Random) -> list[str]:
    """Whole games, shortest first."""
    games = []
    for _ in range(number):
        position, path = Connect4(), ""
        while moves := position.moves():
            path += rng.choice(moves)
            position = position.play(path[-1])
        games.append(path)
    return sorted(games, key=len)


@cache
def sample_games() -> list[str]:
    """Shortest first: a win on each of the 69 lines, by five, on the last cell, and a draw."""
    rng = random.Random(0)
    games: dict[object, str] = {"five": "112244553"}
    while len(games) < len(LINES) + 3:
        position, path = Connect4(), ""
        while True:  # note each way to end the game, and take none of them
            children = {move: position.play(move) for move in position.moves()}
            for move, child in children.items():
                if child.outcome() == 0:
                    games.setdefault("draw", path + move)
                elif child.outcome() and len(lines := fours(child)) == 1:
                    games.setdefault("last" if len(path) == 41 else lines[0], path + move)
            quiet = [move for move, child in children.items() if child.outcome() is None]
            if not quiet:
                break
            path += rng.choice(quiet)
            position = children[path[-1]]
    return sorted(games.values(), key=len)
