"""Lesson 19: a square filter and its gradient, a queue of searches, inputs, and an ablation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import product
from math import isclose, sqrt
from random import Random
from statistics import fmean, stdev
from typing import Any

from course_lib.checks.learner import Learner, once
from course_lib.checks.report import Example
from course_lib.checks.tasks import Rule, Task
from course_lib.checks.values import WrongKind, brief, read_number, without_numpy
from course_lib.games import MNK
from course_lib.learning.many_games import Recipe
from course_lib.learning.puct import puct
from course_tools.tasks.unseen import ANY_CASE, Draw

_Rows = list[list[float]]
_near = partial(isclose, abs_tol=1e-3)  # wide enough for a slope that is found by nudging


def _read_rows(value: Any, *_: Any) -> _Rows:
    try:
        return [[float(read_number(number)) for number in row] for row in value]
    except (TypeError, WrongKind):
        raise WrongKind("a list of rows, each a list of numbers") from None


def _same_shape(one: _Rows, other: _Rows, *_: Any) -> bool:
    return [*map(len, one)] == [*map(len, other)]


def _same_rows(one: _Rows, other: _Rows) -> bool:
    return _same_shape(one, other) and all(map(_near, sum(one, []), sum(other, [])))


def _shown(rows: _Rows) -> str:
    return "`[" + ", ".join(f"[{', '.join(f'{n:z.6g}' for n in row)}]" for row in rows) + "]`"


def _show_filter(*case: Any) -> Example:
    names = "weights", "bias", "board", "targets"
    return Example("\n".join(f"{name} = {arg}" for name, arg in zip(names, case, strict=False)))


def _under(size: int, board: _Rows, r: int, c: int) -> Iterator[tuple[int, int, float]]:
    """Each place in a filter that is laid on that cell, and the number that lies there."""
    for i, j in product(range(size), repeat=2):
        row, col = r + i - size // 2, c + j - size // 2
        if 0 <= row < len(board) and 0 <= col < len(board[0]):
            yield i, j, board[row][col]


def _slide(weights: _Rows, bias: float, board: _Rows) -> _Rows:
    def output(r: int, c: int) -> float:
        return max(
            0, bias + sum(weights[i][j] * n for i, j, n in _under(len(weights), board, r, c))
        )

    return [[output(r, c) for c in range(len(board[0]))] for r in range(len(board))]


def _drawn(rng: Random, rows: int, cols: int, numbers: Sequence[float]) -> _Rows:
    return [rng.choices(numbers, k=cols) for _ in range(rows)]


def _filters(*sizes: int, seed: float = 19) -> list[tuple[_Rows, float, _Rows]]:
    """The biases keep every sum away from 0, where the loss has a corner."""
    rng, shapes = Random(seed), [(3, 3), (3, 4), (4, 3), (1, 4), (2, 1), (6, 7)]
    return [
        (_drawn(rng, n, n, [-2, -1, 0.5, 1, 2]), bias, _drawn(rng, *shape, [-1, 0, 1, 2, 0.5]))
        for shape, n, bias in product(shapes, sizes, [0.125, -1.125])
    ]


def _same_inside(answer: _Rows, truth: _Rows, *_: Any) -> bool:
    return _same_rows(*([row[1:-1] for row in rows[1:-1]] for rows in (answer, truth)))


_MIDDLE = [[0, 0, 0], [0, 2, 0], [0, 0, 0]]
_RISING: _Rows = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
_SQUARE: _Rows = [[1, 0, 0], [1, 1, 1], [0, 1, 0]]
_WIDE: _Rows = [[1, 0, 0, 1], [1, 1, 2, 0], [0, 1, 0, 3]]

_SLIDE = Task(
    "slide_square",
    "A square filter",
    _slide,
    rules=[
        Rule(
            "There is an output for every cell of the board, even at its edges.",
            cases=[(_MIDDLE, 0, _SQUARE), (_MIDDLE, 0, _WIDE)],
            holds=_same_shape,
            ask="Do your loops cover the board's own rows and columns, and read nothing beyond?",
        ),
        Rule(
            "The middle weight multiplies the cell itself.",
            cases=[(_MIDDLE, 0, [[0] * 4, [0, 1, 3, 0], [0] * 4])],
            ask="Is it the filter's middle that lies on the cell? Does each sum start afresh?",
        ),
        Rule(
            "That holds in the first and last rows and columns too.",
            cases=[(_MIDDLE, 0, _SQUARE), (_MIDDLE, 0, _WIDE)],
            ask="Which rows and columns does your code take to be on the board?",
        ),
        Rule("The bias is added once to each sum.", cases=[(_MIDDLE, 0.5, _SQUARE)]),
        Rule(
            "A sum that is negative, with the bias in it, becomes 0.",
            cases=[(_MIDDLE, bias, [[1, -1, 0], [-1, 1, 1], [0, 1, -1]]) for bias in (0, -1, 1)],
            ask="Is `max(0, ...)` the very last thing that happens to a sum?",
        ),
        Rule(
            "Away from the edges, each weight multiplies the number under it.",
            cases=[(_RISING, 0, _SQUARE), (_RISING, 0, _WIDE), *_filters(3)],
            holds=_same_inside,
            ask="Does `weights[0][2]` meet the cell above and to the right? Do all nine count?",
        ),
        Rule(
            "Off the board, every number counts as 0.",
            cases=[(_RISING, 0, _SQUARE), *_filters(3)],
            ask="What does your code read in row -1, or column -1? And past the other two edges?",
        ),
        Rule(
            "The filter may have any odd size, and be bigger than the board.",
            cases=_filters(1, 5, 7),
            ask="Have you a 1 or a 3 where the filter's own size should decide?",
        ),
    ],
    read=_read_rows,
    same=_same_rows,
    miss=lambda answer, truth, *_: f"It should give {_shown(truth)}. Yours is {_shown(answer)}.",
    show=_show_filter,
)


def _gradient(weights: _Rows, bias: float, board: _Rows, targets: _Rows) -> tuple[_Rows, float]:
    slopes, bias_slope = [[0.0] * len(weights) for _ in weights], 0.0
    for r, row in enumerate(_slide(weights, bias, board)):
        for c, output in enumerate(row):
            blame = output - targets[r][c] if output else 0
            bias_slope += blame
            for i, j, number in _under(len(weights), board, r, c):
                slopes[i][j] += blame * number
    return slopes, bias_slope


def _read_gradient(value: Any, *_: Any) -> tuple[_Rows, float]:
    try:
        slopes, bias_slope = value
        return _read_rows(slopes), float(read_number(bias_slope))
    except (TypeError, ValueError, WrongKind):
        raise WrongKind("a pair: a list of rows of slopes, and then one number") from None


def _erring(*errors: tuple[int, int, float]) -> list[tuple[_Rows, float, _Rows, _Rows]]:
    """A filter that is switched on everywhere, and on target but for those cells."""
    board: _Rows = [[1, 0, -1, 1], [1, 1, 2, 0], [0, 1, 0, 3]]
    targets = _slide(_RISING, 2, board)
    for r, c, error in errors:
        targets[r][c] -= error
    return [(_RISING, 2, board, targets)]


def _with_targets(filters: list[Any]) -> list[tuple[_Rows, float, _Rows, _Rows]]:
    rng = Random(2)
    return [(w, b, x, _drawn(rng, len(x), len(x[0]), [0, 1, 2])) for w, b, x in filters]


_ONE_ERROR = _erring((1, 1, 3)) + _erring((1, 2, -0.5))

_GRADIENT = Task(
    "filter_gradient",
    "The filter's gradient",
    _gradient,
    rules=[
        Rule(
            "When every output is on target, there is a slope of 0 for each weight and the bias.",
            cases=_erring(),
            ask="Are the slopes the size of the filter? Are your outputs those of `slide_square`?",
        ),
        Rule(
            "When one cell is off target, the slope of the bias is that cell's error.",
            cases=_ONE_ERROR,
            holds=lambda answer, truth, *_: _near(answer[1], truth[1]),
            ask="Is it output minus target? Does it count just once, with nothing divided?",
        ),
        Rule(
            "Each weight's slope is then that error times the number under the weight.",
            cases=_ONE_ERROR,
            ask="Does each weight meet the same number as it does in `slide_square`?",
        ),
        Rule(
            "When several cells are off target, their slopes add up.",
            cases=_erring((1, 1, 3), (1, 2, -1)),
            ask="Does a later cell add to what the earlier ones found, or replace it?",
        ),
        Rule(
            "A cell at an edge counts too, but adds nothing for a weight that is off the board.",
            cases=[case for r, c in product((0, 2), (0, 3)) for case in _erring((r, c, 2))],
            ask="Do you visit every cell? What does your code read in row -1, or column -1?",
        ),
        Rule(
            "A cell adds nothing to any slope if it is switched off, and only then.",
            cases=_with_targets(_filters(3)),
            ask="Its error may be large, but does a tiny change to a weight or the bias alter it?",
        ),
        Rule(
            "The filter may have any odd size, and be bigger than the board.",
            cases=_with_targets(_filters(1, 5, 7)),
            ask="Have you a 1 or a 3 where the filter's own size should decide?",
        ),
    ],
    read=_read_gradient,
    same=lambda one, other: _same_rows(one[0], other[0]) and _near(one[1], other[1]),
    miss=lambda answer, truth, *_: (
        f"The slopes are {_shown(truth[0])}, and {truth[1]:z.6g} for the bias. "
        f"Yours are {_shown(answer[0])}, and {answer[1]:z.6g}."
    ),
    show=_show_filter,
)

# Searches are judged beside lesson 16's `puct`, with opinions so uneven that no two moves tie.


def _opinion(position: MNK) -> tuple[dict[str, float], float]:
    rng = Random("/".join(position.grid()))
    sizes = {move: 0.2 + rng.random() for move in position.moves()}
    return {move: size / sum(sizes.values()) for move, size in sizes.items()}, rng.random()


@dataclass
class Network:
    """It answers whatever it is asked, and keeps the calls for the rules to judge."""

    calls: list[list[MNK]] = field(default_factory=list, repr=False)

    def predict(self, positions: Sequence[MNK]) -> tuple[list[list[float]], list[float]]:
        self.calls.append(list(positions))
        opinions = [_opinion(position) for position in self.calls[-1]]
        return [[*policy.values()] for policy, _ in opinions], [value for _, value in opinions]


class _OneAtATime:
    predict = staticmethod(_opinion)


_Tree = dict[str, tuple[int, float, float]]
"""Each node's visits, total and prior, by the moves that lead to it."""
_Queue = tuple[tuple[str, ...], tuple[int, ...], int]
"""Openings, budgets and a width. No two openings can lead to the same position."""


