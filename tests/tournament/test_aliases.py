"""Under aliases, nothing that the class sees leads back to a name."""

import csv
import json
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest

from course_lib.arena import RecordFile, load_records, round_robin
from course_tools.tournament.aliases import fresh_aliases
from course_tools.tournament.key import Key

PIG = Path(__file__).parents[1] / "pig.py"


def rows_of(name="aliases.csv"):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_no_name_id_or_path_is_shown_and_the_instructor_has_them_all(zipped, shown, read_page):
    bot = "def choose(position, turn):\n    print('Zzed')\n    {}\n"
    files = {
        "zzada_LATE_77001_501_zzfile.py": bot.format("raise KeyError('Zzed', __file__)"),
        "zzbo_77002_502_zzfile.py": bot.format("return 'Zzed'"),
        "zzcy_77003_503_zzfile.py": "class ZzError(Exception): pass\nchoose = 1\nraise ZzError",
        "zzdi_77004_504_zzfile.pdf": "",
    }
    Path("zzclass.zip").write_bytes(zipped(files))
    Path("zzgame.py").write_text(PIG.read_text())
    play = "zzclass.zip random --games 2 --unconfined --record zzgames"
    tables = []
    for words in play, "--load zzgames":
        out = shown(f"zzgame.py {words} --aliases --page class.html")
        html, data = read_page()
        assert not re.search("zz|7700", out + html + json.dumps(data), re.I)
        assert data["reels"] and "random" in data["names"] and "(error): KeyError." in out
        tables.append(data)
    assert tables[0] == tables[1]
    assert {name for _, name in rows_of()[1:]} == {"zzada", "zzbo", "zzcy"}
    log = Path("aliases-results.txt").read_text("utf-8-sig")
    assert "late: zzada." in log and "Not entered: zzdi" in log and "'Zzed'" in log
    assert log.count("95% interval\n") == 2
    assert "zz" not in shown("zzgame.py --load zzgames --replay 1 --aliases")


def test_the_order_of_the_real_names_leaves_no_trace(shown, read_page):
    """Two classes play the same games under the same aliases, but are listed in opposite orders."""
    Path("aliases.csv").write_text("alias,name\nMid,a\nTop,b\nEnd,c\n")
    seen = []
    for order in "abc", "cba":
        bots = dict.fromkeys(order, lambda position, turn: position.moves()[0])
        round_robin("tictactoe", bots, 4, record=order)
        seen.append((shown(f"--load {order} --aliases --page class.html"), read_page()))
    assert seen[0] == seen[1]


def test_the_default_seed_is_a_secret_that_stays(shown):
    for record in "a.jsonl", "b.jsonl":
        shown(f"tictactoe random random --games 2 --aliases --record {record}")
    seeds = {game.seed for name in ("a.jsonl", "b.jsonl") for game in load_records(name)}
    assert seeds == {int(Path("aliases-seed.txt").read_text())} != {0}


@pytest.mark.parametrize("seed, warned", [(0, True), (73019284655, False)])
def test_a_seed_that_could_be_guessed_is_pointed_out_and_never_shown(
    shown, read_page, seed, warned
):
    out = shown(f"tictactoe random random --games 2 --seed {seed} --aliases --page class.html")
    assert ("short seed" in out) == warned and "73019284655" not in f"{out}{read_page()}"


def test_who_begins_an_odd_game_follows_the_aliases(shown):
    Path("aliases.csv").write_text("alias,name\nSecond,a\nFirst,b\n")
    for name in "ab":
        Path(f"{name}.py").write_text("def choose(p, turn):\n    return p.moves()[0]\n")
    shown("tictactoe . --games 1 --aliases --unconfined --record games")
    assert load_records("games")[0].players == ("b", "a")


def test_only_a_built_in_bot_with_no_file_keeps_its_name():
    kept = ["random", "random (2)", "mcts:iterations=50,c=1.4"]
    hidden = ["puct:network=ada.npz", "mcts.py", "mcts:ada.py", "ada.py:choose", "Perfect"]
    assert [*Key(Path("key.csv")).aliases(kept + hidden)] == hidden
    assert [*Key(Path("key.csv")).aliases(["random"], entries=True)] == ["random"]


def test_aliases_last_and_are_drawn_by_lot():
    names = ["=1+1", "007", "Zoë, Jr.", "'t Hart", "t Hart", "a;=b", *map("s{}".format, range(20))]
    first = Key(Path("aliases.csv")).aliases(names)
    assert Path("aliases.csv").read_bytes().startswith(b"\xef\xbb\xbfalias,name\r\n")
    assert {"'=1+1", "'007", "Zoë, Jr.", "a;'=b"} < {name for _, name in rows_of()}
    again = Key(Path("aliases.csv")).aliases(["new", *reversed(names)])
    assert again.items() > first.items() and len({*again.values()}) == len(names) + 1
    assert Key(Path("other.csv")).aliases(names) != first


def test_no_two_aliases_are_alike():
    aliases = list(islice(fresh_aliases([]), 3000))
    assert len({*aliases}) == 3000 and len({*" ".join(aliases[:48]).split()}) == 96


def test_a_key_that_excel_saved_keeps_the_instructors_edits():
    text = "Week 3;;\r\nName;Alias;team\r\nZoë;Équipe;red\r\n"
    Path("key.csv").write_bytes(text.encode("cp1252"))
    assert Key(Path("key.csv")).aliases(["Zoe\u0308"]) == {"Zoe\u0308": "Équipe"}  # as on a Mac
    assert Path("key.csv").read_bytes() == text.encode("cp1252")
    alias = Key(Path("key.csv")).aliases(["Zoë", "Bo"])["Bo"]
    assert Path("key.csv").read_bytes().decode("utf-8-sig") == f"{text}Bo;{alias};\r\n"


@pytest.mark.parametrize(
    "text, message",
    [
        ("Student,Mark\nAda,3\n", "is not a key"),
        ("alias,name\nOne,a\nTwo,a\n", "row 3"),
        ("alias,name\n,a\n", "row 2"),
        ("alias,name\nOne,a\nOne,b\n", "two bots called One"),
    ],
)
def test_a_faulty_key_is_refused_and_left_alone(refused, text, message):
    game = round_robin("tictactoe", ["random", "random"], 1).games[0]
    RecordFile("games").add(replace(game, players=("a", "b")))
    Path("key.csv").write_text(text)
    assert message in refused("match", "--load", "games", "--key", "key.csv")
    assert Path("key.csv").read_text() == text
