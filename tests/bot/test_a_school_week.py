"""One week of one class, at the wire: a teacher in Slack, pupils on Telegram and WeChat."""

import asyncio
import json
import re
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime
from io import BytesIO
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from openpyxl import load_workbook
from sqlalchemy import func, select
from typer.testing import CliRunner

from bot.cli.main import app
from bot.delivery.dispatch import send_what_is_due
from bot.quizzes.catalogue import approved
from bot.school import codes
from bot.store.inbox import OPEN
from bot.store.outbox import unsent
from bot.store.tables.delivery import inbox, outbox
from tests.fakes.essays import STRONG, STRONG_ZH
from tests.fakes.platforms import SPEED, asks, hears, settings_for
from tests.fakes.process import free_port
from tests.fakes.quiz_book import BOOK
from tests.fakes.server import serving, until
from tests.fakes.slack import FakeSlack, dm_of
from tests.fakes.telegram import TelegramByPolling
from tests.fakes.tiny_models import save_tiny_model
from tests.fakes.wechat import FakeWeChat

pytestmark = pytest.mark.usefixtures("speed")

SHANGHAI = ZoneInfo("Asia/Shanghai")
MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY = range(4, 9)
# The second key is mistyped: 6 x 7 is 42.
PROBLEMS = """Tom has 3 bags of 9 apples. How many apples has he?
Answer: 27
Working: Three nines make 27.

A box holds 6 eggs. How many eggs are in 7 boxes?
Answer: 13"""
SHOW = "When is the science show?"
QUIZ_QUESTIONS = 2

# Six pupils live each of these weeks, and get these marks: problems, quiz, essay, pieces handed in.
KEEN, MISLED, STUCK, LATE, SILENT = range(5)
MARKS = {
    KEEN: (2, 2, 18, 3),
    MISLED: (2, 1, 14, 3),
    STUCK: (0, 1, None, 0),
    LATE: (1, None, None, 1),
    SILENT: (None, None, None, 0),
}
ON_TELEGRAM = [
    *"Ada Ben Cara Dev Elif Femi Gita Hugo Ines Jon Kofi Lena".split(),
    *("=SUM(A1:A9)", "007", "*Omar* <!channel>"),
]
ON_WECHAT = [f"{family}{given}" for family in "王陈刘" for given in ("芳", "磊", "静", "涛", "敏")]


@dataclass(frozen=True)
class Pupil:
    platform: object
    user: str
    name: str
    week: int
    school: object = field(compare=False, repr=False)

    @property
    def on_wechat(self):
        return isinstance(self.platform, FakeWeChat)

    async def says(self, text, words="."):
        if self.on_wechat:
            await until(self._has_had_her_pushes)
        return await asks(self.platform, self.user, text, words)

    async def _has_had_her_pushes(self):
        """A message that crosses a push earns fewer pushes, and the week needs all five."""
        waiting = await self.school.database.read(unsent, f"wechat:{self.user}")
        return not waiting or waiting[0].not_before is None

    async def answers(self, problem, *attempts):
        await self.says(f"/homework {problem}", "[?？][^?？]*[?？]")
        return [await self.says(attempt) for attempt in attempts]

    async def chat(self):
        return "\n".join(await self.platform.received(self.user))

    async def times_told(self, words):
        return len(re.findall(words, await self.chat()))


