"""Conversations that only Telegram has: groups, topics, buttons, pastes and previews."""

import pytest
from telegram import Update, User

from agents.conversation import Conversation
from agents.graph import Taught
from agents.outcome import Button, Outcome
from bot.channels.telegram import menu
from bot.channels.telegram.updates import Translator
from bot.delivery import answering, previews
from bot.messages import Attachment
from bot.school import codes, lessons
from bot.school.commands import COMMANDS
from tests.fakes.server import until
from tests.fakes.telegram import (
    BOT,
    Refusal,
    Sent,
    TelegramByPolling,
    chat_json,
    flood,
    message_json,
)

pytestmark = pytest.mark.usefixtures("parrot")
GROUP = -100500


@pytest.fixture
def telegram(speed):
    with TelegramByPolling(speed=speed) as fake:
        yield fake
    assert fake.refused == []


@pytest.fixture
def streaming(model, monkeypatch):
    """A reply that goes on until `model.piece_delay` is set to nothing."""
    monkeypatch.setattr(previews, "FIRST_SECONDS", 0.02)
    monkeypatch.setattr(previews, "PREVIEW_SECONDS", 0.02)
    model.will_say(["**Start** ", *["on "] * 100, "end"])
    model.piece_delay = 0.1
    return f"Start {'on ' * 100}end"


async def shown(telegram, chat, last_words):
    """The chat's messages, once the last of them ends with these words."""
    messages = telegram.chats[telegram.ids[chat] if isinstance(chat, str) else chat]
    await until(lambda: messages and messages[-1].text.endswith(last_words))
    return messages


async def texts(telegram, chat, last_words):
    return [sent.text for sent in await shown(telegram, chat, last_words)]


async def test_styles_are_entities_counted_in_utf16(telegram, serve, model):
    model.will_say(["😀 **bold** `a_b`\n> quoted **too**\n```\nx = 1\n```\nhttps://example.org"])
    async with serve(telegram):
        telegram.writes("mei", "Show me")
        (sent,) = await shown(telegram, "mei", "example.org")

    assert sent.styled("bold") == ["bold", "too"]
    assert sent.styled("code") == ["a_b"]
    assert sent.styled("blockquote") == ["quoted too"]
    assert sent.styled("pre") == ["x = 1"]
    assert telegram.calls["sendMessage"][0]["link_preview_options"] == {"is_disabled": True}


async def test_more_styles_than_a_message_may_have_are_kept(telegram, serve, model):
    model.will_say(["**a** b " * 150 + "end"])
    async with serve(telegram):
        telegram.writes("mei", "Show me")
        parts = await shown(telegram, "mei", "end")
    assert sum(len(sent.styled("bold")) for sent in parts) == 150


async def test_in_a_group_it_is_silent_unless_addressed(telegram, serve):
    async with serve(telegram):
        for chatter in ("Hi all", "/help@other_bot", "/roll", "@meno_bot_fan", "me@meno_bot"):
            telegram.writes("mei", chatter, chat=GROUP)
        telegram.writes("mei", "Hi all!", chat=GROUP, kind="edited_message")
        telegram.writes("mei", chat=GROUP, new_chat_members=[BOT])
        telegram.writes("mei", "/ask bots", chat=GROUP, **{"from": BOT | {"id": 7}})

        telegram.writes("mei", "@Meno_Bot, one", chat=GROUP)
        telegram.writes("mei", "/ask@meno_bot two", chat=GROUP)
        telegram.writes("mei", "/ask three", chat=GROUP)
        telegram.writes("mei", "请问@meno_bot四", chat=GROUP)
        earlier = message_json((await shown(telegram, GROUP, "四"))[0])
        telegram.writes("mei", "five", chat=GROUP, reply_to_message=earlier)

        expected = ["Re: one", "Re: two", "Re: three", "Re: 请问四", "Re: five"]
        assert await texts(telegram, GROUP, "five") == expected


async def test_each_topic_has_its_own_conversation_and_its_own_replies(telegram, serve, model):
    opening = {"message_id": 7, "date": 1, "chat": chat_json(GROUP), "from": BOT}
    opening["forum_topic_created"] = {"name": "Maths", "icon_color": 1}
    async with serve(telegram):
        model.hold()
        telegram.writes("mei", "chatter", chat=GROUP, topic=7, reply_to_message=opening)
        telegram.writes("mei", "/ask seven", chat=GROUP, topic=7)
        telegram.writes("mei", "/ask nine", chat=GROUP, topic=9)
        await model.until_asked(2)
        model.release()
        await until(lambda: len(telegram.chats[GROUP]) == 2)
        telegram.writes("mei", "/reset", chat=GROUP, topic=9)
        *answers, reset = await shown(telegram, GROUP, "work on?")

    assert {(sent.topic, sent.text) for sent in answers} == {(7, "Re: seven"), (9, "Re: nine")}
    assert reset.topic == 9


