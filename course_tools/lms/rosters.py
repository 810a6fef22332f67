"""A list of students, with a column for their marks: Canvas's, Moodle's or a plain one."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from course_lib._files import printable
from course_tools.lms.tables import Table, as_text, csv_file, number_in, read_table

_NAMES = re.compile(r"(student|(student|full|first|last|given|family|fore|sur)? ?name)s?")
_IDS = re.compile(r".*\b(id|number|login|user ?name|e-?mail|netid|userid)\b.*")
_ASSIGNMENT = re.compile(r"(?:Assignment: )?(.*?)(?: \((\d+|Real)\))?", re.S)
_PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")
_DATE = re.compile(r"-|.*\d{4}\D.*\d\d.*")  # with its time
_RUNS_SOMETHING = re.compile(r"\s*(=|[-+@].*(\w\(|\|))", re.S)
_LOCKED = {"EX": "is excused", "N/A": "was not set this assignment"}


@dataclass(eq=False)
class Person:
    name: str
    cells: list[str] = field(default_factory=list)
    lms_id: str = ""
    """As in the names of the LMS's files."""
    ids: Sequence[str] = ()
    """Whatever else stands for them: a login, a student number, an address."""
    late: bool = False
    locked: str = ""
    """Why their mark must stay as it is. It completes "The roster says that this student ..."."""

    @property
    def label(self) -> str:
        """It tells namesakes apart."""
        return " ".join(filter(None, [self.name, self.lms_id or "".join(self.ids[:1])]))


@dataclass
class Roster:
    lms: Literal["Canvas", "Moodle", ""]
    head: list[list[str]]
    """The header, and Canvas's rows that are no student's."""
    people: list[Person]
    column: int
    maximum: float | None
    delimiter: str = ","
    newline: str = "\r\n"

    @property
    def assignment(self) -> str:
        return self.head[0][self.column]

    @cached_property
    def _decimal_mark(self) -> str:
        """The one that the roster has, or else that which goes with its delimiter."""
        cells = (cell for row in [*self.head, *(p.cells for p in self.people)] for cell in row)
        marks = (found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell)))
        return next(marks, "," if self.delimiter == ";" else ".")

    def number(self, value: float) -> str:
        return f"{value:.2f}".replace(".", self._decimal_mark)

    def filled(self, marks: Mapping[Person, float]) -> bytes:
        """The file, with those marks. An LMS would take a ' before "- good" for a change."""
        rows = [*self.head]
        for person in self.people:
            cells = [
                as_text(cell)
                if cell in person.name and cell != "-" or _RUNS_SOMETHING.match(cell)
                else cell
                for cell in person.cells
            ]
            if person in marks:
                cells[self.column] = self.number(marks[person])
            rows.append(cells)
        return csv_file(rows, self.delimiter, self.newline)


def roster_of(names: Sequence[str]) -> Roster:
    """For a class that has none."""
    return Roster("", [["Name", "Mark"]], [Person(name, [name, ""]) for name in names], 1, None)


def read_roster(path: Path, column: str | None = None, maximum: float | None = None) -> Roster:
    """`column` names the assignment's, and `maximum` is for a roster that doesn't state one."""
    table = read_table(path)
    rows = list(table.rows.values())
    try:
        roster = _canvas(rows, column) or _moodle(rows, column) or _plain(table, column)
        if not roster.people:
            raise ValueError("it lists no students.")
        if roster.maximum and maximum and maximum != roster.maximum:
            raise ValueError(f"the maximum is {roster.maximum:g}, so leave out --maximum.")
        roster.maximum = roster.maximum or maximum
        if not roster.maximum and (roster.lms or roster.assignment.startswith("Assignment: ")):
            raise ValueError(f"{roster.assignment} has no maximum. Give one with --maximum.")
    except ValueError as error:
        lines = map(printable, f"In {path}, {error}".splitlines())
        raise ValueError("\n".join(lines)) from None
    roster.delimiter, roster.newline = table.delimiter, table.newline
    return roster


def _titles(row: Sequence[str]) -> list[str]:
    return [" ".join(cell.replace("_", " ").split()).casefold() for cell in row]


def _chosen(header: Sequence[str], places: Collection[int], wanted: str | None) -> int:
    """The one of `places` that is the assignment's. Its number or its title alone will do."""

    def names(title: str) -> list[str]:
        found = _ASSIGNMENT.fullmatch(title.strip())
        return _titles([title, *(found.groups("") if found else ())])

    found = [n for n in places if wanted is None or _titles([wanted])[0] in names(header[n])]
    if len(found) == 1:
        return found[0]
    if not places:
        raise ValueError("no column is an assignment's. Make the assignment, and export it again.")
    trouble = "several columns could be the assignment's" if found else f"there is no {wanted!r}"
    listed = "".join(f"\n  {header[n]}" for n in found or places)
    raise ValueError(f"{trouble}. Name one of these with --column:{listed}")


