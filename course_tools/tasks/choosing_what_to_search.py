"""Lesson 13: races, candidate walls and openings in Quoridor."""

from collections.abc import Iterator
from functools import cache, partial
from random import Random
from typing import Any

from course_lib.agents.quoridor_classic import candidate_moves, quoridor_classic
from course_lib.checks.learner import Learner, Miss, once
from course_lib.checks.tasks import Rule, Task
from course_lib.checks.values import WrongKind, brief, picture_of, read_names
from course_lib.game import IllegalMove, Move, Turn, winner
from course_lib.games import Quoridor
from course_lib.watch import TooManyCalls
from course_tools.tasks._mazes import WAYS, mazes, name, place
from course_tools.tasks.unseen import ANY_CASE, Draw


def _races(*pawns: str, walls: str = "", players: tuple[int, ...] = (0, 1)) -> list[Quoridor]:
    """The pawns have passed each other, so jumps decide nothing."""
    return [Quoridor.arrange(7, two, walls, player=player) for two in pawns for player in players]


def _race_winner(position: Quoridor) -> int:
    me = position.player
    return me if position.steps[me] <= position.steps[1 - me] else 1 - me


def _read_player(value: Any, *_: Any) -> int:
    if not isinstance(value, int) or value not in (0, 1):
        raise WrongKind("a player, `0` or `1`")
    return int(value)


_RACE_WINNER = Task(
    "race_winner", "Call a race", _race_winner,
    rules=[
        Rule("The player with far fewer steps to go wins.",
             cases=_races("a6 g5", "a3 g2", players=(0,)),
             ask="Are fewer steps better or worse? Do you return the number of that player?"),
        Rule("That holds whoever is to move.", cases=_races("a6 g5", "a3 g2", players=(1,)),
             ask="`steps[0]` is always player 0's. Is your result a player, and not a yes or no?"),
        Rule("A lead of one step is enough, with the move or without it.",
             cases=_races("a6 g3", "a5 g2", "a4 g3", "a5 g4"),
             ask="Play out two steps against one. How much is having the move worth?"),
        Rule("The side to move wins a level race.", cases=_races("a6 g2", "a5 g3"),
             ask="Both pawns are one step from home. Who gets there first?"),
        Rule("Steps go round the walls that are on the board.",
             cases=_races("a6 g2", "a6 g3", "a5 g2", "a6 g4", walls="a6h")
             + _races("a6 g2", "a5 g2", "a6 g3", "a4 g2", walls="f1h"),
             ask="The hands are empty, but is the board?"),
    ],
    library=WAYS, read=_read_player, noun="races",
    miss=lambda said, truth, position: f"The steps to go are {brief(position.steps)} and "
    f"`position.player` is {position.player}, so the winner is `{truth}` "
    f"({position.sides[truth]}). Yours says `{said}`.",
)  # fmt: skip


def _fitting(size: int) -> set[Move]:
    return {name(x, y) + way for x in range(1, size) for y in range(1, size) for way in "hv"}


def _between(size: int, one: Move, other: Move) -> list[Move]:
    x, y = min(place(one), place(other))
    corners, way = (
        ([(x - 1, y), (x, y)], "h") if one[0] == other[0] else ([(x, y - 1), (x, y)], "v")
    )
    return sorted(name(*at) + way for at in corners if min(at) >= 1 and max(at) < size)


def _steps(size: int, *steps: str) -> list[tuple[int | str, ...]]:
    return [(size, *step.split()) for step in steps]


_INSIDE = _steps(7, "c3 c4", "c3 d3", "d3 d4", "c4 d4")
_AT_THE_EDGE = _steps(5, "a2 a3", "b1 c1", "e2 e3", "b5 c5", "a1 a2", "a1 b1", "e5 e4", "e5 d5")
_AT_THE_EDGE += _steps(5, "b1 b2", "a2 b2", "d4 d5", "d4 e4") + _steps(3, "c2 c1", "b3 a3")

