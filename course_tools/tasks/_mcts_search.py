"""The rules of a whole Monte Carlo tree search, as experiments that luck can't decide."""

from collections.abc import Callable
from itertools import product
from math import inf, log, sqrt
from random import Random, getstate
from typing import Any

from course_lib.checks.learner import Learner, Miss, Unreadable
from course_lib.checks.report import Example
from course_lib.checks.tasks import Rule
from course_lib.checks.values import read_move
from course_lib.games import MNK, Tree
from course_tools.tasks._mcts_visits import FORCED, LongGame, Playout, Record, WaitingGame

_RESULTS = {1: "wins", 0: "draws", -1: "loses"}
_FAR = 25  # plies that outlast the early experiments, even if a faulty tree is a single line
_PARENT = "Does each new node know its `parent`, so that its score can climb to the root?"
_CRASHES = {  # words of an error, and the question that it raises while no node is a finished game
    "ZeroDivisionError": "Is every playout backed up, a draw too? Does that start at the new node?",
    "math domain": _PARENT,
    "positive input": _PARENT,
    "'NoneType' object has no attribute 'visits'": _PARENT,
    "max()": "Is each new node stored in its parent's `children`?",
    "empty": "Does a playout stop when its own latest position is over, even if that is a draw?",
    "IllegalMove": "Is each move played on the very position whose moves it was chosen from?",
    "'LongGame' object": "Any game has `player`, `moves()`, `play` and `outcome()`, and no more.",
    "TooManyCalls": "Does each loop move on, and test the position or node that it has reached?",
}


def _show(branches: list[Any], record: Record) -> Example:
    rows = [f"A made-up game, with player {record.player} to move."]
    for move, branch in zip("abcdefghij", branches, strict=False):
        end = "at once" if move == record.finished else "many plies later, whatever follows"
        leaf = not isinstance(branch, list)
        rows += [f"{move}: " + (f"{_RESULTS[branch]} {end}" if leaf else f"leads to {branch}")]
    if isinstance(branches[0], list):
        rows += ["A list is a choice. A number is the root player's result, many plies later."]
    return Example("\n".join(rows))


def _search(learner: Learner, branches: Any, iterations: int, seed: int = 0, **how: Any) -> Record:
    record = Record(**how)
    game = LongGame(branches, record, record.player)
    try:
        record.move = learner.ask(game, iterations, Random(seed), read=read_move)
    except Unreadable as miss:
        error = learner.last.error
        asks = [ask for words, ask in _CRASHES.items() if words in repr(error)]
        if not error:
            asks = ["The keys of `root.children` are moves. Is it one of those that you return?"]
        miss.ask = _FINISHED if record.finished else "".join(asks[:1])
        miss.example = _show(branches, record)
        raise
    return record


def _miss(learner: Learner, what: str, ask: str = "", label: str | None = None) -> Miss:
    game = learner.last.args[0]
    return learner.miss(what, _show(game.branches, game.record), ask=ask, label=label)


def _listed(games: list[Playout], ply: int = 0) -> str:
    return f"`{' '.join(game.moves[ply] for game in games)}`"


def _runs(learner: Learner) -> None:
    _search(learner, [0, 0, 0], 12, tail=_FAR)


def _one_playout_each(learner: Learner) -> None:
    few, many = (len(_search(learner, [0, 0, 0], n, tail=_FAR).games) for n in (8, 20))
    if abs(few - 8) > 1 or abs(many - 20) > 1:
        ask = "Is there just one playout in the loop, made whichever node was selected?"
        if not many:
            ask = "Does a playout go on until `outcome()` is no longer `None`?"
        elif few == many == 1:
            ask = "Is your `return` inside the loop over the iterations, or the playout outside it?"
        elif few == many:
            ask = "Does your loop run `iterations` times, or does something else end it?"
        what = f"Games played to the end: {few} in 8 iterations, and {many} in 20."
        raise _miss(learner, what, ask)


def _playouts_vary(learner: Learner) -> None:
    games = _search(learner, [0, 0, 0], 20, tail=_FAR).games
    late = {move for game in games for move in game.moves[-FORCED - 3 : -FORCED]}
    if len(late) < 3:
        chosen = " or ".join(f"`{move}`" for move in sorted(late))
        raise _miss(learner, f"Late in a playout, offered `A`, `B` and `C`, it only took {chosen}.")


