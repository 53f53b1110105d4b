from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.conversation import Conversation, Waiting
from agents.routing import choose_skill
from agents.routing.shape import describe
from agents.tools.web import WebSearch
from agents.turn import Lock, Toolkit, Turn
from prompts import Switches

PROBLEM = "Ana has 4 boxes of 6 pencils and gives 5 pencils away. How many pencils are left?"
ESSAY = (
    "My town is small, but I would not live anywhere else. In spring the river fills and the "
    "willows turn green. Everyone knows everyone, and the baker still gives children a free bun. "
    "Some say that nothing ever happens here. I think that they are not looking closely enough."
)
CHINESE_ESSAY = (
    "清晨，我推开窗，看见远处的山披着薄雾。小溪唱着歌从村口流过，孩子们在田埂上奔跑。"
    "这就是我的家乡，我永远爱它。"
)


@pytest.fixture
def route(embedder, reranker):
    """With no chat model, since routing must never call one."""
    toolkit = Toolkit(model=None, embedder=embedder, reranker=reranker, web=WebSearch())

    async def route(text, *, after=None, waiting=True, **fields):
        conversation = Conversation()
        if after:
            said = {"socratic": PROBLEM, "support": "I feel lonely", "qa": "What is a comet?"}
            conversation.add(after, said.get(after, ""), "What do you think?")
            if waiting:
                conversation.waiting = Waiting(skill=after, question="What do you think?")
        return await choose_skill(
            Turn(text=text, toolkit=toolkit, conversation=conversation, **fields)
        )

    return route


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("Why do leaves change colour in autumn?", "qa"),
        ("月亮为什么有圆有缺？", "qa"),
        ("A metal spoon is left in hot soup. Its handle becomes warm because", "qa"),
        (PROBLEM, "socratic"),
        ("4y - 1 = 19", "socratic"),
        ("妈妈买了24个橘子，平均放在4个盘子里，每盘几个？", "socratic"),
        (ESSAY, "essay"),
        (f"{ESSAY} " * 6 + "What do you think?", "essay"),
        (CHINESE_ESSAY, "essay"),
        ("I feel awful, nobody at school likes me", "support"),
        ("我最近特别难过，总想哭", "support"),
        ("can you test me on the water cycle?", "quiz"),
        ("根据第四章出十道选择题", "quiz"),
        ("第四章出三道题", "quiz"),
        ("I have a test tomorrow and I'm really scared", "support"),
        ("I came 28th out of 30 and they all made fun of me", "support"),
        ("ask me a few things about volcanoes", "quiz"),
        ("could I have some multiple choice on cells?", "quiz"),
        ("I have some questions about cells", "qa"),
        ("这节课的要点是什么", "summary"),
        ("How do you test for hydrogen?", "qa"),
        ("小明做了10道题，错了2道，做对了几道？", "socratic"),
        (f"Summarise this: {ESSAY * 6}", "summary"),
        (f"{ESSAY}\nCan you sum that up?", "summary"),
        (f"请概括一下：{CHINESE_ESSAY}", "summary"),
        ("Do you have a favourite colour?", "small_talk"),
        ("hello there", "small_talk"),
        ("谢谢啦", "small_talk"),
    ],
)
async def test_a_first_message_finds_its_skill(route, text, skill):
    assert await route(text) == skill


async def test_a_command_wins(route):
    assert await route(PROBLEM, requested="qa", after="support") == "qa"


@pytest.mark.parametrize(
    "text",
    [
        "19",
        "is it 12?",
        "why?",
        "I don't know",
        "just tell me the answer",
        "How many pencils are left?",
        "What is 4 times 6?",
        "why do I need to multiply?",
        "why do we have to multiply?",
        "wait what",
        "because its where parliament is",
        "this is so hard, I hate it",
        "ok thanks",
        "First I worked out the pencils in the boxes. There are four boxes with six pencils each. "
        "Then Ana gives five away, so I took those from the total and found what is left.",
        "give me another question",
        "总结一下：先算4乘6，再减去5",
        "不会做",
        "答案是多少？",
        "太难了，烦死了",
    ],
)
async def test_a_lesson_holds(route, text):
    assert await route(text, after="socratic") == "socratic"


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("By the way, why is the sky blue?", "qa"),
        ("why do we have seasons?", "qa"),
        ("btw who invented algebra", "qa"),
        ("wait whats photosynthesis", "qa"),
        ("quick question, why is blood red?", "qa"),
        ("for my history homework, when did augustus become emperor", "qa"),
        ("What is the capital of France?", "qa"),
        ("秦始皇是谁？", "qa"),
        ("quiz me instead", "quiz"),
        ("recap the lesson", "summary"),
        (ESSAY, "essay"),
        (CHINESE_ESSAY, "essay"),
        ("My parents are splitting up and I keep crying", "support"),
        ("我没有朋友，心里很难受", "support"),
    ],
)
async def test_a_lesson_lets_go_of_what_is_plainly_something_else(route, text, skill):
    assert await route(text, after="socratic") == skill


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("I don't know", "support"),
        ("the maths test mostly", "support"),
        ("what should I say to her?", "support"),
        ("我妈妈", "support"),
        ("What is photosynthesis?", "qa"),
        ("3x + 2 = 14", "socratic"),
        ("let's get back to the problem", "socratic"),
    ],
)
async def test_support_holds_until_she_turns_to_schoolwork(route, text, skill):
    assert await route(text, after="support") == skill


async def test_an_awaited_essay_is_taken_even_if_it_is_sad(route):
    sad = "I was lonely last year. I had no friends and I cried a lot. Then I joined the choir."

    assert await route(sad, after="essay") == "essay"
    assert await route("What is a volcano?", after="essay") == "qa"


async def test_an_awaited_text_is_summarised_and_not_assessed(route):
    assert await route(ESSAY, after="summary") == "summary"


@pytest.mark.parametrize("text", ["why?", "tell me more", "举个例子"])
async def test_a_follow_up_stays_with_the_answer(route, text):
    assert await route(text, after="qa", waiting=False) == "qa"


async def test_a_set_question_is_taught_although_it_asks_for_knowledge(route):
    question = "Which gas do plants take in from the air?"
    locks = [Lock("1", question, "carbon dioxide")]

    assert await route(question) == "qa"
    assert await route(question, locks=locks) == "socratic"


async def test_a_skill_that_is_switched_off_gives_way_to_one_that_fits(route):
    def without(switch):
        return replace(Switches.all_on(), **{switch: False})

    assert await route(PROBLEM, switches=without("socrates")) == "qa"
    assert await route("Why is the sea blue?", switches=without("general")) == "socratic"
    assert await route(ESSAY, switches=without("essay")) == "essay"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text())
def test_any_text_can_be_described(text):
    assert all("\n" not in feature and value > 0 for feature, value in describe(text).items())
