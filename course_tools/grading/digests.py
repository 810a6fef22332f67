"""Hashes that change whenever a submission's result could."""

import hashlib
import os
import pickle
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from course_lib._running.belongings import wanted
from course_tools._course import COURSE
from course_tools.grading._kernel import Terms
from course_tools.grading.notebooks import DOCUMENTS
from course_tools.grading.submissions import KEPT, Submission

_LARGEST = 100_000_000  # bytes; no hand-in gets to read a larger file


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def of_files(files: Iterable[Path]) -> str:
    return digest(*sorted((file.name, _content(file)) for file in files))


def of_terms(terms: Terms, private_files: Iterable[Path]) -> str:
    """An update may change the checks, and a private task may read its cases from anywhere."""
    ours = [(Path(__file__).parents[2] / n).rglob("*.py") for n in ("course_lib", "course_tools")]
    code = of_files([*ours[0], *ours[1], *COURSE.glob("solutions/*.ipynb"), *private_files])
    cases = [pickle.loads(task).cases_by_rule[-1] for task in terms.private.values()]
    told = re.sub(r" at 0x\w+", "", repr(cases))
    return digest(code, told, terms.seed, terms.rights, terms.seconds, terms.megabytes)


def of_submissions(submissions: Sequence[Submission]) -> dict[Submission, str]:
    """Each covers the files that it might be given, but not the others' notebooks and documents."""
    around: dict[Path, str] = {}
    digests = {}
    for one in submissions:
        for place in one.places:
            if place not in around:
                around[place] = of_files(_under(place, {*one.others, *one.secrets}, depth=3))
        places = [around[place] for place in one.places]
        digests[one] = digest(one.name, one.trouble, _content(one.path), *places)
    return digests


def _under(folder: Path, skipped: Collection[Path], depth: int) -> Iterator[Path]:
    for path in filter(wanted, folder.glob("*")):
        if path in skipped or path.resolve() in skipped or path.suffix in (".ipynb", *DOCUMENTS):
            continue
        if not os.path.isdir(path):
            yield path
        elif depth > 1 and not os.path.exists(path / KEPT):
            yield from _under(path, skipped, depth - 1)


def _content(path: Path) -> str:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= _LARGEST:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