def _flat(node: Any, line: str = "") -> _Tree:
    tree = {line: (int(node.visits), float(node.total), float(node.prior) if line else 1)}
    for move, child in node.children.items():
        tree |= _flat(child, f"{line} {move}".strip())
    return tree


def _read_trees(value: Any, positions: list[MNK], *_: Any) -> list[_Tree]:
    try:
        if [root.position for root in value] == positions:
            return [_flat(root) for root in value]
    except (AttributeError, TypeError, ValueError):
        pass
    raise WrongKind("a list with a root `Node` for each position, in the same order")


@once
def _searched(learner: Learner, queue: _Queue) -> tuple[list[_Tree], list[list[MNK]], Any]:
    openings, budgets, width = queue
    positions, network = [MNK.start().after(moves) for moves in openings], Network()
    trees = learner.ask(positions, network, list(budgets), width, read=_read_trees)
    return trees, network.calls, learner.last


def _on(fault: Callable[..., str | None], *queues: _Queue) -> Callable[[Learner], str]:
    def test(learner: Learner) -> str:
        for queue in queues:
            trees, calls, learner.last = _searched(learner, queue)
            if what := fault(queue, trees, calls):
                lines = [f"after {m}: budget {n}" for m, n in zip(*queue[:2], strict=True)]
                heading = f"tic-tac-toe, with a width of {queue[2]}"
                raise learner.miss(what, Example("\n".join([heading, *lines])))
        return "Its trees are those of `puct`, and no call wastes room."

    return test


