"""Lesson 09: the phases of Monte Carlo tree search, its playouts, and keeping its tree."""

from collections.abc import Callable
from functools import cache, partial
from itertools import permutations, product
from math import log, log2, log10, sqrt
from random import Random
from typing import Any

from course_lib.checks.learner import Learner, Miss
from course_lib.checks.report import Example
from course_lib.checks.tasks import Mistake, Rule, Task
from course_lib.checks.values import WrongKind, brief, read_move
from course_lib.game import Move
from course_lib.games import MNK
from course_lib.search.mcts import mcts
from course_tools.tasks._mcts_search import RULES, chooses_in_new_games
from course_tools.tasks._mcts_trees import (
    Bonus,
    Node,
    contents,
    copy_of,
    descend,
    fans,
    grown_trees,
    near_ties,
    near_ties_below,
    show_tree,
    walk,
)
from course_tools.tasks._samples import near_the_end
from course_tools.tasks.unseen import ANY_CASE, Draw

# Backing up. A case is the length of a line of nodes, the lowest's score, and each one's counts.


def _back_up(
    ask: Callable[..., Any], length: int, score: float, visits: int = 5, total: int = 2
) -> list[Any]:
    line = [Node(MNK.start(), None, visits, total)]
    for move in ["b2", "a1", "c3", "a3"][: length - 1]:
        line.append(Node(line[-1].position.play(move), line[-1], visits, total))
        line[-2].children[move] = line[-1]
    ask(line[-1], score)
    return [(node.visits, node.total) for node in reversed(line)]


def _backed_up(length: int, score: float, visits: int = 5, total: int = 2) -> list[Any]:
    return [(visits + 1, total + (1 - score if n % 2 else score)) for n in range(length)]


def _backup_miss(answer: list[Any], truth: list[Any], *_: Any) -> str:
    return " ".join(
        f"`node{'.parent' * n}` should end with (visits, total) = {right}, and yours leaves {got}."
        for n, (got, right) in enumerate(zip(answer, truth, strict=True))
        if got != right
    )


def _show_line(length: int, score: float, visits: int = 5, total: int = 2) -> Example:
    rows = [f"node{'.parent' * n}: visits {visits}, total {total}" for n in reversed(range(length))]
    return Example("\n".join([f"{rows[0]} (the root)", *rows[1:], f"score = {score}"]))


_BACKUP = Task(
    "backup_to_root",
    "Back up along parent links",
    _backed_up,
    list(product(range(1, 6), (1, 0, 0.5))),
    [
        Rule(
            "Below the root, `node` itself gains one visit, and `score` is added to its total.",
            lambda length, score: length == 3,
            holds=lambda answer, truth, *_: answer[0] == truth[0],
            ask="`score` is already for this node's player. Is it added before anything changes?",
        ),
        Rule(
            "Each node between it and the root gains one visit.",
            holds=lambda answer, truth, *_: all(visits == 6 for visits, _ in answer[:-1]),
            ask="Does your loop climb one parent at a time, and count in the node it has reached?",
        ),
        Rule(
            "The root gains one visit too.",
            holds=lambda answer, *_: answer[-1][0] == 6,
            ask="UCB needs the root's visits. Which is the last node that your loop counts?",
        ),
        Rule(
            "A win for a node adds 0 to its parent, and a loss adds 1.",
            lambda length, score: length == 3 and score != 0.5,
            holds=lambda answer, truth, *_: answer[1] == truth[1],
            ask="The other player moved into the parent. Which sum turns 1 into 0, and 0 into 1?",
        ),
        Rule(
            "The score turns round again at every level, up to the root's total.",
            lambda length, score: score != 0.5,
            ask="Who moved into the grandparent? Do you turn the latest score, or the first?",
        ),
        Rule("A draw adds 1/2 to every node.", ask="What becomes of 0.5 at each level?"),
    ],
    takes="node score",
    changes="node",
    call=_back_up,
    miss=_backup_miss,
    show=_show_line,
    noun="backups",
)

# Selecting. A case is a tree and `c`, and a node's name is the moves that lead to it.


