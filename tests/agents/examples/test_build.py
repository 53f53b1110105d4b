import json
from collections import Counter, defaultdict

import pytest

from agents.examples.build import apportion, build
from agents.examples.problems import what_it_finds
from agents.examples.suppliers import DEFAULT_MIX
from agents.turn import Lock
from model.data.jsonl import read_rows
from model.data.rows import ChatRow
from model.errors import MenoError
from prompts import Switches, detect_language

PROBLEM = "Ann fills 6 boxes with 12 eggs each and drops 5 eggs. How many eggs are left?"
ANN = {
    "question": PROBLEM,
    "answer": "Ann packs 6 * 12 = <<6*12=72>>72 eggs.\nShe has 72 - 5 = 67 eggs left.\n#### 67",
}
BEES = {
    "question": "What do bees collect from flowers?",
    "passage": "Bees collect nectar from flowers. The hive is guarded at night.",
    "answers": ["nectar"],
    "answerable": True,
}


@pytest.fixture
def built(tmp_path, embedder, reranker):
    async def built(*rows, **options):
        source, out = tmp_path / "material.jsonl", tmp_path / "examples.jsonl"
        source.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        sources = [source] if rows else []
        report = await build(sources, out, embedder=embedder, reranker=reranker, **options)
        return list(read_rows(out, ChatRow)), report

    return built


def said(row):
    return [message.content for message in row.messages]


def replies(rows, task):
    return [row.messages[-1].content for row in rows if row.task == task]


async def test_the_seed_set_serves_every_skill_in_both_languages_with_no_model(built):
    rows, _ = await built(mix=dict.fromkeys(DEFAULT_MIX, 1), count=2000)

    languages = defaultdict(set)
    for row in rows:
        languages[row.skill].add(detect_language(row.messages[0].content.splitlines()[0]))
    assert languages == {skill: {"en", "zh"} for skill in DEFAULT_MIX}
    assert {row.task for row in rows} >= set(
        "cited not_in_source memory self_check calculator search ask_start ask_next ask_why"
        " dialogue working socrates_on socrates_off question say_back".split()
    )


async def test_one_message_is_asked_about_with_socrates_on_and_answered_with_it_off(built):
    rows, _ = await built(ANN, mix={"switches": 1})

    by_setting = {Switches.stated_in(said(row)[0])["socrates"]: said(row) for row in rows}
    on, off = by_setting[True], by_setting[False]
    assert on[1] == off[1]
    assert on[2].endswith("how many eggs Ann packs?")
    working = "Ann packs 6 * 12 = 72 eggs.\nShe has 72 - 5 = 67 eggs left.\nAnswer: 67"
    assert off[2] == f"Here is the working.\n{working}"


async def test_an_example_has_the_bytes_that_a_pupil_s_turn_sends(built, dialogue, model):
    rows, _ = await built(ANN, mix={"socratic": 1})
    (opening,) = (row for row in rows if row.task == "ask_start")
    model.always_say(lambda request: [said(opening)[-1]])

    await dialogue(requested="socratic", locks=[Lock("1", PROBLEM, "67")]).says(PROBLEM)

    assert [message["content"] for message in model.requests[0]["messages"]] == said(opening)[:-1]


async def test_a_solution_becomes_one_call_of_the_calculator(built):
    rows, _ = await built(ANN, mix={"qa": 1})

    (row,) = rows
    _, _, call, result, _ = row.messages
    assert call.tool_calls[0].function.arguments == {"expression": "(6*12)-5"}
    assert (result.content, row.tools[0]["function"]["name"]) == ("67", "calculator")


@pytest.mark.parametrize(
    "solution", ["6 * 12 = 70 eggs.\n70 - 3 = 67 eggs.", "6 + 12 = 18 eggs.\n18 - 5 = 13 eggs."]
)
async def test_working_that_is_false_or_ends_elsewhere_teaches_nothing(solution, built):
    row = {"question": PROBLEM, "solution": solution, "answer": 67}

    with pytest.raises(MenoError, match="No example passed"):
        await built(row, mix={"switches": 1})


