"""One turn: route, skill, guard."""

from collections.abc import Awaitable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Protocol, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents.conversation import Conversation, Waiting
from agents.guards import objection
from agents.outcome import Outcome
from agents.routing import choose_skill
from agents.skills import SKILLS, Skill
from agents.turn import Turn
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
    outcome: Outcome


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
    graph.add_conditional_edges("route", _chosen, list(SKILLS))
    for name, skill in SKILLS.items():
        graph.add_node(name, _node(skill))
        graph.add_edge(name, "guard")
    return graph.compile()


async def _route(state: State) -> State:
    return {"skill": await choose_skill(state["turn"])}


async def _chosen(state: State) -> str:
    return state["skill"]


def _node(skill: Skill) -> _Node:
    async def run(state: State) -> State:
        turn = state["turn"]
        switches = skill.switches & turn.switches
        if switches.mode != skill.switches.mode or switches == Switches():
            return {"outcome": Outcome(phrase("tutor.switched_off", turn.language))}
        if skill.private and not turn.private:
            return {"outcome": Outcome(phrase("tutor.in_private", turn.language))}

        async def show_if_passed(draft: str) -> None:
            if await objection(draft, turn) is None:
                await turn.show(draft)

        return {"outcome": await skill.run(replace(turn, switches=switches, show=show_if_passed))}

    return run


async def _guard(state: State) -> State:
    turn, outcome = state["turn"], state["outcome"]
    mode = SKILLS[state["skill"]].switches.mode
    if replacement := await objection(outcome.text, turn):
        waiting_for = outcome.waiting_for and replacement
        outcome = Outcome(replacement, events=outcome.events, waiting_for=waiting_for)
    passed = [source for source in outcome.sources if await objection(source.text, turn) is None]
    turn.conversation.add(mode, turn.text, outcome.text)
    text = _with_open_question(outcome, mode, turn)
    return {"outcome": replace(outcome, text=text, sources=tuple(passed))}


def _with_open_question(outcome: Outcome, mode: Mode, turn: Turn) -> str:
    """Track which skill waits for an answer, and return to a lesson after a side question."""
    conversation = turn.conversation
    before = conversation.waiting
    in_lesson = before is not None and before.skill == "socratic"
    if before and in_lesson and mode == "qa" and not outcome.waiting_for:
        resume = phrase("tutor.resume", turn.language, question=before.question)
        return f"{outcome.text}\n\n{resume}"
    question = outcome.waiting_for
    conversation.waiting = Waiting(skill=mode, question=question) if question else None
    return outcome.text
