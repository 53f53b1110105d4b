"""What is timed. A new feature is a line in one of the two tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.bench.inputs import COURSE, ESSAYS, PUPILS, ROWS, Inputs, run_of, written
from prompts import Switches

CHATS = ("terminal", "api", "telegram", "slack", "wechat")
COMMAND_LINE = "cli"
FIRST_SENTENCE = "first-sentence"

GENERAL = Switches(general=True)
Texts = Callable[[Inputs, int], Sequence[str]]


@dataclass(frozen=True)
class Feature:
    # Her messages, of which the last is timed.
    says: Texts
    # What should answer it.
    skill: str
    # Of the baseline's one call.
    switches: Switches
    # What that call must be given, since Meno looks it up.
    context: Texts = lambda inputs, variant: ()
    # What its reply holds, where the skill alone does not show that the turn went as meant.
    shows: str = ""
    asks_model: bool = True
    by_teacher: bool = False
    interfaces: tuple[str, ...] = CHATS


@dataclass(frozen=True)
class Job:
    # INPUT stands for a file of the texts.
    command: str
    texts: Callable[[Inputs], Sequence[str]]
    suffix: str
    # The baseline makes a call for each text, if a chat model could do the job at all.
    switches: Switches | None = None
    reply_tokens: int = 1
    asks_model: bool = False
    interfaces: tuple[str, ...] = (COMMAND_LINE,)


def _class_results(inputs: Inputs, variant: int) -> list[str]:
    tried = run_of(inputs.problems, 0, PUPILS * inputs.scale)
    return [f"Pupil {number}: {each.student_solution}" for number, each in enumerate(tried)]


FEATURES: dict[str, Feature | Job] = {
    "small-talk": Feature(lambda _, n: [written("chats")[n]], "qa", GENERAL),
    "cited": Feature(
        lambda inputs, n: [inputs.answered[n][0]],
        "qa",
        GENERAL,
        context=lambda inputs, n: [inputs.answered[n][1]],
        shows=COURSE,
    ),
    "unsourced": Feature(lambda _, n: [written("unsourced")[n]], "qa", GENERAL),
    "lesson": Feature(
        lambda inputs, n: [inputs.problems[n].problem], "socratic", Switches(socrates=True)
    ),
    "follow-up": Feature(
        lambda inputs, n: [inputs.problems[-n - 1].problem, inputs.working(-n - 1)],
        "socratic",
        Switches(socrates=True),
    ),
    "essay": Feature(
        lambda inputs, n: [f"/essay {inputs.essay(n)}"], "essay", Switches(essay=True)
    ),
    "support": Feature(
        lambda inputs, n: [f"/talk {inputs.worry(n)}"], "support", Switches(psychology=True)
    ),
    "summary": Feature(
        lambda inputs, n: [f"Summarise this:\n{inputs.article(n)}"],
        "summary",
        Switches(summary=True),
    ),
    "new-quiz": Feature(
        lambda inputs, n: [f"Quiz me with 1 question on this:\n{inputs.article(n)}"],
        "quiz",
        Switches(quiz=True),
        shows="Question 1",
    ),
    "quiz": Feature(
        lambda inputs, n: ["Quiz me", "c"],
        "quiz",
        Switches(quiz=True),
        context=lambda inputs, n: [inputs.quiz()[0].stem, *inputs.quiz()[0].options],
        asks_model=False,
    ),
    "correction": Feature(
        lambda _, n: [f"On which day does the {written('clubs')[n]} club meet?"],
        "qa",
        GENERAL,
        context=lambda inputs, n: [" ".join(each) for each in inputs.corrections()],
        shows="notice in the hall",
        asks_model=False,
    ),
    "digest": Feature(
        lambda inputs, n: ["/digest"],
        "command",
        Switches(summary=True),
        context=_class_results,
        asks_model=False,
        by_teacher=True,
        interfaces=tuple(name for name in CHATS if name != "api"),
    ),
    "library-add": Job("library add INPUT --class Other", lambda inputs: inputs.library, ".md"),
    "library-search": Job(
        "library search --queries INPUT --json",
        Inputs.queries,
        ".txt",
        GENERAL,
    ),
    "essay-mark": Job(
        "essay mark INPUT --out marked.csv --scores-only",
        lambda inputs: inputs.remixed(ESSAYS * inputs.scale, 8),
        ".csv",
        Switches(essay=True),
        reply_tokens=8,
    ),
    "quiz-make": Job(
        "quiz make INPUT --count 1 --seed 0 --out quiz.jsonl",
        lambda inputs: inputs.library[: 3 * inputs.scale],
        ".md",
        Switches(quiz=True),
        reply_tokens=100,
        asks_model=True,
    ),
    "dedup": Job(
        "data dedup INPUT --out unique.jsonl",
        lambda inputs: inputs.remixed(ROWS * inputs.scale, 2),
        ".jsonl",
    ),
}
