import csv
import gzip
from datetime import date
from io import BytesIO, StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from bot.documents import UnreadableFile, read_table
from tests.fakes.documents import workbook

MARKS = {"id": ["学号", "name"], "score": ["mark", "分数"]}


def marks(name, data):
    rows = read_table(name, data.encode() if isinstance(data, str) else data, MARKS)
    return [(row.number, row.cells["id"], row.cells["score"]) for row in rows]


@pytest.mark.parametrize(
    ("name", "data", "numbers"),
    [
        ("a.csv", "id,score\n007,4\nmei,3.5\n", (2, 3)),
        ("a.CSV", "\ufeffsep=;\r\n ID ; Score (of 5) \r\n007;4\r\n;\r\nmei;3.5", (3, 5)),
        ("a.csv", "七年级成绩, 上学期\n\n姓名,学号,分数（满分5）\n甲,007,4\n乙,mei,3.5", (4, 5)),
        ("a.csv", "id,score\r007,4\rmei,3.5\rTotal,7.5\r平均分,3.75", (2, 3)),
        ("a.tsv", "Name\tID\tMark\nAnn\t007\t4\nMei\tmei\t3.5\n", (2, 3)),
        ("a.jsonl", '{"id": "007", "score": 4.0}\n\n{"score": 3.5, "id": "mei"}', (1, 3)),
        ("a.csv.gz", gzip.compress(b"id,score\n007,4\nmei,3.5", mtime=0), (2, 3)),
    ],
)
def test_marks_are_read_however_they_were_saved(name, data, numbers):
    assert marks(name, data) == [(numbers[0], "007", "4"), (numbers[1], "mei", "3.5")]


def test_decimal_commas_are_not_taken_for_separators():
    assert marks("a.csv", "id;score\n1;3,5\n2;4,5") == [(2, "1", "3,5"), (3, "2", "4,5")]


def test_a_workbook_gives_the_rows_of_each_sheet_that_has_the_columns():
    book = workbook(
        Notes=[["Remember to mark these"]],
        Autumn=[["Year 7"], [], [None, "Id", "Mark", "Due"], [None, 12, 4.0, date(2027, 3, 1)]],
    )

    (row,) = read_table("marks.xlsx", book, MARKS, optional={"comment": []})

    assert row.locator == "Autumn, row 4"
    assert (
        row.cells.items() >= {"id": "12", "score": "4", "Due": "2027-03-01", "comment": ""}.items()
    )


def test_a_percentage_is_read_as_the_sheet_shows_it():
    book, file = Workbook(), BytesIO()
    for row in [("id", "score"), ("a", 0.07), ("b", 1), ("c", 85)]:
        book.active.append(row)
    for place, shown in {"B2": "0.0%", "B3": "0%", "B4": '0"%"'}.items():
        book.active[place].number_format = shown
    book.save(file)

    assert [score for *_, score in marks("a.xlsx", file.getvalue())] == ["7%", "100%", "85"]


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("Inertia,resistance to change\nMass,amount of matter", 2),
        ("惯性,保持运动状态\n质量,物质的多少", 2),
        ("Country,Capital city\nPeru,Lima", 1),
    ],
)
def test_a_short_definition_is_not_taken_for_a_header(table, rows):
    assert len(read_table("a.csv", table.encode())) == rows


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(",;\t"), st.lists(st.text('a字,;\t"\n ', max_size=12), min_size=1, max_size=5)
)
def test_any_cell_that_a_spreadsheet_writes_comes_back(separator, texts):
    file = StringIO()
    csv.writer(file, delimiter=separator).writerows([("id", "score"), *enumerate(texts)])
    assert [score for *_, score in marks("a.csv", file.getvalue())] == [t.strip() for t in texts]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", "id,grade\n1,2", "a.csv needs a header row with these columns: id, score"),
        ("a.csv", "id,score\n,\n", "no rows"),
        ("a.csv", 'id,score\n1,2\n2,"3\n3,4', "a.csv, row 3"),
        ("a.csv", "id,score\nRenée,1".encode("cp1252"), "CSV UTF-8"),
        ("a.jsonl", '{"id": 1, "score": 2}\n[1]', "a.jsonl, line 2"),
        ("a.jsonl.gz", b"not gzip", "damaged"),
        ("a.xlsx", b"id,score", "damaged"),
        pytest.param("a.csv", "id,score" + ",x" * 150 + "\n1" * 9000, "too large", id="sparse"),
        ("a.xls", b"x", ".xlsx or .csv"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(name, data, message):
    with pytest.raises(UnreadableFile, match=message):
        marks(name, data)
