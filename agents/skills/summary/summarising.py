"""From a message to its summary."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from agents.guards.leak.library import without_solutions
from agents.lessons.likeness import is_copy, restates
from agents.maths.problem import read_problem
from agents.outcome import Outcome, Source
from agents.skills.qa.citing import citations
from agents.skills.summary.choosing import Sentence, Text, read
from agents.skills.summary.recap import recap
from agents.skills.summary.wish import USUAL, Length, count_words, read_wish
from agents.skills.summary.writing import Notes, Point, quoted, take_notes, worded
from agents.tools.lookup import Lookup
from agents.turn import Turn, show_nothing
from prompts import detect_language, literal, phrase

# Fewer words than this name a topic; they are no text.
LONGEST_TOPIC = 12


async def summarise(turn: Turn) -> Outcome:
    wish = read_wish(turn.text)
    length = wish.length or (turn.conversation.recall(Length) if _was_waiting(turn) else None)
    turn.conversation.drop(Length)
    written, sources = wish.text, list[Source]()
    if not written or (wish.names_the_lesson and count_words(written) <= LONGEST_TOPIC):
        if points := recap(turn, length):
            return Outcome(_listed(phrase("summary.lesson", turn.language), points))
        return _ask_for_the_text("summary.which_text", length, turn)
    if count_words(written) <= LONGEST_TOPIC:
        sources = await _material_on(written, turn)
        written = "\n\n".join(source.text for source in sources)
    text = await asyncio.to_thread(read, written)
    if not text.sentences:
        return _ask_for_the_text("summary.too_short", length, turn)
    length = length or _usual_length(text)
    notes = await asyncio.to_thread(take_notes, text, length, turn.toolkit.evidence_tokens)
    if await asyncio.to_thread(_is_set_work, wish.text, notes, turn):
        return Outcome(phrase("summary.set_work", turn.language))
    summary = await _summary(notes, text, length, turn)
    used = _holding([sentence for each in notes for sentence in each.read], sources)
    return Outcome(f"{summary}\n\n{citations(used, turn.language)}".strip(), used)


async def two_summaries(turn: Turn) -> tuple[str, str] | None:
    """Of one length, from different sentences, for a teacher to choose between. Not guarded."""
    wish, tokens = read_wish(turn.text), turn.toolkit.evidence_tokens
    text = await asyncio.to_thread(read, wish.text)
    if len(text.sentences) < 2:
        return None
    length, turn = wish.length or _usual_length(text), replace(turn, show=show_nothing)
    notes = await asyncio.to_thread(take_notes, text, length, tokens)
    # Half of the first summary's sentences give way, so that the second is a fair rival.
    key = [sentence for each in notes for sentence in each.key]
    others = await asyncio.to_thread(take_notes, text, length, tokens, key[1::2] or key)
    first, second = await asyncio.gather(
        *(_summary(n, text, length, turn) for n in (notes, others))
    )
    if first == second:
        second = _shown([point for each in others for point in quoted(each)], turn)
    return None if first == second else (first, second)


async def _summary(notes: Sequence[Notes], text: Text, length: Length, turn: Turn) -> str:
    """In the text's language, since names and figures can be checked only there."""
    key = [sentence.text for each in notes for sentence in each.key]
    language = detect_language(" ".join(key), turn.language)
    if not await turn.toolkit.model.writes(language):
        points = [literal(sentence) for sentence in key]
        return _listed(phrase("summary.in_its_own_words", turn.language), points)
    spare = length.words and (length.words - sum(map(count_words, key))) // len(notes)
    written: list[Point] = []
    for each in notes:
        if written:
            await turn.show(_shown(written, turn))
        written += await worded(each, text, spare, replace(turn, language=language))
    return _shown(written, turn)


async def _material_on(topic: str, turn: Turn) -> list[Source]:
    """The quizzes' shelves know "chapter 4" and a file's name; a plain library knows topics."""
    if turn.quizzes:
        return await without_solutions(await turn.quizzes.material(topic), turn.locks)
    return await Lookup(turn, topic).in_library()


def _holding(sentences: Sequence[Sentence], sources: Sequence[Source]) -> tuple[Source, ...]:
    texts = {source: " ".join(source.text.split()) for source in sources}
    holders = (next((s for s in texts if each.text in texts[s]), None) for each in sentences)
    return tuple(dict.fromkeys(filter(None, holders)))


def _usual_length(text: Text) -> Length:
    return Length(sentences=max(1, min(USUAL, (len(text.sentences) + 1) // 2)))


def _is_set_work(written: str, notes: Sequence[Notes], turn: Turn) -> bool:
    """Never looks at the key, so she cannot learn it from which summaries are withheld. Blocks."""
    chosen = " ".join(sentence.text for each in notes for sentence in each.read)
    locked = (read_problem(lock.problem) for lock in turn.locks if lock.locked and not lock.found)
    return any(
        is_copy(written, problem) or restates(chosen, problem, turn.toolkit.embedder)
        for problem in locked
    )


def _was_waiting(turn: Turn) -> bool:
    waiting = turn.conversation.waiting
    return waiting is not None and waiting.skill == "summary"


def _ask_for_the_text(key: str, length: Length | None, turn: Turn) -> Outcome:
    if length:
        turn.conversation.remember(length)
    question = phrase(key, turn.language)
    return Outcome(question, waiting_for=None if _was_waiting(turn) else question)


def _shown(points: Sequence[Point], turn: Turn) -> str:
    return _listed(phrase("summary.heading", turn.language), [literal(p.text) for p in points])


def _listed(heading: str, points: Sequence[str]) -> str:
    return "\n".join([heading, *(f"• {point}" for point in points)])
