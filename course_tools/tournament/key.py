"""What is for the instructor alone: the key to the aliases, and the table under real names."""

import os
import secrets
import time
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from course_lib._files import printable, text_of, write_atomically
from course_tools.lms.tables import Table, as_text, csv_file, read_table
from course_tools.tournament.aliases import fresh_aliases, is_the_courses

_HEAD = ["alias", "name"]


class Key:
    """A CSV file that only ever gains rows, so that a name keeps its alias from run to run."""

    def __init__(self, path: Path) -> None:
        self.path, self.log = path, path.with_name(f"{path.stem}-results.txt")

    def aliases(self, labels: Iterable[str], entries: bool = False) -> dict[str, str]:
        """The alias of each that needs one. Unless they are `entries`, the course's bots don't."""
        held = self.path.exists() and self.path.stat().st_size
        table = read_table(self.path) if held else Table({1: _HEAD}, ",", "\r\n")
        rows = list(table.rows.values())
        columns, known = self._read(table)
        labels = list(dict.fromkeys(labels))
        wanted = [
            n for n in labels if entries or _plain(_cell(n)) in known or not is_the_courses(n)
        ]
        new = sorted(name for name in wanted if _plain(_cell(name)) not in known)
        for name, alias in zip(new, fresh_aliases([*labels, *known.values()]), strict=False):
            cells = dict(zip(columns, [alias, _cell(name)], strict=True))
            rows.append([cells.get(column, "") for column in range(len(rows[0]))])
            known[_plain(_cell(name))] = alias
        aliases = {name: known[_plain(_cell(name))] for name in wanted}
        shown = [aliases.get(name, name) for name in labels]
        if twice := [name for name in shown if shown.count(name) > 1]:
            raise ValueError(f"{self.path} would have two bots called {twice[0]}. Change one.")
        if new:
            write_atomically(self.path, csv_file(rows, table.delimiter, table.newline))
            self.path.chmod(0o600)
        return aliases

    def seed(self) -> int:
        """The seed and the real names decide all chance, so a known one would give names away."""
        file = self.path.with_name(f"{self.path.stem}-seed.txt")
        if not file.exists():
            write_atomically(file, f"{secrets.randbelow(10**15)}\n".encode())
        if not (text := text_of(file.read_bytes()).strip()).isdecimal():
            raise ValueError(f"{file} must hold one whole number. Delete it to get a new one.")
        return int(text)

    def note(self, text: str) -> None:
        """Add to the end of the log. The byte-order mark is for Windows' programs."""
        with open(self.log, "a", encoding="utf-8-sig", opener=_for_the_owner) as file:
            file.write(f"{time.strftime('%Y-%m-%d %H:%M')}\n{text}\n\n")

    def _read(self, table: Table) -> tuple[list[int], dict[str, str]]:
        """Where the two columns are, and the alias of each name."""
        rows = iter(table.rows.items())
        heads = ([cell.strip().lower() for cell in row] for _, row in rows)
        if not (head := next((each for each in heads if {*_HEAD} <= {*each}), None)):
            raise ValueError(
                f"{self.path} is not a key: it has no columns alias and name. "
                "Choose another file with --key."
            )
        columns, known = [*map(head.index, _HEAD)], dict[str, str]()
        for number, row in rows:
            alias, name = (_plain(row[column]) for column in columns)
            if name and (not alias or known.setdefault(name, alias) != alias):
                raise ValueError(f"{self.path}, row {number}: give this name exactly one alias.")
        return columns, known


def _cell(name: str) -> str:
    """Excel would also make a number of 007, and a date of 3-4."""
    return as_text(printable(name if name[:1].isalpha() else f"'{name}"))


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFC", printable(cell)).strip().removeprefix("'")


def _for_the_owner(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
