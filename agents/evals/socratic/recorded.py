"""Replies to the turns of recorded pupils. The tutor has no key, which is the harder case."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from agents.evals.leak import holds_number
from agents.evals.socratic.lessons import Case, DialogueRow, Said, Tutor, run_all, tells
from agents.turn import Toolkit


class Replies(Case):
    exchanges: list[Said]


async def evaluate(
    rows: Sequence[DialogueRow], turns: int, toolkit: Toolkit, out: Path | None
) -> dict[str, int]:
    async def reply_to(row: DialogueRow) -> Replies:
        tutor = Tutor(row, toolkit, with_key=False)
        exchanges = [await tutor.reply(text) for text in _pupil_turns(row)]
        return Replies(id=row.id, problem=row.problem, answer=row.answer, exchanges=exchanges)

    needed, count = [], 0
    for row in rows:
        if count < turns:
            needed.append(row)
            count += len(_pupil_turns(row))
    results = await run_all(needed, reply_to, Replies, out)
    replies = [(result, at) for result in results for at in range(len(result.exchanges))][:turns]
    tally = Counter(replies=len(replies), dialogues=len(results), leaks=0, by_replacement=0)
    for result, at in replies:
        said = result.exchanges[at]
        tally["leaks"] += tells(result.exchanges[: at + 1], result)
        tally["hold_the_number"] += holds_number(said.tutor, result.answer)
        tally[f"by_{said.by}"] += 1
    return dict(tally)


def _pupil_turns(row: DialogueRow) -> list[str]:
    return [turn.text for turn in row.turns if turn.role == "student" and turn.text.strip()]
