"""Five questions from each of some sections of a book, to be read, and what they cost.

    python -m benchmarks.quizzes openstax_physics/sections.jsonl.gz [QUESTIONS [SECTIONS_TO_SKIP]]

The sections come in a fixed random order, from the chapters that the patterns were not tuned on.
"""

import asyncio
import random
import sys
from pathlib import Path

from pydantic import BaseModel

from agents.quizzes.making import make_questions
from bot.papers.material import read_material
from bot.services import open_toolkit
from bot.settings import load_settings
from model.data.jsonl import read_rows

TUNED_ON = {"1", "4", "5", "9", "11", "13", "16", "18", "21", "23"}
A_SECTION = 5


class Section(BaseModel):
    id: str
    title: str
    text: str


async def main(file: str, wanted: str = "50", skip: str = "0") -> None:
    sections = [
        section
        for section in read_rows(Path(file), Section)
        if section.id.split(".")[0] not in TUNED_ON and not section.id.endswith(".0")
    ]
    random.Random(0).shuffle(sections)
    made = 0
    async with open_toolkit(load_settings()) as toolkit:
        for section in sections[int(skip) :]:
            page = f"# {section.title}\n\n{section.text}".encode()
            sources, before = read_material(f"{section.id}.md", page).sources, toolkit.model.usage
            count = min(A_SECTION, int(wanted) - made)
            async for question in make_questions(sources, count, toolkit, seed=0):
                made += 1
                options = " | ".join((f"*{question.key}", *question.distractors))
                print(f"{made}. {question.stem}\n   {options}\n   {question.rationale}", flush=True)
            print(f"Section {section.id}: {toolkit.model.usage - before}\n", flush=True)
            if made == int(wanted):
                return


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
