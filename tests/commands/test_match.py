import signal
import subprocess
import sys
import time

import pytest

from course_lib.arena import load_records, match
from course_tools.commands import main

COMMAND = [sys.executable, "-m", "course_tools.commands", "match", "tictactoe"]


def test_a_match_is_printed_recorded_loaded_and_replayed(tmp_path, capsys):
    path, expected = str(tmp_path / "games"), match("xnos", "random", "xnos-hard", 6, seed=3)
    main(["match", "xnos", "random", "xnos-hard", "--games", "6", "--seed", "3", "--record", path])
    with open(path, "a") as file:
        file.write('{"form')
    assert main(["match", "--load", path]) == 0
    out, err = capsys.readouterr()
    assert out == f"{expected}\n" * 2 and "line 7 is damaged" in err
    main(["match", "--load", path, "--replay", "2"])
    game = expected.games[1]
    assert capsys.readouterr().out.endswith(f"{game.positions()[-1]}\n\n{game.verdict}\n")


@pytest.mark.parametrize(
    "words, message",
    [
        ("", "Name a game"),
        ("tictactoe random", "two bots"),
        ("tictactoe random nobody", "no bot called"),
        ("tictactoe random random --games -2", "games must be"),
        ("tictactoe random random --record .", "can't be written"),
        ("--load no-such-file", "can't be read"),
        ("--replay 1", "needs --load"),
        ("random mcts", "Name a game first"),
        ("class.zip random", "Name a game first"),
        ("my_bot.py:choose random", "Name a game first"),
        ("tictactoe no-such.zip", "no folder or zip file"),
    ],
)
def test_a_bad_command_gets_a_message(words, message, capsys):
    assert main(["match", *words.split()]) == 1
    assert message in capsys.readouterr().err


def test_an_evaluation_is_refused_with_lines_that_make_a_bot_of_it(tmp_path, refused):
    (file := tmp_path / "mine.py").write_text("def evaluate(position):\n    return 0\n")
    for name in file, f"{file}:evaluate":
        first, *lines = refused("match", "tictactoe", name, "random").splitlines()
        assert f"name {file}:choose" in first
    file.write_text("\n".join([file.read_text(), *map(str.strip, lines)]))
    assert not match("tictactoe", str(file), "random", 1).games[0].forfeited
    assert "Name a game first" in refused("match", file, "random")


def test_the_command_exits_though_bots_refuse_to_stop(tmp_path):
    for name, body in {
        "spin": "while True: pass",
        "nap": "time.sleep(999)",
        "ask": "input()",
    }.items():
        loop = f" while True:\n  try:\n   {body}\n  except: pass"
        (tmp_path / f"{name}.py").write_text(f"import time\ndef choose(position, turn):\n{loop}")
    words = [*COMMAND, tmp_path, "--games", "2", "--move-seconds", "0.1"]
    with subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.wait(60) == 0
            assert process.stdout.read().count("forfeited 2 games (time)") == 3
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is not a signal to send there")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_prints_and_keeps_the_games_so_far(tmp_path, jobs):
    path = tmp_path / "games"
    words = [*COMMAND, "random", "mcts", "--games", "9000", "--jobs", jobs, "--record", path]
    process = subprocess.Popen(
        words,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would hand down its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        while process.poll() is None and not (path.exists() and path.stat().st_size):
            time.sleep(0.05)
        time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    finally:
        process.kill()
    assert process.returncode == 130 and "Traceback" not in err
    assert f"Interrupted after {len(load_records(path))} of 9,000 games" in out
