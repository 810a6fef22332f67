"""Lesson 12: Quoridor's walls, paths and jumps."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from random import Random
from typing import Any

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.report import Example
from course_lib.checks.tasks import Rule, Task
from course_lib.checks.values import WrongKind, brief, picture_of, read_names, read_truth
from course_lib.game import IllegalMove, Move
from course_lib.games import Quoridor
from course_tools.tasks._mazes import WAYS, mazes, name, place
from course_tools.tasks.unseen import Draw

_Path = tuple[Move, ...]
_LETTERS = "Which letter of a wall's name is its column, and which its direction?"


def _read_lists(value: Any, *_: Any, kind: str = "paths") -> list[_Path]:
    try:
        lists = sorted(tuple(map(str, squares)) for squares in value)
        if all(path and all(re.fullmatch(r".-?\d+", s) for s in path) for path in lists):
            return lists
    except TypeError:
        pass
    raise WrongKind(f"a list of {kind} of squares, such as `[['a1', 'a2'], ['b1', 'b2']]`")


def _blocked_steps(wall: Move) -> list[_Path]:
    column, row = place(wall[:-1])
    a, b, c, d = (name(column + right, row + up) for up in (0, 1) for right in (0, 1))
    return _in_order([(a, c), (b, d)] if wall[-1] == "h" else [(a, b), (c, d)])


def _in_order(pairs: Any, *_: Any) -> list[_Path]:
    return sorted(tuple(sorted(pair)) for pair in _read_lists(pairs, kind="pairs"))


def _is_step(pair: _Path) -> bool:
    return len(pair) == 2 and sum(abs(a - b) for a, b in zip(*map(place, pair), strict=True)) == 1


_BLOCKED_STEPS = Task(
    "blocked_steps", "What a wall blocks", _blocked_steps,
    cases=[corner + way for corner in ("b2", "c2", "d5", "a1") for way in "hv"],
    rules=[
        Rule("A wall blocks two steps, and each is listed once.",
             holds=lambda pairs, *_: len(pairs) == len(set(pairs)) == 2,
             ask="Along how many squares does a wall lie? Are `(a, b)` and `(b, a)` two pairs?"),
        Rule("Each pair is two squares side by side, in a row or in a column.",
             holds=lambda pairs, *_: all(map(_is_step, pairs))),
        Rule("The wall's name gives the lower left of the four squares.",
             holds=lambda pairs, truth, _: set(sum(pairs, ())) == set(sum(truth, ())),
             ask="Row 1 is at the bottom. In which column and row are the other three?"),
        Rule("An `h` wall lies between two rows, and a `v` wall between two columns.",
             ask="Which way is a pawn going when it hits a horizontal wall?"),
        Rule("A wall may lie in any column.", cases=[c + "4" + w for c in "efghijk" for w in "hv"],
             ask=_LETTERS),
        Rule("A row's number can have two digits.", cases=["c9h", "c9v", "j12h", "j12v"],
             ask="What is the row of `j12h`? And which row comes after 9?"),
    ],
    read=_in_order,
    miss=lambda pairs, truth, wall: f"`{wall}` blocks {brief(truth)}. Yours gives {brief(pairs)}.",
    show=lambda wall: picture_of(Quoridor.start(max(place(wall[:-1])) + 1 | 1).play(wall)),
    noun="walls",
)  # fmt: skip


@cache
def _paths(position: Quoridor, player: int) -> list[_Path]:
    goals, seen = position.goal_row(player), set[Move]()
    paths: list[_Path] = [(position.pawns[player],)]
    while not any(path[-1] in goals for path in paths):
        seen.update(path[-1] for path in paths)
        paths = [(*p, to) for p in paths for to in position.neighbours(p[-1]) if to not in seen]
    return sorted(path for path in paths if path[-1] in goals)


def _path_cases() -> list[tuple[Quoridor, int]]:
    boards = [Quoridor.arrange(3, "b1 c3", walls) for walls in ("", "a1h", "a2h", "a1h b2h")]
    boards += [Quoridor.arrange(5, "c1 e5", walls) for walls in ("b1h", "b2h", "b2h d3h")]
    boards += [*mazes(5, 30), *mazes(7, 8), Quoridor.arrange(11, "e8 k11", "e9h")]
    return _few_paths(boards)


def _few_paths(boards: list[Quoridor]) -> list[tuple[Quoridor, int]]:
    return [(b, player) for b in boards for player in (0, 1) if len(_paths(b, player)) <= 60]


def _clear(position: Quoridor, player: int) -> bool:
    return not any(position.pawns[1 - player] in path for path in _paths(position, player))


def _plain(position: Quoridor, player: int) -> bool:
    return player == position.player == 0 and _clear(position, player)


def _walkable(path: _Path, position: Quoridor) -> bool:
    return all(position.is_square(a) and b in position.neighbours(a) for a, b in pairwise(path))


def _paths_missed(paths: list[_Path], truth: list[_Path], position: Quoridor, player: int) -> str:
    head = f"For `player={player}` (pawn {player + 1}) it should find {len(truth)}"
    if extra := [path for path in paths if path not in truth]:
        start, goals = truth[0][0], position.goal_row(player)
        worst = min(extra, key=lambda p: (p[0] == start, p[-1] in goals, _walkable(p, position)))
        return f"{head}, such as `{' '.join(truth[0])}`. Yours lists `{' '.join(worst)}`."
    if missing := [path for path in truth if path not in paths]:
        return f"{head}. Yours finds {len(paths)}, and leaves out `{' '.join(missing[0])}`."
    return f"{head}. Yours lists `{' '.join(max(paths, key=paths.count))}` more than once."


_SHORTEST_PATHS = Task(
    "shortest_paths", "All the shortest paths", _paths, _path_cases,
    rules=[
        Rule("It finds a path, and every path begins on the pawn's own square.", _plain,
             holds=lambda paths, truth, *_: {path[0] for path in paths} == {truth[0][0]},
             ask="What is in a path before its first step? And which end of it comes first?"),
        Rule("Every path ends on the goal row.", _plain,
             holds=lambda paths, _, p, player: all(x[-1] in p.goal_row(player) for x in paths),
             ask="Why does that path end where it does? Is the goal this player's, and the last "
             "step kept? If you store a list and then change it, what does the stored one hold?"),
        Rule("A path goes one step at a time, and never through a wall.", _plain,
             holds=lambda paths, _, position, __: all(_walkable(x, position) for x in paths),
             ask="Does each step go to a neighbour? Where paths part, has each a list of its own?"),
        Rule("No path is longer than the shortest.", _plain,
             holds=lambda paths, truth, *_: set(paths) <= set(truth),
             ask="Does every step take the pawn nearer to the goal row?"),
        Rule("Where two steps lead to different ends, equally near, it follows both.", _plain,
             holds=lambda paths, truth, *_: {x[-1] for x in paths} == {x[-1] for x in truth},
             ask="When two neighbours are both a step nearer, what happens to the second?"),
        Rule("Paths that part and meet again are all listed, each of them once.", _plain,
             ask="Follow your code along that path. What happens where it meets another?"),
        Rule("It is about the `player` that it is given, whoever is to move.", _clear,
             ask="Do both the pawn and the goal row come from `player`?"),
        Rule("The other pawn is no obstacle."),
    ],
    library=WAYS, read=_read_lists, miss=_paths_missed, noun="positions",
)  # fmt: skip


def _board(size: int, pawns: Sequence[Move], walls: Sequence[Move], player: int = 0) -> Quoridor:
    return Quoridor.arrange(size, " ".join(pawns), " ".join(walls), (1, 1), player)


def _meeting(size: int, me: Move, other: Move, walls: list[Move]) -> Quoridor:
    """`me` is the second player's pawn where the game would otherwise be over."""
    second = place(me)[1] == size or place(other)[1] == 1
    return _board(size, (other, me) if second else (me, other), walls, int(second))


