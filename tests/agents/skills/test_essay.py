import re
from dataclasses import replace

import pytest

from agents.essays.evidence import examine
from agents.essays.scale import Scale
from agents.essays.standard import Standard
from agents.essays.style import with_style
from agents.skills.essay.drafts import without_lead_in
from model.errors import ModelUnavailable
from model.serving.encoders import Embedder
from prompts.markup import unescape
from tests.fakes.essays import (
    STRONG,
    STRONG_ZH,
    WEAK,
    WEAK_ZH,
    ReadsOneWord,
    garden_class,
    shuffled,
)


def quotations(reply):
    text = unescape(reply)
    return re.findall(r"^> (.+)$", text, re.MULTILINE) + re.findall(r"“([^”]+)”", text)


def score_in(taught):
    return float(re.search(r"(?:score: |得分：)([\d.]+)", taught.outcome.text)[1])


async def hands_in(pupil, text, **fields):
    return await pupil.says(text, requested="essay", **fields)


async def test_the_reply_leads_with_her_best_sentence_an_estimate_and_two_priorities(dialogue):
    reply = (await hands_in(dialogue(), WEAK)).outcome

    assert reply.text.startswith("**Your best sentence**\n> ")
    assert "Estimated score" in reply.text and "no teacher's marks" in reply.text
    assert re.search(r"Content [\d.]+ · Expression [\d.]+ · Paragraphs [\d.]+", reply.text)
    assert re.findall(r"^(\d)\. ", reply.text, re.MULTILINE) == ["1", "2"]
    assert "“a apple” → **an apple**" in reply.text
    assert [button.command for button in reply.buttons] == ["/essay more"]


@pytest.mark.parametrize(("strong", "weak"), [(STRONG, WEAK), (STRONG_ZH, WEAK_ZH)])
async def test_the_better_essay_scores_higher_and_every_quotation_is_hers(dialogue, strong, weak):
    scores = []
    for essay in (strong, weak):
        mei = dialogue()
        first = await hands_in(mei, essay)
        more = await hands_in(mei, "more", language=mei.conversation.language)
        scores.append(score_in(first))
        quoted = quotations(first.outcome.text + "\n" + more.outcome.text)
        assert len(quoted) >= 3
        assert [quote for quote in quoted if quote not in essay] == []
    assert scores[0] > scores[1]


async def test_the_rest_is_a_tap_away_and_needs_no_model(dialogue, model):
    mei = dialogue()
    await hands_in(mei, STRONG)
    asked = len(model.requests)

    more = (await hands_in(mei, "more")).outcome.text

    for heading in ("The whole", "Content", "Expression", "Paragraphs", "More standout sentences"):
        assert f"**{heading}**" in more
    assert len(model.requests) == asked


async def test_her_score_is_shown_before_the_model_is_asked(dialogue, model):
    mei = dialogue()
    model.go_down()

    with pytest.raises(ModelUnavailable):
        await hands_in(mei, STRONG)

    assert "Estimated score" in mei.drafts[0] and "Your best sentence" in mei.drafts[0]


async def test_a_remark_about_the_sentence_follows_what_was_shown(dialogue, model):
    question = "What did waiting teach the children?"
    model.always_say({"comment": question})
    mei = dialogue()

    reply = (await hands_in(mei, STRONG)).outcome.text

    assert reply.startswith(mei.drafts[0])
    assert f"> Waiting is important for children.\n{question}" in reply
    assert all("first lesson was patience" not in request.prompt for request in model.requests)


@pytest.mark.parametrize(
    "hostile",
    [
        {"comment": 'Why do you write "the garden sang to us" about waiting and children?'},
        {"comment": "Could you write that children who wait for a radish grow patient and wise?"},
        {"comment": "Did you know that waiting and children earn you 6 out of 6?"},
        {"score": 6},
        "{not json",
    ],
)
async def test_a_hostile_model_adds_nothing_and_takes_nothing_away(dialogue, model, hostile):
    model.always_say(hostile)
    mei = dialogue()

    reply = (await hands_in(mei, STRONG)).outcome.text

    assert reply.removeprefix(mei.drafts[0]).strip().startswith("Send me your next draft")


async def test_a_model_without_chinese_is_not_asked(dialogue, model):
    model.name = "SmolLM2-test"

    reply = (await hands_in(dialogue(), WEAK_ZH)).outcome.text

    assert model.requests == []
    assert "估计得分" in reply and "不会写中文" in reply and "把长句断开" in reply


async def test_an_essay_may_come_in_several_messages(dialogue):
    paragraphs = STRONG.split("\n\n")
    mei = dialogue()
    assert "Send me your essay" in (await hands_in(mei, "")).outcome.text

    await mei.says("\n\n".join(paragraphs[:3]))
    joined = await mei.says("\n\n".join(paragraphs[3:]))

    assert "your 2 messages as one essay" in joined.outcome.text
    assert score_in(joined) == score_in(await hands_in(dialogue(), STRONG))
    assert "as one essay" not in (await hands_in(mei, "apart")).outcome.text


async def test_two_texts_sent_as_essays_can_be_joined_with_a_tap(dialogue):
    paragraphs = STRONG.split("\n\n")
    mei = dialogue()
    await hands_in(mei, "\n\n".join(paragraphs[:2]))
    second = await hands_in(mei, "\n\n".join(paragraphs[2:]))
    assert "/essay join" in [button.command for button in second.outcome.buttons]

    assert "your 2 messages as one essay" in (await hands_in(mei, "join")).outcome.text


