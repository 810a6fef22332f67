"""Time and memory of one call in a process of its own, and the time of a bot's moves."""

import gc
import multiprocessing
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from math import inf
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from course_lib.agents import bot_by_name
from course_lib.game import Agent, Move, Position, Turn


class Run(NamedTuple):
    result: Any
    seconds: float
    """Processor time, which other work on the machine disturbs less than it does the clock."""
    megabytes: float
    """The peak of the whole process. Windows reports 0."""


def measure(
    prepare: Callable[..., Callable[[], Any]], *args: Any, repeats: int = 1, limit: float = 600
) -> Run | None:
    """The fastest of `repeats` runs of `prepare(*args)()`, or None if one takes over `limit` s."""
    context = multiprocessing.get_context("spawn")
    runs: list[Run] = []
    for _ in range(repeats):
        receive, send = context.Pipe(duplex=False)
        process = context.Process(target=_work, args=(send, prepare, args))
        process.start()
        send.close()
        try:
            if not receive.poll(limit):
                return None
            runs.append(receive.recv())
        finally:
            process.kill()
            process.join()
    return min(runs, key=lambda run: run.seconds)


def timed(name: str, seconds: dict[str, list[float]], limit: float = inf) -> dict[str, Agent]:
    """That bot as an entrant for a match. It adds each move's processor time to `seconds[name]`.

    The bot is told to stop once it has thought for `limit` seconds of wall time.
    """
    bot = bot_by_name(name)

    def choose(position: Position, turn: Turn) -> Move:
        began, deadline = time.process_time(), time.perf_counter() + limit
        if limit < inf:
            turn = replace(turn, stop=lambda: time.perf_counter() > deadline)
        move = bot(position, turn)
        seconds[name].append(time.process_time() - began)
        return move

    return {name: choose}


def _work(send: Connection, prepare: Callable[..., Callable[[], Any]], args: tuple[Any]) -> None:
    # Or a short run could be charged for the garbage, and the busy threads, that imports leave.
    time.sleep(0.3)
    gc.collect()
    call = prepare(*args)
    began = time.process_time()
    result = call()
    seconds, megabytes = time.process_time() - began, 0.0
    if sys.platform != "win32":
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    send.send(Run(result, seconds, megabytes))
