"""Following a learner's Connect Four through the sample games, beside our own."""

from collections.abc import Callable
from functools import partial
from itertools import product
from operator import eq
from typing import Any

from course_lib.checks.learner import Learner, Miss, once
from course_lib.checks.own_game import examine
from course_lib.checks.values import brief, picture_of
from course_tools.tasks._connect_four import (
    COUNTS,
    LINES,
    Connect4,
    after,
    count,
    fours,
    sample_games,
)

_MEMBERS: dict[str, Callable[[Any], Any]] = {
    "player": lambda position: position.player,
    "grid()": lambda position: ["".join(row) for row in position.grid()],
    "outcome()": lambda position: position.outcome(),
    "moves()": lambda position: sorted(position.moves(), key=str),
}


def _said_by(position: Any) -> dict[str, Any]:
    return {name: member(position) for name, member in _MEMBERS.items()}


def _played(position: Any, move: str) -> Any:
    before = position.player, _MEMBERS["grid()"](position)
    child = position.play(move)
    if (position.player, _MEMBERS["grid()"](position)) != before:
        raise Miss(f"`play({move!r})` changed the position that it was called on.")
    if not hasattr(child, "moves"):
        raise Miss(f"`play({move!r})` returned {brief(child)}.")
    return child


def _result(learner: Learner, step: Callable[..., Any], *args: Any) -> Any:
    try:
        return learner.run(partial(step, *args))
    except Miss as miss:
        return miss


@once
def _walk(
    learner: Learner, games: tuple[str, ...]
) -> dict[str, tuple[Connect4, dict[str, Any], dict[str, Any]]]:
    """By the moves so far, shortest first: our position, what its members say, and what theirs say.

    A game is followed only while the two agree, so no fault is seen through another.
    """
    paths = {game[:n] for game in games or sample_games() for n in range(len(game) + 1)}
    seen: dict[str, Any] = {}
    sound: dict[str, tuple[Connect4, Any]] = {}
    for path in sorted(paths, key=lambda path: (len(path), path)):
        if not path:
            ours, theirs = Connect4(), learner.run(learner.answer)
        elif parent := sound.get(path[:-1]):
            ours = parent[0].play(path[-1])
            theirs = _result(learner, _played, parent[1], path[-1])
            if isinstance(theirs, Miss):
                seen[path] = parent[0], {}, {"play": theirs}
                continue
        else:
            continue
        if isinstance(said := _result(learner, _said_by, theirs), Miss):  # which member raised?
            said = {name: _result(learner, member, theirs) for name, member in _MEMBERS.items()}
        seen[path] = ours, (truth := _said_by(ours)), said
        if said == truth:
            sound[path] = ours, theirs
    return seen


def says(
    members: str,
    when: Callable[[Connect4], object] = bool,
    holds: Any = eq,
    games: tuple[str, ...] = (),
) -> Any:
    """A test: wherever `when` holds in `games`, or the samples, those members say what ours do."""

    def test(learner: Learner) -> None:
        seen = _walk(learner, games)
        for (path, (ours, truths, said)), name in product(seen.items(), members.split()):
            if name not in said or not when(ours):
                continue
            if isinstance(miss := said[name], Miss):
                miss.example = picture_of(ours)
                raise miss
            if not holds(said[name], truth := truths[name]):
                where = f"After `{' '.join(path)}`" if path else "At the start"
                what = f"{where}, `{name}` should be {brief(truth)}. Yours is {brief(said[name])}."
                raise Miss(what, picture_of(ours), call=learner.printing)

    return test


def going(ours: Connect4) -> bool:
    return ours.outcome() is None


def won(ours: Connect4, way: str = "") -> bool:
    """By one line, with room to spare."""
    if ours.outcome() != -1 or "." not in ours.grid()[0] or len(lines := fours(ours)) > 1:
        return False
    return way in ("", LINES[lines[0]])


def is_over(outcome: Any, _: Any) -> bool:
    return outcome is not None


def sees_a_win(learner: Learner) -> None:
    wins = [said for ours, _, said in _walk(learner, ()).values() if won(ours)]
    if all(said.get("outcome()") is None for said in wins):
        says("outcome()", won)(learner)


def is_sound(learner: Learner) -> None:
    if not (report := examine(learner.run(learner.answer))):
        what = " ".join([report.summary, *report.details])
        ask = " ".join(report.advice)
        raise Miss(what, report.example, ask=ask, label=report.mistake, status=report.status)


def refuses_substrings(learner: Learner) -> None:
    def refuses(move: str) -> None:
        try:
            learner.answer().play(move)
            did = "plays it"
        except ValueError:  # as `check_game` allows
            return
        except Exception as error:
            did = f"raises `{type(error).__name__}`"
        raise Miss(f"`play({move!r})` should raise `IllegalMove`, and yours {did}.")

    for move in "", "12":
        learner.run(partial(refuses, move))


def counts_agree(learner: Learner) -> str:
    for (path, plies), truth in COUNTS.items():
        learner.afresh()
        start = learner.run(learner.answer)
        if (found := learner.run(partial(count, path, plies, start))) != truth:
            raise Miss(
                f"Within {plies} plies after `{' '.join(path)}`, OpenSpiel counts {truth} games "
                f"that go on, X wins, O wins and draws. Yours has {found}.",
                picture_of(after(path)),
            )
    return (
        f"It sees a win on each of the {len(LINES)} lines, and its counts of "
        f"{sum(map(sum, COUNTS.values())):,} ways to play on are OpenSpiel's."
    )
