"""Puts a sitting's questions one at a time, and marks each by its key."""

import asyncio
import random
import secrets
import time
from dataclasses import replace

from agents.guards import objection
from agents.outcome import Button, LearningEvent, Outcome, Poll, Source
from agents.quizzes import secrecy
from agents.quizzes.making import shortfall
from agents.quizzes.options import holds
from agents.quizzes.question import LETTERS, Question
from agents.quizzes.sitting import ANSWERED, Answered, Item, Place, Sitting, Supply
from agents.quizzes.wishes import COMMAND, Wish
from agents.skills.quiz.supply import draw, material
from agents.text import split_sentences
from agents.tools.terms import terms
from agents.turn import Turn
from model.errors import ModelUnavailable
from prompts import phrase
from prompts.markup import unescape


class Invigilator:
    def __init__(self, sitting: Sitting, turn: Turn, *remarks: str) -> None:
        self.sitting, self.turn = sitting, turn
        self.remarks = list(filter(None, remarks))
        self.sources: list[Source] = []
        self.events: list[LearningEvent] = []

    async def ask_next(self) -> Outcome:
        sitting = self.sitting
        while sitting.left:
            if sitting.supply and sitting.left[0].is_unmade:
                sitting.left[0].own = await self._make_next(sitting.supply)
            if sitting.left[0].is_unmade:
                break
            item = await self._look_up(sitting.left[0])
            if item and await self._may_ask(item):
                return self._ask(item)
            del sitting.left[0]
            if (notice := self._say("left_out")) not in self.remarks:
                self.remarks.append(notice)
        return self._finish()

    async def mark(self, choice: int) -> Outcome:
        sitting, shown = self.sitting, self.sitting.shown
        item = await self._look_up(sitting.left[0])
        if not item or not shown or not _is_same(item.question, shown) or item.is_spent:
            self.remarks.append(self._say("changed"))
            return await self.ask_next()
        del sitting.left[0]
        question, words = item.question, shown.options[choice]
        right = words == question.key
        sitting.answered += 1
        sitting.right += right
        answered = Answered(
            question_id=item.id,
            question=None if item.id else question,
            chosen=question.options.index(words),
            right=right,
            hinted=sitting.hinted,
            only_try=item.locked,
        )
        self.events.append(LearningEvent(ANSWERED, item.topic, answered.model_dump(mode="json")))
        await self._give_verdict(item, shown, right=right)
        return await self.ask_next()

    async def grant(self, wish: Wish) -> Outcome:
        if wish == "stop":
            return self._finish()
        if wish == "skip":
            del self.sitting.left[0]
            self.remarks.append(self._say("skipped"))
            return await self.ask_next()
        if wish == "hint":
            await self._hint()
        elif wish == "key":
            self.remarks.append(self._say("key_is_yours"))
        return self._repeat()

    async def puzzle_over(self, text: str) -> Outcome:
        """For a message that picks no option and asks nothing that another skill could answer."""
        shown, embedder = self.sitting.shown, self.turn.toolkit.embedder
        assert shown is not None
        is_about_it = "?" in text or "？" in text or len(text) > len(max(shown.options, key=len))
        is_about_it &= await asyncio.to_thread(secrecy.is_about, text, shown, embedder)
        last = LETTERS[len(shown.options) - 1]
        self.remarks.append(self._say("key_is_yours" if is_about_it else "which_one", last=last))
        return self._repeat()

    async def _make_next(self, supply: Supply) -> Item | None:
        sitting, turn = self.sitting, self.turn
        # Only words that the reply begins with, since a stream cannot take any back.
        await turn.show("\n\n".join(self.remarks))
        try:
            item = await draw(supply, await material(supply, turn), turn)
        except ModelUnavailable:
            # Were the turn put off, an answer that she sent again would land on an unseen question.
            self.remarks.append(self._say("cut_short"))
            return None
        if item is None:
            self.remarks.append(shortfall(len(supply.made), sitting.total, sitting.language))
        return item

    async def _look_up(self, place: Place) -> Item | None:
        if place.id is None or self.turn.quizzes is None:
            return place.own
        return (await self.turn.quizzes.items([place.id])).get(place.id)

    async def _may_ask(self, item: Item) -> bool:
        question = item.question
        if item.is_spent or (item.locked and not self.turn.private):
            return False
        if await objection(self._written(question), self.turn):
            return False
        # Marking a practice question tells its key, which may be that of a set one too.
        claim = f"{question.stem.rstrip('?？.。')} {question.key}"
        return item.locked or not any(secrecy.answers(claim, each) for each in self._locked)

    def _ask(self, item: Item) -> Outcome:
        sitting = self.sitting
        # In a review she must know the answer, and not just its letter.
        shown = item.question.shuffled(random.Random()) if sitting.reviewing else item.question
        sitting.shown, sitting.token = shown, secrets.token_hex(4)
        sitting.asked_at, sitting.hinted = time.time(), False
        # A poll hands its key to the platform, and anyone in a group could vote in it.
        return self._repeat(with_key=not item.locked and self.turn.private)

    def _repeat(self, *, with_key: bool = False) -> Outcome:
        sitting, shown = self.sitting, self.sitting.shown
        assert shown is not None
        self.turn.conversation.remember(sitting)
        buttons = tuple(
            Button(letter, f"{COMMAND} @{sitting.token} {letter}")
            for letter in LETTERS[: len(shown.options)]
        )
        lead = "\n\n".join([*self.remarks, self._heading])
        poll = Poll(lead, shown.stem, shown.options, buttons, shown.answer if with_key else None)
        question = self._written(shown)
        return replace(self._outcome(question), waiting_for=question, poll=poll)

    def _finish(self) -> Outcome:
        sitting = self.sitting
        self.turn.conversation.drop(Sitting)
        offers = {"another": COMMAND}
        if sitting.reviewing or sitting.right < sitting.answered:
            offers = {"review_more" if sitting.reviewing else "review": "/review"}
        buttons = [
            Button(unescape(self._say(f"{name}_button")), command)
            for name, command in {**offers, "progress": "/progress"}.items()
        ]
        outcome = self._outcome(self._say("finished", sitting=sitting))
        return replace(outcome, buttons=tuple(buttons) if sitting.answered else ())

    async def _give_verdict(self, item: Item, shown: Question, *, right: bool) -> None:
        if item.locked:
            self.remarks.append(self._say("right" if right else "wrong_while_locked"))
            return
        question, source = item.question, item.question.source
        key = {"letter": LETTERS[shown.options.index(question.key)], "key": question.key}
        verdict = self._say("right") if right else self._say("wrong", **key)
        if await objection(verdict, self.turn):
            verdict = self._say("wrong_while_locked")
        to_come = await self._questions_to_come()
        rationale = question.rationale if await self._may_tell(question.rationale, to_come) else ""
        why = self._say("why", rationale=rationale, source=source)
        self.remarks.append(f"{verdict}\n{why}".strip())
        # The rest of the passage may hold the key of a question that is yet to be made.
        whole = "" if any(place.is_unmade for place in self.sitting.left) else source.text
        for words in filter(None, (whole, _sentence_behind(question))):
            if await self._may_tell(words, to_come):
                self.sources.append(replace(source, text=words))
                break

    async def _questions_to_come(self) -> list[Question]:
        left, bank = self.sitting.left, self.turn.quizzes
        ids = [place.id for place in left if place.id]
        approved = (await bank.items(ids)).values() if bank and ids else ()
        return [item.question for item in (*approved, *(each.own for each in left if each.own))]

    async def _may_tell(self, text: str, to_come: list[Question]) -> bool:
        secret = (*to_come, *self._locked)
        tells = await asyncio.to_thread(lambda: any(secrecy.answers(text, q) for q in secret))
        return not tells and not await objection(text, self.turn)

    async def _hint(self) -> None:
        """The same each time, so that asking again rules out no more."""
        sitting, shown = self.sitting, self.sitting.shown
        item = await self._look_up(sitting.left[0])
        if not item or not shown or item.locked:
            self.remarks.append(self._say("no_hints"))
            return
        sitting.hinted = True
        wrong = [place for place, words in enumerate(shown.options) if words != item.question.key]
        ruled_out = LETTERS[random.Random(sitting.token).choice(wrong)] if len(wrong) > 1 else ""
        source = item.question.source
        # A heading may be the very term that is asked for.
        locator = "" if secrecy.names_an_option(source.locator, shown) else source.locator
        self.remarks.append(
            self._say("hint", ruled_out=ruled_out, source=replace(source, locator=locator))
        )

    @property
    def _locked(self) -> list[Question]:
        return list(self.turn.quizzes.locked) if self.turn.quizzes else []

    @property
    def _heading(self) -> str:
        total = self.sitting.total
        return self._say("heading", number=total - len(self.sitting.left) + 1, total=total)

    def _written(self, question: Question) -> str:
        options = zip(LETTERS, question.options, strict=False)
        return f"{self._heading}\n{self._say('question', stem=question.stem, options=options)}"

    def _outcome(self, ending: str) -> Outcome:
        text = "\n\n".join([*self.remarks, ending])
        return Outcome(text, tuple(self.sources), events=tuple(self.events), verbatim=True)

    def _say(self, name: str, /, **values: object) -> str:
        # An option that she types out says nothing of the language that she speaks.
        return phrase(f"quiz.{name}", self.sitting.language, **values)


def _sentence_behind(question: Question) -> str:
    asked = set(terms(question.stem))
    sentences = (each.strip() for each in split_sentences(question.source.text))
    with_key = (each for each in sentences if holds(each, question.key))
    return max(with_key, key=lambda each: len(asked.intersection(terms(each))), default="")


def _is_same(stored: Question, shown: Question) -> bool:
    return stored.stem == shown.stem and set(stored.options) == set(shown.options)
