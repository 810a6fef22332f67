"""Each roster goes back as it came, but for the marks. A file is one student's, or nobody's."""

import pytest

from course_tools.lms.downloads import Sender
from course_tools.lms.matching import Directory, Unclear
from course_tools.lms.rosters import read_roster

CANVAS = """Student,ID,SIS Login ID,Section,Quiz (7),Week 3 (89),Final Score
,,,,Manual Posting,,
    Points Possible,,,,5.00,20.00,(read only)
"Doe, Jane",123,jdoe,A,4.00,,80.00
"Müller, Zoë",124,zm,A,-1.00,EX,
"""
MOODLE = """Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,\
Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments
Participant 1,Jane Doe,j@example.org,Submitted for grading - 2 hours late,Team A,,20.00,Yes,-,-,- ok
Participant 2,Zoë Müller,zm@example.org,Submitted for grading,Team A,,20.00,No,-,-,
Participant 7,Bo Li,bl@example.org,No submission,Team B,3.00,20.00,Yes,-,-,
"""
GERMAN = """ID;Vollständiger Name;Status;Bewertung;Bestwertung;Änderbar;Abgabe;Bewertet
Teilnehmer/in1;Jane Doe;Abgegeben;;20,00;Ja;-;-
Teilnehmer/in2;Zoë Müller;Abgegeben;;20,00;Ja;-;-
"""


@pytest.fixture
def read(tmp_path):
    def read(text, *options, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv", *options)

    return read


def first_gets(roster, mark):
    content = roster.filled({roster.people[0]: mark})
    assert content.startswith(b"\xef\xbb\xbf")
    return content.decode("utf-8-sig")


@pytest.mark.parametrize("column", ["89", "week 3", "Week 3 (89)"])
def test_only_the_one_mark_changes_in_canvas(read, column):
    roster = read(CANVAS, column)
    assert (roster.maximum, [p.locked for p in roster.people]) == (20, ["", "is excused"])
    assert first_gets(roster, 40 / 3) == CANVAS.replace("4.00,,", "4.00,13.33,")


def test_a_roster_that_excel_saved_keeps_its_dialect_and_loses_its_title(read):
    text = CANVAS.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    text = text.replace('"Doe; Jane"', "Doe, Jane").replace('"Müller; Zoë"', "Müller, Zoë")
    roster = read(f"Autumn term;;;;;;\r\n;;;;;;\r\n{text};;;;;;\r\n", "89", encoding="cp1252")
    assert first_gets(roster, 7.5) == text.replace("4,00;;", "4,00;7,50;")


def test_only_the_one_mark_changes_in_moodle_in_any_language(read):
    roster = read(MOODLE)
    assert [(p.late, bool(p.locked)) for p in roster.people[:2]] == [(True, False), (False, True)]
    assert first_gets(roster, 7.5) == MOODLE.replace(",,20", ",7.50,20", 1)
    assert first_gets(read(GERMAN), 7.5) == GERMAN.replace(";;20", ";7,50;20", 1)


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Jane Doe\n\nBo Li\n", "Name,Mark\nJane Doe,2.00\nBo Li,\n"),
        ("Doe, Jane\nBo Li\n", 'Name,Mark\n"Doe, Jane",2.00\nBo Li,\n'),
        ("Class list\nName\nJane Doe\n=1+1\n", "Name,Mark\nJane Doe,2.00\n'=1+1,\n"),
        ("CS 101\nDoe, Jane\nLi, Bo\n", 'Name,Mark\n"Doe, Jane",2.00\n"Li, Bo",\n'),
        (
            "Name,Role\nJane Doe,Student\nBo Li,Student\n",
            "Name,Role,Mark\nJane Doe,Student,2.00\nBo Li,Student,\n",
        ),
        (
            "ID,Name,Lab,Year,Phone,A,B\ns1,Jane Doe,4,2,+44 20,x,=f()\n",
            "ID,Name,Lab,Year,Phone,A,B,Mark\ns1,Jane Doe,4,2,+44 20,x,'=f(),2.00\n",
        ),
        (
            "Student,ID,Section,Grade\nJane Doe,1,A,\n",
            "Student,ID,Section,Grade\nJane Doe,1,A,2.00\n",
        ),
        ("Jane Doe,s1234\n", "Name,ID,Mark\nJane Doe,s1234,2.00\n"),
        (
            "Surname;First name;Quiz\nDoe;Jane;3\n",
            "Surname;First name;Quiz;Mark\nDoe;Jane;3;2,00\n",
        ),
    ],
)
def test_a_plain_list_gets_a_column(read, text, written):
    roster = read(text)
    assert first_gets(roster, 2) == written
    assert Directory(roster).owner("JaneDoe-03.ipynb") is roster.people[0]