class Week:
    def __init__(self, stack, toolkit, time_machine):
        self.port, self.toolkit, self.time_machine = free_port(), toolkit, time_machine
        kinds, url = (FakeSlack, TelegramByPolling, FakeWeChat), f"http://127.0.0.1:{self.port}"
        self.fakes = [stack.enter_context(kind(url, SPEED)) for kind in kinds]
        self.slack, telegram, wechat = self.fakes
        self.pupils = [
            Pupil(platform, f"pupil{place}", name, place % 5, self)
            for platform, names in ((telegram, ON_TELEGRAM), (wechat, ON_WECHAT))
            for place, name in enumerate(names)
        ]

    @asynccontextmanager
    async def running(self):
        settings = settings_for(
            *self.fakes, enrollment="code", timezone="UTC", messages_per_minute=100
        )
        async with serving(settings, self.toolkit, self.port) as served:
            self.post, self.database = served.post, served.post.services.database
            yield
            await self.settled()

    def set_clock(self, day, hour):
        self.time_machine.move_to(datetime(2027, 1, day, hour, tzinfo=SHANGHAI).timestamp())

    async def at(self, day, hour):
        await self.settled()
        self.set_clock(day, hour)
        await send_what_is_due(self.post)
        await self.settled()

    async def settled(self):
        """Nothing is owed, except what WeChat holds until a pupil writes."""

        def owed(tx):
            unanswered = select(func.count()).where(inbox.c.stage.in_(OPEN))
            held = select(outbox.c.chat_key).filter_by(not_before=None).correlate(None)
            unsent = select(func.count()).select_from(outbox).where(outbox.c.chat_key.not_in(held))
            return tx.scalar(unanswered) + tx.scalar(unsent)

        async def is_quiet():
            return not await self.database.read(owed)

        await until(is_quiet, seconds=60)

    def living(self, *weeks):
        return [pupil for pupil in self.pupils if pupil.week in weeks]

    async def each(self, weeks, act):
        return await asyncio.gather(*map(act, self.living(*weeks)))

    async def teacher(self, text, words="."):
        return await asks(self.slack, "li", text, words)

    async def teacher_presses(self, label, *form):
        """The latest button with this label. Returns all that she is sent because of it."""
        chat = self.slack.messages[dm_of("li")]
        offers = (each for each in reversed(chat) if f'"{label}"' in json.dumps(each.get("blocks")))
        before = len(chat)
        await self.slack.press("li", next(offers), label)
        if form:
            await self.slack.submit("li", *form)
        await self.slack.settled()
        await self.settled()
        return "\n".join((await self.slack.received("li"))[before:])

    async def told(self, words):
        """How often each pupil who was told this was told it."""
        counts = {pupil: await pupil.times_told(words) for pupil in self.pupils}
        return {pupil: count for pupil, count in counts.items() if count}


def once(pupils):
    return dict.fromkeys(pupils, 1)


async def monday_she_sets_up_and_sets_work(week):
    invitation = await week.database.write(codes.invite)
    await week.teacher(f"/join {invitation}", "now a teacher")
    join = re.search(r"^/join \S+", await week.teacher("/class new 7B", "is ready"), re.M)[0]
    await week.teacher("/class zone Shanghai", "Asia/Shanghai")
    await week.teacher("/switches web off", "Switches for 7B")
    await week.teacher_presses("Training on")
    await week.slack.send("li", "", ("physics.md", BOOK.encode()))
    await hears(week.slack, "li", "physics.md")

    # One at a time, so that their numbers are known.
    for pupil in week.pupils:
        await pupil.says(join, "7B")
    await week.each(MARKS, lambda pupil: pupil.says(f"/name {pupil.name}"))

    await week.teacher("/assign", "Send it like this")
    receipt = await week.teacher_presses("Set problems", None, "Friday 17:00", "Times", PROBLEMS)
    assert "2027-01-08 17:00 in Asia/Shanghai" in receipt and "telling 30 pupils" in receipt
    await week.teacher_presses(
        "Set an essay", None, "Thursday 18:00", "Letter", "Write to a friend"
    )
    assert await week.told("(?:New homework: |新作业：)#1 Times") == once(week.pupils)

    await week.at(MONDAY, 20)
    await week.each([KEEN, MISLED], lambda pupil: pupil.answers("1.1", "3 x 9 = 27"))
    await week.each([KEEN], lambda pupil: pupil.answers("1.2", "6 x 7 = 42"))
    await week.each([MISLED], lambda pupil: pupil.answers("1.2", "6 + 7 = 13"))
    await week.each([STUCK], lambda pupil: pupil.answers("1.1", "3 + 9 = 12", "9 + 3 = 12"))


