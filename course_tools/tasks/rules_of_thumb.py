"""Lesson 02: lines, threats and forks."""

import heapq
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import Any

from course_lib.checks.learner import Learner, Miss, once
from course_lib.checks.tasks import Mistake, Rule, Task
from course_lib.checks.values import WrongKind, brief, picture_of, read_move, read_names
from course_lib.game import Move, Turn
from course_lib.games import MNK
from course_tools.tasks._samples import along_random_games
from course_tools.tasks.unseen import ANY_CASE, Draw

_Line = tuple[Move, ...]
_Kinds = Callable[[MNK], dict[Move, str]]
_AIDS = "lines", "winning_lines", "after", "start", "from_diagram"


@cache
def _positions() -> list[MNK]:
    made = "XOX/XOO/OX. X.X/OO./... XO./.X./..O .XX./..../OO.. XX./OOX/OOX"
    positions = [MNK.from_diagram(diagram, 3) for diagram in made.split()]
    positions += [MNK.from_diagram(d, 4) for d in ("XX../O..X/O.OX/.O..", "OO../XX.O/X.XO/.X..")]
    positions += along_random_games([(3, 3, 3), (3, 4, 3), (4, 4, 4)], 6)
    positions += along_random_games([(4, 5, 3), (4, 3, 3)], 2)
    live = [position for position in positions if position.outcome() is None]
    return sorted(live, key=lambda p: (p.rows * p.cols, -len(p.moves())))


def _gaps(position: MNK, mark: str) -> dict[_Line, list[Move]]:
    """The lines that are live for `mark`, and the empty cells of each."""
    marks = dict(zip(position.cells(), "".join(position.grid()), strict=True))
    theirs = {cell for cell, found in marks.items() if found not in (mark, ".")}
    live = filter(theirs.isdisjoint, position.lines())
    return {line: [cell for cell in line if marks[cell] == "."] for line in live}


def _threats(position: MNK, mark: str) -> list[Move]:
    """For each line that `mark` is one move from completing, its empty cell."""
    return [gaps[0] for gaps in _gaps(position, mark).values() if len(gaps) == 1]


def _of_kind(kinds: _Kinds, kind: str, says: str, ask: str) -> Rule:
    """A rule about one kind of move: those are listed or left out, as they should be."""

    def holds(answer: list[Move], truth: list[Move], position: MNK) -> bool:
        return all(kinds(position)[move] != kind for move in {*answer} ^ {*truth})

    return Rule(says, lambda position: kind in kinds(position).values(), holds=holds, ask=ask)


def _read_moves(value: Any, position: MNK) -> list[Move]:
    if not set(moves := read_names(value)) <= set(position.moves()):
        raise WrongKind("a list of empty cells")
    return moves


def _moves_miss(answer: list[Move], truth: list[Move], position: MNK) -> str:
    setting = f"With {position.k} in a line to win and {'XO'[position.player]} to move"
    return f"{setting}, it should return {brief(truth)}. Yours gives {brief(answer)}."


def _fixed_k(truth: Callable[[MNK], list[Move]], learner: Learner) -> Mistake | None:
    """Whether it is always right with one k, and mostly wrong with the other."""
    misses = {3: list[bool](), 4: list[bool]()}
    for position in _positions():
        wrong = learner.ask(position, read=_read_moves) != truth(position)
        misses[position.k] += [wrong] * bool(wrong or truth(position))
    for k, other in (3, 4), (4, 3):
        if not any(misses[k]) and sum(misses[other]) > 0.9 * len(misses[other]):
            does = f"a function that works only when {k} in a line win"
            return Mistake("k fixed", does, "Where should it use `position.k`?")
    return None


_ONCE = Rule(
    "Nothing is listed twice.",
    holds=lambda answer, *_: len(answer) == len(set(answer)),
    ask="In how many ways can one item get into your list?",
)
_WHOSE = "Which mark belongs to `position.player`?"


@cache
def _as_wins(position: MNK) -> dict[Move, str]:
    mark, other = "OX" if position.player else "XO"
    wins = set(_threats(position, mark))
    kinds = dict.fromkeys(position.moves(), "quiet" if len(position.moves()) > 1 else "draw")
    kinds |= dict.fromkeys(_threats(position, other), "block" if len(kinds) > 1 else "draw")
    return kinds | dict.fromkeys(wins, "many" if len(wins) > 1 else mark)


