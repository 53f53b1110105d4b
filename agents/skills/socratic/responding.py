"""Chooses the move that answers what she just wrote. No model is asked anything here."""

from agents.lessons.hints import variants
from agents.lessons.records import ATTEMPTED, FOUND, GUESSED, SHOWN, Verdict
from agents.lessons.state import FREE_GUESSES, Lesson
from agents.lessons.wishes import is_courtesy, wants_clue, wants_help, wants_solution, wants_verdict
from agents.maths.marking import Mark
from agents.maths.problem import words_in
from agents.maths.reading import Chain
from agents.outcome import Button, LearningEvent
from agents.skills.socratic import ladder
from agents.skills.socratic.attempts import Attempt
from agents.skills.socratic.diagnosis import judged
from agents.skills.socratic.move import Move, Probe
from agents.skills.socratic.photos import says_misread
from agents.skills.socratic.plans import sound_plan
from agents.turn import Turn
from prompts import phrase

# Before a solution is shown, and before a lesson with no key asks her to sum up.
REAL_ATTEMPTS = 2
_LAST_WALK_THROUGH = 5
_QUESTIONS_BETWEEN_OFFERS = 3


def respond(lesson: Lesson, text: str, turn: Turn) -> Move:
    """Brings `lesson` up to date as well. Blocks."""
    move = _Responder(lesson, text, turn).choose()
    if text:
        lesson.hear(text)
    lesson.may_be_misread &= not lesson.asked or says_misread(text)
    if move.probe is None:
        lesson.stage = "over"
    return move


