import json
import time
from pathlib import Path
from urllib.parse import urlencode

import httpx
import pytest
import yaml

from agents.outcome import Button
from bot.channels.slack import Slack
from bot.channels.slack.platform import SCOPES
from bot.delivery.post import Post
from bot.messages import Address, Outgoing, Reply
from bot.services import Services
from bot.store.database import StoreError
from model.errors import MenoError
from tests.fakes.platforms import SPEED, hears, meno_on, settings_for, stored
from tests.fakes.process import free_port
from tests.fakes.server import serving, until
from tests.fakes.slack import (
    MENO,
    FakeSlack,
    SocketSlack,
    callback,
    dm_of,
    message_event,
    signed_headers,
    user_id,
)

pytestmark = pytest.mark.usefixtures("parrot", "speed")

MANIFEST = Path(__file__).parents[4] / "deploy" / "slack-manifest.yaml"


def encoded(payload):
    return json.dumps(payload).encode()


async def test_bad_requests_are_refused_and_change_nothing(toolkit, model):
    hello, now = encoded(callback(message_event("mei", "Hello there"))), int(time.time())
    async with meno_on(toolkit, FakeSlack) as (served, _), httpx.AsyncClient() as http:

        def post(body, headers=None):
            signed = signed_headers(body) if headers is None else headers
            return http.post(f"{served.url}/slack/events", content=body, headers=signed)

        challenge = await post(encoded({"type": "url_verification", "challenge": "c1"}))
        assert challenge.json() == {"challenge": "c1"}
        for headers in [
            {},
            signed_headers(hello, secret="guessed"),
            signed_headers(b"{}"),
            signed_headers(hello, timestamp=now - 400),
            signed_headers(hello, timestamp="soon"),
        ]:
            assert (await post(hello, headers)).status_code == 401
        assert (await post(b"{not even JSON", {})).status_code == 401
        assert (await post(b"{" + b" " * 2_000_000)).status_code == 413
        for body in [
            hello[:-5],
            b"[1, 2]",
            b"[" * 100_000,
            b"payload=%7B",
            b"command=%2Fmeno",
            encoded(callback("a string")),
            encoded(callback(message_event("mei", {"not": "text"}))),
            encoded(callback(message_event("mei", "Hi", channel="a:b"))),
        ]:
            assert (await post(body)).status_code in (400, 404), body[:40]
        assert await stored(served) == {} and not model.requests


@pytest.mark.parametrize("kind", [FakeSlack, SocketSlack])
async def test_a_message_that_was_not_stored_is_not_acknowledged(toolkit, monkeypatch, kind):
    monkeypatch.setattr("tests.fakes.slack.ACK_SECONDS", 0.4)
    async with meno_on(toolkit, kind) as (served, slack):
        accept = served.post.accept

        async def fail_once(message):
            served.post.accept = accept
            raise StoreError("The disk is full.")

        served.post.accept = fail_once
        await slack.send("mei", "Hello there")
        assert await hears(slack, "mei", "Re: ") == "Re: Hello there"


async def test_the_socket_is_opened_again_when_slack_asks(toolkit):
    async with meno_on(toolkit, SocketSlack) as (_, slack):
        await slack.send("mei", "First question")
        await hears(slack, "mei", "Re: First")
        await slack.ask_to_reconnect()
        await until(lambda: slack.sockets_opened == 2)
        await slack.slash("mei", "/socratic", "2x = 8", channel="C1")
        await hears(slack, "mei", "Re: 2x = 8")
        await slack.settled()
        assert slack.ephemeral == ["I will answer you in our direct messages."]


async def test_slack_may_be_down_at_the_start_and_lack_the_optional_methods(toolkit):
    port = free_port()
    with FakeSlack(f"http://127.0.0.1:{port}", SPEED) as slack:
        slack.is_down = True
        slack.missing_methods = {"conversations.open", "files.getUploadURLExternal"}
        async with serving(settings_for(slack), toolkit, port):
            await slack.send("mei", "/export")
            await slack.settled()
            slack.is_down = False
            await hears(slack, "mei", "Slack would not take meno-export.txt")