def _wins(position: MNK) -> list[Move]:
    return sorted(move for move in position.moves() if position.play(move).outcome() == -1)


_win = partial(_of_kind, _as_wins)

_WINNING_MOVES = Task(
    "winning_moves",
    "Spot a win",
    _wins,
    _positions,
    [
        _win(
            "X",
            "A move that completes a line for X is listed.",
            "Do you try every move? After it, whose turn is it, and what is `outcome()` for them?",
        ),
        _win("O", "So is one for O, when O is to move.", _WHOSE),
        _win("many", "If several moves win, all are listed.", "What becomes of each one?"),
        _win(
            "quiet",
            "A move that completes no line is left out.",
            "What is `outcome()` while the game goes on? How many of whose marks make a line?",
        ),
        _win("block", "A cell where only the opponent would win is left out.", _WHOSE),
        _win("draw", "Filling the board for a draw is no win.", "What is `outcome()` after it?"),
        _ONCE,
    ],
    library=_AIDS,
    read=_read_moves,
    miss=_moves_miss,
    diagnose=partial(_fixed_k, _wins),
    noun="positions",
)


def _read_lines(value: Any, position: MNK, mark: str) -> list[_Line]:
    known = {frozenset(line): line for line in position.lines()}
    try:
        return sorted(known[frozenset(line)] for line in value)
    except (TypeError, KeyError):
        raise WrongKind("a list of lines from `position.lines()`") from None


def _line_miss(answer: list[_Line], truth: list[_Line], position: MNK, mark: str) -> str:
    faults = [f"has `{' '.join(x)}`, which {mark} can never fill" for x in answer if x not in truth]
    lacking = [f"lacks `{' '.join(x)}`, which {mark} could fill" for x in truth if x not in answer]
    return f"Your list {' and '.join(faults[:1] + lacking[:1]) or 'has a line more than once'}."


def _to_move(side: str) -> Callable[[MNK, str], bool]:
    return lambda position, mark: mark == side == "XO"[position.player]


_LIVE_LINES = Task(
    "live_lines",
    "Skip dead lines",
    lambda position, mark: sorted(_gaps(position, mark)),
    lambda: [(position, mark) for position in _positions()[::2] for mark in "XO"],
    [
        _ONCE,
        Rule(
            "On an empty board, every line is live.",
            cases=[(MNK.start(), "X"), (MNK.start(4, 4, 4), "X")],
            ask="Do you look at every line? Could one with nothing in it still be filled?",
        ),
        Rule(
            "One O kills a line for X.",
            _to_move("X"),
            holds=lambda answer, truth, *_: set(answer) <= set(truth),
            ask="Follow that line through your code. Is it tested at all, and each cell of it?",
        ),
        Rule(
            "Every other line is live for X.",
            _to_move("X"),
            ask="Do X's own marks spoil a line? Does anything but an O?",
        ),
        Rule("For O, it is the X's that kill.", _to_move("O"), ask="Where do you use `mark`?"),
        Rule("Whose turn it is makes no difference.", ask="Do you go by `mark`, or by `player`?"),
    ],
    library=_AIDS,
    read=_read_lines,
    miss=_line_miss,
)


@cache
def _as_forks(position: MNK) -> dict[Move, str]:
    mark, other = "OX" if position.player else "XO"
    lines, theirs = _gaps(position, mark).values(), set(_threats(position, other))
    wins = _wins(position)

    def kind(move: Move) -> str:
        left = ([cell for cell in gaps if cell != move] for gaps in lines if len(gaps) <= 2)
        threats = [gaps[0] for gaps in left if len(gaps) == 1]
        if move in wins:
            return "over"
        if len(cells := set(threats)) < 2:
            return "none" if not threats else "single" if len(threats) == 1 else "same cell"
        return "old" if wins else "many" if len(cells) > 2 else "risky" if theirs - {move} else mark

    return {move: kind(move) for move in position.moves()}


def _forks(position: MNK) -> list[Move]:
    kinds = _as_forks(position)
    return sorted(move for move in kinds if kinds[move] in ("X", "O", "many", "old", "risky"))


_fork = partial(_of_kind, _as_forks)
_THREAT = "Does your count start afresh for each move? What must a line hold, to be a threat?"

