import asyncio
import logging

import httpx
import pytest
from sqlalchemy import func, select, text

from bot.channels.channel import Held, MaybeSent, TryLater, Undeliverable
from bot.delivery import patience
from bot.delivery.lanes import Lane
from bot.logs import DiscreetFormatter
from bot.messages import Address, Outgoing, Reply
from bot.school import lessons, privacy
from bot.store import inbox, outbox
from bot.store.database import StoreError
from bot.store.inbox import Stage
from bot.store.tables.school import transcript
from tests.fakes.server import until

sqlite_only = pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)


async def recorded(board):
    count = select(func.count()).select_from(transcript)
    return await board.post.services.database.read(lambda tx: tx.scalar(count))


async def test_order_holds_in_each_conversation_and_redeliveries_are_dropped(start):
    async with start() as board:
        messages = [board.message(user, f"{user} {n}") for n in range(5) for user in "abc"]
        for message in messages + messages:
            await board.post.accept(message)

        for user in "abc":
            expected = [f"Re: {user} {n}" for n in range(5)]
            await until(lambda user=user, expected=expected: board.shown_to(user) == expected)
        assert await recorded(board) == 15


async def test_conversations_run_side_by_side_and_help_overtakes_waiting_turns(start, model):
    async with start() as board:
        model.hold()
        await board.hears("mei", "one", "two")
        await board.hears("bo", "three")
        await model.until_asked(2)

        await board.hears("mei", "/help")
        assert "/socratic" in (await board.replies("mei"))[0]
        model.release()
        await until(lambda: board.shown_to("mei")[1:] == ["Re: one", "Re: two"])


async def test_help_in_a_crisis_waits_for_no_turn_no_code_and_no_model(start, model):
    async with start(enrollment="code") as board:
        model.go_down()
        await board.hears("sam", "I am going to kill myself tonight")

        assert "emergency" in (await board.replies("sam"))[0]


async def test_while_the_model_is_down_she_is_told_and_later_answered(start, model):
    async with start() as board:
        model.go_down()
        await board.hears("mei", "one")
        await board.replies("mei")
        await board.hears("mei", "two", "/settings")
        first, second, settings = await board.replies("mei", 3)
        assert "kept your message" in first
        assert second == first
        assert "Grade" in settings

        model.come_back()
        await until(lambda: board.shown_to("mei")[3:] == ["Re: one", "Re: two"])


async def test_a_restart_answers_what_was_in_flight_over_its_preview(start, model):
    model.will_say(["First ", *["words "] * 200])
    model.piece_delay = 0.1
    async with start() as board:
        await board.hears("mei", "one", "two")
        assert (await board.replies("mei"))[0].startswith("First")
    model.piece_delay = 0

    async with start() as board:
        await until(lambda: board.shown_to("mei") == ["Re: one", "Re: two"])
        assert await recorded(board) == 2


async def test_a_clean_stop_in_the_middle_of_a_send_repeats_nothing(start):
    async with start() as board:
        board.lag = 0.5
        await board.hears("mei", "one")
        await until(lambda: board.shown_to("mei") == ["Re: one"])
    board.lag = 0

    async with start() as board:
        await board.hears("mei", "two")
        await until(lambda: "Re: two" in board.shown_to("mei"))
        assert board.tries == 2


@sqlite_only
@pytest.mark.parametrize(("table", "write"), [(inbox, "finish"), (outbox, "remove")])
async def test_a_full_disk_repeats_neither_a_turn_nor_a_reply(
    start, model, monkeypatch, table, write
):
    failures, real = [StoreError("The disk is full.")] * 2, getattr(table, write)

    def write_later(*arguments):
        if failures:
            raise failures.pop()
        real(*arguments)

    monkeypatch.setattr(table, write, write_later)
    monkeypatch.setattr(patience, "RETRY_SECONDS", 0.01)
    async with start() as board:
        await board.hears("mei", "one", "two")

        await until(lambda: "Re: two" in board.shown_to("mei"))
        assert (len(model.requests), board.tries) == (2, 2)


@sqlite_only
async def test_help_in_a_crisis_goes_ahead_of_replies_that_are_being_sent(start):
    mei = Address(channel="board", chat="mei")
    async with start() as board:
        board.lag = 0.1
        backlog = [Outgoing(mei, Reply(text="later"))] * 30
        await board.post.desk.commit(lambda tx: backlog)
        await board.replies("mei")
        await board.post.desk.commit(lambda tx: [Outgoing(mei, Reply(text="now", urgent=True))])

        await until(lambda: "now" in board.shown_to("mei"))
        assert board.shown_to("mei").index("now") < len(backlog)


async def test_the_retention_sweep_spares_someone_whose_first_turn_is_under_way(start, model):
    async with start() as board:
        model.hold()
        await board.hears("mei", "one")
        await model.until_asked(1)
        await privacy.expire(board.post.services)
        model.release()

        await until(lambda: board.shown_to("mei") == ["Re: one"])
        assert len(model.requests) == 1


async def test_two_workers_that_take_the_same_turn_commit_it_once(start, model):
    async with start() as board:
        model.hold()
        message = board.message("mei", "one")
        await board.post.accept(message)
        await model.until_asked(1)
        rival = asyncio.create_task(board.post.drain(Lane(Stage.ANSWER, message.conversation)))
        await model.until_asked(2)
        model.release()
        await rival

        await board.hears("mei", "two")
        await until(lambda: board.shown_to("mei") == ["Re: one", "Re: two"])
        assert await recorded(board) == 2