_WALLS_BETWEEN = Task(
    "walls_between", "Block a step", _between,
    rules=[
        Rule("Away from the edge, two walls can block a step.", cases=_INSIDE,
             holds=lambda walls, *_: len(walls) == len(set(walls)) == 2,
             ask="A wall is two squares long. With which of its halves can it cover the step?"),
        Rule("`h` walls block a step up, and `v` walls a step sideways.", cases=_INSIDE,
             holds=lambda walls, truth, *_: {wall[-1:] for wall in walls} == {truth[0][-1]}),
        Rule("Each wall is named by the lower left of its four squares.", cases=_INSIDE,
             ask="One is named after the lower or left square. On which side is the other?"),
        Rule("The squares can come in either order.",
             cases=[(size, other, one) for size, one, other in _INSIDE],
             ask="Is `one` always the lower square, or the left one?"),
        Rule("No wall sticks out over the edge of the board.", cases=_AT_THE_EDGE,
             holds=lambda walls, _, size, *step: set(walls) <= _fitting(size),
             ask="Which letters and rows can a wall's name have on this board? Try both ends.",
             label="walls off the board"),
        Rule("A wall that only reaches the edge still counts.", cases=_AT_THE_EDGE,
             ask="Which wall is missing, and which of your tests drops it?"),
        Rule("A step may be in any column.", cases=_steps(11, "h3 h4", "h3 i3", "h3 g3", "k3 k2")),
        Rule("A row's number can have two digits.",
             cases=_steps(11, "e9 e10", "e10 e9", "j10 k10", "k11 k10", "b11 a11"),
             ask="Do you read the whole number? As text, is `'e10'` before or after `'e9'`?"),
    ],
    read=read_names, noun="steps",
    show=lambda size, one, to: picture_of(Quoridor.start(size), overlay={one: "from", to: "to"}),
)  # fmt: skip


def _delay(position: Quoridor, move: Move) -> int:
    return position.play(move).steps[1 - position.player] - position.steps[1 - position.player]


def _hurting(position: Quoridor) -> list[Move]:
    return [wall for wall in position.walls_across(1 - position.player) if _delay(position, wall)]


def _budget(position: Quoridor) -> int:
    return 2 * position.steps[1 - position.player]


def _is_within_budget(walls: list[Move], _: Any, position: Quoridor) -> bool:
    return len(walls) <= _budget(position)


def _candidates_missed(walls: list[Move], truth: list[Move], position: Quoridor) -> str:
    if steps := [move for move in walls if position.is_square(move)]:
        return f"Your list holds {brief(steps[0])}, a square."
    if illegal := sorted(set(walls) - set(position.wall_moves())):
        return f"Your list holds {brief(illegal[0])}, which is not a legal wall here."
    if missing := [wall for wall in truth if wall not in walls]:
        pawn, delay = position.pawns[1 - position.player], _delay(position, missing[0])
        return (
            f"`{missing[0]}` delays the opponent on `{pawn}` by {delay}. Yours is {brief(walls)}."
        )
    return f"It lists {len(walls)} walls, and the budget is {_budget(position)}."


def _plays_few(learner: Learner) -> None:
    for position in mazes(9, 12):
        allowed = 60 + 2 * _budget(position)  # fewer than the board's walls, more than a path's
        if isinstance(learner(position, max_calls=allowed).error, TooManyCalls):
            raise Miss(f"It asked over {allowed} times for a move, or moves.", picture_of(position))


_OPEN = [Quoridor.arrange(5, "a1 d5", "", (3, 3), player) for player in (0, 1)]
_SAVE = "Which walls can you rule out just by looking at one shortest path of the opponent's?"

_WALL_CANDIDATES = Task(
    "wall_candidates", "Candidates within a budget", _hurting,
    lambda: [*_OPEN, *mazes(5, 40), Quoridor.start(5, 0), *mazes(9, 12),
             Quoridor.arrange(11, "b1 j11", "", (3, 3))],
    rules=[
        Rule("On an open board it lists some walls, and only walls.", cases=_OPEN,
             holds=lambda walls, _, position: walls and not any(map(position.is_square, walls)),
             ask="What do you collect: names of walls, lists of them, or a pawn's moves too?"),
        Rule("Every wall that it lists is legal.",
             holds=lambda walls, _, position: set(walls) <= set(position.wall_moves()),
             ask="How does that wall get into your list, when `position.wall_moves()` lacks it?"),
        Rule("It looks along the path of the player who is not to move.", cases=_OPEN,
             holds=lambda walls, truth, _: set(walls) & set(truth),
             ask="Whose path should the wall make longer, and which walls lie across it?"),
        Rule("On a straight path, it has both walls for every step, from first to last.",
             cases=_OPEN, ask="Which step does that wall block, and does your loop come to it?"),
        Rule("It follows the path round the walls, sideways and backwards too.",
             lambda position: position.size == 5,
             ask="Which step does that wall block? Does `walls_between` find it, in either order?"),
        Rule("It works on a board of any size."),
        Rule("It does not try the walls one by one.", test=_plays_few, ask=_SAVE,
             status="wasteful"),
        Rule("It lists at most two walls for each of the opponent's steps.", ask=_SAVE,
             holds=_is_within_budget, status="wasteful"),
    ],
    library=WAYS, miss=_candidates_missed, noun="positions",
    read=lambda value, _: sorted(set(read_names(value))),
    accepts=lambda walls, truth, position: set(truth) <= set(walls) <= set(position.wall_moves()),
)  # fmt: skip