_FORK_MOVES = Task(
    "fork_moves",
    "Find forks",
    _forks,
    _positions,
    [
        _fork(
            "X",
            "A move that leaves X two cells to win on is a fork.",
            "Do you look at the position after each move? Whose turn is it there, and whose "
            "threats do you count? If you play a move for the opponent, can it block one?",
        ),
        _fork("O", "The same goes for O, when O is to move.", _WHOSE),
        _fork("none", "A move that leaves no threat is no fork.", _THREAT),
        _fork(
            "single",
            "A single threat is too few for a fork.",
            "Print the threats that you count after such a move. Is there just one, a whole "
            f"cell's name? {_THREAT}",
        ),
        _fork(
            "same cell",
            "Two lines that wait for the same cell are one threat.",
            "How many moves does it take to block both? Do you count lines, or cells?",
        ),
        _fork(
            "risky", "A fork counts even if the opponent could win first.", "Whose threats matter?"
        ),
        _fork("many", "Three threats are a fork too.", "What does your test make of three?"),
        _fork(
            "old",
            "It counts even if a win was there already, and that old threat counts too.",
            "What does your code do with a threat that was there before the move?",
        ),
        _fork("over", "A move that ends the game is no fork.", "Is a threat any use after that?"),
        _ONCE,
    ],
    library=_AIDS,
    read=_read_moves,
    miss=_moves_miss,
    diagnose=partial(_fixed_k, _forks),
    noun="positions",
)

_ATTACKS = 2_000
_XNOS = MNK.start(4, 4, 4)


def _promise(position: MNK) -> int:
    """How good X's chances look: each of its live lines, tripled for each X in it."""
    return sum(3 ** (4 - len(gaps)) for gaps in _gaps(position, "X").values())


@once
def _lost_game(learner: Learner) -> tuple[Move, ...]:
    """Attack as X: try every move, see the reply, and go on from the most promising position."""
    waiting: list[tuple[int, int, tuple[MNK, ...], tuple[Move, ...]]] = [(0, 0, (_XNOS,), ())]
    asked: set[MNK] = set()
    while waiting and len(asked) < _ATTACKS:
        *_, history, moves = heapq.heappop(waiting)
        for attack in history[-1].moves():
            if (position := history[-1].play(attack)).outcome() == -1:
                return *moves, attack
            if position.outcome() is None and position not in asked:
                asked.add(position)
                turn = Turn(Random(len(asked)), history=history)
                reply = learner.ask(position, turn, read=read_move)
                if (after := position.play(reply)).outcome() is None:
                    line = (*history, position, after), (*moves, attack, reply)
                    heapq.heappush(waiting, (-_promise(after), len(asked), *line))
    return ()


def _before(moves: tuple[Move, ...], place: int) -> MNK:
    return _XNOS.after(" ".join(moves[:place]))


def _beaten(moves: tuple[Move, ...], how: str, ask: str) -> Miss:
    numbers = {move: str(number) for number, move in enumerate(moves, 1)}
    game = " ".join(f"{number}.{move}" for move, number in numbers.items())
    end = picture_of(_before(moves, len(moves)), overlay=numbers)
    return Miss(f"The attacker won with `{game}`. {how}", end, ask=ask)


def _replies(learner: Learner) -> None:
    learner.ask(_XNOS.play("b2"), Turn(Random(0), history=(_XNOS,)), read=read_move)


def _blocks(learner: Learner) -> None:
    if (moves := _lost_game(learner)) and len(set(_threats(_before(moves, -2), "X"))) == 1:
        how = f"Your bot faced a single threat, at `{moves[-1]}`, and played `{moves[-2]}`."
        ask = (
            "Print each cell's score before that move. If the block's is the best, how do you pick "
            "the cell? If not, whose lines do you weigh, and do three X's outweigh all the rest?"
        )
        raise _beaten(moves, how, ask)


