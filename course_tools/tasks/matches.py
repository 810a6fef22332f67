"""Lesson 07: how many games, which matches are fair, and ratings from an uneven table."""

from collections.abc import Mapping
from functools import partial
from math import ceil, e, isfinite, log10
from numbers import Real
from random import Random
from statistics import fmean
from typing import Any

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.report import Example
from course_lib.checks.tasks import Mistake, Rule, Task
from course_lib.checks.values import WrongKind, brief, read_number
from course_tools.tasks import _pairs_of_games as pairs
from course_tools.tasks.unseen import ANY_CASE, Draw


def _is_a_lead(score: float) -> bool:
    return score > 0.5


def _grows_as_a_square(learner: Learner) -> None:
    far, near = (learner.ask(score, read=read_number) for score in (0.56, 0.53))
    if not 3.8 * far < near < 4.2 * far:
        raise learner.miss(f"Yours says {brief(far)} for 0.56, and {brief(near)} for 0.53.")


_GAMES_NEEDED = Task(
    "games_needed",
    "How many games?",
    lambda score: 2 * ceil((score - 0.5) ** -2 / 2),
    # None of these needs a whole number of games exactly, where rounding errors would decide.
    [0.9, 0.97, 0.8, 0.72, 0.65, 0.57, 0.53, 0.515, 0.507, 0.2, 0.35, 0.44, 0.493],
    [
        Rule(
            "Half the lead over 1/2 takes about four times the games.",
            test=_grows_as_a_square,
            ask="Do you measure the lead from 1/2? Is your margin 1 over the root of the games?",
        ),
        Rule(
            "Above 1/2, the margin of that many games is about the size of the lead.",
            lambda score: score >= 0.53,
            holds=lambda answer, truth, _: abs(answer - truth) <= 4,
            ask="Do you return games, or pairs? Has your margin any factor that the task's lacks?",
        ),
        Rule(
            "It copes with a tiny lead, which has three decimals and takes thousands of games.",
            _is_a_lead,
            holds=lambda answer, truth, _: abs(answer - truth) <= 4,
            ask="Do you round the score or the lead? Is there a limit to the games that you try?",
        ),
        Rule(
            "The number is whole, and even.",
            _is_a_lead,
            holds=lambda answer, *_: answer % 2 == 0,
            ask="Can both bots go first equally often in that many games?",
        ),
        Rule(
            "The margin is no more than the lead.",
            _is_a_lead,
            holds=lambda answer, truth, _: answer >= truth,
            ask="Work out the margin for your answer. Which way do you round, at each step?",
        ),
        Rule("No smaller even number would do.", _is_a_lead, ask="Try your answer less 2."),
        Rule(
            "A score below 1/2 needs as many games as one as far above.",
            ask="How far is this score from 1/2, and what does your code make of that?",
        ),
    ],
    read=read_number,
    noun="scores",
)

_WORDS = "sides", "repeats", "stopping", "picking", "fair"
_REPORTS = {
    "A": ("repeats", "With no chance anywhere, how does game 3 differ from game 1?"),
    "B": ("sides", "What would the old bot score against itself in this match?"),
    "C": ("fair", "A match can be fair and settle nothing. Does it claim more than it shows?"),
    "D": ("stopping", "How many chances does an equal bot get to look better?"),
    "E": ("picking", "If all 30 versions were equal, what would the luckiest of them score?"),
    "F": ("repeats", "Which random numbers does game 3 get, and which did game 1 get?"),
    "G": ("fair", "Did luck in the trials have any way into the number that is reported?"),
}


def _words_given(learner: Learner) -> dict[str, str]:
    if not isinstance(answer := learner.answer, Mapping):
        raise Miss(f'Give a dict such as `{{"A": "fair", "B": "fair"}}`, not {brief(answer)}.')
    return {str(key).strip().upper(): str(word).strip().lower() for key, word in answer.items()}


def _has_seven_words(learner: Learner) -> None:
    if set(given := _words_given(learner)) != set(_REPORTS):
        raise Miss(f"The keys should be the letters A to G, and yours are {brief(list(given))}.")
    for letter, word in given.items():
        if word not in _WORDS:
            raise Miss(f"{letter} has {brief(word)}. Choose from: {', '.join(_WORDS)}.")


def _is_right_to_say(words: tuple[str, ...], learner: Learner) -> str:
    given = _words_given(learner)
    missed = [letter for letter, (word, _) in _REPORTS.items() if given[letter] != word]
    for letter in missed:
        if given[letter] in words:
            what = f"Right on {7 - len(missed)} of 7 matches. Look again at {letter}"
            raise Miss(f"{what}, which you call `{given[letter]}`.", ask=_REPORTS[letter][1])
    return "Right on all 7 matches."