def _wrong_budget(queue: _Queue, trees: list[_Tree], _: Any) -> str | None:
    visits = [tree[""][0] for tree in trees]
    wanted = [*queue[1]]
    return None if visits == wanted else f"Your roots' visits are `{visits}`, and not `{wanted}`."


def _wrong_tree(queue: _Queue, trees: list[_Tree], _: Any) -> str | None:
    for opening, budget, tree in zip(*queue[:2], trees, strict=True):
        truth = _flat(puct(MNK.start().after(opening), _OneAtATime(), budget))
        for line in sorted(truth | tree, key=lambda line: -len(line)):  # a fault spreads upward
            node = f"In the search after `{opening}`, " + (f"node `{line}`" if line else "the root")
            if line not in tree or line not in truth:
                return f"{node} {'is missing' if line in truth else 'should not be there'}."
            parts = zip(("visits", "total", "prior"), truth[line], tree[line], strict=True)
            for name, right, given in parts:
                if not _near(right, given):
                    return f"{node} should have `{name}` {right:.4g}. Yours has {given:.4g}."
    return None


def _asks_needlessly(queue: _Queue, _: Any, calls: list[list[MNK]]) -> str | None:
    if any(position.outcome() is not None for call in calls for position in call):
        return "Yours sent it a finished game."
    return None if all(calls) else "Yours sent it an empty list."