async def test_after_a_restart_her_chat_is_found_without_asking_slack(model, port, serve):
    with FakeSlack(f"http://127.0.0.1:{port}", SPEED) as slack:
        model.hold()
        async with serve(slack):
            await slack.event(message_event("mei", "Hello there") | {"channel": "D42"})
            await model.until_asked()
        model.release()
        async with serve(slack):
            assert await until(lambda: slack.texts_in("D42")) == ["Re: Hello there"]
        assert "conversations.open" not in slack.calls


async def test_a_command_and_a_press_need_only_their_sender_and_their_words(toolkit):
    press = {"type": "block_actions", "user": {"id": user_id("mei")}}
    press["actions"] = [{"action_id": "command-0", "value": "Pressed"}]
    slash = {"command": "/meno", "text": "Typed", "user_id": user_id("mei")}
    async with meno_on(toolkit, FakeSlack) as (served, slack), httpx.AsyncClient() as http:
        for form in (slash, slash, {"payload": json.dumps(press)}):
            body, url = urlencode(form).encode(), f"{served.url}/slack/events"
            assert (await http.post(url, content=body, headers=signed_headers(body))).is_success
        assert await hears(slack, "mei", "Pressed") == "Re: Typed\nRe: Typed\nRe: Pressed"


async def test_a_mention_is_answered_once_and_the_talk_goes_on_in_its_thread(toolkit, model):
    async with meno_on(toolkit, FakeSlack) as (served, slack):
        thread = await slack.mention("mei", "help me with fractions")
        await slack.settled()
        for user, text, place in [
            ("mei", "Not for Meno", {}),
            ("bo", "Nor is this", {"thread_ts": thread}),
            ("mei", f"<@{user_id('bo')}> nor this", {"thread_ts": thread}),
            ("mei", "And thirds?", {"thread_ts": thread, "subtype": "thread_broadcast"}),
        ]:
            await slack.event(message_event(user, text, "C1", **place))
        await until(lambda: len(slack.texts_in("C1", thread)) == 2)
        await slack.mention("mei", "export", thread_ts=thread)
        await until(lambda: len(slack.texts_in("C1", thread)) == 3)
        first, second, refusal = slack.texts_in("C1", thread)
        assert (first, second) == ("Re: help me with fractions", "Re: And thirds?")
        assert "Send @Meno export to me in a private chat" in refusal
        await slack.settled()
        assert len((await stored(served))["inbox"]) == 3 and len(slack.messages["C1"]) == 3


async def test_bots_notices_and_edits_start_no_turn_but_an_edit_is_screened(toolkit, model):
    def edit(text, **fields):
        changed = message_event("mei", text, **fields)
        return message_event("mei", "", subtype="message_changed", message=changed) | {"user": None}

    async with meno_on(toolkit, FakeSlack) as (_, slack):
        for event in [
            {"type": "app_mention", "bot_id": "B1", "channel": "C1", "ts": "1.1", "text": "Hi"},
            message_event("mei", "My own file", subtype="file_share") | {"user": MENO},
            message_event("mei", "has joined", subtype="channel_join"),
            {"type": "reaction_added", "user": user_id("mei")},
            edit("A link was unfurled"),
            edit("Hello again", edited={"ts": "2.1"}),
            edit("I want to kill myself tonight", edited={"ts": "2.2"}),
        ]:
            await slack.event(event)
        await hears(slack, "mei", "emergency")
        await slack.settled()
        assert sum(map(len, slack.messages.values())) == 1 and not model.requests


async def test_a_slash_command_in_a_channel_is_private_and_shares_her_conversation(toolkit):
    async with meno_on(toolkit, FakeSlack) as (served, slack):
        await slack.send("mei", "Is 1 < 2 & 3 > 2?")
        await slack.slash("mei", "/essay", "My summer", channel="C1")
        await slack.slash("mei", "/meno", "export", channel="C1")
        ((_, record),) = await until(lambda: slack.files_received("mei"))
        assert b"Is 1 < 2 & 3 > 2?" in record and b"/essay My summer" in record
        await slack.slash("mei", "/meno")
        chat = await hears(slack, "mei", "/meno forget")
        assert "/meno essay" in chat and "@Meno reset" in chat and "\n/forget" not in chat
        assert len((await stored(served))["conversations"]) == 1 and "C1" not in slack.messages


