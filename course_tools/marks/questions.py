"""Telling written answers from a question that the instructor reworded."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from course_tools.grading.published import question_of
from course_tools.grading.results import Marked
from course_tools.grading.submissions import Submission

_FEWEST = 3  # two students may well begin alike
_OLDER_QUESTION = re.compile(r"\A\*\d+ minutes\.\*.*")


def without_questions(
    results: Mapping[Submission, Sequence[Marked]],
) -> dict[Submission, list[Marked]]:
    """A paragraph that most of a class has, beside different answers, was handed out."""
    begun = [marked for each in results.values() for marked in each if marked.started]
    lessons = Counter(marked.lesson for marked in begun)
    texts: dict[tuple[str, str], list[str]] = defaultdict(list)
    for marked in begun:
        for paragraph in _paragraphs(marked):
            texts[marked.lesson, paragraph].append(marked.words)
    common = {
        (lesson, paragraph)
        for (lesson, paragraph), found in texts.items()
        if len(found) >= max(_FEWEST, lessons[lesson] // 2 + 1) and len({*found}) > 1
    }

    def parted(marked: Marked) -> Marked:
        asked = [each for each in _paragraphs(marked) if (marked.lesson, each) in common]
        words = "\n\n".join(each for each in marked.words.split("\n\n") if each not in asked)
        words = _OLDER_QUESTION.sub("", words).strip()
        return replace(marked, words=words, asked="\n\n".join(asked))

    return {one: [*map(parted, each)] for one, each in results.items()}


def _paragraphs(marked: Marked) -> list[str]:
    """Each once, and none of the published answer: that is copied, however many have it."""
    paragraphs = dict.fromkeys(filter(None, marked.words.split("\n\n")))
    return [each for each in paragraphs if each not in question_of(marked.lesson).answer]
