"""Watching `play_pair` through two bots that write down their moves."""

from collections.abc import Callable, Iterable
from random import Random
from statistics import fmean
from typing import NamedTuple
from zlib import crc32

from course_lib.checks.learner import Attempt, Learner, Miss, once
from course_lib.checks.values import brief, close, picture_of, read_number
from course_lib.game import Agent, Move, Turn, winner
from course_lib.games import MNK

_START = MNK.start()
_SHORT = (_START, 2), (_START, 1), (_START, 0), (_START, 3), (MNK.start(3, 4, 3).play("b2"), 2)


class Ply(NamedTuple):
    side_of_a: int
    before: MNK
    after: MNK


class Pair(NamedTuple):
    start: MNK
    plies: int
    games: list[list[Ply]]
    call: Attempt


def _play(learner: Learner, start: MNK, plies: int, seed: int) -> Pair:
    log: list[Ply] = []

    def spy(is_b: bool) -> Agent:
        def bot(position: MNK, turn: Turn) -> Move:
            diagram = "/".join(position.grid())
            before = MNK.from_diagram(diagram, position.k)  # no longer watched
            moves = before.moves()
            # Haphazard, but the same again when the learner repeats the call.
            move = moves[crc32(f"{diagram}{seed}{is_b}".encode()) % 1009 % len(moves)]
            log.append(Ply(before.player ^ is_b, before, before.play(move)))
            return move

        return bot

    learner.ask(start, spy(False), spy(True), plies, Random(seed), read=read_number)
    ends = [n for n, ply in enumerate(log, 1) if ply.after.outcome() is not None]
    games = [log[begin:end] for begin, end in zip([0, *ends], ends, strict=False)]
    return Pair(start, plies, games, learner.last)


@once
def _short(learner: Learner) -> list[Pair]:
    return [_play(learner, *case, seed) for case in _SHORT for seed in range(12)]


def _inspect(pairs: Iterable[Pair], *faults: Callable[[Pair], str]) -> None:
    for pair in pairs:
        for found in filter(None, (fault(pair) for fault in faults)):
            opening = pair.games[0][0].before if pair.games else pair.start
            raise Miss(f"With `plies={pair.plies}`, {found}", picture_of(opening), call=pair.call)


def each(fault: Callable[[Pair], str]) -> Callable[[Learner], None]:
    """A test: no pair has that fault, among those whose openings are too short to end a game."""
    return lambda learner: _inspect(_short(learner), fault)


def two_games(pair: Pair) -> str:
    return "" if len(pair.games) == 2 else f"the bots finished {len(pair.games)} of the 2 games."


def one_opening(pair: Pair) -> str:
    one, other = (game[0].before for game in pair.games)
    return "" if one == other else f"one game began here, and the other at `{other!r}`."


def opening_length(pair: Pair) -> str:
    start, opening = pair.start, pair.games[0][0].before
    if opening.lines() != start.lines() or not set(opening.moves()) <= set(start.moves()):
        return f"the games began here, which can't be reached from `{start!r}`."
    made = len(start.moves()) - len(opening.moves())
    return "" if made == pair.plies else f"your opening is this one, of length {made}."


def sides_swapped(pair: Pair) -> str:
    one, other = ({"XO"[ply.side_of_a] for ply in game} for game in pair.games)
    if len(one) > 1 or len(other) > 1:
        return "one bot played both sides of a game."
    return f"`a` played {min(one)} in both games." if one == other else ""


def scored(pair: Pair, draws: bool = True) -> str:
    results = [(winner(game[-1].after), game[-1].side_of_a) for game in pair.games]
    points = {"XO"[side]: 0.5 if won is None else won == side for won, side in results}
    if close(pair.call.value, right := fmean(points.values())) or (
        0.5 in points.values() and not draws
    ):
        return ""
    told = " and ".join(f"{('lost', 'drew', 'won')[int(2 * p)]} as {s}" for s, p in points.items())
    return f"`a` {told}. That averages {right:g}, and yours says {brief(pair.call.value)}."


_FAULTS = two_games, one_opening, opening_length, sides_swapped, scored


def vary(learner: Learner) -> None:
    pairs = [pair for pair in _short(learner) if pair.plies == 1]
    if len({pair.games[0][0].before for pair in pairs}) == 1:
        _inspect(pairs, lambda _: f"{len(pairs)} different generators all gave this opening.")


def against_itself(learner: Learner) -> None:
    def first(position: MNK, turn: Turn) -> Move:
        return position.moves()[0]

    if not close(score := learner.ask(_START, first, first, 0, Random(0), read=read_number), 0.5):
        what = "One bot is both `a` and `b`, and X wins both games. That averages 0.5 for `a`"
        raise learner.miss(f"{what}, and yours says {brief(score)}.")


def long_openings(learner: Learner) -> str:
    pairs = (_play(learner, _START, plies, seed) for plies in (7, 8) for seed in range(12))
    _inspect(pairs, *_FAULTS)
    return f"All {len(_short(learner)) + 24} pairs of games were fair, and rightly scored."


def with_seed(seed: int, learner: Learner) -> None:
    pairs = (_play(learner, *case, seed) for case in (*_SHORT, (_START, 7), (_START, 8)))
    _inspect(pairs, *_FAULTS)