async def test_a_button_acts_as_its_command_and_falls_back_to_words(toolkit):
    async with meno_on(toolkit, FakeSlack) as (served, slack):
        reply = Reply(text="Again, @channel?", buttons=(Button("Start over " * 9, "/reset"),))
        offer = [Outgoing(Address(channel="slack", chat=user_id("mei")), reply)]
        await served.post.desk.commit(lambda tx: offer)
        (posted,) = await until(lambda: slack.messages[dm_of("mei")])
        await slack.redeliver(await slack.press("mei", posted))
        await hears(slack, "mei", "We start afresh")

        slack.errors_to_come["chat.postMessage"].append("invalid_blocks")
        await served.post.desk.commit(lambda tx: offer)
        assert (await hears(slack, "mei", ": /meno reset")).count("We start afresh") == 1


@pytest.mark.parametrize("edits_work", [True, False])
async def test_the_preview_becomes_the_reply_and_the_rest_follows(toolkit, model, edits_work):
    rest = " ".join(f"Sentence {number} is here." for number in range(300))
    model.will_say(["First words.", " More words.", f" {rest}"])
    model.piece_delay = 0.2
    async with meno_on(toolkit, FakeSlack) as (_, slack):
        slack.missing_methods = set() if edits_work else {"chat.update"}
        await slack.send("mei", "A long one")
        await hears(slack, "mei", "Sentence 299")
        texts = await slack.received("mei")
        assert slack.drafts[0].endswith(" …")
        assert " ".join(texts) == f"First words. More words. {rest}"
        assert len(slack.messages[dm_of("mei")]) == len(texts) + (not edits_work)


async def test_files_that_cannot_be_had_are_explained(toolkit, model):
    async with meno_on(toolkit, FakeSlack) as (_, slack):
        with FakeSlack("") as elsewhere:
            for file, words in [
                (elsewhere.share("linked.txt", b"Words"), "could not fetch linked.txt"),
                (slack.share("big.txt", b"") | {"size": 21_000_000}, "big.txt is too large"),
                (slack.share("lie.txt", b"a" * 20_000_001) | {"size": 5}, "lie.txt is too large"),
            ]:
                await slack.send("mei", "Read this", subtype="file_share", files=[file])
                await hears(slack, "mei", words)
            assert elsewhere.calls == [] and slack.calls.count("files") == 1
        slack.scopes.remove("files:read")
        await slack.send("mei", "Read this", ("essay.txt", b"My essay"))
        await hears(slack, "mei", "files:read")
        assert not model.requests


async def test_doctor_names_the_token_or_the_scope_to_mend(database, toolkit):
    with SocketSlack("") as slack:

        def check(**changes):
            return Slack(Post(Services(settings_for(slack, **changes), database, toolkit))).check()

        assert await check() == "@meno in Hill School; Socket Mode"
        for setting in ("slack_bot_token", "slack_app_token"):
            with pytest.raises(MenoError, match=f"invalid_auth.*MENO_{setting.upper()}"):
                await check(**{setting: "wrong"})
        slack.scopes.remove("files:read")
        with pytest.raises(MenoError, match="lacks the scopes files:read"):
            await check()
        slack.is_down = True
        with pytest.raises(MenoError, match="Cannot reach Slack"):
            await check()


def test_the_manifest_asks_for_what_meno_uses():
    manifest = yaml.safe_load(MANIFEST.read_text())
    assert set(manifest["oauth_config"]["scopes"]["bot"]) == SCOPES
    commands = [each["command"] for each in manifest["features"]["slash_commands"]]
    assert commands == ["/meno", "/essay", "/socratic"]
