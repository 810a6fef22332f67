"""From an LMS's download to entries: everyone is entered, or listed with the reason."""

import sys
from pathlib import Path

import pytest

from course_lib.arena import load_records
from course_lib.games import game_by_name
from course_lib.learning.encoding import Encoding
from course_lib.learning.filters import FilterNetwork
from course_lib.learning.network_file import save_network
from course_tools.tournament.entries import entries_in

BOT = "def choose(position, turn):\n    return position.moves()[0]\n"
USER = "from helpers import pick\ndef choose(position, turn):\n    return pick(position.moves())\n"
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs confinement")


@pytest.fixture
def entries(zipped):
    def entries(files):
        Path("class.zip").write_bytes(zipped(files))
        return entries_in(Path("class.zip"), unconfined=True)

    return entries


def test_namesakes_play_confined_and_each_with_their_own_helper(zipped, shown, tmp_path):
    (tmp_path / "secret").touch()
    spy = BOT.replace("return", f"open({str(tmp_path / 'secret')!r}); return")
    files = {
        "doejane_11_501_bot-1.py": USER,
        "doejane_11_502_helpers-1.py": "pick = min",
        "doejane_LATE_12_503_all.zip": zipped(
            {"hw/README.md": "", "hw/src/bot.py": USER, "hw/src/helpers.py": "pick = max"}
        ),
        "spy_13_504_bot.py": spy,
    }
    Path("class.zip").write_bytes(zipped(files))
    out = shown("tictactoe class.zip --games 2 --record games")
    games = {game.players: game.moves for game in load_records("games")}
    assert games["doejane (11)", "doejane (12)"][:2] == ("a1", "c3")
    assert "spy forfeited 4 games (error): PermissionError" in out
    assert "Handed in late: doejane (12)." in out


def test_nobody_vanishes(entries, zipped):
    found = entries(
        {
            "good_1_101_bot.py": BOT,
            "good_1_102_notes.zip": "cut short",
            "pdf_LATE_2_103_report.pdf": "%PDF",
            "book_3_104_hw.ipynb": "{}",
            "typed_4_text.html": "<p>",
            "idle_5_105_bot.py": "x = 1",
            "escape_6_106_a.zip": zipped({"../bot.py": BOT}),
            "two_7_107_a.py": BOT,
            "two_7_108_b.py": BOT,
            "forked_8_109_a.zip": zipped({"old/bot.py": BOT, "new/bot.py": BOT}),
            "_9_110_mine-1.py.txt": BOT,
            "stray.docx": "",
            "baseline.py": BOT,
        }
    )
    assert {*found.bots} == {"good", "student (9)", "baseline"} and found.late == ["pdf"]
    assert sorted(found.remarks) == [
        "Not entered: book (hw.ipynb), since a bot must be in a Python file, not a notebook.",
        "Not entered: escape (a.zip), since it has no Python file.",
        "Not entered: forked (a.zip), since its entry could be in new or in old.",
        "Not entered: idle (bot.py), since it has no function called choose.",
        "Not entered: pdf (report.pdf), since it has no Python file.",
        "Not entered: stray.docx, since it is not a Python file.",
        "Not entered: two, since its entry could be a.py or b.py. Call the right one bot.py.",
        "Not entered: typed (a text entry), since it has no Python file.",
        "escape: a.zip can't be used. It has a path that leaves its folder: ../bot.py",
        "good: notes.zip can't be used. It is not a zip file, or it is damaged or cut short.",
    ]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_each_of_moodles_layouts(entries, joint):
    found = entries(
        {
            f"week 3/Zoë Müller_321_assignsubmission_file{joint}bot.py": USER,
            f"week 3/Zoë Müller_321_assignsubmission_file{joint}helpers.py": "pick = min",
            f"week 3/Al Li_322_assignsubmission_onlinetext{joint}onlinetext.html": "<p>",
        }
    )
    assert {name: {*bot.recipe.files} for name, bot in found.bots.items()} == {
        "Zoë Müller": {"bot.py", "helpers.py"}
    }
    assert found.remarks == ["Not entered: Al Li (a text entry), since it has no Python file."]


def test_a_network_is_an_entry_unless_a_bot_came_with_it(entries):
    save_network(FilterNetwork(Encoding.of(game_by_name("tictactoe"))), Path("net.npz"))
    network = Path("net.npz").read_bytes()
    found = entries(
        {
            "ada_1_101_net-1.npz": network,
            "ada_1_102_train.py": "x = 1",
            "bo_2_103_net-2.npz": network,
            "bo_2_104_bot.py": BOT,
            "cy_3_105_a.npz": network,
            "cy_3_106_b.npz": b"another",
        }
    )
    assert found.bots["ada"].recipe.files["ada.npz"] == network
    assert found.bots["bo"].recipe.files["net.npz"] == network
    assert found.remarks == [
        "Not entered: cy (a.npz, b.npz), since its network could be a.npz or b.npz."
    ]


def test_a_plain_zip_is_a_folder_though_a_file_in_it_looks_like_canvass(entries):
    names = "ada.py", "dora/bot.py", "dora/run_1_2_old.py"
    found = entries({f"entries/{name}": BOT for name in names} | {"__MACOSX/._x": ""})
    assert [*found.bots] == ["ada", "dora"]
    assert "run_1_2_old.py" in found.bots["dora"].recipe.files


def test_a_folder_of_canvass_files_is_left_as_it_was(zipped):
    files = {"ada_1_101_a.zip": zipped({"bot.py": BOT}), "bo_2_102_bot-1.py": BOT.encode()}
    for name, content in files.items():
        Path(name).write_bytes(content)
    assert [*entries_in(Path(), unconfined=True).bots] == ["ada", "bo"]
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == files


@pytest.mark.parametrize("more, message", [({}, "no entries"), ({"b_2_9_b.py": BOT}, "holds one")])
def test_too_few_entries_are_refused_with_the_reasons(zipped, refused, more, message):
    Path("class.zip").write_bytes(zipped({"ada_1_101_a.pdf": ""} | more))
    said = refused("match", "tictactoe", "class.zip", "--unconfined")
    assert message in said and "Not entered: ada (a.pdf)" in said
