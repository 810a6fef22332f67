"""Telling whose a file is. A match is either clear or no match."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from course_lib._lessons import LESSONS
from course_tools.lms.downloads import Sender
from course_tools.lms.rosters import Person, Roster

_BARE = str.maketrans("øłđðıħ", "olddih") | {ord("æ"): "ae", ord("œ"): "oe", ord("þ"): "th"}
_HAN = "\u3400-\u9fff"  # Chinese puts no spaces between words
_LESSON = re.compile("|".join(LESSONS), re.I)
_SHORTEST_NUMBER = 5  # digits of an id inside a longer name: 101 and 2026 mean other things


class Unclear(ValueError):
    """Its message is a sentence for the instructor."""


def words_in(text: str) -> list[str]:
    """With no case, accents or punctuation, since a file's name may have lost any of them."""
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_BARE)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(rf"[{_HAN}]|[^\W\d_{_HAN}]+|\d+", bare)


def squashed(text: str) -> str:
    return "".join(words_in(text))


class Directory:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._known: dict[str, list[Person]] = defaultdict(list)
        self._words: dict[str, list[Person]] = defaultdict(list)
        for person in roster.people:
            for word in filter(str.isalpha, words_in(person.name)):
                self._words[word].append(person)
            for spelling in {*_spellings(person)} - {""}:
                self._known[spelling].append(person)

    def named(self, text: str) -> Person:
        """The one whose name or id is `text`, as an instructor would type it."""
        people = self._roster.people
        exact = [p for p in people if text in (p.name, p.lms_id, p.label)]
        return self._one(exact or self._known.get(squashed(text), []), text)

    def senders(self, sender: Sender) -> list[Person]:
        """A student, or a group's members."""
        if sender.lms == "Canvas" and not sender.id:
            raise Unclear("It is anonymous. Post the grades in Canvas, and download it again.")
        if sender.lms != self._roster.lms:
            return [self._one(self._known.get(squashed(sender.name), []), sender.name)]
        numbered = [person for person in self._roster.people if person.lms_id == sender.id]
        if sender.lms == "Canvas":
            if not numbered:
                raise Unclear(f"Nobody on the roster has the ID {sender.id}.")
            return [self._one(numbered, sender.name)]
        # Moodle numbers groups too, and each assignment anew, so its number alone proves nothing.
        name = squashed(sender.name)
        for person in numbered:
            blind = squashed(person.ids[0]) == name + sender.id
            if blind or name.endswith(squashed(person.name) or "?"):
                return [person]
        if members := self._members(sender.name):
            return members
        raise Unclear(
            f"The worksheet has no participant {sender.id} of that name, and no such group. "
            "Is it this assignment's?"
        )

    def _members(self, group: str) -> list[Person]:
        """In another language than English, the groups' column is the only one with that name."""
        header, people, words = self._roster.head[0], self._roster.people, words_in(group)
        places = [header.index("Group")] if "Group" in header else range(2, len(header))
        found = [[p for p in people if words and words_in(p.cells[n]) == words] for n in places]
        found = list(filter(None, found))
        return found[0] if len(found) == 1 else []

    def owner(self, path: str) -> Person:
        """The one whose whole name or id is in a file's path."""
        found: list[Person] = []
        parts = [re.sub(r"\.\w+$", "", _LESSON.sub("", part)) for part in path.split("/")]
        for words in map(words_in, parts):
            spans = {
                (start, end): self._known[run]
                for start, end in combinations(range(len(words) + 1), 2)
                if (run := "".join(words[start:end])) in self._known
                if not run.isdecimal() or len(run) >= _SHORTEST_NUMBER or end - start == len(words)
            }
            for span, people in spans.items():  # ann_lee_smith is not also Ann Lee's
                if not any(s != span and s[0] <= span[0] and span[1] <= s[1] for s in spans):
                    found += people
                    # Nor is maria_garcia_lopez, if there is a Maria Elena Garcia Lopez.
                    beside = words[max(span[0] - 1, 0) : span[0]] + words[span[1] : span[1] + 1]
                    own = {word for person in people for word in words_in(person.name)}
                    found += self._sharing({*beside} - own)
        found, text = list(dict.fromkeys(found)), " ".join(parts)
        if len({person.name for person in found}) == 1:  # between namesakes, any id decides
            found = [person for person in found if _has_an_id(text, person)] or found
        return self._one(found, text)

    def goes_by(self, person: Person, name: str) -> bool:
        return person in self._known.get(squashed(name), [])

    def _sharing(self, words: Iterable[str]) -> list[Person]:
        """Those with one of the words in their names."""
        return [p for word in sorted(words) if len(word) > 2 for p in self._words.get(word, ())]

    def _one(self, found: Sequence[Person], text: str) -> Person:
        if len(found) == 1:
            return found[0]
        if found:
            raise Unclear(f"It fits more than one student: {_listed(found)}.")
        like = self._sharing(words_in(text))
        for close in difflib.get_close_matches(squashed(text), self._known, cutoff=0.8):
            like += self._known[close]
        guess = f" It is a little like {_listed(dict.fromkeys(like))}." if like else ""
        raise Unclear(f"It has no student's whole name or id.{guess}")


def _spellings(person: Person) -> Iterator[str]:
    """The name may begin at any word: Doe, Jane Mary is also Jane Mary Doe."""
    words = [squashed(word) for word in re.split(r"[\s,]+", person.name)]
    yield from ("".join(words[n:] + words[:n]) for n in range(len(words)))
    for each in person.ids:
        yield from (squashed(each), squashed(each.partition("@")[0]))


def _has_an_id(text: str, person: Person) -> bool:
    ids = filter(None, map(words_in, [person.lms_id, *person.ids]))
    return any(f" {' '.join(words)} " in f" {' '.join(words_in(text))} " for words in ids)


def _listed(people: Iterable[Person]) -> str:
    return " or ".join([person.label for person in people][:4])