def _follows_the_seed(learner: Learner) -> None:
    shared = getstate()
    one, again, other = (_search(learner, [0, 0], 8, seed).games for seed in (1, 1, 2))
    if getstate() != shared:
        what = "It draws from the generator that all code shares, in the module `random`."
        raise _miss(learner, what, "Which call should be one of `rng`'s own?", "global random")
    if one != again:
        raise _miss(learner, "Two searches with the same seed played different games.")
    if one == other:
        raise _miss(learner, "Two searches with different seeds played the very same games.")


def _tries_each_move(learner: Learner) -> None:
    record = _search(learner, [0] * 10, 11, tail=_FAR)  # one spare: some first play out the root
    games = record.games
    if len({game.moves[0] for game in games}) == 10:
        return
    what = f"With 10 moves to try, its first playouts went through {_listed(games)}."
    if record.openings < len(games):
        ask = "Does selection stop at a node with an untried move, and does the playout start at "
        raise _miss(learner, what, ask + "the child that is then added?")
    if record.openings >= len(games) + 9:
        what += " It makes a new node's position, and then plays out from the root's."
        ask = "Which position does your playout start from?"
        raise _miss(learner, what, ask, "playout from the root")
    if record.asked < len(games):
        what += " It expands a move that it has expanded before."
        ask = "Once a move has its child, what takes it out of `untried`?"
        raise _miss(learner, what, ask, "move stays untried")
    ask = "Is the root made just once, before the loop? Does a move leave `untried` when tried?"
    if record.asked >= 2 * len(games):
        ask = "Does a new node hold the position after its move, and the playout start from that?"
    raise _miss(learner, f"{what} Every iteration chooses afresh among all the root's moves.", ask)


def _explores(learner: Learner) -> None:
    record = _search(learner, [0, 0, 0], 45)
    if min(counts := [len(record.through(move)) for move in "abc"]) < 3:
        raise _miss(learner, f"The three moves are equally good, and got {counts} playouts.")


def _branches(record: Record, least: int) -> list[list[Playout]]:
    """The games through each first move, but for the one that a playout of the root may take."""
    moves = sorted({game.moves[0] for game in record.games} - {record.games[0].moves[0]})
    return [games for games in map(record.through, moves) if len(games) >= least]


def _grows(learner: Learner) -> None:
    for ply, branch in enumerate([[0] * 6, [[0] * 6]], 1):
        for games in _branches(_search(learner, [branch] * 3, 30), ply + 6):
            if len({game.moves[ply] for game in games[ply : ply + 6]}) < 6:
                what = f"Six playouts should try the six moves after `{games[0].moves[:ply]}`."
                raise _miss(learner, f"{what} Yours took {_listed(games[ply : ply + 6], ply)}.")


def _prefers(learner: Learner, good: int, bad: int, ply: int, **how: int) -> set[bool]:
    """Whether it goes back to the better of two moves at that ply, once each has had one playout.

    Their bonuses are then equal, so this shows their scores, whatever `c` is.
    """
    good, bad = (good, bad) if ply == 3 else (-good, -bad)
    pairs = [[good, bad], [bad, good]] * 2
    record = _search(learner, pairs if ply == 2 else [[p] for p in pairs], 10 * ply + 4, **how)
    return {games[ply + 1].result == good for games in _branches(record, ply + 2)}


def _scores_for_the_mover(learner: Learner) -> None:
    found = {
        (ply, player, tail): _prefers(learner, 1, -1, ply, player=player, tail=tail)
        for ply, player, tail in product((2, 3), (0, 1), (7, 8))
    }
    if not (wrong := [key for key in found if False in found[key]]):
        return

    def decided_by(factor: Callable[[int, int, int], int]) -> bool:
        return all(found[key] <= {factor(*key) != factor(*wrong[0])} for key in found)

    ply, player, tail = wrong[0]
    _prefers(learner, 1, -1, ply, player=player, tail=tail)  # so that the report shows this call
    what = f"At ply {ply}, one move had won for its player and one had lost. It took the loser."
    ask, label = "Who moved into the new node? Is it that player whom the score is for?", None
    if decided_by(lambda *_: 0):
        what += " It does so at every level, for both players."
        ask, label = "`position.player` is the side to move. Who moved into the node?", _CREDITED
    elif decided_by(lambda ply, player, tail: ply):
        what += " It scores every new node for the same player, by who is to move at the root."
    elif decided_by(lambda ply, player, tail: (ply + player) % 2):
        what += f" It scores every new node for player {(ply + player) % 2}, whoever moved."
    elif decided_by(lambda ply, player, tail: tail):
        what += " That depends on whether the playout's length is odd or even."
        ask = "`outcome()` speaks for the side to move at the end. Who moved into the new node?"
    elif {True, False} in found.values():
        what += " At other times it takes the winner, as if the two scored the same."
        ask = "Does the score come from the end of the playout? `winner` gives 0, 1 or `None`."
    raise _miss(learner, what, ask, label)