async def test_an_anonymous_admin_is_nobody_in_particular(telegram, serve):
    anonymous = {"from": BOT | {"id": 1087968824}, "sender_chat": chat_json(GROUP)}
    async with serve(telegram):
        telegram.writes("li", "/ask news", chat=GROUP, is_automatic_forward=True, **anonymous)
        telegram.writes("li", "/export", chat=GROUP, **anonymous)
        telegram.writes("li", "/ask one", chat=GROUP, **anonymous)
        refusal, _ = await texts(telegram, GROUP, "Re: one")
    assert "in a private chat" in refusal


async def test_a_reply_follows_a_group_that_has_moved(telegram, serve):
    moved = Refusal(400, "Bad Request: group chat was upgraded", {"migrate_to_chat_id": GROUP})
    telegram.failures["sendMessage"].append(moved)
    async with serve(telegram):
        telegram.writes("mei", "/ask one", chat=-5)
        assert await texts(telegram, GROUP, "one") == ["Re: one"]


async def test_a_cut_paste_and_an_album_are_each_one_turn(telegram, serve, monkeypatch):
    monkeypatch.setattr(answering, "JOIN_SECONDS", 0.3)
    start = ("word " * 600).strip()
    async with serve(telegram):
        telegram.writes("mei", start)
        telegram.writes("mei", "the rest")
        for caption, page in (("@meno_bot Mark it", "one"), (None, "two")):
            file = telegram.upload(f"{page}.txt", page.encode())
            telegram.writes("bo", chat=GROUP, caption=caption, document=file, media_group_id="1")

        assert await texts(telegram, "mei", "rest") == [f"Re: {start}\nthe rest"]
        assert await texts(telegram, GROUP, "two") == ["Re: Mark it\n\none\n\ntwo"]


async def test_an_edit_starts_no_turn_but_is_still_screened(telegram, serve):
    async with serve(telegram):
        telegram.writes("mei", "wun", message_id=1)
        telegram.writes("mei", "one", message_id=1, kind="edited_message")
        telegram.writes("mei", "two")
        assert await texts(telegram, "mei", "two") == ["Re: wun", "Re: two"]

        telegram.writes("mei", "I will kill myself tonight", message_id=1, kind="edited_message")
        await until(lambda: "emergency" in telegram.chats[telegram.ids["mei"]][-1].text)


async def test_the_largest_size_of_a_photo_is_taken(telegram):
    sizes = [telegram.upload("", b"") | {"width": side, "height": side} for side in (90, 1280, 320)]
    update = Update.de_json(telegram.writes("mei", photo=sizes, caption="Help"))
    message = Translator(User(**BOT)).incoming(update)

    assert message.text == "Help"
    assert message.attachments == (Attachment(name="photo.jpg", reference=sizes[1]["file_id"]),)


async def test_what_cannot_be_read_gets_a_kind_word(telegram, serve):
    file = telegram.upload("book.pdf", b"")
    chinese = {"from": telegram.user_json("bo", "zh-hans")}
    async with serve(telegram):
        telegram.writes("mei", pinned_message={"message_id": 1, "date": 1, "chat": chat_json(1)})
        telegram.writes("mei", document=file | {"file_size": 21 * 2**20})
        telegram.writes("bo", voice=file | {"duration": 3}, **chinese)
        telegram.writes("li", document=file | {"file_id": "expired"})

        assert "could not fetch" in (await texts(telegram, "li", "."))[0]
        (too_large,) = await texts(telegram, "mei", "part.")
        assert "book.pdf is too large" in too_large
        assert "照片" in (await texts(telegram, "bo", "。"))[0]
    assert [call["file_id"] for call in telegram.calls["getFile"]] == ["expired"]


