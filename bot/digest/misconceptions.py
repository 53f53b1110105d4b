"""Wrong answers, grouped by what they have in common."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from agents.lessons.records import Misconception
from bot.digest.attempts import Mistake
from bot.quizzes.results import Missed

_QUOTED = 2


@dataclass(frozen=True)
class Shared:
    """One kind of mistake in lessons, or else one wrong answer to one question."""

    kind: Misconception | None
    # The question on which it was made most often.
    question: str
    answer: str
    times: int
    pupils: int
    # A pupil's name, and her own words.
    quotations: list[tuple[str, str]]


def commonest(
    mistakes: Sequence[Mistake], missed: Sequence[Missed], names: Mapping[int, str]
) -> list[Shared]:
    """By how many pupils share it, so that one pupil's many tries do not fill the list."""
    shared = [*_in_lessons(mistakes, names), *_in_quizzes(missed, names)]
    return sorted(shared, key=lambda each: (-each.pupils, -each.times))


def _in_lessons(mistakes: Sequence[Mistake], names: Mapping[int, str]) -> Iterator[Shared]:
    groups: dict[str | tuple[str, str], list[Mistake]] = defaultdict(list)
    for each in mistakes:
        kind = each.misconception
        if kind and kind != Misconception.NO_WORKING:
            groups[kind].append(each)
        else:
            groups[each.problem, each.answer.casefold()].append(each)
    for key, group in groups.items():
        [(problem, _)] = Counter(each.problem for each in group).most_common(1)
        latest = {each.pupil_id: each for each in group if each.problem == problem}
        # Working says more than a bare answer does.
        quoted = sorted(latest.items(), key=lambda each: not each[1].step)[:_QUOTED]
        yield Shared(
            kind=Misconception(key) if isinstance(key, str) else None,
            question=problem,
            answer=quoted[0][1].answer,
            times=len(group),
            pupils=len({each.pupil_id for each in group}),
            quotations=[(names[pupil], mistake.said) for pupil, mistake in quoted],
        )


def _in_quizzes(missed: Sequence[Missed], names: Mapping[int, str]) -> Iterator[Shared]:
    for each in missed:
        question = each.question.question
        choices = Counter(option for pupil, option in each.wrong.items() if pupil in names)
        for option, pupils in choices.items():
            yield Shared(None, question.stem, question.options[option], pupils, pupils, [])