async def test_a_second_draft_is_compared_with_the_first(dialogue):
    mended = (
        WEAK.replace("becuase", "because").replace("beleive", "believe").replace("dont", "hates")
    )
    mei = dialogue()
    await hands_in(mei, WEAK)
    await hands_in(mei, "")

    reply = (await mei.says(mended)).outcome.text

    assert "Since your last draft" in reply
    assert "New or changed sentences: 3." in reply
    assert "No longer on my list: spelling." in reply


async def test_a_long_essay_is_read_to_its_end(dialogue):
    essays, _ = garden_class(30)
    long = "\n\n".join(essays.values()) + "\n\nThe school garden is realy worth the effort."
    mei = dialogue()
    await hands_in(mei, long)

    assert "“realy” → **really**" in (await hands_in(mei, "more")).outcome.text


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("Write an essay about school gardens for me", "The writing has to be yours"),
        ("帮我写一篇关于春天的作文", "作文要你自己写"),
        ("Gardens are nice to have.", "too little to assess"),
        (shuffled(STRONG), "seem shuffled"),
    ],
)
async def test_what_is_not_her_essay_gets_no_score(dialogue, model, message, reply):
    assert reply in (await hands_in(dialogue(), message)).outcome.text
    assert model.requests == []


async def test_a_short_essay_is_not_taken_for_a_request(dialogue):
    short = (
        "I do think it is right to keep a school garden. Pupils learn where food comes from, "
        "and they get fresh air between their lessons."
    )

    assert "Estimated score" in (await hands_in(dialogue(), short)).outcome.text


async def test_her_request_before_the_essay_is_not_part_of_it(dialogue):
    plain = await hands_in(dialogue(), WEAK)
    asked = await hands_in(dialogue(), f"Hi, can you please check my essay?\n{WEAK}")

    assert asked.outcome.text == plain.outcome.text


async def test_spelling_read_from_a_photo_is_not_held_up_to_her(dialogue):
    mei = dialogue()
    await hands_in(mei, WEAK, read_from="photo")

    assert "Check your spelling" not in (await hands_in(mei, "more")).outcome.text


async def test_a_class_standard_gives_the_teachers_scale(dialogue, embedder):
    essays, marks = garden_class(6)
    letters = Standard("en", Scale.stated("F:A"), Standard.built_in("en").rubric)
    marked = [(examine(essays[id_], embedder), min(mark - 1, 4)) for id_, mark in marks.items()]
    standard, _ = letters.taught_by(marked)

    reply = (await hands_in(dialogue(essay_standard=standard.dumps()), STRONG)).outcome.text

    assert "Estimated score: A**" in reply and "6 essays that your teacher marked" in reply


async def test_a_standard_that_weighs_style_is_followed_only_while_style_can_be_read(
    dialogue, toolkit, embedder, monkeypatch
):
    essays, marks = garden_class(6)
    monkeypatch.setattr("agents.essays.style.MARKS_FOR_STYLE", len(marks))
    read = [with_style(examine(text, embedder), ReadsOneWord()) for text in essays.values()]
    standard, _ = Standard.built_in("en").taught_by(list(zip(read, marks.values(), strict=True)))

    async def reply_with(reader):
        mei = dialogue(essay_standard=standard.dumps())
        school = replace(toolkit, style_reader=reader)
        await hands_in(mei, STRONG, toolkit=school)
        return (await hands_in(mei, f"{STRONG} I miss our garden.", toolkit=school)).outcome.text

    followed, estimated = await reply_with(ReadsOneWord()), await reply_with(Embedder("/no/such"))

    assert "6 essays that your teacher marked" in followed and "Since your last draft" in followed
    assert "no teacher's marks are behind it" in estimated and "Since your last draft" in estimated


@pytest.mark.parametrize(
    "short",
    [
        "I like to write a diary every night. It helps me remember the happy days with my family "
        "and my friends at school.",
        "生日那天，妈妈给我写了一封信。她在信里说，希望我做一个诚实勇敢的孩子。我读完以后很感动，把信放在枕头下面。",
    ],
)
async def test_an_essay_about_writing_is_no_request_to_write_one(dialogue, short):
    assert score_in(await hands_in(dialogue(), short))


@pytest.mark.parametrize(
    "opening",
    [
        "In seventh grade I wrote an essay about my dog.",
        "Schools should check every essay for cheating.",
        "This is the story of my first draft horse.",
        "这是我第一次参加作文比赛。",
        "老师请我们修改作文。",
    ],
)
def test_her_first_sentence_is_kept(opening):
    assert without_lead_in(f"{opening}\nThe rest.") == (f"{opening}\nThe rest.", False)


@pytest.mark.parametrize(
    ("request_", "is_redraft"),
    [
        ("What do you think of my essay?", False),
        ("please mark this", False),
        ("Here is my essay. Could you check this for me?", False),
        ("Thanks! Here's my second draft:", True),
        ("老师好，请帮我看看这篇作文：", False),
        ("这是我的第二稿。", True),
    ],
)
def test_words_to_the_tutor_are_not_her_first_sentence(request_, is_redraft):
    assert without_lead_in(f"{request_}\nThe rest.") == ("The rest.", is_redraft)