def _too_wide(queue: _Queue, _: Any, calls: list[list[MNK]]) -> str | None:
    most = max(map(len, calls), default=0)
    return f"One of your calls held {most} positions." if most > queue[2] else None


def _wastes_room(queue: _Queue, _: Any, calls: list[list[MNK]]) -> str | None:
    def is_in(opening: str, call: list[MNK]) -> bool:
        marks = [(move, "XO"[ply % 2]) for ply, move in enumerate(opening.split())]
        return any(all(position[move] == mark for move, mark in marks) for position in call)

    for number, call in enumerate(calls, 1):
        for opening in queue[0] if len(call) < queue[2] else ():
            if not is_in(opening, call) and is_in(opening, sum(calls[number:], [])):
                return (
                    f"Call {number} held {len(call)} of a possible {queue[2]}. It left out the "
                    f"search after `{opening}`, which needed the network later."
                )
    return None


_LATE = "a1 a2 b1 b2", "a2 a1 b2 b1 c3", "b1 a1 a2 b2 c3 c1", "a1 b1 c1 b2 a2 c2 b3"
_OPEN: _Queue = ("a1 b1", "b1 a1"), (4, 4), 2
_UNEQUAL: _Queue = ("a1 b1", "b1 a1"), (2, 5), 3
_CROWDED: _Queue = ("a1 b1 c1", "b1 a1", "a1 c1 b1"), (4, 2, 3), 2
_ENDINGS: list[_Queue] = [(_LATE, (30, 12, 25, 9), width) for width in (4, 6)]
_MIXED: list[_Queue] = [(_LATE, (9, 30, 12, 20), width) for width in (1, 2, 3)]

