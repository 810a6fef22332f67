"""The folder that `yourmove grade --output` writes, and what it keeps there for the next run."""

import itertools
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from course_lib._files import write_atomically
from course_tools.grading.digests import digest, of_files
from course_tools.grading.results import Mark, Marked
from course_tools.grading.submissions import KEPT
from course_tools.marks.students import Student


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder, self._kept = folder, folder / KEPT
        self._notes: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):  # without them, work is only done again
            self._notes = {str(k): str(v) for k, v in dict(self._read("notes")).items()}

    def recall(self, name: str) -> str | None:
        return self._notes.get(name)

    def note(self, name: str, value: str) -> None:
        self._notes[name] = value
        self._write("notes", self._notes)

    def results(self, key: str) -> list[Marked] | None:
        with suppress(OSError, ValueError, TypeError, KeyError):
            return [
                Marked(**marked | {"marks": [Mark(**mark) for mark in marked["marks"]]})
                for marked in self._read(key)
            ]
        return None

    def keep(self, key: str, results: list[Marked]) -> None:
        self._write(key, [asdict(marked) for marked in results])

    def notice_new_hand_ins(self, students: Sequence[Student]) -> None:
        """Marks by hand are in doubt from when the student's files change until they do."""
        for student in students:
            key, files = (
                f"files of {student.name}",
                of_files(one.path for one in student.submissions),
            )
            marks = digest(*((m.item, m.points, m.comment) for m in student.by_hand.values()))
            earlier_files, doubted = self._notes.get(key, f"{files} none").split()
            doubted = marks if earlier_files != files else doubted
            student.handed_in_again = bool(student.by_hand) and doubted == marks
            self._notes[key] = f"{files} {doubted}"
        self._write("notes", self._notes)

    @contextmanager
    def replacing(self, name: str) -> Iterator[IO[bytes]]:
        """Gives a file to write. What had that name is kept, unless it is as we left it."""
        target, draft = self.folder / name, self._kept / name
        with draft.open("wb") as file:
            yield file
        if os.path.lexists(target) and of_files([target]) != self.recall(name):
            copies = (target.with_stem(f"{target.stem}-yours-{n}") for n in itertools.count(1))
            aside = target.rename(next(copy for copy in copies if not os.path.lexists(copy)))
            print(f"Your own {name} is now {aside}.", file=sys.stderr)
        written = of_files([draft])
        try:
            draft.replace(target)
        except OSError as error:  # as when Excel has it open
            error.filename = str(target)
            raise
        self.note(name, written)

    def _read(self, name: str) -> Any:
        return json.loads((self._kept / f"{name}.json").read_bytes())

    def _write(self, name: str, value: object) -> None:
        write_atomically(self._kept / f"{name}.json", json.dumps(value).encode())
