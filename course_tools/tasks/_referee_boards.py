"""Boards for lesson 01's two referees, sorted by what it takes to judge them."""

import random
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from course_lib.games import MNK
from course_tools.tasks._samples import along_random_games

Board = tuple[list[str], int]
"""Its rows, and k."""

_SHAPES = (3, 3, 3), (4, 4, 4), (4, 4, 3), (5, 5, 4), (3, 4, 3), (4, 3, 3), (2, 5, 4), (6, 4, 4)


@cache
def _runs(height: int, width: int, k: int, wrap: bool = False) -> list[frozenset[int]]:
    """Every line, as places in the joined rows. With `wrap`, the false ones that cross an edge."""
    real, false = set(), set()
    for row, col in (divmod(place, width) for place in range(height * width)):
        for down, right in (0, 1), (1, 0), (1, 1), (1, -1):
            cells = [(row + i * down, col + i * right) for i in range(k)]
            joined = frozenset(r * width + c for r, c in cells)
            if all(r < height and 0 <= c < width for r, c in cells):
                real.add(joined)
            false |= {joined, frozenset(r % height * width + c % width for r, c in cells)}
    return sorted(false - real if wrap else real, key=sorted)


def _lines(rows: list[str], k: int, mark: str, wrap: bool = False) -> list[frozenset[int]]:
    places = {place for place, found in enumerate("".join(rows)) if found == mark}
    return [run for run in _runs(len(rows), len(rows[0]), k, wrap) if run <= places]


def verdict(rows: list[str], k: int) -> str | None:
    unfinished = None if "." in "".join(rows) else "draw"
    return next((mark for mark in "XO" if _lines(rows, k, mark)), unfinished)


def _planted(height: int, width: int, k: int, wrap: bool = False) -> Iterator[Board]:
    """Each run in turn, held by X and O alternately, among as few other marks as can be."""
    rng, places = random.Random(0), set(range(height * width))
    for number, run in enumerate(_runs(height, width, k, wrap)):
        own, other = "OX" if number % 2 else "XO"
        if len(run) == k and run <= places:
            others = rng.sample(sorted(places - run), k - (own == "X"))
            text = "".join(own if p in run else other if p in others else "." for p in places)
            rows = [text[top : top + width] for top in range(0, len(text), width)]
            yield from [] if _lines(rows, k, other) else [(rows, k)]


def _drawn(diagrams: str, k: int) -> list[Board]:
    return [(diagram.split("/"), k) for diagram in diagrams.split()]


def _needs_to_referee(rows: list[str], k: int) -> str:
    """The last of `find_winner`'s rules that this board calls on."""
    won = verdict(rows, k)
    lines = _lines(rows, k, won) if won in ("X", "O") else []
    if len(rows) != len(rows[0]):
        return "oblong"
    if "." not in "".join(rows):
        return "full" if lines else "draw"
    if any(_lines(rows, k, mark, wrap=True) for mark in "XO" if mark != won):
        return "edge"
    if len(rows) > k:
        return "anywhere" if lines else "gap"
    if k != 3 or not lines:
        return "k" if k != 3 else "none"
    first, second, _ = sorted(lines[0])
    return {1: "across", 3: "down"}.get(second - first, "diagonal")


def played(games: int, rng: random.Random) -> list[Board]:
    """The ends of so many games on each shape of board, and some boards on the way."""
    positions = along_random_games([*_SHAPES, (4, 6, 4)], games, rng)
    return [(p.grid(), p.k) for n, p in enumerate(positions) if not p.moves() or n % 9 == 0]


@cache
def to_referee() -> dict[str, list[Board]]:
    boards = _drawn(".../.../... X../.O./... XX./O../... XX./OO./... XO./OX./...", 3)
    boards += _drawn("XOX/XOO/OXX OOX/OOX/XXX XOX/OXO/OXX XX./X../OOO OOO/XX./.X.", 3)
    boards += _drawn("OX./OX./O.X .XO/X.O/.XO XXO/XO./O.. OXX/XO./..O XOX/XOO/OX.", 3)
    boards += _drawn("X.X.X/...../.O.O./...../..... X...O/...../X...O/...../X....", 3)
    boards += _drawn("XOXX./...../O..../...../..... X..../.X.../...../O..X./O....", 3)
    boards += _drawn("XXX./OO../..../....", 4) + _drawn("XX/O. XO/..", 2) + _drawn("OXXXO", 3)
    boards += _drawn("XXXX./OOOO./...../...../..... XXXXX/OOOO./...../...../.....", 5)
    boards += _drawn("O/O/X/X/X X/O/X/.", 3)
    boards += [board for shape in _SHAPES for board in _planted(*shape)]
    boards += [board for shape in (_SHAPES[0], *_SHAPES[2:6:2]) for board in _planted(*shape, True)]
    boards += played(4, random.Random(0))
    found = defaultdict(list)
    for board in boards:
        found[_needs_to_referee(*board)].append(board)
    found["edge"].sort(key=lambda board: verdict(*board) is not None)  # a real line would distract
    found["long"] = _drawn("XXXX/O.O./..../.O.. O.X.X/O..../O.X../O...X/.....", 3)
    return found


def history(rows: list[str], k: int) -> str:
    """What decides whether a game can have left this board."""
    lead = "".join(rows).count("X") - "".join(rows).count("O")
    if lead not in (0, 1):
        return "count"
    last, waiting = (_lines(rows, k, mark) for mark in ("XO" if lead else "OX"))
    if waiting:
        return "both" if last else "late"
    if len(last) > 1:
        return "shared" if frozenset.intersection(*last) else "apart"
    return "won" if last else "open"


def can_arise(rows: list[str], k: int) -> bool:
    return history(rows, k) in ("open", "won", "shared")


def scattered(times: int, rng: random.Random) -> list[Board]:
    """Marks in any places, in numbers that a game could mostly have left."""
    boards = []
    for height, width, k in times * [(3, 3, 3), (3, 4, 3), (4, 4, 3), (5, 4, 4), (6, 6, 4)]:
        pairs = rng.randint(height * width // 3, (height * width - 1) // 2)
        marks = list(
            ("XO" * pairs + rng.choice(["", "", "X", "X", "O"])).ljust(height * width, ".")
        )
        rng.shuffle(marks)
        boards.append((["".join(marks[row::height]) for row in range(height)], k))
    return boards


@cache
def to_question() -> dict[str, list[Board]]:
    boards = _drawn(".../.../... X../.../... O../.../... XX./.../... XO./O../... XOX/XOO/OXX", 3)
    boards += _drawn("XXX/OO./... XXX/OO./O.. OOO/XX./X.. OOO/XX./XX. XXX/OOO/...", 3)
    boards += _drawn("XXX/OOO/X.. XOX/OXO/OXX XXX/XOO/XOO XXX/.../... XXX./O.OO/XXX./O.O.", 3)
    boards += _drawn("XXXXX/OO.OO XXXXXX/OO.OO./.....O XXX.O/XX.O./X...O/.O.../O...O", 3)
    boards += scattered(25, random.Random(0))
    found = defaultdict(list)
    for rows, k in boards:
        kind, small = history(rows, k), len(rows) == len(rows[0]) == 3
        found[kind if small or kind in ("shared", "apart") else "large"].append((rows, k))
    return found


def as_position(rows: list[str], k: int) -> MNK:
    return MNK.from_diagram("/".join(rows), k)
