"""Quoridor's strong bot: its matches on 9x9, its speed, and games on a very short clock.

python benchmarks/quoridor.py [classic] [simple] [speed] [clock] [--games N] [--record FILE]
"""

import random
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from statistics import fmean

from measure import timed

from course_lib.agents import bot_by_name
from course_lib.agents.quoridor_strong import POSITIONS, think
from course_lib.arena import match
from course_lib.game import Turn
from course_lib.games import Quoridor
from course_lib.search.deepening import Deepest, deepen

STRONG = "quoridor-strong"
LIMIT = 0.27  # seconds; the bot needs a moment to stop, and no move should take over 0.3
SAMPLE = 10


def against(opponent: str, options: Namespace) -> None:
    seconds: dict[str, list[float]] = {STRONG: [], opponent: []}

    def progress(done: int, total: int) -> None:
        if done:
            print(f"{done} of {total}, {fmean(seconds[STRONG]):.3f} s a move", file=sys.stderr)

    terms = {"opening": 2, "move_seconds": 300, "record": options.record, "progress": progress}
    bots = timed(STRONG, seconds, LIMIT), timed(opponent, seconds)
    print(match("quoridor", *bots, options.games, **terms))
    for name, times in seconds.items():
        print(f"{name}: {fmean(times):.3f} s a move of {len(times):,}; slowest {max(times):.2f} s")


def classic(options: Namespace) -> None:
    against("quoridor-classic", options)


def simple(options: Namespace) -> None:
    for opponent in "quoridor-runner", "quoridor-attacker", "quoridor-defender":
        against(opponent, options)


def speed(options: Namespace) -> None:
    """Beside plain deepening over every legal move, with as many positions to spend."""
    bot = bot_by_name("quoridor-classic:depth=2")
    for size in 9, 11, 13:
        position = Quoridor.start(size)
        game: list[Quoridor] = []
        while position.outcome() is None and min(position.walls_left) and len(game) < 60:
            game.append(position)
            position = position.play(bot(position, Turn(random.Random(0))))
        sample = random.Random(0).sample(game, SAMPLE)
        searches: dict[str, Callable[[Quoridor], Deepest]] = {
            STRONG: lambda position: think(position, Turn()),
            "every move": lambda position: deepen(position, positions=POSITIONS),
        }
        for name, search in searches.items():
            began = time.process_time()
            found = [search(position) for position in sample]
            rate = sum(each.positions for each in found) / (time.process_time() - began)
            depths = [each.depth for each in found]
            reach = f"depth {fmean(depths):.1f} ({min(depths)} to {max(depths)})"
            print(f"{size}x{size} {name}: {rate:,.0f} positions a second, {reach}")


def clock(options: Namespace) -> None:
    """Two seconds of wall time for a whole 13x13 game."""
    results = match("quoridor:13", STRONG, "alphabeta", 10, opening=2, seconds=2)
    late = sum(game.reason == "time" for game in results.games)
    most = max(max(game.times) for game in results.games)
    print(
        results, f"{late} games lost on time; the most that a side used was {most:.2f} s", sep="\n"
    )


if __name__ == "__main__":
    parts = {"classic": classic, "simple": simple, "speed": speed, "clock": clock}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(parts)}")
    parser.add_argument("--games", type=int, default=50, help="in each match on 9x9")
    parser.add_argument("--record", help="a file to add each game to")
    options = parser.parse_args()
    if not set(options.parts) <= set(parts):
        parser.error(f"the parts are: {', '.join(parts)}")
    for part in options.parts or parts:
        parts[part](options)
