"""One turn of `/essay`. Code's feedback is whole and goes out first; the model only adds to it."""

import asyncio
import logging
import re
from dataclasses import dataclass

from agents.essays.coaching import coach
from agents.essays.essay import MAX_CHARACTERS
from agents.essays.evidence import Evidence, examine
from agents.essays.feedback import Basis, Feedback, paragraphs
from agents.essays.remarks import can_remark, write_remarks
from agents.essays.sentences import language_of, sentences_of
from agents.essays.standard import Standard
from agents.essays.style import with_style
from agents.outcome import Button, LearningEvent, Outcome
from agents.skills.essay.drafts import Drafts, compare, continues, is_redraft, without_lead_in
from agents.turn import Turn
from model.errors import MenoError
from prompts import phrase

log = logging.getLogger(__name__)

FEWEST_WORDS = 20
_ACTIONS = {
    "more": {"more", "details", "done", "详情", "更多", "写完了", "发完了"},
    "join": {"join", "合并"},
    "apart": {"apart", "分开"},
}
# Not "I like to write a diary" or "妈妈给我写了一封信", with which a short essay may open.
_WRITE_IT = re.compile(
    r"(?i)(?:^|\b(?:please|you|just|now|(?:you|need|have) to|help me) )"
    r"(?:re)?write (?:me|an?|my|the|it|this)\b"
    r"|\b(?:finish|fix|do) (?:it|this|my essay) for me"
    r"|(?:^|[你您请能以，。])[帮替给]我.{0,6}写(?![了过的])|^请?写一篇|范文"
)
_LONGEST_REQUEST = 60


@dataclass(frozen=True)
class _Assessed:
    drafts: Drafts
    evidence: Evidence
    feedback: Feedback
    # What follows the priorities, and what she can do about it.
    notes: list[str]
    buttons: list[str]


async def assess(turn: Turn) -> Outcome:
    drafts = turn.conversation.recall(Drafts) or Drafts()
    word = turn.text.strip(" .。!！").lower()
    action = next((name for name, words in _ACTIONS.items() if word in words), None)
    if action == "more" and drafts.details:
        return Outcome(paragraphs(drafts.details, _say("next_draft", turn)))
    result = await asyncio.to_thread(_take, turn, drafts, action)
    return result if isinstance(result, Outcome) else await _reply(turn, result)