class _Responder:
    def __init__(self, lesson: Lesson, text: str, turn: Turn) -> None:
        self.lesson, self.turn, self.lock = lesson, turn, lesson.lock(turn)
        self.attempt = Attempt.at(lesson, text, lesson.proof(turn), sound_plan(lesson, turn))
        self.move = Move()

    def choose(self) -> Move:
        lesson, attempt = self.lesson, self.attempt
        if lesson.may_be_misread and lesson.asked and says_misread(attempt.text):
            return self._ask("retype")
        if not attempt.problem.asks and not attempt.text and attempt.problem.givens:
            return self._ask("rest_of_problem")
        if lesson.stage == "explaining" and not self._takes_it_up_again:
            return self._hear_explanation()
        lesson.stage = "solving"
        if is_courtesy(attempt.text):
            return self._ask("carry_on")
        if wants_clue(attempt.text) and not attempt.calculations:
            self._remark("no_clues")
            return self._ask("numerical" if attempt.problem.is_numerical else "concept")
        if self._is_locked and not self.turn.private and attempt.mark is not Mark.NO_ANSWER:
            # Even "not quite" would tell the whole room something.
            self._remark("in_private")
            return self._ask("any")
        if attempt.mark is Mark.NO_ANSWER and lesson.held_guess and attempt.has_working:
            # An answer in words is read from before its "because".
            parts = [attempt.text, f"Answer: {lesson.held_guess}"]
            text = "\n".join(parts if attempt.problem.is_numerical else reversed(parts))
            self.attempt = Attempt.at(lesson, text, lesson.proof(self.turn), attempt.plan)
        lesson.held_guess = ""
        return self._mark()

    @property
    def _is_locked(self) -> bool:
        return self.lock is not None and self.lock.locked

    @property
    def _takes_it_up_again(self) -> bool:
        """Asked to explain an answer that nobody could confirm, she works out another."""
        attempt = self.attempt
        is_another = attempt.moves_on and attempt.mark is not Mark.RIGHT
        return is_another and not attempt.is_proved and self.lesson.attempts < _LAST_WALK_THROUGH

    def _mark(self) -> Move:
        lesson, attempt = self.lesson, self.attempt
        lesson.attempts += attempt.has_working
        if attempt.slip:
            self._judge("wrong" if attempt.is_proved else "unconfirmed")
            return self._point_at(attempt.slip)
        if attempt.mark is Mark.NO_ANSWER:
            return self._help()
        if attempt.is_list:
            self._remark("several")
            return self._ask("working")
        if attempt.is_planned_step:
            self._remark("on_the_way" if attempt.plan and attempt.plan.proved else "like_my_step")
            if attempt.is_proved:
                self._judge("unconfirmed")
            return ladder.onward(self.move, lesson, attempt, self.turn)
        is_checked = attempt.mark is not Mark.SEVERAL and (attempt.is_proved or self.lock)
        if is_checked and attempt.is_bare and not self._may_guess():
            lesson.held_guess = attempt.text[:100]
            self._remark("working_first")
            return self._ask("working")
        if attempt.mark is Mark.RIGHT:
            return self._confirm()
        return self._not_there_yet() if attempt.is_proved else self._cannot_confirm()

    def _may_guess(self) -> bool:
        lesson = self.lesson
        so_far = max(lesson.bare_guesses, self.lock.bare_guesses if self.lock else 0)
        # Someone in no class could have a fresh count with every new account.
        if so_far >= FREE_GUESSES or (self.lock and not self.lock.hers):
            return False
        lesson.bare_guesses = so_far + 1
        self._record(GUESSED)
        return True

    def _point_at(self, slip: Chain) -> Move:
        self._remark("slip", step=slip.shown)
        self.lesson.hints += 1
        self.move.probe = Probe(hints=tuple(ladder.slip_hints(slip, self.turn.language)))
        return self.move

    def _confirm(self) -> Move:
        lesson, attempt = self.lesson, self.attempt
        self._remark("right" if attempt.is_proved else "matches_my_working")
        self._judge("right" if attempt.is_proved else "unconfirmed")
        if not attempt.is_proved and attempt.moves_on and attempt.unused_facts:
            # The model's working may have left out the same fact.
            return ladder.onward(self.move, lesson, attempt, self.turn)
        lesson.stage = "explaining"
        if attempt.is_proved and (lesson.keyed or not self.lock):
            self._record(FOUND)
        return self._ask("explain")

    def _not_there_yet(self) -> Move:
        attempt = self.attempt
        if attempt.mark is Mark.UNFINISHED:
            self._remark("unfinished")
            self._judge("unconfirmed")
            return self._ask("finish")
        if attempt.mark is Mark.SEVERAL:
            self._remark("which_is_final")
        elif attempt.mark is Mark.OTHER_WORDS:
            self._remark("other_words")
            self._judge("unconfirmed")
        elif attempt.may_be_a_step and not attempt.goes_astray:
            self._remark("holds_so_far" if attempt.arithmetic_holds else "not_final")
            self._judge("unconfirmed")
            if attempt.moves_on:
                return ladder.onward(self.move, self.lesson, attempt, self.turn)
        else:
            self._remark("wrong_set_up" if attempt.arithmetic_holds else "wrong")
            self._judge("wrong")
        return self._climb()

    def _cannot_confirm(self) -> Move:
        lesson, attempt = self.lesson, self.attempt
        if attempt.arithmetic_holds:
            self._remark("arithmetic_holds")
        numerical = attempt.problem.is_numerical
        enough = _LAST_WALK_THROUGH if numerical else REAL_ATTEMPTS + 1
        if lesson.attempts >= enough and not attempt.may_be_a_step:
            lesson.stage = "explaining"
            return self._ask("sum_up")
        if not attempt.may_be_a_step:
            self._judge("unconfirmed")
        self._offer_teacher()
        if not attempt.moves_on:
            return self._climb()
        # Her new work may well be right, so it earns a question and not a lecture.
        if attempt.may_be_a_step:
            return ladder.onward(self.move, lesson, attempt, self.turn)
        if lesson.attempts == REAL_ATTEMPTS and not attempt.unused_facts:
            return self._ask("check")
        self.move.probe = ladder.most_pointed(lesson, attempt, self.turn.language)
        return self.move

    def _offer_teacher(self) -> None:
        """At once, whenever she asks if she is right, and otherwise only now and then."""
        lesson, attempt = self.lesson, self.attempt
        last = lesson.offered_teacher_at
        is_due = last is None or (
            len(lesson.asked) - last >= _QUESTIONS_BETWEEN_OFFERS and attempt.concludes
        )
        if is_due or wants_verdict(attempt.text):
            self._remark("cannot_confirm" if last is None else "still_cannot_confirm")
            lesson.offered_teacher_at = len(lesson.asked)
        if is_due or not attempt.may_be_a_step:
            label = phrase("lesson.ask_teacher", self.turn.language)
            self.move.buttons = (Button(label, "/teacher"),)

    def _help(self) -> Move:
        lesson, attempt = self.lesson, self.attempt
        if wants_verdict(attempt.text) and not attempt.has_working:
            if attempt.is_proved:
                return self._ask("final_answer")
            self._offer_teacher()
            return self._ask("check")
        if not wants_solution(attempt.text):
            if (
                attempt.has_working
                and attempt.problem.unknowns
                and attempt.is_proved
                and "=" in attempt.text
            ):
                self._remark("still_balanced")
                return ladder.onward(self.move, lesson, attempt, self.turn)
            return self._climb()
        if self._is_locked:
            self._remark("locked")
        elif lesson.attempts < REAL_ATTEMPTS:
            self._remark("try_first")
        elif self._show_solution():
            lesson.stage = "explaining"
            self._record(SHOWN)
            return self._ask("explain_shown")
        else:
            self._remark("nothing_to_show")
        return self._climb()

    def _show_solution(self) -> bool:
        plan, key, passage = self.attempt.plan, self.attempt.key, self.lesson.passage
        if key and self.attempt.is_proved:
            steps = [step.calculation.replace("*", "×") for step in plan.steps] if plan else []
            self._remark(
                "solution",
                steps=steps,
                answer=plan.answer if plan and key.has_working else key.text,
            )
        elif passage:
            ladder.quote_passage(self.move, passage, self.lesson, self.turn)
        elif plan and plan.steps:
            steps = [step.calculation.replace("*", "×") for step in plan.steps]
            self._remark("my_working", steps=steps, answer=plan.answer)
        else:
            return False
        return True

    def _hear_explanation(self) -> Move:
        lesson, attempt = self.lesson, self.attempt
        if attempt.slip:
            return self._point_at(attempt.slip)
        explains = attempt.has_working or (
            len(words_in(attempt.text)) > 2 and not wants_help(attempt.text)
        )
        if not explains and not lesson.asked_again_to_explain:
            lesson.asked_again_to_explain = True
            return self._ask("explain")
        self._remark("closing" if attempt.is_proved else "closing_unconfirmed", explained=explains)
        if lesson.passage and not self._is_locked:
            self.move.sources = (lesson.passage,)
        return self.move

    def _climb(self) -> Move:
        return ladder.climb(self.move, self.lesson, self.attempt, self.turn)

    def _remark(self, name: str, /, **values: object) -> None:
        self.move.remarks.append(phrase(f"lesson.{name}", self.turn.language, **values))

    def _ask(self, name: str, /, **values: object) -> Move:
        self.move.probe = Probe(hints=tuple(variants(name, self.turn.language, **values)))
        return self.move

    def _judge(self, verdict: Verdict) -> None:
        details = judged(self.attempt, verdict, self.lesson.hints).model_dump(mode="json")
        self.move.events.append(LearningEvent(ATTEMPTED, self.lesson.set_as, details))

    def _record(self, kind: str) -> None:
        about = self.lock.id if self.lock else ""
        problem = self.lesson.problem[:200] if not self.lock or self.lock.hers else ""
        self.move.events.append(LearningEvent(kind, about, {"problem": problem}))
