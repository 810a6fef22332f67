"""The book: the lessons and the manual as MyST pages, which Sphinx turns into a website."""

import shutil
import sys
import tempfile
from pathlib import Path, PurePosixPath

import matplotlib
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from course_lib._files import text_of, write_atomically
from course_lib._lessons import LESSONS, PARTS
from course_lib.games import Tree
from course_lib.search import alphabeta
from course_lib.watch import watch
from course_lib.widgets import Stepper, standalone
from course_tools.site.pages import Page, lesson_page, opening_of, raw

# The pages for the course's authors are left out. They quote solutions.
MANUAL = {
    "For instructors": "instructors website setup grading marks nbgrader confinement front-ends",
    "Reference": (
        "glossary library own-game board watching arena measuring learning protocol figures"
    ),
}

_WELCOME = """\
**How do programs play board games?** In this course you write those programs yourself, a few
lines at a time, and then play against them. All you need is one course of Python.

Here is one at work. It looks for its best move, and skips whatever can't matter. Press
**Forward** to follow it.

You can read every lesson here. To change its code, play on its boards or do its exercises, press
**Run this lesson**. Python then starts in your browser, with nothing to install.
"""


def build_book(files: dict[str, bytes], docs: Path, out: Path) -> None:
    """Write the book of the lessons among `files` into `out`, beside JupyterLite's `lite/`."""
    lessons = [name for name in files if PurePosixPath(name).match("notebooks/*.ipynb")]
    manual = {part: [f"docs/{name}.md" for name in MANUAL[part].split()] for part in MANUAL}
    texts = {name: text_of((docs.parent / name).read_bytes()) for name in sum(manual.values(), [])}
    present = {*files, *texts}
    pages = {name: lesson_page(Page(name, present, out), files[name]) for name in lessons}
    pages |= {name: Page(name, present, out).linked(text) for name, text in texts.items()}
    front = Page("index.md", present, out)
    pages["index.md"] = _front_page(front, _by_part(lessons), files) + _contents(
        _by_part(lessons) | manual
    )
    with tempfile.TemporaryDirectory() as scratch:
        source, theme = Path(scratch, "source"), Path(__file__).with_name("theme")
        for name, text in pages.items():
            write_atomically((source / name).with_suffix(".md"), text.encode())
        write_atomically(source / "conf.py", (theme / "conf.py").read_bytes())
        fonts = Path(matplotlib.get_data_path(), "fonts/ttf")  # for mathematics: see book.css
        for path in *theme.glob("static/*"), fonts / "DejaVuSerif.ttf", fonts / "LICENSE_DEJAVU":
            write_atomically(source / "static" / path.name, path.read_bytes())
        styles = standalone.styles('html[data-theme="dark"]')
        write_atomically(source / "static/widgets.css", styles.encode())
        with patch_docutils(source), docutils_namespace():
            cache = Path(scratch, "cache")
            Sphinx(source, source, out, cache, "html", status=None, warning=sys.stderr).build()
    shutil.rmtree(out / "_sources", ignore_errors=True)
    for path in out.glob("_static/**/*.map"):  # half of the theme's size, and only for debugging it
        path.unlink()
    (out / ".nojekyll").touch()  # or GitHub Pages leaves out the folders that start with "_"


def _by_part(lessons: list[str]) -> dict[str, list[str]]:
    parts: dict[str, list[str]] = {"": lessons[:1]}
    for name in lessons[1:]:
        lesson = LESSONS.get(stem := PurePosixPath(name).stem)
        part = PARTS[lesson.part] if lesson and stem[0].isdigit() else "Appendices"
        parts.setdefault(part, []).append(name)
    return parts


def _front_page(page: Page, parts: dict[str, list[str]], files: dict[str, bytes]) -> str:
    stepper = Stepper(watch(alphabeta, Tree([[4, 6, 5], [9, 1, 8], [3, 7, 2]])))
    film, png = standalone.film_and_picture(stepper)
    first = PurePosixPath(parts[""][0]).with_suffix(".html")
    blocks = [
        "---\nhtml_theme.sidebar_secondary.remove: true\n---\n# Your Move",
        '<div class="book-welcome"><div>',
        _WELCOME,
        f'<p class="book-buttons"><a href="{first}">Start here</a>'
        '<a href="docs/instructors.html">For instructors</a></p></div>',
        raw(page.live(film, page.picture(png, "The tree of an alpha-beta search."))),
        "</div>",
    ]
    for part, names in list(parts.items())[1:]:
        openings = {name: opening_of(name, files[name]) for name in names}
        cards = [f"- [**{title}** {asks}]({name})" for name, (title, asks) in openings.items()]
        blocks += [
            f"## {part}",
            '<div class="book-cards">',
            page.linked("\n".join(cards)),
            "</div>",
        ]
    return "\n\n".join(blocks)


def _contents(parts: dict[str, list[str]]) -> str:
    """The side bar, and the order of previous and next."""
    return "".join(
        "\n\n```{toctree}\n:hidden:\n"
        + (f":caption: {part}\n" if part else "")
        + "".join(f"\n{name.rpartition('.')[0]}" for name in names)
        + "\n```"
        for part, names in parts.items()
    )