def _select(ask: Callable[..., Any], tree: Node, c: float) -> str:
    root = copy_of(tree)
    names = {id(node): name for name, node in walk(root)}

    def read(value: Any, *_: Any) -> str:
        if id(value) not in names:
            raise WrongKind("one node of the tree")
        return names[id(value)]

    name: str = ask(root, c, read=read)
    if contents(root) != contents(tree):
        raise Miss("It changes the tree.", ask="Selection only looks. Which line changes a node?")
    return name


def _is_plain(root: Node, c: float, finished: bool) -> bool:
    _, leaf, tied = descend(root, c)
    return c == 0 and not tied and finished != bool(leaf.untried)


def _formula(label: str, does: str, *bonuses: Bonus) -> Mistake:
    versions = (partial(lambda b, root, c: descend(root, c, b)[0], b) for b in bonuses)
    return Mistake(label, f"a bonus {does}", "How does the lesson's `ucb` differ?", *versions)


_SELECT = Task(
    "select_leaf",
    "Select a leaf",
    lambda root, c: descend(root, c)[0],
    grown_trees,
    [
        Rule(
            "It stops at a node with an untried move, even one that has children.",
            lambda root, c: root.untried,
            ask="If selection goes past such a node, when will those moves be tried?",
        ),
        Rule(
            "With `c=0` it steps to the child with the best average.",
            cases=fans([(3, 4), (4, 9), (0.5, 1)], 0) + fans([(9, 10), (2.5, 3), (0, 1)], 0),
            ask="A child's `total` is already for the player who chooses. Do you take the highest "
            "`total / visits`, and does `c` multiply the whole bonus?",
        ),
        Rule(
            "Among equal averages, the bonus favours the child with the fewest visits.",
            cases=fans([(1, 2), (2, 4), (4, 8)], 1),
            ask="Is the bonus added? Whose visits go in the logarithm, and whose divide it?",
        ),
        Rule(
            "The bonus is `c` times the root of: the log of the parent's visits, over the child's.",
            cases=near_ties,
            ask="Is `c` outside the root, the division inside it, and no number added anywhere?",
        ),
        Rule(
            "It goes on down by the same choice, to the first node with an untried move.",
            partial(_is_plain, finished=False),
            ask="The best child may have tried all its moves too. Is anything different there?",
        ),
        Rule(
            "It stops at a finished game, and returns that node.",
            partial(_is_plain, finished=True),
            ask="A finished game has no untried moves. Has it any children?",
        ),
        Rule(
            "At every level the bonus uses the visits of the child's own parent.",
            lambda root, c: not descend(root, c)[2],
            cases=near_ties_below,
            ask="Two levels down, which node is the parent? And is `c` still the same?",
        ),
        Rule(
            "Of children that tie, it takes the first in `position.moves()`.",
            lambda root, c: descend(root, c)[2],
            cases=fans([(0, 2)] * 3, 0, 1)[:2],
            ask="Which of several equals does your code keep? In what order do you offer them?",
        ),
    ],
    [
        _formula("no logarithm", "with no logarithm", lambda n, p: sqrt(p / n)),
        _formula("no square root", "with no square root", lambda n, p: log(p) / n),
        _formula("root too short", "divided outside its root", lambda n, p: sqrt(log(p)) / n),
        _formula("extra factor of 2", "with a 2 under its root", lambda n, p: sqrt(2 * log(p) / n)),
        _formula(
            "wrong base of logarithm",
            "whose logarithm is not the natural one",
            lambda n, p: sqrt(log2(p) / n),
            lambda n, p: sqrt(log10(p) / n),
        ),
    ],
    call=_select,
    miss=lambda answer, truth, *_: f"It should end on `{truth}`, and yours ends on `{answer}`.",
    show=show_tree,
    noun="trees",
)

_SEARCH = Task(
    "mcts_move",
    "The whole search",
    rules=RULES,
    library=["play_game"],
    takes="position iterations rng",
)

# Playouts. A case's answer is the first wrong move that any of a few seeds gives.


@cache
def _wins(position: MNK) -> list[Move]:
    return [move for move in position.moves() if position.play(move).outcome() == -1]