def _ranks_a_draw(learner: Learner) -> None:
    for (good, bad), player, seed in product([(0, -1), (1, 0)], (0, 1), (0, 1)):
        if False in _prefers(learner, good, bad, 2, player=player, seed=seed, tail=6):
            what = f"Player {1 - player} has a reply that {_RESULTS[good]} and one that "
            what += f"{_RESULTS[bad]}. After a playout of each, it went back to the worse."
            raise _miss(learner, what)


def _shares_evenly(result: int) -> Callable[[Learner], None]:
    def test(learner: Learner) -> None:
        # Most playouts through `a` start at ply 2, and most through `b` at ply 3.
        games = _search(learner, [[result] * 8, [[result] * 8]], 20).games
        firsts = [game.moves[0] for game in games]
        if not any(all(map(str.__ne__, firsts[n::2], firsts[n + 1 :: 2])) for n in (0, 1)):
            what = f"Every playout here {_RESULTS[result]}, so the two moves should take turns."
            raise _miss(learner, f"{what} Yours went {_listed(games)}.")

    return test


def _fits(games: list[Playout], bonus: Callable[[int, int], float]) -> bool:
    """Whether some `c` makes each choice the best. Each rival that lost limits `c`.

    Searches differ in whether they first play out the root, and in the visits that it starts with.
    """
    for skipped, extra in product((0, 1), (0, 1, 2)):
        low, high, visits, worth = 0.0, inf, dict.fromkeys("abc", 0), {"a": 1, "b": 0.5, "c": 0}
        for number, move in enumerate((game.moves[0] for game in games[skipped:]), extra):
            for rival in visits if all(visits.values()) else ():
                behind = worth[rival] - worth[move] - 1e-5  # some add a little, to avoid a 0
                gain = bonus(visits[move], number) - bonus(visits[rival], number)
                low = max(low, behind / gain) if gain > 0 else low
                high = min(high, behind / gain) if gain < 0 else high
            visits[move] += 1
        if low <= high:
            return True
    return False


def _weighs_by_ucb(learner: Learner) -> None:
    if len(_search(learner, [1, 0], 70, unlucky="a").through("a")) < 3:
        what = "We made `a` lose its first playout, and the search gave up on it."
        raise _miss(learner, what, "What brings it back? Is `c` at least 0.7?", "no exploration")
    record = _search(learner, [1, 0, -1], 300)
    counts = [len(record.through(move)) for move in "abc"]
    what = f"The three moves got {counts} playouts."
    if counts[2] > 30:
        ask = "That is too many for a sure loss. Has the bonus its logarithm? Is `c` at most 2?"
        raise _miss(learner, what, ask)
    rootless = lambda n, parent: log(parent) / n, lambda n, parent: sqrt(log(parent)) / n
    is_ucb = _fits(record.games, lambda n, parent: sqrt(log(parent) / n))
    if not is_ucb and any(_fits(record.games, bonus) for bonus in rootless):
        ask = "Its choices fit a bonus whose division by the visits is under no root. Is yours?"
        raise _miss(learner, what, ask, "no square root")


def _counts_finished_nodes(learner: Learner) -> None:
    for (near, far), player in [((-1, 0), 0), ((1, 0), 1), ((0, 1), 1), ((0, -1), 0)]:
        how: dict[str, Any] = {"finished": "a", "player": player, "tail": 8}
        count = len(_search(learner, [near, far], 80, **how).games)
        if count and (count < 50 if far > near else count > 30):
            what = f"Of 80 iterations, {count} went to `b`, which should get "
            what += "most of them." if far > near else "few of them."
            if count == len(_search(learner, [near, far], 400, **how).games):
                what += " With 400 it gets no more: the search is stuck on `a`."
                raise _miss(learner, what, _FINISHED, "finished node not backed up")
            raise _miss(learner, what, "Which score is backed up from a finished node? For whom?")


