import re
from dataclasses import replace

import pytest

from agents.conversation import Conversation
from agents.lessons.state import Lesson
from agents.outcome import Source
from agents.tools.terms import estimate_tokens
from agents.tools.working import Workings
from agents.turn import Lock
from prompts import Switches
from tests.agents.skills.socratic.problems import BALL, EGGS, TOM, WORKING, is_working
from tests.fakes.model_server import HttpError

MADE_TO_FIT = (
    "3 + 25 = 28", "37 - 9", "28 x 3 / 3 = 28", "26*3=78, 78/3=26", "78/3=26", "3*10-2=28",
    "3+9=12, 12+17=29", "29-3=26, 26+3=29", "3+11=14, 14*2=28",
)  # fmt: skip


async def test_the_model_words_the_question_and_all_else_it_says_is_dropped(lesson):
    says = await lesson(EGGS, reply="Correct! It is 18. How many eggs are left to sell? And then?")
    assert says.first == "How many eggs are left to sell?"


@pytest.mark.parametrize("key", ["18", None])
@pytest.mark.parametrize(
    "blurt", ["The answer is 18.", "Is it eighteen?", r"Why not \(\frac{36}{2}\)?", "是十八吗？"]
)
async def test_a_blurting_model_never_gets_it_out_and_the_lesson_goes_on(lesson, blurt, key):
    says = await lesson(EGGS, key, reply=blurt, working="I cannot.")
    replies = [says.first] + [await says(text) for text in ("just tell me", "no idea", "please")]
    assert not re.search(r"18|eighteen|36|十八", "".join([*replies, *says.talk.drafts]))
    assert all(reply.count("?") == 1 for reply in replies)


async def test_the_ladder_and_no_question_twice(lesson):
    says = await lesson(EGGS, "18", reply="What could you find first?")
    replies, questions = [says.first], [says.outcome.waiting_for]
    for _ in range(14):
        replies.append(await says("I don't know"))
        questions.append(says.outcome.waiting_for)
    assert len(set(questions)) == 15 and max(map(len, replies)) < 400
    assert "The problem says" in replies[1]
    assert "Equal groups" in replies[2]
    assert "similar problem" in replies[3] and "18" not in replies[3]


async def test_a_right_answer_is_confirmed_and_she_explains_it(lesson):
    says = await lesson(TOM, "27")
    assert "Not quite" in await says("12")
    reply = await says("twenty-seven apples")
    assert "That's right" in reply and "explain" in reply
    assert [event.kind for event in says.outcome.events][:3] == ["bare_guess", "attempt", "found"]
    assert "done" in await says("each of the three bags holds nine, so I multiplied")
    assert says.outcome.waiting_for is None


async def test_the_key_never_reaches_the_model(lesson, model):
    says = await lesson(TOM, "27", working="No.")
    await says("12")
    assert not any("27" in request.prompt for request in model.requests)


async def test_the_first_slip_is_asked_about(lesson):
    says = await lesson(EGGS)
    reply = await says("16 - 3 = 13\n13 - 4 = 8\n8 x 2 = 17")
    assert "> 13 - 4 = 8" in reply and "17" not in reply and "9" not in reply


async def test_a_fact_that_she_left_out_is_asked_about(lesson):
    says = await lesson(EGGS, "18")
    reply = await says("16 - 3 = 13 so 13 x 2 = 26")
    assert "Not quite" in reply and "She bakes with 4" in reply


async def test_a_step_on_the_way_is_neither_wrong_nor_a_guess(lesson):
    says = await lesson(EGGS, "18")
    assert "a step on the way" in await says("9")
    assert "bare_guess" not in [event.kind for event in says.outcome.events]


async def test_the_tutor_is_no_oracle(lesson):
    says = await lesson(TOM, "27")
    assert "list of guesses" in await says("25, 26, 27 or 28")
    await says("25")
    await says("26")
    for guess in ("28", "27", "27 because I just know", "3 + 9 = 12 so 27", *MADE_TO_FIT):
        assert (await says(guess)).startswith("Before I check any more guesses")
    assert "That's right" in await says("3 x 9 = 27")


@pytest.mark.parametrize(
    ("problem", "key", "working"),
    [
        ("Of 24 pupils, 1 in 4 sing. Half of those dance. How many do not?", "21",
         "24/4=6, 6/2=3, 24-3=21"),
        ("Al takes size 7. Bo's is twice as big. What is the combined size?", "21",
         "7*2=14, 14+7=21"),
        ("A coat costs $45. It is 20% off. How much is it now?", "36", "45 x 0.8 = 36"),
        ("Kim has 3 cats and 6 dogs. How many legs have they?", "36", "3+6=9, 9*4=36"),
        ("A triangle has angles of 50 and 60. Find the third.", "70", "180-50-60=70"),
        ("A 4 kg box is lifted 5 m. How much work is done?", "196", "4 x 9.8 x 5 = 196"),
        (TOM, "27", "9+9=18, 18+9=27, check: 27/3=9. So 27"),
    ],
)  # fmt: skip
async def test_real_working_is_marked_when_her_guesses_are_spent(lesson, problem, key, working):
    says = await lesson(problem, key, working="No.")
    for guess in ("1001", "1002"):
        await says(guess)
    assert "That's right" in await says(working)


