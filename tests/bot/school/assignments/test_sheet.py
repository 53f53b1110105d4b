from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.school.assignments.due import BadSheet, read_due
from bot.school.assignments.sheet import Keyed, read_heading, read_problems

TOM = "Tom has 3 bags of 9 apples. How many apples has he?"
FRIDAY_MORNING = datetime(2027, 1, 1, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


def read_sheet(text, now):
    heading, rest = read_heading(text, now)
    return heading, {problem: key.answer for problem, key in read_problems(rest).items()}


@pytest.mark.parametrize(
    ("words", "due"),
    [
        ("Friday 17:00", "01-01 17:00"),
        ("Friday 9:00", "01-08 09:00"),
        ("tomorrow", "01-02 23:59"),
        ("next Friday", "01-08 23:59"),
        ("on Monday at 5pm", "01-04 17:00"),
        ("周五 17:00", "01-01 17:00"),
        ("in 2 hours", "01-01 12:00"),
        ("明天下午5点", "01-02 17:00"),
        ("3月12日 晚上8点半", "03-12 20:30"),
        ("Monday midnight", "01-04 23:59"),
        ("Monday 17.00", "01-04 17:00"),
        ("Monday at 5", "01-04 17:00"),
        ("tomorrow at 9", "01-02 09:00"),
        ("Tuesday next week", "01-05 23:59"),
        ("13/1", "01-13 23:59"),
        ("2027-01-08T09:00:00+00:00", "01-08 17:00"),
        ("今晚八点", "01-01 20:00"),
        ("周五五点前", "01-01 17:00"),
        ("周一中午1点", "01-04 13:00"),
        ("周一晚上12点", "01-04 23:59"),
        ("一月十五日下午3:30", "01-15 15:30"),
    ],
)
def test_due_times_are_read_in_the_classes_zone(words, due):
    assert read_due(words, FRIDAY_MORNING).strftime("%m-%d %H:%M %z") == f"{due} +0800"


def test_a_sheet_holds_several_problems_in_either_language():
    _, sheet = read_sheet(
        "截止 明天\n1. 3袋苹果，\n每袋9个。\n答案：27\n\n2. Capital of Peru? Answer: Lima",
        FRIDAY_MORNING,
    )
    assert sheet == {"3袋苹果，\n每袋9个。": "27", "Capital of Peru?": "Lima"}


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("due banana\nQ?\nAnswer: 1", "unreadable_due"),
        ("due 12/3\nQ?\nAnswer: 1", "either_date"),
        ("due 2020-01-01\nQ?\nAnswer: 1", "due_has_passed"),
        ("due 9999-12-31\nQ?\nAnswer: 1", "unreadable_due"),
        ("Q?\nAnswer: 1\nWorking: so 1\nR?\nAnswer: 2", "working_runs_on"),
        ("Q?\nAnswer:", "incomplete"),
        ("Q?\nAnswer: 1\nQ?\nAnswer: 2", "two_answers"),
        ("Q" * 3000 + "\nAnswer: 1", "too_much"),
    ],
    ids=lambda value: value[:16],
)
def test_a_fault_is_named(text, fault):
    with pytest.raises(BadSheet) as raised:
        read_sheet(text, FRIDAY_MORNING)
    assert raised.value.name == fault


@pytest.mark.parametrize(
    "line",
    ["by Friday 17:00", "today at 5pm", "Deadline: Friday 17:00", "Due date: 17:00", "周五下午5点"],
)
def test_a_due_time_never_becomes_part_of_the_problem(line):
    heading, sheet = read_sheet(f"{line}\n{TOM}\nAnswer: 27", FRIDAY_MORNING)
    assert (heading.due.hour, sheet) == (17, {TOM: "27"})


@pytest.mark.parametrize("opening", ["Due to rain", "Until noon"])
def test_a_problem_may_open_like_a_due_time(opening):
    problem = f"{opening} 3 of 12 games were off. How many were played?"
    assert read_sheet(f"{problem}\nAnswer: 9", FRIDAY_MORNING)[1] == {problem: "9"}


@pytest.mark.parametrize("lines", ["Title: Bags\ndue Monday", "截止 周一\n标题：Bags"])
def test_the_title_and_the_due_time_come_in_either_order(lines):
    heading, sheet = read_sheet(f"{lines}\n{TOM}\nAnswer: 27", FRIDAY_MORNING)
    assert (heading.title, heading.due.day, sheet) == ("Bags", 4, {TOM: "27"})


def test_working_of_several_paragraphs_stays_out_of_the_next_problem():
    text = f"{TOM}\nAnswer: 27\nWorking: 3 x 9\n\nwhich is 27\n\n6 x 7?\n答案：42\n解析：六七四十二"
    assert read_problems(text) == {
        TOM: Keyed("27", "3 x 9\n\nwhich is 27"),
        "6 x 7?": Keyed("42", "六七四十二"),
    }


@pytest.mark.parametrize(
    ("key", "working"),
    [
        ("\nAnswer: 27\nExplanation: 3 x 9 = 27", "3 x 9 = 27"),
        ("\nAnswer: 27\n(3 x 9 = 27)", "(3 x 9 = 27)"),
        ("\n解：3 x 9 = 27\n答：27", "3 x 9 = 27"),
        ("\n【答案】27\n【解析】3 x 9 = 27", "3 x 9 = 27"),
        ("\nCorrect answer = 27", ""),
        ("\n**Answer:** 27", ""),
        ("\n参考答案：27", ""),
        ("答：27", ""),
    ],
)
def test_a_key_is_kept_out_of_the_problems_however_she_lays_it_out(key, working):
    assert read_problems(f"{TOM}{key}\n\n6 x 7?\nAnswer: 42") == {
        TOM: Keyed("27", working),
        "6 x 7?": Keyed("42"),
    }


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from(["Q?", "1. R?", "", "Answer: KEY", "答案：KEY", "Working: KEY", "Answer:"])
    )
)
def test_no_key_or_working_is_ever_read_as_a_problem(lines):
    text = "\n".join(lines)
    with suppress(BadSheet):
        assert not any("KEY" in problem for problem in read_problems(text))
