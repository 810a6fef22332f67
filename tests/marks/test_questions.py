"""What an instructor asked is nobody's answer."""

import pytest

from course_tools.grading.published import question_of
from course_tools.grading.results import Mark, Marked
from course_tools.marks.questions import without_questions

LESSON = "03-minimax"
OURS = question_of(LESSON).answer


@pytest.mark.parametrize(
    ("texts", "answers", "asked"),
    [
        (
            ["Say why.", "Say why.\n\nLuck.", "Say why.\n\nSkill."],
            ["", "Luck.", "Skill."],
            "Say why.",
        ),
        (["*5 minutes.* An older question?\n\nLuck."], ["Luck."], ""),
        (["Luck."] * 3, None, ""),
        (["Luck.", "Luck.\n\nOr skill.", "Skill."], None, ""),
        (["Luck.", "Luck.", "Luck.\n\nOr skill.", "", "", ""], None, ""),
        ([OURS, OURS, f"{OURS}\n\nI agree."], None, ""),
    ],
)
def test_only_what_most_have_beside_different_answers_is_the_question(texts, answers, asked):
    done = [Mark("negamax", "passed", "")]
    results = {n: [Marked(LESSON, done, words=text)] for n, text in enumerate(texts)}
    parted = [marked for (marked,) in without_questions(results).values()]
    assert [marked.words for marked in parted] == (answers or texts)
    assert {marked.asked for marked in parted} == {asked}