_QUEUE = Task(
    "search_queue",
    "Keep the network busy",
    rules=[
        Rule(
            "Each search gets as many iterations as its own budget says.",
            test=_on(_wrong_budget, (("a1 b1",), (1,), 1), _OPEN, _UNEQUAL),
            ask="Is every leaf backed up once? Does each search stop when its own budget is spent?",
        ),
        Rule(
            "Each leaf gets its children's priors and its score from the network's answer for it.",
            test=_on(_wrong_tree, (("a1 b1",), (2,), 1), _OPEN, _UNEQUAL),
            ask="For whom is the network's value, and for whom is `back_up`'s score? Does each "
            "answer go to the leaf that asked for it, before that search descends again?",
        ),
        Rule(
            "The network is never sent a finished game, or an empty list.",
            test=_on(_asks_needlessly, _OPEN, *_ENDINGS),
            ask="Do you test each leaf's `outcome()` against `None`? What if no leaf is left?",
        ),
        Rule(
            "A finished game scores `(1 - outcome) / 2`, and counts as one iteration.",
            test=_on(lambda *run: _wrong_budget(*run) or _wrong_tree(*run), *_ENDINGS),
            ask="Is it backed up once, within the budget? Do the other leaves still get their own "
            "answers, and does the search go on?",
        ),
        Rule(
            "No call holds more than `width` positions.",
            test=_on(_too_wide, _CROWDED, *_MIXED),
        ),
        Rule(
            "A search that has to wait for its turn grows the same tree.",
            test=_on(lambda *run: _wrong_budget(*run) or _wrong_tree(*run), _CROWDED, *_MIXED),
            ask="Does every search get its turn? Is a leaf that didn't fit left as it was?",
        ),
        Rule(
            "A call has room to spare only if no search is left waiting.",
            test=_on(_wastes_room, _OPEN, _UNEQUAL, _CROWDED),
            ask="When one search has spent its budget, does another take its place at once?",
            status="wasteful",
        ),
        Rule(
            "A leaf that is a finished game leaves no gap in a call.",
            test=_on(_wastes_room, *_ENDINGS, *_MIXED),
            ask="That search has its score without the network. Could it descend again at once?",
            status="wasteful",
        ),
    ],
    library=["Node"],
    takes="positions network budgets width",
)


@dataclass(frozen=True)
class Pebbles:
    """The game as the exercise gives it."""

    heap: int = 25
    held: tuple[int, ...] = (0, 0)
    player: int = 0

    def moves(self) -> list[str]:
        return [str(take) for take in (1, 2, 3) if take <= self.heap]

    def play(self, move: str) -> "Pebbles":
        held = tuple(n + int(move) * (side == self.player) for side, n in enumerate(self.held))
        return Pebbles(self.heap - int(move), held, 1 - self.player)

    def outcome(self) -> int | None:
        return None if self.heap else 1 if self.mine % 2 else -1

    @property
    def mine(self) -> int:
        return self.held[self.player]


@cache
def _unfinished() -> list[Pebbles]:
    positions = [Pebbles()]
    for position in positions:
        children = map(position.play, position.moves())
        positions += [child for child in children if child.heap and child not in positions]
    return positions


def _read_inputs(value: Any, *_: Any) -> tuple[Any, ...]:
    numbers = without_numpy(value.tolist() if hasattr(value, "tolist") else value)
    if isinstance(numbers, list | tuple) and all(isinstance(n, int | float) for n in numbers):
        return tuple(numbers)
    raise WrongKind("a flat list of numbers")


@once
def _inputs(learner: Learner) -> dict[Pebbles, tuple[Any, ...]]:
    return {position: learner.ask(position, read=_read_inputs) for position in _unfinished()}


def _are_bits(learner: Learner) -> None:
    for position, inputs in _inputs(learner).items():
        if strays := [number for number in inputs if number not in (0, 1)]:
            learner(position)
            raise learner.miss(f"Your list for `{position}` holds {brief(strays[0])}.")


def _are_as_many(learner: Learner) -> None:
    first = len(_inputs(learner)[Pebbles()])
    for position, inputs in _inputs(learner).items():
        if len(inputs) != first or first > 100:
            learner(position)
            other = f", and {len(inputs)} for `{position}`" * (len(inputs) != first)
            raise learner.miss(f"Yours has {first} numbers at the start{other}.")