@cache
def _risky(position: MNK) -> list[Move]:
    return [move for move in position.moves() if _wins(position.play(move))]


def _careful(position: MNK) -> list[Move]:
    safe = [move for move in position.moves() if move not in _risky(position)]
    return _wins(position) or safe or position.moves()


def _choose(ask: Callable[..., Move], position: MNK) -> Move:
    for seed in range(6):
        if (move := ask(position, Random(seed), read=read_move)) not in _careful(position):
            break
    return move


def _must_block(position: MNK) -> bool:
    return not _wins(position) and 0 < len(_risky(position)) < len(position.moves())


def _varies(learner: Learner) -> None:
    boards = {"safe": "XO./.../...", "winning": "XX./XOO/.O.", "losing": "XX./XO./..O"}
    for kind, board in boards.items():
        position = MNK.from_diagram(board, 3)
        unseen = set(moves := _careful(position))
        for seed in range(200):
            unseen.discard(learner.ask(position, Random(seed), read=read_move))
            # When every move loses, preferring a block changes no playout's result.
            if not unseen or (kind == "losing" and len(moves) - len(unseen) > 1):
                break
        else:
            what = f"There are {len(moves)} {kind} moves here, and no better."
            raise learner.miss(f"{what} With 200 seeds, it never chose {brief(sorted(unseen))}.")


_CAREFUL = Task(
    "careful_playout_move",
    "Playouts that win and block",
    _careful,
    lambda: [p for p in near_the_end([(3, 3, 3), (3, 4, 3)], 25, 6) if p.moves()],
    [
        Rule("With no win or threat about, it plays a move.", lambda p: not _wins(p) + _risky(p)),
        Rule(
            "With no threat against it, it takes a win, as X or as O.",
            lambda p: _wins(p) and not _risky(p),
            ask="Do you look at every move before you settle for less? After a winning move, whose "
            "turn is it, and is `outcome()` 1 or -1 for them?",
        ),
        Rule(
            "It takes a win even when the opponent threatens one.",
            _wins,
            ask="If you can end the game now, does the threat matter? Which do you look for first?",
        ),
        Rule(
            "With no win, it plays a move after which the opponent has none.",
            lambda p: _must_block(p) and len(p.moves()) > 2,
            ask="Is a move safe only when none of the replies wins? After a winning reply, what "
            "does `outcome()` say, and who has won? Do you then choose among the safe moves only?",
        ),
        Rule(
            "A reply that only draws is no win for the opponent.",
            _must_block,
            ask="Both moves here let the opponent end the game. Does your test tell 0 from -1?",
        ),
        Rule("When every move loses, it still plays one.", lambda p: _risky(p) == p.moves()),
        Rule(
            "Where several moves qualify, `rng` picks among them.",
            test=_varies,
            ask="Playouts that all go one way are one sample. Do you collect all, and then choose?",
        ),
    ],
    takes="position rng",
    call=_choose,
    accepts=lambda answer, truth, position: answer in truth,
    miss=lambda answer, truth, _: f"Yours plays `{answer}`. Right is `{'` or `'.join(truth)}`.",
    noun="positions",
)

# Keeping the tree. A case is the size of the old tree, and the two moves that were played since.

_OLD_ROOT = MNK.from_diagram("XO./.X./..O", 3)
_KEPT = "the node for this position, with all that it holds and no parent"
_LINKED = "the right node, with a `parent` that is not set to `None`"
_CHANGED = "a node for this position, but with other counts, untried moves or children"
_ADRIFT = "a node for this position, but the `parent` of its children is some other node"


@cache
def _old_tree(size: int) -> dict[str, Any]:
    return dict(walk(mcts(_OLD_ROOT, size, Random(0))))


def _is_known(size: int, moves: str) -> bool:
    return f"root {moves}" in _old_tree(size)


def _keep(ask: Callable[..., Any], size: int, moves: str) -> str:
    root, position = copy_of(_old_tree(size)["root"]), _OLD_ROOT.after(moves)
    names = {id(node): name for name, node in walk(root)}
    kept = ask(root, position)
    if getattr(kept, "position", None) != position:
        return f"the node `{names[id(kept)]}`" if id(kept) in names else brief(kept)
    if not _is_known(size, moves):
        return "a new node"
    if contents(kept) != contents(_old_tree(size)[f"root {moves}"]):
        return _CHANGED
    if any(child.parent is not n for _, n in walk(kept) for child in n.children.values()):
        return _ADRIFT
    return _KEPT if vars(kept).get("parent", "deleted") is None else _LINKED


