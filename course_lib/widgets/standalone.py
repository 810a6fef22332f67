"""What a plain web page needs to show a widget: its script, its style, its film or its picture."""

from io import BytesIO

from PIL import Image

from course_lib._draw.saved_film import Film
from course_lib.plots.png import SCREEN_DPI, page_size
from course_lib.widgets._pictured import _NOTE, Pictured, _note
from course_lib.widgets._view import _DARK_PAGE
from course_lib.widgets.mcts_stepper import _MCTSPlayer
from course_lib.widgets.replay import Replay, _Spectator
from course_lib.widgets.stepper import _Player

SCRIPTS = {
    "stepper": str(_Player._esm),
    "mcts": str(_MCTSPlayer._esm),
    "replay": str(_Spectator._esm),
}
film_of = Replay._film


def styles(dark_page: str) -> str:
    """The CSS for all of `SCRIPTS`, on a page that matches `dark_page` when its theme is dark."""
    return f"{_Player._css}\n{_Spectator._css}".replace(_DARK_PAGE, dark_page)


def film_and_picture(widget: Pictured) -> tuple[Film | None, bytes]:
    return widget._film(), widget._picture()


def without_note(png: bytes, words: str) -> tuple[bytes, str]:
    """A saved picture and its description, less the strip that says to run the cell."""
    if not words.endswith(_NOTE):
        return png, words
    with (
        Image.open(BytesIO(png)) as whole,
        Image.open(BytesIO(_note(page_size(png)["width"]))) as note,
    ):
        dpi = whole.info.get("dpi", (SCREEN_DPI, SCREEN_DPI))
        strip = round(note.height * dpi[0] / note.info["dpi"][0])
        whole.crop((0, 0, whole.width, whole.height - strip)).save(
            file := BytesIO(), "png", dpi=dpi
        )
    return file.getvalue(), words.removesuffix(_NOTE).strip()