def _pairs(group: Callable[[Pebbles], object], part: Callable[[Pebbles], object] | None) -> Any:
    """Within a group, lists must differ where `part` does. With no `part`, they must all agree."""

    def test(learner: Learner) -> str:
        inputs, firsts = _inputs(learner), dict[object, Pebbles]()
        for position, own in inputs.items():
            first = firsts.setdefault((group(position), own if part else None), position)
            if part(first) != part(position) if part else inputs[first] != own:
                learner(position)
                got = "the same list" if part else "different lists"
                raise learner.miss(f"`{first}` and `{position}` get {got}.")
        return f"It gives {len({*inputs.values()})} different lists for {len(inputs)} positions."

    return test


_INPUTS = Task(
    "pebble_inputs",
    "Inputs for a game with no board",
    rules=[
        Rule(
            "Every unfinished position, from the first to the last, gets a list of 0s and 1s.",
            test=_are_bits,
        ),
        Rule("The list always has the same length, of at most 100.", test=_are_as_many),
        Rule(
            "Heaps of different sizes get different lists.",
            test=_pairs(lambda p: None, lambda p: p.heap),
            ask="Can you tell the size of the heap from your list, for every size from 1 to 25?",
        ),
        Rule(
            "With the same heap and player, positions that end differently get different lists.",
            test=_pairs(lambda p: (p.heap, p.player), lambda p: p.mine % 2),
            ask="Play the same moves from both, to the end. Who wins each, and why?",
        ),
        Rule(
            "The list is the same when the two players change places.",
            test=_pairs(lambda p: (p.heap, p.mine), None),
            ask="Does your list speak of player 0 and player 1, or of the side to move?",
        ),
        Rule(
            "The list leaves out whatever can't change the result.",
            test=_pairs(lambda p: (p.heap, p.mine % 2), None),
            ask="Play the same moves from both, to the end. What about `held` decides the winner?",
        ),
    ],
    takes="position",
)

_Found = dict[str, tuple[float, float]]
_RECIPE = Recipe(iterations=16, at_once=32)
_ONE: dict[str, Any] = {"noise": False}
_THREE: dict[str, Any] = {"symmetries": False, "random_opening": 0, "trust": 0}
_TRIALS = [(_ONE, [3, 8]), (_THREE, [5, 0, 2]), (_THREE, [1, 2, 3, 4, 9])]


def _mistakes(recipe: Recipe, seed: int) -> float:
    return Random(f"{[float(setting) for setting in recipe]} {seed}").randrange(10, 90) / 2


def _read_found(value: Any, _: Any, __: Any, without: Mapping[str, Any], *___: Any) -> _Found:
    try:
        if isinstance(value, Mapping) and value.keys() == without.keys():
            return {k: (read_number(a), read_number(b)) for k, (a, b) in value.items()}
    except (TypeError, ValueError, WrongKind):
        pass
    raise WrongKind("a dictionary from each ingredient in `without` to a pair of numbers")


def _ablate(learner: Learner, without: dict[str, Any], seeds: list[int]) -> tuple[_Found, Any]:
    runs = []

    def measure(recipe: Recipe, seed: int) -> float:
        runs.append((recipe, seed))
        return _mistakes(recipe, seed)

    return learner.ask(measure, _RECIPE, without, seeds, read=_read_found), runs


def _called(recipe: Recipe) -> str:
    settings = zip(Recipe._fields, recipe, _RECIPE, strict=True)
    changes = ", ".join(f"`{name}={new!r}`" for name, new, old in settings if new != old)
    return f"the recipe with {changes}" if changes else "the full recipe"


def _runs_what_is_needed(without: dict[str, Any], learner: Learner) -> None:
    _, runs = _ablate(learner, without, [3, 8])
    recipes = [_RECIPE, *(_RECIPE._replace(**{name: off}) for name, off in without.items())]
    needed = list(product(recipes, [3, 8]))
    for these, those, did in (runs, needed, "measured"), (needed, runs, "never measured"):
        for recipe, seed in these:
            if (recipe, seed) not in those:
                raise learner.miss(f"Yours {did} {_called(recipe)} at seed {seed}.")