async def test_a_draft_is_kept_only_if_the_skill_would_show_it(built, model, chat_model):
    sound = "What do you need to know before you can take away the dropped eggs?"
    rows = [ANN, {"question": PROBLEM.replace("Ann", "Bob"), "answer": 67}]
    model.always_say(lambda request: [sound if "Ann" in request.prompt else "Why is it 67?"])

    examples, report = await built(*rows, mix={"socratic": 1}, drafter=chat_model)

    assert replies(examples, "ask_start") == [sound]
    assert not any("Bob" in said(row)[1] for row in examples)
    assert report.dropped["not a sound question"]


@pytest.mark.parametrize(
    ("draft", "kept"),
    [
        ("Bees collect nectar from flowers.", True),
        ("Bees collect nectar for 40 days in Peru.", False),
        ("The hive is guarded at night.", False),
    ],
)
async def test_a_drafted_answer_must_be_in_the_source_and_right(
    draft, kept, built, model, chat_model
):
    model.always_say(lambda request: [draft])

    rows, _ = await built(BEES, ANN, mix={"qa": 1}, drafter=chat_model)

    assert replies(rows, "cited") == [draft] * kept


async def test_a_recorded_lesson_ends_where_the_teacher_tells_and_names_nobody(built):
    spoken = [
        "Hi Mariana, talk me through it.",
        "I added 6 and 12.",
        "That is wrong. Mariana, how many eggs are in each box?",
        "12 in each.",
        "So why is the answer 67?",
    ]
    turns = [{"role": ("tutor", "student")[n % 2], "text": t} for n, t in enumerate(spoken)]

    rows, _ = await built({**ANN, "turns": turns}, mix={"socratic": 1})

    (lesson,) = (row for row in rows if row.task == "dialogue")
    assert said(lesson)[1:] == [f"{PROBLEM}\n\nI added 6 and 12.", "How many eggs are in each box?"]


async def test_a_listener_who_diagnoses_is_not_imitated(built):
    worry, kind = "I can't sleep before tests.", "That sounds exhausting."
    rows = [{"worry": worry, "reply": reply} for reply in ("You have an anxiety disorder.", kind)]

    examples, _ = await built(*rows, mix={"support": 1})

    assert replies(examples, "say_back") == [kind]


async def test_the_mix_holds_and_a_seed_repeats_it(built):
    options = {"mix": {"qa": 1, "socratic": 3}, "count": 12, "languages": ["zh"]}

    (rows, _), (again, _) = await built(**options), await built(**options)

    assert Counter(row.skill for row in rows) == {"qa": 3, "socratic": 9}
    assert {detect_language(said(row)[1]) for row in rows} == {"zh"}
    assert rows == again


async def test_what_is_held_out_unusable_or_short_is_reported(built, tmp_path):
    held_out = tmp_path / "test.jsonl"
    held_out.write_text(json.dumps({"question": BEES["question"]}))

    rows, report = await built(
        ANN, BEES, {"question": "?"}, mix={"qa": 1, "essay": 1}, count=5, held_out=[held_out]
    )

    assert [row.task for row in rows] == ["calculator"]
    for line in ("overlaps an evaluation set", "line 3", "no example for essay", "1 of 5 for qa"):
        assert line in str(report)


def test_shares_become_whole_numbers_that_add_up():
    assert apportion(10, {"qa": 22.6, "socratic": 16.8, "essay": 31.2}) == {
        "qa": 3,
        "socratic": 2,
        "essay": 5,
    }


@pytest.mark.parametrize(
    ("step", "finds"),
    [
        ("So Ann sold 48 / 2 = 24 red clips in May.", "how many red clips Ann sold in May"),
        ("She makes 9 * 2 = $18 every day.", "how much she makes every day"),
        ("The total cost is 4 + 5 = $9.", "the total cost"),
        ("He has 8 tyres because 2 x 4 = 8", "how many tyres he has"),
        ("First find the number of boys: 3 * 4 = 12 boys", "the number of boys"),
        ("书架上还剩 112 - 45 = 67 本书。", "书架上还剩多少本书"),
        ("Double it again: 8 * 2 = 16 birds", None),
        ("The two boys have 4 + 5 = 9 sweets.", None),
    ],
)
def test_what_a_step_finds_is_named_without_its_numbers(step, finds):
    assert what_it_finds(step) == finds