def _layouts(*layouts: str, size: int = 5) -> list[tuple[int, Move, Move, list[Move]]]:
    """Each is written as two pawns and then any walls."""
    return [(size, me, other, walls) for me, other, *walls in map(str.split, layouts)]


def _all_ways(*layouts: str) -> list[tuple[int, Move, Move, list[Move]]]:
    """Each also turned by one, two and three quarters."""

    def turned(word: str) -> str:
        column, row = place(word.rstrip("hv"))
        way = {"h": "v", "v": "h"}.get(word[-1])
        return name(row, 5 - column) + way if way else name(row, 6 - column)

    found = list(layouts)
    for n in range(3 * len(layouts)):
        found.append(" ".join(map(turned, found[n].split())))
    return _layouts(*found)


_PAWN_TARGETS = Task(
    "pawn_targets", "Jump",
    lambda size, me, other, walls: sorted(_meeting(size, me, other, walls).pawn_moves()),
    rules=[
        Rule("In the open, a pawn has four steps: up, down, left and right.",
             cases=_layouts("c3 a5", "c3 d4", "c3 c5")),
        Rule("It can step on to an edge of the board, but never off it.",
             cases=_all_ways("b2 d4", "c1 d4", "a1 c3") + _layouts("b2 c3", "c2 a3", size=3)
             + _layouts("e5 a7", "g6 a7", size=7),
             ask="What are the first and the last column and row, on a board of this `size`?"),
        Rule("A wall stops the step up (`h`) or right (`v`) from the square that names it.",
             cases=_layouts("c3 a5 c3h", "c3 a5 c3v"),
             ask="Do you keep both steps that it blocks, and look yours up in the same form?"),
        Rule("A wall blocks both ways.", cases=_layouts("c3 a5 c2h", "c3 a5 b3v"),
             ask="If `(a, b)` is blocked, what about `(b, a)`?"),
        Rule("A wall is two squares long, no more and no less.",
             cases=_all_ways("c3 a5 b3h", "c3 a5 d3h", "c3 a5 a3h", "c3 a5 c4h")),
        Rule("Every wall in the list counts.", cases=_all_ways("c3 a5 c3h b2v", "c3 a5 b2h c3v")),
        Rule("It jumps straight over a pawn that is in its way.", cases=_all_ways("c2 c3"),
             holds=lambda to, truth, _, me, other, walls: other not in to and {*truth} <= {*to},
             ask="The other pawn's square is taken. Which square lies behind it?"),
        Rule("While the straight jump is open, there is no side step.",
             cases=_all_ways("c2 c3", "c2 c3 c3v", "c2 c3 c4h"),
             ask="What must be true before a pawn may go to the side of the other?"),
        Rule("A wall between the pawns stops every jump.",
             cases=_all_ways("c2 c3 c2h", "c2 c3 b2h", "c2 c3 c2h c3h"),
             ask="A jump is two steps. Is the first of them tested for a wall?"),
        Rule("With a wall behind the other pawn, it goes to either side of that pawn instead.",
             cases=_all_ways("c2 c3 c3h", "c2 c3 b3h"),
             ask="Is a jump's second step tested for a wall? Which squares are beside that pawn?"),
        Rule("The edge behind the other pawn stops the jump just as a wall does.",
             cases=_all_ways("c4 c5"),
             ask="What else, besides a wall, can stop the straight jump, and what happens then?"),
        Rule("A wall or the edge can stop a side step too.",
             cases=_all_ways("c2 c3 b3h c3v", "c2 c3 c3h b2v", "c4 c5 b4v c4v")
             + _layouts("a2 a3 a3h", "e4 e3 d2h"),
             ask="A side step goes from the other pawn's square. Is that step tested?"),
        Rule("Pawns and walls may be in any column.", ask=_LETTERS,
             cases=_layouts("h5 a9 h5v", "h5 a9 h5h", "i5 a9 h4v", "g5 h5 h5v", size=9)),
        Rule("A row's number can have two digits.",
             cases=_layouts("e9 e10", "e10 e11", "j10 k10 j10h", "e11 e10 e9h", size=11)),
    ],
    read=read_names,
    show=lambda *case: picture_of(_meeting(*case)),
    noun="positions",
)  # fmt: skip