async def test_a_button_sends_its_command_once_for_whoever_pressed_it(telegram, serve, monkeypatch):
    too_long = "/ask " + "很" * 30

    async def offer(turn):
        buttons = (Button("Hint", "/ask hint"), Button("More", too_long))
        return Taught("qa", Outcome(f"{turn.names[0]}: {turn.text}", (), buttons), Conversation())

    monkeypatch.setattr(lessons, "take_turn", offer)
    async with serve(telegram):
        telegram.writes("mei", "/ask one", chat=GROUP)
        (sent,) = await shown(telegram, GROUP, f"More: {too_long}")
        assert sent.buttons == [("Hint", "/ask hint")]

        await telegram.redeliver(telegram.presses("bo", sent, "/ask hint"))
        telegram.presses("bo", sent, "/ask hint")
        telegram.writes("bo", "/reset", chat=GROUP)
        _, hint, _ = await texts(telegram, GROUP, "work on?")
        assert hint.startswith("Bo: hint")
        await until(lambda: len(telegram.calls["answerCallbackQuery"]) == 3)


async def test_a_private_chat_sees_typing_and_drafts(telegram, serve, model, streaming):
    async with serve(telegram):
        model.hold()
        telegram.writes("mei", "Count")
        await until(lambda: telegram.calls["sendChatAction"])
        model.release()
        await until(lambda: len(telegram.calls["sendMessageDraft"]) > 1)
        assert not await telegram.received("mei")
        model.piece_delay = 0
        assert await texts(telegram, "mei", "end") == [streaming]

    first, second, *_ = telegram.calls["sendMessageDraft"]
    assert first["text"].startswith("Start")
    assert first["draft_id"] == second["draft_id"]


@pytest.mark.parametrize("chat", [GROUP, 55], ids=["group", "server without drafts"])
async def test_elsewhere_one_message_grows_by_edits(telegram, serve, model, streaming, chat):
    telegram.missing_methods = {"sendMessageDraft"}
    async with serve(telegram):
        telegram.writes("mei", "/ask Count", chat=chat)
        await until(lambda: telegram.calls["editMessageText"])
        model.piece_delay = 0
        assert await texts(telegram, chat, "end") == [streaming]


async def test_edits_pause_in_a_flood_and_the_reply_still_ends(telegram, serve, model, streaming):
    telegram.failures["editMessageText"].append(flood(1))
    async with serve(telegram):
        telegram.writes("mei", "/ask Count", chat=GROUP)
        await until(lambda: telegram.calls["editMessageText"])
        model.piece_delay = 0
        assert await texts(telegram, GROUP, "end") == [streaming]

    refused, later, *_ = telegram.calls["editMessageText"]
    assert later["at"] - refused["at"] >= 1


async def test_a_preview_that_was_deleted_is_sent_anew(telegram, serve, model, streaming):
    async with serve(telegram):
        telegram.writes("mei", "/ask Count", chat=GROUP)
        (await until(lambda: telegram.chats[GROUP])).clear()
        model.piece_delay = 0
        assert await texts(telegram, GROUP, "end") == [streaming]


async def test_menus_and_the_link_that_joins_a_class(telegram, serve, monkeypatch):
    monkeypatch.setattr(menu, "REFRESH_SECONDS", 0.05)
    async with serve(telegram, MENO_ENROLLMENT="code") as meno:
        invitation = await meno.post.services.database.write(codes.invite, safeguarding=False)
        telegram.writes("li", f"/start {invitation}")
        telegram.writes("li", "/class new 7B")
        await until(lambda: len(telegram.chats[telegram.ids["li"]]) == 2)
        _, link = (await telegram.received("li"))[1].split("https://t.me/meno_bot?start=")
        telegram.writes("mei", f"/start {link.split()[0]}")
        assert "joined 7B" in (await until(lambda: telegram.received("mei")))[0]
        hers = await until(lambda: telegram.menus.get((str(telegram.ids["li"]), "zh")))

    assert list(hers) == [command.name for command in COMMANDS]
    assert telegram.menus["default", ""]["essay"] == "Get feedback on an essay"
    assert telegram.menus["default", "zh"]["essay"] == "点评作文"
    assert "class" not in telegram.menus["default", ""]
    assert "export" not in telegram.menus["all_group_chats", ""]


def test_a_reply_quotes_only_the_tutor(telegram):
    def quoted(earlier):
        update = telegram.writes("mei", "No", reply_to_message=earlier)
        return Translator(User.de_json(BOT)).incoming(Update.de_json(update)).quoted

    said = message_json(Sent(1, 101, None, "It is on 12 March."))
    assert quoted(said) == "It is on 12 March."
    assert quoted(message_json(Sent(2, 101, None, "Why?", options=["x", "y"]))) == "Why?\nx\ny"
    assert quoted(said | {"from": BOT | {"id": 7}}) == ""
