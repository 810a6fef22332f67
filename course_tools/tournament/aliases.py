"""Made-up names for a class, and results that hold no other."""

import builtins
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from random import SystemRandom

from course_lib._loading import split_name
from course_lib.agents import BOTS
from course_lib.arena import GameRecord, Results

_FIRST = """Alpine Arctic Azure Bamboo Basalt Bronze Canvas Chrome Citrus Coastal Cobalt Copper
Cosmic Crimson Desert Eastern Electric Evening Granite Harbour Island Linen Lunar Magnetic Maple
Marble Midnight Morning Neon Northern Ocean Orbital Paper Polar Prairie Quartz Solar Southern
Spruce Teal Tidal Timber Tropical Valley Velvet Walnut Western Zinc"""
_SECOND = """Anchor Arch Balloon Banjo Beacon Bridge Cactus Canoe Canyon Castle Cello Circuit Comet
Compass Cube Dune Engine Fjord Galaxy Geyser Glacier Glider Helix Kayak Kite Lagoon Lantern Meteor
Mosaic Nebula Oasis Orchard Pendulum Piano Pixel Prism Pulsar Pyramid Radar Reef Rocket Satellite
Sundial Trumpet Tundra Volcano Windmill Zenith"""


def fresh_aliases(taken: Collection[str]) -> Iterator[str]:
    """Drawn by lot, so that they tell nothing of a name. While words last, no two share one."""
    used = Counter(" ".join(taken).title().split())
    names, lot = set(taken), SystemRandom()
    while True:
        words = [
            min(each.split(), key=lambda word: used[word] + lot.random())
            for each in (_FIRST, _SECOND)
        ]
        used.update(words)
        alias = " ".join(words)
        if alias in names:
            alias += f" {len(names)}"
        names.add(alias)
        yield alias


def is_the_courses(label: str) -> bool:
    """A built-in bot that names no file can keep its name, as a yardstick."""
    found = re.fullmatch(r"([\w-]+)(:[\w =,.-]*)?( \(\d+\))?", label)
    return bool(found and found[1] in BOTS and not re.search(r"\.py|network", label, re.I))


def disguised(game: GameRecord, aliases: Mapping[str, str]) -> GameRecord:
    """Of what a bot did wrong only the kind is kept: its own words could hold any name."""
    first, second = (aliases.get(name, name) for name in game.players)
    errors = [word for word in re.findall(r"\w+Error\b", game.detail) if hasattr(builtins, word)]
    return replace(game, players=(first, second), detail="".join(errors[:1]))


def under_aliases(
    games: Iterable[GameRecord], aliases: Mapping[str, str], notes: Iterable[str] = ()
) -> Results:
    """In the order of the aliases, since the order of play is that of the real names."""
    numbers: dict[str, int] = {}
    hidden = []
    for game in games:
        if game.game is None or split_name(game.game, "start"):  # a path may have a name in it
            number = numbers.setdefault(game.game or game.start_text, len(numbers) + 1)
            game = replace(game, game=None, start_text=f"own game {number}")
        hidden.append(disguised(game, aliases))
    hidden.sort(key=lambda game: sorted(game.players))
    names = {*aliases.values(), *(name for game in hidden for name in game.players)}
    return Results(hidden, sorted(names), notes)
