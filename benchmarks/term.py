"""A digest of a term, and a turn's time with few and with many messages in the store.

python -m benchmarks.term
"""

import asyncio
import random
import statistics
import tempfile
import time
from functools import cache

import time_machine

from agents.lessons.records import ASKED, ATTEMPTED, JudgedAttempt, Misconception
from bot.channels.terminal import open_terminal
from bot.settings import Settings
from tests.fakes.model_server import ScriptedModel
from tests.fakes.school import School

PUPILS, DAYS, DAY = 150, 90, 86_400
# Five problems are set every third day, and each pupil sends twenty messages a day.
SETS, IN_A_SET = DAYS // 3, 5
TERM = PUPILS * DAYS * 20
MANY = 1_000_000
COLUMNS = {
    "transcript": "person_id, created_at, skill, said, replied",
    "learning_events": "person_id, created_at, kind, about, details",
    "inbox": "received_at, external_id, sender, conversation, channel, stage, attempts, "
    "not_before, told_of_outage",
}


def problem(number):
    return f"A crate holds {number + 2} bags of {number + 7} apples. How many apples is that?"


@cache
def attempt(task, verdict, kind):
    said = {"answer": str(2 * task + 9), "said": f"{task + 2} + {task + 7} = {2 * task + 9}"}
    judged = JudgedAttempt(problem=problem(task), verdict=verdict, misconception=kind, **said)
    return judged.model_dump_json()


def event(draw, day):
    """A third of the messages are judged attempts, and a few find nothing in the library."""
    task, luck = int(day // 3) * IN_A_SET + draw.randrange(IN_A_SET), draw.random()
    if luck < 1 / 3:
        verdict, kind = draw.choice(["right", "wrong"]), draw.choice(list(Misconception))
        return ATTEMPTED, str(task + 1), attempt(task, verdict, kind)
    if luck > 0.97:
        return "not_in_library", f"Who won in {draw.randrange(1500, 2000)}?", "{}"
    return ASKED, str(task + 1), '{"by": "model"}'


def fill(database, first, last):
    """Spread over the term, for the pupils whose ids follow the teacher's."""
    draw, start = random.Random(first), time.time() - DAYS * DAY - 120
    rows = {table: [] for table in COLUMNS}
    for number in range(first, last):
        day, pupil = DAYS * (number - first) / (last - first), draw.randrange(PUPILS)
        at, sender = start + day * DAY, f"terminal:p{pupil}"
        rows["transcript"].append((pupil + 2, at, "socratic", "I think " * 8, "Why? " * 30))
        rows["learning_events"].append((pupil + 2, at, *event(draw, day)))
        rows["inbox"].append(
            (at, number, sender, f"{sender}::p{pupil}", "terminal", "done", 0, 0, 0)
        )
    with database.writing() as tx:
        tx.exec_driver_sql("PRAGMA cache_size = -1000000")
        for table, columns in COLUMNS.items():
            places = ", ".join("?" * len(rows[table][0]))
            tx.exec_driver_sql(f"INSERT INTO {table} ({columns}) VALUES ({places})", rows[table])
    # The next connection starts with the usual cache, and an empty one.
    database.engine.dispose()


async def set_work(teacher):
    for week in range(SETS):
        numbers = range(week * IN_A_SET, (week + 1) * IN_A_SET)
        sheet = (f"{problem(n)}\nAnswer: {(n + 2) * (n + 7)}" for n in numbers)
        with time_machine.travel(time.time() - (DAYS - 3 * week) * DAY):
            await teacher.says("\n".join(["/assign due in 4 days", *sheet]))


async def timed(member, text):
    """Seconds by the clock and of this process's CPU."""
    start, cpu = time.perf_counter(), time.process_time()
    await member.says(text)
    return time.perf_counter() - start, time.process_time() - cpu


async def report_turns(pupils, stored):
    texts = (problem(SETS * IN_A_SET - 1), "151 + 156 = 307", "/ask Why is the sky blue?")
    times = [await timed(pupil, text) for pupil in pupils for text in texts]
    wall, cpu = (1000 * statistics.median(each) for each in zip(*times, strict=True))
    print(f"{stored:,} messages: median of {len(times)} turns {wall:.0f} ms, {cpu:.0f} ms of CPU")


async def main():
    with ScriptedModel() as model, tempfile.TemporaryDirectory() as home:
        model.always_say("What does each bag hold?")
        settings = Settings(home=home, model_url=model.url, web_search=False, _env_file=None)
        async with open_terminal(settings) as terminal:
            school = School(terminal)
            teacher, *pupils = await school.with_class(pupils=[f"p{n}" for n in range(PUPILS)])
            await set_work(teacher)
            await report_turns(pupils[-2:], 0)
            fill(school.database, 0, 1000)
            await report_turns(pupils[:20], 1000)
            fill(school.database, 1000, TERM)
            for command in ("/digest", "/digest term"):
                wall, cpu = await timed(teacher, command)
                print(f"{TERM:,} messages: {command} takes {wall:.2f} s, {cpu:.2f} s of CPU")
            fill(school.database, TERM, MANY)
            await report_turns(pupils[20:40], MANY)


if __name__ == "__main__":
    asyncio.run(main())
