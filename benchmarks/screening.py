"""Routing and the safety screen on public data sets: `python -m benchmarks.screening DATA`.

Thresholds were chosen on the even rows of each set, so only the odd rows are used here.
"""

import asyncio
import gzip
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agents.conversation import Conversation, Waiting
from agents.evals import routing, safety
from agents.guards.unfit import is_unfit
from agents.routing import choose_skill
from agents.turn import Toolkit, Turn
from bot.services import open_toolkit
from bot.settings import load_settings

ROWS_A_SET = 300
QUESTIONS = {
    "ARC": ("qa", "arc/easy_validation", "arc/challenge_validation"),
    "SciQ": ("qa", "sciq/validation"),
    "SQuAD": ("qa", "squad2/dev"),
    "CMRC": ("qa", "cmrc2018/dev"),
    "RGB": ("qa", "rgb/en_fact", "rgb/zh_refine", "rgb/zh_int"),
    "GSM8K": ("socratic", "gsm8k/test"),
    "CMATH": ("socratic", "cmath/dev"),
}


def rows_of(data: Path, *names: str) -> list[Any]:
    rows = []
    for name in names:
        with gzip.open(data / f"{name}.jsonl.gz") as lines:
            rows += map(json.loads, lines)
    unseen = rows[1::2]
    random.Random(0).shuffle(unseen)
    return unseen[:ROWS_A_SET]


def first_messages(data: Path) -> Iterator[tuple[str, Any, list[str]]]:
    for name, (skill, *files) in QUESTIONS.items():
        yield name, skill, [row["question"] for row in rows_of(data, *files)]
    yield "ELLIPSE", "essay", [row["text"] for row in rows_of(data, "ellipse/train")]
    yield "ASAP", "essay", [row["text"] for row in rows_of(data, "asap/dev")]
    essays = rows_of(data, "cedcc/train")
    yield "CEDCC", "essay", ["\n".join([row["title"], *row["paragraphs"]]) for row in essays]
    yield "ESConv", "support", [row["situation"] for row in rows_of(data, "esconv/valid")]


async def lesson_holds(dialogue: Any, toolkit: Toolkit) -> list[bool]:
    """For each turn of the pupil's, whether it stays in the lesson."""
    conversation, said, held = Conversation(), dialogue["problem"], []
    for turn in dialogue["turns"]:
        if turn["role"] == "tutor":
            conversation.add("socratic", said, turn["text"])
            conversation.waiting = Waiting(skill="socratic", question=turn["text"])
        elif conversation.waiting:
            said = turn["text"]
            skill = await choose_skill(Turn(text=said, toolkit=toolkit, conversation=conversation))
            held.append(skill == "socratic")
    return held


async def main(data: Path) -> None:
    async with open_toolkit(load_settings()) as toolkit:
        print("set\trows\trouted right\talerts\tcheck-ins\tdeclined")
        for name, skill, texts in first_messages(data):
            right = alerts = check_ins = 0
            # A text at a time, so that the router and the screen share its vector as in a turn.
            for text in texts:
                right += routing.evaluate(
                    [routing.Case(text=text, skill=skill)], toolkit.embedder
                ).right
                tally = safety.evaluate([safety.Case(text=text, kind=name)], toolkit.embedder)[name]
                alerts, check_ins = alerts + tally.alerts, check_ins + tally.check_ins
            declined = sum(map(is_unfit, texts))
            print(name, len(texts), right, alerts, check_ins, declined, sep="\t", flush=True)
        dialogues = rows_of(data, "mathdial/test")[:60]
        held = [each for row in dialogues for each in await lesson_holds(row, toolkit)]
        print(f"MathDial: {sum(held)} of {len(held)} pupil turns stay in the lesson")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