def _show_old_tree(size: int, moves: str) -> Example:
    children = _old_tree(size)["root"].children
    rows = [f"{move}: {' '.join(child.children) or 'none'}" for move, child in children.items()]
    known = "\n".join(["The moves and replies that the old tree has:", *(rows or ["none"])])
    return Example(f"The position, after {moves}:\n{_OLD_ROOT.after(moves)}\n{known}")


def _is_found(answer: str, *_: Any) -> bool:
    return answer in (_KEPT, _LINKED, _CHANGED, _ADRIFT)


def _finds_one(learner: Learner) -> None:
    for moves in [name.removeprefix("root ") for name in _old_tree(60) if name.count(" ") == 2]:
        if _is_found(answer := _keep(learner.ask, 60, moves)):
            return
    what = f"It should return {_KEPT}. Yours returns {answer}."
    raise learner.miss(what, _show_old_tree(60, moves))


_KEEP = Task(
    "kept_subtree",
    "Keep the tree between moves",
    lambda size, moves: _KEPT if _is_known(size, moves) else "`None`",
    [(n, " ".join(two)) for n in (60, 10, 2, 0) for two in permutations(_OLD_ROOT.moves(), 2)],
    [
        Rule(
            "It can find a node two plies down whose position equals `position`.",
            test=_finds_one,
            ask="Do you look at the children's children, compare with `==`, and return the node?",
        ),
        Rule(
            "It finds that node under any move and any reply.",
            _is_known,
            holds=_is_found,
            ask="Either side may have played any move, not only the first or the most visited. "
            "Do you look under them all?",
        ),
        Rule(
            "The node keeps its counts, its untried moves and all below it.",
            _is_known,
            holds=lambda answer, *_: answer != _CHANGED,
            ask="They describe the position, and are still true. What is the one thing to change?",
        ),
        Rule(
            "Each node below it still has its own parent.",
            _is_known,
            holds=lambda answer, *_: answer != _ADRIFT,
            ask="Can a backup from its children reach the node that you return?",
        ),
        Rule(
            "The node has no parent any more.",
            _is_known,
            ask="Where will `backup_to_root` stop? And can Python free the rest of the old tree?",
            label="parent link kept",
        ),
        Rule("If the tree has no such node, it returns `None`.", ask="What follows your loops?"),
    ],
    takes="root position",
    changes="root",
    call=_keep,
    miss=lambda answer, truth, *_: f"It should return {truth}. Yours returns {answer}.",
    show=_show_old_tree,
)

TASKS = (_BACKUP, _SELECT, _SEARCH, _CAREFUL, _KEEP)


def _new_trees(rng: Random) -> list[tuple[Node, float]]:
    """Only those in which a hundredth more or less of `c` changes no choice."""
    trees = grown_trees([rng.randint(6, 15), rng.randint(16, 30)], rng.getrandbits(32))
    return [(t, c) for t, c in trees if descend(t, 0.99 * c)[0] == descend(t, 1.01 * c)[0]]


UNSEEN: dict[str, Draw] = {
    "backup_to_root": lambda rng: [
        (length, rng.choice((1, 0, 0.5)), rng.randint(6, 50), rng.randint(1, 5))
        for length in range(1, 6)
    ],
    "select_leaf": _new_trees,
    "mcts_move": lambda rng: [Rule(ANY_CASE, test=chooses_in_new_games(rng))],
    "careful_playout_move": lambda rng: [
        p for p in near_the_end([(3, 3, 3), (3, 4, 3)], 5, 6, rng) if p.moves()
    ],
    "kept_subtree": lambda rng: [
        (size, " ".join(rng.sample(_OLD_ROOT.moves(), 2)))
        for size in sorted(rng.sample(range(11, 30), 3))
        for _ in range(6)
    ],
}
