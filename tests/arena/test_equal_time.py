"""The same time for every move."""

import time
from importlib import import_module
from itertools import count

import pytest

from course_lib.agents import Turn, bot_by_name
from course_lib.agents.clock import seconds_for_move
from course_lib.arena import Results, load_records, match
from course_lib.games import game_by_name


@pytest.mark.parametrize(
    "game, bot, module, clock",
    [
        ("connect4", "mcts", "agents.sampling", "monotonic"),
        ("hex:5", "hex-strong", "agents.hex_strong", "monotonic"),
        ("connect4", "alphabeta", "search.deepening", "perf_counter"),
        ("quixo", "quixo-strong", "search.deepening", "perf_counter"),
        ("quoridor", "quoridor-strong", "search.deepening", "perf_counter"),
        ("quoridor", "quoridor-classic", "search.deepening", "perf_counter"),
    ],
)
def test_a_built_in_bot_uses_all_its_time(monkeypatch, game, bot, module, clock):
    ticks = count()
    monkeypatch.setattr(import_module(f"course_lib.{module}"), clock, lambda: next(ticks) / 20)
    bot_by_name(bot)(game_by_name(game), Turn(seconds_left=1, seconds_per_move=1))
    assert 20 <= next(ticks) <= 26


def test_only_a_limit_that_was_asked_for_cuts_the_time():
    turn = Turn(seconds_left=30, seconds_per_move=30)
    assert [seconds_for_move(turn, *limit) for limit in ([], [2], [10], [0])] == [30, 2, 10, 0]


def test_a_bot_in_a_worker_is_told_the_time_at_every_move(tmp_path):
    (tmp_path / "bot.py").write_text(
        "def choose(position, turn):\n"
        "    assert turn.seconds_per_move == turn.seconds_left == 20\n"
        "    return position.moves()[0]\n"
    )
    results = match("tictactoe", str(tmp_path / "bot.py"), "random", 2, seconds_per_move=20)
    assert [game.reason for game in results.games] == ["finished"] * 2


def test_a_small_overrun_is_reported_and_a_large_one_forfeits():
    def slow(position, turn):
        time.sleep(0.005)
        return position.moves()[0]

    def stuck(position, turn):
        while not turn.stop():
            time.sleep(0.01)

    assert "Warning: slow took" in str(
        match("tictactoe", slow, "random", 2, seconds_per_move=0.001)
    )
    assert match("tictactoe", stuck, "random", 1, seconds_per_move=0.001).games[0].reason == "time"


def test_another_time_is_another_run(tmp_path):
    for seconds in 5, 6:
        terms = {"seed": seconds, "seconds_per_move": seconds, "record": tmp_path / "r"}
        match("tictactoe", "random", "random", 2, **terms)
    assert [game.seed for game in Results(load_records(tmp_path / "r")).games] == [6, 6]
