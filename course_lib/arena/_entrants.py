"""Turning what people hand to a match into a start and labelled bots."""

import os
from collections.abc import Container, Iterable, Iterator, Mapping
from concurrent import futures
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, count
from random import Random
from typing import Any

from course_lib._browser import IN_BROWSER
from course_lib._failure import Failed
from course_lib._loading import split_name
from course_lib._running.rules import checked_facts, is_built_in, is_position
from course_lib._running.worker_bot import Recipe, Unloadable, WorkerBot, own_file
from course_lib._sending import Packer
from course_lib.agents import bot_by_name
from course_lib.game import Agent, Move, Position, Turn, refuse_chance
from course_lib.games import GAMES, MNK, game_by_name

Entrant = str | Agent | Mapping[str, str | Agent]


def read_start(start: Position | str) -> tuple[Position, str | None]:
    """The position, and the name by which a record can find it again."""
    position: Any = game_by_name(start) if isinstance(start, str) else start
    if not is_position(position):
        raise TypeError(
            "A match starts from a game's name, or a position, which has player, moves, play and "
            f"outcome; {start!r:.60} is neither."
        )
    if checked_facts(position).outcome is not None:
        raise ValueError("The game is already over in the starting position.")
    if isinstance(start, str):
        return position, start
    names = [
        *GAMES,
        *(f"{name}:{getattr(start, 'size', getattr(start, 'rows', ''))}" for name in GAMES),
    ]
    if isinstance(start, MNK):
        names.append(f"mnk:{start.rows},{start.cols},{start.k}")
    for name in names:
        with suppress(ValueError):
            if type(known := game_by_name(name)) is type(start) and known == start:
                return position, name
    return position, None


def read_bots(entrants: Iterable[Entrant], start: Position) -> dict[str, Agent]:
    bots: dict[str, Agent] = {}
    for entrant in entrants:
        named = entrant if isinstance(entrant, Mapping) else {_name(entrant): entrant}
        for name, bot in named.items():
            if not isinstance(bot, str) and not callable(bot):
                raise TypeError(
                    f"A bot is a name or a function (position, turn) -> move, not {bot!r:.60}."
                )
            if hasattr(bot, "no_dice"):
                refuse_chance(start, str(name))
            bots[unused(str(name), bots)] = _named(bot, start) if isinstance(bot, str) else bot
    return bots


def unused(name: str, taken: Container[str]) -> str:
    """A label that is taken gets a number: "random", "random (2)"."""
    labels = chain([name], (f"{name} ({copy})" for copy in count(2)))
    return next(label for label in labels if label not in taken)


def _named(name: str, start: Position) -> Agent:
    in_file = split_name(name, "choose")
    if in_file and not IN_BROWSER:
        return own_file(*in_file)
    return bot_by_name(name, start, prepare=True)


def _name(bot: Any) -> str:
    if isinstance(bot, str):
        return bot
    name: str = getattr(getattr(bot, "func", bot), "__name__", type(bot).__name__)
    return "your bot" if name == "<lambda>" else name


def load_workers(bots: dict[str, Agent]) -> dict[str, Agent]:
    """The same bots, once each file has loaded. An entry that fails to becomes an `Unloaded`."""
    in_workers = {label: bot for label, bot in bots.items() if isinstance(bot, WorkerBot)}
    if not in_workers:
        return bots
    loaders = futures.ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        loads = {label: loaders.submit(bot.load) for label, bot in in_workers.items()}
        while futures.wait(loads.values(), 0.1).not_done:  # Windows can't interrupt a long wait
            pass
    finally:
        loaders.shutdown(wait=False, cancel_futures=True)
    loaded = dict(bots)
    for label, load in loads.items():
        try:
            load.result()
        except Unloadable as error:
            if in_workers[label].recipe.rights == "own":
                raise ValueError(str(error)) from None
            loaded[label] = Unloaded(str(error))
    return loaded


def refuse_if_homebound(start: Position, bots: dict[str, Agent]) -> None:
    """Or every entry would forfeit for a game that needs a file which they don't have."""
    rights = {bot.recipe.rights for bot in bots.values() if isinstance(bot, WorkerBot)}
    for kind in () if is_built_in(start) else rights - {"own"}:
        with closing(
            WorkerBot(Recipe("an entry", rights=kind, packed=Packer().pack(_wander)))
        ) as bot:
            try:
                bot(start, Turn(Random(0)))
            except Failed as error:
                raise ValueError(
                    f"The game can't be played in an entry's process: {error}\nIts own files are "
                    "not there, so import and read them at the top of its file, not in a method."
                ) from None


def _wander(start: Any, turn: Turn) -> Move:
    """Plays at random. Other faults are the match's to find, with the position and the line."""
    position = start
    for _ in range(200):
        try:
            for name in {"outcome", "chances", "grid", "evaluate", "ordered_moves"} & {
                *dir(position)
            }:
                getattr(position, name)()
            moves = list(position.moves())
            position = position.play(turn.rng.choice(moves)) if moves else start
        except (ImportError, OSError):
            raise
        except Exception:
            break
    return ""


@contextmanager
def own_workers(bots: dict[str, Agent]) -> Iterator[dict[str, Agent]]:
    """The same bots, with workers that serve no other match and end with this one."""
    fresh = {label: WorkerBot(b.recipe) for label, b in bots.items() if isinstance(b, WorkerBot)}
    with ExitStack() as ending:
        for bot in fresh.values():
            ending.callback(bot.close)
        yield bots | fresh


@dataclass(frozen=True)
class Unloaded:
    """Stands for an entry whose file did not load."""

    why: str

    def __call__(self, position: Position, turn: Turn) -> Move:
        raise ImportError(self.why)
