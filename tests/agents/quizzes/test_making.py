from collections import Counter
from contextlib import aclosing
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from agents.outcome import Source
from agents.quizzes.checks import faults
from agents.quizzes.making import make_questions, shortfall
from agents.quizzes.pictures import Picture
from agents.quizzes.question import Question
from agents.tools.terms import estimate_tokens
from model.errors import ModelUnavailable
from tests.fakes.model_server import HttpError, Odds

INERTIA = "Inertia is the tendency of an object to resist a change in its motion."
BLANKED = "_____ is the tendency of an object to resist a change in its motion."
ASKED = "What is the tendency of an object to resist a change in its motion?"
WAVES = (
    "Amplitude is the greatest distance that a point moves from its rest position. "
    "Frequency is the number of cycles that pass in one second. "
    "The distance between two neighbouring crests is called the wavelength. "
    "Refraction is the bending of light as it enters glass or water. "
    "An echo is a sound that returns after striking a wall. "
    "Diffraction is the spreading of a wave after a narrow gap. "
    "Resonance occurs when a system is driven at its natural rate. "
    "A medium is the material through which a disturbance travels."
)
CHINESE = (
    "物体保持原来运动状态不变的性质叫做惯性。速度是表示物体运动快慢的物理量。"
    "某种物质的质量与体积之比叫做密度。压力一定时，受力面积越小，压强越大。"
)


async def on_inertia(make, *material):
    (question,) = await make(*material, count=1, topic="inertia")
    return question


async def test_the_model_words_the_question_its_rationale_and_its_distractors(make, writes, model):
    writes(ASKED, "An object resists a change in motion by inertia.", "buoyancy; tension; density")

    question = await on_inertia(make)

    assert (question.stem, question.key) == (ASKED, "Inertia")
    assert question.rationale == "An object resists a change in motion by inertia."
    assert (
        {"Friction", "Tension"}
        < set(question.distractors)
        < {*("Friction", "Tension", "Buoyancy", "Density")}
    )
    assert (question.source.source, question.source.locator) == ("physics.md", "Forces")
    first, second, third = (request["messages"] for request in model.requests)
    assert second[: len(first)] == first and third[: len(second)] == second


@pytest.mark.parametrize(
    "stem",
    [
        "What is inertia?",
        "What is the tendency of an object?",
        "What is not the tendency of an object to resist a change in its motion?",
        "Why does an object have a tendency to resist a change in its motion?",
        "According to the text, what is the tendency of an object to resist a change in motion?",
        "What is the tendency of an object to resist a change in its motion for 3 seconds?",
        "What is the tendency of an object to resist a change in its motion? See http://a.test",
        "What is the <b>tendency</b> of an object to resist a change in its motion?",
        "The _____ of an object is to resist a change in its motion.",
        "物体抵抗运动状态变化的性质是什么？",
    ],
)
async def test_a_stem_that_strays_gives_way_to_the_sentence_with_a_blank(make, writes, stem):
    writes(stem, "Inertia is not the tendency of an object to resist a change in its motion.")

    question = await on_inertia(make)

    assert (question.stem, question.rationale) == (BLANKED, INERTIA)


@pytest.mark.parametrize(
    "wrong",
    [
        "inertia; INERTIA.; the inertia",
        "rotational inertia; all of the above; A and B",
        "sluggishness; motion; ",
        "<script>x</script>; www.example.test; " + "long " * 30,
    ],
)
async def test_a_distractor_that_may_be_right_or_is_no_option_is_left_out(make, writes, wrong):
    writes(ASKED, distractors=wrong)
    alias = "Inertia is also called sluggishness."

    question = await on_inertia(make, f"{INERTIA} {alias}", WAVES)

    assert len(question.distractors) == 3
    assert all(option.lower() in WAVES.lower() for option in question.distractors)


async def test_a_kind_of_the_key_is_no_distractor(make, writes):
    writes(distractors="drag")
    material = (
        "Friction is a force that opposes sliding between two surfaces. "
        "Drag is a type of friction that slows a body in a fluid. "
        "Static friction is a force that keeps a resting box from slipping. "
    )

    (question,) = await make(material, WAVES, count=1, topic="opposes sliding surfaces")

    assert not any("friction" in option.lower() for option in question.distractors)
    assert not any("drag" in option.lower() or "fluid" in option for option in question.distractors)


async def test_a_number_is_not_offered_again_in_another_form(make, writes):
    writes(distractors="1500 m; 1.50 km; 1.6 km")

    (question,) = await make("The main span of the Humber Bridge has a length of 1.5 km.")

    assert question.key == "1.5 km"
    assert len(question.distractors) == 3
    assert not {"1500 m", "1.50 km", "1.6 km"} & set(question.distractors)