def _read_book_move(value: Any, *_: Any) -> Move | None:
    if value is not None and not isinstance(value, str):
        raise WrongKind("a move or `None`")
    return value


@cache
def _after(*line: Move) -> Quoridor:
    return _after(*line[:-1]).play(line[-1]) if line else Quoridor.start()


def _follow(learner: Learner, side: int, line: list[Move], rng: Random | None = None) -> list[Move]:
    """`line`, carried on by the book and by an opponent who walks, or plays anything by `rng`."""
    position = _after(*line)
    while len(line) < 7 + side:
        if position.player != side and rng:
            move = rng.choice(position.moves())
        elif position.player != side:
            move = min(position.pawn_moves(), key=lambda m: position.play(m).steps[1 - side])
        elif (move := learner.ask(position, len(line) // 2, read=_read_book_move)) is None:
            break
        try:
            position, line = position.play(move), [*line, move]
        except IllegalMove as refusal:
            when = f"After `{' '.join(line)}`" if line else "At the start"
            what = f"{when}, as {Quoridor.sides[side]}, it plays {brief(move)}. {refusal}"
            raise learner.miss(what, label="illegal book move") from None
    return line


@once
def _first_game(side: int, learner: Learner) -> list[Move]:
    return _follow(learner, side, [])


def _is_enough(side: int, learner: Learner, again: bool = False) -> None:
    line = _follow(learner, side, []) if again else _first_game(side, learner)
    if len(own := line[side::2]) < 3 or not any(move[-1] in "hv" for move in own):
        what = f"its whole book is `{' '.join(own)}`" if own else "it returns `None` at once"
        raise Miss(f"As {Quoridor.sides[side]}, {what}.", picture_of(_after(*line)))


def _survives_surprises(learner: Learner) -> str:
    lines, count = [_first_game(side, learner) for side in (0, 1)], 0
    for ply in range(7):  # the earliest surprise makes the shortest example
        if ply < len(line := lines[side := 1 - ply % 2]):
            for surprise in _after(*line[:ply]).moves():
                _follow(learner, side, [*line[:ply], surprise])
                count += 1
    return f"Legal in all {count:,} lines. Whether it helps is for a match to say."


def _book_rules(side: int) -> list[Rule]:
    return [
        Rule(f"As {Quoridor.sides[side]} against a walker, it always gives a legal move or `None`.",
             test=lambda learner: " ".join(_first_game(side, learner)),
             ask="Where does this player's pawn stand by now? `number` counts its moves, 0 to 3."),
        Rule(f"As {Quoridor.sides[side]} it plays three or four moves, with a wall among them.",
             test=partial(_is_enough, side),
             ask="What is this side's plan? Has it a wall, and is each move legal when it is due?"),
        Rule(f"As {Quoridor.sides[side]} it does so again in a second game.",
             test=partial(_is_enough, side, again=True),
             ask="What did the first game change? Can `position` and `number` alone decide?"),
    ]  # fmt: skip


_MY_OPENING = Task(
    "my_opening", "An opening of your own",
    rules=[
        *_book_rules(0),
        *_book_rules(1),
        Rule("When the opponent has spoilt its next step or wall, it does not play that move.",
             test=_survives_surprises,
             ask="Do you ask the position about every move? What should a book say if it is gone?"),
    ],
    library=(*WAYS, "start", "after"), takes="position number",
)  # fmt: skip


_SMALL = Quoridor.start(5, 3)


@cache
def _orange_wins(*line: Move) -> bool:
    position = _SMALL.after(" ".join(line))
    for _ in range(60):
        if position.outcome() is None:
            position = position.play(quoridor_classic(position, Turn(Random(0)), depth=2))
    return winner(position) == 1


def _is_a_book(learner: Learner) -> None:
    if not isinstance(book := learner.answer, dict):
        raise Miss(f"It should be a dict such as `{{'c2': 'c4'}}`, and is {brief(book)}.")
    for first, reply in book.items():
        if first not in _SMALL.moves():
            raise Miss(f"The key {brief(first)} is not a first move of Blue's.")
        if reply not in (position := _SMALL.play(first)).moves():
            raise Miss(f"After `{first}`, Orange can't play {brief(reply)}.", picture_of(position))


def _its_replies_win(learner: Learner) -> None:
    if lost := [line for line in learner.answer.items() if not _orange_wins(*line)]:
        line = " ".join(lost[0])
        what = f"Orange does not win {len(lost)} of your lines, such as `{line}`."
        raise Miss(what, picture_of(_SMALL.after(line)))


def _leaves_no_gap(learner: Learner) -> str:
    firsts = _SMALL.moves()
    if gaps := [
        first for first in firsts if first not in learner.answer and not _orange_wins(first)
    ]:
        raise Miss(f"It has no reply to {brief(gaps)}, and there the bot alone does not win.")
    return f"With your book, Orange wins all {len(firsts)} games."


_REPLY_BOOK = Task(
    "reply_book", "A book that wins",
    rules=[
        Rule("It is a dict from first moves of Blue's to legal replies.", test=_is_a_book),
        Rule("After each reply in the book, Orange goes on to win.", test=_its_replies_win,
             ask="A reply that looks good may still lose. Did you play each game to its end, as "
             "the task says, before you kept its reply? When Orange wins, `winner` gives 1."),
        Rule("It has a reply wherever the bot needs one.", test=_leaves_no_gap,
             ask="Each has a reply that wins. Do you get to each of them, and then go on through "
             "all the replies, walls and steps, until one does?"),
    ],
    edition=2,
)  # fmt: skip


def _is_a_position(learner: Learner) -> None:
    if not isinstance(position := learner.answer, Quoridor):
        raise Miss(f"Yours is {brief(position)}.", ask="Make one with `Quoridor.arrange`.")
    if position.size != 9 or len(position.walls) > 3:
        raise Miss(f"Its size is {position.size}, and its walls are {brief(position.walls)}.")


def _can_hurt(learner: Learner) -> None:
    if not _hurting(position := learner.answer):
        what = f"{position.sides[position.player]} is to move, and has no such wall."
        raise Miss(what, picture_of(position))


def _worst_wall(position: Quoridor) -> tuple[int, bool, Move]:
    """Its delay, whether it is a candidate, and its name."""
    listed = candidate_moves(position)
    walls = [(_delay(position, wall), wall in listed, wall) for wall in _hurting(position)]
    return max(walls, default=(0, True, ""))


def _is_overlooked(learner: Learner) -> str:
    most, seen, wall = _worst_wall(position := learner.answer)
    mover = position.sides[position.player]
    what = f"{mover} is to move. `{wall}` delays the opponent by {most}, the most of any wall, and"
    if seen:
        turned = not _worst_wall(Quoridor(*position.parts(1 - position.player)))[1]
        ask = "Your position works with the other side to move. Whose turn should it be?" * turned
        raise Miss(
            f"{what} it is a candidate.", picture_of(position, overlay={wall: wall}), ask=ask
        )
    return f"{what} no candidate does as much."


_BLIND_SPOT = Task(
    "blind_spot", "Fool the short list",
    rules=[
        Rule("It is a nine by nine position, with at most three walls down.", test=_is_a_position),
        Rule("The side to move has a wall that delays the opponent.", test=_can_hurt,
             ask="Is the game still on, with a wall in hand? Can one wall cut all shortest paths?"),
        Rule("Some wall delays the opponent more than any candidate does.", test=_is_overlooked,
             ask="Can you make that candidate illegal or harmless, while a wall that touches no "
             "pawn's square and no other wall still hurts?"),
    ],
    edition=2,
)  # fmt: skip

TASKS = _RACE_WINNER, _WALLS_BETWEEN, _WALL_CANDIDATES, _MY_OPENING, _REPLY_BOOK, _BLIND_SPOT


def _new_races(rng: Random) -> Iterator[Quoridor]:
    """Each pawn keeps to its own side of the board, and a wall stands in front of one."""
    for _ in range(12):
        blue, orange = rng.randint(4, 6), rng.randint(2, 3)
        wall = rng.choice([f"a{rng.randint(blue, 6)}h", f"f{rng.randrange(1, orange)}h"])
        yield from _races(f"{rng.choice('ab')}{blue} {rng.choice('fg')}{orange}", walls=wall)


def _new_steps(rng: Random) -> Iterator[tuple[int, Move, Move]]:
    for size in sorted([5, 7, 11] * 5):
        one = name(rng.randint(1, size), rng.randint(1, size))
        yield size, one, rng.choice(Quoridor.start(size).neighbours(one))


def _survives_anything(seed: float, learner: Learner) -> None:
    rng = Random(seed)
    for side in [0, 1] * 60:
        _follow(learner, side, [], rng)


UNSEEN: dict[str, Draw] = {
    "race_winner": _new_races,
    "walls_between": _new_steps,
    "wall_candidates": lambda rng: [
        *mazes(5, 10, rng.random()),
        *mazes(9, 2, rng.random()),
        Rule(ANY_CASE, holds=_is_within_budget, status="wasteful"),
    ],
    "my_opening": lambda rng: [Rule(ANY_CASE, test=partial(_survives_anything, rng.random()))],
}
