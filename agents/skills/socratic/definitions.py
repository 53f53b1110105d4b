"""A wish for a definition gets the definition, and then the lesson goes on."""

from langchain_core.messages import HumanMessage

from agents.guards.leak.mentions import new_results
from agents.lessons.state import Lesson
from agents.maths.problem import read_problem, words_in
from agents.outcome import Outcome, Source
from agents.skills.socratic.plans import helpful_passage
from agents.text import split_sentences
from agents.turn import Turn
from prompts import literal, phrase, render

_MAX_TOKENS = 70
_SENTENCES = 2


async def define(term: str, turn: Turn, lesson: Lesson | None) -> Outcome:
    sources: tuple[Source, ...] = ()
    if passage := await helpful_passage(turn.text, turn):
        sources = (passage,)
        text = phrase("lesson.book_says", turn.language, sentence=best_sentence(passage, term))
    else:
        text = await _from_model(term, turn, lesson) or phrase(
            "lesson.no_definition", turn.language
        )
    if lesson is None:
        return Outcome(text, sources)
    question = lesson.question
    resume = phrase("tutor.resume", turn.language, question=question)
    return Outcome(f"{text}\n\n{resume}", sources, waiting_for=question)


def best_sentence(passage: Source, about: str) -> str:
    words = words_in(about)
    best = max(split_sentences(passage.text), key=lambda sentence: len(words_in(sentence) & words))
    return " ".join(best.split())


async def _from_model(term: str, turn: Turn, lesson: Lesson | None) -> str:
    if not await turn.toolkit.model.writes(turn.language):
        return ""
    prompt = HumanMessage(render("socratic/definition", turn.language, term=term))
    text = await turn.toolkit.model.complete([turn.system_message, prompt], max_tokens=_MAX_TOKENS)
    sentences = [sentence.strip() for sentence in split_sentences(text)[:_SENTENCES]]
    if lesson and not lesson.proof(turn):
        # With no key, the guard cannot tell an example's number from the answer.
        problem = read_problem(lesson.problem)
        sentences = [s for s in sentences if not new_results(s, problem)]
    return literal(" ".join(s for s in sentences if not s.endswith(("?", "？"))).lstrip("> "))