async def test_a_message_that_always_fails_is_set_aside(start, monkeypatch, caplog):
    tutor = lessons.take_turn

    async def allergic(turn):
        if "peanut" in turn.text:
            raise ValueError(turn.text)
        return await tutor(turn)

    monkeypatch.setattr(lessons, "take_turn", allergic)
    caplog.handler.setFormatter(DiscreetFormatter([]))
    async with start() as board, httpx.AsyncClient() as http:
        await board.hears("mei", "my peanut", "two")
        await until(lambda: board.shown_to("mei")[1:] == ["Re: two"])

        assert "something went wrong" in board.shown_to("mei")[0]
        report = (await http.get(f"{board.url}/metrics")).text
        assert 'meno_inbox_messages{stage="set aside"} 1.0' in report
        assert (await http.get(f"{board.url}/healthz")).status_code == 200
    assert "ValueError" in caplog.text
    assert "my peanut" not in caplog.text + report


@sqlite_only
async def test_a_flood_is_slowed_then_dropped_and_others_are_answered(start):
    async with start(messages_per_minute=2) as board:
        await board.hears("loud", *map(str, range(12)))
        await board.hears("mei", "one")

        assert await board.replies("mei") == ["Re: one"]
        await until(lambda: len(board.shown_to("loud")) == 4 and "Re: 1" in board.shown_to("loud"))
        shown = " ".join(board.shown_to("loud"))
        assert "more slowly" in shown
        assert "skip the next ones" in shown


@sqlite_only
async def test_the_parts_of_a_long_paste_are_one_turn(start):
    async with start() as board:
        await board.hears("mei", "first half", more_may_follow=True)
        await board.hears("mei", "second half")

        await until(lambda: board.shown_to("mei") == ["Re: first half\nsecond half"])


@sqlite_only
async def test_long_messages_that_only_arrive_together_are_not_joined(start):
    async with start() as board:
        await board.hears("mei", "an essay", more_may_follow=True, sent_at=1000)
        await board.hears("mei", "a question", sent_at=1300)

        await until(lambda: board.shown_to("mei") == ["Re: an essay", "Re: a question"])


@sqlite_only
async def test_a_file_keeps_its_place_and_a_bad_one_is_named(start):
    async with start() as board:
        board.files = {"notes.txt": b"from a file", "essay.docx": b"not a zip"}
        for fields in ({"file": "notes.txt"}, {"text": "typed"}):
            await board.post.accept(board.message("mei", **fields))
        await until(lambda: board.shown_to("mei") == ["Re: from a file", "Re: typed"])

        await board.post.accept(board.message("bo", file="essay.docx"))
        assert "essay.docx" in (await board.replies("bo"))[0]


@sqlite_only
async def test_sending_resumes_at_the_part_that_was_refused(start):
    async with start() as board:
        board.failures = [None, TryLater(0.1)]
        await board.hears("mei", "a|b|c", "d")

        await until(lambda: board.shown_to("mei") == ["Re: a", "b", "c", "Re: d"])


@sqlite_only
@pytest.mark.parametrize("failures", [[Undeliverable()], [MaybeSent(), MaybeSent()]])
async def test_a_reply_that_cannot_be_sent_does_not_block_the_next(start, failures):
    async with start() as board:
        board.failures = list(failures)
        await board.hears("mei", "one", "two")

        await until(lambda: board.shown_to("mei") == ["Re: two"])
        assert board.tries == len(failures) + 1


@sqlite_only
async def test_a_held_reply_goes_out_when_she_writes_again(start):
    async with start() as board:
        board.failures = [Held()]
        await board.hears("mei", "one")

        async def is_held():
            unsent = await board.post.services.database.read(outbox.unsent, "board:mei")
            return unsent and unsent[0].not_before is None

        await until(is_held)
        await board.hears("mei", "two")
        await until(lambda: board.shown_to("mei") == ["Re: one", "Re: two"])


async def test_forget_overtakes_a_turn_in_flight_which_then_leaves_nothing(start, model):
    async with start() as board:
        model.hold()
        await board.hears("mei", "my secret", "another secret")
        await model.until_asked(1)
        await board.hears("mei", "/forget confirm")
        await board.replies("mei")
        model.release()
        await board.hears("mei", "new start")

        await until(lambda: board.shown_to("mei")[1:] == ["Re: new start"])
        assert await recorded(board) == 1


@pytest.mark.parametrize("either_database", ["postgres"], indirect=True)
async def test_dropped_database_connections_are_replaced(start):
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    async with start() as board:
        await board.hears("mei", "one")
        await board.replies("mei")
        database = board.post.services.database
        await until(lambda: database.read(lambda tx: not outbox.unsent(tx, "board:mei")))
        await database.read(
            lambda tx: tx.execute(text(f"SELECT pg_terminate_backend(pid, 1000) {others}"))
        )
        await board.hears("mei", "two")

        await until(lambda: board.shown_to("mei") == ["Re: one", "Re: two"])


def test_logs_hold_no_token_and_nothing_that_a_library_quotes():
    def line(logger, message):
        record = logging.LogRecord(logger, logging.ERROR, "sdk.py", 7, message, None, None)
        return DiscreetFormatter(["123:abc"]).format(record)

    assert line("bot.channels", "GET /bot123:abc/getMe").endswith("GET /bot[secret]/getMe")
    assert line("slack_bolt", "Unhandled: my diary").endswith("see sdk.py, line 7")