def _refusal(size: int, pawns: Sequence[Move], walls: list[Move], wall: Move) -> str:
    """Why the rules refuse the wall; empty if they don't."""
    position = _board(size, pawns, walls)
    try:
        position.play(wall)
    except IllegalMove as refusal:
        return str(refusal)
    return ""


def _offers(pawns: str, *layouts: str, size: int = 5) -> list[tuple[Any, ...]]:
    """In each layout the last wall is the new one, and then the first is."""
    lists = [walls[::way] for walls in map(str.split, layouts) for way in (1, -1)[: len(walls)]]
    return [(size, tuple(pawns.split()), walls[:-1], walls[-1]) for walls in lists]


def _show_offer(size: int, pawns: Sequence[Move], walls: list[Move], wall: Move) -> Example:
    from course_lib.plots import Note  # late: a passing check needs no matplotlib

    tone: Any = "bad" if _refusal(size, pawns, walls, wall) else "good"
    return picture_of(_board(size, pawns, walls), overlay={wall: Note(wall, tone)})


_WALL_ALLOWED = Task(
    "wall_allowed", "Referee a wall",
    lambda size, pawns, walls, wall: not _refusal(size, pawns, walls, wall),
    rules=[
        Rule("A wall that is clear of all others, and in nobody's way, is allowed.",
             cases=_offers("c1 c5", "a1h", "d4v", "a2h d3v", "a1v d1v", "a3h d3h"),
             ask="Which of your tests refuses it: one for a clash, or a search for a path? "
             "Does each pawn's search begin with no square marked as seen?"),
        Rule("A wall may not lie on another, wholly or by half.",
             cases=_offers("c1 c5", "b2h b2h", "b2h c2h", "b2v b3v", "c4h a1v d4h", "a1v d4h a2v"),
             ask="Which walls block one of the same steps as this one? Is every old wall tried?"),
        Rule("A wall may not cross another.", cases=_offers("c1 c5", "b2h b2v", "c3h a1v c3v"),
             ask="What do the names of two crossing walls have in common?"),
        Rule("A wall may touch another, lie beside it, or pass between the ends of two.",
             cases=_offers("e1 e5", "a2h c2h", "b1v b3v", "b2h b3h", "b2v c2v", "b2h c2v",
                           "b2h b3v", "b2h a2v", "b2h c3v", "a2h c2h b2v", "b1v b3v b2h"),
             ask="Do these walls block the same step, or have the same middle?"),
        Rule("A wall may not cut the first pawn off from row `size`.",
             cases=_offers("a1 c5", "a1h b1v") + _offers("b2 c5", "a2h b1v")
             + _offers("a1 e5", "a4h c4h d3v d1v"),
             ask="Does your search see every wall, the new one too? Does it keep to the board, and "
             "head for the right row? And is one pawn without a path enough to refuse?"),
        Rule("That holds with walls to the left of the pawn, or below it.",
             cases=_offers("e1 c5", "d1h c1v") + _offers("c3 e5", "b1h b3h a2v c2v"),
             ask="By which step does your search get out of the pen, or where does it stop?"),
        Rule("A wall may not cut the second pawn off from row 1.",
             cases=_offers("c1 a5", "a4h b4v") + _offers("c1 e4", "d3h c4v")
             + _offers("e1 a5", "a1h c1h d2v d4v"),
             ask="Do you search afresh for the second pawn, and towards its own goal row?"),
        Rule("Any path will do, however far round or back it goes.",
             cases=_offers("c1 e5", "b1h", "a1h c1h b2h d2h a3h c3h", "a4h b4v")
             + _offers("a3 e5", "a3h b3v") + _offers("e1 a3", "a2h b3v"),
             ask="Does your search go in all four directions, until no new square is left?"),
        Rule("A pawn is no obstacle to a path.",
             cases=_offers("b1 c2", "a1h", size=3) + _offers("e2 e3", "a2h c2h")
             + _offers("e3 e4", "d2v d4v") + _offers("a1 a2", "a1v a3v"),
             ask="Walls stay for good. Does a pawn?"),
        Rule("All that holds on a board of any size, in column `h` and rows of two digits too.",
             cases=_offers("b1 b3", "a1h b1v", "a1v a2h", size=3)
             + _offers("i1 e9", "h4v h5v", "h4h h4v", "g4h h4h", "g4h h4v", "h1v h2h", size=9)
             + _offers("f1 a11", "a10h b10v", "c9v c10v", "c1h c10v", "c1h c10h", size=11)
             + _offers("a1 k11", "a1v a3v a5v a7v a9v a10h", "a1v a3v a5v a7v a9v", size=11)),
    ],
    read=lambda said, *_: read_truth(bool(said) if type(said) is int and said in (0, 1) else said),
    miss=lambda said, _, *case: f"Yours says `{said}`, but "
    + (_refusal(*case) or f"{case[-1]} fits, and leaves both pawns a path."),
    show=_show_offer,
    noun="walls",
)  # fmt: skip