def _allows_no_fork(learner: Learner) -> str:
    if not (moves := _lost_game(learner)):
        return f"The attacker tried {_ATTACKS:,} positions and found no way through."
    choices = []  # how much more each of the bot's moves left X than another would have
    for place in range(1, len(moves) - 3, 2):
        position = _before(moves, place)
        left = {move: _promise(position.play(move)) for move in position.moves()}
        better = min(left, key=left.__getitem__)
        choices.append((left[moves[place]] - left[better], place, better))
    _, place, better = max(choices)

    def spoilt(move: Move) -> str:
        lines = _gaps(_before(moves, place), "X")
        held = sorted(4 - len(gaps) for gaps in lines.values() if move in gaps)
        counts = " + ".join(map(str, held))
        return f"{len(held)} of X's live lines" + f" (holding {counts} X's)" * bool(held)

    how = f"X's `{moves[-3]}` was a fork. At move {place + 1}, `{moves[place]}` spoiled "
    how += f"{spoilt(moves[place])}, where `{better}` would have spoiled {spoilt(better)}."
    raise _beaten(moves, how, "Does your bot weigh every live line through a cell, by its X's?")


_DEFENDER = Task(
    "defender",
    "Hold out against an attacker",
    rules=[
        Rule("It answers X's first move with an empty cell.", test=_replies),
        Rule("In the attacker's games it moves legally, and blocks a lone threat.", test=_blocks),
        Rule("It spoils X's lines before they can grow into a fork.", test=_allows_no_fork),
    ],
    library=(*_AIDS, "bot_by_name", "xnos_hard", "random_bot"),
    takes="position turn",
)

_FIVE = MNK.start(5, 5, 5)


def _pairs(learner: Learner) -> list[list[Move]]:
    try:
        pairs = [read_names(pair) for pair in learner.answer]
    except (TypeError, WrongKind):
        raise Miss(f"Give a list of pairs, not {brief(learner.answer)}.") from None
    for pair in pairs:
        if len(pair) != 2 or not set(pair) <= set(_FIVE.cells()):
            raise Miss(f"{brief(pair)} is not two cells from `a1` to `e5`.")
    return pairs


def _are_apart(learner: Learner) -> None:
    for cell, uses in Counter(cell for pair in _pairs(learner) for cell in pair).items():
        if uses > 1:
            raise Miss(f"`{cell}` is used {uses} times.", ask="If X takes it, where does O reply?")


def _cover_the_lines(learner: Learner) -> str:
    pairs = _pairs(learner)
    for line in _FIVE.lines():
        if not any(set(pair) <= set(line) for pair in pairs):
            numbers = {cell: str(number) for number, pair in enumerate(pairs, 1) for cell in pair}
            what = f"No pair lies within `{' '.join(line)}`."
            raise Miss(what, picture_of(_FIVE, overlay=numbers))
    return "Each of the 12 lines holds a pair of its own."


_PAIRING = Task(
    "pairing",
    "A defence that needs no thought",
    rules=[
        Rule("It is a list of pairs of cells, and uses no cell twice.", test=_are_apart),
        Rule(
            "Every line holds both cells of some pair.",
            test=_cover_the_lines,
            ask="If X takes these five cells one by one, does any reply land among them?",
        ),
    ],
    edition=2,
)

TASKS = _WINNING_MOVES, _LIVE_LINES, _FORK_MOVES, _DEFENDER, _PAIRING


def _new_positions(rng: Random) -> list[MNK]:
    shapes = (3, 3, 3), (3, 4, 3), (4, 3, 3), (4, 4, 4), (4, 5, 3)
    return [position for position in along_random_games(shapes, 1, rng) if position.moves()]


def _blocks_in_a_new_game(seed: int, learner: Learner) -> None:
    """X fills any live line. Whether a fork comes is a matter of strength, and is not judged."""
    rng, moves = Random(seed), tuple[Move, ...]()
    history = [_XNOS]
    while history[-1].moves() and (lines := [*_gaps(history[-1], "X").values()]):
        attack = rng.choice(min(rng.sample(lines, len(lines)), key=len))
        position = history[-1].play(attack)
        if position.outcome() is not None:
            if len(set(_threats(history[-2], "X"))) == 1:
                raise _beaten((*moves, attack), "Your bot left a single threat open.", "")
            return
        reply = learner.ask(position, Turn(rng, history=tuple(history)), read=read_move)
        history += position, position.play(reply)
        moves += attack, reply


UNSEEN: dict[str, Draw] = {
    "winning_moves": _new_positions,
    "live_lines": lambda rng: [(position, rng.choice("XO")) for position in _new_positions(rng)],
    "fork_moves": _new_positions,
    "defender": lambda rng: [
        Rule(ANY_CASE, test=partial(_blocks_in_a_new_game, rng.getrandbits(32))) for _ in range(20)
    ],
}