def _canvas(rows: list[list[str]], column: str | None) -> Roster | None:
    for top, header in enumerate(rows):
        titles = _titles(header)
        if titles[:2] == ["student", "id"] or titles[:3] == ["lastname", "firstname", "id"]:
            body = rows[top + 1 :]
            break
    else:
        return None
    if "section" not in titles:
        return None
    place, section = titles.index("id"), titles.index("section")
    head, people, possible = [header], [], [""] * len(header)
    for row in body:
        if _titles(row)[0] == "points possible":
            possible = row
        if row is possible or not "".join(row[:section]).strip():
            head.append(row)
        else:
            name = ", ".join(cell.strip() for cell in row[:place])
            people.append(Person(name, row, row[place].strip(), row[place + 1 : section]))
    assignments = [n for n, title in enumerate(titles) if re.search(r"\(\d+\)$", title)]
    if not assignments and len(head) == 1:  # a plain list that happens to have these titles
        return None
    chosen = _chosen(header, assignments, column)
    for person in people:
        person.locked = _LOCKED.get(person.cells[chosen].strip().upper(), "")
    return Roster("Canvas", head, people, chosen, number_in(possible[chosen]))


def _moodle(rows: list[list[str]], column: str | None) -> Roster | None:
    """A grading worksheet. In another language than English it is known by its shape."""
    body = [row for row in rows if _PARTICIPANT.fullmatch(row[0].strip()) and "".join(row[1:])]
    if not body or not (top := rows.index(body[0])):
        return None
    header, titles = rows[top - 1], _titles(rows[top - 1])
    columns = [[cell.strip() for cell in each] for each in zip(*body, strict=True)]
    prefixes = {re.sub(r"\d", "", cell) for cell in columns[0]}
    dates = [n for n, cells in enumerate(columns) if all(map(_DATE.fullmatch, cells))]
    if titles[0] == "identifier" and {"grade", "maximum grade"} <= {*titles}:
        places = [titles.index("grade")]
    elif titles[0] == "identifier" and "scale" in titles:
        places = []
    elif len(dates) > 1 and len(prefixes) == 1:
        # The marks come before the maximum, which is the same for all.
        places = [
            n
            for n in range(1, min(dates, default=0) - 1)
            if len({*columns[n + 1]}) == 1 and number_in(columns[n + 1][0])
            if all(not cell or number_in(cell) is not None for cell in columns[n])
        ]
    else:
        return None
    if not places:
        raise ValueError("there is no maximum grade. In Moodle, mark in points and not on a scale.")
    chosen = _chosen(header, places, column)
    # With blind marking the second column is the status.
    named = "full name" in titles or (titles[0] != "identifier" and chosen > 2)
    people = []
    for row in body:
        told = dict(zip(titles, _titles(row), strict=True))
        person = Person(row[named].strip(), row, re.sub(r"\D", "", row[0]))
        person.ids = [row[0], *(row[n] for n in range(2, chosen) if _IDS.fullmatch(titles[n]))]
        person.late = re.search(r"\blate\b", told.get("status", "")) is not None
        person.locked = "has a locked grade" * (told.get("grade can be changed") == "no")
        people.append(person)
    most = titles.index("maximum grade") if "maximum grade" in titles else chosen + 1
    return Roster("Moodle", [header], people, chosen, number_in(columns[most][0]))


def _with_header(table: Table) -> tuple[list[str], list[list[str]]]:
    """A plain list's header, which is made up if it has none, and the rows under that."""
    rows = list(table.rows.values())
    cells = Counter(cell for row in rows for cell in _titles(row))  # a role may be "Student" too
    if cells["points possible"] or cells["maximum grade"]:
        raise ValueError("the first columns are not as the LMS wrote them. Export it again.")
    for top in reversed(range(min(len(rows), 10))):
        if any(_NAMES.fullmatch(cell) and cells[cell] == 1 for cell in _titles(rows[top])):
            return rows[top], rows[top + 1 :]
    if rows[1:] and not _is_name(rows[0][0]) and all(_is_name(row[0]) for row in rows[1:]):
        rows = rows[1:]  # a title, such as CS 101
    header = ["Name" if all(map(_is_name, each)) else "ID" for each in zip(*rows, strict=True)]
    if len(header) > 2 and all(map(_is_name, rows[0])):
        raise ValueError("no column is called Name, or First name and Last name. Rename one.")
    if header == ["Name", "Name"] and table.delimiter == ",":  # Doe, Jane
        return ["Name"], [[",".join(filter(None, row))] for row in rows]
    return header, rows


def _plain(table: Table, column: str | None) -> Roster:
    header, rows = _with_header(table)
    titles = _titles(header)
    names = [n for n, title in enumerate(titles) if _NAMES.fullmatch(title)][:2] or [0]
    ids = [n for n, title in enumerate(titles) if _IDS.fullmatch(title)]
    assignments = [n for n, title in enumerate(titles) if title.startswith("assignment: ")]
    if not (assignments or column):  # it may have an empty column that waits for the marks
        waiting = [
            n for n, title in enumerate(titles) if re.fullmatch("(mark|grade|score)s?", title)
        ]
        assignments = [n for n in waiting if not any(row[n].strip() for row in rows)]
    if assignments or (column and _titles([column])[0] in titles):
        others = [n for n in range(len(header)) if n not in names + ids]
        chosen = _chosen(header, assignments or others, column)
    else:
        chosen = len(header)
        header, rows = [*header, column or "Mark"], [[*row, ""] for row in rows]
    people = [
        Person(" ".join(" ".join(row[n] for n in names).split()), row, ids=[row[n] for n in ids])
        for row in rows
    ]
    return Roster("", [header], people, chosen, None)


def _is_name(cell: str) -> bool:
    return not re.search(r"@|\d{3}", cell)
