"""Grading a class from Canvas's zip, beside simply running one of its notebooks in Jupyter."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil

from course_lib.checks import task_titles

SOLUTIONS = Path(__file__).parents[1] / "solutions"
TROUBLES = [
    "while True: pass",
    "import os; os._exit(1)",
    "hog = []\nwhile True: hog.append(b'x' * 10**7)",
    "name = input()",
    "def TASK(*args):\n    while True: pass",
]


def hand_in(solution: Path, number: int) -> str:
    """Of every 30, five have a cell of trouble, and ten have two wrong answers."""
    notebook, tasks = json.loads(solution.read_bytes()), list(task_titles(solution.stem))
    cells, place = notebook["cells"], number % 30
    extra = {tasks[1]: TROUBLES[place]} if place < len(TROUBLES) else {}
    if place >= 20:
        extra = dict.fromkeys(tasks[1:3], "def TASK(*args):\n    return 0")
    for task, source in extra.items():
        # An answer goes before its check, which would otherwise have passed already.
        check = next(n for n, cell in enumerate(cells) if f'check("{task}"' in str(cell["source"]))
        cells.insert(check, {"cell_type": "code", "source": source.replace("TASK", task)})
    return json.dumps(notebook)


def timed(label: str, *words: str | Path) -> None:
    before, began, peak = os.times(), time.monotonic(), 0
    quiet = subprocess.DEVNULL
    with psutil.Popen([sys.executable, *words], stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.1)
    processor = sum(os.times()[2:4]) - sum(before[2:4])  # Windows reports 0
    print(
        f"{label}: {time.monotonic() - began:.0f} s, {processor:.0f} s of processor time, "
        f"{peak / 2**20:.0f} MB in the first process, exit status {process.returncode}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lesson", default="03")
    parser.add_argument("--students", type=int, nargs="+", default=[30, 300])
    args = parser.parse_args()
    solution = next(SOLUTIONS.glob(f"{args.lesson}*.ipynb"))
    for students in args.students:
        with tempfile.TemporaryDirectory() as scratch:
            download, roster, output = (Path(scratch, name) for name in ("a.zip", "a.csv", "out"))
            rows = ["Student,ID,Section,Week (1)", "    Points Possible,,,10"]
            with zipfile.ZipFile(download, "w") as archive:
                for n in range(1, students + 1):
                    archive.writestr(f"student{n}_{n}_{n}_hw.ipynb", hand_in(solution, n - 1))
                    rows.append(f"Student {n},{n},A,")
            roster.write_text("\n".join(rows))
            grade = "grade", download, "--roster", roster, "--output", output, "--jobs", "2"
            timed(f"grading {students}", "-m", "course_tools.commands", *grade)
            timed("the same command again", "-m", "course_tools.commands", *grade)
    run = "import nbclient, nbformat, sys; nbclient.execute(nbformat.read(sys.argv[1], 4))"
    timed("running 1 with nbclient", "-c", run, solution)


if __name__ == "__main__":
    main()
