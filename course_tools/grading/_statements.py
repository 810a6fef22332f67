"""Choosing what to run of a submission. The unit is a statement, so a failure costs no more."""

import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal


@dataclass(frozen=True, eq=False)
class Statement:
    place: str
    source: str = field(repr=False)
    """Of the whole cell."""
    index: int | None
    """Among the cell's statements; None if the cell is not Python, and `remark` says why."""
    binds: frozenset[str]
    needs: frozenset[str] = frozenset()
    line: int = 0
    kind: Literal["definition", "stub", "import", "check", "payoff", "other"] = "other"
    task: str = ""
    """For `check("name", name)`, that name."""
    in_payoff: bool = False
    in_text: bool = False
    remark: str = ""
    """What to tell the reader if it is used."""
    digest: str = ""
    """The same for two statements that differ only in comments and layout."""


def statements_from(place: str, source: str, facts: Iterable[dict[str, Any]]) -> list[Statement]:
    """A cell's, from what `parse` found in it."""
    found = []
    for index, each in enumerate(facts):
        each |= {names: frozenset(each[names]) for names in ("binds", "needs")}
        found.append(Statement(place, source, index, **each))
    return found


class Plans:
    """Two ways to run a notebook. A task passes if it does in either."""

    def __init__(
        self, own: Sequence[Statement], tasks: Collection[str], handout: Sequence[Statement] = ()
    ) -> None:
        self._needs: dict[str, set[str]] = defaultdict(set)
        for s in [*handout, *own]:
            for name in s.binds if s.kind != "payoff" else ():
                self._needs[name] |= s.needs
        self._values = {name for s in own if s.kind == "other" for name in s.binds}
        self._own = {name for s in own if s.kind != "import" for name in s.binds}
        self._checking = {s for s in own if _acts(s) and "check" in self._reach(s.needs)}
        self.as_written = self._as_written(own) if self._checking else []
        """As Run All would, with each check judging what it is given."""
        self.mended = _mended(own, tasks, handout)
        """Put in order and made whole, to be judged by name after the last statement."""

    def checks(self, statement: Statement) -> bool:
        return statement in self._checking

    def mending_adds_nothing(self, task: str, ran: Iterable[Statement]) -> bool:
        """Whether `mended` builds the same answer to `task` as those statements did."""
        parts = self._reach([task])

        def bears(s: Statement) -> bool:
            touches = _acts(s) and s.kind != "check" and self._reach(s.needs) & parts & self._own
            return bool(s.binds & parts or touches or (s.kind == "import" and not s.binds))

        return [*filter(bears, ran)] == [*filter(bears, self.mended)]

    def _reach(self, names: Iterable[str]) -> set[str]:
        reached, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in reached:
                reached.add(name)
                waiting += self._needs.get(name, ())
        return reached

    def _as_written(self, own: Sequence[Statement]) -> list[Statement]:
        """Without the payoffs, which are slow, unless a later check could tell the difference."""
        kept, wanted, later = [], set[str](), set[str]()
        for s in reversed([s for s in own if not s.in_payoff and not s.in_text]):
            if s.kind == "payoff" and not self.checks(s):
                used = wanted | (self._reach(later) if wanted else set())
                if not (s.binds | (s.needs & self._values)) & used:
                    continue
            kept.append(s)
            if self.checks(s):
                wanted |= self._reach(s.needs)
            elif wanted and s.kind == "other":
                later |= s.needs
        return kept[::-1]


def _acts(statement: Statement) -> bool:
    return statement.kind in ("check", "payoff", "other")


def _mended(
    own: Sequence[Statement], tasks: Collection[str], handout: Sequence[Statement]
) -> list[Statement]:
    """No checks, payoffs or leftover stubs. What is missing comes from wherever it can be found."""
    given = [
        replace(s, remark=f"supplied what the notebook no longer defines: {_listed(s.binds)}.")
        for s in handout
        if s.binds and s.binds.isdisjoint(tasks) and not s.in_payoff
        if s.kind not in ("stub", "payoff")
    ]
    own = [s for s in own if s.kind not in ("check", "payoff")]
    answered = {name for s in own if s.kind != "stub" for name in s.binds}
    own = [s for s in own if not (s.kind == "stub" and s.binds <= answered)]

    chosen = {s for s in own if not (s.in_text or (s.in_payoff and s.binds.isdisjoint(tasks)))}
    known = {name for s in chosen for name in s.binds} | set(vars(builtins))
    last = {name: s for s in given + own for name in s.binds}
    wanted = [*tasks, *(name for s in own if s in chosen for name in sorted(s.needs))]
    for name in wanted:  # grows as it goes
        if name not in known and name in last:
            chosen.add(last[name])
            wanted += sorted(last[name].needs)
        known.add(name)
    return [s for s in given + own if s in chosen]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names))
