"""Socratic examples: each kind of question that a lesson asks for, and the hidden working."""

import re
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import replace

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from agents.examples.problems import SolvedProblem, what_it_finds
from agents.examples.workshop import Supplier, Workshop
from agents.guards.leak.mentions import gives_verdict
from agents.lessons.hints import general_hints
from agents.lessons.state import Lesson
from agents.maths.marking import Mark, mark
from agents.maths.problem import read_problem
from agents.maths.steps import calculations_in
from agents.skills.socratic.asking import ask
from agents.skills.socratic.move import Brief
from agents.skills.socratic.plans import begin_working, plan_by_algebra, read_working
from agents.skills.socratic.responding import respond
from agents.skills.socratic.vetting import is_sound
from agents.text import split_sentences
from agents.turn import Turn
from model.data.messages import as_stored
from model.data.personal import unaddressed
from model.data.rows import ChatRow, Message
from prompts.markup import unescape

_MOST_PUPIL_TURNS = 3
_SHARE_WITH_HIDDEN_WORKING = 0.3
_OPENERS = "the a an he she they it there his her their each every on in at for after one two"
_GREETING = re.compile(r"^(?:hi|hello|hey)\b[^.,!?]{0,25}[.,!]\s*", re.IGNORECASE)


class RecordedLesson(SolvedProblem):
    turns: list[Message]
    student_solution: str = ""


async def from_solution(row: SolvedProblem, shop: Workshop) -> AsyncIterator[ChatRow]:
    """A pupil who takes the first step of the solution, or is stuck."""
    first = [chain.shown for step in row.steps[:-1] for chain in calculations_in(step)][:1]
    stuck = shop.wording("stuck", row.language)
    said = first if first and shop.chance.random() < 0.7 else [stuck]
    async for example in _questions_asked(row, ["", *said], shop):
        yield example
    if shop.chance.random() < _SHARE_WITH_HIDDEN_WORKING and (
        working := await _hidden_working(row, shop)
    ):
        yield working


async def from_recording(row: RecordedLesson, shop: Workshop) -> AsyncIterator[ChatRow]:
    """The teacher's own questions, and those that Meno would ask of the same pupil."""
    if dialogue := await _teachers_questions(row, shop):
        yield dialogue
    said = [row.student_solution, *(turn.content for turn in row.turns if turn.role == "user")]
    async for example in _questions_asked(row, list(filter(None, said))[:_MOST_PUPIL_TURNS], shop):
        yield example


def opening_question(row: SolvedProblem, shop: Workshop) -> str:
    """Towards the first step if the solution says what that finds, else one of code's hints."""
    first = row.steps[0] if row.is_numerical and len(row.steps) > 1 else ""
    if asked := row.sub_question(first):
        return asked
    if finds := what_it_finds(first):
        return shop.wording("first_step", row.language, finds=finds)
    hints = list(general_hints(read_problem(row.problem), row.language))
    return unescape(shop.chance.choice(hints[:3]))


async def is_good_question(text: str, lesson: Lesson, turn: Turn, shop: Workshop) -> bool:
    """As a lesson judges one, for a reply that stands in a plain dialogue."""
    turn.conversation.remember(lesson)
    sound = text.endswith(("?", "？")) and is_sound(text, lesson, turn)
    return shop.keeps(sound, "not a sound question") and await shop.guards_pass(text, turn)


async def _questions_asked(
    row: SolvedProblem, said: Iterable[str], shop: Workshop
) -> AsyncIterator[ChatRow]:
    lesson = _lesson_on(row)
    for text in said:
        silent = await shop.scribe(row.language)
        turn = shop.turn("socratic", text, silent, language=row.language, locks=[row.lock])
        probe = respond(lesson, text, turn).probe
        if probe is None or lesson.stage != "solving":
            return
        if probe.brief is None:
            continue
        wording = await shop.unless_drafted(row.language, _worded(probe.brief, row, shop))
        if wording is None and not await shop.can_draft(row.language):
            continue
        scribe = await shop.scribe(row.language, wording)
        turn = replace(turn, toolkit=replace(turn.toolkit, model=scribe))
        turn.conversation.remember(lesson)
        question, event = await ask(probe, lesson, text, turn)
        lesson.ask(question)
        if shop.keeps(event.details["by"] == "model", "not a sound question"):
            yield scribe.calls[-1].example(f"ask_{probe.brief.kind}", unescape(question))