_MATCH_FAULTS = Task(
    "match_faults",
    "Spot the unfair match",
    rules=[
        Rule("Each letter has one of the five words.", test=_has_seven_words),
        Rule(
            "No match that could mislead is called fair.", test=partial(_is_right_to_say, ("fair",))
        ),
        Rule("A match is given only a fault that it has.", test=partial(_is_right_to_say, _WORDS)),
    ],
)

_PLAY_PAIR = Task(
    "play_pair",
    "Mend a match",
    rules=[
        Rule("The bots play two games, each to its end.", test=pairs.each(pairs.two_games)),
        Rule(
            "Both games begin from one opening.",
            test=pairs.each(pairs.one_opening),
            ask="If one opening is a gift to X, which bot should get it?",
            label="different openings",
        ),
        Rule(
            "An opening too short to end the game is `plies` moves on from `start`.",
            test=pairs.each(pairs.opening_length),
            ask="Where does your opening begin, and how often does its loop run?",
        ),
        Rule("Those moves are random.", test=pairs.vary, ask="Does `rng` choose every one?"),
        Rule(
            "Each bot plays X in one game, and O in the other.",
            test=pairs.each(pairs.sides_swapped),
            ask="Which bot does `play_game` give X to?",
            label="sides not swapped",
        ),
        Rule(
            "It returns the average for `a`: 1 for a win on either side, and 0 for a loss.",
            test=pairs.each(partial(pairs.scored, draws=False)),
            ask="When `a` plays O, which value of `winner` is good for it? And do you average?",
        ),
        Rule(
            "A draw scores 1/2, on either side.",
            test=pairs.each(pairs.scored),
            ask="What is `winner(end)` after a draw, and what does your code do with that?",
        ),
        Rule(
            "An opening that ends the game is thrown away, and a whole new one is made.",
            test=pairs.long_openings,
            ask="Do you look after every move, the last one too? Do you then go back to `start`, "
            "and count the moves from 0 again?",
        ),
        Rule(
            "`a` and `b` may be the same bot.",
            test=pairs.against_itself,
            ask="Do you tell the two apart by which bot they are, or by the side that they play?",
        ),
    ],
    library=("play_game", "random_bot", "after", "start", "winning_lines"),
    takes="start a b plies rng",
)

_Table = dict[tuple[str, str], tuple[float, int]]
_Ratings = dict[str, float]
_AB, _BC, _AC = ("ant", "bee"), ("bee", "cat"), ("ant", "cat")
_SHORT: list[_Table] = [{_AB: (15, 20)}, {_AB: (3, 10)}]


def _bots(table: _Table) -> list[str]:
    return sorted({bot for pair in table for bot in pair})


def _matches_of(bot: str, table: _Table) -> list[tuple[str, float, int]]:
    """Each rival, the bot's points against it, and their games."""
    first = [(b, points, games) for (a, b), (points, games) in table.items() if a == bot]
    return first + [
        (a, games - points, games) for (a, b), (points, games) in table.items() if b == bot
    ]


def _fit(table: _Table, scale: float = 400) -> _Ratings:
    """The ratings at which each bot's expected points equal its actual ones."""
    matches = {bot: _matches_of(bot, table) for bot in _bots(table)}
    strength = dict.fromkeys(matches, 1.0)  # 10 ** (rating / 400)
    for _ in range(25 * len(table)):
        for bot, own in matches.items():
            weight = sum(games / (strength[bot] + strength[rival]) for rival, _, games in own)
            strength[bot] = sum(points for _, points, _ in own) / weight
    return _read_ratings({bot: scale * log10(value) for bot, value in strength.items()}, table)


def _read_ratings(value: Any, table: _Table) -> _Ratings:
    """Shifted to average 0."""
    complete = isinstance(value, Mapping) and set(value) == set(_bots(table))
    if complete and all(isinstance(r, Real) and isfinite(r) for r in value.values()):
        return {bot: float(value[bot]) - fmean(value.values()) for bot in value}
    raise WrongKind(f"a dict with a finite rating for each of {', '.join(_bots(table))}")


def _ratings_miss(answer: _Ratings, truth: _Ratings, table: _Table) -> str:
    by_error = sorted(truth, key=lambda bot: answer[bot] - truth[bot])
    high, low = sorted([by_error[0], by_error[-1]], key=truth.__getitem__, reverse=True)
    right, theirs = truth[high] - truth[low], answer[high] - answer[low]
    return f"The lead of {high} over {low} should be {right:.0f}, and in yours it is {theirs:.0f}."


