"""What a set of games says about the bots that played them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from course_lib._files import printable
from course_lib._html import as_html
from course_lib.arena._runs import by_game, latest
from course_lib.arena.records import GameRecord
from course_lib.arena.statistics import _fit_ratings, pair_variance, wilson


class Results:
    """Games and their statistics. `Results(load_records(path))` makes one from a file.

    Where a match was run again and came out differently, only the later run counts.
    """

    verdict: str | None = None
    """After a match with `sprt`: "better", "not better" or "undecided", of the first bot."""

    def __init__(
        self, games: Iterable[GameRecord], names: Iterable[str] = (), notes: Iterable[str] = ()
    ) -> None:
        self._by_game = by_game(map(_with_two_names, games))
        tables = [latest(records) for records in self._by_game.values()]
        self.games = tuple(game for counted, _ in tables for game in counted)
        played = (name for game in self.games for name in game.players)
        self.names = list(dict.fromkeys([*names, *played]))
        reruns = [line for _, lines in tables for line in lines]
        more = [f"There were reruns of {len(reruns) - 3} more pairings."] * (len(reruns) > 3)
        self.notes = [*reruns[:3], *more, *notes]
        self._meetings: dict[tuple[str, str], list[GameRecord]] = {}
        self._played: dict[tuple[str, str | None], list[GameRecord]] = {}  # None is for anybody
        for game in self.games:
            a, b = sorted(game.players, key=self.names.index)
            self._meetings.setdefault((a, b), []).append(game)
            for sides in (a, b), (b, a), (a, None), (b, None):
                self._played.setdefault(sides, []).append(game)

    def by_game(self) -> dict[str, "Results"]:
        """The results of each game, by its name, for a file that holds several."""
        return {name: Results(games) for name, games in self._by_game.items()}

    def _refuse_mixture(self) -> None:
        if len(names := list(self._by_game)) > 1:
            raise ValueError(
                f"These are the results of several games ({'; '.join(names)}), which can't be "
                f"added up. Pick one, as in results.by_game()[{names[0]!r}]."
            )

    @property
    def distinct(self) -> int:
        """How many of the games differ, in their moves or in who played which side."""
        return _distinct(self.games)

    def scores(self, name: str, against: str | None = None) -> list[float]:
        """What `name` got from each of its games, in order: 1, 0.5 or 0."""
        self._refuse_mixture()
        for each in name, against:
            if each is not None and each not in self.names:
                raise ValueError(f"{each!r} did not play. The names are: {', '.join(self.names)}.")
        return [_score(game, name) for game in self._played.get((name, against), [])]

    def counts(self, name: str, against: str | None = None) -> Counter[int | None]:
        """The wins of `name` under 0, its losses under 1 and its draws under None."""
        return Counter({1: 0, 0: 1, 0.5: None}[score] for score in self.scores(name, against))

    def interval(self, name: str, against: str | None = None) -> tuple[float, float, float]:
        """(score, low, high) at 95%. A game that could only repeat itself is evidence once."""
        scores = self.scores(name, against)
        if not scores:
            raise ValueError(f"{name} has no games{f' against {against}' if against else ''}.")
        meetings = [
            evidence
            for pair, evidence in self._evidence.items()
            if name in pair and (against is None or against in pair)
        ]
        # Variances are averaged, so that a steady match can't vouch for a noisy one.
        games = sum(count for count, _ in meetings)
        variance = sum(count * each for count, each in meetings) / games
        score = sum(scores) / len(scores)
        return score, *wilson(score, games / variance)

    @cached_property
    def _evidence(self) -> dict[tuple[str, str], tuple[int, float]]:
        return {pair: _weigh(games) for pair, games in self._meetings.items()}

    def ratings(self) -> dict[str, tuple[float, float, float]]:
        """Each name's (rating, low, high) on the Elo scale, best first. They average 0."""
        self._refuse_mixture()
        totals = {}
        for (a, b), games in self._meetings.items():
            count, variance = self._evidence[a, b]
            evidence = count / max(variance, 1)  # or a drawish match would outvote the others
            totals[a, b] = evidence * sum(_score(game, a) for game in games) / len(games), evidence
        return _fit_ratings(totals)

    def _rows(self) -> list[list[str]]:
        rows = [["bot", "won", "drawn", "lost", "score", "95% interval"]]
        names = [name for name in self.names if any(name in pair for pair in self._meetings)]
        rated = self.ratings() if len(names) > 2 else {}
        rows[0] += ["rating", "95% interval"] if rated else []
        for name in rated or names:
            counts, (score, low, high) = self.counts(name), self.interval(name)
            row = [name, *(f"{counts[result]:,}" for result in (0, None, 1))]
            row += [f"{score:.1%}", f"{low:.1%} to {high:.1%}"]
            if rated:
                rating, low, high = map(round, rated[name])
                row += [f"{rating:+}", f"{low:+} to {high:+}"]
            rows.append(row)
        idle = [name for name in self.names if name not in names]
        return rows + [[name, "0", "0", "0", *"-" * (len(rows[0]) - 4)] for name in idle]

    def remarks(self) -> list[str]:
        remarks = [f"{_games(len(self.games))}, {self.distinct:,} distinct."]
        if cut := sum(game.reason == "max plies" for game in self.games):
            remarks.append(f"{_games(cut)} reached the limit on plies, which counts as a draw.")
        forfeits = defaultdict(list)
        for game in self.games:
            if game.forfeited:
                forfeits[game.players[game.winner == 0], game.reason].append(game.detail)
        for (name, reason), details in forfeits.items():
            example = f"{', the first' if len(set(details)) > 1 else ''}: {details[0]}"
            example = example.removesuffix(".") if details[0] else ""
            remarks.append(f"{name} forfeited {_games(len(details))} ({reason}){example}.")
        repeated = [
            (f"{a} against {b}", games)
            for (a, b), games in self._meetings.items()
            if len(games) > 2
            and _distinct(games) == len({game.players for game in games})
            and not all(game.forfeited for game in games)
            and not any(game.rolls for game in games)
        ]
        for who, games in repeated[:3]:
            same = "game" if len({game.moves for game in games}) == 1 else "two games"
            remarks.append(f"Warning: all {len(games):,} games of {who} were the same {same}.")
        if len(repeated) > 3:
            remarks.append(f"So it was for {len(repeated) - 3} more of the pairings.")
        if repeated:
            remarks.append("Repeats are no new evidence. A random opening would vary the games.")
        return remarks + self.notes

    def __repr__(self) -> str:
        if len(self._by_game) > 1:
            return "\n\n".join(f"{printable(n)}:\n{one}" for n, one in self.by_game().items())
        rows = [[printable(cell) for cell in row] for row in self._rows()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in rows
        ]
        return "\n".join([*table, *map(printable, self.remarks())])

    def _repr_html_(self) -> str:
        def line(row: list[str], tag: str) -> str:
            cells = "".join(f"<{tag}>{as_html(printable(cell))}</{tag}>" for cell in row)
            return f"<tr>{cells}</tr>"

        if len(self._by_game) > 1:
            return "".join(
                f"<p><b>{as_html(printable(name))}</b></p>" + one._repr_html_()
                for name, one in self.by_game().items()
            )
        head, *rows = self._rows()
        body = "".join(line(row, "td") for row in rows)
        remarks = "<br>".join(as_html(printable(remark)) for remark in self.remarks())
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><table style="margin-left: 0">'
            f"<thead>{line(head, 'th')}</thead><tbody>{body}</tbody></table><p>{remarks}</p></div>"
        )