def _take(turn: Turn, drafts: Drafts, action: str | None) -> _Assessed | Outcome:
    """Works out which essay this message makes, and assesses it."""
    if action == "join" and drafts.earlier:
        return _assess(turn, Drafts(parts=(drafts.earlier, *drafts.parts)))
    if action == "apart" and len(drafts.parts) > 1:
        return _assess(turn, Drafts(parts=drafts.parts[-1:]))

    text, called_a_redraft = without_lead_in(turn.text)
    words = sum(len(sentence.words) for sentence in sentences_of(text, language_of(text)))
    history = turn.conversation.history
    follows_on = bool(drafts.parts and history and history[-1].skill == "essay")
    follows_on &= not turn.requested and not called_a_redraft
    was_asked = drafts.collecting and turn.conversation.waiting is not None
    if words < _LONGEST_REQUEST and _WRITE_IT.search((text or turn.text)[:60]):
        return _ask(turn, "will_not_write")
    if words < (FEWEST_WORDS // 3 if follows_on and was_asked else FEWEST_WORDS):
        if follows_on:
            return Outcome(_say("next_draft", turn), buttons=_buttons(turn, "more"))
        return _ask(turn, "too_short" if words > 3 else "send_it")

    evidence = examine(text, turn.toolkit.embedder)
    fresh = Drafts(
        parts=(text,),
        earlier=drafts.text,
        collecting=not drafts.parts and was_asked,
        from_photo=turn.read_from == "photo",
    )
    if not drafts.parts:
        return _assess(turn, fresh.model_copy(update={"earlier": drafts.earlier}), evidence)
    before = examine(drafts.text, turn.toolkit.embedder)
    if follows_on and continues(before, evidence, was_asked):
        return _assess(turn, drafts.model_copy(update={"parts": (*drafts.parts, text)}))
    return _assess(turn, fresh, evidence, called_a_redraft)


def _assess(
    turn: Turn, drafts: Drafts, evidence: Evidence | None = None, called_a_redraft: bool = False
) -> _Assessed | Outcome:
    if len(drafts.text) > MAX_CHARACTERS:
        return Outcome(_say("too_long", turn, limit=f"{MAX_CHARACTERS:,}"))
    evidence = evidence or examine(drafts.text, turn.toolkit.embedder)
    if not evidence.is_readable:
        return _ask(turn, "scrambled" if evidence.scrambled else "nothing_left")
    essay, standard = evidence.essay, _standard(turn, evidence)
    evidence = _read_for(standard, evidence, turn)
    coaching = coach(essay, turn.grade, drafts.from_photo)
    basis: Basis = "standard" if standard.knows(evidence) else "estimate"
    feedback = Feedback(
        standard, standard.score(evidence, turn.grade), basis, coaching, turn.language
    )

    notes, buttons = [], ["more"]
    earlier = examine(drafts.earlier, turn.toolkit.embedder) if drafts.earlier else None
    if earlier and (called_a_redraft or is_redraft(earlier.essay, essay)):
        earlier = _read_for(standard, earlier, turn)
        notes.append(compare(earlier, evidence, coaching, standard, turn))
    elif earlier and len(drafts.parts) == 1:
        buttons.append("join")
    if len(drafts.parts) > 1:
        notes.append(_say("joined", turn, parts=len(drafts.parts)))
        buttons.append("apart")
    if essay.share_set_aside("instruction"):
        notes.append(_say("instruction_ignored", turn))
    if drafts.from_photo:
        notes.append(_say("from_photo", turn))
    return _Assessed(drafts, evidence, feedback, notes, buttons)


def _standard(turn: Turn, evidence: Evidence) -> Standard:
    if turn.essay_standard:
        standard = Standard.loads(turn.essay_standard, like=evidence)
        if standard.language == evidence.essay.language:
            return standard
    return Standard.built_in(evidence.essay.language)


def _read_for(standard: Standard, evidence: Evidence, turn: Turn) -> Evidence:
    """Without the reader that her teacher's standard needs, she gets a plain estimate."""
    if not standard.weighs_style:
        return evidence
    try:
        return with_style(evidence, turn.toolkit.style_reader)
    except MenoError as error:
        log.error("%s", error)
        return evidence


async def _reply(turn: Turn, assessed: _Assessed) -> Outcome:
    drafts, feedback, model = assessed.drafts, assessed.feedback, turn.toolkit.model
    opening = paragraphs(feedback.opening(), *assessed.notes)
    await turn.show(opening)
    if await can_remark(model, assessed.evidence.essay, turn.language):
        remarks = await write_remarks(model, feedback.coaching, turn.language, turn.grade)
        from_model = feedback.remarks(remarks)
    else:
        from_model = _say("no_model_remarks", turn)

    turn.conversation.remember(drafts.model_copy(update={"details": feedback.details()}))
    closing = _say("more_parts" if drafts.collecting else "next_draft", turn)
    scale = feedback.standard.scale
    event = LearningEvent(
        "essay",
        details={
            "score": scale.show(feedback.score.overall),
            "scale": str(scale),
            "estimate": feedback.basis == "estimate",
        },
    )
    return Outcome(
        paragraphs(opening, from_model, closing),
        buttons=_buttons(turn, *assessed.buttons),
        events=(event,),
        waiting_for=closing if drafts.collecting else None,
    )


def _ask(turn: Turn, reason: str) -> Outcome:
    """Asks for her essay, keeping the last one to compare it with."""
    drafts = turn.conversation.recall(Drafts) or Drafts()
    waiting = turn.conversation.waiting
    earlier = drafts.text or drafts.earlier
    turn.conversation.remember(Drafts(earlier=earlier, details=drafts.details, collecting=True))
    question = _say(reason, turn, fewest=FEWEST_WORDS)
    # Asking twice would trap a pupil who has moved on.
    asked_already = waiting is not None and waiting.skill == "essay" and not turn.requested
    return Outcome(question, waiting_for=None if asked_already else question)


def _buttons(turn: Turn, *actions: str) -> tuple[Button, ...]:
    return tuple(Button(_say(f"{action}_button", turn), f"/essay {action}") for action in actions)


def _say(name: str, turn: Turn, **values: object) -> str:
    return phrase(f"essay.{name}", turn.language, **values)
