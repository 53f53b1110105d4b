"""Essays, marks, rosters and rubrics as teachers save them."""

import zipfile
from io import BytesIO

import pytest

from agents.essays.problem import MarkingProblem
from agents.essays.scale import Scale
from bot.marking.columns import Ids
from bot.marking.marks import marks_in_table, match_marks, values_on
from bot.marking.roster import match, names_by_roster, read_roster
from bot.marking.rubric_file import read_rubric
from bot.marking.submissions import Submission, files_in, read_submissions

IDS = Ids(["Mei_Chen", "007"])
SCALE = Scale(lowest=0, highest=10, step=0.5)


def marks_of(text):
    marks, notes = match_marks(marks_in_table("marks.csv", text.encode()), IDS)
    return dict(values_on(SCALE, marks)), list(map(str, notes))


@pytest.mark.parametrize(
    "text",
    [
        "id,score\nMei_Chen,3.5\n007,8\n",
        "Class 7B, autumn\n\nID;Score\n\nmei chen;3,5\n7;8,0\n",
        "File,Mark (out of 10)\r\nMei_Chen.docx,3.5/10\r\n007.pdf,8/10\r\nsam,absent\r\nlee,\r\n",
        "\ufeff学号,分数\nMEI_CHEN,3.5分\n００７,8\n",
        "No,Name,Score\n31,Mei Chen,3.5\n7,Sam Lee,8\n",
    ],
)
def test_marks_mean_the_same_however_they_were_saved(text):
    assert marks_of(text) == ({"Mei_Chen": 3.5, "007": 8}, [])


def test_an_id_that_matches_no_essay_is_reported():
    marks, (note,) = marks_of("id,score\n007,8\nghost,5\n")

    assert marks == {"007": 8} and "ghost" in note


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,score\n007,11\n", "row 2: “11” is not a mark on the scale 0–10"),
        ("id,score\n007,2027-10-07\n", "row 2: “2027-10-07” is not a mark"),
        ("id,score\n007,3,5\n", "row 2: a comma seems to have cut the mark"),
        ("id,score,comment\n007,3,5,good\n", "row 2: a comma seems to have cut the mark"),
        ("id,score\n007,8/20\n", "is not a mark"),
        ("id,score\n007,8\n7,9\n", "row 3: 007 has two different marks"),
        ("id,score\nghost,5\n", "None of the marks' ids"),
    ],
)
def test_marks_that_cannot_be_right_are_refused(text, cause):
    with pytest.raises(MarkingProblem, match=cause):
        marks_of(text)


def test_in_menos_own_sheet_only_what_she_wrote_is_her_mark():
    header = "id,score,marked_by,meno_score,your_mark\n"

    assert marks_of(header + "007,4,Meno,4,\nMei_Chen,4,Meno,4,6\n")[0] == {"Mei_Chen": 6}
    assert marks_of(header + "007,5,Meno,4,\nMei_Chen,4,teacher,4,\n")[0] == {
        "007": 5,
        "Mei_Chen": 4,
    }


def test_a_zip_gives_its_essays_and_a_word_on_each_unreadable_one():
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in (
            "7B/mei.txt",
            "7C/mei.txt",
            "7B/王芳.txt",
            "__MACOSX/._mei.txt",
            "7B/~$a.docx",
        ):
            archive.writestr(name, "An essay.")
        archive.writestr("7B/sam.docx", "not a Word file")

    found = {each.id: each for each in read_submissions(files_in("a.zip", file.getvalue()))}

    assert list(found) == ["7B/mei", "sam", "王芳", "7C/mei"]
    assert "damaged" in found["sam"].problem and found["王芳"].text == "An essay."


def test_an_essay_that_a_comma_cut_short_is_refused():
    files = files_in("e.csv", b"id,text\nmei,Gardens teach patience, science and care.\n")

    with pytest.raises(MarkingProblem, match="row 2: a comma seems to have cut the essay"):
        list(read_submissions(files))


ROSTER = dict(enumerate(["Mei", "Mei Chen", "Zoë Adams", "Sam Lee", "Sam Ray", "王芳", "王芳芳"]))


@pytest.mark.parametrize(
    ("label", "pupil"),
    [
        ("mei_essay_2", "Mei"),
        ("Chen, Mei - gardens", "Mei Chen"),
        ("ZoeAdams", "Zoë Adams"),
        ("03王芳的作文", "王芳"),
        ("Mei Wang", None),
        ("sam", None),
        ("meiling", None),
    ],
)
def test_an_essay_goes_to_one_pupil_or_to_none(label, pupil):
    assert ROSTER.get(match([Submission(label)], ROSTER).get(label)) == pupil


def test_two_essays_that_claim_one_pupil_are_both_left_unmatched():
    assert match([Submission("sam lee 1"), Submission("sam lee 2")], ROSTER) == {}


def test_a_roster_names_essays_by_id_or_by_name():
    roster = read_roster("r.csv", b"7B\n\nNo;Surname;First Name\n1;Chen;Mei\n\n2;Lee;Sam\n")

    named = names_by_roster([Submission("01"), Submission("lee_sam"), Submission("x")], roster)

    assert named == {"01": "Mei Chen", "lee_sam": "Sam Lee"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.csv", "Criterion;Weight;4;1\nIdeas;60%;rich;thin\nSpelling;30%;;\nHandwriting;10%;;\n"),
        (
            "r.csv",
            "trait,weight,score,descriptor\nIdeas,60,4,rich\n,,1,thin\noverall,,4,good\n"
            "Spelling,30,,\nHandwriting,10,,\n",
        ),
        (
            "r.txt",
            "Essay rubric\n\nScale: 1:4\n\n1. Ideas (60%): rich\n\n2. Spelling - 30 points\n\n"
            "3. Handwriting (10%)\n",
        ),
    ],
)
def test_a_rubric_is_read_from_a_grid_a_list_or_text(name, text):
    rubric, scale = read_rubric(name, text.encode())

    assert [(each.name, each.weight, each.aspects) for each in rubric.criteria] == [
        ("Ideas", 60, ("content",)),
        ("Spelling", 30, ("conventions",)),
        ("Handwriting", 10, ()),
    ]
    assert scale == "1:4"
    assert rubric.criteria[0].levels in (("thin", "rich"), ())


def test_a_chinese_rubric():
    rubric, _ = read_rubric("r.txt", "内容（20分）：中心明确\n\n结构（10分）：层次分明".encode())

    assert [(each.name, each.weight) for each in rubric.criteria] == [("内容", 20), ("结构", 10)]


def test_a_file_that_is_no_rubric_is_refused():
    with pytest.raises(MarkingProblem, match="as a rubric"):
        read_rubric("r.txt", b"Remember to buy milk.")
