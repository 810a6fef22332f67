"""Showing results: the table, the page, and under aliases the instructor's own copy."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from course_lib._files import printable
from course_lib._loading import split_name
from course_lib.arena import GameRecord, Results
from course_lib.games import game_by_name
from course_tools.tournament.aliases import under_aliases
from course_tools.tournament.key import Key

_GUESSABLE = 10**9  # seeds below this


@dataclass
class Audience:
    game: str | None
    """As the command names it. A record's own word is never enough to run a file."""
    key: Key | None = None
    page: Path | None = None

    def show(
        self, results: Results, late: Sequence[str] = (), loaded: Sequence[GameRecord] = ()
    ) -> None:
        """`loaded` is all that a file holds, with the earlier runs that `results` leaves out."""
        private = [printable(f"Handed in late: {', '.join(late)}.")] if late else []
        public = results
        if self.key:
            aliases = self.key.aliases(results.names)
            public = under_aliases(loaded or results.games, aliases, _notes(results, aliases))
        print(public)
        if self.key:
            self.key.note("\n".join([str(results), *private]))
            private = [
                f"For you alone: {self.key.path.name} says who is who. {self.key.log.name} now "
                "ends with this table under real names, and all its notes."
            ]
        for line in private:
            _tell(line)
        if self.page and results.games:
            self._write(self.page, results, public)
        elif self.page:
            _tell("There are no games, so no page was written.")

    def _write(self, page: Path, results: Results, public: Results) -> None:
        from course_tools.tournament.page import write_page  # late: the board is slow to import

        first = results.games[0]
        own = first.game is None or split_name(first.game, "start")
        name, start = self.game if own else first.game, first.start
        try:
            start = game_by_name(name) if start is None and name else start
        except ValueError as error:
            _tell(str(error))
        if not name:
            _tell(
                "For replays, name the game too, as in: yourmove match my_game.py:start --load ..."
            )
        title = (type(start).__name__ if start is not None else "our game") if own else str(name)
        _tell("Drawing the replays, which can take a minute.")
        replays = write_page(page, public, printable(title), start, _tell)
        _tell(f"Wrote {page.name}. {replays}")
        if self.key and first.seed is not None and abs(first.seed) < _GUESSABLE:
            _tell(
                "These games had a short seed, so whoever has the file and the class list could "
                "trace its replays to names. Games played with --aliases get a secret seed."
            )


def _notes(results: Results, aliases: dict[str, str]) -> list[str]:
    """Those that the class may see. The others may hold names, and are for the instructor."""
    notes = [note for note in results.notes if note.startswith("Interrupted after")]
    if any(note.startswith("Not entered") for note in results.notes):
        notes.append("Not all that was handed in could be entered. The instructor has the list.")
    if results.verdict:
        first = aliases.get(results.names[0], results.names[0])
        notes.append(f"Sequential test of {first}: {results.verdict}.")
    return notes


def _tell(line: str) -> None:
    print(line, file=sys.stderr)