_LEAD = 4  # the most that four walls can give


def _built(learner: Learner) -> Quoridor:
    try:
        walls = read_names(learner.answer)
        if len(walls) == 4 and all(wall.endswith(("h", "v")) for wall in walls):
            return Quoridor.start(5, 2).after(" ".join(walls))
    except WrongKind:
        pass
    except IllegalMove as refusal:
        raise Miss(str(refusal)) from None
    raise Miss(
        f"It should be a list of four names such as `'b2h'`, and is {brief(learner.answer)}."
    )


def _leads(learner: Learner) -> str:
    blue, orange = (position := _built(learner)).steps
    steps = f"Blue has {blue} steps to go and Orange {orange}, so Blue's lead is {orange - blue}."
    if orange - blue < _LEAD:
        raise Miss(steps, picture_of(position))
    return steps


_FOUR_WALLS = Task(
    "four_walls", "Four free walls",
    rules=[
        Rule("It is four walls that the rules allow together.",
             test=lambda learner: str(_built(learner).walls)),
        Rule(f"Blue leads by {_LEAD} steps or more.", test=_leads,
             ask="Blue leads if Orange has further to go. Which way could only Orange need?"),
    ],
    edition=2,
)  # fmt: skip

TASKS = _BLOCKED_STEPS, _SHORTEST_PATHS, _PAWN_TARGETS, _WALL_ALLOWED, _FOUR_WALLS


