"""Lesson 16: training targets, symmetry as free data, and exploration at the root."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, product
from math import isclose
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.report import Example
from course_lib.checks.tasks import Mistake, Rule, Task
from course_lib.checks.values import WrongKind, picture_of, read_number
from course_lib.game import winner
from course_lib.games import MNK, Tree
from course_tools.tasks.unseen import ANY_CASE, Draw

_Shares = Mapping[str, float]
_near = partial(isclose, abs_tol=1e-6)  # wide enough for np.float32


def _read_shares(value: Any, *_: Any) -> _Shares:
    try:
        if isinstance(value, Mapping) and all(isinstance(move, str) for move in value):
            return {move: float(read_number(share)) for move, share in value.items()}
    except WrongKind:
        pass
    raise WrongKind("a dictionary from moves to numbers")


def _close(one: Sequence[float], other: Sequence[float], *_: Any) -> bool:
    return len(one) == len(other) and all(map(_near, one, other))


def _same_shares(one: _Shares, other: _Shares) -> bool:
    return one.keys() == other.keys() and all(_near(one[move], other[move]) for move in one)


def _shown(shares: _Shares) -> str:
    return "`{" + ", ".join(f"{move!r}: {share:.6g}" for move, share in shares.items()) + "}`"


def _scaled(sizes: _Shares) -> _Shares:
    return {move: size / sum(sizes.values()) for move, size in sizes.items()}


def _policy_target(visits: _Shares, temperature: float) -> _Shares:
    power = 1 / temperature if temperature else float("inf")
    return _scaled({move: (n / max(visits.values())) ** power for move, n in visits.items()})


def _power_mistake(label: str, does: str, ask: str, power: Callable[[float], float]) -> Mistake:
    return Mistake(label, does, ask, lambda v, t: _policy_target(v, t and 1 / power(t)))


_VISITS = [
    {"a1": 3, "b1": 1},
    {"a1": 2, "b1": 0, "c1": 6},
    {"a2": 4, "b2": 1, "c3": 4},
    {"b2": 7},
    {"a1": 5, "b1": 5, "c1": 5},
    {"a1": 1, "c1": 300, "b2": 299, "a3": 0, "c3": 6},
]

_POLICY = Task(
    "policy_target",
    "Sharpen the policy's target",
    _policy_target,
    [(visits, t) for t in (1, 0.5, 2, 0.3, 0.0, 0) for visits in _VISITS],
    [
        Rule(
            "At a temperature of 1, every move gets a share, even one with no visits.",
            lambda visits, t: t == 1,
            holds=lambda answer, truth, *_: answer.keys() == truth.keys(),
        ),
        Rule(
            "That share is the move's count over the total, unrounded.",
            lambda visits, t: t == 1,
            ask="A power of 1 changes no count. What else do you do, and what do you divide by?",
        ),
        Rule(
            "At any other temperature above 0, the shares still add up to 1.",
            lambda visits, t: t > 0,
            holds=lambda answer, *_: _near(sum(answer.values()), 1),
            ask="Do you divide by the total of the very numbers that you are scaling?",
        ),
        Rule(
            "The shares are in proportion to the counts raised to `1 / temperature`.",
            lambda visits, t: t > 0,
            ask="At 0.5, counts of 3 and 1 become 9 and 1. What does your code make of them?",
        ),
        Rule(
            "At a temperature of 0, the most visited move gets 1, and each of the others 0.",
            lambda visits, t: [*visits.values()].count(max(visits.values())) == 1,
            ask="Has 0 a branch of its own, which compares the counts and keeps every move?",
        ),
        Rule(
            "At a temperature of 0, moves that tie for the most visits share equally.",
            ask="How many moves have the top count? What must their shares add up to?",
        ),
    ],
    [
        _power_mistake(
            "power upside down",
            "visits raised to the temperature itself",
            "Should a low temperature widen the favourite's lead, or narrow it?",
            lambda t: t,
        ),
        _power_mistake(
            "temperature has no effect",
            "plain visit shares, at every temperature above 0",
            "Does your code use it as a power? Is `n ** 1 / t` the same as `n ** (1 / t)`?",
            lambda t: 1,
        ),
    ],
    read=_read_shares,
    same=_same_shares,
    miss=lambda answer, truth, *_: f"It should give {_shown(truth)}. Yours is {_shown(answer)}.",
)


def _games() -> list[tuple[list[Any], float]]:
    """Endings, so that either side may move first. In the trees, the last to move loses."""
    lines = "a1 a2 b1 b2 c1", "a1 b2 c3 b1 a2 b3", "b2 a1 c1 a3 a2 c2 b1 b3 c3"
    whole: list[list[Any]] = [
        list(accumulate(line.split(), MNK.play, initial=MNK.start())) for line in lines
    ]
    games = [game[-length:] for length in (2, 3, 4, 5, 10, 1) for game in whole]
    games += [list(accumulate("aa", Tree.play, initial=Tree([[1 - 2 * p]], p))) for p in (0, 1)]
    return list(product(games, (1, 0.5, 0.9, 0)))


def _value_targets(game: list[Any], fade: float) -> list[float]:
    won = winner(game[-1])
    leads = [0 if won is None else 0.5 if won == p.player else -0.5 for p in game[:-1]]
    return [0.5 + lead * fade ** (len(leads) - 1 - i) for i, lead in enumerate(leads)]


def _read_scores(value: Any, *_: Any) -> list[float]:
    try:
        return [float(read_number(score)) for score in value]
    except (TypeError, WrongKind):
        raise WrongKind("a list of numbers") from None


def _show_game(game: list[Any], fade: float) -> Example:
    end = "a draw" if (won := winner(game[-1])) is None else f"a win for {'XO'[won]}"
    sides = " ".join("XO"[position.player] for position in game[:-1]) or "nobody"
    return Example(f"{len(game)} positions, ending in {end}\nto move: {sides}\nfade = {fade}")


def _is_won(game: list[Any], fade: float) -> bool:
    return len(game) > 1 and game[-1].outcome() == -1 and fade > 0


_VALUES = Task(
    "value_targets",
    "Fade the value's target",
    _value_targets,
    _games,
    [
        Rule(
            "There is one score for each position but the last.",
            _is_won,
            holds=lambda answer, truth, *_: len(answer) == len(truth),
            ask="The finished position gets none. Where does your loop start and stop?",
        ),
        Rule(
            "With a fade of 1, the position before a winning move scores 1, for X or for O.",
            lambda game, fade: _is_won(game, fade) and fade == 1 and len(game) == 2,
            ask="The score is for the side to move there. Who is that, and who won the game?",
        ),
        Rule(
            "With a fade of 1, the winner's positions all score 1, and the loser's 0.",
            lambda game, fade: _is_won(game, fade) and fade == 1,
            holds=lambda answer, truth, *_: _close(answer, truth) or _close(answer[::-1], truth),
            ask="One ply further back, who is to move? Does a loss score 0, and not -1?",
        ),
        Rule(
            "The scores are in the order of the game.",
            lambda game, fade: _is_won(game, fade) and fade == 1,
            ask="Yours are the right scores, backwards. Did you build the list from the end?",
        ),
        Rule(
            "The last score in the list is not faded.",
            _is_won,
            holds=lambda answer, truth, *_: _close(answer[-1:], truth[-1:]),
            ask="Do you count the plies back from the final move, and does that count start at 0?",
        ),
        Rule(
            "One ply further back, the distance from 0.5 is multiplied by `fade`.",
            _is_won,
            holds=lambda answer, truth, *_: _close(answer[-2:], truth[-2:]),
            ask="Is it the distance from 0.5 that you multiply, or the score? Just once?",
        ),
        Rule(
            "Each ply before that multiplies the distance by `fade` again.",
            _is_won,
            ask="Three plies back, how many times has it been multiplied? Is anything rounded?",
        ),
        Rule(
            "In a drawn game every score is 0.5.",
            lambda game, fade: len(game) > 1 and game[-1].outcome() == 0 and fade > 0,
            ask="What do `outcome()` and `winner` give for a draw, and what do you make of that?",
        ),
        Rule(
            "A final move that loses, as it can in some games, scores 0.",
            lambda game, fade: game[-1].outcome() == 1 and fade > 0,
            ask="Do you ask the last position who won, or take it to be whoever moved last?",
        ),
        Rule("A fade of 0 works too, and a game with no moves has no scores."),
    ],
    read=_read_scores,
    same=_close,
    miss=lambda answer, truth, *_: "The scores are `{}`, and yours are `{}`.".format(
        *([round(score, 6) for score in scores] for scores in (truth, answer))
    ),
    show=_show_game,
)

_Copies = set[tuple[str, int, tuple[tuple[str, float], ...]]]
"""Each as its diagram, its `k` and its shares."""


def _read_copies(value: Any, *_: Any) -> _Copies:
    try:
        pairs = [(p, _read_shares(policy).items()) for p, policy in value]
        return {
            ("/".join(p.grid()), p.k, tuple(sorted((m, round(s, 5)) for m, s in shares if s)))
            for p, shares in pairs
        }
    except (AttributeError, TypeError, ValueError, WrongKind):
        raise WrongKind("a list of pairs, each a position and a dictionary of shares") from None


def _copies(position: MNK, policy: _Shares) -> _Copies:
    # Each layout says which old cell lands on each new one.
    names = np.array(position.cells()).reshape(position.rows, position.cols)
    layouts = [names, names[::-1], names[:, ::-1], names[::-1, ::-1]]
    layouts += [layout.T for layout in layouts if position.rows == position.cols]
    copies = []
    for layout in layouts:
        diagram = "/".join("".join(position[cell] for cell in row) for row in layout.tolist())
        moved = zip(position.cells(), layout.ravel().tolist(), strict=True)
        shares = {new: policy[old] for new, old in moved if old in policy}
        copies.append((MNK.from_diagram(diagram, position.k), shares))
    return _read_copies(copies)


def _lopsided(*boards: tuple[str, int]) -> list[tuple[MNK, _Shares]]:
    positions = [MNK.from_diagram(*board) for board in boards]
    policies = [{move: i / 200 for i, move in enumerate(p.moves()[1:], 1)} for p in positions]
    return [
        (p, {p.moves()[0]: round(1 - sum(policy.values()), 3)} | policy)
        for p, policy in zip(positions, policies, strict=True)
    ]


def _boards(copies: _Copies) -> set[str]:
    return {diagram for diagram, _, _ in copies}


def _copies_missed(answer: _Copies, truth: _Copies, position: MNK, _: _Shares) -> str:
    if strays := _boards(answer) - _boards(truth):
        return f"Your `{min(strays)}` is not a flip or turn of this board with the same shape."
    if missing := _boards(truth) - _boards(answer):
        original = ", the original among them" * ("/".join(position.grid()) in missing)
        return f"Yours leaves out `{'`, `'.join(sorted(missing))}`{original}."
    if any(k != position.k for _, k, _ in answer):
        return f"This position's `k` is {position.k}, and a copy has another."
    diagram, _k, shares = min(truth - answer or answer - truth)
    if not truth - answer:
        return f"Your copy `{diagram}` can't come with {_shown(dict(shares))}."
    theirs = dict(min(s for d, _, s in answer if d == diagram))
    return f"`{diagram}` should come with {_shown(dict(shares))}. Yours has {_shown(theirs)}."


_SQUARE = _lopsided(("XO./.../...", 3), ("XOX/..O/...", 3))
_OBLONG = _lopsided(("XO./..X", 3), ("X./O./..", 3), (".X../O.../...X", 3))


def _copies_differ(learner: Learner) -> None:
    position = MNK.from_diagram("XO./.../...", 3)
    pairs = list(learner.ask(position, dict.fromkeys(position.moves(), 0.1) | {"b2": 0.4}))
    if len(pairs) > 1 and len({str(board) for board, _ in pairs}) == 1:
        raise learner.miss(f"All {len(pairs)} of your pairs have the same board.")


_SYMMETRY = Task(
    "symmetric_examples",
    "Eight examples for one",
    _copies,
    rules=[
        Rule(
            "It returns pairs, from a policy that has shares for the empty cells only.",
            cases=_SQUARE,
            holds=lambda answer, *_: answer,
        ),
        Rule(
            "Every copy is a flip or a turn of the board.",
            cases=_SQUARE,
            holds=lambda answer, truth, *_: _boards(answer) <= _boards(truth),
            ask="Has each cell a new place of its own? Do you change a grid as you read it?",
        ),
        Rule(
            "The copies are not all one board.",
            test=_copies_differ,
            ask="Does each copy get its own flips? A `lambda` that is made in a loop reads the "
            "loop's variables when it is called, and by then they have their last values.",
        ),
        Rule(
            "A square board has eight copies, the original included.",
            cases=_SQUARE,
            holds=lambda answer, truth, *_: _boards(answer) == _boards(truth),
            ask="Rows reversed, columns reversed, the two exchanged: have you every combination?",
        ),
        Rule(
            "Each share moves with its cell.",
            cases=_SQUARE,
            ask="Do marks and shares go the same way, even in a quarter turn? Has each copy a "
            "dictionary of its own?",
        ),
        Rule(
            "A board that is not square has four copies, all of its own shape.",
            cases=_OBLONG,
            holds=lambda answer, truth, *_: {c[::2] for c in answer} == {c[::2] for c in truth},
            ask="Which turns keep an oblong's shape? Have you mixed up `rows` and `cols`?",
        ),
        Rule(
            "The copies keep the position's size and `k`, whatever those are.",
            cases=_OBLONG + _lopsided(("X../...", 2), ("XO../..X./..../....", 4)),
            ask="Have you a 3, or the board's width, where the position's own number belongs?",
        ),
        Rule(
            "Copies with the same board and different policies all count.",
            cases=_lopsided((".../.X./...", 3), ("X../.O./...", 3)),
            ask="Two flips give the same board here. What becomes of the second?",
        ),
    ],
    library=["from_diagram", "start", "after"],
    call=lambda ask, *case: ask(*case),  # so that a report leaves out the long list of copies
    read=_read_copies,
    miss=_copies_missed,
    show=lambda position, policy: picture_of(
        position, overlay={move: f"{share:.3f}" for move, share in policy.items()}
    ),
    noun="positions",
)

# Noise is judged by how it is spread, so that it may be drawn in any order or manner.

_PRIORS = [{"a1": 0.9, "b1": 0.1}, {"a1": 0.02, "c1": 0.9, "b2": 0.08, "a3": 0.0}]


def _each_draw(amounts: Sequence[float], holds: Callable[..., object]) -> Callable[[Learner], None]:
    def test(learner: Learner) -> None:
        for priors, amount, seed in product(_PRIORS, amounts, range(8)):
            shares = learner.ask(priors, amount, Random(seed), read=_read_shares)
            if not holds(shares, priors, amount):
                total = sum(shares.values())
                raise learner.miss(f"Yours gives {_shown(shares)}, which adds up to {total:.6g}.")

    return test


def _keeps_the_priors(learner: Learner) -> None:
    for priors, amount, seed in product(_PRIORS, (0.05, 0.25, 0.6), range(8)):
        shares = learner.ask(priors, amount, Random(seed), read=_read_shares)
        for move, prior in priors.items():
            if shares[move] < (least := (1 - amount) * prior) - 1e-6:
                raise learner.miss(f"`{move}` is due {least:.6g}. Yours gives {shares[move]:.6g}.")


def _noises(learner: Learner, amount: float, draws: int) -> Iterator[list[float]]:
    priors, rng = _PRIORS[1], Random(16)
    for _ in range(draws):
        shares = learner.ask(priors, amount, rng, read=_read_shares)
        yield [(shares[move] - (1 - amount) * priors[move]) / amount for move in priors]


def _is_fresh(learner: Learner) -> None:
    first, *others = _noises(learner, 0.6, 8)
    if all(_close(first, other) for other in others):
        same = _close(first, [*_PRIORS[1].values()])
        what = "the priors unchanged" if same else "the same shares"
        raise learner.miss(f"It gives {what} at every call.")


def _is_fair(learner: Learner) -> None:
    means = np.mean(list(_noises(learner, 0.6, 400)), axis=0)
    if max(abs(means - 1 / 4)) > 0.08:  # over five standard errors
        parts = _shown(dict(zip(_PRIORS[1], means.round(2), strict=True)))
        raise learner.miss(f"Beyond 40% of the priors, the rest is on average shared as {parts}.")


def _is_lumpy(learner: Learner) -> str:
    spread = fmean((n - 1 / 4) ** 2 for noise in _noises(learner, 0.25, 500) for n in noise)
    ratio = spread / (1 / 4 * 3 / 4 / (0.3 * 4 + 1))  # over the variance of a Dirichlet share
    if not 0.85 < ratio < 1.15:
        raise learner.miss(f"Over 500 calls, your noise is too {'even' if ratio < 1 else 'lumpy'}.")
    return "Its blend is right, and so is the spread of its noise over 900 draws."


_NOISE = Task(
    "noisy_priors",
    "Explore at the root",
    rules=[
        Rule(
            "Every move gets a share, even one with a prior of 0.",
            test=_each_draw([0.25], lambda shares, priors, _: shares.keys() == priors.keys()),
        ),
        Rule(
            "With an `amount` of 0, the priors come back as they were.",
            test=_each_draw([0], lambda shares, priors, _: _same_shares(shares, priors)),
            ask="What does your blend do to a prior, and to the noise, when `amount` is 0?",
        ),
        Rule(
            "The shares add up to 1.",
            test=_each_draw([0.25, 1], lambda shares, *_: _near(sum(shares.values()), 1)),
            ask="Does each move get its own size, drawn once and divided by the total of all? Do "
            "the priors shrink to make room? Is anything rounded?",
        ),
        Rule(
            "Each move keeps at least the fraction `1 - amount` of its prior.",
            test=_keeps_the_priors,
            ask="What is a prior multiplied by in all, counting any scaling after the blend?",
        ),
        Rule(
            "The noise is drawn afresh, for each move and at each call.",
            test=_is_fresh,
            ask="Has each move a draw of its own, from the given `rng`? Does it reach the result?",
        ),
        Rule(
            "The noise is the fraction `amount`, and favours no move, whatever its prior.",
            test=_is_fair,
            ask="Do the priors play a part in the sizes? Are they multiplied by just `1 - amount`?",
        ),
        Rule(
            "The noise is as lumpy as sizes from `rng.gammavariate(0.3, 1)` are.",
            test=_is_lumpy,
            ask="Is that the call that you make, with its two numbers in that order?",
        ),
    ],
    takes="priors amount rng",
)

TASKS = (_POLICY, _VALUES, _SYMMETRY, _NOISE)


def _new_visits(rng: Random) -> Iterator[tuple[_Shares, float]]:
    for temperature in (1, 0.5, 2, 0.3, 0) * 2:
        most = rng.randint(2, 300)
        counts = [most, *rng.choices([0, most, *rng.sample(range(most), 2)], k=rng.randint(1, 4))]
        rng.shuffle(counts)
        yield dict(zip(MNK.start().cells(), counts, strict=False)), temperature


def _new_games(rng: Random) -> Iterator[tuple[list[MNK], float]]:
    for length in range(2, 11):
        game = [MNK.start()]
        while moves := game[-1].moves():
            game.append(game[-1].play(rng.choice(moves)))
        yield game[-length:], rng.randint(5, 10) / 10


def _new_boards(rng: Random) -> list[tuple[MNK, _Shares]]:
    starts = [MNK.start(*shape, 3) for shape in [(2, 3), (3, 3), (3, 3), (3, 4), (4, 4)]]
    boards = [start.after(" ".join(rng.sample(start.cells(), 3))) for start in starts]
    return _lopsided(*(("/".join(board.grid()), 3) for board in boards))


def _blends(seed: float, learner: Learner) -> None:
    """Only what holds of every draw: any test of the spread fails a right answer now and then."""
    rng = Random(seed)
    for _ in range(4):
        priors = _scaled({move: rng.randint(1, 50) for move in rng.sample(MNK.start().cells(), 4)})
        amount = rng.randint(5, 60) / 100
        draws = [learner.ask(priors, amount, rng, read=_read_shares) for _ in range(8)]
        for shares in draws:
            kept = all(shares.get(m, -1) > (1 - amount) * priors[m] - 1e-6 for m in priors)
            if not (kept and _near(sum(shares.values()), 1)):
                raise Miss(f"{_shown(shares)} is not {_shown(priors)} with {amount:.0%} of noise.")
        if all(_same_shares(shares, draws[0]) for shares in draws):
            raise learner.miss("It gives the same shares at every call.")


def _new_blends(rng: Random) -> list[Rule]:
    return [Rule(ANY_CASE, test=partial(_blends, rng.random()))]


UNSEEN: dict[str, Draw] = {
    "policy_target": _new_visits,
    "value_targets": _new_games,
    "symmetric_examples": _new_boards,
    "noisy_priors": _new_blends,
}