def _chooses(*cases: tuple[Any, int, str]) -> Callable[[Learner], str]:
    def test(learner: Learner) -> str:
        for seed, (position, iterations, wanted) in enumerate(cases):
            try:
                move = learner.ask(position, iterations, Random(seed), read=read_move)
            except Unreadable as miss:
                miss.ask = _REPEATS if isinstance(position, WaitingGame) else ""
                raise
            if wanted and move != wanted:
                raise learner.miss(f"The move here is `{wanted}`, and yours chose `{move}`.")
        return "Right in every experiment on its playouts, its scores and its choice."

    return test


def chooses_in_new_games(rng: Random) -> Callable[[Learner], str]:
    """Every move ends the game, and one is the best, so luck plays no part."""
    cases = []
    for _ in range(10):
        results = rng.sample(rng.choice([(1, 0, -1), (1, 0, 0), (1, -1, -1), (0, -1, -1)]), 3)
        player = rng.randrange(2)
        tree = Tree([-result if player else result for result in results], player)
        cases.append((tree, rng.randint(30, 50), "abc"[results.index(max(results))]))
    return _chooses(*cases)


_CREDITED = "wrong player credited"
_FINISHED = "A finished node has no move to expand. Is it still scored and backed up, every time?"
_REPEATS = "Here two waits bring a position back. If the two share a node, when does selection end?"
_PLAIN = ([0, -1], "a"), ([-1, 1, 0], "b"), ([-1, -1, 0], "c")

RULES = [
    Rule("It runs on any game, and returns one of the root's moves.", test=_runs),
    Rule(
        "While no node is a finished game, each iteration plays one game to its end.",
        test=_one_playout_each,
    ),
    Rule(
        "A playout picks among all the moves at random.",
        test=_playouts_vary,
        ask="Playouts that all go one way are one sample. Does `rng` choose each of their moves?",
    ),
    Rule(
        "The seed of `rng` decides which games it plays.",
        test=_follows_the_seed,
        ask="Does all chance come from the `rng` that it is given, with no new generator or seed?",
    ),
    Rule("Each of the root's moves gets a playout before any gets two.", test=_tries_each_move),
    Rule(
        "Among equally good moves, selection turns to the less visited.",
        test=_explores,
        ask="Does it take the highest UCB, with `c` above 0 and a bonus that shrinks with visits?",
    ),
    Rule(
        "The tree grows below the root's children too.",
        test=_grows,
        ask="Does selection go on down? Is the node that it reaches expanded, and then played out?",
    ),
    Rule("A playout is scored for the player who moved into the node.", test=_scores_for_the_mover),
    Rule(
        "A draw scores more than a loss, and less than a win.",
        test=_ranks_a_draw,
        ask="What does a draw score? `winner` gives `None` for it, and 0 if the first player won.",
    ),
    Rule(
        "A draw is worth the same to both players, at every level.",
        test=_shares_evenly(0),
        ask="A parent gets `1 - score`. Are your scores 1, 1/2 and 0, and not 1, 0 and -1?",
    ),
    Rule(
        "One player's win is the other's loss, at every level.",
        test=_shares_evenly(1),
        ask="Is a win 1 and a loss 0? Does the score turn round at each step up to the root?",
    ),
    Rule("Selection weighs the average against the bonus as UCB does.", test=_weighs_by_ucb),
    Rule("A finished node's result counts each time it is selected.", test=_counts_finished_nodes),
    Rule(
        "It returns the move with the most visits, or the best average.",
        test=_chooses(*((Tree(t), n, move) for n in range(20, 30) for t, move in _PLAIN)),
        ask="The playouts went to the right moves. What does your final choice maximise?",
    ),
    Rule(
        "It expects the opponent's best reply.",
        test=_chooses(
            (Tree([[1, -1], 0]), 150, "b"),
            (Tree([0, [-1, -1, -1, 1]], 1), 400, "a"),
            (MNK.from_diagram("..O/.OX/XXO", 3), 300, "a1"),
        ),
        ask="Does every playout count in every node above it, for the player who moved into that?",
    ),
    Rule("It works with fewer iterations than moves.", test=_chooses((MNK.start(), 4, ""))),
    Rule("It ends on a game that can repeat.", test=_chooses((WaitingGame(), 30, "wait"))),
]