def _new_walls(rng: Random) -> list[Move]:
    return [name(rng.randint(1, 11), rng.randint(1, 12)) + way for way in "hv" * 5]


def _new_paths(rng: Random) -> list[tuple[Quoridor, int]]:
    return _few_paths([maze for maze in mazes(5, 10, rng.random()) if max(maze.steps) <= 8])


def _new_meetings(rng: Random) -> Iterator[tuple[int, Move, Move, list[Move]]]:
    """The pawns stand side by side, and the walls touch their squares."""
    for size in [5] * 16 + [7] * 8:
        me = name(rng.randint(1, size), rng.randint(1, size - 1))
        other = rng.choice([to for to in Quoridor.start(size).neighbours(me) if place(to)[1] > 1])
        walls: list[Move] = []
        for _ in range(rng.randrange(4)):
            near = _board(size, (me, other), walls).wall_moves()
            walls.append(
                rng.choice([w for w in near if {me, other} & {*sum(_blocked_steps(w), ())}] or near)
            )
        yield size, me, other, walls


def _new_offers(rng: Random) -> Iterator[tuple[int, Sequence[Move], list[Move], Move]]:
    """In each maze, a wall for each verdict that it can give."""
    for maze in mazes(5, 10, rng.random())[3:]:
        offers = [(5, maze.pawns, maze.walls, wall) for wall in Quoridor.start(5).wall_moves()]
        rng.shuffle(offers)
        yield from {_refusal(*offer).removeprefix(offer[-1]): offer for offer in offers}.values()


UNSEEN: dict[str, Draw] = {
    "blocked_steps": _new_walls,
    "shortest_paths": _new_paths,
    "pawn_targets": _new_meetings,
    "wall_allowed": _new_offers,
}
