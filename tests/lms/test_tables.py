import pytest

from course_tools.lms.tables import number_in, read_table


@pytest.mark.parametrize(
    ("cell", "value"),
    [("7", 7), ("7.5", 7.5), (" 7,50 ", 7.5), (",5", 0.5), ("-1", -1), ("0,125", 0.125)]
    + [("1,000.00", 1000), ("1.000,00", 1000), ("1\xa0000,5", 1000.5), ("1000", 1000)]
    + [(cell, None) for cell in ("1,500", "1.000", "", "EX", "nan", "1e3", "1,2,3", "1.5.")],
)
def test_a_number_is_read_in_either_style_and_an_unclear_one_is_not(cell, value):
    assert number_in(cell) == value


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_is_the_same_however_it_was_saved(tmp_path, encoding, delimiter):
    text = 'Week 3, marks||\r\n\r\nname|points|\r\n"Müller, Zoë"|"1,5"\r\n||\r\nBo|2|\r\n'
    (tmp_path / "a.csv").write_bytes(text.replace("|", delimiter).encode(encoding))
    table = read_table(tmp_path / "a.csv")
    assert (table.delimiter, table.newline) == (delimiter, "\r\n")
    assert [table.rows[n] for n in (3, 4, 6)] == [
        ["name", "points"],
        ["Müller, Zoë", "1,5"],
        ["Bo", "2"],
    ]


@pytest.mark.parametrize(
    ("content", "why"),
    [(b"PK\x03\x04", "save it as CSV"), (b" \n,,\n", "is empty"), (b'a,"b\nc,d', "quotation")],
)
def test_what_is_no_table_is_refused(tmp_path, content, why):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(ValueError, match=why):
        read_table(tmp_path / "a.csv")