def _sums_up(place: int, learner: Learner, trials: list[Any] = _TRIALS) -> None:
    for without, seeds in trials:
        for name, pair in _ablate(learner, without, seeds)[0].items():
            full = [_mistakes(_RECIPE, seed) for seed in seeds]
            lesser = [_mistakes(_RECIPE._replace(**{name: without[name]}), seed) for seed in seeds]
            rises = [new - old for new, old in zip(lesser, full, strict=True)]
            truth = (fmean(rises), stdev(rises) / sqrt(len(rises)))[place]
            if not _near(pair[place], truth):
                raise learner.miss(
                    f"The full recipe makes `{full}` mistakes, and without `{name}` it makes "
                    f"`{lesser}`. So it should be {truth:.4g}, not {float(pair[place]):.4g}."
                )


def _repeats_nothing(learner: Learner) -> str:
    _, runs = _ablate(learner, _THREE, [3, 8])
    if (times := runs.count(run := max(runs, key=runs.count))) > 1:
        raise learner.miss(f"Yours measured {_called(run[0])} {times} times with seed {run[1]}.")
    return "Its means and standard errors are right, and it measures nothing twice."


_ABLATION = Task(
    "ablation",
    "Leave one out",
    rules=[
        Rule(
            "The given recipe is measured with and without the ingredient, at each given seed.",
            test=partial(_runs_what_is_needed, _ONE),
            ask="`_replace` returns a new recipe. Do you start from `recipe`, and use the result?",
        ),
        Rule(
            "Of several ingredients, just one is switched off at a time.",
            test=partial(_runs_what_is_needed, _THREE),
            ask="Is each lesser recipe made from the original, with the setting in `without`?",
        ),
        Rule(
            "The first number of a pair is the mean rise in mistakes.",
            test=partial(_sums_up, 0),
            ask="Which do you subtract from which? Does each ingredient start a list of its own?",
        ),
        Rule(
            "The second is the standard error of the rises, taken seed by seed.",
            test=partial(_sums_up, 1),
            ask="Is it `stdev` of the rises themselves, over the square root of their number?",
        ),
        Rule(
            "No recipe is measured twice with the same seed.",
            test=_repeats_nothing,
            ask="Which results does every ingredient need? Could you keep them?",
            status="wasteful",
        ),
    ],
    library=["Recipe"],
    takes="measure recipe without seeds",
)

TASKS = (_SLIDE, _GRADIENT, _QUEUE, _INPUTS, _ABLATION)


def _new_filters(rng: Random) -> list[tuple[_Rows, float, _Rows]]:
    """Without the biggest board, where a slope that is found by nudging is least exact."""
    return _filters(3, 5, seed=rng.random())[:-4]


def _new_queues(rng: Random) -> list[Rule]:
    queues: list[_Queue] = []
    for width in 2, 4:
        a, b, c = rng.sample(MNK.start().cells(), 3)
        openings = f"{a} {b} {c}", f"{b} {c} {a}", f"{c} {a} {b}"
        queues.append((openings, tuple(rng.sample(range(2, 21), 3)), width))
    faults = _wrong_budget, _wrong_tree, _asks_needlessly, _too_wide
    return [
        *(Rule(ANY_CASE, test=_on(fault, *queues)) for fault in faults),
        Rule(ANY_CASE, test=_on(_wastes_room, *queues), status="wasteful"),
    ]


def _new_trials(rng: Random) -> list[Rule]:
    settings = [*(_ONE | _THREE).items()]
    trials = [(dict(rng.sample(settings, n)), rng.sample(range(100), n + 2)) for n in (1, 2)]
    return [Rule(ANY_CASE, test=partial(_sums_up, place, trials=trials)) for place in (0, 1)]


UNSEEN: dict[str, Draw] = {
    "slide_square": _new_filters,
    "filter_gradient": lambda rng: _with_targets(_new_filters(rng)),
    "search_queue": _new_queues,
    "ablation": _new_trials,
}
