"""`yourmove match`: a match or a tournament in the terminal."""

import io
import sys
import warnings
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path

from course_lib._files import printable
from course_lib._running.text import as_text
from course_lib.arena import (
    GameRecord,
    MatchInterrupted,
    RecordIncomplete,
    Results,
    load_records,
    round_robin,
)
from course_lib.game import Agent, chances
from course_tools._cluster import dask_cluster
from course_tools._terminal import progress_bar
from course_tools.tournament.aliases import disguised
from course_tools.tournament.entries import entries_in
from course_tools.tournament.key import Key
from course_tools.tournament.naming import is_a_bot, is_a_class, refuse_an_evaluation
from course_tools.tournament.showing import Audience

_OPTIONS = (
    "games",
    "seed",
    "opening",
    "seconds",
    "move_seconds",
    "max_plies",
    "jobs",
    "record",
    "openings",
    "seconds_per_move",
    "sprt",
)


def add_arguments(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option(
        "game", nargs="?", metavar="GAME", help="such as tictactoe, mnk:5,5,4 or my_game.py:start"
    )
    option(
        "bots",
        nargs="*",
        metavar="BOT",
        help="a name, my_bot.py:choose, or a folder or zip of bots, such as Canvas's or Moodle's",
    )
    option(
        "--games",
        type=int,
        metavar="N",
        help="between every two bots; default: 20, two for each opening, or 1000 with --sprt",
    )
    option(
        "--seed",
        type=int,
        metavar="N",
        help="decides all chance; default: 0, or with --aliases a secret",
    )
    option("--opening", type=int, metavar="N", help="random plies that begin each pair of games")
    option("--openings", type=Path, metavar="FILE", help="a line of moves for each pair of games")
    option(
        "--sprt",
        type=float,
        nargs="?",
        const=True,
        metavar="ELO",
        help="stop once it is known whether the first bot is better; default lead to find: 50",
    )
    option("--seconds-per-move", type=float, metavar="S", help="the same time for every move")
    option("--seconds", type=float, metavar="S", help="each side's clock for a game")
    option(
        "--move-seconds", type=float, metavar="S", help="a move's limit if no clock; default: 10"
    )
    option("--max-plies", type=int, metavar="N", help="a game this long is a draw")
    option("--jobs", type=int, metavar="J", help="processes; -1 for one on each processor")
    option(
        "--megabytes",
        type=int,
        default=1000,
        metavar="M",
        help="for each entry in a folder; default: 1000",
    )
    option("--unconfined", action="store_true", help="run a folder's entries with all your rights")
    option("--dask", metavar="ADDRESS", help="play on the Dask cluster with this scheduler")
    option("--record", metavar="FILE", help="add each game to this file as it finishes")
    option("--load", metavar="FILE", help="play nothing, and show the results in this file")
    option("--replay", type=int, metavar="N", help="with --load: show game N move by move")
    option("--page", type=Path, metavar="FILE.html", help="write standings and replays to show")
    option("--aliases", action="store_true", help="show made-up names in place of real ones")
    option("--key", type=Path, metavar="FILE", help="who has which alias; default: aliases.csv")


def run(args: Namespace) -> None:
    """Play the games that `args` asks for, or show those of a file."""
    options = {name: value for name in _OPTIONS if (value := getattr(args, name)) is not None}
    key = Key(args.key or Path("aliases.csv")) if args.aliases or args.key else None
    audience = Audience(args.game, key, args.page)
    if args.page:
        from course_tools.tournament.page import refuse_unless_free  # late: it is slow to import

        refuse_unless_free(args.page)
    if args.load is not None:
        if args.bots or args.dask or options:
            raise ValueError("--load shows games already played, so it takes no bots or settings.")
        return _show_file(args.load, args.replay, audience)
    if args.replay is not None:
        raise ValueError("--replay needs --load FILE, the file that holds the game.")
    if not args.bots or is_a_bot(args.game):
        raise ValueError(
            "Name a game first and then the bots, as in: yourmove match tictactoe random mcts"
        )
    if args.dask and options.setdefault("jobs", -1) == 1:
        raise ValueError("--jobs 1 plays every game here. Leave it out to use the cluster.")
    bots, late = _entrants(args, key)
    if key and args.seed is None:
        options["seed"] = key.seed()
    # A bot left waiting in input() would crash Python as it exits.
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    try:
        with dask_cluster(args.dask) if args.dask else nullcontext(), progress_bar("games") as show:
            results = round_robin(args.game, bots, progress=show, **options)
    except MatchInterrupted as interrupted:
        print("\nThe results so far:")
        audience.show(interrupted.results, late)
        raise
    except RecordIncomplete as incomplete:
        audience.show(incomplete.results, late)
        raise ValueError(incomplete.trouble) from None
    finally:
        sys.stdin = keyboard
    audience.show(results, late)


def _entrants(args: Namespace, key: Key | None) -> tuple[list[str | dict[str, Agent]], list[str]]:
    """The bots, and the names of those who were late."""
    bots: list[str | dict[str, Agent]] = []
    late = []
    for name in args.bots:
        if not is_a_class(name):
            refuse_an_evaluation(name)
            bots.append(name)
            continue
        entries = entries_in(Path(name).expanduser(), args.megabytes, args.unconfined)
        if len(args.bots) == len(entries.bots) == 1:
            lines = [f"It takes at least two bots, and {name} holds one.", *entries.remarks]
            raise ValueError("\n".join(map(printable, lines)))
        order = list(entries.bots)
        if key:
            aliases = key.aliases(order, entries=True)
            if (args.games or 0) % 2:  # who begins the odd game would show whose name comes first
                order.sort(key=aliases.__getitem__)
        bots.append({label: entries.bots[label] for label in order})
        late += entries.late
    if key:  # a key that can't be read or written is refused before any game is played
        key.aliases(name for name in bots if isinstance(name, str) and "." in name)
    return bots, late


def _show_file(path: str, number: int | None, audience: Audience) -> None:
    with warnings.catch_warnings(record=True, action="always") as caught:
        records = load_records(path)
    for warning in caught:
        print(warning.message, file=sys.stderr)
    if number is None:
        if audience.page and len(tables := Results(records).by_game()) > 1:
            if audience.game not in tables:
                games = printable("; ".join(tables))
                raise ValueError(f"A page shows one game. Name one of these as GAME: {games}")
            records = list(tables[audience.game].games)
        return audience.show(Results(records), loaded=records)
    if audience.page:
        raise ValueError("--replay shows one game in the terminal, so it takes no --page.")
    if not 1 <= number <= len(records):
        raise ValueError(f"There is no game {number}: {path} holds {len(records)}, counted from 1.")
    record = records[number - 1]
    if audience.key:
        record = disguised(record, audience.key.aliases(record.players))
    _replay(record, audience.game)


def _replay(record: GameRecord, game: str | None) -> None:
    positions = record.positions(game)
    print(as_text(positions[0]))
    for ply, move in enumerate(record.moves):
        mover = "The opening" if ply < record.opening else record.players[positions[ply].player]
        verb = "rolls" if chances(positions[ply]) else "plays"
        print(f"\n{ply + 1}. {printable(mover)} {verb} {move}.")
        print(as_text(positions[ply + 1]))
    print(f"\n{printable(record.verdict)}")
