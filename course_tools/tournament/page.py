"""One page to show in class: standings, the cross-table and replays. It needs no network."""

import gzip
import json
import os
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from course_lib._files import printable, write_atomically
from course_lib.arena import GameRecord, Results
from course_lib.game import Position
from course_lib.widgets import standalone
from course_tools.tournament.replays import Pair, by_interest, films, story

_HERE = Path(__file__).parent
_MARK = b'<meta name="generator" content="yourmove match">'
_MOST_LISTED = 100  # games of one pair
_FEW = 8  # entries, whose names fit above the columns


def refuse_unless_free(path: Path) -> None:
    """A page may take the place of an earlier one, and of nothing else."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"A page's name ends in .html, as in --page class.html; got {path}.")
    if path.exists():
        with path.open("rb") as file:
            if _MARK not in file.read(500):
                raise ValueError(f"{path} is not a tournament's page. Choose another name.")
    folder = next(folder for folder in path.absolute().parents if folder.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise ValueError(f"{path} can't be written, since {folder} is not a folder you may change.")


def write_page(
    path: Path, results: Results, title: str, start: Position | None, warn: Callable[[str], None]
) -> str:
    """Without `start` there are no replays. Returns what the page says of them."""
    standings = _standings(results)
    places = {row["name"]: place for place, row in enumerate(standings)}
    meetings: dict[Pair, list[GameRecord]] = {}
    # Within a pair of games, who began says whose real name comes first.
    for game in sorted(results.games, key=lambda g: (g.seed or 0, g.number // 2, g.players)):
        upper, lower = sorted(places[name] for name in game.players)
        meetings.setdefault((upper, lower), []).append(game)
    listed = {pair: games[:_MOST_LISTED] for pair, games in meetings.items()}
    reels: dict[object, str] = {}
    try:
        for told, film in films(by_interest(listed), start) if start is not None else ():
            reels[told] = _packed(film)
    except Exception as error:  # an own game may fail in any way, and the tables are still good
        warn(f"A game could not be replayed, so the page stops short of it: {error}")
    numbers = {told: number for number, told in enumerate(reels)}
    pairs = {
        f"{a}-{b}": _pair(games, standings[a]["name"], numbers)
        for (a, b), games in meetings.items()
    }
    replays = _on_replays(results.games, sum(story(game) in reels for game in results.games))
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    page = environment.from_string(_text(_HERE / "page.html")).render(
        title=title,
        standings=standings,
        few=len(standings) <= _FEW,
        cells=_cells(meetings, results, list(places)),
        filmed={pair for pair in listed if any(story(game) in reels for game in listed[pair])},
        games=len(results.games),
        replays=replays,
        remarks=map(printable, results.remarks()),
        data=_packed({"names": list(places), "pairs": pairs, "reels": list(reels.values())}),
        style=standalone.styles("html.dark") + _text(_HERE / "page.css"),
        script=_script(),
    )
    refuse_unless_free(path)
    write_atomically(path, page.encode(errors="replace"))
    return replays


def _standings(results: Results) -> list[dict[str, Any]]:
    """Best first. Equal ratings share a rank."""
    ratings = {name: [*map(round, found)] for name, found in results.ratings().items()}
    return [
        {
            "name": name,
            "rank": 1 + sum(other[0] > rating[0] for other in ratings.values()),
            "counts": [results.counts(name)[result] for result in (0, None, 1)],
            "interval": results.interval(name),
            "rating": rating,
        }
        for name, rating in ratings.items()
    ]


def _cells(
    meetings: dict[Pair, list[GameRecord]], results: Results, names: list[str]
) -> dict[Pair, tuple[float, int, int, int]]:
    """For a row and a column, the row's score, wins, draws and losses."""
    cells = {}
    for row, column in [*meetings, *((b, a) for a, b in meetings)]:
        counts = results.counts(names[row], names[column])
        score = (counts[0] + counts[None] / 2) / counts.total()
        cells[row, column] = score, counts[0], counts[None], counts[1]
    return cells


def _pair(games: list[GameRecord], name: str, reels: dict[object, int]) -> dict[str, Any]:
    """Two entries' games, as the one called `name` sees them."""
    results = Results(games)
    rows = [
        [g.players.index(name), score, len(g.moves), g.forfeited, g.verdict, reels.get(story(g))]
        for g, score in zip(games, results.scores(name), strict=True)
    ]
    interval = [round(share, 3) for share in results.interval(name)]
    return {"interval": interval, "count": len(games), "games": rows[:_MOST_LISTED]}


def _on_replays(games: tuple[GameRecord, ...], replayed: int) -> str:
    if not replayed:
        return "There are no replays."
    if replayed == sum(bool(game.moves) for game in games):
        return f"Every game{'' if replayed == len(games) else ' with a move in it'} has a replay."
    return (
        f"To keep the page small, {replayed:,} of the {len(games):,} games have a replay. "
        "Neighbours in the standings and the top four come first, then each other pair in turn. "
        "A cell in bold has at least one."
    )


def _packed(content: object) -> str:
    text = json.dumps(content, separators=(",", ":"))
    return b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _script() -> str:
    """The notebook's board, the part of the book's script that steps through a film, and ours."""
    board = standalone.SCRIPTS["replay"].replace("\nexport default ", "\nreturn ")
    book = _text(_HERE.parent / "site/theme/static/book.js").partition("\nasync function play(")[0]
    return f"const board = (() => {{\n{board}}})();\n{book}\n{_text(_HERE / 'page.js')}"


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