def _with_two_names(game: GameRecord) -> GameRecord:
    a, b = game.players
    return game if a != b else replace(game, players=(a, f"{a} (2)"))


def _score(game: GameRecord, name: str) -> float:
    return 0.5 if game.winner is None else int(game.players[game.winner] == name)


def _distinct(games: Iterable[GameRecord]) -> int:
    return len({(game.players, game.moves) for game in games})


def _weigh(games: list[GameRecord]) -> tuple[int, float]:
    """How many of these games between two bots count, and their variance, which is 1 unpaired."""
    # If the same sides and opening always gave the same game, it counts once. If they ever gave
    # another, or dice were rolled, its repeats are fair samples. A seed run twice is no chance.
    once = {(g.seed, g.number, g.players, g.moves): g for g in games if g.seed is not None}
    games = [*once.values(), *(game for game in games if game.seed is None)]
    setups, partners = defaultdict(list), defaultdict(list)
    dice = any(game.rolls for game in games)
    for game in games:
        opening = game.moves[: game.opening]
        setups[game.players, opening].append(game)
        if opening or dice:
            partners[game.seed, game.number // 2, opening].append(game)
    count = sum(
        len(played) if played[0].rolls or _distinct(played) > 1 else 1 for played in setups.values()
    )
    # Dice or an opening that suit one side cancel out within a pair; what suits one bot doesn't.
    pairs = [
        (_score(two[0], games[0].players[0]) + _score(two[1], games[0].players[0])) / 2
        for two in partners.values()
        if len(two) == 2 and two[0].players != two[1].players
    ]
    if not pairs:
        return count, 1
    paired = 2 * len(pairs) / len(games)
    return count, paired * pair_variance(pairs, paired * count / 2) + 1 - paired


def _games(count: int) -> str:
    return f"{count:,} game{'s' * (count != 1)}"
