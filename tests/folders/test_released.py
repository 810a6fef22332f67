"""What people made with the first release opens whole.

Never edit the archives. That release's own commands made the first, from its lessons cut short:
a working folder with `negamax` answered and passed, a handout, and ten games.
`yourmove handout` made the other, with an edited exercise, an added notebook and its data.
"""

import json
import zipfile
from pathlib import Path

import pytest

from course_lib.arena import load_records, match
from course_lib.checks.progress import Progress
from course_lib.game import winner
from course_tools._course import COURSE
from course_tools.commands import main
from course_tools.folders.working_folder import update_folder

ANSWERED = "exercises/03-minimax.ipynb"


@pytest.fixture
def made(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("made-by-a96ff8b.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def stems(folder):
    return {path.stem for path in folder.glob("*.ipynb")}


def test_a_working_folder_keeps_its_work_and_its_ticks_and_gets_the_rest(made):
    work = made / "work"
    answer = (work / ANSWERED).read_bytes()
    update = update_folder(COURSE, work)
    assert (work / ANSWERED).read_bytes() == answer
    assert set(update.kept) <= {ANSWERED}  # the manifest shows that the others are untouched
    assert "notebooks/03-minimax.ipynb" in update.refreshed
    for part in "notebooks", "exercises", "solutions":
        assert stems(work / part) == stems(COURSE / part)
    progress = Progress(work / "exercises").value
    assert "You have passed 1 of" in progress and "negamax: passed" in progress


def test_an_answered_notebook_still_passes(made, capsys):
    main(["check", str(made / "work" / ANSWERED)])
    shown = capsys.readouterr().out
    assert "negamax: passed" in shown and shown.count(": not started") == 3


def test_a_handout_keeps_to_its_lessons_and_can_be_added_to(made):
    handout = made / "class"
    update = update_folder(COURSE, handout)
    assert update.refreshed and not update.kept
    assert stems(handout / "notebooks") == {"00-start-here", "01-games", "03-minimax"}
    assert main(["handout", str(handout), "04"]) == 0
    assert stems(handout / "exercises") == {"01-games", "03-minimax", "04-alpha-beta"}
    assert stems(handout / "solutions") == {"01-games"}


@pytest.mark.filterwarnings("error")
def test_records_load_replay_and_can_be_added_to(made):
    path = made / "games.jsonl"
    lines = [json.loads(line) for line in path.read_bytes().splitlines()]
    records = load_records(path)
    assert len(records) == 10
    for record, line in zip(records, lines, strict=True):
        del line["format"]
        assert json.loads(json.dumps({name: getattr(record, name) for name in line})) == line
        end = record.positions()[-1]
        assert record.reason != "finished" or winner(end) == record.winner
    added = match("xnos", "random", "random", 2, record=path).games
    assert load_records(path) == [*records, *added]


def test_a_handout_file_of_format_1_is_taken_in(tmp_path):
    file = Path(__file__).with_name("handout-format-1.zip")
    assert main(["lab", str(tmp_path), str(file), "--newer"]) == 0
    assert stems(tmp_path / "notebooks") == {"00-start-here", "01-games", "03-minimax", "welcome"}
    assert stems(tmp_path / "solutions") == {"01-games"}
    assert "Due on Friday" in (tmp_path / ANSWERED).read_text("utf-8")
    assert (tmp_path / "notebooks/data/odds.csv").read_text() == "move,wins\nb2,7\n"
