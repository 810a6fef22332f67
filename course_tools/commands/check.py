"""`yourmove check`: one learner's results."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    add_terms(parser)


def add_terms(parser: ArgumentParser) -> None:
    """The options that `grade` has too."""
    option = parser.add_argument
    option("--tasks", type=Path, metavar="FILE", help="a Python file with tasks of your own")
    option("--seed", metavar="TEXT", help="draws the cases that students have not seen")
    option("--seconds", type=float, default=20, metavar="S", help="per statement; default: 20")
    option("--megabytes", type=int, default=1000, metavar="M", help="of memory; default: 1000")


def run(args: Namespace) -> None:
    """Print the result of each task. Raises a ValueError unless all have passed."""
    from course_tools.grading.grader import mark, terms_for  # late, for a quick --help
    from course_tools.grading.submissions import Submission
    from course_tools.grading.table import own_results

    terms = terms_for(args.tasks, "own", args.seconds, args.megabytes, args.seed)
    results = mark(Submission(args.notebook.absolute()), terms)
    if not results[0].lesson:
        raise ValueError(f"{args.notebook} can't be checked. {results[0].marks[0].detail}")
    print("\n\n".join(own_results(args.notebook.name, marked) for marked in results), flush=True)
    marks = [one for marked in results for one in marked.marks if not one.newer]
    if left := [one.task for one in marks if one.verdict != "passed"]:
        raise ValueError(f"Still to do: {', '.join(left)}")