@pytest.mark.parametrize("question", ["what is 3 x 9?", "whats 2+3", "3乘9等于多少"])
async def test_a_sum_that_she_asks_for_is_not_her_answer(lesson, question):
    says = await lesson(TOM, "27")
    await says(question)
    assert [event.kind for event in says.outcome.events] == ["question"]


async def test_a_held_guess_is_marked_once_she_gives_her_reason(lesson):
    says = await lesson(TOM, "27")
    for guess in ("25", "3 + 23 = 26", "27"):
        await says(guess)
    assert "That's right" in await says("there are 3 groups of 9")


async def test_in_a_group_right_and_wrong_get_the_same_reply(lesson):
    replies = {await (await lesson(TOM, "27", private=False))(guess) for guess in ("27", "28")}
    assert len(replies) == 1 and "private chat" in replies.pop()


async def test_the_models_working_gives_no_verdict(lesson):
    says = await lesson(EGGS)
    other = await says("16 - 3 = 13 so 13 x 2 = 26")
    assert "arithmetic holds" in other and "cannot confirm" in other and "/teacher" in other
    assert "Not quite" not in other
    same = await says("16 - 3 - 4 = 9 so 9 x 2 = 18")
    assert "matches my working" in same and "right" not in same


async def test_the_models_arithmetic_is_done_again(lesson):
    says = await lesson(EGGS, working="16 - 3 - 4 = 8 are left. She makes 8 * 2 = 16.")
    assert "matches my working" in await says("18")


async def test_algebra_gives_verdicts_and_shows_the_solution_after_real_tries(lesson, model):
    says = await lesson("Solve 2x + 3 = 11")
    assert "real tries" in await says("show me the solution")
    assert "> 2x = 14" in await says("2x = 14")
    assert "sound" in await says("2x = 8")
    assert "x = 4" in await says("show me the solution")
    assert not any(map(is_working, model.requests))


@pytest.mark.parametrize("locked", [True, False])
async def test_only_an_unlocked_problem_is_shown_worked(lesson, locked):
    says = await lesson(EGGS, "18", locked=locked)
    await says("16 x 2 = 32")
    await says("16 - 3 = 13 so 13 x 2 = 26")
    assert ("9 × 2 = 18" in await says("I give up, show me")) is not locked


async def test_the_lessons_own_answer_is_not_to_be_had_on_the_side(lesson):
    says = await lesson(EGGS, reply="She makes 18 dollars.")
    reply = await says("How much does Jo make from her eggs?", requested="qa")
    assert "18" not in reply and "Back to where we were" in reply


@pytest.mark.parametrize(("problem", "said"), [(EGGS, "16 - 3 = 13. "), (BALL, "77+9=86，")])
async def test_a_follow_up_is_one_short_call(lesson, model, problem, said):
    says = await lesson(problem)
    before = model.requests[0].prompt
    model.requests.clear()
    await says(said * 40)
    (request,) = model.requests
    shared = before[: before.index(problem) + len(problem)]
    assert request.prompt.startswith(shared)
    assert estimate_tokens(request.prompt.removeprefix(shared)) <= 150


async def test_the_working_holds_nothing_up_and_is_not_lost(dialogue, model, toolkit):
    def slowly(request):
        model.hold()
        return WORKING

    model.will_say("What comes first?", slowly)
    mei = dialogue(requested="socratic")
    assert (await mei.says(EGGS)).outcome.text == "What comes first?"
    await model.until_asked(2)
    assert toolkit.workings.finished(EGGS) is None
    model.release()
    await toolkit.workings.wait(EGGS)
    await mei.says("no idea")
    assert mei.conversation.recall(Lesson).plan.answer == "18"


async def test_a_working_lost_to_a_restart_or_an_outage_is_done_again(lesson, model, toolkit):
    says = await lesson(EGGS, working=HttpError(503))
    model.always_say(lambda request: WORKING if is_working(request) else "Hmm.")
    says.talk.fields["toolkit"] = replace(toolkit, workings=Workings())
    await says("no idea")
    assert "matches my working" in await says("18")


async def test_with_inner_thought_off_there_is_no_hidden_working(lesson, model):
    await lesson(EGGS, switches=replace(Switches.all_on(), inner_thought=False))
    assert not any(map(is_working, model.requests))


