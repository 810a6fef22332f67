"""`yourmove grade`, from the download to the gradebook."""

import csv
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from course_lib._loading import loaded_files
from course_lib._running.worker import require_confinement
from course_tools.grading import digests
from course_tools.grading.grader import Terms, mark, mark_all, terms_for
from course_tools.grading.results import Marked
from course_tools.grading.submissions import Submission, submissions_in
from course_tools.grading.table import COLUMNS, rows_of, summary_of
from course_tools.lms.downloads import opened
from course_tools.lms.rosters import read_roster
from course_tools.marks.output import Output
from course_tools.marks.points import Points, read_points
from course_tools.marks.questions import without_questions
from course_tools.marks.scores import Results, Sheet, assignment_of, score_of
from course_tools.marks.students import give_by_hand, students_of
from course_tools.marks.writing import write_all


@dataclass(frozen=True)
class Job:
    """The command's options."""

    source: Path
    output: Path | None
    roster: Path | None
    points: Path | None
    column: str | None
    maximum: float | None
    lessons: Sequence[str]
    tasks: Path | None
    seed: str | None
    seconds: float
    megabytes: int
    jobs: int
    unconfined: bool


def grade(job: Job) -> None:
    """Whatever can be refused is, before any student's code runs."""
    terms = terms_for(
        job.tasks, "unconfined" if job.unconfined else "confined", job.seconds, job.megabytes, None
    )
    secrets = loaded_files() if job.tasks else set()
    if job.output is None:
        return _only_verdicts(job, terms, secrets)
    if job.output.resolve() == job.source.resolve():
        raise ValueError("--output needs a folder of its own, apart from the hand-ins.")
    _with_marks(job, replace(terms, pictures=True), secrets, Output(job.output))


def _only_verdicts(job: Job, terms: Terms, secrets: set[Path]) -> None:
    with opened(job.source) as download:
        submissions = _ready(submissions_in(download, secrets), job)
        seed = job.seed or _seed_from(digests.of_submissions(submissions))
        _run(submissions, replace(terms, seed=seed), job, mark)


def _with_marks(job: Job, terms: Terms, private: set[Path], output: Output) -> None:
    chosen = [_lesson(word, terms) for word in job.lessons]
    listed = read_roster(job.roster, job.column, job.maximum) if job.roster else None
    points_file = _points_file(job, output)
    points = read_points(points_file, terms.lessons) if points_file else Points()
    own = [job.roster, points_file, output.folder, *output.folder.glob("*.*")]
    secrets = private | {path.resolve() for path in own if path}
    with opened(job.source) as download:
        submissions = _ready(submissions_in(download, secrets), job)
        roster, students = students_of(submissions, listed)
        give_by_hand(points.by_hand, roster, students)

        found = digests.of_submissions(submissions)
        seed = job.seed or output.recall("seed") or _seed_from(found)
        output.note("seed", seed)
        terms = replace(terms, seed=seed)
        same = digests.of_terms(terms, private)
        keys = {one: digests.digest(found[one], same) for one in submissions}

        def in_full(one: Submission, terms: Terms = terms) -> list[Marked]:
            if (results := output.results(keys[one])) is None:
                output.keep(keys[one], results := mark(one, terms))
            return results

        try:
            results = without_questions(_run(submissions, terms, job, in_full))
        except KeyboardInterrupt:
            print("\nStopped. Run the same command again to carry on.", end="", file=sys.stderr)
            raise
        maximum = roster.maximum or job.maximum
        assignment = assignment_of(students, results, terms.lessons, chosen, points, maximum)
        _refuse_another_week(output, [*assignment.lessons])
        if job.points:
            output.note("points", str(job.points.resolve()))
        output.notice_new_hand_ins(students)
        scores = [score_of(student, results, assignment) for student in students]
        write_all(output, Sheet(assignment, roster, scores, results, in_full), seed, points_file)


def _points_file(job: Job, output: Output) -> Path | None:
    """Or else the one that the last run had, so that no mark given by hand is dropped."""
    if job.points or (earlier := output.recall("points")):
        return job.points or Path(str(earlier))
    return own if (own := output.folder / "points.csv").exists() else None


def _refuse_another_week(output: Output, lessons: list[str]) -> None:
    """Its gradebook would be lost, and its marks by hand would count again."""
    earlier = (output.recall("lessons") or "").splitlines()
    if earlier and {*earlier}.isdisjoint(lessons):
        raise ValueError(
            f"{output.folder} holds the marks for {earlier[0]}. Choose a new --output."
        )
    output.note("lessons", "\n".join(lessons))


def _lesson(word: str, terms: Terms) -> str:
    for lesson in terms.lessons:
        if word == lesson or word.zfill(2) == lesson.partition("-")[0]:
            return lesson
    raise ValueError(f"There is no lesson {word!r}. Choose from: {', '.join(terms.lessons)}.")


def _ready(submissions: list[Submission], job: Job) -> list[Submission]:
    if not submissions:
        raise ValueError(f"There are no notebooks in {job.source}.")
    if not job.unconfined:
        require_confinement()
    return submissions


def _seed_from(found: Mapping[Submission, str]) -> str:
    """No student can know it beforehand, and the same class gets the same cases again."""
    return digests.digest(*found.values())[:12]


def _run(
    submissions: Sequence[Submission],
    terms: Terms,
    job: Job,
    marker: Callable[[Submission, Terms], list[Marked]],
) -> Results:
    """Write CSV on standard output as it comes, unless that would only flood a terminal."""
    table, results = csv.writer(sys.stdout, lineterminator="\n"), {}
    wanted = not (job.output and sys.stdout.isatty())
    table.writerows([COLUMNS] * wanted)
    with closing(mark_all(submissions, terms, job.jobs, marker)) as marked:
        for one, results[one] in marked:
            with tqdm.external_write_mode():  # the rows may go to the same terminal
                table.writerows(rows_of(one.name, results[one]) if wanted else [])
    print(summary_of(results), file=sys.stderr)
    return results
