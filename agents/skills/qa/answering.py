"""The order in which an answer is looked for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from langchain_core.messages import HumanMessage

from agents.maths.numerals import in_digits
from agents.outcome import LearningEvent, Outcome, Source
from agents.skills.qa.cited import answer_from
from agents.skills.qa.definitions import defines
from agents.skills.qa.question import Question, read_question
from agents.skills.qa.sums import answer_sum, show_working
from agents.skills.qa.unsourced import answer_from_memory
from agents.tools.claims import figures
from agents.tools.lookup import Lookup
from agents.tools.loop import Calculation, ToolLoop, ToolName
from agents.turn import Turn
from prompts import phrase, render


async def answer(turn: Turn, *, use_tools: bool = True) -> Outcome:
    """`use_tools` is off only to measure what the tool loop adds."""
    if turn.switches.calculators and (result := answer_sum(turn.text, turn.language)):
        return Outcome(result)
    question = read_question(turn)
    lookup = Lookup(turn, question.query)
    sought = partial(defines, question.term) if question.wants_a_meaning else None
    found = _bearing_on(question, await lookup.in_library(sought=sought))
    if not found and not question.is_calculation and not question.is_about_school_life:
        found = await lookup.on_web()
    tools = _tools_that_could_help(question, lookup) if use_tools and not found else []
    if tools and await turn.toolkit.model.writes(turn.language):
        loop = ToolLoop(lookup)
        prompt = render("qa/tools", turn.language, earlier=question.context, question=question.text)
        await loop.run([turn.system_message, HumanMessage(prompt)], tools)
        if _works_with(question, loop.calculations):
            return Outcome(show_working(loop.calculations, turn.language))
        found = loop.found

    if not found:
        outcome = Outcome(await _without_sources(question, lookup))
    elif cited := await answer_from(found, question, turn):
        outcome = cited
    else:
        outcome = Outcome(_declined("qa.sources_do_not_say", lookup))
    if lookup.searched_library and not any(map(_is_from_library, outcome.sources)):
        return replace(outcome, events=(LearningEvent("not_in_library", about=question.query),))
    return outcome


def _bearing_on(question: Question, found: Sequence[Source]) -> list[Source]:
    """A worked example with other numbers looks helpful, and would give the wrong answer."""
    needed = figures(question.text) if question.is_calculation else set()
    return [source for source in found if not needed or needed <= figures(source.text)]


def _works_with(question: Question, calculations: Sequence[Calculation]) -> bool:
    """A model that is made to call the calculator may do so with numbers of its own."""
    used = figures(" ".join(step.expression for step in calculations))
    # A percentage may rightly go in as another figure, as 15% off does in 86 * 0.85.
    needed = 1 if "%" in in_digits(question.text) else 2
    return len(used & figures(question.text)) >= needed


def _tools_that_could_help(question: Question, lookup: Lookup) -> list[ToolName]:
    turn = lookup.turn
    if question.is_calculation:
        # In a lesson, the working is the pupil's to do.
        return ["calculator"] if turn.switches.calculators and not turn.conversation.waiting else []
    could_help: dict[ToolName, bool] = {
        "search_library": lookup.searched_library,
        "search_web": lookup.searched_web and turn.toolkit.web.is_reachable,
    }
    return [name for name, helps in could_help.items() if helps]


async def _without_sources(question: Question, lookup: Lookup) -> str:
    turn = lookup.turn
    why = []
    if lookup.searched_library:
        why.append(phrase("qa.not_in_library", turn.language))
    if lookup.searched_web and not turn.toolkit.web.is_reachable:
        why.append(phrase("qa.web_is_down", turn.language))
    if question.is_about_school_life:
        reason = "qa.only_the_school_knows"
    elif not await turn.toolkit.model.writes(turn.language):
        reason = "qa.cannot_write"
    elif remembered := await answer_from_memory(question, turn, " ".join(why)):
        return remembered
    else:
        reason = "qa.no_answer"
    return " ".join([*why, _declined(reason, lookup)])


def _declined(reason: str, lookup: Lookup) -> str:
    """Only a pupil with class material is known to have a teacher to ask."""
    keys = [reason, "qa.ask_teacher"] if lookup.searched_library else [reason]
    return " ".join(phrase(key, lookup.turn.language) for key in keys)


def _is_from_library(source: Source) -> bool:
    return not source.locator.startswith(("http://", "https://"))
