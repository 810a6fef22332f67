"""The page's file: its figures, its replays, and what it may take the place of."""

import json
from itertools import combinations
from pathlib import Path

import pytest

from course_lib.arena import load_records, match, round_robin
from course_lib.games import GAMES
from course_lib.widgets import Replay, standalone
from course_tools.tournament import replays

PIG = Path(__file__).parents[1] / "pig.py"
SMALL = {"hex": "hex:4", "quoridor": "quoridor:5"}


@pytest.mark.parametrize("game", [*(SMALL.get(name, name) for name in GAMES), "pig.py"])
def test_a_replay_has_the_notebooks_frames(shown, read_page, game):
    Path("pig.py").write_text(PIG.read_text())
    shown(f"{game} random random --games 1 --max-plies 6 --record games --page class.html")
    [reel] = read_page()[1]["reels"]
    _, frames = standalone.film_of(Replay(load_records("games")[0], game))
    for ours, theirs in zip(reel["frames"], json.loads(json.dumps(frames)), strict=True):
        assert [reel["shapes"][n] for n in ours["scene"]["shapes"]] == theirs["scene"]["shapes"]
        assert ours["panel"]["status"] == theirs["panel"]["status"]


def test_short_of_room_every_entry_has_a_replay_and_then_every_pair(shown, read_page, monkeypatch):
    round_robin("tictactoe", dict.fromkeys("abcdefgh", "random"), 4, max_plies=4, record="games")
    neighbours = {(n, n + 1) for n in range(7)}
    for room, wanted in (2000, neighbours), (9000, {*combinations(range(8), 2)}):
        monkeypatch.setattr(replays, "MOST_SHAPES", room)
        shown("--load games --page class.html")
        html, data = read_page()
        games = {pair: each["games"] for pair, each in data["pairs"].items()}
        replayed = [pair for pair in games for game in games[pair] if game[-1] is not None]
        assert {f"{a}-{b}" for a, b in wanted} <= {*replayed} and len(replayed) < 112
        assert f"{len(replayed)} of the 112 games have a replay" in html


def test_a_record_alone_runs_no_file_and_the_page_says_that_it_has_no_replays(shown, read_page):
    Path("pig.py").write_text(PIG.read_text())
    match("pig.py", "random", "random", 2, record="games")
    Path("pig.py").write_text("open('ran', 'w')")
    assert "name the game too" in shown("--load games --page class.html")
    assert "There are no replays." in read_page()[0] and not Path("ran").exists()


def test_a_game_that_cannot_be_drawn_still_gets_its_tables(shown, read_page):
    Path("pig.py").write_text(PIG.read_text() + "Pig.scene = lambda *_, **__: 1 / 0")
    assert "could not be replayed" in shown("pig.py random random --games 2 --page class.html")
    assert read_page()[1]["pairs"]["0-1"]["count"] == 2


def test_of_several_games_in_a_file_one_must_be_named(shown, refused, read_page):
    for game, count in ("tictactoe", 1), ("xnos", 3):
        match(game, "random", "random", count, record="games")
    assert "tictactoe; xnos" in refused("match", "--load", "games", "--page", "class.html")
    shown("xnos --load games --page class.html")
    assert read_page()[1]["pairs"]["0-1"]["count"] == 3


@pytest.mark.parametrize(
    "name, message",
    [("mine.html", "not a tournament's"), ("a.py", ".html"), ("mine.html/a.html", "not a folder")],
)
def test_nothing_but_a_page_is_overwritten_and_no_game_is_played_first(refused, name, message):
    Path("mine.html").write_text("<p>Mine")
    assert message in refused(*f"match xnos random random --record games --page {name}".split())
    assert Path("mine.html").read_text() == "<p>Mine" and not Path("games").exists()