def _weighs_by_length(learner: Learner) -> None:
    gaps = []
    for games in 10, 100:
        table = {_AB: (35, 50), _BC: (30, 50), _AC: (games // 5, games)}
        ratings = learner.ask(table, read=_read_ratings)
        gaps.append(ratings["ant"] - ratings["cat"])
    if gaps[1] > gaps[0] - 30:
        raise learner.miss(
            f"In yours, ant's rating less cat's is {gaps[0]:.0f} if ant scores 2 in 10 against "
            f"cat, and {gaps[1]:.0f} if it scores 20 in 100. The second should be far lower."
        )


def _show_table(table: _Table) -> Example:
    rows = (f"{a} scored {points:g} in {n} games with {b}" for (a, b), (points, n) in table.items())
    return Example("\n".join(rows))


_SETTLED = "Print the ratings as they change. Are they still creeping at the end, or swinging?"

_UNEVEN_RATINGS = Task(
    "uneven_ratings",
    "Ratings from an uneven table",
    lambda table: _fit(table),
    rules=[
        Rule(
            "Of two bots, the one that scored more is rated higher.",
            cases=_SHORT,
            holds=lambda answer, truth, _: answer["ant"] * truth["ant"] > 0,
            ask="Whose points does an entry hold, out of how many? Which way does your nudge go?",
        ),
        Rule(
            "Their gap is the one for which `expected` gives that score.",
            cases=_SHORT,
            ask=f"Do you compare points with points, for both bots? {_SETTLED}",
        ),
        Rule(
            "That holds for a long match too.",
            cases=[{_AB: (150, 200)}],
            ask=f"What in your code grows with the number of games? {_SETTLED}",
        ),
        Rule(
            "Along a chain, the ratings settle where each match has its own gap.",
            cases=[{_AB: (14, 20), _BC: (12, 20)}, {_AB: (14, 20), ("cat", "bee"): (5, 20)}],
            ask=f"{_SETTLED} If not, does each bot count just its own matches, and all of them?",
        ),
        Rule(
            "In a circle, they settle where all of a bot's matches balance.",
            cases=[{_AB: (14, 20), _BC: (12, 20), _AC: (6, 20)}],
            ask=f"{_SETTLED} Does every match have its say, for both its bots?",
        ),
        Rule(
            "A long match weighs more than a short one.",
            test=_weighs_by_length,
            ask="Should a surprise in 10 games move a rating as far as one in 100?",
            label="numbers of games ignored",
        ),
        Rule(
            "With long and short matches mixed, the ratings settle where the points agree.",
            cases=[
                {_AB: (70, 100), _BC: (60, 100), _AC: (3, 10)},
                {_AB: (4.5, 20), ("cat", "bee"): (130, 200), ("cat", "dog"): (8, 30)},
                {_AB: (150, 200), ("cat", "bee"): (10, 10), ("cat", "dog"): (21.5, 60)}
                | {("dog", "ant"): (9, 20), ("eel", "dog"): (11, 50), ("bee", "eel"): (17.5, 30)},
            ],
            ask=f"{_SETTLED} If they stay put, is a small nudge lost, as in an array of whole "
            "numbers? Do you stop too soon? Does every game weigh the same?",
        ),
    ],
    mistakes=[
        Mistake(
            "wrong base",
            "a fit with `exp` in the place of a power of 10",
            "What score should a gap of 400 give?",
            partial(_fit, scale=400 / log10(e)),
        )
    ],
    read=_read_ratings,
    same=lambda one, other: all(abs(one[bot] - other[bot]) <= 3 for bot in one),
    miss=_ratings_miss,
    show=_show_table,
    noun="tables",
)

TASKS = _GAMES_NEEDED, _MATCH_FAULTS, _PLAY_PAIR, _UNEVEN_RATINGS


def _new_scores(rng: Random) -> list[float]:
    """None is near an edge, where rounding errors would decide."""
    leads = [n / 1000 for n in range(7, 471) if 0.1 < (1000 / n) ** 2 % 2 < 1.9]
    return [round(0.5 + rng.choice((lead, -lead)), 3) for lead in rng.sample(leads, 8)]


def _new_circle(rng: Random) -> _Table:
    """Matches of like lengths with no rout, on which a fit settles sooner than on the task's."""
    games = {pair: rng.randint(20, 40) for pair in (_AB, _BC, ("cat", "ant"))}
    return {pair: (round(n * rng.uniform(0.3, 0.7)), n) for pair, n in games.items()}


UNSEEN: dict[str, Draw] = {
    "games_needed": _new_scores,
    "play_pair": lambda rng: [
        Rule(ANY_CASE, test=partial(pairs.with_seed, rng.getrandbits(32))) for _ in range(3)
    ],
    "uneven_ratings": lambda rng: [_new_circle(rng) for _ in range(3)],
}