async def tuesday_she_corrects_the_tutor(week, model):
    ada, cara, hugo = (week.pupils[place] for place in (0, 2, 7))
    await ada.says("/wrong Six sevens are 42", "li")
    await cara.says("/talk My parents keep arguing about the divorce")
    model.always_say("The science show is in June.")
    await hugo.says(f"/ask {SHOW}", "June")

    await week.at(TUESDAY, 8)
    digest = await hears(week.slack, "li", "To reteach")
    assert all(words in digest for words in ("9 + 3 = 12", "Cara", SHOW, "in your queue: 1"))
    assert "divorce" not in digest

    await week.teacher("/correct Q1 42", "42")
    await week.teacher(f"/correct\nQuestion: {SHOW}\nAnswer: On 12 March.", "C2")
    await week.settled()
    assert await week.told("now counts as done|现在算作已完成") == once(week.living(KEEN))
    assert await week.told("I am sorry: it is not|其实不对") == once(week.living(MISLED))
    await ada.says("/ask What date is the science show?", "12 March")

    model.always_say("What does each bag hold?")
    await week.teacher("/compare hints", "Tom")
    await week.teacher_presses("A is better")


async def wednesday_she_sets_a_quiz(week):
    await week.at(WEDNESDAY, 14)
    await week.teacher(f"/quiz {QUIZ_QUESTIONS} questions from chapter 4", "Draft quiz #1")
    await week.teacher("/approve", "Approved: quiz #1")
    await week.teacher("/assign quiz 1 due Friday 12:00\nTitle: Forces", "telling")
    # Those who have not written since Monday morning are out of WeChat's reach.
    waiting = (await week.slack.received("li"))[-1].partition("next write to me: ")[2]
    out_of_reach = [pupil for pupil in week.living(LATE, SILENT) if pupil.on_wechat]
    assert waiting.rstrip(".").split(", ") == [pupil.name for pupil in out_of_reach]


async def after_the_restart_they_work(week):
    (quiz,) = await week.database.read(approved, [1])
    right = ["ABCD"[each.question.answer] for each in quiz.questions]
    wrong = "ABCD"[quiz.questions[0].question.answer == 0]
    choices = {KEEN: right, MISLED: [wrong, *right[1:]], STUCK: right[:1]}

    async def take_quiz(pupil):
        for text in ("/quiz #1", *choices[pupil.week]):
            await pupil.says(text)

    async def hand_in(pupil):
        await pupil.says(f"/handin {STRONG_ZH if pupil.on_wechat else STRONG}", "Handed in|已提交")

    await week.each([MISLED], lambda pupil: pupil.answers("1.2", "6 x 7 = 42"))
    await week.each(choices, take_quiz)
    await week.each([KEEN, MISLED], hand_in)


async def thursday_meno_chases_and_she_marks(week):
    reminder = "(?:you have not finished |你还没有完成)#1 "
    await week.at(THURSDAY, 16)
    assert await week.told(reminder) == {}
    await week.at(THURSDAY, 17)
    await week.at(THURSDAY, 19)
    reached = [each for each in week.living(LATE, SILENT) if not each.on_wechat]
    assert await week.told(reminder) == once([*week.living(STUCK), *reached])

    await week.each([LATE], lambda pupil: pupil.says("/homework", "Not started yet|还没开始"))
    await week.each([LATE], lambda pupil: pupil.answers("1.1", "3 x 9 = 27"))
    await week.settled()
    assert await week.told(reminder) == once({*week.living(STUCK, LATE), *reached})

    assert "12 essays" in await week.teacher_presses("Mark the essays")
    marks = (f"{pupil.name} {MARKS[pupil.week][2]}" for pupil in week.living(KEEN, MISLED))
    await week.teacher("/mark scale 0:20\n" + "\n".join(marks), "12 essays")
    await week.settled()
    assert await week.told(r"\b18\b[^:]") == {}
    await week.teacher("/approve", "12")


