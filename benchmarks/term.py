"""A digest of a term, and a turn's time with few and with many messages in the store.

python -m benchmarks.term [MESSAGES]
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time

from sqlalchemy import insert

from agents.lessons.records import ASKED, ATTEMPTED, JudgedAttempt, Misconception
from bot.channels.terminal import open_terminal
from bot.settings import Settings
from bot.store.tables.delivery import inbox
from bot.store.tables.school import learning_events, transcript
from tests.fakes.model_server import ScriptedModel
from tests.fakes.school import School

PUPILS, DAYS, PROBLEMS = 150, 90, 40
# Twenty messages a pupil each day.
TERM = PUPILS * DAYS * 20


def problem(number):
    return f"A crate holds {number + 2} bags of {number + 7} apples. How many apples is that?"


def fill(database, first, last):
    """A third of the messages are judged attempts, and a few find nothing in the library."""
    draw, now = random.Random(first), time.time()
    for start in range(first, last, 20_000):
        said, taken, events = [], [], []
        for number in range(start, min(start + 20_000, last)):
            pupil, at = draw.randrange(2, PUPILS + 2), now - draw.uniform(120, DAYS * 86_400)
            own, task = {"person_id": pupil, "created_at": at}, draw.randrange(PROBLEMS)
            said.append(
                {**own, "skill": "socratic", "said": "I think " * 8, "replied": "Why? " * 30}
            )
            sender = f"terminal:p{pupil - 2}"
            ids = {
                "external_id": str(number),
                "sender": sender,
                "conversation": f"{sender}::p{pupil - 2}",
            }
            taken.append({**ids, "channel": "terminal", "stage": "done", "received_at": at})
            event = {"kind": ASKED, "about": str(task + 1), "details": {"by": "model"}}
            if number % 3 == 0:
                attempt = JudgedAttempt(
                    problem=problem(task),
                    verdict=draw.choice(["right", "wrong"]),
                    answer=str(draw.randrange(99)),
                    said=f"{task} + 9 = {task + 9}",
                    misconception=draw.choice(list(Misconception)),
                )
                event |= {"kind": ATTEMPTED, "details": attempt.model_dump(mode="json")}
            elif number % 20 == 1:
                event |= {
                    "kind": "not_in_library",
                    "about": f"Who won in {draw.randrange(1500, 2000)}?",
                }
            events.append(own | event)
        with database.writing() as tx:
            for table, rows in ((transcript, said), (inbox, taken), (learning_events, events)):
                tx.execute(insert(table), rows)


async def seconds(member, text):
    start = time.perf_counter()
    await member.says(text)
    return time.perf_counter() - start


async def report_turns(pupils, stored):
    times = [
        await seconds(pupil, text)
        for pupil in pupils
        for text in ("/reset", problem(3), "5 + 10 = 15", "/ask Why is the sky blue?")
    ]
    median = 1000 * statistics.median(times)
    print(f"{stored:,} messages: a turn takes {median:.1f} ms (median of {len(times)})")


async def main(messages):
    with ScriptedModel() as model, tempfile.TemporaryDirectory() as home:
        model.always_say("What does each bag hold?")
        settings = Settings(home=home, model_url=model.url, web_search=False, _env_file=None)
        async with open_terminal(settings) as terminal:
            school = School(terminal)
            teacher, *pupils = await school.with_class(pupils=[f"p{n}" for n in range(PUPILS)])
            sheet = (f"{problem(n)}\nAnswer: {(n + 2) * (n + 7)}" for n in range(PROBLEMS))
            await teacher.says("\n".join(["/assign", *sheet]))
            await pupils[-1].says(problem(3))
            fill(school.database, 0, 1000)
            await report_turns(pupils[:20], 1000)
            fill(school.database, 1000, TERM)
            for command in ("/digest", "/digest term"):
                print(f"{TERM:,} messages: {command} takes {await seconds(teacher, command):.2f} s")
            fill(school.database, TERM, messages)
            await report_turns(pupils[20:40], messages)


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