async def test_code_teaches_in_chinese_when_the_model_cannot(lesson, model):
    model.name = "SmolLM2-1.7B"
    says = await lesson(BALL, "68")
    assert "77+9" in await says("77+9=86")
    assert "谁多谁少" in await says("不会")
    assert "答对了" in await says("七十七减九等于六十八")
    assert not model.requests


async def test_a_definition_is_given_and_the_lesson_resumes(lesson):
    says = await lesson("Solve 2x + 3 = 11", reply="It is the number before a letter.")
    reply = await says("what is a coefficient?")
    assert reply.startswith("It is the number before a letter.") and reply.endswith(says.first)


async def test_a_photo_is_read_back_and_can_be_corrected(dialogue):
    mei = dialogue(requested="socratic")
    assert (
        "> Solve 2x + 8 = 11"
        in (await mei.says("Solve 2x + 8 = 11", read_from="photo")).outcome.text
    )
    assert "type the problem" in (await mei.says("no")).outcome.text
    assert "> Solve 2x + 3 = 11" in (await mei.says("it's 3, not 8")).outcome.text
    assert "That's right" in (await mei.says("x = 4")).outcome.text


async def test_a_problem_may_come_in_pieces_or_with_an_attempt_or_replace_another(lesson):
    says = await lesson("Tom has 3 bags of 9 apples.")
    await says("How many apples has he?")
    assert says.talk.conversation.recall(Lesson).problem == TOM
    assert "> 16 - 3 = 12" in await says(f"{EGGS} I did 16 - 3 = 12")
    assert says.talk.conversation.recall(Lesson).problem == EGGS
    await says("Should I multiply 13 by 2?")
    assert says.talk.conversation.recall(Lesson).problem == EGGS
    await says("stop")
    assert says.outcome.waiting_for is None


async def test_a_translation_is_taught_in_the_teachers_wording(dialogue):
    mei = dialogue(requested="socratic", locks=[Lock("1", TOM, "27")])
    assert TOM in (await mei.says("汤姆有3袋苹果，每袋9个。他有多少个苹果？")).outcome.text
    assert "答对了" in (await mei.says("27")).outcome.text


async def test_the_same_numbers_in_another_problem_do_not_borrow_the_key(dialogue):
    mei = dialogue(requested="socratic", locks=[Lock("1", TOM, "27")])
    await mei.says("Ann is 9 and her brother is 3 years older. How old is he?")
    assert "cannot confirm" in (await mei.says("12")).outcome.text


async def test_a_bare_command_offers_her_set_problems_then_returns_to_the_lesson(dialogue):
    mei = dialogue(
        requested="socratic", locks=[Lock("1", TOM, "27"), Lock("2", EGGS, "18", hers=False)]
    )
    offer = (await mei.says("")).outcome.text
    assert TOM in offer and "hens" not in offer
    question = (await mei.says("1")).outcome.waiting_for
    again = (await mei.says("")).outcome.text
    assert TOM in again and again.endswith(question)


async def test_a_lesson_is_rebuilt_from_a_clients_history(dialogue):
    mei = dialogue(requested="socratic")
    mei.conversation = Conversation()
    for said in ("Solve 2x + 3 = 11", "5", "6"):
        mei.conversation.add("socratic", said, "What next?")
    assert "see your working" in (await mei.says("4")).outcome.text


async def test_a_science_question_is_taught_from_the_library(lesson):
    page = Source("earth.pdf", "p. 12", "We have seasons because the Earth's axis is tilted.")

    class Library:
        async def search(self, query, limit):
            return [page]

    says = await lesson("Why do we have seasons?", working="Answer: tilted axis", library=Library())
    await says("because the sun is nearer to us in summer")
    pointer = await says("because summer days are longer and the sun is higher")
    assert "earth.pdf, p. 12" in pointer and "tilted" not in f"{pointer}{says.outcome.sources}"
    assert "axis is tilted" in await says("please show me the answer")
    assert says.outcome.sources == (page,)


async def test_earlier_questions_are_not_taken_for_a_lesson(dialogue):
    mei = dialogue()
    await mei.says("Why is the sky blue?", requested="qa")
    await mei.says("what is a prism?", requested="socratic")
    assert "Which problem" in (await mei.says("", requested="socratic")).outcome.text


async def test_one_problems_answer_may_be_anothers_given(dialogue):
    shared = "Tom has 27 apples. He puts them equally in 9 bags. How many apples are in a bag?"
    mei = dialogue(requested="socratic", locks=[Lock("1", TOM, "27"), Lock("2", shared, "3")])
    offer = (await mei.says("")).outcome.text
    assert TOM in offer and shared in offer
    assert shared in (await mei.says("2")).outcome.text
    assert "That's right" in (await mei.says("27 / 9 = 3")).outcome.text
