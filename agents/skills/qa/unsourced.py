"""When no source helps: say so, and label what the model remembers as its memory."""

from contextlib import aclosing

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from agents.guards.references import Known
from agents.skills.qa.citing import own_words
from agents.skills.qa.question import Question
from agents.skills.qa.speaking import admits_ignorance, spoken_sentences
from agents.turn import Turn
from prompts import phrase, render

MOST_SENTENCES = 4
MOST_TOKENS = 200


async def answer_from_memory(question: Question, turn: Turn, why: str) -> str | None:
    """`why` says where it looked. None if the model has nothing to say either."""
    label = f"{why} {phrase('qa.from_memory', turn.language)}".strip()
    known = Known.from_texts([turn.text])
    spoken = spoken_sentences(turn, _messages(question, turn), known, MOST_TOKENS, MOST_SENTENCES)
    shown = ""
    async with aclosing(spoken) as sentences:
        async for sentence in sentences:
            if not admits_ignorance(sentence):
                shown += sentence
                await turn.show(f"{label}\n\n{shown.rstrip()}")
    return f"{label}\n\n{shown.rstrip()}" if shown else None


def _messages(question: Question, turn: Turn) -> list[BaseMessage]:
    waiting = turn.conversation.waiting
    in_lesson = waiting is not None and waiting.skill == "socratic"

    def asked(text: str) -> HumanMessage:
        return HumanMessage(render("qa/memory", turn.language, question=text, in_lesson=in_lesson))

    messages: list[BaseMessage] = []
    for past in question.thread:
        if answer := own_words(past.tutor):
            messages += [asked(past.pupil), AIMessage(answer)]
    return [*messages, asked(turn.text)]