@pytest.mark.parametrize(
    "reply",
    [
        "A; A; A",
        '{"question": "Q?", "options": ["x", "x"], "answer": 9, "source": "p. 999"}',
        "\0\u202e" + "word " * 3000,
        "<think>",
        HttpError(400),
    ],
)
async def test_whatever_the_model_returns_the_questions_are_sound(make, model, reply):
    model.always_say(reply)

    questions = await make(WAVES)

    assert len({question.key for question in questions}) == 5
    for question in questions:
        assert faults(question) == []
        assert question.source == Source("notes.md", "¶ 1", WAVES)
        assert question.rationale in WAVES
    assert sum(estimate_tokens(request.prompt) for request in model.requests) < 6000


async def test_the_keys_are_spread_over_the_letters(make):
    questions = await make(WAVES, count=8)

    assert len(questions) == 8
    assert max(Counter(question.answer for question in questions).values()) <= 3


async def test_a_short_count_is_said_and_not_padded(make):
    assert len(await make(count=10)) == 3
    assert await make("Look at the figure. What do you see? It is big.") == []
    assert "only 3 of the 10" in shortfall(3, 10, "en")
    assert shortfall(3, 3, "en") == ""


async def test_what_was_asked_before_is_not_asked_again(make):
    first = await make(WAVES, count=4)

    second = await make(WAVES, count=8, avoid=first, seed=1)

    assert len(second) == 4
    assert not {each.rationale for each in first} & {each.rationale for each in second}


async def test_an_approved_question_becomes_the_exemplar(make, model):
    source = Source("old.md", "", "Rotational inertia is a body's resistance to being spun.")
    approved = Question("Name what resists spin.", ("Rotational inertia", "Torque"), 0, "", source)

    await make(count=1, topic="inertia", approved=[approved])

    assert model.requests[0]["messages"][2]["content"] == "Name what resists spin."


async def test_a_model_that_writes_chinese_words_chinese_questions(make, writes):
    writes("物体保持原来运动状态不变的性质叫做什么？", distractors="弹性；惯性")

    (question,) = await make(CHINESE, count=1, topic="保持原来运动状态")

    assert (question.stem, question.key) == ("物体保持原来运动状态不变的性质叫做什么？", "惯性")


async def test_code_alone_sets_chinese_when_the_model_cannot_write_it(make, model):
    model.name = "SmolLM2-1.7B-Instruct"

    questions = {question.key: question for question in await make(CHINESE)}

    assert model.requests == []
    assert questions["惯性"].stem == "物体保持原来运动状态不变的性质叫做_____。"
    assert set(questions["惯性"].distractors) == {"速度", "密度"}
    assert set(questions["越大"].distractors) == {"越小", "不变"}


async def test_a_model_that_is_down_is_not_hidden(make, model):
    model.go_down()

    with pytest.raises(ModelUnavailable):
        await make()


async def test_no_more_is_begun_than_is_needed_and_closing_stops_it(toolkit, model):
    async with aclosing(make_questions([Source("a", "", WAVES)], 8, toolkit)) as questions:
        await anext(questions)

    assert len(model.requests) <= 4 * 3


class TestPictures:
    FACTS = (
        "The anther is the part that makes pollen grains.\n"
        "The stigma is the sticky tip that catches pollen.\n"
        "The sepal is the green leaf that protects a bud."
    )

    @pytest.fixture
    def flower(self):
        Image.new("RGBA", (3000, 2000)).save(file := BytesIO(), "PNG")
        return Picture(Source("flower.png", "", ""), file.getvalue())

    def looks(self, model, picks):
        def reply(request):
            if "one letter" not in request.prompt:
                return self.FACTS if "six facts" in request.prompt else "no idea"
            lines = request.prompt.splitlines()
            return Odds({next((line[0] for line in lines if line[3:] == picks), "?"): 1.0})

        model.will_say("Green.", "Yellow.")
        model.always_say(reply)

    async def test_only_a_key_that_the_model_sees_again_is_kept(self, toolkit, model, flower):
        self.looks(model, picks="anther")

        (question,) = [q async for q in make_questions([], 3, toolkit, pictures=[flower])]

        assert (question.key, question.source) == (
            "anther",
            replace(flower.source, text=self.FACTS),
        )
        assert all(len(request.images) == 1 for request in model.requests)

    @pytest.mark.parametrize("reply", [HttpError(400), "Red."])
    async def test_a_model_that_cannot_see_is_not_asked_to(self, toolkit, model, flower, reply):
        model.always_say(reply)

        assert [q async for q in make_questions([], 3, toolkit, pictures=[flower])] == []
        assert len(model.requests) == 1