@pytest.mark.parametrize(
    ("text", "options", "why"),
    [
        (CANVAS, (), r"several columns.*--column:\n  Quiz \(7\)\n  Week 3 \(89\)"),
        (CANVAS, ("Final Score",), "there is no 'Final Score'"),
        (CANVAS, ("7", 10), "the maximum is 5"),
        (CANVAS.replace("20.00", "0.00"), ("89",), "--maximum"),
        (MOODLE.replace("Maximum Grade", "Scale"), (), "on a scale"),
        ("First name,Last name,Assignment: Week 3 (Real)\nJane,Doe,-\n", (), "--maximum"),
        ("Name,Email\n", (), "no students"),
        (GERMAN.replace("20,00", "gut"), (), "on a scale"),
        ("Vorname,Nachname,E-Mail\nJane,Doe,j@example.org\n", (), "no column is called Name"),
        (CANVAS.replace("Student,ID", "ID,Student"), (), "Export it again"),
    ],
)
def test_a_roster_that_leaves_a_doubt_is_refused(read, text, options, why):
    with pytest.raises(ValueError, match=why):
        read(text, *options)


NAMES = (
    "Name,ID\nAnn Lee,101\nAnn Lee Smith,2026\nZoë Müller,s5512\nBo Li,7654321\nBo Li,77\n"
    "Max Roy,hex\nSøren Møller,\n王伟,"
)


@pytest.mark.parametrize(
    ("path", "row"),
    [
        ("lee_ann/cs101 2026.ipynb", 0),
        ("hw1/ann-lee-smith.ipynb", 1),
        ("MULLER, Zoe\N{COMBINING DIAERESIS}/18-hex.ipynb", 2),
        ("hw_s5512.py", 2),
        ("hw 7654321.zip", 3),
        ("101.ipynb", 0),
        ("Bo Li 77.ipynb", 4),
        ("Soren Moller.ipynb", 6),
        ("王伟作业3.ipynb", 7),
    ],
)
def test_a_file_goes_to_the_one_whose_whole_name_or_id_it_has(read, path, row):
    roster = read(NAMES)
    assert Directory(roster).owner(path) is roster.people[row]


@pytest.mark.parametrize(
    ("path", "why"),
    [
        ("bo_li.ipynb", "more than one"),
        ("ann_lee_and_max_roy.ipynb", "Ann Lee 101 or Max Roy"),
        ("ann_lee_roy.ipynb", "Ann Lee 101 or Max Roy"),
        ("roy.ipynb", "a little like Max Roy"),
        ("joann_leeds.ipynb", "no student's whole name"),
        ("cs101/18-hex.ipynb", "no student's whole name"),
    ],
)
def test_an_unclear_file_is_nobodys(read, path, why):
    with pytest.raises(Unclear, match=why):
        Directory(read(NAMES)).owner(path)


def test_moodles_numbers_count_only_with_their_names(read):
    directory = Directory(read(MOODLE))

    def names(name, number):
        return [person.name for person in directory.senders(Sender("Moodle", name, number))]

    assert names("Bo Li", "7") == names("Participant", "7") == ["Bo Li"]
    assert names("Team A", "7") == ["Jane Doe", "Zoë Müller"]
    with pytest.raises(Unclear, match="this assignment's"):
        names("Jane Doe", "7")


def test_a_group_is_not_one_with_a_like_name_and_an_essay_picks_no_delimiter(read):
    text = MOODLE.replace("Team A", "Group 1.1").replace("Team B", "Group 11")
    roster = read(text.replace("- ok", '"' + "a&nbsp;b\n" * 20 + '"'))
    assert Directory(roster).senders(Sender("Moodle", "Group 11", "1")) == roster.people[2:]


def test_canvass_ids_count_whatever_the_name(read):
    directory = Directory(read(CANVAS, "89"))
    assert directory.senders(Sender("Canvas", "team1", "124"))[0].name == "Müller, Zoë"
    for sender in Sender("Canvas", "doejane", "999"), Sender("Canvas", "anon_aB3xZ", ""):
        with pytest.raises(Unclear):
            directory.senders(sender)
