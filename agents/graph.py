"""One turn: route, skill, guard."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Protocol, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents.conversation import Conversation, Waiting
from agents.corrections import corrected, find_correction, is_exercise
from agents.guards import objection
from agents.guards.references import drop_invented
from agents.guards.unfit import is_unfit
from agents.outcome import Outcome
from agents.routing import choose_skill
from agents.skills import SKILLS, Skill
from agents.turn import Correction, Turn
from prompts import Switches, phrase
from prompts.switches import Mode


@dataclass(frozen=True)
class Taught:
    skill: Mode
    outcome: Outcome
    conversation: Conversation


class State(TypedDict, total=False):
    turn: Turn
    skill: str
    correction: Correction
    outcome: Outcome
    declined: bool


class _Node(Protocol):
    def __call__(self, state: State) -> Awaitable[State]: ...


async def take_turn(turn: Turn) -> Taught:
    """The caller's conversation is left as it was, so a turn that fails changes nothing."""
    conversation = turn.conversation.model_copy(deep=True, update={"language": turn.language})
    state = await _graph().ainvoke({"turn": replace(turn, conversation=conversation)})
    return Taught(SKILLS[state["skill"]].switches.mode, state["outcome"], conversation)


@cache
def _graph() -> CompiledStateGraph[State, None, Any, Any]:
    graph = StateGraph(State)
    graph.add_node("route", _route)
    graph.add_node("guard", _guard)
    graph.add_edge(START, "route")
    graph.add_node("correction", _answer_as_corrected)
    graph.add_conditional_edges("route", _chosen, [*SKILLS, "correction"])
    graph.add_edge("correction", "guard")
    for name, skill in SKILLS.items():
        graph.add_node(name, _node(skill))
        graph.add_edge(name, "guard")
    return graph.compile()


async def _route(state: State) -> State:
    turn = state["turn"]
    name = await choose_skill(turn)
    if correction := await _correction_for(turn, name):
        answering = replace(turn, switches=Switches(general=True))
        return {"skill": "qa", "turn": answering, "correction": correction}
    return {"skill": name, "turn": replace(turn, switches=SKILLS[name].switches & turn.switches)}


async def _correction_for(turn: Turn, skill: str) -> Correction | None:
    """A teacher's own answer is given even where the tutor's are switched off."""
    if not turn.corrections or skill not in ("qa", "small_talk", "socratic"):
        return None
    found = await asyncio.to_thread(find_correction, turn.text, turn.corrections, turn.toolkit)
    is_told = skill == "qa" and turn.switches.general
    return found if found and (is_told or not is_exercise(found)) else None


async def _chosen(state: State) -> str:
    return "correction" if "correction" in state else state["skill"]


async def _answer_as_corrected(state: State) -> State:
    return {"outcome": corrected(state["correction"], state["turn"].language)}


def _node(skill: Skill) -> _Node:
    async def run(state: State) -> State:
        turn = state["turn"]
        if reason := _reason_to_decline(skill, turn):
            return {"outcome": Outcome(phrase(reason, turn.language)), "declined": True}

        async def show_if_passed(draft: str) -> None:
            draft = drop_invented(draft, turn)
            if draft.strip() and await objection(draft, turn) is None:
                await turn.show(draft)

        return {"outcome": await skill.run(replace(turn, show=show_if_passed))}

    return run


def _reason_to_decline(skill: Skill, turn: Turn) -> str | None:
    if turn.switches.mode != skill.switches.mode or turn.switches == Switches():
        return "tutor.switched_off"
    # A class may have tools on and answers off.
    if skill.switches.general and not turn.switches.general:
        return "tutor.switched_off"
    if skill.private and not turn.private:
        return "tutor.in_private"
    # A pupil who tells of what was done to her must be heard, whatever words it takes.
    if not turn.switches.psychology and is_unfit(turn.text):
        return "unfit.declined"
    return None


async def _guard(state: State) -> State:
    if state.get("declined"):
        # Fixed words, and a message that must not reach the model through the history either.
        return {}
    turn = state["turn"]
    outcome = _without_inventions(state["outcome"], turn)
    mode = turn.switches.mode
    if replacement := await objection(outcome.text, turn):
        waiting_for = outcome.waiting_for and replacement
        outcome = Outcome(replacement, events=outcome.events, waiting_for=waiting_for)
    passed = [s for s in outcome.sources if not await objection(f"{s.source}\n{s.text}", turn)]
    if _follows_a_confidence(turn) and mode == "qa":
        # She may take her question to be part of it, so it stays out of the teacher's digest.
        outcome = replace(outcome, events=())
    turn.conversation.add(mode, turn.text, outcome.text)
    text = _with_open_question(outcome, mode, turn)
    return {"outcome": replace(outcome, text=text, sources=tuple(passed))}


def _follows_a_confidence(turn: Turn) -> bool:
    return any(past.skill == "support" for past in turn.conversation.history[-3:])


def _without_inventions(outcome: Outcome, turn: Turn) -> Outcome:
    if outcome.verbatim:
        return outcome
    text = drop_invented(outcome.text, turn, outcome.sources)
    if not text.strip():
        text = phrase("qa.no_answer", turn.language)
    question = outcome.waiting_for
    waiting_for = question and (drop_invented(question, turn, outcome.sources) or text)
    return replace(outcome, text=text, waiting_for=waiting_for)


def _with_open_question(outcome: Outcome, mode: Mode, turn: Turn) -> str:
    """Track which skill waits for an answer, and return to it after a side question."""
    conversation = turn.conversation
    before = conversation.waiting
    in_lesson = before is not None and before.skill in ("socratic", "quiz")
    is_side_answer = in_lesson and mode in ("qa", "summary") and not outcome.waiting_for
    if before and (outcome.aside or is_side_answer):
        resume = phrase("tutor.resume", turn.language, question=before.question)
        return f"{outcome.text}\n\n{resume}"
    question = outcome.waiting_for
    conversation.waiting = Waiting(skill=mode, question=question) if question else None
    return outcome.text