async def friday_the_answers_open(week):
    await week.at(FRIDAY, 16)
    for pupil in week.living(STUCK, SILENT):
        assert not re.search(r"\b(?:27|42)\b", await pupil.chat())
    await week.at(FRIDAY, 17)
    report = (await week.slack.received("li"))[-1]
    assert "12 of 30 have finished" in report and "Stuck: Cara (#1.1)" in report
    await week.each([STUCK], lambda pupil: pupil.says("/homework 1", "Three nines make 27"))
    await week.each([LATE], lambda pupil: pupil.answers("1.2", "6 x 7 = 42"))

    await week.teacher_presses("Gradebook")
    name, content = (await week.slack.files_received("li"))[-1]
    book = load_workbook(BytesIO(content))
    headings, *rows = book["Marks"].values
    assert name == "gradebook.xlsx" and headings == (
        "Pupil",
        "Number",
        "#1 Times (out of 2)",
        "#2 Letter (out of 20)",
        "#3 Forces (out of 2)",
        "Handed in",
    )
    expected = []
    for number, pupil in enumerate(week.pupils, start=2):
        problems, quiz, essay, handed_in = MARKS[pupil.week]
        expected.append((pupil.name, number, problems, essay, quiz, handed_in))
    assert rows == sorted(expected, key=lambda row: row[0].casefold())
    assert {cell.data_type for cell in book["Marks"]["A"]} == {"s"}
    late = {(row[0], row[2]) for row in list(book["Details"].values)[1:] if row[8]}
    assert late == {(pupil.name, "#1 Times") for pupil in week.living(LATE)}


def the_weeks_pairs_train_a_model():
    def meno(*arguments):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output

    meno("data", "feedback", "--out", "pairs.jsonl")
    exported = Path("pairs.jsonl").read_text("utf-8")
    pairs = [json.loads(line) for line in exported.splitlines()]
    assert len(pairs) == 2 and "divorce" not in exported
    assert (pairs[0]["chosen"], pairs[0]["rejected"]) == (
        "On 12 March.",
        "The science show is in June.",
    )

    import torch
    from safetensors.torch import load_file

    torch.set_num_threads(1)
    save_tiny_model(Path("tiny"), "llama")
    for stage in ("reward", "dpo"):
        # The tiny model's tokenizer spends about one token on a byte.
        meno(
            "train", stage, "pairs.jsonl", "--model", "tiny", "--out", stage, "--max-tokens", "2000"
        )
    assert any(Path("reward/model").iterdir())
    weights = load_file("dpo/adapter/adapter_model.safetensors")
    # These start at zero.
    assert any(tensor.any() for name, tensor in weights.items() if "lora_B" in name)


async def test_a_school_week(toolkit, model, time_machine):
    model.always_say("What does each bag hold?")
    with ExitStack() as stack:
        week = Week(stack, toolkit, time_machine)
        week.set_clock(MONDAY, 9)
        async with week.running():
            await monday_she_sets_up_and_sets_work(week)
            await tuesday_she_corrects_the_tutor(week, model)
            await wednesday_she_sets_a_quiz(week)
            await week.at(WEDNESDAY, 18)
            reminded = await week.told("(?:you have not finished |你还没有完成)#2 ")
            assert set(reminded) >= set(week.living(KEEN))
        async with week.running():
            await week.at(WEDNESDAY, 19)
            assert await week.told("(?:you have not finished |你还没有完成)#2 ") == once(reminded)
            await after_the_restart_they_work(week)
            await thursday_meno_chases_and_she_marks(week)
            await friday_the_answers_open(week)
        assert [fake.refused for fake in week.fakes] == [[], [], []]
    await asyncio.to_thread(the_weeks_pairs_train_a_model)