def _lesson_on(row: SolvedProblem) -> Lesson:
    lesson = Lesson(problem=row.problem, lock_id=row.lock.id, keyed=True)
    lesson.plan = plan_by_algebra(lesson)
    if lesson.plan is None and row.written_out:
        lesson.plan = read_working(row.written_out, read_problem(row.problem))
    return lesson


def _worded(brief: Brief, row: SolvedProblem, shop: Workshop) -> str | None:
    """The question that the brief asks for, in the material's words."""
    focus: str | None = brief.focus
    if brief.kind == "start":
        focus = what_it_finds(row.steps[-1]) if row.steps else None
    elif brief.kind == "next":
        if (asked := row.sub_question(brief.focus.strip())) and asked.startswith("How"):
            return asked
        focus = what_it_finds(brief.focus.strip())
    elif brief.kind == "fact":
        focus = _mid_sentence(brief.focus.removeprefix("If "), row.problem)
    elif brief.kind == "reason":
        return shop.wording("reason", row.language)
    elif brief.kind not in ("why", "how", "meaning", "equation"):
        return None
    return shop.wording(brief.kind, row.language, focus=focus) if focus else None


def _mid_sentence(clause: str, problem: str) -> str:
    """The first word keeps its capital unless it is known not to be a name."""
    first = clause.split(" ", 1)[0]
    is_common = re.search(rf"\b{re.escape(first.lower())}\b", f"{problem} {_OPENERS}")
    return clause[0].lower() + clause[1:] if is_common else clause


async def _hidden_working(row: SolvedProblem, shop: Workshop) -> ChatRow | None:
    scribe = await shop.scribe(row.language, row.written_out if row.is_numerical else None)
    turn = shop.turn("socratic", row.problem, scribe)
    await begin_working(Lesson(problem=row.problem), turn)
    await turn.toolkit.workings.wait(row.problem)
    if not scribe.calls:
        return None
    working = scribe.calls[0].reply.text
    believed = read_working(working, read_problem(row.problem)).answer
    solves = row.is_solved_by(working) and mark(believed, row.key) is Mark.RIGHT
    passed = shop.keeps(solves, "the working does not reach the answer")
    return scribe.calls[0].example("working") if passed else None


async def _teachers_questions(row: RecordedLesson, shop: Workshop) -> ChatRow | None:
    """From the first question that the teacher asks, for as long as she asks and does not tell."""
    scribe = await shop.scribe(row.language)
    turn = shop.turn("socratic", row.problem, scribe, locks=[row.lock])
    lesson = Lesson(problem=row.problem, lock_id=row.lock.id, keyed=True)
    messages: list[BaseMessage] = []
    unanswered = [row.problem, row.student_solution]
    lesson.hear(row.student_solution)
    for said, reply in _exchanges(row.turns):
        lesson.hear(said)
        unanswered.append(said)
        question = _without_verdicts(reply)
        if not question.endswith(("?", "？")):
            if messages:
                break
            continue
        if not await is_good_question(question, lesson, replace(turn, text=said), shop):
            break
        lesson.ask(question)
        messages += [HumanMessage("\n\n".join(filter(None, unanswered))), AIMessage(question)]
        unanswered = []
    stored = as_stored([turn.system_message, *messages])
    return ChatRow(messages=stored, task="dialogue") if messages else None


def _exchanges(turns: Iterable[Message]) -> Iterator[tuple[str, str]]:
    said: list[str] = []
    for turn in turns:
        if turn.role == "user":
            said.append(turn.content.strip())
        elif turn.role == "assistant" and said:
            yield "\n".join(said), " ".join(turn.content.split())
            said = []


def _without_verdicts(reply: str) -> str:
    """In Meno, code alone says whether she is right."""
    sentences = split_sentences(_GREETING.sub("", unaddressed(reply)))
    text = "".join(each for each in sentences if not gives_verdict(each)).strip()
    return text[:1].upper() + text[1:]


SUPPLIERS = [
    Supplier("socratic", SolvedProblem, from_solution),
    Supplier("socratic", RecordedLesson, from_recording),
]
